"""`lticheck check`, from its arguments to its exit status."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from lticheck import norm, spectral_radius
from lticheck.cli import COMMANDS

FALSE = """
@claim("radius", A=matrices((1, 3)))
def radius(A):
    "The norm is at most twice the spectral radius."
    return norm(A) <= 2 * spectral_radius(A)
"""
TRUE = """
@claim("square", k=small)
def square(k):
    return real(k) ** 2 <= 40 * k + 1
"""
LTICHECK = [sys.executable, "-m", "lticheck"]


def saved():
    return json.loads(Path("out.json").read_text())


@pytest.mark.thorough
def test_a_refutation_is_printed_in_full_and_fails_the_run(write_claims, run_cli):
    write_claims(FALSE + TRUE)
    outcome = run_cli("check", "claims.py", "--json", "out.json", "--seed", 3, "--all")
    assert outcome.exit_code == 1
    assert (saved()["format"], saved()["settings"]["seed"]) == (1, 3)
    false, true = saved()["claims"]
    assert (false["verdict"], false["as_expected"], true["verdict"]) == ("refuted", False, "proved")
    assert true["undecided"] == 0 and true["seconds"] > 0
    witness, rebuilt = false["counterexample"], {}
    exec(witness["python"], rebuilt)
    assert norm(rebuilt["A"]) > 2 * spectral_radius(rebuilt["A"])
    assert "‖A‖ = 1 exceeds 2·ϱ(A) = 0" in outcome.stdout
    for text in (*witness["python"].splitlines(), witness["latex"], *witness["matlab"].splitlines()):
        assert text in outcome.stdout
    figures = [str(true[key]) for key in ("id", "verdict", "evidence", "examples", "screened", "ties", "undecided")]
    assert outcome.stdout.splitlines()[6].split()[:8] == [*figures, "0.7493"] and true["examples"] > 0


def test_an_expected_refutation_succeeds_and_an_unchecked_statement_is_listed(write_claims, run_cli):
    write_claims(
        FALSE.replace("A=", "expect='refuted', A=") + "cited = unchecked('cited', 'A fact.', reason='Imported.')"
    )
    outcome = run_cli("check", "claims.py", "--json", "out.json")
    assert outcome.exit_code == 0
    assert "cited not checked Imported." in " ".join(outcome.stdout.split())
    assert [[item["id"] for item in saved()[key]] for key in ("claims", "unchecked")] == [["radius"], ["cited"]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("raise KeyError('gone')", "KeyError: 'gone' (claims.py, line 7)"),
        ("norm(k) <= 1", "return"),
        ("return norm(eye(2) @ eye(3)) <= k", "mismatched shapes"),
        ("import math; return real(k) <= math.nan", "nan"),
        ("import pytest; pytest.fail('stop')", "stop"),
    ],
)
def test_a_broken_claim_names_its_cause_and_costs_no_other(write_claims, run_cli, body, cause):
    write_claims(f"@claim('broken', k=small)\ndef broken(k):\n    {body}\n{TRUE}")
    outcome = run_cli("check", "claims.py", "--json", "out.json", "--jobs", 1)
    broken, good = saved()["claims"]
    assert (outcome.exit_code, broken["verdict"], good["verdict"]) == (1, "error", "proved")
    assert cause.lower() in broken["message"].lower()
    assert "Traceback" not in outcome.output


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("death", "cause", "jobs"),
    [("os._exit(0)", "exit status 0", "1"), ("os._exit(3)", "exit status 3", "2"), ("os.abort()", "Abort", "1")],
)
def test_a_claim_that_kills_its_worker_is_an_error(write_claims, death, cause, jobs):
    late = f"import os\n@claim('fatal', x=reals(0, 99))\ndef fatal(x): return next(count) < 200 or {death}\n"
    write_claims("count = iter(range(10**6))\n" + late + TRUE)
    done = subprocess.run([*LTICHECK, "check", "claims.py", "--json", "out.json", "--jobs", jobs], capture_output=True)
    fatal, good = saved()["claims"]
    assert (done.returncode, done.stderr, fatal["verdict"], good["verdict"]) == (1, b"", "error", "proved")
    assert cause in fatal["message"] and "with x = real(" in fatal["message"]


@pytest.mark.thorough
@pytest.mark.parametrize("failing", ["--json", "--markdown", "--html"])
def test_an_output_that_fails_costs_no_other(write_claims, run_cli, failing):
    write_claims("import os\nos.mkdir('taken')\n" + TRUE)
    names = {"--json": "out.json", "--markdown": "out.md", "--html": "out.html"} | {failing: "taken"}
    outcome = run_cli("check", "claims.py", *(word for pair in names.items() for word in pair))
    assert (outcome.exit_code, "proved" in outcome.stdout) == (2, True)
    assert "cannot write" in outcome.stderr and "taken" in outcome.stderr
    assert all("square" in Path(name).read_text() for name in names.values() if name != "taken")


@pytest.mark.thorough
def test_a_file_that_did_not_load_fails_the_run_and_costs_no_other(write_claims, run_cli):
    outcome = run_cli("check", write_claims(TRUE), write_claims("1 / 0", "broken.py"))
    assert "1 proved" in outcome.stdout and outcome.exit_code == 2


@pytest.mark.thorough
@pytest.mark.parametrize("jobs", [1, 2])
def test_prints_and_control_characters_stay_out_of_the_table(write_claims, run_cli, jobs):
    write_claims(
        "print('loading')\n@claim('[red]', k=small)\ndef loud(k): print('noise\\x1b[2J'); return k < 99\n" + TRUE
    )
    outcome = run_cli("check", "claims.py", "--jobs", jobs)
    assert "noise" not in outcome.stdout and "loading" not in outcome.stdout and "\x1b" not in outcome.output
    assert "[red]" in outcome.stdout
    assert outcome.stderr.count(r"printed: noise\x1b[2J") == 5


@pytest.mark.parametrize(
    "options",
    [
        "--time 0",
        "--time nan",
        "--time inf",
        "--seed -1",
        "--jobs 0",
        "--json .",
        "--json claims.py",
        "--html claims.py/report.html",
        "--certificates claims.py",
        "--json same --html ./same",
        "--list --json out.json",
    ],
)
def test_a_bad_option_is_refused_before_any_work(write_claims, run_cli, options):
    write_claims("open('loaded', 'w').close()\n" + TRUE)
    assert run_cli("check", "claims.py", *options.split()).exit_code == 2
    assert os.listdir() == ["claims.py"]


@pytest.mark.thorough
def test_each_counterexample_gets_a_certificate_of_its_own_that_verifies(write_claims, run_cli):
    ids = ["../up", "Twin", "twin", "a:b", "a_b", "x" * 300]
    write_claims(f"claims = [claim(id, k=small)(lambda k: real(k) <= 7) for id in {ids}]")
    run_cli("check", "claims.py", "--certificates", "new/folder", "--jobs", 1)
    files = list(Path().rglob("*.json"))
    assert {file.parent for file in files} == {Path("new/folder")}
    assert len({file.name.lower() for file in files}) == len(ids)
    assert run_cli("verify", *files).exit_code == 0


@pytest.mark.thorough
def test_a_cheap_claim_loads_nothing_heavy_leaves_nothing_and_prints_in_any_encoding(write_claims):
    command = [sys.executable, "-X", "importtime", "-m", "lticheck", "check", "lemma-1:k-zero"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, os.listdir()) == (0, [])
    assert "lticheck.runner" in imported and not imported & {"sympy", "numba", "matplotlib", "jinja2"}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example(run_cli, name):
    assert f"lticheck {name}" in " ".join(run_cli(name, "--help").stdout.partition("Example")[2].split())


@pytest.mark.thorough
@pytest.mark.parametrize("targets", [["z_proofs.py"], ["."], ["z_proofs.py", "statements.py"]])
def test_a_proof_may_stand_in_another_file(write_claims, run_cli, targets):
    write_claims('@claim("square", k=small)\ndef square(k):\n    return exp(k) >= 1 + k\n', "statements.py")
    Path("statements.py").write_text("from lticheck import exp\n" + Path("statements.py").read_text())
    write_claims(
        """
        from lticheck.proofs.textbook import exp_tangent
        from statements import square

        @square.proof
        def steps(d, k):
            return d.qed(by=exp_tangent(k))
        """,
        "z_proofs.py",
    )
    assert run_cli("check", *targets, "--json", "out.json").exit_code == 0
    assert [(claim["id"], claim["verdict"]) for claim in saved()["claims"]] == [("square", "proved")]
