"""The field by brute force in float64, to hold stored grids against."""

import itertools

import h5py
import numpy as np
from outputs import stored_atoms

VALUE = 1e-4  # Å: how far a stored value may be from the exact one


def field_at(points, cell, position, radius):
    """Tries each atom in every cell that can hold its nearest image."""
    inverse = np.linalg.inv(cell)
    apart = (position[None] - points[:, None]) @ inverse
    apart = (apart - np.rint(apart)) @ cell
    nearest = (np.linalg.norm(apart, axis=2) - radius).min(axis=1)
    reach = (nearest.max() + radius.max()) * np.linalg.norm(inverse, axis=0) + 0.5
    for shift in itertools.product(*(range(-n, n + 1) for n in reach.astype(int))):
        moved = np.linalg.norm(apart + np.array(shift) @ cell, axis=2) - radius
        nearest = np.minimum(nearest, moved.min(axis=1))
    return nearest


def check_file(path, samples=300):
    """The stored field is that of the stored atoms, at random points and the far corner."""
    with h5py.File(path) as file:
        values = file["distance"][...]
        index = np.random.default_rng(0).integers(0, values.shape, (samples, 3))
        index[-1] = np.array(values.shape) - 1
        points = file["origin"][...] + index @ file["step"][...]
    exact = field_at(points, *stored_atoms(path))
    assert np.abs(values[tuple(index.T)] - exact).max() <= VALUE
    return values
