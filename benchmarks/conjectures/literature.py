"""False claims of control theory and matrix analysis, over many functions and strategies. A model wrote them."""

from itertools import product

from hypothesis import assume
from hypothesis import strategies as st

from lticheck import (
    block,
    care,
    claim,
    dare,
    det,
    diag,
    distance_to_uncontrollability,
    dlyap,
    eig_max,
    eig_min,
    expm,
    eye,
    gramian,
    h2_norm,
    hankel_singular_values,
    hinf_norm,
    inv,
    kron,
    logdet,
    lyap,
    matrix,
    maximum,
    minimum,
    norm,
    psd_leq,
    sigma_min,
    singular_values,
    spectral_abscissa,
    spectral_radius,
    sqrtm,
    staircase,
    trace,
    transient,
)  # fmt: skip
from lticheck.strategies import (
    complex_matrices,
    definite_matrices,
    matrices,
    plants,
    reals,
    stabilizing_gains,
    stable_matrices,
    systems,
)  # fmt: skip


def numbers(count, low=None, high=None):
    return st.tuples(*[reals(low, high) for _ in range(count)])


def companion(a):
    return matrix([[-x for x in a]] + [[int(j == i) for j in range(len(a))] for i in range(len(a) - 1)])


def gain(A, B, P):
    return inv(eye(B.shape[1]) + B.T @ P @ B) @ B.T @ P @ A


@claim("lqg-margin", S=plants(2, 1, 1, discrete=False), Q=definite_matrices(2), W=definite_matrices(2))
def lqg_margin(S, Q, W):
    """An LQG loop survives 0.1% more gain. Doyle's has no margin at all."""
    K, L = S.B.T @ care(S.A, S.B, Q, eye(1)), care(S.A.T, S.C.T, W, eye(1)) @ S.C.T
    return spectral_abscissa(block([[S.A, -1.001 * S.B @ K], [L @ S.C, S.A - S.B @ K - L @ S.C]])) < 0


@claim("hankel-discrete", S=plants(2, 1, 1, stable=True))
def hankel_discrete(S):
    """With two states, the peak gain is at most 3.97 Hankel norms. The constant is 4."""
    return hinf_norm(S.A, S.B, S.C) <= 3.97 * hankel_singular_values(S.A, S.B, S.C)[0]


@claim("h2-below-peak", S=plants((1, 3), 2, 2, stable=True))
def h2_below_peak(S):
    """With two inputs, the H2 norm is at most 1.41 peak gains. A delay of both reaches the root of 2."""
    return h2_norm(S.A, S.B, S.C) <= 1.41 * hinf_norm(S.A, S.B, S.C)


@claim("value-iteration", S=plants(2, 1, 1, max_norm=2), k=st.integers(6, 12))
def value_iteration(S, k):
    """Once value iteration has given a stabilising gain, the next gain stabilises too."""
    P, loops = 0 * S.A, []
    for _ in range(k):
        loops.append(S.A - S.B @ gain(S.A, S.B, P))
        P = S.C.T @ S.C + S.A.T @ P @ loops[-1]
    assume(spectral_radius(loops[-2]) < 0.9)
    return spectral_radius(loops[-1]) < 1


@claim("halfway-to-optimal", S=plants(3, 1, 1, stable=True), K=lambda S: stabilizing_gains(S))
def halfway_to_optimal(S, K):
    """Halfway from a stabilising gain to the optimal one, the loop is stable."""
    best = gain(S.A, S.B, dare(S.A, S.B, eye(3), eye(1)))
    return spectral_radius(S.A - S.B @ (K + best) / 2) < 1


@claim("segment-of-polynomials", a=numbers(5, 0, 20), b=numbers(5, 0, 20))
def segment_of_polynomials(a, b):
    """If five evenly spaced blends of two quintics are Hurwitz, so is the one at 3/8."""

    def abscissa(t):
        return spectral_abscissa(companion([(1 - t) * x + t * y for x, y in zip(a, b, strict=True)]))

    for k in range(5):
        assume(abscissa(k / 4) < 0)
    return abscissa(3 / 8) < 0


