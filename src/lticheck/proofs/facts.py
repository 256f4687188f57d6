"""What a proof may cite without proving it: a shipped axiom, a result that a paper imports, or a user's fact."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from hypothesis import assume

from lticheck.claims.model import Claim, Details, Settings, Unchecked
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import InputError, Unproved
from lticheck.proofs import kernel
from lticheck.proofs.domains import conditions, require_defined
from lticheck.proofs.instances import DISTURBANCES, disturbed, disturbing, evaluable, shaped
from lticheck.proofs.matrices import from_one
from lticheck.proofs.sampling import any_value, sampled
from lticheck.quantities.matrices import matrix
from lticheck.reading.hooks import callee, on_symbols
from lticheck.reading.source import remember
from lticheck.reading.statement import Statement
from lticheck.reading.typesetting import typeset
from lticheck.terms.binding import substitute
from lticheck.terms.evaluation import is_evaluable
from lticheck.terms.language import Uninterpreted, all_of, implies, parameter_sorts
from lticheck.terms.syntax import Formula, formula, of_sort, scalar, variable
from lticheck.terms.tree import subtrees

Body = Callable[..., Any]
AXIOM_EXAMPLES = 100


class Function(Uninterpreted):
    """A new quantity, about which only facts say anything. Its `evaluate` is read as a claim's body is."""

    def __init__(
        self, name: str, latex: str = "", evaluate: Body | None = None, domain: Body | None = None, **options: Any
    ) -> None:
        read = evaluate and (lambda *values: callee(evaluate)(*values))
        super().__init__(name, latex, read, domain and (lambda *terms: on_symbols(domain, *terms)), **options)


class Citable:
    """Call it with terms to get the theorem that a proof may cite."""

    id: str
    body: Body
    is_shipped = False
    is_given = True
    """Whether a verdict that rests on it names it as a condition."""

    def __call__(self, *arguments: Any, **keywords: Any) -> kernel.Theorem:
        self._read_afresh()
        return kernel.cite(self, *arguments, **keywords)

    def _read_afresh(self) -> None:
        """A user's fact may read a global that has changed."""
        for name in () if self.is_shipped else ("general", "_gap", "_tested", "searchable"):
            vars(self).pop(name, None)

    @cached_property
    def sorts(self) -> dict[str, str]:
        return parameter_sorts(self.body)

    @cached_property
    def general(self) -> Statement:
        """At variables. Its ranges say that each matrix has a row and a column, and that their shapes fit."""
        symbols = {name: _variable(name, sort) for name, sort in self.sorts.items()}
        conclusion, premises = self._body_at(symbols), list[Formula]()
        sizes = [size for X in symbols.values() if hasattr(X, "rows") for size in (X.rows, X.columns)]
        needs = (c for part in sorted(subtrees(conclusion), key=lambda x: x.depth) for c in conditions(part))
        fits = [c for c in needs if c.op == "==" and c.free and c.free.issubset(sizes) and not c.loose]
        while conclusion.op == "implies":
            premises, conclusion = [*premises, conclusion.args[0]], conclusion.args[1]
        return Statement(symbols, [*(size >= 1 for size in sizes), *dict.fromkeys(fits)], premises, conclusion)

    def _body_at(self, values: dict[str, Any]) -> Formula:
        return formula(on_symbols(self.body, **{name: _argument(values[name], self.sorts[name]) for name in values}))

    def statement_at(self, *arguments: Any, **keywords: Any) -> Formula:
        values = dict(zip(self.sorts, arguments, strict=False), **keywords)
        if values.keys() != self.sorts.keys() or len(arguments) + len(keywords) != len(values):
            raise InputError(f"{self.id} takes {', '.join(self.sorts) or 'no arguments'}")
        statement = self._body_at(values)
        sizes = {x: size for x, size in self.general.bindings(values) if x not in set(self.general.symbols.values())}
        needs = [c for c in (substitute(c, sizes) for c in self.general.ranges) if c.args[0] is not c.args[1]]
        return implies(all_of(*dict.fromkeys(needs)), statement) if needs else statement

    @cached_property
    def _gap(self) -> str:
        try:
            require_defined([], implies(all_of(*self.general.assumptions), self.general.conclusion))
        except Unproved as error:
            return f"under its premises, {error}"
        return ""

    def fault(self, settings: Settings) -> str:
        """Why no proof may rest on it, if there is a reason."""
        return self._gap


