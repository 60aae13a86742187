"""The faults that a user can cause and mend."""


class SrlError(Exception):
    """Bad data. The message is one line: where, what was found and, if known, the remedy."""


class ModelError(SrlError):
    """A model that is foreign, damaged, too new or made for another job."""
