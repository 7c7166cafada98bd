"""The C interface of warpglass/show.h."""

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p

from ._launcher import native_folder

BAD_INPUT, OK, SKIPPED, CAPTURING, TIMED_OUT, FAILED = range(-1, 5)
HOST_MEMORY, CUDA_MEMORY = 1, 2
ALWAYS, SYNCHRONIZE = 1, 2

# The bytes of an element, in the order of warpglass_type.
ELEMENT_BYTES = {
    "uint8": 1,
    "int8": 1,
    "uint16": 2,
    "int16": 2,
    "uint32": 4,
    "int32": 4,
    "uint64": 8,
    "int64": 8,
    "float16": 2,
    "float32": 4,
    "float64": 8,
    "bfloat16": 2,
    "bool": 1,
    "complex64": 8,
    "complex128": 16,
}
TYPE_NUMBERS = {name: number for number, name in enumerate(ELEMENT_BYTES)}


class CArray(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("type", c_int32),
        ("rank", c_int32),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("stream", c_void_p),
        ("memory", c_int32),
    )


class CParameter(ctypes.Structure):
    _fields_ = (("key", c_char_p), ("value", c_char_p))


class COptions(ctypes.Structure):
    _fields_ = (
        ("kind", c_char_p),
        ("values", POINTER(CArray)),
        ("faces", POINTER(CArray)),
        ("parameters", POINTER(CParameter)),
        ("parameter_count", c_size_t),
        ("flags", c_uint32),
    )


class CSettings(ctypes.Structure):
    _fields_ = (
        ("viewer", c_char_p),
        ("name", c_char_p),
        ("command", POINTER(c_char_p)),
        ("share", c_double),
        ("fps", c_double),
    )


class CFigures(ctypes.Structure):
    _fields_ = (
        ("calls_per_second", c_double),
        ("frames_per_second", c_double),
        ("cost", c_double),
        ("latency", c_double),
        ("device_bytes", c_uint64),
        ("host_bytes", c_uint64),
        ("is_watched", c_int32),
    )


_path = str(native_folder() / "libwarpglass_show.so")
try:
    library = ctypes.CDLL(_path)
except OSError as error:
    raise ImportError(f"{error}: install warpglass with pip, or set WARPGLASS_BUILD to a build folder") from None

library.warpglass_start.argtypes = (POINTER(CSettings),)
library.warpglass_show.argtypes = (c_char_p, POINTER(CArray), POINTER(COptions))
library.warpglass_unfinished.argtypes = (c_char_p,)
library.warpglass_unfinished.restype = c_size_t
library.warpglass_slider.argtypes = (c_char_p, POINTER(c_double), c_double, c_double, c_int)
library.warpglass_checkbox.argtypes = (c_char_p, POINTER(c_int))
library.warpglass_button.argtypes = (c_char_p, POINTER(c_int))
library.warpglass_sync.argtypes = (c_double,)
library.warpglass_wait.argtypes = (c_double,)
library.warpglass_screenshot.argtypes = (c_char_p, c_int, c_int)
library.warpglass_get_figures.argtypes = (POINTER(CFigures),)
library.warpglass_finish.restype = None
library.warpglass_error.restype = c_char_p

# Every unwatched call makes this one, so it keeps the GIL and has no argtypes. Each would double its cost.
wants = ctypes.PyDLL(_path).warpglass_wants


def checked(status: int) -> int:
    if status == BAD_INPUT:
        raise ValueError(library.warpglass_error().decode(errors="replace"))
    return status


def encoded(text: object, what: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, and not {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{what} must not hold a null character: {text!r}")
    return text.encode()
