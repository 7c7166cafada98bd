"""What Warpglass does within IPython, and what it puts into a notebook's cells."""

import contextlib
import contextvars
import functools
import json
import os
import re
import subprocess
import sys
import threading
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ._library import library
from ._server import Server, find_server

_announcer: threading.Thread | None = None
_announced: Server | None = None
_is_link_withheld = False


@functools.cache
def kernel_shell() -> Any:
    """Joins IPython, and returns its shell if that is a notebook's kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return None
    shell.events.register("pre_run_cell", lambda *_: library.warpglass_renew_allowance())
    if not hasattr(shell, "kernel"):
        return None
    # A cell that has finished takes no more output.
    shell.events.register("post_run_cell", lambda *_: _await_link())
    return shell


@functools.cache
def link_descriptor() -> int:
    """Where the client is to print a link. A kernel's standard error may reach a log, so announce_link() does that."""
    return os.open(os.devnull, os.O_WRONLY) if kernel_shell() else 0


def notebook_name() -> str | None:
    """As VS Code or Jupyter gives it. It lasts through a restart of the kernel."""
    if not (shell := kernel_shell()):
        return None
    path = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    return os.path.basename(str(path or "")) or "notebook"


def announce_link() -> None:
    """Puts the link of a server that is starting into the running cell, without holding up that cell's code."""
    global _announcer
    if kernel_shell() and not (_announcer and _announcer.is_alive()):
        # The context names the cell.
        context = contextvars.copy_context()
        _announcer = threading.Thread(target=lambda: context.run(_announce), name="warpglass link", daemon=True)
        _announcer.start()


@contextlib.contextmanager
def link_withheld() -> Iterator[None]:
    """For a cell that is to show the app itself."""
    global _is_link_withheld
    _is_link_withheld = True
    try:
        yield
        _await_link()
    finally:
        _is_link_withheld = False


def _await_link() -> None:
    if _announcer is not None:
        _announcer.join()


def _announce() -> None:
    global _announced
    server = find_server()
    if server is not None and server != _announced and not _is_link_withheld:
        kernel_shell().display_pub.publish(cell_output(server, height=0))
    _announced = server


def cell_output(server: Server, height: int) -> dict[str, str]:
    """The app in a frame of this height, or with none only its link."""
    address, box = urlsplit(server.url), f"warpglass-{uuid.uuid4().hex}"
    settings = {
        "box": box,
        "height": height,
        "direct": f"http://{address.netloc}/",
        "proxy": os.environ.get("WARPGLASS_PROXY", ""),
        "relay": _relay_route(server),
        "query": f"{address.query}&proxy_key={server.proxy_key}",
        "proof": server.proof,
        "tunnelCommand": server.tunnel_command,
        "kernel": _kernel_id(),
    }
    script = Path(__file__).with_name("_notebook.js").read_text()
    arguments = json.dumps(settings).replace("<", "\\u003c")
    # An untrusted notebook runs no scripts. It gets no link, since nothing can check whose the port is by then.
    markup = f'<div id="{box}">Run the cell again to see Warpglass.</div>'
    return {
        "text/plain": server.directions,
        "text/html": f"{markup}<script>(() => {{\n{script}showViewer({arguments});\n}})();</script>",
    }


def _relay_route(server: Server) -> str:
    """The port and the path that Jupyter's proxy may be given. Only a kernel that Jupyter has started has them."""
    if not _kernel_id():
        return ""
    # The relay loads asyncio, which only a kernel has loaded already.
    from ._relay import identify, relay_port

    if (jupyter := identify(os.environ.get("JPY_PARENT_PID", "0"))) is None:
        return ""
    try:
        return f"{relay_port(server.link_file.parent, jupyter)}/{identify(server.link_file.stem) or 'ended'}/"
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"warpglass: Jupyter's proxy is not used, since the relay cannot start: {error}", file=sys.stderr)
        return ""


def _kernel_id() -> str:
    shell = kernel_shell()
    file = shell.config.get("IPKernelApp", {}).get("connection_file", "") if shell else ""
    found = re.fullmatch(r"kernel-([0-9a-f-]{36})\.json", os.path.basename(str(file)))
    return found[1] if found else ""
