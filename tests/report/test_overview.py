"""The table of results follows the verdicts, and never says more than they do."""

import io
import json
from dataclasses import replace
from pathlib import Path

import pytest

from lticheck.claims.discovery import outline
from lticheck.claims.graph import Graph
from lticheck.claims.outline import Heading
from lticheck.report.console import in_memory
from lticheck.report.json_files import run_json
from lticheck.report.overview import Overview
from lticheck.report.terminal import print_run


def rows_of(run):
    return {row.name: row for row in run.rows}


def printed(run, width=80):
    print_run(in_memory(text := io.StringIO(), width), run)
    return text.getvalue()


def test_the_paper_is_listed_in_its_own_order(paper_with):
    results = json.loads(run_json(paper_with()))["results"]
    assert [(row["name"], row["status"]) for row in results if row["name"].startswith("Theorem")] == [
        ("Theorem 1", "proved given"),
        ("Theorem 2", "proved given"),
        ("Theorem 3", "proved once amended"),
        ("Theorem 4", "false"),
        ("Theorem 5", "false"),
    ]
    assert (len(results), results[0]["name"]) == (20, "Lemma 1") and "lemma-1:k-zero" in results[0]["claims"]


@pytest.mark.parametrize(
    ("id", "verdict", "name", "status"),
    [
        ("theorem-5", "undecided", "Theorem 5", "undecided"),
        ("theorem-3", "passed", "Theorem 3", "only tested"),
        ("lemma-B.2", "refuted", "Lemma B.2", "false"),
        ("lemma-B.2", "suspect", "Lemma B.2", "suspect"),
        ("lemma-B.3:any-pair", "passed", "Lemma B.3", "only tested"),
        ("corollary-C.1:any-pair", "error", "Corollary C.1", "error"),
        ("lemma-G.1:input", "passed", "Lemma G.1", "false"),
        ("theorem-1:samples", "passed", "Theorem 1", "only tested"),
    ],
)
def test_a_status_follows_the_verdict_and_not_the_expectation(paper_with, id, verdict, name, status):
    assert rows_of(paper_with({id: verdict}))[name].status == status


@pytest.mark.parametrize(("verdict", "status"), [("proved", "not checked"), ("refuted", "undecided")])
def test_a_side_statement_settles_no_theorem(paper_with, verdict, status):
    run = paper_with({"theorem-1": verdict})
    heading = Heading("Theorem 1", "theorem-1", "Direct excitation", side_statement="the Gramian's lower bound")
    overview = Overview(Graph(run.items, run.results), replace(outline(), numbered=[heading]), run.items)
    assert overview.rows(["theorem-1"])[0].status == status


def test_a_result_is_not_proved_while_a_part_of_its_statement_has_no_verdict(paper_with):
    assert rows_of(paper_with({"lemma-F.1": "proved", "lemma-F.1:signs": "proved"}))["Lemma F.1"].status != "proved"
    run = paper_with()
    cut_off = replace(run, results={id: r for id, r in run.results.items() if id != "lemma-B.3:any-pair"})
    assert rows_of(cut_off)["Lemma B.3"].status == "not checked"


@pytest.mark.parametrize("width", [80, 160])
def test_the_default_output_fits_in_70_lines_and_ends_with_what_is_false(paper_with, width):
    lines = printed(paper_with(), width).splitlines()
    assert sum(max(1, -(-len(line) // width)) for line in lines) <= 70
    assert lines[-1].endswith("False: Theorem 4, Theorem 5, Lemma G.1, Lemma G.4.")


@pytest.mark.parametrize("id", ["fact:log-tangent", "lemma-1:counting"])
def test_trouble_with_an_axiom_or_a_step_is_plain(paper_with, id):
    assert id not in printed(paper_with()) and f"{id}: undecided" in printed(paper_with({id: "undecided"}))


def test_no_theorem_falls_with_a_misprint_or_with_a_slip_beside_the_root_cause(paper_with):
    graph = paper_with().graph
    assert graph.casualties("theorem-5:pseudo-inverse") == graph.casualties("theorem-5:recursion") == []
    assert graph.root_causes("theorem-4") == ["lemma-G.1:input", "lemma-G.1:coupling"]
    assert {"theorem-4", "theorem-5"} <= set(graph.casualties("lemma-G.1:coupling"))


OWN = """
def bound(id, limit, **details):
    return claim(id, k=small, **details)(lambda k: real(k) <= limit)

claims = [
    bound("theorem-3", 30), bound("theorem-3:part", 7, expect="refuted", uses="middle"), bound("lone:part", 30),
    bound("middle", 8, uses="root"), bound("root", 9),
    claim("open", expect="undecided", k=small)(lambda k: log(real(k)) <= 9),
]
"""


@pytest.mark.thorough
def test_each_claim_of_a_user_has_its_row_whatever_its_id(write_claims, run_cli):
    output = run_cli("check", write_claims(OWN), "--json", "out.json", "--jobs", 1).stdout
    rows = [(row["name"], row["status"]) for row in json.loads(Path("out.json").read_text())["results"]]
    assert rows[:3] == [("theorem-3", "proved"), ("theorem-3:part", "false"), ("lone:part", "proved")]
    assert "open undecided Cause: the conclusion is undefined" in " ".join(output.split()) and "k = 8" in output


@pytest.mark.thorough
def test_the_root_cause_is_found_outside_the_selection(write_claims, run_cli):
    outcome = run_cli("check", write_claims(OWN), "theorem-3:part", "--json", "out.json", "--jobs", 1)
    (only,) = json.loads(Path("out.json").read_text())["claims"]
    assert (outcome.exit_code, only["root_causes"]) == (0, ["root"]) and "Root cause: root." in outcome.stdout


@pytest.mark.thorough
def test_a_row_counts_ties_and_a_mistyped_id_is_named(write_claims, run_cli):
    write_claims('c = claim("tied", k=st.integers(4000, 4030), uses="lemma-G1")(lambda k: 1 + exp(-k) <= 1)')
    outcome = run_cli("check", "claims.py")
    assert "could not be told apart" in " ".join(outcome.stdout.split()) and "names lemma-G1" in outcome.stderr
