"""Lemma G.3: the pseudo-inverse is any other right inverse, projected."""

from lticheck.properties.lemma_g3 import least_right_inverse

from lticheck import eye, norm, pinv


@least_right_inverse.proof
def _by_projecting(d, M, Z):
    P = d.let("P", pinv(M) @ M)
    other = d.let("R", pinv(M) + (eye(M.columns) - P) @ Z)
    projected = d.have(norm(pinv(M)) <= norm(P) * norm(other))
    return d.qed(by=[projected, d.have(norm(P) <= 1)])
