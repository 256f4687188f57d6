"""Axioms of elementary analysis."""

import math
from collections.abc import Callable
from fractions import Fraction

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.quantities import PI, cos, exp, log, minimum, sin, sqrt
from lticheck.strategies import reals
from lticheck.terms.language import every, implies
from lticheck.terms.syntax import Formula, Term

RUDIN = "Rudin, Principles of Mathematical Analysis"
QUARTERS = st.integers(-16, 16).map(lambda quarters: Fraction(quarters, 4))


@axiom("exp-tangent", RUDIN)
def exp_tangent(x: Term) -> Formula:
    """The exponential lies above its tangent at 0."""
    return exp(x) >= 1 + x


@axiom("log-increases", RUDIN)
def log_increases(x: Term, y: Term) -> Formula:
    """The logarithm is strictly increasing."""
    return implies(x > 0, implies(x < y, log(x) < log(y)) & implies(x == y, log(x) == log(y)))


@axiom("power-increases", RUDIN, x=st.just(2), y=st.just(2))
def power_increases(x: Term, y: Term, p: Term) -> Formula:
    """A positive power is strictly increasing."""
    return implies((x > 0) & (p > 0), implies(x < y, x**p < y**p) & implies(x == y, x**p == y**p))


@axiom("am-gm", RUDIN)
def am_gm(x: Term, y: Term) -> Formula:
    """The geometric mean is at most the arithmetic mean."""
    return implies((x >= 0) & (y >= 0), sqrt(x * y) <= (x + y) / 2)


@axiom("sine-bounds", RUDIN, examples=200, x=reals(0, 3))
def sine_bounds(x):
    """The sine is positive on a half turn. On a quarter turn it lies between its chord and its tangent (Jordan), and
    the cosine is not negative.
    """
    quarter_turn = implies(0 <= x <= PI / 2, 2 * x / PI <= sin(x) <= x and cos(x) >= 0)
    return quarter_turn & implies(0 < x < PI, sin(x) > 0)


@axiom("angle-sum", RUDIN, examples=80)
def angle_sum(x, y):
    """The sine of a sum and of a difference."""
    return (sin(x + y) == sin(x) * cos(y) + cos(x) * sin(y)) & (sin(x - y) == sin(x) * cos(y) - cos(x) * sin(y))


@axiom("integer-part", RUDIN)
def integer_part(x):
    """The definition of the floor."""
    return x - 1 < math.floor(x) <= x


@axiom("least-value", RUDIN)
def least_value(f: Callable, last: int, k: int, m):
    """The least of finitely many values is below each of them, and is one of them."""
    least = minimum(f(i) for i in range(last + 1))
    bounds = implies(every(lambda i: m <= f(i), 0, last), m <= least) & implies(
        every(lambda i: m < f(i), 0, last), m < least
    )
    return implies(last >= 0, bounds & implies(0 <= k <= last, least <= f(k)))


@least_value.instances(values=st.lists(QUARTERS, min_size=1, max_size=3), k=st.integers(-1, 3), m=QUARTERS)
def _short_lists(values, k, m):
    return least_value.holds_at(f=lambda i: values[i] if 0 <= i < len(values) else -9, last=len(values) - 1, k=k, m=m)
