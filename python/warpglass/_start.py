"""Starting and finishing, and what they need to know of the process."""

import atexit
import os
import sys
import weakref
from ctypes import c_char_p
from typing import Any, Literal

from . import _launcher, _notebook
from ._library import CSettings, checked, encoded, library
from ._torch import hide_from_compiler

is_off = False
step: int | None = None  # that the program has last given
# The watchers of models. Only a model's hooks keep its watcher alive.
watchers: "weakref.WeakSet[Any]" = weakref.WeakSet()
_has_started = False


def start(
    viewer: Literal["auto", "window", "browser", "none", "off"] | None = None,
    *,
    name: str | None = None,
    share: float | None = None,
    fps: float | None = None,
) -> None:
    """Listens for viewers, and starts one without waiting for it. The first use of any other call does this too.

    A later start changes the pace, and opens a viewer if there is none.

    Args:
        viewer: By default WARPGLASS_VIEWER, or else "auto": a window where there is a display, and otherwise a link,
            if there is a terminal or a notebook to print it in. "none" keeps curves and the latest arrays for a later
            `warpglass attach`. "off" makes every call free.
        name: The program's name in the panel. Only the first start takes it. A later run of the same name, in the
            same folder, takes over this one's viewer.
        share: The share of the program's time that watching may take, from 0.001 to 1.
        fps: Holds the pace at this rate, whatever it costs.
    """
    global _has_started, is_off
    # C reads a zero as the default.
    if share == 0 or fps == 0:
        raise ValueError("the share and the frame rate must be above 0: pass None for the default")
    # A worker runs the main module's top level again, but a viewer that is named there is its parent's.
    if _is_importing_main() and viewer != "off":
        viewer = None
    words = [sys.executable, _launcher.__file__] if sys.executable else [_launcher.native_folder() / "warpglass"]
    settings = CSettings(
        None if viewer is None else encoded(viewer, "the viewer"),
        _script_name() if name is None else encoded(name, "the name"),
        (c_char_p * (len(words) + 1))(*map(os.fsencode, words)),
        share or 0,
        fps or 0,
        _is_worker(),
        _notebook.link_descriptor(),
    )
    checked(library.warpglass_start(settings))
    _has_started, is_off = True, bool(library.warpglass_is_off())
    finish_first_at_exit()
    if not is_off and not settings.is_worker:
        _notebook.announce_link()


def is_switched_off() -> bool:
    """Unlike `is_off`, it also answers before the start."""
    return is_off if _has_started else os.environ.get("WARPGLASS_VIEWER") == "off"


def ensure_started() -> None:
    hide_from_compiler()
    if not _has_started:
        start()


def finish_first_at_exit() -> None:
    """The last handler to be registered runs first, which must be before the arrays' frameworks shut down."""
    atexit.unregister(_finish)
    atexit.register(_finish)


def catch_up(wait: bool) -> None:
    """Takes what the GPU has measured of the watched models."""
    for watcher in [*watchers] if watchers else ():
        watcher._catch_up(wait)


def _finish() -> None:
    try:
        catch_up(wait=True)
    finally:
        library.warpglass_finish()


def _is_importing_main() -> bool:
    process: Any = sys.modules.get("multiprocessing.process")
    return process is not None and getattr(process.current_process(), "_inheriting", False)


def _is_worker() -> bool:
    process: Any = sys.modules.get("multiprocessing.process")
    return _is_importing_main() or (process is not None and process.parent_process() is not None)


def _forget_parent() -> None:
    global _has_started
    _has_started = False
    watchers.clear()


os.register_at_fork(after_in_child=_forget_parent)


def _script_name() -> bytes:
    script = _notebook.notebook_name() or (os.path.basename(sys.argv[0]) if sys.argv else "")
    return b"python" if script in ("", "-", "-c") else os.fsencode(script)
