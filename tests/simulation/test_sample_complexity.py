import math
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import binom

from lticheck import InputError, System, estimation_errors, sample_complexity
from lticheck.simulation import precise
from lticheck.simulation.criteria import FailureRate

WHITE = System([[0]], [[1]])
"""Its error is about |g| / √N for a standard normal g."""


def test_the_mean_criterion_has_its_known_limit():
    result = sample_complexity(WHITE, 0.01)
    assert result.samples == pytest.approx(2 / math.pi / 0.01**2, rel=0.06)
    assert result.interval[0] < result.samples < result.interval[1] < 1.15 * result.interval[0]


def test_the_confidence_criterion_has_its_known_limit():
    result = sample_complexity(WHITE, 0.05, delta=0.05, trials=4000)
    assert result.samples == pytest.approx(1.96**2 / 0.05**2, rel=0.1)
    assert result.interval[0] < result.samples < result.interval[1]


@pytest.mark.thorough
def test_the_intervals_cover_the_truth():
    intervals = [sample_complexity(WHITE, 0.02, trials=128, seed=seed).interval for seed in range(40)]
    assert sum(low <= 2 / math.pi / 0.02**2 <= high for low, high in intervals) >= 34


def test_a_small_answer_is_the_first_count_that_meets_the_criterion():
    samples = sample_complexity(WHITE, 0.35, delta=0.1, trials=500).samples
    before, at = (estimation_errors(WHITE, [samples - 1, samples], trials=500) >= 0.35).mean(axis=0)
    assert at <= 0.1 < before


def test_quantile_limits_are_the_tightest_order_statistics_with_the_stated_confidence():
    low, estimate, high = FailureRate(0.1).band(np.arange(1.0, 201), np.zeros(200), 0.025)
    below = binom(200, 0.9)  # How many trials fall below the true quantile.
    assert estimate == 180
    assert below.cdf(low - 1) <= 0.025 < below.cdf(low)
    assert below.sf(high - 1) <= 0.025 < below.sf(high - 2)


@pytest.mark.thorough
def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    S = System([[0.5, 0.5], [0, 0.5]], [0, 1], [0, 1])
    one, two, other = (sample_complexity(S, 0.03, trials=200, seed=s, jobs=j) for s, j in ((1, 1), (1, 2), (2, 1)))
    assert one == two != other


def test_a_target_out_of_reach_is_reported():
    result = sample_complexity(System([[0.5, 0], [0, 0.5]], [1, 0]), 0.1, limit=5000)
    assert (result.samples, result.reached, result.interval) == (None, False, (5001, math.inf))
    assert str(result).startswith("not reached within 5,000 samples, where the error is 0.5")


def test_a_limit_near_the_answer_is_kept():
    samples = sample_complexity(WHITE, 0.02).samples
    assert sample_complexity(WHITE, 0.02, limit=samples * 9 // 10).samples is None
    assert sample_complexity(WHITE, 0.02, limit=samples * 11 // 10).samples == pytest.approx(samples, rel=0.03)


def test_running_out_of_precision_is_reported(monkeypatch):
    monkeypatch.setattr(precise, "MOST_BITS", 500)
    result = sample_complexity(System([[3, 0], [0, 0.5]], [1, 1]), 0.001, trials=4)
    assert not result.reached
    assert "bits" in result.reason


def test_an_easy_target_takes_one_sample():
    assert sample_complexity(System([[0.1]], [[0]]), 0.5).samples == 1


def test_an_estimate_that_is_right_only_for_lack_of_data_does_not_count():
    faint = System([[0]], [[1e-3]])  # The ridge holds the estimate near 0 for the first thousand samples.
    assert estimation_errors(faint, 10).mean() < 0.01
    assert sample_complexity(faint, 0.01).samples > 3000


@pytest.mark.parametrize(
    "options",
    [
        {"epsilon": 0},
        {"epsilon": math.nan},
        {"epsilon": "0.1"},
        {"trials": 1},
        {"trials": 2.5},
        {"seed": -1},
        {"ridge": -1},
        {"input_std": math.inf},
        {"delta": 1},
        {"delta": 1e-4},
        {"limit": 0},
        {"jobs": 0},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        sample_complexity(WHITE, **{"epsilon": 0.1} | options)


def test_numba_is_loaded_only_when_needed():
    script = "import sys; from lticheck import sample_complexity, statistical; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
