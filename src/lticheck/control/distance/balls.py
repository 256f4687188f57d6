"""Sigma near one point in ball arithmetic, at the precision in force. docs/distance.md derives each bound."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from flint import acb, acb_mat, arb, arb_mat, arb_poly, fmpq_mat

from lticheck.control.distance.descent import learn_curvature
from lticheck.exact.precision import working_precision

CORNERS = (acb(-1, -1), acb(1, -1), acb(-1, 1), acb(1, 1))
_ROUGH_BITS = 40
_LARGEST_ADJUGATE = 24
"""Past this many states the adjugate costs more than the cells that it saves."""
_POWERS = 6


class Sample(NamedTuple):
    s: acb
    upper: arb
    """Proved to be at least sigma(s)."""
    slope: acb
    """The gradient of sigma^2 / 2, approximately."""


def _adjoint(Z: acb_mat) -> acb_mat:
    return Z.conjugate().transpose()


def _frobenius(Z: acb_mat) -> arb:
    with working_precision(_ROUGH_BITS):
        return sum((size * size for size in map(acb.abs_upper, Z.entries())), arb(0)).sqrt().upper()


def _squarings(G: acb_mat, most: int) -> Iterator[tuple[acb_mat, arb]]:
    """Squares a semidefinite matrix again and again, dividing by the trace, which comes along, each time."""
    for _ in range(most):
        trace = G.trace().abs_upper()
        G = G * (1 / trace)
        yield G, trace
        G = G * G


def _norm_at_most(Z: acb_mat, limit: arb, digits: int) -> bool:
    """With G = Z* Z / limit^2, a power of G whose trace is below 1 proves it."""
    total = arb(1)
    for step, (_, trace) in enumerate(_squarings(_adjoint(Z) * Z * (1 / (limit * limit)), digits)):
        if step and total * trace > 1:  # The ratio of two traces is at most the largest eigenvalue.
            return False
        total = total * total * trace
        if total < 1:
            return True
    return False


def powers_taken(n: int) -> int:
    """How many times a right inverse multiplies by T."""
    return n if n <= _LARGEST_ADJUGATE else _POWERS


class Pencil:
    """s -> [A - sI, H]."""

    def __init__(self, M: fmpq_mat, digits: int) -> None:
        """`digits` is the relative accuracy wanted, in bits."""
        self.n, self.digits = M.nrows(), digits
        self.M = acb_mat(arb_mat(M))
        self.top = acb_mat(self.n, M.ncols())
        for i in range(self.n):
            self.top[i, i] = 1
        self.identity = self.top * self.top.transpose()

    def at(self, s: acb) -> acb_mat:
        return self.M - self.top * s

    def sample(self, s: acb) -> Sample:
        M = self.at(s)
        G = (M * _adjoint(M)).mid()
        try:
            inverse = G.solve(self.identity, algorithm="approx")
        except ZeroDivisionError:  # Any vector gives an upper bound; a nudge finds a good one.
            inverse = (G + self.identity * (G.trace().rad() + _ulp())).solve(self.identity, algorithm="approx")
        nearly_one = 1 - arb(2) ** -(self.digits // 4 + 4)
        for step, (P, trace) in enumerate(_squarings(inverse, self.digits + 4)):  # noqa: B007
            if step and trace > nearly_one:
                break
        column = max(range(self.n), key=lambda i: P[i, i].real.mid())
        q = (P * acb_mat(self.n, 1, [P[i, column] for i in range(self.n)])).mid()
        row = _adjoint(q)
        image, length = row * M, (row * q)[0, 0].real
        upper = ((image * _adjoint(image))[0, 0].abs_upper() / length).sqrt().upper()
        slope = -(image * (self.top.transpose() * q))[0, 0] / length
        return Sample(s, upper if upper.is_finite() else arb.pos_inf(), slope.mid())

    def descent(self, best: Sample, reach: arb) -> Iterator[Sample]:
        """The best sample after each step towards a local minimum."""
        a, b = (best.upper / abs(best.slope)).mid() ** 2, acb(0)
        for _ in range(60):
            step = -(a * best.slope + b * best.slope.conjugate()).mid()
            step = (step * reach / abs(step)).mid() if abs(step) > reach else step
            # A right inverse reaches far only from a point that is within sigma^2 of the minimiser.
            tolerance = (best.upper * best.upper / 256).min(arb(2) ** -self.digits)
            if not -(step * best.slope.conjugate()).real > tolerance * best.upper * best.upper:
                return
            trial = self.sample((best.s + step).mid())
            a, b = (x.mid() for x in learn_curvature.py_func(a, b, step, (trial.slope - best.slope).mid()))
            reach = abs(step).mid() * (4 if trial.upper < best.upper else 0.3)
            best = trial if trial.upper < best.upper else best
            yield best


def _ulp() -> arb:
    return (arb(1) / 3).rad() * 256


class RightInverse:
    """Z(s + z) = X (I - zT)^-1, where X is the pseudo-inverse at s and T is its top rows."""

    def __init__(self, pencil: Pencil, s: acb) -> None:
        M = pencil.at(s)
        self.pencil = pencil
        self.constant = _adjoint(M) * (M * _adjoint(M)).solve(pencil.identity, nonstop=True)
        self.T = pencil.top * self.constant
        self.linear = self.constant * self.T
        self.quadratic = self.linear * self.T
        self.norm_of_T, self.norm_of_quadratic = _frobenius(self.T), _frobenius(self.quadratic)

    @cached_property
    def _determinant(self) -> list[acb]:
        """The coefficients of (det(I - zT) - 1) / z."""
        return self.T.charpoly().coeffs()[-2::-1]

    @cached_property
    def _adjugate(self) -> arb_poly:
        """The norms of the coefficients of X T^2 adj(I - zT)."""
        term, norms = self.quadratic, [self.norm_of_quadratic]
        for coefficient in self._determinant[:-1]:
            term = term * self.T + self.quadratic * coefficient
            norms.append(_frobenius(term))
        return arb_poly(norms)

    @cached_property
    def _powers(self) -> tuple[arb_poly, arb]:
        """The norms of X T^2, ..., X T^(k + 1), and that of T^k, which is the top of X T^(k - 1)."""
        terms = list(accumulate([self.T] * (_POWERS - 1), mul, initial=self.quadratic))
        return arb_poly([_frobenius(term) for term in terms]), _frobenius(self.pencil.top * terms[-3])

    def _resolved(self, radius: arb) -> arb | None:
        """At least the norm of X T^2 (I - zT)^-1 for |z| <= radius."""
        if radius * self.norm_of_T < 0.25:
            return self.norm_of_quadratic / (1 - radius * self.norm_of_T)
        if self.pencil.n <= _LARGEST_ADJUGATE:
            kept = 1 - radius * arb_poly([c.abs_upper() for c in self._determinant])(radius)
            return self._adjugate(radius) / kept if kept > 0 else None
        norms, last = self._powers
        kept = 1 - radius**_POWERS * last
        return norms(radius) / kept if kept > 0 else None

    def tail_below(self, half: arb, limit: arb) -> arb | None:
        """A bound below `limit` on the norm of the terms past the linear one, on the square of this half-width."""
        square = 2 * half * half
        if not square * self.norm_of_quadratic < limit or (rest := self._resolved(square.sqrt())) is None:
            return None
        return square * rest if square * rest < limit else None

    def proves(self, half: arb, level: arb) -> bool:
        """Whether sigma is at least `level` on the square of this half-width."""
        if (tail := self.tail_below(half, 1 / level)) is None:
            return False
        digits = self.pencil.digits
        with working_precision(2 * digits + 48):
            limit = 1 / level - tail
            return bool(limit > 0) and all(
                _norm_at_most(self.constant + self.linear * (corner * half), limit, digits + 8) for corner in CORNERS
            )
