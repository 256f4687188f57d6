"""The simplest examples, in order."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from lticheck.exact.rationals import rational
from lticheck.search.draw.genes import Gene, Genome
from lticheck.search.draw.primitives import simplest_integer
from lticheck.search.ledger import Ledger
from lticheck.strategies.grids import grid

_MOST_WAITING = 50_000


def try_small_cases(ledger: Ledger) -> Iterator[None]:
    """Enumerates breadth first, yielding after each attempt. A choice's options may depend on earlier ones."""
    waiting: deque[Genome] = deque([()])
    while waiting:
        prefix = waiting.popleft()
        genome = ledger.attempt(prefix, again=True).genome
        yield
        if len(prefix) < len(genome) and len(waiting) < _MOST_WAITING:
            gene = genome[len(prefix)]
            waiting.extend((*genome[: len(prefix)], gene.edited(value)) for value in _small_values(gene))


def _small_values(gene: Gene) -> list[Any]:
    if gene.kind == "member":
        return list(gene.domain.small_cases())
    if gene.kind == "float":
        return [(grid([rational(x)], 1, 1),) for x in {min(max(x, gene.domain[0]), gene.domain[1]) for x in (0, 1, -1)}]
    if gene.kind == "integer":
        (low, high), origin = gene.domain, simplest_integer(*gene.domain)
        near = (origin + step for step in (0, 1, 2, -1, 3))
        return [k for k in near if (low is None or k >= low) and (high is None or k <= high)]
    return [False, True] if gene.kind == "boolean" else [gene.value]
