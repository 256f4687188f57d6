"""What to prove by induction about a sum whose length is a variable.

The goal itself is seldom the right statement. A bound c / (1 - r) needs the sharper c (1 - r^j) / (1 - r), and a
comparison with the solution of an equation needs the sum in closed form. Both are guessed from the goal's own terms.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from lticheck.errors import InputError
from lticheck.proofs.automatic.patterns import bare
from lticheck.proofs.automatic.probes import Probes
from lticheck.terms.binding import instance, rewrite, substitute
from lticheck.terms.syntax import Formula, MatrixTerm, Term, node, scalar, simplified, variable
from lticheck.terms.tree import subtrees

MOST_GUESSES = 2
OfIndex = Callable[[Any], Any]


@dataclass(frozen=True)
class Series:
    """A sum or a finite Gramian."""

    whole: Any
    first: Term
    last: Term
    term: OfIndex
    up_to: OfIndex
    """The sum as far as an index."""

    @property
    def horizons(self) -> frozenset[Any]:
        """The variables that say how long it is."""
        return self.last.free - self.first.free

    @property
    def knows_its_end(self) -> bool:
        """As a convolution does, whose terms hold the horizon."""
        return bool(self.term(self.first).free & self.horizons)


@dataclass(frozen=True)
class Invariant:
    """A statement about the sum as far as `index`, which runs from one before the first term."""

    series: Series
    index: Term
    statement: Formula
    step: list[Formula]
    """What carries it to the next index. The first is about the next term alone."""
    end: list[Formula]
    """What leads from the statement at the last index to the goal."""


def invariants(scope: Sequence[Formula], goal: Formula) -> list[Invariant]:
    """The likeliest first. Those that fail at a probe are left out."""
    taken = {x.args[0] for formula in (*scope, goal) for x in formula.free}
    index = variable(
        next(name for name in ("j" + "_" * k for k in range(len(taken) + 1)) if name not in taken), "integer"
    )
    probes, found = Probes(scope), []
    for series in _series_in(goal):
        for guess in (*_closed_forms(series, goal, index), *_bounds(series, scope, goal, index)):
            places = [series.first - 1] if series.knows_its_end else [series.first - 1, series.first]
            if not any(probes.refute(substitute(guess.step[0], {index: simplified(at)})) for at in places):
                found.append(guess)
    return found[:MOST_GUESSES]


def _series_in(goal: Formula) -> Iterator[Series]:
    for item in subtrees(goal):
        if item.op in ("sum", "matrix_sum") and not item.loose and item.args[2].free - item.args[1].free:
            yield _of_sum(item)
        elif item.op == "gramian" and not item.loose and item.args[2].free:
            yield _of_gramian(item)


def _of_sum(item: Any) -> Series:
    summand, first, last, *shape = item.args
    return Series(item, first, last, lambda i: instance(summand, i), lambda j: node(item.op, summand, first, j, *shape))


def _of_gramian(item: Any) -> Series:
    A, H, k = item.args
    return Series(item, scalar(0), k - 1, lambda i: A**i @ H @ (A**i @ H).T, lambda j: node("gramian", A, H, j + 1))


def _replaced(root: Any, old: Any, new: Any) -> Any:
    return rewrite(root, lambda item, _: new if item is old else None)


def _closed_forms(series: Series, goal: Formula, j: Term) -> Iterator[Invariant]:
    """If each term is G(i) - G(i + 1), the sum telescopes."""
    for G in _tails(series, goal, j) if series.whole.op != "gramian" else ():
        try:
            statement = series.up_to(j) == G(series.first) - G(j + 1)
            step = series.term(j + 1) == G(j + 1) - G(j + 2)
        except InputError:  # The shapes do not fit.
            continue
        if _has_shape_of(G(j), series.whole):
            yield Invariant(series, j, statement, [step], [])


def _has_shape_of(guess: Any, whole: Any) -> bool:
    if isinstance(guess, MatrixTerm) and isinstance(whole, MatrixTerm):
        return guess.rows is whole.rows and guess.columns is whole.columns
    return isinstance(guess, Term) and isinstance(whole, Term)


def _tails(series: Series, goal: Formula, j: Term) -> Iterator[OfIndex]:
    """Guesses at the sum from an index on."""
    term = series.term(j)
    powers = [x for x in subtrees(term) if x.op == "matrix_power" and j in x.args[1].free]
    guesses = []
    for item in (x for x in subtrees(goal) if not x.loose):
        if item.op == "dlyap":
            A, Q = item.args
            guesses += [A**j @ item @ (A**j).T, _replaced(term, Q, item)]
        elif item.op == "infinite_gramian":
            guesses.append(item.args[0] ** j @ item @ (item.args[0] ** j).T)
        elif item.op == "gramian":
            guesses.append(-node("gramian", *item.args[:2], j))
        elif item.op == "inv":
            guesses += [_replaced(term, power, item @ power) for power in powers if power.rows is item.rows]
    for X, Y in permutations(powers, 2):
        if X.rows is Y.rows and X.args[1].free != Y.args[1].free:
            X, Y = (x.args[0] ** simplified(x.args[1] + 1) if x.args[1].free != {j} else x for x in (X, Y))
            guesses += [X @ Y, -(X @ Y)]
    for guess in dict.fromkeys(guesses):
        if isinstance(term, Term) and isinstance(guess, MatrixTerm):
            guess = node("trace", guess)
        yield lambda i, guess=guess: substitute(guess, {j: i})  # type: ignore[misc]


def _bounds(series: Series, scope: Sequence[Formula], goal: Formula, j: Term) -> Iterator[Invariant]:
    """If the left side is subadditive in the sum, it stays below a sequence that grows by each term's share."""
    if goal.op not in ("<=", "psd_leq") or series.whole in set(subtrees(goal.args[1])):
        return
    left, right = goal.args
    if series.whole not in set(subtrees(left)) or any(x.op in ("-", "matrix_subtract") for x in _around(left, series)):
        return

    def size(X: Any) -> Any:
        return _replaced(left, series.whole, X)

    so_far, next_term = size(series.up_to(j)), size(series.term(j + 1))
    subadditive = node(goal.op, size(series.up_to(j + 1)), so_far + next_term)
    for bound in _sequences(series, scope, right):
        share = node(goal.op, next_term, bound(j + 1) - bound(j))
        end = node(goal.op, bound(series.last), right)
        below = node(goal.op, so_far, bound(j))
        if goal.op == "psd_leq":  # The goal is defined only for a symmetric sum.
            below &= so_far == so_far.T
        yield Invariant(series, j, below, [share, subadditive], [end])


