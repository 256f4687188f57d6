"""Limits of quotients of sums of terms c * b^k * k^p * log(k)^q, decided by the dominant terms."""

from collections.abc import Sequence
from dataclasses import dataclass

from lticheck.errors import Unproved
from lticheck.proofs.expansion import expanded
from lticheck.proofs.normal_form import Context, Split
from lticheck.proofs.ratios import ONE, RING, ZERO, Poly, Ratio, powers
from lticheck.terms.binding import opened
from lticheck.terms.language import DIVERGES, EVENTUALLY, is_limit
from lticheck.terms.syntax import Formula, Term
from lticheck.terms.tree import RELATIONS, conjuncts


@dataclass
class _Growth:
    coefficient: Ratio
    scale: tuple[Ratio, Ratio, Ratio]
    """b, p and q."""


def require_limit(known: Sequence[Formula], statement: Formula) -> None:
    if not is_limit(statement) or statement is not (statement.args[0] == 1):
        raise Unproved(f"{statement} is not of the form tends(sequence, limit)")
    kind, entry, *limit = expanded(statement).args[0].args
    k, body = opened(entry)
    comparisons = [part for fact in known for part in conjuncts(expanded(fact)) if part.op in RELATIONS]
    try:
        context = Context([*comparisons, k >= EVENTUALLY])
        ratio = context.value(body - limit[0] if limit else body)
    except Split as split:
        raise Unproved(f"the limit depends on whether {split.cases[0]}") from None
    scales = _Scales(context, k)
    above, below = scales.terms(ratio.top), scales.dominant(scales.terms(ONE.over(ratio.bottom)))
    if kind is DIVERGES:
        leading = scales.dominant(above)
        shown = scales.outgrows(leading, below) and context.signs.shows(leading.coefficient * below.coefficient, ">")
    else:
        shown = all(scales.outgrows(below, part) for part in above)
    if not shown:
        raise Unproved(f"could not show {statement}")


class _Scales:
    def __init__(self, context: Context, k: Term) -> None:
        self.atoms, self.signs, self.k, self.index = context.atoms, context.signs, k, context.value(k)

    def terms(self, poly: Poly) -> list[_Growth]:
        grouped: dict[object, _Growth] = {}
        for monomial, number in poly.items():
            coefficient, (b, p, q) = Ratio(RING.ground_new(number)), (ONE, ZERO, ZERO)
            for atom, times in powers(monomial):
                if self.k not in self.atoms.table[atom].variables:
                    coefficient *= Ratio(RING.gens[atom] ** times)
                    continue
                base, power, logs = self._scale(atom)
                b, p, q = b * base**times, p + power * Ratio.of(times), q + logs * Ratio.of(times)
            grouped.setdefault((b.key(), p.key(), q.key()), _Growth(ZERO, (b, p, q))).coefficient += coefficient
        return list(grouped.values())

    def _scale(self, atom: int) -> tuple[Ratio, Ratio, Ratio]:
        kind, parts = self.atoms.table[atom].kind, self.atoms.table[atom].parts
        shape = [
            "k" if not (part - self.index).top else "?" if self.k in self.atoms.variables(part) else "c"
            for part in parts
        ]
        match kind, *shape:
            case ("integer",):
                return ONE, ONE, ZERO
            case "power", "c", "k":
                return parts[0], ZERO, ZERO
            case "power", "k", "c":
                return ONE, parts[1], ZERO
            case "sqrt", "k":
                return ONE, Ratio(RING.one.quo_ground(RING.domain(2))), ZERO
            case "log", "k":
                return ONE, ZERO, ONE
        raise Unproved("a limit must be a quotient of sums of terms c * b**k * k**p * log(k)**q, with b > 0")

    def outgrows(self, first: _Growth, second: _Growth) -> bool:
        for mine, other in zip(first.scale, second.scale, strict=True):
            if (mine - other).top:
                return self.signs.shows(mine - other, ">")
        return False

    def dominant(self, terms: list[_Growth]) -> _Growth:
        for candidate in terms:
            ahead = all(other is candidate or self.outgrows(candidate, other) for other in terms)
            if ahead and self.signs.shows(candidate.coefficient, "!="):
                return candidate
        raise Unproved("no term is shown to outgrow the others")
