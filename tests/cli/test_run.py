"""`gridgen run` stores the right field on the grid that was asked for."""

import json
import os
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import h5py
import numpy as np
import pytest
from exact import check_file, field_at
from program import CUBE, DATA, ROOT, call, refusal, report, save

MOF_74 = DATA / "MOF-74.json"


@pytest.mark.parametrize("path", sorted(DATA.glob("*.json")), ids=lambda path: path.stem)
def test_real_framework(path, backend):
    result = report("run", path, "--spacing", 0.4, *backend)
    values = check_file(f"{path.stem}.h5")
    assert (result["min"], result["max"]) == (values.min(), values.max())
    assert (result["shape"], result["backend"]) == (list(values.shape), backend[1])
    assert set(result["seconds"]) == {"read", "field", "pores", "write", "total"}


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.json")), ids=lambda path: path.stem)
def test_example_config(path, backend):
    assert report("run", path, *backend)["output"] == f"{path.stem}.h5"
    check_file(f"{path.stem}.h5")


def test_direct_kernel(backend):
    report("run", MOF_74, "--shape", 19, "--kernel", "direct", *backend)
    check_file("MOF-74.h5")


@pytest.mark.parametrize("vector", ["avx512", "avx2", "baseline"])
def test_vector_width(vector, devices):
    if vector not in devices["cpu"]["vectors"]:
        pytest.skip(f"no {vector}")
    done = call("run", MOF_74, "--backend", "cpu", env=os.environ | {"GRIDGEN_VECTOR": vector})
    assert vector in done.stdout
    check_file("MOF-74.h5")


@pytest.mark.parametrize(
    ("flags", "shape", "span"),
    [
        ("", [30, 30, 30], [6, 6, 6]),
        ("--spacing 0.7", [9, 9, 9], [6, 6, 6]),
        ("--spacing 1e9", [1, 1, 1], [6, 6, 6]),
        ("--spacing 0.7 --cells 2,1,3", [18, 9, 27], [12, 6, 18]),
        ("--shape 5,6,7 --cells 2,1,3", [5, 6, 7], [12, 6, 18]),
        ("--spacing=0.5 --size 4,10,1.2", [8, 20, 3], [4, 10, 1.2]),
    ],
)
def test_grid_of_a_cubic_lattice_by_formula(flags, shape, span):
    origin = np.array([-7.5, 0.25, 100])
    report("run", save("cube.json", CUBE), "--origin", "-7.5,0.25,100", *flags.split())
    with h5py.File("cube.h5") as file:
        assert np.allclose(file["step"], np.diag(span) / shape, rtol=0, atol=1e-12)
        points = origin + np.moveaxis(np.indices(shape), 0, -1) * np.divide(span, shape)
        exact = np.linalg.norm((points + 3) % 6 - 3, axis=-1) - 1.7
        assert np.abs(file["distance"][...] - exact).max() <= 1e-4


def test_nearest_atom(backend):
    report("run", MOF_74, "--shape", 11, "--nearest", *backend)
    with h5py.File("MOF-74.h5") as file:
        assert file["nearest"].dtype == np.int32
        assert [axis[0].name for axis in file["nearest"].dims] == ["/a", "/b", "/c"]
        nearest, distance = file["nearest"][...], file["distance"][...]
        for atom in np.unique(nearest):
            own = (file[f"atoms/{name}"][atom : atom + 1] for name in ("position", "radius"))
            points = np.argwhere(nearest == atom) @ file["step"][...]
            exact = field_at(points, file["cell"][...], *own)
            assert np.abs(distance[nearest == atom] - exact).max() <= 1e-4


def test_layout_and_info():
    atoms = [
        {"element": "O", "xyz": [7, -1, 0], "occupancy": 0.5},
        {"frac": [0, 0, 0.5], "radius": 1},
    ]
    ran = report("run", save("in.json", CUBE | {"name": "é<", "atoms": atoms}), "--shape", "2,3,4")
    with h5py.File("in.h5") as file:
        assert dict(file.attrs, settings=None) == {
            "format": "gridgen",
            "format_version": 1,
            "generator": call("--version").stdout.strip(),
            "name": "é<",
            "settings": None,
        }
        assert json.loads(file.attrs["settings"])["grid"]["shape"] == [2, 3, 4]
        assert np.allclose(file["atoms/position"], [[1, 5, 0], [0, 0, 3]])
        columns = [list(file["atoms"][name]) for name in ("radius", "occupancy", "number")]
        assert columns == [[1.52, 1], [0.5, 1], [8, 0]]
        assert list(file["c"]) == [0, 0.25, 0.5, 0.75]
    stored = report("info", "in.h5")
    for key in ("name", "atoms", "formula", "volume", "density", "shape"):
        assert stored[key] == ran[key]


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


