"""The bundled claims as data: every cross-reference resolves, and every finding can be acted on."""

import ast
import inspect
from graphlib import TopologicalSorter
from importlib import import_module

import pytest

from lticheck.claims.discovery import bundled, outline
from lticheck.claims.model import Claim, Settings, Unchecked
from lticheck.claims.results import Verdict
from lticheck.search.sampled import SampledClaim

CATALOGUE = bundled()
ITEMS = {id: entry.item for id, entry in CATALOGUE.entries.items() if not id.startswith("fact:")}
FINDINGS = [id for id, item in ITEMS.items() if item.details.expect == "refuted"]
PUBLIC_MODULES = ("lticheck.proofs", "lticheck.properties", "lticheck.statistics", "lticheck.strategies")
PUBLIC_MODULES += ("lticheck.analysis.theory", "lticheck.quantities.gramian_bounds")


def test_every_file_loads_and_no_id_repeats():
    assert CATALOGUE.problems == []


def test_every_numbered_result_is_there():
    numbered = {
        "theorem": "1 2 3 4 5",
        "lemma": "1 2 B.1 B.2 B.3 E.1 F.1 G.1 G.2 G.3 G.4",
        "corollary": "C.1",
        "proposition": "A.1",
        "remark": "1 2",
    }
    names = {f"{kind.title()} {number}" for kind, numbers in numbered.items() for number in numbers.split()}
    assert {heading.name for heading in outline().numbered} == names
    checked = {id.partition(":")[0] for id, item in ITEMS.items() if isinstance(item, Claim)}
    assert {f"{kind}-{number}" for kind, numbers in numbered.items() for number in numbers.split()} <= checked


def test_every_claim_belongs_to_a_result_and_every_result_is_stated():
    assert [id for id in ITEMS if outline().heading_of(id) is None] == []
    headings = [*outline().numbered, *outline().unnumbered]
    assert [id for heading in headings for id in heading.stated_by if id not in ITEMS or not heading.owns(id)] == []


def test_every_entry_has_its_place_and_its_statement():
    assert [id for id, item in ITEMS.items() if not (item.details.where and item.statement)] == []
    assert [id for id, item in ITEMS.items() if isinstance(item, Unchecked) and not item.reason] == []


def test_every_step_that_is_used_exists_and_no_proof_is_circular():
    uses = {id: item.details.uses for id, item in ITEMS.items()}
    assert set(TopologicalSorter(uses).static_order()) - CATALOGUE.entries.keys() == set()


def test_only_findings_have_a_class_or_a_repair():
    assert [id for id, item in ITEMS.items() if item.details.finding or item.details.repair] == FINDINGS


@pytest.mark.parametrize("id", FINDINGS)
def test_a_finding_has_a_class_a_note_and_repairs_that_are_checked(id):
    details = ITEMS[id].details
    assert details.finding and details.note and details.repair
    for repair in map(ITEMS.get, details.repair):
        assert isinstance(repair, Claim) and repair.details.expect in ("holds", "passed", "proved")


@pytest.mark.parametrize("id", [id for id in FINDINGS if isinstance(ITEMS[id], SampledClaim)])
def test_the_listed_counterexample_refutes_without_any_search(id):
    result = ITEMS[id].check(Settings())
    assert (result.verdict, result.examples, result.discarded, result.undecided) == (Verdict.REFUTED, 1, 0, 0)


def test_the_claims_import_only_the_public_interface():
    files = {entry.source for entry in CATALOGUE.entries.values() if entry.source.startswith("lticheck.properties")}
    trees = [ast.parse(inspect.getsource(import_module(name))) for name in files]
    modules = {node.module for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert [name for name in modules if name.startswith("lticheck.") and not name.startswith(PUBLIC_MODULES)] == []
