"""Free numbers for all the entries of an example, through its strategies' smooth maps."""

import math
from typing import Any

import numpy as np

from lticheck.quantities.batches import Batch, laid_out
from lticheck.search.climb.screen.program import NotCompiled
from lticheck.search.draw.genes import Gene, Genome
from lticheck.search.draw.places import map_grids, places
from lticheck.strategies.grids import from_floats
from lticheck.strategies.smooth import SmoothMap, Style, interval

_UNBOUNDED = 1e100


class Coordinates:
    def __init__(self, genome: Genome, style: Style) -> None:
        self._genome, self._places = genome, places(genome)
        self._maps: list[tuple[SmoothMap, int]] = []
        """Each with the number of genes in a row that share it, so that a list costs one call."""
        previous, self.size, firsts = None, 0, dict[Any, slice]()
        self._nearness, self._followers = style.nearness, list[tuple[slice, slice]]()
        for gene in (gene for gene in genome if gene.has_grids):
            if (kind := _kind(gene, style)) == previous:
                self._maps[-1] = self._maps[-1][0], self._maps[-1][1] + 1
            else:
                self._maps.append((_smooth_map(gene, style), 1))
            previous = kind
            span = slice(self.size, self.size + self._maps[-1][0].size)
            self.size = span.stop
            if gene.value[0].size > 1:
                first = firsts.setdefault((span.stop - span.start, *(X.shape for X in gene.value)), span)
                self._followers += [(span, first)] if first is not span and style.nearness else []
                style = style._replace(triangular=False)  # One change of basis makes only one matrix triangular.
        self.overhead = 25.0 * len(self._maps) + 2 * len(self._places)
        """An estimate, in microseconds for each call."""
        if not self.size:
            raise NotCompiled("nothing continuous is drawn")

    def grids(self, z: Batch) -> list[Batch]:
        found, start, batch = [], 0, len(z)
        z = z.copy() if self._followers else z
        for follower, first in self._followers:
            z[:, follower] = z[:, first] + self._nearness * z[:, follower]
        for smooth, count in self._maps:
            span = z[:, start : (start := start + count * smooth.size)]
            grids = smooth.grids(span.reshape(batch, count, -1).swapaxes(0, 1).reshape(batch * count, -1))
            found += [laid_out(X[k * batch : (k + 1) * batch]) for k in range(count) for X in grids]
        return found

    def genome_at(self, z: np.ndarray) -> Genome:
        found = dict(zip(self._places, self.grids(z[None]), strict=True))
        return map_grids(self._genome, lambda _, place: from_floats(found[place][0]))


def _kind(gene: Gene, style: Style) -> Any:
    is_number = gene.kind == "member" and gene.domain.name == "reals"
    domain = (gene.domain.low, gene.domain.high) if is_number else gene.domain
    return gene.kind, domain, style, [X.shape for X in gene.value]


def _smooth_map(gene: Gene, style: Style) -> SmoothMap:
    if gene.kind == "float":
        low, high = (end if abs(end) < _UNBOUNDED else math.copysign(math.inf, end) for end in gene.domain)
        return interval(low, high, style)
    if (smooth := gene.domain.smooth(gene.value, style)) is None:
        raise NotCompiled(f"{gene.domain!r} has no smooth map")
    return smooth  # type: ignore[no-any-return]
