"""Under a cap of 1 GiB, what is past a limit is refused, and what is merely awkward is exact."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from exact import VALUE
from extremes import AWKWARD, PAST_LIMITS, RADIUS, cap_memory, framework
from outputs import dataset, names
from porous import DIAMETER
from program import call, is_sanitized, refusal, report
from pytest import approx

# Each awkward input is a box with one atom at its corner: the box's edges, and the radius.
BOXES = {
    "needle": ([0.5, 0.5, 10_000], RADIUS),
    "unreduced": ([5, 6, 8], RADIUS),
    "heap": ([6, 6, 6], RADIUS),
    "equal heap": ([6, 6, 6], RADIUS),
    "giant": ([0.5, 0.6, 0.7], 100),
    "operators": ([4, 5, 6], RADIUS),
    "million cells": ([6, 6, 6], RADIUS),
}


def capped(backend=()):
    """The cap is on address space, of which CUDA and AddressSanitizer reserve far more."""
    return {} if is_sanitized() or "cuda" in backend else {"preexec_fn": cap_memory}


@pytest.mark.parametrize("case", PAST_LIMITS, ids=lambda case: case.name)
def test_past_a_limit(case):
    if "disk" in case.refusal and shutil.disk_usage(".").free > 2**40:
        pytest.skip("the disk holds the largest grid")
    path = case.save(Path())
    try:
        for command in case.commands:
            assert case.refusal in refusal(*case.words(command), status=case.status, **capped())
    finally:
        path.unlink()
    assert names() == []


def test_batch_looks_at_the_disk_before_the_pores():
    """Under the cap, analysing them would fail for another cause."""
    if not 2**31 < shutil.disk_usage(".").free < 2**40:
        pytest.skip("the disk holds the largest grid, or is nearly full")
    case = next(case for case in PAST_LIMITS if "disk" in case.refusal)
    flags = [*case.grid.split(), "--threads", 2, "--backend", "cpu"]
    done = call("batch", case.save(Path()), *flags, **capped())
    assert done.returncode == 3 and case.refusal in done.stderr


def test_exactly_at_the_limits(backend):
    Path("edge.json").write_text(framework([0.5, 6, 10_000], [100], x=1e7)())
    flags = ["--shape", "1,1,65535", "--origin", "1e7,0,0", "--probe", "100," * 63 + "100"]
    result = report("run", "edge.json", *flags, "--threads", 2, *backend, **capped(backend))
    farthest = 10_000 * 32767 / 65535
    assert (result["min"], result["max"]) == approx(
        (-100, farthest - 100), abs=VALUE * 10_000 / 200
    )
    assert len(result["pores"]["probes"]) == 64


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_field(name, backend):
    (edges, radius), case = BOXES[name], AWKWARD[name]
    case.save(Path())
    output = report(*case.words("run"), *backend, **capped(backend))["output"]
    values, step = dataset(output), dataset(output, "step")
    points = np.indices(values.shape).reshape(3, -1).T @ step
    exact = np.linalg.norm(points - np.rint(points / edges) * edges, axis=1) - radius
    assert np.abs(values.ravel() - exact).max() <= VALUE * max(1, max(edges) / 200)


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_pores(name, backend):
    (edges, radius), case = BOXES[name], AWKWARD[name]
    case.save(Path())
    pores = report(*case.words("pores"), *backend, **capped(backend))["pores"]
    assert pores["lcd"] == approx(np.linalg.norm(edges) - 2 * radius, abs=DIAMETER)
    assert pores["pld"] == approx(np.linalg.norm(sorted(edges)[1:]) - 2 * radius, abs=DIAMETER)


def test_nearest_atom_of_a_heap(backend):
    """The largest is the last, and keeps its index though those inside it are never tried."""
    Path("heap.json").write_text(framework(radii=np.linspace(0, 2, 1000).tolist())())
    report("run", "heap.json", "--nearest", *backend)
    assert (dataset("heap.h5", "nearest") == 999).all()
