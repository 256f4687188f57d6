"""How fast the powers of a stable matrix decay, and what a perturbation does to that."""

from lticheck.proofs.automatic.knowledge import split
from lticheck.proofs.definitions import define
from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import by_factors, definite
from lticheck.proofs.library.numbers import below_by_squares, squares_in_order
from lticheck.proofs.library.powers import (
    below_all_powers,
    lyapunov_function_decays,
    power_commutes,
    power_of_square,
    power_of_transpose,
)
from lticheck.proofs.library.stability import spectrum_of_transpose
from lticheck.proofs.textbook import lyapunov as laws
from lticheck.proofs.textbook import norms
from lticheck.quantities import dlyap, eig_min, norm, spectral_radius, sqrt, transient
from lticheck.terms.language import integer_variables

DEFINED = "defined(transient(A, rho))"


@lemma(
    "A: n x n, rho, k: integer",
    f"{DEFINED} and k >= 0 => norm(A ** k) <= transient(A, rho) * rho ** k",
    sees="transient(A, rho), A ** k; transient(A, rho), rho ** k",
)
def power_by_transient(d, A, rho, k):
    """The transient bounds every power."""
    return d.qed(by=list(split(define(transient(A, rho))))[-1](k))


@lemma(
    "A: n x n, P: n x n, r, k: integer",
    f"""k >= 0 and r >= 0 and {definite("P")} and psd_leq(A' @ P @ A, r * P)
    => eig_min(P) * norm(A ** k) ** 2 <= norm(P) * r ** k""",
)
def power_by_lyapunov(d, A, P, r, k, n):
    """A Lyapunov function bounds every power, up to its condition number."""
    decays = d.use(lyapunov_function_decays(A, P, r, k))
    return d.qed(by=d.use(norms.least_bound(A**k, eig_min(P), norm(P) * r**k), by=decays))


@lemma(
    "A: n x n, P: n x n, rho",
    f"""{DEFINED} and {definite("P")} and psd_leq(A' @ P @ A, rho ** 2 * P)
    => transient(A, rho) ** 2 * eig_min(P) <= norm(P)""",
    sees="transient(A, rho), eig_min(P)",
)
def transient_by_lyapunov(d, A, P, rho):
    """So it bounds the transient."""
    k, c = integer_variables("k"), sqrt(norm(P) / eig_min(P))
    root = d.have((c >= 0) & (c**2 * eig_min(P) == norm(P)))
    with d.suppose(k >= 0):
        squared = [d.use(power_by_lyapunov(A, P, rho**2, k)), d.use(power_of_square(rho, k)), root]
        each = d.use(below_by_squares(norm(A**k), c * rho**k), by=squared)
    least = d.use(laws.transient_least(A, rho, c), by=d.for_all(each, k))
    above = d.use(squares_in_order(transient(A, rho), c), by=least)
    return d.qed(by=[eig_min(P) * above, root])


@lemma(
    "A: n x n, Q: n x n, rho",
    """rho > 0 and spectral_radius(A) < rho < 1 and Q == Q'
    => (1 - rho ** 2) * norm(dlyap(A, Q)) <= transient(A, rho) ** 2 * norm(Q)""",
    sees="transient(A, rho), dlyap(A, Q)",
)
def dlyap_by_transient(d, A, Q, rho):
    """The transient bounds the solution of Lyapunov's equation."""
    k, X, tau = integer_variables("k"), dlyap(A, Q), transient(A, rho)
    equation, rate = d.have(A @ X @ A.T == X - Q), d.have((1 - rho**2 > 0) & (rho**2 >= 0))

    def moved(Y):
        return A**k @ Y @ (A**k).T

    def decays(Y):
        square = d.use(squares_in_order(norm(A**k), tau * rho**k), by=d.use(power_by_transient(A, rho, k)))
        parts = d.have(norm(moved(Y)) <= norm(Y) * norm(A**k) ** 2, by=by_factors(A**k, Y, (A**k).T))
        return d.have(norm(moved(Y)) <= tau**2 * norm(Y) * (rho**k) ** 2, by=[parts, norm(Y) * square])

    def step(so_far):
        later = X - A ** (k + 1) @ X @ (A ** (k + 1)).T
        same = d.have(later == X - moved(X) + moved(Q), by=[equation, d.use(power_commutes(A, k))])
        grown = d.have(
            norm(later) <= norm(X - moved(X)) + norm(moved(Q)), by=[same, norms.triangle(X - moved(X), moved(Q))]
        )
        return [so_far, (1 - rho**2) * grown, (1 - rho**2) * decays(Q), rate]

    head = d.induction((1 - rho**2) * norm(X - moved(X)) <= tau**2 * norm(Q) * (1 - (rho**k) ** 2), on=k, step=step)
    excess = (1 - rho**2) * norm(X) - tau**2 * norm(Q)
    with d.suppose(k >= 0):
        whole = d.have(norm(X) <= norm(X - moved(X)) + norm(moved(X)), by=norms.triangle(X - moved(X), moved(X)))
        tail = d.have(norm(X) <= norm(X - moved(X)) + tau**2 * norm(X) * (rho**k) ** 2, by=[whole, decays(X)])
        reasons = [head, (1 - rho**2) * tail, rate, d.use(power_of_square(rho, k))]
        each = d.have(excess <= (1 - rho**2) * tau**2 * norm(X) * (rho**2) ** k, by=reasons)
    return d.qed(
        by=d.use(below_all_powers(excess, (1 - rho**2) * tau**2 * norm(X), rho**2), by=[d.for_all(each, k), rate])
    )


