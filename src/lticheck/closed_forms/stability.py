"""Steps that show a small matrix stable, from formulas for its entries.

`d` is a Proof. It is not annotated as one, since lticheck's functions are annotated for values and here take terms.
"""

from collections.abc import Callable
from typing import Any

from lticheck.proofs import Theorem, library, matrix_variable, real_variables
from lticheck.proofs.textbook.entries import triangular_spectrum
from lticheck.quantities import dlyap, eig_min, eye, lyap, maximum, psd_leq, spectral_abscissa, spectral_radius, zeros
from lticheck.terms.syntax import MatrixTerm, Term, matrix_term, term
from lticheck.terms.tree import subtrees

Formulas = Callable[[Term], Term]
"""From a quantity to its closed form."""


def stable(d: Any, A: MatrixTerm, formula: Formulas, reasons: list[Theorem], *, discrete: bool) -> Theorem:
    """The reasons give the entries of A."""
    goal, size = _is_stable(A, discrete), A.shape[0]
    places = range(1, size + 1)
    a = {(i, j): formula(A.entry(i, j)) for i in places for j in places}
    if discrete and all(a[i, j] is term(0) for i, j in a if i > j):
        diagonal = dict.fromkeys(abs(a[i, i]) for i in places)
        return d.have(goal, by=d.use(triangular_spectrum(A, maximum(*diagonal)), by=reasons))
    if any(part.op == goal.args[0].op for premise in d.assumptions for part in subtrees(premise)):
        return d.have(goal, by=reasons)
    if size > 2:
        return _by_lyapunov(d, A, formula, reasons, discrete)
    # A single entry is a double root of the quadratic.
    first, last, across = a[1, 1], a[size, size], a[1, 2] * a[2, 1] if size == 2 else 0
    criterion = library.stable_by_quadratic if discrete else library.hurwitz_by_quadratic
    return d.use(criterion(A, first + last, first * last - across), by=reasons)


def _is_stable(A: Any, discrete: bool) -> Any:
    return spectral_radius(A) < 1 if discrete else spectral_abscissa(A) < 0


def _by_lyapunov(d: Any, A: Any, formula: Formulas, reasons: list[Theorem], discrete: bool) -> Theorem:
    """The solution of Lyapunov's equation for I is semidefinite, as elimination writes it as a sum of terms w v v'."""
    size = A.shape[0]
    places, Y = range(1, size + 1), matrix_variable("Y", size, size)
    P, rest, values, signs = zeros(size), (dlyap if discrete else lyap)(A, eye(size)), {"Y": A}, []
    for k in places:
        pivot, column = rest[k - 1, k - 1], rest[:, k - 1 : k]
        values[f"pivot{k}"] = formula(pivot)
        values[f"column{k}"] = matrix_term([formula(column.entry(i, 1) / pivot) for i in places])
        rest = rest - column @ column.T / pivot
        w, v = real_variables(f"pivot{k}"), matrix_variable(f"column{k}", size, 1)
        P = P + w * (v @ v.T)
        signs.append(w >= 0)
    loss = P - Y @ P @ Y.T if discrete else -(Y @ P + P @ Y.T)
    theorem = library.stable_by_covariance if discrete else library.hurwitz_by_covariance
    with d.lemma(*signs):
        semidefinite = d.have(psd_leq(zeros(size), P))
    with d.lemma(*signs, loss == eye(size)):
        falls = d.have(eig_min(loss) > 0, by=d.use(library.definite_by_identity(loss)))
        general = d.use(theorem(Y, P), by=[semidefinite, falls])
    return d.use(general.at(**values), by=reasons)
