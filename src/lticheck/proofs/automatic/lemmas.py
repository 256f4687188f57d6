"""Using the instances that the matcher proposes: showing their premises, and chaining them towards a goal."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from lticheck.proofs.automatic.budget import check_work, share, spend, work_left
from lticheck.proofs.automatic.knowledge import Effort, Knowledge
from lticheck.proofs.automatic.matcher import Instance, Matcher
from lticheck.proofs.automatic.patterns import transpose
from lticheck.proofs.automatic.rewriting import atoms_in
from lticheck.proofs.automatic.rules import Rule, axiom_rules, rules
from lticheck.proofs.automatic.structure import learn_mirrored_norms
from lticheck.proofs.automatic.words import WordSum, add
from lticheck.proofs.kernel import Theorem
from lticheck.terms.syntax import Formula, node
from lticheck.terms.tree import subtrees

DEEPEST, MOST_TRIED, MOST_TRIED_BLINDLY = 4, 6, 2
"""How many lemmas may wait for each other's premises; how many are tried for one goal, with probes and without."""
WORK_FOR_A_RULE, WORK_FOR_AN_INSTANCE = 15_000, 60_000
"""When lemmas are taken in unasked: for matching one rule, and for the premises of one instance."""
Finish = Callable[[], Theorem | None]
"""Shows the goal by the cheap methods, from what has been learnt."""


class Option(NamedTuple):
    rank: tuple[bool, int, int]
    """Whether a probe leaves it in doubt, minus how specific its lemma is, and how many terms it brings."""
    instance: Instance
    goals: list[Formula]
    rest: Formula | None
    """Of the goals, what is left once the lemma's bound stands in the place of a part."""


class Lemmas:
    def __init__(self, known: Knowledge) -> None:
        self._known, self._matcher = known, Matcher(known)
        self._waiting: list[Rule] = []
        """The rules whose premises are being shown. None is used for its own."""
        self._matched: dict[Any, list[Instance]] = {}

    def take_in(self, *, from_library: bool = True, new_terms: bool = False) -> bool:
        """Learn the instances that the terms in sight call for. Whether there were any."""
        known, before = self._known, len(self._known.learnt())
        found: list[Instance] = []
        with share(1 / 2):
            for rule in self._near() if from_library else axiom_rules():
                check_work()
                found += self._instances(rule, new_terms)
        for instance in sorted(found, key=lambda x: (not x.rule.subjects, len(x.conditions))):
            check_work()
            with share(1 / 4, WORK_FOR_AN_INSTANCE):
                self._take(instance)
        known.settle()
        return len(known.learnt()) > before

    def _near(self, *ops: str) -> list[Rule]:
        """The rules that may bear on the problem. Those about its own subject come first."""
        known = self._known
        near = rules({*known.sight, *ops, *(["logdet"] if known.compares_determinants else [])})
        near = [rule for rule in near if known.compares_determinants or not rule.compares_determinants]
        return sorted(near, key=lambda rule: not rule.subjects - {"det"})

    def _instances(self, rule: Rule, new_terms: bool) -> list[Instance]:
        """A rule is matched again only when it has more to match."""
        known = self._known
        state = rule, new_terms, known.state_of(rule.all_ops, rule.relations_to_match)
        if state not in self._matched:
            self._matched[state] = found = list[Instance]()
            find = self._matcher.with_new_terms if new_terms else self._matcher.among_terms_in_sight
            with share(1, WORK_FOR_A_RULE * (4 if rule.subjects else 1)):
                for instance in find(rule):  # One by one, so that those found in time are kept.
                    found.append(instance)
            if work_left() <= 0:
                del self._matched[state]
        attempt = state, len(known.learnt())
        if attempt in known.taken:
            return []
        known.taken.add(attempt)
        return self._matched.get(state, [])

    def _take(self, instance: Instance) -> None:
        known = self._known
        if instance.conclusion in known.learnt():
            return
        for condition in instance.conditions:
            is_likely = condition not in known.shown and known.probes.support(condition)
            if is_likely and instance.rule.subjects:
                learn_mirrored_norms(known, condition)
            effort = Effort.FEW_SQUARES if is_likely and condition.op == "psd_leq" else Effort.PRODUCTS
            if not known.show(condition, effort if is_likely else Effort.SUMS):
                return
        self._learn(instance)

    def _learn(self, instance: Instance) -> bool:
        spend(800)
        self._known.taken.add(self._known.key_of(instance.conclusion, *instance.conditions))
        if theorem := self._known.discharged(instance.rule.theorem(instance.values), Effort.PRODUCTS):
            self._known.learn(theorem)
        return bool(theorem)

    def options(self, goal: Formula, forms: Iterable[Formula], effort: Effort) -> list[Option]:
        """The likeliest first: lemmas that conclude a form of the goal, and lemmas that bound a part of it."""
        known, matcher, found = self._known, self._matcher, list[Option]()
        with share(1 / 3):
            instances = (x for form in forms for rule in self._rules(form.op) for x in matcher.concluding(rule, form))
            found += self._ranked((x, None) for x in instances)
            if effort >= Effort.ALL:
                pairs = (pair for rule in self._rules() for pair in matcher.bounding(rule, goal))
                found += self._ranked(pair for pair in pairs if not known.probes.refute(pair[1]))
        return sorted(found, key=lambda option: option.rank[:2])

    def _rules(self, *ops: str) -> list[Rule]:
        near = self._near(*ops) if len(self._waiting) < DEEPEST else []
        return [rule for rule in near if rule not in self._waiting and not (self._waiting and rule.fits_any_goal)]

    def _ranked(self, pairs: Iterable[tuple[Instance, Any]]) -> list[Option]:
        known, ranked, seen = self._known, [], set()
        with share(3 / 4):
            for instance, rest in pairs:
                goals = [x for x in (*instance.conditions, rest) if x is not None and x not in known.shown]
                key = known.key_of(*goals) or instance
                if key not in seen and not any(map(known.is_being_shown, goals)):
                    seen.add(key)
                    is_likely = all(map(known.probes.support, goals))
                    new = self._matcher.new_terms(instance.conclusion, *goals) + any(map(_divides, goals))
                    ranked.append(Option((not is_likely, -len(instance.rule.subjects), new), instance, goals, rest))
        ranked.sort(key=lambda option: option.rank)
        return [x for place, x in enumerate(ranked[:MOST_TRIED]) if not x.rank[0] or place < MOST_TRIED_BLINDLY]

    def first(self, options: list[Option], effort: Effort, finish: Finish) -> Theorem | None:
        """The goal, by the first option whose own goals are shown with this effort."""
        known, is_brief = self._known, effort <= Effort.FEW_SQUARES
        for place, (_, instance, goals, rest) in enumerate(options):
            with share(max(1 / 4 if is_brief else 1 / 2, 1 / (len(options) - place))), known.aside():
                if self._are_shown(instance.rule, goals, effort) and self._learn(instance):
                    if rest is not None:
                        known.learn(known.shown[rest])
                    known.settle()
                    if shown := finish() or (self.take_in() and finish()):
                        return shown
        return None

    def _are_shown(self, rule: Rule, goals: list[Formula], effort: Effort) -> bool:
        self._waiting.append(rule)
        try:
            return all(self._known.prove(x, effort) for x in goals)
        finally:
            self._waiting.pop()


