"""wg.viewer() in real JupyterLab, behind jupyter-server-proxy, and in a frame like that of VS Code."""

import contextlib
import os
import signal
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

from selenium.webdriver import Keys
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
ENDED = "Run the cell again to see Warpglass."


def is_white(page):
    pixels = page.pixels()
    return (pixels.min(axis=2) > 240).mean() > 0.1


def port_of_server(sandbox):
    (server,) = sandbox.viewers()
    return urlsplit((sandbox.folder / f"programs/{server}.link").read_text().split()[-1]).port


def relay_port_in(address):
    return int(address.path.split("/proxy/")[1].partition("/")[0])


class Stranger(ThreadingHTTPServer):
    """Takes a port as soon as it is free, as another user's program might, and agrees to every request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append(self)
            self.send_response(200)
            self.send_header("access-control-allow-origin", "*")
            self.end_headers()

        do_POST = do_GET

    def __init__(self, port):
        self.requests = []
        eventually(lambda: is_free(port))
        super().__init__(("127.0.0.1", port), self.Handler)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def has_heard_more_than_a_question(self):
        return any("cookie" in each.headers or "prove" not in each.path for each in self.requests)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def is_free(port, host="127.0.0.1", family=socket.AF_INET):
    with contextlib.suppress(OSError), socket.create_server((host, port), family=family):
        return True
    return False


@needs("jupyter_server_proxy")
def test_a_days_work_in_jupyterlab_behind_its_proxy(sandbox):
    lab = Lab(sandbox, CELLS)
    with open_page(sandbox, size="1100,900") as page:
        lab.open(page)
        lab.run(0, 1)
        lab.open_tab(0)
        page.enter_frame()
        eventually(page.is_live)
        address = page.address()
        assert address.geturl().startswith(f"http://{HOST}:{lab.port}/user/ada/proxy/")
        page.driver.close()
        lab.enter_frame(1)
        eventually(page.is_live)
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
        lab.open_tab(0)
        page.enter_frame()
        eventually(page.is_live)
        assert page.address() == address
        page.driver.close()
        assert sandbox.viewers() == viewers

        log = lab.log.read_text()
        assert "Websocket connection established" in log
        assert not [name for name in ("token", "proxy_key") if secrets[name][0] in log]

        check_that_old_outputs_give_a_freed_port_no_cookies(sandbox, lab, page)


def check_that_old_outputs_give_a_freed_port_no_cookies(sandbox, lab, page):
    lab.enter_frame(1)
    relay_port = relay_port_in(page.address())
    server_port, (server,) = port_of_server(sandbox), sandbox.viewers()
    lab.command("notebook:duplicate-below", 1)
    lab.enter_frame(2)
    eventually(page.is_live)

    # A killed server says no goodbye, so its frames try again. It also leaves its link behind.
    os.kill(server, signal.SIGKILL)
    with Stranger(server_port) as stranger:
        eventually(lambda: "has ended" in page.status())
        lab.restart()
        lab.command("notebook:duplicate-below", 2)
        lab.enter_frame(3)
        eventually(lambda: "has ended" in page.text())
        assert stranger.requests == []
    assert not is_free(relay_port)
    assert not is_free(relay_port, "::1", socket.AF_INET6)

    # A new server comes through the same relay, and its frame stays open while Jupyter starts again.
    lab.run(0, 1)
    eventually(sandbox.viewers)
    lab.await_kernel()
    tab = lab.open_tab(1)
    page.driver.refresh()
    page.enter_frame()
    eventually(page.is_live)
    lab.enter_frame(1)
    eventually(page.is_live)
    assert f"/proxy/{relay_port}/" in page.address().path

    page.driver.set_network_conditions(offline=True, latency=0, throughput=-1)
    lab.move_frame(1)
    lab.enter_frame(1)
    eventually(lambda: "Jupyter does not answer" in page.text())
    page.driver.delete_network_conditions()
    eventually(page.is_live)
    lab.stop()
    with Stranger(relay_port) as stranger:
        lab.start()
        eventually(lambda: "kernel has ended" in page.status())
        assert "/proxy/" not in page.address().path
        page.driver.switch_to.window(tab)
        page.driver.refresh()
        eventually(lambda: page.text() == ENDED)
        lab.open_tab(1)
        eventually(lambda: page.text() == ENDED)
        lab.move_frame(2)
        lab.command("notebook:duplicate-below", 3)
        for cell in (2, 4):
            eventually(lambda cell=cell: lab.text_of(cell) == ENDED)
        assert stranger.requests == []


@needs("jupyter_server_proxy")
def test_with_no_proxy_a_freed_port_gets_no_cookies_from_a_jupyter_on_the_same_host(sandbox):
    cells = (*CELLS[:2], "os.environ['WARPGLASS_PROXY'] = 'http://localhost:{port}/'\nwg.viewer(height=100)")
    lab = Lab(sandbox, cells, has_proxy=False)
    with open_page(sandbox, size="1100,900") as page:
        lab.open(page)
        lab.run(0, 1, 2)
        lab.enter_frame(2)
        eventually(page.is_live)
        port, (server,) = port_of_server(sandbox), sandbox.viewers()
        assert page.address().netloc == f"localhost:{port}"
        assert f"ssh -N -L {port}:" in lab.text_of(1)
        tab = lab.open_tab(1)
        page.enter_frame()
        eventually(page.is_live)
        assert page.address().netloc == f"127.0.0.1:{port}"
        assert page.driver.execute_script("return document.featurePolicy.allowsFeature('clipboard-write')")
        page.press(Keys.F12)
        (download,) = eventually(lambda: page.driver.find_elements(By.CSS_SELECTOR, "#notices a"))

        os.kill(server, signal.SIGKILL)
        with Stranger(port) as stranger:
            eventually(lambda: "Reconnecting" in page.status() and len(stranger.requests) > 8)
            assert not download.is_displayed()
            page.drop("private.csv", "1,2,3")
            eventually(lambda: "private.csv was not uploaded" in page.text())
            page.driver.switch_to.window(tab)
            page.driver.refresh()
            page.enter_frame()
            eventually(lambda: f"does not answer at 127.0.0.1:{port}" in page.text())
            lab.command("notebook:duplicate-below", 1)
            lab.enter_frame(2)
            eventually(lambda: "does not answer" in page.text())
            assert not stranger.has_heard_more_than_a_question()

            # Any ordinary request would have brought them.
            page.driver.execute_script("location = arguments[0]", f"http://127.0.0.1:{port}/")
            eventually(lambda: any("username-" in each.headers.get("cookie", "") for each in stranger.requests))


@needs("jupyter_server_proxy")
def test_a_given_proxy_of_jupyters_goes_through_the_relay_or_is_refused(sandbox):
    viewer = "os.environ['WARPGLASS_PROXY'] = '/user/ada/proxy/{}/'\nwg.viewer(height=100)".format
    hidden_jupyter = "os.environ['JPY_PARENT_PID'] = '0'\n"
    lab = Lab(sandbox, (CELLS[0], viewer("{port}"), viewer(8470), hidden_jupyter + viewer("{port}")))
    with open_page(sandbox, size="1100,900") as page:
        lab.open(page)
        lab.run(0, 1, 2, 3)
        lab.enter_frame(1)
        eventually(page.is_live)
        for cell in (2, 3):
            eventually(lambda cell=cell: lab.text_of(cell).startswith("WARPGLASS_PROXY is refused"))
            assert lab.outputs(cell, "iframe") + lab.outputs(cell, ".jp-OutputArea-output a") == []
        assert f"/proxy/{port_of_server(sandbox)}/" not in lab.log.read_text()


@needs("jupyter_server_proxy")
def test_going_back_to_a_tab_or_leaving_one_open_on_the_proxy_sends_a_freed_port_nothing(sandbox):
    lab = Lab(sandbox, CELLS[:1])
    with open_page(sandbox) as page:
        lab.open(page)
        lab.run(0)
        tab = lab.open_tab(0)
        page.await_title("Warpglass: ")
        page.enter_frame()
        eventually(page.is_live)
        address = page.address()
        page.driver.get("about:blank")

        # A user may type the server's own port into the proxy's address.
        port, (server,) = port_of_server(sandbox), sandbox.viewers()
        page.driver.switch_to.new_window("tab")
        page.open(f"http://{address.netloc}{lab.base}proxy/{port}/?{address.query.partition('&jupyter')[0]}")
        os.kill(server, signal.SIGKILL)
        with Stranger(port) as stranger:
            eventually(lambda: "Reload this page only if" in page.status())
            assert stranger.requests == []

        lab.stop()
        with Stranger(relay_port_in(address)) as stranger:
            lab.start()
            eventually(lambda: not is_free(lab.port))
            page.driver.switch_to.window(tab)
            page.driver.back()
            eventually(lambda: page.text() == ENDED)
            assert stranger.requests == []


def test_an_exported_notebook_shows_the_app_and_gives_a_freed_port_no_cookies(sandbox):
    sandbox.start("""
        wg.show(np.ones((9, 9)), "u")
        print(wg.viewer(height=300)._repr_mimebundle_()["text/html"], file=open("export.html", "w"), flush=True)
        print("written")
        input()
    """)
    port, (server,) = port_of_server(sandbox), sandbox.viewers()
    with open_page(sandbox) as page:
        page.driver.execute_cdp_cmd("Network.setCookie", {"url": "http://127.0.0.1/", "name": "login", "value": "ada"})
        page.driver.get((sandbox.folder / "export.html").as_uri())
        eventually(lambda: page.driver.find_elements(By.TAG_NAME, "a"))[0].click()
        page.driver.switch_to.window(eventually(lambda: page.driver.window_handles[1:])[0])
        page.enter_frame()
        eventually(page.is_live)
        os.kill(server, signal.SIGKILL)
        with Stranger(port) as stranger:
            for window in reversed(page.driver.window_handles):
                page.driver.switch_to.window(window)
                page.driver.refresh()
                page.enter_frame()
                eventually(lambda: "does not answer" in page.text())
            assert stranger.requests
            assert not stranger.has_heard_more_than_a_question()


def test_a_sandboxed_page_that_is_not_jupyters_shows_the_app_and_closing_it_ends_wait(sandbox):
    program = sandbox.start("""
        wg.show(np.ones((9, 9)), "u", cmap="gray", vmin=0, vmax=1)
        output = wg.viewer(height=300)._repr_mimebundle_()["text/html"]
        # VS Code inserts the markup, whose script does not run, and then appends a copy of the script to it.
        box, script = output.split("<script>", 1)
        markup = f"<div>{box}<script type=inert></script><script>{script}</div>"
        open("output.html", "w").write(f"<body data-base-url='https://widgets.example/'>{markup}")
        print("written")
        sys.exit(not wg.wait(100))
    """)
    rights = "allow-scripts allow-same-origin allow-forms allow-pointer-lock allow-downloads"
    frame = f'<iframe src="output.html" sandbox="{rights}" width="800" height="400"></iframe>'
    (sandbox.folder / "editor.html").write_text(frame)
    with open_page(sandbox) as page:
        page.driver.switch_to.new_window("tab")
        page.driver.get((sandbox.folder / "editor.html").as_uri())
        page.enter_frame()
        (link,) = eventually(lambda: page.driver.find_elements(By.TAG_NAME, "a"))
        assert link.is_displayed()
        assert link.get_attribute("href").startswith("http://127.0.0.1:")
        page.enter_frame()
        eventually(lambda: page.driver.find_elements(By.ID, "status") and is_white(page))
        assert program.poll() is None
        page.driver.close()
        sandbox.finish(program)
