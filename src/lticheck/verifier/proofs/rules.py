"""The rules of inference. G |- P says: for all values of the variables, if each formula of G holds, so does P.

Each rule takes some earlier sequents and some terms. Among assumptions, a conjunction stands as its parts.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..limits import Refused, Unproved, proof_budget, require
from . import enclosures
from .polynomials import Algebra, add, minus
from .terms import NUMBERS, Term, bind, conjuncts, has_sort, instance, make, negated, number, substitute
from .unfolding import Unfolder
from .witnesses import is_witness


class Sequent(NamedTuple):
    assumptions: frozenset[Term]
    statement: Term


TAKES = {
    "assume": "F",
    "discharge": "SF",
    "undischarge": "S",
    "cut": "S+",
    "either": "SF",
    "excluded_middle": "F",
    "cases": "SSS",
    "generalise": "SV",
    "specialise": "S[VT]",
    "instantiate": "S+(V[VT])*",
    "induction": "SSFV[VT]",
    "unfold": "SF",
    "congruence": "S*F",
    "witness": "S*F[VT]",
    "enclosure": "F(VTT)*",
}
"""S is an earlier sequent, F a formula, V a variable and T any other term."""
Parents = Sequence[Sequent]


def assumed_by(parents: Iterable[Sequent]) -> frozenset[Term]:
    return frozenset().union(*(parent.assumptions for parent in parents))


def _is_arbitrary(name: Term, assumptions: Iterable[Term]) -> None:
    require(all(name not in x.free for x in assumptions), "the variable is not arbitrary: an assumption mentions it")


class Rules:
    def __init__(self) -> None:
        self.algebra, self.unfolded = Algebra(), Unfolder()

    def apply(self, rule: str, parents: Parents, terms: Sequence[Term]) -> Sequent:
        require(rule in TAKES, f"there is no rule {rule[:40]!r}", Refused)
        kinds = "".join("F" if x.sort == "formula" else "V" if x.op == "variable" else "T" for x in terms)
        good = re.fullmatch(TAKES[rule], "S" * len(parents) + kinds) and not any(x.loose for x in terms)
        require(good, f"{rule} has bad operands", Refused)
        proof_budget.spend(10 + sum(1 + len(parent.assumptions) // 8 for parent in parents))
        return getattr(self, rule)(parents, *terms)  # type: ignore[no-any-return]

    def assume(self, _: Parents, P: Term) -> Sequent:
        """P |- P."""
        return Sequent(frozenset(conjuncts(P)), P)

    def discharge(self, parents: Parents, P: Term) -> Sequent:
        """From G, P |- Q to G |- P => Q."""
        return Sequent(parents[0].assumptions.difference(conjuncts(P)), make("implies", P, parents[0].statement))

    def undischarge(self, parents: Parents) -> Sequent:
        """From G |- P => Q to G, P |- Q."""
        assumptions, statement = parents[0].assumptions, parents[0].statement
        require(statement.op == "implies", "the statement is no implication")
        return Sequent(assumptions.union(conjuncts(statement.args[0])), statement.args[1])

    def cut(self, parents: Parents) -> Sequent:
        """From G, P |- Q and D |- P to G, D |- Q. With `assume`, this also joins and splits conjunctions."""
        main, *others = parents
        rest = main.assumptions.difference(conjuncts(*(other.statement for other in others)))
        return Sequent(rest | assumed_by(others), main.statement)

    def either(self, parents: Parents, goal: Term) -> Sequent:
        """From G |- P to G |- P or Q, or to G |- Q or P."""
        require(goal.op == "or" and parents[0].statement in goal.args, "neither alternative is shown")
        return Sequent(parents[0].assumptions, goal)

    def excluded_middle(self, _: Parents, P: Term) -> Sequent:
        """|- P or not P."""
        require(opposite := negated(P), "the formula has no negation")
        return Sequent(frozenset(), make("or", P, opposite))

    def cases(self, parents: Parents) -> Sequent:
        """From G |- P or Q, and D, P |- R, and E, Q |- R, to G, D, E |- R."""
        choice, *cases = parents
        require(choice.statement.op == "or" and cases[0].statement is cases[1].statement, "the cases do not match")
        rests = (x.assumptions.difference(conjuncts(P)) for x, P in zip(cases, choice.statement.args, strict=True))
        return Sequent(choice.assumptions.union(*rests), cases[0].statement)

    def generalise(self, parents: Parents, x: Term) -> Sequent:
        """From G |- P(x) to G |- for all x: P(x), when G does not mention x."""
        _is_arbitrary(x, parents[0].assumptions)
        return Sequent(parents[0].assumptions, make("forall", bind(x, parents[0].statement)))

    def specialise(self, parents: Parents, value: Term) -> Sequent:
        """From G |- for all x: P(x) to G |- P(value)."""
        require(parents[0].statement.op == "forall", "the statement does not begin with `for all`")
        return Sequent(parents[0].assumptions, instance(parents[0].statement.args[0], value))

    def instantiate(self, parents: Parents, *pairs: Term) -> Sequent:
        """From G(x) |- P(x) to G(value) |- P(value). Further sequents may show that the shapes agree."""
        main, *sizes = parents
        values = self.assignment(pairs, [x.statement for x in sizes])
        assumptions = assumed_by(sizes).union(substitute(x, values) for x in main.assumptions)
        return Sequent(assumptions, substitute(main.statement, values))

    def assignment(self, pairs: Sequence[Term], facts: Sequence[Term]) -> dict[Term, Term]:
        """Variables and their values, in turn. Each value has its variable's sort and, given the facts, its shape."""
        values = dict(zip(pairs[::2], pairs[1::2], strict=True))
        for name, value in values.items():
            require(name.op == "variable" and has_sort(value, name.sort), "a value has the wrong sort", Refused)
        for name, value in values.items():
            shape = [substitute(size, values) for size in name.shape]
            require(self._are_equal(shape, value.shape, facts), "a matrix is not shown to have its variable's shape")
        return values

    def _are_equal(self, sizes: Sequence[Term], others: Sequence[Term], facts: Sequence[Term]) -> bool:
        """As polynomials, or by one of the facts."""

        def gap(x: Term, y: Term) -> object:
            return add(self.algebra.expand(x), minus(self.algebra.expand(y)))

        zeros = [{}, *(gap(*x.args) for x in facts if x.op == "==" and sizes)]
        return all(x is y or gap(x, y) in zeros or gap(y, x) in zeros for x, y in zip(sizes, others, strict=True))

    def induction(self, parents: Parents, P: Term, k: Term, start: Term) -> Sequent:
        """From G |- P(start) and G, k >= start, P(k) |- P(k + 1) to G, k >= start |- P(k), if G has no k."""
        require(k.sort == start.sort == "integer" and k not in start.free, "a bad variable or start", Refused)
        (base, step), binder, inside = parents, bind(k, P), make("<=", start, k)
        wanted = instance(binder, start), instance(binder, make("+", k, number(1)))
        require((base.statement, step.statement) == wanted, "the base and the step do not belong to this induction")
        assumptions = base.assumptions | step.assumptions.difference(conjuncts(P, inside))
        _is_arbitrary(k, assumptions)
        return Sequent(assumptions | {inside}, P)

    def unfold(self, parents: Parents, Q: Term) -> Sequent:
        """From G |- P to G |- Q, when the two are the same once all definitions are unfolded."""
        require(self.unfolded(Q) is self.unfolded(parents[0].statement), "the statements differ when unfolded")
        return Sequent(parents[0].assumptions, Q)

    def congruence(self, parents: Parents, goal: Term) -> Sequent:
        """From G |- a = b to G |- t(a) = t(b); or from G |- P(a), which comes first, and G |- a = b to G |- P(b).

        Equal matrices may differ outside, so they are exchanged only as the operands of one function that stays inside.
        """
        facts = [parent.statement for parent in parents]
        equal = {pair for x in facts if x.op == "==" for pair in (x.args, x.args[::-1])}
        alike: dict[tuple[Term, Term], bool] = {}

        def same(s: Term, t: Term) -> bool:
            proof_budget.spend(1)
            if s == t or (s, t) in equal:
                return True
            if (s, t) not in alike:
                alike[s, t] = _has_same_head(s, t) and all(map(same, s.args, t.args))
            return alike[s, t]

        def same_inside(X: Term, Y: Term) -> bool:
            is_stated = any(x.op == "matrix_equal" and x.args == (X, Y) for x in facts)
            return same(X, Y) or (is_stated and self._are_equal(X.shape, Y.shape, facts))

        shown = bool(facts) and same(facts[0], goal)
        if not shown and goal.op in ("==", "matrix_equal"):
            s, t = goal.args
            stays_inside = _has_same_head(s, t) and self.algebra.reads_only_inside(s)
            shown = same(s, t) or (stays_inside and all(map(same_inside, s.args, t.args)))
        require(shown, "the terms differ by more than the equations")
        return Sequent(assumed_by(parents), goal)

    def witness(self, parents: Parents, goal: Term, witness: Term) -> Sequent:
        """From G |- P to G |- Q, when the witness shows that the comparison Q follows from the comparisons P."""
        facts = conjuncts(*(parent.statement for parent in parents))
        require(is_witness(self.algebra, witness, goal, facts), "the witness does not show the comparison")
        return Sequent(assumed_by(parents), goal)

    def enclosure(self, _: Parents, goal: Term, *ranges: Term) -> Sequent:
        """low <= x, x <= high |- a comparison, by interval arithmetic. The terms are each x, its low and its high."""
        box = list(zip(ranges[::3], ranges[1::3], ranges[2::3], strict=True))
        require(all(x.sort in NUMBERS and a.op == b.op == "number" for x, a, b in box), "a bad range", Refused)
        if cause := enclosures.obstacle(self.unfolded(goal), {x: (a.args[0], b.args[0]) for x, a, b in box}):
            raise Unproved(f"the comparison {cause}")
        return Sequent(frozenset(bound for x, a, b in box for bound in (make("<=", a, x), make("<=", x, b))), goal)


def _has_same_head(s: Term, t: Term) -> bool:
    """Two variables are never alike, even if their shapes are equal."""
    return type(s) is type(t) is Term and s.op == t.op != "variable" and len(s.args) == len(t.args)
