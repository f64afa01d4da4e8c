"""A run that fails or is stopped loses nothing and leaves nothing behind."""

import os
import pty
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from outputs import dataset, names
from program import CUBE, DATA, cap_file_size, command, refusal, report, save, start_until

MFI = DATA / "MFI.json"
ENDLESS = ["run", MFI, "--kernel", "direct", "--shape", "8000,100,100", "--backend", "cpu"]


def folder():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture
def earlier():
    report("run", MFI, "--shape", 5)
    return folder()


def start_writing(**options):
    def has_both_files():
        return len(list(Path().glob("*.part"))) >= 2

    return start_until(has_both_files, *ENDLESS, "--threads", 1, **options)


@pytest.mark.parametrize("room", [0, 1000, 20_000, 200_000, 1_000_000])
def test_write_that_fails(earlier, room, backend):
    message = refusal("run", MFI, *backend, status=1, preexec_fn=cap_file_size(room))
    assert "MFI.h5" in message and "too large" in message
    assert folder() == earlier


def test_output_larger_than_the_free_disk(earlier):
    if shutil.disk_usage(".").free > 2**40:
        pytest.skip("the disk holds the largest grid")
    flags = ["--shape", "2048,8192,8192", "--nearest", "--backend", "cpu"]
    assert "free disk" in refusal("run", MFI, *flags, status=1)
    assert folder() == earlier


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1"])
def test_signal(earlier, name):
    number = signal.Signals[name]
    process = start_writing(preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.send_signal(number)
    assert process.wait() == -number
    assert folder() == earlier


def test_signal_that_nohup_ignores():
    process = start_writing(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.send_signal(signal.SIGHUP)
    process.terminate()
    assert process.wait() == -signal.SIGTERM


@pytest.mark.parametrize("on_terminal", [False, True], ids=["pipe", "terminal"])
def test_long_work_shows_progress(on_terminal):
    ours, theirs = pty.openpty() if on_terminal else os.pipe()
    process = start_writing(stderr=theirs, env=os.environ | {"TERM": "xterm"})
    os.close(theirs)
    shown = os.read(ours, 4096).decode()
    process.terminate()
    process.wait()
    os.close(ours)
    assert re.search(r"field.*\d+%, [\d.]+ \w+ left", shown)
    assert ("\r" in shown) == on_terminal


def test_an_input_is_never_overwritten():
    save("cube.json", CUBE)
    Path("radii.xmf2").write_text("C 1.5\n")
    Path("link.h5").symlink_to("cube.json")
    save("job.json", {"framework": "cube.json", "radii": "radii.xmf2"})
    before = folder()
    for output in ("job.json", "./cube.json", "link.h5", "radii.h5", "new/../cube.json"):
        assert "overwrite" in refusal("run", "job.json", "-o", output)
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("output", [".", "new/", "pipe", "x.xmf2", "n" * 300])
def test_output_that_cannot_be_a_field(output):
    os.mkfifo("pipe")
    assert output in refusal("run", MFI, "-o", output)
    assert names() == ["pipe"] and Path("pipe").is_fifo()


def test_a_log_is_not_replaced_through_standard_output():
    Path("log").write_text("earlier")
    with open("log", "a") as log:
        done = subprocess.run(command("info", MFI, "-o", "/dev/stdout"), stdout=log)
    assert done.returncode == 2 and Path("log").read_text() == "earlier"


def test_output_follows_a_link_and_the_umask():
    Path("elsewhere.h5").touch()
    Path("MFI.h5").symlink_to("elsewhere.h5")
    report("run", MFI, "--shape", 3, umask=0o027)
    assert dataset("elsewhere.h5").shape == (3, 3, 3) and Path("MFI.h5").is_symlink()
    assert Path("elsewhere.h5").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    "words", [["info", MFI], ["batch", MFI, "missing.cif", "-o", "out", "--no-grids"]]
)
def test_result_that_cannot_be_printed(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run(command(*words), stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and "standard output" in done.stderr
