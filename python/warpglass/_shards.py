"""Which parts of a whole array each rank has."""

import importlib
import math
import operator
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Indices = tuple[int, ...]


@dataclass(frozen=True)
class Outline:
    """What a rank tells the others of its shards."""

    offsets: Sequence[Indices | None]
    shapes: Sequence[Indices]
    whole: Indices | None
    dtype: str


@dataclass(frozen=True)
class Box:
    rank: int
    number: int  # among that rank's shards
    offset: Indices
    shape: Indices


def is_jax_array(array: object) -> bool:
    return isinstance(array, getattr(sys.modules.get("jax"), "Array", ()))


def _indices(given: Sequence[int] | None, what: str, count: int) -> Indices | None:
    if given is None:
        return None
    indices = tuple(map(operator.index, given))
    if len(indices) != count or min(indices, default=0) < 0:
        raise ValueError(f"its {what} must have a number from 0 up for each of its {count} axes, and is {indices}")
    return indices


def local_shards(array: Any, offset: Sequence[int] | None, shape: Sequence[int] | None) -> tuple[list[Any], Outline]:
    """Raises TypeError or ValueError, with a cause that follows "cannot gather NAME: "."""
    if not hasattr(array, "shape") or not hasattr(array, "dtype") or hasattr(array, "mask"):
        raise TypeError(f"a {type(array).__name__} is no shard: use a PyTorch, CuPy, JAX or plain NumPy array")
    dtype = str(array.dtype).removeprefix("torch.")
    if hasattr(array, "placements"):
        if any(each.is_partial() for each in array.placements):
            raise ValueError("it holds the terms of a sum and not shards: redistribute it first")
        place = importlib.import_module("torch.distributed.tensor._utils").compute_local_shape_and_global_offset
        own_shape, own_offset = place(array.shape, array.device_mesh, array.placements)
        if math.prod(own_shape) == 0:
            return [], Outline([], [], tuple(array.shape), dtype)
        return [array.detach().to_local()], Outline([tuple(own_offset)], [tuple(own_shape)], tuple(array.shape), dtype)
    if is_jax_array(array) and offset is None and len(array.sharding.device_set) > 1:
        shards = [each for each in array.addressable_shards if each.replica_id == 0]
        offsets = [tuple(axis.start or 0 for axis in each.index) for each in shards]
        return [each.data for each in shards], Outline(
            offsets, [each.data.shape for each in shards], array.shape, dtype
        )
    own = tuple(array.shape)
    if not own:
        raise ValueError("it is one number: reduce it over the ranks, and show that")
    outline = Outline([_indices(offset, "offset", len(own))], [own], _indices(shape, "shape", len(own)), dtype)
    return [array.detach() if hasattr(array, "detach") else array], outline


def place_shards(outlines: Sequence[Outline]) -> tuple[Indices, list[Box]]:
    """The whole shape, and the shards that are neither empty nor replicas. Every rank gets the same, or ValueError."""
    # An empty shard is often made with the default type.
    types = {each.dtype for each in outlines if any(map(math.prod, each.shapes))}
    for what, values in (("shapes", {each.whole for each in outlines}), ("types", types)):
        if len(values) > 1:
            raise ValueError(f"the ranks give different {what} for the whole: {sorted(map(str, values))}")
    whole, rows, slabs = outlines[0].whole, 0, set()
    boxes: dict[tuple[Indices, Indices], Box] = {}
    for rank, outline in enumerate(outlines):
        for number, (offset, shape) in enumerate(zip(outline.offsets, outline.shapes, strict=True)):
            if math.prod(shape) == 0:
                continue
            # Without an offset, shards follow each other along the first axis, unless each is the whole.
            start = offset or (0 if shape == whole else rows, *[0] * (len(shape) - 1))
            rows += shape[0]
            if offset is None:
                slabs.add(shape[1:])
            boxes.setdefault((start, shape), Box(rank, number, start, shape))
    if len({len(shape) for _, shape in boxes}) > 1:
        raise ValueError("its shards have different numbers of axes")
    if len(slabs) > 1:
        raise ValueError(f"its shards are no slabs along the first axis, with rows of {sorted(slabs)}: give offset=")
    ends = [tuple(map(operator.add, offset, shape)) for offset, shape in boxes]
    reach = tuple(map(max, zip(*ends, strict=True))) if ends else whole or outlines[0].shapes[0]
    whole = whole or reach
    if any(map(operator.gt, reach, whole)):
        raise ValueError(f"its shards reach to {reach}, which is outside the whole shape {whole}")
    if sum(math.prod(shape) for _, shape in boxes) > math.prod(whole):
        raise ValueError("its shards overlap: leave out their ghost cells")
    return whole, list(boxes.values())
