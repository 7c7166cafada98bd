"""Measures tensors where they lie, and brings the figures to the host without waiting."""

import struct
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ._library import TYPE_NUMBERS, holding_gil

# These mirror Tensor and Figures in src/show/check_kernels.hpp.
TENSOR = struct.Struct("PqPII")
BIN_COUNT, LEAST_BIN_EXPONENT = 64, -44
FIGURES = [
    ("count", "u8"),
    ("bad", "u8"),
    ("sum_of_squares", "f8"),
    ("greatest", "u4"),
    ("inverted_least", "u4"),
    ("inverted_first_bad", "u4"),
    ("padding", "u4"),
    ("bins", "u4", BIN_COUNT),
]
FIGURES_BYTES = 40 + 4 * BIN_COUNT


@dataclass(frozen=True)
class Reading:
    """What one pass has measured on one device."""

    step: int
    figures: Any  # an array of FIGURES
    scale: float | None  # by which a GradScaler has multiplied the gradients


class Meter:
    """The figures of one device. The last 8 bytes of its memory hold the scale."""

    def __init__(self, device: Any, count: int) -> None:
        self._torch = torch = sys.modules["torch"]
        with torch.inference_mode(False):
            self._memory = torch.zeros(count * FIGURES_BYTES + 8, dtype=torch.uint8, device=device)
            self._scale = self._memory[-8:].view(torch.float64)
        self._address, self._device = self._memory.data_ptr(), device
        self._types = {
            getattr(torch, name): TYPE_NUMBERS[name] for name in ("float16", "bfloat16", "float32", "float64")
        }
        self._on_their_way: deque[tuple[int, Any, Any]] = deque()
        self._spare: list[tuple[Any, Any]] = []
        self._is_used = False
        self.has_failed = False

    def measure(self, tensors: Sequence[tuple[Any, int]], order: int, counts_bins: bool) -> None:
        """Adds each plain tensor to the figures at its index."""
        packed, copies = [], []
        for tensor, index in tensors:
            type_number = self._types.get(tensor.dtype)
            if type_number is None:
                continue
            if not tensor.is_contiguous() and not self._is_channels_last(tensor):
                copies.append(tensor := tensor.detach().contiguous())
            # FSDP frees a weight's memory between its uses.
            if address := tensor.data_ptr():
                packed.append(
                    TENSOR.pack(address, tensor.numel(), self._address + index * FIGURES_BYTES, type_number, order)
                )
        is_on_gpu = self._device.type == "cuda"
        stream = self._torch._C._cuda_getCurrentRawStream(self._device.index) if is_on_gpu else 0
        self.has_failed |= not holding_gil.warpglass_python_measure(
            b"".join(packed), len(packed), is_on_gpu, stream, counts_bins
        )
        self._is_used = True

    def _is_channels_last(self, tensor: Any) -> bool:
        return bool(tensor.dim() == 4 and tensor.is_contiguous(memory_format=self._torch.channels_last))

    def end_pass(self, step: int, scale: Any) -> None:
        if not self._is_used:
            return
        self._is_used = False
        if scale is not None:
            self._scale.copy_(scale.reshape(1), non_blocking=self._scale.is_cuda)
        if self._device.type == "cuda":
            copy, event = self._spare.pop() if self._spare else self._new_copy()
            copy.copy_(self._memory, non_blocking=True)
            event.record(self._torch.cuda.current_stream(self._device))
        else:
            copy, event = self._memory.clone(), None
        self._memory.zero_()
        self._on_their_way.append((step, copy, event))

    def _new_copy(self) -> tuple[Any, Any]:
        with self._torch.inference_mode(False):
            return self._torch.empty_like(self._memory, device="cpu", pin_memory=True), self._torch.cuda.Event()

    def readings(self, wait: bool) -> Iterator[Reading]:
        """Those that have arrived, in order. Each is valid until the next pass ends."""
        while self._on_their_way:
            step, copy, event = self._on_their_way[0]
            if event is not None:
                if wait:
                    event.synchronize()
                if not event.query():
                    return
                self._spare.append((copy, event))
            self._on_their_way.popleft()
            memory = copy.numpy()
            yield Reading(step, memory[:-8].view(FIGURES), float(memory[-8:].view("f8")[0]) or None)
