"""What a proof may cite without proving it: a shipped axiom, a result that a paper imports, or a user's fact."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any

from hypothesis import assume

from lticheck.claims.model import Claim, Details, Settings, Unchecked
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.errors import InputError, Unproved
from lticheck.proofs import kernel
from lticheck.proofs.domains import by_algebra, is_symmetry, require_defined
from lticheck.proofs.instances import DISTURBANCES, disturbed, disturbing, evaluable, shaped
from lticheck.proofs.matrices import from_one
from lticheck.proofs.sampling import any_value, sampled
from lticheck.proofs.translation import THEORY_FUNCTIONS, from_checker, parts_by_term, to_checker
from lticheck.quantities.matrices import matrix
from lticheck.reading.hooks import callee, on_symbols
from lticheck.reading.source import remember
from lticheck.reading.statement import Statement, read_at
from lticheck.reading.typesetting import typeset
from lticheck.terms.binding import bind
from lticheck.terms.evaluation import is_evaluable
from lticheck.terms.language import Uninterpreted, all_of, implies, parameter_sorts
from lticheck.terms.syntax import Formula, fresh, of_sort, scalar, sort_of, variable
from lticheck.terms.tree import conjuncts
from lticheck.verifier.proofs.axioms import AXIOMS
from lticheck.verifier.proofs.axioms import Axiom as Law
from lticheck.verifier.proofs.terms import make, sizes_to_agree, subterms

Body = Callable[..., Any]
AXIOM_EXAMPLES = 100


class Function(Uninterpreted):
    """A new real quantity, about which only facts say anything. Its `evaluate` is read as a claim's body is."""

    def __init__(self, name: str, latex: str = "", evaluate: Body | None = None, **options: Any) -> None:
        if unknown := options.keys() - {"meaning", "binding", "text"}:
            raise InputError(f"a Function has no option {min(unknown)}; what is known of it is stated with @fact")
        super().__init__(name, latex, evaluate and _as_a_body(evaluate), **options)


def theory_function(name: str, latex: str, evaluate: Body, domain: Body | None = None, **options: Any) -> Uninterpreted:
    """How to print and evaluate one of the checker's functions that only axioms use."""
    needs = domain and (lambda *terms: on_symbols(domain, *terms))
    THEORY_FUNCTIONS[name] = made = Uninterpreted(name, latex, _as_a_body(evaluate), needs, **options)
    return made


def _as_a_body(evaluate: Body) -> Body:
    return lambda *values: callee(evaluate)(*values)


class Citable:
    """Call it with terms to get the theorem that a proof may cite."""

    id: str
    body: Body
    is_shipped = False
    is_given = True
    """Whether a verdict that rests on it names it as a condition."""

    def __call__(self, *arguments: Any, **keywords: Any) -> kernel.Theorem:
        self._read_afresh()
        values = dict(zip(self.sorts, arguments, strict=False), **keywords)
        if values.keys() != self.sorts.keys() or len(arguments) + len(keywords) != len(values):
            raise InputError(f"{self.id} takes {', '.join(self.sorts) or 'no arguments'}")
        terms = {x: self._as_term(x, values[name]) for name, x in self.general.symbols.items()}
        return kernel.cite(self.theorem, terms, self)

    def _as_term(self, name: Any, value: Any) -> Any:
        """A Python function is called once, on new variables, so that it is the same function at each place."""
        if sort_of(name) != "function":
            return of_sort(value, sort_of(name))
        function = to_checker(name)
        uses = [
            x.args[1:]
            for x in subterms(to_checker(self.theorem.statement))
            if x.op == "apply" and x.args[0] is function
        ]
        if len(set(map(len, uses))) > 1:
            raise InputError(f"{self.id} calls {name} with different numbers of arguments")
        indices = [
            fresh("k", "integer" if all(x.sort == "integer" for x in place) else "real")
            for place in zip(*uses, strict=True)
        ]
        return (
            reduce(lambda body, index: bind(index, body), reversed(indices), scalar(value(*indices)))
            if indices
            else name
        )

    @cached_property
    def theorem(self) -> kernel.Theorem:
        """At its own variables."""
        general = self.general
        premises = [all_of(*general.ranges), *general.premises] if general.ranges else general.premises
        return kernel.given(self.id, reduce(lambda q, p: implies(p, q), reversed(premises), general.conclusion))

    def _read_afresh(self) -> None:
        """A user's fact may read a global that has changed."""
        for name in () if self.is_shipped else ("general", "theorem", "_gap", "_tested", "searchable"):
            vars(self).pop(name, None)

    @cached_property
    def sorts(self) -> dict[str, str]:
        return parameter_sorts(self.body)

    @cached_property
    def general(self) -> Statement:
        """At variables. Its ranges say that each matrix has a row and a column, and that their shapes fit."""
        symbols = {name: _variable(name, sort) for name, sort in self.sorts.items()}
        arguments = {name: from_one(x) if sort_of(x) == "matrix" else x for name, x in symbols.items()}
        body = read_at(self.body, arguments)
        sizes = [size for X in symbols.values() if hasattr(X, "rows") for size in (X.rows, X.columns)]
        pairs = (pair for part in subterms(to_checker(body)) for pair in sizes_to_agree(part))
        needs = (from_checker(make("==", *pair), parts_by_term(*sizes)) for pair in pairs)
        fits = [c for c in needs if c.free and c.free.issubset(sizes) and not c.loose]
        return _in_parts(symbols, [*(size >= 1 for size in sizes), *dict.fromkeys(fits)], body)

    @cached_property
    def _gap(self) -> str:
        try:
            require_defined([], [*self.general.assumptions, self.general.conclusion], _is_met)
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
        cited, result = self.theorem.statement, self.check(replace(settings, seconds=None))
        if self.theorem.statement is not cited:
            return "it says something else each time it is read"
        if result.verdict.holds:
            return ""
        return f"its test is {result.verdict}: {result.message}".removesuffix(": ")


