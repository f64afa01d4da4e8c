"""The structures of a trajectory, one after another."""

import ctypes
import operator
import os
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import _library as library
from ._context import run
from ._keywords import FramesKeywords
from ._messages import warn
from ._options import Options, c_string, options_for, takes
from ._structure import Structure, from_frame

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Frames(Iterator[Structure]):
    """What `frames` returns. After a damaged frame's ValueError, it goes on with the next."""

    def __init__(self, path: "str | os.PathLike[str]", which: str, options: Options) -> None:
        self._path, self._options = path, options
        self._lock = threading.Lock()  # after Ctrl-C, a call may still be at work on the file
        file, name, text = library.FrameFile(), c_string(path), c_string(which)
        run(lambda _: library.frames_open(name, text, options.handle, file))
        self._file: library.FrameFile | None = file
        self._is_backwards = which.count(":") == 2 and "-" in which.split(":")[2]
        self._held: list[library.Frame] = []  # for a negative step; the library goes forwards

    def _find(self, context: library.Context) -> "library.Frame | None":
        frame = library.Frame()
        if self._file:
            library.frames_next(context, self._file, frame)
        if not frame:
            self._file = None
        return frame or None

    def _next_unread(self, context: library.Context) -> "library.Frame | None":
        with self._lock:
            if not self._is_backwards:
                return self._find(context)
            while frame := self._find(context):
                self._held.append(frame)
            return self._held.pop() if self._held else None

    def _take_unread(self, most: int, most_bytes: int) -> list[library.Frame]:
        """The next frames, not yet parsed, for `screen`'s workers. Empty only at the end."""

        def take(context: library.Context) -> list[library.Frame]:
            taken: list[library.Frame] = []
            size = 0
            while len(taken) < most and size < most_bytes and (frame := self._next_unread(context)):
                taken.append(frame)
                size += len(ctypes.cast(frame, ctypes.POINTER(library.FrameView)).contents.text)
            return taken

        return run(take)

    def __next__(self) -> Structure:
        def read(context: library.Context) -> Structure | None:
            frame = self._next_unread(context)
            return from_frame(frame, self._options) if frame else None

        structure = run(read)
        if structure is None:
            raise StopIteration
        warn(structure.name, structure.warnings)
        return structure

    def __repr__(self) -> str:
        return f"<frames of {os.fsdecode(self._path)!r}>"


def _slice_text(which: Any) -> str:
    if isinstance(which, str):
        return which
    if not isinstance(which, slice):
        raise TypeError(f"`frames` takes a slice, or text such as '::10', not {which!r}")
    parts = (which.start, which.stop, which.step)
    return ":".join("" if part is None else str(operator.index(part)) for part in parts)


@takes(FramesKeywords)
def frames(
    path: "str | os.PathLike[str]",
    frames: str | slice = "all",
    **keywords: "Unpack[FramesKeywords]",
) -> Iterator[Structure]:
    """The structures of a file, read in one pass and held in memory one at a time.

    They are the frames of extended XYZ, XDATCAR or a LAMMPS dump, a PDB file's models, or a CIF's
    blocks. `frames` picks some, as a slice or as text such as "100::10"; the others are not parsed.
    With a negative step, the text of all those frames is held in memory.

    A damaged frame raises a ValueError, after which the iterator can go on. `screen` takes the
    iterator, and gives such a frame an error row.
    """
    return Frames(path, _slice_text(frames), options_for("frames", FramesKeywords, keywords))
