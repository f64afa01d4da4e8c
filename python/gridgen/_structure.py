"""Structures, from files and arrays."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _ase
from . import _library as library
from ._arrays import doubles
from ._context import run
from ._keywords import AtomKeywords, ReadKeywords
from ._messages import ARRAY_NAMES, warn
from ._options import Options, c_string, options_for, takes
from ._result import Result, copy_of

if TYPE_CHECKING:
    import ase
    from typing_extensions import Unpack

Arrays = Mapping[str, ArrayLike]  # under the library's names

# A file or arrays under this size are read so quickly that Ctrl-C needs no helper thread.
_QUICK_BYTES = 1 << 20

# The keywords that are applied again when a structure is remade from its atoms, as after pickling.
# The others, such as a space group, must apply only once. Only the radii can be changed afterwards.
_RADII = ("radii", "radius")
_LASTING = (*_RADII, "disorder", "solvent")


class Structure:
    """One full cell of atoms with their radii. It never changes, and its arrays are read-only.

    The rules for files apply to arrays too: atoms are wrapped into the cell, duplicates are merged,
    and of a disordered part only the likeliest form blocks space. The keys of `gridgen info --json`
    are attributes.
    """

    _handle: library.Atoms
    _address: int  # the handle's, for lists of many
    _reading: dict[str, str]  # the keywords that made it, as JSON
    _description: Result  # after pickling, the original's, whose warnings name the file's sites
    _warning_count: int  # how many the handle has; an analysis lists those before its own
    _fetched_arrays: dict[str, NDArray[Any]] | None = None

    @takes(AtomKeywords)
    def __init__(
        self,
        cell: ArrayLike,
        positions: ArrayLike,
        numbers: ArrayLike | None = None,
        radii: "ArrayLike | os.PathLike[str] | Mapping[str, float | str] | None" = None,
        occupancies: ArrayLike | None = None,
        *,
        charges: ArrayLike | None = None,
        blocks: ArrayLike | None = None,
        masses: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        name: str = "",
        **keywords: "Unpack[AtomKeywords]",
    ) -> None:
        """Makes a structure from arrays. It needs `numbers` or `radii`.

        Args:
            cell: rows a, b and c in Å; or three lengths, perhaps with three angles in degrees.
            positions: Cartesian rows in Å, inside the cell or not.
            numbers: atomic numbers; 0 for an atom that has only a radius.
            radii: each atom's own in Å, which wins over any table, with NaN for the table's; or one
                for all atoms; or a table, as the keyword `radii` of `read` takes it.
            occupancies: from 0 to 1. They weight an atom's mass, never its size.
            charges: partial charges in e, for the potential and for CO2 and N2.
            blocks, masses, weights: as the attributes, with NaN for what the rules give. An atom
                whose `blocks` is stated is exempt from the rules on disorder.
        """
        options: dict[str, Any] = dict(keywords)
        arrays: dict[str, Any] = {
            "cell": doubles("cell", cell),
            "position": doubles("positions", positions, None, 3),
            "number": numbers,
            "radius": radii,
            "occupancy": occupancies,
            "charge": charges,
            "blocks": blocks,
            "mass": masses,
            "weight": weights,
        }
        if arrays["cell"].shape in ((3,), (6,)):
            options["cell"] = arrays.pop("cell")
        if isinstance(radii, str | os.PathLike | Mapping):
            options["radii"] = arrays.pop("radius")
        elif radii is not None and doubles("radii", radii).ndim == 0:
            arrays["radius"] = np.full(len(arrays["position"]), radii)
        given = {key: values for key, values in arrays.items() if values is not None}
        self._make(name, given, options_for("Structure", ReadKeywords, options))
        warn(self.name, self.warnings)

    def _load(self, maker: Callable[..., None], *source: Any, options: Options) -> "Structure":
        self._handle, self._reading = library.Atoms(), options.reading
        maker(*source, options.handle, self._handle)
        self._address = self._handle.value or 0
        tree = library.Tree()
        library.structure_describe(self._handle, tree)
        self._description = copy_of(tree)
        self._warning_count = len(self._description.warnings)
        return self

    def _make(self, name: str, arrays: Arrays, options: Options) -> "Structure":
        shapes = {"cell": (3, 3), "position": (None, 3), "frac": (None, 3), "label": (None, None)}
        checked = {
            key.encode(): doubles(ARRAY_NAMES.get(key, key), values, *shapes.get(key, (None,)))
            for key, values in arrays.items()
        }

        def load(_: object = None) -> Structure:
            rows = [library.Array(key, a.ctypes.data, a.size) for key, a in checked.items()]
            source = (c_string(name), (library.Array * len(rows))(*rows), len(rows))
            return self._load(library.structure_new, *source, options=options)

        is_quick = sum(array.nbytes for array in checked.values()) < _QUICK_BYTES
        return load() if is_quick else run(load)

    # Not functools.cached_property: before Python 3.12 it has a lock, which a fork may leave held.
    @property
    def _arrays(self) -> dict[str, NDArray[Any]]:
        if self._fetched_arrays is None:
            tree = library.Tree()
            library.structure_arrays(self._handle, tree)
            arrays = dict(copy_of(tree))
            for array in arrays.values():
                array.flags.writeable = False
            self._fetched_arrays = arrays
        return self._fetched_arrays

    def _stated(self) -> dict[str, NDArray[Any]]:
        """The arrays that make this structure again: without what the rules and tables give."""
        arrays = {
            key: self._arrays.get(f"own_{key}", values)
            for key, values in self._arrays.items()
            if key != "position" and not key.startswith("own_")
        }
        return {key: values for key, values in arrays.items() if not np.isnan(values).all()}

    def __getstate__(self) -> dict[str, Any]:
        return {"arrays": self._stated(), "reading": self._reading, "about": self._description}

    def __setstate__(self, state: dict[str, Any]) -> None:
        made = from_arrays(state["about"].name, state["arrays"], {}, earlier=state["reading"])
        vars(self).update(vars(made), _description=state["about"])

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self._description:
            return self._description[name]
        raise AttributeError(f"a Structure has no {name!r}", name=name, obj=self)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"a Structure never changes; make another with that {name!r}")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._description]

    def __len__(self) -> int:
        return int(self._description.atoms)

    def __repr__(self) -> str:
        edges = " × ".join(f"{self._description.cell[axis]:.5g}" for axis in "abc")
        return f"<Structure {self.name!r}: {self.formula}, {edges} Å>"

    @property
    def name(self) -> str:
        """The one given, or else the file's."""
        return str(self._description.name)

    @property
    def formula(self) -> str:
        """The atoms of the cell in Hill order. Each counts as one, whatever its occupancy."""
        return str(self._description.formula)

    @property
    def volume(self) -> float:
        """Of the cell, in Å³."""
        return float(self._description.volume)

    @property
    def density(self) -> float:
        """In g/cm³; NaN if no atom has a mass."""
        return float(self._description.density)

    @property
    def cell(self) -> NDArray[np.float64]:
        """Rows a, b and c, in Å."""
        return self._arrays["cell"]

    @property
    def positions(self) -> NDArray[np.float64]:
        """Cartesian rows in Å, wrapped into the cell."""
        return self._arrays["position"]

    @property
    def frac(self) -> NDArray[np.float64]:
        """The same as fractions of a, b and c."""
        return self._arrays["frac"]

    @property
    def numbers(self) -> NDArray[np.int32]:
        """Atomic numbers; 0 for an atom that has only a radius."""
        return self._arrays["number"]

    @property
    def radii(self) -> NDArray[np.float64]:
        """In Å: each atom's own, or else its element's."""
        return self._arrays["radius"]

    @property
    def occupancies(self) -> NDArray[np.float64]:
        """From 0 to 1."""
        return self._arrays["occupancy"]

    @property
    def charges(self) -> NDArray[np.float64] | None:
        """In e, at full occupancy; NaN where an atom lacks one, and None if all do or are 0."""
        return self._arrays.get("charge")

    @property
    def blocks(self) -> NDArray[np.bool_]:
        """Whether each atom takes up space. The lesser forms of a disordered part do not."""
        return self._arrays["blocks"]

    @property
    def masses(self) -> NDArray[np.float64]:
        """What each atom adds to the cell in g/mol, with its isotope and occupancy."""
        return self._arrays["mass"]

    @property
    def weights(self) -> NDArray[np.float64]:
        """Each atom's factor in energies, with the sites that it stands for; 0 unless it blocks."""
        return self._arrays["weight"]

    def to_ase(self) -> "ase.Atoms":
        """Every atom, as a periodic `ase.Atoms` that gives gridgen the same results.

        `atoms[structure.blocks]` is the likeliest form of a disordered crystal. Labels are where
        ASE's CIF reader puts them: `atoms.info["_atom_site_label"]`, indexed by the array
        "spacegroup_kinds".
        """
        lasting = {key: self._reading[key] for key in _LASTING if key in self._reading}
        return _ase.atoms_from(self.name, self._stated(), lasting)


