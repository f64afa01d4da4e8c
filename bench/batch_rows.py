"""`batch --no-grids` on real MOFs, as a whole process."""

import csv
from collections.abc import Iterator
from pathlib import Path

from batches import AS_LISTED, check_limiting_diameters, screen
from harness import Bench, Row, Word, the_sample


def core_mof_rate(
    bench: Bench, backend: str, copies: int, *flags: Word, program: Path | None = None
) -> float | None:
    """Needs the exact PLDs in BENCH_DATA/coremof/exact.tsv."""
    folder = bench.core_mof_copies(copies)
    if not bench.more_data or not folder or (backend == "cuda" and not bench.has_gpu):
        return None
    with open(bench.more_data / "coremof/exact.tsv", newline="") as file:
        exact = {row["file"]: float(row["pld"]) for row in csv.DictReader(file, delimiter="\t")}
    as_listed = [] if program else AS_LISTED
    outcome = screen(
        bench, folder, "--pores", "--backend", backend, *as_listed, *flags, program=program
    )
    return check_limiting_diameters(outcome, exact, copies * len(exact)).rate


def beside_release(bench: Bench, backend: str, copies: int, flags: str = "") -> Row:
    where = "GPU" if backend == "cuda" else f"{bench.threads} cores"
    return Row(
        f"`batch --no-grids {flags or '--pores'}`, {where}, {the_sample(copies)}",
        "frameworks/s",
        core_mof_rate(bench, backend, copies, *flags.split()),
        "the last release",
        core_mof_rate(bench, backend, copies, *flags.split(), program=bench.released)
        if bench.released
        else None,
    )


def rows(bench: Bench) -> Iterator[Row]:
    yield beside_release(bench, "cuda", 10)
    yield beside_release(bench, "cuda", 10, "--probe 1.2,1.655,1.86 --blocking")
    yield beside_release(bench, "cuda", 10, "--distribution")
    yield beside_release(bench, "cpu", 1)
