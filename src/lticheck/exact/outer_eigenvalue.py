"""The largest modulus or real part of an eigenvalue.

Discs in a basis of approximate eigenvectors are narrow unless the matrix is nearly defective. The characteristic
polynomial needs no basis, but a root that is repeated k times has only a k-th of the coefficients' digits. So each
stands in where the other fails.
"""

import cmath
import math
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
from flint import acb, acb_mat, arb, arb_mat, fmpq_mat, fmpq_poly
from scipy.sparse.csgraph import connected_components

from lticheck.exact import float_spectra, work
from lticheck.exact.float_balls import FloatBall, unit
from lticheck.exact.matrix_operations import select
from lticheck.exact.node import TooWide
from lticheck.exact.polynomials import characteristic
from lticheck.exact.precision import CHEAP_BITS, LARGEST_PRECISE, LAST, REFINED, SECOND, working_precision
from lticheck.exact.roots import Measure, Outermost, outermost_root

_LARGEST_WITHOUT_FLOATS = 3
_NINE_DIGITS, _SEVEN_DIGITS = 32, 24
_LOST_FOR_A_ROW = 4
"""Bits that a characteristic polynomial loses in balls."""
_MOST_QR_STEPS, _SQUARINGS = 40, 8


def real_part(z: Any) -> Any:
    return z.real


def in_floats(ball: arb_mat, measure: Measure) -> arb:
    """NaN if floats give no enclosure."""
    with suppress(TooWide):
        if ball.nrows() > _LARGEST_WITHOUT_FLOATS:
            return float_spectra.outermost(ball, measure)
    return arb("nan")


def floats_suffice(found: arb, n: int, bits: int) -> bool:
    return bits <= (SECOND if n > LARGEST_PRECISE else REFINED) and found.rel_accuracy_bits() >= _NINE_DIGITS


def outermost(ball: arb_mat, exact: fmpq_mat | None, bits: int, measure: Measure) -> arb:
    """Of every matrix in the ball, or of the exact one if that is given."""
    if exact is not None and exact.nrows() <= _LARGEST_WITHOUT_FLOATS:
        return _of_rationals(ball, exact, bits, measure)
    if not all(entry.is_finite() for entry in ball.entries()):
        raise TooWide
    values = []
    for rows in _diagonal_blocks(ball):
        block = select(ball, rows, rows)
        if len(rows) == 1:
            values.append(measure(block[0, 0]))
        elif floats_suffice(found := in_floats(block, measure), len(rows), bits):
            values.append(found)
        elif bits <= REFINED and len(rows) > LARGEST_PRECISE:  # Often enough for a comparison, and far cheaper.
            values.append(_narrowed(by_powers(block, measure), found))
        elif exact is None:
            values.append(_of_balls(block, bits, measure))
        else:
            values.append(_of_rationals(block, select(exact, rows, rows), bits, measure))
    return reduce(arb.max, values)


def by_powers(ball: arb_mat, measure: Measure) -> arb:
    """A wide enclosure for any matrix. The eigenvalues' mean is c, and each lies within ‖(X - c I)ᵏ‖^(1/k) of it."""
    n, (X, scale) = ball.nrows(), float_spectra.scaled(ball)
    mean = ball.trace() / n
    if not scale:
        return mean
    reaches = [measure(c) + _reach(X - unit(n) * (c / scale)) * scale for c in (arb(0), mean)]
    return measure(mean).union(reduce(arb.min, reaches))


def _reach(X: FloatBall) -> arb:
    """A bound on the spectral radius. Each square is scaled to a size near 1, by a power of 2."""
    best, taken_out = arb(X.measured().bound), arb(1)
    for k in range(_SQUARINGS):
        factor = 2.0 ** math.frexp(X.bound)[1]
        if factor < 1e-60:  # A FloatBall cannot be scaled by more.
            break
        X = (X * (1 / factor)).measured()
        X, taken_out = (X * X).measured(), taken_out * arb(factor).root(2**k)
        best = best.min(taken_out * arb(X.bound).root(2 ** (k + 1)))
    return best


def _diagonal_blocks(ball: arb_mat) -> list[list[int]]:
    """Of the finest block triangular form that a permutation gives."""
    n = ball.nrows()
    filled = np.array([not entry.is_zero() for entry in ball.entries()]).reshape(n, n)
    if filled.all():
        return [list(range(n))]
    count, labels = connected_components(filled, connection="strong")
    return [np.flatnonzero(labels == label).tolist() for label in range(count)]


