"""Grids: one structure's, many structures' in one array, and the distance at single points."""

import ctypes
import math
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _library as library
from ._arrays import doubles, new_arrays, output_in
from ._context import run
from ._inputs import StructureLike, many, structure_of
from ._keywords import (
    DistanceKeywords,
    EnergyKeywords,
    FieldKeywords,
    FieldsKeywords,
    PotentialKeywords,
)
from ._options import Options, options_for, takes
from ._result import Result, copy_of, unit_symbols
from ._structure import Structure

if TYPE_CHECKING:
    import xarray
    from matplotlib.axes import Axes
    from typing_extensions import Unpack

Out = TypeVar("Out")


class Field:
    """A quantity on a grid. Point (i, j, k) lies at `origin + [i, j, k] @ step`.

    NumPy's functions treat it as the array `values`. The keys of `gridgen run --json` that describe
    it, such as `min`, `max` and `backend`, are attributes.
    """

    values: NDArray[np.float32]
    """Of shape (na, nb, nc), in `units`."""
    quantity: str
    """What the values are, such as "distance"."""
    units: str
    """In ASCII, such as "angstrom"."""
    origin: NDArray[np.float64]
    """The first point, in Å."""
    step: NDArray[np.float64]
    """A row for each axis, from one point to the next, in Å."""
    is_periodic: bool
    """Whether the grid spans whole cells, so that the plane after the last equals the first."""
    arrays: dict[str, NDArray[Any]]
    """The values and all that were computed with them, under their names in HDF5."""
    structure: Structure
    """The atoms that it was computed from."""
    _stacked_labels: NDArray[np.int32] | None = None

    def __init__(
        self, structure: Structure, grid: library.Grid, plan: Result, arrays: list[NDArray[Any]]
    ) -> None:
        first = plan.arrays[0]
        self.values, self.quantity, self.units = arrays[0], first.name, first.get("units", "")
        self.origin, self.step = np.array(grid.origin), np.array(grid.step)
        self.is_periodic = bool(grid.is_periodic)
        self.arrays = {about.name: array for about, array in zip(plan.arrays, arrays, strict=True)}
        self.structure = structure
        self._about = {"backend": plan.backend, "min": first.get("min"), "max": first.get("max")}
        if "force_field" in first:
            self._about["force_field"] = first.force_field

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def nearest(self) -> NDArray[np.int32] | None:
        """Each point's nearest atom, as an index into `structure`; None without `nearest=True`."""
        return self.arrays.get("nearest")

    @property
    def labels(self) -> NDArray[np.int32] | None:
        """Each point's channel or pocket, as an index into the probe's `regions` from `pores`; -1
        where the probe does not fit. Several probes add a first axis. None without `labels=True`.
        """
        found = [array for name, array in self.arrays.items() if name.startswith("pores/")]
        if len(found) < 2:
            return found[0] if found else None
        if self._stacked_labels is None:
            self._stacked_labels = np.stack(found)
        return self._stacked_labels

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            for values in (self._about, self.structure._description):
                if name in values:
                    return values[name]
        raise AttributeError(f"a Field has no {name!r}", name=name, obj=self)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.values.astype(dtype or self.values.dtype, copy=bool(copy))

    def __array_function__(
        self, function: Callable[..., Any], _: object, given: Any, keywords: Mapping[str, Any]
    ) -> Any:
        """Without this, np.max(field) would call the attribute `max`."""
        return function(*_unwrap(given), **{key: _unwrap(keywords[key]) for key in keywords})

    def __repr__(self) -> str:
        shape = " × ".join(map(str, self.shape))
        steps = ", ".join(f"{length:.4g}" for length in np.linalg.norm(self.step, axis=1))
        units = f" in{unit_symbols(self.units)}" if self.units else ""
        return f"<Field of {self.name!r}: {self.quantity}{units}, {shape} points, steps {steps} Å>"

    def to_xarray(self) -> "xarray.DataArray":
        """The values, not copied, with the axes a, b and c of gridgen's HDF5 files.

        An axis runs from 0 towards 1 along the grid. `origin` and `step` are attributes.
        """
        import xarray

        axes = {name: np.arange(n) / n for name, n in zip("abc", self.shape, strict=True)}
        about = {"units": self.units, "origin": self.origin, "step": self.step.ravel()}
        return xarray.DataArray(self.values, axes, tuple(axes), self.quantity, about)

    def plot(
        self, axis: Literal["a", "b", "c"] = "c", index: int | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Draws plane `index` of `axis` in its true shape: by default, the middle one."""
        from ._plots import draw_plane

        return draw_plane(self, axis, index, ax)


def _unwrap(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_unwrap, value))
    return value.values if isinstance(value, Field) else value


def compute(structure: Structure, options: Options, quantities: bytes | None) -> Field:
    """Any of a plan's quantities. None asks for the distance and all that the options turn on."""
    grid = library.Grid()
    library.grid_for(structure._handle, options.handle, grid)

    def work(context: library.Context) -> Field:
        plan = ctypes.c_void_p()
        try:
            library.plan_new(context, structure._handle, options.handle, grid, quantities, plan)
            wanted = copy_of(library.plan_describe(plan), "arrays")
            arrays = new_arrays(tuple(grid.shape), *(about.type for about in wanted))
            addresses = (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
            library.plan_fill(plan, 0, grid.shape[0], addresses, None)
            return Field(structure, grid, copy_of(library.plan_describe(plan)), arrays)
        finally:
            library.plan_free(plan)

    return run(work)


@takes(FieldKeywords)
def field(structure: StructureLike, **keywords: "Unpack[FieldKeywords]") -> Field:
    """The signed distance in Å from each point of a grid to the nearest atom's surface.

    It is negative inside an atom. By default the grid spans one cell.
    """
    options = options_for("field", FieldKeywords, keywords)
    return compute(structure_of(structure, options), options, None)


@takes(EnergyKeywords)
def energy(structure: StructureLike, **keywords: "Unpack[EnergyKeywords]") -> Field:
    """A guest's energy on a grid, in kJ/mol, capped at 10,000.

    For CO2 and N2 it is the free energy of their orientations.
    With several guests, `values` is the first one's, and `arrays["energy/NAME"]` has each.
    """
    options = options_for("energy", EnergyKeywords, keywords)
    return compute(structure_of(structure, options), options, b"energy")


@takes(PotentialKeywords)
def potential(structure: StructureLike, **keywords: "Unpack[PotentialKeywords]") -> Field:
    """The electrostatic potential of the atoms' charges on a grid, in volts, by Ewald's sum.

    Its mean over the cell is zero, a uniform background cancels any net charge, and values are
    clipped to ±100 V. A structure that has no charges takes those of the `force_field`.
    """
    options = options_for("potential", PotentialKeywords, keywords)
    return compute(structure_of(structure, options), options, b"potential")


def _structures_of(sources: list[Any], options: Options) -> list[Structure]:
    structures = []
    for source in sources:
        try:
            structures.append(structure_of(source, options))
        except ValueError as failure:
            raise ValueError(f"structures[{len(structures)}]: {failure}") from None
    return structures


@overload
def fields(
    structures: Iterable[StructureLike],
    *,
    rotations: ArrayLike | None = None,
    out: None = None,
    **keywords: "Unpack[FieldsKeywords]",
) -> NDArray[np.float32]: ...
@overload
def fields(
    structures: Iterable[StructureLike],
    *,
    rotations: ArrayLike | None = None,
    out: Out,
    **keywords: "Unpack[FieldsKeywords]",
) -> Out: ...
@takes(FieldsKeywords)
def fields(
    structures: Iterable[StructureLike],
    *,
    rotations: ArrayLike | None = None,
    out: Any = None,
    **keywords: "Unpack[FieldsKeywords]",
) -> Any:
    """The distance fields of n structures in Å, as one float32 array of shape (n, *shape).

    With one `guest`, the values are its energies in kJ/mol.
    Each grid spans its structure's cell, or with `size` the same Cartesian box, which repeats a
    smaller cell and crops a larger one. For speed, pass structures that `read` has made.

    Args:
        rotations: a 3 × 3 matrix for each structure. The steps of its box lie along the rows.
        out: a C-contiguous float32 array of NumPy, PyTorch or CuPy, which is filled and returned.
            If it is on a GPU, that GPU does the work, after what is queued on the array's current
            stream. The values are there when the call returns.
    """
    options = options_for("fields", FieldsKeywords, keywords)
    if options.guest_count() > 1:
        raise ValueError("`fields` fills one array, so it takes one `guest`; call it for each")
    quantity = b"energy" if options.guest_count() else b"distance"
    converted = _structures_of(list(many(structures)), options)
    count = len(converted)
    if not (grid_shape := options.grid_shape()):
        raise ValueError("equal grids need a `shape`")
    shape = (count, *grid_shape)
    out = new_arrays(shape, np.float32)[0] if out is None else out
    output = output_in(out)
    if output.shape != shape:
        raise ValueError(f"`out` must have the shape {shape}, not {output.shape}")
    matrices = None if rotations is None else doubles("rotations", rotations, count, 3, 3)

    def work(context: library.Context) -> None:
        addresses = np.array([structure._address for structure in converted], np.uintp)
        library.fill_grids(
            *(context, addresses.ctypes.data, count, options.handle, quantity),
            None if matrices is None else matrices.ctypes.data,
            *(output.address, math.prod(shape), output.memory),
        )

    run(work)
    return out


@takes(DistanceKeywords)
def distance(
    structure: StructureLike, points: ArrayLike, **keywords: "Unpack[DistanceKeywords]"
) -> NDArray[np.float32]:
    """The signed distance in Å from each of some points to the nearest atom's surface.

    `points` are Cartesian, in Å, inside the cell or not. A shape of (..., 3) gives one of (...).
    """
    options = options_for("distance", DistanceKeywords, keywords)
    converted, places = structure_of(structure, options), doubles("points", points)
    if places.shape[-1:] != (3,) and places.shape != (0,):
        raise ValueError(f"`points` must have the shape (..., 3), not {places.shape}")
    found = np.empty(places.shape[:-1] if places.shape[-1] else 0, np.float32)

    def work(context: library.Context) -> None:
        arrays = (places.ctypes.data, found.size, found.ctypes.data)
        library.distances(context, converted._handle, options.handle, *arrays)

    run(work)
    return found
