"""The exact pair that a plant stands for, and what several parts of an analysis share of it."""

from functools import cached_property
from itertools import islice

from flint import fmpq_mat, nmod_mat

from lticheck.analysis.entries import exact_matrix
from lticheck.analysis.plant import Plant
from lticheck.analysis.sampling import sampled_pivots, zero_order_hold
from lticheck.control.krylov import krylov_pivots
from lticheck.control.modular import primes
from lticheck.errors import InputError
from lticheck.exact.matrix import Matrix, from_exact
from lticheck.exact.matrix_operations import identity, side_by_side
from lticheck.quantities.staircase_form import Staircase
from lticheck.quantities.system import System


class Model:
    """It pickles only while nothing is cached, which is when it goes to the worker."""

    def __init__(self, plant: Plant) -> None:
        self.plant = plant

    @cached_property
    def given(self) -> tuple[Matrix, Matrix]:
        """(A, [H B]) before sampling, solved for E."""
        exact = {role: exact_matrix(entries) for role, entries in self.plant.matrices.items()}
        pair = exact["A"], side_by_side(*(exact[role] for role in "HB" if role in exact))
        if "E" in exact and exact["E"] != identity(fmpq_mat, exact["A"].nrows()):
            self._require_invertible(exact["E"])
            pair = exact["E"].solve(pair[0]), exact["E"].solve(pair[1])
        return from_exact(pair[0]), from_exact(pair[1])

    def _require_invertible(self, E: fmpq_mat) -> None:
        integers = E.numer_denom()[0]
        if not any(nmod_mat(integers, prime).det() for prime in islice(primes(), 3)):
            raise InputError(
                f"this is a descriptor system, E x' = A x + B u, and {self.plant.names['E']} is singular, so it has "
                "algebraic constraints. Eliminate them first (in MATLAB: ss(sys, 'explicit')), and save A and B of that"
            )

    @cached_property
    def pair(self) -> tuple[Matrix, Matrix]:
        step = self.plant.sample_time
        return self.given if step is None else zero_order_hold(*self.given, step)

    @cached_property
    def rational(self) -> bool:
        return all(X.rational() is not None for X in self.pair)

    @cached_property
    def pivots(self) -> list[list[int]]:
        return (
            krylov_pivots(*(X.exact() for X in self.pair)) if self.rational else sampled_pivots(self.given, self.pair)
        )

    @cached_property
    def rank(self) -> int:
        """Sampling keeps it."""
        return sum(map(len, self.pivots if self.rational else krylov_pivots(*(X.exact() for X in self.given))))

    @cached_property
    def staircase(self) -> Staircase:
        return Staircase(*self.pair, self.pivots)

    @cached_property
    def inputs(self) -> dict[str, Matrix]:
        """H and B, whichever are there."""
        return self._split(self.pair[1])

    @cached_property
    def given_inputs(self) -> dict[str, Matrix]:
        return self._split(self.given[1])

    def _split(self, G: Matrix) -> dict[str, Matrix]:
        split = self.plant.matrices["H"].shape[1] if "H" in self.plant.matrices else 0
        return {role: X for role, X in (("H", G[:, :split]), ("B", G[:, split:])) if X.shape[1]}

    @cached_property
    def system(self) -> System:
        """Without an H, the noise enters through B."""
        return System(self.pair[0], *self.inputs.values())
