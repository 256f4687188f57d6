"""The audit of the sequel gets its own table, through the documented interface alone."""

import ast
import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "examples" / "sequel"
NOT_THE_INTERFACE = ("architecture.md", "benchmarks.md", "findings.md")
VERDICTS = {
    "proved": "theorem-B.1 lemma-B.3:contraction lemma-B.3:radius riccati-map:monotone",
    "refuted": "theorem-B.1:xi lemma-B.2:explicit lemma-B.3:equation lemma-10",
    "holds": "theorem-B.1:xi-corrected lemma-B.2:explicit-corrected lemma-B.3:hinf lemma-10:from-three lemma-E.4",
}


@pytest.mark.thorough
def test_one_result_gets_its_row(run_cli):
    done = run_cli("check", FOLDER, "lemma-10", "--jobs", 1)
    assert (done.exit_code, done.stderr) == (0, ""), done.output
    assert re.search(r"^Lemma 10 +false +It fails at n = 2", done.stdout, re.M) and "Theorem" not in done.stdout


@pytest.mark.thorough
def test_the_table_is_the_one_in_the_manual(run_cli, tmp_path):
    done = run_cli("check", FOLDER, "--json", tmp_path / "run.json")
    assert (done.exit_code, done.stderr) == (0, ""), done.output
    run = json.loads((tmp_path / "run.json").read_text())
    claims = {claim["id"]: claim for claim in run["claims"]}
    expected = {id: verdict for verdict, ids in VERDICTS.items() for id in ids.split()}
    assert claims.keys() == expected.keys()
    for id, verdict in expected.items():
        assert claims[id]["verdict"] in (["passed", "proved"] if verdict == "holds" else [verdict]), id
        assert claims[id]["given"] == [] and claims[id]["evidence"] != "numerical"
        assert bool(claims[id]["repair"]) == (verdict == "refuted")

    table = re.search(r"^result +status +why\n(.*?)```", (ROOT / "docs" / "audit.md").read_text(), re.S | re.M)[1]
    shown = [re.split(r" {2,}", line)[:2] for line in table.splitlines()]
    assert [[row["name"], row["status"]] for row in run["results"] + run["other_results"]] == shown
    assert [name for name, status in shown if not re.search(rf"^{name} +{status} ", done.stdout, re.M)] == []


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.py")), ids=lambda path: path.name)
def test_it_imports_only_documented_names(path):
    pages = (page.read_text() for page in (ROOT / "docs").glob("*.md") if page.name not in NOT_THE_INTERFACE)
    code = " ".join(piece for page in pages for piece in re.findall(r"```python.*?```|```.*?```|`[^`\n]+`", page, re.S))
    documented = set(re.findall(r"\w+", code)) | set(re.findall(r"lticheck(?:\.\w+)*", code))
    lines = [line for line in ast.walk(ast.parse(path.read_text())) if isinstance(line, ast.Import | ast.ImportFrom)]
    assert all(isinstance(line, ast.ImportFrom) for line in lines)
    outside = [line for line in lines if not (FOLDER / f"{line.module}.py").exists()]
    used = {name for line in outside for name in (line.module, *(alias.name for alias in line.names))}
    assert used and used - documented == set()
