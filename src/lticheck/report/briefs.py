"""The table of results for pytest, whose items may have run in other processes."""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from lticheck.claims.discovery import bundled, outline
from lticheck.claims.graph import Graph
from lticheck.claims.loading import Item
from lticheck.claims.model import Claim, Described, Details, Unchecked
from lticheck.claims.results import Evidence, Line, Result, Verdict
from lticheck.report.console import in_memory, plain
from lticheck.report.overview import Overview
from lticheck.report.run import totals
from lticheck.report.terminal import closing_line, print_rows

_BRIEF_FIELDS = ("id", "verdict", "evidence", "message", "unread", "examples", "given")


def brief(claim: Claim, result: Result, *, bundled: bool) -> str:
    """What the table needs of one claim, as JSON."""
    outcome = {name: getattr(result, name) for name in _BRIEF_FIELDS}
    outcome["derived"] = [(line.label, line.text, line.latex, line.maths) for line in result.derived]
    return json.dumps([bundled, asdict(claim.details), outcome], default=str)


def summary(briefs: Mapping[str, str], width: int) -> str:
    """A table of the user's claims, then one of the paper's. The keys stand in for an id that two files share."""
    decoded = {name: json.loads(text) for name, text in briefs.items()}
    groups = {of_paper: {name: x[1:] for name, x in decoded.items() if x[0] is of_paper} for of_paper in (False, True)}
    return "\n".join(_table(group, of_paper, width) for of_paper, group in groups.items() if group)


def _table(briefs: Mapping[str, Any], of_paper: bool, width: int) -> str:
    items: dict[str, Item | Described] = {}
    results = {}
    for name, (details, outcome) in briefs.items():
        id = name if outcome["id"] in items else outcome["id"]
        typed = {"id": id, "verdict": Verdict(outcome["verdict"]), "evidence": Evidence(outcome["evidence"])}
        typed["derived"] = tuple(Line(*line) for line in outcome["derived"])
        items[id], results[id] = Described(id, "", Details(**details)), Result(**outcome | typed)
    if of_paper:  # A statement without a verdict is no item, but belongs to its result.
        items |= {id: entry.item for id, entry in bundled().entries.items() if isinstance(entry.item, Unchecked)}
    overview = Overview(Graph(items, results), outline(), items if of_paper else ())
    rows = [row for row in overview.rows(items) if results.keys() & set(row.claims)]
    terminal = in_memory(printed := io.StringIO(), width)
    print_rows(terminal, rows, [id for id in results if not items[id].details.expects(results[id].verdict)])
    ending = f"\n{totals(results.values())}\n{closing_line(rows)}"
    terminal.print(plain(ending.rstrip()), soft_wrap=True)
    return printed.getvalue()
