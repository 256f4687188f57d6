"""The Toeplitz matrix in the proof of Lemma B.1. A complex matrix is held as its real and imaginary parts."""

from fractions import Fraction

from lticheck.properties.families import integrator, jordan

from lticheck import claim, eye
from lticheck.strategies import integers, reals

POINTS = {
    "n": integers(1, search_to=10),
    "rho": reals(0, 1, exclude_low=True, exclude_high=True),
    "x": reals(),
    "y": reals(),
}


def square_is_toeplitz(n, rho, x, y, below):
    """Whether [A − sI, H][A − sI, H]* at s = x + iy is (B.4), with `below` on its subdiagonal."""
    S, I, shift = integrator(n, rho), eye(n), jordan(n, 0)
    X = S.A - x * I
    real_part, imaginary_part = X @ X.T + y**2 * I + S.H @ S.H.T, y * (X - X.T)
    diagonal, above = (rho - x) ** 2 + y**2 + rho**2, (rho * (rho - x), rho * y)
    return (real_part == diagonal * I + above[0] * shift + below[0] * shift.T) & (
        imaginary_part == above[1] * shift + below[1] * shift.T
    )


@claim(
    "lemma-B.1:toeplitz",
    where="Lemma B.1, (B.4)",
    quote=r"subdiagonal elements equal to $\rho(\rho+s^{*})$",
    latex=r"([A - sI\ \ H][A - sI\ \ H]^*)_{i+1,i} = \rho(\rho + s^*)",
    expect="refuted",
    finding="misprint",
    repair=["lemma-B.1:toeplitz-corrected"],
    note="The matrix is Hermitian, so its subdiagonal is ρ(ρ − s), for s = x + iy. The eigenvalue on the next "
    "line is that of the right matrix.",
    known=[{"n": 2, "rho": Fraction(1, 2), "x": 1, "y": 0}],
    **POINTS,
)
def printed_matrix(n, rho, x, y):
    """For the integrator, [A − sI, H][A − sI, H]* is tridiagonal Toeplitz, with |ρ − s|² + ρ² on the diagonal,
    ρ(ρ − s*) above it and ρ(ρ + s*) below.
    """
    return square_is_toeplitz(n, rho, x, y, below=(rho * (rho + x), -rho * y))


@claim(
    "lemma-B.1:toeplitz-corrected",
    where="Lemma B.1, (B.4), corrected",
    latex=r"([A - sI\ \ H][A - sI\ \ H]^*)_{i+1,i} = \rho(\rho - s)",
    expect="proved",
    examples=250,
    **POINTS,
)
def corrected_matrix(n, rho, x, y):
    """(B.4) holds with ρ(ρ − s) below the diagonal."""
    return square_is_toeplitz(n, rho, x, y, below=(rho * (rho - x), -rho * y))
