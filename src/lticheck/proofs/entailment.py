"""Whether a formula follows from others: logic and case splits on top of the algebra."""

from collections.abc import Sequence
from functools import lru_cache

from lticheck.errors import Unproved
from lticheck.proofs.expansion import expanded
from lticheck.proofs.normal_form import Context, Split, is_polynomial
from lticheck.terms.binding import instance, opened
from lticheck.terms.syntax import Formula, term
from lticheck.terms.tree import RELATIONS, conjuncts, subtrees

MAX_CASES = 1500
FALSE = term(0) < 0
Known = tuple[Formula, ...]


class _OutOfCases(Exception):
    pass


def require(known: Sequence[Formula], goal: Formula) -> None:
    """Raise Unproved, with the reason, unless the goal follows."""
    facts = tuple(map(expanded, known))
    if reason := _obstacle(facts, expanded(goal)):
        # In the author's words, not in those of the expansion.
        part = next((part for part in conjuncts(goal) if _obstacle(facts, expanded(part))), goal)
        raise Unproved(f"could not show {part}" if reason.startswith("could not show") else reason)


def follows(known: Sequence[Formula], goal: Formula) -> bool:
    return not _obstacle(tuple(map(expanded, known)), expanded(goal))


@lru_cache(maxsize=4096)
def _obstacle(known: Known, goal: Formula) -> str:
    try:
        _Search().prove(_with((), *known), goal)
    except Unproved as error:
        return str(error)
    except _OutOfCases:
        return f"the step needs more than {MAX_CASES} cases"
    return ""


@lru_cache(maxsize=4096)
def _by_variables_alone(known: Known, goal: Formula) -> bool:
    """Most side conditions need nothing else, and the other facts are slow to read."""
    context = Context(known)
    return context.impossible or context.shows(goal, quick=True)


def _with(known: Known, *more: Formula) -> Known:
    return tuple(dict.fromkeys([*known, *(part for statement in more for part in conjuncts(statement))]))


def _quantified(statement: Formula) -> bool:
    return any(part.op == "forall" for part in subtrees(statement))


class _Search:
    def __init__(self) -> None:
        self.cases = 0
        self.contexts: dict[Known, Context] = {}
        self.settled: dict[tuple[Known, Formula], bool] = {}

    def prove(self, known: Known, goal: Formula) -> None:
        if goal in known or goal in (known := self._apply_implications(known)):
            return
        if goal.op == "and":
            for part in conjuncts(goal):
                self.prove(known, part)
        elif goal.op == "implies":
            self.prove(_with(known, goal.args[0]), goal.args[1])
        elif goal.op == "forall":
            name, body = opened(goal.args[0])
            alike = [fact for fact in known if fact.op == "forall" and fact.args[0].args[0] == name.args[1]]
            rest = tuple(fact for fact in known if fact not in alike)
            instances = [instance(fact.args[0], name) for fact in alike]
            # A fact with more quantifiers to come is read in the goal's order; one without may serve again.
            again = [fact for fact, made in zip(alike, instances, strict=True) if not _quantified(made)]
            self.prove(_with(rest, *again, *instances), body)
        elif goal.op == "or":
            first, second = goal.args
            self.prove(known if _quantified(first) else _with(known, ~first), second)
        else:
            self._compare(known, goal)

    def _apply_implications(self, known: Known) -> Known:
        """Replace each implication whose premise follows by its conclusion."""
        plain = tuple(fact for fact in known if fact.op not in ("implies", "or"))
        applied = [fact for fact in known if fact.op == "implies" and self._proves(plain, fact.args[0])]
        if not applied:
            return known
        rest = tuple(fact for fact in known if fact not in applied)
        return self._apply_implications(_with(rest, *(fact.args[1] for fact in applied)))

    def _proves(self, known: Known, goal: Formula) -> bool:
        if (known, goal) not in self.settled:
            try:
                self.prove(known, goal)
                self.settled[known, goal] = True
            except Unproved:
                self.settled[known, goal] = False
        return self.settled[known, goal]

    def _compare(self, known: Known, goal: Formula) -> None:
        if is_polynomial(goal) and _by_variables_alone(tuple(filter(is_polynomial, known)), goal):
            return
        choices = (f for f in known if f.op == "or" or (f.op == "implies" and not _quantified(f.args[0])))
        choice = next(choices, None)
        try:
            self._by_algebra(tuple(fact for fact in known if fact.op in RELATIONS), goal, quick=choice is not None)
        except Unproved:
            if choice is None:
                raise
            first, second = choice.args
            rest = tuple(fact for fact in known if fact is not choice)
            for case in (first, second) if choice.op == "or" else (~first, first & second):
                self.prove(_with(rest, case), goal)

    def _context(self, comparisons: Known) -> Context:
        if comparisons not in self.contexts:
            self.contexts[comparisons] = Context(comparisons)
        return self.contexts[comparisons]

    def _by_algebra(self, comparisons: Known, goal: Formula, quick: bool) -> None:
        self.cases += 1
        if self.cases > MAX_CASES:
            raise _OutOfCases
        try:
            context = self._context(comparisons)
            if context.impossible or context.shows(goal, quick):
                return
        except Split as split:
            if any(case in comparisons for case in split.cases):
                raise Unproved(f"could not tell whether {split.cases[0]}") from None
            for case in split.cases:
                self._by_algebra((*comparisons, case), goal, quick)
            return
        if goal.op != "!=" or not self._proves((*comparisons, ~goal), FALSE):
            raise Unproved(f"could not show {goal}")
