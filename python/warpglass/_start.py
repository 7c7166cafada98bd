import os
import sys
from ctypes import c_char_p
from typing import Literal

from . import _launcher
from ._library import CSettings, checked, encoded, library

_started_in = 0  # a process id, since a forked child starts afresh


def start(
    viewer: Literal["auto", "window", "browser", "none"] | None = None,
    *,
    name: str | None = None,
    share: float | None = None,
    fps: float | None = None,
) -> None:
    """Listens for viewers, and starts one without waiting for it. The first use of any other call does this too.

    A later start changes the pace, and opens a viewer if there is none.

    Args:
        viewer: By default WARPGLASS_VIEWER, or else "auto": a window where there is a display, and otherwise a link.
            "none" only listens, for a later `warpglass attach`.
        name: The program's name in the panel. Only the first start takes it.
        share: The share of the program's time that watching may take, from 0.001 to 1.
        fps: Holds the pace at this rate, whatever it costs.
    """
    global _started_in
    # C reads a zero as the default.
    if share == 0 or fps == 0:
        raise ValueError("the share and the frame rate must be above 0: pass None for the default")
    words = [sys.executable, _launcher.__file__] if sys.executable else [_launcher.native_folder() / "warpglass"]
    settings = CSettings(
        None if viewer is None else encoded(viewer, "the viewer"),
        _script_name() if name is None else encoded(name, "the name"),
        (c_char_p * (len(words) + 1))(*map(os.fsencode, words)),
        share or 0,
        fps or 0,
    )
    checked(library.warpglass_start(settings))
    _started_in = os.getpid()


def ensure_started() -> None:
    if _started_in != os.getpid():
        start()


def _script_name() -> bytes:
    script = os.path.basename(sys.argv[0]) if sys.argv else ""
    return b"python" if script in ("", "-", "-c") else os.fsencode(script)
