"""Reading a collection of documents, in whichever layout it has."""

import re
from collections.abc import Iterator

from srl.formats.documents.backlog import Backlog
from srl.formats.documents.delimited import delimited_documents
from srl.formats.documents.document import document_blocks
from srl.formats.documents.json_records import json_documents
from srl.formats.documents.names import FieldNames
from srl.syntax.batch import Block

_JSON_AFTER_REMARKS = re.compile(rb'(?:\s*+(?:#|//|```).*+\n)++\s*+\{\s*+"').match
_LAYOUT_BYTES = 4096  # enough to tell an object a line from objects in another layout


def collection_blocks(chunks: Iterator[bytes], source: str, fields: FieldNames) -> Iterator[Block]:
    backlog = Backlog(chunks, source)
    while not backlog.ended and len(backlog.data) < _LAYOUT_BYTES:
        if backlog.is_idle and b"\n" in backlog.data.lstrip():
            break
        backlog.read_more()
    start = b"".join(backlog.data[:_LAYOUT_BYTES].split())
    is_json = start.startswith((b"{", b"[{", b"[]")) or start == b"["
    is_json |= bool(_JSON_AFTER_REMARKS(backlog.data))
    documents = (json_documents if is_json else delimited_documents)(backlog, fields)
    yield from document_blocks(documents, source)
