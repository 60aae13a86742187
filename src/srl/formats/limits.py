"""The largest sentence that is read. Past a limit, that sentence alone is refused."""

MAX_WORDS = 5_000
MAX_DEPTH = 1_000
MAX_NODES = 50_000
MAX_TOKEN_BYTES = 10_000
MAX_RECORD_BYTES = 16 << 20  # of a tree
MAX_ROWS_BYTES = 64 << 20  # of rows or JSON, which grow with the words times the predicates
MAX_DOCUMENT_BYTES = 128 << 20  # of a record in a collection

TOO_MANY_WORDS = f"the sentence is past the limit of {MAX_WORDS:,} words; split it"
TOO_DEEP = f"the brackets are past the depth limit of {MAX_DEPTH:,}; is a ')' missing?"
TOO_MANY_NODES = f"the tree is past the limit of {MAX_NODES:,} nodes"
TOKEN_TOO_LONG = f"a token is past the length limit of {MAX_TOKEN_BYTES:,} bytes"
RECORD_TOO_LONG = f"the sentence is past the size limit of {MAX_RECORD_BYTES >> 20} MB"
ROWS_TOO_LONG = f"the sentence is past the size limit of {MAX_ROWS_BYTES >> 20} MB"
DOCUMENT_TOO_LONG = (
    f"the record is past the size limit of {MAX_DOCUMENT_BYTES >> 20} MB, or a quote is unclosed; "
    "a text file may be of any size"
)
