import gc
import tempfile
import textwrap

import pytest
from click.testing import CliRunner

from lticheck.cli import main

HEADER = """\
from hypothesis import assume, strategies as st
from lticheck import *
from lticheck.strategies import matrices, reals
small = st.integers(0, 30)
"""


def pytest_configure(config):
    """Keep stored counterexamples apart from the user's own. Claims take no fixtures, so this is a hook."""
    home, environment = tempfile.TemporaryDirectory(prefix="lticheck-"), pytest.MonkeyPatch()
    environment.setenv("LTICHECK_HOME", home.name)
    gc.set_threshold(30_000)  # As in a worker.
    config.add_cleanup(home.cleanup)
    config.add_cleanup(environment.undo)


@pytest.fixture
def write_claims(tmp_path, monkeypatch):
    """Write a file of claims, below the usual imports, into an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(source, name="claims.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(HEADER + textwrap.dedent(source), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run_cli():
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
