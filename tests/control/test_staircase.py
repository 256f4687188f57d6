import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

from lticheck import InputError, controllability_index, eye, matrix, norm, staircase


@pytest.mark.parametrize("seed", range(40))
def test_the_form_matches_sympy_ranks_and_has_its_zeros(seed):
    rng = random.Random(seed)
    n, r = rng.randint(1, 5), rng.randint(1, 3)
    A, H = (sympy.Matrix(n, m, lambda *_: rng.choice([0, 0, 0, 1, -2])) for m in (n, r))
    ranks = [0] + [sympy.Matrix.hstack(*(A**i * H for i in range(k))).rank() for k in range(1, n + 1)]
    form = staircase(A, H)
    assert form.blocks == [size for size in np.diff(ranks) if size]
    assert norm(form.U.T @ form.U - eye(n)) < Fraction(1, 10**20)
    assert form.basis.ball().overlaps(matrix(form.basis.exact()).ball())
    for i in range(len(form.blocks)):
        driven = matrix(A) @ form.basis[:, form.states(i - 1)] if i else matrix(H)
        assert not any((form.basis.T @ driven)[form.states(i).stop :, :].exact().entries())
        block = np.asarray(form.coupling_block(i))
        assert float(form.couplings[i]) == pytest.approx(np.linalg.svd(block, compute_uv=False)[-1])


def test_couplings_are_exact_after_a_rotation():
    t = Fraction(1, 10**40)
    A = matrix([[0, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0], [0, t, 1, 0]])
    v = matrix([1, 2, 3, 4])
    Q = eye(4) - v @ v.T / 15
    form = staircase(Q @ A @ Q, Q[:, :2])
    assert form.blocks == [2, 2]
    assert form.couplings[0] == 1
    assert form.couplings[1] == t
    assert controllability_index(Q @ A @ Q, Q[:, :2]) == 2


def test_an_uncontrollable_pair_has_no_index():
    with pytest.raises(InputError, match="rank 1 of 2"):
        controllability_index(eye(2), [1, 1])


def test_a_float_factor_does_not_hide_the_index():
    assert controllability_index(0.9 * matrix([[0, 1], [0, 0]]), [0, 1]) == 2
