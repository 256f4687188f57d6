"""Proofs attached to claims, what they may cite, and families."""

from collections import defaultdict

import pytest
from hypothesis import assume
from hypothesis import strategies as st

from lticheck import InputError, Settings, claim, derivation, exp, fact, family, log, sin, trace, verifier
from lticheck.proofs import SymbolicMatrix, facts, identity, implies, kernel, textbook
from lticheck.proofs.acceptance import Accepted
from lticheck.strategies import integers, matrices, reals

N = integers(1, search_to=20)


def proved(body, steps=lambda d: d.qed(), **strategies):
    made = claim("test", examples=100, **strategies)(body)
    return made.proof(steps)


def test_the_premises_and_the_goal_are_the_claims_own():
    def body(x, n):
        assume(x <= n)
        return x / n <= 1.0

    result = proved(body, x=reals(0), n=N).check()
    assert (result.verdict, result.evidence, result.given) == ("proved", "symbolic", ())
    assert [step.text for step in result.steps[:2]] == ["x >= 0 and n >= 1 and x <= n", "x / n <= 1"]
    assert result.examples > 20


def test_a_proof_is_for_every_size():
    assert proved(lambda A: trace(A.T) == trace(A), A=matrices()).check().verdict == "proved"


@pytest.mark.parametrize(
    "steps", [lambda d, x: d.given(x > 1), lambda d, x: d.goal(x == x), lambda d, x: assume(x > 1)]
)
def test_a_proof_cannot_change_its_claim(steps):
    assert proved(lambda x: sin(x) <= abs(x), steps, x=reals()).check().verdict == "error"


def test_a_proof_holds_for_whatever_a_long_float_rounds():
    third, root = 1 / 3, 2**0.5
    assert proved(lambda x: 3 * third * x < x, x=reals(1, 2)).check().verdict == "undecided"
    assert proved(lambda x: x * x > 2, x=reals(root, 2)).check().verdict == "undecided"
    assert proved(lambda x: third * x < x, x=reals(1, 2)).check().verdict == "proved"
    assert (
        refuted(lambda k, c, p: (root * root) ** k <= c * 2**k, lambda m, c, p: (root * root / 2) ** m / c).verdict
        == "undecided"
    )


def test_the_bound_of_a_search_is_no_premise():
    assert proved(lambda n: n <= 20, n=N).check().verdict == "undecided"
    assert proved(lambda n: n <= 20, n=st.integers(1, 20)).check().verdict == "proved"


def test_a_claim_without_a_general_formula_or_an_example_is_not_proved():
    assert "one formula" in proved(lambda x: x >= 0, x=reals(0, 1).map(abs)).check().message
    assert proved(lambda x: assume(log(x) > x) and x > 0, x=reals(1)).check().verdict == "undecided"


def test_a_counterexample_to_a_proved_claim_is_an_error(monkeypatch):
    made = proved(lambda x: x <= 1, x=reals())
    monkeypatch.setattr(made, "prove", lambda proof: Accepted({}, frozenset()))
    result = made.check()
    assert (result.verdict, "contradicts" in result.message) == ("error", True)


def test_a_proved_claim_can_be_cited_and_passes_on_what_it_is_given():
    @fact("sine")
    def sine(x):
        return implies(x >= 0, sin(x) <= x)

    lemma = proved(lambda x: sin(x) <= 2 * x, lambda d, x: d.qed(by=sine(x)), x=reals(0))
    result = proved(lambda y: sin(y**2) <= 3 * y**2, lambda d, y: d.qed(by=lemma.at(x=y**2)), y=reals()).check()
    assert (result.verdict, result.given) == ("conditional", ("fact:sine",))
    misused = proved(lambda y: sin(y) <= 2 * abs(y), lambda d, y: d.qed(by=lemma.at(x=y)), y=reals())
    assert misused.check().verdict == "undecided"


def test_a_theorem_about_a_square_matrix_says_nothing_of_another():
    square = proved(lambda A: A.shape[0] == A.shape[1], A=matrices())
    assert kernel.deduce([], square.at(A=identity(3)).statement, []).statement
    assert "3 == 2" in str(square.at(A=SymbolicMatrix(3, 2, lambda i, j: 0)).assumptions)


