"""Plants, gains and special matrices meet their premises, reach the edges, and give a claim its formula."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

import lticheck as lt
from lticheck import InputError, Settings, claim, norm
from lticheck.strategies import complex_matrices, definite_matrices, plants, stabilizing_gains, stable_matrices
from lticheck.strategies.dice import Dice, SimplestDice
from lticheck.strategies.grids import floats, from_floats
from lticheck.strategies.smooth import Style
from lticheck.verifier import verify

SPACES = [
    definite_matrices(),
    definite_matrices(3, min_eigenvalue=0.5, max_norm=2),
    definite_matrices(min_eigenvalue=2, max_norm=2),
    definite_matrices(max_norm=1e-3),
    stable_matrices(),
    stable_matrices(margin=1),
    stable_matrices(discrete=False),
    stable_matrices(discrete=False, margin=0.5, max_norm=1),
    complex_matrices((1, 3), (2, 4), max_norm=1),
    complex_matrices(hermitian=True),
    plants(),
    plants(unstable=True, max_norm=1),
    plants(6, 1, 1, controllable=True, observable=True),
    plants(stable=True, max_norm=0.1),
    plants(discrete=False, unstable=True),
    plants(discrete=False, stable=True, observable=True, max_norm=2),
]


def drawn(space, count):
    dice = Dice(Random(0))
    return [space.sample(SimplestDice()), *(space.sample(dice) for _ in range(count))]


@pytest.mark.parametrize("space", SPACES, ids=repr)
def test_draws_and_repairs_are_members(space):
    for member in drawn(space, 40):
        assert space.contains(member)
        assert space.nearest(space.grids(member)) == member
    for grids in [*space.small_cases()[:40], *(tuple(3 * X + 1 for X in space.grids(m)) for m in drawn(space, 10))]:
        assert (member := space.nearest(grids)) is None or space.contains(member)


@pytest.mark.thorough
@pytest.mark.parametrize("discrete", [True, False])
def test_plants_reach_the_edges_and_gains_stabilise_them(discrete):
    growth = (lambda A: lt.spectral_radius(A) - 1) if discrete else lt.spectral_abscissa
    found, dice = set(), Dice(Random(0))
    for S in drawn(plants((2, 4), discrete=discrete), 120):
        loop = growth(S.A - S.B @ stabilizing_gains(S, discrete=discrete).sample(dice))
        assert loop < 0
        unstable, values = bool(growth(S.A) >= 0), np.linalg.eigvals(S.A.floats())
        worst = values[np.argmax(abs(values) if discrete else values.real)] * np.eye(S.n) - S.A.floats()
        edges = {
            "unstable": growth(S.A) > 0,
            "on the boundary": growth(S.A).ball().contains(0) and growth(S.A).rational() == 0,
            "hidden mode": lt.controllable_dimension(S.A, S.B) < S.n,
            "barely stabilisable": unstable and np.linalg.svd(np.hstack([worst, S.B.floats()]))[1][-1] < 1e-6,
            "barely detectable": unstable and np.linalg.svd(np.vstack([worst, S.C.floats()]))[1][-1] < 1e-6,
            "barely stabilised": loop > -1e-6,
        }
        found |= {name for name, reached in edges.items() if reached}
    assert found == set(edges)


@settings(max_examples=20, derandomize=True, database=None, deadline=None)
@given(plants(unstable=True).flatmap(lambda S: stabilizing_gains(S).map(lambda K: S.A - S.B @ K)))
def test_they_work_under_hypothesis(closed_loop):
    assert lt.spectral_radius(closed_loop) < 1


@pytest.mark.parametrize(
    "build",
    [
        lambda: plants(stable=True, unstable=True),
        lambda: plants(unstable=True, max_norm=0.5),
        lambda: definite_matrices(min_eigenvalue=2, max_norm=1),
        lambda: stable_matrices(margin=2),
        lambda: complex_matrices(2, 3, hermitian=True),
        lambda: stabilizing_gains(lt.eye(2)),
    ],
)
def test_impossible_options_raise_at_once(build):
    with pytest.raises(InputError):
        build()


@pytest.mark.thorough
def test_the_premises_stand_in_the_formula_and_the_certificate():
    @claim(
        "everything",
        S=plants((1, 2), discrete=False),
        K=lambda S: stabilizing_gains(S, discrete=False),
        Q=lambda S: definite_matrices(S.n),
        F=lambda S: stable_matrices(S.n, margin=0.5),
        Z=lambda S: complex_matrices(S.p, hermitian=True),
    )
    def everything(S, K, Q, F, Z):
        return norm(K @ Q @ F) + norm(Z @ S.C) < 0

    result = everything.decide(Settings(certificates=True, fresh=True))
    text, (status, lines) = " ".join(result.certificate["formula"]), verify(result.certificate)
    assert (status, lines[-1]) == (0, "VERIFIED")
    for premise in (
        "detectable(S.A, S.C, discrete=False)",
        "spectral_abscissa(S.A - S.B @ K) < 0",
        "eig_min(Q) > 0",
        "Z.imag",
    ):
        assert premise in text
    for about in ("stabilisable", "detectable", "stabilising", "positive definite", "F: stable", "Hermitian"):
        assert any(about in line for line in lines)
    exec(result.counterexample.python, names := {})
    assert names["S"].C.shape == (1, 1)


@pytest.mark.parametrize("space", [SPACES[k] for k in (0, 1, 4, 6, 8, 9, 10, 13)], ids=repr)
def test_a_smooth_map_lands_in_the_set(space):
    size, grids = space.smooth(space.grids(drawn(space, 1)[-1]), Style())
    hits = 0
    for point in zip(*grids(np.random.default_rng(0).normal(size=(20, size))), strict=True):
        member = space.nearest(tuple(map(from_floats, point)))
        hits += member is not None and np.allclose(floats(space.grids(member)[0]), point[0], atol=1e-5)
    assert hits >= 15
