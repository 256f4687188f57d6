"""Controllable, non-explosive systems, with optional bounds."""

import math
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from flint import fmpq

from lticheck.control.krylov import krylov_pivots
from lticheck.errors import InputError
from lticheck.exact.comparison import Comparison, Outcome
from lticheck.exact.matrix import Matrix
from lticheck.exact.real import constant
from lticheck.quantities import batches
from lticheck.quantities.elementary import PI, minimum, real, sin
from lticheck.quantities.linalg import norm, rank, spectral_radius
from lticheck.quantities.staircase_form import controllability_index, controllable_dimension, staircase
from lticheck.quantities.system import System
from lticheck.quantities.uncontrollability import distance_to_uncontrollability
from lticheck.strategies import entries, smooth
from lticheck.strategies import system_recipes as recipes
from lticheck.strategies.dice import Dice, SimplestDice
from lticheck.strategies.grids import (
    ONE,
    ZERO,
    Grid,
    Grids,
    approximately,
    floats,
    grid_of,
    is_triangular,
    product,
    resized,
    to_matrix,
)
from lticheck.strategies.matrix_space import ternary_grids
from lticheck.strategies.space import (
    LARGEST_DIMENSION,
    Premises,
    Size,
    Space,
    all_true,
    clamp,
    factor_below,
    is_bound,
    meant,
    optional_bound,
    pick_size,
    sizes,
    within_norm,
)

_JUST_INSIDE = 1 - fmpq(1, 2**20)
_ATTEMPTS = 4


