"""The claim that a quantity equals the formula derived for it, and claims about that formula."""

import inspect
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hypothesis import assume

from lticheck.claims.model import Details, Settings, describe_error
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.closed_forms.bodies import as_quantity, as_value, drawn_point
from lticheck.closed_forms.domains import Point
from lticheck.closed_forms.quantities import term_at
from lticheck.errors import InputError
from lticheck.exact.comparison import Comparison
from lticheck.proofs.claims import Proposition
from lticheck.proofs.scope import WITHIN_PREMISES
from lticheck.reading.statement import Statement, read
from lticheck.search.certify.judging import Status
from lticheck.search.certify.trials import Subject, Trial
from lticheck.terms.binding import substitute
from lticheck.terms.language import all_of
from lticheck.terms.syntax import scalar, variable

if TYPE_CHECKING:
    from lticheck.closed_forms.findings import Finding

EXAMPLES = 200
"""Fewer than for a claim: a wrong equation fails nearly everywhere, or at the points that the derivation probes."""
_DERIVATIONS, _KEPT_FAULTS = 3, 3
Body = Callable[..., Any]


class _Equation(Subject):
    """The body gives one side, and the derived formula the other."""

    def __init__(self, claim: "ClosedForm") -> None:
        super().__init__(claim.body, claim.sources, None if isinstance(claim.reading, str) else claim.reading)
        self._other_side, self._premises = claim.finding.formula, claim.finding.premises
        self.faults: list[Point] = []

    def _conclude(self, trial: Trial, result: Any, patient: bool) -> None:
        point = drawn_point(trial.arguments)
        if not isinstance(result, Comparison | bool):
            for premise in self._premises:
                assume(term_at(premise, point))
            result = as_value(result) == term_at(self._other_side, point)
        super()._conclude(trial, result, patient)
        if trial.status in (Status.VIOLATED, Status.SUSPECT, Status.DOUBTFUL):
            self.faults.append(point)


class _OfDerivedFormula(Proposition):
    @property
    def searchable(self) -> None:  # type: ignore[override]
        """An equation has no constant to improve."""
        return None

    def without_proof(self) -> "_OfDerivedFormula":
        return self

    def forget(self) -> None:
        super().forget()
        vars(self).pop("subject", None)

    def _undecided(self, message: str) -> Result:
        return Result(id=self.id, verdict=Verdict.UNDECIDED, evidence=Evidence.CERTIFIED, message=message)


