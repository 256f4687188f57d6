"""The steps found for one line of a proof, kept between runs and shared by workers.

They are only a hint. The checker replays them when they are read, and again as part of the whole proof. A package of
proofs may ship its lines in a bundle, one compressed file, so that its first run needs no search either.
"""

import hashlib
import json
import lzma
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from lticheck.claims.model import Settings
from lticheck.files import write_whole
from lticheck.proofs import kernel, library
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.translation import to_checker
from lticheck.search.store import home
from lticheck.terms.syntax import Formula
from lticheck.terms.tree import conjuncts
from lticheck.verifier.limits import proof_budget
from lticheck.verifier.proofs import writing
from lticheck.verifier.proofs.certificates import Replay
from lticheck.verifier.proofs.printing import text
from lticheck.verifier.proofs.terms import Term
from lticheck.verifier.proofs.terms import conjuncts as parts_of
from lticheck.verifier.proofs.writing import Step

Search = Callable[[Sequence[Formula], Formula, Sequence[Theorem]], Theorem]
_settings: ContextVar[Settings | None] = ContextVar("lticheck_proof_store", default=None)
_used: ContextVar[dict[str, str] | None] = ContextVar("lticheck_lines_used", default=None)
BUNDLES: list[Path] = []
"""They are read before the user's own store, and a run never writes to them."""


@contextmanager
def in_use(settings: Settings) -> Iterator[None]:
    """Outside this block, nothing is stored or read."""
    token = _settings.set(settings)
    try:
        yield
    finally:
        _settings.reset(token)


def shown(search: Search, method: str, scope: Sequence[Formula], goal: Formula, reasons: Sequence[Theorem]) -> Theorem:
    """What the search gives, unless the same line was shown before by the same method."""
    if (settings := _settings.get()) is None:
        return search(scope, goal, reasons)
    line = _Line(method, scope, goal, reasons)
    for stored in () if settings.fresh else _stored(line.key):
        with suppress(Exception):  # Damaged or out of date: the search then starts afresh.
            return line.load(stored)
    return line.save(search(scope, goal, line.stand_ins))


@contextmanager
def bundling(path: Path) -> Iterator[None]:
    """Write the lines that are shown inside this block, and no others, to a bundle."""
    used: dict[str, str] = {}
    token = _used.set(used)
    try:
        yield
    finally:
        _used.reset(token)
    path.write_bytes(lzma.compress("".join(f"{key} {stored}\n" for key, stored in used.items()).encode()))
    _bundle.cache_clear()


def _stored(key: str) -> Iterator[str]:
    for bundle in map(_bundle, BUNDLES):
        if key in bundle:
            yield bundle[key]
    with suppress(OSError, ValueError):
        yield _line_path(key).read_text("utf-8")


@cache
def _bundle(path: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, lzma.LZMAError):
        return dict(row.split(" ", 1) for row in lzma.decompress(path.read_bytes()).decode().splitlines())
    return {}


def _line_path(key: str) -> Path:
    return home() / "proofs" / f"{key}.json"


def has_failed(claim: Formula, work: float) -> bool:
    """Whether this very prover has tried the claim in vain. Its work is counted, so it would do so again."""
    settings = _settings.get()
    return settings is not None and not settings.fresh and _failure_path(claim, work).exists()


def note_failure(claim: Formula, work: float) -> None:
    if _settings.get() is not None:
        with suppress(OSError):
            write_whole(_failure_path(claim, work), "")


def _failure_path(claim: Formula, work: float) -> Path:
    key = f"{_prover_digest()} {work} {_digest(to_checker(claim))}"
    return home() / "proofs" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.failed"


@cache
def _prover_digest() -> str:
    folders = Path(__file__).parent, Path(writing.__file__).parent
    files = sorted(file for folder in folders for file in folder.rglob("*") if file.suffix in (".py", ".toml"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@lru_cache(maxsize=65536)
def _digest(term: Term) -> str:
    operands = [text(term)] if term.op == "number" else term.args
    parts = [term.op, *(_digest(x) if type(x) is Term else x for x in operands)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


class _Line:
    """Its steps assume each reason as an implication, so they serve wherever the same reasons are at hand."""

    def __init__(self, method: str, scope: Sequence[Formula], goal: Formula, reasons: Sequence[Theorem]) -> None:
        self._scope, self._goal = [part for formula in scope for part in conjuncts(formula)], goal
        self._reasons = [kernel.discharge(x, x.assumptions) for x in reasons]
        self._premises = [to_checker(x) for x in (*self._scope, *(reason.statement for reason in self._reasons))]
        self.stand_ins = [self._stand_in(place, reason) for place, reason in enumerate(reasons)]
        key = [method, len(self._scope), *map(_digest, self._premises), _digest(to_checker(goal))]
        self.key = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]

    def _stand_in(self, place: int, reason: Theorem) -> Theorem:
        step = writing.assume(self._premises[len(self._scope) + place])
        step = writing.conclusion_of(step) if reason.assumptions else step
        return replace(reason, sources=frozenset([place]), parents=(), built=[step])

    def save(self, theorem: Theorem) -> Theorem:
        assumed = [place for place, formula in enumerate(self._scope) if formula in theorem.assumptions]
        cited = sorted(source for source in theorem.sources if isinstance(source, int))
        step = theorem.step()
        certificate = writing.Writer().certificate([], step.statement, step, [])
        written = json.dumps(certificate | {"assumed": assumed, "cited": cited}, separators=(",", ":"))
        with suppress(OSError):  # A read-only home must not cost the verdict.
            write_whole(_line_path(self.key), written)
        return self._theorem(written, step, assumed, cited)

    def load(self, written: str) -> Theorem:
        stored = json.loads(written)
        with proof_budget.limited():
            replay = Replay(stored)
        if not all(library.has(name, statement) for name, statement in replay.checked().given.items()):
            raise ValueError("the steps cite a lemma that has changed")
        steps: list[Step] = []
        for (rule, *operands), sequent in zip(stored["proof"], replay.steps, strict=True):
            parents, terms = (
                ([], operands) if rule in ("axiom", "given") else (operands[0], [replay.terms[i] for i in operands[1]])
            )
            steps.append(Step(rule, [steps[i] for i in parents], terms, sequent))
        step, assumed, cited = steps[stored["reached"]], stored["assumed"], stored["cited"]
        allowed = parts_of(*(self._premises[i] for i in (*assumed, *(len(self._scope) + k for k in cited))))
        if step.statement is not to_checker(self._goal) or not step.assumptions.issubset(allowed):
            raise ValueError("the steps are for another line")
        return self._theorem(written, step, assumed, cited)

    def _theorem(self, written: str, step: Step, assumed: list[int], cited: list[int]) -> Theorem:
        if (used := _used.get()) is not None:
            used[self.key] = written
        return kernel.from_steps(step, [self._scope[i] for i in assumed], self._goal, [self._reasons[i] for i in cited])
