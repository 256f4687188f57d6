"""The table of results: a status and a line of why for each, computed from the verdicts."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from lticheck.claims.graph import Graph
from lticheck.claims.model import Unchecked
from lticheck.claims.outline import Heading, Outline
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.claims.wording import counted, listed, of_one_inequality, ran_as_python, rounded_down, sentence

_LONGEST_CAUSE = 160


class Status(StrEnum):
    PROVED = "proved"
    AMENDED = "proved once amended"
    GIVEN = "proved given"
    TESTED = "only tested"
    FALSE = "false"
    SUSPECT = "suspect"
    UNDECIDED = "undecided"
    ERROR = "error"
    UNCHECKED = "not checked"


@dataclass(frozen=True)
class Row:
    name: str
    status: Status
    why: str
    topic: str
    stated_by: tuple[str, ...]
    claims: tuple[str, ...]
    """All that belongs to it: its statement, the steps of its proof, and their repairs."""
    is_aside: bool = False
    """A statement that the paper does not number."""
    is_main: bool = False
    links: dict[str, str] = field(default_factory=dict)
    """Words in `why`, each with the id of the claim that they stand for."""


def is_general_fact(id: str) -> bool:
    """It serves proofs, and says nothing about a paper."""
    return id.startswith("fact:")


def tally(rows: Iterable[Row]) -> str:
    counts = Counter(row.status for row in rows)
    names = {Status.GIVEN: "proved given a premise"}
    return ", ".join(f"{counts[status]} {names.get(status, status)}" for status in Status if counts[status])


@dataclass(frozen=True)
class Overview:
    graph: Graph
    outline: Outline
    outlined: Collection[str]
    """The ids that the outline speaks of. A user's claim may have the same id as one of the paper's."""
    is_users: bool = False
    """No test has gone over a user's outline, so its table leaves no claim and no refutation unmentioned."""

    def rows(self, asked: Collection[str]) -> list[Row]:
        """The paper's results whose whole statement was asked for, then each other claim. Axioms alone are left out."""
        rows = []
        for heading in (*self.outline.numbered, *self.outline.unnumbered):
            own = tuple(id for id in asked if id in self.outlined and heading.owns(id))
            if set(heading.stated_by) <= set(own):
                rows.append(self._row(heading, own, is_aside=heading in self.outline.unnumbered))
        covered = {id for row in rows for id in row.claims}
        if rows and not self.is_users:
            covered |= {id for id in asked if id in self.outlined and not self.heading(id) and self.graph.holds(id)}
        others = (Heading(id, id, self.graph.items[id].statement) for id in asked if id not in covered)
        for heading in others:
            is_aside = self._is_stray(heading.id) or (bool(covered) and is_general_fact(heading.id))
            rows.append(self._row(heading, (heading.id,), is_aside))
        return rows

    def _is_stray(self, id: str) -> bool:
        return self.is_users and id in self.outlined and not self.heading(id)

    def name(self, id: str) -> str:
        """What the paper calls the result that the claim states, or else the id."""
        heading = self.heading(id)
        if heading is None or heading.side_statement or heading not in self.outline.numbered:
            return id
        return heading.name if id in heading.stated_by else id

    def heading(self, id: str) -> Heading | None:
        return self.outline.heading_of(id) if id in self.outlined else None

    def status(self, id: str) -> Status:
        """Of one claim, in the table's words. It never says more than the row of the result that the claim states."""
        result, heading = self.graph.results.get(id), self.heading(id)
        if result is None:
            return Status.UNCHECKED
        if not result.verdict.holds:
            return Status.FALSE if result.verdict is Verdict.REFUTED else Status(result.verdict)
        stated = heading if heading and id in heading.stated_by else None
        if stated and stated.side_statement:
            return Status.UNCHECKED
        if result.verdict is Verdict.PASSED:
            return Status.TESTED
        if stated and stated.amendment:
            return Status.AMENDED
        return Status.GIVEN if result.given else Status.PROVED

    def best_repair(self, id: str) -> str:
        """The first that holds. One that is too weak for something counts only if there is no other."""
        repairs = [repair for repair in self.graph.items[id].details.repair if self.graph.holds(repair)]
        return min(repairs, key=lambda repair: bool(self.graph.items[repair].details.too_weak_for), default="")

    def _row(self, heading: Heading, claims: tuple[str, ...], is_aside: bool = False) -> Row:
        links: dict[str, str] = {}
        status, clauses = self._judged(heading, links)
        if self.is_users:
            clauses += self._unmentioned(heading, claims, links)
        is_users_claim = heading.stated_by == (heading.id,) and (self.is_users or heading.id not in self.outlined)
        if is_users_claim and heading.id in self.graph.results:
            result = self.graph.results[heading.id]
            clauses = [*(f"{line.label}: {line.maths}" for line in result.derived), *clauses, ran_as_python(result)]
        why = " ".join(sentence(clause) for clause in clauses if clause)
        return Row(heading.name, status, why, heading.topic, heading.stated_by, claims, is_aside, heading.main, links)

    def _unmentioned(self, heading: Heading, claims: tuple[str, ...], links: dict[str, str]) -> list[str]:
        """What belongs to a result, and its status does not show."""
        graph, stated = self.graph, heading.stated_by
        shown = {*stated, *(step for id in stated for step in graph.failed_steps(id))}
        refuted = _mentioned({id: id for id in claims if graph.is_refuted(id) and id not in shown}, links)
        unchecked = [id for id in stated if isinstance(graph.items[id], Unchecked)]
        return [
            f"not checked: {listed(unchecked)}" if 0 < len(unchecked) < len(stated) else "",
            f"refuted beside it: {listed(refuted)}" if refuted else "",
            "it belongs to no heading" if self._is_stray(heading.id) else "",
        ]

    def _judged(self, heading: Heading, links: dict[str, str]) -> tuple[Status, list[str]]:
        """The status, and the clauses that say why. Here and below, `links` gains each claim that they mention."""
        ids = heading.stated_by
        results = [self.graph.results[id] for id in ids if id in self.graph.results]
        unchecked = [item for id in ids if isinstance(item := self.graph.items[id], Unchecked)]
        if refuted := [result for result in results if result.verdict is Verdict.REFUTED]:
            if heading.side_statement:
                return Status.UNDECIDED, [f"the claim about {heading.side_statement} is refuted"]
            return Status.FALSE, self._why_false(heading, refuted, links)
        for verdict in (Verdict.ERROR, Verdict.SUSPECT, Verdict.UNDECIDED):
            if cause := next((r.message or verdict for r in results if r.verdict is verdict), ""):
                cut = cause if len(cause) <= _LONGEST_CAUSE else f"{cause[:_LONGEST_CAUSE]} …"
                return Status(verdict), [f"cause: {cut}"]
        if len(results) + len(unchecked) < len(ids):
            return Status.UNCHECKED, ["the run did not reach it"]
        if not results:
            return Status.UNCHECKED, [item.reason for item in unchecked]

        tested = [result for result in results if result.verdict is Verdict.PASSED]
        faults = self._faults(heading, links)
        given = self._given(results, links)
        how = "tested" if tested else f"proved {given}".strip()
        if heading.side_statement:
            links["side statement"] = ids[0]
            return Status.UNCHECKED, [f"only a side statement is {how}: {heading.side_statement}", faults]
        if unchecked and self.is_users:
            return Status.UNCHECKED, [f"only a part of it is {how}", faults]
        amended = f"with {heading.amendment}" if heading.amendment else ""
        if tested or unchecked:
            proved = {result.id: result.id for result in results if result.verdict is not Verdict.PASSED}
            part = ""
            if proved and (self.is_users or given):
                part = f"a part, {listed(_mentioned(proved, links))}, is proved {given}".strip()
            return Status.TESTED, [amended, _with_commas(_testing(tested or results), heading.reading), part, faults]
        if amended:
            return Status.AMENDED, [_with_commas(f"holds {amended}", given, heading.reading), faults]
        if given:
            return Status.GIVEN, [_with_commas(given, heading.reading), faults]
        return Status.PROVED, [_with_commas(_scope(results), heading.reading), faults]

    def _given(self, results: list[Result], links: dict[str, str]) -> str:
        is_the_papers = results[0].id in self.outlined and not self.is_users
        owners = {id: self.outline.heading_of(id) for result in results for id in result.given}

        def named(id: str) -> str:
            if not is_the_papers or (owner := owners[id]) is None:
                return id
            count = list(owners.values()).count(owner)
            steps = "the step" if count == 1 else f"{count} steps"
            return f"{steps} that {owner.name} imports"

        names = _mentioned({id: named(id) for id in owners}, links)
        return f"given {listed(names)}" if names else ""

    def _why_false(self, heading: Heading, refuted: list[Result], links: dict[str, str]) -> list[str]:
        graph, given = self.graph, self._given(refuted, links)
        roots = {cause: self.name(cause) for result in refuted for cause in graph.root_causes(result.id)}
        causes = _mentioned({id: name for id, name in roots.items() if name != heading.name}, links)
        return [
            _with_commas(heading.flaw or _refutation(refuted[0]), given, heading.as_read),
            f"root cause: {listed(causes)}" if causes else "",
            self._repairs(refuted, links),
        ]

    def _repairs(self, refuted: list[Result], links: dict[str, str]) -> str:
        best = (self.best_repair(result.id) for result in refuted)
        enough = [id for id in best if id and not self.graph.items[id].details.too_weak_for]
        named = [f"{id} ({self.status(id)})" for id in _mentioned({id: id for id in enough}, links)]
        label = "repair" if len(enough) == len(refuted) else "repair of a part"
        return f"{label}: {listed(named)}" if named else ""

    def _faults(self, heading: Heading, links: dict[str, str]) -> str:
        """What is wrong with the written proof of a statement that stands."""
        graph = self.graph
        failed = dict.fromkeys(step for id in heading.stated_by for step in graph.failed_steps(id))
        whose = "the paper's proof" if heading.stated_by[0] in self.outlined else "its proof"
        cited = _mentioned({step: self.name(step) for step in failed if self.name(step) != step}, links)
        own = (step for step in failed if self.name(step) == step)
        kinds = {step: graph.items[step].details.finding or "false step" for step in own}
        counts = Counter(kinds.values())
        faults = _mentioned({step: counted(counts[kind], kind) for step, kind in kinds.items()}, links)
        if cited:
            citation = f"{whose} cites {listed(cited)}, which {'is' if len(cited) == 1 else 'are'} false"
            return f"{citation}, and has {listed(faults)}" if faults else citation
        whose = "the paper's text" if heading.amendment else whose  # An amendment mends the statement too.
        return f"{whose} has {listed(faults)}" if faults else ""


