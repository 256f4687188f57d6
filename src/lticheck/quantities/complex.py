"""Complex numbers and matrices, as pairs of real ones. So they need nothing of the kernel or the verifier."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lticheck.errors import InputError
from lticheck.exact.arithmetic import divide
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import yielding
from lticheck.exact.real import UFUNCS, integer_or_none, real
from lticheck.quantities.elementary import sqrt
from lticheck.quantities.matrices import block, eye, matrix
from lticheck.quantities.operators import same_shape
from lticheck.quantities.records import quantity

__all__ = ["Complex"]


@quantity(
    "M",
    text="{0} + 1j * {1}",
    latex=r"{0} + \mathrm{{i}}\, {1}",
    binding=(4, 4, 5),
    domain=same_shape,
    gives=lambda X, Y: (2 * X.rows, 2 * X.columns),
)
def embedded(X: Any, Y: Any) -> Matrix:
    """The real matrix with the singular values of X + iY, and its eigenvalues if it is Hermitian, each twice."""
    return block([[X, -Y], [Y, X]])


def through_embedding(function: Callable[[Any], Any], X: "Complex") -> Any:
    """A function of a square matrix that commutes with the embedding, as an inverse or a power series does."""
    n, Y = X.shape[0], function(X.embedded)
    return Complex(Y[:n, :n], Y[n:, :n])


def _product(times: Callable[[Any, Any], Any], *, reflected: bool = False) -> Callable[["Complex", Any], "Complex"]:
    @yielding
    def method(self: "Complex", other: Any) -> "Complex":
        other = matrix(other) if isinstance(other, np.ndarray | list) else other
        if not isinstance(other, Complex | complex):
            return Complex(*(times(other, x) if reflected else times(x, other) for x in (self.real, self.imag)))
        x, y = (Complex.of(other), self) if reflected else (self, Complex.of(other))
        return Complex(times(x.real, y.real) - times(x.imag, y.imag), times(x.real, y.imag) + times(x.imag, y.real))

    return method


@dataclass(frozen=True, eq=False)
class Complex:
    """Its parts are both numbers or both matrices, as values or as symbols."""

    real: Any
    imag: Any
    operand_level = 2
    __array_ufunc__ = None

    @classmethod
    def of(cls, value: Any) -> "Complex":
        if isinstance(value, complex):
            return cls(real(value.real), real(value.imag))
        value = matrix(value) if isinstance(value, np.ndarray | list) else value
        return value if isinstance(value, Complex) else cls(value, 0 * value)

    __mul__, __rmul__ = _product(operator.mul), _product(operator.mul, reflected=True)
    __matmul__, __rmatmul__ = _product(operator.matmul), _product(operator.matmul, reflected=True)

    @yielding
    def __add__(self, other: Any) -> "Complex":
        other = Complex.of(other)
        return Complex(self.real + other.real, self.imag + other.imag)

    __radd__ = __add__

    def __neg__(self) -> "Complex":
        return Complex(-self.real, -self.imag)

    @yielding
    def __sub__(self, other: Any) -> "Complex":
        return self + -Complex.of(other)

    def __rsub__(self, other: Any) -> "Complex":
        return -self + other

    @yielding
    def __truediv__(self, other: Any) -> "Complex":
        other = Complex.of(other)
        return self * other.conj() * divide(1, other.real**2 + other.imag**2)

    def __rtruediv__(self, other: Any) -> "Complex":
        return Complex.of(other) / self

    def __pow__(self, exponent: Any) -> "Complex":
        if not (k := integer_or_none(exponent)) or (k < 0 and self.shape):
            raise InputError(f"a complex power needs a non-zero integer exponent, not {exponent!r}")
        if k <= 1:
            return self if k == 1 else 1 / self**-k
        times, half = operator.matmul if self.shape else operator.mul, self ** (k // 2)
        return times(times(half, half), self) if k % 2 else times(half, half)  # type: ignore[no-any-return]

    def __abs__(self) -> Any:
        return sqrt(self.real**2 + self.imag**2)

    @yielding
    def __eq__(self, other: object) -> Any:
        other = Complex.of(other)
        return (self.real == other.real) & (self.imag == other.imag)

    @yielding
    def __ne__(self, other: object) -> Any:
        other = Complex.of(other)
        return (self.real != other.real) | (self.imag != other.imag)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __getitem__(self, key: Any) -> "Complex":
        return Complex(self.real[key], self.imag[key])

    def conj(self) -> "Complex":
        return Complex(self.real, -self.imag)

    conjugate = conj

    @property
    def T(self) -> "Complex":
        return Complex(self.real.T, self.imag.T)

    @property
    def shape(self) -> Any:
        return getattr(self.real, "shape", ())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        rounded, imaginary = (np.asarray(part) if self.shape else float(part) for part in (self.real, self.imag))
        return np.asarray(rounded + 1j * imaginary, dtype)

    def determinant(self) -> Any:
        """By Faddeev and LeVerrier, which needs no pivot."""
        n, product, coefficient = self.shape[0], 0 * self, Complex(1, 0)
        if not isinstance(n, int):
            raise InputError("det of a complex matrix has a formula only at a fixed size")
        for k in range(1, n + 1):
            product = self @ (product + coefficient * eye(n))
            coefficient = sum(product[i, i] for i in range(n)) * divide(-1, k)
        return coefficient * (-1) ** n

    @property
    def embedded(self) -> Matrix:
        return embedded(self.real, self.imag)


UFUNCS["complex"] = Complex
