"""How a batch scales with inputs and cores."""

import json
import math
import shutil
from collections.abc import Iterator
from pathlib import Path

from batches import Outcome, check_limiting_diameters, screen
from harness import Bench, Row

FEW, MANY = 10_000, 100_000
CARBON = 1.7  # its radius, in Å


def write_cubes(folder: Path, count: int) -> dict[str, float]:
    """One atom in a cubic cell is little work, so the batch's own costs show. Gives each PLD."""
    folder.mkdir()
    exact = {}
    for n in range(count):
        edge = 4 + 0.5 * n / count
        cell, atom = dict.fromkeys("abc", edge), {"element": "C", "frac": [0, 0, 0]}
        (folder / f"{n:06}.json").write_text(json.dumps({"cell": cell, "atoms": [atom]}))
        exact[f"{n:06}.json"] = math.sqrt(2) * edge - 2 * CARBON
    return exact


def screen_cubes(bench: Bench, count: int, *thread_counts: int) -> list[Outcome]:
    folder = bench.scratch / "cubes"
    exact = write_cubes(folder, count)
    outcomes = [
        screen(bench, folder, "--pores", "--backend=cpu", "--threads", n) for n in thread_counts
    ]
    shutil.rmtree(folder)
    return [check_limiting_diameters(outcome, exact, count) for outcome in outcomes]


def rows(bench: Bench) -> Iterator[Row]:
    one, two = screen_cubes(bench, FEW, 1, 2)
    (many,) = screen_cubes(bench, MANY, 2)
    work, few = "`batch --pores --no-grids`, {:,} small inputs, two cores", f"{FEW:,} inputs"
    yield Row(work.format(FEW), "frameworks/s", two.rate, "one core", one.rate)
    yield Row(work.format(MANY), "frameworks/s", many.rate, few, two.rate)
    yield Row(work.format(MANY) + ", memory", "MiB", many.mebibytes, few, two.mebibytes)
