"""Inequalities for the determinants of definite matrices, and for their logarithms."""

from lticheck.proofs.definitions import unfolded
from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import BLOCKS, PARTS, covariance, definite, semidefinite
from lticheck.proofs.library.blocks import diagonal_blocks_semidefinite, eigenvalues_of_diagonal_blocks
from lticheck.proofs.library.determinants import (
    det_by_schur,
    det_of_identity,
    det_of_inverse,
    det_of_multiple,
    det_of_product,
    det_of_transpose,
    det_of_update,
)
from lticheck.proofs.library.eigenvalues import trace_as_sum
from lticheck.proofs.library.inverses import (
    inverse_is_definite,
    inverse_of_inverse,
    inverse_of_multiple,
    inverse_reverses_order,
    mean_is_definite,
    norm_of_definite_inverse,
    trace_of_inverse_product,
)
from lticheck.proofs.library.nuclear import nuclear_duality, nuclear_of_low_rank
from lticheck.proofs.library.numbers import (
    below_by_logs,
    below_by_squares,
    exp_of_log,
    log_monotone,
    log_of_power,
    log_of_product,
    log_of_quotient,
    logs_below_sum,
    power_below_base,
    product_above_sum,
)
from lticheck.proofs.library.order import (
    congruence_of_order,
    definite_above,
    definite_is_invertible,
    eig_min_monotone,
    eig_min_of_sum,
    eigenvalue_range,
    gram_is_semidefinite,
)
from lticheck.proofs.library.roots import root_of_definite
from lticheck.proofs.library.schur_complements import eig_min_of_schur_complement
from lticheck.proofs.library.traces import trace_by_norm
from lticheck.proofs.textbook import norms as laws
from lticheck.proofs.textbook.linear_algebra import determinant_eigenvalues
from lticheck.quantities import (
    E,
    block,
    det,
    eig_max,
    eig_min,
    exp,
    eye,
    inv,
    log,
    logdet,
    norm,
    psd_leq,
    sigma_min,
    sqrtm,
    trace,
)
from lticheck.quantities.spectra import eigenvalue, nuclear_norm
from lticheck.terms.language import integer_variables, number, real_variables, total


@lemma("X: n x n", "logdet(X) == log(det(X))", sees="logdet(X); log(det(X))")
def logdet_meaning(d, X):
    """The logarithm of the determinant."""
    return d.qed(by=unfolded(logdet(X)))


@lemma(
    "X: n x n",
    f"{definite('X')} => det(X) > 0 and logdet(X) == sum(i -> log(eigenvalue(X, i)), 0, n - 1)",
    unasked=False,
)
def logdet_as_sum(d, X, n):
    """It is the sum of the logarithms of the eigenvalues."""
    i = integer_variables("i")
    with d.suppose(0 <= i, i <= n - 1):
        positive = d.have(eigenvalue(X, i) > 0)
        power = d.have(eigenvalue(X, i) == E ** log(eigenvalue(X, i)), by=positive)
    product = d.use(determinant_eigenvalues(X, E, lambda i: log(eigenvalue(X, i))), by=d.for_all(power, i))
    return d.qed(
        by=[
            product,
            logdet_meaning(X),
            d.use(log_of_power(E, total(lambda i: log(eigenvalue(X, i)), 0, n - 1))),
            d.have(log(E + 0 * n) == 1),
        ]
    )


@lemma("X: n x n", f"{definite('X')} => det(X) > 0")
def det_is_positive(d, X):
    """A definite matrix has a positive determinant."""
    return d.qed(by=d.use(logdet_as_sum(X)))


@lemma("X: n x n", f"{covariance('X')} => det(X) >= 0")
def det_is_not_negative(d, X):
    """That of a semidefinite matrix is not negative."""
    return d.qed(by=det_of_product(sqrtm(X), sqrtm(X)))


@lemma("X: n x n", f"{definite('X')} => logdet(X) <= trace(X) - n")
def logdet_below_trace(d, X, n):
    """The log-determinant lies below its tangent at the identity."""
    i = integer_variables("i")
    with d.suppose(0 <= i, i <= n - 1):
        positive = d.have(eigenvalue(X, i) > 0)
    sums = d.use(logs_below_sum(lambda i: eigenvalue(X, i), n), by=d.for_all(positive, i))
    return d.qed(by=[sums, d.use(logdet_as_sum(X)), d.use(trace_as_sum(X))])


