"""wg.viewer() in real JupyterLab, behind jupyter-server-proxy, and in a frame like that of VS Code."""

import contextlib
import os
import select
import signal
import socket
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from selenium.webdriver.common.by import By

from chromium import needs_chromium, open_page
from conftest import eventually, needs
from jupyter import HOST, Lab
from test_server import request

pytestmark = needs_chromium

CELLS = (
    "import os, time, numpy as np, warpglass as wg\nwg.show(np.zeros((9, 9)), 'u', cmap='gray', vmin=0, vmax=1);",
    "wg.viewer(height=300)",
    "while not os.path.exists('stop'):\n"
    "    wg.show(np.full((9, 9), os.path.exists('white')), 'u', cmap='gray', vmin=0, vmax=1); time.sleep(0.05)",
)


def is_white(page):
    pixels = page.pixels()
    return (pixels.min(axis=2) > 240).mean() > 0.1


def port_of_server(sandbox):
    (server,) = sandbox.viewers()
    return urlsplit((sandbox.folder / f"programs/{server}.link").read_text().split()[-1]).port


def listen_on(port):
    """As another user's program would. It gives None if the port is taken."""
    with contextlib.suppress(OSError):
        return socket.create_server(("127.0.0.1", port))


def bytes_sent_to(listener):
    sent = b""
    while select.select([listener], [], [], 0)[0]:
        with listener.accept()[0] as connection:
            sent += connection.recv(1 << 16)
    return sent


@needs("jupyter_server_proxy")
def test_a_days_work_in_jupyterlab_behind_its_proxy(sandbox):
    lab = Lab(sandbox, CELLS)
    with open_page(sandbox, size="1100,900") as page:
        lab.open(page)
        lab.run(0)
        lab.run(1)
        (link,) = eventually(lambda: lab.outputs(0, "a[href*='/proxy/']"))
        address = urlsplit(link.get_attribute("href"))
        assert address.netloc == f"{HOST}:{lab.port}"
        lab.enter_frame(1)
        eventually(lambda: page.status() == "")
        assert page.driver.execute_script("return document.title").startswith("Warpglass: run.ipynb")
        assert not is_white(page)
        # The frame has left the keys to the notebook.
        assert lab.script("return document.activeElement.tagName") != "IFRAME"

        lab.run(2)
        lab.enter_frame(1)
        (sandbox.folder / "white").touch()
        eventually(lambda: is_white(page))
        page.driver.execute_script("window.isFirstVisit = true")

        secrets = parse_qs(address.query)
        server = SimpleNamespace(port=port_of_server(sandbox))
        assert request(server, address.query, Host=address.netloc, Origin=f"http://{address.netloc}")[0] == 200
        assert request(server, address.query, Host=address.netloc, Origin="http://other.example")[0] == 403
        assert request(server, address.query, Host="other.example")[0] == 403
        assert request(server, f"proxy_key={secrets['proxy_key'][0]}", Host=address.netloc)[0] == 403

        (sandbox.folder / "stop").touch()
        lab.await_kernel()
        viewers = sandbox.viewers()
        lab.restart()
        lab.run(0)
        lab.enter_frame(1)
        eventually(lambda: not is_white(page))
        assert page.driver.execute_script("return window.isFirstVisit")
        assert eventually(lambda: lab.outputs(0, "a[href*='/proxy/']"))[0].get_attribute("href") == address.geturl()
        assert sandbox.viewers() == viewers

        log = lab.log.read_text()
        assert "Websocket connection established" in log
        assert not [name for name in ("token", "proxy_key") if secrets[name][0] in log]

        check_that_old_outputs_give_a_freed_port_no_cookies(sandbox, lab, page)


def check_that_old_outputs_give_a_freed_port_no_cookies(sandbox, lab, page):
    relay_port = int(lab.outputs(1, "a")[0].get_attribute("href").split("/proxy/")[1].partition("/")[0])
    server_port, (server,) = port_of_server(sandbox), sandbox.viewers()
    lab.command("notebook:duplicate-below", 1)
    lab.enter_frame(2)
    eventually(lambda: page.status() == "")

    # A killed server says no goodbye, so its frames try again. It also leaves its link behind.
    os.kill(server, signal.SIGKILL)
    with eventually(lambda: listen_on(server_port)) as stranger:
        eventually(lambda: "has ended" in page.status())
        lab.restart()
        lab.command("notebook:duplicate-below", 2)
        lab.driver.switch_to.frame(eventually(lambda: lab.outputs(3, "iframe"))[0])
        eventually(lambda: "has ended" in page.driver.execute_script("return document.body?.innerText || ''"))
        assert bytes_sent_to(stranger) == b""
    assert listen_on(relay_port) is None
    with pytest.raises(OSError):
        socket.create_server(("::1", relay_port), family=socket.AF_INET6)

    # A new server comes through the same relay, and its frame stays open while Jupyter starts again.
    lab.run(0)
    lab.run(1)
    eventually(sandbox.viewers)
    lab.await_kernel()
    lab.enter_frame(1)
    eventually(lambda: page.status() == "")
    assert f"/proxy/{relay_port}/" in page.driver.execute_script("return location.href")
    lab.stop()
    with eventually(lambda: listen_on(relay_port)) as stranger:
        lab.start()
        eventually(lambda: "kernel has ended" in page.status())
        assert "/proxy/" not in page.driver.execute_script("return location.href")
        lab.script("arguments[0].click()", lab.outputs(1, "a")[0])
        lab.script("arguments[0].parentElement.prepend(arguments[0])", lab.outputs(2, "iframe")[0])
        lab.command("notebook:duplicate-below", 3)
        for cell in (1, 2, 4):
            eventually(lambda cell=cell: lab.text_of(cell) == "Run this cell to see Warpglass.")
        assert bytes_sent_to(stranger) == b""


def test_a_sandboxed_page_that_is_not_jupyters_shows_the_app_and_closing_it_ends_wait(sandbox):
    program = sandbox.start("""
        wg.show(np.ones((9, 9)), "u", cmap="gray", vmin=0, vmax=1)
        output = wg.viewer(height=300)._repr_mimebundle_()["text/html"]
        open("output.html", "w").write(output)
        print("written")
        sys.exit(not wg.wait(100))
    """)
    rights = "allow-scripts allow-same-origin allow-forms allow-pointer-lock allow-downloads"
    frame = f'<iframe src="output.html" sandbox="{rights}" width="800" height="400"></iframe>'
    (sandbox.folder / "editor.html").write_text(frame)
    with open_page(sandbox) as page:
        page.driver.switch_to.new_window("tab")
        page.driver.get((sandbox.folder / "editor.html").as_uri())
        for _ in range(2):
            page.driver.switch_to.frame(eventually(lambda: page.driver.find_elements(By.TAG_NAME, "iframe"))[0])
        eventually(lambda: page.driver.find_elements(By.ID, "status") and is_white(page))
        assert program.poll() is None
        page.driver.close()
        sandbox.finish(program)
