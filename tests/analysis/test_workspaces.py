"""Workspaces as people save them: with filters, sampled copies, poles and objects beside the plant."""

import math
from pathlib import Path

import control
import numpy as np
import pytest
import scipy.io

import lticheck
from lticheck import InputError

A = np.array([[0, 1, 0], [-2, -0.5, 0], [0, 0, -1]])
B = np.array([[0.0], [1], [0]])
I = np.eye(3)
Ad, Bd = I + A / 8, B / 8
EMPTY = np.zeros((0, 0))


def analyze(source, discrete=None, sample_time=None, **names):
    return lticheck.analyze(source, seconds=math.inf, discrete=discrete, sample_time=sample_time, names=names)


@pytest.fixture
def workspace(tmp_path):
    def save(**variables):
        scipy.io.savemat(tmp_path / "w.mat", variables)
        return tmp_path / "w.mat"

    return save


@pytest.mark.parametrize(
    "others",
    [
        {"H": I, "Q": I, "R": I},
        {"H": I, "R_meas": 0.1},
        {"H": I, "W": I},
        {"H": [[1, 0, 1]]},
        {"H": I[1:]},
    ],
)
def test_a_possible_measurement_matrix_needs_a_role(workspace, others):
    path = workspace(A=A, B=B, **others)
    with pytest.raises(InputError, match=r"measurement matrix.*--c H.*--h H.*--h none"):
        analyze(path)
    measured = analyze(path, C="H")
    assert (measured.rank, measured.observable_rank, measured.time) == (2, 3, "continuous")
    assert analyze(path, H="none").rank == 2


def test_a_noise_matrix_in_the_documented_form_needs_no_option(workspace):
    assert analyze(workspace(A=A, B=B, H=I, C=I, D=0 * I, x0=B, name="rig")).rank == 3
    assert analyze(workspace(A=A, H=B, Q=I, R=1)).rank == 2
    assert analyze(workspace(A=A, B=B, H=I, Q=I), H="H").rank == 3


@pytest.mark.parametrize(
    ("others", "options"),
    [
        ({"Ad": Ad, "Bd": Bd}, "--a Ad --b Bd"),
        ({"A_disc": Ad, "B_disc": Bd}, "--a A_disc --b B_disc"),
        ({"Phi": Ad, "Gamma": Bd}, "--a Phi"),
        ({"sampled": {"A": Ad, "B": Bd}}, "--a sampled.A"),
    ],
)
def test_a_sample_time_beside_a_sampled_copy_settles_nothing(workspace, others, options):
    path = workspace(A=A, B=B, Ts=0.125, **others)
    with pytest.raises(InputError, match=f"{options}.*--continuous.*--discrete"):
        analyze(path)
    assert analyze(path, discrete=False).hidden_modes == [-1]
    assert analyze(path, sample_time=0.125).time == "sampled"


def test_a_discrete_plant_beside_other_matrices_stays_discrete(workspace):
    assert analyze(workspace(A=Ad, B=Bd, Ts=0.125, Ac=A, Bc=B, Acl=A, Q=I)).time == "discrete"
    models = workspace(one={"A": Ad, "B": Bd, "Ts": 1}, two={"A": A, "B": B, "Ts": 0})
    assert [analyze(models, A=name).time for name in ("one", "two")] == ["discrete", "continuous"]


@pytest.mark.parametrize("variables", [{"Ac": A, "Bc": B, "Ts": 0.1}, {"A": A, "B": B, "dt": 0.001, "Ts": 0}])
def test_conflicting_signs_of_the_kind_of_time_need_an_option(workspace, variables):
    with pytest.raises(InputError, match="--continuous"):
        analyze(workspace(**variables))


@pytest.mark.parametrize("step", [{}, {"Ts": 0.125}])
def test_a_lone_sampled_pair_is_found_and_discrete(workspace, step):
    result = analyze(workspace(Ad=Ad, Bd=Bd, C=I, **step))
    assert (result.variables, result.time, result.rank) == ({"A": "Ad", "B": "Bd", "C": "C"}, "discrete", 2)


@pytest.mark.parametrize("others", [{"Bd": Bd}, {}])
def test_a_sampled_state_matrix_does_not_take_the_continuous_input(workspace, others):
    with pytest.raises(InputError, match="may not go with Ad; add --b B"):
        analyze(workspace(A=A, B=B, Ad=Ad, **others), A="Ad")


@pytest.mark.parametrize(
    "others",
    [{"E": [[-1 + 1j], [-1 - 1j], [-1]]}, {"E": B}, {"e": 2.7}, {"E": 1j * I}, {"E": 0 * I}, {"V": I, "E": -I}],
)
def test_an_e_that_may_be_no_descriptor_matrix_can_be_left_out(workspace, others):
    path = workspace(A=A, B=B, **others)
    with pytest.raises(InputError, match="--e none"):
        analyze(path)
    assert analyze(path, E="none").hidden_modes == [-1]


