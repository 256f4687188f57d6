"""Random claims against an independent oracle: what the algebra shows, the checker accepts, and it holds on a grid."""

import itertools
import operator
import random
from fractions import Fraction

import mpmath
import pytest

from lticheck import proofs
from lticheck.proofs import Proof, Unproved, integer_variables, real_variables
from lticheck.terms.syntax import term

from .checking import assert_checked

SYMBOLS = (*real_variables("x y"), integer_variables("n"))
REALS = [Fraction(quarters, 4) for quarters in (-8, -4, -1, 0, 1, 2, 4, 8, 12)]
GRID = list(itertools.product(REALS, REALS, (-2, -1, 0, 1, 2, 3)))
RELATIONS = (operator.le, operator.lt, operator.eq, operator.ne, operator.ge, operator.gt)


class Oracle:
    """mpmath in the words of lticheck.proofs. It raises outside a domain."""

    number = staticmethod(lambda value: mpmath.mpf(value.numerator) / value.denominator)
    maximum, exp = staticmethod(max), staticmethod(mpmath.exp)
    sqrt = staticmethod(lambda x: mpmath.sqrt(x) if x >= 0 else 1 / 0)
    log = staticmethod(lambda x: mpmath.log(x) if x > 0 else 1 / 0)
    total = staticmethod(lambda f, first, last: sum(f(mpmath.mpf(k)) for k in range(int(first), int(last) + 1)))
    indicator = staticmethod(int)


class Symbolic:
    number = staticmethod(term)

    def __getattr__(self, name):
        return getattr(proofs, name)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """Most steps here are false, and the prover would try each at length."""
    monkeypatch.setattr("lticheck.proofs.routine.WORK_AFTER_ALGEBRA", 10_000)


def expression(rng, depth):
    """A function of a vocabulary and of (x, y, n)."""
    if depth == 0:
        place, value = rng.randrange(4), rng.choice([0, 1, 1, 2, -1, Fraction(1, 2)])
        return lambda L, v: v[place] if place < 3 else L.number(value)
    a, b = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    return rng.choice(
        [
            lambda L, v: a(L, v) + b(L, v),
            lambda L, v: a(L, v) - b(L, v),
            lambda L, v: a(L, v) * b(L, v),
            lambda L, v: a(L, v) / b(L, v),
            lambda L, v: a(L, v) ** 2,
            lambda L, v: a(L, v) ** v[2],
            lambda L, v: a(L, v) ** (v[2] + 1),
            lambda L, v: abs(a(L, v)),
            lambda L, v: L.maximum(a(L, v), b(L, v)),
            lambda L, v: L.sqrt(a(L, v)),
            lambda L, v: L.log(a(L, v)),
            lambda L, v: L.total(lambda k: L.indicator(k == 1) * a(L, v), 0, v[2]),
            a,
        ]
    )


def comparison(rng, depth):
    return rng.choice(RELATIONS), expression(rng, depth), expression(rng, rng.randrange(depth + 1))


def holds(claim, point):
    """None where a side is undefined."""
    relation, *sides = claim
    try:
        left, right = (side(Oracle, [Oracle.number(value) for value in point]) for side in sides)
    except ZeroDivisionError:
        return None
    return relation(0 if abs(left - right) < 1e-40 else left - right, 0)


def symbolic(claim):
    relation, *sides = claim
    return relation(*(side(Symbolic(), SYMBOLS) for side in sides))


def accepted_claims(rng):
    """Try every relation between two random sides. Check and count those accepted under assumptions that can hold."""
    assumptions = [comparison(rng, rng.randrange(2)) for _ in range(rng.randrange(4))]
    assumptions += [
        (rng.choice(RELATIONS), lambda L, v, p=place: v[p], lambda L, v: L.number(0))
        for place in rng.sample(range(3), 2)
    ]
    sides = comparison(rng, 2)[1:]
    d, count = Proof(), 0
    d.given(*map(symbolic, assumptions))
    for goal in ((relation, *sides) for relation in RELATIONS):
        try:
            theorem = d.have(symbolic(goal))
        except Unproved:
            continue
        assert_checked(theorem)
        with mpmath.workdps(60):
            met = [
                point for point in rng.sample(GRID, 100) if all(holds(claim, point) for claim in reversed(assumptions))
            ]
            for point in met:
                assert holds(goal, point) is not False, f"{theorem} fails at {point}"
        count += bool(met)
    return count


@pytest.mark.parametrize(("seed", "count"), [(0, 20), pytest.param(1, 200, marks=pytest.mark.thorough)])
def test_accepted_claims_are_true(seed, count):
    rng = random.Random(seed)
    assert sum(accepted_claims(rng) for _ in range(count)) >= count // 5
