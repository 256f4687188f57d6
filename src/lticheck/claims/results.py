"""What checking a claim yields. Plain data: it crosses processes and becomes JSON."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from lticheck.claims import wording


class Verdict(StrEnum):
    PROVED = "proved"
    CONDITIONAL = "conditional"
    PASSED = "passed"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    SUSPECT = "suspect"
    ERROR = "error"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.PASSED)


class Evidence(StrEnum):
    SYMBOLIC = "symbolic"
    CERTIFIED = "certified"
    NUMERICAL = "numerical"
    STATISTICAL = "statistical"


STATEMENTS = ("given", "goal", "definition", "suppose", "lemma", "hypothesis")
"""The kinds of record in a derivation that infer nothing."""


@dataclass(frozen=True)
class Symbol:
    text: str
    latex: str
    meaning: str


@dataclass(frozen=True)
class Line:
    """One line of a typeset formula."""

    label: str
    """"for some", "for all", "with", "in the case", "claim" or "where"."""
    text: str
    """It reads like Python."""
    latex: str
    maths: str
    """In Unicode, for a terminal."""
    symbols: tuple[Symbol, ...] = ()


@dataclass(frozen=True)
class Witness:
    """One example, written out for people."""

    python: str
    """Like `matlab`, it builds the example and then evaluates both sides."""
    latex: str
    matlab: str
    n: int | None
    relation: str = ""
    """Such as "<=". Empty when the claim returned a plain bool."""
    left: tuple[str, str] | None = None
    """Decimal bounds, rounded outward."""
    right: tuple[str, str] | None = None
    values: Line | None = None
    """The example, with long numbers rounded."""
    comparison: Line | None = None
    """Both sides by name and value, as a sentence."""


@dataclass(frozen=True)
class Tightness:
    """How near the examples came to breaking `left <= right`."""

    witness: Witness
    ratio: float | None = None
    """A certified lower bound on the supremum of left / right."""
    gap: float | None = None
    """A certified lower bound on the supremum of left - right, where no right side was positive."""
    by_n: dict[int, float] = field(default_factory=dict)
    of_several: bool = False
    """Whether the conclusion has several parts. The figure may then be that of a side condition, so reports omit it."""


@dataclass(frozen=True)
class SharpConstant:
    """A row of the table of constants."""

    name: str
    inequality: tuple[Line, ...]
    """With the constant as a symbol. Empty if the body has no general formula."""
    printed: Line | None
    best: Line
    fails_with: Line
    example: Witness | None
    """Certified to break the inequality for `fails_with`. None unless the claim holds."""


@dataclass(frozen=True)
class StepRecord:
    """One step of a derivation."""

    kind: str
    text: str
    latex: str
    checked: bool
    maths: str = ""
    number: int = 0
    """Inferences are counted from 1."""
    depth: int = 0
    """How many suppositions are open."""
    uses: tuple[int, ...] = ()
    """The numbers of earlier steps."""
    cites: tuple[str, ...] = ()
    """The ids of facts and of other proved claims."""
    points: tuple[tuple[str, str], ...] = ()
    """For each use of a fact: its id, and the values of its variables."""
    note: str = ""
    symbols: tuple[Symbol, ...] = ()
    """Those that appear here for the first time."""

    @property
    def is_inference(self) -> bool:
        """The other records only state something."""
        return self.kind not in STATEMENTS

    def used_at(self, id: str) -> str:
        """Where a cited fact is used, as words to follow its id."""
        points = [point for fact, point in self.points if fact == id and point]
        return f" (at {'; and at '.join(points)})" if points else ""


@dataclass(frozen=True, kw_only=True)
class Result:
    id: str
    verdict: Verdict
    evidence: Evidence
    message: str = ""
    """One line: the cause of `error` or `undecided`, or what a statistical test measured."""
    unread: str = ""
    """Why the body has no general formula, and so ran as Python on each example."""
    examples: int = 0
    """Examples that met the premises and were decided, ties included."""
    screened: int = 0
    """Examples tried in floats, only to steer. No verdict rests on them, and they are not among `examples`."""
    undecided: int = 0
    ties: int = 0
    discarded: int = 0
    numerical: int = 0
    """Of the decided examples, those in which a float was computed."""
    library_errors: int = 0
    """Of the discarded examples, those on which a numerical library raised."""
    formula: tuple[Line, ...] = ()
    expression: Any = None
    """For a closed form: the derived formula as a sympy expression, whose symbols are named after the arguments."""
    rate: Any = None
    """The factor by which that formula grows or decays with each step of a size, in the limit. No verdict covers it."""
    derived: tuple[Line, ...] = ()
    """The formula and its rate, typeset."""
    seconds: float = 0.0
    tightness: Tightness | None = None
    constant: SharpConstant | None = None
    coverage: dict[str, int] = field(default_factory=dict)
    """How many of the inspected examples lay in each region; "inspected" is their number."""
    counterexample: Witness | None = None
    """Also the example that makes a claim `suspect`, or `undecided` for doubt."""
    certificate: dict[str, Any] | None = None
    steps: tuple[StepRecord, ...] = ()
    facts: dict[str, str] = field(default_factory=dict)
    """The facts that a derivation leans on, by name."""
    given: tuple[str, ...] = ()
    """The ids that the verdict is conditional on: results that a paper imports, and a user's facts."""
    false_alarm: float | None = None
    """A bound on the chance that a statistical test refutes a true claim."""

    def __str__(self) -> str:
        return wording.result_text(self)

    def _repr_html_(self) -> str:
        return wording.result_html(self)
