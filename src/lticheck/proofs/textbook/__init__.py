"""The axioms that a proof may cite by name, and the examples that test them. `verifier/proofs/theory` states them."""

from lticheck.proofs.textbook.elementary import am_gm, exp_tangent, log_increases, power_increases

__all__ = ["am_gm", "exp_tangent", "log_increases", "power_increases"]
