"""Frames are whole and of their own call, however slowly their stream runs, and attaching leaks nothing."""

import json

import pytest

from conftest import BUILD, eventually, needs_gpu_and, resources_of

# Each stamps the halves of an array with a long kernel between them, and then spoils it.
STAMPERS = [
    pytest.param(
        """
def stamp(step, rows):
    array = np.full((rows, 512), step, np.int32)
    wg.show(array, "u", title=step)
    array[:] = -1
    time.sleep(0.0005)
""",
        id="numpy",
    ),
    pytest.param(
        """
import torch
streams = [torch.cuda.Stream(), torch.cuda.Stream()]
def stamp(step, rows):
    with torch.cuda.stream(streams[step % 2]):
        array = torch.full((rows, 1024), -1, dtype=torch.int32, device="cuda")[:, ::2]
        array[: rows // 2] = step
        torch.cuda._sleep(1_000_000)
        array[rows // 2 :] = step
        wg.show(array, "u", title=step)
        array.fill_(-1)
    if step % 4 == 0:
        streams[1].synchronize()
""",
        id="torch",
        marks=needs_gpu_and("torch"),
    ),
    pytest.param(
        """
import cupy
streams = [cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream(non_blocking=True)]
slowly = cupy.ElementwiseKernel("int32 step", "int32 out", "if (i == 0) __nanosleep(500000); out = step;")
def stamp(step, rows):
    with streams[step % 2]:
        array = cupy.full((rows, 512), -1, cupy.int32)
        slowly(step, array)
        wg.show(array, "u", title=step)
        array.fill(-1)
    if step % 4 == 0:
        streams[1].synchronize()
""",
        id="cupy",
        marks=needs_gpu_and("cupy"),
    ),
]

LOOP = """
stamp(0, 64)
print("started")
for step in range(1, 10**9):
    stamp(step, (64, 300, 1500)[step // 16 % 3])
"""


def check_stamps(sandbox, program, attaches, frames):
    checker = sandbox.spawn(BUILD / "warpglass_stamp_checker", program.pid, attaches, frames)
    result = json.loads(sandbox.finish(checker)[0])
    assert (result["frames"], result["torn"], result["stale"]) == (attaches * frames, 0, 0)
    return result


@pytest.mark.parametrize("stamper", STAMPERS)
def test_no_frame_is_torn_or_stale(sandbox, stamper):
    check_stamps(sandbox, sandbox.start(stamper + LOOP), attaches=1, frames=500)


@pytest.mark.parametrize("stamper", STAMPERS[:2])
def test_a_thousand_attaches_leave_memory_flat(sandbox, stamper):
    slack = 32 << 20
    program = sandbox.start(stamper + LOOP)
    check_stamps(sandbox, program, attaches=30, frames=2)
    resident, descriptors = resources_of(program)
    viewer = check_stamps(sandbox, program, attaches=1000, frames=1)
    assert viewer["late"]["resident"] < viewer["early"]["resident"] + slack
    assert viewer["late"]["device_free"] > viewer["early"]["device_free"] - 2 * slack
    assert viewer["late"]["descriptors"] == viewer["early"]["descriptors"]
    eventually(lambda: resources_of(program) <= (resident + slack,) and resources_of(program)[1] <= descriptors)


@needs_gpu_and("torch")
def test_a_call_during_graph_capture_is_harmless(sandbox):
    program = sandbox.start("""
        import torch
        array = torch.zeros(50, 60, device="cuda")
        print(wg.show(array, "u"))
        while not wg.figures().is_watched:
            time.sleep(0.01)
        for _ in range(50):
            wg.show(array, "u")
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                array += 1
                assert not wg.show(array, "u") and not wg.show(array.sum(), "sum")
                time.sleep(0.01)
            graph.replay()
        assert array.min().item() == 50
    """)
    sandbox.app("attach", program.pid, "--no-window")
    assert sandbox.finish(program)[1] == ""


@needs_gpu_and("torch")
def test_a_call_does_not_wait_for_the_gpu(sandbox):
    program = sandbox.start("""
        import torch
        array = torch.zeros(50, 60, device="cuda")
        print(wg.show(array, "u"), wg.show(array[0, 0], "number"))
        while not wg.figures().is_watched:
            time.sleep(0.01)
        wg.show(array[:, ::2], "strided")
        torch.cuda.synchronize()
        torch.cuda._sleep(1_000_000_000)
        busy = torch.cuda.current_stream().record_event()
        assert wg.show(array, "new") and wg.show(array[:, ::2], "new and strided") and wg.show(array[0, 0], "number")
        assert not busy.query()
    """)
    sandbox.app("attach", program.pid, "--no-window")
    sandbox.finish(program)
