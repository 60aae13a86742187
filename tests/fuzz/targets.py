"""What to do with one damaged input, for each reader. Only `SrlError` may come of it."""

import bz2
import gzip
import io
import json
import lzma
import struct
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from mutations import damaged_array, damaged_bytes, damaged_value
from xxhash import xxh3_64_intdigest

from srl.formats import limits
from srl.formats.columns.layouts import BIO, CONLL_2012, PROPBANK, PROPS
from srl.formats.columns.reader import column_blocks
from srl.formats.inputs import read_batches, read_blocks, read_string
from srl.formats.libsvm import read_rows
from srl.formats.outputs import FORMATS
from srl.formats.propbank.companions import TREE_SUFFIXES, Companions
from srl.formats.propbank.pointers import read_pointers
from srl.formats.propbank.skeletons import DocumentWords, join_words
from srl.formats.text.reader import text_blocks
from srl.formats.trees.brackets import parse_trees, tree_blocks
from srl.models.bundled import FOLDER, PARSER
from srl.models.file import MAGIC, VERSION, Model, Part
from srl.parser.runtime import PART, Parser
from srl.pipeline import Pipeline
from srl.roles.arguments import LabelOptions
from srl.syntax.asides import around_asides

TRACED = b"( (S (NP-SBJ-1 (NN Rice))\n  (VP (VBD was) (VP (VBN sold) (NP (-NONE- *-1)))) (. .)))\n"
TREES = [
    TRACED * 3,
    b"(S (NP (NNP (CNN)) (-LRB- () (NN a\\/b) (-RRB- )))\n(VP (VBD left)))\n(())\n" * 2,
    b"(S (NN Tea) (VB go))\n" * 55,
    b"Go on\n( (S (( () ( (VB Go)) () ))))\nTea fell .\n(S (NN Tea) (VB go))\n" * 2,
    b"2\tid\n-1.5\n(S1 (S (VB Go)))\n-2.5\n(S1 (NP (NN Go)))\n\n7\t(TOP (NN a)) (NN b)",
    b"Sentence #1 (1 tokens):\nGo :)\n\n(ROOT\n\xc2\xa0 (S (VB Go)))\nroot(ROOT-0, Go-1)\n",
]
CONLL = b"""\
a 0 0 Rice NN (TOP(S(NP*) - - * (ARG1*)
a 0 1 was VBD (VP* be be.03 (V*) *
a 0 2 sold VBN (VP*)) sell sell.01 * (V*)
a 0 3 . . *)) - - * *

"""
COLUMNS = [
    CONLL + b"a 1 0 Go VB - go go.02 (V*)\na 1 1 on RP - - - *\n\n" + CONLL,
    CONLL * 3 + b"a 1 0 * -NONE- (TOP*) - -\n",
    b"#begin document\na 0 0 Li NNP (TOP(S* - - - - (PERSON) (ARG0(ARG1*)) (1)\n"
    b"a 0 1 left VBD (VP*))) leave 01 - - * (V*) -\n\n#end document\n" * 2,
    b"- (A1* \n- *A1) \ngo (V*) \n \n-NONE-\n\n-\n\n" * 2,
    b"Li (PER*) NNP (NP*) (S* (S1(S(NP*) - - (A0*)\nleft * VBD (VP*) *) (VP*))) 01 leave (V*)\n\n"
    * 2,
    b"Li\t-\tB-ARG0\nBo\t-\tI-ARG0\nleft\tleave.01\tB-V\n\n" * 2,
    b"Li NNP B-PERSON\nleft VBD O\n\n" * 2,
]
JSONL = [FORMATS["jsonl"].write(batch) for batch in read_string(COLUMNS[0].decode())]
TEXT = [
    b"<p class=a>Go&nbsp;on &amp; caf&eacute;&#46;</p><br />&#10;&#x200b;&lt;b&gt; <b>x</b>&no;",
    'Dr. Li sold "it" (twice).  Why?\nShe can’t say: 3.5% :)\n\n1. See a.b/c?d 😀\n'.encode(),
    b"# A\n> _Go_ **to [x](a.b)**.[4]Now certi-\n> fied\n>\n- \x1b[1mit\n2) b\xe2\x80\x8bc\n\n\fd",
]
LIBSVM = [b"+1 1:1 3:0.5\t2:-1e3 # why\n\n0 7:1\n-1\n" * 2]
POINTERS = [
    b"a.mrg 0 2 gold sell.01 p---p 2:0-rel 0:1*3:0-ARG1 1:0,4:0-ARGM-TMP\n"
    b"a.mrg 1 1 gold be-v be.03 ----- 1:0;2:0-rel 0:1*3:1-LINK-PSV 2:1-ARG2-to\n"
]
DEPENDENCIES = b"""\
1 Rice _ _ NN _ 3 nsubj _ _ _ ARG1
2-3 x _ _ _ _ _ _ _ _ _ _
2 was _ _ VBD _ 3 aux _ _ _ _
3 sold _ _ VBN _ 0 root _ _ sell.01 V
4 . _ _ . _ 3 punct _ _ _ _

""".replace(b" ", b"\t")
CONLLU = [b"# newdoc id = x-a\n# text = Rice was sold.\n" + DEPENDENCIES * 3]
CONLL_2009 = [
    b"1 Li li li NNP NNP _ _ 2 2 SBJ SBJ _ _ A0\n2 left _ _ VBD _ _ _ 0 0 R R Y leave.11 _\n\n"
]
DOCUMENTS = [
    b'id,text,day\r\n1,"Li said ""no"".\r\n\r\nGo, now.",3\r\n2,,\r\n3,Tea fell.,"x"\r\n',
    b'Text\tID\n"Go" on\ta\n\xc3\xa9 fell\tb',
    b'{"id": 1, "text": "Go \\ud83d\\ude00\\n on."}\n{"text": ["a", "b"], "id": {"$oid": "f"}}\n',
    b'[\n {\n  "text": "Go } on",\n  "more": {"a": []}\n },\n {"text": null}\n]',
]


