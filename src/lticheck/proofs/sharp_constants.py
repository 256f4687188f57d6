"""The claim that an inequality holds with some constant, and that an example breaks it with a slightly better one."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from hypothesis import strategies as st

from lticheck.claims.model import Details, Settings
from lticheck.claims.results import Line, Result, SharpConstant, Verdict
from lticheck.errors import InputError
from lticheck.exact.matrix import matrix
from lticheck.exact.real import real
from lticheck.proofs.claims import Proposition
from lticheck.reading.statement import Statement, read
from lticheck.reading.typesetting import printers, typeset
from lticheck.search.certify.counterexample import violated_relation
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Subject, Trial
from lticheck.search.certify.witness import describe
from lticheck.search.sampled import DEFAULT_EXAMPLES, genome_of
from lticheck.strategies import reals
from lticheck.terms.syntax import lift, sort_of

Body = Callable[..., Any]
_WIDEST_GAP = Fraction(1, 10)


class SharpClaim(Proposition):
    def __init__(
        self, *arguments: Any, printed: Any, fails_with: Any, example: Mapping[str, Any], **options: Any
    ) -> None:
        super().__init__(*arguments, known=[example], **options)
        self.printed, self.fails_with, self.example = printed, fails_with, example
        others = [p for p in inspect.signature(self.body).parameters.values() if p.name not in self.sources]
        if len(others) != 1 or others[0].default is others[0].empty:
            raise InputError(f"{self.id} needs one parameter with no strategy, whose default is the best constant")
        if example.keys() != self.sources.keys():
            raise InputError(f"the example of {self.id} needs a value for each of {', '.join(self.sources)}")
        self.name, self.best = others[0].name, others[0].default

    def decide(self, settings: Settings) -> Result:
        """The claim is that the constant is enough, and is the best. Both halves have to stand."""
        result, general = super().decide(settings), self._for_any_constant()
        printed = None if self.printed is None else _shown(self.printed)
        found = SharpConstant(
            self.name, _inequality(general), printed, _shown(self.best), _shown(self.fails_with), example=None
        )
        if not result.verdict.holds:
            return replace(result, constant=found)
        subject, better = self._at_the_example(general, self.fails_with)
        if obstacle := self._obstacle(better, self._at_the_example(general, self.best)[1]):
            return replace(result, verdict=Verdict.UNDECIDED, message=obstacle, certificate=None, constant=found)
        example = describe(better, violated_relation(better), subject, unlisted=[self.name])
        return replace(result, constant=replace(found, example=example))

    def _obstacle(self, with_better: Trial, with_best: Trial) -> str:
        better, best = (f"{self.name} = {_shown(value).maths}" for value in (self.fails_with, self.best))
        if with_better.status in (Status.DISCARDED, Status.SKIPPED):
            return "the example does not meet the claim's premises"
        if with_better.status is not Status.VIOLATED:
            return f"the example is not shown to break the claim for {better}, so {best} may not be the best"
        holds = with_best.status in (Status.HELD, Status.TIED)
        if not holds:
            return f"the example is not shown to meet the claim for {best}"
        if abs(real(self.fails_with) - self.best) > _WIDEST_GAP * (abs(real(self.best)) if self.best != 0 else 1):
            return f"{better} is not within a tenth of {best}, so the best constant may lie anywhere between them"
        return ""

    def _for_any_constant(self) -> Statement | None:
        return read(self.body, {**self.sources, self.name: reals()}) if self.subject.statement else None

    def _at_the_example(self, general: Statement | None, constant: Any) -> tuple[Subject, Trial]:
        """A formula holds its strategies' promises as premises, so its example may be larger than a search draws."""
        fixed = {self.name: st.just(real(constant))}
        if general is None:
            subject, genes = Subject(self.body, {**self.sources, **fixed}), genome_of(self.example)
        else:
            values = {name: st.just(_exact(self.example[name], general.symbols[name])) for name in self.sources}
            statement = replace(general, ranges=[], premises=general.assumptions)
            subject, genes = Subject(self.body, values | fixed, statement), ()
        trial = subject.run(genes, Random(0))
        # The body knows nothing of the strategies' promises, so it must not overrule a trial that broke one.
        return subject, subject.audited(trial) if trial.decided else trial


def _exact(value: Any, symbol: Any) -> Any:
    sort = sort_of(symbol) if hasattr(symbol, "op") else ""
    if sort == "integer" and type(value) is not int:
        raise InputError(f"the example's {symbol} must be an integer, not {value!r}")
    return {"real": real, "matrix": matrix}.get(sort, lambda same: same)(value)  # type: ignore[operator]


def _inequality(general: Statement | None) -> tuple[Line, ...]:
    return tuple(line for line in typeset(general) if line.label in ("claim", "where")) if general else ()


def _shown(value: Any) -> Line:
    """A decimal stays one."""
    if isinstance(value, float) and real(value).has_float is False:
        return Line("constant", repr(value), repr(value), repr(value))
    text, latex, maths = (printer.show(lift(real(value))) for printer in printers({}))
    return Line("constant", text, latex, maths)


def sharp_constant(
    id: str,
    *,
    printed: Any = None,
    fails_with: Any,
    example: Mapping[str, Any],
    examples: int = DEFAULT_EXAMPLES,
    sharp: Any = None,
    **keywords: Any,
) -> Callable[[Body], SharpClaim]:
    """Declare the best constant of an inequality. It is the default of the body's one parameter that has no strategy.

    The body is checked as a claim with that value. With `fails_with`, a better value within a tenth of it, it must
    fail on the arguments in `example`. `printed` is the value that a paper has. The other keywords are as for
    `claim`.
    """
    if callable(id):
        raise InputError('a constant needs an id, as in @sharp_constant("my-bound", ...)')
    details = Details.take_from(keywords)
    options = {"printed": printed, "fails_with": fails_with, "example": example, "examples": examples, "sharp": sharp}
    return lambda body: SharpClaim(id, body, details, keywords, **options)