class Fact(Citable, Claim):
    evidence = Evidence.CERTIFIED

    def __init__(self, name: str, body: Body, details: Details, options: dict[str, Any]) -> None:
        Claim.__init__(self, name and f"fact:{name}", body, details)
        remember(body)
        self._options, self._test = options, None

    def instances(self, **options: Any) -> Callable[[Body], Body]:
        """Give the test's body, for a fact whose examples must be built or whose statement cannot be evaluated."""

        def attach(body: Any) -> Any:
            self._test, self._options = (
                body,
                {key: self._options[key] for key in self._options.keys() & {"examples"}} | options,
            )
            return body

        return attach

    def holds_at(self, *, unbounded: Any = None, **values: Any) -> Any:
        """The fact's own statement at numbers, matrices and Python functions.

        `unbounded` is the truth there of the premises that range over all reals or all functions.
        """
        values |= {name: matrix(values[name]) for name, sort in self.sorts.items() if sort == "matrix"}
        if unbounded is None:
            return self._tested.evaluator()(**disturbed(values, self.sorts))
        premises = list(filter(is_evaluable, self._tested.premises))
        assume(len(premises) == len(self._tested.premises) or unbounded)
        return replace(self._tested, premises=premises).evaluator()(**values)

    @cached_property
    def _tested(self) -> Statement:
        return evaluable(self.general, cut_off=self.is_shipped)

    @cached_property
    def searchable(self) -> Claim:
        if self._test:
            return sampled(self, disturbing(self._test), self._options | {"disturbance": DISTURBANCES})
        whole = all_of(*self._tested.premises, self._tested.conclusion)
        if not is_evaluable(whole) or "function" in (self.sorts[name] for name in self.sorts.keys() - self._options):
            raise InputError(f"{self.id} cannot be evaluated as it stands: give it a test with @fact.instances(...)")
        options = ({} if self._options.keys() & self.sorts.keys() else shaped(self.general)) | self._options
        for name in (name for name, sort in self.sorts.items() if sort in ("integer", "real")):
            # A fact is cited at any values, so an author's strategy is widened, never trusted to cover them.
            anything = any_value(self.general.symbols[name], [whole])
            options[name] = options[name] | anything if name in options else anything
        return sampled(self, self._tested, options)

    def decide(self, settings: Settings) -> Result:
        self._read_afresh()
        result = replace(self.searchable.decide(settings), formula=typeset(self.general))
        if self._gap and result.verdict.holds:
            return replace(result, verdict=Verdict.UNDECIDED, message=self._gap)
        return result

    def fault(self, settings: Settings) -> str:
        if self.is_shipped:  # lticheck's own test suite tests these.
            return ""
        # The usual number of examples, however long the run searches its other claims.
        result = self.check(replace(settings, seconds=None))
        return (
            ""
            if result.verdict.holds
            else f"its test is {result.verdict}" + f": {result.message}" * bool(result.message)
        )


class Imported(Citable, Unchecked):
    """A result that a paper takes from elsewhere. It gets no verdict, and whatever rests on it says "given"."""

    is_shipped = True


def fact(name: str, **keywords: Any) -> Callable[[Body], Fact]:
    """Declare the claim `fact:name`. A proof that cites it is `conditional`. The keywords are those of `claim`."""
    details = Details.take_from(keywords)
    return lambda body: Fact(name, body, details, keywords)


def axiom(name: str, source: str, *, given: bool = False, **keywords: Any) -> Callable[[Body], Fact]:
    """A fact that ships with lticheck, with the textbook that states it."""

    def declare(body: Body) -> Fact:
        made = fact(name, where=source, **{"examples": AXIOM_EXAMPLES, **keywords})(_shipped(body))
        made.is_shipped, made.is_axiom, made.is_given = True, True, given
        return made

    return declare


def imported(id: str, *, reason: str, **details: Any) -> Callable[[Body], Imported]:
    def declare(body: Body) -> Imported:
        remember(body)
        made = Imported(id, " ".join(str(body.__doc__).split()), reason, Details(**details))
        made.body = _shipped(body)
        return made

    return declare


def _shipped(body: Body) -> Body:
    if not body.__module__.startswith("lticheck."):
        raise InputError("only lticheck's own files declare axioms; use @fact, and a proof will be `conditional` on it")
    return body


def _variable(name: str, sort: str) -> Any:
    return variable(name, sort, *(variable(f"{name}.shape[{k}]", "integer") for k in range(2 * (sort == "matrix"))))


def _argument(value: Any, sort: str) -> Any:
    if sort == "function":
        return lambda *indices: scalar(value(*indices))
    return from_one(value) if sort == "matrix" else of_sort(value, sort)