def test_a_shipped_axiom_proves_and_a_user_cannot_declare_one():
    result = proved(lambda x: exp(x) > x, lambda d, x: d.qed(by=textbook.exp_tangent(x)), x=reals()).check()
    assert (result.verdict, list(result.facts), result.given) == ("proved", ["fact:exp-tangent"], ())
    with pytest.raises(InputError, match="conditional"):
        facts.axiom("mine")
    for declare in (facts.assumed("mine", "nowhere"), facts.imported("mine", reason="")):
        with pytest.raises(InputError, match="conditional"):
            declare(lambda x: x == x)


def beyond_the_edge(X: SymbolicMatrix, i: int):
    return implies(i >= 1, X[i, 1] ** 2 >= 0)


@pytest.mark.parametrize("body", [lambda x: (x * x - 2) / (x * x - 2) == 1, beyond_the_edge])
def test_a_fact_must_be_defined_under_its_premises(body):
    careless = fact("careless")(body)
    careless.instances(k=st.integers(0, 30))(lambda k: k >= 0)
    result = careless.check()
    assert (result.verdict, "under its premises" in result.message) == ("undecided", True)


TABLE = defaultdict(int, {(1, 2): 5})


@pytest.mark.parametrize(
    "entry",
    [
        lambda i, j: TABLE.get((i, j), 0),
        lambda i, j: TABLE[i, j],
        lambda i, j: 5 * ((i, j) in TABLE),
        lambda i, j: 5 * (str(i) == "1"),
        lambda i, j: 0 if not isinstance(i, int) else i,
    ],
)
def test_an_entry_cannot_be_looked_up_by_a_symbol(entry):
    def symmetric(d):
        X = SymbolicMatrix(2, 2, entry)
        d.goal(X.equals(X.T))
        return d.qed()

    assert derivation("mine")(symmetric).check().verdict == "error"


def test_an_index_into_matrices_that_count_differently_is_refused():
    assert "count from 0" in claim("test", A=matrices(2))(lambda A: (A @ identity(2))[1, 1] >= 0).reading


def refuted(body, excess, member=lambda m: m, k=N, by=lambda m: ()):
    made = family("test", k=k)(body)
    made.instances(k=member)(lambda d, m, c, p: d.outgrows(excess(m, c, p), by=by(m)))
    return made.check(Settings(certificates=True))


def doubling(k, c, p):
    return 2**k <= c * k**p


def test_a_family_refutes_its_formula_and_certifies_one_instance():
    result = refuted(doubling, lambda m, c, p: 2**m / (c * m**p))
    status, lines = verifier.verify(result.certificate)
    assert (result.verdict, result.formula[0].text, status) == ("refuted", "c > 0; p > 0", 0)
    assert lines[-1] == "VERIFIED (a proof that a family refutes it)"
    assert any(line.startswith("Quoted as one member") for line in lines)
    assert not any("not in this file" in line for line in lines)
    assert "For no positive constants (c, p) is the following true." in lines


@pytest.mark.parametrize(
    "options",
    [
        {"body": lambda k, c, p: k**3 <= c * k**p, "excess": lambda m, c, p: 2**m / (c * m**p)},
        {"body": lambda k, c, p: k**3 <= c * k**p, "excess": lambda m, c, p: m**3 / (c * m**p)},
        {"body": doubling, "excess": lambda m, c, p: 2**m / (c * m**p), "k": st.integers(1, 40)},
        {"body": doubling, "excess": lambda m, c, p: 2**m / (c * m**p), "member": 5},
        {"body": lambda k, c, p: assume(k <= 99) and 2**k <= c * k**p, "excess": lambda m, c, p: 2**m / (c * m**p)},
    ],
    ids=["an unrelated limit", "no limit", "outside the class", "a constant member", "outside a premise"],
)
def test_a_true_statement_is_not_refuted_by_a_family(options):
    assert refuted(**options).verdict == "undecided"


def test_a_family_that_rests_on_a_users_fact_is_suspect():
    @fact("bounded")
    def bounded(x):
        return sin(x) >= -1

    result = refuted(lambda k, c, p: k + sin(k) <= c, lambda m, c, p: (m - 1) / c, by=lambda m: bounded(m))
    assert (result.verdict, result.given) == ("suspect", ("fact:bounded",))
