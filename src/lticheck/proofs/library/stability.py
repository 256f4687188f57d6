"""The spectral radius and abscissa, and Lyapunov's certificates of stability."""

from lticheck.proofs.definitions import define
from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import covariance, definite
from lticheck.proofs.library.eigenvalues import least_eigenvalue_of_flow
from lticheck.proofs.library.order import congruence_of_order, eig_min_monotone, eigenvalue_range, order_by_eig_min
from lticheck.proofs.library.roots import root_of_definite
from lticheck.proofs.textbook import lyapunov as laws
from lticheck.proofs.textbook import norms
from lticheck.quantities import (
    block,
    eig_min,
    eye,
    hinf_norm,
    inv,
    norm,
    psd_leq,
    spectral_radius,
    sqrtm,
    zeros,
)


@lemma("X: n x n", "eig_min(X) >= 0 => psd_leq(zeros(n, n), X)", sees="eig_min(X)")
def definite_is_semidefinite(d, X):
    """A matrix with no negative eigenvalue is semidefinite."""
    return d.qed(by=d.use(order_by_eig_min(X, 0)))


@lemma("X: n x n, c", "c > 0 and psd_leq(c / 16 * eye(n), X) => eig_min(X) > 0")
def definite_by_floor(d, X, c):
    """A matrix above a positive multiple of the identity is definite."""
    return d.qed(by=d.use(norms.greatest_eigenvalue_bound(X, c / 16)))


@lemma("X: n x n", "psd_leq(1/16 * eye(n), X) => eig_min(X) > 0")
def definite_by_identity(d, X):
    """So is one above a fixed part of the identity."""
    return d.qed(by=d.use(definite_by_floor(X, 1)))


@lemma(
    "X: n x n, D: n x n, c",
    """norm(D) < c
    => (psd_leq(c * eye(n), X + D) => eig_min(X) > 0) and (psd_leq(c * eye(n), X - D) => eig_min(X) > 0)""",
    unasked=False,
)
def definite_despite_change(d, X, D, c, n):
    """A matrix is definite if a change of norm below c lifts it above c times the identity."""
    floor, cases = c - norm(D), []
    for change, lifted in ((D, X + D), (-D, X - D)):
        small = d.have(psd_leq(change, norm(D) * eye(n)))
        with d.suppose(psd_leq(c * eye(n), lifted)):
            above = d.have(psd_leq(floor * eye(n), X), by=small)
            cases.append(d.have(eig_min(X) > 0, by=d.use(norms.greatest_eigenvalue_bound(X, floor), by=above)))
    return d.qed(by=cases)


@lemma("X: n x n", "spectral_radius(X') == spectral_radius(X) and spectral_abscissa(X') == spectral_abscissa(X)")
def spectrum_of_transpose(d, X):
    """A matrix and its transpose are equally stable."""
    return d.qed(by=laws.spectrum_of_product(X, X))


@lemma(
    "X: n x n, Y: n x n",
    "spectral_radius(X @ Y) == spectral_radius(Y @ X) and spectral_abscissa(X @ Y) == spectral_abscissa(Y @ X)",
    sees="spectral_radius(X @ Y), spectral_radius(Y @ X)",
)
def spectrum_of_turned_product(d, X, Y):
    """So are the two products of two matrices."""
    return d.qed(by=laws.spectrum_of_product(X, Y))


@lemma(
    "T: n x n, X: n x n",
    """det(T) != 0 => spectral_radius(T @ X @ inv(T)) == spectral_radius(X)
    and spectral_radius(inv(T) @ X @ T) == spectral_radius(X)
    and spectral_abscissa(T @ X @ inv(T)) == spectral_abscissa(X)
    and spectral_abscissa(inv(T) @ X @ T) == spectral_abscissa(X)""",
)
def spectrum_of_similar(d, T, X):
    """So are similar matrices."""
    return d.qed(by=[laws.spectrum_of_product(T @ X, inv(T)), laws.spectrum_of_product(inv(T) @ X, T)])


