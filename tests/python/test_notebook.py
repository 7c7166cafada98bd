"""wg.viewer() in real JupyterLab, behind jupyter-server-proxy, and in a frame like that of VS Code."""

from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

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
        server = SimpleNamespace(port=int(address.path.split("/")[-2]))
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

        # An output that has outlived its kernel does not connect.
        lab.await_kernel()
        lab.driver.execute_async_script("jupyterapp.shell.currentWidget.sessionContext.shutdown().then(arguments[0])")
        lab.command("notebook:duplicate-below", 1)
        eventually(lambda: "Run this cell" in lab.script("return document.body.innerText"))
    log = lab.log.read_text()
    assert "Websocket connection established" in log
    assert not [secret for (secret,) in secrets.values() if secret in log]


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
