"""Messages on standard error."""

import sys
from contextlib import suppress


def report(message: str) -> None:
    """Print one line. It may quote users' text, so control characters are shown as escapes."""
    if not message.isprintable():
        message = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    if sys.stderr is not None:  # print would fall back on standard output
        with suppress(OSError):  # a full or closed log must not cost the data
            print(f"srl: {message}", file=sys.stderr, flush=True)
