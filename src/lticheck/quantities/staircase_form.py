"""The staircase form and the controllability index."""

from functools import cached_property
from itertools import accumulate
from types import SimpleNamespace
from typing import Any

from flint import arb, arb_mat, fmpq_mat, fmpq_poly

from lticheck.control.escalation import Escalation
from lticheck.control.krylov import krylov_pivots
from lticheck.control.orthonormal import krylov_ball, orthonormal_rows
from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix
from lticheck.exact.matrix_operations import identity, select, side_by_side
from lticheck.exact.node import Operation, TooWide, Undefined
from lticheck.exact.precision import MOST_BITS
from lticheck.exact.real import Real, real
from lticheck.exact.spectral_values import SQUARE, Root, cheap_exact
from lticheck.exact.trace import current_trace
from lticheck.quantities import estimates
from lticheck.quantities.conditions import steering
from lticheck.quantities.gramians import controllability_matrix
from lticheck.quantities.linalg import sigma_min, unscaled
from lticheck.quantities.operators import shape_of
from lticheck.quantities.records import counted, quantity, record
from lticheck.quantities.system import is_pair, pair
from lticheck.terms.language import cases
from lticheck.terms.sequences import Sequence
from lticheck.terms.syntax import is_symbolic, node

__all__ = ["controllability_index", "controllable_dimension", "staircase"]

_LARGEST_PLAIN = 10
"""Up to this many states, balls survive the plain recurrence."""


class Uncontrollable(Undefined, InputError):
    """Bad input in a direct call; a doubtful example inside a claim."""


_last: list[Any] = [(None, None, None)]


def _pivots(A: Matrix, H: Matrix) -> list[list[int]]:
    """An example asks for those of one pair several times: as a premise, for the index and for the form."""
    if (found := _last[0])[0] is not A or found[1] is not H:
        found = _last[0] = A, H, _find_pivots(A, H)
    return found[2]  # type: ignore[no-any-return]


