"""What is the least constant that could stand on the right? Try: lticheck constants examples/best_constant.py"""

from lticheck import claim, norm
from lticheck.strategies import matrices


@claim("commutator", P=matrices((2, 4), semidefinite=True), Q=lambda P: matrices(len(P), semidefinite=True))
def commutator(P, Q):
    """Two Gramians nearly commute: ‖PQ − QP‖ ≤ ‖P‖ ‖Q‖."""
    return norm(P @ Q - Q @ P) <= norm(P) * norm(Q)
