"""Stored fields with damaged bytes, on which the HDF5 library alone crashes or invents values."""

import struct
import zlib
from pathlib import Path

import h5py
import numpy as np
import pytest
from outputs import dataset, names, read_cube
from program import CUBE, refusal, report, save

SHAPE = (3, 200, 300)  # large enough that reading past a chunk leaves the heap


def store(*flags):
    shape = ",".join(map(str, SHAPE))
    report("run", save("in.json", CUBE), "--shape", shape, "--no-view", *flags)
    Path("in.json").unlink()


def replace(old, new, after=b""):
    """Changes the first `old` that follows `after`."""
    content = Path("in.h5").read_bytes()
    at = content.index(old, content.index(after))
    Path("in.h5").write_bytes(content[:at] + new + content[at + len(old) :])


def check_refused(output):
    assert "gridgen run" in refusal("export", "in.h5", output)
    assert names() == ["in.h5"]


def chunk_shape(*sizes):
    return struct.pack("<4I", *sizes, 4)


def chunk_key(skipped_filters, plane):
    """What follows a chunk's size in the index."""
    return struct.pack("<I4Q", skipped_filters, plane, 0, 0, 0)


FLOAT = b"\x11\x20\x1f\x00"  # starts the type of /distance
FILTERS = b"\x0b\x00\x38\x00\x01\x00\x00\x00"  # starts the message that lists them

DAMAGE = {
    "value size": (FLOAT + b"\x04\x00", FLOAT + b"\x04\x20"),
    "long chunks": (chunk_shape(1, 200, 300), chunk_shape(1, 200, 30_000)),
    "thick chunks": (chunk_shape(1, 200, 300), chunk_shape(2, 200, 300)),
    "short chunks": (chunk_shape(1, 200, 300), chunk_shape(1, 200, 299)),
    "no filters": (FILTERS, b"\x00" + FILTERS[1:]),
    "one filter": (FILTERS + b"\x01\x02", FILTERS + b"\x01\x01"),
    "chunk not shuffled": (chunk_key(0, 2), chunk_key(1, 2), b"TREE\x01"),
    "chunk not deflated": (chunk_key(0, 2), chunk_key(2, 2), b"TREE\x01"),
    "chunk misplaced": (chunk_key(0, 2), chunk_key(0, 7), b"TREE\x01"),
}


@pytest.mark.parametrize("output", ["out.cube", "out.png"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_compressed_field(damage, output):
    store("--compress")
    if "filter" in damage and b"OHDR" in Path("in.h5").read_bytes():
        pytest.skip("this HDF5 writes headers of another layout, which have checksums")
    replace(*DAMAGE[damage])
    check_refused(output)


@pytest.mark.parametrize("output", ["out.cube", "out.png"])
@pytest.mark.parametrize("share", [0.1, 0.99, 1.01])
def test_chunk_that_unpacks_to_another_size(share, output):
    store("--compress")
    content = zlib.compress(bytes(int(share * 4 * SHAPE[1] * SHAPE[2])))
    with h5py.File("in.h5", "r+") as file:
        file["distance"].id.write_direct_chunk((2, 0, 0), content)
    check_refused(output)


def test_count_of_blocking_spheres():
    """There are none, so HDF5 would make up as many as the count says."""
    store("--blocking")
    replace(struct.pack("<4Q", 0, 4, 0, 4), struct.pack("<4Q", 1000, 4, 1000, 4))
    check_refused("out.block")


def test_heap_of_texts():
    """It holds the text attributes. Its first object's size is made vast."""
    store()
    content = bytearray(Path("in.h5").read_bytes())
    content[content.index(b"GCOL") + 27] = 0xFF
    Path("in.h5").write_bytes(content)
    assert "gridgen run" in refusal("info", "in.h5")
    check_refused("out.png")


@pytest.mark.parametrize(
    "layout",
    [
        {"chunks": (2, 64, 64), "compression": "gzip"},
        {"chunks": (1, 150, 300), "shuffle": True},
        {"chunks": (1, 200, 300), "fletcher32": True, "dtype": "f8"},
        {"chunks": (1, 70, 300), "shuffle": True, "compression": "gzip", "dtype": "g"},
        {"chunks": (4, 256, 512), "maxshape": (None, None, None)},
    ],
)
def test_field_that_another_program_has_repacked_is_not_damaged(layout):
    store()
    values = dataset("in.h5")
    with h5py.File("in.h5", "r+") as file:
        del file["distance"]
        file.create_dataset("distance", data=values, **layout)
    report("export", "in.h5", "out.cube")
    np.testing.assert_allclose(read_cube("out.cube").values, values, rtol=5e-7)


def test_a_missing_filter_is_not_damage():
    store()
    with h5py.File("in.h5", "r+") as file:
        values = file["distance"][...]
        del file["distance"]
        file.create_dataset("distance", data=values, compression="lzf")
    message = refusal("export", "in.h5", "new.cube", status=1)
    assert "filter" in message and "damaged" not in message and not Path("new.cube").exists()
