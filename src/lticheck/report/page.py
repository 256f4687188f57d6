"""A run as one self-contained page. It loads nothing, and runs no script but its own."""

import base64
import gzip
import hashlib
from functools import cache, partial
from importlib.resources import files

from markupsafe import Markup

from lticheck.claims.discovery import shown
from lticheck.claims.results import Evidence
from lticheck.report import page_graph, page_plots
from lticheck.report.json_files import certificate_files
from lticheck.report.mathml import mathml, pieces
from lticheck.report.overview import Status
from lticheck.report.page_links import Places
from lticheck.report.prose import with_scripts
from lticheck.report.run import Run
from lticheck.report.templating import render

_ROOM_FOR_CERTIFICATES, _LONGEST_CERTIFICATE = 120_000, 50_000
"""In bytes."""
_STATUS_LOOKS = {
    Status.AMENDED: "conditional",
    Status.GIVEN: "conditional",
    Status.TESTED: "passed",
    Status.FALSE: "refuted",
    Status.UNCHECKED: "unchecked",
}


def page_html(run: Run) -> str:
    inspected, shares = page_plots.coverage_shares(run.results.values())
    places, look = Places(run), partial(_look, run)
    used = {*map(run.overview.status, run.items), *(row.status for row in run.rows)}
    assets = files("lticheck.report") / "templates"
    script = (assets / "page.js").read_text("utf-8")
    return render(
        "page.html",
        run,
        {"mathml": cache(mathml), "pieces": pieces, "prose": with_scripts, "data_uri": _data_uri, "packed": _packed},
        places=places,
        anchors=places.anchors,
        look=look,
        status_looks=_STATUS_LOOKS,
        stating={id: row for row in run.rows for id in row.stated_by},
        statuses=[status for status in Status if status in used],
        files=list(dict.fromkeys(shown(run.sources[id]) for id in run.items if not run.is_bundled(id))),
        font=base64.b64encode((assets / "maths.woff2").read_bytes()).decode(),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        downloads=_downloads(run),
        drawings=page_graph.drawings(run.graph),
        box_height=page_graph.HEIGHT,
        inspected=inspected,
        coverage=page_plots.coverage_plot(shares) if shares else None,
        shares=shares,
    )


def _look(run: Run, id: str) -> str:
    """The style of a claim's badge. A test in floats must not look like a certified one."""
    status = run.overview.status(id)
    if status is Status.TESTED and run.graph.results[id].evidence in (Evidence.STATISTICAL, Evidence.NUMERICAL):
        return "simulated"
    return _STATUS_LOOKS.get(status, status)


def _downloads(run: Run) -> dict[str, tuple[str, str]]:
    """The certificates that fit on the page: those of refutations first, and the shortest first."""
    files, room, chosen = certificate_files(run), _ROOM_FOR_CERTIFICATES, {}
    for id in sorted(files, key=lambda id: (not run.graph.is_refuted(id), len(files[id][1]))):
        if len(files[id][1]) <= min(room, _LONGEST_CERTIFICATE):
            chosen[id], room = files[id], room - len(files[id][1])
    return chosen


def _packed(html: str) -> str:
    """Typeset proofs are most of the page, and shrink tenfold. The script unpacks each when it is opened."""
    return base64.b64encode(gzip.compress(html.encode(errors="backslashreplace"), mtime=0)).decode()


def _data_uri(text: str, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"
