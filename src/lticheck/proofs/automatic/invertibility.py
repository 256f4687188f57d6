"""Ways to show that a determinant is not 0."""

from typing import Any

from lticheck.proofs.automatic.conditions import applied, covariance
from lticheck.proofs.automatic.knowledge import Effort, Knowledge
from lticheck.proofs.automatic.rewriting import total
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import det, eig_min, eye, inv, norm, sigma_min
from lticheck.terms.syntax import MatrixTerm, scalar

_SMALL_SHARE = 64
"""A lower bound with room to spare is easier to show than a sharp one."""


def show_invertible(known: Knowledge, X: Any) -> bool:
    return _by_inverse(known, X, _inverse_of_factors(X)) or _by_floors(known, X) or _as_perturbation(known, X)


def _by_inverse(known: Knowledge, X: Any, guess: Any) -> bool:
    if guess is None or not known.meet(guess):
        return False
    known.settle()
    if shown := applied(known, Effort.SUMS, laws.right_inverse, X, guess):
        known.learn(shown)
    return bool(shown)


def _inverse_of_factors(X: Any) -> Any:
    if X.op == "matmul" and X.args[0].rows is X.args[0].columns:
        return inv(X.args[1]) @ inv(X.args[0])
    return inv(X.args[0]).T if X.op == "transpose" else X.args[0] if X.op == "inv" else None


def _by_floors(known: Knowledge, X: Any) -> bool:
    """By a positive lower bound on the quadratic form of X or of XX′."""
    for item in known.atoms("det"):
        if item.args[0] is not X and known.show(item != 0, Effort.SUMS) and covariance(known, item.args[0]):
            known.learn(laws.semidefinite_spectrum(item.args[0]))
    own = _floors_of_summands(known, X)
    known.settle()
    variables = [x for x in known.atoms("variable") if not isinstance(x, MatrixTerm) and x.args[1] == "real"]
    others = [scalar(1), *known.atoms("eig_min"), *variables, *(1 - x for x in known.atoms("norm"))]
    floors = [x for x in others if known.show(x > 0, Effort.SUMS)]
    if own and (positive := known.show(total(own) > 0, Effort.PRODUCTS)):
        known.learn(positive)
        floors.insert(0, total(own))
    return any(_by_floor(known, X, floor) for floor in dict.fromkeys(floors))


def _floors_of_summands(known: Knowledge, X: Any) -> list[Any]:
    if X.op == "matrix_add":
        return [floor for part in X.args for floor in _floors_of_summands(known, part)]
    if X.op == "matrix_subtract" and X.args[1].op == "matmul":
        left, right = (norm(Y.args[0] if Y.op == "transpose" else Y) for Y in X.args[1].args)
        if left is right and known.has_met(left):
            return [*_floors_of_summands(known, X.args[0]), -left * left]
    if X.op == "scale":
        return [X.args[1] * floor for floor in _floors_of_summands(known, X.args[0])]
    if X.op == "inv" and covariance(known, X) and (invertible := known.show(det(X) != 0, Effort.SQUARES)):
        known.learn(invertible)
        known.learn(laws.semidefinite_spectrum(X))
    return [scalar(1)] if X.op == "eye" else [eig_min(X)] if known.has_met(eig_min(X)) else []


def _by_floor(known: Knowledge, X: Any, floor: Any) -> bool:
    for law, *operands in (
        (laws.greatest_eigenvalue_bound, X + X.T, floor / _SMALL_SHARE),
        (laws.greatest_singular_bound, X, floor * floor / _SMALL_SHARE),
    ):
        if shown := applied(known, Effort.FEW_SQUARES, law, *operands):
            known.learn(shown)
            known.learn(laws.definite_is_invertible(X))
            known.learn(known.show(sigma_min(X) > 0, Effort.PRODUCTS) or shown)
            known.settle()
            return True
    return False


def _by_weyl(X: Any, Y: Any, D: Any) -> list[Any]:
    return [laws.singular_weyl(Y, X), laws.homogeneous(-1, D), laws.homogeneous(-1, Y - X)]


def _as_perturbation(known: Knowledge, X: Any) -> bool:
    """Y + D, where D is smaller than σ_min(Y), or Y⁻¹D is small: Y + D = Y (I + Y⁻¹D)."""
    if X.op not in ("matrix_add", "matrix_subtract"):
        return False
    first, second = X.args
    for Y, D in (first, second), (second, first):
        if known.has_met(sigma_min(Y)):
            known.meet(sigma_min(X))
            for theorem in (*_by_weyl(X, Y, D), laws.definite_is_invertible(X)):
                known.learn(theorem)
            known.settle()
        if not known.has_met(inv(Y)):
            continue
        small = inv(Y) @ D
        near_one = eye(X.rows) + small if X.op == "matrix_add" else eye(X.rows) - small
        known.learn(laws.submultiplicative(inv(Y), D))
        known.settle()
        if below_one := known.show(norm(small) < 1, Effort.PRODUCTS):
            known.learn(below_one)
            guess = inv(near_one) @ inv(Y) * (-1 if X.op == "matrix_subtract" and Y is second else 1)
            return _by_floor(known, near_one, 1 - norm(small)) and _by_inverse(known, X, guess)
    return False
