"""Axioms about the spectral radius and abscissa, for the library's theory of Lyapunov's and Riccati's equations."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.quantities import Matrix, matrix

_HALVES = st.integers(-3, 3).map(lambda halves: Fraction(halves, 2))
_ENTRIES = st.lists(_HALVES, min_size=4, max_size=4)
_SIZES = st.integers(1, 2)


def _small(entries: list[Fraction], rows: int = 2, columns: int = 2) -> Matrix:
    """Its eigenvalues are roots of a quadratic, so that equal ones are seen to be equal."""
    return matrix([entries[:2], entries[2:]])[:rows, :columns]


spectrum_of_product = axiom("spectrum-of-product")


@spectrum_of_product.instances(x=_ENTRIES, y=_ENTRIES, n=_SIZES, examples=40)
def _of_two_matrices(x: list[Fraction], y: list[Fraction], n: int) -> Any:
    return spectrum_of_product.holds_at(X=_small(x, n, n), Y=_small(y, n, n))


spectral_mapping = axiom("spectral-mapping")


@spectral_mapping.instances(x=_ENTRIES, n=_SIZES, c=_HALVES, k=st.integers(-1, 3), examples=40)
def _of_one_matrix(x: list[Fraction], n: int, c: Fraction, k: int) -> Any:
    return spectral_mapping.holds_at(X=_small(x, n, n), c=c, k=k)


real_parts = axiom("real-parts")


@real_parts.instances(x=_ENTRIES, n=_SIZES, symmetric=st.booleans(), examples=40)
def _often_symmetric(x: list[Fraction], n: int, symmetric: bool) -> Any:
    X = _small(x, n, n)
    return real_parts.holds_at(X=X + X.T if symmetric else X)


stein_unique = axiom("stein-unique")
sylvester_unique = axiom("sylvester-unique")
_EQUATIONS = {"a": _ENTRIES, "x": _ENTRIES, "b": _ENTRIES, "m": _SIZES, "n": _SIZES, "scale": st.integers(0, 1)}


@stein_unique.instances(**_EQUATIONS)
def _often_a_solution(a: list[Fraction], x: list[Fraction], b: list[Fraction], m: int, n: int, scale: int) -> Any:
    B = 1 / a[0] * _small([1, 0, 0, 1], n, n) if a[0] and b[0] > 0 else _small(b, n, n)  # type: ignore[list-item]
    return stein_unique.holds_at(A=_small(a, m, m), X=scale * _small(x, m, n), B=B)


@sylvester_unique.instances(**_EQUATIONS)
def _often_solved(a: list[Fraction], x: list[Fraction], b: list[Fraction], m: int, n: int, scale: int) -> Any:
    return sylvester_unique.holds_at(
        A=_small(a, m, m), X=scale * _small(x, m, n), B=-_small(a if b[0] > 0 else b, n, n)
    )


stabilizing_feedback = axiom("stabilizing-feedback")


@stabilizing_feedback.instances(a=_ENTRIES, b=_ENTRIES, k=_ENTRIES, n=_SIZES, m=_SIZES, reaches=st.booleans())
def _often_with_a_mode_out_of_reach(a: Any, b: Any, k: Any, n: int, m: int, reaches: bool) -> Any:
    a, b = (a, b) if reaches else ([a[0], 0, *a[2:]], [0, 0, *b[2:]])
    return stabilizing_feedback.holds_at(A=_small(a, n, n), B=_small(b, n, m), K=_small(k, m, n))


transient_least = axiom("transient-least")


@transient_least.instances(a=_ENTRIES, rho=st.integers(-1, 2), c=st.integers(1, 3), examples=30)
def _triangular(a: list[Fraction], rho: int, c: int) -> Any:
    return transient_least.holds_at(A=matrix([[a[0] / 2, 2 * a[1]], [0, 0]]), rho=rho, c=c)


spectrum_triangular = axiom("spectrum-triangular")


@spectrum_triangular.instances(a=_ENTRIES, b=_ENTRIES, d=_ENTRIES, m=_SIZES, n=_SIZES, examples=40)
def _of_three_blocks(a: list[Fraction], b: list[Fraction], d: list[Fraction], m: int, n: int) -> Any:
    return spectrum_triangular.holds_at(A=_small(a, m, m), B=_small(b, m, n), D=_small(d, n, n))
