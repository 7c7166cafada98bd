"""Drives real JupyterLab in Chromium."""

import json
import sys

from selenium.webdriver.common.by import By

from conftest import eventually

# Chromium takes it for this machine. To the server it is a name like that of any hub.
HOST = "hub.localhost"
COMMAND = """
    const [name, cell] = arguments, panel = jupyterapp.shell.currentWidget;
    if (cell !== null) panel.content.activeCellIndex = cell;
    jupyterapp.commands.execute(name);
"""
RESTART = "jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(arguments[0])"
KERNEL = "return window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"


class Lab:
    """Starts the server, with a notebook of these cells. With no proxy it is as on a user's own computer."""

    def __init__(self, sandbox, cells, name="run.ipynb", has_proxy=True):
        self.folder, self.name, self.log = sandbox.folder, name, sandbox.folder / "jupyter.log"
        code = [
            {"cell_type": "code", "source": cell, "metadata": {}, "outputs": [], "execution_count": None}
            for cell in cells
        ]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = {"cells": code, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
        (self.folder / name).write_text(json.dumps(notebook))
        self.sandbox, self.port, self.has_proxy = sandbox, 0, has_proxy
        self.host, self.base = (HOST, "/user/ada/") if has_proxy else ("127.0.0.1", "/")
        self.start()

    def start(self):
        """A second start takes the first one's port, and accepts its cookies."""
        options = (
            f"--port={self.port} --no-browser --allow-root --ip=127.0.0.1 --expose-app-in-browser "
            "--IdentityProvider.token=entry "
            f"--ServerApp.base_url={self.base} --ServerApp.local_hostnames={HOST} --LabApp.news_url=None "
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --LabApp.extension_manager=readonly "
            f"--ServerApp.jpserver_extensions=jupyter_server_proxy={self.has_proxy}"
        )
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        variables = dict.fromkeys(folders, str(self.folder / "jupyter")) | {"WARPGLASS_VIEWER": "auto"}
        words = (sys.executable, "-m", "jupyterlab", *options.split())
        self.process = self.sandbox.spawn("sh", "-c", f'exec "$@" >{self.log} 2>&1', "sh", *words, **variables)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def open(self, page):
        self.driver, self.window = page.driver, page.driver.current_window_handle
        # The server writes the page that opens it after the file with its port.
        eventually(lambda: list(self.folder.glob("jupyter/jpserver-*-open.html")))
        self.port = json.loads(next(self.folder.glob("jupyter/jpserver-*.json")).read_text())["port"]
        self.driver.get(f"http://{self.host}:{self.port}{self.base}lab/tree/{self.name}?token=entry")
        self.await_kernel()

    def await_kernel(self):
        eventually(lambda: self.script(KERNEL) == "idle")

    def script(self, *arguments):
        self.driver.switch_to.window(self.window)
        return self.driver.execute_script(*arguments)

    def command(self, name, cell=None):
        self.script(COMMAND, name, cell)

    def run(self, *cells):
        for cell in cells:
            self.command("notebook:run-cell", cell)

    def restart(self):
        self.driver.switch_to.window(self.window)
        self.driver.execute_async_script(RESTART)
        self.await_kernel()

    def outputs(self, cell, selector=".jp-OutputArea-output"):
        self.driver.switch_to.window(self.window)
        return self.driver.find_elements(By.CSS_SELECTOR, f'[data-windowed-list-index="{cell}"] {selector}')

    def text_of(self, cell):
        return "".join(each.get_attribute("textContent") for each in self.outputs(cell, "[id^=warpglass-]"))

    def enter_frame(self, cell):
        self.driver.switch_to.frame(eventually(lambda: self.outputs(cell, "iframe"))[0])

    def move_frame(self, cell):
        """It starts again, as it does when its cell is moved."""
        self.script("arguments[0].parentElement.prepend(arguments[0])", self.outputs(cell, "iframe")[0])

    def open_tab(self, cell):
        """Follows the cell's link, and goes into the tab."""
        before = set(self.driver.window_handles)
        # A dialog covers the link once Jupyter has been away.
        self.script("arguments[0].click()", eventually(lambda: self.outputs(cell, "a"))[0])
        (tab,) = eventually(lambda: set(self.driver.window_handles) - before)
        self.driver.switch_to.window(tab)
        return tab
