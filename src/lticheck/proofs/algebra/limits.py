"""Limits of quotients of sums of terms c * b^k * k^p * log(k)^q, decided by the dominant terms."""

from collections.abc import Sequence
from dataclasses import dataclass

from lticheck.errors import Unproved
from lticheck.proofs.algebra.entailment import Known, by_unfolding, derive
from lticheck.proofs.algebra.normal_form import Context, Split
from lticheck.proofs.algebra.ratios import ONE, RING, ZERO, Ratio, RingElement, powers
from lticheck.proofs.algebra.steps import NIL, UNITY, Shown, fresh, law
from lticheck.verifier.proofs.axioms import AXIOMS
from lticheck.verifier.proofs.domains import EVENTUALLY
from lticheck.verifier.proofs.printing import text
from lticheck.verifier.proofs.terms import RELATIONS, Term, conjuncts, instance, make, number
from lticheck.verifier.proofs.writing import Step, conclusion_of, cut, instance_of


@dataclass
class _Growth:
    coefficient: Ratio
    scale: tuple[Ratio, Ratio, Ratio]
    """b, p and q."""


def derive_limit(known: Sequence[Term], statement: Term) -> Shown:
    """Raises Unproved, with the reason."""
    return by_unfolding(known, statement, _limit)


def _limit(known: Known, statement: Term) -> Shown:
    sequence, *limit = statement.args[0].args
    k, comparisons = fresh("integer"), [fact for fact in known if fact.op in RELATIONS]
    try:
        context = Context([*comparisons, make("<=", number(EVENTUALLY), k)])
        ratio = context.value(make("-", instance(sequence, k), limit[0]) if limit else instance(sequence, k)).ratio
    except Split as split:
        raise _about_index(f"the limit depends on whether {text(split.cases[0])}", k) from None
    except Unproved as cause:
        raise _about_index(str(cause), k) from None
    scales = _Scales(context, comparisons, k)
    above, below = scales.terms(ratio.top), scales.terms(ONE.over(ratio.bottom))
    divisor = scales.dominant(below)
    leading = None if limit else scales.dominant(above)
    if (
        not all(scales.outgrows(divisor, x) for x in above)
        if leading is None
        else not scales.outgrows(leading, divisor)
    ):
        raise Unproved(f"could not show {text(statement)}")
    top, bottom = scales.relative_sum(above, leading or divisor), scales.relative_sum(below, divisor)
    (g, a), (h, b) = (step.statement.args[0].args for step in (top, bottom))
    if leading is None:
        step = scales.by_axiom("limit-quotient", [sequence, g, h, limit[0], a, b, number(EVENTUALLY)], top, bottom)
    else:
        growth = scales.by_axiom("limit-growth", scales.relative(leading, divisor))
        values = [sequence, g, h, growth.statement.args[0].args[0], a, b, number(EVENTUALLY)]
        step = scales.by_axiom("limit-infinite", values, top, bottom, growth)
    return lambda: step


def _about_index(cause: str, k: Term) -> Unproved:
    where = f", for some k from {EVENTUALLY} on" if text(k) in cause else ""
    return Unproved(cause.replace(text(k), "k") + where)


class _Scales:
    def __init__(self, context: Context, comparisons: list[Term], k: Term) -> None:
        self.atoms, self.signs, self.comparisons = context.atoms, context.signs, comparisons
        self.k, self.index = k, context.value(k).ratio

    def by_axiom(self, name: str, values: Sequence[Term], *limits: Step) -> Step:
        """Its other premises are shown by algebra."""
        step, stated = instance_of(AXIOMS[name], values), {x.statement for x in limits}
        premises = [x for x in conjuncts(step.statement.args[0]) if x not in stated]
        return conclusion_of(
            step,
            *limits,
            *(self._eventually(x) if x.op == "forall" else derive(self.comparisons, x)() for x in premises),
        )

    def _eventually(self, premise: Term) -> Step:
        k = self.k
        facts = [instance_of(AXIOMS["log-increases"], [UNITY, k]), instance_of(AXIOMS["root-as-power"], [k])]
        step = derive([*self.comparisons, *(x.statement for x in facts)], instance(premise.args[0], k))()
        return Step("generalise", [cut(step, *facts)], [k])

    def relative(self, growth: _Growth, other: _Growth) -> list[Term]:
        """The scale of their quotient."""
        (b, p, q), (c, r, s), term = growth.scale, other.scale, self.atoms.term
        return [make("/", term(b), term(c)), term(p - r), term(q - s)]

    def relative_sum(self, terms: list[_Growth], largest: _Growth) -> Step:
        """The limit of the sum of the terms, each divided by the largest scale."""
        is_among = any(x is largest for x in terms)
        step = law("limit-constant", [self.atoms.term(largest.coefficient) if is_among else NIL])
        for growth in (x for x in terms if x is not largest):
            decay = self.by_axiom("limit-decay", self.relative(growth, largest))
            (f, a), (g, b) = (x.statement.args[0].args for x in (step, decay))
            step = law("limit-sum", [f, g, a, b, self.atoms.term(growth.coefficient)], step, decay)
        return step

    def terms(self, poly: RingElement) -> list[_Growth]:
        grouped: dict[object, _Growth] = {}
        for monomial, weight in poly.items():
            coefficient, (b, p, q) = Ratio(RING.ground_new(weight)), (ONE, ZERO, ZERO)
            for atom, times in powers(monomial):
                if self.k not in self.atoms.table[atom].term.free:
                    coefficient *= Ratio(RING.gens[atom] ** times)
                    continue
                base, power, logs = self._scale(atom)
                b, p, q = b * base**times, p + power * Ratio.of(times), q + logs * Ratio.of(times)
            grouped.setdefault((b.key(), p.key(), q.key()), _Growth(ZERO, (b, p, q))).coefficient += coefficient
        return list(grouped.values())

    def _scale(self, atom: int) -> tuple[Ratio, Ratio, Ratio]:
        kind, parts = self.atoms.table[atom].kind, self.atoms.table[atom].parts
        shape = ["k" if not (x - self.index).top else "?" if self.k in self.atoms.term(x).free else "c" for x in parts]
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
                return bool(self.signs.shows(mine - other, ">"))
        return False

    def dominant(self, terms: list[_Growth]) -> _Growth:
        for candidate in terms:
            ahead = all(other is candidate or self.outgrows(candidate, other) for other in terms)
            if ahead and self.signs.shows(candidate.coefficient, "!="):
                return candidate
        raise Unproved("no term is shown to outgrow the others")
