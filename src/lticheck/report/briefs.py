"""The table of results for pytest, whose items may have run in other processes."""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from lticheck.claims.discovery import Catalogue, bundled, outline
from lticheck.claims.graph import Graph
from lticheck.claims.loading import Item
from lticheck.claims.model import Described, Details, Unchecked
from lticheck.claims.outline import Heading, Outline
from lticheck.claims.results import Evidence, Line, Result, Verdict
from lticheck.report.console import in_memory, plain
from lticheck.report.overview import Overview
from lticheck.report.run import totals
from lticheck.report.terminal import closing_line, print_rows

_BRIEF_FIELDS = ("id", "verdict", "evidence", "message", "unread", "examples", "given")
NO_PAPER, BUNDLED_PAPER = "", "bundled"


def paper_brief(folder: Catalogue) -> str:
    """A user's outline and its statements without a verdict, as JSON."""
    if folder.audit is None:
        return NO_PAPER
    items = (folder.entries[id].item for id in folder.audit.ids)
    unchecked = [(x.id, x.statement, x.reason, asdict(x.details)) for x in items if isinstance(x, Unchecked)]
    return json.dumps([asdict(folder.audit.outline), unchecked])


def _paper(text: str) -> tuple[Outline, list[Unchecked]]:
    if text == NO_PAPER:
        return outline(), []
    if text == BUNDLED_PAPER:
        return outline(), [entry.item for entry in bundled().entries.values() if isinstance(entry.item, Unchecked)]
    fields, unchecked = json.loads(text)
    fields |= {name: [Heading(**heading) for heading in fields[name]] for name in ("numbered", "unnumbered")}
    return Outline(**fields), [Unchecked(id, words, why, Details(**details)) for id, words, why, details in unchecked]


def brief(claim: Described, result: Result, paper: str) -> str:
    """What the table needs of one claim, as JSON."""
    outcome = {name: getattr(result, name) for name in _BRIEF_FIELDS}
    outcome["derived"] = [(line.label, line.text, line.latex, line.maths) for line in result.derived]
    return json.dumps([paper, asdict(claim.details), outcome], default=str)


def summary(briefs: Mapping[str, str], width: int) -> str:
    """A table of the user's claims, then one for each paper. The keys stand in for an id that two files share."""
    by_paper: dict[str, dict[str, Any]] = {}
    for name, text in briefs.items():
        paper, details, outcome = json.loads(text)
        by_paper.setdefault(paper, {})[name] = details, outcome
    return "\n".join(_table(by_paper[paper], paper, width) for paper in sorted(by_paper))


def _table(briefs: Mapping[str, Any], paper: str, width: int) -> str:
    items: dict[str, Item | Described] = {}
    results = {}
    for name, (details, outcome) in briefs.items():
        id = name if outcome["id"] in items else outcome["id"]
        typed = {"id": id, "verdict": Verdict(outcome["verdict"]), "evidence": Evidence(outcome["evidence"])}
        typed["derived"] = tuple(Line(*line) for line in outcome["derived"])
        items[id], results[id] = Described(id, "", Details(**details)), Result(**outcome | typed)
    headings, unchecked = _paper(paper)
    items |= {item.id: item for item in unchecked}  # These are no items of pytest's, but belong to their results.
    is_users = paper not in (NO_PAPER, BUNDLED_PAPER)
    overview = Overview(Graph(items, results), headings, items if paper else (), is_users)
    rows = [row for row in overview.rows(items) if is_users or results.keys() & set(row.claims)]
    terminal = in_memory(printed := io.StringIO(), width)
    print_rows(terminal, rows, [id for id in results if not items[id].details.expects(results[id].verdict)])
    ending = f"\n{totals(results.values())}\n{closing_line(rows)}"
    terminal.print(plain(ending.rstrip()), soft_wrap=True)
    return printed.getvalue()
