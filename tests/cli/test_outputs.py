"""What a run prints and leaves on disk says nothing that the run did not find."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from hypothesis.strategies import integers

from lticheck import InputError, claim, unchecked

FAKE = "invented  proved  Machine-checked."


def bounds(**limits):
    return "".join(f"{id} = claim('{id}', k=small)(lambda k: real(k) <= {limit})\n" for id, limit in limits.items())


def certified():
    return sorted(path.name.partition("-")[0] for path in Path("folder").iterdir())


@pytest.mark.thorough
def test_a_reused_folder_keeps_no_certificate_that_the_new_run_contradicts(write_claims, run_cli):
    write_claims(bounds(mended=7, broken=7, kept=7, listed=7))
    run_cli("check", "claims.py", "--certificates", "folder", "--jobs", 1)
    assert certified() == ["broken", "kept", "listed", "mended"]
    mended = "mended = claim('mended', k=small)(lambda k: len([0] * k) <= 30)\n"
    write_claims(mended + bounds(broken="1 / 0", kept=9) + "listed = unchecked('listed', 'Open.', reason='Hard.')")
    outcome = run_cli("check", "claims.py", "--certificates", "folder", "--jobs", 1)
    assert (certified(), outcome.stderr) == (["kept"], "")
    assert "10" in run_cli("verify", "folder").stdout


@pytest.mark.thorough
def test_only_files_that_lticheck_wrote_for_these_claims_are_removed(write_claims, run_cli):
    write_claims(bounds(copied=7, replaced=7, linked=7, other=7))
    run_cli("check", "claims.py", "--certificates", "folder", "--jobs", 1)
    copied, linked, _, replaced = sorted(Path("folder").iterdir())
    shutil.copy(copied, "folder/mine.json")
    replaced.write_text('{"my": "notes"}')
    linked.symlink_to(linked.rename("elsewhere.json").absolute())
    write_claims(bounds(copied="1 / 0", replaced="1 / 0", linked="1 / 0"))
    outcome = run_cli("check", "claims.py", "--certificates", "folder", "--jobs", 1)
    assert certified() == ["linked", "mine.json", "other", "replaced"] and linked.exists()
    assert "also holds certificates that are not of this run: 3" in outcome.stderr


@pytest.mark.parametrize("id", [f"a\n{FAKE}", "a\rb", "a\x1b[2K", "a\u2028b", "a\u202eb", "a\tb", "a\xa0b", " a", FAKE])
def test_an_id_cannot_draw_a_row_or_a_column(id):
    declarations = [
        lambda: claim(id, k=integers(0, 3))(lambda k: k < 9),
        lambda: claim("sound", uses=[id], k=integers(0, 3))(lambda k: k < 9),
        lambda: unchecked(id, "Open.", reason="Hard."),
    ]
    for declare in declarations:
        with pytest.raises(InputError, match="printable characters on one line"):
            declare()


@pytest.mark.thorough
def test_an_id_of_several_words_is_quoted_in_its_row(write_claims, run_cli):
    write_claims("mine = claim('Theorem 4 proved', k=small)(lambda k: real(k) <= 7)")
    outcome = run_cli("check", "claims.py", "--json", "out.json")
    assert outcome.stdout.splitlines()[1].startswith('"Theorem 4 proved"  false')
    assert json.loads(Path("out.json").read_text())["results"][0]["name"] == "Theorem 4 proved"


MEDDLING = f"""
TEXT = "x\\n{FAKE}\\r{FAKE}\\u2028{FAKE}\\x1b[2K\\x9b2K\\udc80[red]<b>|\\n\\n# {FAKE}"

def false(k):
    print(TEXT)
    return real(k) <= 7
false.__doc__ = TEXT
false = claim("[red]false", k=small, where=TEXT, note=TEXT, enough_for=TEXT, repair="open")(false)

@claim("raises", k=small)
def raises(k):
    raise ValueError(TEXT)

listed = unchecked("open", TEXT, reason=TEXT, where=TEXT)

@claim("odd", k=small, expect=TEXT)
def odd(k): ...
"""


@pytest.mark.skipif(os.name != "posix", reason="other systems refuse such a file name")
@pytest.mark.parametrize(
    "command", ["check --all --markdown out.md", "check --list", "show [red]false", "constants", "audit"]
)
def test_no_text_of_a_user_starts_a_line_or_reaches_the_terminal_as_a_command(write_claims, run_cli, command):
    outcome = run_cli(*command.split(), write_claims(MEDDLING, f"a\n{FAKE}\x1b[2K.py"), "--jobs", 1, "--time", 0.1)
    assert outcome.exit_code == 2 and "[red]false" in outcome.stdout and "invented" in outcome.output
    for text in (outcome.output, *(path.read_text() for path in Path().glob("out.md"))):
        assert not re.search(r"^(# )?invented", text, re.MULTILINE)
        assert text.replace("\n", "").isprintable()
