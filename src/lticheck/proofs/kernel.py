"""The rules of inference. They are the only code that can make a Theorem.

A theorem says: for all values of its variables, if its assumptions and its named facts hold, so does its statement.
Three rules call a decision procedure: `deduce`, `limit` and `subdivide`. One checks a witness: `certify`.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NoReturn, final

from lticheck.errors import InputError, Unproved
from lticheck.proofs.definitions import defining_property
from lticheck.proofs.witnesses import require_witness
from lticheck.proofs.words import is_opaque
from lticheck.terms.binding import instance, substitute
from lticheck.terms.language import DIVERGES, all_of, implies, is_limit, quantify
from lticheck.terms.syntax import Formula, MatrixTerm, Term, formula, node, of_sort, scalar
from lticheck.terms.tree import RECORDS, conjuncts


@final
class Theorem:
    __slots__ = ("assumptions", "facts", "sources", "statement")
    assumptions: tuple[Formula, ...]
    statement: Formula
    facts: frozenset[Any]
    sources: frozenset[Any]
    """Only for display: the nearest labels that it was derived from."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        raise InputError("only a step of a proof can make a theorem")

    def __init_subclass__(cls) -> None:
        raise InputError("only a step of a proof can make a theorem")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise InputError("a theorem cannot be changed")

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


def _theorem(assumptions: Iterable[Formula], statement: Formula, *parents: Theorem, fact: Any = None) -> Theorem:
    made = object.__new__(Theorem)
    flat = (part for assumption in assumptions for part in conjuncts(formula(assumption)))
    facts = frozenset([fact] if fact else []).union(*(genuine(parent).facts for parent in parents))
    for name, value in (
        ("assumptions", tuple(dict.fromkeys(flat))),
        ("statement", formula(statement)),
        ("facts", facts),
        ("sources", frozenset([fact.id] if fact else []).union(*(parent.sources for parent in parents))),
    ):
        object.__setattr__(made, name, value)
    return made


def labelled(theorem: Theorem, label: int | str) -> Theorem:
    """The same theorem. What is derived from it names this label as its source."""
    made = _theorem(theorem.assumptions, theorem.statement, theorem)
    object.__setattr__(made, "sources", frozenset([label]))
    return made


def genuine(theorem: Any) -> Theorem:
    if type(theorem) is not Theorem:
        raise InputError(f"expected the result of an earlier step or of a fact; got {type(theorem).__name__}")
    return theorem


def assume(statement: Formula) -> Theorem:
    """P |- P."""
    return _theorem([statement], statement)


def cite(fact: Any, *arguments: Any, **keywords: Any) -> Theorem:
    """An instance of a fact. Every theorem derived from it names the fact."""
    return _theorem([], fact.statement_at(*arguments, **keywords), fact=fact)


def discharge(theorem: Theorem, premises: Sequence[Formula]) -> Theorem:
    """From G, P |- Q to G |- P => Q."""
    if not premises:
        return theorem
    parts = {part for premise in premises for part in conjuncts(premise)}
    rest = [assumption for assumption in theorem.assumptions if assumption not in parts]
    return _theorem(rest, implies(all_of(*premises), theorem.statement), theorem)


def undischarge(theorem: Theorem) -> Theorem:
    """From G |- P => Q to G, P |- Q."""
    while theorem.statement.op == "implies":
        theorem = _theorem([*theorem.assumptions, theorem.statement.args[0]], theorem.statement.args[1], theorem)
    return theorem


def cut(theorem: Theorem, shown: Sequence[Theorem]) -> Theorem:
    """From G, P |- Q and D |- P to G, D |- Q."""
    settled = [part for premise in shown for part in conjuncts(genuine(premise).statement)]
    rest = [assumption for assumption in theorem.assumptions if assumption not in settled]
    return _theorem([*(a for premise in shown for a in premise.assumptions), *rest], theorem.statement, theorem, *shown)


def either(disjunction: Formula, theorem: Theorem) -> Theorem:
    """From G |- P to G |- P or Q."""
    if disjunction.op != "or" or genuine(theorem).statement not in disjunction.args:
        raise Unproved(f"could not show {disjunction}")
    return _theorem(theorem.assumptions, disjunction, theorem)


