"""`Structure` and `read`: arrays in, and the same atoms whichever way they travel."""

import copy
import json
import os
import pickle
from pathlib import Path

import ase.io
import gridgen
import numpy as np
import pytest
from program import CARBON_GRAMS, CARBON_RADIUS, report, save
from samples import LTA, ODDITIES, check_same_atoms, cube, ignore_warnings, odd_file


def test_a_structure_has_its_arrays_and_description():
    structure = cube(positions=[[7, -1, 12]], name="ångström")
    assert structure.positions == pytest.approx(np.array([[1, 5, 0]]))
    assert (structure.numbers, structure.radii, structure.occupancies) == (
        [6],
        [CARBON_RADIUS],
        [1],
    )
    assert (structure.name, structure.formula, len(structure)) == ("ångström", "C", 1)
    assert structure.volume == pytest.approx(216)
    assert structure.density == pytest.approx(CARBON_GRAMS / 216e-24)
    assert repr(structure) == "<Structure 'ångström': C, 6 × 6 × 6 Å>"


def test_the_keys_of_info_are_attributes():
    printed, structure = report("info", LTA), gridgen.read(LTA)
    for key in ("name", "atoms", "formula", "volume", "density", "warnings"):
        assert getattr(structure, key) == printed[key]


def test_a_structure_cannot_be_changed():
    positions = np.ones((1, 3))
    structure = cube(positions=positions)
    positions[0] = 2
    assert structure.positions == pytest.approx(1)
    with pytest.raises(ValueError, match="read-only"):
        structure.radii[0] = 3
    with pytest.raises(AttributeError, match="never changes"):
        structure.radii = [3]


@pytest.mark.parametrize(
    ("radii", "expected"),
    [
        ([0.5, np.nan], [0.5, 1.52]),
        (1.25, [1.25, 1.25]),
        ("zero", [0, 0]),
        ({"C": 2}, [2, 1.52]),
    ],
)
def test_radii_are_each_atoms_or_a_table(radii, expected):
    pair = cube(positions=[[0, 0, 0], [1.2, 0, 0]], numbers=[6, 8], radii=radii)
    assert pair.radii.tolist() == expected


def test_an_atoms_own_radius_wins_over_a_later_table():
    pair = cube(positions=[[0, 0, 0], [1.2, 0, 0]], numbers=[6, 8], radii=[0.5, np.nan])
    assert gridgen.read(pair, radii="zero").radii.tolist() == [0.5, 0]


def test_spheres_need_no_element_and_a_cell_may_be_its_parameters():
    spheres = gridgen.Structure([5, 5, 8, 90, 90, 120], [[0, 0, 0]], radii=[1])
    assert spheres.volume == pytest.approx(200 * np.sin(np.radians(120)))
    assert np.isnan(spheres.density) and spheres.numbers == [0]
    check_same_atoms(pickle.loads(pickle.dumps(spheres)), spheres)


def test_symmetry_applies_to_arrays_once():
    salt = gridgen.Structure([5.6] * 3, [[0, 0, 0], [2.8] * 3], [11, 17], space_group="Fm-3m")
    assert salt.formula == "Cl4Na4"
    assert gridgen.read(salt, space_group="Fm-3m") is salt
    check_same_atoms(copy.deepcopy(salt), salt)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"cell": np.zeros((3, 3))}, "no cell"),
        ({"cell": np.eye(2)}, r"`cell` must have the shape \(3, 3\)"),
        ({"positions": np.zeros((3, 1))}, r"`positions` must have the shape \(n, 3\)"),
        ({"positions": [[0, 0, np.nan]]}, "`positions` holds nan"),
        ({"positions": np.empty((0, 3)), "numbers": []}, "no atoms"),
        ({"numbers": ["C"]}, "`numbers` must be an array of numbers"),
        ({"numbers": [6.5]}, "`numbers` holds 6.5"),
        ({"numbers": [6, 6]}, "`numbers` has 2 values"),
        ({"numbers": None}, "`numbers` or `radii`"),
        ({"numbers": [118]}, "radius='Og=R'"),
        ({"radii": [-1]}, "`radii` holds -1"),
        ({"name": "a\0b"}, "NUL"),
    ],
)
def test_bad_arrays_are_named_as_python_names_them(change, words):
    with pytest.raises(ValueError, match=words):
        cube(**change)


def test_paths_of_every_kind():
    path = save(os.fsdecode(b"caf\xe9.json"), LTA.read_bytes())
    for spelled in (path, str(path), os.fsencode(path)):
        assert gridgen.read(spelled).formula == "O48Si24"
    with pytest.raises(FileNotFoundError, match="absent.cif"):
        gridgen.read("absent.cif")
    with pytest.raises(ValueError, match="NUL"):
        gridgen.read(f"{LTA}\0.cif")
    with pytest.raises(TypeError, match="not int"):
        gridgen.read(3)


