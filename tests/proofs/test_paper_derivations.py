"""The paper's derivations reach their goals, need every step, and agree with the numerics as stated."""

import copy
import json
import lzma
import subprocess
import sys
import tempfile
from contextlib import suppress
from fractions import Fraction
from functools import cache
from traceback import walk_stack

import pytest

from lticheck import InputError, Settings, eye, psd_leq, verifier
from lticheck.claims.discovery import bundled
from lticheck.proofs import Proof, Unproved, kernel, library, routine, store
from lticheck.proofs.facts import Fact
from lticheck.proofs.families import Family
from lticheck.proofs.textbook import elementary, norms
from lticheck.proofs.translation import to_checker
from lticheck.terms.language import all_of, is_limit, tabulated
from lticheck.terms.syntax import formula, node, sort_of
from lticheck.verifier.proofs.certificates import check

from .checking import assert_checked, certificate_of, read_back

CLAIMS = {entry.id: entry.claim for entry in bundled().claims}
PROVED = [claim for claim in CLAIMS.values() if getattr(claim, "steps", None)]
MATRIX_FILES = ("lemma_1", "lemma_b3", "lemma_f1", "lemma_g1", "lemma_g3", "theorem_1", "repairs", "consequences")
MATRIX_FILES += ("staircase", "padded", "lemma_g2", "lemma_g4", "proposition_a1", "theorem_5_proof")
MATRIX_FILES += ("gramians", "volumes", "samples", "lemma_1_steps", "remark_1", "remark_2", "section_6")
MATRIX_FILES += ("weak_direction", "lemma_b2_constant")
BY_MATRIX_ALGEBRA = [claim for claim in PROVED if claim.steps.__module__.endswith(MATRIX_FILES)]
BY_ENTRIES = [claim for claim in PROVED if claim not in BY_MATRIX_ALGEBRA]


@pytest.fixture(autouse=True)
def shipped_steps():
    with store.in_use(Settings()):
        yield


@cache
def accepted(claim):
    return claim.prove(claim.new_proof())


def place():
    """Where a step is written. One in a shared lemma is tested once, not for each proof that takes it."""
    frames = (frame for frame, _ in walk_stack(None) if frame.f_globals["__name__"].startswith("lticheck.symbolic"))
    return (frame := next(frames)).f_code, frame.f_lasti


def prove_again(claim, monkeypatch, tampered):
    """With `tampered(proof, kind, statement, run)` in the place of each step."""
    step, claim = Proof._step, afresh(claim)

    def replaced(self, kind, statement, *arguments, **options):
        return tampered(
            self, kind, formula(statement), lambda changed: step(self, kind, changed, *arguments, **options)
        )

    with monkeypatch.context() as patch:
        patch.setattr(Proof, "_step", replaced)
        patch.setattr(routine, "WORK_AFTER_ALGEBRA", -1)  # The prover would try each false step at length.
        claim.prove(claim.new_proof())


@pytest.fixture
def lemmas_proved():
    """A claim that is cited then takes no further steps."""
    for claim in PROVED:
        if claim.id.startswith("fact:") or claim.id in ("lemma-2", "theorem-3:small-delta", "theorem-3:sharper"):
            claim.prove(claim.new_proof())


def falsified(statement):
    """An equation off by a billionth, or an inequality turned round, in the last place that the statement asserts."""
    op, args = statement.op, statement.args
    if op == "forall":
        return node(op, node("lambda", args[0].args[0], falsified(args[0].args[1]), hint=args[0].hint))
    if op == "matrix_equal":
        return args[0] == 2 * args[1] + tabulated(*args[0].shape, lambda i, j: 1)
    if op == "psd_leq":
        return psd_leq(args[1] + eye(args[0].rows), args[0])
    if op in ("or", "!="):
        return ~statement
    if op in ("and", "implies"):
        return node(op, args[0], falsified(args[1]))
    if is_limit(statement) and args[0].args[0].name in ("tends", "diverges"):
        function, sequence, *limit = args[0].args
        negated = node("lambda", "integer", -sequence.args[1], hint="k")
        return (function(sequence, limit[0] + 1) if limit else function(negated)) == 1
    return (
        args[0] + Fraction(1, 10**9) == args[1] if op == "==" else node("<" if op == "<=" else "<=", args[1], args[0])
    )


@pytest.mark.thorough
def test_a_falsified_step_is_itself_rejected(lemmas_proved, monkeypatch):
    seen, wrongly_shown, trying = set(), [], []

    def wrong_first(proof, kind, statement, run):
        if not trying and place() not in seen:
            seen.add(place())
            trying.append(statement)
            with suppress(Unproved):
                wrongly_shown.append(run(falsified(statement)))
            trying.pop()
        return run(statement)

    for claim in BY_ENTRIES:
        prove_again(claim, monkeypatch, wrong_first)
    assert len(seen) > 100 and not wrongly_shown


@pytest.mark.thorough
def test_no_step_can_be_left_out(lemmas_proved, monkeypatch):
    seen, needless = set(), []

    def without_the_next(proof, kind, statement, run):
        if left_out or place() in seen:
            return run(statement)
        seen.add(place())
        left_out.append(f"{place()[0].co_name}: {statement}")
        return kernel.deduce([], all_of(*(x == x for x in statement.free if sort_of(x) in ("real", "integer"))), [])

    for claim in BY_ENTRIES:
        while True:
            left_out = []
            with suppress(Unproved, InputError):
                prove_again(claim, monkeypatch, without_the_next)
                needless += left_out
            if not left_out:
                break
    assert len(seen) > 100 and not needless, "\n".join(needless)


