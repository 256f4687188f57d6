"""True steps go through; false, undefined and merely generic ones do not."""

import math
from fractions import Fraction

import pytest

from lticheck.proofs import (
    PI,
    E,
    Function,
    Proof,
    SymbolicMatrix,
    Unproved,
    all_of,
    binomial,
    cos,
    diagonal,
    every,
    exp,
    for_all,
    function_variables,
    identity,
    implies,
    indicator,
    integer_variables,
    log,
    maximum,
    minimum,
    real_variables,
    shift,
    sin,
    sqrt,
    tends,
    total,
)

from .checking import assert_checked

x, y, z = real_variables("x y z")
i, j, k, n = integer_variables("i j k n")
f = function_variables("f")
g = Function("g")
HALF = Fraction(1, 2)
INSIDE = [i >= 1, i <= n]
S = shift(n)


def step(kind, assumptions, statement, *arguments, **options):
    d = Proof()
    d.given(*assumptions)
    theorem = getattr(d, kind)(statement, *arguments, **options)
    assert_checked(theorem)
    return theorem


# Each row: the assumptions that make the statement true, then weaker ones under which it is false or undefined.
NEEDS_ITS_ASSUMPTIONS = [
    (x / x == 1, [x != 0], []),
    ((x**2 - 1) / (x - 1) == x + 1, [x > 1], [x >= 1]),
    (1 / x > 0, [x > 0], [x != 0]),
    (1 / x <= 1 / y, [y > 0, y <= x], [y != 0, x != 0, y <= x]),
    (x / (x * y) == 1 / y, [x * y != 0], [y != 0]),
    (sqrt(x**2) == x, [x >= 0], []),
    (sqrt(x) ** 2 == x, [x >= 0], [x >= -1]),
    (x**-2 * x**3 == x, [x != 0], []),
    (x ** (i + j + k + 1) == x**i * x**j * x**k * x, [x < 0], [x <= 0]),
    (total(f, 1, n - 2) == total(f, 1, n) - f(n) - f(n - 1), [n >= 2], [n >= 1]),
    (sqrt(x) > 0, [x > 0], [x >= 0]),
    (sqrt(x * y) <= (x + y) / 2, [x >= 0, y >= 0, (sqrt(x * y) - x) ** 2 >= 0, x == y], [x * y >= 0, x == y]),
    (log(x * y) == log(x) + log(y), [x > 0, y > 0], [x < 0, y < 0]),
    (log(x**2) == 2 * log(x), [x > 0], [x != 0]),
    (exp(log(x)) == x, [x > 0], [x >= 0]),
    ((x**2) ** HALF == x, [x > 0], [x != 0]),
    ((x * y) ** z == x**z * y**z, [x > 0, y > 0], [x * y > 0]),
    (x**n > 0, [x > 0], [x != 0, n >= 0]),
    (x**n >= 0, [x >= 0, n >= 0], [n >= 0]),
    (x ** (n + 1) == x * x**n, [n >= 0], [n >= -1]),
    (x ** (2 * n) > 0, [x < 0], [x <= 0, n >= 0]),
    (x**n == (-x) ** n, [x < 0, n == 2 * k], [x < 0]),
    (x**2 > 0, [x != 0], []),
    (x**2 <= x, [x >= 0, x <= 1], [x >= 0]),
    (x * z <= y * z, [x <= y, z >= 0], [x <= y]),
    (x * z < y * z, [x < y, z > 0], [x < y, z >= 0]),
    (x == y, [x * z == y * z, z > 0], [x * z == y * z]),
    (x == y, [x**2 == y**2, x >= 0, y >= 0], [x**2 == y**2, x >= 0]),
    (n >= 1, [n > 0], [n >= 0]),
    (n >= 1, [2 * n >= 1], [2 * n >= 0]),
    (x >= 1, [x == n, x > 0], [x > 0]),
    (x != y, [x < y], [x <= y]),
    (x < y, [x <= y, x != y], [x != y]),
    (abs(x) == x, [x >= 0], []),
    (maximum(x, y) - minimum(x, y) == y - x, [x <= y], []),
    (g(x) == g(y), [x == y], [x <= y]),
    (f(i) == f(j + 1), [i - 1 == j], [i == j]),
    (total(f, 1, n + 1) == total(f, 1, n) + f(n + 1), [n >= 0], [n >= -1]),
    (total(f, 1, n) == 0, [n <= 0], [n <= 1]),
    (total(lambda k: indicator(k == i) * f(k), 1, n) == f(i), INSIDE, [i >= 1]),
    (total(lambda k: indicator(k == i) + indicator(k == j), 1, n) == 2, [*INSIDE, j == i], [*INSIDE, j >= i]),
    ((S @ S.T)[i, i] == 1, [i >= 1, i < n], INSIDE),
    (implies(x > 1, x * y > y), [y > 0], []),
    ((x > 0) | (y > 0), [x + y > 0], [x + y >= 0]),
    (every(lambda k: k * x >= 0, 0, n), [x >= 0], []),
    (y > 0, [implies(x > 0, y > 0), x >= 1], [implies(x > 0, y > 0)]),
]
TRUE = [
    2 * x * y <= x**2 + y**2,
    (x - y) ** 2 + (x - 1) ** 2 >= 0,
    1 / (1 + (x - y) ** 2) <= 1,
    abs(x + y) <= abs(x) + abs(y),
    sin(x) ** 2 + cos(x) ** 2 == 1,
    cos(PI / 3) == HALF,
    sqrt(8) == 2 * sqrt(2),
    4**n * 9**n == 6 ** (2 * n),
    exp(x + y) == exp(x) * exp(y),
    log(E**x) == x,
    (-1) ** (n + 1) == -((-1) ** n),
    (PI > 3) & (PI < Fraction(22, 7)),
    log(6) == log(2) + log(3),
    binomial(5, 2) == 10,
    total(lambda k: k**2, 1, 10) == 385,
    for_all(lambda u: u**2 >= 0),
    (diagonal(n, f) @ identity(n)).equals(diagonal(n, f)),
]
FALSE = [
    x + Fraction(1, 10**40) == x,
    PI == Fraction(355, 113),
    PI == Fraction(math.pi),
    sqrt(x**2 + y**2) == x + y,
    (-1) ** n == 1,
    (-1) ** n >= 0,
    (-1) ** (n * (n + 1) / 2) == 1,
    0**n == 0,
    sin(x) == x,
    sin(n * PI) == cos(n * PI),
    g(x) == Function("g")(x),
    f(1) == f(1, 1),
    math.prod(n - root for root in range(1, 11)) == 0,
    total(lambda k: total(lambda j: f(k), 1, n), 1, i) == total(lambda k: total(lambda j: f(j), 1, n), 1, i),
    total(lambda k: indicator(k == n / 2), 0, 2 * n**2) == 1,
    total(lambda k: indicator(k + k == n), -(n**2), n**2) == 1,
    total(lambda k: total(lambda j: indicator(k == j), 1, n), 1, n) == 1,
    g(SymbolicMatrix(n, n, lambda i, j: i)) == g(SymbolicMatrix(n, n, lambda i, j: j)),
    g(identity(n)) == g(shift(n)),
    for_all(lambda x: x == real_variables("x")),
]


