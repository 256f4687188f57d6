"""A shown proof defines its symbols, cites what each step uses, and ends each supposition."""

import re

import pytest

from lticheck.claims.discovery import bundled

PROOF = """
from lticheck.proofs.textbook import exp_tangent

@claim("cases", x=reals())
def cases(x):
    return exp(x) + abs(x) >= 1

@cases.proof
def steps(d, x):
    total = d.let("T", exp(x) + abs(x))
    tangent = d.use(exp_tangent(x))
    d.have(x**2 >= 0)
    with d.suppose(x >= 0):
        right = d.have(total >= 1, by=tangent)
    with d.suppose(x < 0):
        left = d.have(total >= 1, by=2 * tangent)
    return d.qed(by=[left, right])
"""


@pytest.mark.thorough
def test_each_step_cites_what_it_uses_and_each_scope_ends(write_claims, run_cli):
    output = run_cli("show", "cases", write_claims(PROOF), "--jobs", 1).stdout
    shown = output.partition("The proof, as checked (5 steps)\n")[2].partition("\n\n")[0]
    assert "derivation of 5 steps" in output
    assert [line.strip() for line in shown.splitlines()] == [
        "To show exp(x) + |x| ≥ 1",
        "Let T = exp(x) + |x|",
        "(1) 1 + x ≤ exp(x)",
        "directly, from fact:exp-tangent (at x = x)",
        "(2) x² ≥ 0",
        "by algebra",
        "Suppose x ≥ 0",
        "(3) │ T ≥ 1",
        "│     by algebra, from (1)",
        "└ end of the supposition",
        "Suppose x < 0",
        "(4) │ T ≥ 1",
        "│     by algebra, from (1)",
        "└ end of the supposition",
        "(5) T ≥ 1",
        "by algebra, from (3) and (4)",
    ]


@pytest.mark.parametrize("id", ["lemma-B.2", "theorem-5", "lemma-2"])
def test_a_proof_of_the_paper_cites_backwards_and_gives_each_name_one_meaning(id):
    result = bundled().entries[id].item.check()
    inferences = [step for step in result.steps if step.is_inference]
    assert [step.number for step in inferences] == list(range(1, len(inferences) + 1))
    assert all(0 < used < step.number for step in inferences for used in step.uses)
    cited = {id for step in inferences for id in step.cites}
    assert cited and all(id in result.facts or bundled().entries[id].item.steps for id in cited)
    names = [step.maths.partition(" = ")[0] for step in result.steps if step.kind == "definition"]
    assert len(set(names)) == len(names)
    symbols = {symbol.text[:2] for line in (*result.formula, *result.steps) for symbol in line.symbols}
    assert set(re.findall(r"\b(?:d\(|Γ_|KL)", " ".join(step.maths for step in result.steps))) <= symbols


def test_a_proof_that_uses_another_cites_it_by_its_id():
    assert bundled().entries["lemma-B.3"].item.check().steps[-1].cites == ("fact:distance-lipschitz",)


@pytest.mark.thorough
def test_the_papers_proof_is_told_from_ours_and_the_root_cause_is_marked(run_cli):
    output = run_cli("show", "lemma-G.4:product", "--jobs", 1).stdout
    assert "The paper's proof uses\n    lemma-G.1:input  refuted (false statement)  ← root cause" in output
    assert "lticheck's own proof, not the paper's" in run_cli("show", "lemma-G.3", "--jobs", 1).stdout