def generalise(theorem: Theorem, name: Term) -> Theorem:
    """From G |- P(x) to G |- for all x: P(x), when G does not mention x."""
    if any(name in assumption.free for assumption in theorem.assumptions):
        raise Unproved(f"{name} is not arbitrary: an assumption mentions it")
    return _theorem(theorem.assumptions, quantify([name], theorem.statement), theorem)


def specialise(theorem: Theorem, value: Any) -> Theorem:
    """From G |- for all x: P(x) to G |- P(value)."""
    statement = theorem.statement
    if statement.op == "matrix_equal":
        statement = RECORDS[statement.op].definition(*statement.args)  # type: ignore[misc]
    if statement.op != "forall":
        raise InputError(f"{statement} does not begin with `for all`; .at(name=value) sets a variable")
    return _theorem(theorem.assumptions, instance(statement.args[0], value), theorem)


def instantiate(theorem: Theorem, values: Mapping[Term, Any]) -> Theorem:
    """From G(x) |- P(x) to G(value) |- P(value)."""
    assumptions, statement = at_member(theorem.assumptions, theorem.statement, values)
    return _theorem([] if assumptions is formula(True) else [assumptions], statement, theorem)


def at_member(premises: Sequence[Formula], conclusion: Formula, values: Mapping[Any, Any]) -> tuple[Formula, Formula]:
    """The premises and the conclusion at these values. That each matrix has its variable's shape is a premise too."""
    if any(name.op != "variable" for name in values):
        raise InputError("only variables can be given values")
    matrices = [(name, of_sort(X, "matrix")) for name, X in values.items() if isinstance(name, MatrixTerm)]
    sizes = [
        (substitute(mine, values), its)
        for name, X in matrices
        for mine, its in ((name.rows, X.rows), (name.columns, X.columns))
    ]
    fits = [mine == its for mine, its in sizes if mine is not its]
    return all_of(*fits, *(substitute(premise, values) for premise in premises)), substitute(conclusion, values)


def scale(theorem: Theorem, weight: Any) -> Theorem:
    """From G |- a <= b to G, w >= 0 |- w a <= w b, and likewise for <, = and the semidefinite order."""
    theorem, weight = undischarge(theorem), scalar(weight)
    op, sides = theorem.statement.op, theorem.statement.args
    signs = {"<=": [weight >= 0], "psd_leq": [weight >= 0], "<": [weight > 0], "==": []}
    if op not in signs:
        raise InputError(f"only an equation or one inequality can be multiplied; got {theorem.statement}")
    return _theorem([*theorem.assumptions, *signs[op]], node(op, weight * sides[0], weight * sides[1]), theorem)


def _known(assumptions: Sequence[Formula], reasons: Sequence[Theorem]) -> list[Formula]:
    """The assumptions and the reasons. What a reason assumes besides becomes its premise."""
    flat = [part for assumption in assumptions for part in conjuncts(assumption)]
    extra = [[premise for premise in genuine(reason).assumptions if premise not in flat] for reason in reasons]
    return [*flat, *(discharge(reason, premises).statement for reason, premises in zip(reasons, extra, strict=True))]


def follows(known: Sequence[Formula], statement: Formula) -> bool:
    from lticheck.proofs import entailment

    return entailment.follows(known, statement)


