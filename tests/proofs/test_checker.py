"""Nothing is `proved` unless the checker accepts it, and each of the checker's rules keeps its side conditions."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

from lticheck import InputError, Settings, claim, derivation, fact, h2_norm, norm, trace, verifier
from lticheck.proofs import (
    Function,
    SymbolicMatrix,
    identity,
    integer_variables,
    kernel,
    matrix_variable,
    number,
    real_variables,
    sin,
)
from lticheck.proofs.algebra import entailment
from lticheck.proofs.textbook.elementary import least_value
from lticheck.proofs.translation import to_checker
from lticheck.strategies import integers, matrices, reals
from lticheck.verifier.proofs.axioms import AXIOMS
from lticheck.verifier.proofs.parsing import declared, parse
from lticheck.verifier.proofs.printing import text
from lticheck.verifier.proofs.rules import Rules, Sequent
from lticheck.verifier.proofs.terms import conjuncts, make

from .checking import read_back

VARIABLES = declared("x, y, k: integer, f: function, X: n x n, Y: n x n, W: n x m, Z: m x m, V: k x k")


def term(written):
    return parse(written, VARIABLES)


def sequent(written):
    assumed, _, statement = written.rpartition("|-")
    return Sequent(frozenset(conjuncts(term(assumed)) if assumed else ()), term(statement))


def applied(rule, parents, *terms):
    return Rules().apply(rule, list(map(sequent, parents)), list(map(term, terms)))


# Each row: a use of a rule and what it gives, then a near miss.
RULES = [
    ("generalise", ["y > 0 |- x <= x"], ["x"], "y > 0 |- for all real z: z <= z", ["x > 0 |- x <= x"], ["x"]),
    ("generalise", ["n == n"], ["n"], "for all i: i == i", ["trace(X) == X[1, 1]"], ["n"]),
    ("specialise", ["for all i: i <= i"], ["k"], "k <= k", ["for all i: i <= i"], ["x"]),
    ("instantiate", ["X == X", "n == m"], ["X", "Z"], "Z == Z", ["X == X"], ["X", "Z"]),
    ("instantiate", ["f(k) >= 0"], ["f", "i -> i * i"], "k * k >= 0", ["f(x) >= 0"], ["f", "i -> i * i"]),
    ("instantiate", ["x > 0 |- x >= 0"], ["x", "k"], "k > 0 |- k >= 0", ["k > 0 |- k >= 1"], ["k", "x"]),
    (
        "cases",
        ["x < 0 or x > 0", "x < 0 |- y == 0", "x > 0 |- y == 0"],
        [],
        "y == 0",
        ["x < 0 or x > 0", "y == 0", "y == 1"],
        [],
    ),
    (
        "induction",
        ["f(0) > 0", "f(k) > 0 |- f(k + 1) > 0"],
        ["f(k) > 0", "k", "0"],
        "0 <= k |- f(k) > 0",
        ["f(0) > 0", "k < 5 |- f(k + 1) > 0"],
        ["f(k) > 0", "k", "0"],
    ),
    ("congruence", ["x == y"], ["sin(x) == sin(y)"], "sin(x) == sin(y)", ["x <= y"], ["sin(x) == sin(y)"]),
    ("congruence", ["X == Y"], ["det(X) == det(Y)"], "det(X) == det(Y)", ["X == Y"], ["X[0, 0] == Y[0, 0]"]),
    ("congruence", ["X == Z", "n == m"], ["det(X) == det(Z)"], "det(X) == det(Z)", ["X == Z"], ["det(X) == det(Z)"]),
    ("witness", ["x != 0"], ["x / x == 1", "x / x - 1"], "x / x == 1", [], ["x / x == 1", "x / x - 1"]),
    ("witness", ["k > 0"], ["k >= 1", "0"], "k >= 1", ["x > 0"], ["x >= 1", "0"]),
    ("witness", [], ["W @ eye(m) == W", "0 * W"], "W @ eye(m) == W", [], ["W @ eye(n) == W", "0 * W"]),
    ("witness", ["X == Y"], ["Y == X", "X - Y"], "Y == X", ["psd_leq(X, Y) and psd_leq(Y, X)"], ["Y == X", "X - Y"]),
    (
        "unfold",
        ["trace(X) == 0"],
        ["sum(i -> X[i, i], 1, n) == 0"],
        "sum(i -> X[i, i], 1, n) == 0",
        ["trace(X) == 0"],
        ["X[1, 1] == 0"],
    ),
    ("enclosure", [], ["x * x < 2", "x", "0", "1"], "0 <= x <= 1 |- x * x < 2", [], ["x * x < 2", "x", "0", "3/2"]),
]


@pytest.mark.parametrize(("rule", "parents", "terms", "gives", "other_parents", "other_terms"), RULES)
def test_a_rule_keeps_its_side_condition(rule, parents, terms, gives, other_parents, other_terms):
    assert applied(rule, parents, *terms) == sequent(gives)
    with pytest.raises((verifier.Unproved, verifier.Refused)):
        applied(rule, other_parents, *other_terms)


def test_an_induction_cannot_run_over_a_size():
    base, step = (Sequent(frozenset(), term(f"{size} == {size}")) for size in ("0", "k + 1"))
    with pytest.raises(verifier.Refused, match="size"):
        Rules().apply("induction", [base, step], [term("V == V"), term("k"), term("0")])


def test_a_bound_variable_has_its_binders_sort():
    with pytest.raises(verifier.Refused):
        make("lambda", "real", make("bound", 0, "integer"))


def far_out(steps):
    """A claim that no search refutes."""
    return claim("far-out", k=integers(0, search_to=9), examples=40)(lambda k: k < 10**9).proof(steps).check()


def a_size_escapes(d):
    n, other = integer_variables("n other")
    X = matrix_variable("X", n, n)
    with d.lemma(n == 1):
        single = d.have(trace(X) == X.entry(1, 1))
    escaped = d.for_all(d.for_all(single, n).at(X=identity(other)), other)
    return d.qed(by=d.have(number(3) == 1, by=d.use(escaped(3)(1))))


def a_term_is_misshapen(d):
    p = integer_variables("p")
    zero, C, D = (SymbolicMatrix(rows, 1, lambda i, j, x=x: x) for rows, x in ((1, 0), (p, 0), (1, 1)))
    first, second = h2_norm(zero, zero, C, D), h2_norm(zero, zero, C, identity(1) @ D)
    with d.lemma(p == 3):
        absurd = d.have(number(0) == 1, by=[d.have(first == second), d.have(first > second)])
    return d.qed(by=d.use(absurd.at(p=3)))


def a_function_changes_between_calls(d):
    values = iter(real_variables("a b c e g h"))
    with d.lemma():
        a, b = real_variables("a b")
        wrong = d.have(b <= a, by=least_value(lambda i: next(values) if i.op == "variable" else a, 0, 0, b))
    return d.qed(by=wrong.at(a=0, b=1))


def the_goal_is_replaced(d, k):
    d._target = k >= 0
    return d.qed()


def a_premise_is_added(d, k):
    d._assumptions.append(k < 5)
    d._scope.append(k < 5)
    return d.qed()


def a_theorem_is_forged(d, k):
    return kernel.Theorem((), d.target, frozenset(), frozenset(), (), d.have(k >= 0).step)


def something_is_taken_for_granted(d):
    return kernel.given("fact:exp-tangent", d.target)


@pytest.mark.parametrize(
    "steps",
    [
        a_size_escapes,
        a_term_is_misshapen,
        a_function_changes_between_calls,
        the_goal_is_replaced,
        a_premise_is_added,
        a_theorem_is_forged,
        something_is_taken_for_granted,
    ],
)
def test_no_trick_proves_a_false_claim(steps):
    result = far_out(steps)
    assert result.verdict == "undecided", result.message


def test_a_fault_in_the_algebra_proves_nothing(monkeypatch):
    monkeypatch.setattr("lticheck.proofs.algebra.signs._weights", lambda rows: {0: 1})
    result = far_out(lambda d, k: d.qed(by=d.have(7 * k < 7 * 10**9)))
    entailment._derive.cache_clear()
    entailment._by_variables_alone.cache_clear()
    assert (result.verdict, "the checker does not accept" in result.message) == ("undecided", True)


@pytest.mark.parametrize("option", ["satisfies", "definition", "element", "gives", "domain"])
def test_no_option_of_a_function_becomes_an_axiom(option):
    with pytest.raises(InputError, match="@fact"):
        Function("size", evaluate=abs, **{option: lambda R, k: R <= 5})


def test_a_users_function_is_not_the_checkers_own():
    mine = Function("sin", evaluate=lambda x: 0)
    assert to_checker(mine(real_variables("x"))) is not to_checker(sin(real_variables("x")))


def certified(made):
    result = made.check(Settings(certificates=True))
    return json.loads(json.dumps(result.certificate))


def test_a_certificate_has_to_show_that_its_statement_is_defined():
    good = certified(claim("quotient", x=reals(1, 2))(lambda x: 0 * (1 / x) == 0).proof(lambda d: d.qed()))
    assert verifier.verify(good)[0] == 0
    assert "may be undefined" in verifier.verify(good | {"defined": []})[1][-1]


def test_the_output_lists_the_axioms_and_what_is_given():
    @fact("bounded")
    def bounded(x):
        return sin(x) ** 3 <= 1

    @derivation("twice")
    def twice(d, t):
        d.goal(sin(t) ** 3 + sin(t) <= 2)
        return d.qed(by=bounded(t))

    status, lines = verifier.verify(certified(twice))
    assert (status, lines[-1]) == (0, "VERIFIED (a proof, given what is listed)")
    assert "    sin(x) ** 3 <= 1" in lines
    assert any(line.startswith("  circle") for line in lines)


def test_long_numbers_fractions_and_odd_names_are_printed_exactly():
    huge = 10**5000 + 1

    @derivation("exact")
    def exact(d, norm, а):  # The second name is Cyrillic.
        d.given(norm >= 0, а == Fraction(-1, 2))
        d.goal(norm * 10**150 <= norm * huge, number(1) / Fraction(1, 2) == 2, а**2 > -number(1))
        return d.qed()

    proof = exact.new_proof()
    lines = verifier.verify({"claim": "", "statement": "", **exact.prove(proof).certificate})[1]
    assert read_back(lines) == [*map(to_checker, proof.assumptions), to_checker(proof.target)]
    assert "".join(lines).isascii()


@pytest.mark.parametrize("name", AXIOMS)
def test_each_axiom_prints_as_it_is(name):
    assert parse(text(AXIOMS[name].statement), AXIOMS[name].parameters) is AXIOMS[name].statement


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("format-2").iterdir()), ids=lambda path: path.stem)
def test_a_stored_proof_of_format_2_still_verifies(path):
    """Never regenerate these."""
    stored = json.loads(path.read_text())
    assert verifier.verify(stored)[1][-1] == "VERIFIED (a proof)"
    assert verifier.verify(stored | {"proof": stored["proof"][:-1]})[0] == 1


def test_a_found_proof_is_checked_again_in_place_of_a_search(monkeypatch, tmp_path):
    def check(**settings):
        made = claim("cube", A=matrices(), examples=40)(lambda A: norm(A @ A @ A) <= norm(A) ** 3)
        return made.check(Settings(**settings))

    monkeypatch.setenv("LTICHECK_HOME", str(tmp_path))
    first = check()
    with monkeypatch.context() as patch:
        patch.setattr("lticheck.proofs.automatic.prover.Prover.prove", lambda *_: None)
        second = check()
        assert (second.verdict, second.steps, second.facts) == ("proved", first.steps, first.facts)
        assert check(fresh=True).verdict == "passed"
        for file in (tmp_path / "proofs").iterdir():
            file.write_text(file.read_text().replace("norm-product", "norm-triangle"))
        assert check().verdict == "passed"
    for file in (tmp_path / "proofs").glob("*.failed"):  # These speak of the disabled prover.
        file.unlink()
    assert check().verdict == "proved"


def test_the_manual_counts_the_trusted_lines():
    folder, manual = Path(verifier.__file__).parent, Path(__file__).parents[2] / "docs" / "derivations.md"
    listed = set()
    for names, lines in re.findall(
        r"\| (`.*`) \| ([\d,]+) \|", manual.read_text("utf-8").partition("## What is trusted")[2]
    ):
        files = [file for name in re.findall("`(.*?)`", names) for file in folder.glob(name)]
        counted = sum(len(file.read_text("utf-8").splitlines()) for file in files)
        assert counted == pytest.approx(int(lines.replace(",", "")), rel=0.1), names
        listed.update(files)
    unlisted = {file.stem for file in (folder / "proofs").glob("*.py") if file not in listed}
    assert unlisted == {"__init__", "format2", "matching", "writing"}


def test_a_definition_does_not_change_the_shape_of_a_misshapen_term():
    applied("unfold", ["norm(symmetric_part(X)) == x"], "norm(1/2 * (X + X')) == x")
    with pytest.raises(verifier.Unproved):
        applied("unfold", ["norm(symmetric_part(W)) == x"], "norm(1/2 * (W + W')) == x")
