"""Shows on rank 0 an array that lies on many ranks."""

import ctypes
import importlib
import operator
import re
import struct
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from time import monotonic
from typing import Any

from . import _bad_values, _start
from ._bad_values import BadValue
from ._call import Call, tell_of_obstacle
from ._description import layout_of
from ._frameworks import describe
from ._library import TYPE_NUMBERS, encoded, library
from ._parameters import Parameters
from ._ranks import ranks_for
from ._shards import Box, Indices, Outline, is_jax_array, local_shards, place_shards
from ._showing import show
from ._torch import hide_from_compiler, never_compiled

TOTALS = struct.Struct("dddqqq")
MOST_CHANNELS, MOST_COLUMNS, MOST_CURVES = 4, 6, 10

_calls: Counter[str] = Counter()


@dataclass(frozen=True)
class Offer:
    """What each rank tells all others first, so that they raise together or go on together."""

    outline: Outline | Exception
    found: tuple[int, BadValue] | None  # with the number of the shard
    terms: str  # that all ranks must give alike
    is_off: bool


def _is_count(given: Any) -> bool:
    return hasattr(given, "__index__") and given >= 1


def _mistake(subject: str, error: Exception) -> Exception:
    cause = re.sub("^cannot show '.*?': ", "", str(error))
    return (ValueError if isinstance(error, ValueError) else TypeError)(f"{subject}: {cause}")


def _shard_name(name: str, rank: int, number: int) -> str:
    return f"{name}/rank {rank}" + (f".{number}" if number else "")


def _view_of(whole: Indices, dtype: str, parameters: dict[str, Any]) -> str:
    """The kind of view that the whole would get."""
    if parameters.get("vector") in ("arrows", "streamlines"):
        return "vectors"
    if parameters.get("kind") is not None:
        return str(parameters["kind"])
    shape = (ctypes.c_int64 * len(whole))(*whole)
    kind: bytes = library.warpglass_python_default_kind(shape, len(whole), TYPE_NUMBERS[dtype], "index0" in parameters)
    return kind.decode()


def _space_axes(whole: Indices, kind: str) -> list[int]:
    """The axes that may be reduced."""
    axes = [axis for axis, length in enumerate(whole) if length > 1]
    long_axes = [axis for axis in axes if whole[axis] > MOST_CHANNELS]
    if kind in ("lines", "boxes"):
        return []
    if kind == "histogram":
        return axes
    if kind == "points":
        return [axis for axis in axes if whole[axis] > MOST_COLUMNS]
    if kind == "plot":
        lengths = [whole[axis] for axis in axes[-2:]]
        return axes[-2:-1] if len(lengths) == 2 and lengths[1] <= min(lengths[0], MOST_CURVES) else axes[-1:]
    if kind == "volume":
        return (axes if len(axes) > 2 else [*range(len(whole))])[-3:]
    if kind == "vectors" and len(axes) > 3 and 3 in (whole[axes[-1]], whole[axes[-4]]):
        return long_axes[-3:]
    return axes if len(axes) == 2 else long_axes[-2:]


def _method_for(kind: str, whole: Indices, boxes: Sequence[Box], shows_phase: bool) -> str:
    if kind == "points" and len(whole) == 2 and all(box.shape[1] == whole[1] <= MOST_COLUMNS for box in boxes):
        return "rows"
    return "samples" if kind in ("points", "histogram") or shows_phase else "extremes"


def _numbers_of(given: Any) -> list[float]:
    if isinstance(given, str):
        given = None if given == "auto" else given.split(",")
    return [] if given is None else [float(each) for each in given]


def _edges(whole: Indices, axes: Sequence[int], parameters: dict[str, Any]) -> list[tuple[float, float]]:
    """For x, y and z, the coordinates of the outer edges of the first sample and of the last."""
    numbers = _numbers_of(parameters.get("extent"))
    if not numbers:
        spacing = _numbers_of(parameters.get("spacing")) or [1] * len(axes)
        return [(-0.5 * size, (whole[axis] - 0.5) * size) for axis, size in zip(reversed(axes), spacing, strict=False)]
    edges = list(zip(numbers[::2], numbers[1::2], strict=False))
    if len(edges) != len(axes):
        raise ValueError(f"its extent must have {2 * len(axes)} numbers")
    return [edges[0], edges[1][::-1]] if len(axes) == 2 and parameters.get("origin") != "lower" else edges


