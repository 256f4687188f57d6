"""`lticheck show` says what a verdict rests on, from verdicts that it computes."""

import pytest

CHAIN = """
def bound(id, limit, **details):
    return claim(id, k=small, **details)(lambda k: real(k) <= limit)

claims = [
    bound("theorem", 3, uses=["lemma", "sturdy", "cited", "absent"], repair="theorem:fixed", finding="false statement"),
    bound("theorem:fixed", 30),
    bound("lemma", 4, uses="root"),
    bound("root", 5, finding="false step", expect="passed"),
    bound("sturdy", 30, uses=["sturdy:middle", "doubted"]),
    bound("sturdy:middle", 30, uses="slip"),
    bound("slip", 6, finding="misprint"),
    bound("doubted", 30, expect="refuted", finding="misprint"),
    bound("hen", 1, uses="egg"),
    bound("egg", 1, uses="hen"),
    bound("borrower", 30, uses="lemma-1:k-zero"),
    unchecked("cited", "From a book.", reason="It is imported."),
]
"""


@pytest.fixture
def show(write_claims, run_cli):
    write_claims(CHAIN)
    return lambda id: " ".join(run_cli("show", id, "claims.py", "--jobs", 1).stdout.split())


@pytest.mark.thorough
def test_a_refuted_result_names_the_step_at_the_root_and_no_slip_under_a_sound_lemma(show):
    text = show("theorem")
    assert "Root cause: root (false step). In between, refuted too: lemma." in text
    assert "Finding false statement" in text and "Repair theorem:fixed (proved)" in text
    assert "cited unchecked" in text and "absent no such claim" in text


@pytest.mark.thorough
def test_a_result_survives_the_steps_that_are_refuted_not_those_expected_to_be(show):
    assert "survives the faulty step in its proof: slip (misprint)." in show("sturdy")


@pytest.mark.thorough
def test_a_cycle_ends(show):
    assert "Root cause: egg." in show("hen")


@pytest.mark.thorough
def test_a_users_claim_may_use_one_of_the_paper(show):
    assert "lemma-1:k-zero refuted" in show("borrower")


@pytest.mark.thorough
def test_an_unchecked_statement_gives_its_reason(show):
    assert "cited: unchecked Statement From a book. Place claims.py Not checked It is imported." in show("cited")


@pytest.mark.thorough
def test_a_proof_is_shown_with_its_steps_and_facts(run_cli):
    outcome = run_cli("show", "theorem-4:logarithm", "--jobs", 1)
    assert outcome.exit_code == 0
    assert all(text in outcome.stdout for text in ("proved (symbolic)", "To show", "fact:log-tangent"))


def test_an_unknown_id_suggests_a_near_one(run_cli):
    outcome = run_cli("show", "theorem5")
    assert (outcome.exit_code, "Did you mean theorem-5" in outcome.stderr) == (2, True)


def test_a_lemma_of_the_library_is_shown_by_its_id(run_cli):
    assert "k >= 0 => norm(A ** k) <= norm(A) ** k" in run_cli("show", "library:norm_of_power").stdout
    mistyped = run_cli("show", "library:norm_power")
    assert mistyped.exit_code == 2 and "Did you mean library:norm_of_power" in mistyped.output
