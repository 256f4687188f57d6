"""Lemma 1 and Corollary C.1, by Schur's argument with projectors in place of a triangular form.

Let Q_j project onto the rows of the first j factors A − λI of Cayley–Hamilton, so that Q_0 = I and Q_n = 0. Then A acts
as one eigenvalue on Q_j − Q_(j+1), and so w(j, k) = ‖Q_j Aᵏ‖ obeys w(j, k+1) ≤ w(j, k) + ‖A‖ w(j+1, k).
"""

from hypothesis import assume
from lticheck.properties.corollary_c1 import gramian_grows_polynomially, gramian_of_any_pair, gramian_without_e
from lticheck.properties.lemma_1 import (
    newton_bound,
    one_power_of_the_norm_less,
    powers_grow_polynomially,
    powers_without_e,
)
from lticheck.properties.lemma_1_proof import counting_bound
from lticheck.symbolic.lemma_1_steps import binomials_are_not_negative
from lticheck.symbolic.lemmas import as_real, j, p, q, t, x

from lticheck import Complex, E, binomial, claim, eye, gramian, maximum, norm, pinv, spectral_radius
from lticheck.proofs import integer_variables, library, matrix_variable, total
from lticheck.proofs.textbook.eigenvalues import cayley_hamilton, eigenvalue, newton_product
from lticheck.proofs.textbook.norms import complex_norm
from lticheck.proofs.textbook.series import binomial_edges, pascal
from lticheck.strategies import integers, matrices, reals

k = integer_variables("k")


def on_rows(P, Z):
    return norm(pinv(P) @ P @ Z)


def one_factor_more(d):
    """The recursion for real matrices: X stands for A, L for λI, P and R for two products, and Z and Y for powers."""
    X, L, P, R, Z, Y, U, V, F, G = (matrix_variable(name, q, q) for name in "XLPRZYUVFG")
    Q, next_Q = pinv(P) @ P, pinv(R) @ R
    with d.lemma(q >= 1, Y == U @ F + V @ G, norm(U) <= 1, norm(V) <= x):
        triangle = d.have(norm(Y) <= norm(F) + x * norm(G))
    with d.lemma(q >= 1, R == P @ X - P @ L, R == X @ P - L @ P, P @ L == L @ P, Y == X @ Z, norm(L) <= 1):
        diagonal, upper = Q @ L @ (eye(q) - next_Q), Q @ X
        split = d.have(Q @ Y == diagonal @ (Q @ Z) + upper @ (next_Q @ Z))
        projectors = [d.have(norm(Q) <= 1), d.have(norm(eye(q) - next_Q) <= 1)]
        sizes = [d.have(norm(diagonal) <= 1, by=projectors), d.have(norm(upper) <= norm(X), by=projectors)]
        return d.use(triangle.at(Y=Q @ Y, U=diagonal, F=Q @ Z, V=upper, G=next_Q @ Z, x=norm(X)), by=[split, *sizes])


def schur_recursion(d, A):
    """Returns w, its recursion, that w(j, t) ≤ ‖Aᵗ‖, and that w(0, t) = ‖Aᵗ‖ and w(n, t) = 0."""
    n, P, Z = A.rows, matrix_variable("P", q, q), matrix_variable("Z", q, q)
    with d.lemma(q >= 1):
        shorter = d.have(on_rows(P, Z) <= norm(Z), by=d.have(norm(pinv(P) @ P) <= 1))
        with d.suppose(P == eye(q)):
            whole = d.have(on_rows(P, Z) == norm(Z))
        with d.suppose(P == 0 * Z):
            nothing = d.have(on_rows(P, Z) == 0)
    w = d.let("w", lambda j, t: on_rows(as_real(newton_product(A, j)), as_real(A**t)))
    factors, product, root = cayley_hamilton(A, j), newton_product(A, j), eigenvalue(A, j)

    def at(j):
        return {"P": as_real(newton_product(A, j)), "Z": as_real(A**t), "q": 2 * n}

    with d.suppose(j >= 0, j <= n):
        commutes = d.induction(product @ A == A @ product, on=j, base=cayley_hamilton(A, 0), step=factors)
    with d.suppose(t >= 0):
        real_norm = d.have(norm(as_real(A**t)) == norm(A**t), by=complex_norm(0, 0, A**t, A))
        below = d.have(w(j, t) <= norm(A**t), by=[d.use(shorter.at(**at(j))), real_norm])
        first = d.have(w(0, t) == norm(A**t), by=[d.use(whole.at(**at(0)), by=cayley_hamilton(A, 0)), real_norm])
        last = d.have(w(n, t) == 0, by=d.use(nothing.at(**at(n)), by=cayley_hamilton(A, 0)))
        with d.suppose(j >= 0, j < n):
            L, I = as_real(root * Complex.of(eye(n))), eye(n)
            small = d.have(
                norm(L) <= 1, by=[factors, complex_norm(root.real, root.imag, I, 0 * I), complex_norm(0, 0, I, I)]
            )
            onward = {"R": as_real(newton_product(A, j + 1)), "Y": as_real(A ** (t + 1))}
            step = d.use(one_factor_more(d).at(**at(j), **onward, X=as_real(A), L=L), by=[factors, commutes, small])
            recursion = d.have(w(j, t + 1) <= w(j, t) + norm(A) * w(j + 1, t), by=[step, complex_norm(0, 0, A, A)])
    return w, recursion, below, first, last


