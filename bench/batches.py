"""Runs `gridgen batch --no-grids`, for the parts that time it."""

import csv
import shutil
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Word, seconds_and_peak

# Every listed atom blocks, as it does in the exact values and in the last release.
AS_LISTED = ["--disorder", "all"]


@dataclass
class Outcome:
    """Of the whole process."""

    seconds: float
    mebibytes: float
    table: list[dict[str, str]]

    @property
    def rate(self) -> float:
        """Input files a second."""
        return len({row["source"] for row in self.table}) / self.seconds


def screen(bench: Bench, inputs: Path, *flags: Word, program: Path | None = None) -> Outcome:
    output = bench.scratch / "screen"
    words: list[Word] = ["batch", inputs, "-o", output, "--no-grids", *flags]
    seconds, peak = seconds_and_peak([program or bench.gridgen, *words])
    with open(output / "summary.csv", newline="") as file:
        table = list(csv.DictReader(file))
    shutil.rmtree(output)
    return Outcome(seconds, peak, table)


def check_limiting_diameters(outcome: Outcome, exact: dict[str, float], count: int) -> Outcome:
    """`exact` has the PLD for each file name, and `count` is the number of inputs."""
    errors = {
        row["source"]: abs(float(row["pld"]) - exact[Path(row["source"]).name])
        for row in outcome.table
    }
    if len(errors) != count or not all(error <= 0.001 for error in errors.values()):
        raise RuntimeError("the batch's table is wrong")
    return outcome
