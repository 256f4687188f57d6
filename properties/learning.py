"""What the paper says of every algorithm, as terms. Data are x[1], ..., x[N], from x[0] = 0."""

from lticheck import log
from lticheck.proofs import Function

driven_divergence = Function(
    "KL_max",
    r"\mathrm{{KL}}^{{\max}}_{{{5}}}({0}, {1}; {2}, {3}, {4})",
    meaning="A A2 B H M N: the largest KL divergence between N samples under A and under A₂, where "
    "x[k+1] = A x[k] + B u[k] + H w[k] and the input is causal with E ‖u[k]‖² ≤ M",
)

_LEARNS = r"\text{{ samples learn both }} {0} \text{{ and }} {1} \text{{ to }}"
_LEARNABLE = Function(
    "learnable",
    "{3}" + _LEARNS + r" ({4}, {5}) \text{{ under }} {2}",
    binding=(3,),
    meaning="A A2 H N epsilon delta: from N samples, some algorithm errs by less than ε with probability 1 − δ, "
    "on (A, H) and on (A₂, H) alike",
)
_DRIVEN = Function(
    "learnable_with_input",
    "{5}" + _LEARNS + r" ({6}, {7}) \text{{ under }} ({2}, {3}, {4})",
    binding=(3,),
    meaning="A A2 B H M N epsilon delta: from N samples under some such input, some algorithm errs by less "
    "than ε with probability 1 − δ, on A and on A₂ alike",
)


def learnable(A, A2, H, N, epsilon, delta):
    """From N samples, some algorithm errs by less than ε with probability 1 - δ, on (A, H) and on (A2, H) alike."""
    return _LEARNABLE(A, A2, H, N, epsilon, delta) == 1


def learnable_with_input(A, A2, B, H, M, N, epsilon, delta):
    """The same, for the best input of those in `driven_divergence`."""
    return _DRIVEN(A, A2, B, H, M, N, epsilon, delta) == 1


def coin_divergence(delta):
    """kl(δ, 1 - δ)."""
    return delta * log(delta / (1 - delta)) + (1 - delta) * log((1 - delta) / delta)