def _scope(results: list[Result]) -> str:
    """Each statement of a result may be proved for other sizes."""
    scopes = {result.id: result.message or "machine-checked for all parameters" for result in results}
    if len(set(scopes.values())) == 1:
        return scopes[results[0].id]
    return "; ".join(f"for {id}, {scope}" for id, scope in scopes.items())


def _with_commas(*clauses: str) -> str:
    return ", ".join(clause for clause in clauses if clause)


def _mentioned(names: dict[str, str], links: dict[str, str]) -> list[str]:
    """The names of some claims, each once. A name that several share leads to the first."""
    for id, name in names.items():
        links.setdefault(name, id)
    return list(dict.fromkeys(names.values()))


def _refutation(result: Result) -> str:
    if result.evidence is Evidence.STATISTICAL:
        return "a simulation contradicts it, which is not a proof"
    return "a proved family breaks it" if result.evidence is Evidence.SYMBOLIC else "a certified counterexample"


def _testing(results: list[Result]) -> str:
    kinds, count = {result.evidence for result in results}, sum(result.examples for result in results)
    if Evidence.STATISTICAL in kinds:
        return f"not contradicted by {counted(count, 'simulated trial')}"
    found = of_one_inequality(results[0]) if len(results) == 1 else None
    ratio = (
        f" (the ratio of its sides reaches {rounded_down(found.ratio)})" if found and found.ratio is not None else ""
    )
    if 2 * (ties := sum(result.ties for result in results)) > count:
        ratio = f", but in {ties:,} the sides could not be told apart"
    in_floats = ", judged in floats" if Evidence.NUMERICAL in kinds else ""
    return f"held on {counted(count, 'example')}{in_floats}{ratio}"
