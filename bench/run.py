"""Prints every benchmark beside its baseline, and saves the same as JSON."""

import argparse
import importlib
import json
import platform
import re
import tempfile
from dataclasses import asdict
from pathlib import Path

from harness import Bench, Row

PARTS = sorted(
    path.name.removesuffix("_rows.py") for path in Path(__file__).parent.glob("*_rows.py")
)


def hardware(bench: Bench) -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cpu, cuda = bench.devices["cpu"], bench.devices["cuda"]
    return {
        "CPU": f"{model[1] if model else platform.machine()}, {cpu['threads']} threads, "
        f"{cpu['vectors'][0]}",
        "GPU": f"{cuda['devices'][0]['name']}, CUDA {cuda['toolkit']}" if bench.has_gpu else "none",
    }


def figure(value: float | None, unit: str = "") -> str:
    if value is None:
        return "not measured"
    return (f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}").strip()


def ratio(value: float | None, baseline: float | None, unit: str) -> float | None:
    if not value or not baseline:
        return None
    return baseline / value if unit in ("s", "ms") else value / baseline


def line(row: Row) -> str:
    cells = [row.work, figure(row.value, row.unit), row.baseline, "", ""]
    if row.baseline:
        cells[3] = figure(row.baseline_value, row.unit)
    if times := ratio(row.value, row.baseline_value, row.unit):
        cells[4] = figure(times)
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    with tempfile.TemporaryDirectory(dir=build) as scratch:
        bench = Bench(build, Path(scratch))
        machine = hardware(bench)
        for kind, name in machine.items():
            print(f"{kind}: {name}")
        print("\n| Work | gridgen | Baseline | Its figure | Ratio |\n|---|---|---|---|---|")
        rows = []
        for part in arguments.only:
            for row in importlib.import_module(f"{part}_rows").rows(bench):
                print(line(row), flush=True)
                rows.append(asdict(row))
    (build / "bench.json").write_text(json.dumps({"hardware": machine, "rows": rows}, indent=1))
    print("\nThe ratio is gridgen's figure over the baseline's; for times, the inverse.")


if __name__ == "__main__":
    main()
