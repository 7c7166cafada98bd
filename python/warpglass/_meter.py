"""Measures tensors where they lie, and brings the figures to the host without waiting."""

import struct
import sys
from collections import deque
from collections.abc import Iterable, Iterator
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
    ("has_other_bad", "u4"),
    ("bins", "u4", BIN_COUNT),
]
FIGURES_BYTES = 40 + 4 * BIN_COUNT


@dataclass(frozen=True)
class Reading:
    """What one pass has measured on one device."""

    step: int
    figures: Any  # an array of FIGURES
    scale: float | None  # by which a GradScaler has multiplied the gradients


class DeviceFigures:
    """The figures of one CUDA device, or of the host for -1. The last 8 bytes of their memory hold the scale."""

    def __init__(self, device: int, count: int) -> None:
        self._torch = torch = sys.modules["torch"]
        self._device = torch.device("cpu") if device < 0 else torch.device("cuda", device)
        with torch.inference_mode(False):
            self._memory = torch.zeros(count * FIGURES_BYTES + 8, dtype=torch.uint8, device=self._device)
            self._scale = self._memory[-8:].view(torch.float64)
        self.address = self._memory.data_ptr()
        self._on_their_way: deque[tuple[int, Any, Any]] = deque()
        self._spare: list[tuple[Any, Any]] = []
        self.is_used = False

    def end_pass(self, step: int, scale: Any) -> None:
        if not self.is_used:
            return
        self.is_used = False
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


class Meter:
    """Figures at each index below a count, for tensors on any devices. A backward pass has a thread for each device."""

    def __init__(self, count: int) -> None:
        self._torch = torch = sys.modules["torch"]
        self._count = count
        self._plain_types = (torch.Tensor, torch.nn.Parameter)
        self._types = {
            getattr(torch, name): TYPE_NUMBERS[name] for name in ("float16", "bfloat16", "float32", "float64")
        }
        self._devices: dict[int, DeviceFigures] = {}
        self.counts_bins = self.has_failed = False

    def measure(self, tensors: Iterable[tuple[Any, int]], order: int) -> None:
        """Adds each to the figures at its index. It passes over those that are not floats in plain memory."""
        packed: list[bytes] = []
        copies, device, figures = [], -1, None
        for tensor, index in tensors:
            if type(tensor) not in self._plain_types:
                tensor = getattr(tensor, "_local_tensor", None)
                if type(tensor) not in self._plain_types:
                    continue
            try:
                type_number, address = self._types[tensor.dtype], tensor.data_ptr()
                # FSDP frees a weight's memory between its uses, and leaves only its offset.
                if address == tensor.storage_offset() * tensor.element_size():
                    continue
                if not tensor.is_contiguous() and not tensor.is_contiguous(memory_format=self._torch.channels_last):
                    copies.append(tensor.detach().contiguous())
                    address = copies[-1].data_ptr()
            except (KeyError, RuntimeError):
                continue
            own = tensor.get_device() if tensor.is_cuda else -1
            if own < 0 and not tensor.is_cpu:
                continue
            if own != device or figures is None:
                self._launch(packed, device)
                figures = self._devices.get(own) or self._devices.setdefault(own, DeviceFigures(own, self._count))
                device, figures.is_used, packed = own, True, []
            packed.append(
                TENSOR.pack(address, tensor.numel(), figures.address + index * FIGURES_BYTES, type_number, order)
            )
        self._launch(packed, device)

    def _launch(self, packed: list[bytes], device: int) -> None:
        if packed:
            stream = 0 if device < 0 else self._torch._C._cuda_getCurrentRawStream(device)
            if not holding_gil.warpglass_python_measure(
                b"".join(packed), len(packed), device >= 0, stream, self.counts_bins
            ):
                self.has_failed = True

    def end_pass(self, step: int, scale: Any) -> None:
        for figures in [*self._devices.values()]:
            figures.end_pass(step, scale)

    def readings(self, wait: bool) -> Iterator[Reading]:
        for figures in [*self._devices.values()]:
            yield from figures.readings(wait)
