"""How far the values of Zeo++, PoreBlazer and RASPA lie from ours, for docs/other-programs.md."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import gridgen
import numpy as np
import pandas
from harness import DATA, Bench, Row, Word, run
from tables import Table, screened, stored, structure

METHANE = 1.86  # Å
ZEOPP_SAMPLE, FRAGMENT_SAMPLE = 16, 200  # CoRE MOFs

# PoreBlazer's own defaults: σ and ε of helium, and σ of nitrogen. Its surface lies at the bottom of
# the Lennard-Jones well.
HELIUM, NITROGEN, WELL = (2.58, 10.22), 3.314, 1.122
POREBLAZER_SETTINGS = (
    f"UFF.atoms\n{HELIUM[0]}, {HELIUM[1]}, 298, 12.8\n{NITROGEN}\n500\n0.2\n20.0, 0.25\n1\n0\n"
)


def spread(work: str, unit: str, differences: "pandas.Series[float]") -> Iterator[Row]:
    """Their median, and the one that is largest in size."""
    differences = differences.dropna()
    yield Row(f"{work}: median of {len(differences):,}", unit, differences.median())
    yield Row(f"the furthest, {differences.abs().idxmax()}", unit, max(differences, key=abs))


def per_cent(
    theirs: "pandas.Series[float]", ours: "pandas.Series[float]"
) -> "pandas.Series[float]":
    return 100 * (theirs / ours.where(ours > 0) - 1)


def stored_zeopp_rows(bench: Bench) -> Iterator[Row]:
    published, own_runs = stored(bench, "published.tsv"), stored(bench, "zeopp.tsv")
    if published is None or own_runs is None:
        yield Row("Zeo++'s stored values, less ours", "", None)
        return
    ours = screened(bench, list(published.index))
    for theirs, key in (("LCD", "lcd"), ("PLD", "pld"), ("LFPD", "lcd_along_path")):
        distance = (published[theirs] - ours[key]).abs()
        yield from spread(f"CoRE MOF's published {theirs}, off `{key}` by", "Å", distance)
    ours = screened(bench, list(own_runs.index))
    for option, theirs, key in (
        ("-sa", "ASA_A2", "accessible_area"),
        ("-vol", "AV_fraction", "accessible_fraction"),
        ("-volpo", "POAV_fraction", "occupiable_fraction"),
    ):
        work = f"Zeo++ `-ha {option}` at 1.2 Å over ours, frameworks"
        yield from spread(work, "%", per_cent(own_runs[theirs], ours[key]))


def network(bench: Bench, program: list[Word], line: str, cssr: Path) -> str:
    output = bench.scratch / "network.out"
    run([*program, *line.split(), output, cssr])
    return output.read_text()


def number_after(key: str, text: str) -> float:
    return float(text.split(key)[1].split()[0])


def mean_size(histogram: str) -> float:
    start, count = np.loadtxt(histogram.splitlines()[11:], usecols=(0, 1), unpack=True)
    return float(np.average(start, weights=count))


def zeopp_values(bench: Bench, program: list[Word], names: list[str]) -> Table:
    values = []
    for name in names:
        cssr = bench.as_cssr(structure(bench, name))
        row = {"`-res` without `-ha`, LCD": float(network(bench, program, "-res", cssr).split()[1])}
        for flags in ("-psd", "-ha -psd"):
            row[f"`{flags} 0 0 5000`, mean"] = mean_size(
                network(bench, program, f"{flags} 0 0 5000", cssr)
            )
        for probe, samples in ((0, 5000), (METHANE, 5000), (METHANE, 10_000)):
            line = f"-ha -volpo {probe} {probe} {samples}"
            row[f"`{line}`"] = number_after(" POAV_A^3:", network(bench, program, line, cssr))
        values.append(row)
    return pandas.DataFrame(values, names)


def zeopp_rows(bench: Bench) -> Iterator[Row]:
    exact = stored(bench, "exact.tsv")
    if exact is None or not bench.zeopp:
        yield Row("Zeo++'s values for CoRE MOFs, less ours", "", None)
        return
    programs: list[list[Word]] = [[bench.zeopp], [bench.gridgen, "network"]]
    names = list(exact.index[exact.pld > 2 * METHANE + 0.2][:ZEOPP_SAMPLE])
    theirs, ours = (zeopp_values(bench, program, names) for program in programs)
    for key in theirs:
        if "-volpo" in key:
            yield from spread(f"Zeo++ {key} over ours", "%", per_cent(theirs[key], ours[key]))
        else:
            yield from spread(f"Zeo++ {key}, less ours", "Å", theirs[key] - ours[key])

    structures = (bench.as_cssr(structure(bench, name)) for name in exact.index[:FRAGMENT_SAMPLE])
    texts = ({network(bench, each, "-strinfo", cssr) for each in programs} for cssr in structures)
    differing = sum(len(pair) > 1 for pair in texts)
    yield Row(f"`-strinfo` files that differ, of {FRAGMENT_SAMPLE}", "files", differing)


def poreblazer_summary(bench: Bench, program: Path, atoms: gridgen.Structure) -> str:
    """PoreBlazer takes only lengths and angles, so a must lie along x, and b in the xy plane."""
    folder, whole = bench.scratch, atoms.to_ase()
    shutil.copy(program.with_name("UFF.atoms"), folder)
    (folder / "defaults.dat").write_text(POREBLAZER_SETTINGS)
    whole.write(folder / "in.xyz", format="xyz", comment="XYZ")
    lengths, angles = (" ".join(map(str, part)) for part in whole.cell.cellpar().reshape(2, 3))
    given = f"in.xyz\n{lengths}\n{angles}\n"
    subprocess.run([program], input=given, cwd=folder, text=True, capture_output=True, check=True)
    return (folder / "summary.dat").read_text()


def poreblazer_rows(bench: Bench) -> Iterator[Row]:
    program, skewed = shutil.which(os.environ.get("POREBLAZER", "")), bench.find("CHA-skew.json")
    if not program or not skewed:
        yield Row("PoreBlazer's values", "", None)
        return
    for path in (DATA / "ZIF-8.json", DATA / "MFI.json", skewed):
        atoms = gridgen.read(path, radii="uff")
        text = poreblazer_summary(bench, Path(program), atoms)
        pores = gridgen.pores(atoms, probe=NITROGEN / 2)
        swollen = gridgen.Structure(atoms.cell, atoms.positions, atoms.numbers, WELL * atoms.radii)
        at_well = gridgen.pores(swollen, probe=WELL * NITROGEN / 2).probes[0]
        for work, unit, value, key in (
            ("`lcd`", "Å", pores.lcd, "LCD_A"),
            ("`pld`", "Å", pores.pld, "PLD_A"),
            ("both areas", "m²/g", whole_area(pores.probes[0]), "S_AC_m^2/g"),
            (f"both areas, with {WELL} times the radii", "m²/g", whole_area(at_well), "S_AC_m^2/g"),
        ):
            work = f"{path.stem}, `--radii uff`, {work}"
            yield Row(work, unit, value, "PoreBlazer", number_after(key, text))


def whole_area(probe: gridgen.Result) -> float:
    return float(probe.accessible_m2_g + probe.pocket_m2_g)


def raspa_rows(bench: Bench) -> Iterator[Row]:
    runs = stored(bench, "widom.tsv")
    if runs is None:
        yield Row("RASPA's Widom insertions", "", None)
        return
    runs = runs[runs.guest != "CO2"]
    weights = []
    for name, each in runs.iterrows():
        flags = ["--guest", each.guest, "--force-field", "uff", "--access-limit", "none"]
        flags += [] if each.potential == "truncated" else [f"--{each.potential}"]
        found = bench.report("adsorption", structure(bench, name), *flags)["adsorption"]
        weights.append(found["guests"][0]["boltzmann"])
    runs = runs.assign(ours=weights)
    work = "RASPA's Widom weight over `boltzmann`"
    yield from spread(work, "%", per_cent(runs.boltzmann, runs.ours))
    outside = int(((runs.boltzmann - runs.ours).abs() > runs.error95).sum())
    yield Row("runs whose 95 % interval misses ours", "runs", outside)


def rows(bench: Bench) -> Iterator[Row]:
    yield from stored_zeopp_rows(bench)
    yield from raspa_rows(bench)
    yield from poreblazer_rows(bench)
    yield from zeopp_rows(bench)
