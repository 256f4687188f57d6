"""Norms, ranks and eigenvalues of block matrices and of slices."""

from lticheck.proofs import kernel
from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import BLOCKS, PARTS, by_factors, covariance
from lticheck.proofs.library.inverses import inverse_unique, norm_of_inverse
from lticheck.proofs.library.nuclear import (
    nuclear_above_norms,
    nuclear_as_trace,
    nuclear_by_energies,
    nuclear_of_product,
    nuclear_triangle,
)
from lticheck.proofs.library.numbers import below_by_squares, maximum_by_cases, minimum_of_signs, squares_in_order
from lticheck.proofs.library.order import (
    congruence_of_order,
    eig_max_least_bound,
    gram_by_norm,
    norm_by_grams,
    norm_of_gram,
    order_by_eig_min,
)
from lticheck.proofs.library.ranks import rank_of_product, rank_of_sum
from lticheck.proofs.library.traces import frobenius_of_left_multiple, frobenius_of_right_multiple
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import (
    block,
    eig_max,
    eig_min,
    eye,
    inv,
    maximum,
    minimum,
    norm,
    psd_leq,
    rank,
    sigma_min,
    sqrtm,
    zeros,
)
from lticheck.quantities.spectra import frobenius_norm, nuclear_norm
from lticheck.terms.tree import conjuncts

SYMMETRIC = "A == A' and C == B' and D == D'"
POSITIVE = f"psd_leq(zeros(m + n, m + n), {BLOCKS})"


def halves(m, n):
    """The first m columns of the identity, and the other n."""
    return block([[eye(m)], [zeros(n, m)]]), block([[zeros(m, n)], [eye(n)]])


@lemma(
    "X: m x n, Y: m x p",
    """norm(hstack(X, Y)) ** 2 == norm(X @ X' + Y @ Y') and norm(hstack(X, Y)) ** 2 <= norm(X) ** 2 + norm(Y) ** 2
    and norm(X) <= norm(hstack(X, Y)) and norm(Y) <= norm(hstack(X, Y)) and norm(hstack(X, Y)) <= norm(X) + norm(Y)""",
)
def norm_side_by_side(d, X, Y):
    """The norm of two blocks side by side lies between the larger norm and the root of the sum of the squares."""
    Z = block([X, Y])
    gram = d.have(norm(Z) ** 2 == norm(X @ X.T + Y @ Y.T), by=norm_of_gram(Z))
    above = d.have(
        norm(Z) ** 2 <= norm(X) ** 2 + norm(Y) ** 2,
        by=[gram, laws.triangle(X @ X.T, Y @ Y.T), norm_of_gram(X), norm_of_gram(Y)],
    )
    below = [
        d.have(norm(U) <= norm(Z), by=[d.use(norm_by_grams(U.T, Z.T)), laws.homogeneous(1, U), laws.homogeneous(1, Z)])
        for U in (X, Y)
    ]
    return d.qed(by=[gram, above, *below, d.use(below_by_squares(norm(Z), norm(X) + norm(Y)), by=above)])


@lemma(
    "X: m x n, Y: p x n",
    """norm(vstack(X, Y)) ** 2 == norm(X' @ X + Y' @ Y) and norm(vstack(X, Y)) ** 2 <= norm(X) ** 2 + norm(Y) ** 2
    and norm(X) <= norm(vstack(X, Y)) and norm(Y) <= norm(vstack(X, Y)) and norm(vstack(X, Y)) <= norm(X) + norm(Y)""",
)
def norm_stacked(d, X, Y):
    """So does that of two blocks one above the other."""
    Z = block([[X], [Y]])
    gram = d.have(norm(Z) ** 2 == norm(X.T @ X + Y.T @ Y), by=norm_of_gram(Z))
    above = d.have(
        norm(Z) ** 2 <= norm(X) ** 2 + norm(Y) ** 2,
        by=[gram, laws.triangle(X.T @ X, Y.T @ Y), norm_of_gram(X), norm_of_gram(Y)],
    )
    below = [d.use(norm_by_grams(U, Z)) for U in (X, Y)]
    return d.qed(by=[gram, above, *below, d.use(below_by_squares(norm(Z), norm(X) + norm(Y)), by=above)])


