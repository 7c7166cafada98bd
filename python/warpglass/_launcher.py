"""Runs the app with the libraries that it needs. It also works as a script, so it imports nothing from the package."""

import ctypes
import os
import signal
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


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def fallback_folders(native: Path) -> list[Path]:
    """The wheel's groups of libraries that this system lacks.

    The graphics driver loads these too, so the system's own come first. A group is taken whole, because the OpenGL
    loaders share one dispatch table.
    """
    groups = sorted(native.glob("fallback/*"))
    return [group for group in groups if not all(can_load(library.name) for library in group.iterdir())]


def nvidia_folders() -> list[Path]:
    roots = dict.fromkeys([PACKAGE.parent, *(Path(entry) for entry in sys.path if entry)])
    folders = (root / "nvidia" / wheel / "lib" for root in roots for wheel in NVIDIA_WHEELS)
    return [folder for folder in folders if folder.is_dir()]


def app_environment(native: Path) -> dict[str, str]:
    environment = dict(os.environ)
    if added := [str(folder) for folder in fallback_folders(native) + nvidia_folders()]:
        environment["LD_LIBRARY_PATH"] = ":".join(filter(None, [environment.get("LD_LIBRARY_PATH"), *added]))

    # Containers often have NVIDIA's EGL driver without the file that names it to the loader.
    is_named = any(any(Path(folder).glob("*nvidia*.json")) for folder in EGL_VENDOR_FOLDERS)
    if not is_named and (native / "egl_vendor.d").is_dir():
        folders = [str(native / "egl_vendor.d"), *EGL_VENDOR_FOLDERS]
        environment.setdefault("__EGL_VENDOR_LIBRARY_DIRS", ":".join(folders))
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
