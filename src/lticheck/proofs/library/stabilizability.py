"""Which pairs can be stabilised or detected, so that Riccati's equation has its solution."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library.inverses import inverse_unique
from lticheck.proofs.textbook import lyapunov as laws
from lticheck.proofs.textbook import norms
from lticheck.quantities import care, dare, eig_min, eye, inv, spectral_abscissa, spectral_radius


@lemma(
    "A: n x n, B: n x m, K: m x n",
    """(spectral_radius(A - B @ K) < 1 => stabilizable(A, B))
    and (spectral_abscissa(A - B @ K) < 0 => continuous_stabilizable(A, B))""",
)
def stabilizable_by_gain(d, A, B, K):
    """A stabilising gain shows a pair to be stabilisable."""
    return d.qed(by=laws.stabilizing_feedback(A, B, K))


@lemma("A: n x n, B: n x m", "spectral_radius(A) < 1 => stabilizable(A, B)")
def stable_is_stabilizable(d, A, B):
    """A stable system needs no feedback."""
    return d.qed(by=d.use(laws.stabilizing_feedback(A, B, 0 * B.T), by=d.have(spectral_radius(A - B @ (0 * B.T)) < 1)))


@lemma("A: n x n, B: n x m", "spectral_abscissa(A) < 0 => continuous_stabilizable(A, B)")
def hurwitz_is_stabilizable(d, A, B):
    """Nor does it in continuous time."""
    return d.qed(by=[laws.stabilizing_feedback(A, B, 0 * B.T), d.have(spectral_abscissa(A - B @ (0 * B.T)) < 0)])


@lemma(
    "A: n x n, C: p x n",
    """(detectable(A, C) => stabilizable(A', C'))
    and (continuous_detectable(A, C) => continuous_stabilizable(A', C'))
    and (stabilizable(A', C') => detectable(A, C))
    and (continuous_stabilizable(A', C') => continuous_detectable(A, C))""",
)
def detectable_is_dual(d):
    """Detectability is the stabilisability of the transposed pair."""
    return d.qed()


def _identities_are_definite(d, n, m):
    floors = [d.use(norms.greatest_eigenvalue_bound(eye(size), 1)) for size in (n, m)]
    return d.have((eig_min(eye(n)) > 0) & (eig_min(eye(m)) > 0), by=floors)


@lemma("A: n x n, B: n x m, F: n x n, G: n x n", "stabilizable(A, B) and F == A and G == B @ B' => stabilizable(F, G)")
def stabilizable_through_gram(d, A, B, F, G, n, m):
    """Only the range of the inputs matters."""
    P = dare(A, B, eye(n), eye(m))
    K = P @ (A - B @ inv(eye(m) + B.T @ P @ B) @ B.T @ P @ A)
    stable = d.have(spectral_radius(F - G @ K) < 1, by=_identities_are_definite(d, n, m))
    return d.qed(by=[laws.stabilizing_feedback(F, G, K), stable])


@lemma(
    "A: n x n, B: n x m, F: n x n, G: n x n",
    "continuous_stabilizable(A, B) and F == A and G == B @ B' => continuous_stabilizable(F, G)",
)
def continuous_stabilizable_through_gram(d, A, B, F, G, n, m):
    """The same in continuous time."""
    P = care(A, B, eye(n), eye(m))
    known = [_identities_are_definite(d, n, m), d.use(inverse_unique(eye(m), eye(m)))]
    return d.qed(by=[laws.stabilizing_feedback(F, G, P), d.have(spectral_abscissa(F - G @ P) < 0, by=known)])


@lemma(
    "A: n x n, C: p x n",
    "(detectable(A, C) => detectable(A, C' @ C)) and (continuous_detectable(A, C) => continuous_detectable(A, C' @ C))",
)
def detectable_through_gram(d, A, C):
    """The weight C′C sees what C does."""
    G = C.T @ C
    through = [law(A.T, C.T, A.T, G.T) for law in (stabilizable_through_gram, continuous_stabilizable_through_gram)]
    return d.qed(by=[detectable_is_dual(A, C), *through, detectable_is_dual(A, G)])