class SystemSpace(Space[System]):
    name = "systems"

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__()
        self.options = options
        self._n = sizes("n", _or(options["n"], (1, 6)))
        self._r, self._index = (sizes(name, _or(options[name], (1, LARGEST_DIMENSION))) for name in ("r", "index"))
        self._staircase, self._stable = options["staircase"], options["stable"]
        self._max_norm = self._bound("max_norm", upper=True)
        self._radius = _or(self._bound("max_radius", upper=True), ONE)
        self._distance, self._coupling = (self._bound(f"min_{name}", upper=False) for name in ("distance", "coupling"))
        if not 0 <= self._radius <= 1 or (self._stable and self._radius == 0):
            raise InputError(f"{self!r} is impossible: max_radius must lie between 0 and 1")
        self._gain = _or(self._max_norm, max(ONE, self._coupling or ZERO, (self._distance or ZERO) * self._n[-1]))
        if self._gain <= 0 or self._gain < max(self._coupling or ZERO, self._distance or ZERO):
            raise InputError(
                f"{self!r} is impossible: the distance and the couplings are positive and at most max_norm"
            )
        self._bounds = {"max_norm": self._max_norm, "max_radius": self._radius, "min_distance": self._distance}
        self._bounds = options | self._bounds | {"min_coupling": self._coupling}
        self._longest = self._longest_chain()
        self._states = [n for n in self._n if any(self._indices(n, r) for r in self._r[:n])]
        if not self._states:
            limit = "" if self._longest >= self._n[-1] else f", and at most {self._longest} for this distance and norm"
            raise InputError(f"{self!r} cannot be built: r is at most n, the index is from n/r to n - r + 1{limit}")

    def _bound(self, name: str, *, upper: bool) -> fmpq | None:
        return optional_bound(self.options[name], upper=upper)

    def _longest_chain(self) -> int:
        """The largest index at which plain chains still have the distance asked for."""
        if self._distance is None or self._distance <= 0 or self._max_norm is None:
            return LARGEST_DIMENSION
        reach = constant(self._gain)
        too_long = (k for k in range(2, self._n.stop) if not _true(self._distance < reach * sin(PI / (k + 1))))
        return next(too_long, self._n.stop) - 1

    def _indices(self, n: int, r: int) -> range:
        if r > n:
            return range(0)
        return range(max(math.ceil(n / r), self._index[0]), min(n - r + 1, self._index[-1], self._longest) + 1)

    def sample(self, dice: Dice) -> System:
        n = pick_size(dice, self._states)
        inputs = [r for r in self._r[:n] if self._indices(n, r)]
        r = inputs[min(dice.below(len(inputs)), dice.below(len(inputs) + 1))]
        dice = dice.for_entries(n * (n + r))
        indices = self._indices(n, r)
        blocks = recipes.block_sizes(dice, n, r, dice.pick(indices) if dice.chance(0.5) else indices[0])
        recipe = 0 if self._staircase or self.options["index"] else dice.pick([0, 0, 1, 1, 2])
        Q = entries.orthogonal(dice, n) if not self._staircase and dice.chance(0.2) else None
        for A, H in self._candidates(dice, blocks, recipe):
            # Fitted first, while its zeros make that cheap and keep its eigenvalues on the circle.
            member = self.nearest((A, H))
            if member is not None and Q is not None:
                A, H = self.grids(member)
                member = self.nearest((product(Q, A, Q.T), product(Q, H))) or member
            if member is not None:
                return member
        return System(*map(to_matrix, recipes.chains(blocks, self._gain)))

    def _candidates(self, dice: Dice, blocks: list[int], recipe: int) -> Iterator[Grids]:
        """Free designs first; then ever smaller departures from plain chains, which meet every bound."""
        n, r = sum(blocks), blocks[0]
        if recipe == 2:
            yield recipes.dense_pair(dice, n, r)
        if recipe:
            yield from (recipes.schur_pair(dice, n, r, linked=linked) for linked in (False, True))
        for _ in range(_ATTEMPTS if self._distance or self._coupling else 1):
            A, H = recipes.staircase_pair(dice, blocks)
            yield A, H
        A0, H0 = recipes.chains(blocks, self._gain)
        A, H = within_norm(A, self._gain), within_norm(H, self._gain)
        for weight in (fmpq(1, 3), fmpq(1, 16), fmpq(1, 1024), ZERO):
            yield A0 + (A - A0) * weight, H0 + (H - H0) * weight

    def grids(self, member: System) -> Grids:
        return grid_of(member.A), grid_of(member.H)

    def free_entries(self, grids: Grids) -> list[np.ndarray]:
        blocks = _pattern_blocks(*grids) if self._staircase else None
        return list(recipes.staircase_masks(blocks)) if blocks else super().free_entries(grids)

    def nearest(self, grids: Grids) -> System | None:
        if len(grids) != 2:
            return None
        n = clamp(len(grids[0]), self._n)
        r = clamp(min(n, grids[1].shape[1]), self._r)
        A = self._non_explosive(within_norm(resized(grids[0], n, n), self._max_norm))
        if A is None:
            return None
        member = System(A, to_matrix(within_norm(resized(grids[1], n, r), self._max_norm)))
        return member if all_true(_other_premises(member, self._bounds)) else None

    def smooth(self, grids: Grids, style: smooth.Style) -> smooth.SmoothMap:
        """Where the staircase form matters, the members are in that form, with the block sizes of these grids."""
        (n, r), radius = grids[1].shape, float(self._radius * _JUST_INSIDE if self._stable else self._radius)
        triangular, gain = style.triangular or not radius, approximately(self._gain)
        free, driven = np.triu(np.ones((n, n), bool), 0 if triangular else -n), np.ones((n, r), bool)
        if self._distance or self._coupling or self._staircase or self.options["index"]:
            free, driven = recipes.staircase_masks(_pattern_blocks(*grids))
            free = np.tril(free) if triangular else free
        inputs = int(driven.sum())

        def member(z: batches.Batch) -> tuple[batches.Batch, batches.Batch]:
            A, H = smooth.filled(free, z[:, inputs:]), smooth.filled(driven, smooth.unbounded(z[:, :inputs], style))
            if triangular:
                eigenvalues = radius * np.sin(math.pi / 2 * np.einsum("bii->bi", A))
                A = np.where(np.eye(n, dtype=bool), eigenvalues[:, :, None], smooth.unbounded(A, style))
            else:
                A = smooth.within(A := smooth.unbounded(A, style), batches.spectral_radius(A), radius)
            if self._max_norm is None:
                return A, H
            return smooth.scaled_to_norm(A / gain, gain), smooth.scaled_to_norm(H, gain)

        return smooth.SmoothMap(int(free.sum()) + inputs, member)

    def unmapped_premises(self, member: System) -> list[Any]:
        return [premise for _, premise in _robustness(member, self._bounds)]

    def _non_explosive(self, A: Grid) -> Matrix | None:
        if self._radius_holds(candidate := to_matrix(A)).outcome() is Outcome.TRUE:
            return candidate
        limit = self._radius * _JUST_INSIDE if self._stable else self._radius
        if is_triangular(A):
            A = A.copy()
            np.fill_diagonal(A, [max(-limit, min(limit, x)) for x in A.diagonal()])
            return to_matrix(A)
        radius = float(abs(np.linalg.eigvals(floats(A))).max())
        for margin in (1e-11, 1e-3) if limit and radius else ():
            candidate = to_matrix(A * factor_below(min(1 - margin, float(limit) / radius), margin))
            if self._radius_holds(candidate).outcome() is Outcome.TRUE:
                return candidate
        return None

    def _radius_holds(self, A: Matrix) -> Comparison:
        return _not_explosive(A, self._bounds)  # type: ignore[no-any-return]

    def premises(self, member: System) -> Premises:
        return system_premises(member, **self._bounds)

    def small_cases(self) -> list[Grids]:
        shapes = [(n, r) for n in self._states[:2] for r in self._r[:n][:2] if self._indices(n, r)]
        simplest = [
            recipes.chains(recipes.block_sizes(SimplestDice(), n, r, self._indices(n, r)[0]), ONE) for n, r in shapes
        ]
        return simplest + [
            (A, H) for n, r in shapes if n * r <= 2 for A in ternary_grids(n, n) for H in ternary_grids(n, r)
        ]


