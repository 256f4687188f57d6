"""The gallery's results hold, and its tempting variants are refuted with certificates."""

import runpy
from pathlib import Path

import pytest

from lticheck import Settings
from lticheck.claims.model import Claim
from lticheck.search.shrink import shrinking
from lticheck.verifier import verify

FILES = sorted((Path(__file__).parent.parent / "examples" / "gallery").glob("*.py"))


def claims():
    """Not kept in the module, where lticheck's plugin would collect them and search each in full."""
    return [value for path in FILES for value in runpy.run_path(str(path)).values() if isinstance(value, Claim)]


@pytest.mark.thorough
@pytest.mark.parametrize("claim", claims(), ids=lambda claim: claim.id)
def test_the_verdict(claim, monkeypatch):
    monkeypatch.setattr(shrinking, "_MOST_SECONDS", 0.2)
    if claim.details.expect == "holds":
        monkeypatch.setattr(claim, "examples", 60)
    result = claim.decide(Settings(certificates=True))
    assert result.verdict in (["refuted"] if claim.statement.startswith("Tempting") else ["passed", "proved"])
    assert (result.evidence != "numerical", bool(result.formula)) == (True, True)
    assert result.verdict.holds or verify(result.certificate)[1][-1] == "VERIFIED"
