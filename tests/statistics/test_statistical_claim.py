import numpy as np
import pytest
from scipy.stats import binom, chi2

from lticheck import InputError, statistical
from lticheck.claims.model import Settings
from lticheck.statistics import chance, mean, quadratic_mean


def check(body, seed=0):
    return statistical("example")(body).check(Settings(seed=seed))


def coins(seed, bias, trials=2000):
    return chance(np.random.default_rng(seed).random(trials) < bias)


def heads(count, trials):
    return chance(np.arange(trials) < count)


def test_a_true_claim_passes_as_statistical_evidence():
    result = check(lambda seed: [coins(seed, 0.3) <= 0.3, 0.3 <= coins(seed, 0.3)])
    assert (result.verdict, result.evidence, result.false_alarm) == ("passed", "statistical", 1e-6)
    assert (result.examples, result.certificate) == (4000, None)


@pytest.mark.parametrize("body", [lambda seed: coins(seed, 0.4) <= 0.3, lambda seed: coins(seed, 0.2) >= 0.3])
def test_a_false_claim_is_refuted(body):
    assert check(body).verdict == "refuted"


def test_either_is_refuted_only_if_both_are():
    assert check(lambda seed: (coins(seed, 0.9) <= 0.5) | (coins(seed, 0.1) <= 0.5)).verdict == "passed"
    assert check(lambda seed: (coins(seed, 0.9) <= 0.5) | (coins(seed, 0.8) <= 0.5)).verdict == "refuted"


@pytest.mark.parametrize("tests", [[], [heads(0, 10) <= 0.5], [heads(0, 1000) <= 1], [heads(9, 1000) >= 0]])
def test_a_claim_that_could_not_fail_is_undecided(tests):
    assert check(lambda seed: tests).verdict == "undecided"


def test_the_false_alarm_budget_is_shared_among_the_tests():
    borderline, sound = heads(20, 20) <= 0.5, heads(0, 100) <= 0.5  # 2^-20 is just below 1e-6.
    assert check(lambda seed: [borderline]).verdict == "refuted"
    assert check(lambda seed: [borderline, sound]).verdict == "undecided"


@pytest.mark.parametrize("bias", [0.01, 0.15, 0.5, 0.9])
def test_p_values_bound_the_exact_binomial_tails(bias):
    for count in range(101):
        assert (heads(count, 100) <= bias).p_value >= binom.sf(count - 1, 100, bias) * (1 - 1e-12)
        assert (heads(count, 100) >= bias).p_value >= binom.cdf(count, 100, bias) * (1 - 1e-12)


def test_a_mean_is_scaled_to_its_range():
    assert (mean([3] * 30 + [1] * 70, 1, 3) <= 1.2).p_value == pytest.approx((heads(30, 100) <= 0.1).p_value)


@pytest.mark.parametrize("trials", [1, 10, 1000])
def test_p_values_bound_the_exact_tails_of_the_most_skewed_quadratic(trials):
    for average in (1.1, 1.5, 3, 30):
        found = quadratic_mean([average] * trials, equals=1, std=2**0.5).p_value
        assert found >= chi2.sf(average * trials, trials)
    assert quadratic_mean([1.5] * 1000, equals=1, std=2**0.5).p_value < 1e-6


def test_any_seed_is_repeatable():
    first, again, other = (check(lambda seed: coins(seed, 0.5) <= 0.6, seed).message for seed in (-1, -1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda seed: True, "yields tests"),
        (lambda seed: None, "yields tests"),
        (lambda seed: chance([0.5]) <= 1, "booleans"),
        (lambda seed: chance([]) <= 1, "each independent trial"),
        (lambda seed: chance([[True], [False]]) <= 1, "each independent trial"),
        (lambda seed: mean([2], 0, 1) <= 1, "span"),
        (lambda seed: mean([np.nan], 0, 1) <= 1, "not finite"),
        (lambda seed: heads(1, 9) <= np.nan, "finite"),
        (lambda seed: 0.1 <= heads(1, 9) <= 0.2, "no truth value"),
    ],
)
def test_a_malformed_claim_is_an_error(body, cause):
    result = check(body)
    assert result.verdict == "error"
    assert cause in result.message


def test_a_statistical_claim_cannot_expect_a_proof_or_take_strategies():
    with pytest.raises(InputError, match="never proved"):
        statistical("example", expect="proved")
    with pytest.raises(InputError, match="only a seed"):
        statistical("example", n=3)
