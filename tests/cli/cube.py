"""Reads a Gaussian cube file, in the file's own units."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

BOHR = 0.529177210903


def read_cube(path, lines_before_values=0):
    lines = Path(path).read_text(encoding="utf-8").split("\n")
    head = np.array([line.split() for line in lines[2:6]], float)
    count, *shape = head[:, 0].astype(int)
    atoms = np.array([line.split() for line in lines[6 : 6 + count]], float).reshape(count, 5)
    text = lines[6 + count + lines_before_values :]
    return SimpleNamespace(
        title=lines[0],
        origin=head[0, 1:],
        step=head[1:, 1:],
        number=atoms[:, 0].astype(int),
        position=atoms[:, 2:],
        text=text,
        values=np.array(" ".join(text).split(), float).reshape(shape),
    )