@pytest.mark.parametrize(("statement", "enough", "too_weak"), NEEDS_ITS_ASSUMPTIONS, ids=str)
def test_a_step_needs_its_assumptions(statement, enough, too_weak):
    assert step("have", enough, statement).statement is statement
    with pytest.raises(Unproved):
        step("have", too_weak, statement)


@pytest.mark.parametrize("statement", TRUE, ids=str)
def test_true_steps(statement):
    assert step("have", [], statement).statement is all_of(statement)


@pytest.mark.parametrize("statement", FALSE, ids=str)
def test_false_steps(statement):
    with pytest.raises(Unproved):
        step("have", [], statement)


@pytest.mark.parametrize(
    ("entry", "limit", "enough", "too_weak"),
    [
        (lambda k: x**k, 0, [x > 0, x < 1], [x > 0, x <= 1]),
        (lambda k: (1 - x**k) / (1 - x), 1 / (1 - x), [x > 0, x < 1], [x > 1]),
        (lambda k: x**k / k**y, math.inf, [x > 1], [x >= 1]),
        (lambda k: x * k - y, math.inf, [x > 0], [x >= 0]),
        (lambda k: x * k**2 + k, math.inf, [x > 0], [x != 0]),
        (lambda k: sqrt(k) / (x + k), 0, [x > 0], [x < 0]),
        (lambda k: x * sqrt(k) - log(k), math.inf, [x > 0], [x >= 0]),
        (lambda k: log(k) / k**x, 0, [x > 0], [x >= 0]),
        (lambda k: (x * k + 1) / (k + y), 2, [x == 2, y > 0], [x >= 2, y > 0]),
        (lambda k: (x * k + 1) / (x * k + 2), 1, [x > 0], [x >= 0]),
        (lambda k: x**k * k, math.inf, [x > 1], [x < -1]),
    ],
)
def test_a_limit_needs_its_assumptions(entry, limit, enough, too_weak):
    assert step("limit", enough, tends(entry, limit)).statement is tends(entry, limit)
    with pytest.raises(Unproved):
        step("limit", too_weak, tends(entry, limit))


