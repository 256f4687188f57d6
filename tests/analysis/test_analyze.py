import json
import math
import os
import subprocess
import sys
import time
from contextlib import closing
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
import scipy.signal
from click.testing import CliRunner
from lticheck.properties.families import X2, integrator

import lticheck
from lticheck import InputError
from lticheck.analysis.worker import Stopped, Worker
from lticheck.cli import main
from lticheck.quantities.gramian_bounds import coupled_bound, horizon_bound

analyze = partial(lticheck.analyze, seconds=math.inf)
HALF = Fraction(1, 2)


def holds(bounds, value, rtol=1e-6):
    """For a float reference, which is itself a little off."""
    lower, upper = map(float, bounds)
    return lower * (1 - 1e-11) <= value <= upper * (1 + 1e-11) and upper - lower <= rtol * value


def verdicts(result):
    return {condition.statement: condition.holds for condition in result.conditions}


def test_the_integrator_has_its_known_values():
    result = analyze(integrator(3, HALF))
    assert (result.rank, result.blocks, result.index, result.unfinished) == (3, [1, 1, 1], 3, {})
    assert holds(result.distance, math.sin(math.pi / 4) / 2)
    assert all(holds(coupling, 0.5) for coupling in result.couplings)
    C = np.hstack([np.linalg.matrix_power(result.A, k) @ result.G for k in range(3)])
    values, vectors = np.linalg.eigh(C @ C.T)
    (gramian,) = result.gramians
    assert holds(gramian.sigma_min, values[0])
    assert abs(gramian.hardest_direction @ vectors[:, 0]) == pytest.approx(1)
    coupled, horizon = result.estimates
    assert holds(coupled.true_value, 1 / values[0])
    assert holds(coupled.bound, 4 * (1 + 4 * (1 + np.linalg.norm(result.A, 2)) ** 2) ** 2)
    assert holds(horizon.bound, 8 + 2 * 8**2 + 6 * 8**3, 1e-5)
    assert result.samples.at_least > 1


def test_the_bound_formulas():
    assert coupled_bound(2, 4, 3) == Fraction(25, 64)
    assert horizon_bound(2, 3) == Fraction(15, 32)


@pytest.mark.parametrize("A", [[[0.5, 0.1], [0, 0.2]], [[0, 1], [-1, 0]]])
def test_the_nearest_system_is_uncontrollable_and_as_near_as_said(A):
    result = analyze(A, [0.1, 0.3])
    near_A, near_G = result.nearest_system()
    assert np.linalg.svdvals(np.hstack([near_G, near_A @ near_G]))[-1] < 1e-14
    change = np.linalg.norm(np.hstack([near_A - result.A, near_G - result.G]), 2)
    assert change == pytest.approx(float(result.nearest.size))
    assert holds(result.distance, change)


def test_a_weak_coupling_beside_a_large_distance_is_flagged():
    found = verdicts(analyze(X2(Fraction(1, 1000))))
    assert found["no coupling is below d"] is False
    assert found["every state is excited directly"] is True


def test_an_uncontrollable_plant_with_dependent_columns():
    result = analyze({"A": np.diag([0.5, 2, 0.25]), "H": [[1, 2], [0, 0], [0, 0]], "B": [3, 0, 0]})
    assert (result.rank, result.blocks, result.index, result.distance) == (1, [1], None, (0, 0))
    assert result.hidden_modes == pytest.approx([2, 0.25])
    assert result.gramians[0].sigma_min == (0, 0)
    assert result.samples.at_least == math.inf
    found = verdicts(result)
    assert (found["H has full column rank"], found["B has full column rank"]) == (False, True)
    assert json.loads(result.to_json())["distance"] == ["0", "0"]


def test_an_explosive_plant_gets_no_horizon_bound():
    assert analyze([[2]], [1]).estimates[-1].bound is None


def test_a_distance_below_the_rounding_level_is_said():
    result = analyze({"A": [[1, 0], [0, 2]], "B": [1, "1e-20"]})
    assert result.below_rounding_level
    assert "d is below the rounding level" in " ".join(repr(result).split())
    assert analyze([[1]], [1]).below_rounding_level is False


