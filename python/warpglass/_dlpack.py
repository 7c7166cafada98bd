"""Reads an array through DLPack."""

import ctypes
import threading
from ctypes import POINTER, c_char_p, c_int, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from typing import Any

from ._description import LEGACY_STREAM, Description, layout_of
from ._library import OK, checked, library
from ._start import ensure_started

HOST_DEVICES = (1, 3)  # pageable and pinned
CUDA_DEVICES = (2, 13)  # device and managed
TYPE_CODES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("rank", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", Tensor),
    )


# Setting argtypes on ctypes.pythonapi would change them for every other package.
_is_named = ctypes.PYFUNCTYPE(c_int, ctypes.py_object, c_char_p)(("PyCapsule_IsValid", ctypes.pythonapi))
_address_in = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


def _tensor_in(capsule: object) -> Tensor:
    if _is_named(capsule, b"dltensor"):
        return Tensor.from_address(_address_in(capsule, b"dltensor"))
    if not _is_named(capsule, b"dltensor_versioned"):
        raise TypeError("its __dlpack__ did not give an unused DLPack capsule")
    versioned = VersionedTensor.from_address(_address_in(capsule, b"dltensor_versioned"))
    if versioned.major != 1:
        raise TypeError(f"it speaks DLPack {versioned.major}, and only DLPack 1 can be read")
    tensor: Tensor = versioned.tensor
    return tensor


def _element_type(tensor: Tensor) -> str:
    if tensor.code not in TYPE_CODES or tensor.lanes != 1:
        return f"of DLPack type {tensor.code} with {tensor.lanes}x{tensor.bits} bits"
    name = f"{TYPE_CODES[tensor.code]}{tensor.bits}"
    return "bool" if name == "bool8" else name


_own_streams = threading.local()


def _own_stream(device: int) -> int:
    """Each thread has its own, since an array in a capture draws the stream that it is given into that capture."""
    streams: dict[int, int] = vars(_own_streams).setdefault("of_devices", {})
    if device not in streams:
        ensure_started()
        stream = c_void_p()
        if checked(library.warpglass_create_stream(device, stream)) != OK or stream.value is None:
            return LEGACY_STREAM
        streams[device] = stream.value
    return streams[device]


def describe_dlpack(array: Any, stream: int | None) -> Description:
    """Without a stream, nothing but a wait can put the array's next write after the copy."""
    device, index = map(int, array.__dlpack_device__())
    if device not in HOST_DEVICES + CUDA_DEVICES:
        raise TypeError(f"it is on a device of DLPack type {device}: move it to the host or to a CUDA device")
    has_unknown_writer = device in CUDA_DEVICES and stream is None
    if has_unknown_writer:
        stream = _own_stream(index)
    # DLPack forbids stream 0, which means the legacy stream here.
    stream = (stream or LEGACY_STREAM) if device in CUDA_DEVICES else None
    try:
        try:
            capsule = array.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:
            capsule = array.__dlpack__(stream=stream)
    except BufferError as error:
        raise TypeError(f"it refuses DLPack ({error})") from None

    # The capsule keeps its name, so its own destructor calls the deleter when the description goes.
    tensor = _tensor_in(capsule)
    strides = tuple(tensor.strides[: tensor.rank]) if tensor.strides else None
    layout = layout_of(_element_type(tensor), tuple(tensor.shape[: tensor.rank]), strides, True)
    address = (tensor.data or 0) + tensor.byte_offset
    return Description(address, layout, capsule, stream, has_unknown_writer=has_unknown_writer)
