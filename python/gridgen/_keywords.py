"""The keywords that each function takes. `make generated` writes them from the table of options."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from numpy.typing import NDArray

# begin generated: keywords


class AtomKeywords(TypedDict, total=False):
    radius: str | Mapping[str, float] | None
    space_group: str | int | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None


class ReadKeywords(TypedDict, total=False):
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    block: str | int | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None


class FramesKeywords(TypedDict, total=False):
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None


class DistanceKeywords(TypedDict, total=False):
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    block: str | int | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None
    backend: str | None
    device: int | None
    threads: int | None


class FieldKeywords(TypedDict, total=False):
    spacing: float | None
    shape: int | Sequence[int] | NDArray[Any] | None
    cells: int | Sequence[int] | NDArray[Any] | None
    size: float | Sequence[float] | NDArray[Any] | None
    origin: float | Sequence[float] | NDArray[Any] | None
    nearest: bool | None
    potential: bool | None
    kernel: str | None
    probe: float | Sequence[float] | NDArray[Any] | None
    labels: bool | None
    guest: str | Sequence[str] | None
    temperature: float | None
    force_field: str | PathLike[str] | Mapping[str, Sequence[float]] | None
    cutoff: float | None
    shifted: bool | None
    tail: bool | None
    no_charges: bool | None
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    block: str | int | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None
    backend: str | None
    device: int | None
    threads: int | None


class FieldsKeywords(TypedDict, total=False):
    shape: int | Sequence[int] | NDArray[Any] | None
    cells: int | Sequence[int] | NDArray[Any] | None
    size: float | Sequence[float] | NDArray[Any] | None
    origin: float | Sequence[float] | NDArray[Any] | None
    kernel: str | None
    guest: str | Sequence[str] | None
    temperature: float | None
    force_field: str | PathLike[str] | Mapping[str, Sequence[float]] | None
    cutoff: float | None
    shifted: bool | None
    tail: bool | None
    no_charges: bool | None
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    block: str | int | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None
    backend: str | None
    device: int | None
    threads: int | None


class EnergyKeywords(TypedDict, total=False):
    spacing: float | None
    shape: int | Sequence[int] | NDArray[Any] | None
    cells: int | Sequence[int] | NDArray[Any] | None
    size: float | Sequence[float] | NDArray[Any] | None
    origin: float | Sequence[float] | NDArray[Any] | None
    kernel: str | None
    guest: str | Sequence[str] | None
    temperature: float | None
    force_field: str | PathLike[str] | Mapping[str, Sequence[float]] | None
    cutoff: float | None
    shifted: bool | None
    tail: bool | None
    no_charges: bool | None
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    block: str | int | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None
    backend: str | None
    device: int | None
    threads: int | None


class PotentialKeywords(TypedDict, total=False):
    spacing: float | None
    shape: int | Sequence[int] | NDArray[Any] | None
    cells: int | Sequence[int] | NDArray[Any] | None
    size: float | Sequence[float] | NDArray[Any] | None
    origin: float | Sequence[float] | NDArray[Any] | None
    kernel: str | None
    force_field: str | PathLike[str] | Mapping[str, Sequence[float]] | None
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    block: str | int | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None
    backend: str | None
    device: int | None
    threads: int | None


class PoresKeywords(TypedDict, total=False):
    probe: float | Sequence[float] | NDArray[Any] | None
    graph: bool | None
    distribution: bool | None
    blocking: bool | None
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    block: str | int | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None
    backend: str | None
    device: int | None
    threads: int | None


class AdsorptionKeywords(TypedDict, total=False):
    blocking: bool | None
    guest: str | Sequence[str] | None
    temperature: float | None
    force_field: str | PathLike[str] | Mapping[str, Sequence[float]] | None
    cutoff: float | None
    shifted: bool | None
    tail: bool | None
    no_charges: bool | None
    access_limit: float | str | None
    barrier: bool | None
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    block: str | int | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None
    backend: str | None
    device: int | None
    threads: int | None


class ScreenKeywords(TypedDict, total=False):
    pores: bool | None
    probe: float | Sequence[float] | NDArray[Any] | None
    graph: bool | None
    distribution: bool | None
    blocking: bool | None
    guest: str | Sequence[str] | None
    temperature: float | None
    force_field: str | PathLike[str] | Mapping[str, Sequence[float]] | None
    cutoff: float | None
    shifted: bool | None
    tail: bool | None
    no_charges: bool | None
    access_limit: float | str | None
    barrier: bool | None
    guest_blocking: bool | None
    radii: str | PathLike[str] | Mapping[str, float | str] | None
    radius: str | Mapping[str, float] | None
    format: str | None
    block: str | int | None
    space_group: str | int | None
    cell: Sequence[float] | NDArray[Any] | None
    types: str | Sequence[str] | None
    min_occupancy: float | None
    disorder: str | None
    solvent: str | None
    backend: str | None
    device: int | None
    threads: int | None


# end generated
