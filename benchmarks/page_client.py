"""Takes and confirms the pictures of `warpglass serve` as its page does at 1920x1080, but decodes none.

It reads the link from its standard input, and writes one byte to its standard output for each picture. It needs only
the standard library, so that it runs on a GPU host that has neither a browser nor the `websockets` package.
"""

import base64
import json
import os
import socket
import sys
import time
from urllib.parse import urlsplit

TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10
FINAL = MASKED = 0x80


class WebSocket:
    """As much of RFC 6455 as a client needs that sends only short messages."""

    def __init__(self, link: str) -> None:
        url = urlsplit(link)
        self._socket = socket.create_connection((url.hostname, url.port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream = self._socket.makefile("rb")
        key = base64.b64encode(os.urandom(16)).decode()
        self._socket.sendall(
            f"GET /?{url.query} HTTP/1.1\r\nHost: {url.netloc}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            f"Sec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        if b" 101 " not in (status := self._stream.readline()):
            sys.exit(f"the server refused the connection: {status.decode().strip()}")
        while self._stream.readline().strip():
            pass

    def send(self, **message: object) -> None:
        self._send_frame(TEXT, json.dumps(message).encode())

    def _send_frame(self, opcode: int, payload: bytes) -> None:
        mask = os.urandom(4)
        masked = bytes(byte ^ mask[index % 4] for index, byte in enumerate(payload))
        self._socket.sendall(bytes([FINAL | opcode, MASKED | len(payload)]) + mask + masked)

    def receive(self) -> tuple[int, bytes]:
        """Returns the next message's opcode and payload. The opcode is CLOSE once the server has gone."""
        kind, parts = CLOSE, []
        while len(header := self._stream.read(2)) == 2:
            opcode, length = header[0] & 0x0F, header[1]
            if length >= 126:
                length = int.from_bytes(self._stream.read(2 if length == 126 else 8), "big")
            payload = self._stream.read(length)
            if opcode == PING:
                self._send_frame(PONG, payload)
                continue
            kind = opcode or kind
            parts.append(payload)
            if header[0] & FINAL:
                return kind, b"".join(parts)
        return CLOSE, b""


def main() -> None:
    server = WebSocket(input())
    server.send(type="size", width=1920, height=1080, scale=1)
    frame_id, frame_time = 0, 0.0
    while True:
        kind, payload = server.receive()
        if kind == CLOSE:
            return
        if kind == BINARY:
            server.send(type="confirm", id=frame_id, transfer_ms=round(1000 * (time.monotonic() - frame_time), 3))
            os.write(sys.stdout.fileno(), b".")
        elif (message := json.loads(payload))["type"] == "frame":
            frame_id, frame_time = message["id"], time.monotonic()
        elif message["type"] == "figures":
            server.send(type="alive")


if __name__ == "__main__":
    main()