def from_arrays(
    name: str, arrays: Arrays, reading: Mapping[str, str], earlier: Mapping[str, str]
) -> Structure:
    """`earlier` has the keywords that these atoms have already been through."""
    changed = dict(reading.items() - earlier.items())
    for key in changed.keys() & earlier.keys() - set(_RADII):
        value = earlier[key].replace('"', "'")
        raise ValueError(f"{name}: it was made with {key}={value}; make it anew to change that")
    options = Options({key: earlier[key] for key in _LASTING if key in earlier} | changed)
    structure = Structure.__new__(Structure)._make(name, arrays, options)
    structure._reading = {**earlier, **changed}
    return structure


def from_json(name: str, text: str, reading: Mapping[str, str]) -> Structure:
    options = Options({**reading, "format": '"json"'})
    source = (text.encode(), c_string(name))
    structure = Structure.__new__(Structure)._load(
        library.structure_parse, *source, options=options
    )
    structure._reading = dict(reading)
    return structure


def from_file(path: "str | bytes | os.PathLike[Any]", options: Options) -> Structure:
    name, structure = c_string(path), Structure.__new__(Structure)

    def load(_: object = None) -> Structure:
        return structure._load(library.structure_read, name, options=options)

    is_plain = os.path.isfile(name) and not name.lower().endswith(b".gz")
    return load() if is_plain and os.path.getsize(name) < _QUICK_BYTES else run(load)


def from_frame(frame: library.Frame, options: Options) -> Structure:
    return Structure.__new__(Structure)._load(library.frame_read, frame, options=options)
