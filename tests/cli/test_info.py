"""What `gridgen info` says of a structure or a stored field, and what it refuses."""

import json
from pathlib import Path

import h5py
from outputs import names
from program import CUBE, ROOT, call, refusal, report, save
from structures import WITH_OCCUPANCY, cif, group


def test_summary_says_what_reading_did():
    rows = "Si1 Si 0 0 0 0.5\nAl1 Al 0 0 0 0.5\nO1 O 0.2 0 0 1\nO2 O 0.8 0 0 1\nO3 O ? ? ? ?"
    done = call("info", save("a.cif", cif(rows, WITH_OCCUPANCY, group("P-1"))))
    lines = dict(line.split(maxsplit=1) for line in done.stdout.splitlines())
    assert lines["atoms"] == "4, AlO2Si"
    assert lines["symmetry"] == "space group P -1, named in the file: 2 operators on 5 sites"
    counts = [lines[label].split()[0] for label in ("dropped", "merged", "partial", "overlap")]
    assert counts == ["1", "2", "2", "2"] and len(done.stderr.splitlines()) == 4


def test_info_writes_only_where_it_is_told():
    save("a.json", CUBE)
    assert "overwrite" in refusal("info", "a.json", "-o", "./a.json")
    assert ".cif, .cssr or .xyz" in refusal("info", "a.json", "-o", "a.pdb")
    report("info", save("job.json", {"framework": "a.json", "output": "field.h5"}))
    assert names() == ["a.json", "job.json"]
    assert json.loads(Path("a.json").read_text()) == CUBE


def test_info_lists_every_array_on_the_grid():
    path = ROOT / "tests/fixtures/journal-2/pair.h5"
    on_grid = set()
    with h5py.File(path) as file:
        shape = file["distance"].shape
        file.visititems(
            lambda _, item: (
                on_grid.add(item.name) if getattr(item, "shape", None) == shape else None
            )
        )
    assert {"/energy/He", "/potential", "/pores/probe_1/label"} <= on_grid
    assert sorted(report("info", path)["arrays"]) == sorted(on_grid)
    assert on_grid <= set(call("info", path).stdout.split())


def test_info_refuses_other_hdf5_files():
    report("run", save("cube.json", CUBE), "--shape", 4)
    Path("cut.h5").write_bytes(Path("cube.h5").read_bytes()[:3000])
    assert "cut short" in refusal("info", "cut.h5")
    with h5py.File("cube.h5", "r+") as file:
        file["atoms/number"][0] = 200
    assert "damaged at /atoms/number" in refusal("info", "cube.h5")
    with h5py.File("cube.h5", "r+") as file:
        file.attrs["format_version"] = 2
    assert "newer" in refusal("info", "cube.h5")
    h5py.File("other.h5", "w").close()
    assert "did not write" in refusal("info", "other.h5")
