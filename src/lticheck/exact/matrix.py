"""Immutable, lazy matrices."""

import numbers
import operator
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from lticheck.errors import InputError, Undecided
from lticheck.exact import latex
from lticheck.exact import matrix_operations as ops
from lticheck.exact.comparison import Comparison
from lticheck.exact.float_balls import exact_ball
from lticheck.exact.node import LazyValue, Operation, TooWide, Undefined, yielding
from lticheck.exact.precision import LADDER, MOST_BITS, THIRD
from lticheck.exact.rationals import fraction, rational, typed_decimal
from lticheck.exact.real import Real, integer_or_none, lifted, real, scalar_or_none
from lticheck.exact.spectral_values import SingularValue
from lticheck.exact.trace import note_float

MOST_ENTRIES = 16_000_000


class Matrix(LazyValue):
    """A real matrix, exact unless something irrational went into it. Build one with `matrix`."""

    __slots__ = ("shape",)
    __array_ufunc__ = None  # NumPy then leaves its operators to ours, which do not round.
    as_ball = staticmethod(exact_ball)
    ndim = 2

    def __init__(self, shape: tuple[int, int], op: Operation, *args: Any, exact: fmpq_mat | None = None) -> None:
        super().__init__(op, *args, exact=exact)
        self.shape = shape

    @property
    def T(self) -> "Matrix":
        return Matrix(self.shape[::-1], ops.TRANSPOSE, self)

    def exact(self) -> fmpq_mat:
        """The exact entries, which the caller must not change."""
        exact = self.rational(MOST_BITS)
        if exact is None:
            raise Undecided("this needs a rational matrix, but it holds an irrational or huge entry")
        return exact

    def tolist(self) -> list[list[Fraction]]:
        return [[fraction(entry) for entry in row] for row in self.exact().tolist()]

    def floats(self) -> np.ndarray:
        """The entries, rounded. For steering and display."""
        ball = None
        for bits in LADDER:
            try:
                ball = self.ball(bits)
            except TooWide:
                continue
            if self._exact is not None or bits >= THIRD or all(x.rel_accuracy_bits() > 60 for x in ball.entries()):
                break
            self.rational()
        if ball is None:
            raise Undecided("no precision gave this matrix an enclosure")
        return np.array([float(entry) for entry in ball.entries()]).reshape(self.shape)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if dtype == np.dtype(object):
            return np.array(self.tolist(), dtype=object).reshape(self.shape)
        note_float("np.asarray")
        return self.floats().astype(dtype or float)

    @yielding
    def __add__(self, other: Any) -> "Matrix":
        return Matrix(self.shape, ops.ADD, self, self._same_shape(other, "add"))

    __radd__ = __add__

    @yielding
    def __sub__(self, other: Any) -> "Matrix":
        return Matrix(self.shape, ops.SUBTRACT, self, self._same_shape(other, "subtract"))

    def __rsub__(self, other: Any) -> "Matrix":
        return self._same_shape(other, "subtract") - self

    def __neg__(self) -> "Matrix":
        return self * -1

    def __pos__(self) -> "Matrix":
        return self

    @yielding
    def __mul__(self, other: Any) -> "Matrix":
        if isinstance(other, complex):
            return lifted(other) * self  # type: ignore[no-any-return]
        if isinstance(other, Matrix) and self.shape == (1, 1) != other.shape:
            return other * self
        return Matrix(self.shape, ops.SCALE, self, _factor(other))

    __rmul__ = __mul__

    @yielding
    def __truediv__(self, other: Any) -> "Matrix":
        return self * (1 / (lifted(other) if isinstance(other, complex) else _factor(other)))

    @yielding
    def __matmul__(self, other: Any) -> "Matrix":
        other = matrix(other)
        if self.shape[1] != other.shape[0]:
            raise InputError(f"mismatched shapes: cannot multiply {self.size_text} by {other.size_text}")
        return Matrix((self.shape[0], other.shape[1]), ops.PRODUCT, self, other)

    def __rmatmul__(self, other: Any) -> "Matrix":
        return matrix(other) @ self

    @yielding
    def __pow__(self, exponent: Any) -> "Matrix":
        if (k := integer_or_none(exponent)) is None:
            raise InputError(f"a matrix power needs an integer exponent, not {exponent!r}")
        self.require_square("a power")
        return Matrix(self.shape, ops.POWER, *((self, k) if k >= 0 else (Matrix(self.shape, ops.INVERSE, self), -k)))

    def __getitem__(self, key: Any) -> Any:
        """Two integers give a lazy real; anything else gives a matrix."""
        if isinstance(key, numbers.Integral):
            return _Row((1, self.shape[1]), ops.SELECT, self, _pick(key, self.shape[0]), tuple(range(self.shape[1])))
        if isinstance(key, tuple) and len(key) != 2:
            raise InputError(f"a matrix takes two indices, not {len(key)}")
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        picked = _pick(rows, self.shape[0]), _pick(columns, self.shape[1])
        if isinstance(rows, numbers.Integral) and isinstance(columns, numbers.Integral):
            return Real(ops.ENTRY, self, picked[0][0], picked[1][0])
        return Matrix((len(picked[0]), len(picked[1])), ops.SELECT, self, *picked)

    def entry(self, i: int, j: int) -> Real:
        """The entry in row i and column j, counted from 1."""
        if not (1 <= i <= self.shape[0] and 1 <= j <= self.shape[1]):
            raise Undefined(f"[{i}, {j}] lies outside a {self.size_text} matrix, whose indices start at 1")
        return self[i - 1, j - 1]  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator["Matrix"]:
        return (self[i] for i in range(len(self)))

    @yielding
    def __eq__(self, other: Any) -> Comparison:  # type: ignore[override]
        if other is None or isinstance(other, str):
            return NotImplemented  # type: ignore[no-any-return]
        if self.shape == (1, 1) and not isinstance(other, Matrix) and scalar_or_none(other) is not None:
            return real(self) == other
        difference = self - other
        difference.rational()
        return SingularValue.largest(difference) == 0

    def __ne__(self, other: Any) -> Comparison:  # type: ignore[override]
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else ~equal

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_entries, (self.shape, [fraction(entry) for entry in self.portable().entries()])

    def __hash__(self) -> int:
        return hash(self.shape)

    def _as_scalar(self, other: Any) -> Real:
        if self.shape != (1, 1) or isinstance(other, Matrix):
            raise InputError("matrices have no <=; write psd_leq(X, Y) for the semidefinite order, or compare norms")
        return real(self)

    @yielding
    def __le__(self, other: Any) -> Comparison:
        return self._as_scalar(other) <= other

    @yielding
    def __lt__(self, other: Any) -> Comparison:
        return self._as_scalar(other) < other

    @yielding
    def __ge__(self, other: Any) -> Comparison:
        return self._as_scalar(other) >= other

    @yielding
    def __gt__(self, other: Any) -> Comparison:
        return self._as_scalar(other) > other

    def __float__(self) -> float:
        return float(real(self))

    def __abs__(self) -> Real:
        return abs(real(self))

    def __bool__(self) -> NoReturn:
        raise InputError("a matrix is neither true nor false; compare its norm or an entry")

    def __repr__(self) -> str:
        exact = self.rational(2000)
        if exact is None or exact.nrows() * exact.ncols() > 2500:
            return f"<{self.size_text} matrix, about\n{self.floats()}>"
        rows = (", ".join(str(x) if x.q == 1 else f'"{x}"' for x in row) for row in exact.tolist())
        return f"matrix([{', '.join(f'[{row}]' for row in rows)}])"

    def _repr_latex_(self) -> str:
        exact = self.rational(2000)
        return f"${latex.abridged((self.floats() if exact is None else exact).tolist())}$"

    @property
    def size_text(self) -> str:
        return f"{self.shape[0]}x{self.shape[1]}"

    def require_square(self, purpose: str) -> "Matrix":
        if self.shape[0] != self.shape[1]:
            raise InputError(f"{purpose} needs a square matrix, not a {self.size_text} one")
        return self

    def _same_shape(self, other: Any, verb: str) -> "Matrix":
        if isinstance(other, int) and other == 0:
            return self * 0  # As `sum` starts from.
        other = matrix(other)
        if other.shape != self.shape:
            raise InputError(f"mismatched shapes: cannot {verb} {self.size_text} and {other.size_text}")
        return other


