"""What the built-in strategies share: each is a set with an exact membership test, which a search can move within."""

import numbers
from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

import numpy as np
from flint import fmpq
from hypothesis import currently_in_test_context
from hypothesis.strategies import SearchStrategy

import lticheck
from lticheck.control.uncontrollability import solver_class
from lticheck.errors import InputError
from lticheck.exact.comparison import Comparison, Outcome
from lticheck.exact.linalg import norm
from lticheck.exact.matrix import Matrix, is_short
from lticheck.exact.rationals import endpoints, rational
from lticheck.exact.real import constant, real
from lticheck.strategies.dice import Dice, HypothesisDice
from lticheck.strategies.grids import Grid, Grids, exactly, floats, from_floats, simplest_between, to_matrix

Member = TypeVar("Member")
Premises = Iterator[tuple[str, Comparison]]
Size = int | tuple[int, int]
LARGEST_DIMENSION = 200


class Space(SearchStrategy[Member], Generic[Member]):
    def sample(self, dice: Dice) -> Member:
        """A member, built rather than filtered for."""
        raise NotImplementedError

    def grids(self, member: Member) -> Grids:
        raise NotImplementedError

    def nearest(self, grids: Grids) -> Member | None:
        """The member with these entries, or a member near them, or None."""
        raise NotImplementedError

    def premises(self, member: Member) -> Premises:
        """Everything that membership means, each in words and as a comparison."""
        raise NotImplementedError

    def small_cases(self) -> list[Grids]:
        """The entries of the simplest candidates, for an exhaustive search."""
        raise NotImplementedError

    def free_entries(self, grids: Grids) -> list[np.ndarray]:
        """Masks of the entries that `nearest` reads."""
        return [np.ones(X.shape, bool) for X in grids]

    def contains(self, member: Member) -> bool:
        return all_true(self.premises(member))

    def do_validate(self) -> None:
        """`@given` calls this before it starts its clock. Loading the distance's solver would miss its deadline."""
        imported = "distance_to_uncontrollability" in vars(lticheck)
        if not currently_in_test_context() and (imported or "min_distance" in repr(self)):
            solver_class()

    def do_draw(self, data: Any) -> Member:
        replay = getattr(data.provider, "draw_member", None)
        return replay(self) if replay else self.sample(HypothesisDice(data))  # type: ignore[no-any-return]

    def _call_text(self, name: str, options: dict[str, Any]) -> str:
        given = (f"{key}={value!r}" for key, value in options.items() if value is not None and value is not False)
        return f"{name}({', '.join(given)})"


def all_true(premises: Iterable[tuple[str, Comparison]]) -> bool:
    return all(premise.outcome() is Outcome.TRUE for _, premise in premises)


def sizes(name: str, size: Size) -> range:
    """The sizes that an `int` or a `(low, high)` pair allows."""
    ends = tuple(size) if isinstance(size, tuple | list) else (size, size)
    if len(ends) != 2 or not all(isinstance(end, numbers.Integral) for end in ends):
        raise InputError(f"{name} takes an integer or a (low, high) pair of integers, not {size!r}")
    if not 1 <= ends[0] <= ends[1] <= LARGEST_DIMENSION:
        raise InputError(f"{name}={size!r} needs 1 <= low <= high <= {LARGEST_DIMENSION}")
    return range(ends[0], ends[1] + 1)


def pick_size(dice: Dice, allowed: range | list[int]) -> int:
    """Leans to small sizes, where examples are cheap and most false claims already fail."""
    i = dice.below(len(allowed))
    return allowed[min(i, dice.below(len(allowed))) if allowed[i] > 4 else i]


def clamp(size: int, allowed: range) -> int:
    return min(max(size, allowed[0]), allowed[-1])


def optional_bound(value: Any, *, upper: bool) -> fmpq | None:
    """None and infinity are no bound."""
    absent = value is None or (isinstance(value, float) and value == (np.inf if upper else -np.inf))
    return None if absent else safe_bound(value, upper=upper)


def safe_bound(value: Any, *, upper: bool) -> fmpq:
    """A rational on the safe side of a bound. A float such as 0.1 may have been rounded to the wrong side."""
    if isinstance(value, float) and is_short(rational(value)):
        return rational(value)
    bound = real(value)
    exact = bound.rational()
    return endpoints(bound.refined(1e-6 if bound.rough else 1e-18))[0 if upper else 1] if exact is None else exact


def within_norm(X: Grid, bound: fmpq | None, *, clip: bool = True) -> Grid:
    """X, scaled down to the bound if it is beyond it."""
    if bound is None:
        return X
    excess = float(np.linalg.svd(floats(X), compute_uv=False)[0]) / float(bound)
    if excess < 1 - 1e-12 or (excess < 1 + 1e-12 and norm_at_most(to_matrix(X), bound).outcome() is Outcome.TRUE):
        return X
    if clip and X.all():
        # Cutting each singular value leaves a flat region, where scaling all would leave an optimiser a ridge.
        U, values, V = np.linalg.svd(floats(X), full_matrices=False)
        if len(values) > 1 and values[1] > float(bound):
            return from_floats((U * np.minimum(values, float(bound) * (1 - 1e-11))) @ V)
    return X * factor_below(1 / excess, 1e-11)


def norm_at_most(X: Matrix, bound: fmpq) -> Comparison:
    return norm(X) <= constant(bound)


def factor_below(value: float, margin: float) -> fmpq:
    """A rational just below the value, or the value itself if it looks like a simple fraction."""
    simple = simplest_between(exactly(value * (1 - 1e-14)), exactly(value * (1 + 1e-14)))
    return simple if simple and simple.height_bits() <= 12 else exactly(value * (1 - margin))
