"""Stands between Jupyter's proxy and the servers, on a port that it keeps for as long as Jupyter runs.

The proxy sends Jupyter's cookies to whichever program has a port. A server's own port is free for any user once that
server has ended, so a notebook never gives it to the proxy.

This is also the relay's script, so it imports nothing from the package.
"""

import asyncio
import contextlib
import errno
import fcntl
import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

CHUNK_BYTES = 1 << 16
REQUEST_SECONDS = 15
REFUSAL = (
    b"HTTP/1.1 403 Refused\r\ncontent-type: text/plain\r\ncache-control: no-store\r\nconnection: close\r\n\r\n"
    b"Warpglass has ended. Run the cell again."
)


def identify(pid: int | str) -> str | None:
    """Names a running process by its id and its start, since an id alone is used again."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        start, memory = map(int, fields[19:21])
    except (OSError, ValueError):
        return None
    # A process that is ending loses its memory before its sockets.
    return f"{pid}-{start}" if memory else None


def is_running(process: str) -> bool:
    return identify(process.partition("-")[0]) == process


def relay_port(folder: Path, jupyter: str) -> int:
    """The port of this Jupyter's relay, which is started if need be. The folder is the one with the servers' links."""
    with open(folder / f"{jupyter}.relay", "a+") as record, contextlib.ExitStack() as stack:
        # All kernels of one Jupyter share the relay.
        fcntl.flock(record, fcntl.LOCK_EX)
        record.seek(0)
        relay, _, port = record.read().partition(" ")
        if port and is_running(relay):
            return int(port)
        listeners = [stack.enter_context(each) for each in _listen_on_localhost()]
        descriptors = [each.fileno() for each in listeners]
        relay = subprocess.check_output(
            [sys.executable, "-I", "-S", __file__, folder, jupyter, *map(str, descriptors)],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=descriptors,
            start_new_session=True,
            cwd="/",
            text=True,
        ).strip()
        port = str(listeners[0].getsockname()[1])
        record.truncate(0)
        record.write(f"{relay} {port}")
        return int(port)


def _listen_on_localhost() -> list[socket.socket]:
    """The proxy connects to "localhost", so no other program may have either of its addresses."""
    while True:
        ipv4 = socket.create_server(("127.0.0.1", 0))
        try:
            return [ipv4, socket.create_server(("::1", ipv4.getsockname()[1]), family=socket.AF_INET6)]
        except OSError as error:
            if error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL):  # The machine has no IPv6.
                return [ipv4]
            ipv4.close()
            if error.errno != errno.EADDRINUSE:
                raise


async def _connect(folder: Path, head: bytes) -> tuple[asyncio.StreamReader, asyncio.StreamWriter] | None:
    """Connects to the server whose process the path names, if that still runs."""
    if not (named := re.match(r"[A-Z]+ /((\d{1,10})-\d+)/", head.decode("ascii", "replace"))):
        return None
    link_file = folder / f"{named[2]}.link"
    try:
        address = urlsplit(link_file.read_text().split()[-1])
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
    except (OSError, IndexError):
        return None
    # A server that quits removes its link before it frees its port. So if both checks hold now, the port was its own.
    if is_running(named[1]) and link_file.exists():
        return reader, writer
    writer.close()
    return None


async def _copy(source: asyncio.StreamReader, destination: asyncio.StreamWriter) -> None:
    with contextlib.closing(destination), contextlib.suppress(OSError):
        while chunk := await source.read(CHUNK_BYTES):
            destination.write(chunk)
            await destination.drain()


async def _serve(folder: Path, jupyter: str, listeners: list[socket.socket]) -> None:
    async def pass_on(from_proxy: asyncio.StreamReader, to_proxy: asyncio.StreamWriter) -> None:
        with contextlib.closing(to_proxy):
            head = await asyncio.wait_for(from_proxy.readuntil(b"\r\n\r\n"), REQUEST_SECONDS)
            if (connection := await _connect(folder, head)) is None:
                to_proxy.write(REFUSAL)
                return
            from_server, to_server = connection
            to_server.write(head)
            await asyncio.gather(_copy(from_proxy, to_server), _copy(from_server, to_proxy))

    for listener in listeners:
        await asyncio.start_server(pass_on, sock=listener)
    while is_running(jupyter):
        await asyncio.sleep(1)
    (folder / f"{jupyter}.relay").unlink(missing_ok=True)


def main(folder: str, jupyter: str, *descriptors: str) -> None:
    # The relay must leave the kernel's tree of processes, which a restart may end.
    if child := os.fork():
        print(identify(child))
        return
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    asyncio.run(_serve(Path(folder), jupyter, [socket.socket(fileno=int(each)) for each in descriptors]))


if __name__ == "__main__":
    main(*sys.argv[1:])
