"""`gridgen run` as a whole process: time and memory."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import IRMOF_1, MFI, Bench, Row, Word, peak_mebibytes, run
from scipy_field import check_field


def run_seconds(bench: Bench, *words: Word, repeats: int, one_core: bool = False) -> float:
    """The median time to a new file, which is checked first."""
    output = bench.scratch / "field.h5"
    times = []
    for repeat in range(repeats + 1):
        times.append(run([bench.gridgen, "run", *words, "-o", output], one_core).seconds)
        if repeat == 0:
            check_field(output)
        output.unlink()
    return statistics.median(times[1:])


def write_seconds(path: Path, size: int) -> float:
    """Writing one buffer again and again, with nothing to compute."""
    block = np.random.default_rng(0).bytes(1 << 24)
    start = time.perf_counter()
    with open(path, "wb", buffering=0) as file:
        for _ in range(size // len(block)):
            file.write(block)
    seconds = time.perf_counter() - start
    path.unlink()
    return seconds


def large_grid_rows(bench: Bench) -> Iterator[Row]:
    writing = statistics.median(write_seconds(bench.scratch / "plain", 4 << 30) for _ in range(3))
    baseline = "writing 4 GiB to the same folder"
    cpu = run_seconds(bench, IRMOF_1, "--shape", 1024, "--backend", "cpu", repeats=3)
    yield Row(f"`run`, 1024³, CPU, {bench.threads} cores", "s", cpu, baseline, writing)
    start_up = cuda = None
    if bench.has_gpu:
        start_up = run_seconds(bench, IRMOF_1, "--shape", 1, "--backend", "cuda", repeats=3)
        cuda = (
            run_seconds(bench, IRMOF_1, "--shape", 1024, "--backend", "cuda", repeats=3) - start_up
        )
    yield Row("`run`, 1024³, GPU, after CUDA start-up", "s", cuda, baseline, writing)
    yield Row("CUDA start-up: `run` of one point", "s", start_up)


def memory_row(bench: Bench) -> Row:
    output = bench.scratch / "field.h5"
    peak = peak_mebibytes(
        [bench.gridgen, "run", MFI, "--shape", 900, "--backend", "cpu", "-o", output]
    )
    check_field(output)
    size = output.stat().st_size / 2**20
    output.unlink()
    return Row("`run`, 900³, CPU, peak memory", "MiB", peak, "the file", size)


def zeopp_row(bench: Bench) -> Row:
    ours = run_seconds(bench, MFI, "--spacing", 0.15, repeats=15, one_core=True)
    theirs = None
    if bench.zeopp:
        theirs = run([bench.zeopp, "-gridG", bench.as_cssr(MFI)], one_core=True).seconds
    return Row("`run --spacing 0.15`, MFI, one core", "s", ours, "`network -gridG`", theirs)


def rows(bench: Bench) -> Iterator[Row]:
    yield from large_grid_rows(bench)
    yield memory_row(bench)
    yield zeopp_row(bench)
