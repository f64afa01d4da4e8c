"""`gridgen pores` as a whole process on one core, beside Zeo++."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from harness import DATA, Bench, Row, Word, peak_mebibytes, run
from scipy_field import FIELD_ERROR

ZEOPP_ERROR = 0.2  # Å; the most that its -ha diameters are off
LARGE = "MIL-101.json"


def command(bench: Bench, path: Path, *flags: Word) -> list[Word]:
    return [bench.gridgen, "pores", path, "--backend", "cpu", "--threads", 1, "--json", *flags]


def check(bench: Bench, path: Path) -> tuple[float, float]:
    """Holds the largest cavity against the field on a grid. Returns `lcd` and `pld`."""
    pores = json.loads(run(command(bench, path)).output)["pores"]
    output, spacing = bench.scratch / "pores.h5", 0.3
    field = bench.report("run", path, "--spacing", spacing, "--no-view", "-o", output)
    output.unlink()
    if not -FIELD_ERROR <= pores["lcd"] / 2 - field["max"] <= 1.5 * spacing:
        raise RuntimeError(f"the largest cavity and the field disagree on {path}")
    return pores["lcd"], pores["pld"]


def seconds(bench: Bench, path: Path, *flags: Word, repeats: int) -> float:
    words = command(bench, path, *flags)
    return median(run(words, one_core=True).seconds for _ in range(repeats))


def network_seconds(words: list[Word], structure: Path, diameters: tuple[float, float]) -> float:
    """`-ha -res` of either program, which must find the same diameters."""
    taken = run([*words, "-ha", "-res", structure], one_core=True).seconds
    result = structure.with_suffix(".res")
    found = map(float, result.read_text().split()[-3:-1])
    result.unlink()
    if not all(abs(a - b) <= ZEOPP_ERROR for a, b in zip(found, diameters, strict=True)):
        raise RuntimeError(f"{words[0]} and `pores` disagree on {structure}")
    return taken


def compare(bench: Bench, path: Path) -> tuple[float, float, float | None]:
    """The seconds of `pores`, of `gridgen network` and of Zeo++."""
    diameters, structure = check(bench, path), bench.as_cssr(path)
    return (
        seconds(bench, path, repeats=5),
        median(network_seconds([bench.gridgen, "network"], structure, diameters) for _ in range(5)),
        network_seconds([bench.zeopp], structure, diameters) if bench.zeopp else None,
    )


def set_rows(bench: Bench, name: str, paths: list[Path]) -> Iterator[Row]:
    times = [compare(bench, path) for path in paths]
    theirs = 1000 * geometric_mean(other for *_, other in times if other) if bench.zeopp else None
    for column, work in enumerate(["pores", "gridgen network -res"]):
        ours = 1000 * geometric_mean(row[:2][column] for row in times)
        title = f"`{work}`, one core, the {len(paths)} frameworks of {name}"
        yield Row(title, "ms", ours, "`network -ha -res`", theirs)


def large_rows(bench: Bench, path: Path | None) -> Iterator[Row]:
    ours = theirs = peak = None
    if path:
        check(bench, path)
        ours, peak = seconds(bench, path, repeats=3), peak_mebibytes(command(bench, path))
        if bench.zeopp:
            theirs = run([bench.zeopp, "-res", bench.as_cssr(path)], one_core=True).seconds
    yield Row("`pores`, one core, MIL-101", "s", ours, "`network -res`", theirs)
    yield Row("`pores`, MIL-101, peak memory", "MiB", peak)


def graph_seconds(bench: Bench, path: Path, repeats: int) -> tuple[float, float]:
    """The best times with and without `--graph`, taken in turns."""
    pores = json.loads(run(command(bench, path, "--graph")).output)["pores"]
    if abs(min(row[3] for row in pores["graph"]["path"]) - pores["pld"]) > 1e-6:
        raise RuntimeError(f"the widest path and `pld` disagree on {path}")
    turns = [
        (seconds(bench, path, "--graph", repeats=1), seconds(bench, path, repeats=1))
        for _ in range(repeats)
    ]
    return min(first for first, _ in turns), min(second for _, second in turns)


def graph_rows(bench: Bench, paths: list[Path], large: Path | None) -> Iterator[Row]:
    times = zip(*(graph_seconds(bench, path, 7) for path in paths), strict=True)
    graph, plain = (1000 * geometric_mean(each) for each in times)
    yield Row("`pores --graph`, one core, the frameworks of data/", "ms", graph, "`pores`", plain)

    slower, faster = graph_seconds(bench, large, 3) if large else (None, None)
    yield Row("`pores --graph`, one core, MIL-101", "s", slower, "`pores`", faster)
    peak = peak_mebibytes(command(bench, large, "--graph")) if large else None
    earlier = None
    if large and bench.released:
        earlier = peak_mebibytes([bench.released, *command(bench, large)[1:]])
    yield Row("`pores --graph`, MIL-101, peak memory", "MiB", peak, "released `pores`", earlier)


def rows(bench: Bench) -> Iterator[Row]:
    own = sorted(DATA.glob("*.json"))
    yield from set_rows(bench, "data/", own)
    for flag in ("--blocking", "--distribution"):
        taken = 1000 * geometric_mean(seconds(bench, path, flag, repeats=3) for path in own)
        yield Row(f"`pores {flag}`, one core, the frameworks of data/", "ms", taken)

    # The other frameworks are those that lie beside the large one.
    large = bench.find(LARGE)
    if more := large and sorted(set(large.parent.glob("*.json")) - {large}):
        yield from set_rows(bench, "BENCH_DATA", more)
    yield from large_rows(bench, large)
    yield from graph_rows(bench, own, large)
