"""What the templates can see."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from lticheck.claims import wording
from lticheck.report import erratum
from lticheck.report.constants_table import ABOUT_CONSTANTS, constant_rows
from lticheck.report.overview import Status, is_general_fact, tally
from lticheck.report.run import Run, versions

CLASSES = {
    "": ("False claims", "A counterexample or a simulation contradicts each."),
    "false statement": ("False statements", "The statement does not hold as printed."),
    "false step": ("False steps", "A step in a proof is wrong. The result that it serves may well be right."),
    "unstated condition": ("Unstated conditions", "The statement needs a condition that is not written down."),
    "misprint": ("Misprints", "The intended statement is evident."),
}


def render(template: str, run: Run, filters: dict[str, Callable[..., Any]], **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("lticheck.report"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    entries = erratum.entries(run)
    environment.filters |= {"text_and_maths": text_and_maths, **filters}
    environment.globals |= {
        "run": run,
        "erratum": entries,
        "false_results": erratum.false_results(run, entries),
        "stated": partial(erratum.stated, run),
        "has_outline": any(map(run.overview.heading, run.items)),
        "totals": _totals(run),
        "title": run.title,
        "tally": tally,
        "wording": wording,
        "classes": CLASSES,
        "constants": sorted(constant_rows(run.items, run.results), key=lambda row: erratum.position(run, row.id)),
        "about_constants": ABOUT_CONSTANTS,
        "versions": versions(),
        **values,
    }
    return environment.get_template(template).render().encode(errors="backslashreplace").decode()


def _totals(run: Run) -> str:
    """The claims by status, in the table's words."""
    counts = Counter(run.overview.status(id) for id in run.items if not is_general_fact(id))
    statuses = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    facts = sum(map(is_general_fact, run.items))
    claims = wording.counted(counts.total(), "claim")
    if statuses:
        claims += f": {statuses}"
    return f"{claims}. Also {wording.counted(facts, 'general fact')}." if facts else f"{claims}."


def text_and_maths(quote: str) -> list[tuple[str, bool]]:
    """The pieces of a quote, each with whether it stood between dollar signs."""
    return [(piece, k % 2 == 1) for k, piece in enumerate(re.split(r"\$+([^$]+)\$+", quote)) if piece]
