"""Runs RASPA2 for methane, with the force field that gridgen would take."""

import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import gridgen
import numpy as np
from harness import DATA, Bench, on_one_core

METHANE = DATA.parent / "docs/examples/raspa/methane.def"

# σ in Å and ε in K: UFF's, and the guest's.
SITES = {
    "H": (2.5711, 22.142),
    "C": (3.4309, 52.838),
    "N": (3.2607, 34.722),
    "O": (3.1181, 30.193),
    "Mg": (2.6914, 55.857),
    "Si": (3.8264, 202.294),
    "Cu": (3.1137, 2.516),
    "Zn": (2.4616, 62.399),
    "CH4": (3.73, 148.0),
}


def simulate(bench: Bench, path: Path, kind: str, last_lines: str) -> tuple[float, Path]:
    """The CPU's seconds, and the folder that has the output and any grids."""
    folder = bench.scratch / "raspa"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.copy(METHANE, folder)
    repeats = bench.report("info", path, "-o", folder / "host.cif")["repeats"]
    pairs = "".join(f"{name} lennard-jones {e} {s}\n" for name, (s, e) in SITES.items())
    atoms = "".join(f"{name} yes {name} {name} 0 1 0 0 1 1 0 0 relative 0\n" for name in SITES)
    files = {
        "force_field_mixing_rules.def": f"#\ntruncated\n#\nno\n#\n{len(SITES)}\n#\n{pairs}"
        "#\nLorentz-Berthelot\n",
        "pseudo_atoms.def": f"#\n{len(SITES)}\n#\n{atoms}",
        "simulation.input": f"SimulationType {kind}\nForcefield Local\nCutOffVDW 12.8\n"
        "ChargeMethod None\nRandomSeed 1\nFramework 0\nFrameworkName host\n"
        f"UnitCells {' '.join(map(str, repeats))}\nExternalTemperature 298\n{last_lines}\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "share/raspa").mkdir(parents=True)
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with on_one_core():
        subprocess.run(
            [str(bench.raspa)],
            cwd=folder,
            env=os.environ | {"RASPA_DIR": str(folder)},
            capture_output=True,
            check=True,
        )
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before, folder


def grid_rate(bench: Bench, path: Path) -> float:
    """Points a second of `MakeGrid`. Two coarse grids are timed, so that its start drops out."""
    cell = gridgen.read(path).cell
    box = np.abs(cell).sum(axis=0)  # MakeGrid spans the box around the cell
    seconds, points = [], []
    for wanted in (1e3, 4e4):
        spacing = (box.prod() / wanted) ** (1 / 3)
        lines = f"NumberOfGrids 1\nGridTypes CH4\nSpacingVDWGrid {spacing:.4f}"
        taken, folder = simulate(bench, path, "MakeGrid", lines)
        (grid,) = folder.rglob("*.grid")
        seconds.append(taken)
        points.append(grid.stat().st_size / 32)  # the energy and seven derivatives, as floats
    return (points[1] - points[0]) / (seconds[1] - seconds[0])


def widom(bench: Bench, path: Path, cycles: int) -> tuple[float, float, float]:
    """The mean Boltzmann factor, its 95 % error, and the seconds."""
    lines = (
        f"NumberOfCycles {cycles}\nComponent 0 MoleculeName methane\nMoleculeDefinition Local\n"
        "WidomProbability 1"
    )
    seconds, folder = simulate(bench, path, "MonteCarlo", lines)
    (output,) = folder.glob("Output/System_0/*")
    averages = re.findall(
        r"Average Widom Rosenbluth-weight:\s+(\S+) \+/- (\S+)", output.read_text()
    )
    weight, error = map(float, averages[-1])
    return weight, error, seconds
