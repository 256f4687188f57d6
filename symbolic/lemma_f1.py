"""Lemma F.1: no direction has more variance than ‖H‖², and random signs are no worse than Gaussian noise."""

from fractions import Fraction

from lticheck.properties.lemma_f1 import gaussian_noise, log_cosh, random_signs
from lticheck.symbolic.consequences import log_tangent
from lticheck.symbolic.lemmas import t, x

from lticheck import exp, eye, norm, trace
from lticheck.proofs import total
from lticheck.proofs.textbook.elementary import exp_cubic, exp_tangent, log_increases

HALF = Fraction(1, 2)


@gaussian_noise.proof
def _by_the_variance(d, H, u, s):
    with d.suppose(u.T @ u == eye(1)):
        tall = d.have(norm(u) <= 1)
    with d.suppose(u @ u.T == eye(len(H))):
        wide = d.have(norm(u) <= 1)
    short = d.have(norm(u.T @ H) <= norm(H), by=[tall, wide])
    return d.qed(by=s**2 * d.have(trace(u.T @ H @ H.T @ u) <= norm(H) ** 2, by=short))


def below_the_parabola(d):
    """log cosh x ≤ x²/2: by Taylor's polynomial near 0, by subdivision up to 2, and by cosh x ≤ exp x beyond."""

    def cubic(z):
        return 1 + z + z**2 / 2 + z**3 / 6

    cosh, bound = (exp(x) + exp(-x)) / 2, log_cosh(x) <= x**2 / 2
    with d.lemma(x >= 0, x <= HALF):
        signs = d.subdivide(cubic(-x) > 0, {x: (0, HALF)})
        above = [d.have(exp(z) <= 1 / cubic(-z), by=[exp_cubic(-z), signs]) for z in (x, -x)]
        gap = 1 + x**2 / 2 + x**4 / 8 - (1 / cubic(x) + 1 / cubic(-x)) / 2
        room = d.subdivide(12 - 20 * x**2 - 7 * x**4 - x**6 >= 0, {x: (0, HALF)})
        close = d.have(gap >= 0, by=[x**4 / (288 * cubic(x) * cubic(-x)) * room, signs])
        below = d.have(cosh <= exp(x**2 / 2), by=[*above, close, signs, exp_cubic(x**2 / 2)])
        near = d.have(bound, by=[below, log_increases(cosh, exp(x**2 / 2))])
    middle = d.subdivide(bound, {x: (HALF, 2)})
    with d.lemma(x >= 2):
        smaller = d.have(cosh / exp(x) <= 1, by=exp_tangent(2 * x))
        far = d.have(bound, by=[smaller, log_tangent(cosh / exp(x))])
    with d.lemma(x >= 0):
        positive = d.have(bound, by=[near, middle, far])
    with d.lemma():
        return d.have(bound, by=[positive, positive.at(x=-x)])


@random_signs.proof
def _sign_by_sign(d, n, r, H, u, s):
    w, each = d.let("w", H.T @ u), below_the_parabola(d)
    signs = total(lambda i: log_cosh(s * w[i, 0]), 0, t - 1)
    squares = total(lambda i: w.entry(i, 1) * w.entry(i, 1), 1, t)
    summed = d.induction(signs <= s**2 * squares / 2, on=t, step=each.at(x=s * w[t, 0]))
    same = d.have(trace(w.T @ w) == trace(u.T @ H @ H.T @ u))
    return d.qed(by=[summed.at(t=r), same, gaussian_noise.at(n=n, r=r, H=H, u=u, s=s)])
