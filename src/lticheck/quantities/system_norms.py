"""The H∞ and H₂ norms and the Hankel singular values of a stable system."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from lticheck.control import lyapunov, peak_gain
from lticheck.control.approximation import rational_guess, rounded, size
from lticheck.control.doubling import LARGEST_UNDOUBLED
from lticheck.control.square_root import cholesky, float_root
from lticheck.exact.float_balls import FloatBall, in_floats
from lticheck.exact.float_spectra import decomposed
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import Operation, TooLong, TooWide
from lticheck.exact.precision import LAST, REFINED, working_precision
from lticheck.exact.real import Real
from lticheck.exact.spectral_values import ball_norm
from lticheck.exact.trace import current_trace
from lticheck.quantities import estimates
from lticheck.quantities.conditions import require, shaped, square, steering, timed
from lticheck.quantities.elementary import sqrt
from lticheck.quantities.equations import dlyap, lyap
from lticheck.quantities.linalg import norm, trace
from lticheck.quantities.matrices import matrix, zeros
from lticheck.quantities.operators import agree
from lticheck.quantities.records import quantity
from lticheck.quantities.spectra import OrderedRoot, ball_eigenvalues, column_of, listed, position
from lticheck.quantities.stability import is_stable, require_stable
from lticheck.quantities.state_space import accepts_system
from lticheck.quantities.system import is_pair, outputs
from lticheck.terms.syntax import is_symbolic
from lticheck.terms.tree import ATOM

__all__ = ["h2_norm", "hankel_singular_values", "hinf_norm"]

_BINDING = (ATOM, 5, 6, 6, 5)


def _is_stable_system(A: Any, B: Any, C: Any, D: Any, *, discrete: bool) -> Any:
    sizes = [(C.shape[1], A.shape[0]), *([] if D is None else zip(D.shape, (C.shape[0], B.shape[1]), strict=True))]
    return is_pair(A, B) & agree(*sizes) & is_stable(A, discrete)


def _stable_system(A: Any, B: Any, C: Any, D: Any, discrete: bool, purpose: str) -> tuple[Matrix, ...]:
    A = square(A, f"A in {purpose}")
    B, C = shaped(B, (len(A), None), f"B in {purpose}"), shaped(C, (None, len(A)), f"C in {purpose}")
    D = shaped(D, (C.shape[0], B.shape[1]), f"D in {purpose}")
    require_stable(A, discrete, purpose)
    return A, B, C, D


def _with_feedthrough(A: Any, B: Any, C: Any, D: Any = None) -> tuple[Any, ...]:
    """As in python-control, the number 0 is a zero D of the size that fits."""
    B, C = matrix(B), outputs(A, C)
    return A, B, C, zeros(C.shape[0], B.shape[1]) if D is None or (isinstance(D, int) and D == 0) else D


class PeakGain(Real):
    __slots__ = ("_frequency", "_is_dear")

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._is_dear = len(self.args[0]) > LARGEST_UNDOUBLED and current_trace.get() is not None
        """Whether level sets in balls would take a minute, which a search spends better on other examples."""

    def _plant(self, *parts: Any) -> peak_gain.Plant:
        return peak_gain.in_continuous_time(*parts) if self.op.name == "hinf_norm" else parts

    def _is_static(self) -> bool:
        parts = [X.rational(LAST) for X in self.args[:3]]
        return all(X is not None for X in parts) and peak_gain.is_static(*parts)

    def compute_ball(self, bits: int, *operands: Any) -> arb:
        if self._is_static():
            return ball_norm(operands[3], bits)
        if self._is_dear and self._balls:
            return next(iter(self._balls.values()))
        if bits <= REFINED:
            with suppress(TooWide):
                ball, self._frequency = peak_gain.float_enclosure(self._plant(*map(in_floats, operands)))
                return ball
        plant = self._plant(*operands)
        if (start := getattr(self, "_frequency", None)) is None:
            start = arb(float(estimates.peak(*(rounded(X)[None] for X in plant))[1][0]))
        if self._is_dear:
            self._frequency = start
            return peak_gain.wide_enclosure(plant, start)
        ball, self._frequency = peak_gain.enclosure(plant, start)
        return ball

    def peak_frequency(self, bits: int) -> arb | None:
        """In continuous time, where the gain reaches the lower bound at this precision. None is infinity."""
        if bits not in self._balls or self._exact is not None:
            with working_precision(bits):
                self.compute_ball(bits, *(X.ball(bits) for X in self.args))
        return getattr(self, "_frequency", None)

    def compute_exact(self, limit: int) -> fmpq | None:
        if self._is_static():
            return norm(self.args[3]).rational(limit)
        parts = [X.rational(limit) for X in self.args]
        if self._is_dear or any(X is None for X in parts) or not (level := rational_guess(self, limit)):
            return None
        return level if peak_gain.is_norm(self._plant(*parts), level) else None


def _in_floats(A: FloatBall, Q: FloatBall, discrete: bool) -> FloatBall:
    return lyapunov.FloatEquation(A, discrete).solution(Q)


class _HankelValue(OrderedRoot):
    __slots__ = ()

    def _gramians(self, solve: Callable[..., Any], A: Any, B: Any, C: Any, **options: Any) -> list[Any]:
        sides = (A.transpose(), C.transpose()), (A, B)
        return [solve(F, G * G.transpose(), discrete=self.op is _HANKEL[True], **options) for F, G in sides]

    def spectrum(self, bits: int, *balls: arb_mat) -> list[arb]:
        """With L L' for one Gramian, the product is similar to a symmetric matrix. Weyl's theorem covers the rest."""
        if bits <= REFINED:
            with suppress(TooWide):
                sight, reach = map(float_root, self._gramians(_in_floats, *map(in_floats, balls)))
                values = decomposed((sight.measured() * reach.measured()).narrow(), symmetric=False)
                return [values.at(i).nonnegative_part() for i in range(sight.nrows())]
        sight, reach = self._gramians(lyapunov.ball_solution, *balls)
        L = cholesky(reach, bits)
        error = arb(0, (size(sight) * size(reach - L * L.transpose())).upper())
        return [(x + error).nonnegative_part().sqrt() for x in ball_eigenvalues(L.transpose() * sight * L, bits)[::-1]]

    def exact_matrix(self, limit: int) -> fmpq_mat | None:
        parts = [X.rational(limit) for X in self.args[:3]]
        if any(X is None for X in parts):
            return None
        try:
            sight, reach = self._gramians(lyapunov.exact_solution, *parts, limit=limit)
        except (TooLong, TooWide):
            return None
        return sight * reach


def _h2_squared(A: Any, B: Any, C: Any, D: Any, discrete: bool) -> Any:
    return trace(C @ dlyap(A, B @ B.T) @ C.T + D @ D.T if discrete else C @ lyap(A, B @ B.T) @ C.T)


_HANKEL = {d: Operation(timed("hankel_singular_value", 4, d)["name"], nonnegative=True) for d in (True, False)}


def _declare(discrete: bool) -> dict[str, Callable[..., Real]]:
    peak = Operation(timed("hinf_norm", 4, discrete)["name"], nonnegative=True)
    transfer = rf"\left\|{{2}} ({'z' if discrete else 's'} I - {{0}})^{{{{-1}}}} {{1}} + {{3}}\right\|"

    @quantity("M", transfer + r"_{{\mathcal{{H}}_\infty}}", domain=partial(_is_stable_system, discrete=discrete),
              on_floats=steering(estimates.hinf_norm, discrete=discrete),
              binding=_BINDING, **timed("hinf_norm", 4, discrete))  # fmt: skip
    def hinf(A: Any, B: Any, C: Any, D: Any) -> Real:
        return PeakGain(peak, *_stable_system(A, B, C, D, discrete, "hinf_norm"))

    def is_finite(A: Any, B: Any, C: Any, D: Any) -> Any:
        return _is_stable_system(A, B, C, D, discrete=discrete) & (discrete or D.op == "zeros" or D == 0)

    @quantity("M", transfer + r"_{{\mathcal{{H}}_2}}",
              domain=is_finite, on_floats=steering(estimates.h2_norm, discrete=discrete),
              binding=_BINDING, **timed("h2_norm", 4, discrete))  # fmt: skip
    def h2(A: Any, B: Any, C: Any, D: Any) -> Real:
        A, B, C, D = _stable_system(A, B, C, D, discrete, "h2_norm")
        require(discrete or D.op.name == "zeros" or D == 0, "in continuous time, h2_norm is infinite unless D is 0")
        return sqrt(abs(_h2_squared(A, B, C, D, discrete)))

    def has_index(A: Any, B: Any, C: Any, i: Any) -> Any:
        return _is_stable_system(A, B, C, None, discrete=discrete) & (i >= 0) & (i < A.rows)

    @quantity("MMMZ", rf"\sigma^{{{{H{'' if discrete else ',c'}}}}}_{{{{{{3}} + 1}}}}({{0}}, {{1}}, {{2}})",
              name=_HANKEL[discrete].name,
              text=f"hankel_singular_values({{0}}, {{1}}, {{2}}{'' if discrete else ', discrete=False'})[{{3}}]",
              domain=has_index, on_floats=column_of(estimates.hankel_values, discrete=discrete))  # fmt: skip
    def hankel(A: Any, B: Any, C: Any, i: Any) -> Real:
        A, B, C, _ = _stable_system(A, B, C, zeros(C.shape[0], B.shape[1]), discrete, "hankel_singular_values")
        return _HankelValue(_HANKEL[discrete], A, B, C, position(i, len(A)))

    return {"hinf": hinf, "h2": h2, "hankel": hankel}


_FUNCTIONS = {discrete: _declare(discrete) for discrete in (True, False)}


@accepts_system("ABCD")
def hinf_norm(A: Any, B: Any, C: Any, D: Any = None, *, discrete: bool = True) -> Real:
    """The largest gain of C (zI - A)⁻¹ B + D over all frequencies, for a stable A."""
    return _FUNCTIONS[bool(discrete)]["hinf"](*_with_feedthrough(A, B, C, D))


@accepts_system("ABCD")
def h2_norm(A: Any, B: Any, C: Any, D: Any = None, *, discrete: bool = True) -> Real:
    """The root of the energy of the impulse response, for a stable A."""
    return _FUNCTIONS[bool(discrete)]["h2"](*_with_feedthrough(A, B, C, D))


@accepts_system("ABC")
def hankel_singular_values(A: Any, B: Any, C: Any, *, discrete: bool = True) -> list[Real]:
    """The roots of the eigenvalues of the two Gramians' product, from the largest on, for a stable A."""
    A, B, C, D = _with_feedthrough(matrix(A), B, C)
    if is_symbolic([A, B, C]):
        return listed(lambda i: _FUNCTIONS[bool(discrete)]["hankel"](A, B, C, i), A.shape[0])
    A, B, C, _ = _stable_system(A, B, C, D, discrete, "hankel_singular_values")
    return listed(lambda i: _HankelValue(_HANKEL[bool(discrete)], A, B, C, i), len(A))
