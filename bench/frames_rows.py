"""Trajectories: how fast they are parsed, and a batch on one beside its frames as files."""

import itertools
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from batches import Outcome, screen
from harness import DATA, Bench, Row, Word, run
from numpy.typing import NDArray

FRAMES, PARSED_FRAMES, ATOMS = 10_000, 500, 1000
DISTINCT_FRAMES = 100  # the rest repeat them, since Python is slow to write numbers


@dataclass
class Frame:
    elements: list[str]
    edges: NDArray[np.float64]
    frac: NDArray[np.float64]

    def lines(self, row: str, is_cartesian: bool) -> str:
        positions = self.frac * (self.edges if is_cartesian else 1)
        atoms = enumerate(zip(self.elements, positions.tolist(), strict=True), 1)
        return "".join(row.format(*xyz, n=n, el=element) + "\n" for n, (element, xyz) in atoms)


def breathing_frames(bench: Bench) -> list[Frame]:
    """2 x 2 x 1 cells of ZIF-8, less 104 hydrogens, with thermal noise and a changing volume."""
    crystal = bench.expand(DATA / "ZIF-8.json")
    cells = np.array([2, 2, 1])
    atoms = [
        (atom["element"], (np.array(atom["frac"]) + shift) / cells)
        for shift in itertools.product(*map(range, cells))
        for atom in crystal["atoms"]
    ]
    atoms = sorted(atoms, key=lambda atom: (atom[0] == "H", atom[0]))[:ATOMS]
    frac, random = np.array([atom[1] for atom in atoms]), np.random.default_rng(1)
    edges = cells * crystal["cell"]["vectors"][0][0]
    return [
        Frame(
            [atom[0] for atom in atoms],
            edges * (1 + 0.01 * np.sin(n / 8)),
            frac + random.normal(0, 0.03, frac.shape) / edges,
        )
        for n in range(DISTINCT_FRAMES)
    ]


def extended_xyz(frame: Frame) -> str:
    """In ASE's notation."""
    head = 'Lattice="{} 0 0 0 {} 0 0 0 {}" Properties=species:S:1:pos:R:3'.format(*frame.edges)
    return f"{ATOMS}\n{head}\n" + frame.lines("{el:2} {:16.8f} {:16.8f} {:16.8f}", True)


def dump(frame: Frame) -> str:
    """In LAMMPS's default notation."""
    box = "".join(f"0 {edge:.16e}\n" for edge in frame.edges)
    head = f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{ATOMS}\nITEM: BOX BOUNDS pp pp pp\n{box}"
    return f"{head}ITEM: ATOMS id element x y z\n" + frame.lines("{n} {el} {:g} {:g} {:g}", True)


def xdatcar(frame: Frame) -> str:
    groups = {element: len(list(run)) for element, run in itertools.groupby(frame.elements)}
    head = "ZIF-8\n1\n{} 0 0\n0 {} 0\n0 0 {}\n".format(*frame.edges)
    head += f"{' '.join(groups)}\n{' '.join(map(str, groups.values()))}\nDirect configuration= 1\n"
    return head + frame.lines(" {:11.8f} {:11.8f} {:11.8f}", False)


def pdb(frame: Frame) -> str:
    head = "CRYST1{:9.3f}{:9.3f}{:9.3f}  90.00  90.00  90.00 P 1\nMODEL 1\n".format(*frame.edges)
    row = "ATOM  {n:5} {el:>4} MOL     1    {:8.3f}{:8.3f}{:8.3f}  1.00  0.00          {el:>2}  "
    return head + frame.lines(row, True) + "ENDMDL\n"


def cif(frame: Frame) -> str:
    cell = "".join(f"_cell_length_{k} {edge}\n" for k, edge in zip("abc", frame.edges, strict=True))
    tags = ["type_symbol", "label", "fract_x", "fract_y", "fract_z", "occupancy"]
    head = f"data_frame\n{cell}loop_\n" + "".join(f"_atom_site_{tag}\n" for tag in tags)
    return head + frame.lines("  {el:2}  {el}{n:<6} {:.8f}  {:.8f}  {:.8f}  1.0000", False)


WRITERS: dict[str, Callable[[Frame], str]] = {
    "md.xyz": extended_xyz,
    "md.lammpstrj": dump,
    "XDATCAR": xdatcar,
    "md.pdb": pdb,
    "md.cif": cif,
}


def save(path: Path, texts: list[str], count: int) -> Path:
    with path.open("w") as file:
        file.writelines(itertools.islice(itertools.cycle(texts), count))
    return path


def parsing_rows(bench: Bench, frames: list[Frame]) -> Iterator[Row]:
    for name, write in WRITERS.items():
        path = save(bench.scratch / name, list(map(write, frames)), PARSED_FRAMES)
        outputs = [run([bench.program("frames"), path], one_core=True).output for _ in range(3)]
        finding, parsing, assembling, count, atoms = np.loadtxt(outputs).min(axis=0)
        if (count, atoms) != (PARSED_FRAMES, PARSED_FRAMES * ATOMS):
            raise RuntimeError(f"{path} was misread")
        megabytes = path.stat().st_size / 1e6
        path.unlink()
        yield Row(
            f"Find and parse the frames of {name}, one core",
            "MB/s",
            megabytes / (finding + parsing),
            "with bonds, guests and radii",
            megabytes / (finding + parsing + assembling),
        )


def screen_on_cpu(bench: Bench, inputs: Path, *flags: Word) -> Outcome:
    """`auto` would take a GPU for the long run and not for the short, which skews the memory."""
    return screen(bench, inputs, *flags, "--backend", "cpu")


def volumes_and_plds(outcome: Outcome) -> list[tuple[str, str | None]]:
    return [(row["volume"], row.get("pld")) for row in outcome.table]


def batch_rows(bench: Bench, frames: list[Frame]) -> Iterator[Row]:
    texts = list(map(extended_xyz, frames))
    path, folder = save(bench.scratch / "md.xyz", texts, FRAMES), bench.scratch / "frames"
    folder.mkdir()
    for n in range(FRAMES):
        (folder / f"{n:05}.xyz").write_text(texts[n % len(texts)])
    for flags in ([], ["--pores"]):
        whole = screen_on_cpu(bench, path, "--frames", "all", *flags)
        apart = screen_on_cpu(bench, folder, *flags)
        if volumes_and_plds(whole) != volumes_and_plds(apart) or len(whole.table) != FRAMES:
            raise RuntimeError("the trajectory's table differs from the files'")
        work = f"`{' '.join(['batch --frames all', *flags])}`, {FRAMES:,} frames of {ATOMS:,} atoms"
        yield Row(work, "s", whole.seconds, "the same frames as files", apart.seconds)
        allowed = screen_on_cpu(bench, path, "--frames", ":100", *flags).mebibytes + FRAMES / 1024
        yield Row(
            f"{work}, memory", "MiB", whole.mebibytes, "100 frames, plus 1 KiB a row", allowed
        )
    shutil.rmtree(folder)
    path.unlink()


def rows(bench: Bench) -> Iterator[Row]:
    frames = breathing_frames(bench)
    yield from parsing_rows(bench, frames)
    yield from batch_rows(bench, frames)
