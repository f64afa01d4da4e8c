"""Guests' energies and averages."""

import pickle

import gridgen
import numpy as np
import pytest
from guests import SITES, adsorption, plain_energy, random_crystal
from program import DATA

LTA, MOF = DATA / "LTA.json", DATA / "MOF-74.json"


def test_adsorption_is_the_commands():
    found = gridgen.adsorption(LTA, guest=["He", "Xe"], blocking=True, barrier=True, tail=True)
    assert found.to_dict() == adsorption(LTA, "He,Xe", "--blocking", "--barrier", "--tail")
    assert found.guests[1].blocking.shape == (1, 4) and found.name == "LTA"
    assert pickle.loads(pickle.dumps(found)) == found and "mol/kg/Pa" in repr(found)
    assert not hasattr(found, "henry")
    single = gridgen.adsorption(LTA, guest="Xe", access_limit="none")
    assert single.henry == single.guests[0].total_henry
    assert gridgen.adsorption(LTA, guest="Xe", access_limit=None).access_limit == 100


def test_energy_is_the_plain_sum():
    cell, frac, elements = random_crystal(0)
    numbers = [{"C": 6, "O": 8, "Zn": 30}[element] for element in elements]
    structure = gridgen.Structure(cell, frac @ cell, numbers, disorder="all", solvent="keep")
    field = gridgen.energy(structure, guest=["CH4", "He"], force_field=SITES, shape=7)
    points = field.origin + np.argwhere(np.ones(field.shape)) @ field.step
    expected = np.minimum(plain_energy(cell, frac, elements, points), 1e4)
    assert field.values.ravel() == pytest.approx(expected, abs=0.002, rel=1e-4)
    assert (field.quantity, field.units) == ("energy/CH4", "kJ/mol")
    both = gridgen.field(structure, guest="He", force_field=SITES, shape=7)
    assert both.arrays["energy/He"] == pytest.approx(field.arrays["energy/He"], abs=0.002, rel=1e-4)


def test_fields_of_a_guest():
    box = {"guest": "Kr", "size": 5, "shape": 9}
    expected = [gridgen.energy(path, **box).values for path in (LTA, MOF)]
    assert np.array_equal(gridgen.fields([LTA, MOF], **box), expected)


def test_fields_of_a_guest_on_a_gpu():
    cupy = pytest.importorskip("cupy")
    box = {"guest": "Kr", "size": 5, "shape": 25}
    out = gridgen.fields([LTA, MOF] * 3, out=cupy.empty((6, 25, 25, 25), "float32"), **box)
    expected = gridgen.fields([LTA, MOF] * 3, backend="cpu", **box)
    assert np.allclose(out.get(), expected, rtol=2e-4, atol=0.01)


def test_screen_with_guests():
    table = gridgen.screen([LTA, MOF], guest="CH4")
    assert list(table.force_field) == ["zeolite", "uff"] and "pld" in table
    assert table.CH4_henry[1] == pytest.approx(gridgen.adsorption(MOF, guest="CH4").henry, rel=1e-5)
    assert "pld" not in gridgen.screen([LTA], guest="CH4", pores=False)


def test_screen_gives_each_guests_blocking_spheres():
    table = gridgen.screen([LTA], guest=["He", "Xe"], blocking=True)
    assert [name for name in table if "blocking" in name] == ["He_blocking", "Xe_blocking"]
    (sphere,) = table.Xe_blocking[0]
    assert sphere[:3] - sphere[:3].round() == pytest.approx(0, abs=0.05)  # the sodalite cage


def test_an_energy_is_drawn_no_higher_than_its_wells_are_deep():
    pytest.importorskip("matplotlib").use("agg")
    field = gridgen.energy(LTA, guest="CH4", shape=20)
    scale = field.plot("c", 0).collections[0].norm
    assert scale.vmax == -scale.vmin == -field.values[:, :, 0].min()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: gridgen.energy(LTA), "guest"),
        (lambda: gridgen.adsorption(LTA), "guest is missing"),
        (lambda: gridgen.adsorption(LTA, guest="Water"), "unknown: Water"),
        (lambda: gridgen.adsorption(MOF, guest="CO2"), "no_charges"),
        (lambda: gridgen.fields([LTA], guest=["He", "Xe"], shape=2), "one `guest`"),
        (lambda: gridgen.screen([LTA], guest="Water"), "unknown: Water"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(ValueError, match=words):
        call()
