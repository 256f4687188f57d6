"""Lyapunov's equation in discrete time."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, semidefinite
from lticheck.proofs.library.order import congruence_of_order, eig_min_monotone, eigenvalue_range, norm_by_grams
from lticheck.proofs.library.roots import norm_of_root
from lticheck.proofs.library.stability import above_a_multiple, radius_by_covariance, spectrum_of_transpose
from lticheck.proofs.textbook import lyapunov as laws
from lticheck.proofs.textbook import norms
from lticheck.quantities import dlyap, eig_min, eye, norm, psd_leq, sigma_min, spectral_radius, sqrtm

STABLE = "spectral_radius(A) < 1"
PAIR, SOLVABLE = "A: n x n, Q: n x n", f"{STABLE} and Q == Q'"


@lemma("A: n x n, X: n x n, Y: n x n", f"{STABLE} and X - A @ X @ A' == Y - A @ Y @ A' => X == Y")
def equal_by_lyapunov(d, A, X, Y):
    """Matrices that solve the same stable Lyapunov equation are equal."""
    product = d.have(spectral_radius(A) * spectral_radius(A.T) < 1, by=spectrum_of_transpose(A))
    return d.qed(by=d.use(laws.stein_unique(A, X - Y, A.T), by=product))


@lemma("A: n x n, X: n x n, Y: n x n", f"{STABLE} and X - A' @ X @ A == Y - A' @ Y @ A => X == Y")
def equal_by_dual_lyapunov(d, A, X, Y):
    """The same, with the transpose on the left."""
    return d.qed(by=d.use(equal_by_lyapunov(A.T, X, Y), by=spectrum_of_transpose(A)))


@lemma("A: n x n, G: n x n", f"{STABLE} and G == G' and psd_leq(A @ G @ A', G) => psd_leq(zeros(n, n), G)")
def semidefinite_by_lyapunov(d, A, G):
    """The comparison principle: a matrix that a stable step lowers is semidefinite."""
    X = dlyap(A, G - A @ G @ A.T)
    return d.qed(by=[d.use(equal_by_lyapunov(A, X, G)), d.have(semidefinite(X))])


@lemma("A: n x n, G: n x n", f"{STABLE} and G == G' and psd_leq(A' @ G @ A, G) => psd_leq(zeros(n, n), G)")
def semidefinite_by_dual_lyapunov(d, A, G):
    """The same, with the transpose on the left."""
    return d.qed(by=d.use(semidefinite_by_lyapunov(A.T, G), by=spectrum_of_transpose(A)))


@lemma(f"{PAIR}, W: n x n", f"{SOLVABLE} and W == W' and psd_leq(Q, W) => psd_leq(dlyap(A, Q), dlyap(A, W))")
def dlyap_monotone(d, A, Q, W):
    """The solution grows with its constant term."""
    return d.qed(by=d.use(semidefinite_by_lyapunov(A, dlyap(A, W) - dlyap(A, Q))))


@lemma(PAIR, f"{STABLE} and {covariance('Q')} => psd_leq(Q, dlyap(A, Q))", sees="dlyap(A, Q)")
def dlyap_above_weight(d, A, Q):
    """The solution lies above its constant term."""
    return d.qed(by=d.use(congruence_of_order(0 * Q, dlyap(A, Q), A.T)))


@lemma(
    PAIR,
    f"{STABLE} and {covariance('Q')} => eig_min(Q) <= eig_min(dlyap(A, Q)) <= norm(dlyap(A, Q))",
    sees="dlyap(A, Q), eig_min(Q)",
)
def dlyap_floor(d, A, Q):
    """So its eigenvalues lie above the least of that term."""
    above = d.use(eig_min_monotone(Q, dlyap(A, Q)), by=d.use(dlyap_above_weight(A, Q)))
    return d.qed(by=[above, eigenvalue_range(dlyap(A, Q))])


@lemma(
    "A: n x n", f"{STABLE} => 1 <= norm(dlyap(A, eye(n))) and 1 <= eig_min(dlyap(A, eye(n)))", sees="dlyap(A, eye(n))"
)
def dlyap_of_identity_floor(d, A, n):
    """For the identity, they are at least 1."""
    return d.qed(by=[d.use(dlyap_floor(A, eye(n))), d.use(norms.greatest_eigenvalue_bound(eye(n), 1))])


@lemma(
    PAIR,
    f"""{SOLVABLE} => psd_leq(dlyap(A, Q), norm(Q) * dlyap(A, eye(n)))
    and psd_leq(eig_min(Q) * dlyap(A, eye(n)), dlyap(A, Q))""",
    sees="dlyap(A, Q), dlyap(A, eye(n))",
)
def dlyap_between_multiples(d, A, Q, n):
    """The solution lies between two multiples of that for the identity."""
    X, P = dlyap(A, Q), dlyap(A, eye(n))
    return d.qed(by=[d.use(semidefinite_by_lyapunov(A, G)) for G in (norm(Q) * P - X, X - eig_min(Q) * P)])


@lemma("A: n x n, G: n x n", f"{STABLE} and G == G' => norm(G) <= norm(dlyap(A, eye(n))) * norm(G - A @ G @ A')")
def norm_by_lyapunov_residual(d, A, G, n):
    """The inverse of the Lyapunov operator attains its norm at the identity."""
    P, size = dlyap(A, eye(n)), norm(G - A @ G @ A.T)
    sides = [d.use(semidefinite_by_lyapunov(A, size * P + sign * G)) for sign in (1, -1)]
    return d.qed(by=d.use(norms.symmetric_bound(G, norm(P) * size), by=sides))


@lemma(PAIR, f"{SOLVABLE} => norm(dlyap(A, Q)) <= norm(Q) + norm(A) ** 2 * norm(dlyap(A, Q))", sees="norm(dlyap(A, Q))")
def dlyap_by_its_equation(d, A, Q):
    """The triangle inequality, on the equation."""
    return d.qed(by=norms.homogeneous(1, A))


@lemma(
    PAIR,
    f"{STABLE} and {covariance('Q')} => eig_min(Q) + sigma_min(A) ** 2 * eig_min(dlyap(A, Q)) <= eig_min(dlyap(A, Q))",
)
def dlyap_by_least_gain(d, A, Q, n):
    """The least eigenvalues, on the equation."""
    X = dlyap(A, Q)
    sign = d.use(norms.greatest_eigenvalue_bound(X, 0))
    step = d.use(congruence_of_order(eig_min(X) * eye(n), X, A.T))
    return d.qed(
        by=d.use(norms.greatest_eigenvalue_bound(X, eig_min(Q) + sigma_min(A) ** 2 * eig_min(X)), by=[sign, step])
    )


@lemma(
    PAIR,
    f"""{SOLVABLE} and eig_min(Q) > 0
    => psd_leq(A @ dlyap(A, Q) @ A', (1 - eig_min(Q) / norm(dlyap(A, Q))) * dlyap(A, Q))
    and eig_min(Q) <= (1 - spectral_radius(A) ** 2) * norm(dlyap(A, Q))""",
    sees="norm(dlyap(A, Q)), eig_min(Q)",
)
def dlyap_contracts(d, A, Q):
    """The solution is a Lyapunov function with an explicit rate, which bounds the spectral radius."""
    X = dlyap(A, Q)
    rate, floor = 1 - eig_min(Q) / norm(X), d.use(dlyap_floor(A, Q))
    share = d.use(above_a_multiple(X, Q), by=floor)
    contracts = d.have(psd_leq(A @ X @ A.T, rate * X), by=[share, d.have(semidefinite(Q))])
    radius = d.use(radius_by_covariance(A, X, rate), by=[contracts, floor, d.have(semidefinite(Q))])
    return d.qed(by=[contracts, d.have(eig_min(Q) <= (1 - spectral_radius(A) ** 2) * norm(X), by=[radius, floor])])


@lemma(
    "A: n x n",
    f"""{STABLE} => psd_leq(A @ dlyap(A, eye(n)) @ A', (1 - 1 / norm(dlyap(A, eye(n)))) * dlyap(A, eye(n)))
    and 1 <= (1 - spectral_radius(A) ** 2) * norm(dlyap(A, eye(n)))""",
    sees="norm(dlyap(A, eye(n)))",
)
def dlyap_of_identity_contracts(d, A, n):
    """The same for the identity."""
    one = d.have(eig_min(eye(n)) == 1, by=[d.use(norms.greatest_eigenvalue_bound(eye(n), 1)), eigenvalue_range(eye(n))])
    return d.qed(by=[d.use(dlyap_contracts(A, eye(n)), by=one), one, d.use(dlyap_of_identity_floor(A))])


@lemma(f"{PAIR}, G: n x n", f"{SOLVABLE} => trace(G @ Q) == trace((G - A' @ G @ A) @ dlyap(A, Q))")
def trace_by_lyapunov_residual(d):
    """A cost is the same summed over the values or over the covariances."""
    return d.qed()


@lemma("A: n x n, G: n x n", f"{STABLE} => trace(G) == trace((G - A' @ G @ A) @ dlyap(A, eye(n)))")
def trace_by_residual_and_identity(d):
    """The same for the identity."""
    return d.qed()


@lemma(
    f"{PAIR}, W: n x n",
    f"{SOLVABLE} and W == W' => trace(dlyap(A, Q) @ W) == trace(Q @ dlyap(A', W))",
    sees="dlyap(A, Q), dlyap(A', W)",
)
def lyapunov_duality(d, A, Q, W):
    """The two Lyapunov operators are adjoint."""
    stable = d.have(spectral_radius(A.T) < 1, by=spectrum_of_transpose(A))
    residual = d.have(dlyap(A.T, W) - A.T @ dlyap(A.T, W) @ A == W, by=stable)
    return d.qed(by=[d.use(trace_by_lyapunov_residual(A, Q, dlyap(A.T, W))), residual, stable])


@lemma(
    "A: n x n, F: n x n, P: n x n",
    f"""{covariance("P")}
    => psd_leq(F @ P @ F', A @ P @ A' + norm(P) * norm(F - A) * (2 * norm(A) + norm(F - A)) * eye(n))""",
    unasked=False,
)
def perturbed_step(d, A, F, P):
    """A step with other dynamics differs by little."""
    change = F @ P @ F.T - A @ P @ A.T
    turned = [norms.homogeneous(1, A), norms.homogeneous(1, F - A)]
    return d.qed(by=d.have(norm(change) <= norm(P) * norm(F - A) * (2 * norm(A) + norm(F - A)), by=turned))


_NEARBY = "dlyap(A, Q), spectral_radius(F), norm(F - A); dlyap(A, Q), spectral_radius(F'), norm(F - A)"


@lemma(
    f"{PAIR}, F: n x n",
    f"""{STABLE} and {covariance("Q")} =>
    psd_leq(Q - norm(dlyap(A, Q)) * norm(F - A) * (2 * norm(A) + norm(F - A)) * eye(n),
    dlyap(A, Q) - F @ dlyap(A, Q) @ F')
    and psd_leq(Q - norm(dlyap(A, Q)) * norm(F - A) * (2 + norm(F - A)) * eye(n),
    dlyap(A, Q) - F @ dlyap(A, Q) @ F')""",
    sees=_NEARBY,
)
def dlyap_is_robust(d, A, Q, F, n):
    """The solution is still a Lyapunov function for nearby dynamics."""
    X, D = dlyap(A, Q), F - A
    S, signs = sqrtm(X), d.have((X == X.T) & semidefinite(X))
    root = d.use(norm_of_root(X), by=signs)
    shorter = d.use(norm_by_grams(S @ A.T, S), by=signs)
    turned = [norms.homogeneous(1, A @ S), norms.homogeneous(1, D), signs]
    half = d.have(norm(A @ S) <= norm(S), by=[shorter, *turned])
    change = A @ S @ S @ D.T + D @ S @ (A @ S).T + D @ S @ S @ D.T
    parts = d.have(norm(change) <= 2 * norm(A @ S) * norm(S) * norm(D) + norm(D) ** 2 * norm(S) ** 2, by=turned[:2])
    small = d.have(norm(change) <= norm(X) * norm(D) * (2 + norm(D)), by=[parts, half, root])
    second = d.have(psd_leq(Q - norm(X) * norm(D) * (2 + norm(D)) * eye(n), X - F @ X @ F.T), by=[small, signs])
    return d.qed(by=[d.use(perturbed_step(A, F, X)), second])
