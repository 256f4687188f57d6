"""Remark 1: each link of the chain passes on at most ρ/(1 − ρ) of a signal, and none passes anything back."""

from lticheck.properties.learning import learnable_with_input
from lticheck.properties.lemma_2 import minimax_with_input
from lticheck.properties.remark_1 import (
    driven_chain,
    gain,
    input_barely_reaches_state_2,
    large_inputs_help,
    loud,
    response,
    samples_or_energy,
)
from lticheck.symbolic.chains import (
    T,
    both_ends,
    chain,
    first_order_gain,
    i,
    j,
    k,
    margin,
    n,
    perturbed,
    rho,
    show_apart,
    variance_bound,
)
from lticheck.symbolic.consequences import (
    first_response,
    for_pair,
    next_response,
    variance_is_not_negative,
)
from lticheck.symbolic.driven_divergence import divergence_from_input
from lticheck.symbolic.gramians import compared_gramians, shift_gramian
from lticheck.symbolic.lemma_b3 import distance_lipschitz
from lticheck.symbolic.lemmas import length_of, y
from lticheck.symbolic.theorem_4_samples import from_the_gramian

from lticheck import block, eig_min, eye, gramian, hinf_norm, log, maximum, norm, psd_leq, spectral_radius, zeros
from lticheck.proofs import (
    SymbolicMatrix,
    from_one,
    function_variables,
    implies,
    integer_variables,
    library,
    matrix_variable,
    shift,
    total,
    unit,
)
from lticheck.proofs.textbook.entries import diagonal_eigenvalue, schur_test, triangular_spectrum
from lticheck.proofs.textbook.feedback import at_rest, energy, moves
from lticheck.proofs.textbook.horizons import peak_gain_of_energy

m = integer_variables("m")
x, f = function_variables("x f")


def impulse_sums(d, A, B):
    """State 2's impulse response is not negative, and its partial sums stay below the gain."""
    h = d.let("h", lambda k, i: (A**k @ B)[i, 1])
    S = d.let("S", lambda k, i: total(lambda s: h(s, i), 0, k - 1))
    start, onward = for_pair(first_response, A, B)(i, 1), for_pair(next_response, A, B, k=k)(i, 1)
    with d.suppose(k >= 0, i >= 1, i <= n):
        sign = d.induction(
            h(k, i) >= 0, on=k, generalizing=[i], base=start, step=lambda so_far: [onward, so_far(i), so_far(i + 1)]
        )
        with d.suppose(i == n):
            last = d.induction((1 - rho) * S(k, i) + h(k, i) == rho, on=k, base=start, step=onward)
        with d.suppose(i < n):
            inner = d.induction((1 - rho) * S(k, i) + h(k, i) == rho * S(k, i + 1), on=k, base=start, step=onward)
            passed = d.have(S(k, i) <= rho / (1 - rho) * S(k, i + 1), by=[inner, sign])
    with d.suppose(k >= 0, m >= 0, m <= n - 2):
        along = d.induction(
            S(k, n - m) <= (rho / (1 - rho)) ** (m + 1),
            on=m,
            base=[last.at(i=n), sign.at(i=n)],
            step=lambda so_far: [passed.at(i=n - m - 1), rho / (1 - rho) * so_far],
        )
    return S, sign.at(i=2), along.at(m=n - 2)


@input_barely_reaches_state_2.proof
def _by_the_sums_of_rows_and_columns(d, N):
    A, B, H = chain(d, rho), d.let("B", rho * unit(n, n)), d.let("H", unit(n, 1))
    silent = variance_bound(d, A, H, rho, lambda i: 0).at(k=n)
    variance = for_pair(variance_is_not_negative, A, H, k=n, w=unit(n, 2))
    (S, sign, below), R = impulse_sums(d, A, B), d.let("R", from_one(response(*driven_chain(n, rho)[:2], N)))
    with d.suppose(i >= 1, m >= 0):
        row = total(lambda j: abs(R[i, j]), 1, m) == S(i, 2) - S(maximum(i - m, 0), 2)
        rows = d.induction(row, on=m, step=sign.at(k=i - m - 1))
        column = total(lambda j: abs(R[j, i]), 1, m) == S(m - i + 1, 2)
        columns = d.induction(column, on=m, step=sign.at(k=m + 1 - i))
    with d.suppose(i >= 1, i <= N):
        small_rows = d.have(total(lambda j: abs(R[i, j]), 1, N) <= gain(n, rho), by=[rows.at(m=N), below.at(k=i)])
        small_columns = d.have(
            total(lambda j: abs(R[j, i]), 1, N) <= gain(n, rho), by=[columns.at(m=N), below.at(k=N - i + 1)]
        )
    bounded = d.use(schur_test(R, gain(n, rho)), by=[d.for_all(small_rows, i), d.for_all(small_columns, i)])
    return d.qed(by=[silent, variance, bounded])


