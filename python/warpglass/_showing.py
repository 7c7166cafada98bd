"""show(), points() and mesh().

A call that looks like the last one of its name has already been checked, so it only asks whether a copy is wanted. If
none is, a reference to its arrays is kept, because it may turn out to be the last call.
"""

import atexit
import ctypes
import math
import numbers
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ._description import Description
from ._frameworks import describe, stream_handle
from ._library import ALWAYS, OK, SKIPPED, SYNCHRONIZE, COptions, CParameter, checked, encoded, library, wants
from ._start import ensure_started

Parameter = str | float | Sequence[float]
Parts = tuple[Any, Any, Any]  # the array, its values and its faces

# A name's first call may be its only one, so up to this size it is copied to the host even if nobody watches.
FIRST_COPY_BYTES = 256 << 20


@dataclass(slots=True)
class _Call:
    """The last call of a name."""

    name: bytes
    outline: tuple[object, ...] | None  # None if the next call must be checked whatever it looks like
    is_number: bool
    kind: str | None
    parameters: Mapping[str, Parameter]
    skipped: Parts | None = None


_calls: dict[str, _Call] = {}
# For each name, what keeps the memory of its latest copies alive, with the oldest first.
_being_read: dict[bytes, list[object]] = {}
_inherited: list[object] = []
_is_hooked_into_ipython = False


def show(
    array: object,
    name: str = "array",
    *,
    kind: Literal["plot", "points", "image", "volume"] | None = None,
    stream: object = None,
    **parameters: Parameter,
) -> bool:
    """Shows an array, or adds a number to a curve. Returns whether this call was copied for a viewer.

    It waits for neither the viewer nor the GPU, and the array may be overwritten or freed next.

    Args:
        array: A number, a PyTorch, CuPy, JAX or NumPy array, or anything with DLPack or the CUDA array interface.
        name: Calls with the same name update the same tile.
        kind: The view. By default the shape decides.
        stream: The CUDA stream that writes the array. By default it is the framework's current one.
        parameters: Those of the view, such as colour_map="magma".
    """
    outline = (type(array), getattr(array, "shape", None), getattr(array, "dtype", None), kind, parameters)
    call = _calls.get(name) if type(name) is str else None
    if call is not None and call.outline == outline and wants(call.name, call.is_number):
        call.skipped = (array.detach() if getattr(array, "requires_grad", False) else array, None, None)  # type: ignore[attr-defined]
        if _being_read:
            _release_finished()
        return False
    return _show_checked(name, outline, (array, None, None), kind, parameters, stream)


def points(
    positions: object, name: str = "points", *, values: object = None, stream: object = None, **parameters: Parameter
) -> bool:
    """Shows (N, 2) or (N, 3) positions, with one value or one RGB colour for each if given. See show()."""
    return _show_geometry(name, (positions, values, None), "points", parameters, stream)


def mesh(
    vertices: object,
    faces: object,
    name: str = "mesh",
    *,
    values: object = None,
    stream: object = None,
    **parameters: Parameter,
) -> bool:
    """Shows (N, 3) vertices and (M, 3) indices, with one value or one RGB colour for each vertex if given."""
    return _show_geometry(name, (vertices, values, faces), "mesh", parameters, stream)


def _show_geometry(name: str, parts: Parts, kind: str, parameters: Mapping[str, Parameter], stream: object) -> bool:
    outline: tuple[object, ...] = (kind, parameters)
    has_gradients = False
    for part in parts:
        if part is None:
            outline += (None,)
        else:
            outline += (type(part), getattr(part, "shape", None), getattr(part, "dtype", None))
            has_gradients |= getattr(part, "requires_grad", False)
    call = _calls.get(name) if type(name) is str else None
    if call is not None and call.outline == outline and wants(call.name, False):
        call.skipped = _detached(parts) if has_gradients else parts
        if _being_read:
            _release_finished()
        return False
    return _show_checked(name, outline, parts, kind, parameters, stream)


def _detached(parts: Parts) -> Parts:
    """A tensor with gradients would keep its whole graph alive."""
    array, values, faces = (part.detach() if getattr(part, "requires_grad", False) else part for part in parts)
    return array, values, faces


