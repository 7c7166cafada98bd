"""Makes a sharded array small on each rank's own device, with a result that does not depend on the sharding.

A field or a volume is cut into blocks of the whole array's grid. Each shard gives the extremes of its parts of them.
Of a list of points, every nth row is taken, with the rows that hold the extremes. Where extremes would mislead,
as in a histogram, the first element of each block is taken. It needs NumPy.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._shards import Indices, is_jax_array

# A shard is scanned in slabs, since each makes temporary arrays of its own size.
SLAB_ELEMENTS = 1 << 24
SHORTEST_REDUCED_AXIS = 8


@dataclass(frozen=True)
class Totals:
    """As warpglass_totals. The first three are of the finite values."""

    low: float = math.inf
    high: float = -math.inf
    sum: float = 0
    finite: int = 0
    nan: int = 0
    infinite: int = 0

    def __add__(self, other: "Totals") -> "Totals":
        counts = (self.finite + other.finite, self.nan + other.nan, self.infinite + other.infinite)
        return Totals(min(self.low, other.low), max(self.high, other.high), self.sum + other.sum, *counts)


@dataclass(frozen=True)
class Piece:
    """What is sent of one slab. A list of points has the indices of its rows as `place`, and the others an offset."""

    place: Any
    low: Any
    high: Any = None  # None if nothing was reduced
    totals: Totals = Totals()


def _namespace_of(array: Any) -> Any:
    if is_jax_array(array):
        return sys.modules["jax"].numpy
    for name in ("torch", "cupy"):
        if any(base.__module__.partition(".")[0] == name for base in type(array).__mro__):
            return sys.modules[name]
    return np


def _on_host(array: Any) -> Any:
    """NumPy has no bfloat16."""
    if hasattr(array, "cpu"):
        return (array.float() if str(array.dtype) == "torch.bfloat16" else array).cpu().resolve_conj().numpy()
    host = array.get() if hasattr(array, "get") else np.asarray(array)
    return host.astype(np.float32) if host.dtype.name == "bfloat16" else host


def _totals_of(xp: Any, slab: Any) -> Totals:
    count = math.prod(slab.shape)
    # JAX has doubles only if the program has asked for them.
    wide = (
        {}
        if is_jax_array(slab) and slab.dtype.itemsize >= 4
        else {"dtype": xp.float32 if is_jax_array(slab) else xp.float64}
    )
    low, high = float(slab.min()), float(slab.max())
    if math.isfinite(low) and math.isfinite(high):
        return Totals(low, high, float(slab.sum(**wide)), count)
    finite, nan = slab[xp.isfinite(slab)], int(xp.isnan(slab).sum())
    return replace(_totals_of(xp, finite) if len(finite) else Totals(), nan=nan, infinite=count - len(finite) - nan)


def _pooled(xp: Any, extreme: Any, array: Any, offset: Indices, factors: Indices) -> Any:
    """A block that the array's edge cuts gets the extreme of the part within."""
    for axis, factor in enumerate(factors):
        length = array.shape[axis]
        head = min(-offset[axis] % factor, length)
        tail = head + (length - head) // factor * factor
        runs = [(0, head, head), (head, tail, factor), (tail, length, length - tail)] if factor > 1 else []
        parts = []
        for start, end, size in runs:
            if end > start:
                run = array[(slice(None),) * axis + (slice(start, end),)]
                blocks = run.reshape((*run.shape[:axis], (end - start) // size, size, *run.shape[axis + 1 :]))
                parts.append(extreme(blocks, axis + 1))
        array = xp.concatenate(parts, axis) if parts else array
    return _on_host(array)


def _telling_rows(xp: Any, slab: Any) -> set[int]:
    """The first with the least or the greatest finite value of each column, and the first with a bad value."""
    is_finite = xp.isfinite(slab)
    found = [xp.where(is_finite, slab, math.inf).argmin(0), xp.where(is_finite, slab, -math.inf).argmax(0)]
    return {*(row for rows in found for row in _on_host(rows).tolist())} | (
        set() if bool(is_finite.all()) else {int((1 * is_finite.all(1)).argmin())}
    )


@dataclass(frozen=True)
class Reduction:
    whole: Indices
    factors: Indices
    method: str  # "extremes", "rows" or "samples"

    @staticmethod
    def within(budget: int, whole: Indices, element_bytes: int, axes: Sequence[int], method: str) -> "Reduction":
        """The same factor along these axes, as far as they are long enough."""

        def by(factor: int) -> Reduction:
            most = [max(length // SHORTEST_REDUCED_AXIS, 1) if axis in axes else 1 for axis, length in enumerate(whole)]
            return Reduction(whole, tuple(min(factor, each) for each in most), method)

        least, most = 1, max(whole)
        while least < most:
            middle = (least + most) // 2
            least, most = (
                (least, middle) if math.prod(by(middle).shape) * element_bytes <= budget else (middle + 1, most)
            )
        return by(least)

    @property
    def shape(self) -> Indices:
        return tuple(-(-length // factor) for length, factor in zip(self.whole, self.factors, strict=True))

    @property
    def is_needed(self) -> bool:
        return max(self.factors) > 1

    def pieces_of(self, shard: Any, offset: Indices) -> Iterator[Piece]:
        if not self.is_needed:
            yield Piece(offset, _on_host(shard))
            return
        xp, factor = _namespace_of(shard), self.factors[0]
        shard = np.asarray(shard) if xp is np else shard
        rows = max(SLAB_ELEMENTS // math.prod(shard.shape[1:]) // factor, 1) * factor
        for first in range(0, shard.shape[0], rows):
            slab, start = shard[first : first + rows], (offset[0] + first, *offset[1:])
            # PyTorch cannot find the extremes of these types.
            slab = slab.long() if str(slab.dtype) in ("torch.uint16", "torch.uint32") else slab
            real = abs(slab) if "complex" in str(slab.dtype) else slab
            totals = _totals_of(xp, real)
            if self.method == "samples":
                firsts = tuple(slice(-at % each, None, each) for at, each in zip(start, self.factors, strict=True))
                yield Piece(tuple(-(np.negative(start) // self.factors)), _on_host(slab[firsts]), None, totals)
            elif self.method == "rows":
                taken = sorted({*range(-start[0] % factor, len(slab), factor), *_telling_rows(xp, real)})
                yield Piece(np.add(taken, start[0]), _on_host(real[np.array(taken)]), None, totals)
            else:
                low, high = (_pooled(xp, extreme, real, start, self.factors) for extreme in (xp.amin, xp.amax))
                yield Piece(tuple(np.floor_divide(start, self.factors)), low, high, totals)

    def assemble(self, pieces: Sequence[Piece]) -> tuple[Any, Totals]:
        """What no shard has is masked."""
        totals = sum((piece.totals for piece in pieces), Totals())
        if self.method == "rows" and self.is_needed:
            indices = np.concatenate([piece.place for piece in pieces])
            order = indices.argsort()
            rows, is_taken = (
                np.concatenate([piece.low for piece in pieces])[order],
                indices[order] % self.factors[0] == 0,
            )
            is_taken[list(_telling_rows(np, rows))] = True
            return rows[is_taken], totals
        low, high = np.zeros((2, *self.shape), pieces[0].low.dtype)
        is_covered = np.zeros(self.shape, bool)
        for piece in pieces:
            part = tuple(
                slice(start, start + length) for start, length in zip(piece.place, piece.low.shape, strict=True)
            )
            if piece.high is None:
                low[part] = piece.low
            else:
                low[part] = np.where(is_covered[part], np.minimum(low[part], piece.low), piece.low)
                high[part] = np.where(is_covered[part], np.maximum(high[part], piece.high), piece.high)
            is_covered[part] = True
        if self.is_needed and self.method == "extremes":
            # Each block takes the extreme that is farther from the middle of the range. A NaN has spread to both.
            middle = totals.low / 2 + totals.high / 2 if totals.finite else 0
            with np.errstate(all="ignore"):
                low = np.where(high.astype(float) - middle >= middle - low.astype(float), high, low)
        return low if is_covered.all() else np.ma.array(low, mask=~is_covered), totals
