import random
from itertools import islice

import pytest
from flint import fmpq, fmpq_mat

from lticheck.control.krylov import is_controllable, krylov_pivots
from lticheck.control.modular import PRIME, primes


def by_definition(A, H):
    n, r = H.nrows(), H.ncols()
    rows, block = [], H
    for _ in range(n):
        rows += block.transpose().tolist()
        block = A * block
    echelon, rank = fmpq_mat(rows).transpose().rref()
    columns = [next(j for j, x in enumerate(row) if x) for row in echelon.tolist()[:rank]]
    return [level for k in range(n) if (level := [c % r for c in columns if c // r == k])]


def rotated(A, H, rng, bits=4):
    n = A.nrows()
    v = fmpq_mat(n, 1, [rng.getrandbits(bits) + 1 for _ in range(n)])
    Q = fmpq_mat(n, n, [int(i == j) for i in range(n) for j in range(n)])
    Q -= v * v.transpose() * 2 / (v.transpose() * v)[0, 0]
    return Q * A * Q, Q * H


def subsystems(sizes, rng):
    """Dense subsystems on the diagonal, given as (states, inputs)."""
    A, H = fmpq_mat(*[sum(n for n, _ in sizes)] * 2), fmpq_mat(*map(sum, zip(*sizes, strict=True)))
    top = left = 0
    for n, r in sizes:
        for i in range(top, top + n):
            for X, columns in ((A, range(top, top + n)), (H, range(left, left + r))):
                for j in columns:
                    X[i, j] = fmpq(rng.getrandbits(53) - 2**52, 2**53)
        top, left = top + n, left + r
    return A, H


@pytest.mark.parametrize("seed", range(150))
def test_sparse_pairs_match_the_definition_even_when_the_prime_divides_entries(seed):
    rng = random.Random(seed)
    n, r = rng.randint(1, 22), rng.randint(1, 4)
    values = [1, -1, 2, fmpq(1, 3)] + [PRIME, fmpq(1, PRIME), PRIME + 1] * (seed % 2)
    density = rng.uniform(1, 3) / n
    A, H = (fmpq_mat(n, m, [rng.choice(values) * (rng.random() < density) for _ in range(n * m)]) for m in (n, r))
    if seed % 3 == 0:
        A, H = rotated(A, H, rng)
    expected = by_definition(A, H)
    assert krylov_pivots(A, H) == expected
    assert is_controllable(A, H) == (sum(map(len, expected)) == n)


@pytest.mark.parametrize("n", [3, 14])
def test_a_coupling_that_vanishes_modulo_many_primes_still_counts(n):
    A, H = fmpq_mat(n, n), fmpq_mat(n, 1, [1] + [0] * (n - 1))
    for i in range(1, n):
        A[i, i - 1] = 1
    for prime in islice(primes(), 3):
        A[n - 1, n - 2] *= prime
    assert krylov_pivots(A, H) == [[0]] * n
    assert is_controllable(A, H)


@pytest.mark.parametrize("bits", [0, 4, 80])
def test_unequal_chains_and_hidden_states_at_a_hundred_states(bits):
    rng = random.Random(bits)
    A, H = subsystems([(30, 2), (50, 1), (20, 0)], rng)
    A, H = rotated(A, H, rng, bits) if bits else (A, H)
    assert [len(columns) for columns in krylov_pivots(A, H)] == [3] * 15 + [1] * 35


def test_a_rod_heated_at_a_third_of_its_length_hides_every_third_mode():
    n = 200
    A = fmpq_mat(n, n, [{0: -2, 1: 1}.get(abs(i - j), 0) for i in range(n) for j in range(n)]) * fmpq(40401, 100)
    assert krylov_pivots(A, fmpq_mat(n, 1, [int(i == 66) for i in range(n)])) == [[0]] * 134


@pytest.mark.parametrize(("n", "r"), [(2, 0), (2, 2), (15, 0), (15, 2)])
def test_no_input_reaches_nothing(n, r):
    assert krylov_pivots(fmpq_mat(n, n), fmpq_mat(n, r)) == []
    assert not is_controllable(fmpq_mat(n, n), fmpq_mat(n, r))