@lemma(
    "X: n x n, c",
    "spectral_radius(c * X) == abs(c) * spectral_radius(X)",
    sees="spectral_radius(c * X), spectral_radius(X)",
)
def radius_of_multiple(d, X, c):
    """The spectral radius is homogeneous."""
    return d.qed(by=laws.spectral_mapping(X, c, 1))


@lemma(
    "X: n x n, k: integer",
    "k >= 0 => spectral_radius(X ** k) == spectral_radius(X) ** k and spectral_radius(X) ** k <= norm(X ** k)",
)
def radius_of_power(d, X, k):
    """The spectral radius of a power is the power of the radius."""
    return d.qed(by=laws.spectral_mapping(X, 1, k))


@lemma("X: n x n, c", "spectral_abscissa(X + c * eye(n)) == spectral_abscissa(X) + c")
def abscissa_of_shift(d, X, c):
    """A shift moves the abscissa with it."""
    return d.qed(by=laws.spectral_mapping(X, c, 1))


@lemma(
    "X: n x n",
    """-spectral_radius(X) <= spectral_abscissa(X) <= spectral_radius(X)
    and -norm(X) <= spectral_abscissa(X) <= norm(X)""",
)
def abscissa_range(d, X):
    """The abscissa lies within the radius."""
    return d.qed(by=laws.real_parts(X))


@lemma("X: n x n", "X == X' => spectral_radius(X) == norm(X) and spectral_abscissa(X) == eig_max(X)")
def spectrum_of_symmetric(d, X):
    """For a symmetric matrix they are the norm and the greatest eigenvalue."""
    return d.qed(by=laws.real_parts(X))


@lemma("X: n x n, b", "psd_leq(X, b * eye(n)) => spectral_abscissa(X) <= b")
def abscissa_by_form(d, X, b):
    """The logarithmic norm bounds the abscissa."""
    return d.qed(by=[laws.real_parts(X), d.use(norms.greatest_eigenvalue_bound(-X, -b))])


@lemma("X: n x n", "eig_min(-X) > 0 => spectral_abscissa(X) < 0")
def dissipative_is_stable(d, X):
    """A dissipative matrix is stable."""
    return d.qed(by=laws.real_parts(X))


@lemma("X: n x n", "spectral_radius(X) < 1 => det(eye(n) - X) != 0")
def stable_has_no_integrator(d, X):
    """A stable matrix has no eigenvalue 1."""
    return d.qed(by=define(hinf_norm(X, X, X, X)))


def _whitened(d, F, P):
    """F in the basis in which P is the identity, and what is known of that."""
    S, root = sqrtm(P), d.use(root_of_definite(P))
    return S, S @ F @ inv(S), [root, d.use(spectrum_of_similar(S, F), by=root)]


@lemma("F: n x n, P: n x n, s", f"{definite('P')} and psd_leq(F' @ P @ F, s * P) => spectral_radius(F) ** 2 <= s")
def radius_by_lyapunov(d, F, P, s, n):
    """A quadratic Lyapunov function bounds the spectral radius."""
    S, G, (root, similar) = _whitened(d, F, P)
    inside = d.use(congruence_of_order(F.T @ P @ F, s * P, inv(S)))
    symmetric = d.have(inv(S) == inv(S).T, by=root)
    contracts = d.have(psd_leq(G.T @ G, s * eye(n)), by=[inside, root, symmetric])
    small = d.use(norms.least_bound(G, 1, s), by=contracts)
    below = d.have(
        (0 <= spectral_radius(F)) & (spectral_radius(F) <= norm(G)), by=[similar, define(spectral_radius(G))]
    )
    return d.qed(by=[small, below])


@lemma("F: n x n, P: n x n, s", f"{definite('P')} and psd_leq(F @ P @ F', s * P) => spectral_radius(F) ** 2 <= s")
def radius_by_covariance(d, F, P, s):
    """So does a covariance that contracts."""
    return d.qed(by=[d.use(radius_by_lyapunov(F.T, P, s)), spectrum_of_transpose(F)])


