"""Repairs and installs a wheel of the programs that have been built. scripts/build-wheel would compile them again."""

import shutil
import sys
import zipfile

from conftest import BUILD, ROOT


def test_the_repaired_wheel_holds_the_gl_loaders_and_works_by_itself(sandbox):
    package = shutil.copytree(ROOT / "python/warpglass", sandbox.folder / "plain/warpglass")
    (package / "native").mkdir()
    for name in ("warpglass", "libwarpglass_show.so"):
        shutil.copy(BUILD / name, package / "native")
    metadata = sandbox.folder / "plain/warpglass-0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: warpglass\nVersion: 0\n")
    (metadata / "WHEEL").write_text("Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n")

    def python(*words):
        return sandbox.finish(sandbox.spawn(sys.executable, *words))[0].strip()

    python("-m", "wheel", "pack", "plain")
    wheel = python(ROOT / "scripts/repair_wheel.py", "warpglass-0-py3-none-any.whl", "dist")
    assert "py3-none-manylinux_2_" in wheel
    assert "warpglass/native/fallback/opengl/libEGL.so.1" in zipfile.ZipFile(sandbox.folder / wheel).namelist()
    python("-m", "pip", "install", "--no-index", "--target", "installed", wheel)

    del sandbox.environment["WARPGLASS_BUILD"]
    sandbox.environment["PYTHONPATH"] = str(sandbox.folder / "installed")
    assert python("-m", "warpglass", "--version").startswith("warpglass ")
    sandbox.run("wg.show(np.eye(5)); assert wg.screenshot('eye.png')")
    assert (sandbox.folder / "eye.png").read_bytes().startswith(b"\x89PNG")
