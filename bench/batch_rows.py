"""`batch --pores --no-grids` on real MOFs."""

import csv
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Row, Word, seconds_and_peak


@dataclass
class Outcome:
    rate: float  # frameworks per second, over the whole process
    mebibytes: float
    table: list[dict[str, str]]


def screen(bench: Bench, inputs: Path, *flags: Word) -> Outcome:
    output = bench.scratch / "screen"
    words: list[Word] = [bench.gridgen, "batch", inputs, "-o", output, "--pores", "--no-grids"]
    seconds, peak = seconds_and_peak([*words, *flags])
    with open(output / "summary.csv", newline="") as file:
        table = list(csv.DictReader(file))
    shutil.rmtree(output)
    return Outcome(len(table) / seconds, peak, table)


def check_limiting_diameters(outcome: Outcome, exact: dict[str, float], count: int) -> Outcome:
    errors = [abs(float(row["pld"]) - exact[Path(row["source"]).name]) for row in outcome.table]
    if len(errors) != count or not all(error <= 0.001 for error in errors):
        raise RuntimeError("the batch's table is wrong")
    return outcome


def core_mof_rate(bench: Bench, backend: str, copies: int) -> float | None:
    """Needs the exact PLDs in BENCH_DATA/coremof/exact.tsv."""
    if not bench.more_data or not bench.core_mofs or (backend == "cuda" and not bench.has_gpu):
        return None
    with open(bench.more_data / "coremof/exact.tsv", newline="") as file:
        exact = {row["file"]: float(row["pld"]) for row in csv.DictReader(file, delimiter="\t")}
    folder = bench.scratch / "copies"
    for copy in range(copies):
        shutil.copytree(bench.core_mofs, folder / str(copy))
    outcome = screen(bench, folder, "--backend", backend)
    shutil.rmtree(folder)
    return check_limiting_diameters(outcome, exact, copies * len(exact)).rate


def rows(bench: Bench) -> Iterator[Row]:
    yield Row(
        "`batch --pores --no-grids --backend cuda`, the CoRE MOF sample ten times over",
        "frameworks/s",
        core_mof_rate(bench, "cuda", 10),
        f"the CPU backend on {bench.threads} cores, the sample once",
        core_mof_rate(bench, "cpu", 1),
    )
