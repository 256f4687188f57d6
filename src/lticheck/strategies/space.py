"""What the built-in strategies share: each is a set with an exact membership test, which a search can move within."""

import numbers
import sys
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, Generic, TypeVar

import numpy as np
from flint import fmpq
from hypothesis import currently_in_test_context
from hypothesis.strategies import SearchStrategy

from lticheck.errors import InputError
from lticheck.exact.comparison import Comparison, Outcome, as_comparison
from lticheck.exact.matrix import Matrix
from lticheck.exact.rationals import endpoints
from lticheck.exact.real import constant, real
from lticheck.quantities.linalg import norm
from lticheck.quantities.uncontrollability import solver_class
from lticheck.quantities.widening import widened
from lticheck.strategies.dice import Dice, HypothesisDice
from lticheck.strategies.grids import Grid, Grids, exactly, floats, from_floats, simplest_between, to_matrix
from lticheck.strategies.smooth import SmoothMap, Style

Member = TypeVar("Member")
Premises = Iterator[tuple[str, Any]]
Size = int | tuple[int, int]
LARGEST_DIMENSION = 200
_LARGEST_TYPED_DENOMINATOR = 10_000


class Space(SearchStrategy[Member], Generic[Member]):
    name: str
    options: dict[str, Any]
    """The call that made it."""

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

    def smooth(self, grids: Grids, style: Style) -> SmoothMap | None:
        """A map onto the members of this shape. Without one, a claim is searched in exact arithmetic alone."""
        return None

    def unmapped_premises(self, member: Member) -> list[Any]:
        """What the smooth map leaves to chance, so that a search has to steer by it."""
        return []

    def contains(self, member: Member) -> bool:
        return all_true(self.premises(member))

    def do_validate(self) -> None:
        """`@given` calls this before it starts its clock. Loading the distance's solver would miss its deadline."""
        imported = "distance_to_uncontrollability" in vars(sys.modules["lticheck"])
        if not currently_in_test_context() and (imported or "min_distance" in repr(self)):
            solver_class()

    def do_draw(self, data: Any) -> Member:
        replay = getattr(data.provider, "draw_member", None)
        return replay(self) if replay else self.sample(HypothesisDice(data))  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        given = (f"{key}={value!r}" for key, value in self.options.items() if value is not None and value is not False)
        return f"{self.name}({', '.join(given)})"


def all_true(premises: Iterable[tuple[str, Any]]) -> bool:
    return all(as_comparison(premise).outcome() is Outcome.TRUE for _, premise in premises)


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
    if (wanted := dice.wanted_size) is not None:
        return min(allowed, key=lambda size: abs(size - wanted))
    i = dice.below(len(allowed))
    return allowed[min(i, dice.below(len(allowed))) if allowed[i] > 4 else i]


def clamp(size: int, allowed: range) -> int:
    return min(max(size, allowed[0]), allowed[-1])


def is_bound(value: Any) -> bool:
    """None and infinity are no bound."""
    return value is not None and not (isinstance(value, float) and np.isinf(value))


def meant(bound: Any) -> Any:
    """A bound as it was typed. A strategy is built outside the body, where Python has already rounded 1 / 3."""
    if not isinstance(bound, float) or not (typed := real(bound)).has_float:
        return typed if isinstance(bound, float) else bound
    simple = Fraction(bound).limit_denominator(_LARGEST_TYPED_DENOMINATOR)
    return real(simple) if float(simple) == bound and abs(bound) < _LARGEST_TYPED_DENOMINATOR else typed


def optional_bound(value: Any, *, upper: bool) -> fmpq | None:
    """A rational on the safe side of a bound, which may be irrational or a rounded float."""
    if value is None or (isinstance(value, float) and value == (np.inf if upper else -np.inf)):
        return None
    bound = widened(real(meant(value)))
    exact = bound.rational()
    rtol = 1e-6 if bound.has_distance else 1e-14 if bound.has_float else 1e-18
    return endpoints(bound.refined(rtol))[0 if upper else 1] if exact is None else exact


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
