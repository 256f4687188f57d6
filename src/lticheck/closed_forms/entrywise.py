"""Proving a formula about small matrices of a fixed size, by deriving and proving a formula for each of their entries.

This only writes steps, as an author would. The checker decides whether they hold.
"""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

import sympy as sp

from lticheck.closed_forms import scalar_riccati, stability
from lticheck.closed_forms.guessing import Guesser
from lticheck.closed_forms.quantities import Quantity, term_at
from lticheck.closed_forms.translation import to_term
from lticheck.errors import Unproved
from lticheck.proofs import Proof, Theorem, matrix_variable
from lticheck.proofs.definitions import define
from lticheck.proofs.textbook.norms import right_inverse
from lticheck.quantities import (
    det,
    dlyap,
    eye,
    gramian,
    inv,
    kron,
    lyap,
    spectral_radius,
    trace,
)
from lticheck.terms.language import all_of, integer_variables
from lticheck.terms.syntax import Formula, MatrixTerm, Term, matrix_term, node, term
from lticheck.terms.tree import Node, subtrees

_MOST_ROWS, _LONGEST_HORIZON = 4, 8
_SOLVED = ("matrix_power", "gramian", "inv", "dlyap", "lyap", "infinite_gramian", "dare")
"""Matrices whose entries follow from an equation, and not from their operands' entries."""
_BY_ENTRIES = {"assemble", "eye", "zeros", "shift_matrix", "unit_vector", "hstack", "vstack", "transpose", "slice"}
_BY_ENTRIES |= {"matrix_add", "matrix_subtract", "scale", "matmul", "entries", "symmetric_part"}
_BY_ENTRIES |= {"entry", "element", "trace", "det", "frobenius_norm", "h2_norm", "continuous_h2_norm", *_SOLVED}


def is_within_reach(quantity: Term) -> bool:
    matrices = [x for x in subtrees(quantity) if isinstance(x, MatrixTerm)]
    about_matrices = [x for x in subtrees(quantity) if any(isinstance(y, MatrixTerm) for y in (x, *x.args))]
    small = all(isinstance(size, int) and size <= _MOST_ROWS for X in matrices for size in X.shape)
    return small and all(x.op in _BY_ENTRIES and not x.loose for x in about_matrices)


def _places(X: MatrixTerm) -> list[tuple[int, ...]]:
    return list(product(*(range(1, size + 1) for size in X.shape)))


