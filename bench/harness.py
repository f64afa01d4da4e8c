"""What the benchmark's parts share. Each part is a `NAME_rows.py` with `rows(bench)`."""

import json
import os
import shutil
import subprocess
import tarfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parent.parent / "data"
THE_FIVE = [DATA / f"{name}.json" for name in ("IRMOF-1", "HKUST-1", "ZIF-8", "MFI", "MOF-74")]
IRMOF_1, MFI = DATA / "IRMOF-1.json", DATA / "MFI.json"

Word = str | int | float | Path


@dataclass
class Row:
    """One measurement beside its baseline, in the same unit. None stands for not measured."""

    work: str
    unit: str
    value: float | None
    baseline: str = ""
    baseline_value: float | None = None


@dataclass
class Usage:
    """What a whole process took, and what it printed."""

    seconds: float
    output: str
    messages: str


@contextmanager
def on_one_core() -> Iterator[None]:
    """For this thread, and the threads and programs that it starts."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def run(words: Sequence[Word], one_core: bool = False) -> Usage:
    """Runs a program that must succeed."""
    with on_one_core() if one_core else nullcontext():
        start = time.perf_counter()
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
        seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, words))} failed: {done.stderr}")
    return Usage(seconds, done.stdout, done.stderr)


def seconds_and_peak(words: Sequence[Word]) -> tuple[float, float]:
    """The peak is in MiB. GNU time starts the program, so Python's own memory is not counted."""
    usage = run(["time", "-f", "%M", *words])
    return usage.seconds, int(usage.messages.split()[-1]) / 1024


def peak_mebibytes(words: Sequence[Word]) -> float:
    return seconds_and_peak(words)[1]


def the_sample(copies: int) -> str:
    """How a row names that many copies of the CoRE MOFs."""
    return f"the sample {copies} times over" if copies > 1 else "the sample once"


@dataclass
class Bench:
    """The build that is measured, a folder for its files, and the data and peers at hand."""

    build: Path
    scratch: Path

    @property
    def gridgen(self) -> Path:
        return self.build / "gridgen"

    def program(self, name: str) -> Path:
        """The program built from bench/NAME.c."""
        return self.build / "bench" / name

    def time_steps(
        self, structure: Path, backend: str, steps: str, **options: Word
    ) -> tuple[float, list[float]]:
        """The grid's points, and each step's seconds; see bench/plans.c. The CPU gets one core."""
        given = {"threads": 1 if backend == "cpu" else self.threads} | options
        words: list[Word] = [self.program("plans"), structure, backend, steps]
        usage = run([*words, *(f"{key}={given[key]}" for key in given)], backend == "cpu")
        points, *seconds = map(float, usage.output.split())
        return points, seconds

    def report(self, *words: Word) -> Any:
        return json.loads(run([self.gridgen, *words, "--json"]).output)

    def expand(self, structure: Path) -> Any:
        """The framework JSON that lists every atom of the structure's cell."""
        expanded = self.scratch / "expanded.json"
        self.report("info", structure, "-o", expanded)
        return json.loads(expanded.read_text())

    def as_cssr(self, structure: Path) -> Path:
        """A file for Zeo++ in the scratch folder, with every listed atom."""
        path = self.scratch / "structure.cssr"
        self.report("info", structure, "--disorder", "all", "-o", path)
        return path

    @cached_property
    def devices(self) -> Any:
        return self.report("devices")

    @property
    def has_gpu(self) -> bool:
        return bool(self.devices["cuda"]["devices"])

    @property
    def threads(self) -> int:
        return int(self.devices["cpu"]["threads"])

    @property
    def more_data(self) -> Path | None:
        """The folder that BENCH_DATA names."""
        folder = os.environ.get("BENCH_DATA")
        return Path(folder).resolve() if folder else None

    def find(self, name: str) -> Path | None:
        """A file of this name anywhere under BENCH_DATA."""
        return min(self.more_data.rglob(name), default=None) if self.more_data else None

    @cached_property
    def core_mofs(self) -> Path | None:
        """A folder of the CIFs in BENCH_DATA/coremof/files.tar.xz."""
        packed = self.more_data / "coremof/files.tar.xz" if self.more_data else None
        if not packed or not packed.exists():
            return None
        with tarfile.open(packed) as archive:
            archive.extractall(self.scratch / "coremof")
        return self.scratch / "coremof"

    def core_mof_copies(self, count: int) -> Path | None:
        """A folder that holds them `count` times over."""
        folder = self.scratch / f"coremof-{count}"
        if self.core_mofs and not folder.exists():
            for copy in range(count):
                shutil.copytree(self.core_mofs, folder / str(copy))
        return folder if self.core_mofs else None

    @property
    def released(self) -> Path | None:
        """The program of the last release, which BENCH_RELEASED names."""
        path = shutil.which(os.environ.get("BENCH_RELEASED", ""))
        return Path(path) if path else None

    @property
    def raspa(self) -> str | None:
        """RASPA2's program: the one that RASPA names, or `simulate` on the PATH."""
        return shutil.which(os.environ.get("RASPA", "simulate"))

    @property
    def zeopp(self) -> str | None:
        """Zeo++'s program: the one that ZEOPP names, or `network` on the PATH."""
        return shutil.which(os.environ.get("ZEOPP", "network"))
