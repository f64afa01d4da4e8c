"""Lennard-Jones grids, and Henry coefficients of guests of one site."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import gridgen
import numpy as np
import raspa
from batches import AS_LISTED, screen
from harness import IRMOF_1, MFI, THE_FIVE, Bench, Row, Word, seconds_and_peak
from tables import stored, structure

FOUR_GUESTS = "He,CH4,Kr,Xe"


def check_grids(backend: str) -> None:
    for path in THE_FIVE:
        tiled, direct = (
            gridgen.energy(path, guest="CH4", size=6, shape=30, kernel=kernel, backend=backend)
            for kernel in ("tiled", "direct")
        )
        if not np.allclose(tiled, direct, rtol=1e-4, atol=0.01):
            raise RuntimeError(f"the kernels disagree in {path.stem}")


def grid_rates(bench: Bench, backend: str, steps: str = "energy", **options: Word) -> list[float]:
    """Of each step, in millions of points a second, with the plan."""
    timed = (bench.time_steps(path, backend, steps, **options) for path in THE_FIVE)
    rates = [[points / each / 1e6 for each in seconds] for points, seconds in timed]
    return list(map(geometric_mean, zip(*rates, strict=True)))


def grid_rows(bench: Bench) -> Iterator[Row]:
    work, unit = "CH4's energy, the five, 0.2 Å", "M points/s"
    check_grids("cpu")
    (one,) = grid_rates(bench, "cpu", guest="CH4")
    theirs = [raspa.grid_rate(bench, path) / 1e6 for path in THE_FIVE if bench.raspa]
    baseline = geometric_mean(theirs) if theirs else None
    yield Row(f"{work}, one core", unit, one, "RASPA2 `MakeGrid`", baseline)
    (four,) = grid_rates(bench, "cpu", guest=FOUR_GUESTS)
    yield Row("the same for four guests at once", unit, four, "one guest", one)
    tiled = direct = many = None
    if bench.has_gpu:
        check_grids("cuda")
        tiled, many = grid_rates(bench, "device", "energy,*energy", guest="CH4")
        (direct,) = grid_rates(bench, "device", guest="CH4", kernel="direct")
    yield Row(f"{work}, GPU, one grid at a time", unit, tiled, "`direct`", direct)
    yield Row("the same, 128 grids side by side", unit, many, "`direct`", direct)


def henry_milliseconds(bench: Bench, path: Path, **options: Word) -> float:
    """Of one analysis over the whole cell, which is what Widom's insertions give."""
    options |= {"force_field": "uff", "access_limit": "none"}
    return 1000 * bench.time_steps(path, "cpu", "analysis", **options)[1][0]


def recorded_widom_rows(bench: Bench, of_molecules: bool) -> list[Row]:
    """Beside each run of RASPA2 in BENCH_DATA's widom.tsv, from the least ratio to the greatest."""
    runs, rows = stored(bench, "widom.tsv"), []
    for name, each in [] if runs is None else runs[runs.program == "RASPA2"].iterrows():
        if (each.guest == "CO2") != of_molecules:
            continue
        path = bench.find(f"{name}.cif") if of_molecules else structure(bench, name)
        assert path
        flags = {} if each.potential == "truncated" else {each.potential: "true"}
        ours = henry_milliseconds(bench, path, guest=each.guest, **flags)
        work = f"Henry coefficient of {each.guest} in {name}, one core"
        theirs = 1000 * each.cpu_s_to_1_percent
        rows.append(Row(work, "ms", ours, "RASPA2 to 1 %, as recorded", theirs))
    return sorted(rows, key=lambda row: (row.baseline_value or 0) / (row.value or 1))


def widom_rows(bench: Bench) -> Iterator[Row]:
    """A short run's time is scaled by the square of its error."""
    theirs = None
    if bench.raspa:
        weight, error, seconds = raspa.widom(bench, MFI, 1500)
        ours = gridgen.adsorption(MFI, guest="CH4", force_field="uff", access_limit="none")
        if not abs(ours.boltzmann - weight) < 3 * error:
            raise RuntimeError("RASPA finds another Henry coefficient")
        theirs = 1000 * seconds * (error / weight / 0.01) ** 2
    milliseconds = henry_milliseconds(bench, MFI, guest="CH4")
    work = "Henry coefficient of CH4 in MFI, one core"
    yield Row(work, "ms", milliseconds, "RASPA2 to 1 %", theirs)
    recorded = recorded_widom_rows(bench, of_molecules=False)
    row = recorded[len(recorded) // 2] if recorded else Row("Henry coefficient", "ms", None)
    row.work += ": the median of the recorded runs"
    yield row


def batch_rate(bench: Bench, folder: Path | None, backend: str, *flags: Word) -> float | None:
    if not folder or (backend == "cuda" and not bench.has_gpu):
        return None
    outcome = screen(
        bench, folder, "--guest", FOUR_GUESTS, "--backend", backend, *AS_LISTED, *flags
    )
    if not all(float(row["Xe_total_henry"]) >= float(row["Xe_henry"]) for row in outcome.table):
        raise RuntimeError("the batch's table is wrong")
    return outcome.rate


def one_core_row(bench: Bench) -> Row:
    ours = released = None
    if bench.core_mofs:
        tenth = bench.scratch / "tenth"
        tenth.mkdir()
        for path in sorted(bench.core_mofs.rglob("*.cif"))[::10]:
            shutil.copy(path, tenth)
        ours = batch_rate(bench, tenth, "cpu", "--threads=1")
        if bench.released:
            flags = ["--pores", "--backend=cpu", "--threads=1"]
            released = screen(bench, tenth, *flags, program=bench.released).rate
    work = f"`batch --guest {FOUR_GUESTS}`, one core, a tenth of the sample"
    return Row(work, "frameworks/s", ours, "the last release's `--pores`", released)


def sample_rows(bench: Bench) -> Iterator[Row]:
    yield one_core_row(bench)
    for more in ([], ["--pores"]):
        flags = " ".join(["--guest", FOUR_GUESTS, *more])
        yield Row(
            f"`batch {flags}`, GPU, the sample 10 times over",
            "frameworks/s",
            batch_rate(bench, bench.core_mof_copies(10) if bench.has_gpu else None, "cuda", *more),
            f"{bench.threads} cores",
            batch_rate(bench, bench.core_mofs, "cpu", *more),
        )


def box_rows(bench: Bench) -> Iterator[Row]:
    one = gridgen.read(IRMOF_1).to_ase()
    box = one.repeat((6, 6, 7))
    path = bench.scratch / "box.extxyz"
    box.write(path)
    flags = ["--guest", FOUR_GUESTS, "--backend", "cpu"]
    seconds, peak = seconds_and_peak([bench.gridgen, "adsorption", path, *flags])
    work = f"four guests in IRMOF-1 as {len(box):,} atoms, {bench.threads} cores"
    yield Row(work, "s", seconds)
    yield Row("the same, memory", "MiB", peak)


def rows(bench: Bench) -> Iterator[Row]:
    yield from grid_rows(bench)
    yield from widom_rows(bench)
    yield from sample_rows(bench)
    yield from box_rows(bench)