@lemma("X: n x n", f"{covariance('X')} => 1 + trace(X) <= det(eye(n) + X)")
def det_above_trace(d, X, n):
    """The determinant of I + X is at least its first two terms."""
    i, Y = integer_variables("i"), eye(n) + X
    floor = d.use(laws.greatest_eigenvalue_bound(Y, 1))
    with d.suppose(0 <= i, i <= n - 1):
        large = d.have(eigenvalue(Y, i) >= 1, by=floor)
    sums = d.use(product_above_sum(lambda i: eigenvalue(Y, i), n), by=d.for_all(large, i))
    logs = d.use(logdet_as_sum(Y), by=floor)
    product = d.have(
        exp(total(lambda i: log(eigenvalue(Y, i)), 0, n - 1)) == det(Y),
        by=[logs, logdet_meaning(Y), d.use(exp_of_log(det(Y)), by=logs)],
    )
    return d.qed(by=[sums, product, d.use(trace_as_sum(Y))])


@lemma(
    "X: n x n, Y: n x n",
    f"""{definite("X")} => det(inv(sqrtm(X)) @ Y @ inv(sqrtm(X))) * det(X) == det(Y)
    and trace(inv(sqrtm(X)) @ Y @ inv(sqrtm(X))) == trace(inv(X) @ Y) and inv(sqrtm(X)) == inv(sqrtm(X))'
    and inv(sqrtm(X)) @ X @ inv(sqrtm(X)) == eye(n) and sqrtm(X) @ inv(sqrtm(X)) == eye(n)""",
    unasked=False,
)
def whitening(d, X, Y):
    """In the coordinates in which X is the identity, Y has the determinant and the trace of X⁻¹Y."""
    T, known = inv(sqrtm(X)), d.use(root_of_definite(X))
    products = [
        det_of_product(T @ Y, T),
        det_of_product(T, Y),
        det_of_product(sqrtm(X), sqrtm(X)),
        d.use(det_of_inverse(sqrtm(X)), by=known),
    ]
    return d.qed(by=[known, *products])


@lemma("X: n x n, Y: n x n", f"{definite('X')} and {covariance('Y')} => det(X) * (1 + trace(inv(X) @ Y)) <= det(X + Y)")
def det_above_tangent(d, X, Y, n):
    """A semidefinite update raises the determinant by at least its first-order term."""
    T, white = inv(sqrtm(X)), [d.use(whitening(X, Z)) for Z in (Y, X + Y)]
    sign = d.have(semidefinite(T @ Y @ T), by=[d.use(congruence_of_order(0 * Y, Y, T)), white[0]])
    above = d.use(det(X) * d.use(det_above_trace(T @ Y @ T), by=[sign, white[0]]), by=d.use(det_is_positive(X)))
    return d.qed(by=[above, *white])


@lemma(
    "X: n x n, Y: n x n",
    f"{definite('X')} and {covariance('Y')} => psd_leq(Y, trace(inv(X) @ Y) * X) and trace(inv(X) @ Y) >= 0",
)
def below_relative_trace(d, X, Y, n):
    """A semidefinite matrix lies below X times its trace relative to X."""
    S, T, white, sign = sqrtm(X), inv(sqrtm(X)), d.use(whitening(X, Y)), d.have(semidefinite(X))
    inner = d.have(semidefinite(T @ Y @ T), by=[d.use(congruence_of_order(0 * Y, Y, T)), white])
    below = d.use(laws.semidefinite_spectrum(T @ Y @ T), by=[inner, white])
    back = d.use(congruence_of_order(T @ Y @ T, trace(T @ Y @ T) * eye(n), S), by=below)
    return d.qed(by=[back, white, sign, d.have(trace(T @ Y @ T) >= 0, by=inner)])


@lemma("X: n x n, Y: n x n", f"{definite('X')} and Y == Y' and psd_leq(X, Y) => psd_leq(det(X) * Y, det(Y) * X)")
def growth_below_det_ratio(d, X, Y):
    """A matrix grows in no direction by more than its determinant does."""
    positive, growth = d.use(det_is_positive(X)), trace(inv(X) @ (Y - X))
    below = d.use(det(X) * d.have(psd_leq(Y - X, growth * X), by=d.use(below_relative_trace(X, Y - X))), by=positive)
    room = d.use((det(Y) - det(X) * (1 + growth)) * d.have(semidefinite(X)), by=d.use(det_above_tangent(X, Y - X)))
    return d.qed(by=[below, room])


@lemma("X: n x n, Y: n x n", f"{covariance('X')} and Y == Y' and psd_leq(X, Y) => det(X) <= det(Y)")
def det_monotone(d, X, Y):
    """The determinant grows with the matrix."""
    with d.suppose(det(X) != 0):
        low = d.have(eig_min(X) > 0, by=d.use(laws.semidefinite_spectrum(X)))
        reasons = [d.use(law(X, Y - X), by=low) for law in (det_above_tangent, below_relative_trace)]
        usual = d.qed(by=[*reasons, d.use(det_is_positive(X), by=low)])
    with d.suppose(det(X) == 0):
        singular = d.qed(by=d.use(det_is_not_negative(Y)))
    return d.qed(by=[usual, singular])


