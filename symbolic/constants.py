"""The best constants, from the results that they sharpen."""

from lticheck.properties.constants import base_of_the_variance, coupling_factor, lipschitz_constant, variance_factor
from lticheck.properties.lemma_b3 import triangle_inequality
from lticheck.properties.theorem_5 import bounded_by_couplings
from lticheck.symbolic import lemma_b3, theorem_5_repairs  # noqa: F401  (they attach the proofs)
from lticheck.symbolic.chains import QUARTER, weak_chain_variance
from lticheck.symbolic.lemma_e1 import along_the_chain

variance_factor.proof(along_the_chain)
coupling_factor.proof(bounded_by_couplings.steps)


@lipschitz_constant.proof
def _as_in_lemma_b3(d, S, D):
    return d.qed(by=triangle_inequality.at(S=S, D=D))


@base_of_the_variance.proof
def _by_the_exact_variance(d, N):
    return d.qed(by=weak_chain_variance(d).at(rho=QUARTER, k=N))
