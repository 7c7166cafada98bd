"""Keeps the memory of a GPU array from being freed until its copy has run. src/python/owners.cpp has the list."""

import contextlib
import ctypes
import functools
import os
import threading

from ._description import Description
from ._library import holding_gil, library


def hold(description: Description) -> None:
    """Follows a call that was copied."""
    if description.stream is not None and description.needs_owner:
        holding_gil.warpglass_python_hold(description.owner, description.pooled_bytes)
        _start_thread()


@functools.cache
def _start_thread() -> None:
    # Without a thread, at exit or past the system's limit, the next calls still let go.
    with contextlib.suppress(RuntimeError):
        threading.Thread(target=_release_after_last_calls, name="warpglass", daemon=True).start()


def _release_after_last_calls() -> None:
    # In the relaxed mode, freeing memory here cannot spoil a graph that another thread is capturing.
    ctypes.PyDLL("libcuda.so.1").cuThreadExchangeStreamCaptureMode(ctypes.byref(ctypes.c_int(2)))
    while True:
        library.warpglass_python_await_old_owner()
        holding_gil.warpglass_python_release()


os.register_at_fork(after_in_child=_start_thread.cache_clear)