def _divides(goal: Formula) -> bool:
    return any(x.op == "/" and x.args[1].op != "number" for x in subtrees(goal))


def solved(known: Knowledge, goal: Formula, *polys: WordSum) -> Iterator[Formula]:
    """The goal, and bounds on one function's value under which the polynomials would not be negative."""
    yield goal
    for poly in polys:
        atoms = sorted(atoms_in(poly))
        yield from chain.from_iterable(_bounds(known, goal.op, poly, atom) for atom in atoms)


def _bounds(known: Knowledge, relation: str, poly: WordSum, atom: int) -> Iterator[Formula]:
    algebra = known.algebra
    x, powers = algebra.atoms[atom], {scalars.count(atom) for scalars, _ in poly} - {0}
    if getattr(x, "op", "variable") in ("variable", "/", "**", "sqrt") or powers not in ({1}, {2}):
        return
    factor: WordSum = {(tuple(a for a in s if a != atom), ()): c for (s, _), c in poly.items() if atom in s}
    rest: WordSum = {monomial: weight for monomial, weight in poly.items() if atom not in monomial[0]}
    for sign in sorted({1 if weight > 0 else -1 for weight in factor.values()}):
        c, b = algebra.term(add({}, factor, sign)), algebra.term(add({}, rest, -sign))
        quotient = b / c if algebra.constant(c) is None else algebra.term(algebra.expand(b / c))
        c_squared, b_squared, square = (c * c, b * b, quotient * quotient) if powers == {1} else (c, b, quotient)
        values = [x, node("norm", transpose(x.args[0]))] if x.op == "norm" and sign < 0 else [x]
        is_isolated = powers == {1} and (algebra.constant(c) is not None or x.op != "norm")
        sides = [(x, quotient)] if is_isolated else []
        sides += [(c_squared * value**2, b_squared) for value in values] + [(x**2, square)]
        yield from (node(relation, *(pair if sign < 0 else pair[::-1])) for pair in sides)
