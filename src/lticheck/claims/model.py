"""What every kind of claim has in common."""

import inspect
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import InputError
from lticheck.text import one_line
from lticheck.watchdog import watching

EXPECTATIONS = ("holds", "proved", "conditional", "passed", "refuted", "suspect", "undecided")
FINDINGS = ("false statement", "false step", "unstated condition", "misprint")
"""Most serious first."""


def checked_id(id: object) -> str:
    """An id starts a row of the table of results, so it must not be able to draw a column or a row of its own."""
    if not isinstance(id, str) or not id.strip():
        raise InputError(f'a claim needs an id, as in @claim("my-bound", ...); got {id!r}')
    if not id.isprintable() or "" in id.split(" "):
        raise InputError(f"the id {id!r} must be printable characters on one line, with single spaces between words")
    return str.__str__(id)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of one run, shared by the command line and pytest."""

    seed: int = 0
    seconds: float | None = None
    """Search for this long, instead of for a fixed number of examples."""
    fresh: bool = False
    """Use no stored or listed example."""
    certificates: bool = False


@dataclass(frozen=True, kw_only=True)
class Details:
    """What an author says about a claim. None of it feeds the verdict."""

    expect: str = "holds"
    where: str = ""
    latex: str = ""
    """The claim in short, in the paper's notation. Reports show it beside the formula that was checked."""
    quote: str = ""
    """What the paper prints, word for word, with mathematics between dollar signs. Only this is shown as printed."""
    finding: str = ""
    """The class of the fault, should the claim be refuted."""
    repair: Sequence[str] = ()
    """Ids of the claims that mend this one, the most direct first."""
    enough_for: str = ""
    too_weak_for: str = ""
    """For a repair: what it is strong enough to save, and what it is not."""
    uses: Sequence[str] = ()
    """Ids of the claims that the printed proof rests on."""
    note: str = ""

    def __post_init__(self) -> None:
        if self.expect not in EXPECTATIONS:
            raise InputError(f"expect={self.expect!r} is not one of {', '.join(EXPECTATIONS)}")
        if self.finding and self.finding not in FINDINGS:
            raise InputError(f"finding={self.finding!r} is not one of {', '.join(FINDINGS)}")
        for name in ("repair", "uses"):
            ids = getattr(self, name)
            object.__setattr__(self, name, tuple(map(checked_id, [ids] if isinstance(ids, str) else ids)))
        for name in ("expect", "where", "quote", "finding", "enough_for", "too_weak_for", "note"):
            object.__setattr__(self, name, one_line(str(getattr(self, name) or "")))
        object.__setattr__(self, "latex", str(self.latex or ""))

    @classmethod
    def take_from(cls, keywords: dict[str, Any]) -> "Details":
        """Remove the details from a decorator's keywords, leaving the rest."""
        return cls(**{field.name: keywords.pop(field.name) for field in fields(cls) if field.name in keywords})

    def expects(self, verdict: Verdict) -> bool:
        if self.expect == "passed" and verdict is Verdict.PROVED:  # A proof may be found without being asked for.
            return True
        return verdict.holds if self.expect == "holds" else verdict == self.expect


class Claim(ABC):
    """A statement with an id, declared by decorating a function whose docstring words it."""

    evidence: Evidence
    is_axiom = False
    """Whether it is a shipped axiom. lticheck's own tests search those, and a run does only if it names them."""
    steps: Callable[..., Any] | None = None
    """A proof that was attached to it, perhaps in another file."""

    def __init__(self, id: str, body: Callable[..., Any], details: Details) -> None:
        self.id = checked_id(id)
        self.body = body
        self.details = details
        self.statement = one_line(" ".join((inspect.getdoc(body) or "").split()))

    @property
    def searchable(self) -> "Claim | None":
        """The claim over examples that `lticheck constants` can climb, if there is one."""
        return None

    @abstractmethod
    def decide(self, settings: Settings) -> Result: ...

    def check(self, settings: Settings | None = None) -> Result:
        """Compute the verdict. A crash becomes the verdict `error`."""
        started = time.perf_counter()
        try:
            with watching(settings.seconds if settings else None, self.body.__code__.co_filename):
                result = self.decide(settings or Settings())
        except (Exception, SystemExit) as error:
            message = describe_error(error, self.body.__code__.co_filename)
            result = Result(id=self.id, verdict=Verdict.ERROR, evidence=self.evidence, message=message)
        return replace(result, seconds=time.perf_counter() - started)

    def __repr__(self) -> str:
        return f"<claim {self.id}>"


@dataclass(eq=False)
class Unchecked:
    """A statement that gets no verdict, such as a result imported from another paper."""

    id: str
    statement: str
    reason: str
    details: Details

    def __post_init__(self) -> None:
        self.id = checked_id(self.id)
        self.statement, self.reason = one_line(str(self.statement)), one_line(str(self.reason))


@dataclass(frozen=True)
class Described:
    """What a run and its reports need of a claim that lives in another process."""

    id: str
    statement: str
    details: Details
    evidence: Evidence = Evidence.CERTIFIED
    has_proof: bool = False
    place: tuple[Path, int] | None = None
    """The file and the line of its body."""
    body_names: frozenset[str] = frozenset()
    module_names: frozenset[str] = frozenset()


def described(claim: Claim | Described) -> Described:
    if isinstance(claim, Described):
        return claim
    code = claim.body.__code__
    return Described(
        claim.id,
        claim.statement,
        claim.details,
        claim.evidence,
        has_proof=claim.steps is not None,
        place=(Path(code.co_filename).resolve(), code.co_firstlineno),
        body_names=frozenset(code.co_names),
        module_names=frozenset(claim.body.__globals__),
    )


def unchecked(id: str, statement: str, *, reason: str, **details: Any) -> Unchecked:
    """List a statement that cannot be checked. Assign the result to a module-level name."""
    return Unchecked(id, statement, reason, Details(**details))


def describe_error(error: BaseException, filename: str) -> str:
    """The cause in one line, with the last line of the author's file that it passed through."""
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
    return one_line(f"{cause} ({Path(filename).name}, line {lines[-1]})" if lines else cause)
