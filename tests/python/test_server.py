"""The guards of `warpglass serve`, each against a server that the test has started on loopback."""

import contextlib
import http.client
import json
import os
import re
import shutil
import signal
import socket
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from conftest import BUILD, Server, eventually, resources_of

LIFE = ("--scene", "life", "--set", "width=128", "--set", "height=128", "--mode", "copy")
GLIDER = b"x = 3, y = 3\nbo$2bo$3o!\n"


def request(server, query, method="GET", body=None, path="/", **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request(method, f"{path}?{query}", body, {key.replace("_", "-"): headers[key] for key in headers})
        reply = connection.getresponse()
        return reply.status, reply.read(), reply.headers


def open_socket(server, query=None, **options):
    address = f"ws://127.0.0.1:{server.port}/?{server.query if query is None else query}"
    return connect(address, max_size=None, proxy=None, **options)


def send(tab, **message):
    tab.send(json.dumps(message))


def watch(tab, until):
    """Confirms frames until a message passes the test, and returns that one."""
    while True:
        message = json.loads(tab.recv(timeout=60))
        if message["type"] == "frame":
            tab.recv()
            send(tab, type="confirm", id=message["id"], transfer_ms=1)
        send(tab, type="alive")
        if until(message):
            return message


def see_a_frame(tab, width=320, height=200):
    send(tab, type="size", width=width, height=height)
    return watch(tab, lambda message: message.get("width") == width)


def cause_of_close(tab):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            tab.recv(timeout=60)
    return closed.value.rcvd.reason if closed.value.rcvd else ""


def test_every_route_needs_the_token_a_known_host_and_its_own_origin(sandbox):
    server = sandbox.serve(*LIFE, "--allow-host", "proxy.example")
    assert urlsplit(server.link).hostname == "127.0.0.1"
    status, page, headers = request(server, server.query, path="/any/prefix")
    assert (status, headers["referrer-policy"], headers["cache-control"]) == (200, "no-referrer", "no-store")
    assert "default-src 'none'" in headers["content-security-policy"]
    assert b"<canvas" in page
    assert request(server, server.query, Host="proxy.example", Origin="https://proxy.example")[0] == 200

    for method, route, body in (("GET", "", None), ("GET", "&download=0", None), ("POST", "&upload=a.rle", GLIDER)):
        for query in ("", "token=", server.query[:-1], sandbox.serve(*LIFE).query if not route else "token=0"):
            assert request(server, query + route, method, body)[0] == 403
        assert request(server, server.query + route, method, body, Host="other.example")[0] == 403
        assert request(server, server.query + route, method, body, Origin="http://localhost:1")[0] == 403
    assert not list(sandbox.folder.glob("warpglass-uploads-*"))
    for options in ({"query": ""}, {"query": server.query + "0"}, {"origin": "http://other.example"}):
        with pytest.raises(InvalidStatus, match="403"), open_socket(server, **options):
            pass

    token = server.query.removeprefix("token=")
    assert token not in Path(f"/proc/{server.process.pid}/cmdline").read_text()
    server.process.terminate()
    assert token not in "".join(sandbox.finish(server.process))


def test_the_proof_is_each_servers_own_and_needs_the_token_and_admits_nobody(sandbox):
    server, other = sandbox.serve(*LIFE), sandbox.serve(*LIFE)
    status, proof, headers = request(server, f"{server.query}&prove=1", Origin="http://localhost:1")
    assert (status, headers["access-control-allow-origin"], len(proof)) == (200, "*", 32)
    assert proof != request(other, f"{other.query}&prove=1")[1]
    _, page, headers = request(server, server.query)
    assert proof in page
    assert "access-control-allow-origin" not in headers

    assert request(server, "prove=1")[0] == 403
    assert request(server, f"token={proof.decode()}")[0] == 403
    assert request(server, f"{server.query}&prove=1", Host="other.example")[0] == 403
    assert (
        request(server, f"{server.query}&prove=1&upload=a.rle", "POST", GLIDER, Origin="http://localhost:1")[0] == 403
    )


def test_a_busy_port_and_a_missing_file_are_refused_before_any_link(sandbox):
    server = sandbox.serve(*LIFE)
    for words, cause in ((("--port", server.port), "already in use"), (("missing.rle",), "missing.rle")):
        refused = sandbox.app("serve", *words)
        output, errors = refused.communicate(timeout=60)
        assert (refused.returncode, output) == (2, "")
        assert cause in errors


def test_names_of_uploads_and_downloads_are_never_paths_or_markup(sandbox):
    server = sandbox.serve(*LIFE)
    for name in ("../up.rle", "/tmp/up.rle", ".profile", "a\nb.rle", ""):
        assert request(server, f"{server.query}&upload={quote(name, safe='')}", "POST", GLIDER)[0] in (400, 403)
    status, cause, _ = request(server, f"{server.query}&upload=a.rle", "POST", Content_Length=str(17 << 30))
    assert status == 400
    assert b"limit" in cause
    assert not list(sandbox.folder.rglob("*.rle*"))

    name = '<b> é&"=.rle'
    with open_socket(server) as tab:
        see_a_frame(tab)
        padded = b"#C padding\n" * 100_000 + GLIDER
        assert request(server, f"{server.query}&upload={quote(name, safe='')}", "POST", padded)[0] == 200
        watch(tab, lambda message: name in message.get("title", ""))
        send(tab, type="key", key="F12")
        offer = watch(tab, lambda message: message["type"] == "download")
    status, png, headers = request(server, f"{server.query}&download={offer['id']}")
    assert png == (sandbox.folder / offer["name"]).read_bytes()
    assert re.fullmatch(r"attachment; filename\*=UTF-8''(%[0-9A-F]{2})+", headers["content-disposition"])
    for other in (offer["id"] + 1, -1, offer["name"]):
        assert request(server, f"{server.query}&download={other}")[0] == 404
    server.process.terminate()
    sandbox.finish(server.process)
    assert not list(sandbox.folder.glob("warpglass-uploads-*"))


def press(tab, *keys, control=False):
    send(tab, type="modifiers", control=control, shift=False)
    for key in keys:
        send(tab, type="key", key=key)
    send(tab, type="modifiers", control=False, shift=False)


def upload_and_draw(server, tab):
    """Leaves the glider and one more cell."""
    see_a_frame(tab, 900, 700)
    press(tab, " ")
    assert request(server, f"{server.query}&upload=glider.rle", "POST", GLIDER)[0] == 200
    watch(tab, lambda message: "glider.rle" in message.get("title", ""))
    send(tab, type="pointer", x=800, y=250)
    send(tab, type="button", button=0, down=True)
    send(tab, type="button", button=0, down=False)


def test_what_is_saved_of_an_upload_outlasts_the_server(sandbox):
    server = sandbox.serve(*LIFE)
    with open_socket(server) as tab:
        upload_and_draw(server, tab)
        (uploads,) = sandbox.folder.glob("warpglass-uploads-*")
        press(tab, "q", control=True)
        press(tab, "Enter")
        send(tab, type="text", codes=[ord(letter) for letter in str(uploads / "typed.wgs")])
        press(tab, "Enter")
        press(tab, "q", control=True)
        press(tab, "Enter", "Enter")
        errors = sandbox.finish(server.process)[1]
    assert "typed.wgs: the folder of uploads is deleted when the server ends" in errors
    (saved,) = sandbox.folder.glob("*.wgs")
    assert sandbox.ask("render", saved, "--steps", 0)["stats"]["population"] == 6
    assert json.loads((sandbox.folder / "warpglass/settings.json").read_text())["recent"] == [str(saved)]


def test_a_signal_saves_the_edits_that_undo_holds(sandbox):
    server = sandbox.serve(*LIFE)
    with open_socket(server) as tab:
        upload_and_draw(server, tab)
        press(tab, "r", "F12")
        watch(tab, lambda message: message["type"] == "download")
    server.process.terminate()
    errors = sandbox.finish(server.process)[1]
    (saved,) = sandbox.folder.glob("warpglass-life-*.wgs")
    assert f"saved {saved}" in errors
    assert sandbox.ask("render", saved, "--steps", 0)["stats"]["population"] == 6


def draw_in_two_scenes(server):
    with open_socket(server) as tab:
        upload_and_draw(server, tab)
        press(tab, "r", "F12")
        watch(tab, lambda message: message["type"] == "download")
        for down in (True, False):
            send(tab, type="button", button=0, down=down)
        press(tab, "F12")
        watch(tab, lambda message: message["type"] == "download")


@pytest.mark.parametrize("end", [signal.SIGHUP, signal.SIGTERM])
def test_a_repeated_signal_and_a_closed_log_lose_no_work(sandbox, end):
    server = sandbox.serve(*LIFE)
    draw_in_two_scenes(server)
    server.process.stderr.close()
    while server.process.poll() is None:
        server.process.send_signal(end)
        time.sleep(0.001)
    assert server.process.returncode == 0
    assert len(list(sandbox.folder.glob("warpglass-life-*.wgs"))) == 2


@pytest.mark.parametrize(("settings", "status", "count"), [("config", 0, 2), ("file/config", 1, 0)])
def test_work_goes_to_the_settings_folder_if_the_working_one_is_gone(sandbox, settings, status, count):
    (sandbox.folder / "work").mkdir()
    (sandbox.folder / "file").touch()
    words = ("env", "-C", "work", BUILD / "warpglass", "serve", "--port", "0", "--json", *LIFE)
    server = Server(sandbox.spawn(*words, XDG_CONFIG_HOME=str(sandbox.folder / settings)))
    draw_in_two_scenes(server)
    shutil.rmtree(sandbox.folder / "work")
    server.process.terminate()
    assert server.process.wait(60) == status
    assert len(list(sandbox.folder.glob("config/warpglass/warpglass-life-*.wgs"))) == count


def test_clients_that_are_wrong_slow_or_silent_are_dropped_while_another_watches(sandbox):
    server = sandbox.serve(*LIFE)
    with open_socket(server) as watcher, open_socket(server) as silent, open_socket(server) as slow:
        idle = socket.create_connection(("127.0.0.1", server.port), timeout=30)
        send(slow, type="size", width=320, height=200)
        see_a_frame(watcher)
        wrong = {
            "not of this protocol": ["{"],
            "binary": [b"\0"],
            "wrong frame": ['{"type": "confirm", "id": 9, "transfer_ms": 0}'],
            "1 MiB": [iter([" " * 600_000] * 2)],
            "too many": ['{"type": "alive"}'] * 20_000,
        }
        for cause, messages in wrong.items():
            with open_socket(server) as tab:
                with contextlib.suppress(ConnectionClosed):
                    for message in messages:
                        tab.send(message)
                # A close with unread input resets the connection, which may lose the reason.
                reason = cause_of_close(tab)
                assert cause in reason or (not reason and cause in ("1 MiB", "too many"))

        frames = 0
        with pytest.raises(ConnectionClosed):
            for _ in range(60):
                watch(watcher, lambda message: message["type"] == "figures")
                send(slow, type="alive")
                with contextlib.suppress(TimeoutError):
                    while True:
                        frames += isinstance(slow.recv(timeout=0), bytes)
        assert frames == 2
        cause_of_close(silent)
        assert idle.recv(1) == b""
        assert see_a_frame(watcher, 400)["height"] == 200


def test_tabs_and_connections_are_limited(sandbox):
    server = sandbox.serve(*LIFE)
    with contextlib.ExitStack() as stack:
        tabs = [stack.enter_context(open_socket(server)) for _ in range(9)]
        assert cause_of_close(tabs[8]) == "8 tabs are already open"
        others = [stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 5)) for _ in range(60)]
        assert others[-1].recv(1) == b""
        see_a_frame(tabs[0])


