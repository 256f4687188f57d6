"""Lemma 1 and Corollary C.1, from Cayley–Hamilton: the powers of A are peeled one eigenvalue at a time."""

from lticheck.properties.corollary_c1 import gramian_grows_polynomially, gramian_of_any_pair
from lticheck.properties.lemma_1 import newton_bound, one_power_of_the_norm_less, powers_grow_polynomially
from lticheck.symbolic.chains import directly_excited
from lticheck.symbolic.lemmas import j, p, peeled, powers_increase, x

from lticheck import E, System, gramian, maximum, norm, rank
from lticheck.proofs import from_one, identity
from lticheck.proofs.textbook.eigenvalues import cayley_hamilton, eigenvalue, newton_product
from lticheck.proofs.textbook.entries import diagonal_eigenvalue, full_column_rank
from lticheck.proofs.textbook.norms import complex_norm


@newton_bound.proof
def _by_peeling(d, S, k):
    A, n = S.A, S.n
    m = d.let("m", 1 + norm(A))
    u = d.let("u", lambda j, k: norm(newton_product(A, j) @ A**k))
    g = d.let("g", lambda k: 1 + m * k)
    real_norm = complex_norm(0, 0, A, A)
    with d.suppose(j >= 0, j < n):
        P = newton_product(A, j)
        shift = d.have(norm(eigenvalue(A, j) * P) <= norm(P), by=peeled(A, j, P))
        grows = d.have(norm(newton_product(A, j + 1)) <= m * norm(P), by=[shift, real_norm, cayley_hamilton(A, j)])
        shift = d.have(norm(eigenvalue(A, j) * P @ A**k) <= u(j, k), by=peeled(A, j, P @ A**k))
        onward = d.have(u(j, k + 1) <= u(j, k) + u(j + 1, k), by=[shift, cayley_hamilton(A, j)])
    with d.suppose(j >= 0, j <= n):
        start = d.induction(
            norm(newton_product(A, j)) <= m**j,
            on=j,
            base=cayley_hamilton(A, 0),
            step=lambda so_far: [grows, m * so_far],
        )

    def step(so_far):
        goal = u(j, k + 1) <= m**j * g(k + 1) ** (n - 1 - j)
        with d.suppose(j < n - 1):
            wider = m**j * g(k + 1) * d.use(powers_increase(d).at(x=g(k), y=g(k + 1), p=n - 2 - j))
            inner = d.have(goal, by=[onward, so_far(j), so_far(j + 1), wider])
        with d.suppose(j == n - 1):
            nothing = d.have(u(j + 1, k) == 0, by=cayley_hamilton(A, j))
            last = d.have(goal, by=[onward, so_far(j), nothing])
        return [inner, last]

    with d.suppose(j >= 0, j < n):
        bound = d.induction(u(j, k) <= m**j * g(k) ** (n - 1 - j), on=k, generalizing=[j], base=start, step=step)
    whole = d.have(u(0, k) == norm(A**k), by=[cayley_hamilton(A, 0), complex_norm(0, 0, A**k, A)])
    return d.qed(by=[bound.at(j=0), whole])


def simpler_bound(d, S, k, B, by=()):
    """‖Aᵏ‖ ≤ (e k B)^(n−1), for k ≥ 1 and B at least ‖A‖ and 1."""
    n, bound, newton = S.n, norm(S.A**k) <= (E * k * B) ** (S.n - 1), d.use(newton_bound.at(S=S, k=k), by)
    with d.suppose(k >= 2):
        base = d.have(1 + (1 + norm(S.A)) * k <= E * k * B, by=B * k * d.have(E >= 2.5))
        larger = d.use(powers_increase(d).at(x=1 + (1 + norm(S.A)) * k, y=E * k * B, p=n - 1), by=base)
        late = d.have(bound, by=[newton, larger])
    with d.suppose(k == 1, n >= 2):
        larger = E * B * d.use(powers_increase(d).at(x=1, y=E * B, p=n - 2))
        first = d.have(bound, by=[d.have(norm(S.A**k) <= E * B), larger])
    with d.suppose(n == 1):
        scalar = d.have(bound, by=newton)
    return d.have(bound, by=[late, first, scalar])


def larger_of_powers(d, M, exponent):
    """max(M, 1)^p ≤ max(M^p, 1)."""
    with d.lemma(x >= 0, p >= 0):
        general = d.have(maximum(x, 1) ** p <= maximum(x**p, 1))
    return d.use(general.at(x=M, p=exponent))


@one_power_of_the_norm_less.proof
def _from_newton(d, S, k):
    M = d.let("M", norm(S.A))
    weighted = (E * k) ** (S.n - 1) * larger_of_powers(d, M, S.n - 1)
    return d.qed(by=[simpler_bound(d, S, k, maximum(M, 1)), weighted])


@powers_grow_polynomially.proof
def _with_room_to_spare(d, S, k):
    M, n = d.let("M", norm(S.A)), S.n
    B = d.let("B", maximum(M, 1))
    larger = d.have(B ** (n - 1) <= maximum(M**n, 1), by=larger_of_powers(d, M, n))
    return d.qed(by=[simpler_bound(d, S, k, B), (E * k) ** (n - 1) * larger])


@gramian_of_any_pair.proof
def _by_summing(d, A, H, k):
    n, I = A.rows, identity(A.rows)
    # Lemma 1 is stated for systems, and (A, I) is one.
    independent = d.have(rank(I) == n, by=[d.use(diagonal_eigenvalue(I.T @ I, 1, 1)), full_column_rank(I)])
    is_system = [directly_excited(d, from_one(A), I, 1, 1)[0], independent]
    M = d.let("M", maximum(norm(A), norm(H)))
    B, size = d.let("B", maximum(M, 1)), d.let("G", lambda k: norm(gramian(A, H, k)))
    power = d.let("b", lambda k: (E * k * B) ** (n - 1))
    term = d.have(size(k + 1) <= size(k) + (norm(A**k) * norm(H)) ** 2)
    powers = simpler_bound(d, System(A, I), k, B, by=is_system)
    each = d.have((norm(A**k) * norm(H)) ** 2 <= (power(k) * B) ** 2, by=powers)
    larger = d.use(powers_increase(d).at(x=E * k * B, y=E * (k + 1) * B, p=n - 1))
    later = (k + 1) * B**2 * d.use(powers_increase(d).at(x=power(k), y=power(k + 1), p=2), by=larger)
    first = d.have(size(1) <= B**2, by=d.have(size(1) <= norm(H) ** 2))
    at_least_one = B**2 * d.have(1 <= power(1) ** 2, by=powers_increase(d).at(x=1, y=E * B, p=n - 1))
    total = d.induction(
        size(k) <= k * (power(k) * B) ** 2, on=k, start=1, base=[first, at_least_one], step=[term, each, later]
    )
    return d.qed(by=[total, E ** (2 * n - 2) * k ** (2 * n - 1) * larger_of_powers(d, M, 2 * n)])


@gramian_grows_polynomially.proof
def _as_a_special_case(d, S, k):
    return d.qed(by=gramian_of_any_pair.at(A=S.A, r=S.r, H=S.H, k=k))
