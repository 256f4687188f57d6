"""The set-ups of Figures 1 to 3 (Section 6)."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import partial

from lticheck.properties.families import jordan, unit

from lticheck import System, block, matrix, sqrt
from lticheck.statistics.sweeps import Figure, Series

HALF = Fraction(1, 2)
EPSILON = 0.005

READINGS = (
    "Figure 1: the 0.5 and 10 of the noise and the input are variances. The text gives no ε; we take three.",
    "Figures 2 and 3: the text gives no eigenvalues below 1 and no range of n; these are our choice.",
    "The ridge adds 0.001 I to the sum of z z', for z = (x, u), and is not scaled by N.",
    "The error is the spectral norm of the error in A alone, and every trajectory starts at 0.",
)


def system_3(n: int) -> System:
    return System(HALF * jordan(n, 1), sqrt(HALF) * unit(n, n), unit(n, n))


def driven_jordan(eigenvalue: Fraction | int, n: int, driven: Iterable[int] = ()) -> System:
    """Noise 0.1 on the last state, and an input of gain 5 on it and on each further state in `driven`."""
    return System(jordan(n, eigenvalue), unit(n, n) / 10, 5 * block([unit(n, i) for i in (n, *driven)]))


def two_inputs(n: int) -> System:
    return driven_jordan(HALF, n, [(n + 1) // 2])


def alternate_inputs(n: int) -> System:
    """An input on each of the states n, n − 2, ..."""
    B = matrix([[5 if i == n - 2 * j else 0 for j in range((n + 1) // 2)] for i in range(1, n + 1)])
    return System(jordan(n, HALF), unit(n, n) / 10, B)


FIGURES = (
    Figure(
        "figure-1",
        "Figure 1: system (3), samples until the mean error is below ε",
        [Series(f"ε = {epsilon}", system_3, range(5, 11), epsilon, math.sqrt(10)) for epsilon in (0.1, 0.15, 0.2)],
    ),
    Figure(
        "figure-2",
        f"Figure 2: Jordan blocks with eigenvalue λ, ε = {EPSILON}",
        [
            Series("λ = 0.5", partial(driven_jordan, HALF), range(5, 19), EPSILON),
            Series("λ = 0.6", partial(driven_jordan, Fraction(3, 5)), range(5, 19), EPSILON),
            Series("λ = 0.7", partial(driven_jordan, Fraction(7, 10)), range(5, 19), EPSILON),
            Series("λ = 1", partial(driven_jordan, 1), [*range(5, 11), 12, 15, 20, 25, 30], EPSILON),
        ],
    ),
    Figure(
        "figure-3",
        f"Figure 3: Jordan blocks with λ = 0.5 and controllability index κ, ε = {EPSILON}",
        [
            Series("κ = n", partial(driven_jordan, HALF), range(5, 19), EPSILON),
            Series("κ = ⌈n/2⌉", two_inputs, range(5, 25), EPSILON),
            Series("κ = 2", alternate_inputs, range(5, 25), EPSILON),
        ],
    ),
)
