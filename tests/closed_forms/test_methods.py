"""Each method finds a textbook's formula, and the result is as tidy as the textbook's."""

import inspect
import math
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
import sympy as sp
from hypothesis import assume

from lticheck import (
    closed_form,
    dare,
    det,
    dlyap,
    eye,
    gramian,
    h2_norm,
    inv,
    lyap,
    matrix,
    shift_matrix,
    spectral_abscissa,
    trace,
    unit_vector,
)
from lticheck.closed_forms.domains import Domain, Strategies
from lticheck.closed_forms.interpolation import in_parameters
from lticheck.closed_forms.quantities import Clock, Quantity
from lticheck.closed_forms.sequences import number_formula
from lticheck.closed_forms.tidying import at, quotient
from lticheck.strategies import reals

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
from conjectures.closed_forms import FIRST, SECOND, STRATEGIES

n, k, j = sp.symbols("n k j", integer=True)
a, b, c = sp.symbols("a b c", real=True)
CASES = FIRST | SECOND
ONE_FOR_EACH_METHOD = """accumulator-norm path-condition path-spectrum green-function ring-radius spanning-trees
    correlation-entropy hilbert-volume continuant ladder-determinant riccati-iterate markov-return shear-growth
    first-order-gain decay-rate toeplitz-abscissa difference-filter path-energy cascade-covariance cascade-norm
    quarter-chain-variance chain-trace erlang-response sampled-variance double-pole-hankel two-poles-gain"""


def checked(body):
    strategies = {name: STRATEGIES[name] for name in inspect.signature(body).parameters}
    return closed_form("quantity", examples=24, **strategies)(body).check(), Domain(Strategies(strategies))


@pytest.mark.thorough
@pytest.mark.parametrize("id", ONE_FOR_EACH_METHOD.split())
def test_the_textbook_formula_is_derived(id):
    body, answer = CASES[id]
    result, domain = checked(body)
    assert result.verdict.holds
    for point in domain.grid(12, seed=7)[-3:]:
        mine, theirs = (at(x, point).doit().evalf(40) for x in (result.expression, answer))
        assert abs(mine - theirs) <= 1e-30 * abs(theirs)


@pytest.mark.thorough
@pytest.mark.parametrize("id", ["none:jordan-gap", "none:prime-volume", "none:quintic", "none:chain-regulator"])
def test_a_quantity_with_no_formula_gets_none(id):
    result, _ = checked(CASES[id][0])
    assert (result.verdict, result.expression) == ("undecided", None) and "Its values are" in result.message


@pytest.mark.parametrize(
    "term",
    [
        sp.binomial(2 * n, n) / (n + 1),
        sp.binomial(3 * n, n) * 2 ** (n + 1),
        (-1) ** n / sp.factorial(n),
        sp.binomial(n, j) ** 2,
        sp.binomial(n + j, 2 * j),
        (n**2 + 1) * 3**n,
    ],
)
def test_a_hypergeometric_term_comes_back_as_it_was_written(term):
    places = [(x, y) for x in range(12) for y in range(x + 1)] if term.has(j) else [(x,) for x in range(12)]
    symbols = [n, j][: len(places[0])]
    table = {place: Fraction(str(term.subs(dict(zip(symbols, place, strict=True))))) for place in places}
    assert number_formula(table, symbols) == term


def test_a_symmetric_table_is_not_fitted_by_a_long_quotient():
    table = {(x, y): math.comb(x, y) ** 2 for x in range(7) for y in range(x + 1)}
    assert number_formula(table, [n, j]) == sp.binomial(n, j) ** 2


@pytest.mark.parametrize("seed", range(6))
def test_a_random_rational_function_is_interpolated(seed):
    random = Random(seed)

    def polynomial():
        return sum(random.randint(1, 10**25) * sp.prod(x ** random.randint(0, 3) for x in (a, b, c)) for _ in range(4))

    function, domain = polynomial() / polynomial(), Domain(Strategies(dict.fromkeys("abc", reals(0, 1))))
    quantity = Quantity(lambda point: Fraction(str(at(function, point))), domain, Clock(60))
    assert sp.cancel(quotient(in_parameters(quantity, domain.grid(1)[0]), [a, b, c]) - function) == 0


def damped_energy(a, b):
    A = matrix([[0, 1], [-a, -b]])
    assume(spectral_abscissa(A) < 0)
    return h2_norm(A, [0, 1], [[0, 1]], discrete=False) ** 2


@pytest.mark.thorough
@pytest.mark.parametrize(
    "body",
    [
        lambda a, b: trace(inv(matrix([[1, a], [b, 2]]))),
        lambda a, b: dlyap(matrix([[a, b], [0, a]]), eye(2))[0, 1],
        lambda a: gramian(a * eye(2) + shift_matrix(2), unit_vector(2, 2), 3)[0, 0],
        lambda k, a: (matrix([[1, a], [0, 1]]) ** k)[0, 1],
        lambda k: gramian(eye(2) + shift_matrix(2), unit_vector(2, 2), k)[0, 0],
        lambda k: det(gramian(eye(2) + 2 * shift_matrix(2), unit_vector(2, 2), k)),
        lambda a, b: dare(2 * eye(1), a * eye(1), eye(1), b * eye(1))[0, 0],
        lambda a: dare(a * eye(1), eye(1), 3 * eye(1), eye(1))[0, 0],
        lambda a, b: h2_norm(matrix([[a, 1], [0, b]]), [0, 1], [[1, 0]]) ** 2,
        damped_energy,
        lambda a: dare(eye(1), eye(1), a * eye(1), eye(1))[0, 0],
        lambda a, b: lyap(matrix([[0, 1], [-a, -b]]), eye(2))[0, 0],
        lambda a: dlyap(matrix([[0, a], [a, 0]]), eye(2))[0, 0],
        lambda a: lyap(shift_matrix(3) - a * eye(3), eye(3))[0, 0],
    ],
)
def test_an_identity_of_a_fixed_size_is_proved(body):
    assert checked(body)[0].verdict == "proved"
