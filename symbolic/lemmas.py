"""Steps that several of the matrix proofs share."""

from lticheck import Complex, distance_to_uncontrollability, eig_min, eye, norm, psd_leq, sigma_min
from lticheck.proofs import integer_variables, library, matrix_variable, real_variables
from lticheck.proofs.textbook.controllability import distance_at_most
from lticheck.proofs.textbook.eigenvalues import cayley_hamilton, eigenvalue
from lticheck.proofs.textbook.entries import rank_one_norm
from lticheck.proofs.textbook.norms import complex_norm, definite_is_invertible
from lticheck.quantities.complex import embedded

i, j, p, q, r, t = integer_variables("i j p q r t")
x, y, c = real_variables("x y c")


def peeled(A, index, Z):
    """Why multiplying Z by an eigenvalue of a non-explosive A does not enlarge it."""
    root = eigenvalue(A, index)
    return [cayley_hamilton(A, index), complex_norm(root.real, root.imag, Z.real, Z.imag)]


def as_real(Z):
    Z = Complex.of(Z)
    return embedded(Z.real, Z.imag)


def pencil_bound(d, A, H, s):
    """Formula (B.3) at s, in the semidefinite order: d² I ⪯ X X′ + Y Y′, for A − sI and H as real matrices."""
    X, Y, gap = as_real(A - s * Complex.of(eye(len(A)))), as_real(H), distance_to_uncontrollability(A, H)
    return X, Y, d.have(psd_leq(gap**2 * eye(X.rows), X @ X.T + Y @ Y.T), by=distance_at_most(A, H, s.real, s.imag))


def rows_bound(d, A, H, s, W):
    """Formula (B.3) for any complex W: d² ‖W‖² ≤ ‖W (A − sI)‖² + ‖W H‖²."""
    gap, V = distance_to_uncontrollability(A, H), as_real(W)
    rows, first, second = matrix_variable("W", p, q), matrix_variable("X", q, q), matrix_variable("Y", q, r)
    with d.lemma(p >= 1, q >= 1, r >= 1, psd_leq(c**2 * eye(q), first @ first.T + second @ second.T)):
        general = d.have(c**2 * norm(rows) ** 2 <= norm(rows @ first) ** 2 + norm(rows @ second) ** 2)
    X, Y, below = pencil_bound(d, A, H, s)
    here = d.use(general.at(W=V, X=X, Y=Y, c=gap, p=V.rows, q=V.columns, r=Y.columns), by=below)
    return d.have(gap**2 * norm(W) ** 2 <= norm(W @ A - s * W) ** 2 + norm(W @ H) ** 2, by=here)


def inverse_bound(d, G, K, by):
    """From I ⪯ K G and K > 0, that σ_min(G) ≥ 1/K."""
    form = d.have(2 / K <= eig_min(G + G.T), by=by)
    return d.have(1 / K <= sigma_min(G), by=[form, definite_is_invertible(G)])


def on_both_sides(d, V, X, Y, by):
    """From X ⪯ Y, that V X V′ ⪯ V Y V′."""
    return d.have(psd_leq(V @ X @ V.T, V @ Y @ V.T), by=d.use(library.congruence_of_order(X, Y, V.T), by=by))


def length_of(d, X, size, left, right, by=()):
    """‖X‖ = size, if X is size ≥ 0 times the outer product of two unit columns."""
    return d.use(library.equal_by_squares(norm(X), size), by=d.use(rank_one_norm(X, size, left, right), by=by))