class _Row(Matrix):
    """`A[i]`, whose items are its entries, so that `A[i][j]` is `A[i, j]`."""

    __slots__ = ()

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key if isinstance(key, tuple) else (0, key))

    def __len__(self) -> int:
        return self.shape[1]


def _factor(value: Any) -> Real:
    factor = scalar_or_none(value)
    if factor is None:
        raise InputError("* multiplies a matrix by a scalar; write @ for the matrix product")
    return factor


def _pick(key: Any, size: int) -> tuple[int, ...]:
    indices = range(size)
    if isinstance(key, slice) or key is ...:
        return tuple(indices if key is ... else indices[key])
    if isinstance(key, list | np.ndarray) and np.asarray(key).dtype == bool:
        key = np.arange(size)[key]
    try:
        return tuple(indices[operator.index(i)] for i in ([key] if isinstance(key, numbers.Integral) else key))
    except IndexError:
        raise IndexError(f"index {key} is out of range for a dimension of size {size}") from None


def from_exact(exact: fmpq_mat) -> Matrix:
    return Matrix((exact.nrows(), exact.ncols()), ops.CONSTANT, exact=exact)


def _from_entries(shape: tuple[int, int], entries: list[Fraction]) -> Matrix:
    return from_exact(fmpq_mat(*shape, [rational(entry) for entry in entries]))