@lemma("X: n x n, Y: n x n", f"{definite('X')} and Y == Y' and psd_leq(X, Y) => logdet(X) <= logdet(Y)")
def logdet_monotone(d, X, Y):
    """So does its logarithm."""
    order = d.use(log_monotone(det(X), det(Y)), by=[d.use(det_is_positive(X)), d.use(det_monotone(X, Y))])
    return d.qed(by=[order, logdet_meaning(X), logdet_meaning(Y)])


@lemma("X: n x n, T: n x n", f"{definite('X')} and det(T) != 0 => eig_min(T' @ X @ T) > 0")
def definite_by_congruence(d, X, T):
    """An invertible change of variables keeps a matrix definite."""
    products = [det_of_product(T.T @ X, T), det_of_product(T.T, X), det_of_transpose(T), d.use(det_is_positive(X))]
    invertible = d.have(det(T.T @ X @ T) > 0, by=[*products, d.have(det(T) ** 2 > 0)])
    sign = d.use(congruence_of_order(0 * X, X, T))
    return d.qed(
        by=[d.use(laws.semidefinite_spectrum(T.T @ X @ T), by=sign), d.have(det(T.T @ X @ T) != 0, by=invertible)]
    )


@lemma(
    "X: n x n, Y: n x n, Z: n x n",
    "det(X) > 0 and det(Y) > 0 and det(Z) == det(X) * det(Y) => logdet(Z) == logdet(X) + logdet(Y)",
    unasked=False,
)
def logdet_by_factors(d, X, Y, Z):
    """The logarithm turns a product of determinants into a sum."""
    return d.qed(by=[d.use(log_of_product(det(X), det(Y))), *map(logdet_meaning, (X, Y, Z))])


@lemma(
    "X: n x n, Y: n x n",
    f"{definite('X')} and {definite('Y')} => logdet(Y) <= logdet(X) + trace(inv(X) @ Y) - n",
    sees="logdet(X), logdet(Y), inv(X)",
)
def logdet_tangent(d, X, Y):
    """The log-determinant lies below each of its tangents."""
    T, white = inv(sqrtm(X)), d.use(whitening(X, Y))
    invertible = d.use(inverse_of_inverse(sqrtm(X)), by=d.use(root_of_definite(X)))
    W = T @ Y @ T
    low = d.have((W == W.T) & (eig_min(W) > 0), by=[d.use(definite_by_congruence(Y, T), by=invertible), white])
    logs = d.use(logdet_by_factors(W, X, Y), by=[white, d.use(det_is_positive(W), by=low), d.use(det_is_positive(X))])
    return d.qed(by=[logs, d.use(logdet_below_trace(W), by=low), white])


@lemma("c, X: n x n", f"c > 0 and {definite('X')} => eig_min(c * X) > 0 and logdet(c * X) == n * log(c) + logdet(X)")
def logdet_of_multiple(d, c, X, n):
    """The log-determinant of a multiple."""
    floor = d.use(laws.greatest_eigenvalue_bound(c * X, c * eig_min(X)), by=c * d.have(psd_leq(eig_min(X) * eye(n), X)))
    logs = [d.use(log_of_product(c**n, det(X)), by=d.use(det_is_positive(X))), d.use(log_of_power(c, n))]
    return d.qed(by=[floor, *logs, det_of_multiple(c, X), logdet_meaning(X), logdet_meaning(c * X)])


@lemma(
    "c, n: integer",
    "c > 0 and n >= 1 => eig_min(c * eye(n)) > 0 and logdet(c * eye(n)) == n * log(c) and det(c * eye(n)) == c ** n",
)
def logdet_of_scalar(d, c, n):
    """That of a multiple of the identity."""
    power = d.have(det(c * eye(n)) == c**n, by=[det_of_multiple(c, eye(n)), det_of_identity(n)])
    floor = d.use(laws.greatest_eigenvalue_bound(c * eye(n), c))
    return d.qed(by=[power, floor, d.use(log_of_power(c, n)), logdet_meaning(c * eye(n))])


@lemma("X: n x n", f"{definite('X')} => logdet(inv(X)) == -logdet(X)")
def logdet_of_inverse(d, X, n):
    """That of the inverse."""
    known = d.use(inverse_is_definite(X))
    signs = [d.use(det_is_positive(Z), by=known) for Z in (X, inv(X))]
    logs = d.use(log_of_product(det(inv(X)), det(X)), by=signs)
    return d.qed(
        by=[
            logs,
            d.use(det_of_inverse(X), by=known),
            d.have(log(number(1)) == 0),
            logdet_meaning(X),
            logdet_meaning(inv(X)),
        ]
    )


