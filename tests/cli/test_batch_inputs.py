"""Which files a batch takes, and what their outputs are called."""

import os
import re
import shutil
from pathlib import Path

import pytest
from batches import batch, column, cube, cubes, results, table
from outputs import dataset
from program import refusal, save

SMALL = ["-o", "out", "--shape", 2]
POSCAR = "C\n1\n7 0 0\n0 7 0\n0 0 7\nC\n1\nDirect\n0 0 0\n"


def edges():
    """The edge of the cell in each row's output."""
    return [dataset(Path("out", output), "cell")[0, 0] for output in column("output")]


def test_search_is_recursive_and_passes_over_hidden_and_other_files():
    for name in ("b/deep/x.JSON", "a.json", ".hidden.json", ".git/y.json", "notes.txt"):
        cube(f"in/{name}")
    Path("in/b/CONTCAR-3").write_text(POSCAR)
    batch("in/", *SMALL)
    assert column("source") == ["in/a.json", "in/b/CONTCAR-3", "in/b/deep/x.JSON"]


@pytest.mark.parametrize("output", ["in", "in/out"])
def test_outputs_inside_the_input_folder_are_no_inputs(output):
    cubes(1)
    Path("in/POSCAR").write_text(POSCAR)
    assert batch("in", "-o", output, "--shape", 2, "--blocking") == (2, 0, 0)
    assert batch("in", "-o", output, "--shape", 2, "--blocking") == (0, 2, 0)


def test_a_force_field_among_the_structures_is_no_input():
    cubes(1)
    carbon = {"name": "C", "type": "lennard-jones", "parameters": [50, 3.4]}
    path = save("in/force_field.json", {"SelfInteractions": [carbon]})
    flags = ["--no-grids", "--guest", "He", "--cutoff", 5, "--force-field", path]
    assert batch("in", "-o", "out", *flags) == (1, 0, 0)


def test_links_are_followed_and_each_file_counts_once():
    cube("in/a/x.json")
    cube("elsewhere/y.json")
    Path("in/a/loop").symlink_to("..")
    Path("in/again").symlink_to("a")
    Path("in/far").symlink_to("../elsewhere")
    Path("in/z.json").symlink_to("a/x.json")
    batch("in", "in/a/x.json", "in/again/x.json", "in/a", *SMALL)
    assert column("source") == ["in/a/x.json", "in/far/y.json", "in/z.json"]
    assert column("output") == ["x.h5", "y.h5", "z.h5"]


def test_list_from_a_file_or_standard_input():
    for name in ("a b.json", "c.json", "folder/d.json"):
        cube(name)
    text = "\ufeffa b.json\r\n\r\nfolder\r\ngone"
    Path("list.txt").write_bytes(text.encode())
    assert batch("c.json", "--list", "list.txt", *SMALL, status=3) == (3, 0, 1)
    assert batch("c.json", "--list", "-", *SMALL, status=3, input=text) == (0, 3, 1)
    assert column("source") == ["a b.json", "c.json", "folder/d.json", "gone"]
    Path("list.txt").write_text("c.json\n", encoding="utf-16")
    assert "NUL" in refusal("batch", "--list", "list.txt", *SMALL)


def test_shared_stems_get_distinct_names_in_any_order():
    paths = [
        cube("in/X.json", 5),
        cube("in/sub/x.json", 6),
        Path("in/x.vasp"),
        cube("in/y.json", 8),
    ]
    paths[2].write_text(POSCAR)
    batch(*paths, *SMALL)
    outputs = column("output")
    assert all(re.fullmatch(r"[xX]-[0-9a-f]{8}\.h5", name) for name in outputs[:3])
    assert outputs[3] == "y.h5" and edges() == [5, 6, 7, 8]
    batch(*reversed(paths), "-o", "again", "--shape", 2)
    assert results("again") == results()
    assert batch(paths[1], *SMALL) == (0, 1, 0) and column("output") == [outputs[1]]


def test_the_table_leads_to_each_inputs_blocking_file():
    """The windows of the small cube shut the probe in, and those of the wide one do not."""
    cube("in/a/x.json", 6)
    cube("in/b/x.json", 9)
    save("in/c/x.json", "{")
    batch("in", "-o", "out", "--no-grids", "--blocking", "--probe", 3, status=3)
    *stems, of_failure = column("stem")
    counts = [int(Path("out", f"{stem}.block").read_text().split()[0]) for stem in stems]
    assert counts == [1, 0] and of_failure == ""


