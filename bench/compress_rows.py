"""How much smaller compression makes a field, and how fast it is written."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import h5py
import numpy as np
from harness import THE_FIVE, Bench, Row, run
from numpy.typing import NDArray
from scipy_field import check_field

REPEATS = 3  # the quickest counts


def filter_seconds(path: Path, field: NDArray[np.float32]) -> float:
    """Writing the field through HDF5's own filters."""
    start = time.perf_counter()
    with h5py.File(path, "w") as file:
        filters = {"shuffle": True, "compression": "gzip", "compression_opts": 1}
        file.create_dataset("distance", data=field, chunks=(1, *field.shape[1:]), **filters)
    return time.perf_counter() - start


def measure(
    bench: Bench, path: Path, flags: list[str], precision: float
) -> tuple[float, float, float, float]:
    """The ratio of sizes and the rate in MB/s of the field: ours, then of HDF5's own filters."""
    ours, theirs = bench.scratch / "ours.h5", bench.scratch / "theirs.h5"
    words = [str(bench.gridgen), "run", str(path), "--spacing", "0.1", "--backend", "cpu", *flags]
    words += ["--no-view", "--json", "-o", str(ours)]
    seconds = min(
        json.loads(run(words, one_core=True).output)["seconds"]["write"] for _ in range(REPEATS)
    )
    check_field(ours, precision=precision)
    with h5py.File(ours) as file:
        field = file["distance"][...]
    their_seconds = min(filter_seconds(theirs, field) for _ in range(REPEATS))
    ratios = [field.nbytes / output.stat().st_size for output in (ours, theirs)]
    ours.unlink()
    theirs.unlink()
    return ratios[0], field.nbytes / seconds / 1e6, ratios[1], field.nbytes / their_seconds / 1e6


def rows(bench: Bench) -> Iterator[Row]:
    baseline = "HDF5's shuffle and deflate 1 on the same values"
    for precision in (0, 0.001):
        flags = ["--precision", str(precision)] if precision else ["--compress"]
        columns = np.transpose([measure(bench, path, flags, precision) for path in THE_FIVE])
        ratio, rate, their_ratio, their_rate = (geometric_mean(column) for column in columns)
        work = f"`{' '.join(flags)}`, the five, 0.1 Å"
        yield Row(f"{work}, size", "times smaller", ratio, baseline, their_ratio)
        yield Row(f"{work}, writing, one core", "MB/s", rate, baseline, their_rate)