@lemma("X: n x n, c", f"{definite('X')} and trace(X) <= n * c => logdet(X) <= n * log(c)")
def logdet_by_trace(d, X, c, n):
    """The geometric mean of the eigenvalues is at most their arithmetic mean."""
    positive = d.have(c > 0, by=d.have(n * c > 0, by=eigenvalue_range(X)))
    scaled = d.use(logdet_of_multiple(1 / c, X), by=positive)
    tangent = d.use(logdet_below_trace(1 / c * X), by=scaled)
    mean = d.use(1 / c * d.have(trace(X) <= n * c), by=positive)
    return d.qed(by=[scaled, tangent, mean, positive, d.have(log(1 / c) == -log(c), by=positive)])


@lemma("X: n x n, c", f"{covariance('X')} and trace(X) <= n * c => det(X) <= c ** n")
def det_by_trace(d, X, c, n):
    """The same without logarithms."""
    with d.suppose(det(X) != 0):
        low = d.have(eig_min(X) > 0, by=d.use(laws.semidefinite_spectrum(X)))
        positive = d.have(c > 0, by=d.have(n * c > 0, by=[low, eigenvalue_range(X)]))
        logs = [d.use(logdet_by_trace(X, c), by=low), logdet_meaning(X), d.use(log_of_power(c, n), by=positive)]
        usual = d.use(below_by_logs(det(X), c**n), by=[*logs, positive, d.use(det_is_positive(X), by=low)])
    with d.suppose(det(X) == 0):
        singular = d.qed(by=d.have(c >= 0, by=d.have(n * c >= 0, by=d.have(trace(X) >= 0))))
    return d.qed(by=[usual, singular])


@lemma("X: n x n, c", "X == X' and c > 0 and psd_leq(c * eye(n), X) => n * log(c) <= logdet(X) and c ** n <= det(X)")
def det_by_floor(d, X, c, n):
    """A floor under the eigenvalues gives one under the determinant."""
    scalar = d.use(logdet_of_scalar(c, n))
    return d.qed(by=[scalar, d.use(logdet_monotone(c * eye(n), X), by=scalar), d.use(det_monotone(c * eye(n), X))])


@lemma(
    "X: n x n, Y: n x n, t",
    f"""{definite("X")} and {definite("Y")} and 0 <= t <= 1
    => t * logdet(X) + (1 - t) * logdet(Y) <= logdet(t * X + (1 - t) * Y)""",
)
def logdet_concave(d, X, Y, t, n):
    """The log-determinant is concave."""
    Z, low = t * X + (1 - t) * Y, d.use(mean_is_definite(X, Y, t))
    whole = d.use(trace_of_inverse_product(Z), by=d.use(definite_is_invertible(Z), by=low))
    tangents = [d.use(w * d.use(logdet_tangent(Z, U), by=low)) for w, U in ((t, X), (1 - t, Y))]
    return d.qed(by=[*tangents, whole])


@lemma(
    "V: n x n, X: n x m",
    f"""{definite("V")} => eig_min(eye(m) + X' @ inv(V) @ X) >= 1
    and logdet(V + X @ X') == logdet(V) + logdet(eye(m) + X' @ inv(V) @ X)""",
)
def logdet_of_update(d, V, X, m):
    """The gain in log-determinant from new data."""
    known, W = d.use(inverse_is_definite(V)), eye(m) + X.T @ inv(V) @ X
    sign = d.use(congruence_of_order(0 * V, inv(V), X), by=known)
    low = d.use(laws.greatest_eigenvalue_bound(W, 1), by=sign)
    logs = d.use(
        log_of_product(det(V), det(W)), by=[d.use(det_is_positive(V)), d.use(det_is_positive(W), by=[low, known])]
    )
    return d.qed(by=[low, logs, d.use(det_of_update(V, X, X.T), by=known), *map(logdet_meaning, (V, W, V + X @ X.T))])


@lemma(
    "X: n x n, Y: n x n",
    f"{definite('X')} and Y == Y' and psd_leq(X, Y) => log(1 + trace(inv(X) @ (Y - X))) <= logdet(Y) - logdet(X)",
    sees="logdet(X), logdet(Y), inv(X)",
)
def logdet_gain(d, X, Y):
    """That gain is at least the logarithm of one plus the leverage."""
    factor, positive = 1 + trace(inv(X) @ (Y - X)), d.use(det_is_positive(X))
    signs = [positive, d.have(factor > 0, by=d.use(below_relative_trace(X, Y - X)))]
    order = d.use(log_monotone(det(X) * factor, det(Y)), by=[d.use(det_above_tangent(X, Y - X)), *signs])
    return d.qed(by=[order, d.use(log_of_product(det(X), factor), by=signs), logdet_meaning(X), logdet_meaning(Y)])


