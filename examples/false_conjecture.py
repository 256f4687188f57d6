"""A conjecture that fails only far from normal matrices. Try: lticheck check examples/false_conjecture.py"""

from lticheck import claim, norm, spectral_radius
from lticheck.strategies import matrices


@claim("square-transient", expect="refuted", A=matrices(2, 2))
def square_transient(A):
    """The square of a 2 x 2 matrix has a norm of at most 1.99 ρ(A) ‖A‖."""
    return norm(A @ A) <= 1.99 * spectral_radius(A) * norm(A)
