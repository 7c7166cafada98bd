"""Finds the server that shows this program."""

import os
import time
from ctypes import c_char_p
from dataclasses import dataclass, field
from pathlib import Path

from ._library import library

_POLL_SECONDS = 0.02

library.warpglass_python_link_file.restype = c_char_p


@dataclass(frozen=True)
class Server:
    """Its secrets stay out of its repr, which may end up in a log."""

    url: str = field(repr=False)
    proxy_key: str = field(repr=False)
    proof: str = field(repr=False)
    directions: str = field(repr=False)  # as a terminal gets them
    tunnel_command: str
    link_file: Path  # named after its process id


def find_server() -> Server | None:
    """Waits for a viewer that is starting."""
    while (name := library.warpglass_python_link_file()) is None:
        time.sleep(_POLL_SECONDS)
    if not name:
        return None
    path = Path(os.fsdecode(name))
    try:
        directions, keys = path.read_text().strip(), path.with_suffix(".key").read_text()
    except OSError:  # It has just ended.
        return None
    tunnel_command, url = (line.partition(":")[2].strip() for line in directions.splitlines())
    proxy_key, proof = keys.split()
    return Server(url, proxy_key, proof, directions, tunnel_command, path)
