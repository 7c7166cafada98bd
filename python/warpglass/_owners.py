"""Keeps the memory of a GPU array from being freed until its copy has run, and no longer."""

import collections
import contextlib
import ctypes
import os
import threading
import time
from collections.abc import Sequence

from ._description import Description
from ._library import unfinished

LOOK_SECONDS = 0.025
# Past this, memory from a framework's own pool is left to that pool, so that watching cannot exhaust it.
MOST_POOLED_BYTES = 256 << 20


class Owners:
    def __init__(self) -> None:
        # For each of a name's latest copied calls, with the oldest first: what it holds, and the pooled bytes of that.
        self._calls: dict[bytes, collections.deque[tuple[list[object], int]]] = {}
        self._pooled_bytes = 0
        self._lock = threading.RLock()
        self._has_thread = False

    def hold(self, name: bytes, descriptions: Sequence[Description]) -> None:
        """Follows each call of the name that queued a copy on the GPU."""
        owners, pooled_bytes = [], 0
        with self._lock:
            for each in descriptions:
                if each.stream is None or not each.needs_owner:
                    continue
                if not each.pooled_bytes or self._pooled_bytes + pooled_bytes + each.pooled_bytes <= MOST_POOLED_BYTES:
                    owners.append(each.owner)
                    pooled_bytes += each.pooled_bytes
            calls = self._calls.get(name)
            if calls is None:
                if not owners:
                    return
                calls = self._calls[name] = collections.deque()
                self._start_thread()
            calls.append((owners, pooled_bytes))
            self._pooled_bytes += pooled_bytes
            # A small number can wait for the thread, which spares its call the questions to the driver.
            if descriptions[0].layout.count != 1 or not 0 < pooled_bytes < 4096:
                self._release(name)

    def _release(self, name: bytes) -> None:
        calls = self._calls[name]
        for _ in range(len(calls) - unfinished(name)):
            self._pooled_bytes -= calls.popleft()[1]

    def _start_thread(self) -> None:
        # Without a thread, at exit or past the system's limit, the next calls still let go.
        with contextlib.suppress(RuntimeError):
            if not self._has_thread:
                threading.Thread(target=self._release_all, name="warpglass", daemon=True).start()
                self._has_thread = True

    def _release_all(self) -> None:
        # In the relaxed mode, freeing memory here cannot spoil a graph that another thread is capturing.
        ctypes.PyDLL("libcuda.so.1").cuThreadExchangeStreamCaptureMode(ctypes.byref(ctypes.c_int(2)))
        while True:
            time.sleep(LOOK_SECONDS)
            with self._lock:
                for name in list(self._calls):
                    self._release(name)
                    if not self._calls[name]:
                        del self._calls[name]
                if not self._calls:
                    self._has_thread = False
                    return

    def forget_parent(self) -> None:
        # Freeing a device array would call CUDA, which a forked child must not do.
        _inherited.append(self._calls)
        self._calls, self._pooled_bytes, self._lock, self._has_thread = {}, 0, threading.RLock(), False


_inherited: list[object] = []
owners = Owners()
os.register_at_fork(after_in_child=owners.forget_parent)
