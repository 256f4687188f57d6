"""Every report says why a body has no general formula."""

import json
from pathlib import Path

from lticheck import Settings, claim
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.report.briefs import brief, summary
from lticheck.report.explanation import claim_text
from lticheck.report.json_files import run_json
from lticheck.report.page import page_html
from lticheck.report.run import Run
from lticheck.strategies import reals

REASON = "print is not understood (mine.py, line 12)"


def test_each_report_names_the_construct():
    mine = claim("mine", x=reals())(lambda x: x <= x)
    result = Result(id="mine", verdict=Verdict.PASSED, evidence=Evidence.CERTIFIED, examples=30, unread=REASON)
    run = Run({"mine": mine}, {"mine": Path("mine.py")}, {"mine": result}, Settings())
    under_pytest = summary({"mine": brief(mine, result, paper="")}, 200)
    for text in (run.rows[0].why, claim_text(run, "mine"), page_html(run), under_pytest, str(result)):
        assert f"Ran as Python: {REASON}." in " ".join(text.split())
    assert json.loads(run_json(run))["claims"][0]["unread"] == REASON
