"""The page in real Chromium, on the CPU back end."""

import base64
import io
import shutil
import time

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from conftest import eventually
from slow_link import SlowLink

pytestmark = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and its driver")

DROP = """
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([arguments[1]], arguments[0]));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
"""


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, link):
        self.driver.get(link)
        eventually(lambda: self.status() == "")

    def status(self):
        return self.driver.find_element(By.ID, "status").get_attribute("textContent")

    def await_title(self, text):
        eventually(lambda: text in self.driver.title)

    def actions(self):
        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def press_with_control(self, key):
        self.actions().key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def at(self, x, y):
        actions = self.actions()
        actions.w3c_actions.pointer_action.move_to_location(x, y)
        return actions

    def pixels(self):
        address = self.driver.execute_script("return document.querySelector('canvas').toDataURL()")
        return np.array(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB"))

    def resting_pixels(self):
        before = None
        while not np.array_equal(before, now := self.pixels()):
            before = now
            time.sleep(1)
        return now

    def download(self):
        link = eventually(lambda: self.driver.find_elements(By.CSS_SELECTOR, "#notices a"))[0]
        file = self.downloads / link.get_attribute("download")
        link.click()
        eventually(lambda: file.exists() and file.stat().st_size)
        return file

    def screenshot(self):
        self.press(Keys.F12)
        return np.array(Image.open(self.download()).convert("RGB"))


@pytest.fixture
def page(sandbox, request):
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    options.add_argument(f"--force-device-scale-factor={getattr(request, 'param', 1)}")
    options.add_argument("--window-size=900,740")
    options.add_experimental_option("prefs", {"download.default_directory": str(sandbox.folder / "downloads")})
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield Page(driver, sandbox.folder / "downloads")
        assert [entry for entry in driver.get_log("browser") if entry["source"] != "network"] == []


def test_a_users_visit(sandbox, page):
    server = sandbox.serve("--backend", "cpu", "--scene", "life", "--set", "width=256", "--mode", "copy")
    tunnel = SlowLink(server.port)
    page.open(f"http://localhost:{tunnel.port}/some/prefix?{server.query}")
    page.press("3")
    page.await_title("life, cpu, ring")
    page.at(60, 150).click().perform()
    page.await_title("life, cpu, copy")

    page.press("b")
    page.await_title("benchmarking")
    eventually(lambda: "benchmarking" not in page.driver.title)
    page.press(Keys.ESCAPE)

    page.driver.execute_script(DROP, "<i>glider.rle", "x = 3, y = 3\nbo$2bo$3o!\n")
    page.await_title("<i>glider.rle, life")
    page.press(" ")
    page.await_title("paused")
    page.press_with_control("c")
    page.driver.set_permissions("clipboard-read", "granted")
    eventually(lambda: "rule = B3/S23" in page.driver.execute_script("return navigator.clipboard.readText()"))
    page.driver.execute_script(DROP, "pair.csv", "1,1,0,0,0,0.5,0\n1,-1,0,0,0,-0.5,0\n")
    page.await_title("pair.csv, nbody")
    page.press_with_control("v")
    page.await_title("Warpglass: life")

    tunnel.cut()
    eventually(lambda: "Reconnecting" in page.status())
    tunnel.is_up = True
    eventually(lambda: page.status() == "")
    page.press("3")
    page.await_title("Warpglass: life, cpu, ring, paused")

    page.driver.switch_to.new_window("tab")
    page.open(server.link)
    page.press("1")
    page.await_title("copy")
    page.press_with_control("q")
    eventually(lambda: "has ended" in page.status())


def test_a_drag_turns_the_camera_and_a_typed_value_arrives(sandbox, page):
    np.save(sandbox.folder / "cloud.npy", np.random.default_rng(1).normal(size=(300, 3)))
    page.open(sandbox.serve("cloud.npy", "--backend", "cpu", "--mode", "copy").link)
    before = page.screenshot()
    page.at(600, 300).click_and_hold().move_by_offset(40, 5).move_by_offset(40, 5).perform()
    # The button is let go when the focus leaves, so the rest of this drag does nothing.
    page.driver.execute_script("window.dispatchEvent(new Event('blur'))")
    page.actions().release().perform()
    page.resting_pixels()
    assert not np.array_equal(page.screenshot(), before)

    page.press_with_control("s")
    page.press("typed é 2,5", Keys.ENTER)
    assert page.download().name == "typed é 2,5.wgs"


@pytest.mark.parametrize("page", [2], indirect=True)
def test_a_resting_picture_is_the_servers_own_on_a_hidpi_screen(sandbox, page):
    np.save(sandbox.folder / "noise.npy", np.random.default_rng(1).random((90, 160)))
    page.open(sandbox.serve("noise.npy", "--backend", "cpu", "--mode", "copy").link)
    page.press("p")
    shown = page.resting_pixels()
    assert shown.shape[1] == 2 * page.driver.execute_script("return innerWidth")
    own = page.screenshot()
    assert np.array_equal(shown[-len(own) :], own)
