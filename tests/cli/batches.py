"""What the tests of `batch` and `merge` share."""

import csv
import json
from pathlib import Path

from outputs import files
from program import CUBE, call, save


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
    return files(folder)


def journal(folder="out", shard="0-of-1"):
    return Path(folder, ".gridgen", f"{shard}.jsonl")
