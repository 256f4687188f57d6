"""Instances of the laws that tend to help: for signs, for cases, and for bounds on a norm or an eigenvalue."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs import kernel
from lticheck.proofs.automatic.gaps import gap
from lticheck.proofs.automatic.knowledge import Effort, Knowledge, Nonnegative
from lticheck.proofs.automatic.rewriting import atoms_in, number, ready, total
from lticheck.proofs.automatic.words import Poly, add
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import det, eye, norm, sigma_min, trace
from lticheck.terms.syntax import Formula, MatrixTerm, node, scalar


def semidefinite(X: Any) -> Formula:
    return node("psd_leq", node("zeros", X.rows, X.rows), X)  # type: ignore[no-any-return]


def applied(known: Knowledge, effort: Effort, law: Any, *operands: Any) -> Theorem | None:
    return known.discharged(kernel.undischarge(law(*operands)), effort)


def covariance(known: Knowledge, X: Any) -> Theorem | None:
    return known.show(X == X.T, Effort.SUMS) and known.show(semidefinite(X), Effort.FEW_SQUARES)


def about(known: Knowledge, item: Any) -> Iterator[Theorem | None]:
    """That an atom is defined, and its sign."""
    X = item.args[-1] if item.args else item
    if item.op == "inv":
        if not (invertible := known.show(det(X) != 0, Effort.SQUARES)):
            return
        yield invertible
        if positive := covariance(known, X):
            yield positive
            with suppress(Unproved):
                yield known.certified(semidefinite(item), item.T @ gap(positive.statement) @ item)
    elif item.op == "/":
        yield known.show(X > 0, Effort.FEW_SQUARES) or known.show(X != 0, Effort.FEW_SQUARES)
        yield known.show(item > 0, Effort.PRODUCTS)
    elif item.op == "sqrt":
        yield known.show(X >= 0, Effort.FEW_SQUARES)
        yield known.show(item > 0, Effort.PRODUCTS)
    elif item.op == "norm" and X.rows is scalar(1):
        yield laws.row_norm(X)
    elif item.op == "norm" and X.columns is scalar(1):
        yield from (laws.row_norm(X.T), laws.homogeneous(1, X))
    elif item.op == "norm" and X.op == "inv" and known.atoms("sigma_min"):
        known.meet(least := sigma_min(X.args[0]))
        known.settle()
        yield known.show(item * least <= 1, Effort.ALL)
        for other in known.atoms("sigma_min"):
            yield from by_weyl(known, other.args[0])
    elif item.op == "sigma_min":
        yield from by_weyl(known, X)
    elif item.op == "variable" and isinstance(item, MatrixTerm) and semidefinite(item) in known.shown:
        wanted = any(known.has_met(f(item)) for f in (trace, det))
        yield laws.semidefinite_spectrum(item) if wanted else None


def by_weyl(known: Knowledge, X: Any) -> Iterator[Theorem]:
    """For each other least singular value of that shape, if the problem bounds how far apart the two matrices are."""
    for Y in (other.args[0] for other in known.atoms("sigma_min")):
        fits = Y is not X and X.rows is Y.rows and X.columns is Y.columns
        if fits and any(known.has_met(norm(D)) for D in (X - Y, Y - X)):
            yield from (laws.singular_weyl(X, Y), laws.homogeneous(-1, X - Y))


def cases(known: Knowledge, poly: Poly, relation: str) -> Iterator[Theorem]:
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


def by_squaring(known: Knowledge, goal: Formula, poly: Poly) -> Theorem | None:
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
    return op == "frobenius_norm" or (
        op == "norm" and any(size is scalar(1) for size in (atom.args[0].rows, atom.args[0].columns))
    )


def bounds(known: Knowledge, poly: Poly) -> Iterator[Theorem]:
    """On one norm or eigenvalue, such that the polynomial would not be negative. The semidefinite order gives them."""
    algebra = known.algebra
    for atom in sorted(atoms_in(poly)):
        x, powers = algebra.atoms[atom], {scalars.count(atom) for scalars, _ in poly} - {0}
        if (op := getattr(x, "op", "")) not in ("norm", "eig_min", "sigma_min") or powers not in ({1}, {2}):
            continue
        factor: Poly = {(tuple(a for a in s if a != atom), ()): c for (s, _), c in poly.items() if atom in s}
        if all((c > 0) == (op == "norm") for c in factor.values()):
            continue
        X, c = x.args[0], algebra.term(add({}, factor, -1))
        b = algebra.term({monomial: weight for monomial, weight in poly.items() if atom not in monomial[0]})
        options: list[tuple[Any, ...]] = []
        if powers == {1} and algebra.constant(c) is not None and (op == "eig_min" or X.rows is X.columns):
            options += {
                "norm": [(laws.symmetric_bound, X, b / c)],
                "eig_min": [(laws.greatest_eigenvalue_bound, X, b / c)],
            }.get(op, [])
        c, b = (c * c, b * b) if powers == {1} else (c, b)
        if op == "norm":
            options += [(laws.least_bound, X, c, b), (laws.least_bound, X.T, c, b)]
        elif op == "sigma_min" and algebra.constant(c) is not None:
            options += [(laws.greatest_singular_bound, X, b / c)]
        for law, *operands in options:
            if shown := applied(known, Effort.SQUARES, law, *operands):
                if operands[0] is X.T:
                    known.learn(laws.homogeneous(1, X))
                yield shown
                break


def loosened(known: Knowledge) -> Iterator[Nonnegative]:
    """From X′X <= ‖X‖² I and ‖X‖ <= c, that X′X <= c² I. Likewise for the other functions that bound a matrix."""
    algebra = known.algebra
    rows = [algebra.reduce(row.poly) for row in known.numbers]
    for matrix in known.matrices:
        for (scalars, word), weight in (poly := algebra.reduce(matrix.poly)).items():
            if (
                word
                or len(set(scalars)) != 1
                or getattr(x := algebra.atoms[scalars[0]], "op", "variable") == "variable"
            ):
                continue
            for row in rows:
                rest = {monomial: c for monomial, c in row.items() if monomial[0] != scalars[:1]}
                if (slope := row.get((scalars[:1], ()), 0)) * weight < 0 and scalars[0] not in atoms_in(rest):
                    bound = algebra.term(add({}, rest, -1 / slope))
                    larger = (bound ** len(scalars) - x ** len(scalars)) * number(weight) >= 0
                    if known.show(larger, Effort.PRODUCTS):
                        change = matrix.term() + eye(matrix.size) * gap(larger)
                        yield Nonnegative(add(poly, algebra.expand(gap(larger))), ready(change), size=matrix.size)
