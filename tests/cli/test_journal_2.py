"""Every version reads the batch folder of frames, and the HDF5 file with a graph, labels, energies
and charges, that version 0.2.0 wrote."""

import itertools
import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from batches import batch, column, results
from outputs import copy_here, dataset, layout, read_cube
from program import CARBON_RADIUS, ROOT, refusal, report
from pytest import approx

KEPT = ROOT / "tests/fixtures/journal-2"
GRIDS = {"distance": 2e-4, "energy/He": 0.004, "potential": 0.002, "pores/probe_1/label": 0}


@pytest.fixture(autouse=True)
def copy(scratch_folder):
    copy_here(KEPT)


def test_config_and_stored_settings_give_the_same_grids_in_a_layout_that_has_only_grown(backend):
    with h5py.File("pair.h5") as file:
        config = json.loads(file.attrs["settings"]) | {"framework": "in/pair.json"}
    Path("again.json").write_text(json.dumps(config))
    outside = dataset("pair.h5") > 0
    for path in ("config.json", "again.json"):
        report("run", path, "-o", "new.h5", *backend)
        assert layout("new.h5").items() >= layout("pair.h5").items()
        for name, error in GRIDS.items():
            new, old = (dataset(file, name)[outside] for file in ("new.h5", "pair.h5"))
            assert new == approx(old, abs=error, rel=2e-4)


def test_export_reads_the_energy_and_the_potential():
    report("export", "pair.h5", "energy.cube", "--field", "He")
    images = 6 * np.array(list(itertools.product(range(-1, 3), repeat=3)))
    kelvin = 0
    for place, sigma, epsilon in [((0, 0, 0), 3.43085, 52.838), ((0.6, 0, 0), 2.57113, 22.1417)]:
        r = np.linalg.norm(images + place - 3, axis=1)
        ratio = (sigma + 2.64) / 2 / r[r < 6]
        kelvin += 4 * (epsilon * 10.9) ** 0.5 * (ratio**12 - ratio**6).sum()
    assert read_cube("energy.cube").values[2, 2, 2] == approx(8.314462e-3 * kelvin, abs=0.002)
    report("export", "pair.h5", "volts.cube", "--field", "potential")
    assert read_cube("volts.cube").values == approx(dataset("pair.h5", "potential"), rel=1e-4)


def test_export_reads_the_graph_and_the_guests_spheres():
    report("export", "pair.h5", "pair.xyz")
    radii = np.loadtxt("pair.xyz", skiprows=4, usecols=4) + CARBON_RADIUS
    assert radii == approx(3 * np.sqrt([3, 2, 2, 2]), abs=1e-5)
    report("export", "pair.h5", "pair.block", "--field", "He")
    assert Path("pair.block").read_text() == "0\n"


def test_merge_makes_the_table_and_the_results_from_the_journal():
    for name in ("summary.csv", "results.jsonl"):
        Path("batch", name).unlink()
    report("merge", "batch")
    assert results("batch") == results(KEPT / "batch")


def test_a_damaged_result_names_the_folder_and_keeps_the_table():
    journal, table = Path("batch/.gridgen/0-of-1.jsonl"), Path("batch/summary.csv").read_bytes()
    journal.write_bytes(journal.read_bytes().replace(b'"atoms":', b'"atoms";'))
    assert "batch: the journal's result for in/md.xyz is damaged" in refusal("merge", "batch")
    assert Path("batch/summary.csv").read_bytes() == table


def test_batch_goes_on_in_the_folder():
    frames = Path("in/md.xyz").read_text().splitlines(keepends=True)[:6]
    Path("in/md.xyz").write_text("".join(frames + frames[:3]))
    words = ["in/md.xyz", "-o", "batch", "--frames", "all", "--no-grids", "--graph"]
    done, skipped, failed = batch(*words, "--guest", "He", "--cutoff", 6, "--blocking")
    assert (done + skipped, failed) == (3, 0)
    windows = np.array([6, 7, 6]) * 2**0.5 - 2 * CARBON_RADIUS
    assert np.array(column("pld", "batch"), float) == approx(windows, abs=1e-6)