def test_one_message_holds_every_open_question(workspace):
    with pytest.raises(InputError, match=r"--c H.*--e none.*--continuous"):
        analyze(workspace(A=A, B=B, H=I, R=I, E=B, Ad=Ad, Ts=0.125))


def test_a_c_that_is_no_output_matrix_is_left_out_with_a_note(workspace):
    path = workspace(A=A, B=B, C=0.5)
    result = analyze(path)
    assert (result.rank, result.observable_rank) == (2, None)
    assert "Observability is left out: C is 1x1" in result.assumed[0]
    with pytest.raises(InputError, match="needs a column for each"):
        analyze(path, C="C")


def test_scalar_parameters_are_not_taken_for_the_plant(workspace):
    with pytest.raises(InputError, match=r"A could be a, rig\.A"):
        analyze(workspace(a=2, b=3, rig={"A": A, "B": B}))


def struct(*elements):
    array = np.empty((1, len(elements)), [(name, object) for name in elements[0]])
    array[0] = [tuple(element.values()) for element in elements]
    return array


def ss(a, b, Ts=0.0, e=EMPTY, delays=EMPTY, classname="ss"):
    """With the properties that MATLAB's Control System Toolbox saves."""
    data = {"a": a, "b": b, "c": I[:1], "e": e, "Ts": np.array([[Ts]]), "Delay": struct({"Internal": delays})}
    opaque = pytest.importorskip("matio.utils.matclass").MatlabOpaque
    return opaque({"Data_": opaque(data, "ltipack.ssdata")}, classname)


@pytest.fixture(params=["v7", "v7.3"])
def objects(request, tmp_path):
    def save(**variables):
        pytest.importorskip("matio").save_to_mat(tmp_path / "o.mat", variables, version=request.param)
        return tmp_path / "o.mat"

    return save


def test_a_saved_ss_object_is_read_without_its_neighbours(objects):
    result = analyze(objects(sys=ss(A, B), H=I, E=B, Ts=np.array([[0.1]])))
    assert (result.rank, result.observable_rank, result.time, result.hidden_modes) == (2, 2, "continuous", [-1])
    assert analyze(objects(data=struct({"sys": ss(A, B, e=2 * I)}))).hidden_modes == [-0.5]


def test_two_ss_objects_need_a_choice(objects):
    path = objects(sys=ss(A, B), sysd=ss(Ad, Bd, 0.125))
    with pytest.raises(InputError, match=r"sys\.A, sysd\.A; pick one"):
        analyze(path)
    assert analyze(path, A="sysd").hidden_modes == [0.875]


@pytest.mark.parametrize("options", [{"classname": "tf"}, {"delays": np.ones((1, 1))}])
def test_another_model_object_gets_the_command_that_unpacks_it(objects, options):
    with pytest.raises(InputError, match=r"sys is a MATLAB .* object.*dssdata"):
        analyze(objects(sys=ss(A, B, **options)))
    assert analyze(objects(A=A, B=B, sys=ss(A, B, **options))).rank == 2


@pytest.mark.parametrize("options", [{"classname": "tf"}, {"delays": np.ones((1, 1))}, {}])
def test_scalars_beside_a_model_object_need_a_choice(objects, options):
    path = objects(A=np.array([[-2.0]]), B=np.array([[3.0]]), G=ss(A, B, **options))
    with pytest.raises(InputError, match=r"parameter of G. Which is the plant|A could be A, G\.A"):
        analyze(path)
    assert analyze(path, A="A").n == 1


@pytest.mark.parametrize("G", [control.tf([1], [1, 2, 3]), control.ss(A, B, I, 0), {"A": -1, "B": 1}])
def test_scalars_beside_a_model_in_python_need_a_choice(G):
    with pytest.raises(InputError, match="--a A"):
        analyze({"A": -2, "B": 3, "G": G})
    assert analyze({"A": -2, "B": 3, "G": G}, A="A").n == analyze({"A": -2, "B": 3}).n == 1


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_a_stored_workspace_is_read_with_no_library_to_write_one(version):
    """mat-io wrote these files, from the matrices above."""
    path = Path(__file__).with_name("stored") / f"workspace-{version}.mat"
    with pytest.raises(InputError, match="pick one"):
        analyze(path)
    modes = {"sys": [-1], "data.sampled": [0.875], "rig(2).A": [-2], "sparse.A": [-3]}
    assert {name: analyze(path, A=name).hidden_modes for name in modes} == modes
    with pytest.raises(InputError, match="G is a MATLAB tf object"):
        analyze(path, A="G")


def test_a_struct_array_gives_each_of_its_plants(objects):
    path = objects(rig=struct({"A": A, "B": B}, {"A": 2 * A, "B": B}))
    assert analyze(path, A="rig(2).A").hidden_modes == [-2]


def test_a_version_4_file_and_a_long_log_are_no_obstacle(tmp_path):
    scipy.io.savemat(tmp_path / "w.mat", {"A": A, "log": np.ones((5000, 1)), "B": B}, format="4")
    assert analyze(tmp_path / "w.mat").rank == 2
