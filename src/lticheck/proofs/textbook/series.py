"""Axioms about binomial coefficients and Gauss's hypergeometric series."""

from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate

from flint import arb
from hypothesis import strategies as st

from lticheck.exact.node import Operation
from lticheck.proofs.facts import Function, axiom
from lticheck.proofs.instances import FAR_INDEX
from lticheck.proofs.textbook.elementary import QUARTERS
from lticheck.quantities import Real, binomial, matrix, real
from lticheck.terms.language import all_of, every, implies, tends, total
from lticheck.terms.syntax import sort_of

DLMF = "NIST Digital Library of Mathematical Functions"
EXAMPLES = 200
_POSITIVE = st.integers(1, 16).map(lambda quarters: Fraction(quarters, 4))
_UP_TO_A_HALF = st.integers(0, 32).map(lambda parts: Fraction(parts, 64))


@axiom("pascal", DLMF, examples=EXAMPLES)
def pascal(s: int, m: int):
    """Each entry of Pascal's triangle is the sum of the two above it."""
    return implies(s >= 0, binomial(s + 1, m) == binomial(s, m) + binomial(s, m - 1))


@axiom("binomial-edges", DLMF, examples=EXAMPLES)
def binomial_edges(s: int, m: int):
    """Pascal's triangle is 1 on its edges and 0 outside them."""
    value = binomial(s, m)
    return implies(s >= 0, implies((m < 0) | (m > s), value == 0) & implies((m == 0) | (m == s), value == 1))


@axiom("binomial-ratios", DLMF, examples=EXAMPLES)
def binomial_ratios(s: int, m: int):
    """Neighbouring binomial coefficients have a rational ratio."""
    down = (s + 1 - m) * binomial(s + 1, m) == (s + 1) * binomial(s, m)
    return implies(s >= 0, down & ((m + 1) * binomial(s, m + 1) == (s - m) * binomial(s, m)))


@axiom("binomial-theorem", DLMF)
def binomial_theorem(n: int, a, b):
    """The binomial theorem."""
    return implies(
        n >= 1, total(lambda i: binomial(n - 1, n - i) * a ** (n - i) * b ** (i - 1), 1, n) == (a + b) ** (n - 1)
    )


@binomial_theorem.instances(examples=80, n=st.integers(1, 10), a=QUARTERS, b=QUARTERS)
def _short_expansions(n, a, b):
    return binomial_theorem.holds_at(n=n, a=a, b=b)


_GAUSS = Operation("hypergeometric", arb.hypgeom_2f1)


def _gauss(a, b, c, x):
    return Real(_GAUSS, *map(real, (x, a, b, c)))


def _converges_or_ends(a, b, c, x):
    return (c > 0) & ((x < 1) | (a <= 0) if sort_of(a) == "integer" else x < 1)


hypergeometric = Function(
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


@axiom("hypergeometric-series", DLMF)
def hypergeometric_series(f: Callable, m: int, a, b, c, x, limit):
    """A series that starts at index m with Gauss's term ratio converges, for 0 <= x < 1, to a multiple of his
    function.
    """
    silent = every(lambda s: f(s) == 0, 0, m - 1)
    ratios = every(lambda s: _gauss_ratio(f(s), f(s + 1), s - m, a, b, c, x), m)
    premises = all_of(m >= 0, c > 0, x >= 0, x < 1, silent, ratios, limit == f(m) * hypergeometric(a, b, c, x))
    return implies(premises, tends(lambda k: total(lambda s: f(s), 0, k - 1), limit))


@hypergeometric_series.instances(
    examples=60, m=st.integers(-1, 2), a=QUARTERS, b=QUARTERS, c=_POSITIVE, x=_UP_TO_A_HALF | st.just(-2)
)
def _partial_sums_come_close(m, a, b, c, x):
    terms = _gauss_terms(FAR_INDEX + 4, a, b, c, x)
    limit = _gauss(a, b, c, x)
    return hypergeometric_series.holds_at(
        f=lambda s: terms[s - m] if s >= m else 0, m=m, a=a, b=b, c=c, x=x, limit=limit
    )


@axiom("hypergeometric-polynomial", DLMF)
def hypergeometric_polynomial(f: Callable, m: int, b, c, x):
    """Gauss's series ends when its first parameter is a negative integer or zero."""
    ratios = every(lambda j: _gauss_ratio(f(j), f(j + 1), j, -m, b, c, x), 0, m - 1)
    return implies(all_of(m >= 0, c > 0, f(0) == 1, ratios), total(lambda j: f(j), 0, m) == hypergeometric(-m, b, c, x))


@hypergeometric_polynomial.instances(examples=80, m=st.integers(0, 8), b=QUARTERS, c=_POSITIVE, x=QUARTERS)
def _finite_sums_agree(m, b, c, x):
    return hypergeometric_polynomial.holds_at(f=_gauss_terms(m + 4, -m, b, c, x).__getitem__, m=m, b=b, c=c, x=x)


@axiom("euler-transformation", DLMF)
def euler_transformation(a, b, c, x):
    """Euler's transformation of the hypergeometric function."""
    transformed = (1 - x) ** (c - a - b) * hypergeometric(c - a, c - b, c, x)
    return implies(all_of(c > 0, x >= 0, x < 1), hypergeometric(a, b, c, x) == transformed)


@euler_transformation.instances(examples=80, a=QUARTERS, b=QUARTERS, c=_POSITIVE, x=_UP_TO_A_HALF)
def _both_sides_agree(a, b, c, x):
    return euler_transformation.holds_at(a=a, b=b, c=c, x=x * Fraction(15, 8))


@axiom("vandermonde", DLMF, n=st.integers(0, 12))
def vandermonde(n: int):
    """Vandermonde's identity, for the central binomial coefficient."""
    return implies(n >= 0, total(lambda i: binomial(n, i) ** 2, 0, n) == binomial(2 * n, n) >= 1)
