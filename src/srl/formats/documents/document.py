"""A text with an id, and the sentences of many such texts in blocks."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from srl.errors import SrlError, describe
from srl.formats.text.markup import PlainText
from srl.formats.text.reader import TextBlock, in_blocks
from srl.formats.text.sentences import RawSentence, Splitter
from srl.formats.text.tokens import BAD_BYTE
from srl.formats.writers.display import visible

_SHOWN_FIELDS = 30


class Document(NamedTuple):
    id: str
    text: Iterable[str] = ()  # in pieces, which are read before the next document is asked for
    line: int = 0  # of its record; 0 if it is a file of its own
    fault: str = ""  # why the record could not be read


def document_blocks(
    documents: Iterable[Document | None], source: str, kind: str = "text"
) -> Iterator[TextBlock]:
    """None says that the input is idle. An empty or damaged document is one wordless sentence."""
    each = ([None] if it is None else _sentences(it, source, kind) for it in documents)
    for sentences in in_blocks(chain.from_iterable(each)):
        yield TextBlock(source, sentences, literal=kind == "tokens")


def _sentences(document: Document, source: str, kind: str) -> Iterator[RawSentence]:
    name, opens = BAD_BYTE.sub("\ufffd", document.id), True
    splitter = Splitter(running=kind == "text", literal=kind == "tokens")
    found = chain(chain.from_iterable(map(splitter.feed, document.text)), splitter.flush())
    for line, offset, text, reading, *_ in found:
        yield RawSentence(document.line or line, offset, text, reading, name, opens)
        opens = False
    if opens:
        line = document.line or 1
        fault = document.fault and f"{source}:{line}: {document.fault}"
        yield RawSentence(line, 0, "", PlainText(""), name, True, fault)


def file_as_document(chunks: Iterator[bytes], name: str) -> Document:
    """A file that cannot be read, or holds no text, is a damaged document."""
    try:
        head = next(filter(None, chunks), b"")
    except (SrlError, OSError) as error:
        return unreadable(name, error)
    if b"\0" in head[:1024] or head.startswith((b"%PDF-", b"{\\rtf")):
        return Document(name, fault="not a text file; save its text as plain text")
    return Document(name, codecs.iterdecode(chain([head], chunks), "utf-8", "surrogateescape"))


def unreadable(name: str, error: SrlError | OSError) -> Document:
    cause = re.sub(r"^(:\d+)?: ", "", describe(error).removeprefix(name))
    return Document(name, fault=cause)


def find_field(wanted: str, names: Sequence[str]) -> int | None:
    """Its place among the names, as it is spelt or else in any letter case."""
    if wanted in names:
        return names.index(wanted)
    plain, wanted = [name.strip().casefold() for name in names], wanted.strip().casefold()
    return plain.index(wanted) if wanted in plain else None


def missing_field(where: str, wanted: str, names: Sequence[str], option: str) -> SrlError:
    shown = ", ".join(visible(name.strip()[:40]) for name in names[:_SHOWN_FIELDS])
    more = ", ..." * (len(names) > _SHOWN_FIELDS)
    return SrlError(
        f"{where}: has no field {wanted!r}; with {option}, name one of its fields: {shown}{more}"
    )
