"""Where the page puts each claim, and where the table of results leads."""

import re
from collections.abc import Iterator
from functools import cached_property

from lticheck.report.overview import Row, is_general_fact
from lticheck.report.run import Run


class Places:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.anchors = {id: f"claim-{number}" for number, id in enumerate(run.items)}
        self.anchors |= {id: f"finding-{number}" for number, id in enumerate(run.findings, 1)}
        self.results = {f"result-{k}": row for k, row in enumerate(run.rows, 1) if row.name not in row.claims}
        """The rows that have a heading in the list of claims, by its anchor."""

    @cached_property
    def other_claims(self) -> dict[str, list[str]]:
        """The claims that stand under no result, by title."""
        placed = {id for row in self.results.values() for id in row.claims}
        groups: dict[str, list[str]] = {}
        others = "Other claims" if placed else ""  # With no result above them, they need no title.
        for id in self._run.items:
            if id not in placed:
                groups.setdefault("General facts" if is_general_fact(id) else others, []).append(id)
        return groups

    def result_of(self, id: str) -> str:
        """The name by which the filter finds a claim along with the rest of its result."""
        heading = self._run.overview.heading(id)
        return heading.name if heading else id.partition(":")[0]

    def target(self, row: Row) -> str:
        """A claim that states the result and has its status, or else the result's heading."""
        for id in row.stated_by:
            if self._run.overview.status(id) is row.status:
                return self.anchors[id]
        for anchor, other in self.results.items():
            if other is row:
                return anchor
        return self.anchors[row.stated_by[0]]

    def reasons(self, row: Row) -> Iterator[tuple[str, str]]:
        """The row's `why` in pieces, each with the anchor that it leads to, or with none."""
        # A general fact that has no card of its own is stated below the proof that cites it.
        targets = {words: self.target(row) for words, id in row.links.items() if is_general_fact(id)}
        targets |= {words: self.anchors[id] for words, id in row.links.items() if id in self.anchors}
        any_of = "|".join(map(re.escape, sorted(targets, key=len, reverse=True)))
        pieces = re.split(rf"(?<![\w:-])({any_of})(?![\w:-])", row.why) if targets else [row.why]
        return ((piece, targets.get(piece, "")) for piece in pieces if piece)
