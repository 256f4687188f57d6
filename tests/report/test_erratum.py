"""The erratum covers what is refuted, and each report says the same of a claim."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from lticheck import claim, real
from lticheck.claims.model import Settings
from lticheck.claims.results import Evidence, Result, Verdict
from lticheck.report import erratum
from lticheck.report.briefs import BUNDLED_PAPER, brief, summary
from lticheck.report.explanation import claim_text
from lticheck.report.findings import findings_markdown
from lticheck.report.page import page_html
from lticheck.report.page_links import Places
from lticheck.report.run import Run
from lticheck.strategies import reals


def by_id(run):
    return {entry.id: entry for entry in erratum.entries(run)}


def test_every_refuted_claim_has_an_entry_with_all_four_parts_in_the_papers_order(audit):
    entries, markdown = erratum.entries(audit), findings_markdown(audit)
    assert {entry.id for entry in entries} == {
        id for id, result in audit.results.items() if result.verdict == "refuted"
    }
    assert [entry.id for entry in entries] == list(audit.overview.outline.order)
    assert all(entry.example for entry in entries if audit.results[entry.id].evidence == "certified")
    sections = markdown.split("\n### ")[1:]
    for entry, section in zip(entries, sections, strict=True):
        assert section.startswith(f"{entry.number}. {entry.place}: ") and f"(`{entry.repair}`: " in section
        assert re.findall(r"- \*\*(.*?)\.\*\*", section) == ["Printed", "Why it fails", "Write instead"]
    assert markdown.index("| Lemma G.4 |") < markdown.index("## Erratum") and len(markdown.splitlines()) < 300


def test_theorem_5_gets_its_direct_replacement_with_the_terms_defined(audit):
    assert by_id(audit)["theorem-5"].repair == "theorem-5:polynomial"
    statement = audit.items["theorem-5:polynomial"].statement
    assert all(words in statement for words in ("index κ", "M be at least", "c, the least coupling, be"))


def test_entries_and_repairs_follow_the_verdicts(paper_with):
    changes = {"lemma-B.2": "refuted", "lemma-1:k-zero": "undecided", "theorem-5:polynomial": "undecided"}
    entries = by_id(paper_with(changes))
    assert "lemma-1:k-zero" not in entries and entries["lemma-B.2"].repair == ""
    assert entries["theorem-5"].repair == "theorem-5:coupled"
    assert entries["theorem-4"].failure.endswith("This rests on lemma-2:minimax.")


def test_an_outline_without_an_order_sorts_by_its_headings(paper_with):
    run = paper_with()
    vars(run)["overview"] = replace(run.overview, outline=replace(run.overview.outline, order=()))
    results = list(dict.fromkeys(run.overview.heading(id).name for id in by_id(run)))
    assert results[:3] == ["Lemma 1", "Theorem 2", "Theorem 3"] and results[-1] == "Section 3"


def alone(item, result=None):
    return Run({item.id: item}, {item.id: Path("mine.py")}, {item.id: result or item.check()}, Settings())


def test_a_long_comparison_keeps_enough_digits_to_fail():
    close = claim("close", x=reals(2, 2))(lambda x: x**3 + x**4 + x**5 + x**6 + real("1e-7") <= 60 * x**2 / x)
    assert by_id(alone(close))["close"].failure == "Here it would need 120.0000001 ≤ 120."


def test_only_a_quote_is_labelled_as_printed():
    for details, is_quoted in (({"latex": "x \\le 1"}, False), ({"quote": "so $x \\le 1$"}, True)):
        run = alone(claim("mine", x=reals(2, 2), **details)(lambda x: x <= 1))
        page = page_html(run).partition("<main>")[2]
        for text in (page, findings_markdown(run), claim_text(run, "mine")):
            assert bool(re.search(r">as printed<|As printed|\*\*Printed", text)) == is_quoted


def test_general_facts_are_not_counted_as_claims(paper_with):
    run = paper_with()
    facts = sum(id.startswith("fact:") for id in run.results)
    briefs = {id: brief(run.items[id], result, BUNDLED_PAPER) for id, result in run.results.items()}
    assert facts and f"\n{len(run.results) - facts} claims: " in summary(briefs, 200)
    assert f"Also {facts} general facts" in summary(briefs, 200)
    assert f"It has {len(run.items) - facts} claims: " in page_html(run)


@pytest.mark.parametrize("side_statement", ["", "a part of it"])
def test_a_row_leads_to_its_own_status(paper_with, side_statement):
    run = paper_with()
    headings = [replace(heading, side_statement=side_statement) for heading in run.overview.outline.numbered]
    vars(run)["overview"] = replace(run.overview, outline=replace(run.overview.outline, numbered=headings))
    page, places = page_html(run), Places(run)
    for row in run.rows:
        badge = re.search(rf'id="{places.target(row)}".*?class="badge.*?</span> (.*?)</span>', page, re.DOTALL)
        assert badge[1] == row.status, row.name


def test_long_certificates_are_left_out_of_the_page():
    def page_with(steps):
        certificate = {"proof": list(range(steps))}
        result = Result(id="mine", verdict=Verdict.PROVED, evidence=Evidence.SYMBOLIC, certificate=certificate)
        return page_html(alone(claim("mine", x=reals())(lambda x: x <= x), result)), len(json.dumps(certificate))

    (short, _), (long, size) = page_with(10), page_with(200_000)
    assert "Download the certificate" in short and "--certificates DIR" in long and len(long) < size / 4


def test_the_erratum_opens_with_the_false_results(audit):
    entries = by_id(audit)
    false = erratum.false_results(audit, list(entries.values()))
    assert list(false) == ["Theorem 4", "Theorem 5", "Lemma G.1", "Lemma G.4"]
    assert false["Theorem 5"] == [entries["theorem-5"].number] and all(false.values())
    assert "are false: Theorem 4, Theorem 5, Lemma G.1, Lemma G.4." in findings_markdown(audit)


def test_a_claim_without_words_is_stated_by_its_formula():
    run = alone(claim("mine", x_hat=reals(2, 3))(lambda x_hat: x_hat <= 1))
    assert re.search(r"\*\*Claim\.\*\* For all.* x̂ ≥ 2.* x̂ ≤ 1\.", findings_markdown(run))


def test_a_general_fact_that_did_not_finish_is_no_result_of_the_paper(paper_with):
    run = paper_with()
    cut = replace(run, results={id: result for id, result in run.results.items() if not id.startswith("fact:")})
    assert cut.unfinished and [row for row in cut.rows if not row.is_aside] == [
        row for row in run.rows if not row.is_aside
    ]


def test_a_row_counts_the_steps_that_it_takes_on_trust(paper_with):
    run = paper_with()
    given = ("lemma-2:minimax", "lemma-2:inputs")
    run = replace(run, results=run.results | {"lemma-2": replace(run.results["lemma-2"], given=given)})
    whys = {row.name: row.why for row in run.rows}
    assert "2 steps that Lemma 2 imports" in whys["Lemma 2"] and "the step that Lemma 2 imports" in whys["Theorem 2"]
