"""`field`, `fields` and `distance` on the host, against brute force in float64."""

import os
import pickle

import gridgen
import h5py
import numpy as np
import pytest
from exact import VALUE
from program import CARBON_RADIUS, report
from samples import LTA, MOF_74, SOME, cube, exact_at, ignore_warnings, odd_file


def points_of(field):
    return field.origin + np.indices(field.shape).reshape(3, -1).T @ field.step


@pytest.mark.parametrize(
    "grid",
    [
        {"spacing": 1.1},
        {"shape": (5, 6, 7), "cells": 2},
        {"size": [3, 4, 5], "shape": 6, "origin": -2},
    ],
    ids=str,
)
def test_a_field_is_exact(grid):
    field = gridgen.field(MOF_74, **grid)
    assert field.values.dtype == np.float32 and field.nearest is None
    assert field.values.ravel() == pytest.approx(
        exact_at(field.structure, points_of(field)), abs=VALUE
    )
    assert (field.min, field.max) == (field.values.min(), field.values.max())
    assert field.is_periodic == ("size" not in grid)


def test_a_field_is_what_the_program_stores():
    printed = report("run", LTA, "--spacing", 0.5, "--nearest", "--backend", "cpu", "-o", "a.h5")
    field = gridgen.field(LTA, spacing=0.5, nearest=True, backend="cpu")
    with h5py.File("a.h5") as file:
        for name, array in [*field.arrays.items(), ("origin", field.origin), ("step", field.step)]:
            assert np.array_equal(array, file[name]) and array.dtype == file[name].dtype
        labelled = field.to_xarray()
        assert labelled.dims == ("a", "b", "c") and np.array_equal(labelled.b, file["b"])
    assert np.shares_memory(labelled.values, field.values) and labelled.units == "angstrom"
    assert field.nearest is field.arrays["nearest"] and list(field.shape) == printed["shape"]
    for key in ("name", "formula", "density", "backend"):
        assert getattr(field, key) == printed[key]


@ignore_warnings
def test_atoms_that_do_not_block_are_not_in_the_field():
    field = gridgen.field(odd_file("other groups")[0], shape=8, nearest=True)
    assert set(field.nearest.ravel()) == {0, 1, 3}


def test_numpy_takes_a_field_for_its_values():
    field = gridgen.field(cube(), shape=2)
    assert np.asarray(field) is field.values and not np.shares_memory(np.array(field), field.values)
    assert np.max(field) == pytest.approx(27**0.5 - CARBON_RADIUS)
    assert np.stack([field, field]).shape == (2, 2, 2, 2)
    assert np.asarray(field, float).dtype == float


def test_a_field_can_be_pickled_and_read():
    field = pickle.loads(pickle.dumps(gridgen.field(cube(name="one"), shape=(2, 3, 4))))
    assert field.values[0, 0, 0] == pytest.approx(-CARBON_RADIUS)
    assert repr(field) == "<Field of 'one': distance in Å, 2 × 3 × 4 points, steps 3, 2, 1.5 Å>"


@pytest.mark.parametrize(
    "call",
    [
        lambda: gridgen.field(cube(), shape=5000, nearest=True, backend="cpu"),
        lambda: gridgen.fields([cube()] * 250, shape=1000, backend="cpu"),
    ],
    ids=["field", "fields"],
)
def test_grids_beyond_memory_are_refused_before_they_are_allocated(call):
    """Each needs 10¹² bytes. Where Linux grants any allocation, filling it would kill Python."""
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") > 1e12:
        pytest.skip("this machine has that much memory")
    with pytest.raises(MemoryError, match="931 GiB"):
        call()


@pytest.mark.parametrize("grid", [{"shape": (4, 5, 6)}, {"shape": 7, "size": 9}], ids=str)
def test_fields_are_each_structures_field(grid):
    found = gridgen.fields(iter([*SOME, cube()]), **grid)
    expected = [gridgen.field(structure, **grid).values for structure in [*SOME, cube()]]
    assert found.dtype == np.float32 and found == pytest.approx(np.stack(expected), abs=VALUE)