def test_a_continuous_plant_meets_no_discrete_formula():
    result = analyze({"A": [[0, 1], [0, 0]], "B": [0, 1]})
    assert holds(result.distance, math.sqrt(3) / 2)
    assert (result.gramians, result.conditions, result.estimates, result.samples) == ([], [], [], None)
    assert "Continuous time is assumed" in repr(result)


@pytest.mark.parametrize(
    ("A", "B", "blocks", "non_explosive"),
    [
        ([[0, 1], [0, 0]], [[0], [1]], [1, 1], True),
        ([[0, 1], [-4, 0]], [[0], [1]], [1, 1], True),
        ([[0, 1], [4, 0]], [[0, 0], [1, 2]], [1, 1], False),
        ([[20, 0], [0, 20]], [[1], [1]], [1], False),
        (np.diag([-1, -2, -3, 0]), [[1, 0], [0, 1], [0, 1], [0, 1]], [2, 1, 1], True),
        # In continuous time the blocks are 2, 1, 1: sampling lets the second input reach further.
        ([[-1, 0, 0, 0], [1, -2, 0, 0], [0, 1, -3, 0], [0, 0, 1, -4]], [[1, 0], [0, 1], [0, 0], [0, 0]], None, True),
    ],
)
def test_sampling_matches_scipy(A, B, blocks, non_explosive):
    result = analyze({"A": A, "B": B}, sample_time=0.1)
    n = len(A)
    Ad, Bd, *_ = scipy.signal.cont2discrete((np.array(A, float), np.array(B, float), np.eye(n), 0), 0.1)
    assert np.allclose(result.A, Ad, rtol=1e-12, atol=1e-15)
    assert np.allclose(result.G, Bd, rtol=1e-12, atol=1e-15)
    assert result.blocks == (blocks or [2, 2])
    assert verdicts(result)["the spectral radius of A is at most 1"] is non_explosive
    if result.controllable:
        assert float(result.distance.upper) == pytest.approx(float(analyze(Ad, Bd).distance.upper), rel=1e-5)


@pytest.mark.parametrize("step", [1000, "1e50"])
def test_a_sample_time_that_overflows_is_refused(step):
    with pytest.raises(InputError, match="shorter sample time"):
        analyze({"A": 1, "B": 1}, sample_time=step)


def test_a_descriptor_matrix_is_applied_exactly_or_refused():
    source = {"A": [[1, 0], [0, 3]], "B": [1, 1]}
    assert analyze(source).rank == 2
    assert analyze(source | {"E": [["0.1", 0], [0, "0.3"]]}).rank == 1
    with pytest.raises(InputError, match="E is singular"):
        analyze(source | {"E": [[1, 2], [2, 4]]})


@pytest.mark.parametrize(
    "option", [{"rtol": 0}, {"seconds": math.nan}, {"delta": 0.5}, {"sample_time": "-1"}, {"names": {"D": "x"}}]
)
def test_bad_options(option):
    with pytest.raises(InputError, match="must"):
        analyze([[1]], [1], **option)


@pytest.mark.thorough
def test_the_simulated_figure_comes_on_request():
    assert analyze([[HALF]], [1]).samples.simulated is None
    samples = analyze([[HALF]], [1], simulate=True).samples
    assert samples.at_least < int(samples.simulated.split()[0]) < 400


def test_names_stay_text():
    name = "<b>\x1b[2J"
    result = analyze({name: [[1]], "B": [1]}, names={"A": name})
    assert "\x1b" not in repr(result) + result._repr_html_()
    assert "&lt;b&gt;" in result._repr_html_()


@pytest.mark.thorough
def test_a_part_that_overruns_is_stopped_and_the_next_still_runs():
    with closing(Worker()) as worker:
        found = []
        with pytest.raises(Stopped, match="time ran out"):
            found.extend(worker.run(partial(map, time.sleep), [0, 60], 0.3))
        assert found == [None]
        with pytest.raises(Stopped, match="died"):
            list(worker.run(partial(map, os._exit), [1], 30))
        assert list(worker.run(reversed, [1, 2], 30)) == [2, 1]