@lemma(
    "A: m x p, B: m x q, C: n x p, D: n x q",
    f"""norm({BLOCKS}) ** 2 <= norm(A) ** 2 + norm(B) ** 2 + norm(C) ** 2 + norm(D) ** 2
    and norm(A) <= norm({BLOCKS}) and norm(B) <= norm({BLOCKS}) and norm(C) <= norm({BLOCKS}) and norm(D)
    <= norm({BLOCKS})""",
)
def norm_of_blocks(d, A, B, C, D):
    """The same for four blocks."""
    return d.qed(by=[norm_stacked(block([A, B]), block([C, D])), norm_side_by_side(A, B), norm_side_by_side(C, D)])


@lemma(
    "A: m x p, B: m x q, C: n x p, D: n x q",
    f"norm({BLOCKS}) <= maximum(norm(A), norm(D)) + maximum(norm(B), norm(C))",
    sees=f"norm({BLOCKS})",
)
def norm_by_diagonals(d, A, B, C, D, m, n, p, q):
    """Each of the two diagonals has the norm of its larger block."""
    parts = []
    for X, Y, Z, (E, F) in (
        (A, D, block([[A, zeros(m, q)], [zeros(n, p), D]]), halves(p, q)),
        (B, C, block([[zeros(m, p), B], [C, zeros(n, q)]]), halves(p, q)[::-1]),
    ):
        c, orders = maximum(norm(X), norm(Y)), []
        for U, G in (X, E), (Y, F):
            small = d.have(psd_leq(U.T @ U, c**2 * eye(U.columns)), by=d.use(gram_by_norm(U, c)))
            orders.append(
                d.have(
                    psd_leq(G @ U.T @ U @ G.T, c**2 * (G @ G.T)),
                    by=d.use(congruence_of_order(U.T @ U, c**2 * eye(U.columns), G.T), by=small),
                )
            )
        parts.append((Z, d.use(below_by_squares(norm(Z), c), by=d.use(laws.least_bound(Z, 1, c**2), by=orders))))
    (first, small), (second, other) = parts
    return d.qed(by=[small, other, laws.triangle(first, second)])


@lemma(PARTS, f"{POSITIVE} => psd_leq(zeros(m, m), A) and psd_leq(zeros(n, n), D)")
def diagonal_blocks_semidefinite(d, A, B, C, D, m, n):
    """The diagonal blocks of a semidefinite matrix are semidefinite."""
    Z = block([[A, B], [C, D]])
    return d.qed(by=[d.use(congruence_of_order(0 * Z, Z, E)) for E in halves(m, n)])


@lemma(
    PARTS,
    f"""eig_min({BLOCKS}) <= eig_min(A) and eig_min({BLOCKS}) <= eig_min(D) and eig_max(A) <= eig_max({BLOCKS})
    and eig_max(D) <= eig_max({BLOCKS})""",
)
def eigenvalues_of_diagonal_blocks(d, A, B, C, D, m, n):
    """The eigenvalues of a diagonal block lie within the range of the whole's."""
    Z, bounds = block([[A, B], [C, D]]), []
    for X, E in zip((A, D), halves(m, n), strict=True):
        bounds.append(
            d.use(
                laws.greatest_eigenvalue_bound(X, eig_min(Z)),
                by=d.use(congruence_of_order(eig_min(Z) * eye(m + n), Z, E)),
            )
        )
        bounds.append(
            d.use(eig_max_least_bound(X, eig_max(Z)), by=d.use(congruence_of_order(Z, eig_max(Z) * eye(m + n), E)))
        )
    return d.qed(by=bounds)


@lemma(
    "Z: n x n, E: n x p, F: n x q",
    f"""{covariance("Z")} and E @ E' + F @ F' == eye(n)
    => norm(Z) <= norm(E' @ Z @ E) + norm(F' @ Z @ F)""",
    unasked=False,
)
def norm_by_compressions(d, Z, E, F):
    """The norm of a semidefinite matrix is at most the sum of those of its compressions to complementary subspaces."""
    S = sqrtm(Z)
    parts = [d.have(norm(S @ G @ G.T @ S) == norm(G.T @ Z @ G), by=norm_of_gram(S @ G)) for G in (E, F)]
    return d.qed(by=[*parts, laws.triangle(S @ E @ E.T @ S, S @ F @ F.T @ S)])


@lemma(PARTS, f"{SYMMETRIC} and {POSITIVE} => norm({BLOCKS}) <= norm(A) + norm(D)")
def norm_of_semidefinite_blocks(d, A, B, C, D, m, n):
    """So it is at most the sum of the norms of its diagonal blocks."""
    return d.qed(by=d.use(norm_by_compressions(block([[A, B], [C, D]]), *halves(m, n))))


