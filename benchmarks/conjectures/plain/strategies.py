"""lticheck's strategies as a user would write them: draw `arrays`, scale into the bounds, and `assume` the rest."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from conjectures.plain import quantities as floats

LARGEST_ENTRY = 10
LARGEST_SYSTEM_ENTRY = 2


def _ends(size):
    return (size, size) if isinstance(size, int) else size


def _size(draw, size):
    return size if isinstance(size, int) else draw(st.integers(*size))


def _entries(draw, shape, bound):
    return draw(arrays(np.float64, shape, elements=st.floats(-float(bound), float(bound))))


def _within(X, measure, bound):
    if bound is None or (size := measure(X)) <= bound:
        return X
    return X * (float(bound) / size)


def reals(low=None, high=None, *, exclude_low=False, exclude_high=False):
    low, high = (None if end is None else float(end) for end in (low, high))
    return st.floats(
        low, high, exclude_min=exclude_low, exclude_max=exclude_high, allow_infinity=False, allow_nan=False
    )


@st.composite
def matrices(
    draw,
    rows=(1, 5),
    columns=None,
    *,
    max_norm=None,
    triangular=False,
    symmetric=False,
    semidefinite=False,
    orthogonal=False,
    full_rank=False,
):
    height = _size(draw, rows)
    X = _entries(draw, (height, height if columns is None else _size(draw, columns)), max_norm or LARGEST_ENTRY)
    if triangular:
        X = np.tril(X) if triangular == "lower" else np.triu(X)
    if symmetric or semidefinite:
        X = X @ X.T if semidefinite else (X + X.T) / 2
    if orthogonal:
        X = np.linalg.qr(X).Q
    assume(not full_rank or floats.rank(X) == min(X.shape))
    return floats.matrix(_within(X, floats.norm, max_norm))


def perturbations(system, *, max_norm=None):
    return matrices(system.n, system.n, max_norm=max_norm)


@st.composite
def systems(
    draw,
    n=(1, 6),
    r=None,
    *,
    max_norm=None,
    max_radius=None,
    stable=False,
    min_distance=None,
    min_coupling=None,
    index=None,
    staircase=False,
):
    n = _size(draw, n)
    fewest, most = _ends(r or (1, n))
    assume(fewest <= n)
    r = _size(draw, (fewest, min(most, n)))
    A, H = (_entries(draw, (n, width), max_norm or LARGEST_SYSTEM_ENTRY) for width in (n, r))
    if staircase:
        A, H = np.triu(A, -r), np.triu(H)
    A, H = (_within(X, floats.norm, max_norm) for X in (A, H))
    A = _within(A, floats.spectral_radius, max_radius if stable or max_radius is not None else 1)
    assume(not stable or floats.spectral_radius(A) < 1)
    assume(floats.rank(H) == r and floats.rank(floats.controllability_matrix(A, H)) == n)
    assume(index is None or _ends(index)[0] <= floats.controllability_index(A, H) <= _ends(index)[1])
    assume(min_coupling is None or min(floats.staircase(A, H).couplings) >= min_coupling)
    assume(min_distance is None or floats.distance_to_uncontrollability(A, H) >= min_distance)
    return floats.System(A, H)
