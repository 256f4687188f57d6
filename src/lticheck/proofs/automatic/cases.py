"""Goals that hold a modulus, a maximum, a root or a length, reduced to goals without it."""

from collections.abc import Iterator
from typing import Any

from lticheck.proofs.automatic.gaps import gap
from lticheck.proofs.automatic.knowledge import Effort, Knowledge
from lticheck.proofs.automatic.rewriting import atoms_in, total
from lticheck.proofs.automatic.words import WordSum
from lticheck.proofs.kernel import Theorem
from lticheck.terms.syntax import Formula, node, scalar


def cases(known: Knowledge, poly: WordSum, relation: str) -> Iterator[Theorem]:
    """The goal with a modulus, a maximum or a minimum replaced by each value that it may take, or a root squared."""
    algebra = known.algebra
    for atom in sorted(atoms_in(poly)):
        if (op := getattr(x := algebra.atoms[atom], "op", "")) in ("abs", "maximum", "minimum"):
            for value in (x.args[0], -x.args[0]) if op == "abs" else x.args:
                parts = (
                    algebra.term({(tuple(a for a in s if a != atom), ()): c}) * value ** s.count(atom)
                    for (s, _), c in poly.items()
                )
                if shown := known.show(node(relation, scalar(0), total(list(parts))), Effort.ALL):
                    yield shown
            return
        if op == "sqrt" and all(scalars.count(atom) <= 1 for scalars, _ in poly):
            root, rest = (
                algebra.term({m: c for m, c in poly.items() if (atom in m[0]) == has}) for has in (True, False)
            )
            for smaller, larger in ((rest, root), (root, rest)):
                if shown := known.show(node(relation, smaller * smaller, larger * larger), Effort.ALL):
                    yield shown


def by_squaring(known: Knowledge, goal: Formula, poly: WordSum) -> Theorem | None:
    """The square of a length is a trace, about which more is known."""
    algebra = known.algebra
    odd = [algebra.atoms[atom] for scalars, _ in poly for atom in scalars if scalars.count(atom) % 2]
    if not any(map(_is_length, odd)) or max(len(scalars) for scalars, _ in poly) > 2:
        return None
    large, small = (algebra.term({m: abs(c) for m, c in poly.items() if (c > 0) == side}) for side in (True, False))
    sign, squared = large >= 0, node(goal.op, small * small, large * large)
    if not (known.show(sign, Effort.PRODUCTS) and known.show(squared, Effort.ALL)):
        return None
    return known.certified(goal, gap(~goal) * (gap(~goal) + gap(sign) * 2) + gap(squared))


def _is_length(atom: Any) -> bool:
    op = getattr(atom, "op", "")
    return op in ("frobenius_norm", "h2_norm", "continuous_h2_norm") or (
        op == "norm" and any(size is scalar(1) for size in (atom.args[0].rows, atom.args[0].columns))
    )
