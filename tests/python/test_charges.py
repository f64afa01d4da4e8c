"""Charges from arrays and other packages' objects."""

import pickle

import gridgen
import numpy as np
import pytest

CELL, POSITIONS, NUMBERS = np.diag([8.0, 9, 10]), [[1, 2, 3], [3, 2, 3]], [30, 8]


def test_a_structure_keeps_its_charges():
    structure = gridgen.Structure(CELL, POSITIONS, NUMBERS, charges=[0.7, -0.7])
    for same in (
        structure,
        pickle.loads(pickle.dumps(structure)),
        gridgen.read(structure, radii="uff"),
    ):
        assert same.charges.tolist() == [0.7, -0.7]
    assert gridgen.Structure(CELL, POSITIONS, NUMBERS, charges=[0, 0]).charges is None
    odd = gridgen.Structure(CELL, POSITIONS, NUMBERS, charges=[np.inf, 99])
    np.testing.assert_array_equal(odd.charges, [np.nan, 99])


def test_charges_of_ase():
    ase = pytest.importorskip("ase")
    from ase.calculators.singlepoint import SinglePointCalculator

    atoms = gridgen.Structure(CELL, POSITIONS, NUMBERS, charges=[2, -2]).to_ase()
    assert atoms.get_initial_charges().tolist() == gridgen.read(atoms).charges.tolist() == [2, -2]
    atoms.calc = SinglePointCalculator(atoms, charges=[0.7, -0.7])
    assert gridgen.read(atoms).charges.tolist() == [0.7, -0.7]
    atoms *= (2, 1, 1)  # the calculator's no longer fit
    assert gridgen.read(atoms).charges.tolist() == [2, -2, 2, -2]

    bare = ase.Atoms(NUMBERS, POSITIONS, cell=CELL, pbc=True)
    bare.new_array("charge", np.array(["high", "low"]))
    assert gridgen.read(bare).charges is None
    bare.new_array("spacegroup_kinds", np.array([1, 0]))
    bare.info["_atom_site_charge"] = [-0.5, 0.5]
    assert gridgen.read(bare).charges.tolist() == [0.5, -0.5]


def test_charges_of_pymatgen():
    core = pytest.importorskip("pymatgen.core")
    structure = core.Structure(CELL, ["Zn2+", "O2-"], POSITIONS, coords_are_cartesian=True)
    assert gridgen.read(structure).charges is None
    structure.add_site_property("charge", [np.float32(0.5), np.nan])
    np.testing.assert_array_equal(gridgen.read(structure).charges, [0.5, np.nan])


def test_the_potential_near_a_charge_is_coulombs():
    structure = gridgen.Structure(np.eye(3) * 200, [[0, 0, 0]], [11], charges=[1])
    potential = gridgen.potential(structure, size=[1, 1, 4], shape=[1, 1, 4])
    assert (potential.quantity, potential.units) == ("potential", "V")
    wigner = -2.837297 / 200  # of a cubic lattice in its background
    expected = 14.399645 * (1 / np.arange(1, 4) + wigner)
    assert potential.values[0, 0] == pytest.approx([100, *expected], abs=1e-3)
    both = gridgen.field(structure, size=[1, 1, 4], shape=[1, 1, 4], potential=True)
    assert np.array_equal(both.arrays["potential"], potential)
    bare = gridgen.Structure(np.eye(3) * 200, [[0, 0, 0]], [11])
    by_type = gridgen.potential(bare, size=[1, 1, 4], shape=[1, 1, 4], force_field={"Na": [1]})
    assert np.array_equal(by_type, potential)
    with pytest.raises(ValueError, match="no charges"):
        gridgen.potential(gridgen.Structure(CELL, POSITIONS, NUMBERS))
