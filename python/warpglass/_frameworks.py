"""Describes the arrays of each framework. None is imported here, since a program that has such an array already has."""

import ctypes
import importlib
import mmap
import sys
from typing import Any

from ._description import LEGACY_STREAM, Description, element_bytes
from ._dlpack import describe_dlpack

TYPE_LETTERS = {"u": "uint", "i": "int", "f": "float", "c": "complex"}


def _describe_number(number: complex) -> Description:
    try:
        parts = (ctypes.c_double * 2)(number.real, number.imag)
    except OverflowError:
        raise ValueError("the number is too large for a float") from None
    return Description(ctypes.addressof(parts), "complex128" if number.imag else "float64", (), None, parts)


def _describe_torch(tensor: Any, stream: int | None) -> Description:
    torch = sys.modules["torch"]
    if tensor.layout != torch.strided or tensor.is_nested:
        raise TypeError("it is a sparse or nested tensor: make it dense first")
    if not tensor.is_cuda and tensor.device.type != "cpu":
        raise TypeError(f"it is on the device '{tensor.device}': move it to the CPU or to a CUDA device")
    if tensor.is_conj() or tensor.is_neg():
        tensor = tensor.detach().resolve_conj().resolve_neg()
    element_type = str(tensor.dtype).removeprefix("torch.")
    size = element_bytes(element_type)
    strides = [stride * size for stride in tensor.stride()]
    description = Description(tensor.data_ptr(), element_type, tensor.shape, strides, tensor)
    if tensor.is_cuda:
        current = torch.cuda.current_stream(tensor.device)
        description.stream = current.cuda_stream if stream is None else stream
        if stream is None and not torch.cuda.is_current_stream_capturing():
            tensor.detach().record_stream(current)
            description.is_safe_to_free = True
    return description


def _describe_cupy(array: Any, stream: int | None) -> Description:
    if stream is None:
        with array.device:
            stream = sys.modules["cupy"].cuda.get_current_stream().ptr
    return Description(array.data.ptr, array.dtype.name, array.shape, array.strides, array, stream)


def _describe_jax(array: Any, stream: int | None) -> Description:
    jax = sys.modules["jax"]
    if isinstance(array, jax.core.Tracer):
        raise TypeError("it is being traced: show it outside of jit, grad and vmap")
    element_bytes(array.dtype.name)
    if not array.is_fully_addressable:
        raise TypeError("it is spread over several processes: show one of its addressable_shards")
    device = min(array.devices(), key=lambda each: each.id)
    if len(array.devices()) > 1:
        array = jax.device_put(array, device)
    # JAX cannot donate a buffer that DLPack has lent out, so a copy on JAX's own stream is lent in its place.
    return describe_dlpack(array if device.platform == "cpu" else jax.numpy.copy(array), stream)


def _describe_numpy(array: Any) -> Description:
    base = array
    while (under := getattr(base, "base", None)) is not None:
        base = under
    # NumPy lets shared memory be closed beneath an array, and reading it then would crash the program.
    if isinstance(base, mmap.mmap) and base.closed:
        raise ValueError("its shared memory has been closed")
    element_bytes(array.dtype.name)
    if _is_instance(array, "numpy.ma", "MaskedArray"):
        array = (array if array.dtype.kind in "fc" else array.astype("float64")).filled(float("nan"))
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    return Description(array.ctypes.data, array.dtype.name, array.shape, array.strides, array)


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
    if stream is None:
        stream = interface.get("stream") or LEGACY_STREAM
    return Description(interface["data"][0], element_type, interface["shape"], interface.get("strides"), array, stream)


def _describe_convertible(array: object) -> Description:
    try:
        numpy = importlib.import_module("numpy")
    except ImportError:
        raise TypeError(f"a {type(array).__name__} needs NumPy to become an array: install it") from None
    return _describe_numpy(numpy.asarray(array))


def _is_instance(array: object, module: str, name: str) -> bool:
    return isinstance(array, getattr(sys.modules.get(module), name, ()))


def _is_convertible(array: object) -> bool:
    if isinstance(array, list | tuple | range) or hasattr(array, "__array__") or hasattr(array, "__array_interface__"):
        return True
    try:
        memoryview(array)  # type: ignore[arg-type]
    except TypeError:
        return False
    return not isinstance(array, bytes)


def describe(array: object, stream: int | None) -> Description:
    """Raises TypeError or ValueError, with a cause that follows "cannot show NAME: "."""
    if isinstance(array, int | float | complex):
        return _describe_number(array)
    if _is_instance(array, "torch", "Tensor"):
        return _describe_torch(array, stream)
    if _is_instance(array, "numpy", "ndarray"):
        return _describe_numpy(array)
    if _is_instance(array, "cupy", "ndarray"):
        return _describe_cupy(array, stream)
    if _is_instance(array, "jax", "Array"):
        return _describe_jax(array, stream)
    if hasattr(array, "__dlpack__") and hasattr(array, "__dlpack_device__"):
        return describe_dlpack(array, stream)
    if hasattr(array, "__cuda_array_interface__"):
        return _describe_cuda_array(array, stream)
    if _is_convertible(array):
        return _describe_convertible(array)
    raise TypeError(
        f"a {type(array).__name__} is not an array: use a number, a PyTorch, CuPy, JAX or NumPy array, or anything "
        "with DLPack or the CUDA array interface"
    )


def stream_handle(stream: Any) -> int | None:
    """The cudaStream_t of a framework's stream."""
    if stream is None or (isinstance(stream, int) and stream >= 0):
        return stream
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    for attribute in ("cuda_stream", "ptr"):
        if hasattr(stream, attribute):
            return int(getattr(stream, attribute))
    raise TypeError(f"{stream!r} is not a CUDA stream: use a framework's stream, or its handle as an int")
