"""The faults that a user can cause and mend."""


class SrlError(Exception):
    """Bad data. The message is one line: where, what was found and, if known, the remedy."""


class ModelError(SrlError):
    """A model that is foreign, damaged, too new or made for another job."""


class UsageError(SrlError):
    """Options that cannot go together, or that name something which does not exist."""


def describe(error: SrlError | OSError) -> str:
    """The line that a user is shown."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
