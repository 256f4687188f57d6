"""Lemma B.3: the norm of the Riccati solution bounds how stable the optimal closed loop is."""

from notation import best_gain, regulator

from lticheck import claim, eye, hinf_norm, norm, psd_leq, spectral_radius, sqrt
from lticheck.proofs import integer_variables, matrix_variable
from lticheck.proofs.textbook import lyapunov_radius
from lticheck.proofs.textbook.norms import greatest_eigenvalue_bound, trace_of_product
from lticheck.strategies import plants


@claim(
    "lemma-B.3:equation",
    where="Lemma B.3, (B.6)",
    expect="refuted",
    finding="misprint",
    repair=["lemma-B.3:contraction"],
    note="The two sides differ by K'K, the cost of the input. The proof needs only ⪯ in place of =.",
    S=plants(),
)
def cost_to_go(S):
    """The Riccati solution P and the optimal closed loop F have F'PF = P − I."""
    P, F = regulator(S.A, S.B)
    return F.T @ P @ F == P - eye(S.n)


@claim("lemma-B.3:contraction", where="Lemma B.3, (B.6), repaired", expect="proved", enough_for="Lemma B.3", S=plants())
def contraction(S):
    """Each step of the optimal closed loop shrinks the cost: F'PF ⪯ (1 − 1/‖P‖) P."""
    P, F = regulator(S.A, S.B)
    return psd_leq(F.T @ P @ F, (1 - 1 / norm(P)) * P)


def congruence(d, W, X, by):
    """X'WX ⪰ 0 for W ⪰ 0. It is shown for plain variables, where the prover need not look inside X."""
    p, q = integer_variables("p q")
    U, V = matrix_variable("U", p, p), matrix_variable("V", p, q)
    with d.lemma(p >= 1, q >= 1, U == U.T, psd_leq(0, U)):
        general = d.have(psd_leq(0, V.T @ U @ V))
    return d.use(general.at(U=W, V=X, p=X.rows, q=X.columns), by=by)


def cost_of_one_step(d, S):
    """P and F by name, that F'PF ⪯ P − I, and what follows for P: its eigenvalues and its norm are at least 1."""
    P, F = regulator(S.A, S.B)
    P, F, K, I = d.let("P", P), d.let("F", F), d.let("K", best_gain(S.A, S.B, eye(S.m), P)), eye(S.n)
    weights = [d.use(greatest_eigenvalue_bound(X, 1)) for X in (I, eye(S.m))]  # So P exists.
    bellman = d.have(F.T @ P @ F == P - I - K.T @ K, by=weights)
    input_cost = congruence(d, eye(S.m), K, by=weights)
    decrease = d.have(psd_leq(F.T @ P @ F, P - I), by=[bellman, input_cost, *weights])
    definite = d.have(psd_leq(I, P), by=[decrease, congruence(d, P, F, by=weights), *weights])
    least = d.use(greatest_eigenvalue_bound(P, 1), by=definite)
    scalar = d.have(psd_leq(0, (norm(P) - 1) * I), by=[definite, d.have(psd_leq(P, norm(P) * I), by=weights)])
    large = d.have(norm(P) >= 1, by=d.use(trace_of_product((norm(P) - 1) * I, I), by=scalar))
    return P, F, decrease, [least, large, *weights]


@contraction.proof
def by_bellman(d, S):
    P, _, decrease, about_P = cost_of_one_step(d, S)
    below_norm = d.have(psd_leq(P, norm(P) * eye(S.n)), by=about_P)
    return d.qed(by=[decrease, 1 / norm(P) * below_norm, *about_P])


@claim("lemma-B.3:radius", where="Lemma B.3", expect="proved", uses=["lemma-B.3:equation"], S=plants())
def radius(S):
    """The optimal closed loop has a spectral radius of at most √(1 − 1/‖P‖)."""
    P, F = regulator(S.A, S.B)
    return spectral_radius(F) <= sqrt(1 - 1 / norm(P))


@radius.proof
def by_lyapunov(d, S):
    P, F, _, about_P = cost_of_one_step(d, S)
    square = d.use(lyapunov_radius(F, P, 1 - 1 / norm(P)), by=[d.use(contraction.at(S=S)), *about_P])
    return d.qed(by=[square, *about_P])


@claim("lemma-B.3:hinf", where="Lemma B.3", uses=["lemma-B.3:equation"], examples=600, S=plants())
def peak_gain(S):
    """The resolvent of the optimal closed loop has an H∞ norm of at most 2 ‖P‖^(3/2)."""
    P, F = regulator(S.A, S.B)
    return hinf_norm(F, eye(S.n), eye(S.n)) <= 2 * norm(P) * sqrt(norm(P))
