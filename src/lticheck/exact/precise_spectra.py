"""Eigenvalues of a symmetric matrix to any precision, repeated ones included."""

from flint import acb_mat, arb, arb_mat, fmpz, fmpz_mat, fmpz_poly

from lticheck.exact import float_spectra, work
from lticheck.exact.node import TooWide
from lticheck.exact.polynomials import characteristic, roots_above


def largest_symmetric_eigenvalue(ball: arb_mat, bits: int) -> arb:
    """Of every symmetric matrix in the ball. An iteration proposes; an exact count of roots confirms."""
    integers, error, unit = _symmetric_integers(ball, bits)
    if unit.is_zero():
        return unit
    polynomial, margin = characteristic(integers), fmpz(ball.nrows()) << 8

    def confirmed(centre: fmpz) -> bool:
        return not roots_above(polynomial, centre + margin) and roots_above(polynomial, centre - margin) > 0

    centre = _polished_root(polynomial, _whole(float_spectra.symmetric_eigenvalue(arb_mat(integers), -1)), margin)
    if not confirmed(centre):  # A tight cluster, which the slower QR algorithm resolves.
        centre = max(_proposals(integers))
        while not confirmed(centre):
            margin *= margin
    return (arb(centre) + arb(0, margin + error)) * unit


def symmetric_eigenvalues(ball: arb_mat, bits: int) -> list[arb]:
    """All of them, ascending, in the same way."""
    integers, error, unit = _symmetric_integers(ball, bits)
    n, polynomial, found = ball.nrows(), characteristic(integers), list[arb]()
    for centre in sorted(_proposals(integers)):
        margin = fmpz(n) << 8
        while not roots_above(polynomial, centre + margin) < n - len(found) <= roots_above(polynomial, centre - margin):
            margin *= margin
        found.append((arb(centre) + arb(0, margin + error)) * unit)
    return found


def _proposals(integers: fmpz_mat) -> list[fmpz]:
    work.spend_on_products(integers.nrows(), 60)
    return [_whole(value.real) for value in acb_mat(arb_mat(integers)).eig(algorithm="approx", nonstop=True)]


def _whole(value: arb) -> fmpz:
    return value.mid().floor().unique_fmpz() if value.mid().is_finite() else fmpz(0)


def _polished_root(polynomial: fmpz_poly, x: fmpz, margin: fmpz) -> fmpz:
    """Schröder's iteration, which is quadratic at multiple roots too."""
    first = polynomial.derivative()
    second = first.derivative()
    for _ in range(12):
        value, slope = polynomial(x), first(x)
        curvature = slope * slope - value * second(x)
        step = value * slope // curvature if curvature else 0
        x -= step
        if abs(step) < margin:
            break
    return x


def _symmetric_integers(ball: arb_mat, bits: int) -> tuple[fmpz_mat, fmpz, arb]:
    """(N, error, unit) such that every symmetric matrix in ball / unit is within `error` of N in norm."""
    n = ball.nrows()
    if not all(entry.is_finite() for entry in ball.entries()):
        raise TooWide
    mantissa, exponent = max(entry.abs_upper() for entry in ball.entries()).man_exp()
    if not mantissa:
        return fmpz_mat(n, n), fmpz(0), arb(0)
    unit = arb((1, exponent + mantissa.bit_length() - bits + 4))
    scaled = ball * (1 / unit)
    rounded = [scaled[max(i, j), min(i, j)].mid().floor().unique_fmpz() for i in range(n) for j in range(n)]
    widest = max(entry.rad() for entry in scaled.entries()).ceil().unique_fmpz()
    return fmpz_mat(n, n, rounded), n * (widest + 1), unit
