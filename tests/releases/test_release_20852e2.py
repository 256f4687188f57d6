"""What commit 20852e2 documented and stored still works. Never regenerate the files beside this one."""

import runpy
import shutil
from pathlib import Path

import pytest
from lticheck.properties.experiments import FIGURES

from lticheck.statistics.sweeps import Sweep

RELEASE = Path(__file__).with_name("20852e2")
STORED = RELEASE / "stored"
NOW_PROVED = ("result", "lqr_is_optimal.check()")
"""Two claims that only passed. The changelog has the step."""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LTICHECK_HOME", str(tmp_path))


@pytest.mark.thorough
@pytest.mark.parametrize("page", sorted(RELEASE.glob("*.py.txt")), ids=lambda page: page.name)
def test_the_programs_of_its_manual_run(page):
    code = page.read_text(encoding="utf-8")
    for result in NOW_PROVED:
        code = code.replace(f'{result}.verdict == "passed"', f'{result}.verdict == "proved"')
    Path("page.py").write_text(code, encoding="utf-8")
    runpy.run_path("page.py", run_name="__main__")


def test_the_commands_of_its_readme_run(run_cli):
    shutil.copy(RELEASE / "readme.py.txt", "mine.py")
    checked = run_cli("check", "mine.py", "--certificates", "proofs")
    assert checked.exit_code == 1 and "square-transient: refuted" in checked.stdout
    assert run_cli("verify", "proofs").exit_code == 0
    assert "square-transient" in run_cli("constants", "mine.py", "--time", 0.2).stdout


@pytest.mark.parametrize("certificate", sorted(STORED.glob("certificates/*")), ids=lambda path: path.name)
def test_its_certificates_are_verified(certificate, run_cli):
    outcome = run_cli("verify", certificate)
    assert outcome.exit_code == 0 and "1 verified, 0 not verified" in outcome.stdout


def test_its_certificates_are_recognised_in_a_reused_folder(run_cli):
    shutil.copytree(STORED / "certificates", "folder")
    listed = ", ".join(f"unchecked({id!r}, 'Open.', reason='Hard.')" for id in ("proof", "refutation"))
    Path("claims.py").write_text(f"from lticheck import unchecked\nlisted = [{listed}]")
    run_cli("check", "claims.py", "--certificates", "folder")
    assert [path.name.partition("-")[0] for path in Path("folder").iterdir()] == ["stored"]


@pytest.mark.parametrize("name", ["refutation", "stored"])
def test_a_stored_counterexample_refutes_without_a_search(name):
    shutil.copytree(STORED / "counterexamples", "counterexamples")
    result = runpy.run_path(shutil.copy(STORED / "stored.py.txt", "stored.py"))[name].check()
    assert (result.verdict, result.examples) == ("refuted", 1)


def test_the_saved_points_of_a_figure_open():
    sweep = Sweep(FIGURES[:1], STORED / "points.json", trials=2, seed=0)
    assert [point.trials for point in sweep.results.values()] == [2] * 18
