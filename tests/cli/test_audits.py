"""A user's folder with an outline gets the table of results, and a mistake in it never gives a wrong status."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from lticheck import Heading, InputError, Outline

OUTLINE = """
PAPER = Outline(
    title="Small <b>numbers</b>",
    authors="the authors",
    numbered=[
        Heading("Lemma 1", "lemma-1", "Squares"),
        Heading("Lemma 2", "lemma-2", "A bound", flaw="8 is too large"),
        Heading("Theorem 3", "theorem-3", "A consequence", main=True),
        Heading("Lemma 4", "lemma-4", "A cited result"),
        Heading("Lemma 5", "lemma-5", "Two halves", statement=["lemma-5:first", "lemma-5:second"]),
    ],
)
"""
CLAIMS = '''
@claim("lemma-1", uses=["lemma-1:step"], x=reals())
def square(x):
    return x * x >= 0

@claim("lemma-1:step", expect="refuted", finding="misprint", k=small)
def step(k):
    return k <= 3

@claim("lemma-1:aside", expect="refuted", k=small)
def aside(k):
    return k <= 4

@claim("lemma-2", expect="refuted", k=small)
def bound(k):
    return k <= 7

@imported("lemma-4", reason="It is from a book.")
def tangent(x):
    """The exponential lies above its tangent."""
    return exp(x) >= 1 + x

@claim("theorem-3", examples=20, x=reals(0, 5))
def consequence(x):
    return exp(x) >= x

@consequence.proof
def by_the_tangent(d, x):
    return d.qed(by=tangent(x))

@claim("lemma-5:first", x=reals())
def first(x):
    return x * x + 1 > 0

second = unchecked("lemma-5:second", "The other half.", reason="It is about all algorithms.")

@claim("lema-2:typo", k=small)
def stray(k):
    return k <= 30
'''
STATUSES = {
    "Lemma 1": "proved",
    "Lemma 2": "false",
    "Theorem 3": "proved given",
    "Lemma 4": "not checked",
    "Lemma 5": "not checked",
}
ONE_CLAIM = '@claim("a:part", expect="refuted", k=small)\ndef a(k):\n    return k <= 7\n'


def outline_of(*headings):
    return f'PAPER = Outline(title="T", authors="A", numbered=[{", ".join(headings)}])\n'


def words(text):
    return " ".join(text.split())


@pytest.fixture
def paper(write_claims):
    write_claims(OUTLINE, "paper/contents.py")
    write_claims(CLAIMS, "paper/results/all.py")


@pytest.mark.thorough
def test_every_report_has_the_papers_table(paper, run_cli):
    done = run_cli("check", "paper", "--jobs", 1, "--json", "r.json", "--html", "r.html", "--markdown", "r.md")
    assert done.exit_code == 0, done.output
    document = json.loads(Path("r.json").read_text())
    rows = {row["name"]: row for row in document["results"]}
    assert [(name, row["status"]) for name, row in rows.items()] == list(STATUSES.items())
    assert "1 misprint. Refuted beside it: lemma-1:aside." in rows["Lemma 1"]["why"]
    assert rows["Theorem 3"]["why"] == "Given lemma-4."
    assert rows["Lemma 5"]["why"] == "Only a part of it is proved. Not checked: lemma-5:second."
    (theorem,) = [claim for claim in document["claims"] if claim["id"] == "theorem-3"]
    assert (theorem["verdict"], theorem["given"]) == ("conditional", ["lemma-4"])

    (stray,) = document["other_results"]
    assert stray["name"] == "lema-2:typo" and stray["why"].endswith("It belongs to no heading.")
    assert "lema-2:typo belongs to no heading" in done.stderr
    assert "Lemma 2 false 8 is too large." in words(done.stdout) and re.search(
        r"lticheck show \S+ paper\n", done.stdout
    )
    assert "| Theorem 3 | proved given | Given lemma-4. |" in Path("r.md").read_text()
    page = Path("r.html").read_text()
    assert "Small &lt;b&gt;numbers" in page and "Tsiamis" not in page
    assert "proved given lemma-4" in re.sub("<[^>]*>", "", page)


@pytest.mark.thorough
@pytest.mark.parametrize("given", [["paper"], ["paper/contents.py", "paper/all.py"]])
def test_pytest_has_it_too(write_claims, given):
    write_claims(OUTLINE, "paper/contents.py")
    write_claims(CLAIMS, "paper/all.py")
    done = subprocess.run([sys.executable, "-m", "pytest", *given], capture_output=True, text=True, timeout=200)
    assert done.returncode == 0 and "7 passed" in done.stdout, done.stdout
    assert [name for name, status in STATUSES.items() if f"{name} {status} " not in words(done.stdout)] == []


@pytest.mark.thorough
def test_pytest_names_a_mistake(write_claims):
    write_claims(outline_of('Heading("Lemma 1", "b")') + ONE_CLAIM, "paper/test_paper.py")
    done = subprocess.run([sys.executable, "-m", "pytest", "paper"], capture_output=True, text=True, timeout=200)
    assert done.returncode == 2 and "Lemma 1 is stated by 'b', but no claim" in done.stdout


@pytest.mark.thorough
def test_an_id_selects_one_result_and_never_one_of_the_bundled_paper(paper, run_cli):
    done = run_cli("check", "paper", "lemma-2", "--jobs", 1)
    assert "Lemma 2 false" in words(done.stdout) and "Lemma 1" not in done.stdout
    done = run_cli("check", "paper", "theorem-5")
    assert done.exit_code == 2 and "Did you mean theorem-3" in done.stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (outline_of('Heading("Lemma 1", "lemma-1")'), "is listed with unchecked('lemma-1', ...)"),
        (outline_of('Heading("Lemma 1", "a")'), "as in statement=['a:part']"),
        (outline_of('Heading("Lemma 1", "a", statement=["a:part", "a:prat"])'), "Did you mean a:part?"),
        (outline_of('Heading("Lemma 1", "a:part")') + outline_of('Heading("Lemma 2", "a:part")'), "a second outline"),
        (outline_of('Heading("Lemma 1", "a:part")') + '@claim("b", k=nothing)\ndef b(k): ...\n', "did not load"),
    ],
)
def test_an_outline_with_a_mistake_gives_no_status(write_claims, run_cli, source, message):
    write_claims(source, "paper/outline.py")
    write_claims(ONE_CLAIM, "paper/a.py")
    done = run_cli("check", "paper", "--jobs", 1)
    assert done.exit_code == 2 and "the outline is not used" in done.stderr and message in done.stderr
    assert "Lemma 1" not in done.stdout and "a:part false" in words(done.stdout)


def test_an_outline_speaks_only_of_its_own_folder(write_claims, run_cli):
    write_claims(outline_of('Heading("Lemma 1", "a:part")'), "paper/outline.py")
    write_claims(ONE_CLAIM, "elsewhere.py")
    done = run_cli("check", ".", "--jobs", 1)
    assert done.exit_code == 2 and "Lemma 1" not in done.stdout


@pytest.mark.parametrize(
    ("numbered", "message"),
    [
        ([], "at least one heading"),
        (["lemma-1"], "a list of headings"),
        ([Heading("Lemma 1", "a"), Heading("Lemma 1", "b")], "two headings have the name 'Lemma 1'"),
        ([Heading("Lemma 1", "a"), Heading("Lemma 2", "b", statement="a")], "two headings have the id 'a'"),
    ],
)
def test_an_outline_is_checked_as_it_is_made(numbered, message):
    with pytest.raises(InputError, match=message):
        Outline(title="T", authors="A", numbered=numbered)


def test_a_heading_cannot_draw_a_row():
    assert "\n" not in Heading("Lemma 1\nTheorem 2   proved", "a").name


@pytest.mark.thorough
def test_a_false_import_is_never_a_proof(write_claims, run_cli):
    write_claims("""
        @imported("book", reason="It is cited.")
        def book(x):
            return x <= 1

        @claim("wrong", expect="refuted", x=reals())
        def wrong(x):
            return x <= 2

        @wrong.proof
        def by_the_book(d, x):
            return d.qed(by=book(x))

        @family("bounded", expect="suspect", k=small)
        def bounded(k, c):
            return k <= c

        @bounded.instances(k=lambda m: 1)
        def by_nonsense(d, m, c):
            d.outgrows(m / c, by=book(2))
    """)
    run_cli("check", "claims.py", "--jobs", 1, "--json", "r.json")
    verdicts = {claim["id"]: claim["verdict"] for claim in json.loads(Path("r.json").read_text())["claims"]}
    assert verdicts["wrong"] == "refuted" and verdicts["bounded"] != "refuted"


def test_analyze_applies_another_papers_conditions(write_claims, run_cli):
    Path("plant.json").write_text('{"A": [[0, 1], [0, 0]], "B": [0, 0], "dt": 1}')
    source = """
        from lticheck.analysis.theory import Condition

        def conditions(model, facts):
            yield [Condition("Assumption A", "the norm of A is below 1", bool(norm(model.pair[0]) < 1))]
            yield [1 / 0]
    """
    write_claims(source, "paper/plants.py")
    text = words(run_cli("analyze", "plant.json", "--paper", "paper").stdout)
    assert "Assumption A fails" in text and "Assumption 1" not in text and "plants.py, line 10" in text
    done = run_cli("analyze", "plant.json", "--paper", ".")
    assert done.exit_code == 2 and "there is no file plants.py" in done.stderr


def test_figures_simulates_another_papers_experiments(write_claims, run_cli):
    source = """
        from lticheck.statistics.sweeps import Figure, Series

        FIGURES = [Figure("noise", "Noise", [Series("direct", lambda n: System(eye(n) / 2, eye(n)), [1, 2], 0.5)])]
    """
    write_claims(source, "paper/experiments.py")
    assert run_cli("figures", "--paper", "paper", "--trials", 10, "--jobs", 1).exit_code == 0
    assert len(Path("figures/noise.csv").read_text().splitlines()) == 3
    done = run_cli("figures", 2, "--paper", "paper")
    assert done.exit_code == 2 and "there is no figure 2" in done.stderr


CAUTIOUS = """
@claim("lemma-1", expect="refuted", k=small)
def side(k):
    return k <= 3