def system_premises(S: Any, **options: Any) -> Premises:
    """Of a value or a symbol, for the options of `systems`."""
    yield "stable" if options.get("stable") else "not explosive", _not_explosive(S.A, options)
    yield from _other_premises(S, options)


def _not_explosive(A: Any, options: dict[str, Any]) -> Any:
    radius = meant(_or(options.get("max_radius"), 1))
    return spectral_radius(A) < 1 if options.get("stable") and radius == 1 else spectral_radius(A) <= radius


def _other_premises(S: Any, options: dict[str, Any]) -> Premises:
    yield "controllable", real(controllable_dimension(S.A, S.H)) == S.n
    yield "H has full column rank", real(rank(S.H)) == S.r
    if (index := options.get("index")) is not None:
        kappa, (low, high) = (
            real(controllability_index(S.A, S.H)),
            index if isinstance(index, tuple | list) else [index] * 2,
        )
        yield "its index", (kappa >= low) & (kappa <= high)
    if is_bound(bound := options.get("max_norm")):
        yield "its norm bound", (norm(S.A) <= meant(bound)) & (norm(S.H) <= meant(bound))
    if options.get("staircase"):
        starts = [0, *accumulate(staircase(S.A, S.H).blocks)]
        yield "staircase form", norm(S.H[S.r :, :]) == 0
        yield from (("staircase form", norm(S.A[below:, :start]) == 0) for start, below in pairwise(starts[1:-1]))
    yield from _robustness(S, options)


def _robustness(S: Any, options: dict[str, Any]) -> Premises:
    if is_bound(bound := options.get("min_coupling")):
        yield "its least coupling", minimum(staircase(S.A, S.H).couplings) >= meant(bound)
    if is_bound(bound := options.get("min_distance")):
        yield "robustly controllable", distance_to_uncontrollability(S.A, S.H) >= meant(bound)


def _or(value: Any, default: Any) -> Any:
    return default if value is None else value


def _true(comparison: Comparison) -> bool:
    return comparison.outcome() is Outcome.TRUE


def _pattern_blocks(A: Grid, H: Grid) -> list[int]:
    blocks = [len(columns) for columns in krylov_pivots(to_matrix(A).exact(), to_matrix(H).exact())]
    return blocks if sum(blocks) == len(A) and blocks[0] == H.shape[1] else []


def systems(
    n: Size | None = None,
    r: Size | None = None,
    *,
    max_norm: Any = None,
    max_radius: Any = None,
    stable: bool = False,
    min_distance: Any = None,
    min_coupling: Any = None,
    index: Size | None = None,
    staircase: bool = False,
) -> SystemSpace:
    """Controllable systems with spectral radius at most 1 and H of full column rank.

    `n`, `r` and `index` take an `int` or a `(low, high)` pair. `max_norm` bounds both A and H. Without `n` there
    are any number of states, and a search draws 1 to 6.
    """
    return SystemSpace(dict(locals()))
