"""Reads bracketed trees: `(S (NP (NN Rice)) (VP (VBD fell)))`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from srl.errors import SrlError
from srl.formats.escapes import escape, unescape
from srl.formats.interning import intern
from srl.formats.records import Fault, Records, cut_blocks
from srl.formats.trees.scanning import scan_trees
from srl.formats.trees.splitting import TreeSplitter
from srl.syntax.arrays import Flags, Ints, positions
from srl.syntax.batch import Batch
from srl.syntax.strings import Strings
from srl.syntax.trees import ROOT, Trees, split_label

BLOCK_BYTES = 512 << 10

# No-break spaces that indent a tree, or follow a label, are not part of any token.
_NO_BREAK_LAYOUT = re.compile(
    rb"\n(?:[ \t]*+\xc2\xa0)++|\)(?:[ \t]*+\xc2\xa0)++(?= *+[()\r\n])|\([^\0- ()a-z\xc2]*+\xc2\xa0"
)
_WORD_TAGS = frozenset(
    """ADD AFX AUX AUXG CC CD DT EX FW GW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB
    RBR RBS RP TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB""".split()  # noqa: SIM905
)
_MARK_TAGS = frozenset(
    ", . : `` '' \" $ # -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- CODE HYPH NFP SU SYM X XX".split()  # noqa: SIM905
)
_PARSER_ROOTS = (b"(S1", b"(ROOT")


def tree_blocks(chunks: Iterable[bytes], source: str, size: int = BLOCK_BYTES) -> Iterator[Records]:
    """Blocks of trees from chunks of UTF-8, where an empty chunk says that the input is idle."""
    splitter, found = TreeSplitter(), False
    for block in cut_blocks(chunks, source, splitter, read_trees, size):
        # Lines of words with only an aside such as (CC BY) among them are prose.
        if not (found := splitter.saw_phrase or not splitter.saw_words):
            break
        yield block
    if splitter.saw_text and not found:
        raise SrlError(
            f"{source}:1: found no bracketed trees, nor role columns in a known layout; "
            "for CSV or TSV, use --input documents, and for plain text, `srl label --input text`"
        )


def parse_trees(text: str, source: str = "<string>") -> Batch:
    """All the trees of a string, as one batch."""
    data = text.removeprefix("\ufeff").encode(errors="surrogatepass")
    return Records.join(list(tree_blocks([data], source)), read_trees, source).read()


def read_trees(records: Records) -> Batch:
    faults, lines = records.checked()
    data = _plainly_spaced(records)
    trees = build_trees(data, records.start, records.end, faults)
    lacking = untagged(trees)
    lost = trees.lengths * lacking
    for record in np.flatnonzero(faults == Fault.PLAIN_WORDS).tolist():
        lost[record] = len(data[records.start[record] : records.end[record]].split())
    if lacking.any():
        faults[lacking] = Fault.DUMMY_TAGS
        trees = build_trees(data, records.start, records.end, faults)
    trees = replace(trees, words=unescaped(trees.words))
    messages = records.messages(faults * (faults != Fault.PLAIN_WORDS), lines)
    by_parser = np.array(
        [data.startswith(_PARSER_ROOTS, at) for at in records.start.tolist()], bool
    )
    return Batch(
        trees,
        records.source,
        records.lines,
        faults=messages,
        has_parser_root=by_parser,
        lost_words=lost,
    )


def _plainly_spaced(records: Records) -> bytes:
    if b"\xa0" not in records.data:
        return records.data
    data = bytearray(records.data)
    for record in records.beyond_ascii:
        for run in _NO_BREAK_LAYOUT.finditer(
            records.data, records.start[record], records.end[record]
        ):
            data[run.start() : run.end()] = run[0].replace(b"\xc2\xa0", b"  ")
    return bytes(data)


def build_trees(data: bytes, start: Ints, end: Ints, faults: Ints) -> Trees:
    """A tree from each range of `data`. One with a fault, given or found and noted, is empty."""
    nodes, words, (first_word, first_node) = scan_trees(data, start, end, faults)
    labels = intern(data, nodes[0], nodes[1])
    if labels.table:
        labels.table[0] = ROOT  # the first node is a root, and only roots have no label
    if "(" in labels.table or ")" in labels.table:
        labels = labels.map(escape)
    return Trees(intern(data, *words), labels, nodes[2], nodes[3], nodes[4], first_word, first_node)


def unescaped(words: Strings) -> Strings:
    return Strings(words.ids, [unescape(w) if "B-" in w or "\\" in w else w for w in words.table])


def untagged(trees: Trees) -> Flags:
    """Per sentence, whether its tags could not show a verb: `(_ left)`, `(VP left)`, `(XX left)`.

    Treebanks tag the odd fragment `XX`, so that is a fault only under a verb phrase, or in a
    row of words with no phrase at all.
    """
    categories = [split_label(label)[0] for label in trees.labels.table]
    tag = trees.labels.ids[trees.leaf]

    def any_of(chosen: list[bool], ids: Ints, first: Ints) -> Flags:
        before = positions(np.array(chosen, bool)[ids]).searchsorted(first)
        return before[1:] > before[:-1]

    lacking = any_of([category in ("VP", "_") for category in categories], tag, trees.first_word)
    has_tags = any_of([category in _WORD_TAGS for category in categories], tag, trees.first_word)
    if has_tags.all():
        return lacking
    verb_phrase = [category == "VP" for category in categories]
    foreign = [not (category in _WORD_TAGS or category in _MARK_TAGS) for category in categories]
    words = trees.lengths
    is_row = (words > 1) & (np.diff(trees.first_node) == words + 1)
    return lacking | (
        ~has_tags
        & (
            any_of(foreign, tag, trees.first_word)
            | any_of(verb_phrase, trees.labels.ids, trees.first_node)
            | is_row & any_of([category == "XX" for category in categories], tag, trees.first_word)
        )
    )
