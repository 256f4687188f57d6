"""The rules by which a proof's steps make theorems. None is trusted: each writes steps for the checker.

A theorem says: for all values of its variables, if its assumptions and its named facts hold, so does its statement.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from lticheck import verifier
from lticheck.errors import InputError, Unproved
from lticheck.proofs.explanation import axiom_used
from lticheck.proofs.translation import from_checker, parts_by_term, to_checker
from lticheck.terms.binding import bind, instance, opened, substitute
from lticheck.terms.language import all_of, implies, is_limit, quantify
from lticheck.terms.syntax import Formula, MatrixTerm, Term, formula, node, of_sort, scalar, sort_of
from lticheck.terms.tree import Node, conjuncts
from lticheck.verifier.proofs import writing
from lticheck.verifier.proofs.axioms import Axiom
from lticheck.verifier.proofs.polynomials import Algebra
from lticheck.verifier.proofs.rules import Sequent
from lticheck.verifier.proofs.unfolding import meaning
from lticheck.verifier.proofs.witnesses import is_witness
from lticheck.verifier.proofs.writing import Step

Build = Callable[..., Step]
"""From the steps of a theorem's parents to its own."""
NAMED_AXIOMS: dict[str, Any] = {}
"""Those of the textbook, and the library's lemmas. A result lists the ones that its proof cites."""


@dataclass(frozen=True, eq=False)
class Use:
    """For display: a fact's id, and the value of each of its variables."""

    id: str
    at: tuple[tuple[Any, Any], ...]


@dataclass(frozen=True, eq=False)
class Theorem:
    assumptions: tuple[Formula, ...]
    statement: Formula
    facts: frozenset[Any]
    sources: frozenset[Any]
    """Only for display: the nearest labels and uses of facts that it was derived from."""
    parents: tuple["Theorem", ...]
    build: Build
    built: list[Step] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"{', '.join(map(str, self.assumptions))} |- {self.statement}"

    def __call__(self, *values: Any) -> "Theorem":
        """A `for all` statement at these values."""
        theorem = self
        for value in values:
            theorem = undischarge(specialise(theorem, value))
        return theorem

    def at(self, **values: Any) -> "Theorem":
        """The theorem with terms in place of some of its variables."""
        free = all_of(*self.assumptions, self.statement).free
        if unknown := set(values) - {name.args[0] for name in free}:
            raise InputError(f"{min(unknown)} is not a variable of {self.statement}")
        return instantiate(self, {name: values[name.args[0]] for name in free if name.args[0] in values})

    def __mul__(self, weight: Any) -> "Theorem":
        """Both sides times a weight, whose sign becomes an assumption."""
        return scale(self, weight)

    __rmul__ = __mul__
    operand_level = 2

    def step(self) -> Step:
        """The last of its steps for the checker. They are written only now, and only once."""
        waiting = [self]
        while waiting:
            if missing := [x for x in waiting[-1].parents if not x.built]:
                waiting += missing
            elif not (theorem := waiting.pop()).built:
                theorem.built.append(theorem.build(*(x.built[0] for x in theorem.parents)))
        return self.built[0]


def _theorem(assumptions: Iterable[Formula], statement: Formula, build: Build, *parents: Theorem) -> Theorem:
    flat = (part for assumption in assumptions for part in conjuncts(formula(assumption)))
    facts = frozenset().union(*(genuine(parent).facts for parent in parents))
    sources = frozenset().union(*(parent.sources for parent in parents))
    return Theorem(tuple(dict.fromkeys(flat)), formula(statement), facts, sources, parents, build)


def _by(rule: str, *operands: Node) -> Build:
    """One step of the checker's own."""
    return lambda *parents: Step(rule, parents, list(map(to_checker, operands)))


def labelled(theorem: Theorem, label: int | str) -> Theorem:
    """The same theorem. What is derived from it names this label as its source."""
    return replace(genuine(theorem), sources=frozenset([label]))


def genuine(theorem: Any) -> Theorem:
    if type(theorem) is not Theorem:
        raise InputError(f"expected the result of an earlier step or of a fact; got {type(theorem).__name__}")
    return theorem


def assume(statement: Formula) -> Theorem:
    """P |- P."""
    return _theorem([statement], statement, lambda: writing.assume(to_checker(statement)))


@cache
def axiom(law: Axiom) -> Theorem:
    step = Step("axiom", [], [law.name], Sequent(frozenset(), law.statement))
    return _theorem([], from_checker(law.statement), lambda: step)


