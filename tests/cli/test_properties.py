"""What must hold for any crystal, tried on seeded random ones."""

import itertools
from dataclasses import dataclass, replace

import numpy as np
import pytest
from exact import VALUE
from outputs import dataset
from porous import check_same_pores, save_crystal
from program import report
from pytest import approx
from scipy.spatial.transform import Rotation

POINTS = 12  # along each axis of a cell
PROBES = (0, 0.7, 1.4)

each_seed = pytest.mark.parametrize("seed", range(6))


@dataclass
class Crystal:
    cell: np.ndarray
    position: np.ndarray
    radius: np.ndarray
    origin: tuple = (0, 0, 0)
    repeats: tuple = (1, 1, 1)

    def run(self, *flags):
        """The field, and the report."""
        shape = ",".join(str(POINTS * n) for n in self.repeats)
        grid = ["--shape", shape, "--origin", ",".join(map(str, self.origin)), "--no-view"]
        result = report("run", save_crystal(self.cell, self.position, self.radius), *grid, *flags)
        return dataset(result["output"]).astype(float), result

    def analyse(self, backend, probes=PROBES):
        field, result = self.run("--probe", ",".join(map(str, probes)), *backend)
        return field, result["pores"]


def random_crystal(seed):
    """Triclinic and of either hand; from nearly empty to shut, as the seed goes from 0 to 5."""
    rng = np.random.default_rng(seed)
    cell = np.diag(rng.uniform(5, 10, 3)) + rng.uniform(-2, 2, (3, 3))
    cell *= (-1) ** seed
    count = 1 + int(abs(np.linalg.det(cell)) * seed / 90)
    return Crystal(cell, rng.uniform(-1, 2, (count, 3)) @ cell, rng.uniform(1, 2, count)), rng


# Each change gives the new crystal, and the old grid's indices as a matrix on the new one's.


def shift(crystal, rng):
    by = rng.uniform(-50, 50, 3)
    return replace(crystal, position=crystal.position + by, origin=by), np.eye(3)


def rotate(crystal, rng):
    turn = Rotation.from_quat(rng.normal(size=4)).as_matrix()
    return replace(crystal, cell=crystal.cell @ turn, position=crystal.position @ turn), np.eye(3)


def rebase(crystal, rng):
    lower, upper = (part(rng.integers(-2, 3, (3, 3))) for part in (np.tril, np.triu))
    for triangle in (lower, upper):
        np.fill_diagonal(triangle, rng.choice([-1, 1], 3))
    return replace(crystal, cell=lower @ upper @ crystal.cell), lower @ upper


def repeat(crystal, rng):
    repeats = rng.permutation([1, 2, 2])
    shifts = np.array(list(np.ndindex(*repeats))) @ crystal.cell
    position = (shifts[:, None] + crystal.position).reshape(-1, 3)
    radius = np.tile(crystal.radius, len(shifts))
    return Crystal(crystal.cell * repeats[:, None], position, radius, repeats=repeats), np.eye(3)


def reorder(crystal, rng):
    order = rng.permutation(len(crystal.radius))
    moved = replace(crystal, position=crystal.position[order], radius=crystal.radius[order])
    return moved, np.eye(3)


@each_seed
def test_field_changes_by_at_most_the_distance(seed, backend):
    """Between each point and its 26 neighbours, across the cell's faces too."""
    crystal, _ = random_crystal(seed)
    field, _ = replace(crystal, repeats=(5, 5, 5)).run(*backend)
    for offset in itertools.product((-1, 0, 1), repeat=3):
        distance = np.linalg.norm(np.divide(offset, field.shape) @ crystal.cell)
        assert np.abs(np.roll(field, offset, (0, 1, 2)) - field).max() <= distance + 2 * VALUE


@each_seed
@pytest.mark.parametrize("change", [shift, rotate, rebase, repeat, reorder])
def test_the_same_crystal_put_otherwise(change, seed, backend):
    crystal, rng = random_crystal(seed)
    changed, to_old = change(crystal, rng)
    (field, pores), (new_field, new_pores) = crystal.analyse(backend), changed.analyse(backend)
    old_index = np.indices(new_field.shape).reshape(3, -1).T @ to_old.astype(int) % POINTS
    assert np.abs(new_field.ravel() - field[tuple(old_index.T)]).max() <= 2 * VALUE
    check_same_pores(new_pores, pores, cells=np.prod(changed.repeats))


@each_seed
def test_larger_radii_subtract_from_the_field(seed, backend):
    """A probe smaller by as much then has the same room."""
    crystal, rng = random_crystal(seed)
    delta = rng.uniform(0.1, 0.7)
    field, pores = crystal.analyse(backend, [0.7, 1.4])
    grown = replace(crystal, radius=crystal.radius + delta)
    new_field, new_pores = grown.analyse(backend, [0.7 - delta, 1.4 - delta])
    assert np.abs(new_field - (field - delta)).max() <= 2 * VALUE
    check_same_pores(new_pores, pores, narrower=2 * delta)


@each_seed
def test_diameters_are_in_order(seed, backend):
    field, pores = random_crystal(seed)[0].analyse(backend)
    assert max(pores["pld_by_axis"]) == pores["pld"] <= pores["lcd_along_path"] <= pores["lcd"]
    assert field.max() <= pores["lcd"] / 2 + VALUE
    for probe in pores["probes"]:
        assert (probe["channels"] > 0) == (pores["pld"] > 2 * probe["radius"])
        assert bool(probe["regions"]) == (pores["lcd"] > 2 * probe["radius"])
        for region in probe["regions"]:
            assert 2 * probe["radius"] < (region["pld"] or region["lcd"]) <= region["lcd"]
            assert region["lcd"] <= pores["lcd"]


@each_seed
def test_volume_fractions_add_up(seed, backend):
    flags = ["--probe", ",".join(map(str, PROBES)), "--distribution", *backend]
    pores = random_crystal(seed)[0].run(*flags)[1]["pores"]
    probes = pores["probes"]
    open_shares = [probe["accessible_fraction"] + probe["pocket_fraction"] for probe in probes]
    assert open_shares[0] == approx(pores["void_fraction"], abs=1e-9)
    assert open_shares == sorted(open_shares, reverse=True)
    for probe in probes:
        assert 0 <= probe["accessible_fraction"] <= probe["occupiable_fraction"]
        assert probe["occupiable_fraction"] <= pores["void_fraction"] <= 1
        covered = sum(probe["distribution"]["fraction"])
        assert covered == approx(probe["occupiable_fraction"], abs=1e-9)
        for kind, is_channel in ("accessible", True), ("pocket", False):
            regions = [r for r in probe["regions"] if (r["dimensionality"] > 0) == is_channel]
            for key in ("fraction", "area"):
                assert sum(r[key] for r in regions) == approx(probe[f"{kind}_{key}"], abs=1e-9)


@each_seed
def test_backends_agree(seed, gpu):
    crystal, _ = random_crystal(seed)
    field, pores = crystal.analyse(["--backend", "cpu"])
    gpu_field, gpu_pores = crystal.analyse(["--backend", "cuda"])
    assert np.abs(gpu_field - field).max() <= 2 * VALUE
    check_same_pores(gpu_pores, pores)
