"""Orthogonal projectors and ranks. A rank is the trace of a projector, so its laws are sums of squares."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import by_factors, is_projector, projector
from lticheck.proofs.library.numbers import below_by_squares, minimum_by_cases
from lticheck.proofs.library.order import (
    congruence_of_order,
    definite_is_invertible,
    eig_min_of_gram,
    gram_by_norm,
    sigma_min_of_transpose,
    zero_by_trace,
)
from lticheck.proofs.library.traces import cauchy_schwarz
from lticheck.proofs.matrices import matrix_variable
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import rank_of_projector
from lticheck.quantities import eig_min, eye, inv, norm, pinv, psd_leq, rank, sigma_min, sqrt, trace
from lticheck.quantities.spectra import frobenius_norm
from lticheck.terms.language import number


@lemma("P: n x n", f"{projector('P')} => psd_leq(zeros(n, n), P) and psd_leq(P, eye(n)) and norm(P) <= 1")
def projector_bounds(d):
    """An orthogonal projector lies between 0 and the identity."""
    return d.qed()


@lemma(
    "P: n x n, Q: n x n",
    f"""{projector("P")} and {projector("Q")} and P @ Q == Q
    => trace(Q) <= trace(P) and (trace(P) <= trace(Q) => P == Q)""",
)
def projector_within(d, P, Q):
    """A projector on a part of another's range has a smaller trace, unless the two are equal."""
    gap = d.have(trace((P - Q).T @ (P - Q)) == trace(P) - trace(Q))
    with d.suppose(trace(P) <= trace(Q)):
        same = d.have(P == Q, by=d.use(zero_by_trace(P - Q), by=gap))
    return d.qed(by=[d.have(trace(Q) <= trace(P), by=d.have(trace((P - Q).T @ (P - Q)) >= 0)), same])


@lemma("P: n x n", f"{projector('P')} and trace(P) >= n => P == eye(n)", unasked=False)
def projector_on_everything(d, P, n):
    """The only projector of trace n is the identity."""
    return d.qed(by=d.use(zero_by_trace(eye(n) - P)))


@lemma("P: n x n, X: m x n", f"{projector('P')} and X @ P == X => rank(X) <= trace(P)", unasked=False)
def rank_below_projector(d, P, X):
    """A projector that keeps the rows has at least their rank."""
    return d.qed(by=[d.use(projector_within(P, pinv(X) @ X)), rank_of_projector(X)])


@lemma("X: m x n", "rank(X') == rank(X)")
def rank_of_transpose(d, X):
    """The rank of the rows is that of the columns."""
    below = [d.use(rank_below_projector(Y @ pinv(Y), Y.T)) for Y in (X, X.T)]
    return d.qed(by=[*below, rank_of_projector(X), rank_of_projector(X.T)])


@lemma("X: m x n, Y: n x p", "rank(X @ Y) <= rank(X) and rank(X @ Y) <= rank(Y)", sees="rank(X @ Y)")
def rank_of_product(d, X, Y):
    """A product has at most the rank of either factor."""
    right = d.have(rank(X @ Y) <= rank(Y), by=[d.use(rank_below_projector(pinv(Y) @ Y, X @ Y)), rank_of_projector(Y)])
    left = d.use(rank_below_projector(X @ pinv(X), (X @ Y).T))
    return d.qed(by=[right, left, rank_of_projector(X), rank_of_transpose(X @ Y)])


@lemma(
    "P: n x n, X: m x n",
    f"""{projector("P")} => pinv(X @ P) @ X @ P == (pinv(X @ P) @ X @ P)' and P @ pinv(X @ P) @ X @ P
    == pinv(X @ P) @ X @ P
    and X @ pinv(X @ P) @ X @ P == X @ P and trace(pinv(X @ P) @ X @ P) <= rank(X)""",
    unasked=False,
)
def rows_within_projector(d, P, X):
    """Within a projector's range, X vanishes outside a part whose dimension is at most its rank."""
    Q = pinv(X @ P) @ X @ P
    symmetric = d.have(Q == Q.T)
    inside = d.have(P @ Q == Q, by=d.have(Q @ P == Q))
    return d.qed(by=[symmetric, inside, d.have(X @ P @ Q == X @ P), rank_of_projector(X @ P), rank_of_product(X, P)])


