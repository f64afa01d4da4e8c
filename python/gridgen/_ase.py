"""To and from `ase.Atoms`.

What ASE has no place for goes into arrays named gridgen_*, and the keywords into info["gridgen"].
ASE fills such arrays with 0 for an atom that is added later, and keeps them for one whose element
is changed. So one more array records each atom's element, to tell which values still hold.

Labels travel as ASE's CIF reader leaves them with `store_tags=True`: a list for the sites in
info["_atom_site_label"], and each atom's index into it in the array "spacegroup_kinds".
"""

import contextlib
import json
import re
import zlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import doubles

if TYPE_CHECKING:
    import ase

_PREFIX = "gridgen_"
_MARKS = "gridgen_element"  # the atomic number plus 1, so that 0 marks an atom that was added
_LABEL_HASHES = "gridgen_label_hash"  # tells whether an atom's index still leads to its own label
_KINDS, _LABELS, _SYMBOLS = "spacegroup_kinds", "_atom_site_label", "_atom_site_type_symbol"
_LABEL_BYTES = 40  # the most that the library keeps
_OCCUPANCIES = ("occupancy", "occupancies", "occ")  # as ASE's readers and extended XYZ name them
CHARGES = ("charge", "charges", "partial_charge", "partial_charges", "q", "initial_charges")


def _label_hash(label: bytes) -> int:
    """Never 0, and within the 32-bit integers of ASE's files."""
    return zlib.crc32(label) >> 1 | 1


def _add_labels(atoms: "ase.Atoms", label_bytes: NDArray[Any]) -> None:
    """`label_bytes` has a row for each atom, filled up with 0. "?" is a CIF's word for no label."""
    labels = [row.tobytes().rstrip(b"\0") or b"?" for row in label_bytes.astype(np.uint8)]
    sites: dict[tuple[bytes, str], int] = {}
    kinds = [sites.setdefault(site, len(sites)) for site in zip(labels, atoms.symbols, strict=True)]
    atoms.info[_LABELS] = [label.decode(errors="replace") for label, _ in sites]
    atoms.info[_SYMBOLS] = [symbol for _, symbol in sites]
    atoms.arrays[_KINDS] = np.array(kinds)
    hashes = [_label_hash(label.encode()[:_LABEL_BYTES]) for label in atoms.info[_LABELS]]
    atoms.arrays[_LABEL_HASHES] = np.array(hashes)[kinds]


def atoms_from(
    name: str, arrays: Mapping[str, NDArray[Any]], reading: Mapping[str, str]
) -> "ase.Atoms":
    import ase

    rest = {key: values for key, values in arrays.items() if key != "label"}
    cell, frac, numbers = rest.pop("cell"), rest.pop("frac"), rest.pop("number")
    if (rest["occupancy"] == 1).all():
        del rest["occupancy"]
    keywords = {key: json.loads(text) for key, text in reading.items()}
    info = {"name": name, "gridgen": keywords} if keywords else {"name": name}
    atoms = ase.Atoms(numbers=numbers, scaled_positions=frac, cell=cell, pbc=True, info=info)
    if "charge" in rest:
        atoms.set_initial_charges(rest.pop("charge"))
    for key, values in rest.items():
        atoms.arrays[key if key == "occupancy" else _PREFIX + key] = values.copy()
        atoms.arrays[_MARKS] = numbers + 1
    if "label" in arrays:
        _add_labels(atoms, arrays["label"])
    return atoms


def _atomic_number(symbol: str) -> int:
    """-1, which the library refuses, for what is no element."""
    from ase.data import atomic_numbers

    return int(atomic_numbers.get("H" if symbol == "D" else symbol, -1))


def _labels_of(atoms: Any) -> dict[str, Any]:
    """An atom has its site's label only while it is of that site's element. One that was added to
    what `atoms_from` made has none, since its index is not into this list of labels."""
    if _KINDS not in atoms.arrays or _LABELS not in atoms.info:
        return {}
    labels = np.atleast_1d(atoms.info[_LABELS])
    symbols = np.atleast_1d(atoms.info.get(_SYMBOLS, labels))
    label_of_site = {}
    for kind, (label, symbol) in enumerate(zip(labels, symbols, strict=False)):
        element = re.search(r"[A-Z][a-z]?", str(symbol))  # as ASE's reader finds it
        if element and str(label) not in ("?", "."):
            label_of_site[kind, _atomic_number(element[0])] = str(label).encode()[:_LABEL_BYTES]
    sites = zip(atoms.arrays[_KINDS].tolist(), atoms.numbers.tolist(), strict=True)
    found = np.array([label_of_site.get(site, b"") for site in sites], np.bytes_)
    if _LABEL_HASHES in atoms.arrays:
        found[atoms.arrays[_LABEL_HASHES] != list(map(_label_hash, found.tolist()))] = b""
    label_bytes = found.view(np.uint8).reshape(len(found), found.itemsize)
    return {"label": label_bytes} if label_bytes.any() else {}