class Imported(Citable, Unchecked):
    """A result that a paper takes from elsewhere. It gets no verdict, and whatever rests on it says "given"."""


def fact(name: str, **keywords: Any) -> Callable[[Body], Fact]:
    """Declare the claim `fact:name`. A proof that cites it is `conditional`. The keywords are those of `claim`."""
    details = Details.take_from(keywords)
    return lambda body: Fact(name, body, details, keywords)


class Stated(Citable):
    """An axiom or a lemma, whose statement is text in the checker's notation."""

    is_shipped, is_given = True, False
    law: Law
    name: str

    def __repr__(self) -> str:
        return f"{self.name}({self.variables}): {self.holds}"

    @property
    def variables(self) -> str:
        """With their sizes, as in "A: n x n, k: integer"."""
        return " ".join(self.law.entry.get("for", "").split())

    @property
    def holds(self) -> str:
        return " ".join(self.law.entry["holds"].split())

    @cached_property
    def sorts(self) -> dict[str, str]:
        return {x.args[0]: x.sort for x in self.law.parameters}

    @cached_property
    def general(self) -> Statement:
        symbols, body = {x.args[0]: from_checker(x) for x in self.law.parameters}, self.theorem.statement
        if "matrix" in self.sorts.values() and not self.law.entry.get("even_if_empty"):
            return _in_parts(symbols, list(conjuncts(body.args[0])), body.args[1])
        return _in_parts(symbols, [], body)


class Axiom(Stated, Fact):
    """One of the checker's axioms, for proofs to cite and for the tests to search."""

    is_axiom = True

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        def body(**values: Any) -> Any:
            return self.holds_at(**values)

        self.law, self.name = AXIOMS[name], f"fact:{name}"
        body.__doc__ = self.law.entry.get("says")
        super().__init__(name, body, Details(where=self.law.entry.get("source", "")), options)

    @cached_property
    def theorem(self) -> kernel.Theorem:
        return kernel.axiom(self.law)


def axiom(name: str, **options: Any) -> Axiom:
    """The options are those of `claim`, for its test."""
    if name not in AXIOMS:
        raise InputError(f"the checker has no axiom {name}; use @fact, and a proof will be `conditional` on it")
    made = kernel.NAMED_AXIOMS[name] = Axiom(name, {"examples": AXIOM_EXAMPLES, **options})
    return made


def assumed(name: str, source: str) -> Callable[[Body], Fact]:
    """A step that lticheck's own proofs only test. Whatever rests on it says "given"."""

    def declare(body: Body) -> Fact:
        made = fact(name, where=source, examples=AXIOM_EXAMPLES)(_shipped(body))
        made.is_shipped = made.is_axiom = True
        return made

    return declare


def imported(id: str, *, reason: str, **details: Any) -> Callable[[Body], Imported]:
    """Declare a result that a paper cites from elsewhere. It is not tested, and a proof from it is `conditional`."""

    def declare(body: Body) -> Imported:
        remember(body)
        made = Imported(id, " ".join((body.__doc__ or "").split()), reason, Details(**details))
        made.body, made.is_shipped = body, _is_ours(body)
        return made

    return declare


def _is_ours(body: Body) -> bool:
    return body.__module__.startswith("lticheck.")


def _shipped(body: Body) -> Body:
    if not _is_ours(body):
        raise InputError("only lticheck's own files declare axioms; use @fact, and a proof will be `conditional` on it")
    return body


def _variable(name: str, sort: str) -> Any:
    sizes = [variable(f"{name}.shape[{k}]", "integer") for k in (0, 1)] if sort == "matrix" else []
    return variable(name, sort, *sizes)


def _in_parts(symbols: dict[str, Any], ranges: list[Formula], body: Formula) -> Statement:
    premises = []
    while body.op == "implies":
        premises.append(body.args[0])
        body = body.args[1]
    return Statement(symbols, ranges, premises, body)


def _is_met(known: Any, condition: Any, _: Any) -> Any:
    """In a fact, the semidefinite order and eigenvalues are those of quadratic forms, so they need no symmetry."""
    return is_symmetry(condition) or by_algebra(known, condition)
