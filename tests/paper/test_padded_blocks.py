"""The proved claims of Appendix G speak of padded matrices. Each is the paper's own, with zeros around it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lticheck.properties import padded
from lticheck.properties.notation import Blocks

from lticheck import System, controllability_index, eye, pinv, staircase
from lticheck.strategies import matrices, systems


@pytest.mark.parametrize("inputs", [1, (2, 3)])
@settings(max_examples=15, deadline=None, database=None, derandomize=True)
@given(data=st.data())
def test_a_padded_matrix_is_the_printed_one_in_any_orthonormal_basis(inputs, data):
    plain = data.draw(systems(r=inputs, index=(3, 5), staircase=True))
    U = data.draw(st.just(eye(plain.n)) | matrices(plain.n, orthogonal=True))
    S, b, form = System(U @ plain.A @ U.T, U @ plain.H), Blocks(plain), staircase(plain.A, plain.H)
    kappa = controllability_index(S.A, S.H)

    def own(k):
        return U[:, form.states(k - 1)]

    def first(k):
        return U[:, : form.states(k - 1).stop]

    for k in range(1, kappa + 1):
        assert padded.P(S, k) == first(k) @ first(k).T
        assert padded.C(S, k) == first(k) @ b.C(k)
        assert padded.Q(S, k) == own(k) @ b.Q(k)
        assert padded.Pi(S, k) == b.Pi(k) @ own(k).T
        assert all(padded.at(S, k, j) == own(k) @ b.at(k, j) @ own(j).T for j in range(1, kappa + 1))
    for k in range(1, kappa):
        Z, columns = data.draw(matrices(*b.least_Lambda(k).shape)), own(k + 1).T
        Lambda = b.least_Lambda(k) + (eye(len(Z)) - pinv(b.C(k)) @ b.C(k)) @ Z
        assert padded.spill(S, k) == first(k) @ b.spill(k) @ columns
        assert padded.any_Lambda(S, k, Z @ columns) == Lambda @ columns
        assert padded.last_rows(S, k, Lambda) == Lambda[-S.r :, :]
        if k + 1 < kappa:
            assert padded.next_Lambda(S, k + 1, Lambda @ columns) == b.next_Lambda(k + 1, Lambda) @ own(k + 2).T