@pytest.mark.thorough
def test_the_checker_accepts_each_line_and_rejects_its_steps_for_a_false_one(monkeypatch):
    """No clock takes part, and only the checker's own verdict counts as a rejection."""
    inferred, lines = Proof._inferred, {}

    def recorded(self, kind, theorem, *arguments, **options):
        lines.setdefault((place(), kind), theorem)
        return inferred(self, kind, theorem, *arguments, **options)

    monkeypatch.setattr(Proof, "_inferred", recorded)
    for claim in BY_MATRIX_ALGEBRA:
        claim._proved = None
    for claim in BY_MATRIX_ALGEBRA:
        claim.prove(claim.new_proof())
    for theorem in lines.values():
        assert_checked(theorem)
        with pytest.raises(verifier.Unproved):
            check(certificate_of(theorem, instead=falsified(theorem.statement)), wherever_defined=True)
    assert len(lines) > 100


@pytest.mark.thorough
@pytest.mark.parametrize("claim", PROVED, ids=lambda claim: claim.id)
def test_each_proof_has_a_certificate_whose_printed_statement_reads_back(claim):
    certificate = json.loads(json.dumps(accepted(claim).certificate))
    status, lines = verifier.verify({"claim": claim.id, "statement": "", **certificate})
    assert status == 0
    assert read_back(lines) == [*map(to_checker, claim.reading.assumptions), to_checker(claim.reading.conclusion)]


@pytest.mark.thorough
def test_the_shipped_steps_are_up_to_date(monkeypatch, tmp_path):
    def search(self, scope, statement, reasons):
        pytest.fail(f"no steps for {statement}: run python -m lticheck.symbolic")

    monkeypatch.setenv("LTICHECK_HOME", str(tmp_path))
    monkeypatch.setattr(Proof, "_search", search)
    for claim in map(afresh, PROVED):
        claim.prove(claim.new_proof())


def afresh(claim):
    claim = copy.copy(claim)
    claim._proved = None
    return claim


def searches(monkeypatch, tmp_path, **settings):
    """How many lines of Lemma G.3 are searched, with an empty store of the user's own."""
    search, lines = Proof._search, []
    with monkeypatch.context() as patch:
        patch.setenv("LTICHECK_HOME", tempfile.mkdtemp(dir=tmp_path))
        patch.setattr(Proof, "_search", lambda *line: lines.append(line) or search(*line))
        assert afresh(CLAIMS["lemma-G.3"]).check(Settings(**settings)).verdict == "proved"
    return len(lines)


def test_a_bundle_replaces_the_search_unless_the_run_is_fresh(monkeypatch, tmp_path):
    monkeypatch.setattr(store, "BUNDLES", [bundle := tmp_path / "steps.xz"])
    with store.bundling(bundle):
        lines = searches(monkeypatch, tmp_path)
    assert lines > 0 == searches(monkeypatch, tmp_path)
    assert searches(monkeypatch, tmp_path, fresh=True) == lines


@pytest.mark.thorough
def test_a_damaged_bundle_or_one_of_other_lines_only_costs_the_search(monkeypatch, tmp_path):
    monkeypatch.setattr(store, "BUNDLES", [])
    with store.bundling(good := tmp_path / "good.xz"):
        lines = searches(monkeypatch, tmp_path)
    rows = lzma.decompress(good.read_bytes()).decode().splitlines(keepends=True)
    keys, steps = zip(*(row.split(" ", 1) for row in rows), strict=True)
    exchanged = "".join(f"{key} {other}" for key, other in zip(keys, steps[1:] + steps[:1], strict=True))
    for name, content in ("cut.xz", good.read_bytes()[:100]), ("exchanged.xz", lzma.compress(exchanged.encode())):
        (tmp_path / name).write_bytes(content)
        monkeypatch.setattr(store, "BUNDLES", [tmp_path / name])
        assert searches(monkeypatch, tmp_path) == lines


@pytest.mark.thorough
def test_no_axiom_is_idle():
    cited = {fact.id for claim in PROVED for fact in accepted(claim).facts}
    steps = (step for lemma in library.lemmas() for step in lemma.certificate["proof"])
    cited |= {f"fact:{step[1]}" for step in steps if step[0] == "axiom"}
    unasked = [*vars(norms).values(), *vars(elementary).values()]  # By the prover, and by users' proofs.
    idle = {x.id for x in CLAIMS.values() if isinstance(x, Fact) and not any(x is y for y in unasked)} - cited
    assert [id for id in sorted(idle) if not CLAIMS[id].statement.startswith("The definition of")] == []


def test_a_result_that_rests_on_an_import_says_so():
    for id in ("lemma-2", "theorem-2", "theorem-3", "theorem-3:sharper", "theorem-4"):
        assert "lemma-2:minimax" in {fact.id for fact in accepted(CLAIMS[id]).facts if fact.is_given}
    probability = {f"theorem-4:{name}" for name in ("least-squares", "gaussian-tail", "markov-inequality")}
    for id in ("theorem-1:samples", "theorem-4:repaired", "remark-1:large-inputs"):
        assert {fact.id for fact in accepted(CLAIMS[id]).facts if fact.is_given} == probability
    assert [id for id, claim in CLAIMS.items() if isinstance(claim, Family)] == [
        "section-3:determinant",
        "theorem-4",
        "theorem-5",
    ]


@pytest.mark.thorough
def test_importing_the_derivations_does_not_import_sympy():
    imports = "from lticheck.claims.discovery import bundled; bundled()"
    subprocess.run([sys.executable, "-c", f"{imports}; import sys; assert 'sympy' not in sys.modules"], check=True)
