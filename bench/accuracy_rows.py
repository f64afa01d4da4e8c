"""The errors that the manual states, against independent methods."""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import gridgen
import h5py
import numpy as np
from harness import DATA, Bench, Row
from scipy_field import Trees, sample_rows
from tables import screened, stored, structure

sys.path.append(str(DATA.parent / "tests/cli"))

from sphere_search import distribution_by_search  # noqa: E402

DIAMETERS = ["lcd", "pld", "lcd_along_path"]
COUNTS = ["channels", "dimensionality"]
FRACTIONS = ["void_fraction", "accessible_fraction", "pocket_fraction"]
SEARCH_POINTS = 20_000  # of the occupiable volume
SEARCH_LCD = 16  # Å; the search takes minutes in larger cavities


def field_error(bench: Bench, path: Path) -> float:
    output = bench.scratch / "field.h5"
    bench.report("run", path, "--spacing", 0.3, "--no-view", "-o", output)
    with h5py.File(output) as file:
        points, values = sample_rows(file, 12)
        exact = Trees(file, values.max() + 0.01).field(points)
    output.unlink()
    return float(np.abs(exact - values).max())


def descriptor_rows(bench: Bench, table: str, kind: str) -> Iterator[Row]:
    exact = stored(bench, table)
    if exact is None:
        yield Row(f"errors of the descriptors, {kind}", "", None)
        return
    ours, of = screened(bench, list(exact.index)), f"{len(exact):,} {kind}"
    error = (ours[exact.columns] - exact).abs()
    yield Row(f"largest error of the three diameters, {of}", "Å", error[DIAMETERS].max().max())
    wrong = int(error[COUNTS].any(axis=1).sum())
    yield Row(f"other channels or dimensionality, {of}", "structures", wrong)
    if "accessible_area" in exact:
        yield Row(f"largest error of a sampled fraction, {of}", "", error[FRACTIONS].max().max())
        yield Row("the same of `occupiable_fraction`", "", error.occupiable_fraction.max())
        whole = exact.accessible_area + exact.pocket_area
        shares = error[["accessible_area", "pocket_area"]].max(axis=1) / whole.where(whole > 0)
        yield Row("the same of an area, as a share of both areas", "%", 100 * shares.max())


def worst_bin(path: Path) -> float:
    """In per cent of the occupiable volume."""
    atoms = gridgen.read(path, disorder="all", solvent="keep")
    probe = gridgen.pores(atoms, distribution=True, blocking=True).to_dict()["probes"][0]
    expected = distribution_by_search(
        atoms.cell, atoms.positions, atoms.radii, probe, SEARCH_POINTS
    )
    error = np.abs([*probe["distribution"]["fraction"], 0] - expected)
    return float(100 * error.max() / expected.sum())


def distribution_rows(bench: Bench, table: str, kind: str, every: int) -> Iterator[Row]:
    exact = stored(bench, table)
    if exact is None:
        yield Row(f"error of the size distribution, {kind}", "%", None)
        return
    names = exact.index[(exact.channels > 0) & (exact.lcd < SEARCH_LCD)][::every]
    errors = [worst_bin(structure(bench, name)) for name in names]
    yield Row(
        f"error of the distribution's worst bin, mean of {len(names)} {kind}", "%", mean(errors)
    )
    yield Row("the largest of those", "%", max(errors))


def overlap_rows(bench: Bench) -> Iterator[Row]:
    doubled = broken = None
    if bench.core_mofs:
        table = gridgen.screen(sorted(bench.core_mofs.iterdir()))
        doubled, broken = int((table.overlaps > 0).sum()), int((table.status == "error").sum())
    yield Row("CoRE MOFs that are read with doubled atoms", "structures", doubled)
    yield Row("CoRE MOFs that the default settings refuse", "structures", broken)


def adsorption_rows(bench: Bench, table: str, guests: list[str]) -> Iterator[Row]:
    """The table has float64 sums over the whole cell, with UFF at 298 K."""
    exact, of = stored(bench, table), " and ".join(guests)
    if exact is None:
        yield Row(f"error of the Henry coefficient, {of}", "%", None)
        return
    paths = [structure(bench, name) for name in exact.index]
    ours = gridgen.screen(
        paths, pores=False, guest=guests, force_field="uff", access_limit="none", disorder="all"
    ).set_axis(exact.index)
    henry, energy = ([f"{guest}_{key}" for guest in guests] for key in ("henry", "energy"))
    work = f"largest error of the Henry coefficient, {of} in {len(paths)} frameworks"
    yield Row(work, "%", 100 * np.abs(ours[henry] / exact[henry] - 1).to_numpy().max())
    yield Row(
        "the same of the heat", "kJ/mol", np.abs(ours[energy] - exact[energy]).to_numpy().max()
    )


def rows(bench: Bench) -> Iterator[Row]:
    warnings.simplefilter("ignore", gridgen.GridgenWarning)
    largest = max(field_error(bench, path) for path in DATA.glob("*.json"))
    yield Row("largest error of the field, the frameworks of data/", "Å", largest)
    yield from descriptor_rows(bench, "pores.tsv", "frameworks")
    yield from descriptor_rows(bench, "exact.tsv", "CoRE MOFs")
    yield from adsorption_rows(bench, "adsorption.tsv", ["CH4", "Xe"])
    yield from adsorption_rows(bench, "charged/adsorption.tsv", ["CO2", "N2"])
    yield from overlap_rows(bench)
    yield from distribution_rows(bench, "pores.tsv", "frameworks", every=1)
    yield from distribution_rows(bench, "exact.tsv", "CoRE MOFs", every=30)
