"""The calls through which the viewer's panel steers the program."""

import numbers
from ctypes import c_double, c_int
from typing import overload

from ._library import TIMED_OUT, checked, encoded, library
from ._start import ensure_started
from ._torch import never_compiled

# Python handles Ctrl+C only between two calls into C.
WAIT_SLICE_SECONDS = 0.1


@overload
def slider(name: str, initial: int, min: int, max: int) -> int: ...
@overload
def slider(name: str, initial: float, min: float = 0.0, max: float = 1.0) -> float: ...
@never_compiled
def slider(name: str, initial: float, min: float = 0.0, max: float = 1.0) -> float:
    """The value of a slider in the panel. It has whole steps if all three numbers are ints."""
    ensure_started()
    is_whole = all(isinstance(each, numbers.Integral) for each in (initial, min, max))
    value = c_double(float(initial))
    checked(library.warpglass_slider(encoded(name, "the name"), value, float(min), float(max), is_whole))
    return int(value.value) if is_whole else value.value


@never_compiled
def checkbox(name: str, initial: bool = False) -> bool:
    """The state of a check box in the panel."""
    ensure_started()
    value = c_int(bool(initial))
    checked(library.warpglass_checkbox(encoded(name, "the name"), value))
    return bool(value.value)


@never_compiled
def button(name: str) -> bool:
    """True once for each press of a button in the panel."""
    ensure_started()
    was_pressed = c_int()
    checked(library.warpglass_button(encoded(name, "the name"), was_pressed))
    return bool(was_pressed.value)


@never_compiled
def sync() -> None:
    """The place where Pause holds the program, and Step lets it pass once. Otherwise it returns at once."""
    ensure_started()
    while library.warpglass_sync(WAIT_SLICE_SECONDS) == TIMED_OUT:
        pass
