"""Lemma F.1 for Gaussian noise: no direction has more variance than ‖H‖²."""

from lticheck.properties.lemma_f1 import gaussian_noise

from lticheck import eye, norm, trace


@gaussian_noise.proof
def _by_the_variance(d, H, u, s):
    with d.suppose(u.T @ u == eye(1)):
        tall = d.have(norm(u) <= 1)
    with d.suppose(u @ u.T == eye(len(H))):
        wide = d.have(norm(u) <= 1)
    short = d.have(norm(u.T @ H) <= norm(H), by=d.have(norm(u) <= 1, by=[tall, wide]))
    return d.qed(by=s**2 * d.have(trace(u.T @ H @ H.T @ u) <= norm(H) ** 2, by=short))