@lemma(
    PARTS,
    f"""A == A' and C == B' and D == D' and eig_min({BLOCKS}) > 0
    => det({BLOCKS}) <= det(A) * det(D) and logdet({BLOCKS}) <= logdet(A) + logdet(D)""",
)
def fischer(d, A, B, C, D):
    """Fischer's inequality."""
    Z, S = block([[A, B], [C, D]]), D - C @ inv(A) @ B
    low = d.have((eig_min(A) > 0) & (eig_min(D) > 0), by=eigenvalues_of_diagonal_blocks(A, B, C, D))
    known, signs = d.use(inverse_is_definite(A), by=low), [d.use(det_is_positive(U), by=low) for U in (A, D, Z)]
    rest = d.have(eig_min(S) > 0, by=d.use(eig_min_of_schur_complement(A, B, C, D), by=known))
    smaller = d.use(
        det_monotone(S, D),
        by=[known, d.have(semidefinite(S), by=rest), d.use(congruence_of_order(0 * A, inv(A), B), by=known)],
    )
    product = d.have(
        det(Z) <= det(A) * det(D), by=[d.use(det(A) * smaller, by=signs), d.use(det_by_schur(A, B, C, D), by=known)]
    )
    logs = [
        d.use(log_monotone(det(Z), det(A) * det(D)), by=[product, *signs]),
        d.use(log_of_product(det(A), det(D)), by=signs),
    ]
    return d.qed(by=[product, *logs, *map(logdet_meaning, (A, D, Z))])


@lemma(
    PARTS,
    f"A == A' and C == B' and D == D' and psd_leq(zeros(m + n, m + n), {BLOCKS}) => det({BLOCKS}) <= det(A) * det(D)",
)
def fischer_semidefinite(d, A, B, C, D):
    """It also holds for a singular matrix."""
    Z = block([[A, B], [C, D]])
    with d.suppose(det(Z) != 0):
        usual = d.qed(by=d.use(fischer(A, B, C, D), by=d.use(laws.semidefinite_spectrum(Z))))
    with d.suppose(det(Z) == 0):
        blocks = d.use(diagonal_blocks_semidefinite(A, B, C, D))
        singular = d.qed(by=[d.use(det_is_not_negative(X), by=blocks) for X in (A, D)])
    return d.qed(by=[usual, singular])


@lemma(
    "X: n x n, Y: n x n, c",
    f"""{definite("X")} and {definite("Y")} and c > 0 and trace(inv(X) @ Y) <= n * c
    => logdet(Y) - logdet(X) <= n * log(c)""",
)
def logdet_ratio_by_trace(d, X, Y, c, n):
    """The same bound for a ratio of determinants."""
    scaled = d.use(logdet_of_multiple(1 / c, Y))
    mean = d.use(1 / c * d.have(trace(inv(X) @ Y) <= n * c))
    return d.qed(by=[scaled, d.use(logdet_tangent(X, 1 / c * Y), by=scaled), mean, d.have(log(1 / c) == -log(c))])


@lemma(
    "X: n x n, Y: n x n, c",
    f"{definite('X')} and {definite('Y')} and c > 0 and psd_leq(Y, c * X) => logdet(Y) - logdet(X) <= n * log(c)",
)
def logdet_ratio_by_order(d, X, Y, c):
    """A matrix below c times another has at most cⁿ times its determinant."""
    return d.qed(by=[d.use(logdet_monotone(Y, c * X)), d.use(logdet_of_multiple(c, X))])


@lemma(
    "X: n x n, a, c",
    f"{definite('X')} and a > 0 and c > 0 and trace(X) <= n * a * c => logdet(X) <= n * log(a) + n * log(c)",
)
def logdet_by_scaled_trace(d, X, a, c):
    """The bound by the trace, with a scale taken out."""
    return d.qed(by=[d.use(logdet_by_trace(X, a * c)), d.use(log_of_product(a, c))])


@lemma(
    "X: n x n, Y: n x n, Z: n x n",
    f"""{definite("X")} and Y == Y' and Z == Z' and psd_leq(X, Y) and psd_leq(X, Z)
    => logdet(Y + Z - X) + logdet(X) <= logdet(Y) + logdet(Z)""",
)
def logdet_submodular(d, X, Y, Z):
    """The same data add less to a larger design."""
    S, larger = sqrtm(Z - X), d.have(eig_min(Y) > 0, by=eig_min_monotone(X, Y))
    gains = [d.use(logdet_of_update(V, S), by=larger) for V in (X, Y)]
    order = d.use(congruence_of_order(inv(Y), inv(X), S), by=d.use(inverse_reverses_order(X, Y)))
    low, high = (eye(X.rows) + S.T @ inv(V) @ S for V in (Y, X))
    symmetric = [d.have(inv(V) == inv(V).T, by=d.use(inverse_is_definite(V), by=larger)) for V in (X, Y)]
    return d.qed(by=[*gains, d.use(logdet_monotone(low, high), by=[order, *symmetric, gains[1]])])


