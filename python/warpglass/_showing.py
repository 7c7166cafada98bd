"""The calls that show arrays, and those that say what they belong to.

A call that looks like the last one of its name has already been checked, so it first asks whether a copy is wanted.
"""

import ctypes
import marshal
import operator
import os
import sys
import time
from dataclasses import dataclass
from typing import Any, Literal, SupportsIndex

from . import _start
from ._frameworks import describe, stream_handle
from ._library import (
    ALWAYS,
    AWAIT_COPY,
    OK,
    OPTIONS,
    SKIP,
    checked,
    encoded,
    library,
    show_holding_gil,
    step_holding_gil,
    wants,
)
from ._owners import owners
from ._parameters import Parameters
from ._torch import hide_from_compiler, never_compiled

MOST_REMEMBERED_NAMES = 1024


@dataclass(slots=True)
class _Call:
    """The last call of a name. It holds none of the program's arrays."""

    name: bytes
    kind: bytes | None
    outline: object = None  # None if the next call must be checked whatever it looks like
    is_number: bool = False
    parameters: Parameters | None = None


_calls: dict[str, _Call] = {}
_told_obstacles: set[str] = set()
os.register_at_fork(after_in_child=_calls.clear)


@never_compiled
def show(
    array: object,
    name: str = "array",
    *,
    kind: Literal["plot", "points", "image", "volume"] | None = None,
    always: bool = False,
    stream: object = None,
    **parameters: object,
) -> bool:
    """Shows an array, or adds a number to a curve. Returns whether this call was copied.

    It waits for neither the viewer nor the GPU, and the array may be overwritten or freed next.

    Args:
        array: A number, a PyTorch, CuPy, JAX or NumPy array, or anything with DLPack or the CUDA array interface.
        name: Calls with the same name update the same tile.
        kind: The view. By default the shape decides.
        always: The call is never skipped. Use it for the last call of a long loop.
        stream: The CUDA stream that writes the array. By default it is the framework's current one.
        parameters: Those of the view, such as cmap="magma". One that is left out has its default.
    """
    hide_from_compiler()
    return _show(name, array, None, None, kind, always, stream, parameters)


@never_compiled
def points(
    positions: object,
    name: str = "points",
    *,
    values: object = None,
    always: bool = False,
    stream: object = None,
    **parameters: object,
) -> bool:
    """Shows (N, 2) or (N, 3) positions, with one value or one RGB colour for each if given. See show()."""
    hide_from_compiler()
    return _show(name, positions, values, None, "points", always, stream, parameters)


@never_compiled
def mesh(
    vertices: object,
    faces: object,
    name: str = "mesh",
    *,
    values: object = None,
    always: bool = False,
    stream: object = None,
    **parameters: object,
) -> bool:
    """Shows (N, 3) vertices and (M, 3) indices, with one value or one RGB colour for each vertex if given."""
    hide_from_compiler()
    return _show(name, vertices, values, faces, "mesh", always, stream, parameters)


@never_compiled
def step(number: SupportsIndex) -> None:
    """The calls that follow belong to this step. Until the first, a name's step is its own count of calls, from 0."""
    _start.ensure_started()
    try:
        whole = operator.index(number)
    except TypeError:
        raise TypeError(f"a step must be a whole number, and not a {type(number).__name__}") from None
    if whole.bit_length() > 63:
        raise ValueError(f"a step cannot be {whole}: it must be within 2^53 of 0")
    checked(step_holding_gil(whole))


@never_compiled
def remove(name: str) -> None:
    """Forgets a name, with its tile or its curve. It need not exist."""
    hide_from_compiler()
    checked(library.warpglass_remove(encoded(name, "the name")))


@never_compiled
def clear() -> None:
    """Forgets every name."""
    hide_from_compiler()
    checked(library.warpglass_clear())


def _outline_of(part: Any) -> object:
    """Raises AttributeError if that takes more than a look."""
    if part is None or type(part) in (float, int):
        return type(part)
    return type(part), part.shape, part.dtype


def _show(
    name: str,
    array: Any,
    values: object,
    faces: object,
    kind: str | None,
    always: bool,
    stream: object,
    parameters: dict[str, Any],
) -> bool:
    call = _calls.get(name) if type(name) is str else None
    if call is not None and _start.is_off:
        return False
    start = time.monotonic()
    try:
        # Comparing the parameters themselves would wait for a tensor among them. This refuses one.
        outline: object = (_outline_of(array), kind, marshal.dumps(parameters, 2) if parameters else None)
        if values is not None or faces is not None:
            outline = (outline, _outline_of(values), _outline_of(faces))
    except (AttributeError, ValueError, RuntimeError):
        outline = None
    if call is None or outline is None or call.outline != outline:
        call = _Call(
            encoded(name, "the name, which follows the array,"), None if kind is None else encoded(kind, "the kind")
        )
    elif not call.is_number and not always and wants(call.name, 0):
        return False

    try:
        handle = None if stream is None else stream_handle(stream)
        main = describe(array, handle)
        given = call.parameters or Parameters(parameters, handle)
        others = (
            None
            if values is None and faces is None
            else [None if p is None else describe(p, handle) for p in (values, faces)]
        )
    except (TypeError, ValueError) as error:
        raise (TypeError if isinstance(error, TypeError) else ValueError)(f"cannot show '{name}': {error}") from None
    if call.parameters is None:
        _start.ensure_started()

    parts = [main, *given.on_gpu]
    packed_others = [b"", b""]
    if others:
        parts += filter(None, others)
        packed_others = [each.packed() if each else b"" for each in others]
    flags, note, is_on_gpu = ALWAYS if always else 0, b"", False
    for part in parts:
        is_on_gpu |= part.stream is not None
        if part.has_unknown_writer:
            flags |= AWAIT_COPY
        if part.obstacle:
            flags |= SKIP
            _tell_of_obstacle(name, part.obstacle)
        if part.note:
            note = part.note.encode()
    options = OPTIONS.pack(
        _address_of(call.kind) if call.kind is not None else 0,
        _address_of(packed_others[0]) if values is not None else 0,
        _address_of(packed_others[1]) if faces is not None else 0,
        given.text_address,
        given.text_count,
        flags,
        given.number_address,
        given.number_count,
        _address_of(note) if note else 0,
        0,
        0,
        start,
    )
    # Letting go of the GIL would cost a number more than its whole call takes.
    copy = show_holding_gil if call.is_number and not flags & AWAIT_COPY else library.warpglass_show
    was_copied = checked(copy(call.name, main.packed(), options)) == OK
    if was_copied and is_on_gpu:
        owners.hold(call.name, parts)

    if call.parameters is None:
        if outline is not None and not given.on_gpu:
            call.outline, call.parameters = outline, given
            call.is_number = main.layout.count == 1 and kind in (None, "plot")
        if len(_calls) >= MOST_REMEMBERED_NAMES:
            _calls.clear()
        _calls[name] = call
    return was_copied


def _address_of(data: bytes) -> int:
    return ctypes.cast(data, ctypes.c_void_p).value or 0  # type: ignore[arg-type]


def _tell_of_obstacle(name: str, obstacle: str) -> None:
    if obstacle not in _told_obstacles:
        _told_obstacles.add(obstacle)
        print(f"warpglass: '{name}' is not shown, and the program goes on: {obstacle}", file=sys.stderr)