def energy_gain(d, A, b):
    """If b drives only the ends of the chain, its gain to state 2 is at most b_n ρ^(n−2)/(1 − ρ)^(n−1)."""
    passed = rho / (1 - rho)

    def state_energy(i):
        return energy(lambda k: x(k, i), T)

    with d.suppose(at_rest(x, n), moves(A, b, x, f)):
        rest, dynamics = d.have(at_rest(x, n)), d.have(moves(A, b, x, f))

        def link(i, source, weight):
            return first_order_gain(d, lambda k: x(k, i), rho, weight, source, rest(i), dynamics(T, i))

        with d.suppose(T >= 0):
            last = link(n, f, b[n, 1])
            with d.suppose(i >= 2, i < n):
                inner = link(i, lambda k: x(k, i + 1), rho)
            with d.suppose(m >= 0, m <= n - 2):
                along = d.induction(
                    state_energy(n - m) <= (b[n, 1] / (1 - rho)) ** 2 * passed ** (2 * m) * energy(f, T),
                    on=m,
                    base=last,
                    step=lambda so_far: [inner.at(i=n - m - 1), passed**2 * so_far],
                )
            gamma = b[n, 1] / rho * gain(n, rho)
            output = energy(lambda k: total(lambda i: unit(n, 2)[i, 1] * x(k, i), 1, n), T)
            same = d.induction(output == state_energy(2), on=T)
            return d.for_all(d.have(output <= gamma**2 * energy(f, T), by=[same, along.at(m=n - 2)]), x, f, T)


def peak_gain(d):
    """The bound on the gain is reached by a constant input, under which the state settles at z."""
    A, B, v, gamma = chain(d, rho), d.let("B", rho * unit(n, n)), unit(n, 2), gain(n, rho)
    z = d.let("z", SymbolicMatrix(n, 1, lambda i, j: (rho / (1 - rho)) ** (n - i + 1)))
    stable = d.use(triangular_spectrum(A, rho))
    above = d.use(peak_gain_of_energy(A, B, v, gamma), by=[stable, energy_gain(d, A, B)])
    X, (b, c, state) = matrix_variable("X", n, n), (matrix_variable(name, n, 1) for name in "bcz")
    with d.lemma(n >= 1, spectral_radius(X) < 1, b == (eye(n) - X) @ state):
        steady = d.have(norm(c.T @ state) <= hinf_norm(X, b, c.T, zeros(1, 1)))
    below = d.use(steady.at(X=A, b=B, c=v, z=z), by=stable)
    reached = length_of(d, v.T @ z, gamma, unit(1, 1), unit(1, 1))
    return [above, below, reached, stable]


@samples_or_energy.proof
def _by_the_gain(d, N, M, epsilon, delta):
    A, B, H, both = chain(d, rho), d.let("B", rho * unit(n, n)), d.let("h", unit(n, 1)), both_ends(d, rho)
    A2 = perturbed(d, A)
    apart = show_apart(d, A, A2)
    in_class = [
        *(d.use(schur_test(X, 2)) for X in (A, A2, both)),
        *(d.use(triangular_spectrum(X, 1)) for X in (A, A2)),
        margin(d, A, both, rho),
        distance_lipschitz.at(A=A, A2=A2, r=2, H=both),
    ]
    with d.lemma(n >= 2, rho > 0, rho < 1):
        gains = [energy_gain(d, A, B), energy_gain(d, A, H)]
    slow = d.use(divergence_from_input(A, A2, B, H, unit(n, 2), 2 * epsilon, gain(n, rho), M, N), by=gains)
    with d.suppose(learnable_with_input(A, A2, B, H, M, N, epsilon, delta)):
        told_apart = d.use(minimax_with_input(A, A2, B, H, M, N, epsilon, delta), by=apart)
        samples = d.have(N * M >= log(1 / (3 * delta)) / (2 * epsilon**2 * gain(n, rho) ** 2), by=[slow, told_apart])
    return d.qed(by=[apart, *in_class, samples])


@large_inputs_help.proof
def _by_comparison_with_the_shift(d):
    g = d.let("g", loud(n, rho))
    A, B, H = chain(d, rho), d.let("B", g * (rho * unit(n, n))), d.let("H", unit(n, 1))
    G, S, w = d.let("G", block([H, B])), d.let("S", shift(n)), 3 + 2 / rho**2
    large = d.have(g >= 2, by=2 / rho * d.use(library.power_at_least_one(2 / rho, n)))
    entries = shift_gramian(d, S, G, lambda entry, k, i: entry >= 0 and implies(i + k > n, entry >= (g * rho) ** 2))
    full = d.use(diagonal_eigenvalue(gramian(S, G, n), (g * rho) ** 2, 1), by=d.for_all(entries.at(k=n), i, j))
    compared = d.use(compared_gramians(d, A, S, G, 1 / rho, -1, n))
    covers = d.have(w**n <= (g * rho) ** 2, by=d.use(library.power_monotone(w, 4 / rho**2, n)))
    X, Y = matrix_variable("X", n, n), matrix_variable("Y", n, n)
    with d.lemma(n >= 1, y > 0, y <= eig_min(X), psd_leq(X, y * Y)):
        general = d.have(psd_leq(eye(n), 1 * Y), by=1 / y * d.have(psd_leq(y * eye(n), y * Y)))
    excited = d.use(
        general.at(X=gramian(S, G, n), Y=gramian(A, G, n), y=(1 + 2 * (1 / rho) ** 2 + 2 * (-1) ** 2) ** n),
        by=[full, compared, covers],
    )
    noise = length_of(d, H, 1, H, unit(1, 1))
    in_class = [d.use(triangular_spectrum(A, 1)), d.use(schur_test(A, 1)), d.use(schur_test(B, g), by=large), noise]
    return d.qed(by=[d.use(from_the_gramian(A, B, H, g, 1, n), by=[*in_class, large, excited]), noise])