def check(batch):
    """What every later stage relies on."""
    trees, frames = batch.trees, batch.frames
    lengths, inner = np.diff(trees.first_word), trees.parent >= 0
    assert len(batch.lines) == len(batch) and (np.diff(batch.lines) >= 0).all()
    assert (lengths >= 0).all() and not lengths[list(batch.faults)].any()
    assert np.array_equal(np.flatnonzero(~inner), trees.first_node[:-1][lengths > 0])
    assert np.array_equal(trees.start[trees.leaf], np.arange(len(trees.words)))
    assert (trees.start < trees.end).all() and (trees.end <= trees.end[trees.parent])[inner].all()
    assert all(trees.words.tolist()) and all(trees.labels.tolist())
    if frames is not None:
        sentence = trees.sentence[frames.predicate][frames.frame]
        assert (np.diff(frames.predicate) > 0).all() and (frames.start < frames.end).all()
        assert np.array_equal(trees.sentence[frames.start], sentence)
        assert np.array_equal(trees.sentence[frames.end - 1], sentence)
    return FORMATS["jsonl"].write(batch), FORMATS["conll"].write(batch)


def outline(blocks):
    result = []
    for block in blocks:
        batch = block.read()
        assert len(batch) == len(block)
        check(batch)
        lengths = np.diff(batch.trees.first_word).tolist()
        faults, treeless = (
            map(batch.faults.get, range(len(batch))),
            np.isin(range(len(batch)), batch.treeless),
        )
        result += zip(batch.lines.tolist(), lengths, faults, treeless.tolist(), strict=True)
    return result


@contextmanager
def low_limits(random):
    """Now and then, limits that small inputs pass."""
    kept = {name: value for name, value in vars(limits).items() if name.startswith("MAX_")}
    if random.random() < 0.2:
        vars(limits).update(
            MAX_WORDS=3,
            MAX_DEPTH=5,
            MAX_TOKEN_BYTES=9,
            MAX_RECORD_BYTES=200,
            MAX_ROWS_BYTES=200,
            MAX_NODES=8,
        )
    try:
        yield
    finally:
        vars(limits).update(kept)


def compare_splits(random, data, blocks):
    """The records must not depend on how the bytes arrive, or on the size of a block."""
    scale = 1 + len(data) // 500
    step = random.choice([1, 3, 17, 100]) * scale
    chunks = [data[at : at + step] for at in range(0, len(data), step)]
    with low_limits(random):
        assert outline(blocks([data], size=1 << 19)) == outline(
            blocks(chunks, size=random.randint(1, 400) * scale)
        )


def trees(random, note, folder):
    compare_splits(random, note(damaged_bytes(random, TREES)), partial(tree_blocks, source="f"))


def columns(random, note, folder):
    data = note(damaged_bytes(random, random.choice([COLUMNS, [random.choice(COLUMNS)]])))
    layout = random.choice([PROPBANK, CONLL_2012, PROPS, BIO])
    if random.random() < 0.3:
        compare_splits(random, data, partial(column_blocks, source="f", layout=layout))
    outline(read_blocks(io.BytesIO(data)))


def jsonl(random, note, folder):
    record = json.loads(JSONL[0].splitlines()[0])
    data = damaged_bytes(random, JSONL) + json.dumps(damaged_value(random, record)).encode()
    with low_limits(random):
        outline(read_blocks(io.BytesIO(note(data))))


def streams(random, note, folder):
    """Compression, encodings and the telling of kinds."""
    encoding = random.choice(["utf-8", "utf-8", "latin-1", "utf-16", "utf-32", "shift_jis"])
    data = (
        random.choice(TREES + COLUMNS + JSONL + LIBSVM + TEXT).decode().encode(encoding, "ignore")
    )
    compress = random.choice(
        [
            bytes,
            bytes,
            partial(gzip.compress, mtime=0),
            bz2.compress,
            partial(lzma.compress, preset=0),
        ]
    )
    outline(read_blocks(io.BytesIO(note(damaged_bytes(random, [compress(data)]))), None, encoding))