@lemma("F: n x n, P: n x n, s", f"{definite('P')} and psd_leq(F' @ P + P @ F, 2 * s * P) => spectral_abscissa(F) <= s")
def abscissa_by_lyapunov(d, F, P, s, n):
    """In continuous time, it bounds the abscissa."""
    S, G, (root, similar) = _whitened(d, F, P)
    inside = d.use(congruence_of_order(F.T @ P + P @ F, 2 * s * P, inv(S)))
    symmetric = d.have(inv(S) == inv(S).T, by=root)
    dissipates = d.have(psd_leq(G, s * eye(n)), by=[inside, root, symmetric])
    return d.qed(by=[d.use(abscissa_by_form(G, s), by=dissipates), similar])


@lemma("F: n x n, P: n x n, s", f"{definite('P')} and psd_leq(F @ P + P @ F', 2 * s * P) => spectral_abscissa(F) <= s")
def abscissa_by_covariance(d, F, P, s):
    """So does a covariance."""
    return d.qed(by=[d.use(abscissa_by_lyapunov(F.T, P, s)), spectrum_of_transpose(F)])


@lemma(
    "P: n x n, D: n x n",
    "eig_min(D) > 0 and eig_min(P) > 0 => norm(P) > 0 and psd_leq(eig_min(D) / norm(P) * P, D)",
    unasked=False,
)
def above_a_multiple(d, P, D, n):
    """A definite matrix lies above a positive multiple of another."""
    positive = d.have(norm(P) > 0, by=eigenvalue_range(P))
    rate = d.have(eig_min(D) / norm(P) > 0, by=positive)
    scaled = d.use(eig_min(D) / norm(P) * d.have(psd_leq(P, norm(P) * eye(n))), by=rate)
    return d.qed(by=[positive, scaled])


@lemma("F: n x n, P: n x n", f"{covariance('P')} and eig_min(P - F' @ P @ F) > 0 => spectral_radius(F) < 1")
def stable_by_lyapunov(d, F, P):
    """Lyapunov's theorem."""
    D = P - F.T @ P @ F
    positive = d.have(eig_min(P) > 0, by=d.use(eig_min_monotone(D, P)))
    share = d.use(above_a_multiple(P, D), by=positive)
    radius = d.use(radius_by_lyapunov(F, P, 1 - eig_min(D) / norm(P)), by=[positive, share])
    return d.qed(by=d.have(spectral_radius(F) ** 2 < 1, by=[radius, share]))


@lemma("F: n x n, P: n x n", f"{covariance('P')} and eig_min(P - F @ P @ F') > 0 => spectral_radius(F) < 1")
def stable_by_covariance(d, F, P):
    """Lyapunov's theorem, for a covariance."""
    return d.qed(by=[d.use(stable_by_lyapunov(F.T, P)), spectrum_of_transpose(F)])


@lemma("F: n x n, P: n x n", f"{covariance('P')} and eig_min(-(F' @ P + P @ F)) > 0 => eig_min(P) > 0", unasked=False)
def strict_certificate_is_definite(d, F, P):
    """A semidefinite Lyapunov function that falls strictly is definite."""
    return d.qed(by=d.use(least_eigenvalue_of_flow(P, F.T)))


@lemma("F: n x n, P: n x n", f"{covariance('P')} and eig_min(-(F' @ P + P @ F)) > 0 => spectral_abscissa(F) < 0")
def hurwitz_by_lyapunov(d, F, P):
    """Lyapunov's theorem in continuous time."""
    D, positive = -(F.T @ P + P @ F), d.use(strict_certificate_is_definite(F, P))
    share = d.use(above_a_multiple(P, D), by=positive)
    return d.qed(by=[d.use(abscissa_by_lyapunov(F, P, -(eig_min(D) / norm(P)) / 2), by=[positive, share]), share])


@lemma("F: n x n, P: n x n", f"{covariance('P')} and eig_min(-(F @ P + P @ F')) > 0 => spectral_abscissa(F) < 0")
def hurwitz_by_covariance(d, F, P):
    """Lyapunov's theorem in continuous time, for a covariance."""
    return d.qed(by=[d.use(hurwitz_by_lyapunov(F.T, P)), spectrum_of_transpose(F)])


