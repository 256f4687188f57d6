"""One matrix a file, and the files that are recognised but not read."""

import json
from fractions import Fraction

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from click.testing import CliRunner

from lticheck import InputError
from lticheck.analysis.entries import exact_matrix
from lticheck.analysis.plant import Choices, read_plant
from lticheck.analysis.tables import table
from lticheck.cli import main
from lticheck.exact.matrix import from_exact

A, B = [[0, 1], [-2, Fraction(-1, 2)]], [[0], [Fraction(3, 2)]]
CLEAN = {"A.csv": "0,1\n-2,-0.5\n", "B.csv": "0\n1.5\n"}
MARKET = "%%MatrixMarket matrix array real general\n"


@pytest.fixture
def read(tmp_path):
    def read(files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        plant = read_plant([tmp_path / name for name in files], Choices())
        return {role: from_exact(exact_matrix(X)).tolist() for role, X in plant.matrices.items()}

    return read


WRITERS = {
    "csv": lambda path, X: np.savetxt(path, X, delimiter=","),
    "txt": lambda path, X: np.savetxt(path, X.squeeze(), header="saved in 2024"),
    "npy": lambda path, X: np.save(path, X.squeeze()),
    "mtx": scipy.io.mmwrite,
    "sparse.mtx": lambda path, X: scipy.io.mmwrite(path, scipy.sparse.coo_array(X)),
}


@pytest.mark.parametrize("prefix", ["", "rig_"])
@pytest.mark.parametrize("kind", WRITERS)
def test_the_command_takes_a_file_for_each_matrix_in_any_order(tmp_path, kind, prefix):
    matrices = {"C": [[1, 0, 0]], "B": [[0], [1], [0]], "A": [[0, 1, 0], [-2, -0.5, 0], [0, 0, -1]]}
    paths = [str(tmp_path / f"{prefix}{name}.{kind[-3:]}") for name in matrices]
    for path, X in zip(paths, matrices.values(), strict=True):
        WRITERS[kind](path, np.array(X, float))
    run = CliRunner().invoke(main, ["analyze", *paths, "--time", "inf", "--json", str(tmp_path / "out.json")])
    assert run.exit_code == 0, run.output
    document = json.loads((tmp_path / "out.json").read_text())
    assert [document[key] for key in ("rank", "observable_rank", "hidden_modes")] == [2, 2, [[-1, 0]]]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("\ufeff0,1\r\n-2,-0.5\r\n", "\ufeff0\r\n1.5\r\n"),
        ("sep=;\n0;1\n-2;-0,5\n", "0\n1,5\n"),
        ("0,00\t1,00\n-2,00\t-0,50\n", "0;1,5"),
        ('"0", "1",\n"−2", "-5E-1",\n,,\n', "0,1.5"),
        ("Rig 2, linearised\n\n,x1,x2\nx1,0,1\nx2,-2,-1/2\n", "u\n0\n1.5\n"),
        (",0,1\n0,0,1\n1,-2,-0.5\n", ",0\n0,0\n1,1.5\n"),
        ('"","V1","V2"\n"1",0,1\n"2",-2,-0.5\n', '"","V1"\n"1",0\n"2",1.5\n'),
        (",,\n,0,1\n,-2,-0.5\n", ",Input matrix\n0,\n1.5,\n"),
        ("% states\n   0.0e+00   1.0e+00\n  -2.0e+00  -5.0e-01\n", "\t0\n\t1.5\n"),
    ],
)
def test_a_table_as_people_save_it_is_the_clean_one(read, a, b):
    assert read({"A.csv": a, "B.csv": b}) == {"A": A, "B": B}


def test_text_is_read_as_printed(read):
    assert read({"A.txt": "0.1", "B.mtx": f"{MARKET}1 1\n0.3\n"}) == {
        "A": [[Fraction(1, 10)]],
        "B": [[Fraction(3, 10)]],
    }


