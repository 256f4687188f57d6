import json
from fractions import Fraction

import control
import numpy as np
import pytest
import scipy.io
import scipy.signal
import scipy.sparse

from lticheck import InputError, System
from lticheck.analysis.entries import exact_matrix
from lticheck.analysis.plant import Choices, read_plant
from lticheck.exact.matrix import from_exact

A = [[0, 200, 0], [0, 0, 200], [1, 2, 3]]
B = [[0, 1], [0, 0], [200, 0]]


def read(source, discrete=None, sample_time=None, **names):
    return read_plant(source, Choices(names, discrete, sample_time))


def entries(plant):
    return {role: from_exact(exact_matrix(X)).tolist() for role, X in plant.matrices.items()}


def save_v73(path, variables):
    matio = pytest.importorskip("matio")

    def stored(value):
        if not isinstance(value, dict):
            return value if scipy.sparse.issparse(value) else np.atleast_2d(value)
        struct = np.empty((1, 1), [(name, object) for name in value])
        struct[0, 0] = tuple(map(stored, value.values()))
        return struct

    matio.save_to_mat(path, {name: stored(value) for name, value in variables.items()}, version="v7.3")


def save_json(path, variables):
    path.write_text(json.dumps(variables, default=np.ndarray.tolist))


WRITERS = {
    "v5.mat": scipy.io.savemat,
    "v7.MAT": lambda path, variables: scipy.io.savemat(path, variables, do_compression=True, appendmat=False),
    "v73.mat": save_v73,
    "p.json": save_json,
    "p.npz": lambda path, variables: np.savez(path, **variables),
}


@pytest.fixture
def saved(tmp_path):
    def save(name, **variables):
        WRITERS[name](tmp_path / name, variables)
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
def test_every_format_and_type_gives_the_same_plant(saved, name, dtype):
    assert entries(read(saved(name, a=np.array(A, dtype), B=np.array(B, dtype), K=np.ones((1, 3))))) == {"A": A, "B": B}


@pytest.mark.parametrize("name", ["v5.mat", "v7.MAT", "v73.mat"])
def test_sparse_matrices_inside_a_struct(saved, name):
    model = {
        "A": scipy.sparse.csc_array(np.array(A, float)),
        "B": scipy.sparse.csc_array(np.array(B, float)),
        "Ts": 0.1,
    }
    plant = read(saved(name, data={"model": model}))
    assert entries(plant) == {"A": A, "B": B}
    assert (plant.names["A"], plant.discrete, plant.assumed) == ("data.model.A", True, ())


@pytest.mark.parametrize("name", ["v5.mat", "v73.mat", "p.json"])
def test_two_models_need_a_choice(saved, name):
    path = saved(name, one={"A": [[1]], "B": [[2]]}, two={"A": [[3]], "B": [[4]]})
    with pytest.raises(InputError, match=r"one\.A, two\.A; pick one"):
        read(path)
    assert entries(read(path, A="two.a")) == {"A": [[3]], "B": [[4]]}


def test_names_can_be_picked_and_the_exact_case_wins():
    source = {"F": A, "G": B, "h": 0.1, "E": B, "b": 1, "B": [1, 2, 3]}
    assert entries(read(source, A="F", H="E")) == {"A": A, "H": B, "B": [[1], [2], [3]]}
    assert "h is left out" in read(source, A="F", H="none", B="G", E="none").assumed[0]
    with pytest.raises(InputError, match="add --h E"):
        read(source, A="F", H="none")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_numbers_are_read_as_printed(tmp_path, encoding):
    text = '{"A": [[0.1, 1e-330], ["1/3", 9007199254740993]], "B": [-0.0, 1.00000000000000000001E2], "E": []}'
    (path := tmp_path / "p.json").write_text(text, encoding)
    assert entries(read(path)) == {
        "A": [[Fraction(1, 10), Fraction(1, 10**330)], [Fraction(1, 3), 2**53 + 1]],
        "B": [[0], [100 + Fraction(1, 10**18)]],
    }