@lemma(
    "Z: n x n, E: n x p, F: n x q",
    f"""{covariance("Z")} => norm(E' @ Z @ F) ** 2 <= norm(E' @ Z @ E) * norm(F' @ Z @ F)
    and nuclear_norm(E' @ Z @ F) ** 2 <= trace(E' @ Z @ E) * trace(F' @ Z @ F)""",
)
def cross_term(d, Z, E, F):
    """Cauchy and Schwarz's inequality for a semidefinite form, in the norm and in the nuclear norm."""
    U, V, X = sqrtm(Z) @ E, sqrtm(Z) @ F, E.T @ Z @ F
    spectral = d.have(norm(X) <= norm(U) * norm(V), by=by_factors(U.T, V))
    spectral = d.have(norm(X) ** 2 <= norm(U) ** 2 * norm(V) ** 2, by=spectral)
    spectral = d.have(d.target.args[0], by=[spectral, norm_of_gram(U), norm_of_gram(V)])
    nuclear = d.have(nuclear_norm(X) <= frobenius_norm(U.T) * frobenius_norm(V), by=nuclear_of_product(U.T, V))
    nuclear = d.use(
        squares_in_order(nuclear_norm(X), frobenius_norm(U.T) * frobenius_norm(V)), by=[nuclear, nuclear_above_norms(X)]
    )
    return d.qed(by=[spectral, d.have(d.target.args[1], by=nuclear)])


@lemma(
    PARTS,
    f"""{SYMMETRIC} and {POSITIVE} => norm(B) ** 2 <= norm(A) * norm(D)""",
    sees=BLOCKS,
)
def off_diagonal_block(d, A, B, C, D, m, n):
    """The off-diagonal block of a semidefinite matrix is at most the geometric mean of the diagonal ones."""
    return d.qed(by=d.use(cross_term(block([[A, B], [C, D]]), *halves(m, n))))


@lemma(
    "X: m x n, Y: m x p",
    "rank(hstack(X, Y)) <= rank(X) + rank(Y) and rank(X) <= rank(hstack(X, Y)) and rank(Y) <= rank(hstack(X, Y))",
)
def rank_side_by_side(d, X, Y, n, p):
    """The rank of two blocks side by side lies between the larger rank and the sum."""
    (E, F), Z = halves(n, p), block([X, Y])
    above = d.have(
        rank(Z) <= rank(X) + rank(Y),
        by=[rank_of_sum(X @ E.T, Y @ F.T), rank_of_product(X, E.T), rank_of_product(Y, F.T)],
    )
    return d.qed(by=[above, rank_of_product(Z, E), rank_of_product(Z, F)])


@lemma(
    "X: m x n, Y: p x n",
    "rank(vstack(X, Y)) <= rank(X) + rank(Y) and rank(X) <= rank(vstack(X, Y)) and rank(Y) <= rank(vstack(X, Y))",
)
def rank_stacked(d, X, Y, m, p):
    """So does that of two blocks one above the other."""
    (E, F), Z = halves(m, p), block([[X], [Y]])
    above = d.have(
        rank(Z) <= rank(X) + rank(Y), by=[rank_of_sum(E @ X, F @ Y), rank_of_product(E, X), rank_of_product(F, Y)]
    )
    return d.qed(by=[above, rank_of_product(E.T, Z), rank_of_product(F.T, Z)])


@lemma(PARTS, f"{POSITIVE} => psd_leq(zeros(m + n, m + n), vstack(hstack(A, -B), hstack(-C, D)))", unasked=False)
def off_diagonal_signs(d, A, B, C, D, m, n):
    """A semidefinite matrix stays so when its off-diagonal blocks change sign."""
    Z, (E, F) = block([[A, B], [C, D]]), halves(m, n)
    return d.qed(by=d.use(congruence_of_order(0 * Z, Z, E @ E.T - F @ F.T)))


@lemma(PARTS, f"{POSITIVE} => psd_leq({BLOCKS}, 2 * vstack(hstack(A, zeros(m, n)), hstack(zeros(n, m), D)))")
def twice_the_diagonal(d, A, B, C, D):
    """So it lies below twice its diagonal blocks."""
    return d.qed(by=d.use(off_diagonal_signs(A, B, C, D)))


