"""Files as users save them yield their claims, or a message that names the cause."""

import json
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

from lticheck.claims.discovery import bundled, bundled_modules, select
from lticheck.claims.loading import run_module
from lticheck.errors import InputError


def holding(id):
    return f'@claim("{id}", k=small)\ndef bound(k):\n    return k <= 30\n'


def ids(*targets):
    return list(select(targets).entries)


@pytest.fixture
def verdicts(run_cli):
    def check(*targets):
        outcome = run_cli("check", *targets, "--jobs", 1, "--json", "out.json")
        return outcome, {claim["id"]: claim["verdict"] for claim in json.loads(Path("out.json").read_text())["claims"]}

    return check


def test_no_claim_is_lost_to_a_reused_name_a_loop_or_a_list(write_claims):
    loop = "for n in (1, 2):\n    @claim(f'loop:{n}', k=small)\n    def bound(k): return k < 99\n"
    listed = "more = []\nmore.append(claim('listed', k=small)(lambda k: k < 99))\n"
    write_claims(holding("first") + holding("second") + loop + listed + "bound = None\n")
    assert ids("claims.py") == ["first", "second", "loop:1", "loop:2", "listed"]


@pytest.mark.thorough
def test_a_byte_order_mark_crlf_future_imports_and_dataclasses_load(write_claims, verdicts):
    path = write_claims(
        """
        @dataclass
        class Limit:
            value: NotYetDefined = 30

        @claim("σ-bound", k=small)
        def bound(k: Unknown):
            return k <= Limit().value

        if __name__ == "__main__":
            raise SystemExit
        """
    )
    source = "from __future__ import annotations\nfrom dataclasses import dataclass\n" + path.read_text("utf-8")
    path.write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert verdicts("claims.py")[1] in ({"σ-bound": "passed"}, {"σ-bound": "proved"})


@pytest.mark.thorough
def test_namesakes_in_two_folders_keep_their_own_helpers_and_nothing_is_left_behind(write_claims, verdicts, tmp_path):
    for folder, limit in ("a", 30), ("b", 5):
        write_claims(f"LIMIT = {limit}", f"{folder}/limits.py")
        write_claims("SLACK = 0", f"{folder}/late/slack.py")
        body = "def bound(k):\n    from late.slack import SLACK\n    return k <= limits.LIMIT + SLACK"
        write_claims(f"import limits\n@claim('{folder}', k=small)\n{body}", f"{folder}/claims.py")
    found = verdicts("a/claims.py", "b")[1]
    assert found["a"] in ("passed", "proved") and found["b"] == "refuted"
    assert [path.name for path in tmp_path.rglob("*") if path.name.startswith((".", "__"))] == []


def test_a_package_imports_relatively_and_an_imported_claim_counts_once(write_claims):
    write_claims("", "work/__init__.py")
    write_claims(holding("base"), "work/base.py")
    write_claims("from .base import bound as base\n" + holding("derived"), "work/derived.py")
    found = select(["work", "work/base.py"])
    assert (list(found.entries), found.problems) == (["base", "derived"], [])
    assert ids("work/derived.py") == ["derived"]


def test_a_folder_runs_only_the_files_that_lead_to_lticheck(write_claims, tmp_path):
    write_claims("def make(id): return claim(id, k=small)(lambda k: k < 99)", "factory.py")
    (tmp_path / "uses_factory.py").write_text("from factory import make\nmade = make('made')")
    (tmp_path / "plot.py").write_text("raise SystemExit")
    write_claims(holding("installed"), "env/lib/module.py")
    (tmp_path / "env/pyvenv.cfg").touch()
    found = select(["."])
    assert (list(found.entries), found.problems) == (["made"], [])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"import lticheck\ndef broken(:\n", "syntax error in line 2"),
        (b"import lticheck\nimport not_installed\n", "No module named 'not_installed' (bad.py, line 2)"),
        (b"import lticheck, pytest\npytest.importorskip('not_installed')\n", "not_installed"),
        (b"import lticheck\nraise SystemExit(0)\n", "SystemExit"),
        ("import lticheck".encode("utf-16"), "UTF-16"),
        (b"import lticheck\n", "no claim is declared"),
    ],
)
def test_a_bad_file_is_named_and_costs_no_other_results(write_claims, verdicts, source, cause):
    write_claims(holding("good"))
    Path("bad.py").write_bytes(source)
    outcome, found = verdicts("bad.py", "claims.py")
    assert (outcome.exit_code, found) == (2, {"good": "proved"})
    assert outcome.stderr.startswith("Error: bad.py: ") and cause in outcome.stderr
    assert len(outcome.stderr.splitlines()) == 1


def test_a_faulty_declaration_costs_only_itself(write_claims, verdicts):
    write_claims(holding("before") + "@claim('odd', expect='true', k=small)\ndef odd(k): ...\n" + holding("after"))
    outcome, found = verdicts("claims.py")
    assert (outcome.exit_code, list(found)) == (2, ["before", "after"])
    assert "expect='true' is not one of" in outcome.stderr and "line 8" in outcome.stderr


@pytest.mark.thorough
def test_a_duplicate_id_is_named(write_claims, verdicts):
    write_claims(holding("same"))
    write_claims(holding("same"), "copy.py")
    outcome, _ = verdicts(".")
    assert outcome.exit_code == 2
    assert "copy.py: the id 'same' is already taken in claims.py" in outcome.stderr


def test_an_id_selects_its_parts_and_mixes_with_paths(write_claims):
    write_claims("".join(map(holding, ["mine", "mine:part", "mine-2", "corollary-C.1"])))
    assert ids("claims.py", "mine") == ["mine", "mine:part"]
    assert ids("lemma-1:k-zero", "claims.py") == ["mine", "mine:part", "mine-2", "corollary-C.1", "lemma-1:k-zero"]
    assert not select(["claims.py", "corollary-C.1"]).entries["corollary-C.1"].bundled
    assert {"lemma-G.1:input", "lemma-G.1:coupling"} < set(ids("lemma-G.1"))


def test_a_folder_named_after_a_claim_does_not_hide_it(write_claims):
    Path("lemma-1").mkdir()
    assert "lemma-1" in ids("lemma-1")


@pytest.mark.parametrize(
    ("target", "message"),
    [("Lemma-g1", "Did you mean lemma-G.1"), ("gone.py", "there is no file gone.py"), ("a.txt", "not a Python file")],
)
def test_an_unknown_target_is_refused(write_claims, target, message):
    Path("a.txt").touch()
    with pytest.raises(InputError, match=message):
        select([target])


@pytest.mark.thorough
def test_the_paper_loses_no_claim_and_refers_only_to_claims_that_exist():
    paper = bundled()
    assert paper.problems == []
    for name in bundled_modules():
        twin = ModuleType(name)
        twin.__file__ = import_module(name).__file__
        assert {item.id for item in run_module(twin).items} <= paper.entries.keys()
    details = [entry.item.details for entry in paper.entries.values()]
    assert {id for detail in details for id in (*detail.uses, *detail.repair)} <= paper.entries.keys()


def test_a_file_of_the_paper_is_imported_under_its_package_name():
    entry = select([import_module("lticheck.properties.lemma_1").__file__]).entries["lemma-1"]
    assert entry.item is bundled().entries["lemma-1"].item
