"""Other packages' objects give what their files give."""

import json

import gridgen
import numpy as np
import pytest
from program import save
from samples import LTA, ODDITIES, check_same_atoms, ignore_warnings, odd_file

pytestmark = ignore_warnings


@pytest.fixture
def ase():
    pytest.importorskip("ase.io")
    return pytest.importorskip("ase")


@pytest.fixture
def pymatgen():
    return pytest.importorskip("pymatgen.core")


@pytest.mark.parametrize("keywords", [{}, {"radii": "uff"}, {"disorder": "all"}], ids=str)
@pytest.mark.parametrize("oddity", ODDITIES)
def test_a_structure_comes_back_from_ase(ase, oddity, keywords):
    path, needed = odd_file(oddity)
    structure = gridgen.read(path, **needed | keywords)
    atoms = structure.to_ase()
    assert atoms.positions == pytest.approx(structure.positions) and atoms.pbc.all()
    check_same_atoms(gridgen.read(atoms), structure)
    ase.io.write("kept.extxyz", atoms)
    assert gridgen.read(ase.io.read("kept.extxyz")).blocks.tolist() == structure.blocks.tolist()
    doubled = gridgen.read(atoms.repeat((2, 1, 1)))
    assert doubled.blocks.tolist() == 2 * structure.blocks.tolist()
    assert doubled.density == pytest.approx(structure.density)


def test_atoms_that_are_added_or_changed_in_ase_follow_the_rules(ase):
    atoms = gridgen.read(odd_file("other groups")[0]).to_ase()
    atoms.append(ase.Atom("Xe", [2, 4, 5]))
    changed = gridgen.read(atoms)
    assert changed.blocks.tolist() == [True, True, False, True, True]
    assert changed.occupancies[-1] == 1 and changed.masses[-1] == pytest.approx(131.29, abs=0.01)

    atoms = gridgen.read(odd_file("deuterium")[0]).to_ase()
    atoms.numbers[-1] = 9
    assert gridgen.read(atoms).masses[-1] == pytest.approx(18.998, abs=1e-3)


@pytest.mark.filterwarnings("ignore:::ase")
@pytest.mark.parametrize(
    "oddity", ["unknown occupancy", "split site", "mixed site", "guest", "loose guest"]
)
def test_ase_brings_the_occupancies_of_a_cif(ase, oddity):
    path, needed = odd_file(oddity)
    path.write_text(path.read_text() + "\n_symmetry_space_group_name_H-M 'P 1'\n")
    atoms = ase.io.read(path)
    structure = gridgen.read(atoms, **needed)
    check_same_atoms(structure, gridgen.read(path, **needed))
    assert structure.numbers[: len(atoms)].tolist() == atoms.numbers.tolist()
    atoms.append(ase.Atom("Xe", [2, 4, 7]))
    assert gridgen.read(atoms, **needed).occupancies[len(atoms) - 1] == 1


def labels_of(atoms):
    atoms = gridgen.read(atoms).to_ase()
    return [atoms.info["_atom_site_label"][kind] for kind in atoms.arrays["spacegroup_kinds"]]


@pytest.mark.filterwarnings("ignore:::ase")
def test_ase_brings_the_labels_of_a_cif(ase):
    path, _ = odd_file("deuterium")
    path.write_text(path.read_text() + "\n_symmetry_space_group_name_H-M 'P 1'\n")
    atoms = ase.io.read(path, store_tags=True)
    assert labels_of(atoms) == ["Si1", "Si2", "D1"]
    assert labels_of(atoms[::-1] + ase.Atom("Xe", [2, 4, 7])) == ["D1", "Si2", "Si1", "?"]


def test_an_atom_that_is_added_or_changed_in_ase_gets_no_others_label(ase):
    atoms = gridgen.read(odd_file("deuterium")[0]).to_ase()
    chain = gridgen.read(odd_file("plain")[0]).to_ase()
    chain.translate([0, 4, 5])
    assert labels_of(atoms + chain) == ["Si1", "Si2", "D1", "Si1", "Si2"]  # the chain's own
    atoms.append(ase.Atom("Si", [2, 4, 7]))
    atoms.numbers[1] = 13
    assert labels_of(atoms) == ["Si1", "?", "D1", "?"]


def test_joined_atoms_get_no_label_from_a_list_of_the_same_length(ase):
    def oxygen(label, x):
        atoms = [{"element": "O", "label": label, "frac": [x, 0, 0]}]
        path = save("o.json", {"cell": dict.fromkeys("abc", 8), "atoms": atoms})
        return gridgen.read(path).to_ase()

    assert labels_of(oxygen("Oa", 0) + oxygen("Ob", 0.5)) == ["Oa", "?"]


def test_ase_atoms_are_refused_as_a_file_is(ase):
    slab = ase.Atoms("C", cell=[5, 5, 20], pbc=[True, True, False])
    with pytest.raises(ValueError, match="not periodic"):
        gridgen.pores(slab)
    assert gridgen.read(slab, cell=[5, 5, 30]).volume == pytest.approx(750)
    atoms = gridgen.read(LTA).to_ase() + ase.Atoms("Ar", [[5.9, 5.9, 5.9]])
    atoms.new_array("occupancy", np.array([1] * 72 + [0.1]))
    with pytest.raises(ValueError, match="solvent='remove'"):
        gridgen.pores(atoms)
    check_same_atoms(gridgen.read(atoms, solvent="remove"), gridgen.read(LTA))


def test_pymatgen_gives_what_its_json_gives(pymatgen):
    species = ["Si4+", "Si", {"Zn": 0.6, "Co": 0.4}, {"Fe2+": 0.5, "Fe3+": 0.5}, "D", "X"]
    places = [[0, 0, 0], [0.5, 0, 0], [0, 0.25, 0], [0, 0, 0.23], [0.5, 0.16, 0], [0.5, 0.5, 0.5]]
    lattice = pymatgen.Lattice.from_parameters(4.6, 9, 10, 80, 95, 100)
    theirs = pymatgen.Structure(lattice, species, places)
    expected = gridgen.read(save("theirs.json", json.dumps(theirs.as_dict())))
    theirs.add_site_property("anything", [object()] * 6)
    structure = gridgen.read(theirs)
    check_same_atoms(structure, expected)
    assert structure.formula == "CoFeHSi2Zn"
    assert structure.blocks.tolist() == [True, True, True, False, True, True]
    table = gridgen.screen(theirs, format="cif")
    assert table.lcd.tolist() == pytest.approx([gridgen.pores(expected).lcd])


def test_pymatgen_without_a_periodic_cell_needs_one(pymatgen):
    molecule = pymatgen.Molecule(["N", "N"], [[0, 0, 0], [0, 0, 1.1]])
    lattice = pymatgen.Lattice(np.eye(3) * 5, pbc=(True, True, False))
    for given in (molecule, pymatgen.Structure(lattice, ["C"], [[0, 0, 0]])):
        with pytest.raises(ValueError, match="`cell`"):
            gridgen.read(given)
        assert gridgen.read(given, cell=[8, 8, 8]).volume == pytest.approx(512)
