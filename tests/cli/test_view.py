"""What `gridgen run` writes for ParaView."""

from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from outputs import sidecar_data
from program import CUBE, DATA, report, save


@pytest.mark.parametrize("hand", [1, -1])
@pytest.mark.parametrize("box", [[], ["--size", "3,4,5"]], ids=["cell", "box"])
def test_view_holds_the_grid_the_right_way_out(hand, box):
    cell = {"vectors": [[6 * hand, 0, 0], [2, 7, 0], [1, -3, 5]]}
    save("f.json", CUBE | {"cell": cell})
    report("run", "f.json", "--shape", "4,5,6", "--origin", "1,2,3", *box)
    with h5py.File("f.h5") as file:
        points = file["view/xyz_a"][...] + file["view/xyz_bc"][...]
        exact = (points - file["origin"][...]) @ np.linalg.inv(file["step"][...])
        index = np.rint(exact).astype(int)
        assert np.abs(exact - index).max() < 1e-4
        assert len(np.unique(index.reshape(-1, 3), axis=0)) == (120 if box else 210)
        wrapped = tuple(np.moveaxis(index % (4, 5, 6), -1, 0))
        assert np.array_equal(file["view/distance"], file["distance"][...][wrapped])
    fastest_first = [points[0, 0, 1], points[0, 1, 0], points[1, 0, 0]] - points[0, 0, 0]
    assert np.linalg.det(fastest_first) > 0


def test_sidecar_names_real_datasets_of_an_awkward_file():
    report("run", DATA / "MOF-74.json", "--shape", 3, "-o", "a&b <c>: é.h5")
    sidecar = ElementTree.parse("a&b <c>: é.xmf2")
    assert [grid.get("Name") for grid in sidecar.iter("Grid")] == ["field", "atoms", "cell"]
    assert len(sidecar.findall(".//DataItem[@Format='HDF']")) == 6
    assert "/view/distance" in sidecar_data("a&b <c>: é.xmf2")


def test_no_view():
    report("run", save("cube.json", CUBE), "--no-view")
    with h5py.File("cube.h5") as file:
        assert "view" not in file and not Path("cube.xmf2").exists()