@lemma(
    "X: n x n, Z: n x n",
    f"{covariance('X')} and {definite('Z')} and psd_leq(X, Z) => n * det(X) <= det(Z) * trace(inv(Z) @ X)",
    unasked=False,
)
def share_of_determinant(d, X, Z, n):
    """A part of a matrix has at most its share of the determinant."""
    T, white, c = inv(sqrtm(Z)), d.use(whitening(Z, X)), trace(inv(Z) @ X) / n
    sign, below = (d.use(congruence_of_order(*pair, T)) for pair in ((0 * X, X), (X, Z)))
    inside = d.have((0 <= n * c) & (n * c <= n), by=[sign, below, white])
    power = d.use(power_below_base(c, n), by=[d.have(0 <= c, by=inside), d.have(c <= 1, by=inside)])
    small = d.have(det(T @ X @ T) <= c, by=[d.use(det_by_trace(T @ X @ T, c), by=[sign, white]), power])
    return d.qed(by=[d.use(n * det(Z) * small, by=d.use(det_is_positive(Z))), white])


@lemma("X: n x n, Y: n x n", f"{covariance('X')} and {covariance('Y')} => det(X) + det(Y) <= det(X + Y)")
def det_superadditive(d, X, Y, n):
    """The determinant is superadditive."""
    Z = X + Y
    with d.suppose(det(Z) != 0):
        low = d.have(eig_min(Z) > 0, by=d.use(laws.semidefinite_spectrum(Z)))
        shares = [d.use(share_of_determinant(U, Z), by=low) for U in (X, Y)]
        usual = d.qed(by=d.have(n * (det(X) + det(Y)) <= n * det(Z), by=[*shares, d.use(trace_of_inverse_product(Z))]))
    with d.suppose(det(Z) == 0):
        singular = d.qed(by=[d.use(det_monotone(U, Z)) for U in (X, Y)])
    return d.qed(by=[usual, singular])


@lemma(
    "X: n x n", f"{definite('X')} => det(X) ** (1 / n) > 0 and n * log(det(X) ** (1 / n)) == logdet(X)", unasked=False
)
def geometric_mean(d, X, n):
    """The n-th root of the determinant, through logarithms."""
    positive = d.use(det_is_positive(X))
    return d.qed(by=[positive, d.use(log_of_power(det(X), 1 / n), by=positive), logdet_meaning(X)])


@lemma("X: n x n", f"{definite('X')} => n * det(X) ** (1 / n) <= trace(X)", sees="det(X) ** (1 / n)")
def geometric_below_arithmetic(d, X, n):
    """That root is at most the mean of the diagonal."""
    mean, known = det(X) ** (1 / n), d.use(geometric_mean(X))
    positive = d.have(trace(X) / n > 0, by=d.have(trace(X) > 0, by=eigenvalue_range(X)))
    logs = d.have(log(mean) <= log(trace(X) / n), by=[d.use(logdet_by_trace(X, trace(X) / n)), known])
    return d.qed(by=n * d.use(below_by_logs(mean, trace(X) / n), by=[logs, known, positive]))


@lemma(
    "X: n x n, Y: n x n",
    f"{definite('X')} and {definite('Y')} => det(X) ** (1 / n) + det(Y) ** (1 / n) <= det(X + Y) ** (1 / n)",
)
def minkowski(d, X, Y, n):
    """Minkowski's inequality."""
    a, b, c = real_variables("a b c")
    Z, low = X + Y, d.have(eig_min(X + Y) > 0, by=eig_min_of_sum(X, Y))
    with d.suppose(*(part for x, U in ((a, X), (b, Y), (c, Z)) for part in (x > 0, n * log(x) == logdet(U)))):
        shares = []
        for x, U in (a, X), (b, Y):
            scaled = d.use(logdet_of_multiple(c / x, U))
            tangent = d.use(logdet_tangent(Z, c / x * U), by=[scaled, low])
            share = d.have(n <= c / x * trace(inv(Z) @ U), by=[tangent, scaled, d.use(log_of_quotient(c, x))])
            shares.append(d.have(n * x <= c * trace(inv(Z) @ U), by=x * share))
        whole = d.use(trace_of_inverse_product(Z), by=d.use(definite_is_invertible(Z), by=low))
        bound = d.have(a + b <= c, by=d.have(n * (a + b) <= n * c, by=[*shares, whole]))
    means = dict(zip("abc", (det(U) ** (1 / n) for U in (X, Y, Z)), strict=True))
    return d.qed(by=d.use(bound.at(**means), by=[d.use(geometric_mean(U), by=low) for U in (X, Y, Z)]))