@pytest.mark.parametrize(
    ("entry", "limit"),
    [(sin, 0), (lambda k: (1 + 1 / k) ** k, 1), (f, 0), (lambda k: -k, math.inf), (lambda k: k * f(k), math.inf)],
)
def test_false_limits(entry, limit):
    with pytest.raises(Unproved):
        step("limit", [], tends(entry, limit))


@pytest.mark.thorough
def test_subdivision_covers_its_box_and_no_more():
    d = Proof()
    bound = d.subdivide(x * y * exp(-x - y) < Fraction(136, 1000), {x: (0, 2), y: (0, 2)})
    with d.suppose(y == 1, x >= 0, x <= 2):
        d.have(bound.statement, by=bound)
    with d.suppose(y == 1, x >= 0, x <= 3), pytest.raises(Unproved):
        d.have(bound.statement, by=bound)


@pytest.mark.parametrize(
    "inequality",
    [
        (x - Fraction(1, 3)) ** 2 > Fraction(1, 10**20),
        (x - Fraction(1, 3)) ** 2 > 0,
        1 / (x - Fraction(1, 3)) ** 2 > 0,
        0 * log(x) + 1 > 0,
        (1 / x) ** 0 > 0,
        sqrt(x - HALF) > -1,
        x < 1,
        y**2 + 1 > 0,
        x == x,
    ],
    ids=str,
)
def test_subdivision_refuses_narrow_dips_poles_and_ends(inequality):
    with pytest.raises(Unproved):
        step("subdivide", [], inequality, {x: (0, 1)})


def test_induction_proves_a_sum_for_all_n():
    step("induction", [], total(lambda k: k, 1, n) == n * (n + 1) / 2, on=n)
    step("induction", [x != 1], total(lambda k: x**k, 0, n - 1) == (1 - x**n) / (1 - x), on=n)


@pytest.mark.parametrize(
    ("assumptions", "statement"),
    [
        ([], total(lambda k: k, 1, n) == n * (n + 1) / 2 + 1),
        ([], total(lambda k: k, 1, n) == n),
        ([], n <= 10),
        ([n >= 5], n >= 6),
        ([n <= 3], n == 0),
        ([n != 1], n <= 0),
        ([i == n], i == 0),
    ],
    ids=str,
)
def test_induction_needs_both_cases(assumptions, statement):
    with pytest.raises(Unproved):
        step("induction", assumptions, statement, on=n)
