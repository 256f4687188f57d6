"""Which witnesses to try for a goal, from the cheapest on."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from lticheck.errors import InputError, Unproved
from lticheck.proofs import kernel
from lticheck.proofs.automatic import lemmas
from lticheck.proofs.automatic.deadline import check_time
from lticheck.proofs.automatic.gaps import GAP_SIGNS, gap
from lticheck.proofs.automatic.invertibility import show_invertible
from lticheck.proofs.automatic.knowledge import UNITY, Effort, Knowledge, Nonnegative, signed
from lticheck.proofs.automatic.linear import connected, contradiction, products, weighted_sum
from lticheck.proofs.automatic.norms import FACTORS, NormCalculus
from lticheck.proofs.automatic.rewriting import atoms_in, single
from lticheck.proofs.automatic.squares import QUICK, THOROUGH, Squares
from lticheck.proofs.automatic.traces import about_traces
from lticheck.proofs.automatic.words import UNIT, Poly, add
from lticheck.proofs.kernel import Theorem
from lticheck.terms.syntax import Formula, node, scalar
from lticheck.terms.tree import conjuncts


class Prover(Knowledge):
    def __init__(self, scope: Sequence[Formula], reasons: Sequence[Theorem] = (), **options: Any) -> None:
        super().__init__(scope, reasons, **options)
        self._busy: set[Formula] = set()
        self._tried: set[Any] = set()
        self._enriched: set[Any] = set()

    def prove(self, goal: Formula, effort: Effort = Effort.ALL) -> Theorem | None:
        """The goal, under some of the scope's assumptions."""
        for part in conjuncts(goal):
            for comparison in part.args if part.op == "or" else [part]:
                if comparison.op in GAP_SIGNS:
                    self.meet(gap(comparison))
        self.settle()
        for item in [x for x in self.met.values() if not isinstance(x, tuple) and x not in self._enriched]:
            self._enriched.add(item)
            for theorem in filter(None, lemmas.about(self, item)):
                self.learn(theorem)
                self.settle()
        return self.show(goal, effort)

    def show(self, goal: Any, effort: Effort) -> Theorem | None:
        attempt = goal, effort, len(self.numbers), len(self.matrices), len(self.met), self.algebra.version
        if goal in self.shown or goal in self._busy or (attempt in self._tried and effort is Effort.SUMS):
            return self.shown.get(goal)
        self._tried.add(attempt)
        check_time()
        self._busy.add(goal)
        try:
            return self._attempt(goal, effort)
        except (Unproved, InputError, RecursionError):
            return None
        finally:
            self._busy.remove(goal)

    def _attempt(self, goal: Formula, effort: Effort) -> Theorem | None:
        if goal.op == "and":
            return self.discharged(kernel.assume(goal), effort)
        if goal.op == "or":
            shown = next(filter(None, (self.show(part, effort) for part in goal.args)), None)
            return shown and self.remember(kernel.either(goal, shown))
        if goal.op not in GAP_SIGNS:
            return None
        poly = self.algebra.reduce(self.algebra.expand(gap(goal)))
        if goal.op in ("matrix_equal", "psd_leq"):
            witness = self._matrix_witness(goal, poly, effort)
            return None if witness is None else self.certified(goal, witness)
        return (self._equation if goal.op in ("==", "!=") else self._inequality)(goal, poly, effort)

    def _matrix_witness(self, goal: Formula, poly: Poly, effort: Effort) -> Any:
        rows, columns = goal.args[0].rows, goal.args[0].columns
        if not poly or goal.op == "matrix_equal":
            return None if poly else node("zeros", rows, columns)
        if (witness := weighted_sum(self, poly, rows)) is not None:
            return witness
        return self._squares(poly, rows, effort) if effort >= Effort.FEW_SQUARES else None

    def _squares(self, poly: Poly, size: Any, effort: Effort) -> Any:
        levels = THOROUGH if effort > Effort.FEW_SQUARES else QUICK
        return Squares(self, poly, size, [*self.matrices, *lemmas.loosened(self)]).search(levels)

    def _equation(self, goal: Formula, poly: Poly, effort: Effort) -> Theorem | None:
        (left, right), denied = goal.args, gap(~goal)
        if goal.op == "==":
            if not poly:
                return self.certified(goal, denied * denied)
            both = self.show(left <= right, effort) and self.show(right <= left, effort)
            return both and self.certified(goal, denied * denied + gap(left <= right) * gap(right <= left))
        for known in (gap(x) for x in list(self.shown) if x.op == "!="):
            if not all(self.algebra.reduce(add(poly, self.algebra.expand(known), sign)) for sign in (1, -1)):
                return self.certified(goal, known * known + denied * denied * -1)
        is_determinant = left.op == "det" and right is scalar(0)
        for strict, sign in ((right < left, -1), (left < right, 1)):
            if self.show(strict, Effort.SUMS if is_determinant and not self.entrywise else effort):
                return self.certified(goal, gap(strict) + denied * sign)
        if not is_determinant or effort < Effort.SQUARES:
            return None
        with self.aside():
            show_invertible(self, left.args[0])
        return self._equation(goal, poly, Effort.SUMS)

    def _inequality(self, goal: Formula, poly: Poly, effort: Effort) -> Theorem | None:
        rows = connected(self, [poly], self.numbers)
        if effort is Effort.SUMS and not set(poly).issubset({UNIT, *(m for row in rows for m in row.poly)}):
            return None
        denial = list(signed(self.algebra, ~goal))
        witness = contradiction(self, [*denial, *rows])
        if witness is None and effort >= Effort.PRODUCTS:
            if (scale := self._denominators(poly)) is not UNITY:
                denial.insert(0, denial[0] * scale)
            witness = contradiction(self, products(self, denial, rows, 3))
        if witness is None and effort >= Effort.ALL:
            witness = self._by_norms(denial)
        if witness is None and effort >= Effort.ALL:
            cleared = self.algebra.reduce(add({}, denial[0].poly, -1))
            for lemma in chain(
                about_traces(self),
                lemmas.cases(self, poly, goal.op),
                *(lemmas.bounds(self, x) for x in (cleared, poly)[: 1 + (cleared != poly)]),
            ):
                self.learn(lemma)
                self.settle()
                if shown := self._inequality(goal, poly, Effort.PRODUCTS):
                    return shown
            if shown := lemmas.by_squaring(self, goal, poly):
                return shown
        if witness is None and effort >= Effort.FEW_SQUARES:
            squares = self._squares(add({}, denial[0].poly, -1), None, effort)
            witness = None if squares is None else squares + denial[0].term()
        return None if witness is None else self.certified(goal, witness)

    def _denominators(self, poly: Poly) -> Nonnegative:
        """A positive multiplier that clears the quotients."""
        scale = UNITY
        for atom in sorted(atoms_in(poly)):
            if getattr(x := self.algebra.atoms[atom], "op", "") == "/":
                y, times = x.args[1], max(scalars.count(atom) for scalars, _ in poly)
                for sign in next(([p] for p in (y > 0, y < 0, y != 0) if self.show(p, Effort.SUMS)), []) * times:
                    scale *= next(signed(self.algebra, sign))
        return scale

    def _by_norms(self, denial: list[Nonnegative]) -> Any:
        if not (calculus := NormCalculus(self)).norms:
            return None
        rows = connected(self, [denial[0].poly, *(single(((atom,), ())) for atom in calculus.norms)], self.numbers)
        for bound, length in calculus.telescoped():
            if (witness := contradiction(self, products(self, denial, [bound, *rows], length + 1))) is not None:
                return witness
        for most in FACTORS:
            check_time()
            if found := calculus.refuting(denial, rows, most):
                return contradiction(self, found)
        written = list(calculus.as_written())
        self.settle()
        return contradiction(self, products(self, denial, connected(self, [denial[0].poly], self.numbers + written), 4))
