"""What a derivation found for one quantity, and how that reads."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import sympy as sp

from lticheck.claims.results import Line, Result
from lticheck.claims.wording import listed
from lticheck.closed_forms import entrywise
from lticheck.closed_forms.bodies import Inexact, NotANumber, Values, mentioned_numbers
from lticheck.closed_forms.comparing import Candidate
from lticheck.closed_forms.deriving import Derived, Deriver
from lticheck.closed_forms.domains import Domain, Point, Range, Strategies
from lticheck.closed_forms.growth import Growth, growth
from lticheck.closed_forms.probing import Probes, size_of
from lticheck.closed_forms.quantities import Clock, OutOfTime, Quantity
from lticheck.closed_forms.recognition import enclosure, known_rational, why_undefined
from lticheck.closed_forms.surveying import Survey
from lticheck.closed_forms.testing import Tester
from lticheck.closed_forms.tidying import as_fraction, symbols_of
from lticheck.closed_forms.translation import to_formula, to_term
from lticheck.errors import InputError, Unproved
from lticheck.exact.precision import SECOND
from lticheck.exact.rationals import decimal_bounds
from lticheck.exact.real import Real
from lticheck.proofs import Proof, Theorem
from lticheck.reading.statement import Source, Statement
from lticheck.reading.typesetting import printers
from lticheck.terms.syntax import Formula, Term
from lticheck.terms.to_sympy import to_sympy

SECONDS = 13.0
"""Of processor time for one derivation, unless a run allows more."""
_SECONDS_FOR_ENTRIES, _SECONDS_FOR_A_SURVEY = 5.0, 15.0
_SURVEYS = 4
_SHOWN_VALUES, _SHOWN_BITS = 8, 200


class Finding:
    """`written` is the statement that the quantity equals itself, or why the body has no general formula."""

    def __init__(self, body: Callable[..., Any], sources: Mapping[str, Source], written: Statement | str) -> None:
        self.written, self._values = written, Values(body)
        term = None if isinstance(written, str) else written.conclusion.args[0]
        self._quantity = Quantity(self._values, Domain(Strategies(sources)), Clock(SECONDS), term)
        self._tester = Tester(self._quantity, mentioned_numbers(body, written))
        self._deriver = Deriver(self._tester)
        self._survey: Survey | None = None
        self.derived: Derived | None = None
        self.obstacle = ""
        """Why there is no formula."""

    def derive(self, seconds: float | None = None, counterexamples: tuple[Point, ...] = ()) -> None:
        self._tester.refuted_at(*counterexamples)
        self._quantity.clock.restart(seconds := max(SECONDS, seconds or 0))
        self.derived, self.obstacle = None, "no closed form was found"
        vars(self).pop("growth", None)
        try:
            self.derived = self._surveyed()
        except Inexact as reason:
            self.obstacle = str(reason)
            return
        except NotANumber as reason:
            raise InputError(str(reason)) from None
        except OutOfTime:
            self.obstacle += f" in {seconds:g} s"
        if self._values.failure and not any(value is not None for value in self._quantity.values.values()):
            raise self._values.failure
        if not self.derived and (rejected := self._deriver.rejected):
            self.obstacle += f"; {rejected[0]} fits some values, but not that at {_place(rejected[1])}"

    def _surveyed(self) -> Derived | None:
        for _ in range(_SURVEYS):
            if (derived := self._deriver.derive()) is None:
                break
            self._survey = Survey(self._tester, derived.expression, derived.condition, self._values.left_out)
            with self._quantity.clock.apart(_SECONDS_FOR_A_SURVEY):
                self._survey.run()
            if not self._survey.failures:
                return derived
            self._tester.refuted_at(*self._survey.failures)
            self._deriver.rejected = self._deriver.rejected or (derived.expression, self._survey.failures[0])
        return None

    def _gaps(self) -> list[tuple[Point, str]]:
        """Points at which the formula is claimed but the quantity has no value, each with the reason."""
        assert self._survey
        gaps = []
        for key, point in self._tester.undecided.items():
            value = self._quantity.values[key]
            reason = self._values.errors.get(key, "") if value is None else why_undefined(value)
            gaps += (
                [(point, reason)] if reason and point in self._quantity.domain and self._survey.covers(point) else []
            )
        return sorted(gaps, key=lambda gap: size_of(gap[0]))

    def where_undefined(self) -> str:
        """The empty string if no such point is known."""
        assert self._survey
        poles = [(point, "a division by zero") for point in self._survey.irrational_poles if self._may_meet(point)]
        for point, reason in self._gaps() + poles:
            return f"the quantity is undefined at {_place(point)} ({reason}); narrow the range, or add an assume(...)"
        return ""

    def _may_meet(self, point: Point) -> bool:
        """Whether the premises may hold at a point with an irrational argument, on which the body cannot be run."""
        if isinstance(self.written, str):
            nearby = {
                name: as_fraction(sp.Rational(x.evalf(30))) for name, x in point.items() if isinstance(x, sp.Basic)
            }
            self._quantity.clock.restart(SECONDS)
            return self._quantity.at(point | nearby) is not None
        values = {x: sp.S(point[name]) for name, x in symbols_of(point).items()}
        return all(sp.simplify(to_sympy(premise).xreplace(values)) != sp.false for premise in self.written.premises)

    def fails_at(self, point: Point) -> bool:
        assert self.derived
        self._quantity.clock.restart(SECONDS)
        with suppress(Inexact):
            return Candidate(self.derived.expression).agrees(self._quantity, point) is False
        return True

    @cached_property
    def growth(self) -> Growth | None:
        return self.derived and growth(self.derived.expression, self._quantity.domain)  # type: ignore[return-value]

    @property
    def formula(self) -> Term:
        assert self.derived
        return to_term(self.derived.expression)

    @property
    def rate(self) -> Term | None:
        return self.growth and to_term(self.growth.rate)  # type: ignore[return-value]

    @property
    def rate_premises(self) -> list[Formula]:
        """What the rate needs beyond those of the formula."""
        return [to_formula(self.growth.condition)] if self.growth and self.growth.condition != sp.true else []

    @property
    def premises(self) -> list[Formula]:
        """What the formula needs beyond the strategies."""
        assert self.derived
        return [] if self.derived.condition == sp.true else [to_formula(self.derived.condition)]

    @property
    def examples(self) -> list[Point]:
        """For a search to try first: the ends of the ranges, and where the quantity had no value."""
        return [*Probes(self._quantity.domain, {}, ()).ends(), *(point for point, _ in self._gaps()[:_SHOWN_VALUES])]

    def steps_by_entries(self) -> Callable[[Proof], Theorem] | None:
        """A proof to try, if the quantity is about small matrices."""
        quantity = self._quantity
        if quantity.term is None or not entrywise.is_within_reach(quantity.term):
            return None

        def steps(d: Proof) -> Theorem:
            quantity.clock.restart(_SECONDS_FOR_ENTRIES)
            try:
                return entrywise.EntryProof(d, quantity).finish()
            except (OutOfTime, InputError) as reason:
                raise Unproved(str(reason)) from None

        return steps

    def beside(self, result: Result, *, rate_only: bool = False) -> Result:
        """The result of a claim about the formula, with the formula."""
        assert self.derived
        lines = [self._line("closed form", self.formula, *self.premises)]
        rate = None
        if found := self.growth:
            rate = sp.Piecewise((found.rate, found.condition))
            if found.rate != 1:
                lines.append(self._line(f"rate in {found.size}", to_term(found.rate), *self.rate_premises))
            elif found.power:
                order = to_term(found.size ** sp.Rational(found.power))
                lines.append(self._line(f"order in {found.size}", order, *self.rate_premises))
        expression = rate if rate_only else self.derived.expression
        return replace(result, expression=expression, rate=rate, derived=tuple(lines))

    def with_notes(self, result: Result) -> Result:
        """Say where the formula holds, and how far it was followed."""
        assert self.derived
        expression, notes = self.derived.expression, [result.message]
        if self.premises:
            notes.append(f"the formula holds for {self.premises[0]}, and none was found elsewhere")
        elif isinstance(expression, sp.Piecewise):
            notes.append(f"its first branch holds for {to_formula(expression.args[0].cond)}")
        if result.verdict == "passed" and self._survey:
            notes.append(self._survey.summary())
        return replace(result, message="; ".join(filter(None, notes)))

    @staticmethod
    def _line(label: str, term: Term, *conditions: Formula) -> Line:
        def shown(printer: Any) -> str:
            joint = r"\quad\text{for }" if printer.latex else " for "
            return joint.join(map(printer.show, (term, *conditions)))

        text, latex, maths = map(shown, printers({}))
        return Line(label, text, latex, maths)

    def values(self) -> str:
        """For a quantity with no formula: its first values, exact or enclosed."""
        quantity, shown = self._quantity, []
        quantity.clock.restart(1)
        each_parameter = 1 if quantity.domain.sizes else _SHOWN_VALUES

        def simplest(name: str, allowed: Range, earlier: Point) -> Any:
            return allowed.first(_SHOWN_VALUES) if allowed.integer else allowed.fractions()[:each_parameter]

        with suppress(OutOfTime, Inexact):
            for point in quantity.domain.points(simplest):
                if (value := quantity.at(point)) is not None and (text := _number(value)):
                    shown.append(f"{text} at {_place(point)}" if point else text)
                if len(shown) == _SHOWN_VALUES:
                    break
        return f". Its values are {'; '.join(shown)}" if shown else ""


def _place(point: Point) -> str:
    return listed(f"{name} = {x}" for name, x in point.items()) if point else "its one point"


def _number(value: Real) -> str:
    exact = known_rational(value)
    if exact is not None and max(map(abs, exact.as_integer_ratio())).bit_length() <= _SHOWN_BITS:
        return str(exact)
    ball = enclosure(value, SECOND)
    return "" if ball is None else "[{}, {}]".format(*decimal_bounds(ball, 15))