@lemma("X: m x n, Y: m x n", "rank(X + Y) <= rank(X) + rank(Y)", sees="rank(X + Y)")
def rank_of_sum(d, X, Y, n):
    """The rank is subadditive."""
    P, Q = matrix_variable("P", n, n), matrix_variable("Q", n, n)
    with d.lemma(
        X.rows >= 1,
        n >= 1,
        is_projector(P),
        is_projector(Q),
        X @ P == X,
        (eye(n) - P) @ Q == Q,
        Y @ Q == Y @ (eye(n) - P),
    ):
        both = d.use(rank_below_projector(P + Q, X + Y))
    rows = pinv(X) @ X
    more = pinv(Y @ (eye(n) - rows)) @ Y @ (eye(n) - rows)
    within = d.use(rows_within_projector(eye(n) - rows, Y))
    return d.qed(by=[d.use(both.at(P=rows, Q=more), by=within), within, rank_of_projector(X)])


@lemma("P: n x n", f"{projector('P')} => rank(P) == trace(P)")
def rank_of_a_projector(d, P):
    """The rank of a projector is its trace."""
    above = d.use(projector_within(pinv(P) @ P, P))
    return d.qed(by=[d.use(rank_below_projector(P, P)), above, rank_of_projector(P)])


@lemma("X: m x n, Y: n x p", "rank(X) + rank(Y) <= rank(X @ Y) + n")
def sylvester_rank(d, X, Y, n):
    """Sylvester's inequality for the rank of a product."""
    rest = eye(n) - pinv(X) @ X
    parts = [rank_of_sum(pinv(X) @ X @ Y, rest @ Y), rank_of_product(pinv(X), X @ Y), rank_of_product(rest, Y)]
    return d.qed(by=[*parts, d.use(rank_of_a_projector(rest)), rank_of_projector(X)])


@lemma("X: m x n", "rank(X' @ X) == rank(X) and rank(X @ X') == rank(X)")
def rank_of_gram(d, X):
    """A Gram matrix has the rank of its factor."""
    inner = d.have(rank(X.T @ X) == rank(X), by=[rank_of_product(X.T, X), rank_of_product(pinv(X).T, X.T @ X)])
    outer = d.have(rank(X @ X.T) == rank(X), by=[rank_of_product(X, X.T), rank_of_product(X @ X.T, pinv(X).T)])
    return d.qed(by=[inner, outer])


@lemma(
    "X: m x n",
    "rank(X) >= n => pinv(X) @ X == eye(n) and sigma_min(X) > 0 and eig_min(X' @ X) > 0 and det(X' @ X) != 0",
)
def independent_columns(d, X, m, n):
    """With full column rank, the pseudo-inverse is a left inverse, and the Gram matrix is definite."""
    same = d.use(projector_within(eye(n), pinv(X) @ X))
    left = d.have(pinv(X) @ X == eye(n), by=[same, rank_of_projector(X)])
    positive = d.have(
        sigma_min(X) > 0, by=[d.use(laws.full_row_rank(X.T, pinv(X).T), by=left), sigma_min_of_transpose(X)]
    )
    gram = d.have(eig_min(X.T @ X) > 0, by=[d.use(eig_min_of_gram(X)), positive])
    return d.qed(by=[left, positive, gram, d.use(definite_is_invertible(X.T @ X), by=gram)])


@lemma(
    "X: m x n",
    "rank(X) >= m => X @ pinv(X) == eye(m) and sigma_min(X) > 0 and eig_min(X @ X') > 0 and det(X @ X') != 0",
)
def independent_rows(d, X, m):
    """With full row rank, the pseudo-inverse is a right inverse."""
    same = d.use(projector_within(eye(m), X @ pinv(X)))
    turned = d.use(independent_columns(X.T), by=rank_of_transpose(X))
    return d.qed(by=[d.have(X @ pinv(X) == eye(m), by=[same, rank_of_projector(X)]), turned, sigma_min_of_transpose(X)])


@lemma("X: n x n", "rank(X) >= n => det(X) != 0")
def full_rank_is_invertible(d, X):
    """A square matrix of full rank is invertible."""
    return d.qed(by=d.use(laws.right_inverse(X, pinv(X)), by=d.use(independent_rows(X))))


