"""Whether a formula follows from others: logic and case splits on top of the algebra."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from lticheck.errors import Unproved
from lticheck.proofs.algebra.normal_form import Context, Split, is_polynomial
from lticheck.proofs.algebra.steps import NIL, Later, Shown, by_cases, by_sign, either_way, fresh
from lticheck.verifier.proofs.printing import text
from lticheck.verifier.proofs.terms import RELATIONS, Term, conjuncts, instance, make, negated, subterms
from lticheck.verifier.proofs.writing import RULES, Step, assume, conclusion_of, cut, from_parts

MAX_CASES = 1500
FALSE = make("<", NIL, NIL)
Known = tuple[Term, ...]


class _OutOfCases(Exception):
    pass


def derive(known: Sequence[Term], goal: Term) -> Shown:
    """The goal, under some of the known formulas. Raises Unproved, with the reason."""
    return by_unfolding(known, goal, _derive)


def attempt(known: Sequence[Term], goal: Term) -> Shown | None:
    try:
        return derive(known, goal)
    except Unproved:
        return None


def by_unfolding(known: Sequence[Term], goal: Term, method: Callable[[Known, Term], Shown | str]) -> Shown:
    """The method gets the formulas with their definitions unfolded. It gives a proof, or says why it has none."""
    facts = conjuncts(*known)
    shown = method(_with((), *map(RULES.unfolded, facts)), RULES.unfolded(goal))
    if isinstance(shown, str):
        raise Unproved(shown)

    def build() -> Step:
        step = cut(shown(), *(_restated(assume(fact), RULES.unfolded(fact)) for fact in facts))
        return _restated(step, goal)

    return Later(build)


def _restated(step: Step, statement: Term) -> Step:
    return step if step.statement is statement else Step("unfold", [step], [statement])


@lru_cache(maxsize=512)
def _derive(known: Known, goal: Term) -> Shown | str:
    try:
        return _Search().prove(known, goal)
    except Unproved as error:
        return str(error)
    except _OutOfCases:
        return f"the step needs more than {MAX_CASES} cases"


@lru_cache(maxsize=512)
def _by_variables_alone(known: Known, goal: Term) -> Shown | None:
    """Most side conditions need nothing else, and the other facts are slow to read."""
    return Context(known).shows(goal, quick=True)


def _with(known: Known, *more: Term) -> Known:
    return tuple(dict.fromkeys([*known, *conjuncts(*more)]))


@lru_cache(maxsize=4096)
def _quantified(statement: Term) -> bool:
    return any(part.op == "forall" for part in subterms(statement))


def _given(shown: Shown, facts: Sequence[tuple[Term, Shown]]) -> Shown:
    """Without those assumptions that are shown themselves. A fact that was not used is not built."""

    def build() -> Step:
        step = shown()
        return cut(step, *(proof() for fact, proof in facts if not step.assumptions.isdisjoint(conjuncts(fact))))

    return Later(build) if facts else shown


class _Search:
    def __init__(self) -> None:
        self.cases = 0
        self.contexts: dict[Known, Context] = {}
        self.settled: dict[tuple[Known, Term], Shown | None] = {}

    def prove(self, known: Known, goal: Term) -> Shown:
        if goal in known:
            return partial(assume, goal)
        plain = tuple(fact for fact in known if fact.op not in ("implies", "or"))
        applied = {
            fact: shown for fact in known if fact.op == "implies" and (shown := self._proves(plain, fact.args[0]))
        }
        if not applied:
            return self._by_form(known, goal)
        # Replace each implication whose premise follows by its conclusion.
        rest = _with(tuple(fact for fact in known if fact not in applied), *(fact.args[1] for fact in applied))
        conclusions = [(fact.args[1], partial(_detached, fact, shown)) for fact, shown in applied.items()]
        return _given(self.prove(rest, goal), conclusions)

    def _by_form(self, known: Known, goal: Term) -> Shown:
        if goal.op == "and":
            parts = [self.prove(known, part) for part in conjuncts(goal)]
            return Later(lambda: from_parts(goal, *(part() for part in parts)))
        if goal.op == "implies":
            inside = self.prove(_with(known, goal.args[0]), goal.args[1])
            return Later(lambda: Step("discharge", [inside()], goal.args[:1]))
        if goal.op == "forall":
            return self._for_all(known, goal.args[0])
        if goal.op != "or":
            return self._compare(known, goal)
        first, second = goal.args
        opposite = negated(first)
        other = self.prove(_with(known, opposite) if opposite else known, second)
        if not opposite:
            return Later(lambda: Step("either", [other()], [goal]))
        return Later(
            lambda: either_way(
                first, lambda: Step("either", [assume(first)], [goal]), lambda: Step("either", [other()], [goal])
            )
        )

    def _for_all(self, known: Known, binder: Term) -> Shown:
        name = fresh(binder.args[0])
        alike = {x: instance(x.args[0], name) for x in known if x.op == "forall" and x.args[0].args[0] == name.sort}
        # A fact with more quantifiers to come is read in the goal's order; one without may serve again.
        again = [fact for fact, made in alike.items() if not _quantified(made)]
        rest = _with(tuple(fact for fact in known if fact not in alike), *again, *alike.values())
        instances = [(made, partial(Step, "specialise", [assume(fact)], [name])) for fact, made in alike.items()]
        body = _given(self.prove(rest, instance(binder, name)), instances)
        return Later(lambda: Step("generalise", [body()], [name]))

    def _proves(self, known: Known, goal: Term) -> Shown | None:
        if (known, goal) not in self.settled:
            try:
                self.settled[known, goal] = self.prove(known, goal)
            except Unproved:
                self.settled[known, goal] = None
        return self.settled[known, goal]

    def _compare(self, known: Known, goal: Term) -> Shown:
        if is_polynomial(goal) and (shown := _by_variables_alone(tuple(filter(is_polynomial, known)), goal)):
            return shown
        choice = next((x for x in known if x.op == "or" or (x.op == "implies" and negated(x.args[0]))), None)
        try:
            return self._by_algebra(tuple(fact for fact in known if fact.op in RELATIONS), goal, quick=bool(choice))
        except Unproved:
            if choice is None:
                raise
        (first, second), rest = choice.args, tuple(fact for fact in known if fact is not choice)
        if choice.op == "or":
            cases = [self.prove(_with(rest, case), goal) for case in (first, second)]
            return Later(lambda: by_cases(assume(choice), lambda place: cases[place]()))
        if_false = self.prove(_with(rest, negated(first)), goal)  # type: ignore[arg-type]
        if_true = _given(
            self.prove(_with(rest, first, second), goal), [(second, partial(_detached, choice, partial(assume, first)))]
        )
        return Later(lambda: either_way(first, if_true, if_false))

    def _by_algebra(self, comparisons: Known, goal: Term, quick: bool) -> Shown:
        self.cases += 1
        if self.cases > MAX_CASES:
            raise _OutOfCases
        try:
            if comparisons not in self.contexts:
                self.contexts[comparisons] = Context(comparisons)
            if shown := self.contexts[comparisons].shows(goal, quick):
                return shown
        except Split as split:
            if any(case in comparisons for case in split.cases):
                raise Unproved(f"could not tell whether {text(split.cases[0])}") from None
            return Later(
                partial(_joined, split.cases, [self._by_algebra((*comparisons, x), goal, quick) for x in split.cases])
            )
        if goal.op != "!=" or not (absurd := self._proves((*comparisons, negated(goal)), FALSE)):  # type: ignore[arg-type]
            raise Unproved(f"could not show {text(goal)}")
        return Later(lambda: either_way(goal, partial(assume, goal), lambda: Step("witness", [absurd()], [goal, NIL])))


def _detached(implication: Term, premise: Shown) -> Step:
    return conclusion_of(assume(implication), premise())


def _joined(cases: Sequence[Term], proofs: Sequence[Shown]) -> Step:
    """The cases of a Split."""
    if len(cases) == 2:
        return either_way(cases[0], *proofs)
    same, below, above = cases

    def if_equal() -> Step:
        return cut(proofs[0](), by_sign(same, [assume(negated(below)), assume(negated(above))]))

    return either_way(below, proofs[1], lambda: either_way(above, proofs[2], if_equal))
