"""The rate at which the field is computed, without writing it."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from harness import IRMOF_1, MFI, THE_FIVE, Bench, Row, run
from scipy_field import check_field

STREAMS = 4  # one small grid does not fill the card


def rate(bench: Bench, path: Path, spacing: float, mode: str, count: int, *cells: int) -> float:
    """In points per second. bench/field.c checks the values before it times them."""
    one_core = mode == "cpu" and count == 1
    return float(run([bench.program("field"), path, spacing, mode, count, *cells], one_core).output)


def gpu_rate(
    bench: Bench, paths: list[Path], spacing: float, mode: str, *rest: int
) -> float | None:
    if not bench.has_gpu:
        return None
    return geometric_mean(rate(bench, path, spacing, mode, *rest) for path in paths) / 1e9


def tree_rate(bench: Bench, path: Path, spacing: float) -> float:
    """SciPy on rows spread over the grid, with the trees already built."""
    output = bench.scratch / "tree.h5"
    bench.report("run", path, "--spacing", spacing, "--backend", "cpu", "-o", output)
    trees, points = check_field(output, rows_per_axis=20)
    output.unlink()
    start = time.perf_counter()
    trees.field(points)
    return len(points) / (time.perf_counter() - start)


def gpu_rows(bench: Bench) -> Iterator[Row]:
    unit = "G points/s"
    for spacing in (0.05, 0.1):
        work = f"GPU field, the five, {spacing} Å"
        tiled = gpu_rate(bench, THE_FIVE, spacing, "tiled", STREAMS)
        filling = gpu_rate(bench, THE_FIVE, spacing, "fill", STREAMS)
        yield Row(work, unit, tiled, "filling device memory", filling)
        yield Row(work, unit, tiled, "`direct`", gpu_rate(bench, THE_FIVE, spacing, "direct", 1))
    alone, direct = (gpu_rate(bench, [IRMOF_1], 0.1, mode, 1) for mode in ("tiled", "direct"))
    yield Row("GPU field, IRMOF-1, 0.1 Å, one stream", unit, alone, "`direct`", direct)

    large = [("MIL-101", bench.find("MIL-101.json"), 1, 3), ("MFI as 98,784 atoms", MFI, 7, 5)]
    for name, path, repeats, cells in large:
        value = gpu_rate(bench, [path], 0.2, "tiled", STREAMS, repeats) if path else None
        small = gpu_rate(bench, [IRMOF_1], 0.2, "tiled", STREAMS, 1, cells)
        yield Row(f"GPU field, {name}, 0.2 Å", unit, value, f"IRMOF-1 over {cells}³ cells", small)


def cpu_rows(bench: Bench) -> Iterator[Row]:
    unit = "M points/s"
    for name, paths, spacing in (
        ("the five", THE_FIVE, 0.2),
        ("the five", THE_FIVE, 0.1),
        ("IRMOF-1", [IRMOF_1], 0.1),
    ):
        ours = geometric_mean(rate(bench, path, spacing, "cpu", 1) for path in paths) / 1e6
        trees = geometric_mean(tree_rate(bench, path, spacing) for path in paths) / 1e6
        yield Row(f"CPU field, {name}, {spacing} Å, one core", unit, ours, "SciPy `cKDTree`", trees)
    many, one = (
        geometric_mean(rate(bench, path, 0.05, "cpu", threads) for path in THE_FIVE) / 1e6
        for threads in (bench.threads, 1)
    )
    yield Row(f"CPU field, the five, 0.05 Å, {bench.threads} cores", unit, many, "one core", one)


def rows(bench: Bench) -> Iterator[Row]:
    yield from gpu_rows(bench)
    yield from cpu_rows(bench)
