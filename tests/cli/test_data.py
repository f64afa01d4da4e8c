"""The frameworks in data/."""

import numpy as np
import pytest
from program import DATA
from structures import Read


@pytest.mark.parametrize(
    "name, unit, units_per_cell, centre, neighbour, coordination",
    [
        ("IRMOF-1", {"C": 24, "H": 12, "O": 13, "Zn": 4}, 8, "Zn", "O", 4),
        ("HKUST-1", {"C": 18, "H": 6, "Cu": 3, "O": 12}, 16, "Cu", "O", 4),
        ("ZIF-8", {"C": 8, "H": 10, "N": 4, "Zn": 1}, 12, "Zn", "N", 4),
        ("MOF-74", {"C": 8, "H": 2, "Mg": 2, "O": 6}, 3, "Mg", "O", 5),
        ("MFI", {"O": 2, "Si": 1}, 96, "Si", "O", 4),
        ("LTA", {"O": 2, "Si": 1}, 24, "Si", "O", 4),
    ],
)
def test_data_has_the_chemistry_of_its_name(
    name, unit, units_per_cell, centre, neighbour, coordination
):
    read = Read("a.json", (DATA / f"{name}.json").read_bytes())
    assert read.formula == "".join(f"{element}{n * units_per_cell}" for element, n in unit.items())
    assert read.report["name"] == name and read.framework["source"] and not read.warnings

    elements = np.array(read.elements)
    shifts = np.array(list(np.ndindex(3, 3, 3))) - 1
    images = (read.frac[elements == neighbour][:, None] + shifts).reshape(-1, 3)
    distance = np.linalg.norm((read.frac[elements == centre][:, None] - images) @ read.cell, axis=2)
    assert ((distance < 2.3).sum(axis=1) == coordination).all() and distance.min() > 1.5
