"""Exact ranks of Krylov matrices.

Vectors that are independent modulo a prime are independent. A dependency modulo a prime is only a guess, until an
exact invariant subspace or an exact elimination confirms it. Denominators are cleared first, which changes no rank,
so an unlucky prime costs time and nothing else. Vectors are rows here, and A acts from the right.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import gcd
from typing import Any

from flint import fmpq_mat, fmpz_mat, nmod_mat

from lticheck.control.modular import PRIME, lifted_row_space, pivots_of, primes

Label = tuple[int, int]
"""(k, j) stands for A^k H[:, j]."""

_LARGEST_DIRECT = 10
_SHORT_CHAIN = 4


def krylov_pivots(A: fmpq_mat, H: fmpq_mat) -> list[list[int]]:
    """For k = 0, 1, ..., the columns j for which A^k H[:, j] is independent of all before it in [H, A H, ...]."""
    n, r = H.nrows(), H.ncols()
    if r == 0:
        return []
    step, start = A.numer_denom()[0].transpose(), H.numer_denom()[0].transpose()
    if n > _LARGEST_DIRECT:
        labels = _proved_labels(step, start)
    elif _first_vectors_span(step, start, n, r):
        return [list(range(min(r, left))) for left in range(n, 0, -r)]
    else:
        labels = _scan(step, start, fmpz_mat).independent
    pivots: list[list[int]] = [[] for _ in range(labels[-1][0] + 1 if labels else 0)]
    for k, j in labels:
        pivots[k].append(j)
    return pivots


def is_controllable(A: fmpq_mat, H: fmpq_mat) -> bool:
    n, r = H.nrows(), H.ncols()
    step, start = A.numer_denom()[0].transpose(), H.numer_denom()[0].transpose()
    if r == 0 or n <= _LARGEST_DIRECT:
        return r > 0 and (_first_vectors_span(step, start, n, r) or len(_scan(step, start, fmpz_mat).independent) == n)
    return len(_proved_labels(step, start, total_only=True)) == n


def krylov_rows(step: Any, start: Any, labels: list[Label]) -> list[list[Any]]:
    """The labelled vectors, in any arithmetic. Labels are sorted, and (k, j) comes with (k - 1, j)."""
    levels: dict[int, list[int]] = {}
    for k, j in labels:
        levels.setdefault(k, []).append(j)
    rows: list[list[Any]] = []
    block, inputs = start, list(range(start.nrows()))
    for k, wanted in levels.items():
        if wanted != inputs:
            by_input = dict(zip(inputs, block.tolist(), strict=True))
            kept, inputs = [by_input[j] for j in wanted], wanted
            block = nmod_mat(kept, block.modulus()) if isinstance(block, nmod_mat) else type(block)(kept)
        block = block * step if k else block
        rows += block.tolist()
    return rows


def _first_vectors_span(step: fmpz_mat, start: fmpz_mat, n: int, r: int) -> bool:
    """The common case, in as few calls as possible."""
    step, block = nmod_mat(step, PRIME), nmod_mat(start, PRIME)
    entries = block.entries()
    for _ in range((n - 1) // r):
        block *= step
        entries += block.entries()
    return bool(nmod_mat(n, n, entries[: n * n], PRIME).rank() == n)


@dataclass
class _Scan:
    independent: list[Label]
    dependent: dict[Label, set[int]]
    """The first dependent vector of each input, short of full rank, and the inputs that its dependency involves."""


def _scan(step: Any, start: Any, build: Callable[..., Any]) -> _Scan:
    """Eliminates in batches. Once a vector is dependent, so are all later ones of the same input."""
    n, found = start.ncols(), _Scan([], {})
    rows: list[list[Any]] = []
    live, block, k = list(range(start.nrows())), start, 0
    while live and len(rows) < n:
        labels = list(found.independent)
        wanted = n + (n - len(rows) if k else 0)  # After one surprise, expect more.
        while len(rows) < wanted:
            block = block * step if k else block
            rows += block.tolist()
            labels += [(k, j) for j in live]
            k += 1
        echelon, *_, rank = build(rows).transpose().rref()
        pivots = pivots_of(echelon, rank)
        found.independent = [labels[i] for i in pivots]
        for i in sorted(set(range(pivots[-1] if rank == n else len(labels))).difference(pivots)):
            if (j := labels[i][1]) in live:
                live.remove(j)
                found.dependent[labels[i]] = {j} | {found.independent[row][1] for row in range(rank) if echelon[row, i]}
        latest = [rows[i] for i in pivots if labels[i][0] == k - 1]
        rows = [rows[i] for i in pivots]
        if latest:
            block = build(latest)
    return found


def _proved_labels(step: fmpz_mat, start: fmpz_mat, *, total_only: bool = False) -> list[Label]:
    for prime in primes():
        guess = _scan(nmod_mat(step, prime), nmod_mat(start, prime), partial(_residues, prime))
        if total_only and len(guess.independent) == start.ncols():
            break
        doubts = list(_unexplained(step, start, guess))
        if not doubts or _eliminates_alike(step, start, guess, max(doubts)):
            break
    return guess.independent


def _residues(prime: int, rows: list[list[Any]]) -> nmod_mat:
    return nmod_mat(rows, prime)


def _unexplained(step: fmpz_mat, start: fmpz_mat, guess: _Scan) -> Iterator[Label]:
    """The dependencies that no invariant subspace accounts for.

    If some inputs lie in an invariant subspace, and their independent vectors so far fill it, the rest depend on these.
    """
    closed: dict[frozenset[int], bool] = {}
    for label, involved in guess.dependent.items():
        if label[0] <= _SHORT_CHAIN:
            yield label
            continue
        inputs = frozenset(range(start.nrows()) if label > guess.independent[-1] else involved)
        labels = [(k, j) for k, j in guess.independent if j in inputs]
        if labels[-1] < label and inputs not in closed:
            closed[inputs] = _fill_invariant_subspace(step, start, labels, inputs)
        if not (labels[-1] < label and closed[inputs]):
            yield label


def _fill_invariant_subspace(step: fmpz_mat, start: fmpz_mat, labels: list[Label], inputs: frozenset[int]) -> bool:
    def vectors(p: int) -> nmod_mat:
        return nmod_mat(krylov_rows(nmod_mat(step, p), nmod_mat(start, p), labels), p)

    driven = fmpz_mat([row for j, row in enumerate(start.tolist()) if j in inputs])
    return any(
        space.holds(driven) and space.holds(space.basis * step) for space in lifted_row_space(vectors, len(labels))
    )


def _eliminates_alike(step: fmpz_mat, start: fmpz_mat, guess: _Scan, last: Label) -> bool:
    """Whether exact elimination agrees with the guess up to `last`. Sure to decide, but its numbers grow long."""
    labels = sorted(label for label in (*guess.independent, *guess.dependent) if label <= last)
    common = gcd(*map(int, step.entries())) or 1
    echelon, _, rank = fmpz_mat(krylov_rows(step / common, start, labels)).transpose().rref()
    return [labels[i] for i in pivots_of(echelon, rank)] == [label for label in guess.independent if label <= last]