def deduce(assumptions: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
    """G |- P, when P follows from G and the reasons by logic and algebra."""
    from lticheck.proofs.entailment import require

    require(_known(assumptions, reasons), formula(statement))
    return _theorem(assumptions, statement, *reasons)


def certify(statement: Formula, witness: Any, reasons: Sequence[Theorem]) -> Theorem:
    """From G |- P to G |- Q, when the witness shows that the comparison Q follows from P."""
    require_witness([part for reason in reasons for part in conjuncts(genuine(reason).statement)], statement, witness)
    return _theorem([premise for reason in reasons for premise in reason.assumptions], statement, *reasons)


def define(item: Any) -> Theorem:
    """|- the property that defines a function, where that is defined."""
    return _theorem([], defining_property(item))


def congruent(left: Any, right: Any) -> Theorem:
    """X = Y |- f(X) = f(Y)."""
    if isinstance(left, Formula) or (left.op, len(left.args)) != (right.op, len(right.args)) or not is_opaque(left):
        raise Unproved(f"{left} and {right} are not values of one function")
    pairs = [(x, y) for x, y in zip(left.args, right.args, strict=True) if x is not y]
    if not all(isinstance(x, Term | MatrixTerm) and x.op != "lambda" for pair in pairs for x in pair):
        raise Unproved(f"{left} and {right} are not values of one function")
    sizes = [pair for x, y in pairs if isinstance(x, MatrixTerm) for pair in ((x.rows, y.rows), (x.columns, y.columns))]
    return _theorem([x == y for x, y in (*sizes, *pairs) if x is not y], left == right)


def by_cases(statement: Formula, n: Term, first: int, cases: Sequence[Theorem]) -> Theorem:
    """From |- P(first), ..., |- P(last) to first <= n <= last |- P(n)."""
    for value, case in enumerate(cases, first):
        instance = substitute(statement, {of_sort(n, "integer"): value})
        if (
            genuine(case).statement is not instance
            or case.assumptions
            or len(statement.free - {n}) > len(instance.free)
        ):
            raise Unproved(f"the case {n} = {value} is missing")
    return _theorem([first <= n, n <= first + len(cases) - 1], statement, *cases)


def limit(assumptions: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
    """G |- tends(sequence, limit), by comparing rates of growth."""
    from lticheck.proofs.limits import require_limit

    require_limit(_known(assumptions, reasons), formula(statement))
    return _theorem(assumptions, statement, *reasons)


def subdivide(inequality: Formula, box: Mapping[Term, tuple[Fraction, Fraction]]) -> Theorem:
    """low <= x <= high |- a <= b, by ball arithmetic."""
    from lticheck.proofs.subdivision import certify

    if any(name.op != "variable" for name in box):
        raise InputError("only variables can be given ranges")
    certify(formula(inequality), box)
    return _theorem([(low <= name) & (name <= high) for name, (low, high) in box.items()], inequality)


def induct(statement: Formula, k: Term, start: Term, base: Theorem, step: Theorem) -> Theorem:
    """From G |- P(start) and G, k >= start, P(k) |- P(k + 1) to G, k >= start |- P(k), when G does not mention k."""
    if of_sort(k, "integer").op != "variable" or k in of_sort(start, "integer").free:
        raise InputError("an induction runs over an integer variable, from a start that does not mention it")
    if base.statement is not substitute(statement, {k: start}) or step.statement is not substitute(
        statement, {k: k + 1}
    ):
        raise Unproved("the base and the step do not belong to this induction")
    hypotheses = [k >= start, *conjuncts(statement)]
    assumptions = [*base.assumptions, *(assumption for assumption in step.assumptions if assumption not in hypotheses)]
    if any(k in assumption.free for assumption in assumptions):
        raise Unproved(f"{k} is not arbitrary: an assumption mentions it")
    return _theorem([*assumptions, k >= start], statement, base, step)


def refute(
    premises: Sequence[Formula],
    conclusion: Formula,
    constants: Sequence[Term],
    member: Mapping[Any, Any],
    m: Term,
    start: Term,
    bounded: Theorem,
    diverges: Theorem,
) -> frozenset[Any]:
    """No positive constants make the premises imply the conclusion. Returns the facts that this rests on.

    It takes c > 0, m >= start |- P(member) and (Q(member) => g(m) <= 1), and c > 0 |- g(m) tends to infinity.
    """
    limit, positive = genuine(diverges).statement, {constant > 0 for constant in constants}
    if not is_limit(limit) or limit.args[0].args[0] is not DIVERGES or not positive.issuperset(diverges.assumptions):
        raise Unproved(f"{limit} is not a divergence for all constants")
    inside, claimed = at_member(premises, conclusion, member)
    wanted = inside & implies(claimed, instance(limit.args[0].args[1], m) <= 1)
    arbitrary = m.op == "variable" and m not in limit.free and not start.free and set(member).isdisjoint(constants)
    if not arbitrary or genuine(bounded).statement is not wanted or set(bounded.assumptions) - positive - {m >= start}:
        raise Unproved("these steps do not show that the family breaks the statement")
    return bounded.facts | diverges.facts
