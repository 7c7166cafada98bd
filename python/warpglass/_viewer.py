"""The calls that wait for the viewer, or ask about it."""

import math
import operator
import os
import sys
import tempfile
import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread

from ._controls import WAIT_SLICE_SECONDS
from ._library import OK, TIMED_OUT, CFigures, checked, library
from ._start import ensure_started


def wait(seconds: float | None = None) -> bool:
    """Waits until the viewer is closed, and returns False if the time ran out first.

    With the viewer "none", one must first have attached.
    """
    ensure_started()
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    while library.warpglass_wait(max(0, min(WAIT_SLICE_SECONDS, deadline - time.monotonic()))) == TIMED_OUT:
        if time.monotonic() >= deadline:
            return False
    return True


def screenshot(path: str | os.PathLike[str], size: tuple[int, int] | None = None) -> bool:
    """Saves a picture of the newest copy of each name. It needs no display, and the size is (width, height).

    It warns of any name whose last call was skipped. Returns False, after a warning, if no viewer could save it.
    """
    encoded_path = os.fsencode(path)
    if b"\0" in encoded_path:
        raise ValueError(f"a path must not hold a null character: {path!r}")
    width, height = (0, 0) if size is None else map(operator.index, size)
    if size is not None and not 1 <= min(width, height) <= max(width, height) <= 16384:
        raise ValueError(f"a screenshot cannot be {width}x{height}: each side must be from 1 to 16384")
    ensure_started()
    status: Future[int] = Future()

    def save() -> None:
        try:
            status.set_result(checked(library.warpglass_screenshot(encoded_path, width, height)))
        except ValueError as error:
            status.set_exception(error)

    # The wait is on another thread so that Ctrl+C can end it.
    try:
        Thread(target=save, daemon=True).start()
    except RuntimeError:
        save()
    return status.result() == OK


@dataclass(frozen=True)
class Picture:
    """A screenshot that a notebook shows inline. `png` is None if no viewer could take it."""

    png: bytes | None = field(repr=False)

    def _repr_png_(self) -> bytes | None:
        return self.png


def picture(size: tuple[int, int] | None = (960, 540)) -> Picture:
    """A screenshot for a notebook: make it a cell's last expression, or pass it to display()."""
    try:
        with tempfile.TemporaryDirectory(prefix="warpglass-") as folder:
            path = Path(folder, "picture.png")
            return Picture(path.read_bytes() if screenshot(path, size) else None)
    except OSError as error:
        print(f"warpglass: there is no picture: {error}", file=sys.stderr)
        return Picture(None)


@dataclass(frozen=True)
class Figures:
    """What watching has done and cost in the last half second."""

    calls_per_second: float  # of the name that is shown most often
    frames_per_second: float  # that the viewer draws from new arrays
    cost: float  # the estimated share of the program's time that watching takes
    latency: float  # the mean seconds from a call to its pixels
    device_bytes: int  # that hold copies
    host_bytes: int
    is_watched: bool


def figures() -> Figures:
    """The figures that the panel shows."""
    ensure_started()
    got = CFigures()
    checked(library.warpglass_get_figures(got))
    rates = (got.calls_per_second, got.frames_per_second, got.cost, got.latency)
    return Figures(*rates, got.device_bytes, got.host_bytes, bool(got.is_watched))