def test_a_part_out_of_time_is_named_and_the_others_are_kept(monkeypatch):
    def too_slow(model):
        raise Stopped("its time ran out")

    monkeypatch.setattr("lticheck.analysis.parts.couplings", too_slow)
    result = analyze(integrator(2, HALF))
    assert result.unfinished == {"couplings": "its time ran out"}
    assert [estimate.name for estimate in result.estimates] == ["theorem-5:horizon-n"]
    assert "--time" in repr(result)


@pytest.mark.thorough
def test_the_command_writes_json_and_a_plot(tmp_path):
    (plant := tmp_path / "p.json").write_text('{"A": [[0, 1], [0, 0]], "B": [0, 1], "dt": 0}')
    out, image = tmp_path / "out.json", tmp_path / "p.png"
    run = CliRunner().invoke(main, ["analyze", str(plant), "--json", str(out), "--plot", str(image)])
    assert run.exit_code == 0
    assert "2 of 2: controllable" in run.output
    document = json.loads(out.read_text())
    assert [document[key] for key in ("format", "n", "rank", "blocks", "index")] == [1, 2, 2, [1, 1], 2]
    lower, upper = map(Decimal, document["distance"])
    assert lower**2 < Decimal("0.75") < upper**2
    assert image.read_bytes().startswith(b"\x89PNG")


def test_the_command_refuses_bad_input_and_keeps_the_plant(tmp_path):
    (plant := tmp_path / "p.json").write_text('{"A": 1}')
    for extra, message in (([], "no input matrix"), (["--json", str(plant)], "overwrite")):
        run = CliRunner().invoke(main, ["analyze", str(plant), *extra])
        assert run.exit_code == 2
        assert message in run.output
    assert plant.read_text() == '{"A": 1}'


def test_a_failed_assumption_is_worded_as_a_requirement():
    text = " ".join(repr(analyze([[2]], [1])).split())
    assert "fails: it requires that the spectral radius of A is at most 1. The radius is 2." in text


@pytest.mark.parametrize(("stopped", "status"), [(["structure"], 0), (["distance"], 0), (["structure", "distance"], 1)])
def test_the_exit_status_says_whether_anything_was_found(tmp_path, monkeypatch, stopped, status):
    def too_slow(model, **options):
        raise Stopped("its time ran out")

    for part in stopped:
        monkeypatch.setattr(f"lticheck.analysis.parts.{part}", too_slow)
    (plant := tmp_path / "p.json").write_text('{"A": [[0, 1], [0, 0]], "B": [0, 1], "dt": 0}')
    run = CliRunner().invoke(main, ["analyze", str(plant), "--time", "inf", "--json", str(tmp_path / "out.json")])
    assert run.exit_code == status
    assert list(json.loads((tmp_path / "out.json").read_text())["unfinished"]) == stopped


def test_a_stiff_sampled_plant_keeps_the_digits_of_its_distance():
    # The sampled A is diag(a, b) and the sampled B is about (1/400, 1/600), so d is about |a - b| sin(2θ) / 2.
    result = analyze({"A": [[-400, 0], [0, -600]], "B": [1, 1]}, sample_time=1)
    assert result.unfinished == {}
    assert holds(result.distance, math.exp(-400) * 6 / 13)


@pytest.mark.thorough
def test_an_analysis_loads_none_of_the_papers_claims(tmp_path):
    (plant := tmp_path / "p.json").write_text('{"A": [[0.5]], "H": [1]}')
    script = (
        "import sys, lticheck.cli; lticheck.analyze; "
        "lticheck.cli.main(['analyze', sys.argv[1], '--time', 'inf'], standalone_mode=False); "
        "print([name for name in sys.modules if name.startswith(('lticheck.properties', 'lticheck.symbolic'))])"
    )
    output = subprocess.run([sys.executable, "-c", script, plant], capture_output=True, check=True).stdout
    assert b"theorem-5:coupled" in output
    assert output.splitlines()[-1] == b"['lticheck.properties', 'lticheck.properties.plants']"
