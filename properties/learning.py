"""What the paper says of every algorithm, as terms. Data are x[1], ..., x[N], from x[0] = 0."""

from lticheck import block, det, log, pinv, real, trace, zeros
from lticheck.proofs import Function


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


divergence = Function("KL", r"\mathrm{{KL}}_{{{3}}}({0}, {1}; {2})", trajectory_divergence)
"""KL(A, A2, H, N), between the data of (A, H) and of (A2, H)."""

driven_divergence = Function("KL_max", r"\mathrm{{KL}}^{{\max}}_{{{6}}}({0}, {1}; {2}, {3}, {4}, {5})")
"""KL_max(A, A2, b, g, sigma, M, N): the same for x[k+1] = A x[k] + b (g u[k] + sigma w[k]), maximised over causal
inputs with E u[k]² <= M."""

_LEARNS = r"\text{{ samples learn both }} {0} \text{{ and }} {1} \text{{ to }}"
_LEARNABLE = Function("learnable", "{3}" + _LEARNS + r" ({4}, {5}) \text{{ under }} {2}", binding=(3,))
_DRIVEN = Function(
    "learnable_with_input", "{6}" + _LEARNS + r" ({7}, {8}) \text{{ under }} ({2}, {3}, {4}, {5})", binding=(3,)
)


def learnable(A, A2, H, N, epsilon, delta):
    """From N samples, some algorithm errs by less than ε with probability 1 - δ, on (A, H) and on (A2, H) alike."""
    return _LEARNABLE(A, A2, H, N, epsilon, delta) == 1


def learnable_with_input(A, A2, b, g, sigma, M, N, epsilon, delta):
    """The same, for the best input of those in `driven_divergence`."""
    return _DRIVEN(A, A2, b, g, sigma, M, N, epsilon, delta) == 1


def coin_divergence(delta):
    """kl(δ, 1 - δ)."""
    return delta * log(delta / (1 - delta)) + (1 - delta) * log((1 - delta) / delta)
