"""What release 0.1.0 documented and stored still works. Never regenerate the files beside this one."""

import runpy
from pathlib import Path

import pytest
from hypothesis import strategies as st

from lticheck import claim, norm
from lticheck.search import store
from lticheck.strategies import systems

RELEASE = Path(__file__).with_name("0.1.0")
UPGRADES = {
    'result.verdict == "proved" and list(result.facts)': 'result.verdict == "conditional" and list(result.facts)',
    'doubling.check().verdict == "refuted"': 'doubling.check().verdict == "undecided"',
    'result.verdict == "passed"': 'result.verdict == "proved"',
}
"""The verdicts that the changelog lists as changed."""


@pytest.mark.thorough
@pytest.mark.parametrize("page", sorted(RELEASE.glob("*.py.txt")), ids=lambda page: page.name)
def test_the_programs_of_its_manual_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = page.read_text()
    for before, after in UPGRADES.items():
        code = code.replace(before, after)
    (script := tmp_path / "page.py").write_text(code)
    runpy.run_path(str(script))


def test_a_stored_counterexample_refutes_without_a_search():
    @claim("stored", S=systems(n=2), k=st.integers(1, 10**6), x=st.floats(0, 1))
    def body(S, k, x):
        return (norm(S.A**k) <= 700 + x) | (k < 1000)

    path = store._path(f"{__file__} stored")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((RELEASE / "counterexample.json").read_bytes())
    result = body.check()
    assert (result.verdict, result.examples) == ("refuted", 1)
