"""`batch` of equal voxel grids to files, beside writing plain files of that size."""

import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import Bench, Row, run
from scipy_field import check_field

GROUP = 64  # files that a batch syncs at once
VOXELS = ["--size", "32,32,32", "--shape", "64", "--no-view"]


def plain_rate(folder: Path, count: int, size: int) -> float:
    """Files a second, from one thread that has nothing to compute."""
    content = np.random.default_rng(0).bytes(size)
    folder.mkdir()
    start = time.perf_counter()
    for first in range(0, count, GROUP):
        names = [folder / str(n) for n in range(first, min(first + GROUP, count))]
        descriptors = [os.open(name, os.O_WRONLY | os.O_CREAT) for name in names]
        for descriptor in descriptors:
            os.write(descriptor, content)
            os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)  # starts the writing
        for descriptor in descriptors:
            os.fdatasync(descriptor)
            os.close(descriptor)
    seconds = time.perf_counter() - start
    shutil.rmtree(folder)
    return count / seconds


def rates(bench: Bench, backend: str) -> tuple[float | None, float | None]:
    inputs = bench.core_mof_copies(3)
    if not inputs or (backend == "cuda" and not bench.has_gpu):
        return None, None
    output = bench.scratch / "voxels"
    os.sync()
    words = ["batch", inputs, "-o", output, *VOXELS, "--backend", backend, "--disorder", "all"]
    seconds = run([bench.gridgen, *map(str, words)]).seconds
    fields = sorted(output.glob("*.h5"))
    check_field(fields[-1])
    size = sum(path.stat().st_size for path in fields) // len(fields)
    shutil.rmtree(output)
    os.sync()
    return len(fields) / seconds, plain_rate(output, len(fields), size)


def rows(bench: Bench) -> Iterator[Row]:
    for backend in ("cpu", "cuda"):
        ours, plain = rates(bench, backend)
        work = f"`batch` of 64³ grids, `--backend {backend}`, the sample three times over"
        yield Row(work, "files/s", ours, "plain files, synced alike", plain)