def test_damage_that_the_hdf5_library_does_not_survive():
    """The global heap holds the text attributes. Its first object's size is made vast."""
    report("run", save("cube.json", CUBE), "--shape", 4, "--no-view")
    content = bytearray(Path("cube.h5").read_bytes())
    content[content.index(b"GCOL") + 27] = 0xFF
    Path("cube.h5").write_bytes(content)
    assert "gridgen run" in refusal("info", "cube.h5")
    assert "gridgen run" in refusal("export", "cube.h5", "cube.png")


def test_same_bytes_whatever_the_threads_name_or_heap(backend):
    for n, threads in enumerate((1, 2, 7)):
        heap = os.environ | {"MALLOC_PERTURB_": str(50 * n + 1)}
        flags = ["--spacing", 0.11, "--nearest", "--threads", threads, *backend]
        report("run", MOF_74, *flags, "-o", "x" * (n + 1) + ".h5", env=heap)
    assert len({path.read_bytes() for path in Path().glob("*.h5")}) == 1


@pytest.mark.parametrize("hand", [1, -1])
@pytest.mark.parametrize("box", [[], ["--size", "3,4,5"]], ids=["cell", "box"])
def test_view_holds_the_grid_the_right_way_out(hand, box):
    cell = {"vectors": [[6 * hand, 0, 0], [2, 7, 0], [1, -3, 5]]}
    save("f.json", CUBE | {"cell": cell})
    report("run", "f.json", "--shape", "4,5,6", "--origin", "1,2,3", *box)
    with h5py.File("f.h5") as file:
        points = file["view/xyz_a"][...] + file["view/xyz_bc"][...]
        exact = (points - file["origin"][...]) @ np.linalg.inv(file["step"][...])
        index = np.rint(exact).astype(int)
        assert np.abs(exact - index).max() < 1e-4
        assert len(np.unique(index.reshape(-1, 3), axis=0)) == (120 if box else 210)
        wrapped = tuple(np.moveaxis(index % (4, 5, 6), -1, 0))
        assert np.array_equal(file["view/distance"], file["distance"][...][wrapped])
    fastest_first = [points[0, 0, 1], points[0, 1, 0], points[1, 0, 0]] - points[0, 0, 0]
    assert np.linalg.det(fastest_first) > 0


def test_sidecar_names_real_datasets_of_an_awkward_file():
    report("run", MOF_74, "--shape", 3, "-o", "a&b <c>: é.h5")
    sidecar = ElementTree.parse("a&b <c>: é.xmf2")
    assert [grid.get("Name") for grid in sidecar.iter("Grid")] == ["field", "atoms", "cell"]
    items = sidecar.findall(".//DataItem[@Format='HDF']")
    assert len(items) == 6
    for item in items:
        name, dataset = item.text.removeprefix("FILE:").rsplit(":", 1)
        with h5py.File(name) as file:
            assert file[dataset].shape == tuple(map(int, item.get("Dimensions").split()))


def test_no_view():
    report("run", save("cube.json", CUBE), "--no-view")
    with h5py.File("cube.h5") as file:
        assert "view" not in file and not Path("cube.xmf2").exists()


def test_auto_keeps_a_small_job_on_the_cpu_and_says_why():
    assert "a job this small" in call("run", save("cube.json", CUBE)).stdout


def test_auto_takes_a_gpu_for_a_large_job(devices):
    if not devices["cuda"]["devices"]:
        pytest.skip("no GPU")
    result = report("run", DATA / "HKUST-1.json", "--kernel", "direct", "--shape", 128)
    assert result["backend"] == "cuda"


def test_cuda_never_falls_back():
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    assert "CUDA" in refusal("run", MOF_74, "--backend", "cuda", status=1, env=hidden)
    assert "CUDA" in refusal("run", MOF_74, "--backend", "cuda", "--device", 99, status=1)
    assert not list(Path().iterdir())


def test_threads_follow_affinity_and_slurm():
    def threads(cpus, **variables):
        names = ("OMP_NUM_THREADS", "SLURM_CPUS_PER_TASK")
        plain = {key: value for key, value in os.environ.items() if key not in names}
        found = report(
            "devices", env=plain | variables, preexec_fn=lambda: os.sched_setaffinity(0, cpus)
        )
        return found["cpu"]["threads"]

    allowed = os.sched_getaffinity(0)
    assert threads(allowed) == threads(allowed, SLURM_CPUS_PER_TASK="999") == len(allowed)
    assert threads({min(allowed)}) == threads(allowed, SLURM_CPUS_PER_TASK="1") == 1
