"""Binary SVMs on LIBLINEAR and LIBSVM, and one-versus-all training with them.

Each minimises ½‖w‖² + C Σᵢ loss(1 - yᵢ w·xᵢ), and gives w over the explicit conjunctions.
"""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Protocol

import numpy as np
from liblinear import liblinear
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

from srl.errors import SrlError
from srl.svm.expansion import Matrix
from srl.syntax.arrays import Flags, Ints
from srl.workers import worker_pool

Weights = NDArray[np.float64]


class Solver(Protocol):
    @property
    def matrix(self) -> Matrix: ...

    def solve(self, rows: Ints, signs: Weights) -> Weights:
        """Weights by index, from rows of both signs."""


@dataclass(frozen=True, eq=False)
class Liblinear:
    """Dual coordinate descent on the squared hinge loss."""

    matrix: Matrix
    cost: float
    tolerance: float = 1  # on our features, a tighter one is slower and no more accurate

    def solve(self, rows: Ints, signs: Weights) -> Weights:
        # The library's own constructor would copy the rows, at 16 bytes an item.
        problem = liblinear.problem.__new__(liblinear.problem)
        _fill(problem, self.matrix.addresses(rows), signs)
        problem.n, problem.bias = self.matrix.width, -1
        ctypes.CDLL(None).srand(1)  # the solver shuffles with C's rand()
        settings = liblinear.parameter(f"-s 1 -e {self.tolerance} -c {self.cost} -q")
        model = liblinear.toPyModel(liblinear.liblinear.train(problem, settings))
        return np.ctypeslib.as_array(model.w, (self.matrix.width,)) * model.label[0]


@dataclass(frozen=True, eq=False)
class Libsvm:
    """The paper's kernel machine: hinge loss, (x·y + 1)², tolerance 0.001.

    `matrix` must expand `singles` with every pair: w = Σᵢ αᵢyᵢ φ(xᵢ) over the support vectors.
    """

    matrix: Matrix
    singles: Matrix
    cost: float

    def __post_init__(self) -> None:
        if find_spec("libsvm") is None:
            raise SrlError(
                "--solver libsvm needs the package libsvm-official. On a Mac, install a compiler "
                "that has OpenMP, such as Homebrew's GCC, name it in CC and CXX, and then run: "
                "pip install libsvm-official"
            )

    def solve(self, rows: Ints, signs: Weights) -> Weights:
        from libsvm import svm as libsvm

        problem = libsvm.svm_problem.__new__(libsvm.svm_problem)
        _fill(problem, self.singles.addresses(rows), signs)
        settings = libsvm.svm_parameter(f"-t 1 -d 2 -g 1 -r 1 -e 0.001 -m 500 -c {self.cost} -q")
        libsvm.libsvm.svm_set_print_string_function(settings.print_func)
        if hasattr(libsvm.libsvm, "omp_set_num_threads"):
            libsvm.libsvm.omp_set_num_threads(1)  # a forked worker would wait for lost threads
        model = libsvm.toPyModel(libsvm.libsvm.svm_train(problem, settings))
        support = rows[np.ctypeslib.as_array(model.sv_indices, (model.l,)) - 1]
        weights = np.ctypeslib.as_array(model.sv_coef[0], (model.l,)) @ self.matrix.sparse(support)
        weights[-1] -= model.rho[0]
        return weights * model.label[0]


def _fill(problem: Any, addresses: Ints, signs: Weights) -> None:
    types = dict(problem._fields_)
    problem.l, problem.keep_alive = len(signs), (addresses, signs)
    problem.y = signs.ctypes.data_as(types["y"])
    problem.x = addresses.ctypes.data_as(types["x"])


_shared: tuple[Solver, Sequence[tuple[Ints, Flags]]]  # what forked workers inherit


def solve_all(
    solver: Solver,
    problems: Sequence[tuple[Ints, Flags]],
    jobs: int,
    advance: Callable[[], None],
) -> Any:
    """A sparse matrix of weights by problem and index. A problem is rows, and which are positive.

    The solvers always run in workers, since they cannot be interrupted.
    """
    global _shared
    _shared = solver, problems
    try:
        with worker_pool(min(jobs, len(problems))) as pool:
            solved = []
            for weights in pool.map(_solve, range(len(problems))):
                solved.append(weights)
                advance()
    finally:
        del _shared
    return vstack(solved, format="csr")


def _solve(number: int) -> Any:
    solver, problems = _shared
    rows, positive = problems[number]
    if positive.any() and not positive.all():
        weights = solver.solve(rows, np.where(positive, 1.0, -1.0))
    else:  # the libraries take one class without complaint, and may score it with either sign
        weights = np.zeros(solver.matrix.width)
        weights[-1] = 1 if positive.any() else -1
    used = np.flatnonzero(weights != 0)
    return csr_matrix((weights[used], used, [0, len(used)]), (1, len(weights)), np.float32)
