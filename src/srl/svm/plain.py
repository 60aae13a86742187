"""A linear one-versus-all classifier for libsvm files from elsewhere, which have no side files."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_matrix

from srl.errors import SrlError
from srl.files.atomic import atomic_output, refuse_overwrite
from srl.files.streams import as_stream, read_chunks, source_name
from srl.formats.libsvm import SparseRows, read_rows
from srl.models.file import PLAIN, Model, Part
from srl.svm.expansion import NODE, Matrix
from srl.svm.kernel import MAX_CLASSES
from srl.svm.solvers import Liblinear, solve_all
from srl.svm.training import SvmTraining
from srl.syntax.arrays import offsets, owners


def _rows(path: str, encoding: str = "utf-8") -> Iterator[SparseRows]:
    return read_rows(as_stream(read_chunks(path, encoding)), source_name(path))


def train_plain(path: str, training: SvmTraining) -> Model:
    if training.solver != "liblinear":
        raise SrlError(f"{path}: a file with no side files trains with --solver liblinear only")
    pieces = [(r.labels, np.diff(r.first), r.indices, r.values) for r in _rows(path)]
    if not any(len(labels) for labels, *_ in pieces):
        raise SrlError(f"{path}: there are no rows to train on")
    y, sizes, indices, values = map(np.concatenate, zip(*pieces, strict=True))
    labels = np.unique(y)
    if not 2 <= len(labels) <= MAX_CLASSES:
        raise SrlError(f"{path}: {len(labels)} classes; a classifier needs 2 to {MAX_CLASSES}")
    known, columns = np.unique(indices, return_inverse=True)
    row, first = owners(offsets(sizes)), offsets(sizes + 2)
    order, at = np.lexsort((columns, row)), np.arange(len(row)) + 2 * row
    nodes = np.empty(first[-1], NODE)
    nodes["index"][at], nodes["value"][at] = columns[order] + 1, values[order]
    nodes[first[1:] - 2], nodes[first[1:] - 1] = (len(known) + 1, 1), (-1, 0)
    solver = Liblinear(Matrix(nodes, first, len(known) + 1), training.cost or 1, tolerance=0.1)
    problems = [(np.arange(len(y)), y == label) for label in labels]
    weights = solve_all(solver, problems, training.jobs, training.advance).toarray()
    arrays = {"labels": labels, "indices": known, "weights": weights.T}
    return Model(PLAIN, {PLAIN: Part({}, arrays)})


def _classify(model: Model, path: str, encoding: str) -> Iterator[bytes]:
    labels, known, weights = model.open(PLAIN, _arrays)
    for rows in _rows(path, encoding):
        seen = np.isin(rows.indices, known)
        columns = np.searchsorted(known, rows.indices) * seen
        x = csr_matrix((rows.values * seen, columns, rows.first), (len(rows.labels), len(weights)))
        best = labels[(x @ weights + weights[-1]).argmax(axis=1)]
        yield "".join(f"{label}\n" for label in best.tolist()).encode()


def _arrays(part: Part) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    labels, known = part.array("labels", np.int64), part.array("indices", np.intc)
    weights = part.array("weights", np.float32, 2)
    if weights.shape != (len(known) + 1, len(labels)) or not len(labels):
        raise ValueError("its sizes disagree")
    return labels, known, weights


def classify_files(model: Model, inputs: Sequence[str], output: str, encoding: str) -> None:
    """Write each row's label, one to a line."""
    refuse_overwrite([output], [*inputs, model.name])
    with atomic_output(output) as file:
        for path in inputs:
            file.writelines(_classify(model, path, encoding))
