"""A run as one self-contained page. It loads nothing, and runs no script but its own."""

import base64
import hashlib
from functools import cache, partial
from importlib.resources import files

from markupsafe import Markup

from lticheck.claims.discovery import shown
from lticheck.claims.results import Evidence, Verdict
from lticheck.report import page_graph, page_plots
from lticheck.report.json_files import certificate_files
from lticheck.report.mathml import mathml, pieces
from lticheck.report.overview import Status
from lticheck.report.run import Run
from lticheck.report.templating import render

_STATUS_LOOKS = {
    Status.AMENDED: "conditional",
    Status.GIVEN: "conditional",
    Status.TESTED: "passed",
    Status.FALSE: "refuted",
    Status.UNCHECKED: "unchecked",
}


def page_html(run: Run) -> str:
    inspected, shares = page_plots.coverage_shares(run.results.values())
    anchors = {id: f"claim-{number}" for number, id in enumerate(run.items)}
    anchors |= {id: f"finding-{number}" for number, id in enumerate(run.findings, 1)}
    look = partial(_look, run)
    assets = files("lticheck.report") / "templates"
    script = (assets / "page.js").read_text("utf-8")
    return render(
        "page.html",
        run,
        {"mathml": cache(mathml), "pieces": pieces, "data_uri": _data_uri, "look": look},
        anchors=anchors,
        look=look,
        status_looks=_STATUS_LOOKS,
        stating={id: row for row in run.rows for id in row.stated_by},
        groups=_groups(run),
        files=list(dict.fromkeys(shown(run.sources[id]) for id in run.items if not run.is_bundled(id))),
        font=base64.b64encode((assets / "maths.woff2").read_bytes()).decode(),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        certificates=certificate_files(run),
        drawings=page_graph.drawings(run.graph),
        box_height=page_graph.HEIGHT,
        inspected=inspected,
        coverage=page_plots.coverage_plot(shares) if shares else None,
        shares=shares,
    )


def _groups(run: Run) -> dict[str, list[str]]:
    """The claims under the names of their results."""
    groups = {row.name: list(row.claims) for row in run.rows if row.name not in row.claims}
    placed = {id for ids in groups.values() for id in ids}
    for id in (id for id in run.items if id not in placed):
        is_ours = run.is_bundled(id) and not run.overview.outline.heading_of(id)
        groups.setdefault("Axioms and general lemmas" if is_ours else "Other claims" * bool(placed), []).append(id)
    return groups


def _look(run: Run, id: str) -> str:
    """The style of a claim's badge. A pass in floats must not look like a certified one."""
    result = run.graph.results.get(id)
    if result is None:
        return "unchecked"
    uncertified = result.verdict is Verdict.PASSED and result.evidence in (Evidence.STATISTICAL, Evidence.NUMERICAL)
    return "simulated" if uncertified else result.verdict


def _data_uri(text: str, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"
