"""Bounds on the solution of Lyapunov's equation in discrete time: on its size, its tail and its sensitivity."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import by_factors, covariance, semidefinite
from lticheck.proofs.library.gramians import gramian_tail
from lticheck.proofs.library.lyapunov import (
    PAIR,
    SOLVABLE,
    STABLE,
    dlyap_between_multiples,
    dlyap_by_its_equation,
    dlyap_by_least_gain,
    dlyap_is_robust,
    dlyap_of_identity_contracts,
    dlyap_of_identity_floor,
    lyapunov_duality,
    norm_by_lyapunov_residual,
    semidefinite_by_lyapunov,
)
from lticheck.proofs.library.numbers import squares_in_order
from lticheck.proofs.library.order import congruence_of_order, norm_monotone, norm_of_gram
from lticheck.proofs.library.powers import covariance_decays, even_power, norm_of_power
from lticheck.proofs.library.stability import (
    definite_by_floor,
    spectrum_of_transpose,
    spectrum_of_turned_product,
    stable_by_covariance,
)
from lticheck.proofs.library.traces import norm_below_trace, trace_by_eigenvalues, trace_by_norm
from lticheck.proofs.textbook import norms
from lticheck.quantities import (
    dlyap,
    eig_min,
    eye,
    gramian,
    inv,
    norm,
    psd_leq,
    real,
    sigma_min,
    spectral_radius,
    trace,
)

UNIT = "norm(dlyap(A, eye(n)))"
BOTH = f"{SOLVABLE} and spectral_radius(F) < 1"


@lemma(PAIR, f"{SOLVABLE} => norm(dlyap(A, Q)) <= norm(Q) * {UNIT}", sees="dlyap(A, Q), dlyap(A, eye(n))")
def dlyap_by_identity(d, A, Q):
    """No constant term of norm 1 gives a larger solution than the identity does."""
    return d.qed(by=d.use(norm_by_lyapunov_residual(A, dlyap(A, Q))))


@lemma(
    f"{PAIR}, r",
    "Q == Q' and norm(A) <= r and r < 1 => (1 - r ** 2) * norm(dlyap(A, Q)) <= norm(Q)",
    sees="dlyap(A, Q), norm(A)",
)
def dlyap_of_contraction(d, A, Q, r):
    """For a contraction, the geometric series bounds the solution."""
    stable = d.have(spectral_radius(A) < 1)
    square = d.use(squares_in_order(norm(A), r))
    return d.qed(by=[d.use(dlyap_by_its_equation(A, Q), by=stable), norm(dlyap(A, Q)) * square])


@lemma(
    f"{PAIR}, W: n x n",
    f"{SOLVABLE} and W == W' => norm(dlyap(A, Q) - dlyap(A, W)) <= {UNIT} * norm(Q - W)",
    sees="norm(dlyap(A, Q) - dlyap(A, W))",
)
def dlyap_under_another_weight(d, A, Q, W):
    """The solution is Lipschitz in its constant term."""
    return d.qed(by=d.use(norm_by_lyapunov_residual(A, dlyap(A, Q) - dlyap(A, W))))


@lemma(
    "A: n x n, F: n x n, X: n x n",
    """norm(F @ X @ F' - A @ X @ A') <= norm(X) * (norm(A) + norm(F)) * norm(F - A)
    and norm(F) <= norm(A) + norm(F - A) and norm(A - F) == norm(F - A)""",
    unasked=False,
)
def congruence_difference(d, A, F, X):
    """A congruence is Lipschitz in its factor."""
    D = F - A
    first, second = D @ X @ F.T, A @ X @ D.T
    parts = [
        d.have(norm(first) <= norm(D) * norm(X) * norm(F), by=by_factors(D, X, F.T)),
        d.have(norm(second) <= norm(A) * norm(X) * norm(D), by=by_factors(A, X, D.T)),
    ]
    return d.qed(by=[*parts, norms.triangle(first, second), norms.triangle(A, D), norms.homogeneous(-1, D)])


_CHANGE = "norm(dlyap(F, W) - dlyap(A, Q))"


@lemma(
    f"{PAIR}, F: n x n, W: n x n",
    f"""{BOTH} and W == W' => norm(dlyap(A, Q) - dlyap(F, W)) == {_CHANGE}
    and norm(Q - W) == norm(W - Q) and norm(A - F) == norm(F - A)
    and {_CHANGE} <= {UNIT} * (norm(W - Q) + norm(dlyap(F, W)) * (norm(A) + norm(F)) * norm(F - A))
    and {_CHANGE} <= {UNIT} * (norm(W - Q) + norm(dlyap(F, W)) * (2 * norm(A) + norm(F - A)) * norm(F - A))""",
    sees=f"{_CHANGE}; norm(dlyap(A, Q) - dlyap(F, W))",
)
def dlyap_perturbation(d, A, Q, F, W, n):
    """The solution is locally Lipschitz in the dynamics and the constant term together."""
    Y, unit = dlyap(F, W), norm(dlyap(A, eye(n)))
    G, moved = Y - dlyap(A, Q), F @ Y @ F.T - A @ Y @ A.T
    near = congruence_difference(A, F, Y)
    whole = d.have(
        norm(G) <= unit * norm(W - Q + moved), by=d.use(norm_by_lyapunov_residual(A, G), by=d.have(G == G.T))
    )
    bounds = []
    for size in (norm(A) + norm(F), 2 * norm(A) + norm(F - A)):
        bound = norm(W - Q) + norm(Y) * size * norm(F - A)
        small = d.have(norm(W - Q + moved) <= bound, by=[near, norms.triangle(W - Q, moved)])
        bounds.append(d.have(norm(G) <= unit * bound, by=[whole, unit * small]))
    return d.qed(by=[*bounds, *(norms.homogeneous(-1, X) for X in (G, W - Q, F - A))])


@lemma(
    f"{PAIR}, F: n x n, c",
    f"""{STABLE} and {covariance("Q")} and c > 0
    and norm(dlyap(A, Q)) * norm(F - A) * (2 + norm(F - A)) <= (1 - c) * eig_min(Q) and eig_min(Q) > 0 and c <= 1
    => spectral_radius(F) < 1 and psd_leq(c * dlyap(F, Q), dlyap(A, Q))""",
    unasked=False,
)
def dlyap_nearby(d, A, Q, F, c, n):
    """Nearby dynamics are stable, and their solution is not much larger."""
    X = dlyap(A, Q)
    falls = d.have(psd_leq(c * Q, X - F @ X @ F.T), by=d.use(dlyap_is_robust(A, Q, F)))
    floor = d.have(psd_leq(c * eig_min(Q) / 16 * eye(n), X - F @ X @ F.T), by=falls)
    strict = d.use(definite_by_floor(X - F @ X @ F.T, c * eig_min(Q)), by=floor)
    stable = d.use(stable_by_covariance(F, X), by=strict)
    return d.qed(by=[stable, d.use(semidefinite_by_lyapunov(F, X - c * dlyap(F, Q)), by=[stable, falls])])


_NEARBY = "dlyap(A, eye(n)), spectral_radius(F), norm(F - A); dlyap(A, eye(n)), spectral_radius(F'), norm(F - A)"


@lemma(
    "A: n x n, F: n x n",
    f"""{STABLE} => (3 * {UNIT} * norm(F - A) <= 1 => spectral_radius(F) < 1)
    and (5 * {UNIT} * norm(F - A) <= 1 => psd_leq(dlyap(F, eye(n)), 2 * dlyap(A, eye(n))))""",
    sees=_NEARBY,
)
def stability_margin(d, A, F, n):
    """The solution for the identity gives a radius within which the dynamics stay stable."""
    p, x, floor = norm(dlyap(A, eye(n))), norm(F - A), d.use(dlyap_of_identity_floor(A))
    one, parts = d.use(norms.greatest_eigenvalue_bound(eye(n), 1)), []
    for times, rest in ((3, 9), (5, 2)):
        with d.suppose(times * p * x <= 1):
            small = d.have(times * x <= 1, by=floor)
            room = d.have(p * x * (2 + x) <= (1 - 1 / real(rest)) * eig_min(eye(n)), by=[small, one])
            parts.append(d.use(dlyap_nearby(A, eye(n), F, 1 / real(rest)), by=[room, one]))
    return d.qed(by=parts)


_TAIL = "A ** k @ dlyap(A, Q) @ (A ** k)'"


@lemma(
    f"{PAIR}, k: integer",
    f"""k >= 0 and Q == Q' and norm(A) < 1
    => (1 - norm(A) ** 2) * norm({_TAIL}) <= norm(A) ** (2 * k) * norm(Q)""",
    sees="dlyap(A, Q), A ** k, norm(A)",
)
def tail_of_contraction(d, A, Q, k):
    """For a contraction, what the first k terms of the series leave out decays geometrically."""
    X, room = dlyap(A, Q), d.have(1 - norm(A) ** 2 > 0)
    square = d.use(squares_in_order(norm(A**k), norm(A) ** k), by=d.use(norm_of_power(A, k)))
    parts = d.have(norm(A**k @ X @ (A**k).T) <= norm(X) * norm(A**k) ** 2, by=by_factors(A**k, X, (A**k).T))
    decays = d.have(norm(A**k @ X @ (A**k).T) <= norm(X) * (norm(A) ** k) ** 2, by=[parts, norm(X) * square])
    size = (norm(A) ** k) ** 2 * d.use(dlyap_of_contraction(A, Q, norm(A)))
    return d.qed(by=[d.use((1 - norm(A) ** 2) * decays, by=room), d.use(size), d.use(even_power(norm(A), k))])


@lemma(
    f"{PAIR}, k: integer",
    f"k >= 0 and {STABLE} and {covariance('Q')} => norm({_TAIL}) <= norm(Q) * {UNIT} * (1 - 1 / {UNIT}) ** k",
    sees=f"dlyap(A, Q), A ** k, {UNIT}",
)
def tail_by_identity(d, A, Q, k, n):
    """For any stable matrix it decays at a rate that the solution for the identity gives."""
    X, P, T = dlyap(A, Q), dlyap(A, eye(n)), A**k
    rate, floor = 1 - 1 / norm(P), d.use(dlyap_of_identity_floor(A))
    sign = d.have(rate >= 0, by=floor)
    power = d.have(rate**k >= 0, by=sign)
    decays = d.use(covariance_decays(A, P, rate, k), by=[sign, d.use(dlyap_of_identity_contracts(A))])
    below = d.use(congruence_of_order(X, norm(Q) * P, T.T), by=d.use(dlyap_between_multiples(A, Q)))
    top = d.use(rate**k * d.have(psd_leq(P, norm(P) * eye(n))), by=power)
    bound = norm(Q) * norm(P) * rate**k
    upper = d.have(psd_leq(T @ X @ T.T, bound * eye(n)), by=[below, norm(Q) * decays, norm(Q) * top])
    lower = [d.have(semidefinite(T @ X @ T.T)), d.have(bound >= 0, by=power)]
    return d.qed(by=d.use(norms.symmetric_bound(T @ X @ T.T, bound), by=[upper, *lower]))


_LACK = "norm(dlyap(A, H @ H') - gramian(A, H, k))"


@lemma(
    "A: n x n, H: n x r, k: integer",
    f"""k >= 0 and {STABLE} => {_LACK} <= norm(A ** k) ** 2 * norm(dlyap(A, H @ H'))
    and {_LACK} <= norm(H) ** 2 * {UNIT} * (1 - 1 / {UNIT}) ** k""",
    sees="dlyap(A, H @ H'), gramian(A, H, k); infinite_gramian(A, H), gramian(A, H, k)",
)
def gramian_converges(d, A, H, k):
    """So a finite Gramian tends geometrically to the infinite one."""
    X = dlyap(A, H @ H.T)
    tail = A**k @ X @ (A**k).T
    same = d.have(norm(X - gramian(A, H, k)) == norm(tail), by=d.use(gramian_tail(A, H, k)))
    parts = d.have(norm(tail) <= norm(A**k) ** 2 * norm(X), by=by_factors(A**k, X, (A**k).T))
    return d.qed(by=[same, parts, d.use(tail_by_identity(A, H @ H.T, k)), norm_of_gram(H)])


@lemma(
    f"{PAIR}, W: n x n",
    f"""{SOLVABLE} and {covariance("W")} and eig_min(Q) >= 0
    => eig_min(Q) * norm(dlyap(A, W)) <= eig_min(Q) * trace(dlyap(A, W)) <= trace(dlyap(A', Q) @ W)""",
    sees="dlyap(A, W), dlyap(A', Q), eig_min(Q)",
)
def covariance_by_cost(d, A, Q, W):
    """A cost bounds the stationary covariance."""
    X = dlyap(A, W)
    signs = d.have((X == X.T) & semidefinite(X))
    dual = d.use(lyapunov_duality(A, W, Q))
    below = eig_min(Q) * d.use(norm_below_trace(X), by=signs)
    return d.qed(by=[dual, d.use(below), d.use(trace_by_eigenvalues(Q, X), by=signs), spectrum_of_transpose(A)])


@lemma("A: n x n", f"{STABLE} => sigma_min(A) < 1", sees="sigma_min(A), spectral_radius(A)")
def stable_has_a_small_gain(d, A, n):
    """A stable matrix shortens some vector."""
    floors = [d.use(dlyap_of_identity_floor(A)), d.use(norms.greatest_eigenvalue_bound(eye(n), 1))]
    return d.qed(by=d.have(sigma_min(A) ** 2 < 1, by=[d.use(dlyap_by_least_gain(A, eye(n))), *floors]))


_SIMILAR = "Q: n x n, T: n x n, L: n x n, r, c"


def _strongly_stable(A: str) -> str:
    return f"""spectral_radius({A}) < 1 and (1 - r ** 2) * norm(dlyap({A}, Q)) <= c ** 2 * norm(Q)
    and (1 - r) * norm(dlyap({A}, Q)) <= c ** 2 * norm(Q)"""


@lemma(
    f"A: n x n, U: n x n, {_SIMILAR}",
    f"""Q == Q' and U @ T == eye(n) and T @ U == eye(n) and A == T @ L @ U and norm(L) <= r and r < 1
    and norm(T) * norm(U) <= c => {_strongly_stable("A")}""",
    unasked=False,
)
def dlyap_in_another_basis(d, A, U, Q, T, L, r, c):
    """A basis in which the dynamics contract bounds the solution, up to its condition number."""
    X = dlyap(A, Q)
    Y, W = U @ X @ U.T, U @ Q @ U.T
    stable = d.have(spectral_radius(A) < 1, by=[spectrum_of_turned_product(T @ L, U), d.have(spectral_radius(L) < 1)])
    step = d.have(
        norm(Y) <= norm(W) + norm(L @ Y @ L.T),
        by=[stable, d.have(Y == W + L @ Y @ L.T, by=stable), norms.triangle(W, L @ Y @ L.T)],
    )

    def moved(M, Z):
        return d.have(norm(M @ Z @ M.T) <= norm(M) ** 2 * norm(Z), by=by_factors(M, Z, M.T))

    square, room = d.use(squares_in_order(norm(L), r)), d.have((1 - r**2 > 0) & (r**2 <= r))
    inner = d.have(
        (1 - r**2) * norm(Y) <= norm(U) ** 2 * norm(Q), by=[step, moved(L, Y), moved(U, Q), norm(Y) * square]
    )
    outer = d.have(norm(X) <= norm(T) ** 2 * norm(Y), by=moved(T, Y))
    condition = norm(Q) * d.use(squares_in_order(norm(T) * norm(U), c))
    whole = d.have(
        (1 - r**2) * norm(X) <= c**2 * norm(Q), by=[d.use((1 - r**2) * outer, by=room), norm(T) ** 2 * inner, condition]
    )
    return d.qed(by=[stable, whole, room])


_STRONGLY = "Q == Q' and det(T) != 0 and norm(L) <= r and r < 1 and norm(T) * norm(inv(T)) <= c"


@lemma(_SIMILAR, f"{_STRONGLY} => {_strongly_stable('T @ L @ inv(T)')}", sees="dlyap(T @ L @ inv(T), Q)")
def dlyap_by_strong_stability(d, Q, T, L, r, c):
    """Strong stability bounds the stationary covariance."""
    return d.qed(by=d.use(dlyap_in_another_basis(T @ L @ inv(T), inv(T), Q, T, L, r, c)))


_DUAL = "(T @ L @ inv(T))'"


@lemma(_SIMILAR, f"{_STRONGLY} => {_strongly_stable(_DUAL)}", sees=f"dlyap({_DUAL}, Q)")
def dual_dlyap_by_strong_stability(d, Q, T, L, r, c):
    """It also bounds the cost."""
    turned = [norms.homogeneous(1, X) for X in (T, L, inv(T))]
    return d.qed(by=d.use(dlyap_in_another_basis((T @ L @ inv(T)).T, T.T, Q, inv(T).T, L.T, r, c), by=turned))


@lemma(
    "A: n x n, H: n x r, k: integer",
    f"""k >= 0 and {STABLE} => norm(gramian(A, H, k)) <= norm(dlyap(A, H @ H')) <= norm(H) ** 2 * {UNIT}
    and trace(gramian(A, H, k)) <= trace(dlyap(A, H @ H'))""",
    sees="gramian(A, H, k), dlyap(A, eye(n)); gramian(A, H, k), dlyap(A, H @ H')",
)
def gramian_below_limit(d, A, H, k):
    """The infinite Gramian bounds each finite one."""
    G, X = gramian(A, H, k), dlyap(A, H @ H.T)
    sign = d.have(semidefinite(X), by=d.have(semidefinite(H @ H.T)))
    below = d.have(psd_leq(G, X), by=[d.use(gramian_tail(A, H, k)), sign])
    sizes = [d.use(norm_monotone(G, X), by=below), d.use(dlyap_by_identity(A, H @ H.T)), norm_of_gram(H)]
    return d.qed(by=[*sizes, d.have(trace(G) <= trace(X), by=below)])


@lemma(
    f"{PAIR}, C: p x n",
    f"""{covariance("Q")} and norm(A) < 1
    => (1 - norm(A) ** 2) * trace(C @ dlyap(A, Q) @ C') <= norm(C) ** 2 * trace(Q)""",
    sees="dlyap(A, Q), norm(A), norm(C), trace(C @ dlyap(A, Q) @ C')",
)
def output_energy_of_contraction(d, A, Q, C):
    """For a contraction, the geometric series bounds the stationary energy of an output."""
    X = dlyap(A, Q)
    signs = d.have((X == X.T) & semidefinite(X) & (A @ X @ A.T == X - Q))

    def moved(T):
        return d.have(
            trace(T @ X @ T.T) <= norm(T) ** 2 * trace(X),
            by=[d.use(trace_by_norm(T.T @ T, X), by=signs), norm_of_gram(T)],
        )

    states, room = d.have((1 - norm(A) ** 2) * trace(X) <= trace(Q), by=[moved(A), signs]), d.have(norm(A) ** 2 < 1)
    return d.qed(by=[d.use((1 - norm(A) ** 2) * moved(C), by=room), norm(C) ** 2 * states])
