"""A viewer that outlasts its program: the next run takes it over, and its last tab ends wait()."""

import os
import signal
import socket
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image

from conftest import eventually
from test_server import open_socket, press, see_a_frame, send, watch

# It prints its server's link, and then the value of each line of input.
PROGRAM = """
    wg.start(name={name!r})
    if {shows}:
        wg.show(np.arange(600.0).reshape(20, 30) % 7, "field")
        wg.points(np.random.default_rng(1).normal(size=(50, 3)), "cloud")
    print("started")
    for line in sys.stdin:
        print(eval(line))
"""


def run(sandbox, name="solver", shows=True, viewer="browser", **variables):
    code = PROGRAM.format(name=name, shows=shows)
    return sandbox.start(code, WARPGLASS_VIEWER=viewer, **variables)


def ask(program, expression):
    print(expression, file=program.stdin, flush=True)
    return program.stdout.readline().strip()


def server_of(program):
    address = urlsplit(ask(program, "wg.viewer().url"))
    return SimpleNamespace(port=address.port, query=address.query)


def picture_of(sandbox, program):
    assert ask(program, "wg.screenshot('seen.png', (600, 300))") == "True"
    return np.array(Image.open(sandbox.folder / "seen.png").convert("RGB"), int)


def share_that_differs(first, second):
    return (abs(first - second).max(axis=2) > 40).mean()


def drag(tab, x, y):
    send(tab, type="pointer", x=x, y=y)
    send(tab, type="wheel", notches=4)
    send(tab, type="button", button=0, down=True)
    send(tab, type="pointer", x=x + 30, y=y + 10)
    send(tab, type="button", button=0, down=False)


def children_of(pid):
    parents = {}
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            parents[int(status.parent.name)] = int(status.read_text().rpartition(")")[2].split()[1])
        except OSError:
            continue
    return [child for child, parent in parents.items() if parent == pid]


def test_the_open_tab_takes_up_each_new_run_with_its_layout(sandbox):
    first = run(sandbox)
    server, untouched = server_of(first), picture_of(sandbox, first)
    with open_socket(server, max_queue=None) as tab:
        see_a_frame(tab, 800, 400)
        press(tab, "p")
        see_a_frame(tab, 801, 400)
        drag(tab, 180, 200)
        drag(tab, 600, 200)
        press(tab, " ")
        watch(tab, lambda message: "paused" in message.get("title", ""))
        moved = picture_of(sandbox, first)
        assert share_that_differs(moved, untouched) > 0.2
        # VS Code kills a kernel's whole tree.
        assert children_of(first.pid) == []
        first.kill()
        first.wait()

        empty = run(sandbox, shows=False)
        assert server_of(empty) == server
        watch(tab, lambda message: "paused" not in message.get("title", "paused"))
        sandbox.finish(empty)

        third = run(sandbox)
        assert server_of(third) == server
        # A camera is kept to about a pixel.
        assert share_that_differs(picture_of(sandbox, third), moved) < 0.002

        # Undo goes back through the runs, and leaves the last one.
        press(tab, "z", control=True)
        eventually(lambda: ask(third, "wg.figures().is_watched") == "False")
        press(tab, "y", control=True)
        eventually(lambda: ask(third, "wg.figures().is_watched") == "True")
    assert len(sandbox.viewers()) == 1
    (line,) = sandbox.finish(third)[1].splitlines()
    assert "private file" in line and server.query not in line


def test_a_run_that_went_bad_is_saved_before_the_next_replaces_it(sandbox):
    first = run(sandbox)
    server = server_of(first)
    ask(first, "[wg.show(np.full((9, 9), value), 'u', keep=4) for value in (1, 2, np.nan)]")
    picture_of(sandbox, first)
    sandbox.finish(first)
    assert server_of(run(sandbox)) == server
    (saved,) = sandbox.folder.glob("*.wgs")
    assert sandbox.ask("render", saved, "--size", "320x200")["first_not_finite"]["step"] == 2