def _by_number(shares: Mapping[str, Any]) -> dict[int, float]:
    """ASE passes a CIF's "?" and "." on as text."""
    return {
        _atomic_number(symbol): np.nan if share in ("?", ".") else share
        for symbol, share in shares.items()
    }


def _with_shared_sites(atoms: Any, arrays: dict[str, Any]) -> dict[str, Any]:
    """ASE's CIF reader keeps one atom of a site, and each element's share of that kind of site.
    The other elements go after all the atoms, so that these keep their indices."""
    shares_by_kind = {
        int(kind): _by_number(shares)
        for kind, shares in atoms.info["occupancy"].items()
        if isinstance(shares, Mapping) and list(shares.values()) != [1]
    }
    if not shares_by_kind:
        return arrays
    if _KINDS not in atoms.arrays:
        raise ValueError(
            "the partial occupancies in info['occupancy'] need the array 'spacegroup_kinds'; "
            "add that, or an array 'occupancy'"
        )
    numbers, occupancies = atoms.numbers.tolist(), [1.0] * len(atoms)
    sites = list(range(len(atoms)))
    for site, kind in enumerate(atoms.arrays[_KINDS].tolist()):
        shares = shares_by_kind.get(kind, {})
        if numbers[site] in shares:  # else it was added later, and given kind 0
            occupancies[site] = shares[numbers[site]]
            others = [number for number in shares if number != numbers[site]]
            sites += [site] * len(others)
            numbers += others
            occupancies += [shares[number] for number in others]
    per_site = {key: values[sites] for key, values in arrays.items()}
    if "label" in per_site:
        per_site["label"][len(atoms) :] = 0  # it names the element that ASE kept
    return per_site | {"number": numbers, "occupancy": occupancies}


def _charges_of(atoms: Any) -> dict[str, Any]:
    """The first that fit the atoms and are not all 0: a calculator's, an array's, or those among
    a CIF's tags. Nothing is computed, and nothing here keeps the atoms from being read."""
    results = getattr(atoms.calc, "results", {})
    places = [(results.get("charges"), ...)] + [(atoms.arrays.get(key), ...) for key in CHARGES]
    if _KINDS in atoms.arrays:
        for tag in ("_atom_site_charge", "_atom_type_partial_charge"):
            places.append((atoms.info.get(tag), atoms.arrays[_KINDS]))
    for values, sites in places:
        with contextlib.suppress(TypeError, ValueError, IndexError):
            charges = np.asarray(values, np.float64)[sites]
            if charges.shape == (len(atoms),) and charges.any():
                return {"charge": charges}
    return {}


def contents_of(atoms: Any) -> tuple[str, dict[str, Any], dict[str, str]]:
    """The name, the arrays under the library's names, and the keywords that came with them."""
    stated = {
        key[len(_PREFIX) :]: atoms.arrays[key]
        for key in atoms.arrays
        if key.startswith(_PREFIX) and key not in (_MARKS, _LABEL_HASHES)
    }
    for key in atoms.arrays.keys() & _OCCUPANCIES:
        stated["occupancy"] = doubles(key, atoms.arrays[key], None)
    if _MARKS in atoms.arrays:
        marks = atoms.arrays[_MARKS]
        for key, values in stated.items():
            holds = marks > 0 if key == "occupancy" else marks == atoms.numbers + 1
            stated[key] = np.where(holds, values, np.nan)

    arrays = {"position": atoms.positions, "number": atoms.numbers, **stated}
    arrays |= _charges_of(atoms) | _labels_of(atoms)
    if "occupancy" not in arrays and isinstance(atoms.info.get("occupancy"), Mapping):
        arrays = _with_shared_sites(atoms, arrays)
    arrays |= {"cell": atoms.cell.array, "periodic": atoms.pbc}
    reading = {key: json.dumps(value) for key, value in atoms.info.get("gridgen", {}).items()}
    return str(atoms.info.get("name", "")), arrays, reading
