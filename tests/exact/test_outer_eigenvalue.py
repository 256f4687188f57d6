"""The spectral radius and abscissa of matrices that are built from their eigenvalues, so that the answer is known."""

from fractions import Fraction
from random import Random

import pytest
from flint import acb, arb, arb_poly, fmpq, fmpq_mat

import lticheck as lt
from lticheck.exact import outer_eigenvalue
from lticheck.exact.matrix import from_exact
from lticheck.exact.outer_eigenvalue import by_powers, real_part
from lticheck.exact.precision import FIRST, SECOND, THIRD, working_precision
from lticheck.exact.roots import outermost_root

TRUTH_BITS = 20_000


def clustered(random, n):
    """Pairs (x, y) for x ± iy, with n eigenvalues in all. Each is new, repeats an earlier one or lies very near it."""
    found = []
    while (left := n - sum(1 + bool(y) for _, y in found)) > 0:
        x, y = (fmpq(random.randint(-9, 9), random.choice([1, 3, 8])) for _ in range(2))
        y *= random.randrange(2)
        if found and random.random() < 0.7:
            gap, (u, v) = fmpq(1, 10 ** random.choice([3, 9, 20, 60, 312])) * random.randrange(2), random.choice(found)
            x, y = u + gap * x, v + gap * y
        elif random.random() < 0.3:
            x, y = (part / 10**40 for part in (x, y))
        found.append((x, y if left > 1 else fmpq(0)))
    return found


def with_eigenvalues(random, pairs, *, coupled, graded=False):
    n = sum(1 + bool(y) for _, y in pairs)
    T, i = fmpq_mat(n, n), 0
    for x, y in pairs:
        T[i, i] = x
        if i and coupled:
            T[i - 1, i] = 1
        if y:
            T[i + 1, i + 1], T[i, i + 1], T[i + 1, i] = x, y, -y
        i += 1 + bool(y)
    u, v = (fmpq_mat(n, 1, [random.randint(1, 3) for _ in range(n)]) for _ in range(2))
    V = u * v.transpose() + T**0
    if graded:
        V = fmpq_mat(n, n, [V[i, j] * 10 ** (150 * i) for i in range(n) for j in range(n)])
    return from_exact(V * T * V.inv())


def assert_encloses(A, pairs, factor, precisions, digits):
    for quantity, measure in ((lt.spectral_radius, abs), (lt.spectral_abscissa, real_part)):
        value = quantity(A if factor == 1 else A * lt.sqrt(factor))
        balls = [value.ball(bits) for bits in precisions]
        with working_precision(TRUTH_BITS):
            truth = max(measure(acb(x, y)).mid() for x, y in pairs) * arb(factor).sqrt()
            slack = abs(truth) * arb(2) ** (100 - TRUTH_BITS)
            assert all(ball.overlaps(truth + arb(0, slack.upper())) for ball in balls)
            assert balls[-1].rad() < arb(10) ** -digits


@pytest.mark.parametrize("factor", [1, 2], ids=["rational", "irrational"])
@pytest.mark.parametrize("seed", range(60))
def test_clusters_of_every_scale(seed, factor):
    random = Random(seed)
    pairs, coupled = clustered(random, n := random.randint(1, 8)), random.random() < 0.5
    A = with_eigenvalues(random, pairs, coupled=coupled, graded=random.random() < 0.3)
    assert_encloses(A, pairs, factor, (FIRST, SECOND, THIRD), 290 if factor == 1 else 280 // n)


@pytest.mark.parametrize("seed", range(5))
def test_a_repeated_eigenvalue_with_all_its_eigenvectors_keeps_its_digits(seed):
    pairs = [(fmpq(5, 3), fmpq(0))] * 7 + [(fmpq(1, 3), fmpq(1))]
    assert_encloses(with_eigenvalues(Random(seed), pairs, coupled=False), pairs, 2, (FIRST, SECOND), 60)


@pytest.mark.parametrize(("factor", "coupled"), [(1, False), (1, True), (2, False)])
def test_a_large_matrix(factor, coupled):
    random = Random(0)
    pairs = [(fmpq(random.randint(-99, 99), 64), fmpq(random.randint(1, 99), 64)) for _ in range(12)] * 2
    assert_encloses(with_eigenvalues(random, pairs, coupled=coupled), pairs, factor, (FIRST, SECOND), 8)


def test_an_irrational_jordan_block_is_read_off_its_diagonal():
    J = lt.matrix([[int(j in (i, i + 1)) for j in range(50)] for i in range(50)])
    assert lt.spectral_radius(J * lt.sqrt(2)).ball().rel_accuracy_bits() > 80


def test_a_damping_far_below_the_frequencies():
    damping = Fraction(1, 10**400)
    A = lt.matrix([[-3, 1], [1, -3]]) * damping + 1j * lt.matrix([[2, -1], [-1, 2]])
    lower, upper = lt.spectral_abscissa(A).enclose(1e-20)
    assert lower <= -2 * damping <= upper < 0


@pytest.mark.parametrize("seed", range(40))
def test_the_roots_of_every_polynomial_in_the_balls_are_covered_whatever_is_guessed(seed):
    random = Random(seed)
    pairs = clustered(random, n := random.randint(1, 9))
    with working_precision(TRUTH_BITS):
        p = arb_poly([1])
        for x, y in pairs:
            p *= arb_poly([x * x + y * y, -2 * x, 1] if y else [-x, 1])
        width = arb(2) ** -random.choice([10, 50, 200])
        # The true coefficients lie near the ends of their balls.
        monic = [c + width * random.choice([-0.99, 0.99]) + arb(0, width) for c in p.coeffs()[:-1]] + [arb(1)]
        truths = {measure: max(measure(acb(x, y)).mid() for x, y in pairs) for measure in (abs, real_part)}
    guesses = [acb(random.gauss(0, 5), random.gauss(0, 5)) for _ in range(n * random.randrange(2))]
    with working_precision(400):
        for measure, truth in truths.items():
            found = outermost_root(monic, measure, 300, guesses).value
            assert found.contains(truth) and found.rad() < 1000 * n * width.root(n)


def test_guesses_that_coincide_give_no_false_enclosure():
    with working_precision(FIRST):
        assert outermost_root([arb(-9), arb(0), arb(1)], abs, 60, [acb(1, 1), acb(1, 1)]).value.contains(3)


@pytest.mark.parametrize("seed", range(40))
def test_the_bound_by_powers(seed):
    random = Random(seed)
    scale = fmpq(10) ** random.choice([0, 0, 3, 100, -100])
    pairs = clustered(random, random.randint(1, 12))
    A = with_eigenvalues(random, pairs, coupled=random.random() < 0.5) * lt.real(scale)
    for measure in (abs, real_part):
        with working_precision(FIRST):
            found = by_powers(A.ball(), measure)
        with working_precision(TRUTH_BITS):
            assert found.contains(max(measure(acb(x, y) * scale).mid() for x, y in pairs))


def test_a_large_defective_matrix_is_compared_without_its_polynomial(monkeypatch):
    monkeypatch.delattr(outer_eigenvalue, "outermost_root")
    A = with_eigenvalues(Random(0), [(fmpq(3), fmpq(0))] * 70, coupled=True)
    assert lt.spectral_radius(A) < lt.sqrt(20) and lt.spectral_abscissa(A) > lt.sqrt(8)
