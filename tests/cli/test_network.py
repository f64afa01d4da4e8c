"""`gridgen network`, on a simple cubic lattice of spheres, whose pores have formulas."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from exact import VALUE, field_at
from outputs import files, read_cube
from porous import FRACTION
from program import CARBON_GRAMS, CARBON_RADIUS, CUBE, GRIDGEN, ROOT, call, refusal, save
from scipy.constants import physical_constants
from scipy.integrate import quad
from structures import Read

EDGE, RADIUS = 6, CARBON_RADIUS
VOLUME = EDGE**3
DENSITY = CARBON_GRAMS / (VOLUME * 1e-24)
LCD, PLD = EDGE * 3**0.5 - 2 * RADIUS, EDGE * 2**0.5 - 2 * RADIUS
SEALED = 2.6  # a probe that fits the cavity but not its windows
NUMBER = r"-?\d+(?:\.\d+)?"


@pytest.fixture(autouse=True)
def structure(scratch_folder):
    save("in/c.json", CUBE)


def network(line):
    done = call("network", *line.split())
    assert done.returncode == 0, done.stderr


def numbers_in(path, layout):
    """The numbers of a file that must match `layout`, in which # stands for one."""
    text = Path(path).read_text()
    match = re.fullmatch(re.escape(layout).replace(r"\#", f"({NUMBER})"), text)
    assert match, text
    return [float(number) for number in match.groups()]


def free_fraction(radius):
    """Outside spheres that may overlap their six neighbours."""
    cap = max(radius - EDGE / 2, 0)
    return 1 - np.pi * (4 / 3 * radius**3 - 2 * cap**2 * (3 * radius - cap)) / VOLUME


def test_diameters_go_beside_the_structure():
    network("-ha -res in/c.json")
    assert numbers_in("in/c.res", "    in/c.res    # #  #\n") == pytest.approx(
        [LCD, PLD, LCD], abs=1e-4
    )


def test_radii_file_and_a_link_called_network():
    Path("network").symlink_to(GRIDGEN)
    Path("my.rad").write_text("C 1.0\nO 1.5\n")
    words = ["./network", "-r", "my.rad", "-ha", "DEF", "-res", "out.res", "in/c.json"]
    subprocess.run(words, check=True, capture_output=True)
    assert float(Path("out.res").read_text().split()[1]) == pytest.approx(LCD + 1.4, abs=1e-4)


def test_diameters_along_each_axis():
    """Two walls of close atoms leave a wide slit and a narrow one, both open along a and b."""
    atoms = [{"element": "C", "frac": [0, 0, z]} for z in (0, 0.4)]
    save("s.json", {"cell": {"a": 3, "b": 4, "c": 20}, "atoms": atoms})
    network("-resex s.json")
    cavity, *windows = (
        np.linalg.norm(span) - 2 * RADIUS for span in ([3, 4, 12], [4, 12], [3, 12], [3, 4])
    )
    assert numbers_in("s.res", "       s.res    # #  #" + "  #" * 6 + "  \n") == pytest.approx(
        [cavity, windows[0], cavity, *windows, cavity, cavity, cavity], abs=1e-4
    )


def test_a_larger_cavity_off_the_path_does_not_count():
    """Walls of atoms 1 Å apart form a slit, 6 Å wide, and beside it a tube along b, of 10 Å."""
    places = [(x, z) for x in range(10) for z in (0, 6)] + [(0, z) for z in range(7, 18)]
    atoms = [{"element": "C", "xyz": [x, 0, z]} for x, z in places]
    save("s.json", {"cell": {"a": 10, "b": 1, "c": 18}, "atoms": atoms})
    network("-resex s.json")
    *_, along_a, along_b, _ = Path("s.res").read_text().split()
    expected = [np.linalg.norm([width, 1, 1]) - 2 * RADIUS for width in (6, 10)]
    assert [float(along_a), float(along_b)] == pytest.approx(expected, abs=1e-4)