@lemma("X: m x n, Y: n x m", "Y @ X == eye(n) => rank(X) == n")
def rank_by_left_inverse(d, X, Y, n):
    """A matrix with a left inverse has full column rank."""
    return d.qed(by=[rank_of_product(Y, X), d.use(rank_of_a_projector(eye(n)))])


@lemma("X: n x n", "det(X) != 0 => rank(X) == n")
def rank_of_invertible(d, X):
    """An invertible matrix has full rank."""
    return d.qed(by=d.use(rank_by_left_inverse(X, inv(X))))


@lemma("X: m x n", "n <= m and sigma_min(X) > 0 => rank(X) == n")
def column_rank_by_sigma_min(d, X):
    """A tall matrix has full rank if its least singular value is positive."""
    gram = d.use(definite_is_invertible(X.T @ X), by=d.have(eig_min(X.T @ X) > 0, by=d.use(eig_min_of_gram(X))))
    return d.qed(by=[d.use(rank_of_invertible(X.T @ X), by=gram), rank_of_gram(X)])


@lemma("X: m x n", "m <= n and sigma_min(X) > 0 => rank(X) == m")
def row_rank_by_sigma_min(d, X):
    """So has a wide one."""
    return d.qed(by=[d.use(column_rank_by_sigma_min(X.T), by=sigma_min_of_transpose(X)), rank_of_transpose(X)])


@lemma("X: m x n", "frobenius_norm(X) ** 2 <= rank(X) * norm(X) ** 2")
def frobenius_by_rank(d, X, n):
    """The Frobenius norm is at most the norm times the root of the rank."""
    P = pinv(X) @ X
    inside = d.have(
        trace(P.T @ (norm(X) ** 2 * eye(n) - X.T @ X) @ P) >= 0,
        by=d.use(congruence_of_order(X.T @ X, norm(X) ** 2 * eye(n), P)),
    )
    return d.qed(by=[inside, rank_of_projector(X)])


@lemma("X: n x n", "trace(X) ** 2 <= rank(X) * trace(X' @ X)")
def trace_by_rank(d, X):
    """The square of the trace is at most the rank times the energy."""
    return d.qed(by=[cauchy_schwarz(pinv(X) @ X, X), rank_of_projector(X)])


@lemma("X: m x n", "rank(X) == trace(pinv(X) @ X)", sees="rank(X), pinv(X)")
def rank_as_trace(d, X):
    """The rank is the trace of the projector on the rows."""
    return d.qed(by=rank_of_projector(X))


@lemma("X: m x n, Y: m x n", "rank(X - Y) <= rank(X) + rank(Y)")
def rank_of_difference(d, X, Y, n):
    """The rank of a difference."""
    return d.qed(by=[rank_of_sum(X, -Y), rank_of_product(Y, -eye(n))])


@lemma("c, X: m x n", "rank(c * X) <= rank(X)", sees="rank(c * X)")
def rank_of_multiple(d, c, X, n):
    """That of a multiple."""
    return d.qed(by=rank_of_product(X, c * eye(n)))


@lemma(
    "X: m x n, r",
    "rank(X) <= r => frobenius_norm(X) ** 2 <= r * norm(X) ** 2 and frobenius_norm(X) <= sqrt(r) * norm(X)",
)
def frobenius_of_low_rank(d, X, r):
    """A bound on the rank makes the Frobenius norm comparable to the norm."""
    squares = d.have(
        frobenius_norm(X) ** 2 <= r * norm(X) ** 2, by=[frobenius_by_rank(X), norm(X) ** 2 * d.have(rank(X) <= r)]
    )
    sign = d.have(r >= 0)
    return d.qed(by=[squares, d.use(below_by_squares(frobenius_norm(X), sqrt(r) * norm(X)), by=[squares, sign])])


