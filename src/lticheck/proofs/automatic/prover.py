"""Which witnesses to try for a goal, from the cheapest on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, product
from typing import Any

from lticheck.errors import InputError, Unproved
from lticheck.proofs import kernel
from lticheck.proofs.automatic.budget import check_work, share, spend, work_left
from lticheck.proofs.automatic.cases import by_squaring, cases
from lticheck.proofs.automatic.conditions import learn_conditions
from lticheck.proofs.automatic.gaps import GAP_SIGNS, gap
from lticheck.proofs.automatic.invertibility import show_invertible
from lticheck.proofs.automatic.knowledge import UNITY, Effort, Knowledge, Nonnegative, compares_determinants, signed
from lticheck.proofs.automatic.lemmas import Lemmas, solved
from lticheck.proofs.automatic.linear import connected, contradiction, products
from lticheck.proofs.automatic.norms import FACTORS, NormCalculus
from lticheck.proofs.automatic.rewriting import atoms_in, single
from lticheck.proofs.automatic.sandwiches import Sandwiches
from lticheck.proofs.automatic.squares import QUICK, THOROUGH, Level, Squares
from lticheck.proofs.automatic.structure import frobenius_bounds, learn_ranks, meet_factors, show_definite
from lticheck.proofs.automatic.traces import about_traces
from lticheck.proofs.automatic.words import UNIT, WordSum, add
from lticheck.proofs.kernel import Theorem
from lticheck.terms.syntax import Formula, node, scalar
from lticheck.terms.tree import subtrees

MOST_WIDENINGS, SANDWICH_WORK, BRIEF_NORM_WORK = 3, 30_000, 200_000
KEPT_FOR_THE_GOAL = 3 / 5
"""The part of the work that taking in lemmas has to leave."""
Method = Callable[[], Theorem | None]


class Prover(Knowledge):
    def __init__(self, scope: Sequence[Formula], reasons: Sequence[Theorem] = (), **options: Any) -> None:
        super().__init__(scope, reasons, **options)
        self._busy: set[Formula] = set()
        self._tried: set[Any] = set()
        self._lemmas = Lemmas(self)

    def prove(self, goal: Formula, effort: Effort = Effort.ALL) -> Theorem | None:
        """The goal, under some of the scope's assumptions. Its terms become part of the problem."""
        if goal in self._busy or (goal not in self.shown and effort > Effort.PRODUCTS and self.probes.refute(goal)):
            return None
        if goal.op == "or" and (shown := self.show(goal, Effort.SUMS)):  # Before any work goes into the first part.
            return shown
        if goal.op in ("and", "or"):
            parts = (self.prove(part, effort) for part in goal.args)
            if goal not in self.shown and (all if goal.op == "and" else any)(parts):
                return self._attempt(goal, Effort.SUMS)  # `show` would remember that it failed before.
            return self.shown.get(goal)
        if goal.op in GAP_SIGNS:
            self.meet(gap(goal))
        self.compares_determinants |= compares_determinants(goal)
        for part in subtrees(goal):
            self.notice_matrix(part)
        self.settle()
        if goal in self.shown:
            return self.shown[goal]
        for _ in self._wider_and_wider(goal, effort):
            if shown := self.show(goal, min(effort, Effort.PRODUCTS)):
                return shown
        return self.show(goal, effort)

    def _wider_and_wider(self, goal: Formula, effort: Effort) -> Iterator[None]:
        """Pauses each time that more is known."""
        self._learn_conditions(Effort.PRODUCTS)
        self._lemmas.take_in(from_library=False)
        yield
        kept = work_left() * KEPT_FOR_THE_GOAL
        for _ in range(MOST_WIDENINGS if effort >= Effort.FEW_SQUARES else 0):
            before = len(self.learnt())
            for widen in (
                partial(self._learn_conditions, effort),
                self._lemmas.take_in,
                partial(self._lemmas.take_in, new_terms=True),
                partial(meet_factors, self, goal),
            ):
                so_far = len(self.learnt())
                with share(1 / 4, work_left() - kept):
                    widen()
                if len(self.learnt()) > so_far:
                    yield
            if len(self.learnt()) == before or work_left() < kept:
                return

    def _learn_conditions(self, effort: Effort) -> None:
        """Of each new value, the innermost first. One that is not shown defined is tried again with more effort."""
        while items := [x for x in self.met.values() if not isinstance(x, tuple) and (x, effort) not in self.taken]:
            self.taken.update(product(items, Effort))
            for item in sorted(items, key=lambda x: x.depth):
                is_defined = False
                with share(1 / 2):
                    is_defined = learn_conditions(self, item, effort)
                if not is_defined:
                    self.taken.difference_update((item, more) for more in Effort if more > effort)

    def is_being_shown(self, goal: Formula) -> bool:
        return goal in self._busy

    def show(self, goal: Any, effort: Effort) -> Theorem | None:
        if goal in self.shown or goal in self._busy:
            return self.shown.get(goal)
        attempt = goal, effort, len(self.numbers), len(self.matrices), len(self.met), self.algebra.version
        if attempt in self._tried and effort <= Effort.PRODUCTS:
            return None
        check_work()
        spend(60)
        if effort > Effort.PRODUCTS and self.probes.refute(goal):
            return None
        self._busy.add(goal)
        try:
            shown = self._attempt(goal, effort)
        except (Unproved, InputError, RecursionError):
            shown = None
        finally:
            self._busy.remove(goal)
        self._tried.add(attempt)
        return shown

    def _attempt(self, goal: Formula, effort: Effort) -> Theorem | None:
        if goal.op == "and":
            shown = self.discharged(kernel.assume(goal), effort)
            return shown and self.remember(shown)
        if goal.op == "or":
            shown = next(filter(None, (self.show(part, effort) for part in goal.args)), None)
            return shown and self.remember(kernel.either(goal, shown))
        if goal.op not in GAP_SIGNS:
            return self._in_turn(goal, [goal], effort)
        if effort >= Effort.PRODUCTS:
            learn_ranks(self, goal)
            if definite := show_definite(self, goal):
                return definite
        poly = self.algebra.reduce(self.algebra.expand(gap(goal)))
        if goal.op == "psd_leq":
            return self._semidefinite(goal, poly, effort)
        if goal.op == "matrix_equal":
            zero = node("zeros", goal.args[0].rows, goal.args[0].columns)
            return self._in_turn(goal, [goal], effort) if poly else self.certified(goal, zero)
        return (self._equation if goal.op in ("==", "!=") else self._inequality)(goal, poly, effort)

    def _finish(self, goal: Formula) -> Theorem | None:
        return self.shown.get(goal) or self._attempt(goal, Effort.PRODUCTS)

    def _in_turn(self, goal: Formula, forms: Iterable[Formula], effort: Effort, *methods: Method) -> Theorem | None:
        """Briefly by each lemma, since the right one is seldom hard. Then by the methods, and by the lemmas in full."""
        if effort < Effort.SQUARES:
            return None
        options, finish = self._lemmas.options(goal, forms, effort), partial(self._finish, goal)
        briefly = partial(self._lemmas.first, options, Effort.FEW_SQUARES, finish)
        fully = partial(self._lemmas.first, options, effort, finish)
        turns: list[Method] = [briefly, *methods, fully]
        for method in turns:
            with share(2 / 3 if method is fully else 1 / 2):
                if shown := method():
                    return shown
        return None

    def _semidefinite(self, goal: Formula, poly: WordSum, effort: Effort) -> Theorem | None:
        size = goal.args[0].rows
        witness = Sandwiches(self, poly, size).plain()
        if witness is None and effort >= Effort.PRODUCTS:
            with share(1 / 2, SANDWICH_WORK * (effort - 1)):
                witness = Sandwiches(self, poly, size).search(with_matrices_in_sight=effort >= Effort.FEW_SQUARES)
        if witness is not None:
            return self.certified(goal, witness)

        def by_squares(levels: tuple[Level, ...]) -> Theorem | None:
            found = Squares(self, poly, size).search(levels)
            return None if found is None else self.certified(goal, found)

        if effort <= Effort.FEW_SQUARES:
            return by_squares(QUICK) if effort is Effort.FEW_SQUARES else None
        with share(1 / 4):
            if shown := by_squares(QUICK):
                return shown
        return self._in_turn(goal, [goal], effort) or by_squares(THOROUGH)

    def _equation(self, goal: Formula, poly: WordSum, effort: Effort) -> Theorem | None:
        (left, right), denied = goal.args, gap(~goal)
        if goal.op == "==":
            if not poly:
                return self.certified(goal, denied * denied)
            if shown := self._in_turn(goal, [goal], effort):
                return shown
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
        with share(2 / 3), self.aside():
            show_invertible(self, left.args[0])
        return self._equation(goal, poly, Effort.SUMS) or self._in_turn(goal, [goal], effort)

    def _inequality(self, goal: Formula, poly: WordSum, effort: Effort) -> Theorem | None:
        rows = connected(self, [poly], self.numbers)
        if effort is Effort.SUMS and not set(poly).issubset({UNIT, *(m for row in rows for m in row.poly)}):
            return None
        denial = list(signed(self.algebra, ~goal))
        witness = contradiction(self, [*denial, *rows])
        if witness is None and effort >= Effort.PRODUCTS:
            if (scale := self._denominators(poly)) is not UNITY:
                denial.insert(0, denial[0] * scale)
            witness = contradiction(self, products(self, denial, rows, 3))
        if witness is not None:
            return self.certified(goal, witness)

        def by_norms() -> Theorem | None:
            found = self._by_norms(denial)
            return None if found is None else self.certified(goal, found)

        methods: list[Method] = []
        if effort >= Effort.ALL:
            methods = [by_norms, partial(self._by_cases, goal, poly)]
            with share(1 / 4, BRIEF_NORM_WORK):
                if shown := self._by_frobenius_bounds(goal, poly):
                    return shown
            with share(1 / 3, BRIEF_NORM_WORK):
                if shown := by_norms():
                    return shown
                methods.remove(by_norms)  # It has run to its end.
        cleared = self.algebra.reduce(add({}, denial[0].poly, -1))

        def by_squares(levels: tuple[Level, ...]) -> Theorem | None:
            found = Squares(self, add({}, denial[0].poly, -1), None).search(levels)
            return None if found is None else self.certified(goal, found + denial[0].term())

        if effort <= Effort.FEW_SQUARES:
            return by_squares(QUICK) if effort is Effort.FEW_SQUARES else None
        forms = solved(self, goal, *([poly] if cleared == poly else [cleared, poly]))
        return self._in_turn(goal, forms, effort, *methods, partial(by_squares, QUICK)) or by_squares(THOROUGH)

    def _by_frobenius_bounds(self, goal: Formula, poly: WordSum) -> Theorem | None:
        if len(bounds := frobenius_bounds(self, goal)) < 2:  # The matcher finds a single lemma.
            return None
        with self.aside():
            for bound in bounds:
                self.learn(bound)
            self.settle()
            return self._inequality(goal, poly, Effort.PRODUCTS)

    def _by_cases(self, goal: Formula, poly: WordSum) -> Theorem | None:
        for lemma in chain(about_traces(self), cases(self, poly, goal.op)):
            self.learn(lemma)
            self.settle()
            if shown := self._inequality(goal, poly, Effort.PRODUCTS):
                return shown
        return by_squaring(self, goal, poly)

    def _denominators(self, poly: WordSum) -> Nonnegative:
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
            check_work()
            if found := calculus.refuting(denial, rows, most):
                return contradiction(self, found)
        written = list(calculus.as_written())
        self.settle()
        return contradiction(self, products(self, denial, connected(self, [denial[0].poly], self.numbers + written), 4))
