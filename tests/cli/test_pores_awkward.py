"""Crystals that are empty, full, degenerate or badly put, each against a formula."""

import itertools
from math import pi, sqrt

import numpy as np
import pytest
from porous import DIAMETER, FRACTION, ORIGIN, check_box_of_one_atom, pores_of, spiral, tube
from pytest import approx
from scipy import integrate

EVERYTHING = ("--distribution", "--blocking")

pytestmark = pytest.mark.usefixtures("each_pore_backend")


def check_fits_nowhere(probe):
    assert (probe["regions"], len(probe["blocking"])) == ([], 1)
    assert probe["distribution"] == {"diameter": [], "fraction": [], "centre_fraction": []}
    assert {key for key, value in probe.items() if value} <= {"radius", "distribution", "blocking"}


@pytest.mark.parametrize("edges, radius", [([2, 2, 2], 1.8), ([2, 3, 4], 100), ([0.5] * 3, 100)])
def test_nonporous_and_a_radius_far_larger_than_the_cell(edges, radius):
    pores = pores_of(edges, ORIGIN, radius, "--probe", 0, *EVERYTHING)
    check_box_of_one_atom(pores, edges, radius)
    assert pores["lcd"] < 0 == pores["void_fraction"]
    check_fits_nowhere(pores["probes"][0])


def test_probe_that_fits_nowhere():
    for probe in pores_of([6, 6, 6], ORIGIN, 1.7, "--probe", "3.5,100", *EVERYTHING)["probes"]:
        check_fits_nowhere(probe)


def test_probe_of_zero():
    pores = pores_of([3, 6, 6], ORIGIN, 1.7, "--probe", 0, *EVERYTHING)
    probe = pores["probes"][0]
    assert probe["accessible_area"] == approx(2 * pi * 1.7 * 3, abs=1e-5)
    assert probe["accessible_fraction"] == probe["occupiable_fraction"] == pores["void_fraction"]
    assert pores["void_fraction"] == approx(1 - pi * (1.7**2 * 3 - 2.25) / 108, abs=FRACTION)


def test_radii_all_zero():
    pores = pores_of([4, 5, 6], ORIGIN, 0, "--probe", "0,1", *EVERYTHING)
    check_box_of_one_atom(pores, [4, 5, 6], 0)
    point, sphere = pores["probes"]
    assert (pores["void_fraction"], point["accessible_fraction"]) == (1, 1)
    assert (point["accessible_area"], sphere["accessible_area"]) == (0, approx(4 * pi, abs=1e-5))


@pytest.mark.parametrize("radius", [1.7, 100])
def test_one_atom_in_a_vast_cell(radius):
    pores = pores_of([1e4] * 3, ORIGIN, radius, *EVERYTHING)
    check_box_of_one_atom(pores, [1e4] * 3, radius)
    probe = pores["probes"][0]
    assert probe["accessible_area"] == approx(4 * pi * (radius + 1.2) ** 2, rel=1e-6)
    assert (probe["dimensionality"], probe["occupiable_fraction"]) == (3, approx(1, abs=2e-5))
    assert np.argmax(probe["distribution"]["fraction"]) == int(pores["lcd"] * 10)


@pytest.mark.parametrize("edges, rank", [([0.5, 0.5, 1e4], 2), ([1e4, 0.5, 1e4], 3)])
def test_needle_and_plate(edges, rank):
    pores = pores_of(edges, ORIGIN, 1.7, *EVERYTHING)
    check_box_of_one_atom(pores, edges, 1.7)
    probe = pores["probes"][0]
    assert (probe["channels"], probe["dimensionality"]) == (1, rank)
    area = 2 * 0.5**2 if rank == 2 else 2 * pi * 2.9 * 0.5
    assert probe["accessible_area"] == approx(area, rel=0.003)


def test_badly_unreduced_cell():
    cell = np.array([[1, 0, 0], [100, 1, 0], [200, -50, 1]]) @ np.diag([5, 6, 8])
    # Travel along x advances along a alone, and along y, along a and b.
    check_box_of_one_atom(pores_of(cell, ORIGIN, 1.7), [5, 6, 8], 1.7)


