"""Axioms about spectra, ranks, determinants, the exponential and the Kronecker product, for the library to build on."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom, theory_function
from lticheck.proofs.instances import simple_eigenvalues
from lticheck.quantities import Matrix, diag, eye, inv, matrix, pinv, rank, trace, zeros
from lticheck.strategies import matrices

_SMALL = st.integers(-2, 2)
_SPECTRA = st.lists(_SMALL, min_size=1, max_size=3)
_TURNS = st.lists(_SMALL, min_size=3, max_size=3)


def _rotation(n: int, turns: list[int]) -> Matrix:
    """A rational one, by Cayley's transform."""
    a, b, c = turns
    skew = matrix([[0, a, b], [-a, 0, c], [-b, -c, 0]])[:n, :n]
    return (eye(n) - skew) @ inv(eye(n) + skew)


def _with_spectrum(spectrum: list[Any], turns: list[int]) -> Matrix:
    U = _rotation(len(spectrum), turns)
    return U @ diag(spectrum) @ U.T


def _eigenprojector(X: Matrix, k: int) -> Matrix:
    """One eigenvector at a time. An example counts only if the eigenvalues are rational."""
    X, n = (X + X.T) / 2, len(X)
    found = zeros(n, n)
    for value in sorted(root.real for root in simple_eigenvalues(X))[: max(k, 0)]:
        shifted = X - value * eye(n)
        left = (eye(n) - pinv(shifted) @ shifted) @ (eye(n) - found)
        vector = next(left[:, j : j + 1] for j in range(n) if rank(left[:, j : j + 1]))
        found = found + vector @ vector.T / trace(vector.T @ vector)
    return found


eigenprojector = theory_function(
    "eigenprojector",
    r"P_{{{1}}}({0})",
    _eigenprojector,
    gives=lambda X, k: X.shape,
    meaning="X k: the orthogonal projector on the eigenvectors of the k least eigenvalues of X",
)

spectral_theorem = axiom("spectral-theorem")


@spectral_theorem.instances(spectrum=_SPECTRA, turns=_TURNS, k=st.integers(0, 3), examples=40)
def _with_rational_eigenvalues(spectrum: list[int], turns: list[int], k: int) -> Any:
    return spectral_theorem.holds_at(X=_with_spectrum(spectrum, turns), k=min(k, len(spectrum)))


singular_values_squared = axiom("singular-values")


@singular_values_squared.instances(X=matrices((1, 3), (1, 3), max_norm=4), i=st.integers(0, 2), examples=40)
def _at_each_index(X: Matrix, i: int) -> Any:
    return singular_values_squared.holds_at(X=X, i=i % min(X.shape))


singular_value_sum = axiom("singular-value-sum")


@singular_value_sum.instances(spectrum=_SPECTRA, turns=_TURNS, rows=st.integers(1, 3), examples=60)
def _in_polar_form(spectrum: list[int], turns: list[int], rows: int) -> Any:
    n = len(spectrum)
    values, V = [x * (i < rows) for i, x in enumerate(spectrum)], _rotation(n, turns)
    X = _rotation(rows, turns[::-1]) @ eye(3)[:rows, :n] @ diag(values) @ V.T
    return singular_value_sum.holds_at(X=X, S=V @ diag(values) @ V.T)


rank_of_projector = axiom("rank-of-projector", examples=60)
determinant_product = axiom("determinant-product", examples=60)
determinant_triangular = axiom("determinant-triangular", examples=60)
determinant_eigenvalues = axiom("determinant-eigenvalues")


@determinant_eigenvalues.instances(exponents=_SPECTRA, turns=_TURNS, examples=60)
def _with_powers_of_two(exponents: list[int], turns: list[int]) -> Any:
    ascending = sorted(exponents)
    X = _with_spectrum([Fraction(2) ** k for k in ascending], turns)
    return determinant_eigenvalues.holds_at(X=X, b=2, f=lambda i: ascending[i])


_SQUARES = matrices((1, 3), max_norm=3)
expm_series = axiom("expm-series", X=_SQUARES, examples=40)
expm_spectrum = axiom("expm-spectrum", X=_SQUARES, examples=20)
expm_sum = axiom("expm-sum")


@expm_sum.instances(X=_SQUARES, a=_SMALL, b=_SMALL, examples=30)
def _with_a_polynomial(X: Matrix, a: int, b: int) -> Any:
    return expm_sum.holds_at(X=X, Y=a * X @ X / 4 + b * eye(len(X)))


expm_function = axiom("expm-function")


@expm_function.instances(U=matrices((1, 3), (1, 3), max_norm=2), V=matrices(3, max_norm=2), c=_SMALL, examples=30)
def _with_turned_products(U: Matrix, V: Matrix, c: int) -> Any:
    V = V[: U.shape[1], : U.shape[0]]
    return expm_function.holds_at(X=U @ V, Y=V @ U, T=U, c=c)


kronecker_product = axiom("kronecker-product", examples=30)
kronecker_bilinear = axiom("kronecker-bilinear", examples=30)
kronecker_diagonal = axiom("kronecker-diagonal", examples=30)
