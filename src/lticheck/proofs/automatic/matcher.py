"""Which instances of the lemmas bear on a problem: forward from the terms in sight, and back from the goal."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

from lticheck.errors import InputError, Unproved
from lticheck.proofs.automatic.budget import check_work, spend
from lticheck.proofs.automatic.gaps import GAP_SIGNS, gap
from lticheck.proofs.automatic.knowledge import Knowledge
from lticheck.proofs.automatic.patterns import Unifier, Values, bare, filled, is_bound, negative, transpose
from lticheck.proofs.automatic.rules import COMMON, Rule, functions_in
from lticheck.proofs.automatic.words import is_function
from lticheck.terms.binding import rewrite
from lticheck.terms.syntax import Formula, MatrixTerm, node, sort_of
from lticheck.terms.tree import subtrees

MOST_INSTANCES = 24
"""Of one rule at a time."""
_SIGNLESS = ("norm", "frobenius_norm")
_INCREASING = {"+", "*", "sqrt", "log", "exp", "maximum", "minimum", "matrix_add", "scale", "matmul", "transpose"}
_INCREASING |= {"trace", "eig_min", "eig_max", "logdet", "det", "from_one"}
_DIRECTIONS = {"-": (1, -1), "/": (1, -1), "matrix_subtract": (1, -1), "negative": (-1,), "inv": (-1,), "**": (1,)}
"""How a function moves with each operand, as a rule of thumb."""


@dataclass(frozen=True, eq=False)
class Instance:
    rule: Rule
    values: Values

    def __repr__(self) -> str:
        return f"{self.rule}: {self.conclusion}"

    @cached_property
    def conclusion(self) -> Formula:
        return filled(self.rule.conclusion, self.values)  # type: ignore[no-any-return]

    @cached_property
    def conditions(self) -> list[Formula]:
        return [filled(x, self.values) for x in self.rule.conditions]


class Matcher:
    def __init__(self, known: Knowledge) -> None:
        self._known, self._unifier = known, Unifier(known.algebra)

    def among_terms_in_sight(self, rule: Rule) -> Iterator[Instance]:
        """Those that bring no new term."""
        ops = {x.op for x in rule.functions}
        if ops and ops <= self._known.sight.keys() and not _has_a_free_side(rule):
            found = self._seen(rule.functions, {}, rule.conclusion.op != "==")
            yield from self._instances(rule, (values for values in found if not self._is_known(rule, values)))

    def _is_known(self, rule: Rule, values: Values) -> bool:
        """Then the premises need not be matched."""
        if not rule.relations_to_match or not is_bound(rule.conclusion, values):
            return False
        with suppress(InputError):
            return filled(rule.conclusion, values) in self._known.learnt()
        return True

    def with_new_terms(self, rule: Rule) -> Iterator[Instance]:
        """Where the lemma asks for it, or where it is an equation whose left side is in sight."""
        for patterns in rule.sees or _left_side(rule) or _compound_terms(rule):
            if all(x.op in self._known.sight for x in functions_in(*patterns)):
                yield from self._instances(rule, self._seen(patterns, {}, loosely=bool(rule.sees)))

    def concluding(self, rule: Rule, goal: Formula) -> Iterator[Instance]:
        """Those whose conclusion is the goal."""
        pattern = rule.conclusion
        if (pattern.op != goal.op and (pattern.op, goal.op) != ("<", "<=")) or not self._is_relevant(rule):
            return
        sides = [goal.args, goal.args[::-1]] if goal.op in ("==", "!=", "matrix_equal") else [goal.args]
        if goal.op == "psd_leq" and pattern.args[0].op == "zeros" != goal.args[0].op:
            sides = [(node("zeros", goal.args[0].rows, goal.args[0].rows), gap(goal))]
        elif goal.op == "psd_leq" and goal.args[0].op == "zeros" and bare(goal.args[1]).op == "matrix_subtract":
            sides = [bare(goal.args[1]).args[::-1]] if pattern.args[0].op != "zeros" else sides
        for terms in sides[: 1 if all(x.op == "variable" for x in pattern.args) else None]:
            found = self._unifier.matches(list(zip(pattern.args, terms, strict=True)), {})
            yield from self._instances(rule, found, by_any_premise=bool(rule.subjects))

    def bounding(self, rule: Rule, goal: Formula) -> Iterator[tuple[Instance, Formula]]:
        """Those that bound a part of the goal, each with what is left to show once the bound stands in its place."""
        relation, is_equation = rule.conclusion.op, rule.conclusion.op in ("==", "matrix_equal")
        if relation not in ("<=", "<", "==", "psd_leq") or not rule.subjects <= self._known.sight.keys():
            return
        for part, direction in _parts(goal):
            for pattern, other, is_upper in rule.bounds:
                if pattern.op == part.op and (is_equation or direction == (-1 if is_upper else 1)):
                    for instance in self._instances(rule, self._unifier.matches([(pattern, part)], {})):
                        bound = filled(other, instance.values)
                        if _is_specific(pattern) or any(map(self._is_in_sight, _outer_functions(bound))):
                            yield instance, rewrite(goal, partial(_replaced, part, bound))

    def new_terms(self, *formulas: Formula) -> int:
        return sum(not self._is_in_sight(x) for x in functions_in(*formulas))

    def _is_relevant(self, rule: Rule) -> bool:
        """A conclusion that fits every goal needs a premise about the terms in sight."""
        ops, sight = {x.op for x in functions_in(*rule.conditions)}, self._known.sight.keys()
        if not rule.functions and rule.conclusion.op in ("<=", "<", "=="):
            return bool(ops) and ops <= sight
        return bool(rule.functions) or ops - COMMON <= sight

    def _instances(self, rule: Rule, found: Iterable[Values], by_any_premise: bool = False) -> Iterator[Instance]:
        """The different ones that say something, and whose premises no probe refutes."""
        known, seen = self._known, set[Any]()
        completed = (x for start in found for x in self._completed(rule, start, by_any_premise))
        for values in islice(completed, 4 * MOST_INSTANCES):
            check_work()
            instance = Instance(rule, values)
            try:
                key, conclusion = known.key_of(instance.conclusion, *instance.conditions), instance.conclusion
                if key in seen or key in known.taken or len(seen) >= MOST_INSTANCES:
                    continue
                seen.add(key)
                is_trivial = conclusion.op in GAP_SIGNS and not known.algebra.expand(gap(conclusion))
                is_trivial |= conclusion.op in GAP_SIGNS and self._is_same_value(*conclusion.args)
                if is_trivial or any(x not in known.shown and known.probes.refute(x) for x in instance.conditions):
                    continue
            except (Unproved, InputError):
                continue
            yield instance

    def _is_same_value(self, x: Any, y: Any) -> bool:
        """Such as norm(X′) and norm(X), for a symmetric X."""
        same, is_alike = self._unifier.same, is_function(x) and (x.op, len(x.args)) == (y.op, len(y.args))
        return same(x, y) or (
            is_alike and x.op not in ("call", "assemble", "select") and all(map(same, x.args, y.args))
        )

    def _completed(self, rule: Rule, values: Values, by_any_premise: bool) -> Iterator[Values]:
        """A variable that has no value yet gets one from a term in sight, or else from a known fact."""
        if all(name in values for name in rule.variables):
            yield values
            return
        patterns = [x for x in rule.all_functions if not is_bound(x, values)]
        facts = [x for x in rule.conditions if not is_bound(x, values)]
        subjects = [x for x in patterns if x.op not in COMMON and not _has_a_function_inside(x, values)]
        found = self._seen([min(subjects or patterns, key=self._choices)], values) if patterns else iter(())
        if facts and not subjects:
            facts.sort(key=lambda x: _telling(x, values), reverse=True)
            tried = facts if by_any_premise else facts[:1]
            found = chain(found, *(self._among_facts(premise, values) for premise in tried))
        for more in found:
            yield from self._completed(rule, more, by_any_premise)

    def _among_facts(self, pattern: Formula, values: Values) -> Iterator[Values]:
        for fact in [x for x in self._known.learnt() if x.op == pattern.op]:
            yield from self._unifier.matches(list(zip(pattern.args, fact.args, strict=True)), values)

    def _choices(self, pattern: Any) -> tuple[int, int]:
        return len(self._known.sight.get(pattern.op, ())), -pattern.depth

    def _seen(self, patterns: Sequence[Any], values: Values, loosely: bool = False) -> Iterator[Values]:
        """Each way in which all the patterns are in sight."""
        try:
            if not all(self._is_in_sight(filled(x, values), loosely) for x in patterns if is_bound(x, values)):
                return
        except InputError:
            return
        if not (rest := [x for x in patterns if not is_bound(x, values)]):
            yield values
            return
        pattern = min(rest, key=lambda x: (not is_function(x), _has_a_sum(x), self._choices(x)))
        for term in self._known.in_sight(pattern.op) if is_function(pattern) else self._matrices():
            check_work()
            for more in self._unifier.matches([(pattern, term)], values):
                yield from self._seen([x for x in rest if x is not pattern], more, loosely)

    def _matrices(self) -> list[Any]:
        return [Y for X in self._known.matrices_in_sight() for Y in (X, transpose(X))]

    def _is_in_sight(self, term: Any, loosely: bool = True) -> bool:
        """Loosely, the norm of a matrix is in sight with that of its negative or its transpose."""
        known, same = self._known, self._unifier.same
        spend(20)
        try:
            if known.has_met(term):
                return True
            if loosely and term.op in _SIGNLESS:
                X = term.args[0]
                return any(known.has_met(node(term.op, Y)) for Y in (negative(X), transpose(X)))
        except (Unproved, InputError):
            return False
        alike = known.in_sight(term.op) if term.op not in ("trace", "call", "assemble", "select") else []
        return any(len(x.args) == len(term.args) and all(map(same, x.args, term.args)) for x in alike)


def _outer_functions(term: Any) -> list[Any]:
    found = functions_in(term)
    inner = {x for outer in found for x in functions_in(outer)[1:]}
    return [x for x in found if x not in inner]


def _has_a_sum(pattern: Any) -> bool:
    """It may be in sight in another form, as (A + D) − A is as D. So its variables are best taken from elsewhere."""
    return any(x.op in ("+", "matrix_add", "matrix_subtract") for x in subtrees(pattern))


def _has_a_free_side(rule: Rule) -> bool:
    """As in `norm(X) <= b`, where only a goal can say what b is."""
    named = frozenset().union(*(x.free for x in rule.functions))
    return any(x.op == "variable" and x not in named for x in rule.conclusion.args)


def _telling(premise: Formula, values: Values) -> tuple[bool, int, bool]:
    """How few facts may be expected to match it."""
    return premise.op not in GAP_SIGNS, sum(name in values for name in premise.free), premise.op == "psd_leq"


def _has_a_function_inside(pattern: Any, values: Values) -> bool:
    return any(not is_bound(x, values) and x.op not in COMMON for x in functions_in(pattern)[1:])


def _is_specific(pattern: Any) -> bool:
    """Whether it matches less than every value of a common function."""
    inner = [x for x in subtrees(pattern) if x is not pattern and x.op not in ("variable", "number", "transpose")]
    return pattern.op not in COMMON or any(x.op != "scale" for x in inner)


def _left_side(rule: Rule) -> list[list[Any]]:
    left = rule.conclusion.args[0]
    if rule.conclusion.op not in ("==", "matrix_equal") or not is_function(left) or left.op == "trace":
        return []
    is_mirror = any(isinstance(x, MatrixTerm) and x.op in ("transpose", "scale") for x in left.args[:1])
    return [[left]] if _is_specific(left) and not is_mirror else []


def _compound_terms(rule: Rule) -> list[list[Any]]:
    """Such as norm(inv(X) - inv(Y)): so specific that a lemma about it is worth the terms that it brings."""
    if rule.conclusion.op not in ("<=", "<"):
        return []
    variables = {x for x in rule.variables if sort_of(x) != "integer"}
    return [[x] for x in rule.functions[:1] if len(functions_in(x)) > 1 and _has_a_sum(x) and variables <= x.free]


def _parts(goal: Formula) -> list[tuple[Any, int]]:
    """Each part of the goal, with 1 if a larger value would help, -1 if a smaller one would, and otherwise 0."""
    found: dict[tuple[Any, int], None] = {}

    def visit(item: Any, direction: int) -> None:
        item = bare(item)
        if (item, direction) in found:
            return
        found[item, direction] = None
        directions = (1,) * len(item.args) if item.op in _INCREASING else _DIRECTIONS.get(item.op, ())
        for operand, way in zip(item.args, directions, strict=False):
            visit(operand, direction * way)

    if goal.op in ("<=", "<", "psd_leq", "=="):
        for side, direction in zip(goal.args, (-1, 1), strict=True):
            visit(side, 0 if goal.op == "==" else direction)
    return list(found)


def _replaced(old: Any, new: Any, item: Any, _: Any) -> Any:
    return new if item is old else None