@pytest.mark.parametrize("seed", range(8))
def test_diameters_by_axis_follow_the_given_cell(seed):
    """Travel along an edge of the box advances along each given axis that it is made of."""
    edges, rng = np.array([5, 6, 8]), np.random.default_rng(seed)
    change = np.eye(3, dtype=int)
    change[tuple(rng.permutation(3)[:2])] = rng.choice([-7, -1, 2])
    change = change[rng.permutation(3)]
    windows = np.sqrt(edges @ edges - edges**2) - 2 * 1.7
    advances = np.rint(np.linalg.inv(change)) != 0
    expected = [windows[advances[:, axis]].max() for axis in range(3)]
    assert pores_of(change * edges, ORIGIN, 1.7)["pld_by_axis"] == approx(expected, abs=DIAMETER)


@pytest.mark.parametrize("height", [40, 10000])
def test_slab_with_vacuum(height):
    slab = 2.5 * np.array(list(itertools.product(range(5), range(5), range(3))))
    pores = pores_of([12.5, 12.5, height], slab, 1.7, *EVERYTHING)
    across = np.hypot(height - 5, 2.5) - 3.4
    assert pores["pld_by_axis"] == approx([across, across, 2.5 * sqrt(2) - 3.4], abs=DIAMETER)
    assert pores["lcd"] == approx(sqrt((height - 5) ** 2 + 12.5) - 3.4, abs=DIAMETER)
    probe = pores["probes"][0]
    assert [region["dimensionality"] for region in probe["regions"]] == [2]

    def bump(y, x):
        return 2.9 / sqrt(2.9**2 - x * x - y * y)

    grid = (np.arange(200) + 0.5) / 200 * 1.25
    mean_slope = np.mean([bump(y, x) for x in grid for y in grid])
    assert probe["accessible_area"] == approx(2 * 12.5**2 * mean_slope, rel=1e-5)


@pytest.mark.parametrize("noise", [0, 1e-9, 1e-7, 1e-5])
@pytest.mark.parametrize("count", [12, 24, 90])
def test_perfect_tube(count, noise):
    ring = tube(count, 5, [0])
    ring += np.random.default_rng(count).uniform(-noise, noise, ring.shape)
    pores = pores_of([10.5, 10.5, 2.5], ring, 1.7, "--probe", "2,3.35")
    assert pores["pld"] == approx(10 - 3.4, abs=DIAMETER + 3 * noise)
    assert pores["lcd"] == approx(np.hypot(10, 2.5) - 3.4, abs=DIAMETER + 3 * noise)
    ranks = [[region["dimensionality"] for region in probe["regions"]] for probe in pores["probes"]]
    assert ranks == [[1], [0]]


def test_perfect_cage():
    pores = pores_of([12, 12, 12], 5 * spiral(120), 1.7, "--probe", 3.25, *EVERYTHING)
    (cage,) = [region for region in pores["probes"][0]["regions"] if region["lcd"] < 6.7]
    assert cage["lcd"] == approx(10 - 3.4, abs=DIAMETER)
    assert cage["area"] == approx(4 * pi * 0.05**2, rel=0.1)


@pytest.mark.parametrize("gap", [1, 0.1, 0.01])
def test_probe_that_nearly_fills_a_tube(gap):
    """Each atom bares the part of its inflated sphere that lies in its own wedge and slice."""
    count, radius, pitch, touch = 60, 12, 0.5, 12 - gap
    atoms = tube(count, radius, pitch * np.arange(8))
    pores = pores_of([24.5, 24.5, 8 * pitch], atoms, 1.7, "--probe", touch - 1.7)
    (channel,) = pores["probes"][0]["regions"]

    def bare_arc(z):
        circle, wedge = sqrt(touch**2 - z * z), pi / count
        return 2 * touch * (np.arcsin(radius * np.sin(wedge) / circle) - wedge)

    area = 8 * count * integrate.quad(bare_arc, -pitch / 2, pitch / 2)[0]
    assert (channel["dimensionality"], channel["area"]) == (1, approx(area, abs=1e-5))


