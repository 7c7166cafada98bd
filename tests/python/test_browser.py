"""The page in real Chromium, on the CPU back end."""

import numpy as np
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from chromium import needs_chromium, open_page
from conftest import eventually
from slow_link import SlowLink

pytestmark = needs_chromium


@pytest.fixture
def page(sandbox, request):
    with open_page(sandbox, scale=getattr(request, "param", 1)) as opened:
        yield opened
        assert [entry for entry in opened.driver.get_log("browser") if entry["source"] != "network"] == []


def test_a_users_visit(sandbox, page):
    server = sandbox.serve("--backend", "cpu", "--scene", "life", "--set", "width=256", "--mode", "copy")
    tunnel = SlowLink(server.port)
    page.open(f"http://localhost:{tunnel.port}/some/prefix?{server.query}")
    page.press("3")
    page.await_title("life, cpu, ring")
    bar = page.driver.find_element(By.ID, "bar").rect
    assert np.ptp(page.pixels()[4:20, bar["x"] : bar["x"] + int(bar["width"]), 1]) < 30, "the app has text under it"
    page.at(60, 150).click().perform()
    page.await_title("life, cpu, copy")

    page.press("b")
    page.await_title("benchmarking")
    eventually(lambda: "benchmarking" not in page.driver.title)
    page.press(Keys.ESCAPE)

    page.drop("<i>glider.rle", "x = 3, y = 3\nbo$2bo$3o!\n")
    page.await_title("<i>glider.rle, life")
    page.press(" ")
    page.await_title("paused")
    page.press_with_control("c")
    page.driver.set_permissions("clipboard-read", "granted")
    eventually(lambda: "rule = B3/S23" in page.driver.execute_script("return navigator.clipboard.readText()"))
    page.drop("pair.csv", "1,1,0,0,0,0.5,0\n1,-1,0,0,0,-0.5,0\n")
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
    width = 2 * page.driver.execute_script("return innerWidth")
    eventually(lambda: page.resting_pixels().shape[1] == width)
    own = page.screenshot()
    eventually(lambda: np.array_equal(page.pixels()[-len(own) :], own))
