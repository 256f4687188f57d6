"""A run as one self-contained page. It has no script and loads nothing."""

import base64
from functools import cache, partial

from lticheck.claims.results import Evidence, Verdict
from lticheck.report import page_graph, page_plots
from lticheck.report.json_files import certificate_files
from lticheck.report.mathml import mathml, pieces
from lticheck.report.run import Run
from lticheck.report.templating import render


def page_html(run: Run) -> str:
    inspected, shares = page_plots.coverage_shares(run.results.values())
    anchors = {id: f"claim-{number}" for number, id in enumerate(run.items)}
    anchors |= {id: f"finding-{number}" for number, id in enumerate(run.findings, 1)}
    look = partial(_look, run)
    return render(
        "page.html",
        run,
        {"mathml": cache(mathml), "pieces": pieces, "data_uri": _data_uri, "look": look},
        anchors=anchors,
        look=look,
        certificates=certificate_files(run),
        drawings=page_graph.drawings(run.graph),
        box_height=page_graph.HEIGHT,
        tightness=page_plots.tightness_plots(run.results.values()),
        inspected=inspected,
        coverage=page_plots.coverage_plot(shares) if shares else None,
        shares=shares,
    )


def _look(run: Run, id: str) -> str:
    """The style of a claim's badge. A pass in floats must not look like a certified one."""
    result = run.results.get(id)
    if result is None:
        return "unchecked"
    uncertified = result.verdict is Verdict.PASSED and result.evidence in (Evidence.STATISTICAL, Evidence.NUMERICAL)
    return "simulated" if uncertified else result.verdict


def _data_uri(text: str, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"
