"""Where an array's elements lie, in the form that warpglass/show.h takes."""

import ctypes
import functools
import math
from dataclasses import dataclass

from ._library import ARRAY, CUDA_MEMORY, ELEMENT_BYTES, HOST_MEMORY, TYPE_NUMBERS

LEGACY_STREAM = 1


@dataclass(frozen=True, slots=True)
class Layout:
    type_number: int
    element_bytes: int
    rank: int
    count: int
    reach: int  # the bytes from the first element to the end of the last
    shape_address: int
    strides_address: int
    numbers: object  # at those addresses


@functools.lru_cache(maxsize=1024)
def layout_of(
    dtype: object, shape: tuple[int, ...], strides: tuple[int, ...] | None = None, counts_elements: bool = False
) -> Layout:
    """Strides count bytes, unless `counts_elements`. Raises TypeError for a type that cannot be shown."""
    name = str(getattr(dtype, "name", dtype)).removeprefix("torch.")
    if name not in ELEMENT_BYTES:
        raise TypeError(
            f"its elements are {name}: convert them to bool, an integer of 8 to 64 bits, float16, bfloat16, "
            "float32, float64, complex64 or complex128"
        )
    size, rank, count = ELEMENT_BYTES[name], len(shape), math.prod(shape)
    if strides is None:
        strides = tuple(size * math.prod(shape[axis + 1 :]) for axis in range(rank))
    elif counts_elements:
        strides = tuple(size * stride for stride in strides)
    reach = size + sum(stride * (length - 1) for length, stride in zip(shape, strides, strict=True))
    numbers = (ctypes.c_int64 * (2 * rank))(*shape, *strides)
    address = ctypes.addressof(numbers)
    return Layout(TYPE_NUMBERS[name], size, rank, count, reach, address, address + 8 * rank, numbers)


@dataclass(slots=True)
class Description:
    address: int
    layout: Layout
    owner: object  # keeps the memory alive
    stream: int | None = None  # None on the host
    pooled_bytes: int = 0  # of the owner, if its framework's allocator has the memory
    needs_owner: bool = True  # until a copy on the GPU has run
    has_unknown_writer: bool = False  # No stream is known that orders the next write after the copy.
    note: str = ""
    obstacle: str = ""  # why the elements cannot be read just now

    def packed(self) -> bytes:
        """As a warpglass_array."""
        layout, stream = self.layout, self.stream
        return ARRAY.pack(
            self.address,
            layout.type_number,
            layout.rank,
            layout.shape_address,
            layout.strides_address,
            stream or 0,
            HOST_MEMORY if stream is None else CUDA_MEMORY,
        )


def shard_note(whole_shape: tuple[int, ...]) -> str:
    return f"the local shard of {tuple(whole_shape)}"
