"""Positive definite, stable and complex matrices."""

from typing import Any

import numpy as np
from flint import fmpq

from lticheck.errors import InputError
from lticheck.exact.comparison import Outcome
from lticheck.exact.matrix import Matrix
from lticheck.quantities import batches, estimates
from lticheck.quantities.batches import Batch
from lticheck.quantities.complex import Complex
from lticheck.quantities.linalg import eig_min, norm, spectral_radius
from lticheck.quantities.stability import is_stable, spectral_abscissa
from lticheck.strategies import entries, smooth
from lticheck.strategies.dice import Dice
from lticheck.strategies.grids import (
    ONE,
    ZERO,
    Grid,
    Grids,
    exactly,
    floats,
    grid_of,
    product,
    resized,
    to_matrix,
    unit_diagonal,
)
from lticheck.strategies.matrix_space import MatrixSpace, matrix_premises
from lticheck.strategies.space import (
    Premises,
    Size,
    Space,
    factor_below,
    is_bound,
    meant,
    optional_bound,
    within_norm,
)

_INSIDE = (fmpq(1, 2**20), fmpq(1, 16))
"""How far a repair moves an eigenvalue past the boundary: barely, or far enough for a defective one."""


class DefiniteSpace(MatrixSpace):
    name = "definite_matrices"

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__(options["n"], None, options["max_norm"], semidefinite=True)
        self.options, self._floor = options, optional_bound(options["min_eigenvalue"], upper=False) or ZERO
        if self._floor < 0 or (
            self._max_norm is not None and not (self._max_norm > 0 and self._floor <= self._max_norm)
        ):
            raise InputError(f"{self!r} is impossible: the eigenvalues lie between 0 and max_norm")

    def sample(self, dice: Dice) -> Matrix:
        I = unit_diagonal(*(member := super().sample(dice)).shape)
        return member if self.contains(member) else to_matrix(I * self._floor)

    def nearest(self, grids: Grids) -> Matrix | None:
        if (member := super().nearest(grids)) is None or self.contains(member):
            return member
        X = grid_of(member)
        lift = self._floor or abs(X).max() * _INSIDE[0]
        X = X * (ONE if self._max_norm is None else 1 - lift / self._max_norm) + unit_diagonal(*X.shape) * lift
        return member if self.contains(member := to_matrix(X)) else None

    def smooth(self, grids: Grids, style: smooth.Style) -> smooth.SmoothMap:
        size, semidefinite = super().smooth(grids, style)
        I, ceiling = np.eye(len(grids[0])), None if self._max_norm is None else float(self._max_norm)
        room, floor = 1 - float(self._floor) / (ceiling or np.inf), float(self._floor) * I

        def member(z: Batch) -> tuple[Batch]:
            """At a low rank, one more number blends in a multiple of the identity."""
            X = semidefinite(z[:, :size])[0]
            if style.rank < 1:
                share = 1 / (1 + np.exp(5 - 3 * z[:, size:, None]))
                X = (1 - share) * X + share * np.einsum("bii->b", X)[:, None, None] / len(I) * I
            return (room * X + floor,)

        return smooth.SmoothMap(size + (style.rank < 1), member)

    def premises(self, member: Matrix) -> Premises:
        return definite_premises(member, max_norm=self._max_norm, min_eigenvalue=self._floor or None)


def definite_premises(X: Any, **options: Any) -> Premises:
    yield from matrix_premises(X, symmetric=True, max_norm=options.get("max_norm"))
    yield "positive definite", eig_min(X) > 0
    if is_bound(floor := options.get("min_eigenvalue")):
        yield "its least eigenvalue", eig_min(X) >= meant(floor)


def dynamics(dice: Dice, n: int, discrete: bool) -> Grid:
    """A real Schur form whose modes are stable or on the boundary, and often repeated."""
    A = entries.quasi_triangular(dice, n)
    if not discrete:
        rate = dice.pick([None, None, -entries.small_factor(dice), ZERO])
        np.fill_diagonal(A, [min(abs(x) - 1, ZERO) if rate is None else rate for x in A.diagonal()])
    return A


