"""Theorem 1: noise in every direction keeps the pencil and the Gramian away from singular, so Appendix F applies."""

from lticheck.properties.notation import pencil
from lticheck.properties.theorem_1 import direct_excitation, direct_excitation_is_easy
from lticheck.symbolic.lemmas import as_real
from lticheck.symbolic.theorem_4_samples import polynomially_many

from lticheck import block, eye, gramian, psd_leq, sigma_min


@direct_excitation.proof
def _by_the_noise_alone(d, S, B, k, x, y):
    G = d.let("G", block([S.H, B]))
    sigma, X, variance = d.let("sigma", sigma_min(G)), as_real(pencil(S.A, G, x, y)), gramian(S.A, G, k)
    floor = d.have(psd_leq(sigma**2 * eye(S.n), G @ G.T))
    robust = d.have(sigma <= sigma_min(X), by=d.have(psd_leq(sigma**2 * eye(X.rows), X @ X.T), by=floor))
    grows = d.induction(psd_leq(sigma**2 * eye(S.n), variance), on=k, start=1, base=floor)
    return d.qed(by=[robust, grows])


@direct_excitation_is_easy.proof
def _by_the_first_gramian(d, n, A, B, H, M, sigma_w):
    G, K = block([H, B]), 1 + 1 / sigma_w**2
    floor = d.have(psd_leq(sigma_w**2 * eye(n), gramian(A, G, 1)))
    excited = d.have(psd_leq(eye(n), K * gramian(A, G, 1)), by=K * floor)
    return d.qed(by=polynomially_many(d, A, B, H, M, K, 1, by=[excited]))
