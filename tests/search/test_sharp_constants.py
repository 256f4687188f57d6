"""A best constant is a claim, and its example is checked."""

import json

import pytest
from hypothesis import assume

from lticheck import InputError, norm, sharp_constant, trace
from lticheck.claims.discovery import bundled
from lticheck.strategies import integers, matrices, reals

MINE = """
    from lticheck import sharp_constant

    @sharp_constant("half", where="Lemma <4>", printed=1, fails_with=0.249, example={"x": "1/2"}, x=reals(0, 1))
    def half(x, c=0.25):
        return x * (1 - x) <= c
"""


def parabola(x, c=0.25):
    assume(x != 0.75)
    return x * (1 - x) <= c


def with_a_list(x, c=0.25):
    values = []
    values.append(x * (1 - x))
    return values[0] <= c


def checked(body, x, fails_with=0.249):
    return sharp_constant("c", fails_with=fails_with, example={"x": x}, examples=60, x=reals(0, 1))(body).check()


@pytest.mark.parametrize("body", [parabola, with_a_list])
def test_the_example_is_certified_to_break_a_better_constant(body):
    result = checked(body, "1/2")
    assert result.verdict.holds and result.constant.example.values.text == "x = 1/2"
    assert "c = 0.249 fails at x = 1/2" in str(result)


@pytest.mark.parametrize(
    ("x", "fails_with", "cause"),
    [
        ("1/3", 0.249, "may not be the best"),
        ("1/2", 0.3, "may not be the best"),
        (0.75, 0.1, "premises"),
        (2, -3, "premises"),
    ],
)
def test_an_example_that_shows_nothing_leaves_the_claim_undecided(x, fails_with, cause):
    result = checked(parabola, x, fails_with)
    assert (result.verdict, result.constant.example) == ("undecided", None) and cause in result.message


def test_a_constant_that_is_too_good_is_refuted():
    too_good = sharp_constant("c", fails_with=1, example={"A": [[1, 0], [0, 1]]}, A=matrices(2))
    result = too_good(lambda A, c=1.5: trace(A) <= c * norm(A)).check()
    assert (result.verdict, result.constant.example) == ("refuted", None)


def test_an_example_beyond_the_search_counts_for_and_against():
    def declared(body):
        return sharp_constant("c", fails_with=0.99, example={"n": 500}, examples=60, n=integers(1, search_to=5))(body)

    assert declared(lambda n, c=1: n / (n + 1) <= c).check().verdict.holds
    assert not declared(lambda n, c=1: n / 100 <= c).check().verdict.holds


@pytest.mark.parametrize(
    ("body", "example", "cause"), [(lambda x: x <= 1, {"x": 1}, "one parameter"), (parabola, {"y": 1}, "each of x")]
)
def test_a_faulty_declaration_is_named(body, example, cause):
    with pytest.raises(InputError, match=cause):
        sharp_constant("c", fails_with=0, example=example, x=reals(0, 1))(body)


@pytest.mark.thorough
def test_the_table_opens_the_command_and_stands_in_the_reports(write_claims, run_cli, tmp_path):
    write_claims(MINE)
    lines = run_cli("constants", "claims.py", "--time", 0.2, "--json", "c.json").stdout.splitlines()
    assert lines[0].split()[-2:] == ["best", "status"] and lines[1].split()[:5] == ["Lemma", "<4>", "half", "1", "0.25"]
    document = json.loads((tmp_path / "c.json").read_text(encoding="utf-8"))
    assert document["table"][0]["best"]["text"] == "0.25"
    assert [(part["formula"], part["ratio"]) for part in document["claims"][0]["parts"]] == [("x * (1 - x) <= 1/4", 1)]
    run_cli("check", "claims.py", "--html", "page.html", "--markdown", "findings.md")
    page, findings = ((tmp_path / name).read_text(encoding="utf-8") for name in ("page.html", "findings.md"))
    assert "c = 0.249 fails at" in page and "Lemma &lt;4&gt;" in page and "tightest example" not in page
    assert "| c = 0.249 fails at x = 1/2 |" in findings


def test_the_papers_table_has_a_row_for_each_of_its_bounds():
    claims = [entry.item for entry in bundled().entries.values() if hasattr(entry.item, "fails_with")]
    lemmas = [f"Lemma {name}" for name in ("1", "2", "B.2", "B.3", "E.1")]
    assert [claim.details.where for claim in claims] == ["Corollary C.1", *lemmas, "Theorem 3", "Theorem 5, repaired"]


def test_a_constant_far_from_the_one_that_fails_is_not_called_the_best():
    result = checked(lambda x, c=0.5: x * (1 - x) <= c, "1/2")
    assert result.verdict == "undecided" and "not within a tenth" in result.message
