"""A batch that is stopped, repeated or split ends with the files of one unbroken run."""

import contextlib
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from batches import batch, column, cube, cubes, journal, results
from program import cap_file_size, command, refusal, report, start_until

SMALL = ["in", "-o", "out", "--shape", 4]
SLOW = ["--shape", 48, "--no-view"]


def has_written(count):
    return lambda: len(list(Path("out").glob("*.h5"))) >= count


@contextlib.contextmanager
def paused_batch(*words):
    """A batch into `out` that holds its lock and gets no further."""
    process = start_until(has_written(1), "batch", "in", "-o", "out", "--threads", 1, *words)
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)
    assert process.wait() == 0


def test_a_second_run_does_what_is_missing_failed_or_changed(backend):
    cubes(7)
    Path("in/0000.json").write_text("{")
    assert batch(*SMALL, *backend, status=3) == (6, 0, 1)
    assert batch(*SMALL, "--threads", 3, status=3) == (0, 6, 1)
    cube("in/0000.json")
    cube("in/0001.json", 9.01)  # of the same length
    Path("in/0002.json").touch()
    Path("out/0003.h5").unlink()
    Path("out/0004.xmf2").unlink()
    Path("out/0005.h5").write_bytes(b"")
    assert batch(*SMALL) == (5, 2, 0)
    batch("in", "-o", "fresh", "--shape", 4, *backend)
    assert results() == results("fresh")
    assert batch(*SMALL, "--force") == (7, 0, 0)


@pytest.mark.parametrize(
    "first, second, is_redone",
    [
        ("", "--spacing 0.2 --radii CCDC --radius C=1.7 --device 1", False),
        ("--no-grids --pores", "--no-grids --probe 1.2 --spacing 1 --compress", False),
        ("", "--spacing 0.3", True),
        ("", "--radius C=1", True),
        ("--radius C1=1", "--radius C1=2", True),
        ("--radius C1=1 --radius C2=2", "--radius C2=2 --radius C1=1", False),
        ("", "--pores", True),
        ("", "--no-view", True),
        ("--no-grids", "", True),
        ("--no-grids --pores", "--no-grids --probe 1", True),
        ("--no-grids --pores", "--no-grids --blocking", True),
    ],
)
def test_only_settings_that_shape_the_result_count(first, second, is_redone):
    cubes(1)
    batch("in", "-o", "out", *first.split())
    assert batch("in", "-o", "out", *second.split()) == (is_redone, not is_redone, 0)


def test_a_changed_radii_file_counts():
    cubes(1)
    for radius in (1, 2):
        Path("radii.txt").write_text(f"C {radius}\n")
        assert batch(*SMALL, "--radii", "radii.txt") == (1, 0, 0)


