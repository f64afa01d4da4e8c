"""`--potential` in the program. tests/unit/test_potential.c holds its values to a plain sum."""

import csv

import h5py
import numpy as np
import pytest
from faults import sweep
from outputs import dataset, files
from program import CUBE, call, refusal, report, save
from pytest import approx
from structures import ATOM_TAGS, cif


def crystal(cell, frac, charges):
    atoms = [
        {"element": "O", "frac": list(place), "charge": charge}
        for place, charge in zip(frac, charges, strict=True)
    ]
    return {"cell": {"vectors": cell.tolist()}, "atoms": atoms}


SALT = crystal(np.eye(3) * 4, [(0, 0, 0), (0.5, 0.5, 0.5)], [1, -1])


def potential_of(framework, *flags):
    report("run", save("a.json", framework), "--potential", *flags)
    with h5py.File("a.h5") as file:
        assert file["potential"].attrs["units"] == "V" and file["potential"].dtype == np.float32
        assert file["potential"].shape == file["distance"].shape
        return file["potential"][...]


@pytest.mark.parametrize("seed", range(3))
def test_any_cell_and_order_of_atoms_give_one_potential(seed, backend):
    random = np.random.default_rng(seed)
    cell = np.diag([7.0, 8, 9]) + random.uniform(-2, 2, (3, 3))
    frac = (np.argwhere(np.ones((2, 2, 2))) + random.uniform(0, 0.5, (8, 3))) / 2
    charges = random.uniform(-2, 2, 8)
    box = ["--size", 9, "--shape", 20, "--origin", "-3,1,2"]
    expected = potential_of(crystal(cell, frac, charges), *box, "--backend", "cpu")

    other = np.array([[1, 2, 0], [0, -1, 0], [3, 1, 1]]) @ (cell * [[2], [1], [1]])
    places = np.vstack([frac, frac + [1, 0, 0]]) @ cell @ np.linalg.inv(other)
    order = random.permutation(16)
    same = crystal(other, places[order], np.tile(charges, 2)[order])
    assert np.abs(potential_of(same, *box, *backend) - expected).max() < 1e-3


def test_threads_change_no_bit():
    alone = potential_of(SALT, "--cells", 3, "--threads", 1)
    assert np.array_equal(potential_of(SALT, "--cells", 3, "--threads", 3), alone)


def test_a_framework_without_charges_is_refused():
    assert "no charges" in refusal("run", save("in/bare.json", CUBE), "--potential")
    assert not files(".").keys() & {"bare.h5", "bare.xmf2"}

    save("in/salt.json", SALT)
    assert call("batch", "in", "-o", "out", "--potential").returncode == 3
    with open("out/summary.csv") as table, h5py.File("out/salt.h5") as file:
        assert [row["status"] for row in csv.DictReader(table)] == ["error", "ok"]
        assert file["potential"][0, 0, 0] == 100 == -file["potential"][10, 10, 10]


def test_without_memory(backend):
    def check_nothing_changed(tried, _):
        assert files(tried.folder) == files("start")

    save("start/a.json", SALT)
    words = ["run", "a.json", "--potential", "--shape", 6, "--threads", 1, "--no-view", *backend]
    sweep(words, "allocation", check_nothing_changed)


def zinc_oxide(*oxygens, zinc=0.4):
    """The oxygens lie 0.16 Å apart, around one site."""
    heights = [0] if len(oxygens) == 1 else [0.008, -0.008]
    rows = [f"O{n} O 0.3 0 {heights[n]} {charge}" for n, charge in enumerate(oxygens)]
    return save("a.cif", cif("\n".join([f"Zn1 Zn 0 0 0 {zinc}", *rows]), ATOM_TAGS + " charge"))


def test_doubled_atoms_share_their_own_charge():
    def volts_and_heat(path):
        found = report("run", path, "--potential", "--guest", "N2", "--shape", 2)
        return dataset("a.h5", "potential")[0, 1, 1], found["adsorption"]["guests"][0]["heat"]

    volts, heat = volts_and_heat(zinc_oxide(-0.4))
    doubled = zinc_oxide(-0.4, -0.4)
    assert volts_and_heat(doubled) == (approx(volts, abs=0.002), approx(heat, abs=0.02))
    assert report("info", doubled, "-o", "written.cif")["net_charge"] == approx(0)
    assert report("info", "written.cif")["net_charge"] == approx(0)
    report("info", doubled, "-o", "written.json")
    assert report("info", "written.json")["net_charge"] == approx(0)
    assert report("info", doubled, "--disorder", "all")["net_charge"] == approx(-0.4)


@pytest.mark.parametrize("flags", [["--potential"], ["--guest", "N2"]])
def test_charges_that_count_both_doubled_atoms_are_refused(flags):
    path = zinc_oxide(-0.2, -0.2)
    message = refusal("run", path, "--shape", 2, *flags)
    assert "overlapping atoms" in message and "O1 (atom 3" in message
    assert "overlapping atoms" in report("info", path)["warnings"][-1]
    assert report("run", path, "--shape", 2, *flags, "--disorder", "all")["atoms"] == 3


def test_an_overlap_elsewhere_leaves_a_weighted_atom_its_charge():
    atoms = [
        {"element": "Zn", "frac": [0, 0, 0], "charge": 0.4, "energy_weight": 0.5},
        {"element": "O", "frac": [0.2, 0, 0], "charge": -0.4},
        *({"element": "C", "frac": [0.5, 0.5, z], "charge": 0} for z in (0.5, 0.57)),
    ]
    found = report("info", save("a.json", {"cell": dict.fromkeys("abc", 10), "atoms": atoms}))
    assert (found["overlaps"], found["net_charge"]) == (2, approx(0))


def test_a_net_charge_names_the_doubled_atoms():
    message = refusal("adsorption", zinc_oxide(-0.4, -0.4, zinc=2), "--guest", "N2")
    assert "+1.6 e" in message and "overlapping atoms: O0" in message
