"""Drives the page in real Chromium."""

import base64
import contextlib
import io
import shutil
import time
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from conftest import eventually

needs_chromium = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and its driver")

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

    def text(self):
        return self.driver.execute_script("return document.body?.innerText") or ""

    def is_live(self):
        return self.driver.execute_script("return document.getElementById('status')?.textContent === ''")

    def address(self):
        return urlsplit(self.driver.execute_script("return location.href"))

    def enter_frame(self):
        self.driver.switch_to.frame(eventually(lambda: self.driver.find_elements(By.TAG_NAME, "iframe"))[0])

    def drop(self, name, text):
        self.driver.execute_script(DROP, name, text)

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


@contextlib.contextmanager
def open_page(sandbox, scale=1, size="900,740"):
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    options.add_argument(f"--force-device-scale-factor={scale}")
    options.add_argument(f"--window-size={size}")
    options.add_experimental_option("prefs", {"download.default_directory": str(sandbox.folder / "downloads")})
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield Page(driver, sandbox.folder / "downloads")
