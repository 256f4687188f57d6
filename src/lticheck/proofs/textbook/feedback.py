"""Axioms about two systems that differ by a feedback through their noise channel."""

from collections.abc import Callable
from fractions import Fraction

from hypothesis import strategies as st

from lticheck.proofs.facts import Function, assumed, axiom
from lticheck.proofs.matrices import SymbolicMatrix
from lticheck.proofs.textbook.entries import is_diagonal
from lticheck.quantities import block, det, eye, gramian, inv, log, matrix, pinv, real, trace, zeros
from lticheck.strategies import matrices
from lticheck.terms.language import all_of, every, for_all, implies, total

EXAMPLES = 80
_SIZES = st.integers(1, 3)


def _noise_to_states(A, H, N):
    """The matrix that takes w[0], ..., w[N-1] to x[1], ..., x[N]."""
    responses, silence = [A**lag @ H for lag in range(N)], zeros(*H.shape)
    return block([[responses[k - j] if j <= k else silence for j in range(N)] for k in range(N)])


def trajectory_divergence(A, A2, H, N):
    """KL between the two Gaussian laws of the whole trajectory, which must have one support. It uses no chain rule."""
    if N == 0:
        return real(0)
    M = pinv(_noise_to_states(A2, H, N)) @ _noise_to_states(A, H, N)
    return (trace(M @ M.T) - M.shape[0]) / 2 - log(abs(det(M)))


divergence = Function(
    "KL",
    r"\mathrm{{KL}}_{{{3}}}({0}, {1}; {2})",
    trajectory_divergence,
    meaning="A A2 H N: the KL divergence between N samples of (A, H) and of (A₂, H)",
)


@assumed("divergence-chain-rule", "Cover and Thomas, Elements of Information Theory")
def divergence_chain_rule(A: SymbolicMatrix, A2: SymbolicMatrix, H: SymbolicMatrix, D: SymbolicMatrix, N: int):
    """The chain rule for the KL divergence, with Gaussian steps whose means differ by H D x."""
    premises = all_of(N >= 0, is_diagonal(H.T @ H, lambda entry: entry > 0), A2.equals(A + H @ D))
    added = total(lambda c: (D @ gramian(A, H, N) @ D.T)[c, c], 1, D.rows) / 2
    return implies(
        premises, (divergence(A, A2, H, 0) == 0) & (divergence(A, A2, H, N + 1) == divergence(A, A2, H, N) + added)
    )


@divergence_chain_rule.instances(
    examples=EXAMPLES,
    n=_SIZES,
    r=lambda n: st.integers(1, n),
    A=lambda n: matrices(n, n),
    D=lambda n, r: matrices(r, n),
    N=st.integers(0, 3),
    scale=st.sampled_from([1, 1, 1, 0]),
)
def _whole_trajectories(n, r, A, D, N, scale):
    H = (matrix([[1, 2, 2], [2, 1, -2], [2, -2, 1]]) if n == 3 else matrix([[1, 2], [-2, 1]]))[:n, :r]
    return divergence_chain_rule.holds_at(A=A, A2=A + scale * H @ D, H=scale * H, D=D, N=N)


def at_rest(x, n):
    return every(lambda i: x(0, i) == 0, 1, n)


def moves(A, b, x, f):
    """x[k+1] = A x[k] + b f[k], where x(k, i) is state i at time k."""
    n = A.rows
    return every(
        lambda k: every(lambda i: x(k + 1, i) == total(lambda j: A[i, j] * x(k, j), 1, n) + b[i, 1] * f(k), 1, n), 0
    )


def energy(signal, N):
    return total(lambda k: signal(k) ** 2, 0, N - 1)


def gain_at_most(A, b, v, gamma):
    """From rest, the output v'x never has more than gamma² times the energy of the input f."""

    def for_states(x: Callable):
        def output(k):
            return total(lambda i: v[i, 1] * x(k, i), 1, A.rows)

        def for_input(f: Callable):
            return implies(moves(A, b, x, f), every(lambda N: energy(output, N) <= gamma**2 * energy(f, N), 0))

        return implies(at_rest(x, A.rows), for_all(for_input))

    return for_all(for_states)


small_gain = axiom("small-gain")


def positive_system(X):
    """A stable A, b and v without negative entries. Such a system's gain is its value at z = 1."""
    rows = [[abs(entry) + Fraction(1, 64) for entry in row] for row in X.tolist()]
    n, X = len(rows), matrix(rows) / (max(map(sum, rows)) * Fraction(9, 8))
    A, b, v = X[:, :n], X[:, n : n + 1], X[:, n + 1 :]
    return A, b, v, (v.T @ inv(eye(n) - A) @ b)[0, 0]


@small_gain.instances(
    examples=EXAMPLES,
    n=_SIZES,
    X=lambda n: matrices(n, n + 2),
    loop=st.sampled_from([-99, 50, 98, 99, 101]),
    slip=st.sampled_from(["", "", "", "", "gain", "unstable", "other A2", "two inputs"]),
)
def _closed_loops(n, X, loop, slip):
    A, b, v, gain = positive_system(X)
    gamma = gain / 2 if slip == "gain" else gain
    A, b = (A + eye(n), 0 * b) if slip == "unstable" else (A, b)
    b, v = (block([0 * b, 2 * b]), block([v, v])) if slip == "two inputs" else (b, v)
    c = loop / 100 / gamma
    A2 = A + c * b @ v.T + (slip == "other A2") * eye(n)
    return small_gain.holds_at(A=A, A2=A2, b=b, v=v, c=c, gamma=gamma, unbounded=slip != "gain")
