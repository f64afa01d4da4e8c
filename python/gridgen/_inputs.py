"""Turning paths and other packages' objects into structures."""

import json
import math
import numbers
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol, Union

from . import _ase
from ._keywords import ReadKeywords
from ._messages import warn
from ._options import Options, options_for, takes
from ._structure import Structure, from_arrays, from_file, from_json

if TYPE_CHECKING:
    from typing_extensions import Unpack


class AseAtoms(Protocol):
    def get_atomic_numbers(self) -> Any: ...


class PymatgenStructure(Protocol):
    @property
    def species_and_occu(self) -> Any: ...


StructureLike = Union[str, "os.PathLike[str]", Structure, AseAtoms, PymatgenStructure]
"""A path, a `Structure`, an `ase.Atoms` or a pymatgen `Structure`."""


def is_path(source: object) -> bool:
    return isinstance(source, str | bytes | os.PathLike)


def _is_ase(source: object) -> bool:
    return isinstance(source, getattr(sys.modules.get("ase"), "Atoms", ()))


def _is_pymatgen(source: object) -> bool:
    module = sys.modules.get("pymatgen.core.structure")
    return isinstance(source, getattr(module, "SiteCollection", ()))


def _pymatgen_json(source: Any) -> str:
    """The parts of `as_dict()` that the library reads. That method itself is slow, and its result
    may hold objects that JSON cannot."""

    def element(species: Any) -> str:
        return str(getattr(getattr(species, "element", species), "name", species.symbol))  # D too

    def charge(site: Any) -> float | str | None:
        value = next((site.properties[key] for key in _ase.CHARGES if key in site.properties), None)
        is_number = isinstance(value, numbers.Real) and math.isfinite(value)
        return value if value is None else float(value) if is_number else str(value)

    sites = [
        {
            "species": [
                {"element": element(s), "occu": share} for s, share in site.species.items()
            ],
            "xyz": site.coords.tolist(),
            "label": getattr(site, "label", None),
            "properties": {"charge": charge(site)},
        }
        for site in source
    ]
    document: dict[str, Any] = {"sites": sites}
    if hasattr(source, "lattice"):
        periodic = [bool(flag) for flag in source.lattice.pbc]
        document["lattice"] = {"matrix": source.lattice.matrix.tolist(), "pbc": periodic}
    return json.dumps(document, default=float)


def _check_labels(structure: Structure, options: Options) -> None:
    """Refuses to change radii by label or type, which became the atoms' own when they were read."""
    for key, text in options.reading.items() - structure._reading.items():
        values = (text, structure._reading.get(key, text))
        if any(Options({key: value}).has_label_radii() for value in values):
            raise ValueError(
                f"{structure.name}: radii by label apply only when a structure is made; "
                f"give `{key}` to `read`, or pass the path"
            )


def convert(source: Any, options: Options) -> Structure:
    """`source` under the options for reading. Its warnings are left to the caller."""
    if isinstance(source, Structure):
        if options.reading.items() <= source._reading.items():
            return source
        _check_labels(source, options)
        return from_arrays(source.name, source._stated(), options.reading, source._reading)
    if is_path(source):
        return from_file(source, options)
    if _is_ase(source):
        name, arrays, earlier = _ase.contents_of(source)
        return from_arrays(name, arrays, options.reading, earlier)
    if _is_pymatgen(source):
        return from_json("structure", _pymatgen_json(source), options.reading)
    raise TypeError(
        "a structure must be a path, a gridgen.Structure, an ase.Atoms or a pymatgen Structure, "
        f"not {type(source).__name__}"
    )


def structure_of(source: Any, options: Options) -> Structure:
    """The same, with the warnings of a structure that is new."""
    structure = convert(source, options)
    if structure is not source:
        warn(structure.name, structure.warnings)
    return structure


def many(sources: Any) -> Iterable[Any]:
    """One structure counts as a list of one, since paths and atoms can be iterated too."""
    is_one = not isinstance(sources, Iterable) or is_path(sources)
    return [sources] if is_one or _is_ase(sources) or _is_pymatgen(sources) else sources


@takes(ReadKeywords)
def read(path: StructureLike, **keywords: "Unpack[ReadKeywords]") -> Structure:
    """Reads a structure file, in any format that the `gridgen` command reads.

    It also converts an object of ASE or pymatgen, which saves time if that is used often.
    """
    return structure_of(path, options_for("read", ReadKeywords, keywords))
