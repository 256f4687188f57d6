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
from lticheck.exact.real import Real, real
from lticheck.quantities.linalg import inv, rank, spectral_radius
from lticheck.quantities.matrices import eye
from lticheck.quantities.staircase_form import Staircase
from lticheck.quantities.system import System


class Model:
    """It pickles only while nothing is cached, which is when it goes to the worker."""

    def __init__(self, plant: Plant) -> None:
        self.plant = plant

    @cached_property
    def given(self) -> tuple[Matrix, Matrix]:
        """(A, [H B]) before sampling, solved for E."""
        exact = {role: exact_matrix(entries) for role, entries in self.plant.matrices.items() if role != "C"}
        pair = exact["A"], side_by_side(*(exact[role] for role in "HB" if role in exact))
        if (E := exact.get("E")) is not None and identity(fmpq_mat, E.nrows()) != E:
            if not any(nmod_mat(E.numer_denom()[0], prime).det() for prime in islice(primes(), 3)):
                raise InputError(
                    f"{self.plant.names['E']} is singular, so E x' = A x + B u has algebraic constraints. Eliminate "
                    "them first (in MATLAB: ss(sys, 'explicit')), or if it is no descriptor matrix, add --e none"
                )
            pair = E.solve(pair[0]), E.solve(pair[1])
        return from_exact(pair[0]), from_exact(pair[1])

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
    def growth(self) -> Real:
        """Below 1 if A is stable, and 1 if its worst mode is marginal. In discrete time, the spectral radius."""
        A = self.given[0]
        if self.plant.discrete:
            return spectral_radius(A)
        I = eye(len(A))  # The bilinear map takes the imaginary axis to the unit circle.
        return real(2) if rank(I - A) < len(A) else spectral_radius(inv(I - A) @ (I + A))

    def inputs(self, G: Matrix) -> dict[str, Matrix]:
        """The H and B that make up G, whichever are there."""
        split = self.plant.matrices["H"].shape[1] if "H" in self.plant.matrices else 0
        return {role: X for role, X in (("H", G[:, :split]), ("B", G[:, split:])) if X.shape[1]}

    @cached_property
    def system(self) -> System:
        """Without an H, the noise enters through B."""
        return System(self.pair[0], *self.inputs(self.pair[1]).values())