def test_commas_part_integers_unless_another_file_has_semicolons(read):
    assert read(CLEAN | {"B.csv": "0,5\n1,5\n"})["B"] == [[0, 5], [1, 5]]
    with pytest.raises(InputError, match="one number or two"):
        read({"A.csv": "0;1\n-2;0\n", "B.csv": "0,5\n1,5\n"})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"A.csv": "0,1\n-2,\n"}, "row 2, column 2 is ''"),
        ({"A.csv": "0,1\n-2\t\n3,4\n"}, "must be square"),
        ({"A.csv": "0,1\n0,1\n-2,-0.5\n"}, "header or an index of numbers"),
        ({"A.csv": "0;1,250\n-2;0\n"}, "is '1,250'"),
        ({"A.csv": "0,1;\n1,0;\n"}, "must be square"),
        ({"B.csv": "0,05\n1,25\n"}, "one number or two"),
        ({"B.csv": "u1,u2\n0,\n1.5,\n"}, "B.csv: its column 2 is empty"),
        ({"B.csv": "u1,u2\n,0\n,1.5\n"}, "B.csv: its column 1 is empty"),
        ({"B.csv": "0,,1\n1.5,,0\n"}, "B.csv: its column 2 is empty"),
        ({"B.csv": ";u1;u2\nx1;0;\nx2;1,5;\n"}, "B.csv: its column 3 is empty"),
        ({"B.csv": "input\n"}, "no numbers"),
        ({"B.csv": "0\n1.5\n".encode("utf-16")}, "not UTF-8 text"),
        ({"C.csv": "#N/A,1\n1,0\n"}, "C in row 1, column 1 is '#N/A'"),
        ({"C.csv": "1,0,0\n"}, "needs a column for each"),
        ({"H.csv": "1\n" * 10**5}, "past the limit"),
        ({"A.txt": "1"}, "gives A too"),
        ({"H.mtx": f"{MARKET}2 1\n0,5\n1\n"}, "'0,5' is not one real entry"),
        ({"H.mtx": f"{MARKET}2 1\n1.0D+03\n1\n"}, "is not one real entry"),
        ({"H.mtx": f"{MARKET}2 1\n1\n"}, "cut short"),
        ({"H.mtx": f"{MARKET}2 1000000000\n1\n"}, "past the limit"),
        ({"H.npy": b"\x93NUMPY"}, "cut short"),
        ({"H.xlsx": "PK"}, "one matrix a file"),
    ],
)
def test_a_bad_file_gets_its_cause(read, files, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN | files)


@pytest.mark.parametrize(
    ("b", "notes"),
    [
        ("0,1,\n1.5,0,\n", ["In the file of B, column 3 is empty, and is left out."]),
        (",0\n,1.5\n", ["In the file of B, column 1 is empty, and is left out."]),
        ("0,0.0\n1.5,-0\n", ["In B, column 2 is all zeros: that input acts on no state."]),
        (",u\nx1,0\nx2,1e-330\n", []),
    ],
)
def test_an_input_with_no_numbers_is_noted(tmp_path, b, notes):
    for name, text in (CLEAN | {"B.csv": b}).items():
        (tmp_path / name).write_text(text)
    assert list(read_plant([tmp_path / name for name in CLEAN], Choices(discrete=False)).assumed) == notes


def test_a_pickled_array_is_never_loaded(tmp_path):
    np.save(tmp_path / "A.npy", np.array(None))
    with pytest.raises(InputError, match="pickled"):
        read_plant(tmp_path / "A.npy", Choices())


def test_files_with_other_names_are_given_roles_or_said_to_have_none(tmp_path):
    paths = [tmp_path / f"{name}.txt" for name in ("drift", "push", "noise")]
    for path in paths:
        path.write_text("1")
    with pytest.raises(InputError, match="only drift, push, noise; name it with --a"):
        read_plant(paths, Choices())
    assert "The file noise has no role." in read_plant(paths, Choices({"A": "drift", "B": "push"})).assumed


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.mat", "# Created by Octave 9.1.0\n# name: A\n# type: scalar\n1\n", "Octave's own.*save -v7"),
        ("A.txt", "# name: A\n# type: diagonal matrix\n# rows: 1\n# columns: 1\n1\n", "Octave's own"),
        ("p.mat", "Octave-1-L\0", "Octave's own"),
        ("p.m", "A = 1; B = 1;\n", "script, which is never executed.*save -v7"),
        ("p.json", '{"A": 1, // gain\n"B": 1}', "line 1 has a comment"),
    ],
)
def test_a_sound_file_of_another_form_is_named_and_not_called_damaged(read, name, content, message):
    with pytest.raises(InputError, match=message) as refusal:
        read({name: content})
    assert "damaged" not in str(refusal.value).rpartition(name)[2]


def test_letters_that_look_like_digits_are_not_taken_for_labels():
    with pytest.raises(InputError, match="mistyped digits"):
        table("O,1\nl,0\n", False)
