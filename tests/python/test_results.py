"""`pores`, `screen` and `devices` give the program's results, and can be drawn."""

import math
import pickle

import gridgen
import matplotlib
import numpy as np
import pandas
import pytest
from program import CARBON_RADIUS, call, report, save
from samples import LTA, MOF_74, SOME, cube, ignore_warnings, odd_file

matplotlib.use("agg")


@pytest.fixture(scope="module")
def pores():
    return gridgen.pores(LTA, probe=[1.2, 3], distribution=True, blocking=True, backend="cpu")


@ignore_warnings
def test_pores_are_the_programs(pores):
    flags = ["--probe", "1.2,3", "--distribution", "--blocking", "--backend", "cpu"]
    printed = report("pores", LTA, *flags)
    assert pores.to_dict() == printed["pores"]
    for key in ("name", "atoms", "formula", "volume", "density", "backend"):
        assert getattr(pores, key) == printed[key]


def test_descriptors_are_attributes_keys_and_arrays():
    found = gridgen.pores(cube(), probe=[1, 2.9])
    assert found.lcd == found["lcd"] == pytest.approx(6 * 3**0.5 - 2 * CARBON_RADIUS)
    assert found.pld_by_axis == pytest.approx(np.full(3, 6 * 2**0.5 - 2 * CARBON_RADIUS))
    assert found.units["lcd"] == "angstrom" and "pld" in dir(found)
    (channel,), pockets = found.probes[0].regions, found.probes[1].regions
    assert channel.dimensionality == 3 and isinstance(channel.dimensionality, int)
    assert pockets.lcd == pytest.approx([found.lcd]) and math.isnan(pockets[-1].pld)
    assert len(pockets[1:]) == 0 and found.to_dict()["probes"][1]["regions"][0]["pld"] is None
    with pytest.raises(AttributeError, match="plt"):
        _ = found.plt


def test_pores_can_be_pickled_and_read(pores):
    unpickled = pickle.loads(pickle.dumps(pores))
    assert unpickled == pores != gridgen.pores(LTA) and unpickled.name == "LTA"
    assert f"    pld={pores.pld:.6g} Å," in repr(pores).splitlines()
    assert " m²/g," in repr(pores) and len(repr(pores)) < 4000


def test_devices_are_the_programs():
    assert gridgen.devices().to_dict() == report("devices")


def test_screen_gives_a_batchs_table():
    paths = sorted(map(str, [*SOME[:2], odd_file("mixed site")[0], save("bad.cif", "data_x")]))
    call("batch", *paths, "-o", "out", "--no-grids", "--probe", "1.2,1.655", "--backend", "cpu")
    expected = pandas.read_csv("out/summary.csv")
    table = gridgen.screen(paths, probe=[1.2, 1.655], backend="cpu")
    assert list(table.columns) == list(expected.columns)
    text = ["message", "output"]
    pandas.testing.assert_frame_equal(
        table.drop(columns=text), expected.drop(columns=text), check_dtype=False
    )
    assert (table.message != "").tolist() == expected.message.notna().tolist()
    assert "disorder='all'" in table.message.iloc[-1]


def test_screen_keeps_the_order_and_turns_bad_objects_into_rows(recwarn):
    ase = pytest.importorskip("ase")
    given = [cube(7), ase.Atoms("C"), "absent.cif", odd_file("guest")[0], cube(name="six")]
    table = gridgen.screen(iter(given), radii="zero")
    assert table.status.tolist() == ["ok", "error", "error", "ok", "ok"]
    assert table.source.tolist() == ["0", "1", "absent.cif", "odd.cif", "4"]
    assert table.lcd[[0, 4]].tolist() == pytest.approx([7 * 3**0.5, 6 * 3**0.5])
    assert "no cell" in table.message[1] and "guests" in table.message[3] and table.name[4] == "six"
    assert not [warning for warning in recwarn if warning.category is gridgen.GridgenWarning]


def test_screen_has_the_same_columns_whatever_succeeds():
    whole, failed, empty = (gridgen.screen(given) for given in ([cube()], ["absent.cif"], []))
    assert list(whole.columns) == list(failed.columns) == list(empty.columns) and empty.empty
    assert whole.dtypes.drop("formula").equals(failed.dtypes.drop("formula"))
    assert "pld" not in gridgen.screen([cube()], pores=False)


