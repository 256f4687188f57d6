"""Eigenvalues to any precision, repeated ones included."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from flint import acb_mat, arb, arb_mat, ctx, fmpq_mat, fmpz, fmpz_mat, fmpz_poly

from lticheck.exact import float_spectra
from lticheck.exact.node import TooWide
from lticheck.exact.polynomials import radius_by_squaring, radius_from_guess, roots_above
from lticheck.exact.precision import THIRD
from lticheck.exact.rationals import dyadic


def largest_symmetric_eigenvalue(ball: arb_mat, bits: int) -> arb:
    """Of every symmetric matrix in the ball. An iteration proposes; an exact count of roots confirms."""
    integers, error, unit = _symmetric_integers(ball, bits)
    if unit.is_zero():
        return unit
    polynomial, margin = integers.charpoly(), fmpz(ball.nrows()) << 8

    def confirmed(centre: fmpz) -> bool:
        return not roots_above(polynomial, centre + margin) and roots_above(polynomial, centre - margin) > 0

    centre = _polished_root(polynomial, _whole(float_spectra.symmetric_eigenvalue(arb_mat(integers), -1)), margin)
    if not confirmed(centre):  # A tight cluster, which the slower QR algorithm resolves.
        proposals = acb_mat(arb_mat(integers)).eig(algorithm="approx", nonstop=True)
        centre = _whole(max(value.real.mid() for value in proposals))
        while not confirmed(centre):
            margin *= margin
    return (arb(centre) + arb(0, margin + error)) * unit


def symmetric_eigenvalues(ball: arb_mat, bits: int) -> list[arb]:
    """All of them, ascending, in the same way."""
    integers, error, unit = _symmetric_integers(ball, bits)
    n, polynomial, found = ball.nrows(), integers.charpoly(), list[arb]()
    proposals = acb_mat(arb_mat(integers)).eig(algorithm="approx", nonstop=True)
    for centre in sorted(_whole(value.real) for value in proposals):
        margin = fmpz(n) << 8
        while not roots_above(polynomial, centre + margin) < n - len(found) <= roots_above(polynomial, centre - margin):
            margin *= margin
        found.append((arb(centre) + arb(0, margin + error)) * unit)
    return found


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


def exact_spectral_radius(exact: fmpq_mat) -> arb:
    simple = (polynomial := exact.charpoly()) // polynomial.gcd(polynomial.derivative())
    if simple.degree() > 2:
        X, _, scale = float_spectra.midpoint(arb_mat(exact))
        guess = complex(max(np.linalg.eigvals(X), key=abs)) * float(scale)
        if (radius := radius_from_guess(simple, guess)) is not None:
            return radius
        if ctx.prec <= THIRD:  # It takes a squaring for each bit.
            return radius_by_squaring(simple)
    return reduce(arb.max, (abs(root) for root, _ in simple.complex_roots()))


def spectral_radius_by_discs(ball: arb_mat, measure: Callable[[Any], Any] = abs) -> arb | None:
    """Gershgorin's discs in a basis of approximate eigenvectors. Narrow unless the matrix is nearly defective.

    With the real part as the `measure`, this is the spectral abscissa.
    """
    X, _, scale = float_spectra.midpoint(ball)
    if not scale:
        return arb(0)
    try:
        V = acb_mat(np.linalg.eig(X)[1].astype(complex).tolist())
        rows = V.solve(acb_mat(ball) * V).tolist()
    except (ZeroDivisionError, np.linalg.LinAlgError):
        return None
    centre = reduce(arb.max, (measure(row[i]) for i, row in enumerate(rows)))
    radii = sum((entry.abs_upper() + 0 for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j), arb(0))
    radii += sum((row[i].rad() for i, row in enumerate(rows)), arb(0))
    # A chain of overlapping discs holds an eigenvalue, and is no longer than the sum of their diameters.
    return centre + arb(0, (2 * radii).upper()) if radii.is_finite() else None


def spectral_radius_by_midpoint(ball: arb_mat, of_exact: Callable[[fmpq_mat], arb] = exact_spectral_radius) -> arb:
    """Elsner's bound: a perturbation D moves no eigenvalue of A further than (2‖A‖)^(1 - 1/n) ‖D‖^(1/n)."""
    n, entries = ball.nrows(), ball.entries()
    if not all(entry.is_finite() for entry in entries):
        raise TooWide
    size, spread = n * max(x.abs_upper() for x in entries), n * max(x.rad() for x in entries)
    radius = of_exact(fmpq_mat(n, n, [dyadic(entry.mid()) for entry in entries]))
    return radius if spread.is_zero() else radius + arb(0, ((2 * size) ** (n - 1) * spread).root(n).upper())
