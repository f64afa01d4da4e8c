"""What the tests of `batch` and `merge` share."""

import csv
import json
import subprocess
import time
from pathlib import Path

from program import CUBE, call, command, save

CARBON = 1.7  # its radius in the default set, in Å


def cube(path, edge=6):
    """One carbon atom in a cubic cell."""
    return save(path, CUBE | {"cell": {"a": edge, "b": edge, "c": edge}})


def cubes(count, folder="in"):
    return [cube(f"{folder}/{n:04}.json", 6 + n / 100) for n in range(count)]


def batch(*words, status=0, **options):
    """How many frameworks a batch did, skipped and failed."""
    done = call("batch", *words, "--json", **options)
    assert done.returncode == status, done.stderr
    counts = json.loads(done.stdout)
    return counts["done"], counts["skipped"], counts["failed"]


def table(folder="out"):
    with open(f"{folder}/summary.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def column(name, folder="out"):
    return [row[name] for row in table(folder)]


def results(folder="out"):
    """Every file's bytes but the journals'."""
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def journal(folder="out", shard="0-of-1"):
    return Path(folder, ".gridgen", f"{shard}.jsonl")


def start_until(is_reached, *words, **options):
    """A batch that is still running when `is_reached()`."""
    process = subprocess.Popen(command("batch", *words), stdout=subprocess.DEVNULL, **options)
    while not is_reached():
        assert process.poll() is None
        time.sleep(0.001)
    return process
