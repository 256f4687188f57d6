"""Solutions of Lyapunov and Riccati equations, in python-control's conventions."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from flint import arb_mat, fmpq_mat

from lticheck.control import lyapunov, riccati
from lticheck.control.approximation import rational_guess
from lticheck.control.doubling import LARGEST_UNDOUBLED
from lticheck.errors import Undecided
from lticheck.exact.comparison import Outcome
from lticheck.exact.matrix import Matrix, from_exact
from lticheck.exact.node import Operation, TooWide, Undefined
from lticheck.exact.polynomials import characteristic_if_worthwhile
from lticheck.exact.precision import LAST, SECOND, THIRD
from lticheck.exact.trace import current_trace
from lticheck.quantities import estimates
from lticheck.quantities.conditions import existing, require, shaped, square, steering, symmetric
from lticheck.quantities.linalg import det, eig_min, inv, psd_leq
from lticheck.quantities.matrices import eye, matrix, zeros
from lticheck.quantities.matrix_functions import kron
from lticheck.quantities.operators import agree, is_square, same_shape, shape_of
from lticheck.quantities.records import quantity
from lticheck.quantities.stability import detectable, is_stable, stabilizable
from lticheck.quantities.state_space import accepts_system
from lticheck.quantities.system import is_pair

__all__ = ["care", "dare", "dlyap", "lyap"]

_LARGEST_EXAMINED_FIRST = 10
_LARGEST_TRIED_BLINDLY = 30
"""Past this size, a vain attempt in balls could be refused as too slow, and hide that there is no solution."""


class _Solution(Matrix):
    """A failure is as dear as a success here, so it is remembered too."""

    __slots__ = ("_in_a_search", "_too_few")

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._too_few: set[int] = set()
        self._in_a_search = current_trace.get() is not None

    def _enclose(self, bits: int) -> arb_mat:
        if bits in self._too_few:
            raise TooWide
        if bits > THIRD and len(self) > LARGEST_UNDOUBLED and self._in_a_search:
            # The next precision can take a minute, which a search spends better on other examples.
            with suppress(TooWide):
                return self.ball(THIRD)
            raise Undecided(f"{self.op.name} is too ill-conditioned to enclose at {len(self)} states within a search")
        return super()._enclose(bits)

    def compute_ball(self, bits: int, *operands: Any) -> arb_mat:
        try:
            return self.solve(bits, *operands)
        except (TooWide, ZeroDivisionError):
            self._too_few.add(bits)
            raise

    def solve(self, bits: int, *operands: Any) -> arb_mat:
        raise NotImplementedError


class _LyapunovSolution(_Solution):
    __slots__ = ()

    def solve(self, bits: int, *operands: Any) -> arb_mat:
        assert self.op.on_balls
        return self.op.on_balls(*operands, examine=self._refuse_the_singular)

    def _refuse_the_singular(self) -> None:
        if (A := self.args[0].rational(LAST)) is not None and (p := characteristic_if_worthwhile(A)) is not None:
            lyapunov.require_unique(p, self.op.name == "dlyap")


def _lyapunov(name: str, discrete: bool) -> Callable[..., Matrix]:
    solvers = (partial(solve, discrete=discrete) for solve in (lyapunov.ball_solution, lyapunov.exact_solution))
    op = Operation(name, *solvers, grows=True)  # type: ignore[arg-type, misc]

    def domain(A: Any, Q: Any) -> Any:
        I = eye(A.rows)
        operator = kron(I, I) - kron(A, A) if discrete else kron(A, I) + kron(I, A)
        return is_square(A) & same_shape(A, Q) & (Q == Q.T) & (is_stable(A, discrete) | (det(operator) != 0))

    @quantity("M", rf"\operatorname{{{{{name}}}}}({{0}}, {{1}})", name=name, domain=domain, gives=shape_of,
              on_floats=steering(estimates.lyapunov, discrete=discrete))  # fmt: skip
    def solve(A: Any, Q: Any) -> Matrix:
        A = square(A, f"A in {name}")
        Q = symmetric(Q, len(A), f"Q in {name}")
        return existing(_LyapunovSolution(A.shape, op, A, Q), lambda: is_stable(A, discrete))

    return solve


_dlyap, _lyap = _lyapunov("dlyap", True), _lyapunov("lyap", False)


def dlyap(A: Any, Q: Any) -> Matrix:
    """X with A X A' - X + Q = 0, for a symmetric Q. Undefined unless there is exactly one."""
    return _dlyap(A, Q)


def lyap(A: Any, Q: Any) -> Matrix:
    """X with A X + X A' + Q = 0, for a symmetric Q. Undefined unless there is exactly one."""
    return _lyap(A, Q)


