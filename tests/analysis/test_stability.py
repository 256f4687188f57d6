import json
import math
from fractions import Fraction

import control
import numpy as np
import pytest

import lticheck

TINY = Fraction(1, 10**40)
ROTATION = [[Fraction(3, 5), Fraction(4, 5)], [Fraction(-4, 5), Fraction(3, 5)]]


def analyze(source, **options):
    return lticheck.analyze(source, seconds=math.inf, **options)


def mixed(seen, hidden):
    """An unstable pair that reaches `seen` states and hides a block, in a basis that shows neither."""
    n, rng = seen + len(hidden), np.random.default_rng(0)
    A = np.triu(rng.integers(2, 5, (n, n)), -1).astype(object)
    A[seen:, :seen], A[seen:, seen:] = 0, hidden
    T = lticheck.matrix(np.tril(rng.integers(-2, 3, (n, n)), -1) + np.eye(n, dtype=int))[::-1, :]
    return T @ lticheck.matrix(A) @ lticheck.inv(T), T[:, :1]


@pytest.mark.parametrize("seen", [2, 12])
@pytest.mark.parametrize(
    ("hidden", "dt", "decays"),
    [
        ([[-1]], 0, True),
        ([[-1]], 1, False),
        ([[1]], 0, False),
        ([[0]], 0, False),
        ([[0]], 1, True),
        ([[-TINY]], 0, True),
        ([[1 - TINY]], 1, True),
        ([[0, 1], [-2, 0]], 0, False),
        ([[0, 1], [-2, -TINY]], 0, True),
        (ROTATION, 1, False),
        (np.array(ROTATION) * (1 - TINY), 1, True),
    ],
)
def test_hidden_modes_are_decided_exactly_on_and_beside_the_boundary(seen, hidden, dt, decays):
    A, B = mixed(seen, hidden)
    result = analyze({"A": A, "B": B, "dt": dt})
    assert (result.rank, result.stabilizable, result.observable_rank, result.detectable) == (seen, decays, None, None)
    dual = analyze({"A": A.T, "B": [0] * len(A), "C": B.T, "dt": dt})
    assert (dual.observable_rank, dual.detectable, dual.stabilizable) == (seen, decays, False)


@pytest.mark.parametrize(("mode", "decays"), [(-3, True), (0, False), ("0.5", False)])
def test_a_sampled_plant_is_judged_by_its_continuous_modes(mode, decays):
    result = analyze({"A": [[1, 0], [0, mode]], "B": [1, 0], "C": [1, 0]}, sample_time=0.1)
    assert (result.stabilizable, result.observable_rank, result.detectable) == (decays, 1, decays)


def test_a_descriptor_matrix_moves_the_hidden_modes():
    source = {"A": [[1, 0], [0, 2]], "B": [1, 0], "C": [[1, 0]]}
    assert analyze(source).detectable is False
    result = analyze(source | {"E": [[1, 0], [0, -1]]})
    assert (result.stabilizable, result.detectable) == (True, True)


def test_outputs_are_reported_in_words_and_in_json():
    result = analyze(control.ss([[0, 1], [0, 0]], [[0], [1]], [[0, 1]], 0))
    document = json.loads(result.to_json())
    assert [document[key] for key in ("stabilizable", "observable_rank", "detectable")] == [True, 1, False]
    assert "1 of 2 from C: not observable" in repr(result)


def test_what_could_not_be_decided_is_null(monkeypatch):
    def undecided(A, discrete):
        raise lticheck.Undecided("no precision was enough")

    monkeypatch.setattr("lticheck.quantities.stability.is_stable", undecided)
    result = analyze({"A": [[1, 0], [0, 2]], "B": [1, 0], "C": [1, 0]})
    assert (result.stabilizable, result.observable_rank, result.detectable) == (None, 1, None)
    assert list(result.unfinished) == ["stabilisability", "observability"]
