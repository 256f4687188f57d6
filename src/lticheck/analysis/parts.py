"""The parts of an analysis that measure controllability."""

import math
import time
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import numpy as np
from flint import acb, acb_mat, arb, arb_mat, fmpq, fmpq_mat

from lticheck.analysis.facts import Bounds, Findings, Gramian, Nearest, Samples
from lticheck.analysis.model import Model
from lticheck.control.escalation import frobenius
from lticheck.errors import InputError, Undecided
from lticheck.exact.float_spectra import midpoint
from lticheck.exact.matrix import Matrix
from lticheck.exact.node import TooWide
from lticheck.exact.precision import LADDER, LAST, SECOND, working_precision
from lticheck.exact.rationals import dyadic
from lticheck.quantities.gramians import gramian
from lticheck.quantities.linalg import inv, norm, sigma_min
from lticheck.quantities.matrices import block

ZERO = Bounds(Decimal(0), Decimal(0))
_GUARD_BITS = 56
_LEAST_EXPONENT = -1400
_STATES_IN_A_REHEARSAL = 12
"""Enough to reach the code that the solver keeps for larger plants."""
_NEGLIGIBLE = 1e-4
"""A mode this near the real axis, relative to d, is a real one that the search reached from the side."""


def pair(model: Model) -> Findings:
    if model.plant.sample_time is None and "E" not in model.plant.matrices:
        read = {role: X.astype(float) for role, X in model.plant.matrices.items()}
        yield {"A": read["A"], "G": np.hstack([read[role] for role in "HB" if role in read])}
        return
    A, G = (_floats(X.ball(SECOND)) for X in model.pair)
    if not (np.isfinite(A).all() and np.isfinite(G).all()):
        cause = "choose a shorter sample time" if model.plant.sample_time else "rescale the states, or E"
        raise InputError(f"the matrices to analyse grow beyond the range of floats; {cause}")
    yield {"A": A, "G": G}


def _floats(ball: arb_mat) -> np.ndarray:
    return np.array(list(map(float, ball.entries()))).reshape(ball.nrows(), ball.ncols())


def structure(model: Model) -> Findings:
    controllable = model.rank == len(model.pair[0])
    yield {"rank": model.rank} | ({"stabilizable": True} if controllable else {"distance": ZERO})
    yield {"blocks": list(map(len, model.pivots)), "index": len(model.pivots) if controllable else None}


def couplings(model: Model) -> Findings:
    form = model.staircase
    yield {"couplings": [Bounds.of(coupling) for coupling in form.couplings]}
    if model.rank < len(form.A):
        modes = np.linalg.eigvals(_floats(form.A[model.rank :, model.rank :].ball())).astype(complex)
        growth = abs(modes) if model.plant.discrete or model.plant.sample_time else modes.real
        yield {"hidden_modes": modes[np.lexsort((-modes.imag, -growth))].tolist()}


def prepare_solver(model: Model) -> Findings:
    """The solver is compiled on its first use after installing, which must not take the plant's time."""
    from lticheck.control.distance import DistanceSolver

    with working_precision(SECOND):
        ceiling = Bounds.of(frobenius(model.pair[1].ball())).upper  # Removing all inputs is one way.
    yield {"distance": Bounds(Decimal(0), ceiling)}
    n = min(len(model.pair[0]), _STATES_IN_A_REHEARSAL)
    DistanceSolver(fmpq_mat(np.diag(range(n)).tolist()), fmpq_mat([[1]] * n)).enclose(0.1)


def distance(model: Model, *, rtol: float, seconds: float, bits: int = SECOND) -> Findings:
    """In ever longer turns, so that a stop from outside loses only the last."""
    from lticheck.control.distance import DistanceSolver

    deadline, turn = time.monotonic() + seconds, min(seconds, 1.0)
    (A, slack_A), (G, slack_G) = (_rational_near(X, bits) for X in model.pair)
    solver = DistanceSolver(A, G)
    while True:
        started = time.monotonic()
        lower, upper = solver.enclose(0.9 * rtol, seconds=turn)
        ended_early = time.monotonic() - started < turn / 2
        with working_precision(SECOND):
            slack = slack_A + slack_G  # The distance moves no further than the pair does.
            bounds = Bounds(Bounds.of(arb(lower) - slack).lower, Bounds.of(arb(upper) + slack).upper)
        yield {"distance": bounds}
        x, y = map(float, solver.minimiser)
        yield {"nearest": _nearest(model, complex(x, y if abs(y) > _NEGLIGIBLE * float(upper) else 0))}
        if bounds.upper - bounds.lower <= Decimal(rtol) * bounds.lower:
            return
        turn = min(2 * turn, deadline - time.monotonic())
        if turn > 0 and bits < LAST and slack > arb(upper) * rtol / 50:  # A sampled pair's own rounding hides d.
            yield from distance(model, rtol=rtol, seconds=deadline - time.monotonic(), bits=4 * bits)
            return
        if turn <= 0 or ended_early:
            cause = "its time ran out" if turn <= 0 else "the solver can do no better"
            raise Undecided(f"{cause}; the enclosure holds, but is wider than {rtol:g} relative")