@lemma(
    "A: n x n, rho",
    "rho > 0 and spectral_radius(A) < rho => transient(A', rho) <= transient(A, rho)",
    unasked=False,
)
def transient_of_transpose(d, A, rho):
    """A matrix and its transpose have one transient."""
    k = integer_variables("k")
    with d.suppose(k >= 0):
        reasons = [d.use(power_by_transient(A, rho, k)), d.use(power_of_transpose(A, k)), norms.homogeneous(1, A**k)]
        each = d.have(norm(A.T**k) <= transient(A, rho) * rho**k, by=reasons)
    stable = d.have(spectral_radius(A.T) < rho, by=spectrum_of_transpose(A))
    return d.qed(by=d.use(laws.transient_least(A.T, rho, transient(A, rho)), by=[d.for_all(each, k), stable]))


@lemma(
    "A: n x n, Q: n x n, rho",
    """rho > 0 and spectral_radius(A) < rho < 1 and Q == Q'
    => (1 - rho ** 2) * norm(dlyap(A', Q)) <= transient(A, rho) ** 2 * norm(Q)""",
    sees="transient(A, rho), dlyap(A', Q)",
)
def dual_dlyap_by_transient(d, A, Q, rho):
    """So it bounds the solution of the dual equation too."""
    stable = d.have(spectral_radius(A.T) < rho, by=spectrum_of_transpose(A))
    square = d.use(
        squares_in_order(transient(A.T, rho), transient(A, rho)), by=[stable, d.use(transient_of_transpose(A, rho))]
    )
    return d.qed(by=[d.use(dlyap_by_transient(A.T, Q, rho), by=stable), norm(Q) * square])


_NEARBY = "transient(A, rho), F ** k, norm(F - A)"


@lemma(
    "A: n x n, F: n x n, rho, j: integer, k: integer",
    f"""{DEFINED} and j >= 0 and k >= 0 =>
    norm(A ** j @ (F ** k - A ** k))
    <= transient(A, rho) * rho ** j * ((transient(A, rho) * norm(F - A) + rho) ** k - rho ** k)""",
    unasked=False,
)
def perturbed_power_after_a_delay(d, A, F, rho, j, k):
    """Each use of the perturbation costs one more transient."""
    tau, D = transient(A, rho), F - A
    rate = tau * norm(D) + rho

    def step(so_far):
        delayed, gap = A**j @ D @ F**k, F**k - A**k
        first = d.have(norm(gap) <= tau * (rate**k - rho**k), by=so_far(0))
        whole = d.have(
            norm(F**k) <= tau * rate**k, by=[first, d.use(power_by_transient(A, rho, k)), norms.triangle(gap, A**k)]
        )
        parts = d.have(norm(delayed) <= norm(A**j) * norm(D) * norm(F**k), by=by_factors(A**j, D, F**k))
        small = d.have(
            norm(delayed) <= tau * rho**j * norm(D) * (tau * rate**k),
            by=[parts, whole, d.use(power_by_transient(A, rho, j))],
        )
        later = A**j @ (F ** (k + 1) - A ** (k + 1))
        same = d.have(later == A ** (j + 1) @ gap + delayed)
        both = d.have(
            norm(later) <= norm(A ** (j + 1) @ gap) + norm(delayed),
            by=[same, norms.triangle(A ** (j + 1) @ gap, delayed)],
        )
        return [both, small, d.use(so_far(j + 1))]

    return d.qed(by=d.induction(d.target, on=k, step=step, generalizing=[j]))


@lemma(
    "A: n x n, F: n x n, rho, k: integer",
    f"""{DEFINED} and k >= 0 =>
    norm(F ** k - A ** k) <= transient(A, rho) * ((transient(A, rho) * norm(F - A) + rho) ** k - rho ** k)
    and norm(F ** k) <= transient(A, rho) * (transient(A, rho) * norm(F - A) + rho) ** k""",
    sees=_NEARBY,
)
def perturbed_power(d, A, F, rho, k):
    """A perturbation slows the decay by its norm times the transient."""
    near = d.use(perturbed_power_after_a_delay(A, F, rho, 0, k))
    return d.qed(by=[near, d.use(power_by_transient(A, rho, k)), norms.triangle(F**k - A**k, A**k)])


_CONDITIONED = f"k >= 0 and r >= 0 and c >= 0 and {definite('P')} and norm(P) <= c ** 2 * eig_min(P)"


@lemma(
    "A: n x n, P: n x n, c, r, k: integer",
    f"{_CONDITIONED} and psd_leq(A' @ P @ A, r ** 2 * P) => norm(A ** k) <= c * r ** k",
)
def power_by_condition(d, A, P, c, r, k):
    """The root of a Lyapunov function's condition number is a constant for the powers' decay."""
    squared = d.have(
        eig_min(P) * norm(A**k) ** 2 <= c**2 * eig_min(P) * (r**k) ** 2,
        by=[d.use(power_by_lyapunov(A, P, r**2, k)), d.use(power_of_square(r, k))],
    )
    return d.qed(by=d.use(below_by_squares(norm(A**k), c * r**k), by=squared))


@lemma(
    "A: n x n, P: n x n, c, r, k: integer",
    f"{_CONDITIONED} and psd_leq(A @ P @ A', r ** 2 * P) => norm(A ** k) <= c * r ** k",
)
def power_by_covariance(d, A, P, c, r, k):
    """So is that of a covariance that contracts."""
    turned = [d.use(power_of_transpose(A, k)), norms.homogeneous(1, A**k)]
    return d.qed(by=[d.use(power_by_condition(A.T, P, c, r, k)), *turned])