@counting_bound.proof
def _by_pascals_rule(d, S, k):
    n, M, (w, recursion, below, first, last) = S.n, d.let("M", norm(S.A)), schur_recursion(d, S.A)
    T = d.let("T", lambda t, p: total(lambda i: binomial(t, i) * maximum(M**i, 1), 0, p))
    with d.lemma(x >= 0, p >= 0):
        weights = x * maximum(x**p, 1) <= maximum(x ** (p + 1), 1)
        with d.suppose(x <= 1):
            small = d.have(weights, by=d.have(maximum(x**p, 1) == 1, by=library.power_at_most_one(x, p)))
        with d.suppose(x >= 1):
            large = d.have(weights, by=d.have(maximum(x**p, 1) == x**p, by=library.power_at_least_one(x, p)))
        weights = d.have(weights, by=[small, large])
    with d.suppose(p >= 0):
        start = d.induction(T(0, p) == 1, on=p, base=binomial_edges(0, 0), step=binomial_edges(0, p + 1))
    with d.suppose(p >= 0, t >= 0):
        term = d.use(binomial(t, p) * weights.at(x=M), by=[binomials_are_not_negative(d).at(k=t, t=p), d.have(M >= 0)])
        edges = [binomial_edges(t, 0), binomial_edges(t + 1, 0)]
        rule = d.induction(T(t, p) + M * T(t, p - 1) <= T(t + 1, p), on=p, base=edges, step=[term, pascal(t, p + 1)])

    def step(so_far):
        goal, reasons = w(j, t + 1) <= T(t + 1, n - 1 - j), [recursion, rule.at(p=n - 1 - j), so_far(j)]
        with d.suppose(j < n - 1):
            inner = d.have(goal, by=[*reasons, d.use(M * so_far(j + 1))])
        with d.suppose(j == n - 1):
            return [inner, d.have(goal, by=[*reasons, last])]

    with d.suppose(j >= 0, j < n):
        base = [d.have(w(j, 0) <= 1, by=below.at(t=0)), start.at(p=n - 1 - j)]
        bound = d.induction(w(j, t) <= T(t, n - 1 - j), on=t, generalizing=[j], base=base, step=step)
    return d.qed(by=[bound.at(j=0, t=k), first.at(t=k)])


@claim("fact:power-bound", expect="proved", examples=40, A=matrices(), B=reals(1), k=integers(1, search_to=20))
def power_bound(A, B, k):
    """Lemma 1 without e holds for any non-explosive matrix, and any bound B ≥ 1 on its norm."""
    assume(spectral_radius(A) <= 1 and norm(A) <= B)
    return norm(A**k) <= (k * B) ** (len(A) - 1)


@power_bound.proof
def _by_schurs_recursion(d, A, B, k):
    n, (w, recursion, below, first, last) = A.rows, schur_recursion(d, A)
    with d.suppose(j == n - 1, t >= 0):
        falls = d.have(w(j, t + 1) <= w(j, t), by=[recursion, last])
        eigenvalue_alone = d.induction(w(j, t) <= 1, on=t, base=d.have(w(j, 0) <= 1, by=below.at(t=0)), step=falls)
    with d.suppose(j == n - 1):
        last_start = d.have(w(j, 1) <= (1 * B) ** (n - 1 - j), by=eigenvalue_alone.at(t=1))
    with d.suppose(j < n - 1):
        one_step = d.have(w(j, 1) <= B, by=below.at(t=1))
        larger = B * library.power_at_least_one(B, n - 2 - j)
        start = d.have(w(j, 1) <= (1 * B) ** (n - 1 - j), by=[one_step, larger])

    def step(so_far):
        with d.suppose(j < n - 1):
            later = d.have(norm(A) * w(j + 1, t) <= B * (t * B) ** (n - 2 - j), by=so_far(j + 1))
            larger = (t + 1) * B * library.power_monotone(t * B, (t + 1) * B, n - 2 - j)
            inner = d.have(w(j, t + 1) <= ((t + 1) * B) ** (n - 1 - j), by=[recursion, so_far(j), later, larger])
        with d.suppose(j == n - 1):
            return [inner, d.have(inner.statement, by=eigenvalue_alone.at(t=t + 1))]

    with d.suppose(j >= 0, j < n):
        bound, base = w(j, t) <= (t * B) ** (n - 1 - j), [start, last_start]
        bound = d.induction(bound, on=t, start=1, generalizing=[j], base=base, step=step)
    return d.qed(by=[bound.at(j=0, t=k), first.at(t=k)])


