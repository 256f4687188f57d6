"""Showing that a statement means something: no division by zero, no negative root, no entry outside its matrix."""

from collections.abc import Callable, Sequence
from typing import Any

from lticheck.proofs.lines import NotShown
from lticheck.proofs.translation import from_checker, parts_by_term, to_checker
from lticheck.terms.syntax import Formula
from lticheck.verifier.proofs.domains import obligations
from lticheck.verifier.proofs.terms import Term, make, subterms
from lticheck.verifier.proofs.writing import RULES, Step

Shown = Callable[[], Step]
Shows = Callable[[Sequence[Term], Term, dict[Term, Any]], Shown | None]
"""From what is known and a condition. The last operand says how the author wrote their parts."""
_OUTSIDE = {"element": "may lie outside its matrix, whose indices start at 1", "entry": "may lie outside its matrix"}


def require_defined(known: Sequence[Formula], formulas: Sequence[Formula], shows: Shows) -> list[Shown]:
    """A proof of each condition that the checker will ask for. Raises Unproved if one is not shown."""
    written, proofs = parts_by_term(*formulas, *known), []
    for here, condition, term in obligations(
        list(map(to_checker, known)), list(map(to_checker, formulas)), RULES.algebra
    ):
        if not (shown := shows(here, condition, written)):
            item = from_checker(term, written)
            what = _OUTSIDE.get(item.op, "may be undefined")
            *scope, needed = (from_checker(x, written) for x in (*here, condition))
            raise NotShown(f"{item} {what}: could not show {needed}", scope, needed)
        proofs.append(shown)
    return proofs


def is_symmetry(condition: Term) -> bool:
    return condition.op == "matrix_equal" and condition.args[1] is make("transpose", condition.args[0])


def by_algebra(known: Sequence[Term], condition: Term) -> Shown | None:
    from lticheck.proofs.algebra.entailment import attempt

    for part in condition.args if condition.op == "or" else ():
        if shown := by_algebra(known, part):
            return lambda: Step("either", [shown()], [condition])
    # Most conditions need only the simple facts, and the others are slow to read.
    simple = [fact for fact in known if not any(x.op == "lambda" or x.shape for x in subterms(fact))]
    return attempt([condition] if condition in known else simple, condition) or attempt(known, condition)
