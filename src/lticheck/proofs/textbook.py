"""Facts of elementary analysis, for derivations to cite."""

from lticheck.proofs.facts import fact
from lticheck.proofs.language import exp, implies, log, sqrt
from lticheck.proofs.terms import Formula, Term


@fact("exp-tangent", latex=r"e^x \ge 1 + x")
def exp_tangent(x: Term) -> Formula:
    """The exponential lies above its tangent at 0."""
    return exp(x) >= 1 + x


@fact("log-increases", latex=r"0 < x < y \implies \log x < \log y")
def log_increases(x: Term, y: Term) -> Formula:
    """The logarithm is strictly increasing."""
    return implies(x > 0, implies(x < y, log(x) < log(y)) & implies(x == y, log(x) == log(y)))


@fact("power-increases", latex=r"0 < x < y,\ p > 0 \implies x^p < y^p")
def power_increases(x: Term, y: Term, p: Term) -> Formula:
    """A positive power is strictly increasing."""
    return implies((x > 0) & (p > 0), implies(x < y, x**p < y**p) & implies(x == y, x**p == y**p))


@fact("am-gm", latex=r"\sqrt{xy} \le (x + y)/2")
def am_gm(x: Term, y: Term) -> Formula:
    """The geometric mean is at most the arithmetic mean."""
    return implies((x >= 0) & (y >= 0), sqrt(x * y) <= (x + y) / 2)
