"""`batch --frames`: a row for each structure of a file."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from batches import batch, column, cube, results, table
from faults import sweep
from outputs import dataset, files
from program import CUBE, call, refusal, save
from pytest import approx
from structures import cif, group
from trajectories import NAMES, frame, frames, trajectory

EDGES = [6, 7, 7, 7, 8, 9]
QUICK = ["-o", "out", "--no-grids"]


def rows(name, content, which="all", *flags):
    """Each row's frame and its edge, which is None for an error."""
    done = call("batch", save(name, content), "--frames", which, *QUICK, *flags)
    found = [(int(row["frame"]), float(row["a"]) if row["a"] else None) for row in table()]
    assert done.returncode == (3 if any(edge is None for _, edge in found) else 0), done.stderr
    return found


def blamed_line():
    (message,) = (row["message"] for row in table() if row["status"] == "error")
    return int(re.search(r"line (\d+)", message)[1])


def but(damaged, edges=EDGES):
    return [(n, None if n == damaged else edge) for n, edge in enumerate(edges)]


@pytest.mark.parametrize("name", NAMES)
def test_each_frame_is_a_row_and_a_file(name):
    save(name, trajectory(name, EDGES))
    assert batch(name, "--frames", "all", "-o", "out", "--shape", 2) == (6, 0, 0)
    stem = name.split(".")[0]
    assert list(table()[0])[-1] == "frame" and set(column("name")) == {stem}
    assert column("output") == [f"{stem}.{n}.h5" for n in range(6)]
    assert list(map(float, column("a"))) == EDGES
    for n in range(6):
        position = dataset(f"out/{stem}.{n}.h5", "atoms/position")
        assert position.ravel() == approx([1, 1, 1, 2.5 + n / 100, 1, 1], abs=1e-6)


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mark": lambda text: "\ufeff" + text,
    "trailing": lambda text: text.replace("\n", " \t\n") + "\n\n",
    "unended": lambda text: text.rstrip(),
    "packed": lambda text: gzip.compress(text[:99].encode()) + gzip.compress(text[99:].encode()),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("name", NAMES)
def test_as_people_save_them(name, form):
    assert rows(name, SAVED[form](trajectory(name, EDGES))) == but(None)


@pytest.mark.parametrize("name", NAMES[:3])
def test_tabs_for_blanks(name):
    assert rows(name, trajectory(name, EDGES).replace(" ", "\t")) == but(None)


@pytest.mark.parametrize("name", NAMES)
def test_files_that_were_joined(name):
    part = "\ufeff" + trajectory(name, [6, 6]) + "\n"
    assert rows(name, part * 2) == but(None, [6] * 4)


