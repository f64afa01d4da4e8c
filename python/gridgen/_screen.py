"""Many structures in, a table out."""

import ctypes
import itertools
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from . import _library as library
from ._context import new_context, run, run_in
from ._frames import Frames
from ._inputs import StructureLike, convert, is_path, many
from ._keywords import ScreenKeywords
from ._messages import in_python_terms
from ._options import Options, c_string, options_for, takes
from ._result import Result, copy_of, json_of
from ._structure import Structure

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

Row = dict[str, Any]
Work = Callable[[library.Context], None]
Runner = Callable[[Work, int], None]  # runs the work, given how many structures it covers

# What an iterator yields is held only a group at a time.
_GROUP_INPUTS, _GROUP_BYTES = 1024, 64 << 20


@contextmanager
def _runner(progress: bool, total: int | None) -> Iterator[Runner]:
    if not progress:
        yield lambda work, _count: run(work)
        return
    from tqdm.auto import tqdm

    with tqdm(total=total, unit="structure") as bar:
        before = count = 0

        def report(_data: object, _stage: bytes, share: float) -> None:
            if (done := before + round(share * count)) > bar.n:
                bar.update(done - bar.n)

        def run_with_bar(work: Work, size: int) -> None:
            nonlocal before, count
            before, count = bar.n, size
            run_in(context, work)
            report(None, b"", 1)

        context = new_context(library.Progress(report))
        yield run_with_bar


def _scalar_columns(options: Options) -> Result:
    """A batch's columns, each with its path in a result."""
    tree = library.Tree()
    library.columns(options.handle, tree)
    columns: Result = copy_of(tree)
    return columns


def _array_columns(options: Options) -> list[str]:
    """The columns whose cells hold arrays or results, which a batch writes to other files."""
    names = [name for name in ("graph", "distribution", "blocking") if options.is_on(name)]
    if options.is_on("guest_blocking"):
        paths = _scalar_columns(options).items()
        guests = [name.removesuffix("_henry") for name, path in paths if path.endswith("/henry")]
        names += [f"{guest}_blocking" for guest in guests]
    return names


def _analyse(
    call: Callable[..., None], inputs: list[Any], options: Options, runner: Runner
) -> list[Row]:
    """`call` is one of the library's two ways to screen, and `inputs` are the C arrays for it."""
    count, tree = len(inputs[0]), library.Tree()

    def work(context: library.Context) -> None:
        library.choose_backend(options.handle, None, None, count, None)  # holds for later groups
        call(context, *inputs, count, options.handle, tree)

    runner(work, count)
    # Plain numbers come over sooner as JSON than node by node.
    rows = copy_of(tree) if _array_columns(options) else json.loads(json_of(tree), parse_int=float)
    return [
        {key: cell for key, cell in row.items() if cell is not None}
        | {"input": int(row["input"]), "message": in_python_terms(row["message"])}
        for row in rows
    ]


def _screen_group(sources: list[Any], first: int, options: Options, runner: Runner) -> list[Row]:
    inputs: dict[int, bytes | Structure] = {}
    rows: list[Row] = []
    for index, source in enumerate(sources):
        try:
            inputs[index] = c_string(source) if is_path(source) else convert(source, options)
        except ValueError as failure:
            rows.append({"input": index, "name": "", "status": "error", "message": str(failure)})
    indices = list(inputs)
    paths, structures = (ctypes.c_char_p * len(inputs))(), (ctypes.c_void_p * len(inputs))()
    for n, given in enumerate(inputs.values()):
        if isinstance(given, Structure):
            structures[n] = given._address
        else:
            paths[n] = given
    for row in _analyse(library.screen, [paths, structures], options, runner):
        rows.append(row | {"input": indices[row["input"]]})
    rows.sort(key=lambda row: row["input"])
    for row in rows:
        source = sources[row["input"]]
        row["source"] = os.fsdecode(source) if is_path(source) else str(first + row["input"])
    return rows


def _screen_all(sources: Iterable[Any], options: Options, runner: Runner) -> Iterator[Row]:
    size = None if isinstance(sources, Sized) else _GROUP_INPUTS
    rest, first = iter(sources), 0
    while group := list(itertools.islice(rest, size)):
        yield from _screen_group(group, first, options, runner)
        first += len(group)


def _screen_frames(frames: Frames, options: Options, runner: Runner) -> Iterator[Row]:
    while group := frames._take_unread(_GROUP_INPUTS, _GROUP_BYTES):
        addresses = (ctypes.c_void_p * len(group))(*(frame.value for frame in group))
        for row in _analyse(library.screen_frames, [addresses], options, runner):
            yield row | {"source": os.fsdecode(frames._path), "frame": int(row["frame"])}


@takes(ScreenKeywords)
def screen(
    structures: Iterable[StructureLike],
    *,
    progress: bool = False,
    **keywords: "Unpack[ScreenKeywords]",
) -> "pandas.DataFrame":
    """The pores of many structures, computed side by side, with the columns of a batch's table.

    There is a row for each structure and probe, in the order given. `source` is the path, or for an
    object its index in `structures`. A bad structure gets one row whose `status` is "error".
    `message` has the error or the warnings. `progress` shows a bar, through tqdm.

    `guest` adds the columns of adsorption; `pores=False` then leaves out those of the pores.
    `graph`, `distribution` and `blocking` each add a last column of that name, whose cells are what
    `pores` gives. Beside `guest`, `blocking` adds a column NAME_blocking for each guest, and blocks
    a probe only if `probe` is given.

    What `frames` returns is parsed by the workers, and adds the column `frame`.
    """
    import pandas

    options = options_for("screen", ScreenKeywords, keywords, pores=True)
    sources = many(structures)
    with _runner(progress, len(sources) if isinstance(sources, Sized) else None) as runner:
        if isinstance(sources, Frames):
            options = Options(sources._options.given | options.given)
            rows, last = list(_screen_frames(sources, options, runner)), ["frame"]
        else:
            rows, last = list(_screen_all(sources, options, runner)), []

    columns = ["name", "source", "status", "message", "output", *_scalar_columns(options)]
    columns += [*last, *_array_columns(options)]
    return pandas.DataFrame([row | {"output": ""} for row in rows], columns=columns)
