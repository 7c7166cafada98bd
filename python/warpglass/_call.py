"""One name's way into warpglass_show()."""

import ctypes
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ._description import Description, Layout, layout_of
from ._library import ALWAYS, AWAIT_COPY, CHECK_ONLY, OK, OPTIONS, SKIP, TIME, checked, holding_gil, library
from ._owners import hold
from ._parameters import Parameters

# What repeat() returns besides a status, and how it is to read an array.
LOOKS_DIFFERENT, IS_TO_BE_COPIED = 10, 11
ARRAY, OTHER_NUMBER, PYTHON_NUMBER, CUDA_TENSOR_NUMBER = range(4)

_told_obstacles: set[str] = set()


def tell_of_obstacle(name: bytes, obstacle: str) -> None:
    if obstacle not in _told_obstacles:
        _told_obstacles.add(obstacle)
        print(f"warpglass: '{name.decode()}' is not shown, and the program goes on: {obstacle}", file=sys.stderr)


def _address_of(data: bytes | None) -> int:
    return 0 if data is None else ctypes.cast(data, ctypes.c_void_p).value or 0  # type: ignore[arg-type]


def _may_have_several_elements(array: object) -> bool:
    if isinstance(array, list | tuple | range):
        return len(array) > 1
    shape = getattr(array, "shape", None)
    return hasattr(type(array), "__array_interface__") if shape is None else math.prod(shape) > 1


@dataclass(slots=True)
class Call:
    """What serves again for each call of a name that looks the same. It holds none of the program's arrays."""

    name: bytes
    kind: bytes | None
    parameters: Parameters
    layouts: Sequence[Layout | None] = ()  # of the array, its values and its third part
    is_number: bool = False
    plain_options: bytes = b""
    step: ctypes.c_int64 | None = None  # in place of the program's
    totals: bytes | None = None  # a warpglass_totals
    outline: tuple[object, ...] | None = None  # None if the next call must be checked whatever it looks like

    def remember(self, parts: Sequence[Any], main: Description, kind: str | None, marshalled: bytes | None) -> None:
        """Describes a call that has passed its checks to repeat(), in src/python/repeat.cpp."""
        self.plain_options = self._options(None, None, 0, None)
        torch, array = sys.modules.get("torch"), parts[0]
        reading, current_stream = OTHER_NUMBER if self.is_number else ARRAY, None
        if self.is_number and type(array) in (float, int):
            reading = PYTHON_NUMBER
        elif self.is_number and torch and type(array) is torch.Tensor and array.is_cuda and not array.is_complex():
            reading, current_stream = CUDA_TENSOR_NUMBER, torch._C._cuda_getCurrentRawStream
        outline = [self.name, kind, marshalled, self.plain_options, reading, main.layout.type_number, current_stream]
        try:
            for part in parts:
                is_bare = part is None or type(part) in (float, int)
                outline += [type(part)] * 3 if is_bare else [type(part), part.shape, part.dtype]
        except AttributeError:
            return
        self.outline = tuple(outline)

    def is_skipped(self, parts: Sequence[Any], kind: bytes | None, parameters: Parameters, start: float) -> bool:
        """Asks about a call that looks different, before any work on its arrays. A skipped one is still checked."""
        try:
            layouts = [None if part is None else layout_of(part.dtype, tuple(part.shape)) for part in parts]
        except (AttributeError, TypeError):
            # A list has no shape until it has been converted, so the last call's stands in for it.
            is_like_last = [part is None for part in parts] == [layout is None for layout in self.layouts]
            if not is_like_last or kind != self.kind or not _may_have_several_elements(parts[0]):
                return False
            layouts = list(self.layouts)
        if (
            self.is_number
            or parameters.asks_for_checks
            or layouts[0] is None
            or layouts[0].count == 1
            or holding_gil.warpglass_wants(self.name) == OK
        ):
            return False
        array, values, extra = (None if layout is None else Description(0, layout, None).packed() for layout in layouts)
        options = Call(self.name, kind, parameters)._options(values, extra, CHECK_ONLY, None)
        checked(holding_gil.warpglass_show(self.name, array, options + TIME.pack(start)))
        return True

    def _options(self, values: bytes | None, extra: bytes | None, flags: int, note: bytes | None) -> bytes:
        """A warpglass_options, less the time at its end. The kind says what the extra part is."""
        given = self.parameters
        faces, *others = (extra if self.kind == kind else None for kind in (b"mesh", b"lines", b"points", b"boxes"))
        return OPTIONS.pack(
            *map(_address_of, (self.kind, values, faces)),
            given.text_address,
            given.text_count,
            flags,
            given.number_address,
            given.number_count,
            _address_of(note),
            0,
            0,
            *map(_address_of, others),
            0 if self.step is None else ctypes.addressof(self.step),
            _address_of(self.totals),
        )

    def copy(self, main: Description, others: Sequence[Description | None], always: bool, start: float) -> bool:
        """`others` has the values and the extra part, or is empty."""
        parts = [main, *filter(None, others), *self.parameters.on_gpu]
        flags, note = ALWAYS if always else 0, None
        for part in parts:
            if part.has_unknown_writer:
                flags |= AWAIT_COPY
            if part.obstacle:
                flags |= SKIP
                tell_of_obstacle(self.name, part.obstacle)
            if part.note:
                note = part.note.encode()
        if any(others) or flags or note or not self.plain_options:
            values, extra = (None if each is None else each.packed() for each in others or (None, None))
            options = self._options(values, extra, flags, note)
        else:
            options = self.plain_options
        # Letting go of the GIL would cost a number more than its whole call takes.
        show = (holding_gil if self.is_number and not flags & AWAIT_COPY else library).warpglass_show
        if checked(show(self.name, main.packed(), options + TIME.pack(start))) != OK:
            return False
        for part in parts:
            hold(part)
        return True
