"""lticheck works where nothing can be cached, and beside any Hypothesis in the declared range."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lticheck import claim, norm
from lticheck.strategies import matrices

ROOT = Path(__file__).parent.parent

UNCACHED = """
import numba.core.caching
def refuse(self):
    raise PermissionError("read-only")
# Every folder that Numba considers is tested by this method. Permissions would not bind the superuser.
for kind in vars(numba.core.caching).values():
    if isinstance(kind, type) and "ensure_cache_path" in vars(kind):
        kind.ensure_cache_path = refuse

from lticheck import System, distance_to_uncontrollability, estimation_errors
assert 0.86 < distance_to_uncontrollability([[0, 1], [0, 0]], [[0], [1]]) < 0.87
assert estimation_errors(System([[0.5]], [[1]]), 20, trials=4).shape == (4,)
"""
GIVEN = """
from hypothesis import given, settings, strategies as st
from lticheck import distance_to_uncontrollability
from lticheck.strategies import systems
import sys

@settings(max_examples=3, database=None, deadline=None)
@given({})
def test_the_solver_is_loaded_before_the_first_example(value):
    assert "lticheck.control.distance" in sys.modules

if __name__ == "__main__":
    test_the_solver_is_loaded_before_the_first_example()
"""


@pytest.mark.thorough
def test_a_distance_and_a_simulation_need_no_folder_to_write_to():
    done = subprocess.run([sys.executable, "-c", UNCACHED], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.thorough
def test_a_refutation_needs_no_home(write_claims):
    write_claims("@claim('false', expect='refuted', s=st.text())\ndef false(s): return len(s) < 3")
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LTICHECK_HOME"], str(Path("claims.py", "home").absolute()))
    assert subprocess.run([sys.executable, "-m", "lticheck", "check", "."], env=os.environ | nowhere).returncode == 0
    assert os.listdir() == ["claims.py"]


@pytest.mark.thorough
@pytest.mark.parametrize(("strategy", "runner"), [("systems(n=2)", []), ("st.none()", ["-m", "pytest"])])
def test_loading_the_solver_does_not_count_against_a_deadline_of_hypothesis(tmp_path, strategy, runner):
    (tmp_path / "test_given.py").write_text(GIVEN.format(strategy))
    assert subprocess.run([sys.executable, *runner, "test_given.py"], cwd=tmp_path).returncode == 0


def test_ten_minor_versions_are_allowed_and_one_module_has_their_internals():
    dependencies = " ".join(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    least, beyond = map(int, re.search(r"hypothesis>=6\.(\d+),<6\.(\d+)", dependencies).groups())
    assert beyond - least >= 10
    private = re.compile(r"hypothesis\.(internal|control|configuration|strategies\._internal)")
    users = [path.name for path in (ROOT / "src").rglob("*.py") if private.search(path.read_text("utf-8"))]
    assert users == ["hypothesis_internals.py"]


@pytest.mark.parametrize(
    ("strategy", "statement", "witness"),
    [
        (st.integers(0, 999).filter(lambda k: k != 499), lambda x: x < 499, "x = 500"),
        (st.floats(0, 9), lambda x: x < 9, "x = real(9)"),
        (st.lists(st.booleans()), lambda x: sum(x) < 2, "x = [True, True]"),
        (st.text("a"), lambda x: len(x) < 1, "x = 'a"),
        (st.binary(), lambda x: not x, "x = b"),
        (st.sampled_from([1, 2]) | st.just(3), lambda x: assume(x > 1) and x < 3, "x = 3"),
        (arrays(float, (1, 1), elements=st.floats(0, 2)), lambda x: norm(x) < 2, "x = matrix([[2]])"),
        (matrices(1).flatmap(st.just), lambda x: norm(x) > 0, "x = matrix([[0]])"),
    ],
)
def test_each_kind_of_draw_is_searched_and_shrunk(strategy, statement, witness):
    assert witness in claim(f"drawn {witness}", x=strategy)(statement).check().counterexample.python
