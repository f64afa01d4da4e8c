"""LAMMPS data files and dumps."""

import numpy as np
import pytest
from pytest import approx
from structures import Read, refused

CELL = np.array([[8, 0, 0], [-2, 9, 0], [1.5, -1, 10]])
ORIGIN = np.array([-4, 1, 2])
FRAC = np.array([[0.1, 0.2, 0.3], [0.3, 0.2, 0.3]])
XYZ = FRAC @ CELL + ORIGIN
BOX = "-4 4 xlo xhi\n1 10 ylo yhi\n2 12 zlo zhi\n-2 1.5 -1 xy xz yz"
BOUNDS = "xy xz yz pp pp pp\n-6 5.5 -2\n0 10 1.5\n2 12 -1"
MASSES = "Masses\n\n1 28.0855\n2 15.9994"


def words(numbers):
    return " ".join(f"{number:.12g}" for number in numbers)


def data(
    row="{id} {type} {xyz}", style="", masses=MASSES, box=BOX, types=(1, 2), xyz=XYZ, title=""
):
    """The oxygen comes first, and has the higher ID."""
    rows = [row.format(id=n + 1, type=types[n], xyz=words(xyz[n]), q=1 - 2 * n) for n in (1, 0)]
    header = f"{title}\n\n2 atoms\n1 bonds\n2 atom types # two\n\n{box}\n\n{masses}\n\n"
    return header + f"Atoms{style}\n\n{rows[0]}\n{rows[1]}\n\nBonds\n\n1 1 1 2\n"


def dump(names="id type element x y z", row="{id} {id} {el} {xyz}", bounds=BOUNDS, xyz=XYZ):
    rows = [
        row.format(id=n + 1, el=["Si", "O"][n], xyz=words(xyz[n]), m=[28.0855, 15.9994][n], q=n)
        for n in (1, 0)
    ]
    head = (
        f"ITEM: TIME\n0.5\nITEM: TIMESTEP\n5\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS {bounds}"
    )
    return f"{head}\nITEM: ATOMS {names}\n{rows[0]}\n{rows[1]}\n"


def is_the_sample(read, cell=CELL, xyz=XYZ):
    """Atoms keep their Cartesian places, and come in the order of their IDs."""
    assert read.elements == ["Si", "O"] and read.cell == approx(cell)
    return read.frac == approx(xyz @ np.linalg.inv(cell) % 1)


USUAL = {
    "atomic": "{id} {type} {xyz}",
    "charge": "{id} {type} {q} {xyz}",
    "molecular": "{id} 1 {type} {xyz}",
    "full": "{id} 1 {type} {q} {xyz}",
    "sphere": "{id} {type} 1.5 2.0 {xyz}",
}
OTHERS = {
    "full/kk": USUAL["full"],
    "dipole": "{id} {type} {q} {xyz} 0.5 0 0",
    "hybrid": "{id} {type} {xyz} 0.5 7",
    "electron": "{id} {type} {q} 0 0.0 {xyz}",
}


@pytest.mark.parametrize("flags", ["", " 0 -1 2 # a note"])
@pytest.mark.parametrize("style", [*USUAL, *OTHERS, *(f"?{style}" for style in USUAL)])
def test_atom_styles_named_or_not(style, flags):
    row = (USUAL | OTHERS)[style.lstrip("?")]
    read = Read("a.data", data(row + flags, "" if "?" in style else f" # {style}"))
    assert is_the_sample(read)
    assert [atom.get("charge") for atom in read.atoms] == ([1, -1] if "{q}" in row else [None] * 2)


TURN = np.array([[0, 0.6, 0.8], [0, -0.8, 0.6], [1, 0, 0]])


