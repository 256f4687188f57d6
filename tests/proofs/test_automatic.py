"""The automatic prover proves routine claims, never their false neighbours, and its certificates verify."""

import json
import runpy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from hypothesis import assume
from hypothesis import strategies as st

from lticheck import claim, derivation, det, eig_min, eye, inv, norm, pinv, psd_leq, spectral_abscissa, trace, verifier
from lticheck.claims.loading import items_among
from lticheck.proofs import Unproved, integer_variables, kernel, matrix_variable, real_variables, unaided
from lticheck.proofs.routine import routine
from lticheck.proofs.unaided import AutomaticProof
from lticheck.strategies import definite_matrices, integers, matrices, reals
from lticheck.terms.binding import rewrite
from lticheck.terms.syntax import node, scalar


def claims_in(name):
    file = Path(__file__).parents[2] / "benchmarks" / "conjectures" / name
    return {x.id: x for x in items_among(runpy.run_path(str(file)).values())}


BY_LEMMAS = "frobenius-triangle spectral-below-frobenius trace-squared sigma-min-weyl parallel-sum perturbed-inverse"
BY_LEMMAS += " weighted-cauchy-schwarz"
PROVABLE = claims_in("provable.py") | {
    id: made
    for name in ("provable_harder.py", "provable_held_out.py", "provable_fresh.py")
    for id, made in claims_in(name).items()
    if id in BY_LEMMAS.split()
}
TINY = Fraction(1, 10**12)
N = st.integers(1, 4)


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(unaided, "WORK", 30_000_000)


def certificate_of(id):
    accepted = AutomaticProof(PROVABLE[id].reading).find()
    return json.loads(json.dumps({"claim": id, "statement": "", **accepted.certificate}))


@pytest.mark.parametrize("id", PROVABLE)
def test_it_is_proved_and_its_certificate_verifies(id, patient):
    status, lines = verifier.verify(certificate_of(id))
    assert (status, lines[-1]) == (0, "VERIFIED (a proof)")


def tightened(goal):
    """Each claim of the file is an equality somewhere, or comes as near to one as is wanted."""
    if goal.op == "and":
        return goal.args[0] & tightened(goal.args[1])
    left, right = goal.args
    return node(goal.op, left + (TINY * eye(left.rows) if hasattr(left, "rows") else TINY), right)


def with_factors_swapped(goal, random):
    products = []
    rewrite(
        goal, lambda x, _: products.append(x) if x.op == "matmul" and x.args[0].shape[0] is x.args[1].shape[1] else None
    )
    chosen = random.choice(products)
    return rewrite(goal, lambda x, _: x.args[1] @ x.args[0] if x is chosen else None)


def false_neighbours():
    random = Random(0)
    for id, original in PROVABLE.items():
        yield pytest.param(
            replace(original.reading, conclusion=tightened(original.reading.conclusion)), id=f"{id}, tighter"
        )
    for id in ("neumann-remainder", "lyapunov-step", "below-the-identity", "recht-re-two", "perturbed-inverse"):
        yield pytest.param(replace(PROVABLE[id].reading, premises=[]), id=f"{id}, with no premise")
    for id in ("resolvent-of-covariance", "trace-and-norm", "cayley-transform", "tangent-of-inverse"):
        ranges = [x for x in PROVABLE[id].reading.ranges if x.op != "psd_leq"]
        yield pytest.param(replace(PROVABLE[id].reading, ranges=ranges), id=f"{id}, indefinite")
    for id in ("product-difference", "tangent-of-inverse"):
        goal = with_factors_swapped(PROVABLE[id].reading.conclusion, random)
        yield pytest.param(replace(PROVABLE[id].reading, conclusion=goal), id=f"{id}, swapped")


@pytest.mark.parametrize("statement", list(false_neighbours()))
def test_no_false_neighbour_is_proved(statement, monkeypatch):
    monkeypatch.setattr(unaided, "WORK", 300_000)
    assert AutomaticProof(statement).find() is None


def one_sided(X, Y):
    assume(X @ Y == eye(len(X)))
    return Y @ X == eye(len(Y))


def skew_is_zero(X, Y):
    assume(psd_leq(0, X @ Y) and psd_leq(X @ Y, 0))
    return norm(X @ Y) == 0


@pytest.mark.thorough
@pytest.mark.parametrize(
    "body",
    [one_sided, skew_is_zero, lambda X, Y: pinv(X) @ X == eye(len(Y)), lambda X, Y: inv(X @ Y) @ X @ Y == eye(len(X))],
)
def test_no_inverse_is_taken_for_granted(body):
    made = claim("false", X=matrices((1, 3), (1, 3)), Y=lambda X: matrices(*X.T.shape))(body)
    assert AutomaticProof(made.reading).find() is None


@pytest.mark.parametrize(("factor", "proved"), [(6, True), pytest.param(6 - TINY, False, marks=pytest.mark.thorough)])
def test_a_long_product_telescopes(factor, proved):
    def body(A, B):
        return norm(A**6 - B**6) <= factor * norm(B - A)

    made = claim("long", A=matrices(max_norm=1), B=lambda A: matrices(len(A), max_norm=1))(body)
    assert bool(AutomaticProof(made.reading).find()) == proved