@lemma(PARTS, f"{SYMMETRIC} and {POSITIVE} => nuclear_norm(B) ** 2 <= trace(A) * trace(D)")
def off_diagonal_nuclear(d, A, B, C, D, m, n):
    """The nuclear norm of the off-diagonal block is at most the geometric mean of the traces."""
    return d.qed(by=d.use(cross_term(block([[A, B], [C, D]]), *halves(m, n))))


@lemma(PARTS, f"{SYMMETRIC} and {POSITIVE} => 2 * nuclear_norm(B) <= trace(A) + trace(D)")
def nuclear_by_blocks(d, A, B, C, D, m, n):
    """The nuclear norm is the value of a semidefinite programme."""
    S, (E, F) = sqrtm(block([[A, B], [C, D]])), halves(m, n)
    return d.qed(by=nuclear_by_energies(E.T @ S, S @ F))


@lemma(
    "X: m x n, Y: p x n",
    """n <= m => sigma_min(X) ** 2 + eig_min(Y' @ Y) <= sigma_min(vstack(X, Y)) ** 2 and sigma_min(X)
    <= sigma_min(vstack(X, Y))""",
)
def sigma_min_stacked(d, X, Y):
    """More rows raise the least singular value of a tall matrix."""
    Z = block([[X], [Y]])
    squares = d.use(laws.greatest_singular_bound(Z, sigma_min(X) ** 2 + eig_min(Y.T @ Y)))
    sign = d.use(laws.greatest_eigenvalue_bound(Y.T @ Y, 0))
    return d.qed(by=[squares, d.use(below_by_squares(sigma_min(X), sigma_min(Z)), by=[squares, sign])])


@lemma("X: m x n, Y: m x p", "m <= n => sigma_min(X) <= sigma_min(hstack(X, Y))")
def sigma_min_side_by_side(d, X, Y):
    """More columns raise that of a wide one."""
    Z = block([X, Y])
    return d.qed(
        by=d.use(
            below_by_squares(sigma_min(X), sigma_min(Z)), by=d.use(laws.greatest_singular_bound(Z, sigma_min(X) ** 2))
        )
    )


def _by_inverse(d, Z, inverse, blocks):
    """The least singular value of Z, through the norm of its inverse."""
    known = d.use(inverse_unique(Z, inverse))
    small = d.have(norm(inv(Z)) <= blocks.statement.args[1], by=[known, blocks])
    return d.qed(by=[d.use(sigma_min(Z) * small), d.use(norm_of_inverse(Z), by=known)])


_UPPER, _LOWER = "vstack(hstack(A, B), hstack(zeros(n, m), D))", "vstack(hstack(A, zeros(m, n)), hstack(C, D))"


@lemma(
    "A: m x m, B: m x n, D: n x n",
    f"""det(A) != 0 and det(D) != 0
    => 1 <= sigma_min({_UPPER}) * (maximum(norm(inv(A)), norm(inv(D))) + norm(inv(A) @ B @ inv(D)))""",
    sees=f"sigma_min({_UPPER})",
)
def sigma_min_of_upper_blocks(d, A, B, D, m, n):
    """A floor under the least singular value of a block triangular matrix."""
    corner, nothing = inv(A) @ B @ inv(D), zeros(n, m)
    inverse = block([[inv(A), -corner], [nothing, inv(D)]])
    reasons = [
        norm_by_diagonals(inv(A), -corner, nothing, inv(D)),
        laws.homogeneous(-1, corner),
        maximum_by_cases(norm(-corner), norm(nothing)),
    ]
    bound = d.have(norm(inverse) <= maximum(norm(inv(A)), norm(inv(D))) + norm(corner), by=reasons)
    return _by_inverse(d, block([[A, B], [nothing, D]]), inverse, bound)


@lemma(
    "A: m x m, C: n x m, D: n x n",
    f"""det(A) != 0 and det(D) != 0
    => 1 <= sigma_min({_LOWER}) * (maximum(norm(inv(A)), norm(inv(D))) + norm(inv(D) @ C @ inv(A)))""",
    sees=f"sigma_min({_LOWER})",
)
def sigma_min_of_lower_blocks(d, A, C, D, m, n):
    """The same for the lower triangle."""
    corner, nothing = inv(D) @ C @ inv(A), zeros(m, n)
    inverse = block([[inv(A), nothing], [-corner, inv(D)]])
    reasons = [
        norm_by_diagonals(inv(A), nothing, -corner, inv(D)),
        laws.homogeneous(-1, corner),
        maximum_by_cases(norm(nothing), norm(-corner)),
    ]
    bound = d.have(norm(inverse) <= maximum(norm(inv(A)), norm(inv(D))) + norm(corner), by=reasons)
    return _by_inverse(d, block([[A, nothing], [C, D]]), inverse, bound)


