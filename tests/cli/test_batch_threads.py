"""Workers with one thread each, through all that they share. `make race-test` runs this under
ThreadSanitizer, which cannot follow OpenMP's own threads."""

import shutil

import pytest
from batches import batch, cubes, results
from program import DATA, save
from structures import cif, group


def rock_salt(edge):
    rows, tags = "Na1 0 0 0\nCl1 0.5 0.5 0.5", "label fract_x fract_y fract_z"
    return cif(rows, tags, group("F m -3 m"), (edge, edge, edge, 90, 90, 90))


@pytest.mark.parametrize(
    "flags",
    [["--shape", 12, "--nearest"], ["--shape", 12, "--compress", "--blocking", "--distribution"]],
    ids=["grids", "pores"],
)
def test_workers_side_by_side_give_the_files_of_one(backend, flags):
    cubes(4)
    for n in range(4):
        save(f"in/salt{n}.cif", rock_salt(7 + n))
        save(f"in/broken{n}.json", "{")
    shutil.copy(DATA / "MOF-74.json", "in")
    words = ["in", *flags, *backend]
    assert batch(*words, "-o", "one", "--threads", 1, status=3) == (9, 0, 4)
    assert batch(*words, "-o", "out", "--threads", 4, status=3) == (9, 0, 4)
    assert results() == results("one")
    shutil.move("in", "moved")
    assert batch("moved", *words[1:], "-o", "out", "--threads", 4, status=3) == (0, 9, 4)
