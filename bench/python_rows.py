"""The Python package, beside the ways to the same results without it."""

import importlib
import importlib.util
import shutil
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import gridgen
import h5py
import numpy as np
from batches import AS_LISTED, screen
from files_rows import VOXELS
from harness import DATA, Bench, Row, on_one_core, run, the_sample
from scipy_field import FIELD_ERROR, check_field

# A process of its own pays for starting CUDA, as a batch does. Imports are not timed.
SCREEN = """
import pathlib, sys, time, gridgen, pandas
start = time.perf_counter()
paths = sorted(pathlib.Path(sys.argv[1]).rglob("*.cif"))
table = gridgen.screen(paths, backend=sys.argv[2], disorder="all")
print(len(paths) / (time.perf_counter() - start), table.pld.sum(skipna=False))
"""


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fill_through_files(bench: Bench, inputs: Path, backend: str, out: Any) -> float:
    """Grids a second, by `batch` and h5py."""
    folder = bench.scratch / "grids"
    start = time.perf_counter()
    run([bench.gridgen, "batch", inputs, "-o", folder, *VOXELS, *AS_LISTED, "--backend", backend])
    files = [folder / f"{path.stem}.h5" for path in sorted(inputs.rglob("*.cif"))]
    for index, path in enumerate(files):
        with h5py.File(path) as file:
            values = file["distance"][...]
        out[index] = values if isinstance(out, np.ndarray) else out.new_tensor(values)
    rate = len(files) / (time.perf_counter() - start)
    check_field(files[-1])
    shutil.rmtree(folder)
    return rate


def fields_rates(bench: Bench, backend: str) -> tuple[float | None, float | None]:
    """Both fill an array that is already there, and must agree."""
    can_use_gpu = bench.has_gpu and importlib.util.find_spec("torch")
    if not bench.core_mofs or (backend == "cuda" and not can_use_gpu):
        return None, None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gridgen.GridgenWarning)
        paths = sorted(bench.core_mofs.rglob("*.cif"))
        structures = [gridgen.read(path, disorder="all") for path in paths]
    where = {"device": "cuda"} if backend == "cuda" else {}
    package = importlib.import_module("torch" if where else "numpy")
    ours, theirs = (
        package.ones((len(paths), 64, 64, 64), dtype=package.float32, **where) for _ in range(2)
    )
    baseline = fill_through_files(bench, bench.core_mofs, backend, theirs)
    times = [
        seconds_of(lambda: gridgen.fields(structures, size=32, shape=64, backend=backend, out=ours))
        for _ in range(21 if where else 3)
    ]
    if not all(abs(a - b).max() <= 2 * FIELD_ERROR for a, b in zip(ours, theirs, strict=True)):
        raise RuntimeError("`fields` and `batch` disagree")
    return len(paths) / median(times), baseline


def call_milliseconds(bench: Bench, path: Path) -> tuple[float | None, float | None]:
    """The least of many calls from Python and from C, which take turns."""
    if not importlib.util.find_spec("ase"):
        return None, None
    atoms, ours, theirs = gridgen.read(path).to_ase(), [], []
    words = [bench.program("pores_call"), path]
    with subprocess.Popen(words, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as in_c:
        assert in_c.stdin and in_c.stdout
        for _ in range(50):
            ours.append(seconds_of(lambda: gridgen.pores(atoms, threads=1)))
            in_c.stdin.write(b"\n")
            seconds, pld = map(float, in_c.stdout.readline().split())
            theirs.append(seconds)
    if not abs(gridgen.pores(atoms).pld - pld) < 1e-6:
        raise RuntimeError(f"Python and C disagree on {path}")
    return 1000 * min(ours), 1000 * min(theirs)


def screen_rates(bench: Bench, backend: str, copies: int) -> tuple[float | None, float | None]:
    inputs = bench.core_mof_copies(copies)
    if not inputs or (backend == "cuda" and not bench.has_gpu):
        return None, None
    batch = screen(bench, inputs, "--pores", "--backend", backend, *AS_LISTED)
    rate, total = map(float, run([sys.executable, "-c", SCREEN, inputs, backend]).output.split())
    if not abs(total - sum(float(row["pld"]) for row in batch.table)) < 1e-3:
        raise RuntimeError("`screen` and `batch` disagree")
    return rate, batch.rate


def rows(bench: Bench) -> Iterator[Row]:
    work, through_files = "`fields`, 64³ over 32 Å, the sample, into", "`batch` to files, then h5py"
    ours, theirs = fields_rates(bench, "cuda")
    yield Row(f"{work} a CUDA tensor", "grids/s", ours, through_files, theirs)
    with on_one_core():
        ours, theirs = fields_rates(bench, "cpu")
        calls = {n: call_milliseconds(bench, DATA / f"{n}.json") for n in ("MOF-74", "LTA", "MFI")}
    yield Row(f"{work} NumPy, one core", "grids/s", ours, through_files, theirs)
    for name, (ours, theirs) in calls.items():
        yield Row(f"`pores(atoms)`, one core, {name}", "ms", ours, "the C calls", theirs)
    for where, backend, copies in (("GPU", "cuda", 10), (f"{bench.threads} cores", "cpu", 1)):
        ours, theirs = screen_rates(bench, backend, copies)
        work = f"`screen`, {where}, {the_sample(copies)}"
        yield Row(work, "frameworks/s", ours, "`batch --no-grids`", theirs)
