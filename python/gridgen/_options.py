"""Keywords, as the library's options. The library knows their defaults, and checks their values."""

import difflib
import inspect
import itertools
import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from . import _library as library
from ._messages import in_python_terms
from ._result import copy_of, json_of

Function = TypeVar("Function", bound=Callable[..., Any])

_ROWS: dict[str, library.Option] = {
    row.contents.name.decode(): row.contents
    for row in itertools.takewhile(bool, map(library.option_at, itertools.count()))
}


class Options:
    """The library's options. `given` has the values that are not defaults, each as JSON text."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.handle = library.allocated(library.options_new(None))
        for name, text in given.items():
            library.options_set_json(self.handle, name.encode(), os.fsencode(text), None)
        self.given = dict(given)
        self.reading = {name: given[name] for name in given if _ROWS[name].groups & library.READING}
        """Those of the values that apply when a structure is made."""

    def _describe(self, group: int) -> library.Tree:
        tree = library.Tree()
        library.options_describe(self.handle, group, False, tree)
        return tree

    def grid_shape(self) -> tuple[int, ...]:
        """Empty unless `shape` is given."""
        return tuple(map(int, copy_of(self._describe(library.GRID), "grid/shape")))

    def has_label_radii(self) -> bool:
        return bool(library.options_number(self.handle, b"radius"))

    def is_on(self, switch: str) -> bool:
        return bool(library.options_number(self.handle, switch.encode()) == 1)

    def guest_count(self) -> int:
        return int(library.options_number(self.handle, b"guest"))

    def listed_radii(self) -> str:
        """The radii as a JSON object that lists them, so that their file is no longer needed."""
        tree = self._describe(library.READING)
        return json_of(library.result_find(tree, b"radii"))


def _for_json(value: Any) -> Any:
    """JSON has no NaN, so that goes as text, for the library to refuse."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, os.PathLike | bytes | str):
        return os.fsdecode(c_string(value))
    if isinstance(value, Mapping):
        return {key: _for_json(item) for key, item in value.items()}
    return [_for_json(item) for item in value] if isinstance(value, Iterable) else value


def c_string(text: "str | bytes | os.PathLike[Any]") -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a NUL character")
    return encoded


def options_for(function: str, allowed: type, keywords: Mapping[str, Any], **own: Any) -> Options:
    """`allowed` is the function's class in _keywords.py, and `own` has the function's defaults.
    A value of None counts as not given."""
    given = {name: json.dumps(value) for name, value in own.items()}
    for name, value in keywords.items():
        if name not in allowed.__annotations__:
            near = difflib.get_close_matches(name, allowed.__annotations__, 1)
            hint = f"; did you mean {near[0]!r}?" if near and name not in _ROWS else ""
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}{hint}")
        try:
            if value is not None:
                given[name] = json.dumps(_for_json(value), ensure_ascii=False)
        except TypeError:
            raise TypeError(f"`{name}` takes {_ROWS[name].type.decode()}, not {value!r}") from None
    if "radii" in given:  # a structure remembers them, and may outlive their file
        given["radii"] = Options({"radii": given["radii"]}).listed_radii()
    return Options(given)


def takes(allowed: type) -> Callable[[Function], Function]:
    """Lists the keywords, with the library's help for each, at the end of a docstring."""

    def document(function: Function) -> Function:
        lines = [inspect.cleandoc(function.__doc__ or ""), "", "Keywords:"]
        for name in allowed.__annotations__:
            row = _ROWS[name]
            default = f" (default: {row.preset.decode()})" if row.preset else ""
            lines.append(f"    {name}: {in_python_terms(row.help.decode())}{default}")
        function.__doc__ = "\n".join(lines)
        return function

    return document
