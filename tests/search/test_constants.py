import json
import math
from fractions import Fraction
from itertools import product

import pytest
from click.testing import CliRunner
from hypothesis import strategies as st

from lticheck import claim, log, norm, real, trace
from lticheck.claims.discovery import select
from lticheck.claims.model import Settings
from lticheck.cli.constants import command
from lticheck.search.audit import power_audit
from lticheck.search.closed_forms import closed_form, trend
from lticheck.search.constants import best_constant
from lticheck.strategies import matrices, reals

BRIEF = Settings(seconds=1.5)


def test_the_ratio_is_a_lower_bound_that_reaches_the_supremum_for_each_n():
    found = best_constant(claim("trace", A=matrices((1, 3)))(lambda A: trace(A) <= norm(A)), BRIEF)
    assert all(0.99 * n <= ratio <= n for n, ratio in found.tightness.by_n.items())
    assert (list(found.tightness.by_n), found.guess, found.trend) == ([1, 2, 3], "3", "like n^1")


def test_a_conjunction_takes_its_tightest_part_and_a_disjunction_its_loosest():
    both = claim("both", x=reals(0, 1))(lambda x: (x <= 2) & (x <= 4))
    either = claim("either", x=reals(0, 1))(lambda x: (x <= 2) | (x <= 4))
    assert [best_constant(c, Settings(seconds=0.3)).guess for c in (both, either)] == ["1/2", "1/4"]


def test_the_gap_is_reported_where_the_right_side_is_not_positive():
    found = best_constant(claim("log", x=reals("1/4", "1/2"))(lambda x: log(x) <= 0), Settings(seconds=0.3)).tightness
    assert (found.ratio, found.gap) == (None, pytest.approx(-math.log(2)))


@pytest.mark.parametrize(
    ("value", "formula"),
    [(2 / 3**0.5, "sqrt(4/3)"), ((1 + 1 / math.e) / 2, "(1 + 1/e)/2"), (math.exp(-5), "e^(-5)"), (2.382451, "")],
)
def test_closed_forms(value, formula):
    assert closed_form(value) == formula


def test_a_geometric_trend_names_its_base():
    assert trend({n: math.exp(1 - n) for n in range(1, 6)}) == "geometric in n: times 1/e a state"


def test_the_audit_tells_a_tightening_that_is_noticed_from_one_that_is_not():
    sharp = {"constant": Fraction(1, 2), "exponent": lambda k: real(k) ** Fraction(-1, 9), "still true": Fraction(3, 4)}
    linear = claim("linear", x=reals(0, 1), k=st.integers(1, 10**4), sharp=sharp, examples=400)(
        lambda x, k: x * k <= 2 * k
    )
    assert [probe.refuted for probe in power_audit(linear).probes] == [True, True, False]


def test_the_ratio_is_given_for_each_dimension_and_each_rung_of_an_integer():
    growing = claim("growing", A=matrices((1, 3)), k=st.integers(1, 3))(lambda A, k: trace(A) <= k**2 * norm(A))
    found = best_constant(growing, BRIEF, by=["n", "k", "absent"])
    assert (found.by, [cell.at for cell in found.cells]) == (("n", "k"), list(product((1, 2, 3), repeat=2)))
    assert all(0.99 * n / k**2 <= ratio <= n / k**2 for (n, k), ratio in found.cells)


def test_a_cell_is_never_outside_a_dependent_range():
    ranged = claim("ranged", n=st.integers(1, 3), k=lambda n: st.integers(1, n))(lambda n, k: real(k) <= 2 * n)
    cells = best_constant(ranged, Settings(seconds=0.5), by=["n", "k"]).cells
    assert dict(cells) == pytest.approx({(n, k): k / n / 2 for n in (1, 2, 3) for k in range(1, n + 1)})


def test_only_a_proved_claim_has_an_upper_end():
    (entry,) = (entry for entry in select(["theorem-4:logarithm"]).claims if entry.id == "theorem-4:logarithm")
    proved = best_constant(entry.claim, Settings(seconds=0.3))
    assert (proved.verdict, proved.upper, proved.tightness.ratio <= 1) == ("proved", 1, True)
    assert best_constant(claim("false", x=reals(0, 2))(lambda x: x <= 1), Settings(seconds=0.2)).upper is None


def run_constants(*arguments):
    return CliRunner().invoke(command, [*map(str, arguments), "--time", "0.4", "--jobs", "1"])


def test_no_factor_is_offered_where_the_right_side_vanishes():
    output = run_constants("lemma-1:k-zero").output
    assert "no factor mends it" in output
    assert "times what it is" not in output


def test_the_command_leads_with_the_named_claim_and_writes_its_cells(tmp_path):
    plot, document = tmp_path / "slack.svg", tmp_path / "slack.json"
    result = run_constants("corollary-C.1", "--by", "n,k", "--plot", plot, "--json", document)
    first = json.loads(document.read_text())["claims"][0]
    assert (result.exit_code, first["id"], list(first["cells"][0]["at"])) == (0, "corollary-C.1", ["n", "k"])
    assert "<svg" in plot.read_text()


@pytest.mark.parametrize(("name", "message"), [("j", "no selected claim has an argument"), ("S", "not an integer")])
def test_a_name_that_is_no_integer_argument_is_refused(name, message):
    result = run_constants("lemma-1:sharper", "--by", name)
    assert (result.exit_code, message in result.output) == (2, True)
