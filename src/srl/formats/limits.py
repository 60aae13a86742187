"""The largest sentence that is read. Past a limit, that sentence alone is refused."""

MAX_WORDS = 5_000
MAX_DEPTH = 1_000
MAX_TOKEN_BYTES = 10_000
MAX_RECORD_BYTES = 16 << 20

TOO_MANY_WORDS = f"the sentence is past the limit of {MAX_WORDS:,} words; split it"
TOO_DEEP = f"the brackets are past the depth limit of {MAX_DEPTH:,}; is a ')' missing?"
TOKEN_TOO_LONG = f"a token is past the length limit of {MAX_TOKEN_BYTES:,} bytes"
RECORD_TOO_LONG = f"the sentence is past the size limit of {MAX_RECORD_BYTES >> 20} MB"