@lemma("X: n x n", "sigma_min(X) ** n <= abs(det(X)) <= norm(X) ** n")
def det_by_singular_values(d, X, n):
    """The determinant lies between the n-th powers of the extreme singular values."""
    G, square = X.T @ X, d.have(det(X.T @ X) == det(X) ** 2, by=[det_of_product(X.T, X), det_of_transpose(X)])
    low, high = sigma_min(X), norm(X)
    powers = [
        d.have(
            det(c**2 * eye(n)) == (c**n) ** 2,
            by=[det_of_multiple(c, c * eye(n)), det_of_multiple(c, eye(n)), det_of_identity(n)],
        )
        for c in (low, high)
    ]
    floor = d.use(det_monotone(low**2 * eye(n), G), by=d.have(semidefinite(low**2 * eye(n))))
    ceiling = d.use(det_monotone(G, high**2 * eye(n)), by=gram_is_semidefinite(X))
    return d.qed(
        by=[
            d.use(below_by_squares(low**n, abs(det(X))), by=[floor, powers[0], square]),
            d.use(below_by_squares(abs(det(X)), high**n), by=[ceiling, powers[1], square]),
        ]
    )


@lemma("X: n x n", f"{definite('X')} => n - trace(inv(X)) <= logdet(X)")
def logdet_above_inverse(d, X):
    """The tangent bound, read at the inverse."""
    return d.qed(by=[d.use(logdet_below_trace(inv(X)), by=d.use(inverse_is_definite(X))), d.use(logdet_of_inverse(X))])


_GROWN = f"{definite('X')} and Y == Y' and psd_leq(X, Y)"


@lemma("X: n x n, Y: n x n, c", f"{_GROWN} and det(Y) <= c * det(X) => psd_leq(Y, c * X)")
def order_by_det_ratio(d, X, Y, c):
    """So a bound on the ratio of determinants bounds the growth in each direction."""
    positive = d.use(det_is_positive(X))
    room = d.use((c * det(X) - det(Y)) * d.have(semidefinite(X)))
    scaled = d.have(psd_leq(det(X) * Y, c * det(X) * X), by=[d.use(growth_below_det_ratio(X, Y)), room])
    return d.qed(by=[d.use(1 / det(X) * scaled, by=positive), positive])


@lemma("X: n x n, Y: n x n", f"{_GROWN} => psd_leq(det(X) * inv(X), det(Y) * inv(Y))")
def adjugate_monotone(d, X, Y):
    """The adjugate grows with the matrix."""
    larger = d.use(definite_above(X, Y))
    known, signs = ([d.use(law(Z), by=larger) for Z in (X, Y)] for law in (inverse_is_definite, det_is_positive))
    growth = d.use(growth_below_det_ratio(inv(Y), inv(X)), by=[*known, d.use(inverse_reverses_order(X, Y))])
    reciprocals = [d.use(det_of_inverse(Z), by=known) for Z in (X, Y)]
    return d.qed(by=[d.use(det(X) * det(Y) * growth, by=signs), *reciprocals])


@lemma(
    "X: n x n, Y: n x n, T: n x p",
    f"""{_GROWN} => det(X) * trace(T' @ Y @ T) <= det(Y) * trace(T' @ X @ T)
    and det(X) * trace(T' @ inv(X) @ T) <= det(Y) * trace(T' @ inv(Y) @ T)""",
)
def forms_by_det_ratio(d, X, Y, T):
    """The same for the quadratic forms, and for those of the inverses."""
    forms = d.use(congruence_of_order(det(X) * Y, det(Y) * X, T), by=d.use(growth_below_det_ratio(X, Y)))
    return d.qed(
        by=[forms, d.use(congruence_of_order(det(X) * inv(X), det(Y) * inv(Y), T), by=d.use(adjugate_monotone(X, Y)))]
    )


@lemma(
    "X: n x n, Y: n x n, c",
    f"{_GROWN} and psd_leq(Y, c * X) and c > 0 => trace(inv(X) @ (Y - X)) <= c * (logdet(Y) - logdet(X))",
    unasked=False,
)
def potential_by_growth(d, X, Y, c):
    """If a design grows by at most the factor c, the gain in log-determinant is at least the leverage over c."""
    larger = d.use(definite_above(X, Y))
    known = [d.use(inverse_is_definite(Z), by=larger) for Z in (X, Y)]
    order = [d.use(inverse_reverses_order(Y, c * X), by=larger), d.use(inverse_of_multiple(c, X), by=known)]
    order = d.have(psd_leq(inv(X), c * inv(Y)), by=c * d.have(psd_leq(1 / c * inv(X), inv(Y)), by=order))
    tangent = c * d.use(logdet_tangent(Y, X), by=larger)
    return d.qed(by=[d.use(laws.trace_of_product(Y - X, c * inv(Y) - inv(X)), by=order), tangent, *known])