def given(name: str, statement: Formula) -> Theorem:
    """What the checker is told to take for granted, and then lists."""
    return _theorem([], statement, lambda: Step("given", [], [name], Sequent(frozenset(), to_checker(statement))))


def cite(general: Theorem, values: Mapping[Any, Any], fact: Any = None) -> Theorem:
    """An axiom or a fact at these values, whose shapes give its sizes. Every theorem derived from it names the fact."""
    pairs = (
        pair
        for X in values
        if isinstance(X, MatrixTerm)
        for pair in zip(X.args[2:], (values[X].rows, values[X].columns), strict=True)
    )
    theorem = instantiate(general, {**dict(reversed(list(pairs))), **values})
    theorem, at = discharge(theorem, theorem.assumptions), tuple(values.items())
    return replace(theorem, facts=frozenset([fact]), sources=frozenset([Use(fact.id, at)])) if fact else theorem


def from_steps(step: Step, assumptions: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
    """Steps that are already written. They may assume what the reasons show, and the reasons assume nothing."""
    theorem = _theorem(assumptions, statement, lambda *shown: writing.cut(step, *shown), *reasons)
    cited = {NAMED_AXIOMS[name] for x in step.history() if (name := axiom_used(x)) in NAMED_AXIOMS}
    return replace(theorem, facts=theorem.facts | cited, sources=theorem.sources | {Use(fact.id, ()) for fact in cited})


def discharge(theorem: Theorem, premises: Sequence[Formula]) -> Theorem:
    """From G, P |- Q to G |- P => Q."""
    if not premises:
        return theorem
    parts = {part for premise in premises for part in conjuncts(premise)}
    rest, whole = [assumption for assumption in theorem.assumptions if assumption not in parts], all_of(*premises)
    return _theorem(rest, implies(whole, theorem.statement), _by("discharge", whole), theorem)


def undischarge(theorem: Theorem) -> Theorem:
    """From G |- P => Q to G, P |- Q."""
    while theorem.statement.op == "implies":
        premise, conclusion = theorem.statement.args
        theorem = _theorem([*theorem.assumptions, premise], conclusion, _by("undischarge"), theorem)
    return theorem


def cut(theorem: Theorem, shown: Sequence[Theorem]) -> Theorem:
    """From G, P |- Q and D |- P to G, D |- Q."""
    settled = [part for premise in shown for part in conjuncts(genuine(premise).statement)]
    rest = [assumption for assumption in theorem.assumptions if assumption not in settled]
    assumptions = [*(a for premise in shown for a in premise.assumptions), *rest]
    return _theorem(assumptions, theorem.statement, writing.cut, theorem, *shown)


def either(disjunction: Formula, theorem: Theorem) -> Theorem:
    """From G |- P to G |- P or Q."""
    if disjunction.op != "or" or genuine(theorem).statement not in disjunction.args:
        raise Unproved(f"could not show {disjunction}")
    return _theorem(theorem.assumptions, disjunction, _by("either", disjunction), theorem)


def _require_arbitrary(name: Term, assumptions: Iterable[Formula], statement: Formula) -> None:
    if any(name in assumption.free for assumption in assumptions):
        raise Unproved(f"{name} is not arbitrary: an assumption mentions it")
    if matrices := sorted(str(X) for X in statement.free if X is not name and name in X.free):
        raise Unproved(f"{name} is not arbitrary: it is a size of {matrices[0]}")


def generalise(theorem: Theorem, name: Term) -> Theorem:
    """From G |- P(x) to G |- for all x: P(x), when G does not mention x."""
    _require_arbitrary(name, theorem.assumptions, theorem.statement)
    return _theorem(theorem.assumptions, quantify([name], theorem.statement), _by("generalise", name), theorem)


def specialise(theorem: Theorem, value: Any) -> Theorem:
    """From G |- for all x: P(x) to G |- P(value)."""
    if (equation := theorem.statement).op == "matrix_equal":
        by_entries = from_checker(meaning(to_checker(equation)), parts_by_term(equation))  # type: ignore[arg-type]
        theorem = _theorem(theorem.assumptions, by_entries, _by("unfold", by_entries), theorem)
    if theorem.statement.op != "forall":
        raise InputError(f"{theorem.statement} does not begin with `for all`; .at(name=value) sets a variable")
    binder = theorem.statement.args[0]
    value = of_sort(value, binder.args[0])
    return _theorem(theorem.assumptions, instance(binder, value), _by("specialise", value), theorem)


def instantiate(theorem: Theorem, values: Mapping[Any, Any]) -> Theorem:
    """From G(x) |- P(x) to G(value) |- P(value). That each matrix has its variable's shape is an assumption too."""
    values = sorted_values(values)
    fits = shapes_to_agree(values)

    def build(step: Step) -> Step:
        sizes = [writing.assume(to_checker(fit)) for fit in fits]
        return Step("instantiate", [step, *sizes], [to_checker(x) for pair in values.items() for x in pair])

    assumptions = [*fits, *(_substituted(x, values) for x in theorem.assumptions)]
    return _theorem(assumptions, _substituted(theorem.statement, values), build, theorem)


def sorted_values(values: Mapping[Any, Any]) -> dict[Any, Any]:
    """Each as a term of its variable's sort. A function may be given by a binder."""
    if any(name.op != "variable" for name in values):
        raise InputError("only variables can be given values")
    return {
        name: x if _is_binder(x) and sort_of(name) == "function" else of_sort(x, sort_of(name))
        for name, x in values.items()
    }


def shapes_to_agree(values: Mapping[Any, Any]) -> list[Formula]:
    matrices = [(name, X) for name, X in values.items() if isinstance(name, MatrixTerm)]
    pairs = (pair for name, X in matrices for pair in ((name.rows, X.rows), (name.columns, X.columns)))
    sizes = ((_substituted(mine, values), its) for mine, its in pairs)
    return list(dict.fromkeys(mine == its for mine, its in sizes if mine is not its))


def _is_binder(value: Any) -> bool:
    return isinstance(value, Node) and value.op == "lambda"


def _substituted(root: Node, values: Mapping[Any, Any]) -> Any:
    """Where a function's value is a binder, each use of the function becomes the binder's body."""
    if not any(map(_is_binder, values.values())):
        return substitute(root, values)

    def visit(item: Any) -> Any:
        if not hasattr(item, "free") or item.free.isdisjoint(values):
            return item
        if item in values:
            return values[item]
        if item.op == "lambda":
            name, body = opened(item)
            return bind(name, visit(body))
        args = list(map(visit, item.args))
        return reduce(instance, args) if item.op == "apply" and _is_binder(args[0]) else node(item.op, *args)

    return visit(root)


def scale(theorem: Theorem, weight: Any) -> Theorem:
    """From G |- a <= b to G, w >= 0 |- w a <= w b, and likewise for <, = and the semidefinite order."""
    theorem, weight = undischarge(theorem), scalar(weight)
    op, sides = theorem.statement.op, theorem.statement.args
    signs = {"<=": [weight >= 0], "psd_leq": [weight >= 0], "<": [weight > 0], "==": []}
    if op not in signs:
        raise InputError(f"only an equation or one inequality can be multiplied; got {theorem.statement}")
    scaled, visible = node(op, weight * sides[0], weight * sides[1]), weight * (sides[1] - sides[0])
    witness = visible if op == "psd_leq" else visible + (scaled.args[0] - scaled.args[1])
    return _theorem(
        [*theorem.assumptions, *signs[op]], scaled, _by("witness", scaled, witness), theorem, *map(assume, signs[op])
    )


def follows(known: Sequence[Formula], statement: Formula) -> bool:
    from lticheck.proofs.algebra.entailment import attempt

    return bool(attempt(list(map(to_checker, known)), to_checker(statement)))


def _derived(derive: Any, assumptions: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
    """What a reason assumes besides becomes its premise."""
    flat = [part for assumption in assumptions for part in conjuncts(assumption)]
    reasons = [discharge(x, [premise for premise in genuine(x).assumptions if premise not in flat]) for x in reasons]
    known = [*flat, *(reason.statement for reason in reasons)]
    try:
        shown = derive(list(map(to_checker, known)), to_checker(statement))
    except Unproved as obstacle:
        if not str(obstacle).startswith("could not show"):
            raise
        # In the author's words, not in those of the unfolded formula.
        parts = list(conjuncts(statement))
        raise Unproved(f"could not show {next((x for x in parts[:-1] if not follows(known, x)), parts[-1])}") from None
    return _theorem(assumptions, statement, lambda *steps: writing.cut(shown(), *steps), *reasons)


def deduce(assumptions: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
    """G |- P, when P follows from G and the reasons by logic and algebra."""
    from lticheck.proofs.algebra.entailment import derive

    return _derived(derive, assumptions, formula(statement), reasons)


def limit(assumptions: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
    """G |- tends(sequence, limit), by comparing rates of growth."""
    from lticheck.proofs.algebra.limits import derive_limit

    if not is_limit(statement) or statement is not (statement.args[0] == 1):
        raise Unproved(f"{statement} is not of the form tends(sequence, limit)")
    return _derived(derive_limit, assumptions, statement, reasons)


def certify(statement: Formula, witness: Any, reasons: Sequence[Theorem]) -> Theorem:
    """From G |- P to G |- Q, when the witness shows that the comparison Q follows from P."""
    facts = [to_checker(part) for reason in reasons for part in conjuncts(genuine(reason).statement)]
    if not is_witness(Algebra(), to_checker(witness), to_checker(statement), facts):
        raise Unproved(f"the witness does not show {statement}")
    assumptions = [premise for reason in reasons for premise in reason.assumptions]
    return _theorem(assumptions, statement, _by("witness", statement, witness), *reasons)


def congruent(left: Any, right: Any) -> Theorem:
    """X = Y |- f(X) = f(Y)."""
    pairs = [(x, y) for x, y in zip(left.args, right.args, strict=False) if x is not y]
    is_alike = not isinstance(left, Formula) and (left.op, len(left.args)) == (right.op, len(right.args))
    is_alike = is_alike and all(isinstance(x, Term | MatrixTerm) and x.op != "lambda" for pair in pairs for x in pair)
    if not is_alike or not Algebra().reads_only_inside(to_checker(left)):
        raise Unproved(f"{left} and {right} are not values of one function")
    sizes = [pair for x, y in pairs if isinstance(x, MatrixTerm) for pair in ((x.rows, y.rows), (x.columns, y.columns))]
    equations = [x == y for x, y in (*sizes, *pairs) if x is not y]
    return _theorem(equations, left == right, _by("congruence", left == right), *map(assume, equations))


def by_cases(statement: Formula, n: Term, first: int, cases: Sequence[Theorem]) -> Theorem:
    """From |- P(first), ..., |- P(last) to first <= n <= last |- P(n)."""
    inside, reasons = [first <= n, n <= first + len(cases) - 1], []
    for value, case in enumerate(cases, first):
        # A matrix of n rows is another variable than one of `value` rows.
        matrices = {substitute(X, {n: value}): X for X in statement.free if X is not n and n in X.free}
        at_value = instantiate(case, matrices)
        at_value = cut(at_value, [deduce([n == value], fit, []) for fit in at_value.assumptions])
        reasons.append(_theorem([n == value], statement, _by("congruence", statement), at_value, assume(n == value)))
    choice = deduce(inside, reduce(lambda p, q: q | p, (n == first + k for k in reversed(range(len(cases))))), [])

    def build(choice: Step, case: Step, *others: Step) -> Step:
        if not others:
            return writing.cut(case, choice)
        return Step("cases", [choice, case, build(writing.assume(choice.statement.args[1]), *others)], [])

    return _theorem(inside, statement, build, choice, *reasons)


def subdivide(inequality: Formula, box: Mapping[Term, tuple[Fraction, Fraction]]) -> Theorem:
    """low <= x <= high |- a <= b, by interval arithmetic."""
    if any(name.op != "variable" for name in box):
        raise InputError("only variables can be given ranges")
    if inequality.op not in ("<=", "<"):
        raise Unproved(f"subdivision shows one inequality; got {inequality}")
    ranges = [scalar(x) for name, ends in box.items() for x in (name, *ends)]
    try:
        step = _by("enclosure", inequality, *ranges)()
    except verifier.Unproved as cause:
        raise Unproved(str(cause).replace("the comparison", str(inequality), 1)) from None
    return _theorem([(low <= name) & (name <= high) for name, (low, high) in box.items()], inequality, lambda: step)


def induct(statement: Formula, k: Term, start: Term, base: Theorem, step: Theorem) -> Theorem:
    """From G |- P(start) and G, k >= start, P(k) |- P(k + 1) to G, k >= start |- P(k), when G does not mention k."""
    if of_sort(k, "integer").op != "variable" or k in of_sort(start, "integer").free:
        raise InputError("an induction runs over an integer variable, from a start that does not mention it")
    at_start, onward = (substitute(statement, {k: index}) for index in (start, k + 1))
    if base.statement is not at_start or step.statement is not onward:
        raise Unproved("the base and the step do not belong to this induction")
    hypotheses = [k >= start, *conjuncts(statement)]
    assumptions = [*base.assumptions, *(assumption for assumption in step.assumptions if assumption not in hypotheses)]
    _require_arbitrary(k, assumptions, statement)
    return _theorem([*assumptions, k >= start], statement, _by("induction", statement, k, start), base, step)
