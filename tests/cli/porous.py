"""What the tests of pore analysis share."""

import h5py
import numpy as np
from program import report, save

# How far a result may be from the exact one: a diameter in Å, and shares of the cell.
DIAMETER, FRACTION, OCCUPIABLE = 1e-6, 5e-4, 1.5e-3

ORIGIN = [[0, 0, 0]]
BACKEND = []  # the fixture `each_pore_backend` sets it


def save_crystal(cell, position, radius):
    """`cell` is three vectors, or the edges of a box."""
    vectors = np.diag(cell) if np.ndim(cell) == 1 else np.array(cell)
    radii = np.broadcast_to(radius, len(position)).tolist()
    places = np.array(position, float).tolist()
    atoms = [{"xyz": xyz, "radius": size} for xyz, size in zip(places, radii, strict=True)]
    return save("crystal.json", {"cell": {"vectors": vectors.tolist()}, "atoms": atoms})


def pores_of(cell, position, radius, *flags):
    return report("pores", save_crystal(cell, position, radius), *BACKEND, *flags)["pores"]


def stored_atoms(path):
    with h5py.File(path) as file:
        return [file[name][...] for name in ("cell", "atoms/position", "atoms/radius")]


def spiral(count):
    """Unit vectors spread evenly over the sphere."""
    height = 1 - (2 * np.arange(count) + 1) / count
    turn, rim = np.arange(count) * np.pi * (3 - 5**0.5), np.sqrt(1 - height**2)
    return np.c_[rim * np.cos(turn), rim * np.sin(turn), height]