def _of_rationals(ball: arb_mat, exact: fmpq_mat, bits: int, measure: Measure) -> arb:
    """The working precision rises until the roots have the bits asked for."""
    n, simple = exact.nrows(), None
    if exact.numer_denom()[1].bit_length() <= max(2 * bits, min(CHEAP_BITS // n, 64 * LAST // n**2)):
        simple = (polynomial := characteristic(exact)) // polynomial.gcd(polynomial.derivative())
        if simple.degree() <= 2:
            return _by_formula(simple, measure)
    guesses = _guesses(ball) if simple is None or simple.degree() == n else []
    guarded = bits + 32 + _LOST_FOR_A_ROW * n
    while True:
        with working_precision(guarded):
            monic = _ball_polynomial(arb_mat(exact)) if simple is None else list(map(arb, simple.coeffs()))
            found = _by_roots(monic, measure, bits, guesses)
        # Without the exact polynomial, a repeated root at zero would never be sharp.
        if found.is_sharp or guarded > (n + 2) * bits:
            return found.value
        guarded *= 2


def _by_formula(monic: fmpq_poly, measure: Measure) -> arb:
    if monic.degree() == 1:
        return measure(arb(-monic[0]))
    middle = -monic[1] / 2
    if (square := middle * middle - monic[0]) < 0:
        return arb(monic[0]).sqrt() if measure is abs else arb(middle)
    far = middle + arb(square).sqrt() * (-1 if middle < 0 else 1)
    return measure(far).max(measure(monic[0] / far))


def _of_balls(ball: arb_mat, bits: int, measure: Measure) -> arb:
    n = ball.nrows()
    found = arb(0, (n * max(entry.abs_upper() for entry in ball.entries())).upper())
    if bits <= REFINED or n > LARGEST_PRECISE:
        found = _narrowed(found, _by_discs(ball, _float_eigenvectors(ball), measure))
        if bits <= SECOND and found.rel_accuracy_bits() >= _SEVEN_DIGITS:
            return found
    if bits > _LOST_FOR_A_ROW * n:
        with suppress(TooWide), working_precision(bits + 32 + n):
            roots = _by_roots(_ball_polynomial(ball), measure, bits, _guesses(ball))
            found = _narrowed(found, roots.value)
            if roots.is_alone:
                return found
    if bits > REFINED and n <= LARGEST_PRECISE:
        work.spend_on_products(n, 100)
        vectors = acb_mat(ball.mid()).eig(right=True, algorithm="approx", maxiter=_MOST_QR_STEPS, nonstop=True)[1]
        found = _narrowed(found, _by_discs(ball, vectors.mid(), measure))
    return found


def _narrowed(found: arb, other: arb) -> arb:
    return other if other.is_finite() and other.rad() < found.rad() else found


def _ball_polynomial(ball: arb_mat) -> list[arb]:
    work.spend_on_products(ball.nrows(), ball.nrows() / 4)
    return ball.charpoly().coeffs()  # type: ignore[no-any-return]


def _by_roots(monic: list[arb], measure: Measure, bits: int, guesses: list[acb]) -> Outermost:
    with suppress(TooWide):
        return outermost_root(monic, measure, bits, guesses)
    return outermost_root(monic, measure, bits)


def _guesses(ball: arb_mat) -> list[acb]:
    """LAPACK's eigenvalues, nudged apart and off the real axis."""
    X, _, scale = float_spectra.midpoint(ball)
    try:
        values = np.linalg.eigvals(X).tolist()
    except np.linalg.LinAlgError:
        return []
    nudge = 2.0**-48 * max(map(abs, values))
    return [(acb(z + cmath.rect(nudge, k + 0.7)) * scale).mid() for k, z in enumerate(values)] if nudge else []


def _float_eigenvectors(ball: arb_mat) -> acb_mat:
    try:
        return acb_mat(np.linalg.eig(float_spectra.midpoint(ball)[0])[1].astype(complex).tolist())
    except np.linalg.LinAlgError:
        return acb_mat(ball.nrows(), ball.nrows())


def _by_discs(ball: arb_mat, V: acb_mat, measure: Measure) -> arb:
    """Gershgorin's discs in the basis V. NaN if that is not shown to be one."""
    work.spend_on_products(ball.nrows(), 16)
    try:
        rows = V.solve(acb_mat(ball) * V).tolist()
    except ZeroDivisionError:
        return arb("nan")
    centre = reduce(arb.max, (measure(row[i]) for i, row in enumerate(rows)))
    radii = sum((entry.abs_upper() + 0 for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j), arb(0))
    radii += sum((row[i].rad() for i, row in enumerate(rows)), arb(0))
    # A chain of overlapping discs holds an eigenvalue, and is no longer than the sum of their diameters.
    return centre + arb(0, (2 * radii).upper()) if radii.is_finite() else arb("nan")
