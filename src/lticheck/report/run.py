"""One run of `lticheck check`, and the wording that its reports share."""

import platform
import shlex
from collections import Counter
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from lticheck.claims.discovery import shown
from lticheck.claims.graph import Graph
from lticheck.claims.loading import Item
from lticheck.claims.model import Claim, Settings, Unchecked
from lticheck.claims.results import Evidence, Result, Verdict, Witness

_LIBRARIES = ("lticheck", "python-flint", "hypothesis", "sympy", "numpy", "scipy", "numba")


@dataclass(frozen=True)
class Run:
    items: dict[str, Item]
    sources: dict[str, str | Path]
    results: dict[str, Result]
    settings: Settings
    targets: tuple[str, ...] = ()
    seconds: float = 0.0
    problems: tuple[str, ...] = ()

    def is_bundled(self, id: str) -> bool:
        return isinstance(self.sources[id], str)

    def place(self, id: str) -> str:
        return self.items[id].details.where or ("" if self.is_bundled(id) else shown(self.sources[id]))

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.items, self.results)

    @property
    def unchecked(self) -> list[Unchecked]:
        return [item for item in self.items.values() if isinstance(item, Unchecked)]

    @property
    def unfinished(self) -> list[str]:
        return [id for id, item in self.items.items() if isinstance(item, Claim) and id not in self.results]

    @property
    def unexpected(self) -> list[str]:
        return [id for id, result in self.results.items() if not self.items[id].details.expects(result.verdict)]

    @property
    def findings(self) -> list[str]:
        """The refuted claims, the most serious first; within a class, results come before their parts."""
        return self.graph.by_seriousness(sorted(filter(self.graph.is_refuted, self.results), key=lambda id: ":" in id))

    @property
    def counts(self) -> dict[Verdict, int]:
        counts = Counter(result.verdict for result in self.results.values())
        return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}

    def status(self, id: str) -> str:
        """The verdict, or why there is none."""
        if id in self.results:
            return self.results[id].verdict
        return "unchecked" if isinstance(self.items.get(id), Unchecked) else "not run"

    @property
    def command(self) -> str:
        """The command line that repeats the run."""
        words = ["lticheck", "check", *self.targets, "--seed", str(self.settings.seed)]
        words += ["--time", f"{self.settings.seconds:g}"] if self.settings.seconds else []
        return shlex.join(words + ["--fresh"] * self.settings.fresh)


def versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES} | {"python": platform.python_version()}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def rounded_down(bound: float, digits: int = 4) -> str:
    """A lower bound that is still one as printed."""
    return f"{float(Context(prec=digits, rounding=ROUND_FLOOR).plus(Decimal(bound))):.{digits}g}"


def tightest(result: Result) -> str:
    found = result.tightness
    if found and found.ratio is not None:
        return rounded_down(found.ratio)
    return f"gap {rounded_down(found.gap, 2)}" if found and found.gap is not None else ""


def evidence_sentence(result: Result) -> str:
    """What the verdict stands on."""
    message = result.message.rstrip(".")
    if result.verdict in (Verdict.ERROR, Verdict.UNDECIDED):
        return f"{message[:1].upper() if result.verdict is Verdict.UNDECIDED else message[:1]}{message[1:]}."
    if result.evidence is Evidence.STATISTICAL:
        alarm = (
            f" A true claim is refuted with probability at most {result.false_alarm:g}." if result.false_alarm else ""
        )
        return f"Simulation, {counted(result.examples, 'trial')}: {message}.{alarm} This is not a proof."
    steps, examples = counted(len(result.steps), "machine-checked step"), counted(result.examples, "example")
    if result.verdict is Verdict.PROVED:
        facts = f", taking {counted(len(result.facts), 'named fact')} on trust" if result.facts else ""
        return f"Proved for all parameters in {steps}{facts}." + (
            f" It also held on {examples}." * bool(result.examples)
        )
    if result.verdict is Verdict.REFUTED and result.evidence is Evidence.SYMBOLIC:
        return f"A family of counterexamples, proved in {steps} and confirmed on a certified instance."
    if result.verdict is Verdict.REFUTED:
        return "A counterexample with exact inputs, certified in exact or ball arithmetic."
    asides = [f"{result.ties:,} of them tied"] * bool(result.ties)
    asides += [f"{result.undecided:,} more could not be decided"] * bool(result.undecided)
    aside = f" ({'; '.join(asides)})" if asides else ""
    return f"No counterexample among {examples}, each decided rigorously{aside}. This is not a proof."


def tightness_sentence(result: Result) -> str:
    found = result.tightness
    if found and found.ratio is not None:
        return f"The largest left / right found is at least {rounded_down(found.ratio, 6)}."
    return (
        f"The largest left − right found is at least {rounded_down(found.gap, 6)}."
        if found and found.gap is not None
        else ""
    )


def sides(witness: Witness) -> list[tuple[str, str]]:
    """Each side's name and its enclosure."""
    named = (("left", witness.left), ("right", witness.right))
    return [
        (name, f"= {ends[0]}" if ends[0] == ends[1] else f"in [{ends[0]}, {ends[1]}]") for name, ends in named if ends
    ]