def test_each_box_has_its_own_rotation():
    turns = np.linalg.qr(np.random.default_rng(0).normal(size=(2, 3, 3)))[0].astype(np.float32)
    structures = [gridgen.read(LTA), gridgen.read(MOF_74)]
    found = gridgen.fields(structures, size=10, shape=5, rotations=turns)
    for values, structure, turn in zip(found, structures, turns, strict=True):
        points = 2.0 * np.indices((5, 5, 5)).reshape(3, -1).T @ turn
        assert values.ravel() == pytest.approx(exact_at(structure, points), abs=VALUE)


def test_out_is_filled_and_nothing_around_it():
    whole = np.full((4, 1, 3, 3, 3), np.nan, np.float32)
    part = whole[1:3, 0]
    assert gridgen.fields([LTA, MOF_74], shape=3, out=part) is part
    assert np.array_equal(part, gridgen.fields([LTA, MOF_74], shape=3))
    assert np.isnan(whole[[0, 3]]).all()


def test_out_may_be_a_tensor_on_the_host():
    torch = pytest.importorskip("torch")
    out = torch.zeros(1, 3, 3, 3)
    assert gridgen.fields([LTA], shape=3, out=out) is out
    assert np.array_equal(out, gridgen.fields([LTA], shape=3))
    with pytest.raises(ValueError, match="detach"):
        gridgen.fields([LTA], shape=3, out=out.requires_grad_())


def zeros(*shape, dtype=np.float32):
    return np.zeros(shape, dtype)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"out": zeros(1, 4, 3, 2)}, r"shape \(1, 2, 3, 4\)"),
        ({"out": zeros(1, 2, 3, 4, dtype=float)}, "float32, not float64"),
        ({"out": zeros(1, 2, 3, 4, dtype=">f4")}, "float32"),
        ({"out": zeros(1, 2, 3, 8)[..., ::2]}, "contiguous"),
        ({"out": zeros(4, 3, 2, 1).T}, "contiguous"),
        ({"out": np.frombuffer(bytes(96), np.float32).reshape(1, 2, 3, 4)}, "read-only"),
        ({"shape": None}, "need a `shape`"),
        ({"rotations": [np.eye(3)]}, "`size`"),
        ({"rotations": np.eye(3), "size": 5}, r"shape \(1, 3, 3\)"),
        ({"rotations": [2 * np.eye(3)], "size": 5}, "unit vectors"),
    ],
)
def test_what_fields_refuses(keywords, words):
    with pytest.raises(ValueError, match=words):
        gridgen.fields([LTA], **{"shape": (2, 3, 4)} | keywords)


def test_fields_of_none_one_and_a_bad_one():
    assert gridgen.fields([], shape=3).shape == (0, 3, 3, 3)
    assert gridgen.fields(str(LTA), shape=3).shape == (1, 3, 3, 3)
    with pytest.raises(ValueError, match=r"structures\[1\]: .*format"):
        gridgen.fields([LTA, __file__], shape=3)
    with pytest.raises(TypeError, match="not list"):
        gridgen.fields([LTA], shape=1, out=[[[[0.0]]]])


def test_distances_keep_the_shape_of_their_points():
    structure = gridgen.read(MOF_74)
    points = np.random.default_rng(0).uniform(-50, 50, (3, 7, 5)).T
    found = gridgen.distance(structure, points)
    assert found.shape == (5, 7)
    assert found.ravel() == pytest.approx(exact_at(structure, points), abs=VALUE)
    assert gridgen.distance(cube(), [0, 0, 3]) == pytest.approx(3 - CARBON_RADIUS)
    assert gridgen.distance(cube(), []).shape == (0,)


@pytest.mark.parametrize("points", [[[0, 0]], np.zeros((3, 4)), 1.0, [[0, 0, np.inf]], [[0], []]])
def test_bad_points(points):
    with pytest.raises(ValueError, match="point"):
        gridgen.distance(cube(), points)


def test_labels_number_the_regions_of_each_probe():
    assert gridgen.field(LTA, shape=4).labels is None
    one = gridgen.field(LTA, spacing=0.4, labels=True)
    assert one.labels.shape == one.shape and one.labels[0, 0, 0] == 1  # the sodalite cage
    several = gridgen.field(LTA, spacing=0.4, labels=True, probe=[2, 1.2])
    assert several.labels.dtype == np.int32 and np.array_equal(several.labels[1], one.labels)
    regions = gridgen.pores(LTA, probe=2).probes[0].regions
    shares = np.bincount(several.labels[0].ravel() + 1)[1:] / one.values.size
    assert shares == pytest.approx([region.fraction for region in regions], abs=0.003)