@lemma(
    "X: n x n, Y: n x n", f"{_GROWN} and psd_leq(Y, 2 * X) => trace(inv(X) @ (Y - X)) <= 2 * (logdet(Y) - logdet(X))"
)
def elliptical_potential(d, X, Y):
    """One step of the elliptical potential lemma."""
    return d.qed(by=d.use(potential_by_growth(X, Y, 2)))


@lemma(
    "X: n x n, Y: n x n",
    f"""{definite("X")} and {definite("Y")} => eig_min(X) * (logdet(Y) - logdet(X)) <= n * norm(Y - X)
    and eig_min(X) * (logdet(Y) - logdet(X)) <= nuclear_norm(Y - X)""",
)
def logdet_lipschitz(d, X, Y, n):
    """Away from singular matrices, the log-determinant is Lipschitz."""
    slope, known = trace(inv(X) @ (Y - X)), d.use(inverse_is_definite(X))
    tangent = d.have(logdet(Y) - logdet(X) <= slope, by=[d.use(logdet_tangent(X, Y)), known])
    dual = d.have(slope <= norm(inv(X)) * nuclear_norm(Y - X), by=nuclear_duality(inv(X), Y - X))
    nuclear = d.have(d.target.args[1], by=[eig_min(X) * tangent, eig_min(X) * dual, d.use(norm_of_definite_inverse(X))])
    return d.qed(by=[nuclear, d.use(nuclear_of_low_rank(Y - X, n))])


@lemma(
    "X: n x n",
    f"{definite('X')} => eig_min(X) * (trace(X) - n - logdet(X)) <= frobenius_norm(X - eye(n)) ** 2",
    sees="logdet(X), frobenius_norm(X - eye(n)); logdet(X), frobenius_norm(eye(n) - X)",
)
def divergence_by_frobenius(d, X, n):
    """The gap to the tangent is of the second order."""
    D, known = X - eye(n), d.use(inverse_is_definite(X))
    gap = d.have(trace(X) - n - logdet(X) <= trace(inv(X) @ D.T @ D), by=[d.use(logdet_above_inverse(X)), known])
    dual = d.have(
        trace(inv(X) @ D.T @ D) <= norm(inv(X)) * trace(D.T @ D),
        by=d.use(trace_by_norm(inv(X), D.T @ D), by=gram_is_semidefinite(D)),
    )
    return d.qed(by=[eig_min(X) * gap, eig_min(X) * dual, d.use(norm_of_definite_inverse(X))])


@lemma(
    "X: n x n, Y: n x n",
    """X == X' and Y == Y' and psd_leq(eye(n), X) and psd_leq(eye(n), Y)
    => logdet(X + Y - eye(n)) <= logdet(X) + logdet(Y)""",
)
def logdet_subadditive(d, X, Y, n):
    """So log det(I + A) is subadditive in A."""
    unit = [d.use(logdet_of_scalar(1, n)), d.have(log(number(1)) == 0)]
    return d.qed(by=[d.use(logdet_submodular(eye(n), X, Y), by=unit), *unit])


@lemma("X: n x n", f"{definite('X')} => n * log(eig_min(X)) <= logdet(X) <= n * log(eig_max(X))")
def logdet_range(d, X):
    """The log-determinant lies between n times the logarithms of the extreme eigenvalues."""
    return d.qed(by=[d.use(det_by_floor(X, eig_min(X))), d.use(logdet_by_trace(X, eig_max(X)), by=eigenvalue_range(X))])


@lemma("X: m x n", "n <= m and sigma_min(X) > 0 => 2 * n * log(sigma_min(X)) <= logdet(X' @ X)")
def logdet_of_gram(d, X):
    """A floor under that of a Gram matrix."""
    return d.qed(by=[d.use(det_by_floor(X.T @ X, sigma_min(X) ** 2)), d.use(log_of_power(sigma_min(X), 2))])


@lemma("X: n x n, Y: n x n", f"{definite('X')} and {definite('Y')} => n * (det(X) * det(Y)) ** (1 / n) <= trace(X @ Y)")
def trace_by_determinants(d, X, Y):
    """The trace of a product is at least n times the geometric mean of its eigenvalues."""
    S, known = sqrtm(X), d.use(root_of_definite(X))
    products = d.have(
        det(S.T @ Y @ S) == det(X) * det(Y),
        by=[det_of_product(S @ Y, S), det_of_product(S, Y), det_of_product(S, S), known],
    )
    mean = d.use(geometric_below_arithmetic(S.T @ Y @ S), by=d.use(definite_by_congruence(Y, S), by=known))
    return d.qed(by=[mean, products, known])
