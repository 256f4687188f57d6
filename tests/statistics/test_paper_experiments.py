"""The paper's statistical claims have the power to fail, and its figures have the values found by other means."""

import math
from fractions import Fraction

import pytest
from lticheck.properties import statistical_lower_bounds as lower
from lticheck.properties import statistical_upper_bounds as upper
from lticheck.properties.experiments import FIGURES, alternate_inputs, driven_jordan, two_inputs
from lticheck.properties.families import W, jordan, weak_chain

from lticheck import System, block, controllability_index, eye, sample_complexity, statistical

HALF, QUARTER, TENTH = Fraction(1, 2), Fraction(1, 4), Fraction(1, 10)

WRONG = {
    "KL with N - 1 for N - 2": lambda seed: lower.divergence_is(3.5, lower.three_states(HALF), 1, 8, seed),
    "KL of the chain 15% low": lambda seed: lower.divergence_is(2.05, weak_chain(3, QUARTER), 8, 6, seed),
    "a lower bound 30 times higher": lambda seed: lower.fails_on_one(lower.three_states(HALF), TENTH, 0.1, 7200, seed),
    "the same for the chain": lambda seed: lower.fails_on_one(weak_chain(3, QUARTER), TENTH, 0.1, 240_000, seed),
    "small ball with 0.19": lambda seed: [mean >= 0.19 for mean in upper.small_ball_averages("shift", 0, seed)],
    "Markov with no factor": lambda seed: upper.gram_is_dominated("shift", 30, 1, seed) >= 0.5,
    "no growth under direct excitation": lambda seed: upper.miss(direct(16), 0.1, 1200, 64, seed) <= 0.1,
    "direct excitation is as hard as W": lambda seed: upper.miss(direct(5), 0.1, 72_900, 64, seed) >= 0.9,
    "W is as easy as direct excitation": lambda seed: upper.miss(W(5), 0.1, 3000, 64, seed) <= 0.1,
    "λ = 1/2 is as easy as λ = 1": lambda seed: upper.miss(driven_jordan(HALF, 15), 0.005, 180, 64, seed) <= 0.1,
}


def direct(n):
    return System(jordan(n, 1) / 4, eye(n))


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_version_is_refuted(name):
    assert statistical(name)(WRONG[name]).check().verdict == "refuted"


@pytest.mark.parametrize(
    ("figure", "series", "expected"),
    [
        (0, 0, {5: 310, 7: 3980}),
        (1, 0, {5: 66, 9: 244}),
        (1, 3, {5: 26, 7: 36, 9: 46}),
        (2, 1, {6: 64, 12: 210}),
        (2, 2, {6: 54, 12: 92}),
    ],
)
def test_the_figures_agree_with_separate_simulations(figure, series, expected):
    curve = FIGURES[figure].series[series]
    found = {n: sample_complexity(curve.family(n), curve.epsilon, input_std=curve.input_std).samples for n in expected}
    assert found == pytest.approx(expected, rel=0.1)


@pytest.mark.thorough
def test_the_integrator_past_the_reach_of_doubles():
    assert sample_complexity(driven_jordan(1, 20), 0.005, trials=64).samples == pytest.approx(125, rel=0.1)


@pytest.mark.parametrize("n", [5, 6, 11])
def test_the_set_ups_have_the_indices_in_their_labels(n):
    indices = [controllability_index(S.A, block([S.H, S.B])) for S in (two_inputs(n), alternate_inputs(n))]
    assert indices == [math.ceil(n / 2), 2]