def test_a_run_that_has_saved_itself_is_not_saved_again(sandbox):
    first = run(sandbox)
    server = server_of(first)
    ask(first, "[wg.show(np.full((9, 9), value), 'u', keep=4) for value in (1, 2, np.nan)], wg.save('run.wgs')")
    sandbox.finish(first)
    assert server_of(run(sandbox)) == server
    assert [path.name for path in sandbox.folder.glob("*.wgs")] == ["run.wgs"]


def test_only_a_later_run_of_the_same_program_gets_the_viewer(sandbox):
    first = run(sandbox)
    server = server_of(first)
    picture_of(sandbox, first)
    beside = run(sandbox)
    assert server_of(beside) != server
    sandbox.finish(first)
    other = run(sandbox, name="other")
    assert server_of(other) != server
    assert ask(run(sandbox, viewer="none"), "wg.figures().is_watched") == "False"

    # A batch job opens no viewer, but takes the one that waits.
    batch = run(sandbox, viewer="auto")
    eventually(lambda: ask(batch, "wg.figures().is_watched") == "True")
    assert len(sandbox.viewers()) == 3
    assert server_of(batch) == server

    for viewer in sandbox.viewers():
        os.kill(viewer, signal.SIGTERM)
    eventually(lambda: not sandbox.viewers())
    for program in (beside, other, batch):
        sandbox.finish(program)
    eventually(lambda: {file.suffix for file in (sandbox.folder / "programs").iterdir()} == {".name", ".socket"})


def test_a_run_opens_its_own_viewer_if_the_one_that_it_waits_for_dies(sandbox):
    first = run(sandbox)
    server = server_of(first)
    picture_of(sandbox, first)
    sandbox.finish(first)
    (viewer,) = sandbox.viewers()
    os.kill(viewer, signal.SIGSTOP)
    second = run(sandbox)
    os.kill(viewer, signal.SIGKILL)
    assert server_of(second).query not in (server.query, "")


def test_closing_the_last_tab_ends_wait_but_a_reload_or_a_lost_tunnel_does_not(sandbox):
    closed, reloaded, lost = programs = [run(sandbox, name) for name in ("closed", "reloaded", "lost")]
    servers = [server_of(program) for program in programs]
    with open_socket(servers[2]) as tab:
        tab.recv()
        tab.socket.shutdown(socket.SHUT_RDWR)
    with open_socket(servers[1]) as tab:
        tab.recv()
    with open_socket(servers[1], max_queue=None) as tab:
        with open_socket(servers[0]) as last:
            last.recv()
        assert ask(closed, "wg.wait(60)") == "True"
        assert [ask(program, "wg.wait(0.5)") for program in (reloaded, lost)] == ["False", "False"]

    sandbox.finish(closed)
    again = run(sandbox, "closed")
    assert ask(again, "wg.wait(1)") == "False"
    assert server_of(again) == servers[0]


@pytest.fixture
def display(sandbox):
    return ":" + sandbox.spawn("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp").stdout.readline().strip()


def test_a_window_takes_up_the_next_run_and_gives_way_to_a_server(sandbox, display):
    first = run(sandbox, viewer="auto", DISPLAY=display)
    picture_of(sandbox, first)
    sandbox.finish(first)
    (window,) = sandbox.viewers()
    second = run(sandbox, viewer="auto", DISPLAY=display)
    eventually(lambda: ask(second, "wg.figures().is_watched") == "True")
    assert sandbox.viewers() == [window]

    other = run(sandbox, "other", viewer="auto", DISPLAY=display)
    with open_socket(server_of(other)) as tab:
        see_a_frame(tab)
    eventually(lambda: len(sandbox.viewers()) == 2)


def test_viewer_starts_nothing_when_watching_is_off_or_on_another_rank(sandbox):
    for variables in ({"WARPGLASS_VIEWER": "off"}, {"RANK": "1"}):
        assert sandbox.run("print(wg.viewer().url)", **variables) == ("None\n", "")
    assert not sandbox.viewers()


def test_a_printed_viewer_holds_no_secret(sandbox):
    output, errors = sandbox.run("viewer = wg.viewer(); print(viewer.url.split('=')[1]); print(viewer)")
    token, printed = output.splitlines()
    assert len(token) == 32 and token not in printed + errors