def _rational_near(X: Matrix, bits: int) -> tuple[fmpq_mat, arb]:
    """A rational matrix, and a bound on its distance from X."""
    if (exact := X.rational()) is not None:
        return exact, arb(0)
    with working_precision(4 * bits):
        ball = X.ball(bits)
        mantissa, exponent = frobenius(ball).man_exp()
        unit = fmpq(2) ** int(max(exponent + mantissa.bit_length(), _LEAST_EXPONENT) - bits + _GUARD_BITS)
        near = fmpq_mat(*X.shape, [dyadic((entry.mid() / unit).mid().floor()) for entry in ball.entries()]) * unit
        return near, frobenius(ball - arb_mat(near))


def _nearest(model: Model, mode: complex) -> Nearest:
    A, G = (X.ball() for X in model.pair)
    shifted = np.hstack([_floats(A) - (mode if mode.imag else mode.real) * np.eye(A.nrows()), _floats(G)])
    u = _upright(np.linalg.svd(shifted, full_matrices=False).U[:, -1])
    with working_precision(SECOND):
        row = acb_mat([u.conj().astype(complex).tolist()])
        change = (row * acb_mat(A) - row * acb(mode)).entries() + (row * acb_mat(G)).entries()
        size = frobenius(arb_mat([list(map(abs, change))])) / abs((row * row.conjugate().transpose())[0, 0]).sqrt()
    return Nearest(mode, u, Bounds.of(size).upper)


def _upright(u: np.ndarray) -> np.ndarray:
    """With its largest entry positive."""
    return np.asarray(u / np.sign(u[abs(u).argmax()]))


def rounding_level(model: Model) -> Findings:
    yield {"rounding_level": Bounds.of((norm(block(model.pair)) / 2**53).ball())}


def gramians(model: Model, *, horizons: list[int]) -> Findings:
    found = []
    for k in horizons:
        if model.rank < len(model.pair[0]):
            found.append(Gramian(k, ZERO, _upright(_floats(model.staircase.U[:, -1].ball())[:, 0])))
        else:
            matrix = gramian(*model.pair, k)
            found.append(Gramian(k, Bounds.of(sigma_min(matrix)), _leading_direction(inv(matrix))))
        yield {"gramians": list(found)}


def _leading_direction(X: Matrix) -> np.ndarray | None:
    for bits in LADDER:
        with suppress(TooWide), working_precision(bits):
            rounded, radius, _ = midpoint(X.ball(bits))
            if radius < 1e-10 * abs(rounded).max():
                return _upright(np.linalg.eigh(rounded).eigenvectors[:, -1])
    return None


def sample_bound(model: Model, *, samples: Samples) -> Findings:
    from lticheck.quantities.divergence import two_point_bound

    epsilon, delta = (Decimal(repr(value)) for value in (samples.epsilon, samples.delta))
    yield {"samples": replace(samples, at_least=two_point_bound(model.system, epsilon, delta).samples)}


def simulation(model: Model, *, samples: Samples, seconds: float) -> Findings:
    from lticheck.simulation.complexity import LIMIT, sample_complexity

    trials = max(200, math.ceil(10 / samples.delta))
    step_seconds = trials * (200 + 3 * sum(model.pair[1].shape) ** 2) * 1e-9  # Generous, for the repeated passes.
    limit = math.ceil(min(LIMIT, seconds / step_seconds))
    result = sample_complexity(model.system, samples.epsilon, delta=samples.delta, trials=trials, limit=limit)
    yield {"samples": replace(samples, simulated=str(result))}
