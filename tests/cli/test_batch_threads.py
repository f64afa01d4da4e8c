"""Workers with one thread each, through all that they share. `make race-test` runs this under
ThreadSanitizer, which cannot follow OpenMP's own threads."""

import shutil
from pathlib import Path

import pytest
from batches import batch, cubes, results
from program import DATA

CIF = """data_salt
_cell_length_a {edge}
_cell_length_b {edge}
_cell_length_c {edge}
_cell_angle_alpha 90
_cell_angle_beta 90
_cell_angle_gamma 90
_symmetry_space_group_name_H-M 'F m -3 m'
loop_
_atom_site_label
_atom_site_fract_x
_atom_site_fract_y
_atom_site_fract_z
Na1 0 0 0
Cl1 0.5 0.5 0.5
"""


@pytest.mark.parametrize(
    "flags",
    [["--shape", 12, "--nearest"], ["--shape", 12, "--compress", "--blocking", "--distribution"]],
    ids=["grids", "pores"],
)
def test_workers_side_by_side_give_the_files_of_one(backend, flags):
    cubes(4)
    for n in range(4):
        Path(f"in/salt{n}.cif").write_text(CIF.format(edge=7 + n))
        Path(f"in/broken{n}.json").write_text("{")
    shutil.copy(DATA / "MOF-74.json", "in")
    words = ["in", *flags, *backend]
    assert batch(*words, "-o", "one", "--threads", 1, status=3) == (9, 0, 4)
    assert batch(*words, "-o", "out", "--threads", 4, status=3) == (9, 0, 4)
    assert results() == results("one")
    shutil.move("in", "moved")
    assert batch("moved", *words[1:], "-o", "out", "--threads", 4, status=3) == (0, 9, 4)
