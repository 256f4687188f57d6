"""An example on which lticheck's own arithmetic is too slow is set aside and counted. It does not cost the claim."""

import time

import pytest
from flint import arb
from hypothesis import assume
from hypothesis import strategies as st

from lticheck import Settings, det, eye, kron, lyap, matrix, real, sqrt, trace, watchdog
from lticheck.claims.model import Details
from lticheck.exact import work
from lticheck.exact.node import Operation
from lticheck.exact.precision import FIRST, SECOND
from lticheck.exact.real import Real
from lticheck.search.sampled import SampledClaim

DEAR = 2 * work.MOST_WORK


class Costing(Real):
    """About 1, for so much work at the first precision and so much at each later one."""

    def compute_ball(self, bits, first, later):
        work.spend(first if bits <= FIRST else later)
        return 1 + arb(0, 2.0 ** -min(bits, 1000))


class Endless(Real):
    """Its steps claim to be free."""

    def compute_ball(self, bits):
        while True:
            work.spend(0)


def costing(first, later=0.0):
    return Costing(Operation("costing"), first, later)


def searched(body, most=99, **settings):
    return SampledClaim("slow", body, Details(), {"k": st.integers(0, most)}).check(Settings(fresh=True, **settings))


@pytest.mark.parametrize(("slow", "verdict"), [(0, "passed"), (1, "passed"), (2, "passed"), (3, "undecided")])
def test_a_claim_passes_with_at_most_one_slow_example_in_twenty(slow, verdict):
    result = searched(lambda k: costing(DEAR if k in range(slow) else 0) <= 2, most=39)
    assert (result.verdict, result.undecided, result.examples) == (verdict, slow, 40 - slow)
    assert ("too slow" in result.message) == bool(slow)


def test_a_slow_premise_is_counted_too():
    def body(k):
        assume(costing(DEAR if k in range(1) else 0) <= 2)
        return real(k) >= 0

    result = searched(body)
    assert (result.verdict, result.undecided, result.discarded) == ("passed", 1, 0)


def test_slow_examples_in_floats_are_not_taken_for_a_librarys_errors():
    result = searched(lambda k: costing(DEAR if k in range(50) else 0) <= float(real(2)))
    assert (result.verdict, result.library_errors) == ("undecided", 0)


def test_the_work_of_one_comparison_adds_up():
    result = searched(lambda k: sum(costing(work.MOST_WORK / 3) for _ in range(2 + 2 * (k in range(1)))) <= 9)
    assert (result.verdict, result.undecided) == ("passed", 1)


def test_a_body_that_catches_the_refusal_refutes_nothing():
    def body(k):
        try:
            return bool(costing(DEAR if k in range(1) else 0) <= 2)
        except Exception:
            return False

    assert searched(body).verdict == "passed"


@pytest.mark.thorough
def test_the_clock_ends_what_the_count_misjudges_and_the_search_gets_its_time_back(monkeypatch):
    monkeypatch.setattr(work, "MOST_WORK", 0.25)
    monkeypatch.setattr(watchdog, "OVERTIME_SECONDS", 0.5)
    met = {}

    def body(k):
        is_first = k in range(10**6) and met.setdefault("first", k) == k
        return (Endless(Operation("endless")) if is_first else real(k)) >= 0

    result = searched(body, most=10**5, seconds=0.5)
    assert (result.verdict, result.undecided) == ("passed", 1)


def test_a_counterexample_survives_slow_simpler_examples_and_slow_digits():
    result = searched(lambda k: costing(DEAR if k in range(7) else 0, later=DEAR) <= 0, certificates=True)
    assert result.verdict == "refuted"
    assert "k = 7" in result.counterexample.python


def test_a_cheap_false_part_refutes_beside_a_slow_one():
    assert searched(lambda k: (costing(DEAR) <= 2) & (real(k) <= 50)).verdict == "refuted"


@pytest.mark.thorough
def test_an_endless_loop_of_dear_questions_is_still_an_error(monkeypatch):
    monkeypatch.setattr(watchdog, "STEP_SECONDS", 0.5)

    def body(k):
        while k in range(100) and costing(0.1) <= 2:
            time.sleep(0.001)

    assert "did not end in time" in searched(body).message


def test_there_is_no_limit_outside_a_check():
    assert costing(DEAR) <= 2


def test_a_ratio_keeps_the_digits_that_it_can_afford():
    class Rough(Real):
        def compute_ball(self, bits):
            work.spend(DEAR if bits > SECOND else 0)
            return arb(1, 1e-8)

    result = searched(lambda k: Rough(Operation("rough")) <= 2 + real(k))
    assert 0.4999 < result.tightness.ratio <= 0.5


def test_a_large_equation_with_no_solution_is_doubtful_and_not_merely_slow():
    shift = matrix([[int(j == i + 1) for j in range(100)] for i in range(100)])
    result = SampledClaim("singular", lambda A: trace(lyap(A, eye(100))) <= 0, Details(), {"A": st.just(shift)}).check()
    assert result.verdict == "undecided" and "no unique solution" in result.message


@pytest.mark.thorough
def test_a_huge_determinant_is_refused_before_it_starts():
    result = searched(lambda k: det(kron(eye(30), eye(30) * sqrt(2))) >= k, most=0)
    assert result.verdict == "undecided" and "too slow" in result.message
