"""The calls that wait for the viewer, or ask about it."""

import contextlib
import math
import operator
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread
from typing import Literal

from . import _notebook
from ._controls import WAIT_SLICE_SECONDS
from ._library import OK, TIMED_OUT, CFigures, CPicture, checked, encoded, library
from ._server import Server, find_server
from ._start import catch_up, ensure_started, is_switched_off, start


def wait(seconds: float | None = None) -> bool:
    """Waits until the viewer is closed, and returns False if the time ran out first.

    In a browser, that is when its last tab is closed. With the viewer "none", one must first have attached.
    """
    ensure_started()
    catch_up(wait=True)
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    while library.warpglass_wait(max(0, min(WAIT_SLICE_SECONDS, deadline - time.monotonic()))) == TIMED_OUT:
        if time.monotonic() >= deadline:
            return False
    return True


@dataclass(frozen=True)
class Viewer:
    """What viewer() gives."""

    _server: Server | None
    _height: int

    @property
    def url(self) -> str | None:
        """The link on this machine, with its secret token. It is None if there is no server."""
        return self._server.url if self._server else None

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if self._server is None:
            return {"text/plain": "Warpglass has no viewer here."}
        return _notebook.cell_output(self._server, self._height)


def viewer(*, height: int = 480) -> Viewer:
    """The live app for a notebook: make it a cell's last expression, or pass it to display().

    It waits for the program's server, which it starts if need be, in place of any window. With watching off, and on
    ranks other than the first, there is none.

    Args:
        height: Of the app within the notebook, in pixels.
    """
    if not 100 <= operator.index(height) <= 4000:
        raise ValueError(f"the height of a viewer must be from 100 to 4000, and not {height}")
    server = None if is_switched_off() else _start_server()
    if server is None and library.warpglass_python_dismiss_viewer():
        server = _start_server()
    return Viewer(server, operator.index(height))


def _start_server() -> Server | None:
    with _notebook.link_withheld():
        start("browser")
        return find_server()


def _encoded_path(path: str | os.PathLike[str]) -> bytes:
    if b"\0" in os.fsencode(path):
        raise ValueError(f"a path must not hold a null character: {path!r}")
    return os.fsencode(path)


def _picture_options(
    size: tuple[int, int] | None, name: str | None, theme: str | None, scale: float | None
) -> CPicture:
    width, height = (0, 0) if size is None else map(operator.index, size)
    if size is not None and not 1 <= min(width, height) <= max(width, height) <= 16384:
        raise ValueError(f"a screenshot cannot be {width}x{height}: each side must be from 1 to 16384")
    if scale == 0:
        raise ValueError("the scale of a picture must be from 0.5 to 16")
    texts = (None if text is None else encoded(text, what) for text, what in ((name, "the name"), (theme, "the theme")))
    return CPicture(width, height, *texts, float(scale or 0))


def _succeeds(call: Callable[[], int]) -> bool:
    """The wait is on another thread so that Ctrl+C can end it."""
    status: Future[int] = Future()

    def run() -> None:
        try:
            status.set_result(checked(call()))
        except ValueError as error:
            status.set_exception(error)

    try:
        Thread(target=run, daemon=True).start()
    except RuntimeError:
        run()
    return status.result() == OK


def screenshot(
    path: str | os.PathLike[str],
    size: tuple[int, int] | None = None,
    *,
    name: str | None = None,
    theme: Literal["dark", "light"] | None = None,
    scale: float | None = None,
) -> bool:
    """Saves a picture of the newest copy of each name, as PNG or PDF. It needs no display.

    It warns of any name whose last call was skipped. Returns False, after a warning, if no viewer could save it.

    Args:
        path: It ends in .png, or in .pdf for a page whose text is text.
        size: The width and the height before the scale. On a page, 96 make an inch.
        name: The one array or group to show.
        theme: By default it is the viewer's.
        scale: Enlarges the picture with its text and lines. By default it is 1, and 3 for a PDF.
    """
    encoded_path, options = _encoded_path(path), _picture_options(size, name, theme, scale)
    ensure_started()
    catch_up(wait=True)
    return _succeeds(lambda: library.warpglass_save_picture(encoded_path, options))


def save(path: str | os.PathLike[str]) -> bool:
    """Saves the run as a .wgs file, which opens with no program and no GPU. It needs no display.

    It holds the viewer's history and layout, the curves, and the steps that `keep` has. Returns False, after a warning,
    if no viewer could save it.
    """
    encoded_path = _encoded_path(path)
    ensure_started()
    catch_up(wait=True)
    return _succeeds(lambda: library.warpglass_save(encoded_path))


@dataclass(frozen=True)
class Film:
    """What record() gives."""

    _path: bytes

    def frame(self) -> bool:
        """Waits until the newest copy of each name is in the film. Returns False, after one warning, if it failed."""
        return _succeeds(lambda: library.warpglass_add_frame(self._path))


@contextlib.contextmanager
def record(
    path: str | os.PathLike[str],
    size: tuple[int, int] | None = None,
    *,
    fps: int = 30,
    name: str | None = None,
    theme: Literal["dark", "light"] | None = None,
    scale: float | None = None,
) -> Iterator[Film]:
    """Records a film with one frame for each call of frame(). Within the block, no call of show() is skipped.

    The path ends in .mp4, .mkv, .mov or .webm, or in .png for numbered pictures. The rest is as for screenshot().
    """
    encoded_path, options = _encoded_path(path), _picture_options(size, name, theme, scale)
    ensure_started()
    checked(library.warpglass_start_film(encoded_path, options, min(operator.index(fps), 1 << 30)))
    try:
        yield Film(encoded_path)
    finally:
        _succeeds(lambda: library.warpglass_finish_film(encoded_path))


@dataclass(frozen=True)
class Picture:
    """A screenshot that a notebook shows inline. `png` is None if no viewer could take it."""

    png: bytes | None = field(repr=False)

    def _repr_png_(self) -> bytes | None:
        return self.png


def picture(
    size: tuple[int, int] | None = (960, 540),
    *,
    name: str | None = None,
    theme: Literal["dark", "light"] | None = None,
) -> Picture:
    """A screenshot for a notebook: make it a cell's last expression, or pass it to display()."""
    try:
        with tempfile.TemporaryDirectory(prefix="warpglass-") as folder:
            path = Path(folder, "picture.png")
            return Picture(path.read_bytes() if screenshot(path, size, name=name, theme=theme) else None)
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
