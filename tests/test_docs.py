"""The manual's code runs, its links lead somewhere, and the examples give the verdicts that they announce."""

import json
import re
import runpy
from pathlib import Path

import pytest

import lticheck
from lticheck.claims.model import Claim

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_of(page):
    return "\n\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE))


@pytest.mark.thorough
@pytest.mark.parametrize("page", [page for page in PAGES if code_of(page)], ids=lambda page: page.name)
def test_the_code_of_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (script := tmp_path / "page.py").write_text(code_of(page))
    runpy.run_path(str(script), run_name="__main__")


@pytest.mark.thorough
def test_the_tutorial_shows_what_its_commands_print(run_cli, tmp_path, monkeypatch):
    """Each command sees the file as far as the reader has typed it. An ellipsis stands for any text."""
    monkeypatch.chdir(tmp_path)
    text, source, commands = (ROOT / "docs" / "tutorial.md").read_text(), "", 0
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            source += f"{block}\n\n"
            (tmp_path / "mine.py").write_text(source)
        elif block.startswith("$ lticheck"):
            command, _, shown = block.partition("\n")
            printed = " ".join(run_cli(*command.split()[2:]).stdout.split())
            pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("…"))
            assert re.match(".*".join(pieces), printed), printed
            commands += 1
    assert commands == 4
    run_cli("check", "mine.py", "gramian-doubling", "--json", "run.json")
    assert json.loads((tmp_path / "run.json").read_text())["claims"][0]["verdict"] == "proved"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+|[\w./-]+/\w+)(?:#[\w-]+)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "findings.md"], ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    links = re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text())
    assert [link for link in links if link[1] not in anchors_of(page.parent / link[0] if link[0] else page)] == []


def test_the_api_page_names_every_export():
    text = (ROOT / "docs" / "api.md").read_text()
    assert [name for name in lticheck.__all__ if not re.search(rf"\b{name}\b", text)] == []


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("true_conjecture", "proved"),
        ("false_conjecture", "refuted"),
        ("best_constant", "passed"),
        ("proved_claim", "proved"),
    ],
)
def test_an_example_gives_its_verdict(name, verdict):
    (claim,) = {v for v in runpy.run_path(str(ROOT / "examples" / f"{name}.py")).values() if isinstance(v, Claim)}
    assert claim.check().verdict == verdict