def test_a_flat_array_saved_by_scipy_is_a_column(saved):
    plant = read(saved("v5.mat", A=A, B=np.array([1, 2, 3]), E=np.zeros((0, 0))))
    assert entries(plant) == {"A": A, "B": [[1], [2], [3]]}
    assert "read as a column" in plant.assumed[0]


@pytest.mark.parametrize(
    ("source", "discrete", "assumed"),
    [
        (control.ss(A, B, np.eye(3), 0), False, False),
        (control.ss(A, B, np.eye(3), 0, True), True, False),
        (control.ss(A, B, np.eye(3), 0, None), False, True),
        (scipy.signal.StateSpace(A, B, np.eye(3), np.zeros((3, 2))), False, False),
        (scipy.signal.StateSpace(A, B, np.eye(3), np.zeros((3, 2)), dt=0.1), True, False),
        (System(A, B), True, False),
        ({"A": A, "H": B}, True, True),
        ({"A": A, "B": B}, False, True),
        ({"A": A, "H": B, "dt": 0}, False, False),
        ({"A": A, "B": B, "dt": "1e-350"}, True, False),
        ({"A": A, "B": B, "ts": -1}, True, False),
    ],
)
def test_the_kind_of_time_is_read_or_said_to_be_assumed(source, discrete, assumed):
    plant = read(source)
    assert list(entries(plant).values())[:2] == [A, B]
    assert (plant.discrete, bool(plant.assumed)) == (discrete, assumed)


def test_a_discrete_plant_is_not_sampled_again():
    with pytest.raises(InputError, match="discrete time already"):
        read({"A": A, "B": B, "dt": 1}, sample_time=Fraction(1))


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"F": A, "B": B}, "no matrix A, only .*F.*--a NAME"),
        ({"A": A}, "no input matrix B or H"),
        ({"A": B, "B": B}, "A is 3x2, but .* square"),
        ({"A": A, "B": np.transpose(B)}, "B is 2x3.*transpose it"),
        ({"A": [[1, np.nan], [0, 1]], "B": [[1], [1]]}, "A in row 1, column 2 is NaN"),
        ({"A": [[1]], "B": [[-np.inf]]}, "B in row 1, column 1 is .*inf"),
        ({"A": A, "B": B, "dt": -2}, "dt must be 0 or a sample time"),
        ({"A": A, "B": np.ones((3, 2, 2))}, "3 dimensions|is a list"),
    ],
)
def test_bad_variables_are_named(saved, name, variables, message):
    with pytest.raises(InputError, match=message):
        read(saved(name, **variables))


@pytest.mark.parametrize("name", ["v5.mat", "v73.mat", "p.npz"])
def test_a_complex_matrix_is_refused(saved, name):
    with pytest.raises(InputError, match="A is complex"):
        read(saved(name, A=[[1j]], B=[[1]]))


@pytest.mark.parametrize("name", ["v5.mat", "v73.mat"])
def test_too_many_states_are_refused_before_loading(saved, name):
    with pytest.raises(InputError, match="100,000 states"):
        read(saved(name, A=scipy.sparse.eye_array(10**5, format="csc"), B=[[1]]))


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("lost", [3, 30, 200])
def test_a_cut_file_is_refused(saved, name, lost):
    path = saved(name, A=A, B=B, C=np.random.default_rng(0).random((20, 3)))
    path.write_bytes(path.read_bytes()[:-lost])
    with pytest.raises(InputError, match="cut short"):
        read(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"A": [[1, 2], [3]], "B": [1, 1]}', "row 2 of A has 1 entries"),
        ('{"A": [[null]], "B": [1]}', "is null"),
        ('{"A": [["0,5"]], "B": [1]}', "is '0,5'"),
        ('{"A": [[1e999999999]], "B": [1]}', "row 1, column 1"),
        ('{"A": 1, "B": 1, "A": 2}', "appears 2 times"),
        ("[1, 2]", "one JSON object"),
        ("", "empty"),
    ],
)
def test_bad_json(tmp_path, text, message):
    (path := tmp_path / "p.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read(path)


def test_a_pickle_is_never_loaded(saved):
    with pytest.raises(InputError, match="pickled"):
        read(saved("p.npz", A=scipy.sparse.eye_array(2), B=[1, 1]))
