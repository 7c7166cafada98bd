"""Each test's program is a process of its own. WARPGLASS_BUILD names the build folder."""

import contextlib
import importlib.util
import json
import os
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WARPGLASS_BUILD", ROOT / "build")).resolve()
PRELUDE = "import os, sys, time\nimport numpy as np\nimport warpglass as wg\n"

# Under nohup the programs would inherit an ignored SIGHUP, and the tests that send one would never end.
signal.signal(signal.SIGHUP, signal.SIG_DFL)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def resources_of(process):
    """Its resident bytes, and its count of descriptors."""
    folder = Path("/proc", str(process.pid))
    return 4096 * int((folder / "statm").read_text().split()[1]), len(list((folder / "fd").iterdir()))


class Server:
    def __init__(self, process):
        self.process = process
        self.link = json.loads(process.stdout.readline() or process.stderr.read())["url"]
        self.port, self.query = urlsplit(self.link).port, urlsplit(self.link).query


class Sandbox:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key} | {
            "WARPGLASS_BUILD": str(BUILD),
            "WARPGLASS_RUNTIME_DIR": str(folder / "programs"),
            "WARPGLASS_VIEWER": "none",
            "TMPDIR": str(folder),
            "XDG_CONFIG_HOME": str(folder),
            "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
            "PYTHONPATH": str(ROOT / "python"),
            "PYTHONUNBUFFERED": "1",
        }

    def spawn(self, *command, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        words = [str(word) for word in command]
        process = subprocess.Popen(words, env=self.environment | variables, cwd=self.folder, text=True, **pipes)
        self.processes.append(process)
        return process

    def start(self, code, **variables):
        """Returns when the program has printed its first line."""
        program = self.spawn(sys.executable, "-c", PRELUDE + textwrap.dedent(code), **variables)
        assert program.stdout.readline(), program.stderr.read()
        return program

    @staticmethod
    def finish(process):
        output, errors = process.communicate(timeout=300)
        assert process.returncode == 0, errors + output
        return output, errors

    def run(self, code, **variables):
        return self.finish(self.spawn(sys.executable, "-c", PRELUDE + textwrap.dedent(code), **variables))

    def app(self, *words):
        return self.spawn(BUILD / "warpglass", *words)

    def serve(self, *words):
        return Server(self.app("serve", "--port", "0", "--json", *words))

    def ask(self, *words):
        return json.loads(self.finish(self.app(*words, "--json"))[0])

    def arrays_of(self, program):
        return {
            each["name"]: each for each in self.ask("render", "--attach", program.pid, "--size", "640x480")["arrays"]
        }

    def arrays_after(self, code, **variables):
        """What a viewer sees once the code has run, and the program's standard error."""
        program = self.start(textwrap.dedent(code) + "\nprint('shown')\ninput()", **variables)
        arrays = self.arrays_of(program)
        print(file=program.stdin)
        return arrays, self.finish(program)[1]

    def viewers(self):
        """The apps that run here, also those that a program has started."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                is_ours = f"={self.folder}/programs\0".encode() in (folder / "environ").read_bytes()
                if is_ours and (folder / "exe").resolve().name == "warpglass":
                    found.append(int(folder.name))
        return found


@pytest.fixture
def sandbox():
    # pytest's own folders are too deep for the path of a socket.
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox(Path(folder))
        yield box
        for process in box.processes:
            process.kill()
            process.wait()
        for viewer in box.viewers():
            with contextlib.suppress(ProcessLookupError):
                os.kill(viewer, signal.SIGKILL)


def needs(module):
    return pytest.mark.skipif(not importlib.util.find_spec(module), reason=f"needs {module}")


def needs_gpu_and(module):
    is_ready = Path("/dev/nvidiactl").exists() and importlib.util.find_spec(module)
    return pytest.mark.skipif(not is_ready, reason=f"needs an NVIDIA GPU and {module}")
