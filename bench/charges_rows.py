"""The electrostatic potential, and CO2 and N2 in it."""

import itertools
import json
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import gridgen
import numpy as np
from batches import screen
from energy_rows import recorded_widom_rows
from harness import MFI, Bench, Row, on_one_core, peak_mebibytes

TEN_CELLS = (5, 2, 1)


def charged_silica(bench: Bench, cells: tuple[int, ...]) -> Path:
    """MFI with TraPPE-zeo's charges, as one large cell."""
    framework = bench.expand(MFI)
    framework["cell"]["vectors"] = (np.c_[list(cells)] * framework["cell"]["vectors"]).tolist()
    framework["atoms"] = [
        {
            "element": atom["element"],
            "frac": (np.add(atom["frac"], shift) / cells).tolist(),
            "charge": 1.5 if atom["element"] == "Si" else -0.75,
        }
        for shift in itertools.product(*map(range, cells))
        for atom in framework["atoms"]
    ]
    path = bench.scratch / f"silica-{len(framework['atoms'])}.json"
    path.write_text(json.dumps(framework))
    return path


def potential_seconds(path: Path, cells: tuple[int, ...], backend: str) -> tuple[float, float]:
    """The least of several calls, and the potential at one point in a channel."""
    structure, times = gridgen.read(path), []
    for _ in range(5):
        start = time.perf_counter()
        field = gridgen.potential(
            structure, shape=np.multiply(cells, (100, 100, 67)), backend=backend
        )
        times.append(time.perf_counter() - start)
    return min(times), float(field.values[0, 50, 33])


def potential_rows(bench: Bench) -> Iterator[Row]:
    sizes = [(charged_silica(bench, cells), cells) for cells in ((1, 1, 1), TEN_CELLS)]
    work = "`potential`, MFI with ten times the atoms"
    with on_one_core():
        (one, volts), (ten, same) = (potential_seconds(*size, "cpu") for size in sizes)
    if not abs(volts - same) < 1e-3:
        raise RuntimeError("the supercell has another potential")
    yield Row(f"{work}, one core", "ms", 1000 * ten, "one cell", 1000 * one)
    on_gpu = [
        1000 * potential_seconds(*size, "cuda")[0] if bench.has_gpu else None for size in sizes
    ]
    yield Row(f"{work}, GPU", "ms", on_gpu[1], "one cell", on_gpu[0])
    flags = ["--potential", "--backend=cpu", "--threads=1", "-o", str(bench.scratch / "volts.h5")]
    small, large = (peak_mebibytes([bench.gridgen, "run", path, *flags]) for path, _ in sizes)
    yield Row("`run --potential`, the same, memory", "MiB", large, "one cell", small)


def batch_rate(bench: Bench, backend: str, copies: int) -> float | None:
    """Of the charged CIFs in a folder `charged` under BENCH_DATA."""
    charged = bench.find("charged")
    if not charged or (backend == "cuda" and not bench.has_gpu):
        return None
    folder = bench.scratch / f"charged-{backend}"
    folder.mkdir()
    for path, copy in itertools.product(charged.glob("*.cif"), range(copies)):
        shutil.copy(path, folder / f"{path.stem}-{copy}.cif")
    outcome = screen(bench, folder, "--guest", "CO2,N2", "--backend", backend)
    if not all(float(row["CO2_henry"]) > float(row["N2_henry"]) > 0 for row in outcome.table):
        raise RuntimeError("the batch's table is wrong")
    return outcome.rate


def rows(bench: Bench) -> Iterator[Row]:
    yield from recorded_widom_rows(bench, of_molecules=True) or [
        Row("Henry coefficient of CO2, one core", "ms", None)
    ]
    yield Row(
        "`batch --guest CO2,N2`, GPU, the charged frameworks 300 times over",
        "frameworks/s",
        batch_rate(bench, "cuda", 300),
        f"{bench.threads} cores",
        batch_rate(bench, "cpu", 2 * bench.threads),
    )
    yield from potential_rows(bench)
