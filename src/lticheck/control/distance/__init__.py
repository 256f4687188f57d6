"""The certified distance to uncontrollability, min over complex s of sigma_min([A - sI, H])."""

from lticheck.control.distance.solver import DistanceSolver

__all__ = ["DistanceSolver"]