_SHEARS = (
    "vstack(hstack(eye(m), K), hstack(zeros(n, m), eye(n)))",
    "vstack(hstack(eye(n), zeros(n, m)), hstack(K, eye(m)))",
)


def _of_shear(d, K, corners):
    Z, inverse = (block([corners(X)[:2], corners(X)[2:]]) for X in (K, -K))
    sizes = [d.have(norm(eye(size)) == 1) for size in (K.rows, K.columns)]
    reasons = [norm_by_diagonals(*corners(-K)), laws.homogeneous(-1, K), *sizes]
    maxima = [maximum_by_cases(*map(norm, corners(-K)[places])) for places in (slice(0, 4, 3), slice(1, 3))]
    return _by_inverse(d, Z, inverse, d.have(norm(inverse) <= 1 + norm(K), by=[*reasons, *maxima]))


@lemma("K: m x n", f"1 <= sigma_min({_SHEARS[0]}) * (1 + norm(K))", sees=f"sigma_min({_SHEARS[0]})")
def sigma_min_of_upper_shear(d, K, m, n):
    """A shear shrinks by at most 1 + ‖K‖."""
    return _of_shear(d, K, lambda X: (eye(m), X, zeros(n, m), eye(n)))


@lemma("K: m x n", f"1 <= sigma_min({_SHEARS[1]}) * (1 + norm(K))", sees=f"sigma_min({_SHEARS[1]})")
def sigma_min_of_lower_shear(d, K, m, n):
    """So does its transpose."""
    return _of_shear(d, K, lambda X: (eye(n), zeros(n, m), X, eye(m)))


@lemma(
    "X: m x n, a: integer, b: integer, c: integer, e: integer",
    """0 <= a < b <= m and 0 <= c < e <= n
    => slice(X, a, b, c, e) == injection(m, b - a, a)' @ X @ injection(n, e - c, c)""",
    sees="slice(X, a, b, c, e)",
)
def slice_as_product(d):
    """A submatrix is a product with columns of the identity."""
    return kernel.deduce(d.assumptions, d.target, [])


@lemma(
    "m: integer, n: integer, p: integer",
    """1 <= n and 0 <= p and p + n <= m => injection(m, n, p)' @ injection(m, n, p) == eye(n)
    and psd_leq(injection(m, n, p) @ injection(m, n, p)', eye(m)) and norm(injection(m, n, p)) <= 1""",
    unasked=False,
)
def injection_orthonormal(d):
    """Those columns are orthonormal."""
    return d.qed(by=kernel.deduce(d.assumptions, next(conjuncts(d.target)), []))


@lemma(
    "X: m x n, a: integer, b: integer, c: integer, e: integer",
    """0 <= a < b <= m and 0 <= c < e <= n
    => norm(slice(X, a, b, c, e)) <= norm(X) and frobenius_norm(slice(X, a, b, c, e)) <= frobenius_norm(X)""",
)
def norm_of_slice(d, X, a, b, c, e, m, n):
    """A submatrix has no larger norm."""
    product = d.use(slice_as_product(X, a, b, c, e))
    E, F = product.statement.args[1].args[0].args[0].args[0], product.statement.args[1].args[1]
    small = [d.have(norm(G) <= 1, by=d.use(injection_orthonormal(*G.args))) for G in (E, F)]
    left = d.have(
        frobenius_norm(E.T @ X) <= frobenius_norm(X),
        by=[frobenius_of_left_multiple(E.T, X), laws.homogeneous(1, E), *small],
    )
    return d.qed(by=[product, *small, *by_factors(E.T, X, F), left, frobenius_of_right_multiple(E.T @ X, F)])


