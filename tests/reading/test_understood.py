"""Only listed constructs give a general formula. The rest keeps Python's meaning, and the report names its line."""

import collections
import functools
import re
import runpy
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

from lticheck import Settings, best_constant, claim, eye, fact, matrix, norm, psd_leq, rank, real, sqrt, tanh
from lticheck.proofs import implies, total
from lticheck.reading import understood
from lticheck.reading.statement import read
from lticheck.search.certify.trials import Subject
from lticheck.search.ledger import Status
from lticheck.strategies import integers, matrices, reals

K = st.integers(0, 40)
THIRD = float.fromhex("0x1.5555555555555p-2")
BY_TOLERANCE = {0.1: 1, 0.5: 2}
Gains = collections.namedtuple("Gains", "low high")


@dataclass(frozen=True, slots=True)
class Limits:
    top: float


class Tank:
    def __init__(self):
        self.level = 0

    def fill(self):
        self.level += 1
        return self.level

    @property
    def next_level(self):
        return self.fill()


class Total:
    def __init__(self):
        self.value = 0

    def __iadd__(self, more):
        self.value += more
        return self


TANK = Tank()
GAINS, LIMITS, OPTIONS = Gains(0.5, 2), Limits(0.25), SimpleNamespace(scale=3)


def twice(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return 2 * function(*arguments, **keywords)

    return wrapper


@twice
def shifted(x: float, by: float = 0.5) -> float:
    return x + by


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def stepped(k):
    tank = Tank()
    [tank.fill() for _ in range(k)]
    return tank.level <= 30


def counted(k):
    count = 0

    def tick():
        nonlocal count
        count += 1
        return count

    return all(tick() <= 30 for _ in range(k))


def aliased(k):
    first = second = [1]
    second += [k]
    return sum(first) <= 30


def spent(k):
    pairs = zip([k], [1], strict=True)
    return sum(a for a, _ in pairs) - sum(a for a, _ in pairs) <= 30


def added_in_place(k):
    first = second = Total()
    second += k
    return first.value <= 30


def matching(k):
    match k / 2 > 15:
        case True:
            return False
    return True


def forgot_all(k):
    assume(i < 0 for i in range(30 - k))
    return k < 30


FALSE = {
    "a method with state": (stepped, "`Tank`"),
    "nonlocal": (counted, "`nonlocal`"),
    "a list changed through another name": (aliased, "changing `second` in place"),
    "an iterator used twice": (spent, "an iterator"),
    "an in-place operator of a class": (added_in_place, "`Total`"),
    "match": (matching, "`match`"),
    "a generator as a premise": (forgot_all, "an iterator"),
    "a symbol as a key": (lambda k: len({k: 1, 35: 2}) == 2, "a dictionary"),
    "a float as a key": (lambda k: BY_TOLERANCE.get(k / 350, 0) == 0, "`BY_TOLERANCE.get`"),
    "counting truths": (lambda k: [k / 2 > 15, k / 2 > 16].count(True) < 2, "`.count`"),
    "the size of a slice": (lambda k: len(matrix([[k] * 35]).T[:k, :]) == k, "the size of a slice"),
}


@pytest.mark.parametrize("name", FALSE)
def test_what_is_not_listed_runs_as_python_and_is_named(name, check):
    body, construct = FALSE[name]
    result = check(body, 1500, k=K)
    assert result.verdict in ("refuted", "suspect"), result.message
    assert result.unread.startswith(construct) and re.search(r"\(test_understood.py, line \d+\)$", result.unread)


@pytest.mark.parametrize(
    "body",
    [
        lambda x: GAINS.low * x <= GAINS.high * x + LIMITS.top * OPTIONS.scale,
        lambda x: shifted(x) >= x + 1,
        lambda x: fibonacci(10) * x >= 54 * x,
        lambda x: functools.reduce(lambda total, term: total + term**2, [x, 1 - x], 0) >= 0,
    ],
)
def test_helpers_and_records_without_side_effects_can_be_proved(body, check):
    result = check(body, x=reals(0, 1))
    assert (result.verdict, result.unread) == ("proved", "")


@pytest.mark.parametrize(
    "body",
    [
        lambda x: print(end="") or x**2 >= 0,
        lambda x: total(lambda i: assume(x > 0), 1, 2) >= 0,
        lambda x: TANK.next_level * x**2 >= 0,
        lambda x: rank(matrix([[THIRD, 1], [1, 3]])) * x**2 >= 2 * x**2,
    ],
)
def test_a_true_body_outside_the_list_is_never_proved(body, check):
    result = check(body, x=reals(0, 1))
    assert result.verdict == "passed" and result.unread


def test_an_index_from_the_end_keeps_its_meaning(check):
    assert check(lambda A: norm(A[-3:, :]) == norm(A), A=matrices((1, 3))).verdict == "passed"
    assert check(lambda A, k: A[k - 1, 0] == A[1 - k, 0], A=matrices(2), k=st.integers(0, 1)).verdict == "passed"


def as_list(value):
    return [value] if isinstance(value, float) else []


def root_or_nothing(x):
    try:
        return x.hex()
    except AttributeError:
        return None


@pytest.mark.parametrize(
    "body",
    [
        lambda x: len(as_list(x)) == 1,
        lambda x: type(x) is float,
        lambda x: "/" not in str(x) and str(x).count("/") == 0,
        lambda x: root_or_nothing(x) is not None,
    ],
)
def test_a_look_at_a_number_as_an_object_never_refutes(body, check):
    assert check(body, x=st.floats(0, 1)).verdict in ("passed", "undecided")


def test_a_value_that_does_not_exist_is_not_finite(check):
    assert check(lambda x: np.isfinite(np.log(x)), x=reals(-1, 1)).verdict == "refuted"
    assert check(lambda x: not np.isfinite(np.log(x)) or x > 0, x=reals(-1, 1)).verdict == "passed"


def test_a_failure_that_does_not_recur_is_no_counterexample(check):
    seen = set()
    result = check(lambda k: k in seen or seen.add(k) is not None, k=K)
    assert (result.verdict, "run again" in result.message) == ("undecided", True)


def loaded(tmp_path, text):
    header = "import math\nfrom lticheck import claim\nfrom lticheck.strategies import reals\n"
    (path := tmp_path / "constants.py").write_text(header + text)
    return runpy.run_path(str(path))


@pytest.mark.parametrize(
    ("lines", "exact"),
    [
        ("a = 0.999\nC = 1 - a", "1/1000"),
        ("a, b = 0.1, 0.2\nS = a + b\nC = math.sqrt(S * S)", "3/10"),
        ("a = 0.25\nC = 1 + a\na = 0.5", "5/4"),
        ("a = 1e-17\nC = 1 + a\na = 1e-18", "1"),
        ("a = 0.25\nC = 1 + a\nC += 1", "9/4"),
        ("a = 0.25\nC = 1 + a\nglobals()['a'] = 0.25000001", "5/4"),
        ("for a in (0.25, 0.5):\n    pass\nC = 1 + a", "3/2"),
    ],
)
@pytest.mark.parametrize("body", ["return x * C == x * real(exact)", "return id(x) and x * C == x * real(exact)"])
def test_a_constant_is_recomputed_only_from_what_made_it(lines, exact, body, tmp_path, check):
    names = loaded(tmp_path, f"from lticheck import real\nexact = {exact!r}\n{lines}\ndef body(x):\n    {body}")
    assert check(names["body"], x=reals(1, 2)).verdict.holds


def test_the_formula_is_read_again_for_each_check():
    bound = 1
    made = claim("bounded", x=reals(0, 1))(lambda x: x <= bound)
    assert made.check().verdict == "proved"
    bound = 0.5
    assert made.check().verdict == "refuted"
    bound = 4
    assert best_constant(made, Settings(seconds=0.2)).tightness.ratio == pytest.approx(0.25)


@pytest.mark.parametrize(
    "loop",
    [
        "made = []\nfor c in (0.5, 2):\n    made.append(claim('c', x=reals(0, 1))(lambda x: x <= c))",
        "made = [claim('c', x=reals(0, 1))(lambda x: x <= c) for c in (0.5, 2)]",
        "def make():\n    return claim('c', x=reals(0, 1))(lambda x: x <= top())\ndef top():\n    return c\n"
        "made = []\nfor half in (0.25, 1):\n    c = 2 * half\n    made.append(make())",
    ],
)
def test_claims_that_would_all_see_a_loops_last_value_say_so(loop, tmp_path):
    first, last = (made.check() for made in loaded(tmp_path, loop)["made"])
    assert (first.verdict, last.verdict) == ("undecided", "proved")
    assert "c = 0.5" in first.message and "c=c" in first.message


def test_a_default_binds_the_loops_value():
    made = [claim("c", x=reals(0, 1))(lambda x, c=c: x <= c) for c in (0.5, 2)]
    assert [each.check().verdict for each in made] == ["refuted", "proved"]


@pytest.mark.parametrize(
    "misread",
    [lambda k: sqrt(k) <= 2 * k, lambda k: sqrt(k) <= (k if k < 50 else 2 * k), lambda k: sqrt(k) + 1 <= k + 1],
)
def test_a_formula_with_other_values_than_the_body_is_dropped_though_both_hold(misread):
    sources = {"k": integers(1, search_to=400)}
    made = claim("misread", examples=400, **sources)(lambda k: sqrt(k) <= real(k))
    made.subject = Subject(made.body, sources, read(misread, sources))
    made.search(ledger := made.ledger(Settings()))
    assert made.subject.statement is None and Status.VIOLATED not in ledger.first


def test_the_manual_has_the_whole_list():
    text = (Path(__file__).parents[2] / "docs" / "claims.md").read_text()
    table = text[text.index("### What a formula can hold") :].split("\n#")[0]
    foreign = understood.FUNCTIONS
    names = {function.__name__ for function in foreign if "lticheck" not in getattr(function, "__module__", "")}
    names |= {name for listed in understood.ATTRIBUTES.values() for name in listed.split()}
    assert {name for name in names - {"absolute"} if not re.search(rf"\b{name}\b", table)} == set()


def test_the_words_of_proofs_take_a_matrixs_size(check):
    result = check(lambda A: implies(norm(A) <= 1, psd_leq(A.T @ A, eye(len(A)))) and tanh(norm(A)) < 2, A=matrices())
    assert (result.verdict, result.unread) == ("passed", "")


def test_a_fact_is_read_from_the_same_list():
    @fact("stepped")
    def with_state(k: int):
        tank = Tank()
        return sum(tank.fill() for _ in range(k)) <= abs(k)

    result = with_state.check()
    assert (result.verdict, "`Tank`" in result.message) == ("error", True)