@ignore_warnings
def test_screen_gives_graphs_distributions_and_blocking_spheres():
    wanted = {"probe": [1, 2.9], "graph": True, "distribution": True, "blocking": True}
    table = gridgen.screen([cube(), "absent.cif", LTA], **wanted)
    assert list(table.columns[-3:]) == list(gridgen.screen([], **wanted).columns[-3:])
    assert table.iloc[2, -3:].isna().all() and len(repr(table)) < 4000
    assert table.graph[0].cavities.diameter == pytest.approx([6 * 3**0.5 - 2 * CARBON_RADIUS])
    assert [len(spheres) for spheres in table.blocking[:2]] == [0, 1]  # only 2.9 Å is shut in
    alone = gridgen.pores(LTA, **wanted)
    for row, probe in zip(table[3:].itertuples(), alone.probes, strict=True):
        assert row.graph == alone.graph and row.distribution == probe.distribution
        assert np.array_equal(row.blocking, probe.blocking)
    plain = gridgen.screen([cube(), "absent.cif", LTA], probe=wanted["probe"])
    assert plain.dtypes.equals(table.dtypes[:-3]) and plain.pld.equals(table.pld)


def test_screen_shows_progress_only_when_asked(capfd):
    gridgen.screen([cube()] * 3)
    assert capfd.readouterr() == ("", "")
    assert len(gridgen.screen([cube()] * 3, progress=True)) == 3
    assert "3/3" in capfd.readouterr().err


def test_a_plane_is_drawn_in_its_true_shape():
    field = gridgen.field(MOF_74, shape=(6, 7, 8))
    ax = field.plot("b", 2)
    mesh = ax.collections[0]
    assert np.array_equal(np.ravel(mesh.get_array()), field.values[:, 2].ravel())
    corners = mesh.get_coordinates()
    a, _, c = field.structure.cell
    for corner, vector in ((corners[-1, 0], a), (corners[0, -1], c), (corners[-1, -1], a + c)):
        assert np.linalg.norm(corner - corners[0, 0]) == pytest.approx(np.linalg.norm(vector))
    ax.figure.savefig("plane.png")


def test_awkward_planes_are_drawn():
    gridgen.field(cube(name="$\\x$"), shape=1).plot().figure.savefig("point.png")
    ax = gridgen.field(cube(), size=1, origin=2.5, shape=4).plot("a", -1)
    assert ax.get_title() == "structure, plane 3 of 4 along x"


def test_the_area_under_a_drawn_distribution_is_the_occupiable_fraction(pores):
    ax = pores.plot()
    for patch, probe in zip(ax.patches, pores.probes, strict=True):
        heights, edges, _ = patch.get_data()
        assert heights @ np.diff(edges) == pytest.approx(probe.occupiable_fraction)
    ax.figure.savefig("sizes.png")
    with pytest.raises(ValueError, match="distribution=True"):
        gridgen.pores(cube()).plot()


def test_the_graph_has_columns_and_rows():
    found = gridgen.pores(LTA, graph=True, backend="cpu")
    assert found.to_dict() == report("pores", LTA, "--graph", "--backend", "cpu")["pores"]
    cavities = found.graph.cavities
    assert [len(atoms) for atoms in cavities.atoms] == [48, 24] and cavities.is_cage.all()
    assert np.array_equal(cavities[-1].atoms, cavities[1:].atoms[0])
    assert pickle.loads(pickle.dumps(found)) == found


def test_the_path_is_drawn_over_its_true_length():
    found = gridgen.pores(MOF_74, graph=True, distribution=True)
    sizes, profile = found.plot().figure.axes
    along, diameter = profile.lines[0].get_data()
    points = found.graph.path[:, :3] @ gridgen.read(MOF_74).cell
    assert np.diff(along) == pytest.approx(np.linalg.norm(np.diff(points, axis=0), axis=1))
    assert np.array_equal(diameter, found.graph.path[:, 3]) and sizes.patches
    assert len(found.plot(what="path").figure.axes) == 1
    with pytest.raises(ValueError, match="with graph=True"):
        gridgen.pores(cube(), distribution=True).plot(what="path")
