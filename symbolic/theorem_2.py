"""Theorem 2: controllability alone gives no finite sample complexity."""

import math

from lticheck.properties.families import three_states
from lticheck.properties.theorem_2 import no_finite_sample_complexity, samples
from lticheck.properties.theorem_2_proof import barely_controllable_pair, variance_from_the_second_step
from lticheck.symbolic.chains import chain_rule, i, j, k, perturbed, show_apart, told_apart
from lticheck.symbolic.consequences import (
    first_gramian,
    for_pair,
    gramian_recursion,
    gramian_start,
    log_tangent,
    radius_below_norm,
)

from lticheck import (
    controllable_dimension,
    distance_to_uncontrollability,
    eig_min,
    eye,
    gramian,
    log,
    maximum,
    minimum,
    norm,
    sigma_min,
    spectral_radius,
)
from lticheck.proofs import from_one, indicator, library, matrix_variable, tends
from lticheck.proofs.textbook.controllability import distance_at_most, index_from_gramian, pencil_square
from lticheck.proofs.textbook.entries import diagonal_eigenvalue, schur_test, tridiagonal_phases
from lticheck.proofs.textbook.feedback import divergence


def controllable(d, A, H, beta):
    """Two steps of noise reach every state: Γ_2 = diag(1, β², 1)."""
    second = gramian(A, H, 2)
    first = [for_pair(first_gramian, A, H)(row, column) for row in (2, 3) for column in (2, 3)]
    with d.suppose(i >= 1, i <= 3, j >= 1, j <= 3):
        expected = indicator(i == j) * (beta**2 if i == 2 else 1)
        entries = d.have(second[i, j] == expected, by=[gramian_recursion(A, H, 1, i, j), *first])
    spectrum = d.use(diagonal_eigenvalue(second, minimum(beta**2, 1), 2), by=d.for_all(entries, i, j))
    return d.have(controllable_dimension(A, H) == 3, by=[spectrum, index_from_gramian(A, H, 2)])


def bounded_and_controllable(d, A, H, beta):
    bounded = d.have(norm(A) <= 1 and spectral_radius(A) <= 1, by=[d.use(schur_test(A, 1)), radius_below_norm(A)])
    return [bounded, controllable(d, A, H, beta)]


def nearly_uncontrollable(d, A, H, beta):
    """At s = 0 the pencil's square is diagonal, and β² is its second entry."""
    square = pencil_square(A, H, 0, 0)
    real = d.use(tridiagonal_phases(square.real, square.imag, square.real))
    reasons = [distance_at_most(A, H, 0, 0), real, d.use(diagonal_eigenvalue(square.real, 0, 2))]
    return d.have(distance_to_uncontrollability(A, H) <= beta, by=reasons)


def orthonormal_columns(d, H):
    X = matrix_variable("X", i, j)
    with d.lemma(j >= 1, j <= i, X.T @ X == eye(j)):
        general = d.use(library.equal_by_squares(sigma_min(X), 1), by=library.eig_min_of_gram(X))
    return d.use(general.at(X=H, i=H.rows, j=H.columns))


@barely_controllable_pair.proof
def _by_diagonal_matrices(d, beta):
    A, H = d.let("A", from_one(three_states(beta).A)), d.let("H", from_one(three_states(beta).H))
    A2 = perturbed(d, A)
    each = [show(d, X, H, beta) for show in (controllable, nearly_uncontrollable) for X in (A, A2)]
    return d.qed(by=[show_apart(d, A, A2), orthonormal_columns(d, H), *each])


def variances_of(d, A, H, beta):
    G = gramian(A, H, k)
    return d.induction(
        (G[3, 3] == indicator(k >= 1)) & (G[2, 2] == beta**2 * indicator(k >= 2)),
        on=k,
        base=[gramian_start(A, H, i, i) for i in (2, 3)],
        step=[gramian_recursion(A, H, k, i, i) for i in (2, 3)],
    )


@variance_from_the_second_step.proof
def _by_two_steps(d, beta):
    S = three_states(beta)
    with d.lemma(beta != 0):
        variances = variances_of(d, d.let("A", from_one(S.A)), d.let("H", from_one(S.H)), beta)
    return d.qed(by=variances)


@no_finite_sample_complexity.proof
def _by_the_chain_rule(d, N, beta, epsilon, delta):
    A, H = d.let("A", from_one(three_states(beta).A)), d.let("H", from_one(three_states(beta).H))
    A2, kl = perturbed(d, A), divergence(A, perturbed(d, A), H, N)
    in_class = [step for X in (A, A2) for step in bounded_and_controllable(d, X, H, beta)]
    noise = d.have(
        norm(H) <= 1 and eig_min(H.T @ H) >= 1, by=[d.use(schur_test(H, 1)), d.use(diagonal_eigenvalue(H.T @ H, 1, 1))]
    )
    apart = show_apart(d, A, A2)

    with d.lemma(beta != 0):
        variances = variances_of(d, A, H, beta)
        rule = chain_rule(d, A, A2, H)
        exact = d.induction(
            kl == 2 * epsilon**2 * beta**2 * maximum(N - 2, 0), on=N, base=rule.at(N=0), step=[rule, variances.at(k=N)]
        )
    positive = d.have(log(1 / (3 * delta)) > 0, by=log_tangent(3 * delta))
    unbounded = d.limit(tends(lambda m: samples(1 / m, epsilon, delta), math.inf), by=positive)
    return d.qed(by=[*in_class, noise, apart, exact, told_apart(d, A, A2, H, delta, apart), unbounded])