def _report_first_find(name: str, offers: Sequence[Offer], boxes: Sequence[Box], is_root: bool) -> None:
    finds = []
    for box in boxes:
        number, found = offers[box.rank].found or (None, None)
        if found is not None and number == box.number:
            index = tuple(map(operator.add, found.index, box.offset))
            finds.append(replace(found, name=name, index=index, rank=box.rank))
    if not finds or _bad_values.gathered is not None:
        return
    _bad_values.gathered = first = min(finds, key=lambda each: (each.step, each.index))
    if is_root:
        place = (ctypes.c_int64 * len(first.index))(*first.index)
        within = f"rank {first.rank} shard".encode()
        library.warpglass_python_report(name.encode(), within, first.step, first.value, place, len(place))


def _show_whole(
    name: str,
    step: int,
    reduction: Any,
    pieces: Sequence[Any],
    borders: Sequence[Box],
    view: str,
    parameters: dict[str, Any],
) -> bool:
    def show_at_step(
        array: object, own_name: str, kind: str | None, note: str = "", totals: bytes | None = None, **own: Any
    ) -> bool:
        description = describe(array, None)
        description.note = note
        call = Call(
            own_name.encode(),
            None if kind is None else encoded(kind, "the kind"),
            Parameters(own, None),
            step=ctypes.c_int64(step),
            totals=totals,
        )
        return call.copy(description, (), True, monotonic())

    whole, kind = reduction.whole, parameters.pop("kind", None)
    parameters.pop("always", None)
    if not pieces:
        nothing = importlib.import_module("numpy").empty(whole if 0 in whole else 0)
        return show_at_step(nothing, name, kind, **parameters)
    array, totals = reduction.assemble(pieces)
    axes = _space_axes(whole, view)
    is_grid = view in ("image", "labels", "vectors", "volume") and len(axes) > (2 if view == "volume" else 1)
    edges = _edges(whole, axes, parameters) if is_grid else []

    def at(indices: Sequence[int]) -> list[float]:
        return [
            start + (end - start) * indices[axis] / whole[axis]
            for (start, end), axis in zip(edges, reversed(axes), strict=True)
        ]

    if borders and is_grid:
        corners = [at(box.offset) + at([*map(operator.add, box.offset, box.shape)]) for box in borders]
        show_at_step(corners, f"{name}/shards", "boxes", group=parameters.get("group", name), colour="white")
    if not reduction.is_needed:
        return show_at_step(array, name, kind, **parameters)
    if is_grid:
        # The last blocks may reach past the array.
        extent = [*zip(at([0] * len(whole)), at([*map(operator.mul, reduction.shape, reduction.factors)]), strict=True)]
        if len(axes) == 2 and parameters.get("origin") != "lower":
            extent[1] = extent[1][::-1]
        parameters["extent"] = [edge for pair in extent for edge in pair]
    elif view == "plot":
        # A plot has no extent, so its axis counts blocks.
        parameters["xlabel"] = f"{parameters.get('xlabel') or 'index'} / {max(reduction.factors)}"
    return show_at_step(array, name, kind, f"reduced from {whole}", TOTALS.pack(*astuple(totals)), **parameters)


