"""Each claim is one pytest item."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from lticheck.claims.discovery import bundled

CLAIMS = """
@claim("bound:true", k=small)
def bound(k):
    return k <= 30

@claim("bound:false", k=st.integers(0, 10**6))
def bound(k):
    return real(k) <= 900_000

@claim("known", expect="refuted", k=small)
def known(k):
    return k <= 7

def test_plain():
    assert known.id == "known"
"""
LOGGED = """
@claim("logged", examples=40, k=st.integers(0, 10**9))
def logged(k):
    with open("log", "a") as log:
        print(k, file=log)
    return k >= 0
"""


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(command, capture_output=True, text=True, timeout=200, env=environment).stdout


@pytest.mark.thorough
def test_a_test_file_runs_under_xdist_and_a_failure_shows_the_witness(write_claims):
    write_claims(CLAIMS, "test_claims.py")
    output = run_pytest("-n", "2")
    assert "1 failed, 3 passed" in output
    assert "k = 900001" in output and "k = 900001 exceeds 900000" in output and "test_claims.py::bound:false" in output
    assert os.listdir() == ["test_claims.py"]
    summary = " ".join(output.partition("lticheck results")[2].split())
    assert "bound:false false ! A certified counterexample. known false A certified" in summary
    assert "2 refuted" in summary and "False: bound:false, known." in summary


@pytest.mark.thorough
def test_the_summary_names_the_papers_results_and_keeps_namesakes_apart(write_claims):
    for name, limit in (("test_a.py", 30), ("test_b.py", 7)):
        write_claims(f"own = claim('lemma-G.4', k=small)(lambda k: k <= {limit})", name)
    output = run_pytest(".", "--pyargs", "lticheck.properties.lemma_g4", "-k", "G.4 and not G.4:")
    rows = [line.split("  ")[0] for line in output.partition("lticheck results")[2].splitlines()]
    assert [row for row in rows if row.endswith("G.4")][:3] == ["lemma-G.4", "test_b.py::lemma-G.4", "Lemma G.4"]


@pytest.mark.thorough
def test_a_named_file_is_selected_by_id_and_searched_as_on_the_command_line(write_claims, run_cli):
    write_claims(LOGGED + CLAIMS)
    assert "1 passed, 4 deselected" in run_pytest(
        "claims.py", "-k", "logged", "--lticheck-seed", "7", "--lticheck-fresh"
    )
    under_pytest = Path("log").read_text()
    Path("log").unlink()
    run_cli("check", "claims.py", "logged", "--seed", 7, "--fresh", "--json", "out.json")
    assert json.loads(Path("out.json").read_text())["claims"][0]["verdict"] == "passed"
    assert Path("log").read_text().split()[:5] == under_pytest.split()[:5]


@pytest.mark.thorough
def test_every_claim_of_the_paper_is_one_item(write_claims):
    output = run_pytest("--collect-only", "--pyargs", "lticheck.properties", "lticheck.symbolic")
    collected = [line.partition("::")[2] for line in output.splitlines() if "::" in line]
    assert sorted(collected) == sorted(entry.id for entry in bundled().claims)


CLASSES = """
class TestBounds:
    @claim("in-class", k=small)
    def bound(k):
        return k <= 7

    def test_method(self):
        assert self.bound.id == "in-class"

    class Nested:
        @staticmethod
        @claim("nested", k=small)
        def bound(k):
            return k <= 30

class Plain:
    listed = [claim("listed", k=small)(lambda k: k <= 30)]
"""


@pytest.mark.thorough
def test_claims_in_classes_are_collected(write_claims, run_cli):
    write_claims(CLASSES, "test_claims.py")
    assert "1 failed, 3 passed" in run_pytest()
    output = run_pytest("test_claims.py::TestBounds")
    assert "1 failed, 2 passed" in output and "test_claims.py::TestBounds::in-class" in output
    assert run_cli("check", "test_claims.py", "--list").stdout.split() == ["in-class", "nested", "listed"]


@pytest.mark.thorough
def test_a_claim_that_hangs_or_exits_fails_alone(write_claims):
    faulty = "@claim('exits', k=small)\ndef a(k): os._exit(0)\n@claim('hangs', k=small)\ndef b(k): time.sleep(999)\n"
    write_claims("import os, time\n" + faulty + LOGGED, "test_claims.py")
    output = run_pytest("--lticheck-time", "0.2")
    assert "2 failed, 1 passed" in output and "exit status 0" in output and "did not end" in output


@pytest.mark.parametrize("folder", [".", "properties", "symbolic"])
def test_other_projects_do_not_pay_for_the_plugin(write_claims, folder):
    Path(folder).mkdir(exist_ok=True)
    heavy = {"flint", "numpy", "lticheck.claims"}
    Path(folder, "test_other.py").write_text(f"import sys\ndef test_light(): assert not {heavy} & set(sys.modules)")
    assert "1 passed" in run_pytest()