class RiccatiSolution(_Solution):
    __slots__ = ("_examined",)

    def solve(self, bits: int, *operands: Any) -> arb_mat:
        if bits == SECOND and len(self) > _LARGEST_TRIED_BLINDLY:
            self._refuse_the_unstabilizable(self.op.name == "dare")
        try:
            return riccati.enclosure(operands, discrete=self.op.name == "dare")
        except (TooWide, ZeroDivisionError):
            # For a large problem, the exact tests cost more than the next precision does.
            if not hasattr(self, "_examined") and (bits >= SECOND or len(self) <= _LARGEST_EXAMINED_FIRST):
                self._refuse_the_unsolvable(self.op.name == "dare")
                self._examined = True
            raise

    def _refuse_the_unstabilizable(self, discrete: bool) -> None:
        if (needs := stabilizable(*self.args[:2], discrete=discrete)).outcome(patient=False) is Outcome.FALSE:
            raise Undefined(f"{self.op.name} has no stabilising solution: (A, B) is not stabilisable", needs)

    def _refuse_the_unsolvable(self, discrete: bool) -> None:
        """No precision can show that there is no solution, so exact tests do."""
        self._refuse_the_unstabilizable(discrete)
        data = [X.rational() for X in self.args]
        if any(X is None for X in data) or self._sees_every_mode(discrete):
            return
        try:
            marginal = riccati.reaches_the_axis(riccati.on_the_axis(riccati.hamiltonian(data, discrete)))
        except ZeroDivisionError:
            marginal = True
        if marginal:
            cause = "a mode on the unit circle, or R + B'XB singular" if discrete else "a mode on the imaginary axis"
            raise Undefined(f"{self.op.name} has no stabilising solution: the optimal loop would have {cause}")

    def _sees_every_mode(self, discrete: bool) -> bool:
        """The textbook's condition, which is far cheaper to test than the Hamiltonian's polynomial."""
        A, _, Q, R, S = self.args
        usual = (S == 0) & (eig_min(R) > 0) & psd_leq(0, Q) & detectable(A, Q, discrete=discrete)
        return usual.outcome(patient=False) is Outcome.TRUE

    def compute_exact(self, limit: int) -> fmpq_mat | None:
        data, discrete = [X.rational(limit) for X in self.args], self.op.name == "dare"
        if any(X is None for X in data) or (X := rational_guess(self, limit)) is None or X != X.transpose():
            return None
        try:
            F, _, residual = riccati.around(X, data, discrete)
        except ZeroDivisionError:
            return None
        return None if any(residual.entries()) or is_stable(from_exact(F), discrete).outcome() < Outcome.TRUE else X


def _riccati(name: str, discrete: bool) -> Callable[..., Matrix]:
    op = Operation(name)

    def domain(A: Any, B: Any, Q: Any, R: Any, S: Any) -> Any:
        """The textbook's sufficient condition. The solution exists in some other cases too."""
        fit = is_pair(A, B) & same_shape(A, Q) & same_shape(B, S) & is_square(R) & agree((R.shape[0], B.shape[1]))
        F, cost = (A, Q) if S.op == "zeros" else (A - B @ inv(R) @ S.T, Q - S @ inv(R) @ S.T)
        seen = (eig_min(cost) > 0) | detectable(F, cost, discrete=discrete)
        weights = (Q == Q.T) & (R == R.T) & (eig_min(R) > 0) & psd_leq(0, cost)
        return fit & weights & stabilizable(A, B, discrete=discrete) & seen

    @quantity("M", rf"\operatorname{{{{{name}}}}}({{0}}, {{1}}, {{2}}, {{3}}, {{4}})", name=name, domain=domain,
              gives=shape_of,
              on_floats=steering(estimates.riccati, discrete=discrete))  # fmt: skip
    def solve(A: Any, B: Any, Q: Any, R: Any, S: Any) -> Matrix:
        A = square(A, f"A in {name}")
        n, m = (B := shaped(B, (len(A), None), f"B in {name}")).shape
        Q, R, S = symmetric(Q, n, f"Q in {name}"), symmetric(R, m, f"R in {name}"), shaped(S, (n, m), f"S in {name}")
        kind = "semidefinite" if discrete else "definite"
        require(eig_min(R) >= 0 if discrete else eig_min(R) > 0, f"{name} needs a positive {kind} R")
        return existing(RiccatiSolution(A.shape, op, A, B, Q, R, S))

    return solve


_dare, _care = _riccati("dare", True), _riccati("care", False)


@accepts_system("AB", only_discrete=True, names_its_time=True)
def dare(A: Any, B: Any, Q: Any, R: Any, S: Any = None) -> Matrix:
    """The stabilising X with A'XA - X - (A'XB + S)(R + B'XB)⁻¹(B'XA + S') + Q = 0. R is semidefinite."""
    return _dare(A, B, Q, R, zeros(*matrix(B).shape) if S is None else S)


@accepts_system("AB", only_discrete=False, names_its_time=True)
def care(A: Any, B: Any, Q: Any, R: Any, S: Any = None) -> Matrix:
    """The stabilising X with A'X + XA - (XB + S) R⁻¹ (B'X + S') + Q = 0. R is definite."""
    return _care(A, B, Q, R, zeros(*matrix(B).shape) if S is None else S)