@claim("three-vertices", low=numbers(6, 0, 30), width=numbers(6, 0, 30))
def three_vertices(low, width):
    """Three of Kharitonov's four polynomials suffice at degree 6. Anderson, Jury and Mansour show that they do not."""

    def abscissa(pattern):
        return spectral_abscissa(companion([low[i] + pattern[i % 4] * width[i] for i in range(6)]))

    for pattern in ((0, 0, 1, 1), (1, 1, 0, 0), (0, 1, 1, 0)):
        assume(abscissa(pattern) < 0)
    return abscissa((1, 0, 0, 1)) < 0


@claim("furuta-beyond-range", n=st.integers(2, 3), R=lambda n: definite_matrices(n), D=lambda n: definite_matrices(n))
def furuta_beyond_range(n, R, D):
    """A above B gives (B^½ A⁴ B^½)^½ above 0.99 B^(5/2). Tanahashi shows that Furuta's range of powers is exact."""
    return psd_leq(0.99 * R**5, sqrtm(R @ (R @ R + D) ** 4 @ R))


@claim("modulus-lipschitz", A=matrices(4, symmetric=True), B=matrices(4, symmetric=True))
def modulus_lipschitz(A, B):
    """The modulus of a symmetric 4 x 4 matrix has Lipschitz constant 1.2. Kato shows that the constant is unbounded."""
    return norm(sqrtm(A @ A) - sqrtm(B @ B)) <= 1.2 * norm(A - B)


@claim("vasc-cycle", x=st.lists(reals(0, 10, exclude_low=True), min_size=3, max_size=7))
def vasc_cycle(x):
    """Vasc's cyclic sum is not negative. It fails for six numbers, and holds for five and for seven."""
    return sum((x[i - 2] - x[i - 1]) / (x[i - 1] + x[i]) for i in range(len(x))) >= 0


@claim("grothendieck", A=matrices(4), X=matrices(4, 3), Y=matrices(4, 3))
def grothendieck(A, X, Y):
    """Unit vectors beat signs by a factor of at most 1.414. Two rows of a Hadamard matrix reach the root of 2."""
    assume(maximum(norm(Z[i : i + 1, :]) for Z in (X, Y) for i in range(4)) <= 1)
    signs = [matrix([[1, *s]]) for s in product((1, -1), repeat=3)]
    return trace(X.T @ A @ Y) <= 1.414 * maximum(sum(abs((s @ A)[0, j]) for j in range(4)) for s in signs)


@claim("complex-commutator", A=complex_matrices(3, hermitian=True), B=complex_matrices(3))
def complex_commutator(A, B):
    """A commutator's Frobenius norm is at most 1.414 times the product of its factors'."""
    return norm(A @ B - B @ A, "fro") <= 1.414 * norm(A, "fro") * norm(B, "fro")


@claim("inverse-in-a-ball", A=matrices((2, 4), full_rank=True), D=lambda A: matrices(len(A), max_norm=sigma_min(A) / 2))
def inverse_in_a_ball(A, D):
    """Within half the distance to singularity, the inverse has Lipschitz constant 1.999 / σ². It is 2 / σ²."""
    return norm(inv(A + D) - inv(A)) * sigma_min(A) ** 2 <= 1.999 * norm(D)


@claim("ordered-numbers", x=reals(0, 1), y=lambda x: reals(x, 1), z=lambda y: reals(y, 1))
def ordered_numbers(x, y, z):
    """Three ordered numbers in [0, 1] have a Vandermonde determinant of at most 0.24999."""
    return (y - x) * (z - y) * (z - x) <= 0.24999


@claim("robust-chain", S=systems(n=4, r=2, index=3, max_norm=1, min_coupling=0.5))
def robust_chain(S):
    """Couplings of at least a half keep the three-step Gramian above 0.004."""
    return eig_min(gramian(S.A, S.H, 3)) >= 0.004