def test_fewer_inputs_or_a_slip_lose_no_result():
    paths = cubes(3)
    batch(*SMALL)
    whole = results()
    assert batch(paths[1], *SMALL[1:]) == (0, 1, 0) and column("name") == ["0001"]
    assert batch(*SMALL, "--format", "cif", status=3) == (0, 0, 3)
    assert batch(*SMALL) == (0, 3, 0) and results() == whole


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopped_and_resumed(backend, stop):
    cubes(400)  # several groups of synced files
    batch("in", "-o", "whole", *SLOW, *backend)
    process = start_until(
        has_written(10),
        *["batch", "in", "-o", "out", "--threads", 2, *SLOW, *backend],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    process.send_signal(signal.Signals[stop])
    assert process.wait() == -signal.Signals[stop]
    assert stop == "SIGKILL" or not list(Path("out").glob("*.part"))
    done, skipped, _ = batch("in", "-o", "out", *SLOW)
    assert done > 0 and skipped >= 8 and results() == results("whole")


def test_a_journal_cut_anywhere_is_taken_up():
    cubes(2)
    batch("in", "-o", "whole", "--shape", 4, "--threads", 1)
    text = journal("whole").read_bytes()
    ends = [n for n, byte in enumerate(text) if byte == ord("\n")]
    ends_of_results = [found.end() for found in re.finditer(rb'"record":"ok".*', text)]
    for length in sorted({0, *ends, *(end + 1 for end in ends), *(end - 9 for end in ends)}):
        shutil.copytree("whole", "out", dirs_exist_ok=True)
        journal().write_bytes(text[:length])
        finished = sum(end <= length for end in ends_of_results)
        assert batch(*SMALL) == (2 - finished, finished, 0)
        assert batch(*SMALL) == (0, 2, 0) and results() == results("whole")


def test_a_file_replaced_just_before_a_kill_is_not_trusted():
    cubes(1)
    batch(*SMALL, "--radius", "C=1")
    whole = results()
    batch(*SMALL, "--radius", "C=2")
    lines = journal().read_text().splitlines(keepends=True)
    journal().write_text("".join(lines[:-2]))  # without its `ok` and `end`
    assert len(results()["0000.h5"]) == len(whole["0000.h5"])
    assert batch(*SMALL, "--radius", "C=1") == (1, 0, 0) and results() == whole


def test_only_a_shards_own_temporary_files_are_removed():
    cubes(2)
    own = ["0000.h5.0123abcd.part", "0000.probe_1.block.0123abcd.part", "summary.csv.0123abcd.part"]
    own += ["0000.CH4.block.0123abcd.part"]
    others = ["0001.CH4.block.0123abcd.part", "0000.h5.0123abcx.part"]
    others += ["0001.h5.0123abcd.part", "film.mp4.0123abcd.part", "0000.h5.part"]
    Path("out").mkdir()
    for name in own + others:
        Path("out", name).touch()
    batch(*SMALL, "--shard", "0/2")
    assert {path.name for path in Path("out").glob("*.part")} == set(others)


@pytest.mark.parametrize("flags", [["--spacing", 0.5], ["--no-grids"]], ids=["field", "journal"])
def test_a_failed_write_stops_the_batch_and_keeps_finished_work(backend, flags):
    cubes(300 if "--no-grids" in flags else 3)
    cube("in/0002.json", 30)
    words = ["in", "--threads", 1, *flags, *backend]
    message = refusal("batch", "-o", "out", *words, status=1, preexec_fn=cap_file_size(60_000))
    assert "File too large" in message and not list(Path("out").glob("*.part"))
    done, skipped, _ = batch("-o", "out", *words)
    assert done > 0 and skipped >= 2 and f"with {skipped} of" in message
    batch("-o", "whole", *words)
    assert results() == results("whole")


def test_a_folder_in_use_admits_only_fellow_shards():
    paths = cubes(300)
    with paused_batch("--shard", "0/2", *SLOW):
        for words in (["in", "--shard", "0/2"], ["in", "--shard", "1/3"], ["in"]):
            assert "already at work" in refusal("batch", *words, "-o", "out", *SLOW)
        assert "other inputs" in refusal("batch", *paths[1:], "-o", "out", "--shard", "1/2")
        assert batch("in", "-o", "out", "--shard", "1/2", *SLOW) == (150, 0, 0)
        assert "missing shards of 2: 0;" in refusal("merge", "out")
    assert report("merge", "out")["done"] == 300


def test_shards_side_by_side_add_up(backend):
    cubes(8)
    cube("in/sub/0003.json")
    Path("in/0005.json").write_text("{")
    flags = ["--shape", 4, "--blocking", "--probe", "1,3", *backend]
    batch("in", "-o", "whole", *flags, status=3)
    shards = [
        subprocess.Popen(command("batch", "in", "-o", "out", "--shard", f"{n}/4", *flags))
        for n in range(4)
    ]
    assert [shard.wait() for shard in shards] == [0, 3, 0, 0]
    assert "summary.csv" not in results()
    merged = report("merge", "out")
    assert (merged["done"], merged["failed"], merged["shards"]) == (8, 1, 4)
    assert results() == results("whole")


def test_merge_names_the_missing_shards():
    assert "no batch" in refusal("merge", "out") and not Path("out").exists()
    cubes(2)
    for n in (1, 3, 7):
        batch(*SMALL, "--shard", f"{n}/8")
    assert "missing shards of 8: 0,2,4-6;" in refusal("merge", "out")


@pytest.mark.parametrize("change", [["--nearest"], ["extra.json"]])
def test_merge_does_not_mix_runs(change):
    cubes(4)
    cube("extra.json")
    batch(*SMALL, "--shard", "0/2")
    batch(*SMALL, "--shard", "1/2", *change)
    assert "missing shards of 2: 0;" in refusal("merge", "out")


def test_another_shard_count_keeps_finished_work():
    cubes(6)
    assert batch(*SMALL, "--shard", "0/2") == (3, 0, 0)
    assert [batch(*SMALL, "--shard", f"{n}/3") for n in range(3)] == 3 * [(1, 1, 0)]
    report("merge", "out")
    merged = results()
    assert batch(*SMALL) == (0, 6, 0) and results() == merged
    # The journals of both earlier counts still speak of files that this run replaces.
    assert batch(*SMALL, "--radius", "C=1") == (6, 0, 0)
    assert batch(*SMALL, "--shard", "0/3") == (2, 0, 0)
    assert "missing shards of 3: 1-2;" in refusal("merge", "out")


def test_a_folder_from_a_later_release_is_left_alone():
    cubes(1)
    batch(*SMALL)
    later = journal().read_text().replace('"version":2', '"version":3')
    journal().write_text(later)
    assert "later gridgen" in refusal("batch", *SMALL) and journal().read_text() == later