def made_stable(A: Grid, discrete: bool, margin: fmpq, max_norm: fmpq | None) -> Matrix | None:
    """A within the norm bound, scaled or shifted if need be until it is stable."""
    A = within_norm(A, max_norm)
    if stability(member := to_matrix(A), discrete, margin or None).outcome() is Outcome.TRUE:
        return member
    modes, scale = np.linalg.eigvals(floats(A)), abs(A).max() or ONE
    for inside in _INSIDE:
        if discrete:
            X = A * (1 - margin) * (1 - inside) * factor_below(1 / max(abs(modes).max(), 1e-50), 1e-9)
        else:
            X = A + unit_diagonal(*A.shape) * (exactly(-float(modes.real.max())) - margin - scale * inside)
        if (
            stability(member := to_matrix(within_norm(X, max_norm, clip=False)), discrete, margin or None).outcome()
            is Outcome.TRUE
        ):
            return member
    return None


def folded_stable(A: Batch, style: smooth.Style, discrete: bool, margin: float = 0) -> Batch:
    """The worst mode is reflected at the boundary, so that a climb meets no wall there."""
    limit, diagonal = (1 - margin) * (1 - 1e-11), np.eye(A.shape[1], dtype=bool)

    def shrinking(radius: Batch) -> Batch:
        """If stretched, large entries give modes ever nearer the unit circle."""
        return limit / np.hypot(radius, 1) if style.stretched else np.minimum((limit / radius) ** 2, 1)  # type: ignore

    if style.triangular:  # Each mode can then be reflected by itself.
        return np.where(diagonal, A * shrinking(A) if discrete else np.minimum(A, -2 * margin - A) - 1e-12, A)
    if discrete:
        return batches.scaled(A, shrinking(batches.spectral_radius(A)))
    excess = np.maximum(estimates.abscissa(A) + margin + 1e-11, 0)
    return A - 2 * excess[:, None, None] * diagonal


def stability(A: Any, discrete: bool, margin: Any) -> Any:
    if margin is None:
        return is_stable(A, discrete)
    return spectral_radius(A) <= 1 - meant(margin) if discrete else spectral_abscissa(A) <= -meant(margin)


class StableSpace(MatrixSpace):
    name = "stable_matrices"

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__(options["n"], None, options["max_norm"])
        self.options, self._discrete = options, options["discrete"]
        self._margin = optional_bound(options["margin"], upper=False) or ZERO
        widest = ONE if self._discrete else self._max_norm
        if (options["margin"] is not None and self._margin <= 0) or (
            widest is not None and not 0 < widest >= self._margin
        ):
            raise InputError(f"{self!r} is impossible: a margin is positive, and at most 1 or, if continuous, max_norm")

    def _candidate(self, dice: Dice, rows: int, columns: int) -> Grid:
        if entries.is_generic(dice, rows):
            return entries.gaussian_dynamics(dice, rows)
        if dice.chance(0.4):
            return entries.any_matrix(dice, rows, rows)
        A = dynamics(dice, rows, self._discrete)
        return product(Q := entries.orthogonal(dice, rows), A, Q.T) if dice.chance(0.3) else A

    def sample(self, dice: Dice) -> Matrix:
        I = unit_diagonal(*(member := super().sample(dice)).shape)
        return (
            member
            if self.contains(member)
            else to_matrix(I * (ZERO if self._discrete else -(self._max_norm or self._margin + 1)))
        )

    def nearest(self, grids: Grids) -> Matrix | None:
        member = super().nearest(grids)
        member = None if member is None else made_stable(grid_of(member), self._discrete, self._margin, self._max_norm)
        return member if member is not None and self.contains(member) else None

    def smooth(self, grids: Grids, style: smooth.Style) -> smooth.SmoothMap:
        size, free = super().smooth(grids, style)
        return smooth.SmoothMap(
            size, lambda z: (folded_stable(free(z)[0], style, self._discrete, float(self._margin)),)
        )

    def premises(self, member: Matrix) -> Premises:
        return stable_premises(member, **self.options | {"max_norm": self._max_norm, "margin": self._margin or None})


