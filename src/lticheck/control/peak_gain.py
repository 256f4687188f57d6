"""The H∞ norm of a stable system. One frequency bounds it below; a level that no gain crosses bounds it above."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from flint import acb_mat, arb, arb_mat, arb_poly, ctx, fmpq, fmpq_mat, fmpq_poly

from lticheck.control.approximation import blocks
from lticheck.control.lyapunov import ball_solution
from lticheck.control.riccati import hamiltonian, on_the_axis, reaches_the_axis
from lticheck.exact import float_spectra
from lticheck.exact.matrix_operations import identity, small_gram
from lticheck.exact.node import TooWide
from lticheck.exact.polynomials import has_positive_root, roots_above
from lticheck.exact.precision import REFINED, working_precision
from lticheck.exact.rationals import dyadic
from lticheck.exact.spectral_values import ball_norm
from lticheck.exact.work import spend_on_products

_FLOAT_BITS = 34
_MOST_LEVELS = 60
_MARGIN = 2.0**-32
_RESONANCES = 12
Plant = tuple[Any, ...]
"""A, B, C and D in continuous time."""


def in_continuous_time(A: Any, B: Any, C: Any, D: Any) -> Plant:
    """z = (1 + s) / (1 - s) takes the axis to the circle, and keeps the norm."""
    I = identity(type(A), A.nrows())
    N = (A + I).inv()
    return I - N * 2, N * B * 2, C * N, D - C * N * B


def response(plant: Plant, frequency: Any) -> Any:
    """A real matrix with the singular values of G(iω). None stands for an infinite frequency."""
    A, B, C, D = plant
    if frequency is None:
        return D
    X = (A * A + identity(type(A), A.nrows()) * (frequency * frequency)).solve(B)
    real, imaginary = D - C * (A * X), C * X * -frequency
    return blocks([real, -imaginary], [imaginary, real])


def _level_set(plant: Plant, level: Any) -> Any:
    """It has the eigenvalue iω where a singular value equals the level, which has to exceed ‖D‖."""
    A, B, C, D = plant
    R = identity(type(A), B.ncols()) * (level * level) - D.transpose() * D
    return hamiltonian((A, B, -C.transpose() * C, R, -C.transpose() * D), discrete=False)


def _between_crossings(Z: arb_mat) -> list[arb]:
    """Guesses at a frequency in each gap."""
    spend_on_products(Z.nrows(), 100)
    values = acb_mat(Z.mid()).eig(algorithm="approx", nonstop=True)
    crossings = sorted(z.imag.mid() for z in values if abs(z.real.mid()) < z.imag.mid() / 16)
    return [arb(0), *((x * y).sqrt().mid() for x, y in pairwise(crossings))]


def _nearest_dip(coefficients: list[arb], frequency: arb) -> arb:
    """Just below a peak, the polynomial dips between two close roots. Newton's method finds where, far more cheaply."""
    slope, x = arb_poly([c.mid() for c in coefficients]).derivative(), frequency * frequency
    curvature = slope.derivative()
    for _ in range(4):
        x = (x - slope(x) / curvature(x)).mid()
    return x.sqrt().mid() if x > 0 and x.is_finite() else arb(0)


def enclosure(plant: Plant, start: arb) -> tuple[arb, arb | None]:
    """The norm, and a frequency that reaches its lower end. This is Boyd and Balakrishnan's iteration."""
    bits, n = ctx.prec, plant[0].nrows()
    digits = _FLOAT_BITS if bits <= REFINED else bits // 2

    def gain(frequency: arb | None) -> tuple[arb, arb | None]:
        try:
            return ball_norm(response(plant, frequency), bits).lower(), frequency
        except ZeroDivisionError:
            return arb(0), frequency

    def highest(*gains: tuple[arb, arb | None]) -> tuple[arb, arb | None]:
        return max(gains, key=lambda pair: pair[0])

    with working_precision(bits + 32 + 4 * n):
        at_infinity = ball_norm(plant[3], bits)
        low, best = highest(gain(start), (at_infinity.lower(), None))
        if not low > 0:  # A response that vanishes at n + 1 frequencies vanishes at all.
            low, best = highest(*(gain(arb(k)) for k in range(n + 1)))
        for step in range(_MOST_LEVELS):
            if not (low > 0 and digits):
                break
            spend_on_products(2 * n, 20 + n / 2)
            level = (low.max(at_infinity.upper()) * (1 + arb(2) ** -digits)).upper()
            coefficients = on_the_axis(Z := _level_set(plant, level))
            if not all(c.is_finite() for c in coefficients):
                break
            # For ω² ≥ 0, the coefficients' lower ends give a lower bound on the polynomial.
            lowest = [dyadic(c.lower()) for c in coefficients[:-1]] + [fmpq(1)]
            if not reaches_the_axis(lowest):
                return low.union(level), best
            if best is not None and step % 4 < 3:
                low, best = highest((low, best), gain(_nearest_dip(coefficients, best)))
            if not low > level:
                low, best = highest((low, best), *map(gain, _between_crossings(Z)))
            digits = digits if low > level else digits * 3 // 4
    raise TooWide


