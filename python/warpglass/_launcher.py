"""Runs the app with the libraries that it needs. It also works as a script, so it imports nothing from the package."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

PACKAGE = Path(__file__).resolve().parent
EGL_VENDOR_FOLDERS = ("/etc/glvnd/egl_vendor.d", "/usr/share/glvnd/egl_vendor.d")
# CUDA 13's wheels share one folder, and CUDA 12's have one each.
NVIDIA_WHEELS = ("cu13", "cufft", "cuda_nvrtc", "nvjitlink", "nvjpeg")


def native_folder() -> Path:
    """The folder that holds the app and the client library."""
    chosen = os.environ.get("WARPGLASS_BUILD")
    return Path(chosen).resolve() if chosen else PACKAGE / "native"


def joined(*paths: str | Path | None) -> str:
    return ":".join(str(path) for path in paths if path)


def libraries_of(app: Path, environment: dict[str, str]) -> dict[str, str]:
    """What the loader would give the app for each name: a path, or "not found". The app does not run."""
    tracing = environment | {"LD_TRACE_LOADED_OBJECTS": "1"}
    listing = subprocess.run([app], env=tracing, stdin=subprocess.DEVNULL, capture_output=True).stdout
    return dict(re.findall(r"^\t(\S+) => (.+?)(?: \(0x\w+\))?$", os.fsdecode(listing), re.MULTILINE))


def newest_glibcxx(library: Path) -> int:
    return max(map(int, re.findall(rb"GLIBCXX_3\.4\.(\d+)", library.read_bytes())), default=0)


def is_needed(library: Path, found: dict[str, str]) -> bool:
    """Whether the system lacks this library of the wheel's, or has an older libstdc++."""
    path = found.get(library.name)
    if path is None or path == "not found":
        return path is not None
    return library.name == "libstdc++.so.6" and newest_glibcxx(Path(path)) < newest_glibcxx(library)


def add_fallback_groups(native: Path, environment: dict[str, str]) -> None:
    """Adds the wheel's groups of libraries where the system's will not do.

    The graphics driver loads these too, so the system's own are preferred. A group is taken whole, because the OpenGL
    loaders share one dispatch table. X11 sorts last, since it is the OpenGL loaders that need it.
    """
    for group in sorted(native.glob("fallback/*")):
        found = libraries_of(native / "warpglass", environment)
        if any(is_needed(library, found) for library in group.iterdir()):
            environment["LD_LIBRARY_PATH"] = joined(group, environment.get("LD_LIBRARY_PATH"))


def add_egl_drivers(native: Path, environment: dict[str, str]) -> None:
    folders = environment.get("__EGL_VENDOR_LIBRARY_DIRS", joined(*EGL_VENDOR_FOLDERS))
    # Containers often have NVIDIA's EGL driver without the file that names it to the loader.
    is_named = any(any(Path(folder).glob("*nvidia*.json")) for folder in EGL_VENDOR_FOLDERS)
    if not is_named and (native / "egl_vendor.d").is_dir() and "__EGL_VENDOR_LIBRARY_DIRS" not in environment:
        folders = environment["__EGL_VENDOR_LIBRARY_DIRS"] = joined(native / "egl_vendor.d", folders)

    # The software driver is always offered, last: only trying the others shows whether they work, and MIG's does not.
    software = native / "software" / "90_software.json"
    if software.is_file():
        environment["__EGL_VENDOR_LIBRARY_DIRS"] = joined(folders, software.parent)
        if (files := environment.get("__EGL_VENDOR_LIBRARY_FILENAMES")) is not None:
            environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = joined(files, software)


def nvidia_folders() -> list[Path]:
    roots = dict.fromkeys([PACKAGE.parent, *(Path(entry) for entry in sys.path if entry)])
    folders = (root / "nvidia" / wheel / "lib" for root in roots for wheel in NVIDIA_WHEELS)
    return [folder for folder in folders if folder.is_dir()]


def app_environment(native: Path) -> dict[str, str]:
    environment = dict(os.environ)
    add_fallback_groups(native, environment)
    if folders := nvidia_folders():
        environment["LD_LIBRARY_PATH"] = joined(environment.get("LD_LIBRARY_PATH"), *folders)
    add_egl_drivers(native, environment)
    return environment


def main() -> NoReturn:
    native = native_folder()
    app = native / "warpglass"
    # Python ignores these, and the app would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execve(app, [str(app), *sys.argv[1:]], app_environment(native))
    except OSError as error:
        sys.exit(f"cannot run {app}: {error.strerror}")


if __name__ == "__main__":
    main()