@powers_without_e.proof
def _as_a_special_case(d, S, k):
    return d.qed(by=d.use(power_bound.at(A=S.A, B=maximum(norm(S.A), 1), k=k)))


@newton_bound.proof
def _with_a_larger_base(d, S, k):
    M = d.let("M", norm(S.A))
    with d.suppose(k >= 1):
        larger = d.use(library.power_monotone(k * maximum(M, 1), 1 + (1 + M) * k, S.n - 1))
        later = d.have(d.target, by=[powers_without_e.at(S=S, k=k), larger])
    with d.suppose(k == 0):
        first = d.have(d.target)
    return d.qed(by=[first, later])


def larger_of_powers(d, M, exponent):
    """max(M, 1)^p ≤ max(M^p, 1)."""
    with d.lemma(x >= 0, p >= 0):
        general = d.have(maximum(x, 1) ** p <= maximum(x**p, 1))
    return d.use(general.at(x=M, p=exponent))


def with_the_factor_e(d, S, k, B):
    larger = d.use(library.power_monotone(k * B, E * k * B, S.n - 1))
    return d.have(norm(S.A**k) <= (E * k * B) ** (S.n - 1), by=[powers_without_e.at(S=S, k=k), larger])


@one_power_of_the_norm_less.proof
def _with_room_for_e(d, S, k):
    M = d.let("M", norm(S.A))
    weighted = (E * k) ** (S.n - 1) * larger_of_powers(d, M, S.n - 1)
    return d.qed(by=[with_the_factor_e(d, S, k, maximum(M, 1)), weighted])


@powers_grow_polynomially.proof
def _with_room_for_e_and_m(d, S, k):
    M, n = d.let("M", norm(S.A)), S.n
    B = d.let("B", maximum(M, 1))
    larger = d.have(B ** (n - 1) <= maximum(M**n, 1), by=larger_of_powers(d, M, n))
    return d.qed(by=[with_the_factor_e(d, S, k, B), (E * k) ** (n - 1) * larger])


def gramian_bound(d, A, H):
    """‖Γ_k‖ ≤ k^(2n−1) max(M^(2n), 1), term by term."""
    n, M = A.rows, d.let("M", maximum(norm(A), norm(H)))
    B, size = d.let("B", maximum(M, 1)), d.let("G", lambda k: norm(gramian(A, H, k)))
    power = d.let("b", lambda k: (k * B) ** (n - 1))
    term = d.have(size(k + 1) <= size(k) + (norm(A**k) * norm(H)) ** 2)
    each = d.have((norm(A**k) * norm(H)) ** 2 <= (power(k) * B) ** 2, by=d.use(power_bound.at(A=A, B=B, k=k)))
    larger = d.use(library.power_monotone(k * B, (k + 1) * B, n - 1))
    later = (k + 1) * B**2 * d.use(library.squares_in_order(power(k), power(k + 1)), by=larger)
    first = d.have(size(1) <= B**2)
    at_least_one = B**2 * d.have(1 <= power(1) ** 2, by=library.power_at_least_one(B, n - 1))
    summed = d.induction(
        size(k) <= k * (power(k) * B) ** 2, on=k, start=1, base=[first, at_least_one], step=[term, each, later]
    )
    larger = k ** (2 * n - 1) * larger_of_powers(d, M, 2 * n)
    return d.have(size(k) <= k ** (2 * n - 1) * maximum(M ** (2 * n), 1), by=[summed, larger])


@gramian_without_e.proof
def _by_summing(d, S):
    return d.qed(by=gramian_bound(d, S.A, S.H))


@gramian_of_any_pair.proof
def _by_summing_with_room_for_e(d, A, H):
    bound = gramian_bound(d, A, H)
    return d.qed(by=[bound, bound.statement.args[1] * library.power_at_least_one(E, 2 * A.rows - 2)])


@gramian_grows_polynomially.proof
def _as_a_case_of_any_pair(d, S, k):
    return d.qed(by=gramian_of_any_pair.at(A=S.A, r=S.r, H=S.H, k=k))
