"""The library's trees of results, as Python objects. Their names all come from the library."""

import ctypes
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, overload

import numpy as np

from . import _library as library
from ._messages import in_python_terms

# For each kind of number: its type in C, as ctypes and NumPy name it, and in a result's arrays.
_NUMBERS: dict[int, tuple[Any, Any, Any]] = {
    library.FLOAT64: (ctypes.c_double, np.float64, np.float64),
    library.INT32: (ctypes.c_int32, np.int32, np.int32),
    library.BOOLEAN: (ctypes.c_int32, np.int32, np.bool_),
}
_UNIT_SYMBOLS = {"angstrom": "Å", "^2": "²", "^3": "³", " degree": "°"}


class _Named:
    """Values under names, which are also attributes."""

    def __init__(self, values: dict[str, Any], units: dict[str, str]) -> None:
        self._values = values
        self.units = units
        """The units of the values that have any, in ASCII."""

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self._values:
            return self._values[name]
        raise AttributeError(f"this result has no {name!r}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._values]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Named) and bool(_plain(self) == _plain(other))


class Result(_Named, Mapping[str, Any]):
    """Named values, under the keys of the command's --json. Each key is also an attribute.

    Lists of numbers are NumPy arrays, and a number that does not apply is NaN. `units` is a dict
    of the values' units, in ASCII.
    """

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def to_dict(self) -> dict[str, Any]:
        """The same as --json gives: plain dicts, lists and numbers, with None for NaN."""
        return {name: _plain(value) for name, value in self._values.items()}

    def __repr__(self) -> str:
        lines = (f"{name}={_shown(self[name], self.units.get(name))}," for name in self)
        return f"{type(self).__name__}({_indented(lines)})"


class Table(_Named, Sequence[Result]):
    """Rows with the same names. `table[0].lcd` is one row's value, and `table.lcd` the column.

    A column is an array, or a list of arrays where they differ in length.
    """

    @overload
    def __getitem__(self, row: int) -> Result: ...
    @overload
    def __getitem__(self, row: slice) -> "Table": ...
    def __getitem__(self, row: int | slice) -> "Result | Table":
        if isinstance(row, slice):
            return Table({name: column[row] for name, column in self._values.items()}, self.units)
        cells = {
            name: column.item(row) if getattr(column, "ndim", None) == 1 else column[row]
            for name, column in self._values.items()
        }
        return Result(cells, self.units)

    def __len__(self) -> int:
        return len(next(iter(self._values.values()), ()))

    def __repr__(self) -> str:
        return f"<Table of {len(self)} × ({', '.join(self._values)})>"


def _plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | Table):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def unit_symbols(units: str | None) -> str:
    """Units as they are written after a number, such as " Å²" for "angstrom^2"."""
    text = f" {units}" if units else ""
    for word, sign in _UNIT_SYMBOLS.items():
        text = text.replace(word, sign)
    return text


def _indented(lines: Iterator[str]) -> str:
    return "".join(f"\n{line}" for line in lines).replace("\n", "\n    ") + "\n"


def _shown(value: Any, units: str | None = None) -> str:
    if isinstance(value, float):
        return f"{value:.6g}{unit_symbols(units)}"
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.size <= 6:
        return f"[{', '.join(map(_shown, value.tolist()))}]{unit_symbols(units)}"
    if isinstance(value, np.ndarray):
        return f"<array of {' × '.join(map(str, value.shape))}>{unit_symbols(units)}"
    if isinstance(value, list) and value and isinstance(value[0], Result):
        return f"[{_indented(f'{item!r},' for item in value)}]"
    return repr(value)


def _copy(node: Any, value: library.Value) -> Any:
    kind = value.kind
    if kind in _NUMBERS:
        in_c, in_memory, in_array = _NUMBERS[kind]
        if value.rank == 0:
            number = in_c.from_address(value.data).value
            return bool(number) if in_array is np.bool_ else number
        shape = value.shape[: value.rank]
        data = ctypes.string_at(value.data, math.prod(shape) * ctypes.sizeof(in_c))
        return np.ndarray(shape, in_memory, data).astype(in_array)
    if kind == library.TEXT:
        return ctypes.string_at(value.data).decode()

    names, children, units, child = [], [], {}, None
    while child := library.result_next(node, child):
        about = library.result_value(child)
        names.append(about.name.decode())
        children.append(_copy(child, about))
        if about.units:
            units[names[-1]] = about.units.decode()
    if kind == library.LIST:
        return children
    values = dict(zip(names, children, strict=True))
    if "warnings" in values:
        values["warnings"] = [in_python_terms(message) for message in values["warnings"]]
    return (Table if kind == library.TABLE else Result)(values, units)


def copy_of(tree: Any, path: str = "") -> Any:
    """The node at `path` with all below it. A missing one gives an empty Result."""
    node = library.result_find(tree, path.encode())
    return _copy(node, library.result_value(node))


def json_of(node: Any) -> str:
    text = library.Text()
    library.result_json(node, text)
    return ctypes.string_at(text).decode()


def devices() -> Result:
    """The processors and GPUs that can be used, as `gridgen devices --json` gives them.

    `devices().cuda.devices` lists the GPUs. Asking starts CUDA, so workers that are forked later
    compute on the CPU.
    """
    tree = library.Tree()
    library.devices(tree)
    found: Result = copy_of(tree)
    return found