@lemma("X: n x n", "spectral_radius(X @ X) == spectral_radius(X) ** 2")
def radius_of_square(d, X):
    """The spectral radius of a square is the square of the spectral radius."""
    return d.qed(by=d.use(radius_of_power(X, 2)))


@lemma("X: n x n, c", "c >= 0 => spectral_abscissa(c * X) == c * spectral_abscissa(X)")
def abscissa_of_multiple(d, X, c):
    """A factor that is not negative comes out of the abscissa."""
    return d.qed(by=laws.spectral_mapping(X, c, 0))


def _by_diagonal_blocks(blocks: str) -> str:
    return f"""spectral_radius({blocks}) == maximum(spectral_radius(A), spectral_radius(D))
    and spectral_abscissa({blocks}) == maximum(spectral_abscissa(A), spectral_abscissa(D))"""


@lemma("A: m x m, B: m x n, D: n x n", _by_diagonal_blocks("vstack(hstack(A, B), hstack(zeros(n, m), D))"))
def spectrum_of_upper_blocks(d, A, B, D):
    """A block triangular matrix is as stable as its diagonal blocks are."""
    return d.qed(by=laws.spectrum_triangular(A, B, D))


@lemma("A: m x m, C: n x m, D: n x n", _by_diagonal_blocks("vstack(hstack(A, zeros(m, n)), hstack(C, D))"))
def spectrum_of_lower_blocks(d, A, C, D, m, n):
    """The same, with the zero block above the diagonal."""
    X = block([[A, zeros(m, n)], [C, D]])
    turned = d.have(X.T == block([[A.T, C.T], [zeros(n, m), D.T]]))
    return d.qed(by=[turned, laws.spectrum_triangular(A.T, C.T, D.T), *map(spectrum_of_transpose, (X, A, D))])


@lemma("X: n x n", "norm(X) < 1 => det(eye(n) - X) != 0 and det(eye(n) + X) != 0", unasked=False)
def invertible_near_identity(d, X):
    """A matrix within 1 of the identity is invertible."""
    return d.qed(by=[*(d.use(stable_has_no_integrator(Y), by=norms.homogeneous(-1, X)) for Y in (X, -X))])


_QUADRATIC = "A @ A - t * A + p * eye(n) == zeros(n, n)"
"""By Cayley and Hamilton, a 2 x 2 matrix meets it with its trace t and its determinant p."""


@lemma("A: n x n, t, p", f"{_QUADRATIC} and t < 0 and p > 0 => spectral_abscissa(A) < 0", unasked=False)
def hurwitz_by_quadratic(d, A, t, p, n):
    """The Routh-Hurwitz criterion for a polynomial of degree 2."""
    J = t * eye(n) - A
    P = p * eye(n) + J @ J.T
    rate = d.have(-2 * t * p > 0)
    floor = d.have(psd_leq(-2 * t * p * eye(n), -(A @ P + P @ A.T)))
    falls = d.use(norms.greatest_eigenvalue_bound(-(A @ P + P @ A.T), -2 * t * p), by=floor)
    return d.qed(by=d.use(hurwitz_by_covariance(A, P), by=[rate, falls]))


@lemma("A: n x n, t, p", f"{_QUADRATIC} and p < 1 and -1 - p < t < 1 + p => spectral_radius(A) < 1", unasked=False)
def stable_by_quadratic(d, A, t, p, n):
    """Jury's criterion for a polynomial of degree 2."""
    room, M = (1 + p) ** 2 - t**2, (1 + p) * A - t * p * eye(n)
    P, loss = room * eye(n) + M @ M.T, (1 + p) * (1 - p) * room
    inside = d.have(room > 0)
    rate = d.have(loss > 0, by=[inside, d.have((1 + p) * (1 - p) > 0)])
    floor = d.have(psd_leq(loss * eye(n), P - A @ P @ A.T))
    falls = d.use(norms.greatest_eigenvalue_bound(P - A @ P @ A.T, loss), by=floor)
    semidefinite = d.have(psd_leq(zeros(n, n), P), by=inside)
    definite = d.have(eig_min(P - A @ P @ A.T) > 0, by=[rate, falls])
    return d.qed(by=d.use(stable_by_covariance(A, P), by=[semidefinite, definite]))
