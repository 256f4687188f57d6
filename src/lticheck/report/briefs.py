"""The table of results for pytest, whose items may have run in other processes."""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict

from lticheck.claims.discovery import bundled, outline
from lticheck.claims.graph import Graph
from lticheck.claims.loading import Item
from lticheck.claims.model import Claim, Described, Details, Unchecked
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.claims.wording import counted
from lticheck.report.console import in_memory, plain
from lticheck.report.overview import Overview
from lticheck.report.run import verdict_tally
from lticheck.report.terminal import closing_line, print_rows


def brief(claim: Claim, result: Result, *, bundled: bool) -> str:
    """What the table needs of one claim, as JSON."""
    outcome = {name: getattr(result, name) for name in ("id", "verdict", "evidence", "message", "examples", "given")}
    return json.dumps([bundled, asdict(claim.details), outcome], default=str)


def summary(briefs: Mapping[str, str], width: int) -> str:
    """`briefs` is keyed by a name that is used where two files have an id in common."""
    items: dict[str, Item | Described] = {}
    results, papers = {}, set()
    for name, text in sorted(briefs.items(), key=lambda pair: not json.loads(pair[1])[0]):
        is_bundled, details, outcome = json.loads(text)
        id = name if outcome["id"] in items else outcome["id"]
        typed = {"id": id, "verdict": Verdict(outcome["verdict"]), "evidence": Evidence(outcome["evidence"])}
        items[id], results[id] = Described(id, "", Details(**details)), Result(**outcome | typed)
        papers |= {id} if is_bundled else set()
    asked = list(items)
    if papers:  # A statement without a verdict is no item, but belongs to its result.
        unchecked = {id: e.item for id, e in bundled().entries.items() if isinstance(e.item, Unchecked)}
        papers |= unchecked.keys() - items.keys()
        items = unchecked | items
    overview = Overview(Graph(items, results), outline(), papers)
    rows = [row for row in overview.rows(dict.fromkeys([*asked, *items])) if results.keys() & set(row.claims)]
    terminal = in_memory(printed := io.StringIO(), width)
    print_rows(terminal, rows, [id for id in results if not items[id].details.expects(results[id].verdict)])
    totals = f"\n{counted(len(results), 'claim')}: {verdict_tally(results.values())}.\n{closing_line(rows)}"
    terminal.print(plain(totals.rstrip()), soft_wrap=True)
    return printed.getvalue()
