"""The library's failures and warnings, as Python's and in Python's words."""

import errno
import re
import sys
import warnings
from collections.abc import Callable, Iterable

# What Python calls the library's arrays of atoms, where that differs.
ARRAY_NAMES = {
    "position": "positions",
    "number": "numbers",
    "radius": "radii",
    "occupancy": "occupancies",
    "mass": "masses",
    "weight": "weights",
    "charge": "charges",
}

# By gridgen_status. Any other is a RuntimeError.
_EXCEPTIONS: dict[int, Callable[[str], Exception]] = {
    1: ValueError,
    2: lambda message: FileNotFoundError(errno.ENOENT, message),
    3: MemoryError,
    4: OSError,
}


class GridgenWarning(UserWarning):
    """Something about a structure that may change its results, such as disorder or guests."""


def in_python_terms(message: str) -> str:
    """Spells `solvent=keep` as solvent='keep', and so on."""
    message = re.sub(r"`(\w+)=([^`]*)`", r"\1='\2'", message)
    message = re.sub(r'the array "(\w+)"', lambda m: f"`{ARRAY_NAMES.get(m[1], m[1])}`", message)
    return message.replace("`gridgen devices`", "gridgen.devices()")


def exception_for(status: int, message: str) -> Exception:
    return _EXCEPTIONS.get(status, RuntimeError)(in_python_terms(message))


def warn(name: str, messages: Iterable[str]) -> None:
    """Warns about the structure `name`, at the line that called this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(f"{name}: {message}", GridgenWarning, stacklevel=level)
