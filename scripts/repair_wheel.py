"""Adds the app's libraries and a software OpenGL to its wheel, from the conda environment that it was built in.

Usage: repair_wheel.py WHEEL ENVIRONMENT OUTPUT-FOLDER

auditwheel would not do. It takes libGL and libX11 for granted, which a server lacks, and cannot carry libstdc++. It
also renames what it copies, while GLFW opens the OpenGL loaders by name and would get a second set of them.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

PACKAGING = Path(__file__).resolve().parents[1] / "packaging"
GLIBC_MINOR = 28
GLIBC = re.compile(r"lib(c|m|mvec|dl|rt|pthread|resolv|util)\.so|ld-linux")
# Graphics drivers load these too, so the launcher uses a group only where the system's will not do.
FALLBACK_GROUPS = {
    "opengl": re.compile(r"lib(GL|GLX|GLdispatch|EGL|OpenGL)\.so"),
    "x11": re.compile(r"lib(X11|Xext|Xau|Xdmcp|xcb)\.so"),
    "c++": re.compile(r"lib(stdc\+\+|gcc_s)\.so"),
}
MESA = "libEGL_mesa.so.0"
# Under its own name it would hide the system's Mesa.
MESA_IN_WHEEL = "libEGL_warpglass.so.0"
# These are compiled into the programs, so no shared library stands for them.
COMPILED_IN = re.compile(r"cli11|glm|nlohmann_json|font-inter|cuda-(cudart-static|cccl)_linux-64|cuda-nvtx-dev")
# The text of a library's licence may be in another package.
LICENCE_HOLDERS = {"libfreetype6": "freetype"}


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    unpacked: Path


class Environment:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix.resolve()
        self.packages: dict[str, Package] = {}
        self.owners: dict[Path, Package] = {}
        for path in prefix.glob("conda-meta/*.json"):
            record = json.loads(path.read_text())
            unpacked = Path(record["extracted_package_dir"])
            package = Package(record["name"], record["version"], record.get("license", ""), unpacked)
            self.packages[package.name] = package
            self.owners |= {self.prefix / file: package for file in record["files"]}

    def library(self, name: str) -> tuple[Path, Package]:
        """Gives the file as it was published.

        conda writes the environment's path into its copy, as the folder of OpenSSL's and HDF5's plugins for instance.
        On another machine anyone might own that folder.
        """
        installed = (self.prefix / "lib" / name).resolve()
        if installed not in self.owners:
            sys.exit(f"the wheel needs {name}, which no package in {self.prefix} holds")
        package = self.owners[installed]
        if not package.unpacked.is_dir():
            sys.exit(f"{package.name} is no longer in conda's cache: delete {self.prefix}, and build again")
        return package.unpacked / installed.relative_to(self.prefix), package

    def needed_by(self, binary: Path) -> set[str]:
        """The libraries that it needs, directly or not, except glibc's."""
        found: set[str] = set()
        waiting = [binary]
        while waiting:
            names = output_of("patchelf", "--print-needed", waiting.pop()).split()
            new = {name for name in names if not GLIBC.match(name)} - found
            waiting += [self.library(name)[0] for name in new]
            found |= new
        return found


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def set_search_path(binary: Path, folders: str) -> None:
    # Unlike a RUNPATH this comes before LD_LIBRARY_PATH, where a cluster's modules put older libraries.
    output_of("patchelf", "--force-rpath", "--set-rpath", folders, binary)


def copy_library(source: Path, copy: Path, search_path: str) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    output_of("strip", "--strip-unneeded", "-o", copy, source)
    set_search_path(copy, search_path)


def add_libraries(native: Path, environment: Environment) -> set[Package]:
    app = native / "warpglass"
    mesa, mesa_package = environment.library(MESA)
    of_app = environment.needed_by(app)
    packages = {mesa_package}
    for name in of_app | environment.needed_by(mesa):
        source, package = environment.library(name)
        packages.add(package)
        if group := next((group for group, names in FALLBACK_GROUPS.items() if names.match(name)), None):
            copy_library(source, native / "fallback" / group / name, "$ORIGIN")
        elif name in of_app:
            copy_library(source, native / "lib" / name, "$ORIGIN")
        else:
            # The system's drivers search lib/ too, and must not find Mesa's libraries there.
            copy_library(source, native / "software" / name, "$ORIGIN:$ORIGIN/../lib")
    set_search_path(app, "$ORIGIN/lib")

    copy_library(mesa, native / "lib" / MESA_IN_WHEEL, "$ORIGIN/../software:$ORIGIN")
    output_of("patchelf", "--set-soname", MESA_IN_WHEEL, native / "lib" / MESA_IN_WHEEL)
    (native / "software").mkdir(exist_ok=True)
    shutil.copy(PACKAGING / "90_software.json", native / "software")
    return packages


def add_licences(of_libraries: set[Package], environment: Environment, folder: Path) -> None:
    packages = {environment.packages[LICENCE_HOLDERS.get(package.name, package.name)] for package in of_libraries}
    packages |= {package for name, package in environment.packages.items() if COMPILED_IN.fullmatch(name)}
    folder.mkdir(parents=True)
    for package in packages:
        texts = list(package.unpacked.glob("*/licenses"))
        if not texts:
            sys.exit(f"the package {package.name} has no text of its licence")
        for each in texts:
            shutil.copytree(each, folder / package.name, dirs_exist_ok=True)
    rows = sorted(f"{package.name}\t{package.version}\t{package.licence}\n" for package in packages)
    (folder / "packages.tsv").write_text("".join(rows))


def versions_needed(binary: Path) -> set[str]:
    return set(re.findall(r"Name: (\S+) +Flags:", output_of("readelf", "--version-info", binary)))


def check_tag(native: Path) -> None:
    for binary in [native / "warpglass", *native.rglob("*.so*")]:
        for version in versions_needed(binary):
            if (glibc := re.match(r"GLIBC_2\.(\d+)", version)) and int(glibc[1]) > GLIBC_MINOR:
                sys.exit(f"{binary.name} needs {version}, and the wheel is for 2.{GLIBC_MINOR}")
    # Python loads the client, so the launcher cannot give it the wheel's libstdc++. The tag promises GCC 7's libgcc.
    client = native / "libwarpglass_python.so"
    for version in versions_needed(client):
        if not re.match(r"GLIBC_|GCC_[3-7]\.", version):
            sys.exit(f"{client.name} needs {version}, which a system with glibc 2.{GLIBC_MINOR} may lack")


def repair(wheel: Path, environment: Environment, destination: Path) -> Path:
    tool = (sys.executable, "-m", "wheel")
    with tempfile.TemporaryDirectory() as scratch:
        output_of(*tool, "unpack", "--dest", scratch, wheel)
        (root,) = Path(scratch).iterdir()
        (metadata,) = root.glob("*.dist-info")
        native = root / "warpglass" / "native"
        add_licences(add_libraries(native, environment), environment, metadata / "licenses" / "bundled")
        check_tag(native)
        tags = metadata / "WHEEL"
        tag = f"py3-none-manylinux_2_{GLIBC_MINOR}_{platform.machine()}"
        tags.write_text(re.sub(r"(?m)^Tag: .*$", f"Tag: {tag}", tags.read_text()))
        output_of(*tool, "pack", "--dest-dir", scratch, root)
        (repaired,) = Path(scratch).glob("*.whl")
        destination.mkdir(parents=True, exist_ok=True)
        return Path(shutil.move(repaired, destination / repaired.name))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    print(repair(Path(sys.argv[1]), Environment(Path(sys.argv[2])), Path(sys.argv[3])))
