import csv
import json

import pytest
from click.testing import CliRunner
from lticheck.properties import experiments

from lticheck import System
from lticheck.cli import main
from lticheck.executors import WorkerLost
from lticheck.report.figures import image, points_csv
from lticheck.simulation.complexity import SampleComplexity
from lticheck.statistics import sweeps
from lticheck.statistics.growth import fit_growth
from lticheck.statistics.sweeps import Curve, Figure, Series, Sweep

PNG = b"\x89PNG"
SMALL = Figure("small", "Small", [Series("noise", lambda n: System([[0.5]], [[n]], [[1]]), [1, 2, 3, 4], 0.1)])


def test_fits_tell_exponential_from_polynomial_growth():
    exponential, polynomial = (
        fit_growth({n: law(n) for n in range(5, 12)}) for law in (lambda n: 3**n, lambda n: n**2)
    )
    assert (exponential.better, exponential.base) == ("exponential", pytest.approx(3))
    assert (polynomial.better, polynomial.degree) == ("polynomial", pytest.approx(2))
    assert fit_growth({5: 10, 6: 30, 7: 12, 8: 31}).better == "unclear"
    assert fit_growth(dict.fromkeys(range(5, 9), 7)).better == "unclear"
    assert fit_growth({5: 10, 6: 20, 7: 40}) is None


@pytest.mark.thorough
def test_an_interrupted_sweep_resumes_to_the_same_result(tmp_path):
    def sweep(name, trials=20, seed=0):
        return Sweep([SMALL], tmp_path / name, trials=trials, seed=seed)

    run = sweep("resumed").run(jobs=1)
    next(run)
    run.close()
    assert len(list(sweep("resumed").run(jobs=1))) == 3
    assert len(list(sweep("whole").run(jobs=2))) == 4
    assert sweep("resumed").curves(SMALL) == sweep("whole").curves(SMALL)
    assert len(sweep("whole", trials=21).missing) == len(sweep("whole", seed=1).missing) == 4


@pytest.mark.thorough
def test_a_cluster_gives_the_same_points(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path), "silence_logs": 50}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    remote, local = (Sweep([SMALL], tmp_path / name, trials=20, seed=0) for name in ("remote", "local"))
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, scheduler_kwargs=scheduler, **options) as cluster:
        list(remote.run(scheduler=cluster.scheduler_address))
    list(local.run(jobs=1))
    assert len(remote.results) == 4
    assert remote.results == local.results


def test_a_point_out_of_reach_is_shown_as_such():
    missed = SampleComplexity(None, (1001, float("inf")), 64, "not reached within 1,000 samples")
    curves = [Curve(SMALL.series[0], {1: SampleComplexity(5, (4, 6), 99), 2: missed})]
    assert points_csv(curves).splitlines()[2] == 'noise,0.1,2,,1001,inf,64,"not reached within 1,000 samples"'
    assert image(SMALL, curves, 99).startswith(PNG)


@pytest.fixture
def figures(tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "FIGURES", [SMALL])
    return lambda *options: CliRunner().invoke(main, ["figures", "1", "--out", tmp_path, "--trials", "20", *options])


def test_the_command_writes_images_and_tables(figures, tmp_path):
    result = figures("--jobs", "1")
    assert result.exit_code == 0
    assert "not proof" in result.output
    assert (tmp_path / "small.png").read_bytes().startswith(PNG)
    rows = list(csv.DictReader((tmp_path / "small.csv").read_text().splitlines()))
    assert [row["n"] for row in rows] == ["1", "2", "3", "4"]
    assert all(int(row["lower"]) <= int(row["samples"]) <= int(row["upper"]) for row in rows)
    assert (tmp_path / "growth.csv").read_text().splitlines()[1].startswith("small,noise,")
    assert "4 already saved" in figures().output


def test_a_lost_worker_costs_only_its_own_point(figures, tmp_path, monkeypatch):
    def lose_the_first(work, tasks, **_):
        yield tasks[0], WorkerLost("died")
        yield from ((task, work(task)) for task in tasks[1:])

    with monkeypatch.context() as patch:
        patch.setattr(sweeps, "run_tasks", lose_the_first)
        result = figures()
    assert (result.exit_code, len(json.loads((tmp_path / "points.json").read_text())["points"])) == (1, 3)
    assert "run again" in result.output
    assert figures().exit_code == 0


@pytest.mark.parametrize("content", ["", "[]", '{"format": 2}', '{"format": 1, "points": {"a": [0, 1, 2, 3, ""]}}'])
def test_a_foreign_file_is_refused_and_kept(figures, tmp_path, content):
    (tmp_path / "points.json").write_text(content)
    result = figures()
    assert (result.exit_code, (tmp_path / "points.json").read_text()) == (2, content)
    assert "does not hold saved points" in result.output
