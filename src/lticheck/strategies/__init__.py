"""Hypothesis strategies that build exact values meeting their premises."""

from lticheck.strategies.matrix_space import matrices, perturbations
from lticheck.strategies.plain_numbers import integers
from lticheck.strategies.real_space import reals
from lticheck.strategies.system_space import systems

__all__ = ["integers", "matrices", "perturbations", "reals", "systems"]
