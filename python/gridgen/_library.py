"""gridgen.h in ctypes. The header documents each function, under the same name with gridgen_."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

from ._messages import exception_for

_PATH = str(Path(__file__).with_name("libgridgen.so.1"))
_releasing_gil, _holding_gil = ctypes.CDLL(_PATH), ctypes.PyDLL(_PATH)
_Error = ctypes.c_char * 2048

READING, GRID = 1, 2  # groups of options
RECORD, LIST, TABLE, TEXT, FLOAT64, INT32, BOOLEAN = range(7)  # kinds of node


class Value(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("units", c_char_p),
        ("kind", c_int),
        ("rank", c_int),
        ("shape", c_size_t * 2),
        ("data", c_void_p),
    ]


class Option(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("key", c_char_p),
        ("argument", c_char_p),
        ("help", c_char_p),
        ("preset", c_char_p),
        ("excludes", c_char_p),
        ("type", c_char_p),
        ("groups", c_uint),
    ]


class Array(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("values", c_void_p), ("count", c_size_t)]


class FrameView(ctypes.Structure):
    _fields_ = [("number", c_size_t), ("line", c_size_t), ("text", c_char_p)]


class Grid(ctypes.Structure):
    _fields_ = [
        ("origin", c_double * 3),
        ("step", c_double * 3 * 3),
        ("shape", c_int32 * 3),
        ("is_periodic", c_int32),
    ]


class GpuMemory(ctypes.Structure):
    _fields_ = [("device", c_int), ("stream", c_void_p)]


Progress = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double)


def _declare(name: str, returns: Any, *takes: Any, is_long: bool = False) -> Callable[..., Any]:
    """Short calls keep the GIL: to get it back from a busy thread takes milliseconds."""
    function = (_releasing_gil if is_long else _holding_gil)[f"gridgen_{name}"]
    function.restype, function.argtypes = returns, takes
    return function


def _declare_fallible(name: str, *takes: Any, is_long: bool = False) -> Callable[..., None]:
    """Wraps a function that returns a status: the wrapper supplies `err`, and raises on failure."""
    function = _declare(name, c_int, *takes, c_char_p, is_long=is_long)

    def call(*arguments: Any) -> None:
        error = _Error()
        if status := function(*arguments, error):
            raise exception_for(status, error.value.decode(errors="replace"))

    return call


class _Owned(c_void_p):
    """A pointer that is freed with its Python object. A new one is NULL, for a call to fill."""

    _free: Callable[..., None]

    def __del__(self) -> None:
        self._free(self)


class Text(_Owned):
    _free = _declare("text_free", None, c_void_p)


class Tree(_Owned):
    _free = _declare("result_free", None, c_void_p)


class OptionValues(_Owned):
    _free = _declare("options_free", None, c_void_p)


class Atoms(_Owned):
    _free = _declare("structure_free", None, c_void_p)


class Frame(_Owned):
    _free = _declare("frame_free", None, c_void_p)


class FrameFile(_Owned):
    _free = _declare("frames_free", None, c_void_p)


class Context(_Owned):
    _free = _declare("context_free", None, c_void_p, is_long=True)


def allocated(pointer: Any) -> Any:
    """Passes a new handle on, or raises if it is NULL, which means that memory ran out."""
    if not pointer:
        raise MemoryError
    return pointer


VERSION: str = _declare("version", c_char_p)().decode()

result_value = _declare("result_value", Value, c_void_p)
result_find = _declare("result_find", c_void_p, c_void_p, c_char_p)
result_next = _declare("result_next", c_void_p, c_void_p, c_void_p)
result_json = _declare_fallible("result_json", c_void_p, POINTER(Text))

option_at = _declare("option_at", POINTER(Option), c_size_t)
options_new = _declare("options_new", OptionValues, c_void_p)
options_set_json = _declare_fallible("options_set_json", OptionValues, c_char_p, c_char_p, c_char_p)
options_number = _declare("options_number", c_double, OptionValues, c_char_p)
options_describe = _declare_fallible(
    "options_describe", OptionValues, c_uint, c_bool, POINTER(Tree)
)

structure_read = _declare_fallible(
    "structure_read", c_char_p, OptionValues, POINTER(Atoms), is_long=True
)
structure_parse = _declare_fallible(
    "structure_parse", c_char_p, c_char_p, OptionValues, POINTER(Atoms), is_long=True
)
structure_new = _declare_fallible(
    "structure_new", c_char_p, POINTER(Array), c_size_t, OptionValues, POINTER(Atoms), is_long=True
)
structure_describe = _declare_fallible("structure_describe", Atoms, POINTER(Tree))
structure_arrays = _declare_fallible("structure_arrays", Atoms, POINTER(Tree))

context_new = _declare("context_new", Context, c_void_p, c_void_p)
context_cancel = _declare("context_cancel", None, Context, c_bool)
devices = _declare_fallible("devices", POINTER(Tree), is_long=True)

frames_open = _declare_fallible(
    "frames_open", c_char_p, c_char_p, OptionValues, POINTER(FrameFile), is_long=True
)
frames_next = _declare_fallible("frames_next", Context, FrameFile, POINTER(Frame), is_long=True)
frame_read = _declare_fallible("frame_read", Frame, OptionValues, POINTER(Atoms), is_long=True)

choose_backend = _declare_fallible(
    "choose_backend", OptionValues, c_void_p, c_void_p, c_size_t, c_void_p, is_long=True
)

# The first three arguments of most calls that compute.
_JOB = (Context, Atoms, OptionValues)
analyse = _declare_fallible("analyse", *_JOB, POINTER(Tree), is_long=True)
columns = _declare_fallible("columns", OptionValues, POINTER(Tree))
distances = _declare_fallible("distances", *_JOB, c_void_p, c_size_t, c_void_p, is_long=True)

grid_for = _declare_fallible("grid_for", Atoms, OptionValues, POINTER(Grid))
check_memory = _declare_fallible("check_memory", c_double)
plan_new = _declare_fallible(
    "plan_new", *_JOB, POINTER(Grid), c_char_p, POINTER(c_void_p), is_long=True
)
plan_describe = _declare("plan_describe", c_void_p, c_void_p)
plan_fill = _declare_fallible(
    "plan_fill", c_void_p, c_int32, c_int32, POINTER(c_void_p), POINTER(GpuMemory), is_long=True
)
plan_free = _declare("plan_free", None, c_void_p, is_long=True)

fill_grids = _declare_fallible(
    "fill_grids",
    *(Context, c_void_p, c_size_t, OptionValues, c_char_p),
    *(c_void_p, c_void_p, c_size_t, POINTER(GpuMemory)),
    is_long=True,
)
screen = _declare_fallible(
    "screen",
    *(Context, POINTER(c_char_p), POINTER(c_void_p), c_size_t, OptionValues, POINTER(Tree)),
    is_long=True,
)
screen_frames = _declare_fallible(
    "screen_frames", Context, POINTER(c_void_p), c_size_t, OptionValues, POINTER(Tree), is_long=True
)