def _find_pivots(A: Matrix, H: Matrix) -> list[list[int]]:
    """A pair that is not rational is decided only if its first n Krylov columns are independent."""
    n, r = H.shape
    irrational = r and any(X.rational(MOST_BITS) is None for X in (A, H))
    if irrational and sigma_min(controllability_matrix(A, H, -(-n // r))[:, :n]).refined(0.5) > 0:
        return [list(range(min(r, n - first))) for first in range(0, n, r)]
    return krylov_pivots(A.exact(), H.exact())


def _orthogonal_basis(A: Any, H: Any, pivots: tuple[tuple[int, ...], ...]) -> Any:
    """Block Arnoldi without normalising, so that rationals stay rational; then the uncontrollable directions."""
    n = A.nrows()
    projector = identity(type(A), n)
    basis = []
    candidates = {j: select(H, range(n), [j]) for j in range(H.ncols())}
    for columns in pivots:
        for j in columns:
            q = projector * candidates[j]
            projector = _without(projector, q)
            basis.append(q)
            candidates[j] = A * q
    return side_by_side(*basis, *_completion(projector, n - len(basis)))


def _without(projector: Any, q: Any) -> Any:
    return projector - q * (q.transpose() / (q.transpose() * q)[0, 0])


def _completion(projector: Any, dimension: int) -> list[Any]:
    """Orthogonal columns that span the projector's range."""
    n, columns = projector.nrows(), []
    for _ in range(dimension):
        # Balls and rationals must choose the same column: the first that is surely long enough, or nothing.
        j = next((j for j in range(n) if not projector[j, j] * (2 * n) < 1), 0)
        if not projector[j, j] * (2 * n) >= 1:
            raise ZeroDivisionError
        columns.append(select(projector, range(n), [j]))
        projector = _without(projector, columns[-1])
    return columns


def _unit_columns(basis: arb_mat) -> arb_mat:
    columns = basis.transpose().tolist()
    lengths = [sum((x * x for x in column), arb(0)).sqrt() for column in columns]
    if not all(length > 0 for length in lengths):
        raise ZeroDivisionError
    return arb_mat([[x / length for x in column] for column, length in zip(columns, lengths, strict=True)]).transpose()


BASIS = Operation("staircase_basis", _orthogonal_basis, _orthogonal_basis)
UNIT_COLUMNS = Operation("unit_columns", _unit_columns)
COUPLING = Operation("coupling", nonnegative=True)
INDEX, DIMENSION, BLOCK_SIZE = map(Operation, ("controllability_index", "controllable_dimension", "block_size"))


class _LargeUnitBasis(Matrix):
    """The leading columns of U, enclosed without the rational basis, whose entries grow too long."""

    __slots__ = ("_escalation", "_leading")

    def __init__(self, basis: Matrix, leading: "_LargeUnitBasis | None" = None) -> None:
        super().__init__(basis.shape, UNIT_COLUMNS, basis)
        self._leading = leading
        self._escalation = Escalation(self._completed if leading is not None else self._reachable, basis.shape[0] ** 2)

    def _enclose(self, bits: int) -> arb_mat:
        try:
            return self._escalation.enclosure(bits)
        except TooWide:
            if self._leading is None:
                raise
            return _unit_columns(arb_mat(self.args[0].exact()))  # A tie in the choice of a column.

    def _reachable(self, bits: int) -> tuple[arb_mat, arb]:
        basis = self.args[0] if self.args[0].op is BASIS else self.args[0].args[0]
        A, H, pivots = basis.args
        labels = [(k, j) for k, columns in enumerate(pivots) for j in columns]
        rows, error = orthonormal_rows(krylov_ball(A, H, labels, bits))
        return rows.transpose(), error

    def _completed(self, bits: int) -> tuple[arb_mat, arb]:
        assert self._leading is not None
        Q = self._leading.enclosure(bits)
        rest = _completion(identity(arb_mat, Q.nrows()) - Q * Q.transpose(), Q.nrows() - Q.ncols())
        U = side_by_side(Q, _unit_columns(side_by_side(*rest)))
        return U, max(entry.rad() for entry in U.entries())


class Staircase:
    """U'AU is block upper Hessenberg and U'H is zero below its first block. Uncontrollable states come last."""

    def __init__(self, A: Matrix, H: Matrix, pivots: list[list[int]] | None = None) -> None:
        """A caller that has proved the Krylov pivots passes them. The pair then need not be rational."""
        self._pair = A, H
        self._pivots = tuple(map(tuple, _pivots(A, H) if pivots is None else pivots))
        sizes = [len(columns) for columns in self._pivots]
        self.blocks = [counted(BLOCK_SIZE, size, A, H, i) for i, size in enumerate(sizes)]
        """The exact block sizes. They sum to the controllable dimension."""
        if sum(sizes) < A.shape[0]:
            counted(BLOCK_SIZE, 0, A, H, len(sizes))
        self._starts = [0, *accumulate(sizes)]

    @cached_property
    def basis(self) -> Matrix:
        """A rational basis with orthogonal columns, not of unit length."""
        return Matrix(self._pair[0].shape, BASIS, *self._pair, self._pivots)

    @cached_property
    def U(self) -> Matrix:
        """The orthogonal change of basis, irrational in general."""
        if self._reachable is None:
            return Matrix(self.basis.shape, UNIT_COLUMNS, self.basis)
        whole = self._reachable.shape == self.basis.shape
        return self._reachable if whole else _LargeUnitBasis(self.basis, self._reachable)

    @cached_property
    def _reachable(self) -> _LargeUnitBasis | None:
        n, reached = self._pair[0].shape[0], self._starts[-1]
        if n <= _LARGEST_PLAIN or not reached or self.basis.has_distance:
            return None
        return _LargeUnitBasis(self.basis if reached == n else self.basis[:, :reached])

    @cached_property
    def _images(self) -> Matrix:
        return self._pair[0] @ self._reachable

    def coupling_value(self, i: int) -> Real:
        """The least singular value of a coupling block, from no more of U than it needs."""
        if (Q := self._reachable) is None:
            return sigma_min(self.coupling_block(i))
        return sigma_min(Q[:, self.states(i)].T @ (self._images[:, self.states(i - 1)] if i else self._pair[1]))

    @cached_property
    def A(self) -> Matrix:
        return self.U.T @ self._pair[0] @ self.U

    @cached_property
    def H(self) -> Matrix:
        return self.U.T @ self._pair[1]

    def states(self, i: int) -> slice:
        """The rows of block i, counted from 0."""
        return slice(self._starts[i], self._starts[i + 1])

    def block(self, i: int, j: int) -> Matrix:
        """The block of U'AU in block row i and block column j, counted from 0."""
        return self.A[self.states(i), self.states(j)]

    def coupling_block(self, i: int) -> Matrix:
        """What drives block i: H_1 for the first, and the subdiagonal block for the others."""
        return self.block(i, i - 1) if i else self.H[self.states(0), :]

    @property
    def coupling_blocks(self) -> list[Matrix]:
        return list(map(self.coupling_block, range(len(self.blocks))))

    @cached_property
    def couplings(self) -> list[Real]:
        """The least singular values of H_1, A_21, A_32, ..."""
        return [_Coupling(self, i) for i in range(len(self.blocks))]

    def coupling_polynomial(self, i: int) -> fmpq_poly | None:
        """Has the squared singular values of a coupling block as its roots."""
        A, H = map(cheap_exact, self._pair)
        if A is None or H is None:
            return None

        def dual(Q: fmpq_mat) -> fmpq_mat:
            return (Q.transpose() * Q).inv() * Q.transpose()

        Q = self.basis[:, self.states(i)].exact()
        if i == 0:
            return (dual(Q) * H * H.transpose() * Q).charpoly()
        before = self.basis[:, self.states(i - 1)].exact()
        return (dual(Q) * A * before * dual(before) * A.transpose() * Q).charpoly()

    def __repr__(self) -> str:
        return f"<staircase form with blocks {self.blocks}>"


class _Coupling(Root):
    __slots__ = ("_form", "_value")

    def __init__(self, form: Staircase, i: int) -> None:
        super().__init__(COUPLING, *form._pair, i)
        self._form = form
        self._value = form.coupling_value(i)

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        return self._value.enclosure(bits)

    def polynomial(self) -> fmpq_poly | None:
        squares = self._form.coupling_polynomial(self.args[2])
        return None if squares is None else squares(SQUARE)


def staircase(A: Any, H: Any) -> Staircase:
    """On symbols, it has the block sizes, the couplings and their blocks alone."""
    if not is_symbolic([A, H]):
        return Staircase(*pair(A, H))
    places = Sequence.between(0, controllability_index(A, H))
    parts = {"blocks": block_size, "couplings": coupling, "coupling_blocks": coupling_block}
    lists = {name: places.map(lambda i, part=part: part(A, H, i)) for name, part in parts.items()}  # type: ignore[misc]
    return SimpleNamespace(**lists)  # type: ignore[return-value]


def _block_sizes(A: Matrix, H: Matrix) -> list[int]:
    return [len(columns) for columns in _pivots(A, H)]


@quantity("M", r"\operatorname{{rank}} C({0}, {1})", domain=is_pair, gives="integer")
def controllable_dimension(A: Any, H: Any) -> int:
    """The rank of the controllability matrix."""
    A, H = map(unscaled, pair(A, H))
    return counted(DIMENSION, sum(_block_sizes(A, H)), A, H)


def is_controllable(A: Any, H: Any, *_: Any) -> Any:
    return is_pair(A, H) & (controllable_dimension(A, H) == A.shape[0])


@quantity("M", r"\kappa({0}, {1})", domain=is_controllable, gives="integer")
def controllability_index(A: Any, H: Any) -> int:
    """The least k for which [H, A H, ..., A^(k-1) H] has full row rank."""
    A, H = map(unscaled, pair(A, H))
    if (reached := sum(sizes := _block_sizes(A, H))) < (n := A.shape[0]):
        needs = real(controllable_dimension(A, H)) == n
        raise Uncontrollable(f"the pair is not controllable (rank {reached} of {n}), so it has no index", needs)
    return counted(INDEX, len(sizes), A, H)


@quantity("MMZ", "r_{{{2}}}({0}, {1})", domain=is_pair, gives="integer")
def block_size(A: Matrix, H: Matrix, i: int) -> int:
    return counted(BLOCK_SIZE, sum(_block_sizes(A, H)[i : i + 1]), A, H, i)


def _block_shape(A: Any, H: Any, i: Any) -> tuple[Any, Any]:
    return node("block_size", A, H, i), cases(i == 0, H.columns, node("block_size", A, H, i - 1))


def _is_block(A: Any, H: Any, i: Any) -> Any:
    return is_controllable(A, H) & (i >= 0) & (i < controllability_index(A, H))


@quantity("MMZ", "A_{{{2}+1,{2}}}({0}, {1})", text="staircase({0}, {1}).coupling_blocks[{2}]", domain=_is_block,
          gives=_block_shape)  # fmt: skip
def coupling_block(A: Matrix, H: Matrix, i: int) -> Matrix:
    return _form_of(A, H).coupling_block(i)


@quantity("MMZ", "c_{{{2}}}({0}, {1})", text="staircase({0}, {1}).couplings[{2}]", domain=_is_block,
          on_floats=steering(estimates.coupling))  # fmt: skip
def coupling(A: Matrix, H: Matrix, i: int) -> Real:
    return _form_of(A, H).couplings[i]


def _form_of(A: Matrix, H: Matrix) -> Staircase:
    """One form serves all the couplings of an example."""
    trace = current_trace.get()
    forms = trace.caches if trace else {}
    return forms.get(key := (Staircase, id(A), id(H))) or forms.setdefault(key, Staircase(A, H))  # type: ignore


record(
    BASIS.name,
    "Q({0}, {1})",
    lambda A, H, _: Staircase(A, H).basis,
    text="staircase({0}, {1}).basis",
    gives=shape_of,
    on_floats=steering(estimates.staircase_basis),
)
record(
    UNIT_COLUMNS.name,
    r"\overline{{{0}}}",
    lambda X: Matrix(X.shape, UNIT_COLUMNS, X),
    gives=shape_of,
    on_floats=steering(estimates.unit_columns),
)
