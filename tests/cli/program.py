"""Runs the built program, which the variable GRIDGEN names."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GRIDGEN = Path(os.environ.get("GRIDGEN", ROOT / "build/gridgen")).resolve()
DATA = ROOT / "data"

CUBE = {"cell": {"a": 6, "b": 6, "c": 6}, "atoms": [{"element": "C", "frac": [0, 0, 0]}]}


@cache
def is_sanitized():
    """Such a build starts slowly, and reserves terabytes of address space."""
    return b"__asan_init" in GRIDGEN.read_bytes()


def command(*words):
    return [str(GRIDGEN), *map(str, words)]


def call(*words, **options):
    return subprocess.run(command(*words), capture_output=True, text=True, timeout=600, **options)


def report(*words, **options):
    """The JSON of a command that must succeed."""
    done = call(*words, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*words, status=2, **options):
    """The message of a command that must fail with `status` and print no result."""
    done = call(*words, **options)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    return done.stderr


def save(path, document):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), encoding="utf-8")
    return path