class ClosedForm(_OfDerivedFormula):
    prover_effort = 1 / 5
    """Most formulas for every size are beyond the prover, and a full attempt would take longer than the derivation."""
    _finding: "Finding | None" = None

    @property
    def finding(self) -> "Finding":
        return self._finding or self.derive()

    def derive(self, seconds: float | None = None) -> "Finding":
        """A formula that was found before serves again only if the quantity still reads the same."""
        from lticheck.closed_forms.findings import Finding  # sympy is slow to load.

        Subject(self.body, self.sources)  # Refuses arguments that do not match the strategies.
        try:
            written: Statement | str = read(self.body, self.sources, conclude=lambda x: scalar(as_quantity(x)) == 0)
        except Exception as error:
            written = describe_error(error, self.body.__code__.co_filename)
        if not (self._finding and self._finding.derived and _same(self._finding.written, written)):
            self._finding, finding = None, Finding(self.body, self.sources, written)
            finding.derive(seconds)
            self._finding = finding
        return self._finding

    @cached_property
    def reading(self) -> Statement | str:
        finding = self.finding
        if not finding.derived or isinstance(written := finding.written, str):
            return str(finding.written) if finding.derived else finding.obstacle
        equation = written.conclusion.args[0] == finding.formula
        return replace(written, premises=[*written.premises, *finding.premises], conclusion=equation)

    @cached_property
    def subject(self) -> _Equation:
        return _Equation(self)

    def at(self, **arguments: Any) -> Any:
        self.derive()
        return super().at(**arguments)

    def decide(self, settings: Settings) -> Result:
        """A refuted formula says nothing against the quantity: its counterexample goes into another derivation."""
        finding = self.derive(settings.seconds)
        for _ in range(_DERIVATIONS):
            if not finding.derived:
                break
            self.forget()
            self.known = finding.examples
            result = super().decide(settings)
            # Where the quantity itself has no value, the fault is not the formula's.
            faults = [point for point in self.subject.faults if finding.fails_at(point)]
            if not faults and result.verdict not in (Verdict.REFUTED, Verdict.SUSPECT):
                if result.verdict is Verdict.PASSED and (gap := finding.where_undefined()):
                    result = replace(result, verdict=Verdict.UNDECIDED, message=gap)
                return finding.with_notes(finding.beside(self._by_entries(result, settings)))
            finding.derive(settings.seconds, tuple(faults[-_KEPT_FAULTS:]))
        finding.derived = None  # The last derivation has not been searched.
        return self._undecided(finding.obstacle + finding.values())

    def _by_entries(self, searched: Result, settings: Settings) -> Result:
        """Where the automatic prover found no proof, one may be written for small matrices."""
        if searched.verdict is not Verdict.PASSED or isinstance(self.reading, str):
            return searched
        if (steps := self.finding.steps_by_entries()) is not None:
            with_steps = copy(self)
            with_steps.steps = steps
            result = Proposition.decide(with_steps, replace(settings, seconds=None))
            if result.verdict is Verdict.PROVED:
                return replace(result, message=f"proved automatically for {WITHIN_PREMISES}")
        return searched

    def consequence(self, id: str, *, examples: int = EXAMPLES, **keywords: Any) -> Callable[[Body], "Consequence"]:
        """A claim over the same strategies, whose body also takes the derived `formula`, its `rate`, or both."""
        details = Details.take_from(keywords)
        if keywords:
            raise InputError(f"{id}: unknown option {min(keywords)}; a consequence has its closed form's strategies")
        return lambda body: Consequence(self, id, body, details, examples)


class Consequence(_OfDerivedFormula):
    def __init__(self, closed_form: ClosedForm, id: str, body: Body, details: Details, examples: int) -> None:
        super().__init__(id, body, details, closed_form.sources, examples=examples)
        self.closed_form = closed_form
        self._taken = [name for name in inspect.signature(body).parameters if name not in self.sources]
        if not self._taken or set(self._taken) - {"formula", "rate"}:
            raise InputError(f"{id} takes the arguments of {closed_form.id}, and `formula`, `rate` or both")

    @cached_property
    def reading(self) -> Statement | str:
        finding = self.closed_form.derive()
        if not finding.derived:
            return finding.obstacle
        derived = {variable(name, "real"): getattr(finding, name) for name in self._taken}
        if any(term is None for term in derived.values()):
            return f"no rate was found for {self.closed_form.id}"
        general = read(self.body, self.sources, tuple(derived))
        premises = [*finding.premises, *(finding.rate_premises if "rate" in self._taken else ())]
        premises += [substitute(premise, derived) for premise in general.premises]
        names = {substitute(term, derived): name for term, name in general.names.items() if term not in derived}
        return Statement(general.symbols, general.ranges, premises, substitute(general.conclusion, derived), names)

    @cached_property
    def subject(self) -> Subject:
        return Subject(None, self.sources, self._general())

    def decide(self, settings: Settings) -> Result:
        if isinstance(self.reading, str):
            return self._undecided(self.reading)
        result = super().decide(settings)
        return self.closed_form.finding.beside(result, rate_only=self._taken == ["rate"])


def _same(first: Statement | str, second: Statement | str) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return False
    return all_of(*first.assumptions, first.conclusion) is all_of(*second.assumptions, second.conclusion)


def closed_form(id: str, *, examples: int = EXAMPLES, **keywords: Any) -> Callable[[Body], ClosedForm]:
    """Declare a quantity whose formula is to be derived, and then checked for all that the strategies can draw.

    The keywords are as for `claim`. Each strategy draws one integer or one real.
    """
    if callable(id):
        raise InputError('a closed form needs an id, as in @closed_form("my-quantity", ...)')
    details = Details.take_from(keywords)
    return lambda body: ClosedForm(id, body, details, keywords, examples=examples)
