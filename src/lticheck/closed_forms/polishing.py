"""More digits of a distance to uncontrollability than can be certified. They only steer a guess."""

from itertools import product
from typing import Any

from flint import arb, fmpq, fmpq_mat

from lticheck.exact.node import Operation, TooWide
from lticheck.exact.precision import THIRD
from lticheck.exact.rationals import dyadic
from lticheck.exact.real import Real, real
from lticheck.quantities import Complex, block, eye, sigma_min
from lticheck.quantities.uncontrollability import Distance

_STEPS, _STEP_BITS, _KEPT_BITS = 4, 150, 400


def is_distance(value: Real) -> bool:
    return isinstance(value, Distance) and value.args[0].shape[0] > 1


def polished(distance: Any) -> Real:
    """By Newton's method on σ_min([A - sI, H]), damped since the minimisers may fill a circle."""
    A, H = distance.args
    distance.ball(THIRD)
    (x, y), h = distance.solver.minimiser, fmpq(1, 2**_STEP_BITS)

    def at(dx: Any, dy: Any) -> fmpq:
        pencil = block([A - Complex(real(x + dx), real(y + dy)) * eye(len(A)), H])
        return dyadic(sigma_min(pencil).ball(THIRD).mid())

    values = [at(0, 0)]
    for _ in range(_STEPS):
        f = {(i, j): at(i * h, j * h) for i, j in product((-1, 0, 1), repeat=2) if not i * j or i == j == 1}
        slope = fmpq_mat([[f[1, 0] - f[-1, 0]], [f[0, 1] - f[0, -1]]]) / (2 * h)
        mixed = f[1, 1] - f[1, 0] - f[0, 1] + f[0, 0]
        bend = fmpq_mat([[f[1, 0] - 2 * f[0, 0] + f[-1, 0], mixed], [mixed, f[0, 1] - 2 * f[0, 0] + f[0, -1]]]) / h**2
        damping = (abs(slope[0, 0]) + abs(slope[1, 0]) + h) / values[0]
        step = (bend + fmpq_mat([[damping, 0], [0, damping]])).solve(slope)
        x, y = (fmpq((z * 2**_KEPT_BITS).floor(), 2**_KEPT_BITS) for z in (x - step[0, 0], y - step[1, 0]))
        values.append(at(0, 0))
    error = 1000 * abs(values[-1] - values[-2]) + values[-1] / 2**_KEPT_BITS
    if not error < values[-1]:
        raise TooWide
    return Real(Operation("estimate", lambda: arb(values[-1]) + arb(0, arb(error).upper())))
