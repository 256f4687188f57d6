"""The largest ratio for each dimension. A search that seeks the largest of all soon neglects the others."""

import time
from collections.abc import Iterator

import numpy as np

from lticheck.errors import InputError, Undecided
from lticheck.search.certify.trials import Trial
from lticheck.search.climb.screen.case import Case
from lticheck.search.climb.screen.program import NotCompiled
from lticheck.search.climb.screen.ratios import largest_ratios
from lticheck.search.draw.genes import Gene, Genome, fingerprint
from lticheck.search.draw.places import grid_at, map_grids, places, with_grid
from lticheck.search.ledger import Ledger
from lticheck.strategies.grids import from_floats, unit_diagonal

_WORK_OF_A_CLIMB = 0.05
_REPLAYED = 3
_MOST_DIMENSIONS = 12
_MOST_TURNS = 200
_SETBACKS = NotCompiled, InputError, Undecided, RecursionError, ArithmeticError, LookupError, TypeError, ValueError
"""Floats only steer, so their failure costs one climb."""


def climb_each_dimension(ledger: Ledger, seconds: float) -> set[int]:
    """Each dimension in turn, the least first. Returns those that were not climbed, though others were."""
    deadline, climbed = time.process_time() + seconds, set[int | None]()
    for size in range(1, _MOST_DIMENSIONS + 1) if ledger.best_ratios.keys() - {None} else ():
        if size not in ledger.best_ratios and (drawn := _drawn(ledger, (), size)).n == size:
            ledger.attempt(drawn.genome)
    dimensions = sorted(ledger.best_ratios, key=lambda n: n or 0)[:_MOST_DIMENSIONS]
    for turn in range(_MOST_TURNS):
        compiled = False
        for n in dimensions:
            if time.process_time() > deadline and climbed:
                break
            starts = {fingerprint(genome): genome for genome in _starts(ledger, n, turn)}
            if sum(_climb(ledger, genome) for genome in starts.values()):
                climbed.add(n)
                compiled = True
        if not compiled:
            break
    # Where floats cannot steer, the exact search is all that there is, for every dimension.
    return {n for n in ledger.best_ratios if n is not None and n not in climbed} if climbed else set()


def _starts(ledger: Ledger, n: int | None, turn: int) -> Iterator[Genome]:
    """A climb keeps its integers, such as a horizon. Those of the best examples, and the least, are tried here too."""
    own = ledger.best_ratios[n][1].genome
    if turn % 2:
        drawn = _drawn(ledger, (), n)
        yield _with_integers(drawn.genome, own) if drawn.n == n and turn % 4 == 1 else drawn.genome
        return
    others = [trial.genome for _, trial in ledger.best_ratios.values()]
    for genome in (*_with_chains(own, n), _with_least_integers(own), *(_with_integers(own, other) for other in others)):
        ledger.attempt(genome)
    yield ledger.best_ratios[n][1].genome
    if turn == 0:
        yield _drawn(ledger, _with_least_integers(own)).genome


def _drawn(ledger: Ledger, genes: Genome, size: int | None = None) -> Trial:
    """An example that is not evaluated."""
    return ledger.subject.run(genes, ledger.random, admit=lambda _: False, size=size)


def _with_chains(genome: Genome, n: int | None) -> Iterator[Genome]:
    """Its first square matrix as a shift or a Jordan block, driven from the last states. No climb finds these peaks."""
    squares = [place for place in places(genome) if n and n > 1 and grid_at(genome, place).shape == (n, n)]
    if not (n and squares):
        return
    driven = map_grids(genome, lambda X, _: unit_diagonal(*X.shape)[::-1, ::-1] if len(X) == n else X)
    for diagonal in (0, 1):
        yield with_grid(driven, squares[0], from_floats(diagonal * np.eye(n) + np.eye(n, k=1)))


def _is_free_integer(gene: Gene) -> bool:
    return gene.kind == "integer" and gene.owner != "n"


def _with_least_integers(genome: Genome) -> Genome:
    return tuple(gene.edited(gene.domain[0] or 0) if _is_free_integer(gene) else gene for gene in genome)


def _with_integers(genome: Genome, donor: Genome) -> Genome:
    return (*filter(_is_free_integer, donor), *(gene for gene in genome if not _is_free_integer(gene)))


def _climb(ledger: Ledger, genome: Genome) -> bool:
    """Whether the example's case could be climbed."""
    try:
        case = Case(ledger.subject, _drawn(ledger, genome).genome, ledger.random)
        peaks = largest_ratios(case, case.conclusion, ledger.random, _WORK_OF_A_CLIMB)
    except _SETBACKS:
        return False
    for _, peak in peaks[:_REPLAYED]:
        ledger.attempt(peak)
    return True
