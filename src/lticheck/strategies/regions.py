"""Names for the thin sets that an example lies in. They describe a search's reach and decide nothing."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lticheck.exact.matrix import Matrix
from lticheck.exact.polynomials import characteristic, sign_of_radius_against
from lticheck.quantities.staircase_form import staircase
from lticheck.quantities.system import System
from lticheck.strategies.grids import ONE

_LARGEST = 10


def regions(values: Iterable[Any]) -> set[str]:
    found: set[str] = set()
    for value in values:
        X = value.A if isinstance(value, System) else value
        if isinstance(X, Matrix) and 0 < min(X.shape) <= max(X.shape) <= _LARGEST and X.rational(2000) is not None:
            with np.errstate(all="ignore"):
                tests = _matrix_tests(X) | (_system_tests(value) if isinstance(value, System) else {})
            found |= {name for name, inside in tests.items() if inside}
    return found


def _matrix_tests(X: Matrix) -> dict[str, Any]:
    F, exact = X.floats(), X.exact()
    sizes = abs(F[F != 0])
    tests = {
        "entries 1e6 or more apart": sizes.size and sizes.max() >= 1e6 * sizes.min(),
        "rank deficient": exact.rank() < min(X.shape),
    }
    if X.shape[0] != X.shape[1] or not np.isfinite(F).all():
        return tests
    polynomial, several = characteristic(exact), len(X) > 1
    size = np.linalg.norm(F, 2)
    on_circle = sign_of_radius_against(polynomial, ONE) == 0
    return tests | {
        "n = 1": not several,
        "norm below 1": size < 1,
        "nilpotent": several and sizes.size and not any(polynomial.coeffs()[:-1]),
        "far from normal": size > 100 * abs(np.linalg.eigvals(F)).max() > 0,
        "spectral radius exactly 1": on_circle,
        "repeated eigenvalue on the unit circle": on_circle
        and sign_of_radius_against(polynomial.gcd(polynomial.derivative()), ONE) == 0,
    }


def _system_tests(S: System) -> dict[str, Any]:
    H = S.H.floats()
    if S.r < 2 or S.H.rational() is None or not np.isfinite(H).all() or not H.any(axis=0).all():
        return {"single input": S.r == 1}
    form = staircase(S.A, S.H)
    weakest = min(float(coupling.refined(0.1).mid()) for coupling in form.couplings[1:] or form.couplings)
    return {
        "unequal controllability indices": form.blocks[-1] != form.blocks[0],
        "inputs that nearly cancel": np.linalg.svd(H / abs(H).max(axis=0), compute_uv=False)[-1] < 1e-2,
        "weak coupling bypassed by a second path": len(form.blocks) > 1
        and min(form.blocks[1:]) > 1
        and 10 * weakest < _rough_distance(S.A.floats(), H),
    }


def _rough_distance(A: np.ndarray, H: np.ndarray) -> float:
    """The least σ_min([A - sI, H]) at the eigenvalues and on a coarse grid. It spares loading the certified solver."""
    grid = np.add.outer(np.linspace(-1, 1, 7), 1j * np.linspace(0, 1, 3)).ravel() * np.linalg.norm(A, 2)
    pencils = [np.hstack([A - s * np.eye(len(A)), H]) for s in (*np.linalg.eigvals(A), *grid)]
    return float(np.linalg.svd(pencils, compute_uv=False).min())
