"""Every lemma's steps pass the checker, and a proof that cites a lemma carries those steps."""

import json

import pytest

from lticheck import Settings, claim, norm
from lticheck.errors import Unproved
from lticheck.proofs import lemma as lemmas
from lticheck.proofs import library
from lticheck.proofs.lemma import STEPS, Lemma
from lticheck.proofs.lemma_proofs import prove
from lticheck.strategies import matrices
from lticheck.verifier.proofs.certificates import check


@pytest.mark.parametrize("lemma", library.lemmas(), ids=lambda lemma: lemma.name)
def test_the_kept_steps_prove_the_lemma_from_earlier_ones(lemma):
    kept = lemma.kept()
    assert kept, "run python -m lticheck.proofs.library"
    checked = check(kept, wherever_defined=True)
    assert (checked.premises, checked.conclusion) == ((), lemma.law.statement)
    assert lemma.statement.endswith(".")


def test_no_steps_are_left_over():
    assert set(STEPS.iterdir()) == {lemma.path for lemma in library.lemmas()}


def citing():
    @claim("cites-a-lemma", A=matrices(), B=lambda A: matrices(len(A)))
    def product(A, B):
        return norm(A @ B, "fro") <= norm(A, "fro") * norm(B, "fro")

    return product.proof(lambda d, A, B: d.qed(by=library.frobenius_of_product(A, B)))


def test_a_certificate_holds_the_steps_of_the_lemmas_that_it_cites():
    for _ in range(2):  # The second run reads the store.
        result = citing().check(Settings(certificates=True))
        assert result.verdict == "proved" and not result.given
        assert "library:frobenius_of_product" in result.steps[-1].cites
        checked = check(json.loads(json.dumps(result.certificate)))
        assert not checked.given and "norm-least" in checked.axioms
        assert "fact:norm-least" in result.facts and "library:frobenius_of_product" not in result.facts


@pytest.mark.thorough
def test_wrong_steps_prove_nothing(monkeypatch):
    wrong = library.frobenius_of_product.certificate | {"reached": 0}
    monkeypatch.setitem(vars(library.frobenius_of_product), "certificate", wrong)
    assert citing().check().verdict == "undecided"


@pytest.mark.thorough
def test_without_its_steps_a_lemma_proves_nothing(monkeypatch, tmp_path):
    lemma = library.frobenius_of_product
    monkeypatch.setattr(lemma, "path", tmp_path / "missing.json")
    monkeypatch.setitem(vars(lemma), "certificate", None)
    del lemma.certificate
    assert citing().check().verdict == "undecided"


def test_a_written_proof_gives_steps_that_the_checker_accepts():
    lemma = library.frobenius_of_product
    assert check(prove(lemma), wherever_defined=True).conclusion is lemma.law.statement


def test_a_lemma_cannot_cite_itself(monkeypatch):
    def circular(d, x):
        return d.qed(by=made(x))

    made = Lemma(circular, {"for": "x", "holds": "x * x <= x"})
    monkeypatch.setitem(lemmas.LEMMAS, made.id, made)
    with pytest.raises(Unproved, match="not an earlier lemma"):
        prove(made)


def test_an_unknown_lemma_is_named():
    with pytest.raises(AttributeError, match="no lemma riemann_hypothesis"):
        library.riemann_hypothesis  # noqa: B018
