"""What rests on what. The edges are the authors' `uses=`; every verdict comes from a run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from lticheck.claims.loading import Item
from lticheck.claims.model import FINDINGS, Described
from lticheck.claims.results import Result, Verdict


@dataclass(frozen=True)
class Graph:
    items: Mapping[str, Item | Described]
    results: Mapping[str, Result]

    def uses(self, id: str) -> list[str]:
        return list(self.items[id].details.uses) if id in self.items else []

    def paths(self, id: str, through: Callable[[str], bool] = lambda _: True) -> dict[str, tuple[str, ...]]:
        """All that the claim rests on, nearest first, each with the claims that lie between.

        What a claim uses is followed only if `through` accepts that claim.
        """
        paths: dict[str, tuple[str, ...]] = {id: ()}
        queue = [id]
        for current in queue:
            for used in self.uses(current):
                if used not in paths:
                    paths[used] = () if current == id else (*paths[current], current)
                    if through(used):
                        queue.append(used)
        del paths[id]
        return paths

    def failed_steps(self, id: str) -> list[str]:
        """The refuted claims below this one, the most serious first.

        A claim that holds passes on no fault from its own proof, unless it is a part of a result that holds.
        """

        def passes_on(used: str) -> bool:
            return not self.holds(used) or (self.holds(id) and used.partition(":")[0] == id.partition(":")[0])

        return self.by_seriousness(filter(self.is_refuted, self.paths(id, passes_on)))

    def root_causes(self, id: str) -> list[str]:
        """Of the failed steps that rest on no other, those of the most serious class. Never a misprint."""
        harmful = self._harmful_steps(id)
        origins = [step for step in harmful if not self._harmful_steps(step)] or harmful
        return [step for step in origins if self._finding(step) == self._finding(origins[0])]

    def causes(self, id: str) -> list[str]:
        """The root causes, then the failed steps through which they reach the claim."""
        roots = self.root_causes(id)
        between = [step for step in self._harmful_steps(id) if set(roots) & set(self.failed_steps(step))]
        return list(dict.fromkeys([*roots, *between]))

    def _harmful_steps(self, id: str) -> list[str]:
        return [step for step in self.failed_steps(id) if self._finding(step) != "misprint"]

    def _finding(self, id: str) -> str:
        return self.items[id].details.finding

    def casualties(self, id: str) -> list[str]:
        """The refuted claims that this one brings down."""
        return [other for other in self.results if self.is_refuted(other) and id in self.causes(other)]

    def survivors(self, id: str) -> list[str]:
        """The claims that hold and rest on this one."""
        return [other for other in self.results if self.holds(other) and id in self.failed_steps(other)]

    def holds(self, id: str) -> bool:
        return id in self.results and self.results[id].verdict.holds

    def is_refuted(self, id: str) -> bool:
        return id in self.results and self.results[id].verdict is Verdict.REFUTED

    def by_seriousness(self, ids: Iterable[str]) -> list[str]:
        """Unclassed refutations lead, then each class in turn. Ties keep their order."""
        return sorted(ids, key=lambda id: ("", *FINDINGS).index(self._finding(id)))

    def standing(self, id: str) -> str:
        """What the failed steps below a claim mean for it, in a sentence; empty if there are none."""
        failed, result = self.failed_steps(id), self.results.get(id)
        if not failed or result is None:
            return ""
        if result.verdict.holds:
            caveat = "" if result.verdict is Verdict.PROVED else ", as far as testing can tell"
            return f"This claim survives the faulty {_steps(failed)} in its proof{caveat}: {self._listed(failed)}."
        if result.verdict is not Verdict.REFUTED:
            return f"Its proof has the false {_steps(failed)} {self._listed(failed)}."
        roots, causes = self.root_causes(id), self.causes(id)
        parts = {
            "Root cause": self._listed(roots),
            "In between, refuted too": ", ".join(step for step in causes if step not in roots),
            "Faults of its proof that are not the cause": self._listed([s for s in failed if s not in causes]),
        }
        return " ".join(f"{label}: {ids}." for label, ids in parts.items() if ids)

    def _listed(self, ids: list[str]) -> str:
        findings = {id: self._finding(id) for id in ids}
        return ", ".join(f"{id} ({finding})" if finding else id for id, finding in findings.items())


def _steps(ids: list[str]) -> str:
    return "steps" if len(ids) > 1 else "step"
