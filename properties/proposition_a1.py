"""Proposition A.1: the staircase form, and what an orthogonal change of basis keeps."""

from itertools import pairwise

from hypothesis import assume
from lticheck.properties.notation import pencil

from lticheck import (
    claim,
    controllability_index,
    controllability_matrix,
    controllable_dimension,
    diag,
    distance_to_uncontrollability,
    eye,
    gramian,
    norm,
    rank,
    sigma_min,
    staircase,
    trace,
)
from lticheck.proofs.textbook.staircase import new_states
from lticheck.strategies import integers, matrices, reals, systems


def rotations(S):
    return matrices(S.n, orthogonal=True)


@claim(
    "proposition-A.1",
    where="Proposition A.1, (A.2)",
    latex=r"U'H = [H_1'\ 0\ \cdots\ 0]',\quad (U'AU)_{ij} = 0 \text{ for } i > j + 1,\quad "
    r"\operatorname{rank} A_{i+1,i} = r_{i+1} \le r_i",
    expect="proved",
    note='Read "non-increasing" for "decreasing": with one input every block has size 1. Before the proposition, '
    'read "row rank" for "column rank". In (A.2), the second block row has A_{2,κ−1} where A_{3,κ−1} is printed. '
    "U is given by its block columns U_i, counted from 0. Each is any orthonormal basis of the states that i + 1 "
    "steps reach and that are orthogonal to those that i steps reach. The proof assumes nothing else of them.",
    examples=300,
    n=integers(1, search_to=5),
    r=integers(1, search_to=3),
    A=lambda n: matrices(n),
    H=lambda n, r: matrices(n, r),
    i=integers(0, search_to=2),
    j=integers(0, search_to=2),
)
def staircase_form(n, r, A, H, i, j):
    """Some orthogonal change of basis makes a controllable pair block upper Hessenberg, with κ blocks. Their sizes
    are the rank increments of the controllability matrices and never increase, and the couplings have full row rank.
    """
    assume(controllable_dimension(A, H) == n and rank(H) == r)
    kappa = controllability_index(A, H)
    assume(i < kappa and j < kappa)
    U, V = new_states(A, H, i), new_states(A, H, j)
    size, other_size = U.shape[1], V.shape[1]
    increment = rank(controllability_matrix(A, H, i + 1)) - rank(controllability_matrix(A, H, i))
    whole = sum(new_states(A, H, k) @ new_states(A, H, k).T for k in range(kappa))

    orthogonal = [U.T @ U == eye(size), i <= j or norm(U.T @ V) == 0, whole == eye(n)]
    zeros = [i == 0 or norm(U.T @ H) == 0, i <= j + 1 or norm(U.T @ A @ V) == 0]
    sizes = [size == increment, size >= 1, i > 0 or size == r]
    coupling = [i != j + 1 or size <= other_size, i != j + 1 or rank(U.T @ A @ V) == size]
    return all([*orthogonal, *zeros, *sizes, *coupling])


@claim(
    "proposition-A.1:computed",
    where="Proposition A.1, (A.2)",
    expect="passed",
    note="This is the proposition with whole matrices, in place of their blocks, and so tests `staircase` too.",
    examples=300,
    S=systems(),
)
def computed_form(S):
    """The form that lticheck computes has all that the proposition says."""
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
    expect="proved",
    note="This needs U orthogonal. Appendix G says it of any similarity, but applies it to an orthogonal one only.",
    examples=250,
    S=systems(),
    U=rotations,
    k=integers(1, search_to=8),
    j=integers(1, search_to=6),
)
def rotation_keeps_the_spectrum(S, U, k, j):
    """An orthogonal change of basis turns Γ into U′ΓU. That keeps the traces of its powers, and so its eigenvalues."""
    before, after = gramian(S.A, S.H, k), gramian(U.T @ S.A @ U, U.T @ S.H, k)
    return (after == U.T @ before @ U) & (trace(after**j) == trace(before**j))


@claim(
    "proposition-A.1:distance",
    where="Appendix G, the proof of Lemma G.1",
    latex=r"d(U'AU, U'H) \le \sigma_{\min}([A - sI,\ H]) \text{ for all } s \in \mathbb{C}",
    expect="proved",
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
