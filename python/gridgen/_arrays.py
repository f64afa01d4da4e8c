"""Users' arrays: those that the library reads, and those that it fills, on the host or a GPU."""

import math
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _library as library

_DLPACK_CUDA, _DLPACK_CUDA_MANAGED = 2, 13
_LEGACY_STREAM, _PER_THREAD_STREAM = 1, 2


def doubles(name: str, values: ArrayLike, *shape: int | None) -> NDArray[np.float64]:
    """`values` as the library reads them. In `shape`, None stands for any length."""
    try:
        array = np.asarray(values, np.float64, order="C")
    except (TypeError, ValueError) as cause:
        raise ValueError(f"`{name}` must be an array of numbers: {cause}") from None
    if shape and (
        array.ndim != len(shape)
        or any(
            wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        )
    ):
        wanted = str(shape).replace("None", "n")
        raise ValueError(f"`{name}` must have the shape {wanted}, not {array.shape}")
    return array if array.flags.aligned else array.copy()


def new_arrays(shape: tuple[int, ...], *types: DTypeLike) -> list[NDArray[Any]]:
    """An empty array of each type. NumPy alone may grant more than there is memory to fill."""
    library.check_memory(math.prod(shape) * sum(np.dtype(each).itemsize for each in types))
    return [np.empty(shape, each) for each in types]


@dataclass
class Output:
    """A C-contiguous float32 array that the library may fill."""

    array: Any  # keeps the memory alive
    address: int
    shape: tuple[int, ...]
    memory: library.GpuMemory | None


def _is_from(package: str, type_name: str, array: Any) -> bool:
    return isinstance(array, getattr(sys.modules.get(package), type_name, ()))


def _on_gpu(array: Any) -> tuple[dict[str, Any], library.GpuMemory]:
    """The CUDA Array Interface has no device, so that comes from DLPack."""
    kind, device = array.__dlpack_device__()
    if kind not in (_DLPACK_CUDA, _DLPACK_CUDA_MANAGED):
        raise TypeError("`out` must be on the host or on an NVIDIA GPU")
    if _is_from("cupy", "ndarray", array):
        with array.device:  # CuPy gives the stream of the current device
            interface = array.__cuda_array_interface__
    else:
        interface = array.__cuda_array_interface__
    stream = interface.get("stream")
    if _is_from("torch", "Tensor", array):  # PyTorch gives none
        stream = sys.modules["torch"].cuda.current_stream(array.device).cuda_stream
    if stream == _PER_THREAD_STREAM:  # other threads do the work; the legacy stream waits for ours
        stream = _LEGACY_STREAM
    return interface, library.GpuMemory(device, stream)


def _is_contiguous(shape: tuple[int, ...], strides: tuple[int, ...] | None) -> bool:
    return not strides or all(
        length <= 1 or strides[axis] == 4 * math.prod(shape[axis + 1 :])
        for axis, length in enumerate(shape)
    )


def output_in(array: Any) -> Output:
    if _is_from("torch", "Tensor", array) and array.requires_grad:
        raise ValueError("`out` requires grad, and gridgen gives none; pass out.detach()")
    if _is_from("torch", "Tensor", array) and array.device.type == "cpu":
        array = array.numpy()
    if isinstance(array, np.ndarray):
        interface, memory = array.__array_interface__, None
    elif hasattr(array, "__cuda_array_interface__") and hasattr(array, "__dlpack_device__"):
        interface, memory = _on_gpu(array)
    else:
        raise TypeError(f"`out` must be a NumPy, PyTorch or CuPy array, not {type(array).__name__}")

    shape, (address, is_read_only) = tuple(interface["shape"]), interface["data"]
    if np.dtype(interface["typestr"]) != np.float32:
        raise ValueError(f"`out` must hold float32, not {array.dtype}")
    if not _is_contiguous(shape, interface.get("strides")) or address % 4:
        raise ValueError("`out` must be C-contiguous and aligned")
    if is_read_only:
        raise ValueError("`out` is read-only")
    return Output(array, address, shape, memory)
