"""Describes the arrays of each framework. None is imported here, since a program that has such an array already has."""

import ctypes
import functools
import importlib
import mmap
import sys
from collections.abc import Callable
from typing import Any

from ._conversions import in_own_colours, is_pil_image, with_gaps
from ._description import LEGACY_STREAM, Description, layout_of
from ._dlpack import describe_dlpack
from ._jax import describe_jax
from ._start import finish_first_at_exit
from ._torch import describe_subclass, describe_tensor

TYPE_LETTERS = {"u": "uint", "i": "int", "f": "float", "c": "complex"}
REAL_NUMBER, COMPLEX_NUMBER = layout_of("float64", ()), layout_of("complex128", ())
TwoDoubles = ctypes.c_double * 2


def _describe_number(number: complex, _stream: int | None) -> Description:
    try:
        parts = TwoDoubles(number.real, number.imag)
    except OverflowError:
        parts = TwoDoubles(float("inf") if number.real > 0 else float("-inf"))
    return Description(ctypes.addressof(parts), COMPLEX_NUMBER if number.imag else REAL_NUMBER, parts)


def _describe_cupy(array: Any, stream: int | None) -> Description:
    cuda, pointer = sys.modules["cupy"].cuda, array.data
    if stream is None:
        stream = cuda.get_current_stream(pointer.device_id).ptr
    pooled_bytes = pointer.mem.size if isinstance(pointer.mem, cuda.memory.PooledMemory) else 0
    return Description(pointer.ptr, layout_of(array.dtype, array.shape, array.strides), pointer, stream, pooled_bytes)


def _describe_numpy(array: Any, stream: int | None) -> Description:
    layout_of(array.dtype, ())
    base, gpu_stream = array, None
    while True:
        # The GPU writes Numba's mapped and managed arrays, and their slices.
        if type(base).__name__ in ("MappedNDArray", "ManagedNDArray") and hasattr(base, "gpu_data"):
            gpu_stream = _stream_in(base.__cuda_array_interface__, stream)
        if getattr(base, "base", None) is None:
            break
        base = base.base
    # NumPy lets shared memory be closed beneath an array, and reading it then would crash the program.
    if isinstance(base, mmap.mmap) and base.closed:
        return Description(0, layout_of(array.dtype, array.shape), None, obstacle="its shared memory has been closed")
    if _is_subclass(type(array), "numpy.ma", "MaskedArray"):
        array = with_gaps(array)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    return Description(array.ctypes.data, layout_of(array.dtype, array.shape, array.strides), array, gpu_stream)


def _stream_in(interface: dict[str, Any], stream: int | None) -> int:
    return (interface.get("stream") or LEGACY_STREAM) if stream is None else stream


def _describe_cuda_array(array: Any, stream: int | None) -> Description:
    interface = array.__cuda_array_interface__
    if interface.get("mask") is not None:
        raise TypeError("it has a mask: fill the masked elements with NaN")
    code = interface["typestr"]
    if code[1:] == "b1":
        element_type = "bool"
    elif code[0] != ">" and code[1] in TYPE_LETTERS:
        element_type = f"{TYPE_LETTERS[code[1]]}{8 * int(code[2:])}"
    else:
        element_type = f"'{code}'"
    strides = interface.get("strides")
    layout = layout_of(element_type, tuple(interface["shape"]), None if strides is None else tuple(strides))
    return Description(interface["data"][0], layout, array, _stream_in(interface, stream))


def _describe_warp(array: Any, stream: int | None) -> Description:
    if not array.device.is_cuda:
        return _describe_convertible(array)
    return _describe_cuda_array(array, (array.device.stream.cuda_stream or 0) if stream is None else stream)


def _describe_convertible(array: object, _stream: int | None = None) -> Description:
    try:
        numpy = importlib.import_module("numpy")
    except ImportError:
        raise TypeError(f"a {type(array).__name__} needs NumPy to become an array: install it") from None
    return _describe_numpy(numpy.asarray(in_own_colours(array) if is_pil_image(array) else array), None)


def _is_convertible(array: object) -> bool:
    if isinstance(array, list | tuple | range) or hasattr(array, "__array__") or hasattr(array, "__array_interface__"):
        return True
    try:
        memoryview(array)  # type: ignore[arg-type]
    except TypeError:
        return False
    return not isinstance(array, bytes)


def _describe_other(array: Any, stream: int | None) -> Description:
    """A stream that the array names comes first, since DLPack does not hold back the array's next write."""
    interface = getattr(array, "__cuda_array_interface__", None)
    has_dlpack = hasattr(array, "__dlpack__") and hasattr(array, "__dlpack_device__")
    if interface is not None and (interface.get("stream") is not None or not has_dlpack):
        return _describe_cuda_array(array, stream)
    if has_dlpack:
        wrapped = getattr(array.__dlpack__, "__self__", array)
        return describe_dlpack(array, stream) if wrapped is array else describe(wrapped, stream)
    if _is_convertible(array):
        return _describe_convertible(array)
    raise TypeError(
        f"a {type(array).__name__} is not an array: use a number, a PyTorch, CuPy, JAX or NumPy array, or anything "
        "with DLPack or the CUDA array interface"
    )


def _is_subclass(kind: type, module: str, name: str) -> bool:
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


@functools.lru_cache(maxsize=256)
def _describer_of(kind: type) -> Callable[[Any, int | None], Description]:
    """It raises TypeError or ValueError, with a cause that follows "cannot show NAME: "."""
    finish_first_at_exit()
    if issubclass(kind, int | float | complex):
        return _describe_number
    if _is_subclass(kind, "torch", "Tensor"):
        torch = sys.modules["torch"]
        return describe_tensor if kind in (torch.Tensor, torch.nn.Parameter) else describe_subclass
    if _is_subclass(kind, "numpy", "ndarray"):
        return _describe_numpy
    if _is_subclass(kind, "cupy", "ndarray"):
        return _describe_cupy
    if _is_subclass(kind, "warp", "array"):
        return _describe_warp
    if _is_subclass(kind, "jax", "Array") or _is_subclass(kind, "jax.core", "Tracer"):
        return describe_jax
    return _describe_other


def describe(array: object, stream: int | None) -> Description:
    kind: type = type(array)
    return _describer_of(kind)(array, stream)


def stream_handle(stream: Any) -> int:
    """The cudaStream_t of a framework's stream."""
    if isinstance(stream, int) and 0 <= stream < 1 << 64:
        return stream
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    for attribute in ("cuda_stream", "ptr"):
        if hasattr(stream, attribute):
            return int(getattr(stream, attribute) or 0)
    raise TypeError(f"{stream!r} is not a CUDA stream: use a framework's stream, or its handle as an int")
