"""Nothing in a MATLAB file of version 7.3 makes lticheck read another file."""

import h5py
import numpy as np
import pytest

from lticheck import InputError
from lticheck.analysis.plant import Choices, read_plant

HEADER = b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM"
OUTSIDE = np.full((2, 2), 7.0)


def classed(node, kind="double"):
    node.attrs["MATLAB_class"] = np.bytes_(kind)
    return node


def own(group, name, other):
    classed(group.create_dataset(name, data=np.eye(2)))


def external_link(group, name, other):
    group[name] = h5py.ExternalLink(other, "/X")


def soft_link_through_an_external_one(group, name, other):
    group.file["#hidden#"] = h5py.ExternalLink(other, "/")
    group[name] = h5py.SoftLink("/#hidden#/X")


def virtual_dataset(group, name, other):
    layout = h5py.VirtualLayout((2, 2), float)
    layout[:] = h5py.VirtualSource(other, "X", (2, 2))
    classed(group.create_virtual_dataset(name, layout))


def external_storage(group, name, other):
    OUTSIDE.tofile(raw := f"{other}.raw")
    classed(group.create_dataset(name, (2, 2), float, external=[(raw, 0, OUTSIDE.nbytes)]))


def at_the_top(file, make, other):
    make(file, "A", other)


def in_a_struct(file, make, other):
    make(classed(file.create_group("rig"), "struct"), "A", other)


def in_a_sparse_matrix(file, make, other):
    sparse = classed(file.create_group("A"))
    sparse.attrs["MATLAB_sparse"] = 2
    sparse["jc"], sparse["ir"] = [0, 2, 4], [0, 1, 0, 1]
    make(sparse, "data", other)


def behind_a_reference(file, make, other):
    make(file.create_group("#refs#"), "a", other)
    fields = classed(file.create_group("rig"), "struct")
    fields.create_dataset("A", data=[[file["#refs#/a"].ref]], dtype=h5py.ref_dtype)


@pytest.fixture
def read(tmp_path):
    with h5py.File(other := str(tmp_path / "other.h5"), "w") as file:
        classed(file.create_dataset("X", data=OUTSIDE))

    def read(place, make):
        with h5py.File(path := tmp_path / "plant.mat", "w", userblock_size=512) as file:
            own(file, "B", other)
            place(file, make, other)
        with path.open("r+b") as file:
            file.write(HEADER)
        return read_plant(path, Choices())

    return read


@pytest.mark.parametrize("place", [at_the_top, in_a_struct, behind_a_reference])
def test_a_matrix_that_is_in_the_file_is_read(read, place):
    assert read(place, own).matrices["A"].tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("place", [at_the_top, in_a_struct, in_a_sparse_matrix])
@pytest.mark.parametrize("make", [external_link, soft_link_through_an_external_one, virtual_dataset, external_storage])
def test_a_matrix_that_is_elsewhere_is_refused(read, place, make):
    with pytest.raises(InputError, match="follows nothing that may lead out of the file"):
        read(place, make)


@pytest.mark.parametrize("make", [virtual_dataset, external_storage])
def test_a_reference_leads_nowhere_else(read, make):
    with pytest.raises(InputError, match="follows nothing that may lead out of the file"):
        read(behind_a_reference, make)


def test_a_path_cannot_stand_for_a_reference(read):
    def by_path(file, make, other):
        make(file, "#hidden#", other)
        classed(file.create_group("rig"), "struct")["A"] = [["/#hidden#"]]

    with pytest.raises(InputError, match="holds no references"):
        read(by_path, external_link)