def text(random, note, folder):
    data = note(damaged_bytes(random, TEXT))
    kind = random.choice(["text", "lines", "tokens"])
    compare_splits(random, data, lambda chunks, size: text_blocks(iter(chunks), "f", kind))
    for batch in read_batches([io.BytesIO(data)], kind):
        assert (batch.char_start < batch.char_end).all()
        check(around_asides(lambda shown: shown, batch))


def written_for_people(batches):
    for batch in batches:
        check(batch)
        for name in ("csv", "conllu", "allennlp", "text", "html"):
            FORMATS[name].write(batch)


def documents(random, note, folder):
    data = note(damaged_bytes(random, [random.choice(DOCUMENTS)]))
    written_for_people(read_batches([io.BytesIO(data)], "documents"))


def dependencies(random, note, folder):
    data = note(damaged_bytes(random, random.choice([CONLLU, CONLL_2009])))
    with low_limits(random):
        written_for_people(read_batches([io.BytesIO(data)]))


def libsvm(random, note, folder):
    for rows in read_rows(io.BytesIO(note(damaged_bytes(random, LIBSVM))), "f"):
        assert len(rows.first) == len(rows.labels) + 1 and rows.first[-1] == len(rows.indices)
        assert (rows.indices > 0).all() and np.isfinite(rows.values).all()


def write_pair(random, note, first, first_samples, second, second_samples):
    """Two files that are read together, one of them damaged."""
    files = [(first, first_samples), (second, second_samples)]
    random.shuffle(files)
    files[0][0].write_bytes(note(damaged_bytes(random, files[0][1])))
    files[1][0].write_bytes(files[1][1][0])


def pointers(random, note, folder):
    write_pair(random, note, folder / "a.prop", POINTERS, folder / "a.mrg", TREES)
    treebank = Companions(str(folder / "a.mrg"), TREE_SUFFIXES)
    for batch in read_pointers([str(folder / "a.prop")], treebank, lambda line: None):
        check(batch)


def skeletons(random, note, folder):
    words = random.choice([CONLLU, CONLLU, TREES])
    write_pair(random, note, folder / "a.skel", COLUMNS, folder / "a.conllu", words)
    known = DocumentWords(str(folder / "a.conllu"))
    for batch in join_words(read_batches([folder / "a.skel"]), known, lambda line: None):
        check(batch)


def damaged_container(random, note, path):
    """A small model file that is damaged, mostly with a checksum that agrees."""
    part = {"settings": {"labels": ["a"]}, "arrays": {"weights": ["float32", [2, 3], 0]}}
    header = json.dumps(damaged_value(random, {"system": "cbc", "parts": {"cbc": part}})).encode()
    header = random.choice([header, damaged_bytes(random, [header])])
    body = header + bytes(random.choice([0, 8, 200]))
    data = struct.pack("<8sIIQ", MAGIC, VERSION, len(header), xxh3_64_intdigest(body)) + body
    path.write_bytes(note(random.choice([data, data, damaged_bytes(random, [data])])))
    for part in Model.load(path).parts.values():
        for array in part.arrays.values():
            assert len(array.tobytes()) <= len(body)


def damaged_model(random, note, model):
    """The model with one setting or array changed, as a checksum could not show."""
    name = random.choice(sorted(model.parts))
    settings, arrays = model.parts[name].settings, dict(model.parts[name].arrays)
    key = random.choice([None, random.choice([None, *sorted(arrays)])])
    if key is None:
        key = random.choice(sorted(settings) or ["none"])
        settings = {**settings, key: damaged_value(random, settings.get(key))}
        note(f"{name}.{key} = {settings[key]!r}".encode())
    else:
        arrays[key] = damaged_array(random, arrays[key])
        arrays[key].flags.writeable = False
        note(f"{name}.{key} = {arrays[key]!r}".encode())
    return replace(model, parts={**model.parts, name: Part(settings, arrays)})


loaded = cache(Model.load)
SENTENCES = (Path(__file__).parents[2] / "examples" / "parses.mrg").read_text(encoding="utf-8")


def model(random, note, folder):
    if random.random() < 0.5:
        return damaged_container(random, note, folder / "a.model")
    system = random.choice(["cbc", "hybrid", "chunker1", "chunker2"])
    damaged = damaged_model(random, note, loaded(FOLDER / f"{system}.model"))
    if system == "hybrid":
        damaged = replace(damaged, parts=loaded(FOLDER / "cbc.model").parts | damaged.parts)
    return check(Pipeline(damaged, LabelOptions())(parse_trees(SENTENCES)))


def parser(random, note, folder):
    damaged = damaged_model(random, note, loaded(PARSER))
    check(damaged.open(PART, partial(Parser, damaged)).parse(parse_trees(TRACED.decode())))


TARGETS = {
    target.__name__: target
    for target in (
        *(trees, columns, jsonl, streams, text, documents, dependencies),
        *(libsvm, pointers, skeletons, model, parser),
    )
}