def test_fragments_by_dimensionality():
    chain = [{"element": "N", "frac": [n / 4, 0.5, 0.5]} for n in range(4)]
    layer = [{"element": "C", "frac": [i / 4, k / 4, 0]} for i in range(4) for k in range(4)]
    lone = [{"element": "Ar", "frac": [0, 0, z]} for z in (0.3, 0.7)]
    save("s.json", {"cell": {"a": 6, "b": 6, "c": 12}, "atoms": layer + chain + lone})
    network("-ha -strinfo s.json")
    assert Path("s.strinfo").read_text() == (
        "s.strinfo   C16N4Ar2   4 segments: 2 framework(s) (1D/2D/3D 1 1 0 ) and  2  molecule(s). "
        "Identified dimensionality of framework(s): 1 2 \n"
    )


def test_structures_replace_files_of_their_own_kind():
    for _ in range(2):
        network("-allowAdjustCoordsAndCell -cssr -cif out.cif -xyz -res in/c.json")
    for path in map(Path, ["in/c.cssr", "out.cif", "in/c.xyz"]):
        read = Read(f"again{path.suffix}", path.read_text())
        assert read.has_positions([[0, 0, 0]]) and np.allclose(read.cell, EDGE * np.eye(3))


@pytest.mark.parametrize(
    "flags, radius, mass",
    [
        ("-r t.rad -mass t.mass", 1.0, 15),
        ("-r t.rad -mass t.mass -stripatomnames", 1.5, 120),
        ("-r t.rad -nor -mass", 0, 12.011),
        ("-nor -r t.rad", 1.0, 12.011),
    ],
)
def test_radii_and_masses_by_type(flags, radius, mass):
    save("t.cssr", "6 6 6\n90 90 90 SPGR = 1\n1 0\ntitle\n1 CH3 0 0 0\n")
    save("t.rad", "CH3 1.0\nC 1.5\n")
    save("t.mass", "C 120\r\nCH3\t15\r\nCH3 16\r\n")
    network(f"{flags} -sa 1 1 10 out t.cssr")
    _, density, area, *_ = numbers_in("out", AREAS.format(1, "#  ", 0, ""))
    expected = [DENSITY * mass / 12.011, 4 * np.pi * (radius + 1) ** 2]
    assert [density, area] == pytest.approx(expected, rel=1e-4)


def test_channels():
    network(f"-r -chan 1.2 open -chan {SEALED} shut in/c.json")
    summary = " summary(Max_of_columns_above)   # #  #  probe_rad: #  probe_diam: #\n"
    layout = "open   1 channels identified of dimensionality 3 \nChannel  0  #  #  #\nopen"
    assert numbers_in("open", layout + summary) == pytest.approx(
        [LCD, PLD, LCD] * 2 + [1.2, 2.4], abs=1e-4
    )
    layout = "shut   0 channels identified of dimensionality \nshut"
    assert numbers_in("shut", layout + summary) == [0, 0, 0, SEALED, 2 * SEALED]


AREAS = (
    "@ out Unitcell_volume: #   Density: #   ASA_A^2: # ASA_m^2/cm^3: # ASA_m^2/g: # "
    "NASA_A^2: # NASA_m^2/cm^3: # NASA_m^2/g: #\n"
    "Number_of_channels: {} Channel_surface_area_A^2: {}\n"
    "Number_of_pockets: {} Pocket_surface_area_A^2: {}\n"
)
VOLUMES = (
    "@ out Unitcell_volume: #   Density: #   AV_A^3: # AV_Volume_fraction: # AV_cm^3/g: # "
    "NAV_A^3: # NAV_Volume_fraction: # NAV_cm^3/g: #\n"
    "Number_of_channels: {} Channel_volume_A^3: {}\nNumber_of_pockets: {} Pocket_volume_A^3: {}\n"
)


def area_figures(area):
    return [area, 1e4 * area / VOLUME, 1e4 * area / VOLUME / DENSITY]


def volume_figures(fraction):
    return [fraction * VOLUME, fraction, fraction / DENSITY]


