"""The package's own shape: typed exports, no import cycle, and no need of the paper."""

import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest
from mypy import api

import lticheck


def test_no_import_is_circular():
    graph = grimp.build_graph("lticheck", cache_dir=None)
    TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in graph.modules}).prepare()


@pytest.mark.thorough
def test_every_export_has_a_type(tmp_path, monkeypatch):
    monkeypatch.setenv("MYPYPATH", str(Path(lticheck.__file__).parent.parent))
    monkeypatch.chdir(tmp_path)
    (script := tmp_path / "user.py").write_text(
        "import lticheck\n" + "".join(f"reveal_type(lticheck.{name})\n" for name in lticheck.__all__)
    )
    report = api.run(
        [str(script), "--cache-dir", str(tmp_path), "--follow-imports", "silent", "--ignore-missing-imports"]
    )[0]
    assert report.count("Revealed type") == len(lticheck.__all__)
    assert [line for line in report.splitlines() if 'is "Any"' in line or "error:" in line] == []


@pytest.mark.thorough
def test_the_checker_does_not_load_the_paper():
    code = "from lticheck import *; import sys; assert 'lticheck.properties' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
