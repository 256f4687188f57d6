import json
import math
from fractions import Fraction
from itertools import product

import pytest
from click.testing import CliRunner
from hypothesis import strategies as st

from lticheck import claim, eye, log, norm, psd_leq, real, trace
from lticheck.claims.discovery import bundled
from lticheck.claims.model import Settings
from lticheck.cli.constants import command
from lticheck.report.constants import print_constants
from lticheck.search.audit import power_audit
from lticheck.search.closed_forms import closed_form, trend
from lticheck.search.constants import best_constant, climbed
from lticheck.strategies import matrices, reals

BRIEF = Settings(seconds=1.5)


@pytest.mark.thorough
def test_the_ratio_is_a_lower_bound_that_reaches_the_supremum_for_each_n():
    found = best_constant(claim("trace", A=matrices((1, 3)))(lambda A: trace(A) <= norm(A)), BRIEF)
    assert all(0.99 * n <= ratio <= n for n, ratio in found.tightness.by_n.items())
    assert (list(found.tightness.by_n), found.guess, found.trend) == ([1, 2, 3], "3", "like n^1")


def test_a_conjunction_takes_its_tightest_part():
    both = claim("both", x=reals(0, 1))(lambda x: (x <= 2) & (x <= 4))
    assert best_constant(both, Settings(seconds=0.3)).guess == "1/2"


@pytest.mark.parametrize(
    "body",
    [lambda x, k: x >= 1 or x * x <= 5 * x, lambda x, k: k != 2 or x <= 15, lambda x, k: x <= 15 or k != 2],
)
def test_a_condition_written_with_or_is_not_scaled_with_the_bound(body):
    either = claim("either", x=reals(0, 3), k=st.integers(1, 2), examples=60)(body)
    (part,) = climbed(either, Settings(seconds=0.3)).parts
    assert part.ratio == pytest.approx(0.2, rel=1e-3) and part.is_conditional


def test_inequalities_that_cannot_be_told_apart_give_no_factor(capsys):
    def steps(x, k):
        held = [x <= 1]
        for i in range(k):
            held.append(x**i <= 5)
        return all(held)

    found = best_constant(claim("steps", x=reals(0, 1), k=st.integers(1, 4))(steps), Settings(seconds=0.3))
    print_constants([found], in_full=True)
    said = capsys.readouterr().out
    assert "may be a side condition" in said and "must be at least" not in said


def test_a_known_constant_is_not_spent_on_a_side_condition():
    both = claim("both", x=reals(0, 1), sharp=0.9, examples=60)(lambda x: x <= 1 and x <= 8)
    probes = power_audit(both, Settings(seconds=0.3)).probes
    assert [probe.tightening.rsplit(" ", 1)[1] for probe in probes] == ["1", "0.125"]


@pytest.mark.parametrize(("sharp", "noticed"), [(0.5, True), (0.9, False)])
def test_the_audit_tightens_a_semidefinite_inequality(sharp, noticed):
    halved = claim("psd", A=matrices(2, max_norm=1), sharp=sharp, examples=60)(lambda A: psd_leq(A.T @ A, 2 * eye(2)))
    assert [probe.refuted for probe in power_audit(halved).probes] == [noticed]


def as_formula(x, y):
    return x <= 1 and x * y == y * x and (y <= 8 if x >= 0 else y <= 1) and x + y <= 100


def as_python(x, y):
    sums = []
    sums.append(x + y)
    return (x <= 1) & (x * y == y * x) & (y <= 8) & (sums[0] <= 100)


@pytest.mark.thorough
@pytest.mark.parametrize(("body", "ratios"), [(as_formula, [1, 0.25, 0, 0.03]), (as_python, [1, 0.25, 0.03])])
def test_each_inequality_has_its_own_ratio(body, ratios):
    found = best_constant(claim("parts", x=reals(0, 1), y=reals(0, 2))(body), Settings(seconds=1))
    assert [part.ratio or 0 for part in found.parts] == pytest.approx(ratios, rel=1e-3)
    assert (found.parts[0].formula, found.parts[-1].formula, found.upper) == ("x <= 1", "x + y <= 100", None)


@pytest.mark.thorough
def test_a_side_condition_does_not_stand_for_a_bound_that_no_example_decides():
    found = climbed(bundled().entries["theorem-3"].claim, Settings(seconds=1))
    assert found.tightness is None and max(part.ratio or 0 for part in found.parts) == 1
    assert found.parts[-1].ratio is None and "log(1 / delta)" in found.parts[-1].formula


