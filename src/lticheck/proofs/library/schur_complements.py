"""Schur complements: of semidefinite matrices, their eigenvalues, and the inverse of a block matrix."""

from lticheck.proofs.lemma import lemma
from lticheck.proofs.library._notation import BLOCKS, PARTS, semidefinite
from lticheck.proofs.library.blocks import POSITIVE, SYMMETRIC, halves
from lticheck.proofs.library.inverses import inverse_unique
from lticheck.proofs.library.order import (
    congruence_of_order,
    in_kernel_by_form,
)
from lticheck.proofs.library.pseudo_inverses import pseudo_inverse_of_symmetric
from lticheck.proofs.textbook import norms as laws
from lticheck.quantities import (
    block,
    eig_min,
    eye,
    inv,
    pinv,
    psd_leq,
)

FIRST, LAST = "inv(D - C @ inv(A) @ B)", "inv(A - B @ inv(D) @ C)"


@lemma(PARTS, f"{SYMMETRIC} and det(A) != 0 and {POSITIVE} => psd_leq(C @ inv(A) @ B, D)", sees=BLOCKS)
def schur_complement(d, A, B, C, D, n):
    """The Schur complement of the first block in a semidefinite matrix is semidefinite."""
    Z = block([[A, B], [C, D]])
    return d.qed(by=d.use(congruence_of_order(0 * Z, Z, block([[-inv(A) @ B], [eye(n)]]))))


@lemma(PARTS, f"{SYMMETRIC} and det(D) != 0 and {POSITIVE} => psd_leq(B @ inv(D) @ C, A)", sees=BLOCKS)
def schur_complement_of_last(d, A, B, C, D, m):
    """So is that of the last block."""
    Z = block([[A, B], [C, D]])
    return d.qed(by=d.use(congruence_of_order(0 * Z, Z, block([[eye(m)], [-inv(D) @ C]]))))


@lemma(PARTS, f"{SYMMETRIC} and {POSITIVE} => psd_leq(C @ pinv(A) @ B, D) and A @ pinv(A) @ B == B")
def generalised_schur_complement(d, A, B, C, D, m, n):
    """For a singular block, the pseudo-inverse serves, and the block's range holds that of its neighbour (Albert)."""
    Z, symmetric = block([[A, B], [C, D]]), d.use(pseudo_inverse_of_symmetric(A))
    order = d.have(
        psd_leq(C @ pinv(A) @ B, D),
        by=[d.use(congruence_of_order(0 * Z, Z, block([[-pinv(A) @ B], [eye(n)]]))), symmetric],
    )
    (E, F), rest = halves(m, n), eye(m) - pinv(A) @ A
    kernel = d.use(in_kernel_by_form(Z, E @ rest))
    return d.qed(
        by=[order, d.have(C @ rest == 0 * C, by=d.have(F.T @ (Z @ (E @ rest)) == 0 * C, by=kernel)), symmetric]
    )


@lemma(PARTS, f"{SYMMETRIC} and det(A) != 0 and psd_leq(zeros(m, m), A) and psd_leq(C @ inv(A) @ B, D) => {POSITIVE}")
def semidefinite_by_schur(d, A, B, C, D, m, n):
    """A matrix is semidefinite if its first block and the Schur complement are."""
    first = d.use(congruence_of_order(0 * A, A, block([eye(m), inv(A) @ B])))
    return d.qed(by=[first, d.use(congruence_of_order(C @ inv(A) @ B, D, halves(m, n)[1].T))])


@lemma(PARTS, f"{SYMMETRIC} and det(D) != 0 and psd_leq(zeros(n, n), D) and psd_leq(B @ inv(D) @ C, A) => {POSITIVE}")
def semidefinite_by_schur_of_last(d, A, B, C, D, m, n):
    """The same for the last block."""
    last = d.use(congruence_of_order(0 * D, D, block([inv(D) @ C, eye(n)])))
    return d.qed(by=[last, d.use(congruence_of_order(B @ inv(D) @ C, A, halves(m, n)[0].T))])


@lemma(
    PARTS,
    f"{SYMMETRIC} and det(A) != 0 and eig_min({BLOCKS}) >= 0 => eig_min({BLOCKS}) <= eig_min(D - C @ inv(A) @ B)",
    sees=f"eig_min({BLOCKS})",
)
def eig_min_of_schur_complement(d, A, B, C, D, m, n):
    """Taking a Schur complement does not lower the least eigenvalue."""
    Z, T = block([[A, B], [C, D]]), inv(A) @ B
    inside = d.use(congruence_of_order(eig_min(Z) * eye(m + n), Z, block([[-T], [eye(n)]])))
    room = d.use(eig_min(Z) * d.have(semidefinite(T.T @ T)))
    return d.qed(by=d.use(laws.greatest_eigenvalue_bound(D - C @ T, eig_min(Z)), by=[inside, room]))


@lemma(
    PARTS,
    f"{SYMMETRIC} and det(D) != 0 and eig_min({BLOCKS}) >= 0 => eig_min({BLOCKS}) <= eig_min(A - B @ inv(D) @ C)",
    sees=f"eig_min({BLOCKS})",
)
def eig_min_of_schur_complement_of_last(d, A, B, C, D, m, n):
    """The same for the last block."""
    Z, T = block([[A, B], [C, D]]), inv(D) @ C
    inside = d.use(congruence_of_order(eig_min(Z) * eye(m + n), Z, block([[eye(m)], [-T]])))
    room = d.use(eig_min(Z) * d.have(semidefinite(T.T @ T)))
    return d.qed(by=d.use(laws.greatest_eigenvalue_bound(A - B @ T, eig_min(Z)), by=[inside, room]))


@lemma(
    PARTS,
    f"""det(A) != 0 and det(D - C @ inv(A) @ B) != 0 => det({BLOCKS}) != 0 and inv({BLOCKS}) == vstack(
    hstack(inv(A) + inv(A) @ B @ {FIRST} @ C @ inv(A), -inv(A) @ B @ {FIRST}),
    hstack(-{FIRST} @ C @ inv(A), {FIRST}))""",
    sees=f"inv({BLOCKS}), inv(A)",
)
def inverse_of_blocks(d, A, B, C, D):
    """The inverse of a block matrix, through the Schur complement of its first block."""
    return d.qed(by=d.use(inverse_unique(block([[A, B], [C, D]]), d.target.args[1].args[1])))


@lemma(
    PARTS,
    f"""det(D) != 0 and det(A - B @ inv(D) @ C) != 0 => det({BLOCKS}) != 0 and inv({BLOCKS}) == vstack(
    hstack({LAST}, -{LAST} @ B @ inv(D)),
    hstack(-inv(D) @ C @ {LAST}, inv(D) + inv(D) @ C @ {LAST} @ B @ inv(D)))""",
    sees=f"inv({BLOCKS}), inv(D)",
)
def inverse_of_blocks_by_last(d, A, B, C, D):
    """The same through the last block."""
    return d.qed(by=d.use(inverse_unique(block([[A, B], [C, D]]), d.target.args[1].args[1])))
