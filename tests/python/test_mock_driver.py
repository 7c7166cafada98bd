"""A program whose GPU is a double, so that its card's mode and the timing of its stream can be chosen."""

from pathlib import Path

import pytest

from conftest import BUILD

pytestmark = pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="OpenGL would load the double too")

DEVICE_ARRAYS = """
import ctypes, weakref
driver = ctypes.CDLL("libcuda.so.1")
class OnDevice:
    def __init__(self, host):
        self.host, self.shape = host, host.shape
        self.__cuda_array_interface__ = host.__array_interface__
    def __del__(self):
        self.host[...] = -1
"""


def with_double(sandbox, mode="default"):
    log = sandbox.folder / "loaded"
    sandbox.environment.pop("CUDA_VISIBLE_DEVICES", None)
    sandbox.environment |= {
        "LD_LIBRARY_PATH": str(BUILD / "mock_driver"),
        "MOCK_LOG": str(log),
        "MOCK_COMPUTE_MODE": mode,
    }
    return log


@pytest.mark.parametrize("mode", ["default", "exclusive"])
def test_the_viewer_starts_cuda_only_on_the_programs_card_and_only_if_that_admits_it(sandbox, mode):
    has_cuda = "built without" not in sandbox.app("doctor").communicate()[0]
    log = with_double(sandbox, mode)
    sandbox.run(
        DEVICE_ARRAYS
        + f"""
wg.show(np.eye(5), "on the host")
assert wg.screenshot("before.png")
assert len(open({str(log)!r}).readlines()) == 1
wg.show(OnDevice(np.eye(5)), "on the device")
assert wg.screenshot("after.png")
"""
    )
    viewers = [line.split()[1:] for line in log.read_text().splitlines()[1:]]
    assert viewers == [["GPU-ab010203-0405-0607-0809-0a0b0c0d0e0f"]] * (has_cuda and mode == "default")


def test_a_copy_that_cannot_be_handed_over_counts_as_skipped(sandbox):
    with_double(sandbox, "exclusive")
    program = sandbox.start(
        DEVICE_ARRAYS
        + """
import resource
wg.show(OnDevice(np.eye(5)), "u")
print("started")
while not wg.figures().is_watched or "warpglass-slot" not in open("/proc/self/maps").read():
    time.sleep(0.01)
time.sleep(0.3)
resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, -1))
wg.show(OnDevice(np.eye(1000)), "u", always=True)
time.sleep(1)
"""
    )
    (array,) = sandbox.ask("render", "--attach", program.pid, "--frames", "240", "--size", "64x64")["arrays"]
    assert (array["step"], array["later_step"]) == (0, 1)


def test_memory_is_held_until_its_copy_has_run_and_no_longer(sandbox):
    with_double(sandbox, "exclusive")
    arrays, errors = sandbox.arrays_after(
        DEVICE_ARRAYS
        + """
driver.mock_set_delay(300)
array = OnDevice(np.full((5, 6), 7.0))
reference = weakref.ref(array)
wg.show(array, "u", high=OnDevice(np.array(9.0)))
wg.show(OnDevice(np.array(3.0)), "number")
wg.show(4.0, "number")
del array
assert reference() is not None
while reference() is not None:
    time.sleep(0.01)
"""
    )
    assert (arrays["u"]["min"], arrays["number"]["sum"], errors) == (7, 7, "")


def test_small_arrays_share_device_memory_and_give_it_back(sandbox):
    with_double(sandbox)
    # Copies stay on the device for a viewer that is starting, and this one never gets further.
    viewer = sandbox.folder / "viewer"
    viewer.write_text("#!/bin/sh\nwhile [ -d /proc/$PPID ]; do sleep 0.1; done\n")
    viewer.chmod(0o700)
    program = sandbox.start(
        DEVICE_ARRAYS
        + """
wg.start("window")
for step in range(3):
    for name in range(256):
        wg.show(OnDevice(np.full((4, 5), name + step)), str(name), always=True)
print("shown")
print(wg.figures().device_bytes)
input()
wg.clear()
while wg.figures().device_bytes > 0 or "mock-device-memory" in open("/proc/self/maps").read():
    time.sleep(0.01)
""",
        WARPGLASS_APP=str(viewer),
    )
    assert 0 < int(program.stdout.readline()) <= 32 << 20
    arrays = sandbox.ask("render", "--attach", program.pid, "--backend", "cpu", "--size", "640x480")["arrays"]
    assert [(each["min"], each["max"]) for each in arrays] == [(name + 2, name + 2) for name in range(256)]
    print(file=program.stdin)
    assert sandbox.finish(program)[1] == ""