@lemma(
    "R: m x n, P: m x m, Q: n x n, c",
    f"""{projector("P")} and {projector("Q")} and trace(P) <= trace(Q) and P @ R == R and R @ Q == R and c > 0
    and psd_leq(c * Q, R' @ R) => psd_leq(c * P, R @ R')""",
    unasked=False,
)
def floor_turned(d, R, P, Q, c, m, n):
    """A map that is bounded below from one subspace into one that is no larger has a transpose that is too."""
    T, rows = pinv(R), pinv(R) @ R
    within = d.have(Q @ rows == rows, by=d.have(rows @ Q == rows))
    lost = d.have(c * (trace(Q) - trace(rows)) <= 0, by=[d.use(congruence_of_order(c * Q, R.T @ R, Q - rows)), within])
    onto = d.have(P == R @ T, by=[d.use(projector_within(P, R @ T)), d.have(trace(P) <= trace(R @ T), by=lost)])
    small = d.have(
        psd_leq(c * (T.T @ T), eye(m)),
        by=[
            d.use(congruence_of_order(c * Q, R.T @ R, T)),
            d.have(Q @ T == T, by=within),
            d.use(projector_bounds(R @ T)),
        ],
    )
    small = d.use(laws.least_bound(T, c, 1), by=small)
    other = d.have(
        psd_leq(c * (T @ T.T), eye(n)), by=[small, d.use(c * d.have(psd_leq(T @ T.T, norm(T) ** 2 * eye(n))))]
    )
    return d.qed(by=[d.use(congruence_of_order(c * (T @ T.T), eye(n), R.T), by=other), onto])


@lemma(
    "P: n x n, Q: n x n",
    f"{projector('P')} and {projector('Q')} and trace(P) <= trace(Q) => norm(P - Q @ P) <= norm(Q - P @ Q)",
)
def angle_between_equals(d, P, Q, n):
    """A subspace is no farther from a larger one than that is from it."""
    s, R = norm(Q - P @ Q), P @ Q
    c = 1 - s**2
    with d.suppose(c > 0):
        floor = d.have(psd_leq(c * Q, R.T @ R), by=d.use(congruence_of_order((Q - R).T @ (Q - R), s**2 * eye(n), Q)))
        turned = d.use(floor_turned(R, P, Q, c), by=floor)
        whole = d.use(s**2 * d.have(psd_leq(P, eye(n))))
        near = d.qed(by=d.use(laws.least_bound(P - Q @ P, 1, s**2), by=[turned, whole]))
    with d.suppose(c <= 0):
        small = [d.have(norm(Z) <= 1, by=d.use(projector_bounds(Z))) for Z in (eye(n) - Q, P)]
        far = d.qed(by=[d.have(norm(P - Q @ P) <= 1, by=[*small, *by_factors(eye(n) - Q, P)]), d.have(s >= 1)])
    return d.qed(by=[near, far])


@lemma(
    "P: n x n, Q: n x n",
    f"""{projector("P")} and {projector("Q")} and trace(P) == trace(Q) => norm(P - Q) <= norm(Q - P @ Q)""",
)
def distance_of_projectors(d, P, Q, n):
    """Projectors of one rank are as far apart as the sine of the largest angle between their ranges."""
    s, rest = norm(Q - P @ Q), eye(n) - Q
    other = d.have(norm(P @ rest) <= s, by=[d.use(angle_between_equals(P, Q)), laws.homogeneous(1, P @ rest)])
    sides = []
    for X, T in (Q - P @ Q, Q), (P @ rest, rest):
        sides.append(d.use(congruence_of_order(X.T @ X, s**2 * eye(n), T), by=d.use(gram_by_norm(X, s), by=other)))
    return d.qed(by=d.use(laws.least_bound(P - Q, 1, s**2), by=sides))


@lemma(
    "X: m x n, P: n x n, c",
    f"{projector('P')} and norm(X @ P) <= c and norm(X @ (eye(n) - P)) <= c => norm(X) <= sqrt(2) * c",
    unasked=False,
)
def norm_by_halves(d, X, P, c, n):
    """Bounds on a subspace and on its complement add up in squares."""
    grams = [d.use(gram_by_norm(X @ T, c)) for T in (P, eye(n) - P)]
    squares = d.have(
        norm(X) ** 2 <= 2 * c**2, by=[d.use(laws.least_bound(X.T, 1, 2 * c**2), by=grams), laws.homogeneous(1, X)]
    )
    return d.qed(by=d.use(below_by_squares(norm(X), sqrt(number(2)) * c), by=[squares, d.have(c >= 0)]))


@lemma("X: m x n", "rank(X) == minimum(m, n) => sigma_min(X) > 0")
def full_rank_floor(d, X, m, n):
    """Whatever the shape, full rank makes the least singular value positive."""
    cases = []
    for shape, law in (n <= m, independent_columns), (m <= n, independent_rows):
        with d.suppose(shape):
            cases.append(d.qed(by=d.use(law(X), by=minimum_by_cases(m, n))))
    return d.qed(by=cases)