@pytest.mark.parametrize("name", ["md.xyz", "XDATCAR"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_frames_across_many_reads(name, end):
    text = "".join(frame(name, 6 + n % 7) for n in range(5000)) + "oops\n" * (name == "XDATCAR")
    text = text.replace("\n", end) + "2" * (name == "md.xyz")
    assert rows(name, text, "::250") == [(n, 6 + n % 7) for n in range(0, 5000, 250)] + [
        (5000, None)
    ]
    assert blamed_line() == text.count("\n") + (name == "md.xyz")


@pytest.mark.parametrize(
    "which", [":", "2:", ":2", "1:5:3", "::2", "-2:", ":-4", "-5:-1:2", "::-2", "4:0:-3", "-99:99"]
)
def test_slices_are_pythons(which):
    wanted = slice(*(int(part) if part else None for part in which.split(":")))
    packed = gzip.compress(trajectory("XDATCAR", EDGES).encode())
    assert rows("XDATCAR.gz", packed, which) == sorted(but(None)[wanted])


@pytest.mark.parametrize("which", ["5", "a:b", "1:2:3:4", "::0", "1.5:"])
def test_bad_slices(which):
    assert "--frames" in refusal("batch", cube("a.json"), "--frames", which, *QUICK)


def test_a_file_without_a_frame_is_one_error_row():
    paths = [save("a.xyz", trajectory("xyz", [6])), save("b.xyz", ""), "c.xyz", save("d.gro", "x")]
    assert batch(*paths, "--frames", "1:", *QUICK, status=3) == (0, 0, 4)
    assert column("frame") == [""] * 4
    for words, message in zip(
        ["no frame in 1:", "empty", "No such", "convert"], column("message"), strict=True
    ):
        assert words in message


def with_last_atom(text, change):
    lines = text.splitlines(keepends=True)
    at = len(lines) - 1 - text.endswith("ENDMDL\n")
    return "".join([*lines[:at], change(lines[at]), *lines[at + 1 :]]), at + 1


DAMAGE = {
    "word": lambda line: line.replace(".", "?"),
    "short": lambda line: line[: line.index(".") + 2] + "\n",
    "zeros": lambda line: line[:5] + "\0" * 20 + line[5:],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("damaged", [0, 2, 3, 5])
@pytest.mark.parametrize("name", NAMES)
def test_a_damaged_frame_is_one_row_that_names_its_line(name, damaged, damage):
    parts = frames(name, EDGES)
    parts[damaged], line = with_last_atom(parts[damaged], DAMAGE[damage])
    assert rows(name, "".join(parts)) == but(damaged)
    assert blamed_line() == "".join(parts[:damaged]).count("\n") + line


@pytest.mark.parametrize("copies", [0, 2])
@pytest.mark.parametrize("damaged", [0, 2, 3, 5])
@pytest.mark.parametrize("name", NAMES[:3])
def test_a_frame_with_the_wrong_count(name, damaged, copies):
    parts = frames(name, EDGES)
    parts[damaged], _ = with_last_atom(parts[damaged], lambda line: line * copies)
    assert rows(name, "".join(parts)) == but(damaged)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("md.xyz", "2\n", "two\n"),
        ("md.xyz", "2\n", ""),
        ("md.xyz", "2\n", "2000\n"),
        ("md.lammpstrj", "ITEM: ATOMS", "ATOMS"),
        ("md.lammpstrj", "ATOMS\n2", "ATOMS\nx"),
        ("XDATCAR", "Direct configuration", "???"),
    ],
)
def test_a_damaged_start_keeps_the_later_frames_numbers(name, old, new):
    parts = frames(name, EDGES)
    parts[2] = parts[2].replace(old, new, 1)
    assert rows(name, "".join(parts)) == but(2)


def test_a_short_frame_does_not_hide_the_next_cell():
    parts = frames("XDATCAR", EDGES)
    parts[3] = parts[3].splitlines(keepends=True)[0]
    assert rows("XDATCAR", "".join(parts)) == but(3)


@pytest.mark.parametrize("name", NAMES[:4])
def test_a_file_cut_anywhere_gives_no_wrong_frame(name):
    """A PDB frame begins to count with its MODEL, and is whole with its END."""
    *whole, last = frames(name, [6, 7])
    first = last.index("MODEL") + 5 if name == "md.pdb" else 2
    cuts = range(first, len(last) - (4 if name == "md.pdb" else 1))
    for cut in cuts:
        save(f"in/{cut:03}-{name}", "".join(whole) + last[:cut])
    assert batch("in", "--frames", "all", *QUICK, status=3) == (len(cuts), 0, len(cuts))
    assert column("status") == ["ok", "error"] * len(cuts)
    assert all("line" in message for message in column("message")[1::2])


def test_a_cut_cif():
    text = trajectory("cif", [6, 7])
    for cut in (text.rindex("loop_"), len(text) - 15):
        assert rows("md.cif", text[:cut]) == but(1, [6, 7])


def test_a_cut_gzip_keeps_the_frames_before():
    packed = gzip.compress(trajectory("xyz", [6 + n / 8 for n in range(99)]).encode())
    found = rows("md.xyz.gz", packed[: len(packed) // 2])
    assert 20 < len(found) < 60 and found == but(len(found) - 1, [6 + n / 8 for n, _ in found])
    assert rows("md.xyz.gz", packed[: len(packed) // 2], "80:") == [(80, None)]
    assert "cut short" in column("message")[0]


def test_xdatcar_with_blank_lines_for_the_mode():
    text = re.sub(r"Direct.*", " ", trajectory("XDATCAR", EDGES))
    assert rows("XDATCAR", text) == but(None)


def test_a_dump_states_its_units_once():
    text = "ITEM: UNITS\nnano\n" + trajectory("lammpstrj", [6, 7])
    assert rows("md.dump", text) == [(0, 60), (1, 70)]


def test_cif_blocks_without_atoms_and_text_that_looks_like_a_block():
    text = "#\\#CIF_2.0\ndata_global\n_title x\n" + frame("cif", 6) + "_fcf\n;\ndata_no\n;\n"
    text += frame("cif", 7) + '_note """\ndata_no\n_atom_site_fract_x 0\n_cell_length_a 1\n"""\n'
    assert rows("md.cif", text + "data_hkl\n_cell_length_a 7\n_refln_index_h 1\n") == but(
        -1, [6, 7]
    )
    text = f"data_global\n{group('P -1')}\n{cif()}{cif()}"
    assert rows("md.cif", text) == [(0, None), (1, None)]


def test_other_files_have_their_structures_as_frames():
    save("list.json", [CUBE, CUBE | {"cell": {"a": 7, "b": 7, "c": 7}}])
    assert batch("list.json", cube("one.json", 8), "--frames", "-2:", *QUICK) == (3, 0, 0)
    assert list(zip(column("frame"), column("a"), strict=True)) == [
        ("0", "6"),
        ("1", "7"),
        ("0", "8"),
    ]


def test_from_a_pipe():
    words = ["-", "--format", "xdatcar", "-o", "out", "--shape", 2, "--frames"]
    text = trajectory("XDATCAR", EDGES)
    assert batch(*words, "4:", input=text) == (2, 0, 0)
    assert column("output") == ["stdin.4.h5", "stdin.5.h5"]
    assert batch(*words, "-1:", input=text, status=3) == (0, 0, 1)
    assert "a pipe" in column("message")[0]
    assert "--frames" in refusal("batch", *words[:-1], input=text)


def test_only_new_and_changed_frames_are_done_again():
    words = ["md.xyz", "--frames", "all", "--shape", 2, "-o"]
    save("md.xyz", trajectory("xyz", EDGES[:4])[:-9])
    assert batch(*words, "out", status=3) == (3, 0, 1)
    save("md.xyz", trajectory("xyz", [6.5, *EDGES[1:]]))
    assert batch(*words, "out") == (4, 2, 0)
    assert batch(*words, "fresh") == (6, 0, 0) and results() == results("fresh")
    assert batch(*words, "out", "--frames", "1::2") == (0, 3, 0)
    assert column("frame") == ["1", "3", "5"] and Path("out/md.0.h5").exists()
    assert batch("md.xyz", "--config", "out/settings.json", "-o", "out") == (0, 3, 0)


def test_a_trajectory_that_has_moved_keeps_its_results():
    for folder, last in (("a", 7), ("b", 8)):
        save(f"in/{folder}/XDATCAR", trajectory("XDATCAR", [6, last]))
    assert batch("in", "--frames", "all", *QUICK) == (4, 0, 0)
    shutil.move("in/a", "moved/z")
    shutil.move("in/b", "moved/y")
    assert batch("moved", "--frames", "all", *QUICK) == (0, 4, 0)
    assert column("a") == ["6", "8", "6", "7"]


def test_frames_and_files_never_share_an_output():
    save("md.xyz", trajectory("xyz", [6, 7]))
    save("md.1.xyz", trajectory("xyz", [8]))
    whole, framed = ["md.1.xyz"], ["md.xyz", "md.1.xyz", "--frames", "all"]
    for folder, runs in (("one", (whole, framed)), ("two", (framed, whole))):
        for words in runs:
            batch(*words, "-o", folder, "--shape", 2)
        assert len(list(Path(folder).glob("*.h5"))) == 4
        assert batch(*runs[1], "-o", folder, "--shape", 2)[0] == 0


@pytest.mark.parametrize("which", ["all", "1::2"])
def test_shards_merge_to_the_same_files(which):
    for name in NAMES[:3]:
        save(f"in/{name}", trajectory(name, EDGES)[: -9 if name == "md.xyz" else None])
    words = ["in", "--frames", which, "--shape", 2, "--probe", "1,2", "--distribution", "-o"]
    done, _, _ = batch(*words, "whole", status=3)
    shares = [
        json.loads(call("batch", *words, "out", "--shard", f"{n}/3", "--json").stdout)
        for n in range(3)
    ]
    assert {share["done"] + share["failed"] for share in shares} == {(done + 1) // 3}
    assert call("merge", "out").returncode == 0 and results() == results("whole")
    lines = map(json.loads, Path("out/results.jsonl").read_text().splitlines())
    assert [str(line["frame"]) for line in lines] == column("frame")[:-1:2]


def test_merge_names_the_shards_of_new_changed_and_lost_frames():
    def shard(index, which="all"):
        return batch("md", "--format", "xyz", "--frames", which, *QUICK, "--shard", f"{index}/3")

    save("md", trajectory("xyz", EDGES))
    assert [shard(0), shard(1, "1:"), shard(2)] == [(2, 0, 0)] * 3
    assert "missing shards of 3: 1;" in refusal("merge", "out")
    assert shard(1) == (0, 2, 0)
    for edges, due in (([6, 7, 7, 7, 5, 9], 1), (EDGES[:5], 2), ([*EDGES, 9], 0)):
        save("md", trajectory("xyz", edges))
        assert f"outdated shards of 3: {due};" in refusal("merge", "out")
    assert shard(0) == (1, 2, 0) and call("merge", "out").returncode == 0
    Path("md").unlink()
    assert call("merge", "out").returncode == 0 and len(table()) == 7


def test_a_shard_sweeps_only_its_own_frames():
    save("md.xyz", trajectory("xyz", EDGES))
    for n in range(2):
        save(f"out/md.{n}.h5.0123abcd.part", "x")
    batch("md.xyz", "--frames", "all", *QUICK, "--shard", "1/2")
    assert [path.name[:4] for path in Path("out").glob("*.part")] == ["md.0"]


def test_one_message_stands_for_a_files_failures():
    done = call("batch", save("md.xyz", "1\n\nC 0 0 0\n" * 50), "--frames", "all", *QUICK)
    first, more, _ = done.stderr.splitlines()
    assert "md.xyz: frame 0: line 2" in first and "49 more" in more


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--potential", "the atoms have no"), ("--guest N2", "charges"), ("--spacing 1e-9", "limit")],
)
def test_a_failure_after_reading_names_the_frame(flags, cause):
    path = save("md.xyz", trajectory("xyz", [6, 7]))
    done = call("batch", path, "--frames", "1:", "-o", "out", *flags.split())
    (message,) = column("message")
    assert message.startswith("md.xyz: frame 1: ") and "md: " not in message
    assert cause in message and message in done.stderr


def test_block_and_frames_exclude_each_other():
    assert "one of them" in refusal("batch", cube("a.json"), "--frames", ":", "--block", 1, *QUICK)


@pytest.mark.parametrize("command", ["batch", "merge"])
def test_without_memory(command):
    """The batch finds one frame finished, in a file that has moved."""
    words = ["--frames", "-2:", *QUICK, "--threads", 1]
    save("start/old/XDATCAR.gz", gzip.compress(trajectory("XDATCAR", [6]).encode()))
    batch("old", *words, cwd="start")
    save("start/in/XDATCAR.gz", gzip.compress(trajectory("XDATCAR", [6, 6]).encode()))
    save("start/in/list.json", [CUBE])
    if command == "merge":
        batch("in", *words, "--shard", "0/1", cwd="start")
    words = ["batch", "in", *words] if command == "batch" else ["merge", "out"]

    def check_rerun_finishes(tried, unbroken):
        assert call(*words, cwd=tried.folder).returncode == 0
        assert files(tried.folder) == files(unbroken.folder)

    sweep(words, "allocation", check_rerun_finishes)
