"""Hypothesis strategies that build exact values meeting their premises."""

from lticheck.strategies.matrix_space import matrices, perturbations
from lticheck.strategies.plain_numbers import integers
from lticheck.strategies.plant_space import plants, stabilizing_gains
from lticheck.strategies.real_space import reals
from lticheck.strategies.special_matrices import complex_matrices, definite_matrices, stable_matrices
from lticheck.strategies.system_space import systems

__all__ = [
    "complex_matrices",
    "definite_matrices",
    "integers",
    "matrices",
    "perturbations",
    "plants",
    "reals",
    "stabilizing_gains",
    "stable_matrices",
    "systems",
]
