"""Framework JSON in and out, `info`, the frameworks in data/, and files of radii."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import CUBE, DATA, call, refusal, report
from structures import ATOM_TAGS, Read, cif, group, refused, write

ATOM = CUBE["atoms"][0]


def test_keys_in_any_case_and_numbers_in_quotes():
    atoms = [{"Element": "zN", "XYZ": ["1.5", 0, -3], "Occupancy": "0.5"}]
    read = Read("a.json", {"CELL": {"A": "6", "b": 6, "c": 6}, "Atoms": atoms, "other": 1})
    assert read.atoms == [{"element": "Zn", "frac": [0.25, 0, 0.5], "occupancy": 0.5}]
    assert read.report["name"] == "a" and len(read.warnings) == 1


def test_an_atom_with_only_a_radius_has_no_mass():
    read = Read("a.json", CUBE | {"atoms": [{"radius": 0, "frac": [0, 0, 0]}]})
    assert (read.formula, read.report["density"]) == ("X", None)


def test_each_unknown_key_gets_one_warning():
    atoms = [ATOM | {"frac": [n / 3, 0, 0], "charge": 0} for n in range(3)]
    read = Read("a.json", {"cell": CUBE["cell"] | {"gama": 120}, "atoms": atoms})
    assert len(read.warnings) == 2 and read.warns_once("charge") and read.warns_once('"gamma"')


def test_very_many_keys():
    keys = {f"key{n}": n for n in range(100_000)}
    assert Read("a.json", CUBE | keys | {"atoms": [ATOM | keys]}).formula == "C"


def test_an_atom_without_a_position_is_dropped():
    assert Read("a.json", CUBE | {"atoms": [ATOM, {"element": "O"}]}).warns_once("dropped 1 site")


@pytest.mark.parametrize("name", ["I m -3 m", 229, "-I 4 2 3"])
def test_space_group(name):
    assert Read("a.json", CUBE | {"space_group": name}).has_positions([[0] * 3, [0.5] * 3])


@pytest.mark.parametrize(
    "change, words",
    [
        (
            {"atoms": [ATOM, {"element": "O", "pos": [0, 0, 0]}]},
            'atom 2: has the unknown key "pos"',
        ),
        ({"atoms": [ATOM | {"xyz": [0, 0, 0]}]}, "both"),
        ({"atoms": [{"frac": [0, 0, 0]}]}, '"element" or a "radius"'),
        ({"atoms": [ATOM | {"radius": 101}]}, "limit of 100"),
        ({"atoms": [ATOM | {"ELEMENT": "O"}]}, '"element" is repeated'),
        ({"cell": {"a": 6, "b": 6}}, 'cell: the length "c" is missing'),
        ({"cell": CUBE["cell"] | {"gamma": None}}, "gamma: must be a number"),
        ({"cell": {"a": 6, "vectors": np.eye(3).tolist()}}, "both"),
        ({"symmetry": "Pm-3m"}, "space_group"),
        ({"symmetry": ["x,x,z"]}, "changes the volume"),
    ],
)
def test_fault(change, words):
    assert words in refused("a.json", CUBE | change)


def test_written_json_keeps_every_bit():
    random = np.random.default_rng(3)
    atoms = [{"element": "Zn", "frac": frac} for frac in random.random((20, 3)).tolist()]
    atoms[0] |= {"radius": random.random(), "occupancy": random.random(), "label": 'Zn"α\\'}
    vectors = (20 * np.eye(3) + random.normal(size=(3, 3))).tolist()
    framework = {"name": "né", "source": "a\nb", "cell": {"vectors": vectors}, "atoms": atoms}
    assert Read("a.json", framework).framework == framework


def test_written_json_gives_the_same_field():
    text = cif("Zn1 Zn 0.11 0.23 0.37", head=group("R -3"), cell=(9, 9, 9, 71, 71, 71))
    Read("a.cif", text)
    for name, path in (("cif", "a.cif"), ("json", "read/out.json")):
        report("run", path, "--shape", 5, "--radii", "uff", "--backend", "cpu", "-o", f"{name}.h5")
    with h5py.File("cif.h5") as first, h5py.File("json.h5") as second:
        assert np.array_equal(first["distance"], second["distance"])


def test_bytes_of_another_encoding_stay_out_of_json():
    read = Read("a.cif", cif("Oé1 O 0 0 0\nNé2 N 0 0 0").encode("latin-1"))
    assert read.atoms[0]["label"] == "O1" and read.warns_once("O1 and N2")


def test_info_writes_only_where_it_is_told():
    write("a.json", CUBE)
    assert "overwrite" in refusal("info", "a.json", "-o", "./a.json")
    assert "only framework JSON" in refusal("info", "a.json", "-o", "a.cif")
    report("info", write("job.json", {"framework": "a.json", "output": "field.h5"}))
    assert sorted(path.name for path in Path().iterdir()) == ["a.json", "job.json"]
    assert json.loads(Path("a.json").read_text()) == CUBE


def test_summary_says_what_reading_did():
    rows = "Si1 Si 0 0 0 0.5\nAl1 Al 0 0 0 0.5\nO1 O 0.2 0 0 1\nO2 O 0.8 0 0 1\nO3 O ? ? ? 1"
    done = call("info", write("a.cif", cif(rows, ATOM_TAGS + " occupancy", group("P-1"))))
    lines = dict(line.split(maxsplit=1) for line in done.stdout.splitlines())
    assert lines["atoms"] == "4, AlO2Si"
    assert lines["symmetry"] == "space group P -1, named in the file: 2 operators on 5 sites"
    counts = [lines[label].split()[0] for label in ("dropped", "merged", "partial", "overlap")]
    assert counts == ["1", "2", "2", "2"] and len(done.stderr.splitlines()) == 4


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


@pytest.mark.parametrize(
    "text",
    [
        "C 1.25\nH 1.1\nD 1.3\n",
        "Radii, in Å\nelement\tradius\n\nc\t1.25\nD\t1.1 # heavy\n",
        '\ufeff"element","radius"\r\n"C",1.25\r\nH,"1,1"\r\n',
        "! ours\nC;1,25\nH = 1.1 Å\n",
    ],
)
def test_radii_file(text):
    atoms = [ATOM, {"element": "H", "frac": [0.5, 0, 0]}]
    flags = ["--radii", write("our.rad", text), "--shape", 2, "--backend", "cpu"]
    report("run", write("a.json", CUBE | {"atoms": atoms}), *flags)
    with h5py.File("a.h5") as file:
        assert file["atoms/radius"][...].tolist() == [1.25, 1.1]


@pytest.mark.parametrize(
    "text, words",
    [
        ("C 1.7\nQq 1\n", 'line 2: "Qq" is not an element'),
        ("C big\n", "line 1: the radius"),
        ("C,1,7\n", "more than one number"),
        ("C 1.7\nC 1.8\n", "line 2: C already has"),
        ("element radius\n", "no radii"),
    ],
)
def test_bad_radii_file(text, words):
    assert words in refusal("info", write("a.json", CUBE), "--radii", write("our.rad", text))