@lemma(
    "X: n x n, a: integer, b: integer",
    "0 <= a < b <= n => eig_min(X) <= eig_min(slice(X, a, b, a, b)) and eig_max(slice(X, a, b, a, b)) <= eig_max(X)",
)
def eigenvalues_of_slice(d, X, a, b, n):
    """A principal submatrix has its eigenvalues within the range of the whole's."""
    product = d.use(slice_as_product(X, a, b, a, b))
    Y, E = product.statement.args[0], product.statement.args[1].args[1]
    known = [product, d.use(injection_orthonormal(*E.args))]
    low = d.use(
        laws.greatest_eigenvalue_bound(Y, eig_min(X)),
        by=[*known, d.use(congruence_of_order(eig_min(X) * eye(n), X, E))],
    )
    return d.qed(
        by=[
            low,
            d.use(
                eig_max_least_bound(Y, eig_max(X)), by=[*known, d.use(congruence_of_order(X, eig_max(X) * eye(n), E))]
            ),
        ]
    )


@lemma(
    PARTS,
    f"C == B' => minimum(eig_min(A), eig_min(D)) - norm(B) <= eig_min({BLOCKS})",
    sees=f"eig_min({BLOCKS}), norm(B); eig_min({BLOCKS}), norm(C)",
)
def eig_min_by_blocks(d, A, B, C, D, m, n):
    """The off-diagonal blocks lower the least eigenvalue by at most their norm."""
    low, corners = minimum(eig_min(A), eig_min(D)), (zeros(m, m), B, C, zeros(n, n))
    off = block([corners[:2], corners[2:]])
    small = d.have(
        norm(off) <= norm(B),
        by=[
            norm_by_diagonals(*corners),
            laws.homogeneous(1, B),
            maximum_by_cases(norm(B), norm(C)),
            maximum_by_cases(norm(corners[0]), norm(corners[3])),
        ],
    )
    orders = [
        d.use(congruence_of_order(low * eye(X.rows), X, E.T), by=d.use(order_by_eig_min(X, low)))
        for X, E in zip((A, D), halves(m, n), strict=True)
    ]
    orders.append(d.have(psd_leq(-off, norm(B) * eye(m + n)), by=small))
    return d.qed(by=d.use(laws.greatest_eigenvalue_bound(block([[A, B], [C, D]]), low - norm(B)), by=orders))


_CLOSED = "vstack(hstack(P, P @ K'), hstack(K @ P, D))"


@lemma(
    "P: m x m, K: n x m, D: n x n",
    f"""P == P' and eig_min(P) >= 0 and psd_leq(K @ P @ K', D)
    => minimum(eig_min(P), eig_min(D - K @ P @ K')) <= eig_min({_CLOSED}) * (1 + norm(K)) ** 2""",
    sees=f"eig_min({_CLOSED})",
)
def eig_min_under_feedback(d, P, K, D, m, n):
    """The joint covariance of a state and of the input that a gain and some noise make from it has a floor."""
    W, Z = D - K @ P @ K.T, block([[P, P @ K.T], [K @ P, D]])
    low, T, (E, F) = minimum(eig_min(P), eig_min(W)), block([[eye(m), zeros(m, n)], [K, eye(n)]]), halves(m, n)
    sign = d.have(
        low >= 0, by=d.use(minimum_of_signs(eig_min(P), eig_min(W)), by=d.use(laws.greatest_eigenvalue_bound(W, 0)))
    )
    orders = [
        d.use(congruence_of_order(low * eye(X.rows), X, (T @ G).T), by=d.use(order_by_eig_min(X, low)))
        for X, G in ((P, E), (W, F))
    ]
    spread = d.use(low * d.have(psd_leq(sigma_min(T) ** 2 * eye(m + n), T @ T.T)), by=sign)
    floor = d.use(laws.greatest_eigenvalue_bound(Z, low * sigma_min(T) ** 2), by=[*orders, spread])
    shear = d.use(squares_in_order(1, sigma_min(T) * (1 + norm(K))), by=sigma_min_of_lower_shear(K))
    return d.qed(by=[d.use((1 + norm(K)) ** 2 * floor), d.use(low * shear, by=sign)])


@lemma(
    "X: n x n, Y: n x n",
    f"{covariance('X')} and {covariance('Y')} => trace(sqrtm(X + Y)) <= trace(sqrtm(X)) + trace(sqrtm(Y))",
)
def trace_of_root_subadditive(d, X, Y, n):
    """The trace of the root is subadditive."""
    U, V = (E @ sqrtm(Z) for E, Z in zip(halves(n, n), (X, Y), strict=True))
    return d.qed(by=[nuclear_triangle(U, V), *map(nuclear_as_trace, (U, V, U + V))])
