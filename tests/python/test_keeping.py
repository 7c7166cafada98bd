"""keep, limit, first_not_finite and saved runs, as a program and its user meet them."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from conftest import PRELUDE, needs_gpu_and
from test_mock_driver import DEVICE_ARRAYS, with_double

BLOWS_UP = """
for step in range(40):
    u = np.full((6, 9), step, np.float32)
    u[0, 0] = np.nan
    u[4, 7] = np.inf if step >= 25 else 0
    wg.show(u, "u", keep=4)
    wg.show(step, "count")
"""


def array_at(sandbox, path, step):
    sandbox.ask("render", path, "--set", f"step={step}", "--save", "step.npy", "--size", "64x64")
    return np.load(sandbox.folder / "step.npy")


def test_a_program_that_raises_after_a_find_leaves_its_steps_in_a_new_file(sandbox):
    program = sandbox.spawn(sys.executable, "-c", PRELUDE + BLOWS_UP + "raise SystemExit(repr(wg.first_not_finite()))")
    errors = program.communicate(timeout=100)[1]
    assert errors.count("warpglass: 'u' has a value that is not finite at step 25, index [4, 7]\n") == 1
    assert "BadValue(name='u', step=25, index=(4, 7), value=inf, within='', rank=None)" in errors
    path = re.search(r"open them with: warpglass (.+)", errors)[1]
    run = sandbox.ask("render", path, "--size", "64x64")
    assert run["first_not_finite"] == {"name": "u", "step": 25, "index": [4, 7]}
    assert run["history"] == [22, 23, 24, 25, 39]
    assert [(each["step"], each.get("samples")) for each in run["arrays"]] == [(25, None), (39, 40)]
    assert array_at(sandbox, path, 23)[5].tolist() == [23] * 9


def test_a_viewer_that_comes_later_goes_to_the_find_and_a_saved_find_is_not_saved_again(sandbox):
    program = sandbox.start(BLOWS_UP + "assert wg.save('run.wgs')\nprint('saved')\ninput()")
    seen = sandbox.ask("render", "--attach", program.pid, "--size", "64x64")
    assert (seen["first_not_finite"]["step"], seen["arrays"][0]["step"]) == (25, 25)
    print(file=program.stdin)
    sandbox.finish(program)
    assert [path.name for path in sandbox.folder.glob("*.wgs")] == ["run.wgs"]


def test_a_saved_run_has_what_was_shown_and_what_the_rings_hold_and_plays_as_a_film(sandbox):
    sandbox.run("""
        for step in range(30):
            wg.step(10 * step)
            look = dict(legend=False, title="", cmap="gray", vmin=0, vmax=255)
            wg.show(np.full((5, 7), step), "u", keep=3, always=True, **look)
            if step in (2, 5):
                wg.screenshot("shot.png", (32, 32))
        assert wg.first_not_finite(wait=True) is None and wg.save("run.wgs")
    """)
    assert sandbox.ask("render", "run.wgs", "--size", "64x64")["history"] == [20, 50, 270, 280, 290]
    assert array_at(sandbox, "run.wgs", 50)[0, 0] == 5
    sandbox.ask("render", "run.wgs", "--set", "play=true", "--set", "rate=60", "--record", "f.png", "--size", "64x64")
    assert [Image.open(each).getpixel((32, 32))[0] for each in sorted(sandbox.folder.glob("f*.png"))] == [
        2,
        5,
        27,
        28,
        29,
    ]


def test_mistakes_in_keep_limit_and_save_are_refused(sandbox):
    sandbox.run("""
        import pytest
        for wrong in ({"keep": -1}, {"keep": 1.5}, {"keep": 5000}, {"limit": -1}, {"limit": float("nan")}):
            with pytest.raises(ValueError, match="must be a"):
                wg.show(np.eye(5), "u", **wrong)
        with pytest.raises(ValueError, match="must end in .wgs"):
            wg.save("run.png")
    """)


WITHOUT_A_GPU = pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="needs the double")


@WITHOUT_A_GPU
def test_the_host_never_waits_and_a_graph_counts_its_replays(sandbox):
    with_double(sandbox, "exclusive")
    sandbox.run(
        DEVICE_ARRAYS
        + """
u = OnDevice(np.zeros((30, 50), np.float32)[:, ::2])
wg.show(u, "u", keep=3, stream=7)
driver.mock_set_capturing(1)
wg.show(u, "u", keep=3, stream=7)
driver.mock_set_capturing(0)
driver.mock_set_delay(10**6)
for step in range(1, 9):
    driver.cuCtxSynchronize()
    u.host[...] = step
    u.host[20, 3] = np.nan if step >= 6 else 0
    driver.mock_replay()
    assert (wg.first_not_finite() is None) == (step <= 6)
assert (wg.first_not_finite().step, wg.first_not_finite().index) == (6, (20, 3)) and wg.save("run.wgs")
driver.cuCtxSynchronize(), wg.clear()
assert wg.first_not_finite() is None
driver.mock_replay()
assert wg.first_not_finite(wait=True).step == 7
"""
    )
    assert [array_at(sandbox, "run.wgs", step)[0, 0] for step in (4, 5, 6)] == [4, 5, 6]


@WITHOUT_A_GPU
def test_a_ring_that_does_not_fit_is_shortened_with_one_line(sandbox):
    with_double(sandbox, "exclusive")
    _, errors = sandbox.run(DEVICE_ARRAYS + "for _ in range(3): wg.show(OnDevice(np.ones((512, 512))), 'u', keep=4000)")
    assert errors == "warpglass: 'u' keeps 2047 steps and not 4000, since more would take too much of the free memory\n"


@needs_gpu_and("torch")
@pytest.mark.parametrize("in_graph", [False, True])
def test_a_tight_loop_on_the_gpu_is_caught_exactly(sandbox, in_graph):
    sandbox.run(f"""
        import torch
        random = np.random.default_rng(26)
        for trial in range(100 if not {in_graph} else 10):
            bad_step, bad = int(random.integers(1, 200)), tuple(random.integers(0, (700, 900)).tolist())
            u, count, poison = torch.zeros(700, 900).cuda(), torch.zeros(()).cuda(), torch.zeros(700, 900).cuda()
            poison[bad] = torch.nan
            def advance():
                u.copy_(torch.where(count == bad_step, poison, 0) + count)
                wg.show(u, "u", keep=8)
                count.add_(1)
            wg.clear()
            if {in_graph}:
                with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
                    advance()
            for _ in range(220):
                graph.replay() if {in_graph} else advance()
            found = wg.first_not_finite(wait=True)
            assert (found.step, found.index) == (bad_step, bad), (trial, found)
        assert wg.save("run.wgs")
        np.save("bad.npy", [bad_step, *bad])
    """)
    step, *index = np.load(sandbox.folder / "bad.npy").tolist()
    assert (array_at(sandbox, "run.wgs", step - 1) == step - 1).all()
    assert np.argwhere(array_at(sandbox, "run.wgs", step) != step).tolist() == [index]
