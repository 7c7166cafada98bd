"""Adds the shared libraries that the app needs to its wheel. Usage: repair_wheel.py WHEEL OUTPUT-FOLDER

auditwheel would not do. It takes libGL and libX11 for granted, which a server lacks. It also renames what it copies,
while GLFW opens the OpenGL loaders by name and would get a second set with its own dispatch table.
"""

import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ON_EVERY_SYSTEM = re.compile(r"(lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+)\.so|ld-linux)")
# Graphics drivers load these too, so the launcher uses a group only where the system lacks some of it.
FALLBACK_GROUPS = {
    "opengl": re.compile(r"lib(GL|GLX|GLdispatch|EGL|OpenGL)\.so"),
    "x11": re.compile(r"lib(X\w+|xcb[\w-]*|bsd|md)\.so"),
    "wayland": re.compile(r"lib(wayland-\w+|ffi)\.so"),
    "zlib": re.compile(r"libz\.so"),
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(program: Path) -> dict[str, Path]:
    libraries = {}
    for name, path in re.findall(r"^\s*(\S+) => (.+?)(?: \(0x\w+\))?$", output_of("ldd", program), re.MULTILINE):
        if path == "not found":
            sys.exit(f"{program.name} needs {name}, which was not found")
        if not ON_EVERY_SYSTEM.match(Path(name).name):
            libraries[name] = Path(path)
    return libraries


def folder_for(name: str) -> str:
    return next((f"fallback/{group}" for group, names in FALLBACK_GROUPS.items() if names.match(name)), "lib")


def copy_licence(library: Path, folder: Path) -> None:
    """Takes the copyright file of the Debian package that the library came from, if it came from one."""
    if shutil.which("dpkg-query") is None:
        return
    # The package may list it under /lib or under /usr/lib.
    pattern = "*" + str(library.resolve()).removeprefix("/usr")
    owner = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True).stdout.split(":")[0]
    licence = Path("/usr/share/doc", owner, "copyright")
    if owner and licence.is_file():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(licence, folder / owner)


def add_libraries(native: Path, licences: Path) -> None:
    app = native / "warpglass"
    for name, source in libraries_of(app).items():
        copy = native / folder_for(name) / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        if copy.parent.name == "lib":
            output_of("patchelf", "--set-rpath", "$ORIGIN", copy)
        copy_licence(source, licences)
    output_of("patchelf", "--set-rpath", "$ORIGIN/lib", app)


def platform_tag(native: Path) -> str:
    """Names the oldest glibc that has every symbol in use."""
    binaries = [native / "warpglass", *native.rglob("*.so*")]
    versions = re.findall(r"Name: GLIBC_2\.(\d+)", output_of("readelf", "--version-info", *binaries))
    return f"manylinux_2_{max(17, *map(int, versions))}_{platform.machine()}"


def repair(wheel: Path, destination: Path) -> Path:
    tool = (sys.executable, "-m", "wheel")
    with tempfile.TemporaryDirectory() as scratch:
        output_of(*tool, "unpack", "--dest", scratch, wheel)
        (root,) = Path(scratch).iterdir()
        (metadata,) = root.glob("*.dist-info")
        native = root / "warpglass" / "native"
        add_libraries(native, metadata / "licenses" / "bundled")
        tags = metadata / "WHEEL"
        tags.write_text(re.sub(r"(?m)^Tag: .*$", f"Tag: py3-none-{platform_tag(native)}", tags.read_text()))
        output_of(*tool, "pack", "--dest-dir", scratch, root)
        (repaired,) = Path(scratch).glob("*.whl")
        destination.mkdir(parents=True, exist_ok=True)
        return Path(shutil.move(repaired, destination / repaired.name))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(repair(Path(sys.argv[1]), Path(sys.argv[2])))
