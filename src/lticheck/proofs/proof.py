"""The steps that an author writes. They keep the record, and leave all inference to the kernel's rules."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from lticheck.claims.results import StepRecord
from lticheck.errors import InputError, Unproved
from lticheck.exact.matrix import Matrix
from lticheck.proofs import kernel, store
from lticheck.proofs.argument import Argument
from lticheck.proofs.domains import Shown, by_algebra, require_defined
from lticheck.proofs.kernel import Theorem, genuine
from lticheck.proofs.lines import NotShown
from lticheck.proofs.matrices import named
from lticheck.proofs.routine import among, routine
from lticheck.proofs.transcript import Transcript
from lticheck.proofs.translation import from_checker, to_checker
from lticheck.reading.typesetting import abbreviations
from lticheck.terms.binding import substitute
from lticheck.terms.language import all_of, implies, is_limit, quantify
from lticheck.terms.syntax import Formula, MatrixTerm, Term, formula, matrix_term, of_sort, scalar, sort_of, variable
from lticheck.terms.tree import conjuncts, subtrees
from lticheck.verifier.proofs import terms as checker
from lticheck.verifier.proofs.writing import Writer

Reasons = Theorem | Sequence[Theorem]
MOST_STEPS_FOR_A_DOMAIN = 6


class Proof:
    """The first argument of a derivation."""

    def __init__(self) -> None:
        self._assumptions: list[Formula] = []
        self._target: Formula | None = None
        self.example: dict[str, Any] = {}
        self.transcript = Transcript()
        self._scope: list[Formula] = []
        self._definitions: dict[str, Term] = {}
        self._earlier: list[Theorem] = []
        self._last_reasons: list[Theorem] = []
        self._for_domains: list[Theorem] = []
        self._method = "written"
        """A stored line serves only the method that found it."""

    @property
    def assumptions(self) -> list[Formula]:
        return list(self._assumptions)

    @property
    def target(self) -> Formula | None:
        return self._target

    @property
    def records(self) -> list[StepRecord]:
        return self.transcript.records

    def state(self, assumptions: Sequence[Formula], goal: Formula, names: dict[Any, str]) -> None:
        """Begin from a claim's own premises and conclusion."""
        self.transcript = Transcript(abbreviations(names))
        self.given(*assumptions)
        self.goal(goal)

    def reached(self, last: Any) -> Theorem:
        """Raises Unproved unless the last step is the goal, from the given assumptions."""
        if self.target is None:
            raise InputError("a derivation states what it proves, with goal(...)")
        if not isinstance(last, Theorem):
            raise Unproved("no step was returned: end with `return d.qed(by=[...])`")
        if last.statement is not self.target:
            raise Unproved(f"the last step shows {last.statement}, which is not the goal")
        try:
            return self._routine(self.assumptions, self.target, [last])
        except Unproved:
            extra = all_of(*(assumption for assumption in last.assumptions if assumption not in self.assumptions))
            raise Unproved(f"the goal was reached only under the further assumption {extra}") from None

    def argument(self, theorem: Theorem) -> Argument:
        """For the checker. Raises Unproved unless the assumptions and the goal are also shown to be defined."""
        premises, goal = self.assumptions, theorem.statement
        defined = require_defined([], [*premises, goal], self._is_defined)

        def write() -> dict[str, Any]:
            statement = list(map(to_checker, premises)), to_checker(goal)
            return Writer().certificate(*statement, theorem.step(), [shown() for shown in defined])

        return Argument(write, theorem.facts.union(*(x.facts for x in self._for_domains)))

    def _is_defined(self, known: Sequence[checker.Term], condition: checker.Term, written: Any) -> Shown | None:
        """A condition such as "this divisor is not 0" may rest on the reasons for the goal, or on any earlier step."""
        if shown := self._by_numbers(known, condition):
            return shown
        scope, needed = [from_checker(fact, written) for fact in known], from_checker(condition, written)
        steps = _nearest_steps(self._earlier, scope, needed)
        # A step that cites a fact comes last, since it would make the verdict conditional.
        unconditional = [step for step in steps if not any(fact.is_given for fact in step.facts)]
        theorem = among(scope, needed, [*self._last_reasons, *unconditional])
        for reasons in dict.fromkeys([tuple(self._last_reasons), *filter(None, map(tuple, (unconditional, steps)))]):
            with suppress(Unproved):
                theorem = theorem or store.shown(self._search_sparingly, self._method, scope, needed, reasons)
        if theorem is None:
            return None
        self._for_domains.append(theorem)
        return theorem.step

    def _search_sparingly(self, scope: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
        """Most conditions need none of the reasons, which would only slow the search."""
        if reasons:
            with suppress(Unproved):
                return self._search(scope, statement, [])
        return self._search(scope, statement, reasons)

    def _by_numbers(self, known: Sequence[checker.Term], condition: checker.Term) -> Shown | None:
        def about_matrices(fact: checker.Term) -> bool:
            return any(x.shape for x in fact.free)

        if condition.op == "matrix_equal":
            return None
        return by_algebra([fact for fact in known if about_matrices(condition) or not about_matrices(fact)], condition)

    def _routine(self, scope: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
        if ready := among(scope, statement, reasons):
            return ready
        try:
            return store.shown(self._search, self._method, scope, statement, reasons)
        except Unproved as cause:
            said = str(cause) if str(cause).startswith("could not show") else f"could not show {statement}: {cause}"
            raise NotShown(said, scope, statement, reasons, self._earlier) from None

    def _search(self, scope: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
        return routine(scope, statement, reasons)

    def given(self, *assumptions: Formula) -> None:
        """State the assumptions, before the goal."""
        if self.target is not None:
            raise InputError(
                "given() comes before goal(); a claim's proof has the claim's own. Use `with suppose(...)`"
            )
        parts = _flat(assumptions)
        self._assumptions += parts
        self._scope += parts
        if parts:
            self.transcript.add("given", all_of(*parts))

    def goal(self, *statements: Formula, example: dict[str, Any] | None = None) -> Formula:
        """State what is to be proved. `example` suggests values that meet the assumptions."""
        if self.target is not None or not statements:
            raise InputError("a derivation states one goal, as in goal(x <= 1); a claim's proof has the claim's")
        self._target, self.example = all_of(*statements), example or {}
        self.transcript.add("goal", self._target)
        return self._target

    def let(self, name: str, value: Any) -> Any:
        """Name a term, a matrix or a function of integers. The name matters only in print."""
        if isinstance(value, MatrixTerm | Matrix):
            result: Any = named(name, matrix_term(value))
            self.transcript.define(result)
        elif callable(value) and not isinstance(value, Term):
            formal = [variable(parameter, "integer") for parameter in inspect.signature(value).parameters]
            body = named(name, value(*formal)).args[2]
            taken = {x.args[0] for part in (*self._scope, body) for x in part.free}
            while name in taken or self._definitions.get(name, body) is not body:
                name += "'"

            def result(*indices: Any) -> Term:  # type: ignore[no-redef]
                arguments = [scalar(index) for index in indices]
                return named(name, value(*arguments), *arguments)

            result.__signature__ = inspect.signature(value)
            if name not in self._definitions:
                self._definitions[name] = body
                self.transcript.add("definition", result(*formal) == body)
        else:
            self.transcript.define(result := named(name, value))
        return result

    @contextmanager
    def suppose(self, *assumptions: Formula) -> Iterator[None]:
        """Steps inside may use these assumptions. Cited outside, such a step reads `if assumptions, then statement`."""
        self.transcript.add("suppose", all_of(*assumptions))
        with self._within([*self._scope, *_flat(assumptions)]), self.transcript.indented():
            yield

    @contextmanager
    def lemma(self, *assumptions: Formula) -> Iterator[None]:
        """Like `suppose`, but the steps inside assume nothing else, so that `.at` can reuse them anywhere."""
        self.transcript.add("lemma", all_of(*assumptions))
        with self._within(_flat(assumptions)), self.transcript.indented():
            yield

    def have(self, statement: Formula, by: Reasons = ()) -> Theorem:
        """An identity or inequality that follows by algebra from the assumptions and the reasons."""
        return self._deduce(_kind_of(formula(statement)), statement, _listed(by))

    def use(self, theorem: Theorem, by: Reasons = ()) -> Theorem:
        """The conclusion of a fact or an earlier step, once its premises are shown."""
        theorem = kernel.undischarge(genuine(theorem))
        premises = [premise for premise in theorem.assumptions if premise not in self._scope]

        def reasons_for(premise: Formula) -> list[Theorem]:
            """A quantified reason that is another premise as it stands would only slow this one down."""
            others = [other for other in premises if other is not premise and other.op == "forall"]
            return [reason for reason in _listed(by) if reason.statement not in others]

        def apply(statement: Formula) -> Theorem:
            shown = [self._routine(self._scope, premise, reasons_for(premise)) for premise in premises]
            return self._routine(self._scope, statement, [kernel.cut(theorem, shown)])

        return self._step("application", theorem.statement, apply)

    def limit(self, statement: Formula, by: Reasons = ()) -> Theorem:
        """A statement made with `tends`."""
        return self._step("limit", statement, lambda claim: kernel.limit(self._scope, claim, _listed(by)))

    def subdivide(self, inequality: Formula, box: dict[Term, tuple[Any, Any]]) -> Theorem:
        """An inequality with room to spare, for each variable between two rationals."""
        if any(scalar(end).op != "number" for ends in box.values() for end in ends):
            raise InputError("the ends of a range must be integers or Fractions")
        if any(part.op == "binomial" and part.free for part in subtrees(formula(inequality))):
            raise Unproved("a subdivision runs over real numbers, and binomial takes only integers: use induction")
        ranges = {name: (scalar(low).args[0], scalar(high).args[0]) for name, (low, high) in box.items()}
        inside = all_of(*((low <= name) & (name <= high) for name, (low, high) in ranges.items()))
        return self._step(
            "subdivision",
            inequality,
            lambda claim: kernel.subdivide(claim, ranges),
            shown=lambda claim: implies(inside, claim),
        )

    def for_all(self, theorem: Theorem, *names: Term) -> Theorem:
        """Quantify a theorem over variables, to meet a premise that begins with `for all`."""
        for name in reversed(names):
            premises = [premise for premise in genuine(theorem).assumptions if name in premise.free]
            theorem = kernel.generalise(kernel.discharge(theorem, premises), name)
        return theorem

    def induction(
        self,
        statement: Formula,
        *,
        on: Term,
        start: Any = 0,
        base: Reasons = (),
        step: Reasons | Callable[[Theorem], Reasons] = (),
        generalizing: Sequence[Term] = (),
    ) -> Theorem:
        """The statement for every integer `on` from `start`.

        `base` and `step` are the reasons for the two cases. `step` may be a function of the induction hypothesis, which
        can be called at other values of the variables in `generalizing`.
        """
        if sort_of(scalar(start)) != "integer":
            raise InputError(f"an induction starts at an integer, as in start=1; got {start}")
        k, first = of_sort(on, "integer"), of_sort(start, "integer")
        about_k = [assumption for assumption in self._scope if not assumption.free.isdisjoint({k, *generalizing})]
        kept = [assumption for assumption in self._scope if assumption not in about_k]

        def case(
            kind: str,
            claim: Formula,
            moved: list[Formula],
            index: Term,
            known: list[Formula],
            reasons: Callable[[], Reasons],
        ) -> Theorem:
            premises = [substitute(assumption, {k: index}) for assumption in moved]
            with self._within([*known, *premises]):
                theorem = self._deduce(kind, substitute(claim, {k: index}), _listed(reasons()))
            theorem = kernel.discharge(theorem, premises)
            for name in reversed(generalizing):
                theorem = kernel.generalise(theorem, name)
            return theorem

        def at_first(reason: Theorem) -> Theorem:
            """A step made outside the induction may carry an assumption about k that it does not need."""
            return reason if k in reason.statement.free else kernel.instantiate(reason, {k: first})

        def induct(claim: Formula, moved: list[Formula]) -> Theorem:
            whole = quantify(generalizing, implies(all_of(*moved), claim) if moved else claim)
            hypothesis = kernel.assume(whole) if generalizing else kernel.undischarge(kernel.assume(whole))
            at_start = case("base case", claim, moved, first, kept, lambda: [at_first(x) for x in _listed(base)])
            known = [*kept, k >= first, *conjuncts(whole)]
            self.transcript.add("hypothesis", all_of(k >= first, whole))
            with self.transcript.indented():
                onward = case("induction step", claim, moved, k + 1, known, lambda: _reasons_for(step, hypothesis))
            theorem = kernel.induct(whole, k, first, at_start, onward)
            for name in generalizing:
                theorem = kernel.specialise(theorem, name)
            return self._routine([*self._scope, k >= first], claim, [theorem])

        def with_or_without_floors(claim: Formula) -> Theorem:
            """From 0, a premise k >= 1 would leave the first step without its hypothesis."""
            others = [assumption for assumption in about_k if not _is_floor_above(assumption, k, first)]
            if len(others) < len(about_k):
                records, earlier = len(self.records), len(self._earlier)
                with suppress(Unproved):
                    return induct(claim, about_k)
                del self.records[records:], self._earlier[earlier:]
            return induct(claim, others)

        return self._step("induction", statement, with_or_without_floors, note=f"on {k} from {first}")

    def qed(self, by: Reasons = ()) -> Theorem:
        """The goal, as a last step."""
        if self.target is None:
            raise InputError("state the goal first, with goal(...)")
        self._last_reasons = _listed(by)
        return self._deduce("conclusion", self.target, _listed(by))

    @contextmanager
    def _within(self, scope: list[Formula]) -> Iterator[None]:
        outer, self._scope = self._scope, scope
        try:
            yield
        finally:
            self._scope = outer

    def _deduce(self, kind: str, statement: Formula, reasons: list[Theorem]) -> Theorem:
        return self._step(kind, statement, lambda claim: self._routine(self._scope, claim, reasons))

    def _step(
        self,
        kind: str,
        statement: Formula,
        rule: Callable[[Formula], Theorem],
        note: str = "",
        shown: Callable[[Formula], Formula] = formula,
    ) -> Theorem:
        try:
            theorem = rule(formula(statement))
        except Unproved:
            self.transcript.add(kind, shown(formula(statement)), note=note, checked=False)
            raise
        return self._inferred(kind, theorem, note, shown(formula(statement)))

    def _inferred(self, kind: str, theorem: Theorem, note: str = "", shown: Formula | None = None) -> Theorem:
        """Record a step, so that later ones cite it by its number."""
        statement = theorem.statement if shown is None else shown
        number = self.transcript.add(kind, statement, sources=theorem.sources, note=note)
        self._earlier.append(kernel.labelled(theorem, number))
        return self._earlier[-1]


def _nearest_steps(steps: Sequence[Theorem], scope: Sequence[Formula], condition: Formula) -> list[Theorem]:
    """Of the steps that assume no more than the scope, those whose terms are most like the condition's."""
    known, wanted = set(_flat(scope)), set(subtrees(condition))

    def likeness(step: Theorem) -> float:
        parts = [set(subtrees(part)) for part in conjuncts(step.statement)]
        return max((len(wanted & terms) / len(wanted | terms) for terms in parts), default=0)

    usable = [step for step in steps if known.issuperset(step.assumptions)]
    return sorted(usable, key=likeness, reverse=True)[:MOST_STEPS_FOR_A_DOMAIN]


def _is_floor_above(assumption: Formula, k: Term, start: Term) -> bool:
    if assumption.op not in ("<=", "<") or assumption.args[1] is not k or assumption.args[0].free or start.free:
        return False
    return not bool(substitute(assumption, {k: start}))


def _flat(statements: Sequence[Formula]) -> list[Formula]:
    return [part for statement in statements for part in conjuncts(formula(statement))]


def _reasons_for(step: Any, hypothesis: Theorem) -> Reasons:
    return step if isinstance(step, Theorem | list | tuple) else step(hypothesis)


def _listed(reasons: Reasons) -> list[Theorem]:
    return [genuine(reason) for reason in (reasons if isinstance(reasons, list | tuple) else [reasons])]


def _kind_of(statement: Formula) -> str:
    parts = list(conjuncts(statement))
    if any(map(is_limit, parts)):
        return "limit"
    if all(part.op == "==" for part in parts):
        return "identity"
    return "inequality" if all(part.op in ("<=", "<", "==", "!=") for part in parts) else "deduction"