def test_a_warning_comes_once_from_the_users_line_in_pythons_words():
    path, _ = odd_file("guest")
    with pytest.warns(gridgen.GridgenWarning, match="odd: guests .* solvent='remove'") as caught:
        gridgen.pores(pickle.loads(pickle.dumps(gridgen.read(path))))
    assert [warning.filename for warning in caught] == [__file__]


def test_a_loose_guest_asks_for_a_keyword():
    with pytest.raises(ValueError, match="give solvent='remove' .* or solvent='keep'"):
        gridgen.read(odd_file("loose guest")[0])


KEYWORDS = [
    {},
    {"radii": "uff"},
    {"radius": {"Si": 1.0}},
    {"disorder": "all"},
    {"solvent": "remove"},
    {"min_occupancy": 0.35},
]


@ignore_warnings
@pytest.mark.parametrize("keywords", KEYWORDS, ids=str)
@pytest.mark.parametrize("oddity", ODDITIES)
def test_a_pickle_holds_the_same_structure(oddity, keywords):
    path, needed = odd_file(oddity)
    structure = gridgen.read(path, **needed | keywords)
    unpickled = pickle.loads(pickle.dumps(structure))
    check_same_atoms(unpickled, structure)
    assert (unpickled.name, unpickled.warnings) == (structure.name, structure.warnings)


@ignore_warnings
@pytest.mark.parametrize("keywords", KEYWORDS[1:5], ids=str)
@pytest.mark.parametrize("oddity", list(ODDITIES)[:-1])
def test_keywords_do_to_a_structure_what_they_do_to_its_file(oddity, keywords):
    path, _ = odd_file(oddity)
    check_same_atoms(gridgen.read(gridgen.read(path), **keywords), gridgen.read(path, **keywords))


@ignore_warnings
def test_earlier_keywords_still_hold_when_their_file_is_gone():
    path, _ = odd_file("loose guest")
    radii = save("own.rad", "Si 1.1\nAr 1.3\n")
    structure = gridgen.read(path, radii=radii, solvent="keep")
    Path(radii).unlink()
    changed = gridgen.read(pickle.loads(pickle.dumps(structure)), radius={"Ar": 2})
    assert changed.radii.tolist() == [1.1, 1.1, 2]
    assert gridgen.read(changed, radii="zero").radii.tolist() == [0, 0, 2]


@ignore_warnings
@pytest.mark.parametrize(
    ("key", "first", "second"), [("solvent", "remove", "keep"), ("disorder", "all", "major")]
)
def test_what_cannot_be_undone_is_refused(key, first, second):
    structure = gridgen.read(odd_file("guest")[0], **{key: first})
    with pytest.raises(ValueError, match=f"made with {key}='{first}'"):
        gridgen.pores(structure, **{key: second})


@ignore_warnings
def test_a_stated_blocks_overrules_the_rules_on_disorder():
    split = {"positions": [[0, 0, 0], [0.5, 0, 0]], "numbers": [6, 6], "occupancies": [0.7, 0.3]}
    assert cube(**split).blocks.tolist() == [True, False]
    assert cube(**split, blocks=[False, True]).blocks.tolist() == [False, True]


def through_pickle(structure):
    return pickle.loads(pickle.dumps(structure))


def through_ase(structure):
    return structure.to_ase().repeat((1, 2, 1))


def through_an_ase_file(structure):
    structure.to_ase().write("a.extxyz")
    return ase.io.read("a.extxyz")


@pytest.mark.parametrize("copy_of", [through_pickle, through_ase, through_an_ase_file])
def test_a_copy_keeps_the_labels_by_which_a_force_field_goes(tmp_path, copy_of):
    atoms = [
        {"element": "O", "label": "Oa1", "frac": [0, 0, 0]},
        {"element": "O", "frac": [0.5, 0, 0]},
    ]
    (tmp_path / "a.json").write_text(json.dumps({"cell": {"a": 6, "b": 6, "c": 6}, "atoms": atoms}))
    (tmp_path / "typed.txt").write_text("O 3 0\nOa 3 50\n")
    again = copy_of(gridgen.read(tmp_path / "a.json"))
    keywords = {"force_field": tmp_path / "typed.txt", "cutoff": 4, "shape": (2, 2, 2)}
    energy = gridgen.energy(again, guest="X:2:200", **keywords).values[1, 0, 0]
    ratio = (2.5 / 3) ** 6  # two images of Oa are 3 Å away
    assert energy == pytest.approx(2 * 4 * 100 * 8.314462e-3 * (ratio**2 - ratio), abs=0.002)
