"""Proving a claim with no help: outright, entry by entry, by induction on an exponent, or for each small size."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from lticheck.errors import Unproved
from lticheck.proofs import kernel, store
from lticheck.proofs.acceptance import Accepted, accept
from lticheck.proofs.automatic.budget import allowance, check_work, share
from lticheck.proofs.definitions import has_definition, is_small
from lticheck.proofs.explanation import axiom_used, squares_in
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.proof import Proof
from lticheck.proofs.scope import Scope
from lticheck.proofs.transcript import Transcript
from lticheck.proofs.translation import from_checker, parts_by_term, to_checker
from lticheck.reading.statement import Statement
from lticheck.terms.binding import substitute
from lticheck.terms.language import all_of, implies
from lticheck.terms.syntax import Formula, MatrixTerm, Term, simplified, sizes_of, sort_of
from lticheck.terms.tree import conjuncts, subtrees

if TYPE_CHECKING:
    from lticheck.proofs.automatic.horizons import Invariant
    from lticheck.proofs.automatic.prover import Prover

WORK, WORK_FOR_DOMAINS = 4_000_000, 600_000
"""For one claim, and for showing it defined once it is proved. `automatic/budget.py` gives the unit."""
MOST_CASES, LARGEST_CASE = 6, 3
"""The values of an integer that are proved one by one; the largest such size."""
_ALGEBRA = {"number", "lambda", "bound", "named", "and", "or", "<=", "<", "==", "!=", "matrix_equal", "psd_leq"}
_ALGEBRA |= {"+", "-", "*", "negative", "matrix_add", "matrix_subtract", "scale", "matmul", "transpose"}
_ALGEBRA |= {"eye", "zeros", "entry"}
_RECURSIVE = ("**", "matrix_power", "gramian", "sum", "matrix_sum")


def is_within_reach(statement: Statement) -> bool:
    """Whether something is known of every function in the conclusion, or a premise speaks of it."""
    assumed = {part for premise in statement.premises for part in subtrees(premise)}
    unknown = {x.op for x in subtrees(statement.conclusion) if not (has_definition(x) or x in assumed)} - _ALGEBRA
    if unknown:
        from lticheck.proofs.automatic.rules import is_spoken_of

        return all(map(is_spoken_of, unknown))
    return True


class AutomaticProof(Proof):
    def __init__(self, statement: Statement) -> None:
        super().__init__()
        self.state(statement.assumptions, statement.conclusion, statement.names)
        self._statement = statement
        self._provers: dict[Any, Prover] = {}
        self._entrywise, self._may_search, self._method = False, False, ""
        self._sizes = sizes_of(all_of(*self.assumptions, self.target).free)

    def find(self, effort: float = 1) -> Accepted | None:
        """With this part of the usual work."""
        attempts, whole = list(self._attempts()), implies(all_of(*self.assumptions), self.target)
        if store.has_failed(whole, work := effort * WORK):
            return None
        with allowance(work):  # An earlier run may have stored its lines, and then no method need fail first.
            for attempt in attempts:
                if accepted := self._try(*attempt, 1):
                    return accepted
        self._may_search = True
        with allowance(work):
            for place, attempt in enumerate(attempts):
                check_work()
                part = 2 / 3 if any(not later or "induction" in later for later, *_ in attempts[place + 1 :]) else 1
                if accepted := self._try(*attempt, part):
                    return accepted
        store.note_failure(whole, work)
        return None

    def _try(self, method: str, entrywise: bool, attempt: Callable[[], Theorem], part: float) -> Accepted | None:
        """With this part of the work that is left."""
        self._method, self._entrywise, statement = method, entrywise, self._statement
        self.transcript, self._for_domains = self._stated(), []
        self._provers.clear()
        with share(part), suppress(Unproved):
            self.theorem = attempt()
            with allowance(WORK_FOR_DOMAINS):
                return accept(self.argument(self.reached(self.theorem)), statement.assumptions, statement.conclusion)
        return None

    def _stated(self) -> Transcript:
        proof = Proof()
        proof.state(self._statement.assumptions, self._statement.conclusion, self._statement.names)
        return proof.transcript

    def _attempts(self) -> Iterator[tuple[str, bool, Any]]:
        assert self.target is not None
        from lticheck.proofs.automatic.horizons import invariants

        guesses = invariants(self.assumptions, self.target)
        by_sums = [("by induction on the sum", False, partial(self._by_invariant, guess)) for guess in guesses]
        yield from by_sums[:1]
        yield "", False, self._outright
        yield from by_sums[1:]
        opened = any(isinstance(x, MatrixTerm) and is_small(x) for x in subtrees(self.target))
        if opened:
            yield "entry by entry", True, self._outright
        exponents = [
            arg for x in subtrees(self.target) if x.op in _RECURSIVE for arg in x.args[1:] if isinstance(arg, Term)
        ]
        for k in sorted(
            {name for x in exponents for name in x.free if sort_of(name) == "integer"} | self._sizes, key=str
        ):
            low, high = (self._end(k, side) for side in (0, 1))
            if k not in self._sizes and low is not None:
                yield (
                    f"by induction on {k}",
                    False,
                    lambda k=k, low=low: self.qed(self.induction(self.target, on=k, start=low)),
                )
            if (
                low is not None
                and high is not None
                and (high <= LARGEST_CASE if k in self._sizes else high - low < MOST_CASES)
            ):
                yield (
                    f"for each {k} in turn",
                    k in self._sizes,
                    lambda k=k, low=low, high=high: self._by_cases(k, low, high),
                )

    def _end(self, k: Term, side: int) -> int | None:
        """The least value that the assumptions state for an integer, or for side 1 the largest."""
        ends = (p.args[side] for p in self.assumptions if p.op == "<=" and p.args[1 - side] is k)
        return (min if side else max)(
            (int(x.args[0]) for x in ends if x.op == "number" and sort_of(x) == "integer"), default=None
        )

    def _outright(self) -> Theorem:
        theorem = self._routine(self.assumptions, self.target, [])  # type: ignore[arg-type]
        self._explain(theorem)
        return theorem

    def _by_invariant(self, invariant: "Invariant") -> Theorem:
        series, j = invariant.series, invariant.index
        inside = [j <= series.last] if series.knows_its_end else []

        def step(so_far: Theorem) -> list[Theorem]:
            with self._within([x for x in self._scope if series.up_to(j) not in set(subtrees(x))]):
                return [so_far, *map(self.have, invariant.step)]

        with self._within([*self._scope, *inside]):
            shown = self.induction(invariant.statement, on=j, start=simplified(series.first - 1), step=step)
        return self.qed([kernel.instantiate(shown, {j: series.last}), *map(self.have, invariant.end)])

    def _explain(self, theorem: Theorem) -> None:
        """Record each comparison that a witness shows, with its squares and the axioms that it takes up."""
        written, sizes = parts_by_term(theorem.statement, *self.assumptions), set(map(to_checker, self._sizes))
        last = theorem.step()
        sources: dict[Any, frozenset[Any]] = {}
        for step in last.history():
            sources[step] = frozenset().union(*(sources[parent] for parent in step.parents))
            if fact := kernel.NAMED_AXIOMS.get(axiom_used(step)):
                values = dict(zip(step.terms[::2], step.terms[1::2], strict=True))
                at = tuple((x, from_checker(values[to_checker(x)], written)) for x in fact.general.symbols.values())
                sources[step] = frozenset([kernel.Use(fact.id, at)])
            if step is last or (step.rule == "witness" and not step.statement.free <= sizes):
                squares = squares_in(step) if step.rule == "witness" else None
                sign = "⪰" if squares and squares.shape else "≥"
                note = f"{self.transcript.shown(from_checker(squares, written))} {sign} 0" if squares else ""
                statement = theorem.statement if step is last else from_checker(step.statement, written)
                kind = "conclusion" if step is last else "inequality"
                sources[step] = frozenset([self.transcript.add(kind, statement, sources=sources[step], note=note)])

    def _by_cases(self, k: Term, low: int, high: int) -> Theorem:
        whole, cases = implies(all_of(*self.assumptions), self.target), []
        for value in range(low, high + 1):
            premises, goal = (case := substitute(whole, {k: value})).args
            cases.append(kernel.discharge(self._routine([premises], goal, []), [premises]))
            self._inferred("deduction", cases[-1], f"algebra at {k} = {value}", case)
        return kernel.undischarge(kernel.by_cases(whole, k, low, cases))

    def _prover(self, scope: Sequence[Formula], reasons: Sequence[Theorem]) -> "Prover":
        from lticheck.proofs.automatic.prover import Prover

        key = frozenset(part for x in scope for part in conjuncts(x)), tuple(reasons), self._entrywise
        if key not in self._provers:
            self._provers[key] = Prover(scope, reasons, entrywise=self._entrywise)
        return self._provers[key]

    def _search(self, scope: Sequence[Formula], statement: Formula, reasons: Sequence[Theorem]) -> Theorem:
        known = {part for x in scope for part in conjuncts(x)}
        for prover in self._provers.values():  # That the goal is defined has mostly been shown on the way.
            theorem = None if prover.has_reasons else prover.shown.get(statement)
            if theorem and known.issuperset(theorem.assumptions):
                return theorem
        if self._may_search and (theorem := self._prover(scope, reasons).prove(statement)):
            return theorem
        raise Unproved(f"could not show {statement}")

    def _by_numbers(self, known: Any, condition: Any) -> None:
        return None

    def summary(self) -> str:
        """How it was proved, and for which sizes: all that the conditions used allow."""
        used = (premise for theorem in (self.theorem, *self._for_domains) for premise in theorem.assumptions)
        return Scope(self._statement, used).sentence(self._method)
