"""Linear algebra modulo primes, and the way back to the rationals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import isqrt
from typing import Any

from flint import fmpz, fmpz_mat, nmod_mat

from lticheck.exact.matrix_operations import select

PRIME = 1_000_000_000_000_000_003
"""Far from any power of 2, so that floats do not collide."""
_MOST_PRIMES = 32


def primes() -> Iterator[int]:
    candidate = PRIME
    while True:
        if fmpz(candidate).is_prime():
            yield candidate
        candidate += 2


def pivots_of(echelon: Any, rank: int) -> list[int]:
    columns, column = [], 0
    for row in range(rank):
        while not echelon[row, column]:
            column += 1
        columns.append(column)
    return columns


@dataclass(frozen=True)
class RowSpace:
    """A subspace whose `basis`, divided by `scale`, is the identity in the `pivots` columns."""

    basis: fmpz_mat
    scale: int
    pivots: list[int]

    def holds(self, rows: fmpz_mat) -> bool:
        return bool(select(rows, range(rows.nrows()), self.pivots) * self.basis == rows * self.scale)


def lifted_row_space(rows_modulo: Callable[[int], nmod_mat], rank: int) -> Iterator[RowSpace]:
    """Guesses of dimension `rank` at a rational row space, from ever more of its images. The caller checks them."""
    modulus, residues, pivots = 1, None, None
    for count, prime in enumerate(islice(primes(), _MOST_PRIMES), 1):
        echelon, found = rows_modulo(prime).rref()
        if found < rank or pivots not in (None, columns := pivots_of(echelon, rank)):
            continue
        if residues is None:
            residues, pivots = fmpz_mat(rank, echelon.ncols()), columns
        correction = (echelon - nmod_mat(residues, prime)) * pow(modulus, -1, prime)
        residues += fmpz_mat(rank, echelon.ncols(), list(map(int, correction.entries()))) * modulus
        modulus *= prime
        if count.bit_count() == 1 and (lifted := _over_one_denominator(residues, modulus)):
            yield RowSpace(*lifted, columns)


def _over_one_denominator(residues: fmpz_mat, modulus: int) -> tuple[fmpz_mat, int] | None:
    """Rational reconstruction: numerators, and their denominator, all below the square root of the modulus."""
    bound, denominator, half = isqrt(modulus // 2), 1, modulus // 2
    entries = list(map(int, residues.entries()))
    for entry in entries:
        scaled = entry * denominator % modulus
        if bound < scaled < modulus - bound:
            denominator *= Fraction(scaled, modulus).limit_denominator(bound).denominator
            if denominator > bound:
                return None
    numerators = [(entry * denominator + half) % modulus - half for entry in entries]
    return fmpz_mat(residues.nrows(), residues.ncols(), numerators), denominator
