"""A claim with a written proof, for every size and horizon. Try: lticheck show gramian-norm examples/proved_claim.py"""

from lticheck import claim, gramian, norm
from lticheck.strategies import integers, matrices


@claim("gramian-norm", expect="proved", A=matrices(), H=lambda A: matrices(len(A), (1, 3)), k=integers(0, search_to=20))
def gramian_norm(A, H, k):
    """The Gramian's norm is at most ‖H‖² times the sum of ‖Aⁱ‖² over its horizon."""
    return norm(gramian(A, H, k)) <= norm(H) ** 2 * sum(norm(A**i) ** 2 for i in range(k))


@gramian_norm.proof
def one_step_at_a_time(d, A, H, k):
    step = d.have(norm(gramian(A, H, k + 1)) <= norm(gramian(A, H, k)) + (norm(A**k) * norm(H)) ** 2)
    return d.qed(by=d.induction(d.target, on=k, step=step))
