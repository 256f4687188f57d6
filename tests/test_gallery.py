"""The gallery's results hold, and its tempting variants are refuted with certificates."""

import runpy
from pathlib import Path

import pytest

from lticheck import Settings
from lticheck.claims.model import Claim
from lticheck.verifier import verify

FILES = sorted((Path(__file__).parent.parent / "examples" / "gallery").glob("*.py"))
CLAIMS = [value for path in FILES for value in runpy.run_path(str(path)).values() if isinstance(value, Claim)]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_the_verdict(claim):
    result = claim.decide(Settings(certificates=True))
    assert result.verdict == ("refuted" if claim.__doc__.startswith("Tempting") else "passed")
    assert (result.evidence != "numerical", bool(result.formula)) == (True, True)
    assert result.verdict == "passed" or verify(result.certificate)[1][-1] == "VERIFIED"