def stable_premises(X: Any, **options: Any) -> Premises:
    yield from matrix_premises(X, max_norm=options.get("max_norm"))
    yield "stable", stability(X, options.get("discrete", True), options.get("margin"))


class ComplexSpace(Space[Complex]):
    name = "complex_matrices"

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__()
        self.options, self._max_norm = options, optional_bound(options["max_norm"], upper=True)
        self._parts = MatrixSpace(options["rows"], options["columns"], symmetric=options["hermitian"])
        if self._max_norm is not None and self._max_norm < 0:
            raise InputError(f"{self!r} is impossible: no matrix has a negative norm")

    def sample(self, dice: Dice) -> Complex:
        X = grid_of(self._parts.sample(dice))
        member = self.nearest((X, entries.any_matrix(dice.for_entries(X.size), *X.shape)))
        return Complex(to_matrix(X * ZERO), to_matrix(X * ZERO)) if member is None else member

    def grids(self, member: Complex) -> Grids:
        return grid_of(member.real), grid_of(member.imag)

    def free_entries(self, grids: Grids) -> list[np.ndarray]:
        """The imaginary diagonal of a Hermitian matrix counts too, since a move needs an entry in each grid."""
        return [self._parts.free_entries((X,))[0] for X in grids]

    def nearest(self, grids: Grids) -> Complex | None:
        if (real := self._parts.nearest(grids[:1])) is None:
            return None
        X, Y = grid_of(real), resized(grids[1] if len(grids) > 1 else grids[0] * ZERO, *real.shape)
        if self.options["hermitian"]:
            Y = (upper := np.where(self.free_entries((X,))[0], Y, ZERO)) - upper.T
        if not self.contains(member := Complex(real, to_matrix(Y))) and self._max_norm is not None:
            factor = self._max_norm * exactly((1 - 1e-11) / float(np.linalg.norm(floats(X) + 1j * floats(Y), 2)))
            member = Complex(to_matrix(X * factor), to_matrix(Y * factor))
        return member if self.contains(member) else None

    def smooth(self, grids: Grids, style: smooth.Style) -> smooth.SmoothMap:
        size, part = self._parts.smooth(grids[:1], style._replace(triangular=False))

        def member(z: Batch) -> tuple[Batch, Batch]:
            X, Y = part(z[:, :size])[0], part(z[:, size:])[0]
            Y = np.triu(Y, 1) - np.tril(Y, -1) if self.options["hermitian"] else Y
            if self._max_norm is None:
                return X, Y
            factor = float(self._max_norm) / np.maximum(estimates.singular_values(X + 1j * Y)[:, 0], 1)
            return batches.scaled(X, factor), batches.scaled(Y, factor)

        return smooth.SmoothMap(2 * size, member)

    def premises(self, member: Complex) -> Premises:
        return complex_premises(member, **self.options | {"max_norm": self._max_norm})

    def small_cases(self) -> list[Grids]:
        parts = [X for (X,) in self._parts.small_cases()]
        return [(X, Y) for X in parts for Y in parts if X.shape == Y.shape and (X * Y == 0).all()]


def complex_premises(Z: Complex, **options: Any) -> Premises:
    if options.get("hermitian"):
        yield "Hermitian", (Z.real == Z.real.T) & (Z.imag == -Z.imag.T)
    if is_bound(bound := options.get("max_norm")):
        yield "its norm bound", norm(Z) <= meant(bound)


def definite_matrices(n: Size | None = None, *, min_eigenvalue: Any = None, max_norm: Any = None) -> MatrixSpace:
    """Symmetric positive definite matrices, often nearly singular."""
    return DefiniteSpace(dict(locals()))


def stable_matrices(
    n: Size | None = None, *, discrete: bool = True, margin: Any = None, max_norm: Any = None
) -> MatrixSpace:
    """Schur-stable matrices, or with `discrete=False` Hurwitz ones. `margin` keeps the modes from the boundary."""
    return StableSpace(dict(locals()))


def complex_matrices(
    rows: Size | None = None, columns: Size | None = None, *, hermitian: bool = False, max_norm: Any = None
) -> ComplexSpace:
    """Matrices with exact real and imaginary parts. Sizes are as for `matrices`."""
    return ComplexSpace(dict(locals()))
