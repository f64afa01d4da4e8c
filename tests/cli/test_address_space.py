"""Under `ulimit -v`, a command works, or says that memory is short and leaves no file."""

import pytest
from batches import batch, cubes
from extremes import cap_memory
from outputs import files
from program import DATA, call, is_sanitized, report

pytestmark = pytest.mark.skipif(is_sanitized(), reason="the sanitizers reserve terabytes")

MFI = DATA / "MFI.json"
NOT_LOADED = 127  # from the dynamic loader


@pytest.mark.parametrize(
    "words",
    [
        ["run", MFI, "-o", "new.h5", "--pores", "--nearest", "--threads", 4],
        ["run", MFI, "-o", "new.h5", "--compress", "--threads", 4],
        ["export", "MFI.h5", "new.cube"],
        ["export", "MFI.h5", "new.png"],
        ["info", "MFI.h5"],
    ],
    ids=lambda words: " ".join(map(str, words[::2])),
)
def test_every_limit_up_to_enough(words):
    report("run", MFI, "--compress")
    before, refusals = files(), 0
    for size in range(4 << 20, 1 << 30, 1 << 19):
        done = call(*words, preexec_fn=lambda size=size: cap_memory(size))
        if done.returncode == 0:
            break
        if done.returncode != NOT_LOADED and (refusals or done.stderr):
            assert done.returncode == 1 and "memory" in done.stderr, (size, done.stderr)
            refusals += 1
        assert files() == before
    assert done.returncode == 0 and refusals > 0


def test_many_threads_fit_in_little_address_space():
    cubes(200)
    words = ["in", "-o", "out", "--pores", "--threads", 16, "--backend", "cpu"]
    assert batch(*words, preexec_fn=lambda: cap_memory(400 << 20)) == (200, 0, 0)
