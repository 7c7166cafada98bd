"""A TCP proxy on loopback that stands for a long, narrow link, or for a tunnel that can be cut."""

import contextlib
import queue
import socket
import threading
import time
from collections.abc import Callable


def in_background(work: Callable[..., object], *arguments: object) -> None:
    def run() -> None:
        with contextlib.suppress(OSError):
            work(*arguments)

    threading.Thread(target=run, daemon=True).start()


class SlowLink:
    """Its queue has no limit, so a sender that overruns it sees its delay grow."""

    def __init__(self, server_port: int, bits_per_second: float = 1e12, round_trip: float = 0) -> None:
        self.is_up = True
        self._server_port, self._rate, self._delay = server_port, bits_per_second / 8, round_trip / 2
        self._sockets: list[socket.socket] = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._listener.getsockname()[1]
        in_background(self._accept)

    def cut(self) -> None:
        """Ends every connection, and each new one until is_up is set again."""
        self.is_up = False
        while self._sockets:
            with contextlib.suppress(OSError):
                self._sockets.pop().shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        while True:
            near, _ = self._listener.accept()
            if not self.is_up:
                near.close()
                continue
            far = socket.create_connection(("127.0.0.1", self._server_port))
            for source, sink in ((near, far), (far, near)):
                self._sockets.append(source)
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                packets: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                in_background(self._read, source, packets)
                in_background(self._write, sink, packets)

    def _read(self, source: socket.socket, packets: "queue.SimpleQueue[tuple[float, bytes]]") -> None:
        free_from = 0.0
        with contextlib.suppress(OSError):
            while data := source.recv(4096):
                free_from = max(free_from, time.monotonic()) + len(data) / self._rate
                packets.put((free_from + self._delay, data))
        packets.put((free_from + self._delay, b""))

    @staticmethod
    def _write(sink: socket.socket, packets: "queue.SimpleQueue[tuple[float, bytes]]") -> None:
        while True:
            due, data = packets.get()
            if due > time.monotonic():
                time.sleep(max(0, due - time.monotonic()))
            if not data:
                return sink.shutdown(socket.SHUT_WR)
            sink.sendall(data)