def test_general_boxes():
    cell, xyz = CELL @ TURN, XYZ @ TURN
    box = (
        "".join(f"{words(row)} {axis}vec\n" for row, axis in zip(cell, "abc", strict=True))
        + "1 2 3 abc origin"
    )
    assert is_the_sample(Read("a.data", data(box=box, xyz=xyz)), cell, xyz)
    rows = np.column_stack([cell, ORIGIN @ TURN])
    bounds = "abc origin pp pp pp\n" + "\n".join(map(words, rows))
    assert is_the_sample(Read("a.dump", dump(bounds=bounds, xyz=xyz)), cell, xyz)
    scaled = dump("id element xs ys zs", "{id} {el} {xyz}", bounds, FRAC)
    assert is_the_sample(Read("a.dump", scaled), cell, xyz)


@pytest.mark.parametrize(
    ("names", "xyz"),
    [
        ("x y z", XYZ),
        ("xu yu zu", XYZ + 3 * CELL[1]),
        ("xs ys zs", FRAC),
        ("xsu ysu zsu", FRAC - 2),
    ],
)
def test_positions_of_a_dump(names, xyz):
    read = Read(
        "a.lammpstrj", dump(f"{names} c_pe[1] q element id", "{xyz} nan {q} {el} {id}", xyz=xyz)
    )
    assert is_the_sample(read) and [atom["charge"] for atom in read.atoms] == [0, 1]


def test_types_win_over_a_column_and_that_over_the_masses():
    assert Read("a.dump", dump(), "--types", "Ge,S").elements == ["Ge", "S"]
    assert Read("a.data", data(), "--types", "Ge,S").mass == approx(72.63 + 32.06, abs=0.01)
    assert Read("a.dump", dump("id element mass x y z", "{id} N {m} {xyz}")).formula == "N2"
    assert is_the_sample(Read("a.dump", dump("id mass x y z", "{id} {m} {xyz}")))
    assert "--types Si,O" in refused("a.dump", dump("id type x y z", "{id} {id} {xyz}"))
    assert "--types Si,O" in refused("a.data", data(masses=""))
    assert "names only 1" in refused("a.data", data(), "--types", "Si")


def test_the_element_that_lammps_writes_by_default():
    assert is_the_sample(Read("a.dump", dump("id element mass x y z", "{id} C {m} {xyz}")))
    assert Read("a.dump", dump(row="{id} {id} C {xyz}")).warns_once("dump_modify")


@pytest.mark.parametrize(
    ("given", "element", "mass"),
    [
        ("65.409", "Zn", 65.38),
        ("12", "C", 12.011),
        ("35.5", "Cl", 35.45),
        ("58.69", "Ni", 58.693),
        ("2.014", "H", 2.014),
        ("12.011 # Ca", "C", 12.011),
        ("40.0 # Ca2+", "Ca", 40.078),
        ("14.027 # CH2", "C", 14.027),
        ("15.035 # CH3_sp3", "C", 15.035),
        ("3.024 # ho", "H", 1.008),
    ],
)
def test_element_from_a_mass(given, element, mass):
    read = Read("a.data", data(masses=f"Masses\n\n1 {given}\n2 15.999"))
    assert read.elements == [element, "O"] and read.mass == approx(mass + 15.999, abs=0.005)


@pytest.mark.parametrize("given", ["14.027", "16.043", "40", "59", "72.0 # bead"])
def test_a_mass_that_tells_no_element(given):
    text = data(masses=f"Masses\n\n1 {given}\n2 15.999")
    assert "--types" in refused("a.data", text)
    assert Read("a.data", text, "--types", "C,O").formula == "CO"


def test_placeholder_masses_and_virtual_sites():
    assert "--types" in refused("a.data", data(masses="Masses\n\n1 1.0\n2 1.0"))
    assert "--types" in refused("a.data", data(masses="Masses\n\n1 0.1\n2 0.1"))
    assert "--types" in refused("a.dump", dump("id type mass x y z", "{id} {id} 1 {xyz}"))
    assert is_the_sample(Read("a.data", data(masses="Masses\n\n1 1.0 # Si\n2 1.0 # Ob")))
    read = Read("a.data", data(masses="Masses\n\n1 1e-10 # M\n2 15.999"))
    assert read.formula == "O" and read.warns_once("dummy")