class EntryProof:
    def __init__(self, d: Proof, quantity: Quantity) -> None:
        self.d, self.quantity = d, quantity
        self.shown: dict[Node, list[Theorem]] = {}
        self.k = integer_variables("horizon")

    def finish(self) -> Theorem:
        assert self.quantity.term is not None
        return self.d.qed(by=self.known(self.quantity.term))

    def known(self, *items: Node) -> list[Theorem]:
        """The formulas of the outermost parts that algebra cannot open."""
        found = []
        for item in items:
            if item not in self.shown:
                step: Callable[..., list[Theorem]] | None = getattr(self, f"_{item.op}", None)
                children = [arg for arg in item.args if isinstance(arg, Node)]
                self.shown[item] = step(item, *item.args) if step else self.known(*children)
            found += self.shown[item]
        return found

    def _expression(self, value: Term) -> Any:
        found = Guesser(0)(self.quantity.derived(lambda point: term_at(value, point)))
        if found is None:
            raise Unproved(f"no formula was found for {value}")
        return found

    def _formula(self, value: Term) -> Term:
        return to_term(self._expression(value))

    def _entries_of(self, X: MatrixTerm) -> Formula:
        return all_of(*(X.entry(i, j) == self._formula(X.entry(i, j)) for i, j in _places(X)))

    def _each_entry(self, equation: Theorem, X: MatrixTerm) -> list[Theorem]:
        return [equation(i, j) for i, j in _places(X)]

    def _det(self, value: Term, X: MatrixTerm) -> list[Theorem]:
        d = self.d
        return [d.have(value == self._formula(value), by=[d.use(define(value)), *self.known(X)])]

    def _inv(self, R: MatrixTerm, X: MatrixTerm) -> list[Theorem]:
        d, Y, Z, size = self.d, matrix_variable("Y", *X.shape), matrix_variable("Z", *X.shape), X.shape[0]
        with d.lemma(Y @ Z == eye(size)):
            regular = d.have(det(Y) != 0, by=right_inverse(Y, Z))
            inverse = d.have(inv(Y) == Z, by=regular)
        places = range(1, size + 1)
        written = matrix_term([[self._formula(R.entry(i, j)) for j in places] for i in places])
        undoes = d.have(X @ written == eye(size), by=self.known(X))
        regular, inverse = (d.use(lemma.at(Y=X, Z=written), by=undoes) for lemma in (regular, inverse))
        return [regular, d.have(self._entries_of(R), by=self._each_entry(inverse, R))]

    def _dlyap(self, R: MatrixTerm, A: MatrixTerm, Q: MatrixTerm) -> list[Theorem]:
        d, Y, Z = self.d, matrix_variable("Y", *A.shape), matrix_variable("Z", *A.shape)
        with d.lemma(spectral_radius(Y) < 1, Z == Z.T):
            equation = d.have(dlyap(Y, Z) - Y @ dlyap(Y, Z) @ Y.T == Z)
        return self._steady(R, equation.at(Y=A, Z=Q))

    def _infinite_gramian(self, R: MatrixTerm, A: MatrixTerm, H: MatrixTerm) -> list[Theorem]:
        d, Y, Z = self.d, matrix_variable("Y", *A.shape), matrix_variable("Z", *H.shape)
        with d.lemma(spectral_radius(Y) < 1):
            equation = d.have((G := gramian(Y, Z, math.inf)) - Y @ G @ Y.T == Z @ Z.T)
        return self._steady(R, equation.at(Y=A, Z=H))

    def _lyap(self, R: MatrixTerm, A: MatrixTerm, Q: MatrixTerm) -> list[Theorem]:
        d, reasons, identity = self.d, self.known(A, Q), eye(A.shape[0])
        stable = stability.stable(d, A, self._formula, reasons, discrete=False)
        equation = d.have(A @ R + R @ A.T + Q == 0 * Q, by=d.use(define(R), by=[stable, *reasons]))
        return [stable, *self._solved(R, equation, inv(kron(A, identity) + kron(identity, A)), reasons)]

    def _h2_norm(self, value: Term, A: MatrixTerm, B: MatrixTerm, C: MatrixTerm, D: MatrixTerm) -> list[Theorem]:
        return self._root_of(value, trace(C @ dlyap(A, B @ B.T) @ C.T + D @ D.T))

    def _continuous_h2_norm(self, value: Term, A: MatrixTerm, B: MatrixTerm, C: MatrixTerm, _: Any) -> list[Theorem]:
        return self._root_of(value, trace(C @ lyap(A, B @ B.T) @ C.T))

    def _root_of(self, value: Term, energy: Term) -> list[Theorem]:
        """A norm that is defined as the root of an energy."""
        d, reasons, formula = self.d, self.known(energy), self._formula(energy)
        known = d.have(energy == formula, by=reasons)
        nonnegative = d.have(energy >= 0, by=[known, d.have(formula >= 0)])
        stable = [reason for reason in reasons if reason.statement.op == "<"]
        return [*stable, nonnegative, d.have(value**2 == formula, by=[known, nonnegative])]

    def _dare(self, X: MatrixTerm, *operands: MatrixTerm) -> list[Theorem]:
        solution, root = self._expression(X.entry(1, 1)), sp.Dummy()
        roots = [x for x in solution.atoms(sp.Pow) if x.exp == sp.S.Half]
        if operands[1].shape != (1, 1) or len(roots) != 1:
            raise Unproved(f"{X} is not the root of one quadratic")
        line, reasons = solution.xreplace({roots[0]: root}), self.known(*operands)
        middle, scale, square = map(to_term, (line.subs(root, 0), line.diff(root).subs(root, 0), roots[0].base))
        conditions = scalar_riccati.has_solution(self.d, X, reasons)
        return [*conditions, scalar_riccati.solved(self.d, X, middle, scale, square, [*reasons, *conditions])]

    def _steady(self, R: MatrixTerm, equation: Theorem) -> list[Theorem]:
        d, A, reasons = self.d, R.args[0], self.known(*R.args)
        stable = stability.stable(d, A, self._formula, reasons, discrete=True)
        solver = inv(eye(A.shape[0] ** 2) - kron(A, A))
        return [stable, *self._solved(R, d.use(equation, by=[stable, *reasons]), solver, reasons)]

    def _solved(self, R: MatrixTerm, equation: Theorem, solver: MatrixTerm, reasons: list[Theorem]) -> list[Theorem]:
        """A linear equation in R. The rows of `solver` hold the weights with which its entries add up to those of R."""
        equations, solved = self._each_entry(equation, R), []
        for row, (i, j) in enumerate(_places(R), 1):
            weights = [self._formula(solver.entry(row, column + 1)) for column in range(len(equations))]
            weighted = [weight * x for weight, x in zip(weights, equations, strict=True) if weight is not term(0)]
            solved.append(self.d.have(R.entry(i, j) == self._formula(R.entry(i, j)), by=[*weighted, *reasons]))
        return solved

    def _matrix_power(self, R: MatrixTerm, A: MatrixTerm, k: Term) -> list[Theorem]:
        d, Y = self.d, matrix_variable("Y", *A.shape)
        with d.lemma(self.k >= 0):
            start, onward = d.have(Y**0 == eye(Y.rows)), d.have(Y ** (self.k + 1) == Y @ Y**self.k)
        return self._recursive(R, start.at(Y=A), onward.at(Y=A))

    def _gramian(self, R: MatrixTerm, A: MatrixTerm, H: MatrixTerm, k: Term) -> list[Theorem]:
        d, Y, Z, k = self.d, matrix_variable("Y", *A.shape), matrix_variable("Z", *H.shape), self.k
        with d.lemma(k >= 0):
            start = d.have(gramian(Y, Z, 0) == 0 * Y)
            onward = d.induction(gramian(Y, Z, k + 1) == Y @ gramian(Y, Z, k) @ Y.T + Z @ Z.T, on=k)
        return self._recursive(R, start.at(Y=A, Z=H), onward.at(Y=A, Z=H))

    def _recursive(self, R: MatrixTerm, start: Theorem, onward: Theorem) -> list[Theorem]:
        """A fixed horizon is reached step by step, and any other by induction."""
        d, (*operands, horizon) = self.d, R.args
        reasons = self.known(*operands)

        def step(before: Term) -> list[Theorem]:
            return [*self._each_entry(d.use(onward.at(horizon=before)), R), *reasons]

        def reached(count: int) -> Theorem:
            if count > _LONGEST_HORIZON:
                raise Unproved(f"{R} has too long a horizon")
            by = [reached(count - 1), *step(term(count - 1))] if count else self._each_entry(start, R)
            return d.have(self._entries_of(node(R.op, *operands, term(count))), by=by)

        if not horizon.free:
            return [reached(term_at(horizon, {}))]
        k = min(horizon.free, key=str)
        first = self.quantity.domain.extent(k.args[0]).low
        if len(horizon.free) > 1 or any(k in operand.free for operand in operands) or first < 0:
            raise Unproved(f"{R} has no plain horizon")
        base = reached(term_at(horizon, {k.args[0]: first}))
        return [d.induction(self._entries_of(R), on=k, start=first, base=base, step=step(horizon))]

    def _sum(self, value: Term, entry: Term, first: Term, last: Term) -> list[Theorem]:
        if len(last.free) != 1 or not last.free.isdisjoint(entry.free | first.free):
            return []
        (k,) = last.free
        start = self.quantity.domain.extent(k.args[0]).low
        return [self.d.induction(value == self._formula(value), on=k, start=start)]