def test_a_check_quotes_no_ratio_that_a_side_condition_may_have_set():
    bodies = (lambda x: x <= 4), (lambda x: x <= 1 and x <= 4), (lambda x: x >= 0.5 or x <= 4)
    summaries = [str(claim("c", x=reals(0, 1), examples=60)(body).check()) for body in bodies]
    assert ["largest ratio" in summary for summary in summaries] == [True, False, False]


def test_a_semidefinite_inequality_has_a_ratio_and_not_the_gap_of_zero_matrices():
    ordered = claim("ordered", A=matrices(2))(lambda A: psd_leq(A @ A.T, 5 * norm(A) ** 2 * eye(2)))
    assert best_constant(ordered, Settings(seconds=0.5)).parts[0].ratio == pytest.approx(0.2)


@pytest.mark.thorough
@pytest.mark.parametrize(("id", "power"), [("lemma-1", 1), ("corollary-C.1", 2)])
@pytest.mark.parametrize("seconds", [0.3, 2.5])
def test_each_ratio_by_n_that_is_shown_is_the_true_one(id, power, seconds):
    (part,) = climbed(bundled().entries[id].claim, Settings(seconds=seconds)).parts
    by_n = part.tightness.by_n
    assert by_n == pytest.approx({n: math.exp(power * (1 - n)) for n in by_n}, rel=0.01)
    assert seconds < 1 or (len(by_n) == 6 and part.beyond_one_state.ratio == pytest.approx(math.exp(-power)))


def test_the_audit_tightens_each_part_alone():
    both = claim("both", x=reals(0, 1), examples=200)(lambda x: x <= 1 and x <= 4)
    probes = power_audit(both, Settings(seconds=0.4)).probes
    assert [(probe.tightening[-12:], probe.refuted) for probe in probes][1] == ("part 2, 0.25", True)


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


@pytest.mark.thorough
def test_the_ratio_is_given_for_each_dimension_and_each_rung_of_an_integer():
    growing = claim("growing", A=matrices((1, 3)), k=st.integers(1, 3))(lambda A, k: trace(A) <= k**2 * norm(A))
    found = best_constant(growing, BRIEF, by=["n", "k", "absent"])
    assert (found.by, [cell.at for cell in found.cells]) == (("n", "k"), list(product((1, 2, 3), repeat=2)))
    assert all(0.99 * n / k**2 <= ratio <= n / k**2 for (n, k), ratio in found.cells)


def test_a_cell_is_never_outside_a_dependent_range():
    ranged = claim("ranged", n=st.integers(1, 3), k=lambda n: st.integers(1, n))(lambda n, k: real(k) <= 2 * n)
    cells = best_constant(ranged, Settings(seconds=0.5), by=["n", "k"]).cells
    assert dict(cells) == pytest.approx({(n, k): k / n / 2 for n in (1, 2, 3) for k in range(1, n + 1)})


@pytest.mark.thorough
def test_only_a_proved_claim_has_an_upper_end():
    proved = best_constant(bundled().entries["lemma-E.1"].claim, Settings(seconds=0.3))
    assert (proved.verdict, proved.upper, proved.tightness.ratio <= 1) == ("proved", 1, True)
    assert best_constant(claim("false", x=reals(0, 2))(lambda x: x <= 1), Settings(seconds=0.2)).upper is None


def run_constants(*arguments):
    return CliRunner().invoke(command, [*map(str, arguments), "--time", "0.4", "--jobs", "1"])


@pytest.mark.thorough
def test_no_factor_is_offered_where_the_right_side_vanishes():
    output = run_constants("lemma-1:k-zero").output
    assert "no factor mends it" in output
    assert "times what it is" not in output


@pytest.mark.thorough
def test_the_command_leads_with_the_named_claim_and_writes_its_cells(tmp_path):
    plot, document = tmp_path / "slack.svg", tmp_path / "slack.json"
    result = run_constants("corollary-C.1", "--by", "n,k", "--plot", plot, "--json", document)
    first = json.loads(document.read_text())["claims"][0]
    assert (result.exit_code, first["id"], list(first["cells"][0]["at"])) == (0, "corollary-C.1", ["n", "k"])
    assert "<svg" in plot.read_text()


@pytest.mark.thorough
@pytest.mark.parametrize(("name", "message"), [("j", "no selected claim has an argument"), ("S", "not an integer")])
def test_a_name_that_is_no_integer_argument_is_refused(name, message):
    result = run_constants("lemma-1:sharper", "--by", name)
    assert (result.exit_code, message in result.output) == (2, True)