@pytest.mark.parametrize("probe", [0, 1.2])
def test_area_and_volume_of_a_channel(probe):
    area, fraction = 4 * np.pi * (RADIUS + probe) ** 2, free_fraction(RADIUS + probe)
    network(f"-sa {probe} {probe} 2000 out in/c.json")
    assert numbers_in("out", AREAS.format(1, "#  ", 0, "")) == pytest.approx(
        [VOLUME, DENSITY, *area_figures(area), 0, 0, 0, area], rel=1e-4
    )
    network(f"-vol {probe} {probe} 5e4 out in/c.json")
    assert numbers_in("out", VOLUMES.format(1, "#  ", 0, "")) == pytest.approx(
        [VOLUME, DENSITY, *volume_figures(fraction), 0, 0, 0, fraction * VOLUME], rel=2e-3
    )


def area_inside_cube(radius):
    """Of a sphere that reaches past the edges of the cube around it. By Archimedes, each slice has
    the radius times its thickness times the angle of the arcs that lie inside the square."""
    half = EDGE / 2

    def angle(z):
        return 2 * np.pi - 8 * np.arccos(half / np.sqrt(radius**2 - z**2))

    return 2 * radius * quad(angle, np.sqrt(radius**2 - 2 * half**2), half)[0]


def test_area_and_volume_of_a_pocket():
    area = area_inside_cube(RADIUS + SEALED)
    fraction = quad(area_inside_cube, RADIUS + SEALED, EDGE * 3**0.5 / 2)[0] / VOLUME
    network(f"-sa {SEALED} {SEALED} 1 out in/c.json")
    assert numbers_in("out", AREAS.format(0, "", 1, "#  ")) == pytest.approx(
        [VOLUME, DENSITY, 0, 0, 0, *area_figures(area), area], rel=1e-4
    )
    network(f"-vol {SEALED} {SEALED} 1 out in/c.json")
    found = numbers_in("out", VOLUMES.format(0, "", 1, "#  "))
    assert found[6] == pytest.approx(fraction, abs=FRACTION)
    assert found[:5] == pytest.approx([VOLUME, DENSITY, 0, 0, 0], rel=1e-4)
    assert np.divide(found[5:], found[6]) == pytest.approx([*volume_figures(1), VOLUME], rel=1e-4)


def test_blocking_spheres_cover_the_pocket():
    network(f"-block {SEALED} 10 in/c.json")
    count = int(Path("in/c.block").read_text().split()[0])
    spheres = np.reshape(numbers_in("in/c.block", "#\n" + "# # # #\n" * count)[1:], (count, 4))
    frac = np.indices((40, 40, 40)).reshape(3, -1).T / 40
    pocket = frac[EDGE * np.linalg.norm(frac - np.rint(frac), axis=1) > RADIUS + SEALED]
    offset = pocket[:, None] - spheres[:, :3]
    is_inside = EDGE * np.linalg.norm(offset - np.rint(offset), axis=2) <= spheres[:, 3]
    assert len(pocket) > 100 and is_inside.any(axis=1).all()


def test_occupiable_volume():
    network("-volpo 1.2 1.2 5000 out in/c.json")
    layout = (
        "@ out Unitcell_volume: #   Density: #   POAV_A^3: # POAV_Volume_fraction: # "
        "POAV_cm^3/g: # PONAV_A^3: # PONAV_Volume_fraction: # PONAV_cm^3/g: #\n"
        "PROBE_OCCUPIABLE_VOL_CALC: filename| density(g/cm3)| probe rad| N points| probe ctr A "
        "fract| probe ctr NA fract| A fract| NA fract| narrow fract |ovlp fract.\n"
        "PROBE_OCCUPIABLE___RESULT: out" + "\t#" * 9 + "\n"
    )
    void, centres = free_fraction(RADIUS), free_fraction(RADIUS + 1.2)  # it touches every point
    expected = [VOLUME, DENSITY, *volume_figures(void), 0, 0, 0]
    expected += [DENSITY, 1.2, 5000, centres, 0, void, 0, 0, 1 - void]
    assert numbers_in("out", layout) == pytest.approx(expected, rel=2e-3, abs=2e-4)


def histogram(path):
    layout = (
        "Pore size distribution histogram\nBin size (A): 0.1\nNumber of bins: 1000\nFrom: 0\n"
        "To: 100\nTotal samples: #\nAccessible samples: #\n"
        "Fraction of sample points in node spheres: #\n"
        "Fraction of sample points outside node spheres: 0\n\n"
        "Bin Count Cumulative_dist Derivative_dist\n" + "# # # #\n" * 1000
    )
    found = numbers_in(path, layout)
    return found[:3], np.reshape(found[3:], (1000, 4)).T


