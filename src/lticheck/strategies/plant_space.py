"""Stabilisable and detectable systems with inputs and outputs, and gains that stabilise them."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from lticheck.errors import InputError, Undecided
from lticheck.exact.matrix import Matrix, from_exact
from lticheck.exact.node import TooWide
from lticheck.exact.precision import FIRST, FOURTH, SECOND, THIRD
from lticheck.exact.rationals import dyadic
from lticheck.quantities.batches import Batch
from lticheck.quantities.elementary import real
from lticheck.quantities.equations import care, dare
from lticheck.quantities.linalg import inv, norm
from lticheck.quantities.matrices import eye
from lticheck.quantities.stability import detectable, is_stable, stabilizable
from lticheck.quantities.staircase_form import controllable_dimension
from lticheck.quantities.system import System
from lticheck.strategies import entries, smooth
from lticheck.strategies.dice import Dice
from lticheck.strategies.grids import (
    ONE,
    ZERO,
    Grid,
    Grids,
    floats,
    from_floats,
    grid_of,
    product,
    resized,
    to_matrix,
    unit_diagonal,
)
from lticheck.strategies.matrix_space import MatrixSpace, ternary_grids
from lticheck.strategies.space import (
    Premises,
    Size,
    Space,
    clamp,
    is_bound,
    meant,
    optional_bound,
    pick_size,
    sizes,
    within_norm,
)
from lticheck.strategies.special_matrices import dynamics, folded_stable, made_stable

_ATTEMPTS = 4


class PlantSpace(Space[System]):
    name = "plants"

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__()
        self.options, self._discrete = options, options["discrete"]
        usual = {"n": (1, 5), "m": (1, 3), "p": (1, 3)}
        self._sizes = [sizes(key, usual[key] if options[key] is None else options[key]) for key in usual]
        self._max_norm = bound = optional_bound(options["max_norm"], upper=True)
        if options["stable"] and options["unstable"]:
            raise InputError(f"{self!r} is impossible: choose stable or unstable")
        if bound is not None and (bound <= 0 or (bound < 1 and options["unstable"] and self._discrete)):
            raise InputError(f"{self!r} is impossible: max_norm is too small")

    def sample(self, dice: Dice) -> System:
        n, m, p = (pick_size(dice, allowed) for allowed in self._sizes)
        dice = dice.for_entries(n * (n + m + p))
        for _ in range(_ATTEMPTS):
            if (member := self.nearest(self._candidate(dice, n, m, p))) is not None:
                return member
        return _plant(*map(to_matrix, self._ring(n, m, p)))

    def _candidate(self, dice: Dice, n: int, m: int, p: int) -> Grids:
        if entries.is_generic(dice, n):
            return entries.gaussian_dynamics(dice, n), entries.gaussian(dice, n, m), entries.gaussian(dice, p, n)
        B, C = entries.Palette(dice).fill(n, m), entries.Palette(dice).fill(p, n)
        if dice.chance(0.4):
            return entries.any_matrix(dice, n, n), B, C
        A = dynamics(dice, n, self._discrete)
        if not self.options["stable"] and dice.chance(0.4):
            growth = entries.small_factor(dice) if dice.chance(0.3) else dice.pick(entries.FRACTIONS)
            A = A * (1 + growth) if self._discrete else A + unit_diagonal(n, n) * growth
        for line in (B[-1], C[:, 0]):  # In a Schur form, these alone reach the last mode and see the first.
            line[0] = line[0] or ONE
            line *= dice.pick([ONE, ONE, ONE, entries.small_factor(dice), ZERO])
        Q = entries.orthogonal(dice, n) if dice.chance(0.25) else unit_diagonal(n, n)
        return product(Q, A, Q.T), product(Q, B), product(C, Q.T)

    def _ring(self, n: int, m: int, p: int) -> Grids:
        """A cyclic shift, which meets every option."""
        I, gain = unit_diagonal(n, n), min(ONE, self._max_norm or ONE)
        A = np.roll(I, 1, axis=0)
        A = A if self.options["unstable"] else A / 2 if self._discrete else A / 4 - I / 2
        return A * gain, unit_diagonal(n, m) * gain, unit_diagonal(p, n) * gain

    def grids(self, member: System) -> Grids:
        return tuple(grid_of(member.matrices()[name]) for name in "ABC")

    def nearest(self, grids: Grids) -> System | None:
        if len(grids) != 3:
            return None
        n, m, p = map(clamp, (len(grids[0]), grids[1].shape[1], len(grids[2])), self._sizes)
        A, B, C = (
            within_norm(resized(X, *shape), self._max_norm)
            for X, shape in zip(grids, [(n, n), (n, m), (p, n)], strict=True)
        )
        state = made_stable(A, self._discrete, ZERO, self._max_norm) if self.options["stable"] else to_matrix(A)
        member = None if state is None else _plant(state, to_matrix(B), to_matrix(C))
        return member if member is not None and self.contains(member) else None

    def smooth(self, grids: Grids, style: smooth.Style) -> smooth.SmoothMap:
        dense, bound = style._replace(triangular=False), self.options["max_norm"]
        maps = [MatrixSpace(len(X), X.shape[1], bound).smooth((X,), dense if k else style) for k, X in enumerate(grids)]
        ends = np.cumsum([part.size for part in maps])

        def member(z: Batch) -> tuple[Batch, ...]:
            A, B, C = (part.grids(y)[0] for part, y in zip(maps, np.split(z, ends[:-1], axis=1), strict=True))
            return folded_stable(A, style, self._discrete) if self.options["stable"] else A, B, C

        return smooth.SmoothMap(int(ends[-1]), member)

    def unmapped_premises(self, member: System) -> list[Any]:
        return [~is_stable(member.A, self._discrete)] if self.options["unstable"] else []

    def premises(self, member: System) -> Premises:
        return plant_premises(member, **self.options | {"max_norm": self._max_norm})

    def small_cases(self) -> list[Grids]:
        rings = [self._ring(n, self._sizes[1][0], self._sizes[2][0]) for n in self._sizes[0][:2]]
        return rings + [(X, B, C) for A, B, C in rings for X in ternary_grids(*A.shape)]


def _plant(A: Matrix, B: Matrix, C: Matrix) -> System:
    return System(A, eye(len(A)), B, C)


def plant_premises(S: Any, **options: Any) -> Premises:
    """Of a value or a symbol, for the options of `plants`."""
    discrete = options.get("discrete", True)
    if options.get("stable"):
        yield "stable", is_stable(S.A, discrete)
    if options.get("unstable"):
        yield "not stable", ~is_stable(S.A, discrete)
    if options.get("controllable"):
        yield "controllable", real(controllable_dimension(S.A, S.B)) == S.n
    elif not options.get("stable"):
        yield "stabilisable", stabilizable(S.A, S.B, discrete=discrete)
    if options.get("observable"):
        yield "observable", real(controllable_dimension(S.A.T, S.C.T)) == S.n
    elif not options.get("stable"):
        yield "detectable", detectable(S.A, S.C, discrete=discrete)
    if is_bound(bound := options.get("max_norm")):
        yield from (("its norm bound", norm(X) <= meant(bound)) for X in (S.A, S.B, S.C))


def inputs(system: System) -> Matrix:
    return system.H if system.B is None else system.B


class GainSpace(Space[Matrix]):
    name = "stabilizing_gains"

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__()
        if not isinstance(system := options["system"], System):
            raise InputError(f"stabilizing_gains takes a System, not {type(system).__name__}")
        self.options, self._A, self._B = options, system.A, inputs(system)
        self._shape = self._B.shape[::-1]

    def _holds(self, K: Grid) -> bool:
        return self.contains(to_matrix(K))

    @cached_property
    def _centre(self) -> Grid:
        """The optimal gain for unit weights, with as many digits as it takes to stabilise."""
        A, B, (m, n) = self._A, self._B, self._shape
        if self.options["discrete"]:
            K = inv(eye(m) + B.T @ (X := dare(A, B, eye(n), eye(m))) @ B) @ B.T @ X @ A
        else:
            K = B.T @ care(A, B, eye(n), eye(m))
        for bits in (FIRST, SECOND, THIRD, FOURTH):
            with suppress(TooWide):
                long = grid_of(from_exact(fmpq_mat(m, n, [dyadic(x.mid()) for x in K.ball(bits).entries()])))
                for gain in filter(self._holds, (from_floats(floats(long)), long)):
                    return gain
        raise Undecided("no stabilising gain was found")

    def _towards(self, K: Grid, steps: int) -> Matrix:
        """From the centre as far towards K as bisection gets. More steps end nearer the boundary."""
        inside, weight, reached = self._centre, ONE, ZERO
        for _ in range(steps):
            weight /= 2
            if self._holds(candidate := from_floats(floats(self._centre + (K - self._centre) * (reached + weight)))):
                inside, reached = candidate, reached + weight
        return to_matrix(inside)

    def sample(self, dice: Dice) -> Matrix:
        K = entries.Palette(dice.for_entries(self._shape[0] * self._shape[1])).fill(*self._shape)
        if dice.chance(0.5):
            K = self._centre * dice.pick([ONE, fmpq(1, 2), 2 * ONE, 8 * ONE]) + K * dice.pick([ZERO, ONE / 8, ONE])
        return to_matrix(K) if self._holds(K) else self._towards(K, dice.pick([2, 4, 8, 24]))

    def grids(self, member: Matrix) -> Grids:
        return (grid_of(member),)

    def nearest(self, grids: Grids) -> Matrix | None:
        return to_matrix(K) if self._holds(K := resized(grids[0], *self._shape)) else self._towards(K, 6)

    def smooth(self, grids: Grids, style: smooth.Style) -> smooth.SmoothMap:
        return MatrixSpace(*self._shape).smooth(grids, style._replace(triangular=False))

    def unmapped_premises(self, member: Matrix) -> list[Any]:
        return [premise for _, premise in self.premises(member)]

    def premises(self, member: Matrix) -> Premises:
        return gain_premises(member, **self.options)

    def small_cases(self) -> list[Grids]:
        return [(K,) for K in ternary_grids(*self._shape)]


def gain_premises(K: Any, system: System, discrete: bool = True) -> Premises:
    yield "stabilising", is_stable(system.A - inputs(system) @ K, discrete)


def plants(
    n: Size | None = None,
    m: Size | None = None,
    p: Size | None = None,
    *,
    discrete: bool = True,
    stable: bool = False,
    unstable: bool = False,
    controllable: bool = False,
    observable: bool = False,
    max_norm: Any = None,
) -> PlantSpace:
    """Stabilisable and detectable systems with n states, m inputs and p outputs, and H = I.

    `unstable` means not stable, so it includes the boundary. `max_norm` bounds A, B and C. Without sizes, a search
    draws up to 5 states, 3 inputs and 3 outputs.
    """
    return PlantSpace(dict(locals()))


def stabilizing_gains(system: System, *, discrete: bool = True) -> GainSpace:
    """Matrices K for which A - B K is stable, often barely. H stands in for B in a system without one."""
    return GainSpace(dict(locals()))
