"""Why a line of a written proof was not shown: it is false or undefined, or it lacks a condition or a lemma."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from lticheck.claims.model import Settings
from lticheck.proofs import kernel
from lticheck.proofs.automatic.budget import allowance, in_all
from lticheck.proofs.false_lines import false_at
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.lines import NotShown
from lticheck.proofs.nearest import nearest_lemmas
from lticheck.proofs.routine import routine
from lticheck.proofs.translation import from_checker, parts_by_term, to_checker
from lticheck.terms.language import all_of
from lticheck.terms.syntax import Formula, Term, formula
from lticheck.terms.tree import conjuncts, subtrees
from lticheck.verifier.proofs.domains import obligations
from lticheck.verifier.proofs.writing import RULES

WORK, ONE_TRY, MOST_TRIES = 1_200_000, 150_000, 8
"""The work for all tries, and for closing the line with one addition; how many additions of each kind are tried."""
MOST_GAPS = 3
"""How many conditions of the line's domain get a search for a counterexample."""


def why(line: NotShown, claim: Any, settings: Settings) -> str:
    """One more sentence for the message. It is only advice, so a failure here costs nothing else."""
    with in_all(WORK), allowance(math.inf):
        return _Diagnosis(line, claim, settings).sentence()
    return ""


class _Diagnosis:
    def __init__(self, line: NotShown, claim: Any, settings: Settings) -> None:
        self._line, self._claim, self._settings = line, claim, settings

    def sentence(self) -> str:
        if example := self._false_at(self._line.statement):
            return f"It is false at {example}."
        gaps = list(islice(self._gaps_in_the_domain(), MOST_GAPS))
        for scope, condition, term in gaps:
            if example := false_at(scope, condition, self._claim, self._settings):
                return f"In it, {term} needs {condition}, which is false at {example}."
        if advice := self._unmet_premise() or self._uncited_step() or self._side_condition():
            return advice
        missing = [f"In it, {term} needs {condition}, which was not shown." for _, condition, term in gaps[:1]]
        return " ".join([*missing, self._lemmas()])

    def _gaps_in_the_domain(self) -> Iterator[tuple[list[Formula], Formula, Any]]:
        """The conditions for the line to be defined that are not shown, each with its scope and its term."""
        line = self._line
        written = parts_by_term(line.statement, *line.scope)
        for here, condition, term in obligations([], [to_checker(line.statement)], RULES.algebra):
            scope = [*line.scope, *(from_checker(x, written) for x in here)]
            needed = from_checker(condition, written)
            if needed not in scope and not _follows(scope, needed, line.reasons):
                yield scope, needed, from_checker(term, written)

    def _false_at(self, statement: Formula) -> str:
        return false_at(self._line.scope, statement, self._claim, self._settings)

    def _unmet_premise(self) -> str:
        """A reason is of no use while its own premises are not shown."""
        line = self._line
        for reason in line.reasons:
            premises = [x for x in kernel.undischarge(reason).assumptions if x not in line.scope]
            unmet = [x for x in premises if not _follows(line.scope, x, line.reasons)]
            if unmet and self._closes_given(unmet):
                example = self._false_at(all_of(*unmet))
                advice = f"which is false at {example}" if example else "so show that first, if it holds"
                return f"It would follow from {_name(reason)}, but that needs {all_of(*unmet)}, {advice}."
        return ""

    def _uncited_step(self) -> str:
        line = self._line
        unused = [step for step in reversed(line.earlier) if step not in line.reasons][:MOST_TRIES]
        singles = [[step] for step in unused]
        for steps in [*singles, unused] if len(unused) > 1 else singles:
            if shown := _follows(line.scope, line.statement, [*line.reasons, *steps]):
                needed = [step for step in reversed(steps) if step.sources <= shown.sources]
                return f"It follows if by= also lists {' and '.join(map(_name, needed or steps))}."
        return ""

    def _side_condition(self) -> str:
        line = self._line
        unknown = [x for x in dict.fromkeys(_conditions(line)) if x not in line.scope and x is not line.statement]
        for condition in unknown[:MOST_TRIES]:
            if self._closes_given([condition]) and not self._false_at(condition):
                return f"It would follow from {condition}. If that holds, show it first, and list it in by=."
        return ""

    def _closes_given(self, conditions: Sequence[Formula]) -> bool:
        line = self._line
        scope = [*line.scope, *conditions]
        with allowance(ONE_TRY):
            return not kernel.follows(scope, formula(False)) and bool(
                routine(scope, line.statement, line.reasons, ONE_TRY)
            )
        return False

    def _lemmas(self) -> str:
        lemmas = nearest_lemmas(self._line.statement)
        return f"The nearest lemmas are: {'; '.join(lemmas)}." if lemmas else "Try it in smaller steps."


def _follows(scope: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem | None:
    with allowance(ONE_TRY):
        return routine(scope, statement, reasons, ONE_TRY)
    return None


def _conditions(line: NotShown) -> Iterator[Formula]:
    """What would make the line defined, and the signs that the laws of quotients, powers and products ask for."""
    written = parts_by_term(line.statement)
    for part in subtrees(line.statement):
        if part.op in ("/", "**") and not part.loose:
            divisor_or_base = part.args[1] if part.op == "/" else part.args[0]
            if divisor_or_base.free:
                yield divisor_or_base > 0
    for _, condition, _ in obligations([], [to_checker(line.statement)], RULES.algebra):
        if (needed := from_checker(condition, written)).free <= line.statement.free:
            yield from conjuncts(needed)
    for part in subtrees(line.statement):
        if part.op in ("*", "scale") and not part.loose:
            yield from (x >= 0 for x in part.args if isinstance(x, Term) and x.free)


def _name(theorem: Theorem) -> str:
    labels = (f"step {x}" if isinstance(x, int) else getattr(x, "id", x) for x in theorem.sources)
    return ", ".join(sorted(labels)) or str(theorem.statement)
