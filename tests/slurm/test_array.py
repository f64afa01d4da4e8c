"""configs/slurm-batch.sh on a real Slurm."""

import os
import shutil
import subprocess
from pathlib import Path

from batches import batch, journal, results
from program import DATA, GRIDGEN, ROOT

OUT = "out, $(of it)"  # a name that a shell must not read
FLAGS = ["--no-grids", "--blocking", "--backend", "cpu"]


def submit(**variables):
    """The numbers of the array and of the merge."""
    environment = os.environ | {"GRIDGEN": str(GRIDGEN), "CPUS": "1"} | variables
    words = [ROOT / "configs/slurm-batch.sh", "3", OUT, "in put", *FLAGS]
    return subprocess.check_output(words, env=environment, text=True).split()


def finished(shard):
    path = journal(OUT, f"{shard}-of-3")
    return path.read_text().count('"record":"ok"') if path.exists() else 0


def test_a_cancelled_task_is_rerun_and_merges_to_the_table_of_one_run(
    cluster, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("in put").mkdir()
    frameworks = sorted(DATA.glob("*.json"))
    for n in range(120):
        shutil.copy(frameworks[n // 3 % len(frameworks)], f"in put/{n:03}.json")
    Path("in put/broken.json").write_text("{")

    array, merge = submit()
    cluster.wait_until(lambda: finished(1) >= 2)
    cluster.ask("scancel", f"{array}_1")
    cluster.drain()
    kept = finished(1)
    assert kept < 40 and (finished(0), finished(2)) == (40, 40)
    assert "missing shards of 3: 1;" in Path(f"slurm-{merge}.out").read_text()
    assert "summary.csv" not in results(OUT)

    array, merge = submit(TASKS="1")
    cluster.drain()
    assert f"{40 - kept} done, {kept} skipped" in Path(f"slurm-{array}_1.out").read_text()
    assert "120 done, 1 failed" in Path(f"slurm-{merge}.out").read_text()
    assert batch("in put", "-o", "whole", *FLAGS, status=3) == (120, 0, 1)
    assert results(OUT) == results("whole")
