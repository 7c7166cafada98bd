"""scripts/check-wheel runs these on a system with nothing but glibc 2.28, an old C++ library and Python."""

import ctypes
import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import h5py
import netCDF4
import nibabel
import numpy as np
import pytest
from PIL import Image

(WHEEL,) = Path("/dist").glob("*.whl")
VALUES = np.random.default_rng(7).uniform(0, 100, (6, 10, 12)).astype("f4")


def python(*words):
    process = subprocess.run([sys.executable, *words], capture_output=True, text=True, timeout=300)
    assert process.returncode == 0, process.stderr + process.stdout
    return process.stdout


def render(*words):
    return json.loads(python("-m", "warpglass", "render", *words, "--size", "96x64", "--steps", "1", "--json"))


def serving(**variables):
    words = [sys.executable, "-m", "warpglass", "doctor", "--json"]
    return json.loads(subprocess.run(words, env=os.environ | variables, stdout=subprocess.PIPE).stdout)["serve"]


@pytest.fixture(scope="session", autouse=True)
def installed(tmp_path_factory):
    os.chdir(tmp_path_factory.mktemp("work"))
    python("-m", "pip", "install", "--no-index", "--user", WHEEL)


def test_the_system_is_old_and_has_no_opengl():
    assert os.confstr("CS_GNU_LIBC_VERSION") == "glibc 2.28"
    assert b"GLIBCXX_3.4.26" not in Path("/lib64/libstdc++.so.6").read_bytes()
    with pytest.raises(OSError):
        ctypes.CDLL("libEGL.so.1")


def test_the_wheel_is_within_the_limit_of_pypi():
    assert WHEEL.stat().st_size < 100e6


def test_a_program_is_drawn_by_the_software_opengl():
    python(
        "-c",
        "import numpy as np, warpglass as wg; wg.start('none'); wg.show(np.arange(64.0).reshape(8, 8)); "
        "assert wg.screenshot('ramp.png')",
    )
    assert len(np.unique(np.asarray(Image.open("ramp.png").convert("RGB")).reshape(-1, 3), axis=0)) > 64
    assert serving()["renderer"].startswith("llvmpipe")


@pytest.mark.parametrize("major", [12, 13])
def test_it_finds_the_nvjpeg_of_either_cuda(major):
    assert not serving()["nvjpeg"]
    assert serving(PYTHONPATH=f"/nvjpeg/{major}")["nvjpeg"]


def test_it_serves_its_page():
    words = [sys.executable, "-m", "warpglass", "serve", "--port", "0", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as server:
        try:
            link = json.loads(server.stdout.readline())["url"]
            assert b"<canvas" in urllib.request.build_opener(urllib.request.HTTPCookieProcessor).open(link).read()
        finally:
            server.terminate()


@pytest.mark.parametrize("compression", ["gzip", "lzf"])
def test_hdf5(compression):
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("density", data=VALUES.round(), compression=compression)
    assert render("a.h5")["stats"]["sum"] == pytest.approx(VALUES.round().sum(dtype=float))


@pytest.mark.parametrize("kind", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_netcdf(kind):
    with netCDF4.Dataset("a.nc", "w", format=kind) as file:
        for name, length in zip("zyx", VALUES.shape, strict=True):
            file.createDimension(name, length)
        file.createVariable("density", "f4", ("z", "y", "x"))[:] = VALUES
    assert render("a.nc", "--scene", "volume")["stats"]["sum"] == pytest.approx(VALUES.sum(dtype=float))


def test_nifti():
    nibabel.save(nibabel.Nifti1Image(VALUES, np.eye(4)), "a.nii.gz")
    assert render("a.nii.gz")["stats"]["sum"] == pytest.approx(VALUES.sum(dtype=float))