def _has_outline(part: object) -> bool:
    return part is None or isinstance(part, int | float | complex) or hasattr(part, "shape")


def _show_checked(
    name: str,
    outline: tuple[object, ...],
    parts: Parts,
    kind: str | None,
    parameters: Mapping[str, Parameter],
    stream: object,
) -> bool:
    call = _Call(encoded(name, "the name, which follows the array,"), None, False, kind, parameters)
    descriptions = _describe_all(name, parts, stream)
    ensure_started()
    is_first = name not in _calls
    is_kept = is_first and sum(each.byte_count() for each in descriptions if each) <= FIRST_COPY_BYTES
    status = _copy(call, descriptions, ALWAYS if is_kept else 0)

    call.outline = outline if all(map(_has_outline, parts)) else None
    call.is_number = kind in (None, "plot") and all(math.prod(each.shape) == 1 for each in descriptions if each)
    call.skipped = _detached(parts) if status == SKIPPED else None
    _calls[name] = call
    if is_first:
        _register_hooks()
    return status == OK


def _describe_all(name: str, parts: Parts, stream: object) -> list[Description | None]:
    try:
        handle = stream_handle(stream)
        descriptions = [describe(parts[0], handle), *(None if p is None else describe(p, handle) for p in parts[1:])]
        for description in filter(None, descriptions):
            description.byte_count()
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"cannot show '{name}': {error}") from None
    return descriptions


def _parameter_text(key: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Real):
        return str(value)
    if isinstance(value, tuple | list) and all(isinstance(each, numbers.Real) for each in value):
        return ",".join(map(str, value))
    raise TypeError(f"parameter '{key}' is a {type(value).__name__}: use a str, a bool, a number or a tuple of numbers")


def _copy(call: _Call, descriptions: Sequence[Description | None], flags: int) -> int:
    array, values, faces = (each and ctypes.pointer(each.for_c()) for each in descriptions)
    pairs = [
        CParameter(encoded(key, "a parameter"), encoded(_parameter_text(key, value), f"parameter '{key}'"))
        for key, value in call.parameters.items()
    ]
    kind = None if call.kind is None else encoded(call.kind, "the kind")
    options = COptions(kind, values, faces, (CParameter * len(pairs))(*pairs), len(pairs), flags)
    status = checked(library.warpglass_show(call.name, array, options))

    owners = [each.owner for each in descriptions if each and each.stream is not None and not each.is_safe_to_free]
    if status == OK and (owners or call.name in _being_read):
        _being_read.setdefault(call.name, []).append(owners)
    _release_finished()
    return status


def _release_finished() -> None:
    for name, owners in list(_being_read.items()):
        del owners[: max(0, len(owners) - library.warpglass_unfinished(name))]
        if not owners:
            _being_read.pop(name, None)


def show_skipped_calls(only_if_watched: bool = False) -> None:
    """Copies the last call of each name, if it was skipped."""
    for name, call in list(_calls.items()):
        parts = call.skipped
        # A number is wanted whenever a viewer is attached or on its way.
        if parts is None or (only_if_watched and wants(call.name, True) != OK):
            continue
        call.skipped = None
        try:
            # The stream that was current at the call is no longer known.
            _copy(call, _describe_all(name, parts, None), ALWAYS | SYNCHRONIZE)
        except (TypeError, ValueError, RuntimeError) as error:
            print(f"warpglass: the last '{name}' can no longer be read ({error})", file=sys.stderr)


def _finish() -> None:
    try:
        show_skipped_calls(only_if_watched=True)
    finally:
        library.warpglass_finish()


def _register_hooks() -> None:
    global _is_hooked_into_ipython
    # The last to be registered runs first, which must be before this array's framework shuts down.
    atexit.unregister(_finish)
    atexit.register(_finish)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and not _is_hooked_into_ipython:
        shell.events.register("post_run_cell", lambda _result: show_skipped_calls(only_if_watched=True))
        _is_hooked_into_ipython = True


def _forget_parent() -> None:
    # Freeing a device array would call CUDA, which a forked child must not do.
    _inherited.append((_calls.copy(), _being_read.copy()))
    _calls.clear()
    _being_read.clear()


os.register_at_fork(after_in_child=_forget_parent)
