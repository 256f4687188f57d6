"""Proposition A.1: the staircase form, and what an orthogonal change of basis keeps."""

from itertools import pairwise

from hypothesis import strategies as st
from lticheck.properties.notation import pencil

from lticheck import (
    claim,
    controllability_index,
    controllability_matrix,
    diag,
    distance_to_uncontrollability,
    gramian,
    norm,
    rank,
    sigma_min,
    staircase,
    trace,
)
from lticheck.strategies import matrices, reals, systems


def rotations(S):
    return matrices(S.n, orthogonal=True)


@claim(
    "proposition-A.1",
    where="Proposition A.1, (A.2)",
    latex=r"U'H = [H_1'\ 0\ \cdots\ 0]',\quad (U'AU)_{ij} = 0 \text{ for } i > j + 1,\quad "
    r"\operatorname{rank} A_{i+1,i} = r_{i+1} \le r_i",
    expect="passed",
    note='Read "non-increasing" for "decreasing": with one input every block has size 1. Before the proposition, '
    'read "row rank" for "column rank". In (A.2), the second block row has A_{2,κ−1} where A_{3,κ−1} is printed.',
    examples=300,
    S=systems(),
)
def staircase_form(S):
    """Some orthogonal change of basis makes a controllable pair block upper Hessenberg, with κ blocks. Their sizes
    are the rank increments of the controllability matrices and never increase, and the couplings have full row rank.
    """
    form, kappa = staircase(S.A, S.H), controllability_index(S.A, S.H)
    V, sizes = form.basis, form.blocks  # V is U before its columns are normalised, which changes no zero and no rank.
    A, H, states = V.T @ S.A @ V, V.T @ S.H, form.states
    ranks = [0, *(rank(controllability_matrix(S.A, S.H, k)) for k in range(1, kappa + 1))]

    orthogonal = (V.T @ V == diag([(V.T @ V)[i, i] for i in range(S.n)])) & (rank(V) == S.n)
    increments = sizes == [after - before for before, after in pairwise(ranks)]
    ordered = sizes[0] == S.r and sizes == sorted(sizes, reverse=True)
    zeros = [norm(H[S.r :, :]) == 0, *(norm(A[states(i), : states(i - 1).start]) == 0 for i in range(2, kappa))]
    full_rank = [rank(A[states(i), states(i - 1)]) == sizes[i] for i in range(1, kappa)]
    return all([orthogonal, increments, ordered, *zeros, *full_rank])


@claim(
    "proposition-A.1:gramian",
    where="Appendix A, after Proposition A.1",
    latex=r"\operatorname{spec} \Gamma_k(U'AU, U'H) = \operatorname{spec} \Gamma_k(A,H)",
    expect="passed",
    note="This needs U orthogonal. Appendix G says it of any similarity, but applies it to an orthogonal one only.",
    examples=250,
    S=systems(),
    U=rotations,
    k=st.integers(1, 8),
)
def rotation_keeps_the_spectrum(S, U, k):
    """An orthogonal change of basis keeps the Gramian's eigenvalues: the traces of its first n powers agree."""
    before, after = gramian(S.A, S.H, k), gramian(U.T @ S.A @ U, U.T @ S.H, k)
    return all(trace(after**j) == trace(before**j) for j in range(1, S.n + 1))


@claim(
    "proposition-A.1:distance",
    where="Appendix G, the proof of Lemma G.1",
    latex=r"d(U'AU, U'H) \le \sigma_{\min}([A - sI,\ H]) \text{ for all } s \in \mathbb{C}",
    expect="passed",
    uses=["lemma-B.1:formula"],
    note="By (B.3) this says d(U′AU, U′H) ≤ d(A, H), and U′ in place of U gives the reverse.",
    sharp=1,
    examples=250,
    S=systems(),
    U=rotations,
    x=reals(),
    y=reals(),
)
def rotation_keeps_the_distance(S, U, x, y):
    """An orthogonal change of basis keeps the distance to uncontrollability."""
    return distance_to_uncontrollability(U.T @ S.A @ U, U.T @ S.H) <= sigma_min(pencil(S.A, S.H, x, y))