def wide_enclosure(plant: Plant, frequency: arb) -> arb:
    """From the gain at one frequency to ‖D‖ plus twice the sum of the Hankel singular values (Glover)."""
    (A, B, C, D), bits = plant, ctx.prec
    reach, sight = (ball_solution(F, G * G.transpose(), False) for F, G in ((A, B), (A.transpose(), C.transpose())))
    upper = ball_norm(D, bits) + 2 * (A.nrows() * (reach * sight).trace()).abs_upper().sqrt()
    with working_precision(bits + 32 + 4 * A.nrows()):
        lower = ball_norm(response(plant, frequency), bits)
    return lower.union(upper)


@np.errstate(all="ignore")
def float_enclosure(plant: Plant) -> tuple[arb, arb]:
    """As `enclosure`, for a plant of FloatBalls that peaks at a finite frequency. Raises TooWide otherwise."""
    A, B, C, D = (X.mid for X in plant)
    poles = float_spectra.discs(plant[0])[0]
    tried = np.unique([0, *abs(poles[np.argsort(poles.real / abs(poles))[-_RESONANCES:]])])
    for _ in range(4):
        best = _summit(lambda w: _gains(A, B, C, D, w), tried, poles)
        gain = _float_gain(plant, best)
        level = (gain.upper() * (1 + _MARGIN)).upper()
        if not (gain.rel_accuracy_bits() > 32 and float_spectra.decomposed(plant[3], symmetric=False).at(0) < level):
            break
        balance, root = (plant[2].size / plant[1].size) ** 0.5, level.rsqrt()  # These keep the level set well scaled.
        unit_peak = plant[0], plant[1] * (root * balance), plant[2] * (root / balance), plant[3] * (1 / level)
        centres, radius = float_spectra.discs(_level_set(unit_peak, 1))
        if (abs(centres.real) > radius).all():
            return gain.union(level), arb(best)
        crossings = np.sort(centres.imag[abs(centres.real) < 1e-7 * centres.imag])
        if len(crossings) < 2:
            break
        tried = (crossings[1:] + crossings[:-1]) / 2
    raise TooWide


def _float_gain(plant: Plant, frequency: float) -> arb:
    """As `response`, but without A², which squares the condition number."""
    A, B, C, D = plant
    turn = identity(type(A), A.nrows()) * frequency
    shifted = blocks([-A, -turn], [turn, -A])
    B, C, D = (blocks([X, zero := X * 0], [zero, X]) for X in (B, C, D))
    return float_spectra.decomposed(C.measured() * shifted.solve(B) + D, symmetric=False).at(0)


def _gains(A: np.ndarray, B: np.ndarray, C: np.ndarray, D: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    try:
        X = np.linalg.solve(1j * frequencies[:, None, None] * np.eye(len(A)) - A, B)
        return np.linalg.svdvals(C @ X + D)[:, 0]
    except np.linalg.LinAlgError:
        raise TooWide from None


def _summit(gains: Callable[[np.ndarray], np.ndarray], tried: np.ndarray, poles: np.ndarray) -> float:
    """A guess at the peak above the best frequency tried, by parabolas through 1 / gain², which is one near a pole."""
    best = float(tried[gains(tried).argmax()])
    for _ in range(12):
        width = float(abs(1j * best - poles).min())
        left, middle, right = gains(best + width * np.array([-1e-4, 0, 1e-4])) ** -2
        bend = left + right - 2 * middle
        step = min(1e-4 * abs(left - right) / (2 * bend), 0.5) if bend > 0 else 0.5
        best = abs(best + width * math.copysign(step, left - right))
        if not step > 3e-4:
            break
    return best


def is_static(A: fmpq_mat, B: fmpq_mat, C: fmpq_mat) -> bool:
    """Whether the transfer function is its feedthrough alone."""
    for _ in range(A.nrows()):
        if any((C * B).entries()):
            return False
        B = A * B
    return True


def is_norm(plant: Plant, level: fmpq) -> bool:
    """Whether the norm of a rational plant is shown to be exactly this positive number."""
    A, B, C, D = plant

    def against(frequency: fmpq | None) -> int:
        p = small_gram(response(plant, frequency)).charpoly()
        return 1 if roots_above(p, level * level) else -int(p(level * level) != 0)

    if against(None) >= 0:  # Under s → 1 / s, a peak at infinity moves to zero.
        N = A.inv()
        return against(fmpq(0)) < 0 and is_norm((N, N * B, -C * N, D - C * N * B), level)
    p = fmpq_poly(coefficients := on_the_axis(_level_set(plant, level)))
    # With one singular value, the gain only touches the level at a root of even multiplicity.
    single = min(D.nrows(), D.ncols()) == 1
    crossing = (f for f, multiplicity in p.numer().factor_squarefree()[1] if multiplicity % 2 or not single)
    return reaches_the_axis(coefficients) and not any(has_positive_root(fmpq_poly(f)) for f in crossing)
