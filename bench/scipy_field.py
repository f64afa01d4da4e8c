"""The distance field by SciPy, as a baseline and as a check of stored fields."""

import itertools
from pathlib import Path
from typing import TypeAlias

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Array: TypeAlias = NDArray[np.float64]

FIELD_ERROR = 1e-4  # Å; the most that a stored value may be off


class Trees:
    """One k-d tree per radius over the atoms of a stored field, for points in its cell."""

    def __init__(self, file: h5py.File, largest_distance: float) -> None:
        cell, position, radius = (
            file[name][...] for name in ("cell", "atoms/position", "atoms/radius")
        )
        inverse = np.linalg.inv(cell)
        margin = (largest_distance + radius.max()) * np.linalg.norm(inverse, axis=0)
        shifts = np.array(
            list(itertools.product(*(range(-n, n + 1) for n in 1 + margin.astype(int))))
        )
        self.trees = {}
        for size in np.unique(radius):
            images = (position[radius == size] @ inverse + shifts[:, None]).reshape(-1, 3)
            near = ((images > -margin) & (images < 1 + margin)).all(axis=1)
            self.trees[size] = cKDTree(images[near] @ cell)

    def field(self, points: Array) -> Array:
        return np.asarray(
            np.min([tree.query(points)[0] - size for size, tree in self.trees.items()], axis=0)
        )


def sample_rows(file: h5py.File, rows_per_axis: int) -> tuple[Array, Array]:
    """Points and stored values of rows spread over the grid, the last row among them."""
    na, nb, nc = file["distance"].shape
    spread = [np.unique(np.linspace(0, n - 1, rows_per_axis).astype(int)) for n in (na, nb)]
    values = np.concatenate([file["distance"][i, j] for i, j in itertools.product(*spread)])
    index = np.stack(np.meshgrid(*spread, np.arange(nc), indexing="ij"), axis=-1)
    return index.reshape(-1, 3) @ file["step"][...], values


def check_field(path: Path, rows_per_axis: int = 4, precision: float = 0) -> tuple[Trees, Array]:
    """Holds a stored field over one cell against SciPy's, allowing for its `--precision`.
    Returns the trees and points used."""
    with h5py.File(path) as file:
        points, values = sample_rows(file, rows_per_axis)
        trees = Trees(file, values.max() + 0.01)
    if not np.abs(trees.field(points) - values).max() <= FIELD_ERROR + precision:
        raise RuntimeError(f"SciPy and gridgen disagree on {path}")
    return trees, points