def test_type_labels():
    labels = (
        "Atom Type Labels\n\n1 sz\n2 os\n\nMasses\n\nos 15.999\nsz 28.085\n\nPair Coeffs\n\nos 1 2"
    )
    for types in ((1, 2), ("sz", "os")):
        read = Read("a.data", data(masses=labels, types=types))
        assert is_the_sample(read) and [atom["label"] for atom in read.atoms] == ["sz", "os"]
    assert is_the_sample(Read("a.dump", dump("id type x y z", "{id} {el}1 {xyz}")))


def test_a_long_type_label_is_not_copied_whole_to_each_atom():
    read = Read("a.data", data(masses=f"Masses\n\n1 28.0855 # {'s' * 100_000}\n2 15.999"))
    assert is_the_sample(read) and read.atoms[0]["label"] == "s" * 255


def test_radii_by_type_number_or_label():
    text = data(masses="Masses\n\n1 15.035 # CH3\n2 15.999")
    read = Read("a.data", text, "--radius", "CH3=2", "--radius", "2=1.1")
    assert [atom["radius"] for atom in read.atoms] == [2, 1.1]
    beads = Read("a.dump", dump(), "--types", "X,X", "--radius", "1=2", "--radius", "2=3")
    assert [atom["radius"] for atom in beads.atoms] == [2, 3]


def test_units():
    box = "-.4 .4 xlo xhi\n.1 1 ylo yhi\n.2 1.2 zlo zhi\n-.2 .15 -.1 xy xz yz"
    masses = "Masses\n\n1 4.6637e-5\n2 2.6567e-5"
    text = data(masses=masses, box=box, xyz=XYZ / 10, title="via write_data, units = nano")
    assert is_the_sample(Read("a.data", text))
    assert Read("a.data", data(title="units = lj"), "--types", "Si,O").warns_once("σ")


def test_a_box_that_is_not_periodic():
    text = dump(bounds="pp pp fs\n0 8\n0 9\n0 10")
    assert "line 7: the box is not periodic" in refused("a.dump", text)
    assert Read("a.dump", text, "--cell", "8,9,30").report["volume"] == approx(8 * 9 * 30)


@pytest.mark.parametrize(
    "change",
    [("\n", "\r\n"), ("\n", " \t\n"), (" ", "\t"), ("\n", "\n\n")],
    ids=["crlf", "trailing", "tabs", "spaced"],
)
def test_as_people_save_them(change):
    assert is_the_sample(Read("a.data", "\ufeff" + data(style=" # atomic").replace(*change)))
    assert is_the_sample(Read("a.dump", "\ufeff" + dump().replace(*change)))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.data", data().replace("2 atoms", "3 atoms"), "2 of its 3 atoms"),
        ("a.data", data().replace("2 atoms", "1 atoms"), "line 20: there are more atoms"),
        ("a.data", data(style=" # full"), "line 19: the atom has 5 columns"),
        ("a.data", data("{id} {type} {xyz} 0.5 0 0"), "line 17: the columns and types fit no"),
        ("a.data", data(types=(3, 2)), 'line 20: "3" is none'),
        ("a.data", data(box="0 8 xlo xhi"), "--cell"),
        ("a.data", data(box=BOX.replace("1.5", "1,5")), "line 10: an entry of the box"),
        ("a.data", data() * 2, "second structure"),
        ("a.data", "Compiler and run-time data\n=====\n", "a LAMMPS data file needs"),
        (
            "a.dump",
            dump("id element x y", "{id} {el} 0 0"),
            "line 11: the columns have no position",
        ),
        ("a.dump", dump("id x y z", "{id} {xyz}"), "no species"),
        ("a.dump", dump(bounds=BOUNDS.replace("xy xz yz", "")), "line 8: the box has more numbers"),
        ("a.dump", dump(row="{id} {id} {el} {xyz} 1"), "line 12: the atom has more than"),
        ("a.dump", "2\n\nC 0 0 0\n", "must start with"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals(name, text, message):
    assert message in refused(name, text)
