"""A Dask cluster checks the user's files as they are now, and needs no shared disk."""

import json
import os
import shutil
from pathlib import Path

import pytest

from lticheck.claims.discovery import select
from lticheck.claims.shipping import Parcel
from lticheck.errors import InputError

HOLDING = ["passed", "proved"]
BOUND = """
from pathlib import Path
from helper import LIMIT

@claim("bound", k=small)
def bound(k):
    from tools.late import SLACK
    stored = int((Path(__file__).parent / "data" / "limit.txt").read_text())
    return real(k) <= min({}, LIMIT, SLACK, stored)
"""


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path_factory.mktemp("dask"))}
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, scheduler_kwargs=quiet, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def project(write_claims):
    def write(own=30, helper=30, late=30, data=30):
        write_claims(BOUND.format(own), "project/claims.py")
        files = {"helper.py": f"LIMIT = {helper}", "tools/late.py": f"SLACK = {late}", "data/limit.txt": str(data)}
        for name, text in files.items():
            Path("project", name).parent.mkdir(exist_ok=True)
            Path("project", name).write_text(text)

    return write


@pytest.fixture
def check(run_cli, scheduler):
    def claims(*arguments):
        run_cli("check", *arguments, "--json", "out.json", "--scheduler", scheduler)
        return json.loads(Path("out.json").read_text())["claims"]

    return claims


@pytest.mark.thorough
def test_each_edit_is_seen(project, check):
    for edit in ({}, {"own": 20}, {"helper": 20}, {"late": 20}, {"data": 20}, {}):
        project(**edit)
        assert check("project/claims.py")[0]["verdict"] in (["refuted"] if edit else HOLDING)


@pytest.mark.thorough
def test_workers_need_not_see_the_files(project, check, monkeypatch):
    def pack_and_remove(entries):
        parcel = Parcel(entries)
        shutil.rmtree("project")
        return parcel

    project()
    monkeypatch.setattr("lticheck.runner.Parcel", pack_and_remove)
    assert check("project/claims.py")[0]["verdict"] in HOLDING


def test_only_what_the_claims_name_is_sent(project):
    project()
    for name in ("project/notes.txt", "project/other.py", "project/data/.hidden", "private.csv"):
        Path(name).touch()
    sent = {os.path.relpath(path, "project") for path in Parcel(select(["project/claims.py"]).claims).files}
    assert sent == set(map(os.path.normpath, ["claims.py", "helper.py", "tools/late.py", "data/limit.txt"]))


@pytest.mark.thorough
def test_a_claim_that_hangs_or_exits_costs_no_other(write_claims, check):
    bodies = {"hangs": "while True: pass", "exits": "import os; os._exit(0)", "holds": "return k <= 30"}
    write_claims("".join(f"@claim('{id}', k=small)\ndef f(k):\n    {body}\n" for id, body in bodies.items()))
    hangs, exits, holds, paper = check("claims.py", "lemma-1:k-zero", "--time", 0.2)
    assert "did not end" in hangs["message"] and "claims.py, line 7" in hangs["message"]
    assert "exit status 0" in exits["message"]
    assert (holds["verdict"], paper["as_expected"]) == ("proved", True)


@pytest.mark.thorough
def test_a_module_on_a_path_that_the_file_adds_is_sent(write_claims, run_cli, monkeypatch, tmp_path):
    def pack(entries):
        raise InputError(" ".join(sorted(path.name for path in Parcel(entries).files)))

    write_claims("LIMIT = 30", "library/limits.py")
    claims = "from limits import LIMIT\nbound = claim('bound', k=small)(lambda k: k <= LIMIT)"
    write_claims(f"import sys\nsys.path.append({str(tmp_path / 'library')!r})\n{claims}", "project/claims.py")
    monkeypatch.setattr("lticheck.runner.Parcel", pack)
    assert "claims.py limits.py" in run_cli("check", "project/claims.py", "--scheduler", "unused").stderr
