"""Bounds on a norm by the triangle inequality and submultiplicativity, over the ways to factor its matrix."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import islice, product
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs.automatic.budget import check_work, spend
from lticheck.proofs.automatic.gaps import gap
from lticheck.proofs.automatic.knowledge import UNITY, Effort, Knowledge, Nonnegative
from lticheck.proofs.automatic.linear import Signs, products, weights_for
from lticheck.proofs.automatic.rewriting import Lazy, atoms_in, number, quotient, single, total
from lticheck.proofs.automatic.words import ONE, WordSum, add, multiply
from lticheck.proofs.definitions import define
from lticheck.proofs.simplex import useful_rows
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import eye, norm
from lticheck.terms.syntax import MatrixTerm, node, scalar

MOST_PRODUCTS, MOST_TERMS = 500, 32
FACTORS = (1, 2, 3, 6)
"""How many a product may have, in turn."""
_SHORT = 3
Stays = Callable[[Any], bool]
"""Whether a matrix keeps its norm, and is not taken apart."""


class NormCalculus:
    def __init__(self, known: Knowledge) -> None:
        self._known, self._algebra = known, known.algebra
        for X in known.atoms("inv"):
            known.meet(norm(eye(X.rows)))
        known.settle()
        self.norms = {atom: x.args[0] for atom, x in known.met.items() if getattr(x, "op", "") == "norm"}

    def as_written(self) -> Iterator[Nonnegative]:
        """Each norm, bounded along the sums and products of its matrix."""
        for X in list(self.norms.values()):
            if opened := self._opened(X, self._in_problem):
                excess = opened[0] - norm(X)
                if self._known.meet(excess) and (poly := self._algebra.expand(excess)):
                    yield Nonnegative(poly, opened[1])

    def telescoped(self) -> Iterator[tuple[Nonnegative, int]]:
        """For the difference of two long products, the bound that changes one factor at a time, and their length."""
        algebra = self._algebra
        for X in list(self.norms.values()):
            terms = sorted(algebra.expand(X).items(), key=lambda term: term[1])
            if [(scalars, c) for (scalars, _), c in terms] != [((), -1), ((), 1)]:
                continue
            old, new = ([algebra.term(single(((), (x,))), True) for x in word] for (_, word), _ in terms)
            if len(old) == len(new) > _SHORT and all(Y.rows is Y.columns for Y in old + new):
                steps = (
                    reduce(MatrixTerm.__matmul__, [*new[:i], self._known_as(Y - Z), *old[i + 1 :]])
                    for i, (Y, Z) in enumerate(zip(new, old, strict=True))
                    if Y is not Z
                )
                yield self._through(X, total(list(steps))), len(old)

    def _known_as(self, D: Any) -> Any:
        """One factor, if the problem holds its norm or that of its negative."""
        expand, signs = self._algebra.expand, (1, -1)
        alike = (_whole(Y) * sign for Y in self.norms.values() for sign in signs if expand(Y * sign) == expand(D))
        return next(alike, D)

    def _in_problem(self, X: Any) -> bool:
        return atoms_in(self._algebra.expand(norm(X))) <= self.norms.keys()

    def _bound(self, X: Any, stays: Stays) -> tuple[Any, Lazy]:
        """A number, and a visibly non-negative term for its excess over the norm."""
        return (None if stays(X) else self._opened(X, stays)) or (norm(X), lambda: scalar(0))

    def _opened(self, X: Any, stays: Stays) -> tuple[Any, Lazy] | None:
        known, op, args = self._known, X.op, X.args

        def law(axiom: Any, *operands: Any, place: int = 0) -> Any:
            return known.gap_in(axiom(*operands), place)

        if op in ("named", "from_one", "matrix_subtract"):
            return self._opened(args[0] + -args[1] if op == "matrix_subtract" else args[2 * (op == "named")], stays)
        if op == "matrix_power" and (k := self._algebra.constant(args[1])) is not None and 2 <= k <= 32:
            return self._opened(args[0] ** (int(k) - 1) @ args[0], stays)
        if op == "eye":
            return scalar(1), lambda: known.gap_in(define(norm(X)), -1)
        if op not in ("matrix_add", "matmul", "scale", "transpose"):
            return None
        x, first = self._bound(args[0], stays)
        if op == "transpose":
            return x, lambda: first() + law(laws.homogeneous, 1, args[0], place=1)
        if op == "scale":
            c = abs(args[1])
            return c * x, lambda: self._shown(c >= 0) * first() + law(laws.homogeneous, args[1], args[0])
        y, second = self._bound(args[1], stays)
        if op == "matrix_add":
            return x + y, lambda: law(laws.triangle, *args) + first() + second()
        left, right = (lambda Y=Y: known.gap_in(define(norm(Y))) for Y in args)
        return x * y, lambda: law(laws.submultiplicative, *args) + first() * (right() + second()) + left() * second()

    def _shown(self, goal: Any) -> Any:
        if not self._known.show(goal, Effort.ALL):
            raise Unproved(f"could not show {goal}")
        return gap(goal)

    def refuting(self, denial: list[Nonnegative], rows: list[Nonnegative], most: int) -> list[Nonnegative]:
        """Inequalities that add up to a contradiction. One linear program both factors the matrices and adds."""
        algebra, signs = self._algebra, Signs(self._known, rows)
        large = [scalars for (scalars, _), c in algebra.reduce(denial[0].poly).items() if c > 0]
        wanted = sorted({(atom, quotient(s, (atom,))) for s in large for atom in s if atom in self.norms})
        floors = [s[0] for row in rows if len(row.poly) > 1 for (s, _), c in row.poly.items() if c > 0 and len(s) == 1]
        wanted += [(atom, ()) for atom, X in self.norms.items() if atom in floors or X.op == "eye"]
        blocks = [
            (self.norms[atom], factor) for atom, rest in dict.fromkeys(wanted) if (factor := signs.of(rest or ()))
        ]
        parts, bounds, equations = list[Any](), list[WordSum](), list[Any]()
        for block, (X, factor) in enumerate(blocks):
            options = [(None, -1, algebra.expand(X), add({}, algebra.expand(norm(X)), -1))]
            options += [(path, sign, *rest) for path, *rest in self._products(X, most) for sign in (1, -1)]  # type: ignore
            for path, sign, poly, bound in options:
                parts.append((block, path, sign))
                bounds.append(algebra.reduce(multiply(bound, factor.poly)))
                equations.append({(block, monomial): sign * c for monomial, c in algebra.reduce(poly).items()})
        spend(3 * sum(map(len, equations)))
        useful = useful_rows(equations) | {i for i, equation in enumerate(equations) if not equation}
        columns = [UNITY, *products(self._known, denial, rows, most + 1, (bounds[i] for i in useful))]
        program = [bound | equation for bound, equation in zip(bounds, equations, strict=True)]
        program += [algebra.reduce(x.poly) for x in columns]
        weights = weights_for(program, [False] * len(parts) + [x.strict for x in columns]) or {}
        found = [columns[i - len(parts)] for i, w in weights.items() if w and i >= len(parts)]
        used = [(*parts[i], w) for i, w in weights.items() if w and i < len(parts)]
        for block, _, _, whole in (part for part in used if part[1] is None):
            X, factor = blocks[block]
            terms = [path * number(sign * w / whole) for b, path, sign, w in used if b == block and path is not None]
            found.append(self._through(X, total(terms or [X * 0])) * factor)
        return found

    def _through(self, X: Any, factored: Any) -> Nonnegative:
        size, slack = self._bound(factored, set(map(_whole, self.norms.values())).__contains__)

        def term() -> Any:
            if not (equal := self._known.congruence(norm(X), norm(factored))):
                raise Unproved(f"could not show {X == factored}")
            return slack() + self._known.gap_in(equal)

        return Nonnegative(self._algebra.expand(size - norm(X)), term)

    def _products(self, X: Any, most: int) -> list[Any]:
        """Products of the problem's matrices that have the shape of X, each with its polynomial and its bound."""
        algebra, size = self._algebra, self._algebra.size
        letters = {
            letter for Y in self.norms.values() for _, word in algebra.reduce(algebra.expand(Y)) for letter in word
        }
        # Only through an inverse can a matrix be a factor of itself.
        cancels = any(algebra.atoms[letter // 2].op == "inv" for letter in letters)
        factors = [
            (_whole(Y), single(((x,), ()))) for x, Y in self.norms.items() if (cancels or Y is not X) and Y.op != "eye"
        ]
        transposed = [
            (Y.T, x) for Y, x in factors if algebra.reduce(algebra.expand(Y.T)) != algebra.reduce(algebra.expand(Y))
        ]
        if any(letter % 2 for letter in letters):
            factors += transposed
        words = [word for _, word in algebra.reduce(algebra.expand(X))]
        starts, longest = {word[:k] for word in words for k in range(len(word) + 1)}, max(map(len, words), default=0)
        found, layer = list[Any](), [((), ONE, ONE, X.rows)]
        for length in range(most + 1):
            found += [(path, poly, bound) for path, poly, bound, end in layer if size(end) == size(X.columns)]
            if length == most:
                break
            spend(40 * min(MOST_PRODUCTS, len(layer) * len(factors)))
            check_work()
            if len(found) + len(layer) * len(factors) > MOST_PRODUCTS:  # Go on with those that begin as X does.
                layer = [start for start in layer if any(word in starts for _, word in start[1])]
            layer = [
                ((*path, Y), longer, multiply(bound, x), Y.columns)
                for (path, poly, bound, end), (Y, x) in islice(product(layer, factors), MOST_PRODUCTS)
                if size(Y.rows) == size(end) and len(poly) <= MOST_TERMS
                if (longer := algebra.reduce(multiply(poly, algebra.reduce(algebra.expand(Y)))))
                if cancels or max(len(word) for _, word in longer) <= longest + 1
            ]
        return [(reduce(MatrixTerm.__matmul__, path) if path else eye(X.rows), *rest) for path, *rest in found]


def _whole(X: Any) -> Any:
    """The same matrix, marked as one factor: a product of factors may itself be a matrix of the problem."""
    return node("from_one", X)
