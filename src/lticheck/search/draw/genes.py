"""An example as the choices that a claim's strategies made, and its replay through those strategies.

The search edits choices, never arguments. Whatever `.map`, `.filter` or `composite` guarantees therefore still holds.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable
from random import Random
from typing import Any, NamedTuple, TypeAlias

from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.strategies import SearchStrategy

from lticheck.exact.rationals import rational
from lticheck.exact.trace import current_trace
from lticheck.hypothesis_internals import Provider, drawing_context
from lticheck.search.draw.primitives import fresh_float, fresh_integer
from lticheck.strategies.dice import Dice
from lticheck.strategies.grids import approximately, grid
from lticheck.strategies.space import Space


class Gene(NamedTuple):
    owner: str
    """The argument whose strategy made the choice."""
    kind: str
    """"member" (of a built-in strategy) and "float" have grids as value; or "integer", "boolean", "string", "bytes"."""
    value: Any
    domain: Any = None
    """The built-in strategy, or the (low, high) of a number."""
    member: Any = None
    """What the built-in strategy made of the value, until the value is edited."""

    @property
    def has_grids(self) -> bool:
        return self.kind in ("member", "float")

    def edited(self, value: Any) -> "Gene":
        return Gene(self.owner, self.kind, value, self.domain)


Genome: TypeAlias = tuple[Gene, ...]


def fingerprint(genome: Genome) -> int:
    return hash(
        tuple(
            tuple((X.shape, *map(approximately, X.flat)) for X in g.value) if g.has_grids else str(g.value)
            for g in genome
        )
    )


class Replay(Provider):
    """Answers each draw with the next gene of its kind, moved into range, or with a fresh choice if none is left."""

    def __init__(self, data: Any, /, genes: Iterable[Gene], random: Random, size: int | None) -> None:
        super().__init__(data)
        self.drawn: list[Gene] = []
        self.owner = ""
        self._dice = Dice(random)
        self._dice.wanted_size = size
        self._eagerness = self._dice.pick([1, 1, 8]) if size is None else size**2 / 16
        """Collections grow by a likely boolean. Left alone, it gives short lists and arrays that are mostly fill."""
        self._spans: list[tuple[int, int]] = []
        self._queues: dict[tuple[str, str], deque[Gene]] = defaultdict(deque)
        for gene in genes:
            self._queues[gene.owner, gene.kind].append(gene)

    def _next(self, kind: str) -> Gene | None:
        queue = self._queues.get((self.owner, kind))
        return queue.popleft() if queue else None

    def _record(self, kind: str, value: Any, domain: Any = None, member: Any = None) -> None:
        self.drawn.append(Gene(self.owner, kind, value, domain, member))

    def draw_member(self, space: Space[Any]) -> Any:
        gene = self._next("member") or self._next("float")
        if gene is not None and gene.member is not None and gene.domain is space:
            self.drawn.append(gene)
            return gene.member
        member = space.sample(self._dice) if gene is None else space.nearest(gene.value)
        if member is None:
            raise OutsideSpace
        self._record("member", space.grids(member), space, member)
        return member

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **hints: Any) -> int:
        gene = self._next("integer")
        value = fresh_integer(self._dice, min_value, max_value) if gene is None else gene.value
        value = value if min_value is None else max(value, min_value)
        value = value if max_value is None else min(value, max_value)
        self._record("integer", value, (min_value, max_value))
        return int(value)

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        smallest_nonzero_magnitude: float,
        **hints: Any,
    ) -> float:
        gene = self._next("float")
        value = fresh_float(self._dice, min_value, max_value) if gene is None else approximately(gene.value[0][0, 0])
        value = min(max(value, min_value), max_value)
        if 0 < abs(value) < smallest_nonzero_magnitude:
            value = math.copysign(smallest_nonzero_magnitude, value)
        if not value:
            value = -0.0 if math.copysign(1, max_value) < 0 else 0.0
        self._record("float", (grid([rational(value)], 1, 1),), (min_value, max_value))
        return value

    def draw_boolean(self, p: float = 0.5) -> bool:
        if not 0 < p < 1:
            return p >= 1
        gene = self._next("boolean")
        p = 1 - (1 - p) / self._eagerness if p > 0.5 else p
        self._record("boolean", value := self._dice.chance(p) if gene is None else gene.value)
        return bool(value)

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 2**30) -> str:
        gene = self._next("string")
        fits = gene and min_size <= len(gene.value) <= max_size and all(c in intervals for c in gene.value)
        value = gene.value if gene and fits else super().draw_string(intervals, min_size=min_size, max_size=max_size)
        self._record("string", value)
        return str(value)

    def draw_bytes(self, min_size: int = 0, max_size: int = 2**30) -> bytes:
        gene = self._next("bytes")
        if gene and min_size <= len(gene.value) <= max_size:
            value = gene.value
        else:
            value = bytes(self._dice.below(256) for _ in range(min(max_size, min_size + self._dice.below(8))))
        self._record("bytes", value)
        return bytes(value)

    def span_start(self, label: int, /) -> None:
        trace = current_trace.get()
        self._spans.append((len(self.drawn), len(trace.decisions) if trace else 0))

    def span_end(self, discard: bool, /) -> None:
        genes, decisions = self._spans.pop() if self._spans else (0, 0)
        if discard:  # What a filter rejected is no part of the example.
            del self.drawn[genes:]
            if trace := current_trace.get():
                del trace.decisions[decisions:]


class OutsideSpace(UnsatisfiedAssumption):
    """An edit left a built-in strategy's set, with no member near."""


class Drawing:
    """The context in which one example is drawn and its claim runs, as inside `@given`."""

    def __init__(self, genes: Iterable[Gene], random: Random, body: Any, size: int | None = None) -> None:
        self.context, self._draw, self._replay = drawing_context(Replay, random, body, genes=genes, size=size)

    def draw(self, owner: str, strategy: SearchStrategy[Any]) -> Any:
        self._replay.owner = owner
        return self._replay.draw_member(strategy) if isinstance(strategy, Space) else self._draw(strategy)

    @property
    def genome(self) -> Genome:
        return tuple(self._replay.drawn)