@pytest.mark.thorough
def test_the_message_gives_the_sizes(patient):
    def message(body, n):
        result = claim("sized", n=n, A=lambda n: matrices(n))(body).check()
        assert result.verdict == "proved"
        return result.message

    assert message(lambda n, A: norm(A @ A) <= norm(A) ** 2, N).endswith("for every n")
    assert message(lambda n, A: trace(A.T @ A) <= 4 * norm(A) ** 2, N).endswith("for n <= 4")
    assert message(lambda n, A: 3 * norm(A) <= n * norm(A), st.integers(3, 5)).endswith("for n >= 3")
    assert "every" not in message(lambda n, A: assume(n == 2) and trace(A.T @ A) <= 2 * norm(A) ** 2, N)
    assert "n <= 2" in message(lambda n, A: 2 * det(A) * (n - 1) == trace(A) ** 2 - trace(A @ A), st.integers(1, 2))


def test_the_message_gives_the_sizes_that_only_a_domain_needs():
    made = claim("domain", n=st.integers(3, 5), A=lambda n: matrices(n))(lambda n, A: (norm(A) / (n - 2)) ** 2 >= 0)
    assert made.check().message.endswith("for n >= 3")


@pytest.mark.thorough
def test_the_semidefinite_order_needs_symmetry(monkeypatch):
    monkeypatch.setattr(unaided, "WORK", 500_000)
    made = claim("skew", n=integers(1, search_to=1), A=lambda n: matrices(n))(lambda n, A: psd_leq(A, A.T))
    assert made.check().verdict == "passed"


def test_a_completion_that_does_not_end_is_given_up(monkeypatch):
    monkeypatch.setattr(unaided, "WORK", 500_000)

    @claim("commuting", n=N, examples=50, **dict.fromkeys("ABC", lambda n: matrices(n, semidefinite=True)))
    def commuting(n, A, B, C):
        assume(A @ B == B @ A)
        return trace(A @ B @ C) >= 0

    assert commuting.check().verdict != "error"


def test_a_derivation_about_any_matrix_is_refused():
    @derivation("any")
    def any_matrix(d, n: int):
        d.goal(norm(matrix_variable("A", n, n)) >= 0)
        return d.qed()

    assert "belongs to a claim" in any_matrix.check().message


def test_a_claim_that_expects_to_pass_may_be_proved():
    made = claim("square", x=reals(), expect="passed")(lambda x: 2 * x <= 1 + x**2)
    assert made.check().verdict == "proved" and made.details.expects(made.check().verdict)


def test_a_found_proof_shows_its_square_and_where_it_uses_an_axiom():
    def last_step(body):
        return claim("shown", A=matrices(), B=lambda A: matrices(len(A)))(body).check().steps[-1]

    assert last_step(lambda A, B: psd_leq(A @ B.T + B @ A.T, A @ A.T + B @ B.T)).note == "(A − B)·(A − B)ᵀ ⪰ 0"
    assert last_step(lambda A, B: norm(B @ A) <= norm(A) * norm(B)).used_at("fact:norm-product") == " (at X = B, Y = A)"


def test_the_kernel_checks_a_witness():
    (n, m), x = integer_variables("n m"), real_variables("x")
    A, B, C, wide = (matrix_variable(name, n, size) for name, size in zip("ABCW", (n, n, n, m), strict=True))
    assert not kernel.certify((A @ B) @ C == A @ (B @ C), 0 * A, []).assumptions
    kernel.certify(psd_leq(0, wide.T @ wide), wide.T @ eye(n) @ wide, [])
    for goal, witness in [
        (A @ B == B @ A, 0 * A),
        (A @ B == B @ A, B @ A - A @ B),
        (psd_leq(0, A @ A), A @ eye(n) @ A),
        (psd_leq(0, x * A.T @ A), A.T @ eye(n) @ A * x),
        (wide @ eye(n) == wide, 0 * wide),
        (x * x > 0, x * x + (0 - x * x)),
        (trace(eye(n)) == n, (trace(eye(n)) - n) * (trace(eye(n)) - n)),
        (x / x == 1, (x / x - 1) * (x / x - 1)),
        (scalar(1) <= 0, scalar(1)),
    ]:
        with pytest.raises(Unproved):
            kernel.certify(goal, witness, [])
    with pytest.raises(Unproved):
        kernel.congruent(A.entry(5, 5), B.entry(5, 5))


def hurwitz_shift(c):
    def body(A):
        assume(spectral_abscissa(A) < 0)
        return det(c * eye(len(A)) - A) != 0

    return claim("shift", A=matrices())(body)


def frobenius_polynomial(c):
    return claim("sum", A=matrices())(lambda A: norm(A @ A + A, "fro") <= norm(A, "fro") ** 2 + c * norm(A, "fro"))


def small_change(c):
    def body(A, P):
        assume(c * norm(A + A.T) < eig_min(P))
        return eig_min(P + A + A.T) > 0

    return claim("change", A=matrices(), P=lambda A: definite_matrices(len(A)))(body)


@pytest.mark.parametrize(
    ("with_constant", "wrong"), [(hurwitz_shift, -1), (frobenius_polynomial, 1 - TINY), (small_change, 1 - TINY)]
)
def test_lemmas_are_chained_along_a_terms_structure(with_constant, wrong):
    assert AutomaticProof(with_constant(1).reading).find()
    assert not AutomaticProof(with_constant(wrong).reading).find()


def test_a_matrix_inequality_is_divided_by_a_product_of_positive_numbers():
    m, t = real_variables("m t")
    X, weight = matrix_variable("X", 3, 3), t * (m + t)
    weighted, goal = psd_leq(weight * eye(3), weight * X), psd_leq(eye(3), X)
    assert routine([m > 0, t > 0, weighted], goal, [1 / weight * kernel.assume(weighted)]).statement is goal
    with pytest.raises(Unproved):
        routine([t > 0, weighted], goal, [1 / weight * kernel.assume(weighted)])
