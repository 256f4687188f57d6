"""Axioms about binomial coefficients and Gauss's hypergeometric series."""

from fractions import Fraction
from itertools import accumulate

from flint import arb
from hypothesis import strategies as st

from lticheck.exact.node import Operation
from lticheck.proofs.facts import axiom, theory_function
from lticheck.proofs.instances import FAR_INDEX
from lticheck.proofs.textbook.elementary import QUARTERS
from lticheck.quantities import Real, matrix, real
from lticheck.terms.syntax import sort_of

EXAMPLES = 200
_POSITIVE = st.integers(1, 16).map(lambda quarters: Fraction(quarters, 4))
_UP_TO_A_HALF = st.integers(0, 32).map(lambda parts: Fraction(parts, 64))


pascal = axiom("pascal", examples=EXAMPLES)
binomial_edges = axiom("binomial-edges", examples=EXAMPLES)
binomial_ratios = axiom("binomial-ratios", examples=EXAMPLES)
binomial_theorem = axiom("binomial-theorem")


@binomial_theorem.instances(examples=80, n=st.integers(1, 10), a=QUARTERS, b=QUARTERS)
def _short_expansions(n, a, b):
    return binomial_theorem.holds_at(n=n, a=a, b=b)


_GAUSS = Operation("hypergeometric", arb.hypgeom_2f1)


def _gauss(a, b, c, x):
    return Real(_GAUSS, *map(real, (x, a, b, c)))


def _converges_or_ends(a, b, c, x):
    return (c > 0) & ((x < 1) | (a <= 0) if sort_of(a) == "integer" else x < 1)


hypergeometric = theory_function(
    "hyp2f1",
    r"{{}}_2F_1({0}, {1}; {2}; {3})",
    _gauss,
    _converges_or_ends,
    meaning="a b c z: Gauss's hypergeometric function",
)


def _gauss_ratio(term, next_term, t, a, b, c, x):
    return next_term * (t + 1) * (t + c) == term * (t + a) * (t + b) * x


def _gauss_terms(count, *parameters):
    ((a, b, c, x),) = matrix([parameters]).tolist()
    return list(
        accumulate(
            range(count), lambda term, t: term * (t + a) * (t + b) * x / ((t + 1) * (t + c)), initial=Fraction(1)
        )
    )


hypergeometric_series = axiom("hypergeometric-series")


@hypergeometric_series.instances(
    examples=60,
    m=st.integers(-1, 2),
    a=QUARTERS,
    b=QUARTERS,
    c=_POSITIVE,
    x=_UP_TO_A_HALF | st.just(-2),
    early=st.sampled_from([0, 0, 0, 1]),
)
def _partial_sums_come_close(m, a, b, c, x, early):
    terms = _gauss_terms(FAR_INDEX + 4, a, b, c, x)
    limit = _gauss(a, b, c, x)
    return hypergeometric_series.holds_at(
        f=lambda s: terms[s - m] if s >= m else early, m=m, a=a, b=b, c=c, x=x, limit=limit
    )


hypergeometric_polynomial = axiom("hypergeometric-polynomial")


@hypergeometric_polynomial.instances(examples=80, m=st.integers(0, 8), b=QUARTERS, c=_POSITIVE, x=QUARTERS)
def _finite_sums_agree(m, b, c, x):
    return hypergeometric_polynomial.holds_at(f=_gauss_terms(m + 4, -m, b, c, x).__getitem__, m=m, b=b, c=c, x=x)


euler_transformation = axiom("euler-transformation")


@euler_transformation.instances(examples=80, a=QUARTERS, b=QUARTERS, c=_POSITIVE, x=_UP_TO_A_HALF)
def _both_sides_agree(a, b, c, x):
    return euler_transformation.holds_at(a=a, b=b, c=c, x=x * Fraction(15, 8))


vandermonde = axiom("vandermonde", n=st.integers(0, 12))