def test_500_connections_leave_memory_and_descriptors_flat(sandbox):
    server = sandbox.serve(*LIFE)

    def visit(count):
        for number in range(count):
            with open_socket(server, max_queue=None) as tab:
                see_a_frame(tab, 200 + number % 3, 100)

    def processor_ticks():
        return sum(map(int, Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]))

    visit(40)
    resident, descriptors = resources_of(server.process)
    visit(500)
    eventually(lambda: resources_of(server.process)[1] <= descriptors)
    assert resources_of(server.process)[0] < resident + (16 << 20)

    # With nobody connected, nothing is drawn.
    def is_idle():
        before = processor_ticks()
        time.sleep(0.5)
        return processor_ticks() - before <= 2

    eventually(is_idle)


def test_a_batch_job_starts_no_server_and_says_how_to_attach(sandbox):
    program = sandbox.start("wg.show(np.eye(9), 'u'); print('shown'); input()", WARPGLASS_VIEWER="auto")
    assert not sandbox.viewers()
    print(file=program.stdin)
    (line,) = sandbox.finish(program)[1].splitlines()
    assert f"warpglass serve --attach {program.pid}" in line


@pytest.mark.parametrize("is_asked_by_program", [False, True])
def test_a_server_with_no_terminal_keeps_its_link_in_a_private_file(sandbox, is_asked_by_program):
    if is_asked_by_program:
        process = sandbox.start("wg.show(np.eye(9), 'u'); print('shown'); input()", WARPGLASS_VIEWER="browser")
    else:
        process = sandbox.app("serve", "--port", "0", *LIFE)
    line = (process.stderr if is_asked_by_program else process.stdout).readline()
    file = Path(line.split()[-1])
    assert file.stat().st_mode & 0o077 == 0
    link = file.read_text().split()[-1]
    with connect(link.replace("http", "ws"), proxy=None):
        os.kill(sandbox.viewers()[0], signal.SIGTERM)
    eventually(lambda: not file.exists())
    assert link.split("token=")[1] not in line + "".join(process.communicate("\n", timeout=60))


def test_a_program_in_a_terminal_prints_a_link_that_shows_it_even_after_its_end(sandbox):
    screen, terminal = os.openpty()
    code = f"os.dup2(os.open({os.ttyname(terminal)!r}, os.O_WRONLY | os.O_NOCTTY), 2)\n"
    program = sandbox.start(code + "wg.show(np.eye(9), 'u'); print('shown'); input()", WARPGLASS_VIEWER="auto")
    with open(screen) as lines, open(terminal):
        assert "ssh -N -L" in lines.readline()
        link = lines.readline().split()[-1]
        program.communicate("\n", timeout=60)
    with connect(link.replace("http", "ws"), proxy=None) as tab:
        send(tab, type="size", width=640, height=400)
        watch(tab, lambda message: "python, program" in message.get("title", ""))
        send(tab, type="modifiers", control=True, shift=False)
        send(tab, type="key", key="q")
        while '"goodbye"' not in str(tab.recv(timeout=60)):
            pass
    eventually(lambda: not sandbox.viewers())
