"""Linear systems."""

from dataclasses import dataclass
from typing import Any

from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import level
from lticheck.quantities.complex import Complex
from lticheck.quantities.matrices import matrix
from lticheck.quantities.operators import agree
from lticheck.terms.syntax import is_symbolic, matrix_term

__all__ = ["System"]


def is_pair(A: Any, H: Any, *_: Any) -> Any:
    return agree(A.shape, (A.shape[0], H.shape[0]))


def pair(A: Any, H: Any, name: str = "H") -> tuple[Matrix, Matrix]:
    """A state matrix and an input matrix whose shapes fit."""
    if is_symbolic([A, H]):
        is_pair(A := matrix_term(A), H := matrix_term(H))
        return A, H
    if level(A := matrix(A)) or level(H := matrix(H)):
        raise InputError("the matrices of a system are real, not complex")
    A.require_square("the state matrix A")
    if not A.shape[0]:
        raise InputError("a system needs at least one state")
    if H.shape[0] != A.shape[0]:
        raise InputError(
            f"mismatched shapes: A is {A.size_text}, so {name} needs {A.shape[0]} rows, but is {H.size_text}"
        )
    return A, H


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", None) == 1


def outputs(A: Any, C: Any) -> Matrix:
    """An output matrix that fits A. A flat list is one row."""
    is_flat_list = isinstance(C, list | tuple) and not any(_is_row(part) for part in C)
    flat = is_flat_list or getattr(C, "ndim", None) == 1
    n, C = matrix(A).shape[0], matrix([list(C)] if flat else C)
    if not is_symbolic([n, C.shape[1]]) and C.shape[1] != n:
        raise InputError(f"mismatched shapes: A has {n} rows, so C needs {n} columns, but has {C.shape[1]}")
    return C  # type: ignore[no-any-return]


@dataclass(frozen=True, init=False, repr=False)
class System:
    """x[k+1] = A x[k] + B u[k] + H w[k], with unit Gaussian noise w, and y[k] = C x[k]. B and C may be None."""

    A: Matrix
    H: Matrix
    B: Matrix | None
    C: Matrix | None

    def __init__(self, A: Any, H: Any, B: Any = None, C: Any = None) -> None:
        A, H = pair(A, H)
        object.__setattr__(self, "A", A)
        object.__setattr__(self, "H", H)
        object.__setattr__(self, "B", None if B is None else pair(A, B, "B")[1])
        object.__setattr__(self, "C", None if C is None else outputs(A, C))

    @property
    def n(self) -> int:
        return self.A.shape[0]

    @property
    def r(self) -> int:
        return self.H.shape[1]

    @property
    def m(self) -> int:
        return 0 if self.B is None else self.B.shape[1]

    @property
    def p(self) -> int:
        return 0 if self.C is None else self.C.shape[0]

    def matrices(self) -> dict[str, Matrix]:
        return {name: X for name in ("AHB" if self.C is None else "ABCH") if (X := getattr(self, name)) is not None}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, System):
            return NotImplemented
        mine, theirs = self.matrices(), other.matrices()
        return mine.keys() == theirs.keys() and all(
            X.shape == theirs[k].shape and X == theirs[k] for k, X in mine.items()
        )

    def __repr__(self) -> str:
        return f"System({', '.join(f'{name}={X!r}' for name, X in self.matrices().items())})"

    def _repr_latex_(self) -> str:
        return "$" + r",\quad ".join(f"{name} = {X._repr_latex_()[1:-1]}" for name, X in self.matrices().items()) + "$"


def parts_of(value: Any) -> dict[str, Any]:
    """The real matrices that a system or a complex matrix is made of, by attribute. Anything else has none."""
    if isinstance(value, Complex):
        return {"real": value.real, "imag": value.imag}
    return value.matrices() if isinstance(value, System) else {}