def share_of_centres_near_the_cavity(reach):
    """Of the places for the centre of a 1.2 Å probe, those within `reach` of the cube's middle."""
    points = np.indices((80, 80, 80)).reshape(3, -1).T * EDGE / 160 + EDGE / 320  # one octant
    free = points[np.linalg.norm(points, axis=1) > RADIUS + 1.2]
    return np.mean(np.linalg.norm(free - EDGE / 2, axis=1) < reach)


def test_distribution_counts_probe_centres():
    network(f"-psd 1.2 1.2 50000 -psd {SEALED} {SEALED} 10 shut in/c.json")
    head, (start, count, cumulative, derivative) = histogram("in/c.psd_histo")
    fraction = free_fraction(RADIUS + 1.2)
    assert head == pytest.approx([50000, 50000 * fraction, fraction], rel=2e-3)
    assert count.sum() == head[1] and np.allclose(start, np.arange(1000) / 10)
    assert count.argmax() == np.flatnonzero(count).max() == int(LCD * 10)
    least = int(LCD * 10) / 20  # the radius of the last bin's spheres
    play = EDGE / 2 - np.sqrt((least + RADIUS) ** 2 - EDGE**2 / 2)  # towards a window
    low, high = map(share_of_centres_near_the_cavity, (LCD / 2, least + play))
    assert low - 0.002 < count.max() / (50000 * fraction) < high + 0.002
    assert np.allclose(cumulative, count[::-1].cumsum()[::-1] / head[1], rtol=0, atol=1e-4)
    assert np.allclose(derivative[1:-1], -np.gradient(cumulative, 0.1)[1:-1], rtol=0, atol=1e-4)

    head, (_, *columns) = histogram("shut")
    assert head == [10, 0, 0] and not np.any(columns)


def test_numbers_never_have_an_exponent():
    save("vast.json", {**CUBE, "cell": {"a": 110, "b": 110, "c": 110}})
    network("-vol 0 0 1 out vast.json")
    assert numbers_in("out", VOLUMES.format(1, "#  ", 0, ""))[:2] == pytest.approx(
        [110**3, DENSITY * VOLUME / 110**3], rel=1e-4
    )


def test_grid_has_both_end_planes():
    cell = {"a": 3, "b": 4.5, "c": 3.7, "gamma": 100}
    save("g.json", {"cell": cell, "atoms": [{"element": "O", "frac": [0.2, 0.4, 0.9]}]})
    network("-gridG g.json")
    cube = read_cube("g.cube", lines_before_values=1)
    turn = np.radians(100)
    vectors = np.array([[3, 0, 0], [4.5 * np.cos(turn), 4.5 * np.sin(turn), 0], [0, 0, 3.7]])
    assert cube.values.shape == (21, 31, 26) and cube.number.tolist() == [8]
    assert np.allclose(cube.step, vectors / [[20], [30], [25]], rtol=0, atol=1e-6)
    assert np.allclose(cube.position, [0.2, 0.4, 0.9] @ vectors, rtol=0, atol=1e-6)

    points = np.indices(cube.values.shape).reshape(3, -1).T / [20, 30, 25] @ vectors
    exact = field_at(points, vectors, [[0.2, 0.4, 0.9]] @ vectors, np.array([1.52]))
    assert np.abs(cube.values.ravel() - exact).max() <= VALUE


def test_grid_in_bohr_keeps_its_values_in_angstrom():
    save("g.json", {**CUBE, "atoms": [{"element": "O", "frac": [0.2, 0.4, 0.9]}]})
    network("-gridGBohr g.json")
    bohr = physical_constants["Bohr radius"][0] * 1e10
    cube, atom = read_cube("g.cube", lines_before_values=1), np.array([[1.2, 2.4, 5.4]])
    assert np.allclose(cube.step * bohr, np.eye(3) * 0.15, rtol=0, atol=1e-6)
    assert np.allclose(cube.position * bohr, atom, rtol=0, atol=1e-6)
    points = np.indices((41, 41, 41)).reshape(3, -1).T * 0.15
    exact = field_at(points, EDGE * np.eye(3), atom, np.array([1.52]))
    assert np.abs(cube.values.ravel() - exact).max() <= VALUE


