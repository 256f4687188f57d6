"""Facts of elementary analysis, for derivations to cite."""

from hypothesis import strategies as st

from lticheck.proofs.facts import axiom
from lticheck.quantities import exp, log, sqrt
from lticheck.terms.language import implies
from lticheck.terms.syntax import Formula, Term

RUDIN = "Rudin, Principles of Mathematical Analysis"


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
