"""The C interface of warpglass/show.h."""

import ctypes
import struct
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_int64, c_size_t, c_uint64, c_void_p

from ._launcher import native_folder

BAD_INPUT, OK, SKIPPED, CAPTURING, TIMED_OUT, FAILED = range(-1, 5)
HOST_MEMORY, CUDA_MEMORY = 1, 2
ALWAYS, AWAIT_COPY, SKIP, CHECK_ONLY = 1, 2, 4, 8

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

# warpglass_array and warpglass_options. Packing bytes is several times as quick as filling a ctypes.Structure.
ARRAY = struct.Struct("PiiPPPi0P")
OPTIONS, TIME = struct.Struct("PPPPNIPNPPPPPPPP"), struct.Struct("d")


class CSettings(ctypes.Structure):
    _fields_ = (
        ("viewer", c_char_p),
        ("name", c_char_p),
        ("command", POINTER(c_char_p)),
        ("share", c_double),
        ("fps", c_double),
        ("is_worker", c_int32),
        ("link_descriptor", c_int32),
    )


class CPicture(ctypes.Structure):
    _fields_ = (("width", c_int32), ("height", c_int32), ("name", c_char_p), ("theme", c_char_p), ("scale", c_double))


class CPose(ctypes.Structure):
    _fields_ = (("position", c_double * 3), ("target", c_double * 3), ("fov", c_double), ("has_y_up", c_int32))


class CCamera(ctypes.Structure):
    _fields_ = (
        ("pose", CPose),
        ("world_from_view", c_double * 4 * 4),
        ("width", c_int32),
        ("height", c_int32),
        ("has_moved", c_int32),
    )


class CClick(ctypes.Structure):
    _fields_ = (
        ("position", c_double * 3),
        ("index", c_int64 * 8),
        ("axes", c_int32),
        ("rank", c_int32),
        ("button", c_int32),
    )


class CFound(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char * 128),
        ("within", ctypes.c_char * 16),
        ("step", c_int64),
        ("index", c_int64 * 8),
        ("rank", c_int32),
        ("value", c_double),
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


_path = str(native_folder() / "libwarpglass_python.so")
try:
    library = ctypes.CDLL(_path)
except OSError as error:
    raise ImportError(f"{error}: install warpglass with pip, or set WARPGLASS_BUILD to a build folder") from None

library.warpglass_start.argtypes = (POINTER(CSettings),)
library.warpglass_renew_allowance.restype = None
library.warpglass_create_stream.argtypes = (c_int, POINTER(c_void_p))
library.warpglass_slider.argtypes = (c_char_p, POINTER(c_double), c_double, c_double, c_int)
library.warpglass_checkbox.argtypes = (c_char_p, POINTER(c_int))
library.warpglass_button.argtypes = (c_char_p, POINTER(c_int))
library.warpglass_sync.argtypes = (c_double,)
library.warpglass_wait.argtypes = (c_double,)
library.warpglass_save_picture.argtypes = (c_char_p, POINTER(CPicture))
library.warpglass_start_film.argtypes = (c_char_p, POINTER(CPicture), c_int)
library.warpglass_get_camera.argtypes = (c_char_p, POINTER(CPose), POINTER(CCamera))
library.warpglass_get_click.argtypes = (c_char_p, POINTER(CClick))
library.warpglass_first_not_finite.argtypes = (c_int, POINTER(CFound))
library.warpglass_python_report.argtypes = (c_char_p, c_char_p, c_int64, c_double, POINTER(c_int64), c_int)
library.warpglass_python_default_kind.argtypes = (POINTER(c_int64), c_int, c_int, c_int)
library.warpglass_python_default_kind.restype = c_char_p
library.warpglass_get_figures.argtypes = (POINTER(CFigures),)
library.warpglass_finish.restype = None
library.warpglass_error.restype = c_char_p

# These never wait, and giving up the GIL would double their cost.
holding_gil = ctypes.PyDLL(_path)
holding_gil.warpglass_step.argtypes = (c_int64,)
holding_gil.warpglass_python_measure.argtypes = (c_char_p, c_int, c_int, c_void_p, c_int)
holding_gil.warpglass_python_hold.argtypes = (ctypes.py_object, c_size_t)
holding_gil.warpglass_python_repeat.restype = ctypes.py_object
repeat = holding_gil.warpglass_python_repeat()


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
