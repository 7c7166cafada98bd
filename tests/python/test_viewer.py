import os
import signal
import struct
import sys

import pytest

from conftest import eventually

# It answers each line of input with whether it is watched, and the count of its slots that viewers have mapped.
LOOP = """
    import select
    def shared_mappings():
        return open("/proc/self/maps").read().count("warpglass-slot")
    print("started", wg.show(np.zeros((50, 60)), "u"))
    for step in range(10**9):
        wg.show(np.full((50, 60), step), "u")
        if select.select([sys.stdin], [], [], 0.005)[0]:
            if not sys.stdin.readline():
                break
            print(wg.figures().is_watched, shared_mappings())
"""


def answer(program):
    print(file=program.stdin, flush=True)
    return program.stdout.readline().strip()


def size_of_png(png):
    return struct.unpack(">II", png[16:24])


def test_a_screenshot_needs_no_display_and_shows_the_last_call(sandbox):
    _, errors = sandbox.run("""
        for value in (0, 0, 1):
            wg.show(np.full((8, 8), value), "u", low=0, high=1)
        assert wg.screenshot("one.png", (320, 200))
        wg.show(np.zeros((8, 8), int), "u", low=0, high=1)
        open("zero.png", "wb").write(wg.picture((320, 200))._repr_png_())
        wg.show(np.ones((8, 8), int), "u", low=0, high=1)
        assert wg.screenshot("again.png", (320, 200))
    """)
    one, zero, again = ((sandbox.folder / f"{name}.png").read_bytes() for name in ("one", "zero", "again"))
    assert size_of_png(one) == size_of_png(zero) == (320, 200)
    assert one == again != zero
    assert errors == ""
    eventually(lambda: not sandbox.viewers())


def test_a_viewer_that_cannot_start_costs_one_warning(sandbox):
    for app in ("/missing/warpglass", "/bin/false"):
        code = "for step in range(100): wg.show(np.zeros((8, 8))); time.sleep(0.005)\nwg.wait()"
        _, errors = sandbox.run(code, WARPGLASS_VIEWER="window", WARPGLASS_APP=app)
        assert len(errors.splitlines()) == 1
        assert "the program goes on" in errors


def test_the_program_outlives_killed_and_stopped_viewers_and_gets_its_memory_back(sandbox):
    program = sandbox.start(LOOP)
    for end in (signal.SIGKILL, signal.SIGSTOP, signal.SIGTERM):
        viewer = sandbox.app("attach", "--no-window")
        eventually(lambda: answer(program).startswith("True") and answer(program) != "True 0")
        viewer.send_signal(end)
        eventually(lambda: answer(program) in ("False 0", "False 1"))  # the newest copy may be in one
    assert len(sandbox.finish(program)[1].splitlines()) == 1


def test_the_last_picture_outlives_a_killed_program(sandbox):
    program = sandbox.start(LOOP)
    viewer = sandbox.app("render", "--attach", program.pid, "--frames", "180", "--size", "64x64")
    eventually(lambda: answer(program).startswith("True") and answer(program) != "True 0")
    program.kill()
    assert '"shape":[50,60]' in sandbox.finish(viewer)[0]
    program.wait()
    assert sandbox.ask("attach", "--list") == {"programs": []}


def test_only_the_first_rank_opens_a_viewer_and_all_are_listed(sandbox):
    app = sandbox.folder / "app"
    app.write_text('#!/bin/sh\necho "$RANK" >>opened\n')
    app.chmod(0o700)
    variables = {"WARPGLASS_VIEWER": "window", "WARPGLASS_APP": str(app)}
    ranks = [sandbox.start(LOOP, RANK=str(rank), **variables) for rank in (2, 1, 0)]
    assert eventually(lambda: (sandbox.folder / "opened").exists() and (sandbox.folder / "opened").read_text()) == "0\n"
    listed = {each["pid"]: each["name"] for each in sandbox.ask("attach", "--list")["programs"]}
    assert [listed[rank.pid] for rank in ranks] == ["python (rank 2)", "python (rank 1)", "python (rank 0)"]
    assert sandbox.arrays_of(ranks[0])["u"]["shape"] == [50, 60]


def test_forked_workers_leave_their_parent_attached(sandbox):
    program = sandbox.start("""
        import multiprocessing
        def work(number):
            wg.show(np.full((5, 6), number), "u")
            return number
        wg.show(np.full((5, 6), -1), "u")
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.map(work, range(8)) == list(range(8))
        if os.fork() == 0:
            sys.exit()
        os.wait()
        print("done")
        input()
    """)
    assert sandbox.arrays_of(program)["u"]["max"] == -1


def test_wait_ends_with_the_viewer_or_with_ctrl_c(sandbox):
    code = "wg.show(np.eye(5)); print('waiting'); wg.wait()"
    program = sandbox.start(code)
    sandbox.arrays_of(program)
    sandbox.finish(program)
    program = sandbox.start("import signal; signal.signal(signal.SIGINT, signal.default_int_handler); " + code)
    os.kill(program.pid, signal.SIGINT)
    assert "KeyboardInterrupt" in program.communicate(timeout=60)[1]


def test_a_parameter_that_the_shape_rules_out_is_named_on_the_programs_own_terminal(sandbox):
    _, errors = sandbox.run("wg.show(np.eye(5), 'u', size=2); assert wg.screenshot('u.png')")
    assert "'u': size does nothing for kind=image" in errors


def test_what_several_viewers_say_of_an_array_is_printed_once(sandbox):
    program = sandbox.start("wg.show(np.ones((3, 9, 9)), 'u'); print('shown'); input(); assert wg.screenshot('u.png')")
    assert sandbox.arrays_of(program)["u"]["shape"] == [3, 9, 9]
    print(file=program.stdin)
    assert sandbox.finish(program)[1].count("for grid") == 1


def test_render_leaves_the_users_viewer_attached(sandbox):
    program = sandbox.start(LOOP)
    viewer = sandbox.app("attach", "--no-window")
    eventually(lambda: answer(program).startswith("True"))
    assert sandbox.arrays_of(program)["u"]["shape"] == [50, 60]
    assert answer(program).startswith("True")
    assert viewer.poll() is None


def test_nothing_can_attach_when_watching_is_off(sandbox):
    program = sandbox.start(LOOP, WARPGLASS_VIEWER="off")
    assert answer(program) == "False 0"
    assert sandbox.ask("attach", "--list") == {"programs": []}


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_workers_open_no_viewer(sandbox, method):
    app = sandbox.folder / "app"
    app.write_text("#!/bin/sh\necho $PPID >>opened\n")
    app.chmod(0o700)
    (sandbox.folder / "job.py").write_text(f"""
import multiprocessing, os, warpglass as wg
wg.start("window")
wg.slider("at import", 1, 0, 2)
def work(number):
    return wg.show(number, "u")
if __name__ == "__main__":
    with multiprocessing.get_context("{method}").Pool(2) as pool:
        assert all(pool.map(work, range(8)))
    wg.wait()
    print(os.getpid())
""")
    job = sandbox.spawn(sys.executable, "job.py", WARPGLASS_VIEWER="window", WARPGLASS_APP=str(app))
    assert sandbox.finish(job)[0] == (sandbox.folder / "opened").read_text()
