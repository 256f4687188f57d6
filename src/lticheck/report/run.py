"""One run of `lticheck check`, as its reports see it."""

import platform
import shlex
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from lticheck.claims.discovery import outline, shown
from lticheck.claims.graph import Graph
from lticheck.claims.loading import Item
from lticheck.claims.model import Described, Details, Settings, Unchecked, described
from lticheck.claims.outline import Audit
from lticheck.claims.results import Result, Verdict
from lticheck.claims.wording import counted
from lticheck.report.overview import Overview, Row, is_general_fact

_LIBRARIES = ("lticheck", "python-flint", "hypothesis", "sympy", "numpy", "scipy", "numba")


@dataclass(frozen=True)
class Run:
    items: dict[str, Item | Described]
    sources: dict[str, str | Path]
    results: dict[str, Result]
    settings: Settings
    targets: tuple[str, ...] = ()
    seconds: float = 0.0
    problems: tuple[str, ...] = ()
    background: Graph = field(default_factory=lambda: Graph({}, {}))
    """What was not asked for, but checked to find the root cause of a refutation. `sources` covers it too."""
    audit: Audit | None = None
    """The outline that the user's files define."""

    def is_bundled(self, id: str) -> bool:
        return isinstance(self.sources[id], str)

    def is_outlined(self, id: str) -> bool:
        """Whether it belongs to the audit of a paper: the bundled one, or a user's."""
        return self.is_bundled(id) or bool(self.audit and id in self.audit.ids and self.audit.outline.heading_of(id))

    def is_printed(self, id: str) -> bool:
        """Whether the claim is the paper's own, so that its `uses=` describes the paper's proof."""
        stated = any(id in heading.stated_by for heading in self.overview.outline.numbered)
        return self.is_outlined(id) and (stated or bool(self.graph.items[id].details.finding))

    def caveat(self, id: str) -> str:
        """Where a claim bears a result's id, but says something else than the paper."""
        heading = outline().heading_of(id) if self.is_bundled(id) else self.overview.heading(id)
        if heading is None or id not in heading.stated_by or not self.graph.holds(id):
            return ""
        if heading.side_statement:
            how = "tested" if self.status(id) == Verdict.PASSED else "proved"
            return f"only a side statement is {how}"
        return f"with {heading.amendment}" if heading.amendment else ""

    def survivors(self, id: str) -> list[str]:
        return [other for other in self.graph.survivors(id) if not self.caveat(other)]

    def proof_titles(self, id: str) -> tuple[str, str]:
        """For what the written proof uses, and for the machine-checked one."""
        if self.is_printed(id) and not self.is_bundled(id):
            return "The paper's proof uses", "The proof as checked, which need not be the paper's"
        if self.is_printed(id):
            whose = "lticheck's refutation" if self.graph.is_refuted(id) else "lticheck's own proof, not the paper's"
            return "The paper's proof uses", whose
        if self.is_bundled(id):
            return "It builds on", "lticheck's proof"
        claim = None if isinstance(item := self.graph.items[id], Unchecked) else described(item)
        automatic = claim and not claim.has_proof and claim.evidence != "symbolic"
        return "Its proof uses", "The proof that lticheck found" if automatic else "The proof, as checked"

    def strength(self, repair: str) -> str:
        """What a repair is declared to be enough for, or too weak for."""
        details = item.details if (item := self.graph.items.get(repair)) else Details()
        scopes = {"enough for": details.enough_for, "too weak for": details.too_weak_for}
        return "; ".join(f"{words} {what}" for words, what in scopes.items() if what)

    def repair_status(self, repair: str) -> str:
        return "; ".join(filter(None, [self.status(repair), self.strength(repair)]))

    def place(self, id: str) -> str:
        return self.graph.items[id].details.where or ("" if self.is_bundled(id) else shown(self.sources[id]))

    @cached_property
    def graph(self) -> Graph:
        return Graph({**self.items, **self.background.items}, {**self.results, **self.background.results})

    @cached_property
    def overview(self) -> Overview:
        if self.audit and not self.items.keys().isdisjoint(self.audit.ids):
            return Overview(self.graph, self.audit.outline, set(self.audit.ids), is_users=True)
        return Overview(self.graph, outline(), set(filter(self.is_bundled, self.sources)))

    @cached_property
    def rows(self) -> list[Row]:
        """An id of several words is quoted, or it could pass for a result of the paper, or for an id and a status."""
        return [
            replace(row, name=f'"{row.name}"') if row.stated_by == (row.name,) and " " in row.name else row
            for row in self.overview.rows(self.items)
        ]

    @property
    def is_of_the_paper(self) -> bool:
        return bool(self.items) and all(id in self.overview.outlined for id in self.items)

    @property
    def title(self) -> str:
        return f"“{self.overview.outline.title}”" if self.is_of_the_paper else ", ".join(self.targets)

    @property
    def unchecked(self) -> list[Unchecked]:
        return [item for item in self.items.values() if isinstance(item, Unchecked)]

    @property
    def unfinished(self) -> list[str]:
        return [id for id, item in self.items.items() if not isinstance(item, Unchecked) and id not in self.results]

    @cached_property
    def unexpected(self) -> list[str]:
        return [id for id, result in self.results.items() if not self.items[id].details.expects(result.verdict)]

    @property
    def findings(self) -> list[str]:
        """The refuted claims, the most serious class first; within a class, those that bring down most lead."""
        graph = self.graph

        def weight(id: str) -> tuple[int, int, bool]:
            return -len(graph.casualties(id)), -len(graph.failed_steps(id)), ":" in id

        return graph.by_seriousness(sorted(filter(graph.is_refuted, self.results), key=weight))

    @property
    def findings_by_class(self) -> dict[str, list[str]]:
        classes = groupby(self.findings, key=lambda id: self.items[id].details.finding)
        return {name: list(ids) for name, ids in classes}

    def status(self, id: str) -> str:
        """The verdict, or why there is none."""
        if id in self.graph.results:
            return self.graph.results[id].verdict
        return "unchecked" if isinstance(self.graph.items.get(id), Unchecked) else "not run"

    @property
    def command(self) -> str:
        """The command line that repeats the run."""
        words = ["lticheck", "check", *self.targets, "--seed", str(self.settings.seed)]
        if self.settings.seconds:
            words += ["--time", f"{self.settings.seconds:g}"]
        if self.settings.fresh:
            words.append("--fresh")
        return shlex.join(words)


def totals(results: Collection[Result], circumstances: str = "") -> str:
    """How many claims got each verdict. General facts are counted apart."""
    claims = [result for result in results if not is_general_fact(result.id)]
    facts = [result for result in results if is_general_fact(result.id)]
    of_claims = f"{counted(len(claims), 'claim')}{circumstances}: {_verdict_tally(claims) or 'no verdict'}."
    return f"{of_claims} Also {counted(len(facts), 'general fact')}: {_verdict_tally(facts)}." if facts else of_claims


def _verdict_tally(results: Iterable[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])


def versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES} | {"python": platform.python_version()}
