"""What rests on what. The edges are the authors' `uses=`; every verdict comes from a run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from lticheck.claims.loading import Item
from lticheck.claims.model import FINDINGS
from lticheck.claims.results import Result, Verdict


@dataclass(frozen=True)
class Graph:
    items: Mapping[str, Item]
    results: Mapping[str, Result]

    def uses(self, id: str) -> list[str]:
        return list(self.items[id].details.uses) if id in self.items else []

    def paths(self, id: str, through: Callable[[str], bool] = lambda _: True) -> dict[str, tuple[str, ...]]:
        """All that the claim rests on, nearest first, each with the claims that lie between."""
        paths: dict[str, tuple[str, ...]] = {id: ()}
        queue = [id]
        for current in queue:
            for used in self.uses(current):
                if used not in paths:
                    paths[used] = () if current == id else (*paths[current], current)
                    queue += [used] * through(used)
        del paths[id]
        return paths

    def failed_steps(self, id: str) -> list[str]:
        """The refuted claims below this one, the most serious first.

        A claim that holds passes on no fault from its own proof, unless it is a part of a result that holds.
        """

        def passes_on(used: str) -> bool:
            return not self.holds(used) or (self.holds(id) and used.partition(":")[0] == id.partition(":")[0])

        return self.by_seriousness(filter(self.is_refuted, self.paths(id, passes_on)))

    def origins(self, id: str) -> list[str]:
        """The failed steps that rest on no other."""
        failed = self.failed_steps(id)
        return [step for step in failed if not self.failed_steps(step)] or failed

    def casualties(self, id: str) -> list[str]:
        """The refuted claims that rest on this one."""
        return [other for other in self.results if self.is_refuted(other) and id in self.failed_steps(other)]

    def survivors(self, id: str) -> list[str]:
        """The claims that hold and rest on this one."""
        return [other for other in self.results if self.holds(other) and id in self.failed_steps(other)]

    def holds(self, id: str) -> bool:
        return id in self.results and self.results[id].verdict.holds

    def is_refuted(self, id: str) -> bool:
        return id in self.results and self.results[id].verdict is Verdict.REFUTED

    def by_seriousness(self, ids: Iterable[str]) -> list[str]:
        """Unclassed refutations lead, then each class in turn. Ties keep their order."""
        return sorted(ids, key=lambda id: ("", *FINDINGS).index(self.items[id].details.finding))

    def standing(self, id: str) -> str:
        """What the failed steps below a claim mean for it, in a sentence; empty if there are none."""
        failed, result = self.failed_steps(id), self.results.get(id)
        if not failed or result is None:
            return ""
        if result.verdict.holds:
            caveat = "" if result.verdict is Verdict.PROVED else ", as far as testing can tell"
            return f"The result survives the false {_steps(failed)} in its proof{caveat}: {self._listed(failed)}."
        origins = self.origins(id)
        later = [step for step in failed if step not in origins]
        sentence = f"Its proof rests on the failed {_steps(origins)} {self._listed(origins)}."
        return f"{sentence} In between, refuted too: {', '.join(later)}." if later else sentence

    def _listed(self, ids: list[str]) -> str:
        findings = {id: self.items[id].details.finding for id in ids}
        return ", ".join(f"{id} ({finding})" if finding else id for id, finding in findings.items())


def _steps(ids: list[str]) -> str:
    return "steps" if len(ids) > 1 else "step"