def test_an_input_named_after_a_guest_leaves_anothers_blocking_file_alone():
    words = ["in", "-o", "out", "--no-grids", "--guest", "He", "--cutoff", 5, "--blocking"]
    cube("in/a.json")
    for edge in (6, 7):
        cube("in/a.He.json", edge)
        batch(*words)
    assert [Path("out", f"{stem}.He.block").exists() for stem in column("stem")] == [True, True]


def test_a_stem_from_an_earlier_run_that_would_take_anothers_blocking_file_is_refused():
    words = ["in", "-o", "out", "--no-grids"]
    for name in ("in/a.json", "in/a.He.json"):
        cube(name)
    batch(*words)
    words += ["--guest", "He", "--cutoff", 5, "--blocking"]
    assert "in/a.He.json: its a.He.block is also" in refusal("batch", *words)
    Path("in/a.He.json").rename("in/b.json")
    assert batch(*words) == (2, 0, 0) and Path("out/a.He.block").exists()


def test_a_later_input_never_takes_a_finished_name():
    cube("b/x.json", 6)
    batch("b", *SMALL)
    cube("a/x.json", 7)
    assert batch("a", *SMALL) == (1, 0, 0)
    assert batch("a", "b", *SMALL) == (0, 2, 0)
    assert column("output")[1] == "x.h5" and edges() == [7, 6]


def test_an_input_named_like_a_given_name_gets_another():
    cube("in/a/x.json", 5)
    cube("in/b/x.json", 6)
    batch("in", "-o", "first", "--shape", 2)
    cube(Path("in/c", column("output", "first")[0]).with_suffix(".json"), 7)
    batch("in", *SMALL)
    assert edges() == [5, 6, 7]


def test_inputs_by_another_path_or_moved_keep_their_results():
    for edge, name in enumerate(("a/x", "b/x", "y"), 5):
        cube(f"in/{name}.json", edge)
    batch("in", *SMALL)
    outputs = column("output")
    cube("in/y.json", 9)
    assert batch(Path("in").resolve(), *SMALL) == (1, 2, 0)
    shutil.move("in", "moved")
    assert batch("moved", *SMALL) == (0, 3, 0)
    assert column("source") == ["moved/a/x.json", "moved/b/x.json", "moved/y.json"]
    assert column("output") == outputs and edges() == [5, 6, 9]


def test_awkward_file_names():
    names = ["a,\"b'", "c\nd", os.fsdecode(b"e\xff"), os.fsdecode(b"e\xfe"), "f" * 250, "g.probe_0"]
    for edge, name in enumerate(names, 5):
        cube(f"in/{name}.json", edge)
    assert batch("in", *SMALL, "--blocking") == (6, 0, 0)
    assert batch("in", *SMALL, "--blocking") == (0, 6, 0)
    assert edges() == [5, 6, 8, 7, 9, 10]
    assert column("output")[0] == "a,\"b'.h5" and set(column("output")) <= set(results())
    assert "g.probe_0.block" not in results()


def test_an_input_is_never_overwritten():
    cube("in/a.json")
    kept = cube("in/b.json").read_bytes()
    Path("out").mkdir()
    Path("out/a.h5").symlink_to("../in/b.json")
    assert batch("in", *SMALL, status=3) == (1, 0, 1)
    assert "overwrite" in table()[0]["message"] and Path("in/b.json").read_bytes() == kept

    Path("out/summary.csv").write_text("in/b.json\n")
    assert "overwrite" in refusal("batch", "--list", "out/summary.csv", *SMALL)
    assert Path("out/summary.csv").read_text() == "in/b.json\n"


def test_read_error_stops_a_batch_only_if_it_is_in_the_list():
    """Reading a process's memory from address 0 gives an I/O error."""
    cube("good.json")
    Path("bad.cif").symlink_to("/proc/self/mem")
    assert batch("good.json", "bad.cif", *SMALL, status=3) == (1, 0, 1)
    assert "Input/output error" in refusal("batch", "--list", "bad.cif", *SMALL, status=1)
