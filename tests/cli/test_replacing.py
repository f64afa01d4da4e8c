"""Which files a result may replace, which go with it, and that it reaches the disk first."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest
from batches import batch, column, cube, cubes, results
from faults import FAULTY, attempt
from outputs import dataset, files, names
from program import CUBE, ROOT, call, command, refusal, report, save

BATCH = ["in", "-o", "out", "--shape", 3]


def save_hdf5(path):
    with h5py.File(path, "w") as file:
        file.attrs["format"] = "gridgen's rival"
        file["distance"] = [1.0]


@pytest.mark.parametrize("name", ["cube.h5", "cube.xmf2"])
@pytest.mark.parametrize("write", [save_hdf5, lambda path: save(path, "<?xml?> notes")])
def test_run_leaves_a_users_file_alone(name, write):
    cube("cube.json")
    write(name)
    before = files()
    message = refusal("run", "cube.json")
    assert name in message and "--force" in message and files() == before
    report("run", "cube.json", "--force", "--shape", 2)
    assert dataset("cube.h5").shape == (2, 2, 2)


def test_a_pattern_after_o_does_not_turn_a_structure_into_hdf5():
    before = [path.read_bytes() for path in cubes(2, ".")]
    refusal("run", "-o", "0000.json", "0001.json")
    assert list(files().values()).count(before[0]) == 1


def test_a_released_file_and_an_empty_one_are_replaced():
    shutil.copy(ROOT / "tests/fixtures/format-1/box.h5", "cube.h5")
    Path("cube.xmf2").touch()
    report("run", cube("cube.json"), "--shape", 2)
    assert dataset("cube.h5").shape == (2, 2, 2)


@pytest.mark.parametrize(
    "name", ["0000.h5", "0000.block", "summary.csv", "settings.json", "results.jsonl"]
)
def test_batch_leaves_a_users_file_alone(name):
    cubes(1)
    words = [*BATCH, "--blocking", "--distribution"]
    mine = save(f"out/{name}", "1\n0.5 0.5 0.5 2\n")
    done = call("batch", *words)
    assert done.returncode == (3 if name.startswith("0000") else 2) and name in done.stderr
    assert mine.read_text() == "1\n0.5 0.5 0.5 2\n"
    assert batch(*words, "--force") == (1, 0, 0)


def test_stems_keep_what_is_no_extension():
    poscar = "C\n1\n6 0 0\n0 6 0\n0 0 6\nC\n1\nDirect\n0 0 0\n"
    for name in ("CONTCAR_0.25", "CONTCAR_0.50", "a.b.vasp"):
        report("run", save(f"in/{name}", poscar), "--shape", 2, "--no-view")
    expected = ["CONTCAR_0.25.h5", "CONTCAR_0.50.h5", "a.b.h5"]
    batch(*BATCH)
    assert names()[:3] == expected == column("output")


def test_companions_go_with_their_result_and_a_users_stay():
    cubes(2)
    batch(*BATCH, "--probe", "1,3", "--blocking", "--distribution")
    save("out/0001.probe_1.block", "1\n0.5 0.5 0.5 2\n")
    batch(*BATCH, "--no-view")
    kept = ["0000.h5", "0001.h5", "0001.probe_1.block", "settings.json", "summary.csv"]
    assert sorted(results()) == kept

    report("run", "in/0000.json", "--shape", 2, "--probe", 3, "--blocking")
    report("export", "0000.h5", "0000.block")
    report("run", "in/0000.json", "--shape", 2, "--no-view")
    assert names() == ["0000.h5", "in", "out"]


def test_guests_blocking_files_go_with_their_field_unless_they_are_anothers():
    words = ["run", cube("a.json"), "--shape", 2, "--no-view", "--cutoff", 5, "--guest", "He,Ar"]
    report(*words, "--blocking")
    assert report("export", "a.h5", "a.block")["outputs"] == ["a.Ar.block", "a.He.block"]
    Path("a.He.h5").touch()
    report(*words, "--temperature", 77)
    assert names() == ["a.He.block", "a.He.h5", "a.h5", "a.json"]


@pytest.mark.parametrize(
    "change", [lambda: cube("in/0001.json", 9), Path("out/0001.h5").unlink], ids=["input", "output"]
)
def test_merge_names_a_stale_shard(change):
    cubes(2)
    for shard in ("0/2", "1/2"):
        batch(*BATCH, "--shard", shard)
    change()
    assert "outdated shards of 2: 1;" in refusal("merge", "out")
    batch(*BATCH, "--shard", "1/2")
    Path("in").rename("moved")
    assert report("merge", "out")["done"] == 2


@pytest.mark.skipif(not FAULTY.exists(), reason="`make test` builds the program that logs calls")
def test_files_reach_the_disk_before_they_replace_others():
    def calls(*words):
        made = attempt(words, "write", 0)
        shutil.rmtree(made.folder)
        return "".join({"fdatasync": "s", "rename": "r"}.get(name, "") for name in made.faults)

    cubes(3, "start/in")
    report("run", "in/0000.json", "--shape", 2, cwd="start")
    assert calls("run", "in/0000.json", "--shape", 3).startswith("ssr")
    order = calls("batch", *BATCH, "--no-view", "--threads", 1)
    assert all(order[:n].count("s") >= order[:n].count("r") for n in range(order.index("r") + 4))


@pytest.mark.parametrize("closed", [0, 1, 2])
def test_no_output_takes_a_closed_streams_place(closed):
    noisy = save("cube.json", CUBE | {"cell": CUBE["cell"] | {"colour": 1}})
    report("run", noisy, "--shape", 3, "-o", "clean/cube.h5")
    words = command("run", noisy, "--shape", 3, "-o", "closed/cube.h5")
    subprocess.run(words, capture_output=True, preexec_fn=lambda: os.close(closed))
    assert files("closed") == files("clean")


def test_paths_in_the_table_name_their_files():
    paths = [cube("=a.json"), cube("-b.json"), cube("@c.json")]
    batch("-o", "out", "--shape", 2, "--list", save("list", "\n".join(map(str, paths))))
    assert all(path.startswith("./") and Path(path).exists() for path in column("source"))
    assert all(path.startswith("./") and Path("out", path).exists() for path in column("output"))


@pytest.mark.parametrize("words", ["info", "pores", "run", "batch -o out", "run --radii"])
def test_control_characters_do_not_reach_the_terminal(words):
    nasty = "\x1b]0;x\x07\x9b2J"
    path = save(f"{nasty}.json", CUBE | {"name": nasty, "cell": CUBE["cell"] | {nasty: 1}})
    done = call(*words.split(), path, *[path] * words.endswith("radii"))
    assert "]0;x" in done.stdout + done.stderr or words.startswith("batch")
    assert not set(done.stdout + done.stderr) & set("\x1b\x07\x9b")


def test_results_say_how_they_were_made():
    cubes(1)
    flags = ["--radii", "iza", "--radius", "O=1", "--distribution"]
    assert "iza" in call("pores", "in/0000.json", *flags).stdout
    printed = report("pores", "in/0000.json", *flags)
    assert printed["generator"] == call("--version").stdout.strip()
    assert printed["settings"]["radii"] == {"set": "iza", "O": 1}
    assert printed["pores"]["lcd"] == pytest.approx(6 * 3**0.5 - 2 * 1.32)

    batch("in", "-o", "in/out", "--no-grids", *flags)
    assert batch("in", "-o", "again", "--config", "in/out/settings.json") == (1, 0, 0)
    assert results("again") == results("in/out")
    assert json.loads(results("again")["results.jsonl"])["pores"] == printed["pores"]
