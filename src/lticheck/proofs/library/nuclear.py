"""The nuclear norm, through the polar decomposition and the duality that it gives."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import by_factors, covariance, semidefinite
from lticheck.proofs.library.numbers import below_by_squares, squares_in_order, twice_the_product
from lticheck.proofs.library.order import gram_is_semidefinite, kernel_of_gram
from lticheck.proofs.library.pseudo_inverses import pseudo_inverse_of_symmetric
from lticheck.proofs.library.ranks import projector_bounds
from lticheck.proofs.library.roots import order_by_squares, root_commutes
from lticheck.proofs.library.traces import (
    frobenius_below_trace,
    frobenius_by_grams,
    frobenius_of_left_multiple,
    norm_below_frobenius,
    trace_below_frobenius,
    trace_by_norm,
)
from lticheck.proofs.matrices import matrix_variable
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import rank_of_projector, singular_value_sum
from lticheck.quantities import eye, norm, pinv, psd_leq, rank, sqrt, sqrtm, trace
from lticheck.quantities.spectra import frobenius_norm, nuclear_norm


def modulus(X):
    return sqrtm(X.T @ X)


def phase(X):
    """X is this contraction times its modulus."""
    return X @ pinv(modulus(X))


@lemma(
    "X: m x n, S: n x n",
    "S == S' and S @ S == X' @ X => X @ pinv(S) @ S == X and (X @ pinv(S))' @ X == S and norm(X @ pinv(S)) <= 1",
    unasked=False,
)
def polar_decomposition(d, X, S, n):
    """A matrix is a contraction times any symmetric root of its Gram matrix."""
    symmetric = d.use(pseudo_inverse_of_symmetric(S))
    back = d.have(X @ pinv(S) @ S == X, by=d.use(kernel_of_gram(X, eye(n) - pinv(S) @ S)))
    gram = d.have((X @ pinv(S)).T @ (X @ pinv(S)) == pinv(S) @ S, by=symmetric)
    small = d.use(laws.least_bound(X @ pinv(S), 1, 1), by=[gram, d.use(projector_bounds(pinv(S) @ S))])
    return d.qed(by=[back, d.have((X @ pinv(S)).T @ X == S, by=symmetric), d.have(norm(X @ pinv(S)) <= 1, by=small)])


@lemma("X: m x n", "nuclear_norm(X) == trace(sqrtm(X' @ X))", sees="trace(sqrtm(X' @ X))")
def nuclear_as_trace(d, X):
    """The nuclear norm is the trace of the root of the Gram matrix."""
    return d.qed(by=d.use(singular_value_sum(X, modulus(X)), by=d.have(semidefinite(X.T @ X))))


_PHASE = "X @ pinv(sqrtm(X' @ X))"


@lemma("X: m x n", f"nuclear_norm(X) == trace(({_PHASE})' @ X) and norm({_PHASE}) <= 1", unasked=False)
def nuclear_attained(d, X):
    """It is the inner product with a contraction."""
    sign = d.have(semidefinite(X.T @ X))
    return d.qed(by=[d.use(polar_decomposition(X, modulus(X)), by=sign), nuclear_as_trace(X)])


@lemma("W: n x m, X: m x n", "abs(trace(W @ X)) <= norm(W) * nuclear_norm(X)")
def nuclear_duality(d, W, X):
    """No inner product is larger: the nuclear norm is dual to the norm."""
    S, O, sign = modulus(X), phase(X), d.have(semidefinite(X.T @ X))
    polar = d.use(polar_decomposition(X, S), by=sign)
    inner = d.have(
        abs(trace(W @ X)) <= norm(W @ O) * trace(S),
        by=[d.use(trace_by_norm(W @ O, S), by=sign), d.have(O @ S == X, by=polar)],
    )
    small = d.have(norm(W @ O) <= norm(W), by=[d.have(norm(O) <= 1, by=polar), *by_factors(W, O)])
    return d.qed(by=[inner, d.use(trace(S) * small, by=sign), nuclear_as_trace(X)])


@lemma("X: m x n", "0 <= frobenius_norm(X) <= nuclear_norm(X) and norm(X) <= nuclear_norm(X)")
def nuclear_above_norms(d, X):
    """The nuclear norm is at least the Frobenius norm and the norm."""
    S, sign = modulus(X), d.have(semidefinite(X.T @ X))
    same = d.use(frobenius_by_grams(X, S), by=sign)
    below = d.have(frobenius_norm(X) <= trace(S), by=[same, d.use(frobenius_below_trace(S), by=sign)])
    return d.qed(by=[below, nuclear_as_trace(X), norm_below_frobenius(X)])


@lemma("X: n x n", f"{covariance('X')} => nuclear_norm(X) == trace(X)")
def nuclear_of_semidefinite(d, X):
    """That of a semidefinite matrix is its trace."""
    return d.qed(by=d.use(singular_value_sum(X, X)))


@lemma("X: n x n", "abs(trace(X)) <= nuclear_norm(X)")
def trace_below_nuclear(d, X, n):
    """The trace is at most the nuclear norm."""
    return d.qed(by=nuclear_duality(eye(n), X))


@lemma("W: n x m, X: m x n", "norm(W) <= 1 => trace(W @ X) <= nuclear_norm(X)", unasked=False)
def nuclear_by_contraction(d, W, X):
    """The inner product with a contraction is at most the nuclear norm."""
    return d.qed(by=[nuclear_duality(W, X), nuclear_above_norms(X)])


def _by_duality(d, X):
    """The contraction at which the nuclear norm of X is attained, as a variable,
    and what turns a bound at it into one on X."""
    O = matrix_variable("O", X.columns, X.rows)

    def conclude(bound):
        attained = nuclear_attained(X)
        return d.qed(by=[d.use(bound.at(O=phase(X).T), by=[attained, laws.homogeneous(1, phase(X))]), attained])

    return O, conclude


@lemma("X: m x n, Y: m x n", "nuclear_norm(X + Y) <= nuclear_norm(X) + nuclear_norm(Y)")
def nuclear_triangle(d, X, Y):
    """The triangle inequality."""
    O, conclude = _by_duality(d, X + Y)
    with d.suppose(norm(O) <= 1):
        bound = d.have(
            trace(O @ (X + Y)) <= nuclear_norm(X) + nuclear_norm(Y),
            by=[d.use(nuclear_by_contraction(O, Z)) for Z in (X, Y)],
        )
    return conclude(bound)


@lemma("X: m x n, Y: n x p", "nuclear_norm(X @ Y) <= norm(X) * nuclear_norm(Y)", sees="nuclear_norm(X @ Y), norm(X)")
def nuclear_of_left_multiple(d, X, Y):
    """A left factor raises the nuclear norm at most by its own norm."""
    O, conclude = _by_duality(d, X @ Y)
    with d.suppose(norm(O) <= 1):
        small = d.use(nuclear_norm(Y) * d.have(norm(O @ X) <= norm(X), by=by_factors(O, X)), by=nuclear_above_norms(Y))
        bound = d.have(trace(O @ X @ Y) <= norm(X) * nuclear_norm(Y), by=[small, nuclear_duality(O @ X, Y)])
    return conclude(bound)


@lemma("X: m x n, Y: n x p", "nuclear_norm(X @ Y) <= nuclear_norm(X) * norm(Y)", sees="nuclear_norm(X @ Y), norm(Y)")
def nuclear_of_right_multiple(d, X, Y):
    """So does a right factor."""
    O, conclude = _by_duality(d, X @ Y)
    with d.suppose(norm(O) <= 1):
        small = d.use(nuclear_norm(X) * d.have(norm(Y @ O) <= norm(Y), by=by_factors(Y, O)), by=nuclear_above_norms(X))
        bound = d.have(trace(O @ X @ Y) <= nuclear_norm(X) * norm(Y), by=[small, nuclear_duality(Y @ O, X)])
    return conclude(bound)


@lemma("X: m x n, Y: n x p", "nuclear_norm(X @ Y) <= frobenius_norm(X) * frobenius_norm(Y)")
def nuclear_of_product(d, X, Y):
    """The nuclear norm of a product is at most the product of the Frobenius norms."""
    O, conclude = _by_duality(d, X @ Y)
    with d.suppose(norm(O) <= 1):
        small = frobenius_norm(Y) * d.have(
            frobenius_norm(O @ X) <= frobenius_norm(X), by=frobenius_of_left_multiple(O, X)
        )
        bound = d.have(
            trace(O @ X @ Y) <= frobenius_norm(X) * frobenius_norm(Y), by=[small, trace_below_frobenius(O @ X, Y)]
        )
    return conclude(bound)


@lemma("X: m x n", "nuclear_norm(X') == nuclear_norm(X)")
def nuclear_of_transpose(d, X):
    """A matrix and its transpose have the same nuclear norm."""
    sides = []
    for Y in X, X.T:
        attained = nuclear_attained(Y)
        sides.append(
            d.have(
                nuclear_norm(Y) <= nuclear_norm(Y.T),
                by=[attained, d.use(nuclear_by_contraction(phase(Y), Y.T), by=attained)],
            )
        )
    return d.qed(by=sides)


@lemma("c, X: m x n", "nuclear_norm(c * X) == abs(c) * nuclear_norm(X)")
def nuclear_homogeneous(d, c, X):
    """The nuclear norm is homogeneous."""
    S, sign = modulus(X), d.have(semidefinite(X.T @ X))
    scaled = d.use(abs(c) * d.have(semidefinite(S), by=sign))
    return d.qed(by=[d.use(singular_value_sum(c * X, abs(c) * S), by=[sign, scaled]), nuclear_as_trace(X)])


@lemma("X: m x n", "nuclear_norm(X) ** 2 <= rank(X) * frobenius_norm(X) ** 2 and nuclear_norm(X) <= rank(X) * norm(X)")
def nuclear_by_rank(d, X):
    """The nuclear norm is at most the Frobenius norm times the root of the rank, and the norm times the rank."""
    P = pinv(X) @ X
    product = d.have(nuclear_norm(X) <= frobenius_norm(X) * frobenius_norm(P), by=nuclear_of_product(X, P))
    size = d.have(frobenius_norm(P) ** 2 == rank(X), by=rank_of_projector(X))
    squares = d.have(
        nuclear_norm(X) ** 2 <= (frobenius_norm(X) * frobenius_norm(P)) ** 2, by=[product, nuclear_above_norms(X)]
    )
    first = d.have(nuclear_norm(X) ** 2 <= rank(X) * frobenius_norm(X) ** 2, by=[squares, size])
    whole = d.use(nuclear_of_semidefinite(P), by=d.use(projector_bounds(P)))
    return d.qed(
        by=[
            first,
            d.have(
                nuclear_norm(X) <= rank(X) * norm(X), by=[nuclear_of_left_multiple(X, P), whole, rank_of_projector(X)]
            ),
        ]
    )


@lemma("X: m x n", "frobenius_norm(X) ** 2 <= norm(X) * nuclear_norm(X)")
def frobenius_between(d, X):
    """The Frobenius norm is at most the geometric mean of the other two."""
    return d.qed(by=[nuclear_duality(X.T, X), laws.homogeneous(1, X)])


@lemma(
    "X: m x n, Y: m x n",
    """nuclear_norm(X - Y) <= nuclear_norm(X) + nuclear_norm(Y)
    and nuclear_norm(X) - nuclear_norm(Y) <= nuclear_norm(X - Y) and nuclear_norm(Y) - nuclear_norm(X)
    <= nuclear_norm(X - Y)""",
)
def nuclear_of_difference(d, X, Y):
    """The triangle inequality for a difference, both ways."""
    triangles = [nuclear_triangle(X, -Y), nuclear_triangle(X - Y, Y), nuclear_triangle(Y - X, X)]
    return d.qed(by=[*triangles, nuclear_homogeneous(-1, Y), nuclear_homogeneous(-1, X - Y)])


@lemma("X: m x n", "nuclear_norm(X) >= 0", sees="nuclear_norm(X)")
def nuclear_sign(d, X):
    """The nuclear norm is not negative."""
    return d.qed(by=nuclear_above_norms(X))


@lemma("X: m x n, Y: n x p", "2 * nuclear_norm(X @ Y) <= trace(X' @ X) + trace(Y' @ Y)")
def nuclear_by_energies(d, X, Y):
    """It is at most the mean energy of any two factors."""
    return d.qed(by=[nuclear_of_product(X, Y), d.use(twice_the_product(frobenius_norm(X), frobenius_norm(Y)))])


@lemma(
    "X: m x n, r",
    """rank(X) <= r => nuclear_norm(X) <= sqrt(r) * frobenius_norm(X) and nuclear_norm(X) ** 2
    <= r * frobenius_norm(X) ** 2
    and nuclear_norm(X) <= r * norm(X)""",
)
def nuclear_of_low_rank(d, X, r):
    """A bound on the rank makes it comparable to the other two norms."""
    low, size = d.have(rank(X) <= r), frobenius_norm(X)
    squares = d.have(nuclear_norm(X) ** 2 <= r * size**2, by=[nuclear_by_rank(X), d.use(size**2 * low)])
    root = d.use(below_by_squares(nuclear_norm(X), sqrt(r) * size), by=[squares, d.have(r >= 0)])
    return d.qed(by=[squares, root, nuclear_by_rank(X), norm(X) * low])


@lemma(
    "S: n x n, Y: n x n",
    f"""S == S' and {covariance("Y")} => 2 * trace(sqrtm(S @ Y @ S)) <= trace(S @ S) + trace(Y)
    and trace(sqrtm(S @ Y @ S)) ** 2 <= trace(S @ S) * trace(Y) and trace(sqrtm(Y) @ S) <= trace(sqrtm(S @ Y @ S))""",
    sees="trace(sqrtm(S @ Y @ S))",
)
def fidelity(d, S, Y):
    """The bounds behind the Bures and Wasserstein distance."""
    X = sqrtm(Y) @ S
    same = d.have(nuclear_norm(X) == trace(sqrtm(S @ Y @ S)), by=nuclear_as_trace(X))
    squares = d.use(
        squares_in_order(nuclear_norm(X), frobenius_norm(sqrtm(Y)) * frobenius_norm(S)),
        by=[nuclear_of_product(sqrtm(Y), S), nuclear_sign(X)],
    )
    return d.qed(by=[same, squares, nuclear_by_energies(sqrtm(Y), S), trace_below_nuclear(X)])


@lemma(
    "X: n x n",
    f"""X == X' => ({_PHASE})' @ X == sqrtm(X' @ X) and X @ ({_PHASE})' == sqrtm(X' @ X) and norm(({_PHASE})') <= 1
    and psd_leq(X, sqrtm(X' @ X)) and psd_leq(-X, sqrtm(X' @ X))""",
    unasked=False,
)
def sign_of_symmetric(d, X):
    """A symmetric matrix commutes with its sign, and lies within its modulus."""
    M, sign = modulus(X), gram_is_semidefinite(X)
    polar, commutes = d.use(polar_decomposition(X, M), by=sign), d.use(root_commutes(X.T @ X, X), by=sign)
    orders = [d.use(order_by_squares(Y, M), by=sign) for Y in (X, -X)]
    other = d.have(X @ phase(X).T == M, by=[polar, commutes, sign, d.use(pseudo_inverse_of_symmetric(M), by=sign)])
    return d.qed(by=[polar, other, *orders, laws.homogeneous(1, phase(X))])


@lemma(
    "S: n x n, T: n x n",
    f"{covariance('S')} and {covariance('T')} => frobenius_norm(S - T) ** 2 <= nuclear_norm(S @ S - T @ T)",
)
def powers_stormer(d, S, T, n):
    """Powers and Størmer's inequality."""
    D, M, O = (matrix_variable(name, n, n) for name in "DMO")
    with d.suppose(D == S - T, O @ D == M, D @ O == M, norm(O) <= 1, psd_leq(D, M), psd_leq(-D, M)):
        signs = [d.use(laws.trace_of_product(*pair)) for pair in ((S, M - D), (T, M + D))]
        inner = d.have(2 * trace(O @ (S @ S - T @ T)) == trace(O @ D @ (S + T)) + trace(D @ O @ (S + T)))
        bound = d.qed(by=[*signs, inner, d.use(nuclear_by_contraction(O, S @ S - T @ T))])
    return d.qed(by=d.use(bound.at(D=S - T, M=modulus(S - T), O=phase(S - T).T), by=d.use(sign_of_symmetric(S - T))))
