"""Textbook facts: taken on trust by a proof, named with its verdict, and tested on examples."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import lticheck
from lticheck.claims.model import Claim, Details, Settings
from lticheck.claims.results import Evidence, Result
from lticheck.errors import InputError
from lticheck.proofs import kernel
from lticheck.proofs.evaluation import is_evaluable
from lticheck.proofs.language import all_of, implies, parameter_sorts
from lticheck.proofs.matrices import SymbolicMatrix
from lticheck.proofs.sampling import any_value, sampled, truth, with_parameters
from lticheck.proofs.terms import Formula, Term, formula, of_sort, scalar, variable


class Fact(Claim):
    """Call it with terms to get the theorem that a proof may cite."""

    evidence = Evidence.CERTIFIED

    def __init__(self, name: str, body: Callable[..., Formula], details: Details, options: dict[str, Any]) -> None:
        super().__init__(name and f"fact:{name}", body, details)
        self.sorts = parameter_sorts(body)
        self._options = options
        self._test: Callable[..., Any] | None = None
        self._generic: dict[Any, Formula] = {}
        self._results: dict[Settings, Result] = {}

    def __call__(self, *arguments: Any, **keywords: Any) -> kernel.Theorem:
        return kernel.cite(self, *arguments, **keywords)

    def statement_at(self, *arguments: Any, **keywords: Any) -> Formula:
        values = dict(zip(self.sorts, arguments, strict=False), **keywords)
        if values.keys() != self.sorts.keys() or len(arguments) + len(keywords) != len(values):
            raise InputError(f"{self.id} takes {', '.join(self.sorts) or 'no arguments'}")
        statement = formula(self.body(**{name: _argument(values[name], sort) for name, sort in self.sorts.items()}))
        sizes = {size: 1 for X in values.values() if isinstance(X, SymbolicMatrix) for size in (X.rows, X.columns)}
        return implies(all_of(*(size >= 1 for size in sizes)), statement) if sizes else statement

    def instances(self, **options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
        """Give the test's body, for a fact whose examples must be built or whose statement cannot be evaluated."""

        def attach(body: Callable[..., Any]) -> Callable[..., Any]:
            self._test, self._options = body, options
            return body

        return attach

    def holds_at(self, *, check_premises: bool = True, **values: Any) -> Any:
        """The fact's own statement at numbers, lticheck matrices and Python functions."""
        shapes = tuple(lticheck.matrix(values[name]).shape for name, sort in self.sorts.items() if sort == "matrix")
        statement = self._generic_statement(shapes)
        premises: list[Formula] = []
        while statement.op == "implies":
            premises, statement = [*premises, statement.args[0]], statement.args[1]
        concrete = {_variable(name, sort): _concrete(values[name], sort) for name, sort in self.sorts.items()}
        return truth(premises if check_premises else [], statement, concrete)

    def _generic_statement(self, shapes: tuple[tuple[int, int], ...]) -> Formula:
        if shapes not in self._generic:
            sizes, names = iter(shapes), {name: _variable(name, sort) for name, sort in self.sorts.items()}
            self._generic[shapes] = self.statement_at(
                *(
                    SymbolicMatrix(*next(sizes), names[name]) if sort == "matrix" else names[name]
                    for name, sort in self.sorts.items()
                )
            )
        return self._generic[shapes]

    @cached_property
    def searchable(self) -> Claim:
        if self._test:
            return sampled(self, self._test, self._options)
        options = dict(self._options)
        if set(self.sorts.values()) <= {"integer", "real"}:
            if not is_evaluable(statement := self._generic_statement(())):
                raise InputError(
                    f"{self.id} cannot be evaluated as it stands: give it a test with @fact.instances(...)"
                )
            # A fact is cited at any values, so an author's strategy is widened, never trusted to cover them.
            for name, sort in self.sorts.items():
                anything = any_value(variable(name, sort), [statement])
                options[name] = options[name] | anything if name in options else anything
        return sampled(self, with_parameters(lambda values: self.holds_at(**values), list(self.sorts)), options)

    def decide(self, settings: Settings) -> Result:
        if settings not in self._results:
            self._results[settings] = self.searchable.decide(settings)
        return self._results[settings]

    def tested(self, settings: Settings) -> Result:
        """The result of the usual number of examples, however long the run searches its other claims."""
        return self.check(replace(settings, seconds=None))


def fact(name: str, **keywords: Any) -> Callable[[Callable[..., Formula]], Fact]:
    """Declare the claim `fact:name`. The keywords are those of `claim`; the body returns the statement."""
    details = Details.take_from(keywords)
    return lambda body: Fact(name, body, details, keywords)


def _variable(name: str, sort: str) -> Term:
    return variable(name, "function" if sort == "matrix" else sort)


def _argument(value: Any, sort: str) -> Any:
    if sort == "matrix":
        if not isinstance(value, SymbolicMatrix):
            raise InputError(f"expected a SymbolicMatrix; got {value!r}")
        return value
    return (lambda *indices: scalar(value(*indices))) if sort == "function" else of_sort(value, sort)


def _concrete(value: Any, sort: str) -> Any:
    if sort != "matrix":
        return value
    rows = lticheck.matrix(value).tolist()
    return lambda i, j: rows[i - 1][j - 1]
