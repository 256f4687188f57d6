"""Polynomials modulo known equations, and the visibly zero term that accounts for the difference."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from flint import fmpq

from lticheck.proofs.automatic.budget import OutOfWork, check_work, spend
from lticheck.proofs.automatic.words import (
    ONE,
    Algebra,
    Monomial,
    Word,
    WordSum,
    add,
    collect,
    multiply,
    rotations,
    transposed,
)
from lticheck.terms.syntax import MatrixTerm, node, scalar

MOST_CONSEQUENCES, LONGEST_OVERLAP = 150, 8
Lazy = Callable[[], Any]
"""Builds a term. Most are never needed."""


@dataclass(frozen=True, eq=False)
class Equation:
    """`term` is visibly zero, and multiplies out to `poly`. Once it is a rule, it rewrites `lead`."""

    poly: WordSum
    term: Lazy
    is_matrix: bool
    lead: Monomial = ((), ())


def number(value: Any) -> Any:
    return scalar(Fraction(int(value.numerator), int(value.denominator)))


def ready(term: Any) -> Lazy:
    return lambda: term


def total(terms: Sequence[Any]) -> Any:
    """Balanced, so that a long sum is not nested deeply."""
    return terms[0] if len(terms) == 1 else total(terms[: len(terms) // 2]) + total(terms[len(terms) // 2 :])


def quotient(scalars: tuple[int, ...], divisor: tuple[int, ...]) -> tuple[int, ...] | None:
    rest = list(scalars)
    for atom in divisor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def atoms_in(poly: WordSum) -> set[int]:
    return {atom for scalars, word in poly for atom in (*scalars, *(letter // 2 for letter in word))}


def single(monomial: Monomial) -> WordSum:
    return {monomial: fmpq(1)}


class Rewriting(Algebra):
    """A Gröbner basis, as far as a bounded completion gets. An atom that an equation defines is rewritten away."""

    def __init__(self) -> None:
        super().__init__()
        self._equations: list[Equation] = []
        self._defined: dict[int, WordSum] = {}
        self._weights: dict[int, int] = {}
        self._has_traces = False
        self.version = 0
        """It changes whenever a reduced form may have."""
        self._restart()

    def trace(self, poly: WordSum, size: Any) -> WordSum:
        self._has_traces = True
        return super().trace(poly, size)

    def _restart(self) -> None:
        self._rules: dict[Word, list[Equation]] = {}
        self._reduced: dict[Monomial, WordSum] = {}
        self._waiting = deque(self._equations)
        self._lengths: list[int] = []
        self._traces: set[int] = set()
        self._consequences = 0

    def equate(self, left: Any, right: Any, term: Lazy) -> None:
        """Take it that `term`, which is right - left, is zero."""
        mine, other, is_matrix = self.expand(left), self.expand(right), isinstance(left, MatrixTerm)
        made = [Equation(add(other, mine, -1), term, is_matrix)]
        made += [Equation(transposed(made[0].poly), lambda: term().T, True)] if is_matrix else []
        self._equations += made
        self._waiting += made
        self.version += 1
        (scalars, word), atoms = next(iter(mine), ((), ())), atoms_in(mine)
        if len(mine) == len(scalars) + len(word) == 1 and atoms.isdisjoint({*self._defined, *self._below(other)}):
            self._defined[min(atoms)], before, self._weights = other, self._weights, {}
            if any(self._weight(atom) != weight for atom, weight in before.items()):
                self._restart()

    def _below(self, poly: WordSum) -> set[int]:
        """Its atoms, and those that they stand for."""
        return {x for atom in atoms_in(poly) for x in (atom, *self._below(self._meaning(atom)))}

    def _meaning(self, atom: int) -> WordSum:
        defined, item = self._defined.get(atom, {}), self.atoms[atom]
        if isinstance(item, tuple):
            return defined | single(((), item))
        is_length = item.op == "frobenius_norm"  # Its square is to become a trace, and not the other way round.
        return defined | (self.expand(node("trace", item.args[0].T @ item.args[0])) if is_length else {})

    def _weight(self, atom: int) -> int:
        if atom not in self._weights:
            weights = (sum(self._weight(x) for x in (*s, *(y // 2 for y in w))) for s, w in self._meaning(atom))
            self._weights[atom] = 1 + max(weights, default=0)
        return self._weights[atom]

    def order(self, monomial: Monomial) -> Any:
        scalars, word = monomial
        weight = sum(self._weight(letter // 2) for letter in word)
        return weight, len(word), word, sum(map(self._weight, scalars)), scalars[::-1]

    def reduce(self, poly: WordSum) -> WordSum:
        if self._waiting or self._has_traces:
            self.prepare(poly)
        return self._reduce(poly)

    def prepare(self, *polys: WordSum) -> None:
        """Find the rules that bear on these. Earlier results may then reduce further."""
        unseen = list(polys)
        while unseen or self._waiting:
            if not self._waiting:
                self._meet_traces(unseen.pop())
                continue
            check_work()
            equation = self._waiting.popleft()
            try:
                self._adopt(equation)
            except OutOfWork:  # Another attempt may go on from here.
                self._waiting.appendleft(equation)
                raise
            unseen.append(equation.poly)

    def _meet_traces(self, poly: WordSum) -> None:
        for atom in {atom for scalars, _ in poly for atom in scalars} - self._traces:
            self._traces.add(atom)
            for word in rotations(self.atoms[atom]) if isinstance(self.atoms[atom], tuple) else ():
                if rest := add(start := single(((), word)), self._reduce(start), -1):
                    steps, shape = self._steps(start), self.shape(word)
                    term = cache(lambda steps=steps, shape=shape: node("trace", self._term_of(steps, shape)))
                    self._waiting.append(Equation(self.trace(rest, shape[0]), term, False))

    def _adopt(self, equation: Equation) -> None:
        if not (poly := self._reduce(equation.poly)):
            return
        lead = max(poly, key=self.order)
        if equation.is_matrix and not lead[1]:
            return
        steps, shape = self._steps(equation.poly), self.shape(lead[1]) if equation.is_matrix else None
        term = cache(lambda: (equation.term() + self._term_of(steps, shape) * -1) * number(1 / poly[lead]))
        rule = Equation(add({}, poly, 1 / poly[lead]), term, equation.is_matrix, lead)
        for rules in self._rules.values():
            outdated = [old for old in rules if _match(old.lead, rule)]
            rules[:] = [old for old in rules if old not in outdated]
            self._waiting += outdated
        self._rules.setdefault(lead[1], []).append(rule)
        self._reduced.clear()
        spend(12 * len(self._rules))
        self.version += 1
        self._lengths = sorted({*self._lengths, len(lead[1])})
        for other in [other for rules in self._rules.values() for other in rules]:
            for overlap in (*self._overlaps(rule, other), *(self._overlaps(other, rule) if other is not rule else ())):
                if self._consequences < MOST_CONSEQUENCES and self._reduce(overlap.poly):
                    self._consequences += 1
                    self._waiting.append(overlap)
        if equation.is_matrix:
            self._traces.clear()

    def _overlaps(self, first: Equation, second: Equation) -> Iterator[Equation]:
        """Where two rules apply to one monomial, their results are equal."""
        (s, v), (t, w) = first.lead, second.lead
        if (w[0] not in v) if v and w else set(s).isdisjoint(t):
            return
        scalars = tuple(sorted((Counter(s) | Counter(t)).elements()))
        shared = [k for k in range(1, min(len(v), len(w)) + 1) if v[-k:] == w[:k] and first.lead != (t, w[:k])]
        if not (v and w):
            shared = [0] if len(scalars) < len(s) + len(t) else []
        for k in shared:
            if len(v) + len(w) - k <= LONGEST_OVERLAP and len(scalars) <= LONGEST_OVERLAP:
                steps = [
                    (fmpq(1), quotient(scalars, s), (), first, w[k:]),
                    (fmpq(-1), quotient(scalars, t), v[: len(v) - k], second, ()),
                ]
                shape = self.shape(v + w[k:]) if v + w else None
                term = cache(lambda steps=steps, shape=shape: self._term_of(steps, shape))
                yield Equation(add(*map(_multiple, steps)), term, shape is not None)

    def _rule_for(self, monomial: Monomial) -> Any:
        scalars, word = monomial
        for length in self._lengths:
            for i in range(len(word) - length + 1 if length else 1):
                for rule in self._rules.get(word[i : i + length], ()):
                    if (rest := quotient(scalars, rule.lead[0])) is not None:
                        return rest, word[:i], rule, word[i + length :]
        return None

    def _reduce(self, poly: WordSum) -> WordSum:
        if all(monomial in self._reduced_form(monomial) for monomial in poly):
            return poly
        return collect((m, c * x) for monomial, c in poly.items() for m, x in self._reduced_form(monomial).items())

    def _reduced_form(self, monomial: Monomial) -> WordSum:
        if monomial not in self._reduced:
            if not len(self._reduced) % 64:
                check_work()
            spend(2 + len(monomial[1]))
            found, itself = self._rule_for(monomial), single(monomial)
            self._reduced[monomial] = self._reduce(add(itself, _multiple((-1, *found)))) if found else itself
        return self._reduced[monomial]

    def _steps(self, poly: WordSum) -> list[Any]:
        """The multiples of rules that reducing subtracts."""
        steps = []
        while reducible := [monomial for monomial in poly if monomial not in self._reduced_form(monomial)]:
            check_work()
            largest = max(reducible, key=self.order)
            steps.append((poly[largest], *self._rule_for(largest)))
            poly = add(poly, _multiple(steps[-1]), -1)
        return steps

    def explain(self, poly: WordSum, shape: Any = None) -> Any:
        """A visibly zero term that multiplies out to the polynomial less its reduced form."""
        return self._term_of(self._steps(poly), shape)

    def _term_of(self, steps: list[Any], shape: Any) -> Any:
        parts = [node("zeros", *shape) if shape else scalar(0)]
        for weight, scalars, left, rule, right in steps:
            spend(150)
            factor = self.term({(scalars, ()): weight})
            if rule.is_matrix:
                parts.append(reduce(MatrixTerm.__matmul__, [*self._letters(left), rule.term(), *self._letters(right)]))
            else:
                parts.append(self.term(single(((), left + right)), shape) * rule.term())
            parts[-1] *= factor
        return total(parts)

    def _letters(self, word: Word) -> list[Any]:
        return [self.atoms[letter // 2].T if letter % 2 else self.atoms[letter // 2] for letter in word]

    def shape(self, word: Word) -> tuple[Any, Any]:
        return self._letters(word[:1])[0].rows, self._letters(word[-1:])[0].columns

    def scalar_term(self, atom: int) -> Any:
        meaning = self.atoms[atom]
        return node("trace", self.term(single(((), meaning)), True)) if isinstance(meaning, tuple) else meaning

    def term(self, poly: WordSum, shape: Any = None) -> Any:
        """One that multiplies out to the polynomial: a number, or else a matrix of this shape."""
        parts = []
        for (scalars, word), weight in poly.items():
            factors = [*map(self.scalar_term, scalars)]
            if weight != 1 or not scalars:
                factors.append(number(weight))
            factor = reduce(lambda x, y: x * y, factors)
            if shape:
                letters = reduce(MatrixTerm.__matmul__, self._letters(word)) if word else node("eye", shape[0])
                factor = letters if {(scalars, ()): weight} == ONE else letters * factor
            parts.append(factor)
        return total(parts or [node("zeros", *shape) if shape else scalar(0)])


def _multiple(step: Any) -> WordSum:
    weight, scalars, left, rule, right = step
    return multiply(multiply({(scalars, left): fmpq(weight)}, rule.poly), single(((), right)))


def _match(monomial: Monomial, rule: Equation) -> bool:
    (scalars, word), (divisor, part) = monomial, rule.lead
    inside = any(word[i : i + len(part)] == part for i in range(len(word) - len(part) + 1))
    return inside and quotient(scalars, divisor) is not None