@pytest.mark.parametrize("name", [[], ["./in/../in/c.res"]])
def test_of_two_options_with_one_file_the_last_holds_as_in_zeopp(name):
    done = call("network", "-res", "-resex", *name, "in/c.json")
    assert len(Path("in/c.res").read_text().split()) == 10
    assert "a later -resex replaces" in done.stderr and done.stdout.count("c.res") == 1


def test_a_file_name_cannot_add_a_line():
    assert call("network", "-res", "a\nb", "in/c.json").returncode == 0
    assert Path("a\nb").read_text().count("\n") == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "a structure must end the line"),
        ("in/c.json -res", "a structure must end the line"),
        ("-ha in/c.json", "nothing is asked for"),
        ("-res -nor x in/c.json", "-nor: it takes no argument"),
        ("-vol 1 1 5 2 3 in/c.json", "-vol: gridgen does not have Zeo++'s range"),
        ("-mass oxygen.rad -res in/c.json", "-mass: oxygen.rad: it has no mass for C"),
        ("-mass vast.json -res in/c.json", "needs a mass after it"),
        ("-mass my.rad -res my.rad in/c.json", "would overwrite this input"),
        ("-r my.rad -nor -res my.rad in/c.json", "would overwrite this input"),
        ("-cssr in/c.json vast.json", "looks like another structure"),
        ("-res -ray_atom 1 1 5 in/c.json", "-ray_atom: gridgen does not have this option"),
        ("-res -sa 1.2 1.5 100 in/c.json", "-sa: the channel probe (1.2) differs from the probe"),
        ("-vol 1.2 1.2 in/c.json", "-vol: it takes PROBE PROBE SAMPLES [OUTFILE]"),
        ("-res a b in/c.json", "-res: it takes [OUTFILE]"),
        ("-chan wide in/c.json", '-chan: "wide" is not a number'),
        ("-chan -1 in/c.json", "-chan: "),
        ("-chan 101 in/c.json", "limit"),
        ("-block 1.2 -5 in/c.json", "-block: the sample count"),
        ("-r a b -res in/c.json", "-r: it takes one word at most"),
        ("-r none.rad -res in/c.json", "none.rad"),
        ("-r oxygen.rad -res in/c.json", "for `network`, change the input files"),
        ("-res none.json", "none.json"),
        ("-res " * 65 + "in/c.json", "limit of 64"),
        ("-res -chan 1 ./in/c.json in/c.json", "would overwrite this input"),
        ("-r my.rad -res my.rad in/c.json", "would overwrite this input"),
        ("-res in/c.json vast.json", "looks like another structure"),
        ("-res -gridG vast.json", "too large for -gridG"),
    ],
    ids=lambda text: text[:40],
)
def test_refusal_changes_nothing(line, cause):
    Path("my.rad").write_text("C 1.0\n")
    Path("oxygen.rad").write_text("O 1.0\n")
    save("vast.json", {**CUBE, "cell": {"a": 9900, "b": 6, "c": 6}})
    before = files()
    assert cause in refusal("network", *line.split())
    assert files() == before


def test_every_option_that_the_docs_call_refused_is():
    section = (ROOT / "docs/zeopp.md").read_text().split("## What is refused")[1].split("##")[0]
    options = re.findall(r"`(-\w+)`(?!')", " ".join(re.findall(r"(?m)^\|(.*?)\|", section)))
    assert {"-nt2", "-ray_atom", "-oms"} <= set(options)
    for option in options:
        assert f"{option}: gridgen does not have" in refusal("network", option, "in/c.json")


def test_the_manual_has_the_options_that_help_lists():
    listed = re.findall(r"(?m)^  -(\w+)", call("network", "--help").stdout)
    manual = re.findall(r"(?m)^\.It Fl (\w+)", (ROOT / "man/gridgen-network.1").read_text())
    assert "res" in listed and listed == manual