def matrix(value: Any) -> Matrix:
    """An exact matrix from lists, a NumPy, SciPy or sympy matrix, or a number. A flat list is a column."""
    if isinstance(value, Matrix):
        return value
    if hasattr(value, "to_matrix") and isinstance(value := value.to_matrix(), Matrix):  # A drawn array.
        return value
    if isinstance(value, fmpq_mat | fmpz_mat):
        return from_exact(fmpq_mat(value))
    if np.prod(getattr(value, "shape", ()), dtype=float) > MOST_ENTRIES:
        raise InputError(f"a matrix of shape {value.shape} is beyond the limit of {MOST_ENTRIES:,} entries")
    if hasattr(value, "toarray"):
        value = value.toarray()
    narrow = isinstance(value, np.ndarray) and value.ndim and value.dtype in (np.float16, np.float32)
    rows = _rows(np.asarray(value) if narrow else value.tolist() if hasattr(value, "tolist") else value)
    shape = len(rows), len(rows[0])
    entries = [_entry(entry) for row in rows for entry in row]
    kinds = set(map(type, entries))
    if kinds <= {fmpq}:
        return from_exact(fmpq_mat(*shape, entries))
    if any(issubclass(kind, LazyValue) for kind in kinds):
        return assembled(shape, entries)
    made = Matrix(shape, ops.FLOATS, entries, exact=fmpq_mat(*shape, list(map(rational, entries))))
    made.has_float = True
    return made


def assembled(shape: tuple[int, int], entries: list[Any]) -> Matrix:
    return Matrix(shape, ops.ASSEMBLE, *shape, *map(real, entries))


def stored_matrix(array: np.ndarray) -> Matrix:
    """The rationals that an array stores, for floats that nobody typed. A flat array is a column."""
    return from_exact(fmpq_mat(len(array), array.size // len(array), [rational(x) for x in array.ravel().tolist()]))


def _rows(value: Any) -> list[Any]:
    def listed(part: Any) -> Any:
        return part if isinstance(part, list | tuple | range | np.ndarray) or hasattr(part, "to_matrix") else [part]

    rows = list(map(listed, listed(value)))
    if not rows:
        raise InputError("a matrix needs at least one row")
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"the rows of a matrix must be equally long, not {sorted({len(row) for row in rows})}")
    return rows


def _entry(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        raise InputError("a matrix has two dimensions, but this has more")
    if isinstance(value, float | np.floating):
        return value if (typed := typed_decimal(value)) is None else typed
    if isinstance(value, LazyValue) or type(value).__module__.startswith("sympy."):
        return real(value)
    return rational(bool(value) if isinstance(value, np.bool_) else value)
