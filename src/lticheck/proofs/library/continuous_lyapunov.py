"""Lyapunov's equation in continuous time."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, semidefinite
from lticheck.proofs.library.eigenvalues import least_eigenvalue_of_flow
from lticheck.proofs.library.order import eigenvalue_range
from lticheck.proofs.library.stability import (
    above_a_multiple,
    abscissa_by_covariance,
    abscissa_by_form,
    abscissa_range,
    hurwitz_by_covariance,
    spectrum_of_transpose,
)
from lticheck.proofs.textbook import lyapunov as laws
from lticheck.proofs.textbook import norms
from lticheck.quantities import eig_max, eig_min, eye, lyap, norm, psd_leq, spectral_abscissa, trace

STABLE = "spectral_abscissa(A) < 0"
PAIR, SOLVABLE = "A: n x n, Q: n x n", f"{STABLE} and Q == Q'"


@lemma("A: n x n, X: n x n, Y: n x n", f"{STABLE} and A @ X + X @ A' == A @ Y + Y @ A' => X == Y")
def equal_by_flow(d, A, X, Y):
    """Matrices that solve the same stable Lyapunov equation are equal."""
    return d.qed(by=d.use(laws.sylvester_unique(A, X - Y, A.T), by=spectrum_of_transpose(A)))


@lemma("A: n x n, X: n x n, Y: n x n", f"{STABLE} and A' @ X + X @ A == A' @ Y + Y @ A => X == Y")
def equal_by_dual_flow(d, A, X, Y):
    """The same, with the transpose on the left."""
    return d.qed(by=d.use(equal_by_flow(A.T, X, Y), by=spectrum_of_transpose(A)))


@lemma(
    "A: n x n, G: n x n", f"{STABLE} and G == G' and psd_leq(A @ G + G @ A', zeros(n, n)) => psd_leq(zeros(n, n), G)"
)
def semidefinite_by_flow(d, A, G):
    """The comparison principle: a matrix that a stable flow lowers is semidefinite."""
    X = lyap(A, -(A @ G + G @ A.T))
    return d.qed(by=[d.use(equal_by_flow(A, X, G)), d.have(semidefinite(X))])


@lemma(
    "A: n x n, G: n x n", f"{STABLE} and G == G' and psd_leq(A' @ G + G @ A, zeros(n, n)) => psd_leq(zeros(n, n), G)"
)
def semidefinite_by_dual_flow(d, A, G):
    """The same, with the transpose on the left."""
    return d.qed(by=d.use(semidefinite_by_flow(A.T, G), by=spectrum_of_transpose(A)))


@lemma(f"{PAIR}, W: n x n", f"{SOLVABLE} and W == W' and psd_leq(Q, W) => psd_leq(lyap(A, Q), lyap(A, W))")
def lyap_monotone(d, A, Q, W):
    """The solution grows with its constant term."""
    return d.qed(by=d.use(semidefinite_by_flow(A, lyap(A, W) - lyap(A, Q))))


@lemma(
    PAIR,
    f"""{SOLVABLE} => psd_leq(lyap(A, Q), norm(Q) * lyap(A, eye(n)))
    and psd_leq(eig_min(Q) * lyap(A, eye(n)), lyap(A, Q))""",
    sees="lyap(A, Q), lyap(A, eye(n))",
)
def lyap_between_multiples(d, A, Q, n):
    """The solution lies between two multiples of that for the identity."""
    X, P = lyap(A, Q), lyap(A, eye(n))
    return d.qed(by=[d.use(semidefinite_by_flow(A, G)) for G in (norm(Q) * P - X, X - eig_min(Q) * P)])


@lemma("A: n x n, G: n x n", f"{STABLE} and G == G' => norm(G) <= norm(lyap(A, eye(n))) * norm(A @ G + G @ A')")
def norm_by_flow_residual(d, A, G, n):
    """The inverse of the Lyapunov operator attains its norm at the identity."""
    P, size = lyap(A, eye(n)), norm(A @ G + G @ A.T)
    sides = [d.use(semidefinite_by_flow(A, size * P + sign * G)) for sign in (1, -1)]
    return d.qed(by=d.use(norms.symmetric_bound(G, norm(P) * size), by=sides))


@lemma(
    PAIR,
    f"{STABLE} and {covariance('Q')} => eig_min(Q) <= 2 * norm(A) * eig_min(lyap(A, Q)) and norm(A) > 0",
    sees="lyap(A, Q), eig_min(Q)",
)
def lyap_floor(d, A, Q):
    """The solution is small only if the dynamics are fast."""
    return d.qed(by=[d.use(least_eigenvalue_of_flow(lyap(A, Q), A)), abscissa_range(A)])


@lemma(PAIR, f"{SOLVABLE} and eig_min(Q) > 0 => eig_min(lyap(A, Q)) > 0 and norm(lyap(A, Q)) > 0", sees="lyap(A, Q)")
def lyap_is_definite(d, A, Q):
    """A definite constant term gives a definite solution."""
    positive = d.have(eig_min(lyap(A, Q)) > 0, by=d.use(lyap_floor(A, Q)))
    return d.qed(by=[positive, eigenvalue_range(lyap(A, Q))])


@lemma(
    PAIR,
    f"{SOLVABLE} and eig_min(Q) > 0 => 2 * spectral_abscissa(A) * norm(lyap(A, Q)) <= -eig_min(Q)",
    sees="lyap(A, Q), eig_min(Q)",
)
def abscissa_by_solution(d, A, Q):
    """The solution bounds the spectral abscissa."""
    X, positive = lyap(A, Q), d.use(lyap_is_definite(A, Q))
    share, signs = d.use(above_a_multiple(X, Q), by=positive), d.have(semidefinite(Q))
    bound = d.use(abscissa_by_covariance(A, X, -(eig_min(Q) / norm(X)) / 2), by=[share, positive, signs])
    return d.qed(by=[d.use(norm(X) * bound, by=positive), positive])


@lemma("A: n x n", f"{STABLE} => 2 * spectral_abscissa(A) * norm(lyap(A, eye(n))) <= -1", sees="lyap(A, eye(n))")
def abscissa_by_identity(d, A, n):
    """The same for the identity."""
    floor = d.use(norms.greatest_eigenvalue_bound(eye(n), 1))
    return d.qed(by=[d.use(abscissa_by_solution(A, eye(n)), by=floor), floor])


@lemma(f"{PAIR}, G: n x n", f"{SOLVABLE} => trace(G @ Q) == trace((-(A' @ G + G @ A)) @ lyap(A, Q))")
def trace_by_flow_residual(d, A, Q, G):
    """A cost is the same summed over the values or over the covariances."""
    X = lyap(A, Q)
    return d.qed(by=d.have(trace(G @ (A @ X + X @ A.T + Q)) == 0))


@lemma(
    f"{PAIR}, W: n x n",
    f"{SOLVABLE} and W == W' => trace(lyap(A, Q) @ W) == trace(Q @ lyap(A', W))",
    sees="lyap(A, Q), lyap(A', W)",
)
def flow_duality(d, A, Q, W):
    """The two Lyapunov operators are adjoint."""
    stable = d.have(spectral_abscissa(A.T) < 0, by=spectrum_of_transpose(A))
    X, Y = lyap(A, Q), lyap(A.T, W)
    dual = d.use(trace_by_flow_residual(A.T, W, X), by=stable)
    return d.qed(by=[dual, d.have(trace((A @ X + X @ A.T + Q) @ Y) == 0)])


@lemma(
    f"{PAIR}, F: n x n",
    f"""{SOLVABLE} =>
    psd_leq(Q - 2 * norm(lyap(A, Q)) * norm(F - A) * eye(n), -(F @ lyap(A, Q) + lyap(A, Q) @ F'))""",
    sees="lyap(A, Q), spectral_abscissa(F), norm(F - A); lyap(A, Q), spectral_abscissa(F'), norm(F - A)",
)
def lyap_is_robust(d, A, Q, F, n):
    """The solution is still a Lyapunov function for nearby dynamics."""
    X = lyap(A, Q)
    small = d.have(psd_leq((F - A) @ X, norm(X) * norm(F - A) * eye(n)), by=norms.submultiplicative(F - A, X))
    return d.qed(by=small)


UNIT = "norm(lyap(A, eye(n)))"


@lemma(PAIR, f"{SOLVABLE} => norm(lyap(A, Q)) <= norm(Q) * {UNIT}", sees="lyap(A, Q), lyap(A, eye(n))")
def lyap_by_identity(d, A, Q):
    """No constant term of norm 1 gives a larger solution than the identity does."""
    return d.qed(by=[d.use(norm_by_flow_residual(A, lyap(A, Q))), norms.homogeneous(-1, Q)])


_CHANGE = "norm(lyap(F, W) - lyap(A, Q))"


@lemma(
    f"{PAIR}, F: n x n, W: n x n",
    f"""{SOLVABLE} and spectral_abscissa(F) < 0 and W == W' => norm(lyap(A, Q) - lyap(F, W)) == {_CHANGE}
    and norm(Q - W) == norm(W - Q) and norm(A - F) == norm(F - A)
    and {_CHANGE} <= {UNIT} * (norm(W - Q) + 2 * norm(lyap(F, W)) * norm(F - A))""",
    sees=f"{_CHANGE}; norm(lyap(A, Q) - lyap(F, W))",
)
def lyap_perturbation(d, A, Q, F, W, n):
    """The solution is locally Lipschitz in the dynamics and the constant term together."""
    Y, unit, D = lyap(F, W), norm(lyap(A, eye(n))), F - A
    G, residual = Y - lyap(A, Q), W - Q + (D @ Y + (D @ Y).T)
    known = [d.use(norm_by_flow_residual(A, G), by=d.have(G == G.T)), norms.homogeneous(-1, residual)]
    whole = d.have(norm(G) <= unit * norm(residual), by=known)
    parts = [norms.triangle(W - Q, D @ Y + (D @ Y).T), norms.triangle(D @ Y, (D @ Y).T), norms.homogeneous(1, D @ Y)]
    small = d.have(norm(residual) <= norm(W - Q) + 2 * norm(Y) * norm(D), by=[*parts, norms.submultiplicative(D, Y)])
    return d.qed(by=[whole, unit * small, *(norms.homogeneous(-1, X) for X in (G, W - Q, D))])


@lemma(
    f"{PAIR}, b",
    f"""{covariance("Q")} and psd_leq(A + A', b * eye(n)) and b < 0
    => spectral_abscissa(A) < 0 and -b * norm(lyap(A, Q)) <= norm(Q) and -b * trace(lyap(A, Q)) <= trace(Q)""",
    sees="lyap(A, Q)",
)
def lyap_by_dissipation(d, A, Q, b, n):
    """A flow that dissipates at some rate has a solution of at most the constant term over that rate."""
    X = lyap(A, Q)
    stable = d.have(spectral_abscissa(A) < 0, by=d.use(abscissa_by_form(A, b / 2)))
    signs = d.have((X == X.T) & semidefinite(X) & (A @ X + X @ A.T == -Q), by=stable)
    below = d.use(semidefinite_by_flow(A, norm(Q) * eye(n) + b * X), by=[stable, signs])
    size = d.use(norms.symmetric_bound(-b * X, norm(Q)), by=[below, signs])
    energy = d.use(norms.trace_of_product(X, b * eye(n) - A - A.T), by=signs)
    return d.qed(by=[stable, size, norms.homogeneous(-b, X), energy, signs])


@lemma(
    "A: n x n",
    "psd_leq(A + A', eig_max(A + A') * eye(n)) and 2 * spectral_abscissa(A) <= eig_max(A + A')",
    sees="spectral_abscissa(A), eig_max(A + A'); lyap(A, eye(n)), eig_max(A + A')",
)
def abscissa_by_symmetric_part(d, A):
    """The symmetric part bounds the abscissa."""
    return d.qed(by=d.use(abscissa_by_form(A, eig_max(A + A.T) / 2)))


@lemma(
    f"{PAIR}, F: n x n",
    f"""{SOLVABLE} and eig_min(Q) > 0 and 2 * norm(lyap(A, Q)) * norm(F - A) < eig_min(Q)
    => spectral_abscissa(F) < 0""",
    sees="lyap(A, Q), spectral_abscissa(F), norm(F - A); lyap(A, Q), spectral_abscissa(F'), norm(F - A)",
)
def hurwitz_margin(d, A, Q, F):
    """The solution gives a radius within which the dynamics stay stable."""
    X = lyap(A, Q)
    floor = eig_min(Q) - 2 * norm(X) * norm(F - A)
    strict = d.use(norms.greatest_eigenvalue_bound(-(F @ X + X @ F.T), floor), by=d.use(lyap_is_robust(A, Q, F)))
    return d.qed(
        by=d.use(hurwitz_by_covariance(F, X), by=[strict, d.have(semidefinite(X), by=d.have(semidefinite(Q)))])
    )


@lemma(PAIR, f"{SOLVABLE} => norm(Q) <= 2 * norm(A) * norm(lyap(A, Q))", sees="norm(lyap(A, Q)), norm(A)")
def lyap_by_its_equation(d, A, Q):
    """The triangle inequality, on the equation."""
    Y = A @ lyap(A, Q)
    parts = [norms.triangle(Y, Y.T), norms.homogeneous(1, Y), norms.homogeneous(-1, Q)]
    return d.qed(by=[*parts, norms.submultiplicative(A, lyap(A, Q))])
