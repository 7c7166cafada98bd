"""Repairs and starts a wheel of small made-up programs. scripts/check-wheel tests the real one, which takes long."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from conftest import ROOT

# It prints what the launcher has set, and which libEGL and libstdc++ it was given.
# The usual start code would ask for this system's glibc.
APP = """
int printf(const char*, ...);
void exit(int);
extern char** environ;
const char *egl(void), *cxx(void);
__attribute__((force_align_arg_pointer)) void _start(void) {
    for (char** each = environ; *each; ++each) printf("%s\\n", *each);
    exit(printf("egl=%s\\ncxx=%s\\n", egl(), cxx()) < 0);
}
"""


def compile_c(output, code, *options):
    output.parent.mkdir(parents=True, exist_ok=True)
    words = ["cc", "-x", "c", "-", "-x", "none", "-o", output, "-Wl,--no-as-needed", *options]
    subprocess.run(words, input=code, text=True, check=True)
    return output


def library(path, function="unused", text="", *needed):
    code = f'const char* {function}(void) {{ return "{text}"; }}'
    return compile_c(path, code, "-shared", "-fPIC", f"-Wl,-soname,{path.name}", *needed)


class Project:
    """A conda environment with its cache, and the wheel that was built in it."""

    def __init__(self, sandbox):
        self.sandbox, self.folder = sandbox, sandbox.folder
        self.package("libEGL_mesa.so.0", "unused", "", self.package("libLLVM.so.22"))
        self.needed = [
            self.package("libEGL.so.1", "egl", "wheel"),
            self.package("libstdc++.so.6", "cxx", "GLIBCXX_3.4.900"),
            self.package("libnetcdf.so.22", "unused", "", self.package("libhdf5.so.310")),
        ]
        self.native = shutil.copytree(ROOT / "python/warpglass", self.folder / "plain/warpglass") / "native"
        library(self.native / "libwarpglass_python.so")
        self.compile_app()

    def compile_app(self, more=""):
        indirect = f"-Wl,-rpath-link,{self.folder}/cache/libhdf5/lib"
        compile_c(self.native / "warpglass", APP + more, "-nostartfiles", indirect, *self.needed)

    def package(self, file, *contents):
        name = file.split(".")[0]
        unpacked = self.folder / "cache" / name
        (unpacked / "info/licenses").mkdir(parents=True)
        (unpacked / "info/licenses/COPYING").write_text(f"the licence of {name}")
        record = {"name": name, "version": "1", "license": "MIT", "files": [f"lib/{file}"]}
        (self.folder / "conda/conda-meta").mkdir(parents=True, exist_ok=True)
        (self.folder / f"conda/conda-meta/{name}.json").write_text(
            json.dumps(record | {"extracted_package_dir": str(unpacked)})
        )
        return library(unpacked / "lib" / file, *contents)

    def python(self, *words, **variables):
        return self.sandbox.finish(self.sandbox.spawn(sys.executable, *words, **variables))[0].strip()

    def repair(self):
        metadata = self.folder / "plain/warpglass-0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: warpglass\nVersion: 0\n")
        (metadata / "WHEEL").write_text("Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n")
        self.python("-m", "wheel", "pack", "plain")
        words = (ROOT / "scripts/repair_wheel.py", "warpglass-0-py3-none-any.whl", "conda", "dist")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        process = self.sandbox.spawn(sys.executable, *words, PATH=path)
        return process.communicate(timeout=60)

    def launch(self, **variables):
        for name in [name for name in self.sandbox.environment if name.startswith(("__EGL", "WARPGLASS_BUILD", "LD_"))]:
            del self.sandbox.environment[name]
        lines = self.python("warpglass-0/warpglass/_launcher.py", **variables).splitlines()
        return dict(line.split("=", 1) for line in lines if "=" in line)


@pytest.fixture
def project(sandbox):
    return Project(sandbox)


def test_the_wheel_holds_its_libraries_and_the_launcher_chooses_among_them(project):
    wheel, errors = project.repair()
    assert "py3-none-manylinux_2_28_" in wheel, errors
    archive = zipfile.ZipFile(project.folder / wheel.strip())
    assert {name.removeprefix("warpglass/native/") for name in archive.namelist() if ".so." in name} == {
        "fallback/c++/libstdc++.so.6",
        "fallback/opengl/libEGL.so.1",
        "lib/libEGL_warpglass.so.0",
        "lib/libhdf5.so.310",
        "lib/libnetcdf.so.22",
        "software/libLLVM.so.22",
    }
    assert archive.read("warpglass-0.dist-info/licenses/bundled/libLLVM/COPYING") == b"the licence of libLLVM"
    project.python("-m", "wheel", "unpack", wheel.strip())
    shutil.rmtree(project.folder / "cache")

    system = project.folder / "system"
    library(system / "libEGL.so.1", "egl", "system")
    library(system / "libnetcdf.so.22", "unused", "", library(project.folder / "elsewhere/libabsent.so"))
    library(system / "libstdc++.so.6", "cxx", "GLIBCXX_3.4.25")
    seen = project.launch(LD_LIBRARY_PATH=str(system))
    assert (seen["egl"], seen["cxx"]) == ("system", "GLIBCXX_3.4.900")
    software = project.folder.resolve() / "warpglass-0/warpglass/native/software"
    assert seen["__EGL_VENDOR_LIBRARY_DIRS"].endswith(f"/usr/share/glvnd/egl_vendor.d:{software}")

    library(system / "libstdc++.so.6", "cxx", "GLIBCXX_3.4.1000")
    seen = project.launch(LD_LIBRARY_PATH=str(system), __EGL_VENDOR_LIBRARY_FILENAMES="/a.json")
    assert seen["cxx"] == "GLIBCXX_3.4.1000"
    assert seen["__EGL_VENDOR_LIBRARY_FILENAMES"] == f"/a.json:{software}/90_software.json"


def test_an_app_for_a_newer_glibc_is_refused(project):
    project.compile_app("int gettid(void); int (*newer)(void) = gettid;")
    assert "warpglass needs GLIBC_2.30" in project.repair()[1]


def test_a_client_that_needs_libstdcxx_is_refused(project):
    code = "void _ZSt9terminatev(void); void stop(void) { _ZSt9terminatev(); }"
    compile_c(project.native / "libwarpglass_python.so", code, "-shared", "-fPIC", "-lstdc++")
    assert "libwarpglass_python.so needs GLIBCXX_3.4" in project.repair()[1]


def test_a_library_with_no_licence_is_refused(project):
    shutil.rmtree(project.folder / "cache/libhdf5/info/licenses")
    assert "libhdf5 has no text of its licence" in project.repair()[1]


@pytest.mark.skipif(not Path("/usr/include/imgui").exists(), reason="needs the packages of the build, to hide some")
def test_pip_names_every_missing_package_at_once(sandbox):
    headers = [f"{prefix}/include/{name}" for prefix in ("", "/usr") for name in ("imgui", "freetype2")]
    hidden = ";".join([*headers, "/bin", "/usr/bin", "/usr/local/bin"])
    ninja = ("-GNinja", f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja')}")
    words = (shutil.which("cmake"), "-S", ROOT, "-B", "build", *ninja, "-DSKBUILD=2", f"-DCMAKE_IGNORE_PATH={hidden}")
    (sandbox.folder / "uname").symlink_to(shutil.which("uname"))
    errors = sandbox.spawn(*words, PATH=str(sandbox.folder), CXX="absent-g++ -pthread").communicate(timeout=60)[1]
    assert "apt-get install pkg-config g++ libimgui-dev libfreetype-dev -o " in errors