@claim("distance-below-couplings", S=systems(n=3, r=1, max_norm=1, staircase=True))
def distance_below_couplings(S):
    """With three states, the distance is at least 0.6 times the product of the couplings."""
    first, second, third = staircase(S.A, S.H).couplings
    return distance_to_uncontrollability(S.A, S.H) >= 0.6 * first * second * third


@claim("lyapunov-separation", A=matrices(4, max_norm=1))
def lyapunov_separation(A):
    """The Lyapunov operator's inverse peaks on symmetric matrices up to 1%."""
    L = kron(A, eye(4)) + kron(eye(4), A)
    swap = matrix([[int(j == 4 * (i % 4) + i // 4) for j in range(16)] for i in range(16)])
    on_symmetric, on_skew = ((eye(16) + sign * swap) / 2 for sign in (1, -1))
    return sigma_min(L @ on_symmetric + 9 * on_skew) <= 1.01 * sigma_min(L @ on_skew + 9 * on_symmetric)


@claim("strang-splitting", A=matrices(3, symmetric=True, max_norm=3), B=matrices(3, symmetric=True, max_norm=3))
def strang_splitting(A, B):
    """The middle singular value of the symmetric splitting is above 0.7 of the exponential's."""
    return singular_values(expm(A / 2) @ expm(B) @ expm(A / 2))[1] >= 0.7 * singular_values(expm(A + B))[1]


@claim("diagonal-stability", A=stable_matrices(3, discrete=False), d=numbers(3, 0.1, 10))
def diagonal_stability(A, d):
    """A stable matrix whose 2 x 2 principal parts are well inside stability stays so when its rows are scaled."""
    for i in range(3):
        assume((A[i, i] < 0) & (A[i, i] * A[i - 1, i - 1] > 4 * abs(A[i, i - 1] * A[i - 1, i])))
    return spectral_abscissa(diag(list(d)) @ A) < 0


@claim("lyapunov-decay", A=stable_matrices(3, discrete=False), b=matrices(3, 1))
def lyapunov_decay(A, b):
    """With one input and three states, a Gramian's condition number is at least 1.01. A balanced all-pass has 1."""
    P = lyap(A, b @ b.T)
    return eig_max(P) >= 1.01 * eig_min(P)


@claim("transient-from-energy", A=stable_matrices(3))
def transient_from_energy(A):
    """Energy up to 20 keeps the transient below 4.35. One step can take 19 of it, whose root is 4.359."""
    assume(norm(dlyap(A.T, eye(3))) <= 20)
    return transient(A, 1) <= 4.35


@claim("sensor-synergy", S=plants(3, 1, 3, max_norm=2))
def sensor_synergy(S):
    """The log-determinant of the steady prediction error is supermodular in the sensors, up to 0.05."""

    def cost(C):
        return logdet(dare(S.A.T, C.T, eye(3), eye(len(C))))

    assume(spectral_radius(S.A) < 1)
    return cost(S.C[:2, :]) + cost(S.C[1:, :]) <= cost(S.C) + cost(S.C[1:2, :]) + 0.05


@claim("orthogonal-minor", Q=matrices(5, 3, orthogonal=True))
def orthogonal_minor(Q):
    """Some three rows of five with orthonormal columns have a determinant of at least 0.39."""
    rows = [(i, j, k) for k in range(5) for j in range(k) for i in range(j)]
    return maximum(abs(det(block([[Q[i : i + 1, :]] for i in three]))) for three in rows) >= 0.39


@claim("entrywise-root", X=matrices(4, semidefinite=True))
def entrywise_root(X):
    """The entrywise power 3/2 of a semidefinite 4 x 4 matrix with no negative entry is semidefinite."""
    assume(minimum(X[i, j] for i in range(4) for j in range(4)) >= 0)
    return eig_min(matrix([[X[i, j] ** 1.5 for j in range(4)] for i in range(4)])) >= 0
