"""Closed forms in the reports, in sympy and in the paper."""

import json
import math
import pickle
from fractions import Fraction

import pytest
import sympy as sp
from lticheck.properties import families
from lticheck.symbolic import closed_forms as paper

from lticheck import (
    PI,
    InputError,
    System,
    closed_form,
    det,
    distance_to_uncontrollability,
    eig_min,
    matrix,
    norm,
    real,
    sqrt,
    unit_vector,
)
from lticheck.closed_forms.translation import to_term
from lticheck.proofs import integer_variables, real_variables, total
from lticheck.strategies import integers

n, k, j, N = sp.symbols("n k j N", integer=True)
rho, beta, epsilon = sp.symbols("rho beta epsilon", real=True)
A = matrix([[1, 2], [3, 4]])
MINE = """
    @closed_form("doubling", n=st.integers(1, 9), rho=reals(0, 1), examples=30)
    def doubling(n, rho):
        return det(2 * rho * eye(n))
"""


@pytest.mark.thorough
def test_every_report_shows_the_formula(write_claims, run_cli, tmp_path):
    write_claims(MINE)
    assert "Closed form: 2^n·ρ^n. Rate in n: 2·ρ." in run_cli("check", "claims.py", "--html", "page.html").output
    assert "closed form</span><div" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Closed form     2^n·ρ^n" in run_cli("show", "doubling", "claims.py").output
    run_cli("check", "claims.py", "--json", "run.json")
    (claim,) = json.loads((tmp_path / "run.json").read_text(encoding="utf-8"))["claims"]
    assert (claim["verdict"], claim["expression"], claim["rate"]) == ("proved", "2**n*rho**n", "2*rho")


def test_jupyter_typesets_the_formula_and_a_result_crosses_processes():
    result = closed_form("<b>", n=integers(1, search_to=9))(lambda n: 1 / n).check()
    assert r"</div><p>Closed form: \(\frac{1}{n}\)</p>" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)).expression == 1 / n


def test_a_consequence_can_fail_and_an_attached_proof_must_reach_the_formula():
    squares = closed_form("squares", n=integers(1, search_to=9))(lambda n: sum(2 * i + 1 for i in range(n)))
    assert squares.consequence("small")(lambda n, formula: formula <= 5 * n).check().verdict == "refuted"
    assert squares.proof(lambda d, n: d.have(n == n)).check().verdict == "undecided"
    assert squares.proof(lambda d, n: d.qed(by=d.induction(d.target, on=n, start=1))).check().verdict == "proved"
    with pytest.raises(InputError, match="`formula`, `rate` or both"):
        squares.consequence("other")(lambda n, answer: answer >= 0)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (real("1/3"), sp.Rational(1, 3)),
        (sqrt(2) + PI / 3, sp.sqrt(2) + sp.pi / 3),
        (det(A) * sqrt(3), -2 * sp.sqrt(3)),
        (norm(A), sp.sqrt(15 + sp.sqrt(221))),
        (eig_min(A + A.T), 5 - sp.sqrt(34)),
        (real(math.pi), sp.Rational(math.pi)),
        (real_variables("rho") ** integer_variables("n") / 2, rho**n / 2),
        (total(lambda k: k**2, 1, integer_variables("n")), sp.Sum(k**2, (k, 1, n))),
    ],
)
def test_sympify_is_exact(value, expected):
    assert sp.sympify(value) == expected


def test_what_sympy_lacks_is_not_rounded_and_its_operators_still_yield():
    assert not sp.sympify(distance_to_uncontrollability(A, [0, 1])).has(sp.Float)
    assert sp.Rational(1, 3) * norm([3, 4]) == Fraction(5, 3) and (sp.sqrt(2) * norm(A)).enclose(1e-40)
    with pytest.raises(InputError):
        rho * real("1/3")


@pytest.mark.parametrize(
    "expression",
    [rho * sp.sin(sp.pi / (n + 1)), (1 - rho**2) ** (3 - 2 * n) / 7, sp.Sum(sp.binomial(n, j) * rho**j, (j, 0, n))],
)
def test_a_formula_survives_the_way_to_a_term_and_back(expression):
    assert sp.simplify(sp.sympify(to_term(expression)) / expression) == 1


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (paper.distance, rho * sp.sin(sp.pi / (n + 1))),
        (paper.variance_at_horizon, sp.Sum(sp.binomial(j, n - 2) ** 2 * rho ** (2 * j + 2), (j, 0, k - 1))),
        (paper.variance_decays, rho**2 / (1 - rho) ** 2),
        (paper.pair_divergence, 2 * beta**2 * epsilon**2 * (N - 2)),
        (paper.input_gain, (rho / (1 - rho)) ** (n - 1)),
    ],
    ids=lambda x: getattr(x, "id", ""),
)
def test_the_papers_formulas_are_derived(claim, expected):
    result = claim.check()
    assert claim.details.expects(result.verdict) and result.expression == expected


@pytest.mark.thorough
def test_another_system_gives_another_formula_which_the_old_proof_does_not_prove(monkeypatch):
    def stronger(n, rho):
        return System(families.chain(n, 3 * rho), 3 * rho * unit_vector(n, n))

    monkeypatch.setattr(paper, "integrator", stronger)
    result = paper.distance.check()
    assert (result.verdict, result.expression) == ("undecided", 3 * rho * sp.sin(sp.pi / (n + 1)))
    assert paper.printed_distance.check().verdict == "refuted"
