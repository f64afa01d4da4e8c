"""Runs the built program, which the variable GRIDGEN names."""

import json
import os
import resource
import subprocess
import time
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GRIDGEN = Path(os.environ.get("GRIDGEN", ROOT / "build/gridgen")).resolve()
DATA = ROOT / "data"

CUBE = {"cell": {"a": 6, "b": 6, "c": 6}, "atoms": [{"element": "C", "frac": [0, 0, 0]}]}
CARBON_RADIUS = 1.7  # Å, in the default set
CARBON_GRAMS = 12.011 / 6.02214076e23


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


def start_until(is_reached, *words, **options):
    """A command that is still running when `is_reached()`."""
    process = subprocess.Popen(command(*words), stdout=subprocess.DEVNULL, **options)
    while not is_reached():
        assert process.poll() is None
        time.sleep(0.001)
    return process


def cap_file_size(size):
    """A `preexec_fn` under which no file grows past `size` bytes."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def without_gpus():
    """An environment that hides them."""
    return os.environ | {"CUDA_VISIBLE_DEVICES": ""}


def save(path, content):
    """Writes bytes as they are, text as UTF-8, and anything else as JSON."""
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
