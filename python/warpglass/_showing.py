"""The calls that show arrays, and those that say what they belong to.

A call that looks like the last one of its name has already been checked, so it first asks whether a copy is wanted.
"""

import marshal
import operator
import os
from time import monotonic
from typing import Any, Literal, SupportsIndex

from . import _bad_values, _start
from ._call import IS_TO_BE_COPIED, LOOKS_DIFFERENT, Call
from ._conversions import classes_and_texts, from_xarray, without_palette
from ._description import Description, layout_of
from ._frameworks import describe, stream_handle
from ._library import OK, SKIPPED, checked, encoded, holding_gil, library, repeat
from ._parameters import Parameters
from ._torch import hide_from_compiler, never_compiled

MOST_REMEMBERED_NAMES = 1024

Kind = Literal["plot", "histogram", "image", "grid", "labels", "vectors", "volume", "points", "lines", "boxes"]

_calls: dict[str, Call] = {}
os.register_at_fork(after_in_child=_calls.clear)


@never_compiled
def show(
    array: object,
    name: str = "array",
    *,
    kind: Kind | None = None,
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
        parameters: Those of the view, such as cmap="magma". One that is left out has its default. With keep=N every
            call is checked and the last N are kept, until one has a value that is not finite or is past limit=X: see
            first_not_finite().
    """
    hide_from_compiler()
    if type(array).__name__ == "DataArray":
        array, parameters = from_xarray(array, kind, parameters)
    elif kind == "labels":
        array = without_palette(array)
    return _show(name, array, None, None, kind, always, stream, parameters)


@never_compiled
def points(
    positions: object,
    name: str = "points",
    *,
    values: object = None,
    vectors: object = None,
    always: bool = False,
    stream: object = None,
    **parameters: object,
) -> bool:
    """Shows (N, 2 or 3) positions or an (H, W, 3) map of them, each with a value or a colour and an arrow if given."""
    hide_from_compiler()
    return _show(name, positions, values, vectors, "points", always, stream, parameters)


@never_compiled
def lines(
    points: object,
    name: str = "lines",
    *,
    segments: object = None,
    values: object = None,
    always: bool = False,
    stream: object = None,
    **parameters: object,
) -> bool:
    """Shows a path of (N, 2 or 3) points, (K, N, 2 or 3) paths, or (M, 2) segments that index the points.

    The values are one number or one RGB colour for each point, or for each path.
    """
    hide_from_compiler()
    return _show(name, points, values, segments, "lines", always, stream, parameters)


@never_compiled
def boxes(
    corners: object,
    name: str = "boxes",
    *,
    labels: object = None,
    always: bool = False,
    stream: object = None,
    **parameters: object,
) -> bool:
    """Shows (N, 4) boxes as x0, y0, x1, y1, or (N, 6) in space.

    The labels are a text for each, or an array of whole numbers, which `classes` may name. Each class has a colour.
    """
    hide_from_compiler()
    classes, texts = classes_and_texts(labels)
    return _show(name, corners, classes, texts, "boxes", always, stream, parameters)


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
    """Shows (N, 3) vertices and (M, 3 or 4) indices, with a value or an RGB colour for each vertex if given."""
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
    checked(holding_gil.warpglass_step(whole))
    _start.step = whole


@never_compiled
def remove(name: str) -> None:
    """Forgets a name, with its tile or its curve. It need not exist."""
    hide_from_compiler()
    checked(library.warpglass_remove(encoded(name, "the name")))
    for shard in [each for each, owner in _bad_values.shard_owners.items() if owner == name]:
        del _bad_values.shard_owners[shard]
        checked(library.warpglass_remove(shard.encode()))
    if _bad_values.gathered is not None and _bad_values.gathered.name == name:
        _bad_values.gathered = None


@never_compiled
def clear() -> None:
    """Forgets every name."""
    hide_from_compiler()
    checked(library.warpglass_clear())
    _bad_values.shard_owners.clear()
    _bad_values.gathered = None


def _show(
    name: str,
    array: Any,
    values: object,
    extra: object,
    kind: str | None,
    always: bool,
    stream: object,
    parameters: dict[str, Any],
) -> bool:
    call = _calls.get(name) if type(name) is str else None
    if call is not None and _start.is_off:
        return False
    try:
        # Comparing the parameters themselves would wait for a tensor among them. This refuses one.
        marshalled = marshal.dumps(parameters, 2) if parameters else None
        is_plain = True
    except ValueError:
        marshalled, is_plain = None, False
    result = LOOKS_DIFFERENT
    if call is not None and call.outline is not None and is_plain:
        result = repeat(call.outline, array, values, extra, kind, marshalled, always, stream is not None)
        if result < LOOKS_DIFFERENT:
            return result == OK or (result != SKIPPED and checked(result) == OK)

    start, parts = monotonic(), (array, values, extra)
    encoded_name = encoded(name, "the name, which follows the array,")
    encoded_kind = None if kind is None else encoded(kind, "the kind")
    try:
        handle = None if stream is None else stream_handle(stream)
        given = call.parameters if call is not None and result == IS_TO_BE_COPIED else Parameters(parameters, handle)
    except (TypeError, ValueError, RuntimeError) as error:
        raise _mistake(name, error) from None
    if (
        call is not None
        and result != IS_TO_BE_COPIED
        and not always
        and call.is_skipped(parts, encoded_kind, given, start)
    ):
        return False
    try:
        main = describe(array, handle)
        others = [None if part is None else describe(part, handle) for part in parts[1:]]
    except (TypeError, ValueError, RuntimeError) as error:
        raise _mistake(name, error) from None
    except MemoryError:
        main, others = Description(0, layout_of("uint8", (2,)), None, obstacle="there is no memory to convert it"), []
        return Call(encoded_name, None, Parameters({}, None)).copy(main, others, always, start)
    if call is not None and result == IS_TO_BE_COPIED:
        return call.copy(main, others, always, start)

    call = Call(encoded_name, encoded_kind, given, [None if part is None else part.layout for part in (main, *others)])
    _start.ensure_started()
    was_copied = call.copy(main, others, always, start)
    call.is_number = main.layout.count == 1 and kind in (None, "plot")
    if is_plain and not given.on_gpu:
        call.remember(parts, main, kind, marshalled)
    else:
        call.parameters = Parameters({}, None)  # They may hold a tensor.
    if len(_calls) >= MOST_REMEMBERED_NAMES:
        _calls.clear()
    _calls[name] = call
    return was_copied


def _mistake(name: str, error: Exception) -> Exception:
    return (ValueError if isinstance(error, ValueError) else TypeError)(f"cannot show '{name}': {error}")


# The compiler stops here without a warning, which it would give for the built-in function inside.
_show._torchdynamo_disable = True  # type: ignore[attr-defined]