def _around(side: Any, series: Series) -> list[Any]:
    return [x for x in subtrees(side) if x is not series.whole and series.whole in set(subtrees(x))]


def _sequences(series: Series, scope: Sequence[Formula], bound: Any) -> Iterator[OfIndex]:
    """Those that end at or below the bound."""
    first, last = series.first, series.last
    horizons = sorted(series.horizons & bound.free, key=str)
    if horizons and series.knows_its_end:
        yield lambda j: bound * ((j + 1 - first) / simplified(last + 1 - first))
    elif horizons:
        k = horizons[0]
        yield lambda j: substitute(bound, {k: simplified(j + k - last)})
    for r in _rates(scope, bound):
        if series.knows_its_end:
            yield lambda j, r=r: bound * r ** simplified(last - j)  # type: ignore[misc]
        elif not horizons:
            yield lambda j, r=r: bound * (1 - r ** simplified(j + 1 - first))  # type: ignore[misc]


def _rates(scope: Sequence[Formula], bound: Any) -> list[Term]:
    """Each r for which the bound divides by 1 - r, and the numbers below 1 that bound something in a premise."""
    rates = []
    for divisor in (bare(x.args[1]) for x in subtrees(bound) if x.op == "/" and x.args[1].free and not x.loose):
        for y in (divisor, *(divisor.args if divisor.op == "*" else ())):
            rates.append(y.args[1] if y.op == "-" and y.args[0] is scalar(1) else 1 - y)
    rates += [r**2 for r in rates]
    for limit in (x.args[1] for x in scope if x.op in ("<=", "<")):
        if limit.op == "number" and 0 < limit.args[0] < 1:
            rates += [limit, scalar(limit.args[0] ** 2)]
    return list(dict.fromkeys(rates))
