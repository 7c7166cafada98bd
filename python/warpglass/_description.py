import math
from collections.abc import Sequence
from ctypes import c_int64
from dataclasses import dataclass

from ._library import CUDA_MEMORY, ELEMENT_BYTES, HOST_MEMORY, TYPE_NUMBERS, CArray

LEGACY_STREAM = 1


def element_bytes(element_type: str) -> int:
    """Raises TypeError for a type that cannot be shown."""
    if element_type not in ELEMENT_BYTES:
        raise TypeError(
            f"its elements are {element_type}: convert them to bool, an integer of 8 to 64 bits, float16, bfloat16, "
            "float32, float64, complex64 or complex128"
        )
    return ELEMENT_BYTES[element_type]


@dataclass(slots=True)
class Description:
    """Where an array's elements lie."""

    address: int
    element_type: str
    shape: Sequence[int]
    strides: Sequence[int] | None  # in bytes
    owner: object  # keeps the memory alive
    stream: int | None = None  # None on the host
    is_safe_to_free: bool = False  # its allocator will wait for the copy on that stream

    def byte_count(self) -> int:
        return math.prod(self.shape) * element_bytes(self.element_type)

    def for_c(self) -> CArray:
        element_bytes(self.element_type)
        numbers = c_int64 * len(self.shape)
        return CArray(
            self.address,
            TYPE_NUMBERS[self.element_type],
            len(self.shape),
            numbers(*self.shape),
            None if self.strides is None else numbers(*self.strides),
            self.stream,
            HOST_MEMORY if self.stream is None else CUDA_MEMORY,
        )