@never_compiled
def gather(
    shard: Any,
    name: str = "array",
    *,
    offset: Sequence[int] | None = None,
    shape: Sequence[int] | None = None,
    every: int = 1,
    ranks: object = None,
    budget: int = 8 << 20,
    borders: bool = False,
    keep: int | None = None,
    limit: float | None = None,
    **parameters: object,
) -> bool:
    """Shows a whole sharded array on rank 0, and returns True there. Every rank must make the same calls.

    A call that counts is a collective, and waits for the GPU. The viewer has no say in which calls count.

    Args:
        shard: This rank's part, as a PyTorch, CuPy, JAX or NumPy array. A DTensor or a JAX array knows its place.
        name: Calls with the same name update the same tile.
        offset: Of the shard's first element in the whole. By default shards follow each other along the first axis.
        shape: Of the whole. By default it is as far as the shards reach.
        every: The first call counts, and then one in this many.
        ranks: A process group or an mpi4py communicator. By default it is all ranks of the engine that is in use.
        budget: A whole of more bytes than this is reduced. Its extremes, its bad values and its figures stay.
        borders: Draws the edges of the shards of a field or a volume.
        keep: As for show(), with limit. Each rank checks every call, and first_not_finite() names the rank.
        parameters: Those of the view, and kind, as for show().
    """
    hide_from_compiler()
    encoded(name, "the name, which follows the array,")
    count = _calls[name]
    _calls[name] += 1
    is_checked = bool(keep) or limit is not None
    is_due = not _is_count(every) or count % every == 0
    if not is_checked and not is_due:
        return False
    _start.ensure_started()
    engine = ranks_for(ranks, is_jax_array(shard))
    if engine is None:
        return False
    shards: list[Any] = []
    outline: Outline | Exception
    try:
        if not _is_count(every) or not _is_count(budget):
            raise ValueError(f"every and budget must be whole numbers from 1 up, and are {every!r} and {budget!r}")
        shards, outline = local_shards(shard, offset, shape)
        layout_of(outline.dtype, ())
        for number, own in enumerate(shards if is_checked else ()):
            _bad_values.shard_owners[own_name := _shard_name(name, engine.rank, number)] = name
            show(own, own_name, keep=keep, limit=limit, hidden=True)
    except (TypeError, ValueError) as error:
        outline = _mistake(f"cannot gather '{name}' of rank {engine.rank}", error)
    if not is_due:
        return False

    found = _bad_values.of_this_process(wait=True) if is_checked else None
    own_finds = [
        (each, found) for each in range(len(shards)) if found and found.name == _shard_name(name, engine.rank, each)
    ]
    kind, vector = parameters.get("kind"), parameters.get("vector")
    terms = f"'{name}', every={every}, budget={budget}, kind={kind}, vector={vector}"
    offers: list[Offer] = engine.all_gather(Offer(outline, own_finds[0] if own_finds else None, terms, _start.is_off))
    outlines = []
    for rank, offer in enumerate(offers):
        if isinstance(offer.outline, Exception):
            raise offer.outline
        if offer.terms != offers[0].terms:
            raise ValueError(f"cannot gather: rank 0 gives ({offers[0].terms}), and rank {rank} ({offer.terms})")
        outlines.append(offer.outline)
    try:
        whole, boxes = place_shards(outlines)
    except ValueError as error:
        raise ValueError(f"cannot gather '{name}': {error}") from None
    _report_first_find(name, offers, boxes, engine.rank == 0)
    dtype = outlines[boxes[0].rank if boxes else 0].dtype
    boxes = [] if offers[0].is_off else boxes

    view = _view_of(whole, dtype, parameters)
    method = _method_for(
        view, whole, boxes, "complex" in dtype and (view in ("plot", "vectors") or vector not in (None, "magnitude"))
    )
    reductions = importlib.import_module("._reduction", __package__).Reduction
    reduction = reductions.within(budget, whole, layout_of(dtype, ()).element_bytes, _space_axes(whole, view), method)
    pieces: list[Any] | str
    try:
        pieces = [
            piece
            for box in boxes
            if box.rank == engine.rank
            for piece in reduction.pieces_of(shards[box.number], box.offset)
        ]
    except Exception as error:  # The others must not be left waiting.
        pieces = f"rank {engine.rank} cannot reduce it: {error}"
    gathered = engine.gather(pieces) or []
    was_shown, mistake = False, None
    if engine.rank == 0:
        failures = [each for each in gathered if isinstance(each, str)]
        step = count if _start.step is None else _start.step
        try:
            if not failures:
                pieces = [each for own in gathered for each in own]
                was_shown = _show_whole(name, step, reduction, pieces, boxes if borders else [], view, parameters)
        except (TypeError, ValueError) as error:
            mistake = _mistake(f"cannot gather '{name}'", error)
        except MemoryError:
            failures.append("rank 0 has no memory for it")
        if failures:
            tell_of_obstacle(name.encode(), failures[0])
    # Only rank 0 can judge the parameters of the view, and it must not raise alone.
    if mistake := engine.all_gather(mistake)[0]:
        raise mistake
    return was_shown