@pytest.mark.parametrize("count", [24, 60])
def test_ring_that_cuts_one_circle_into_many_arcs(count):
    """Two inflated atoms on an axis meet in a small circle. Each atom of a ring covers a little of
    it, which leaves a pocket between every two. Their area is summed over slices along the axis."""
    touch, circle, wedge = 1.7 + 1.2, 0.2, pi / count
    height = sqrt(touch**2 - circle**2)
    ring = circle * np.cos(wedge / 2) + sqrt(touch**2 - (circle * np.sin(wedge / 2)) ** 2)

    z, step = np.linspace(0, 1e-3, 100_001, retstep=True)
    inner, outer = np.sqrt(touch**2 - (height - z) ** 2), np.sqrt(touch**2 - z**2)
    bare_on_axis = wedge - np.arccos((inner**2 + ring**2 - outer**2) / (2 * inner * ring))
    covered_on_ring = np.arccos((outer**2 + ring**2 - inner**2) / (2 * outer * ring))
    bare_on_ring = np.arcsin(ring * np.sin(wedge) / outer) - wedge - covered_on_ring
    assert bare_on_axis[-1] < 0
    area = 4 * touch * step * (bare_on_axis.clip(0) + bare_on_ring.clip(0)).sum()

    atoms = np.vstack([[[0, 0, height], [0, 0, -height]], tube(count, ring, [0])])
    for shift in np.random.default_rng(0).uniform(0, 20, (3, 3)):
        _, *pockets = pores_of([20] * 3, atoms + shift, 1.7)["probes"][0]["regions"]
        assert [pocket["area"] for pocket in pockets] == approx([area] * count, abs=1e-6)


def test_window_exactly_as_wide_as_the_probe():
    """Windows of 6 by 8 Å have a radius of 5 Å, and d > radius is strict."""
    probes = pores_of([6, 8, 8], ORIGIN, 2, "--probe", "2.999999,3")["probes"]
    assert [probe["dimensionality"] for probe in probes] == [3, 1]
    assert probes[0]["accessible_area"] == approx(probes[1]["accessible_area"], abs=1e-3)


def test_windows_on_the_edges_of_triangles():
    """In a face-centred lattice every pair of opposite atoms and any third make a right angle."""
    pores = pores_of(4 * (1 - np.eye(3)), ORIGIN, 1, "--probe", "2.26,2.27,2.47")
    assert pores["lcd"] == approx(8 - 2, abs=DIAMETER)
    assert pores["pld"] == approx(16 / sqrt(6) - 2, abs=DIAMETER)
    assert [len(probe["regions"]) for probe in pores["probes"]] == [1, 3, 1]


def test_three_spheres_that_share_a_circle():
    """With the probe their radii are 5, 4 and 5, 3 Å apart in a row."""
    pores = pores_of([30] * 3, [[-3, 0, 0], [0, 0, 0], [3, 0, 0]], [4, 3, 4], "--probe", 1)
    assert pores["probes"][0]["accessible_area"] == approx(2 * 2 * pi * 5 * 8, abs=1e-4)


def test_atoms_inside_other_atoms():
    rng = np.random.default_rng(0)
    inner = rng.uniform(0, 2, 300)
    position = np.vstack([ORIGIN, spiral(300) * (2 - inner)[:, None] * rng.random((300, 1))])
    touching = [[1, 0, 0]]
    pores = pores_of([5, 6, 8], np.vstack([position, touching]), [2, *inner, 1])
    assert pores == pores_of([5, 6, 8], ORIGIN, 2)
    check_box_of_one_atom(pores, [5, 6, 8], 2)


def test_ten_thousand_radii_at_one_point():
    pores = pores_of([7, 8, 9], ORIGIN * 10000, np.linspace(0.1, 2, 10000))
    check_box_of_one_atom(pores, [7, 8, 9], 2)
    assert pores["probes"][0]["accessible_area"] == approx(4 * pi * 3.2**2, abs=1e-5)
