"""Every axiom that a proof may cite, each with its source and the examples that test it.

These files are read as a claim's body is, so `and`, chains and `/` build formulas.
"""

from lticheck.proofs.textbook.elementary import am_gm, exp_tangent, log_increases, power_increases

__all__ = ["am_gm", "exp_tangent", "log_increases", "power_increases"]