@claim("lemma-2", expect="refuted", uses=["lemma-1"], k=small)
def as_read(k):
    return k <= 2

@claim("lemma-3:a", expect="refuted", repair=["lemma-3:mended"], k=small)
def with_a_repair(k):
    return k <= 5

@claim("lemma-3:b", expect="refuted", k=small)
def without_one(k):
    return k >= 1

@claim("lemma-3:mended", examples=20, k=small)
def mended(k):
    return k <= 30

@claim("lemma-4:a", examples=20, n=st.integers(1, 2), A=lambda n: matrices(n))
def for_all_sizes(n, A):
    return norm(A @ A) <= norm(A) ** 2

@claim("lemma-4:b", examples=20, n=st.integers(1, 2), A=lambda n: matrices(n))
def for_small_sizes(n, A):
    return trace(A) <= 2 * norm(A)

PAPER = Outline(title="T", authors="A", numbered=[
    Heading("Lemma 1", "lemma-1", side_statement="a bound"),
    Heading("Lemma 2", "lemma-2", reading="for whole numbers"),
    Heading("Lemma 3", "lemma-3", statement=["lemma-3:a", "lemma-3:b"]),
    Heading("Lemma 4", "lemma-4", statement=["lemma-4:a", "lemma-4:b"]),
])
"""


@pytest.mark.thorough
def test_a_row_says_no_more_than_its_claims_showed(write_claims, run_cli):
    write_claims(CAUTIOUS, "paper/all.py")
    assert run_cli("check", "paper", "--jobs", 1, "--json", "r.json", "--markdown", "r.md").exit_code == 0
    why = {row["name"]: row["why"] for row in json.loads(Path("r.json").read_text())["results"]}
    assert why["Lemma 2"] == "A certified counterexample, for whole numbers. Root cause: lemma-1."
    assert "The statement is read for whole numbers." in Path("r.md").read_text()
    assert "Repair of a part: lemma-3:mended" in why["Lemma 3"]
    assert why["Lemma 4"].endswith("for every n; for lemma-4:b, proved automatically for n <= 2.")
