"""Files that are too large are refused by name, before their memory is taken. They are sparse, and take no room."""

import gzip
import math
import os
import subprocess

import numpy as np
import pytest
from PIL import Image

from conftest import BUILD

TOO_LONG = (4097, 512, 512)
GIB = 1 << 30


def write_sparse(path, header, count):
    path.write_bytes(header)
    os.truncate(path, len(header) + count)


def write_npy(path, shape):
    np.lib.format.open_memmap(path, "w+", np.uint8, shape)


def write_too_long(path):
    count = math.prod(TOO_LONG)
    if path.suffix == ".npy":
        write_npy(path, TOO_LONG)
    elif path.suffix == ".gz":
        with gzip.open(path, "wb") as file:
            np.lib.format.write_array_header_1_0(file, {"descr": "|u1", "fortran_order": False, "shape": TOO_LONG})
    elif path.suffix == ".h5":
        with pytest.importorskip("h5py").File(path, "w") as file:
            file.create_dataset("scan", TOO_LONG, np.uint8)
    elif path.suffix == ".nii":
        header = pytest.importorskip("nibabel").Nifti1Header()
        header.set_data_shape(TOO_LONG[::-1])
        header.set_data_dtype(np.uint8)
        write_sparse(path, header.binaryblock + bytes(4), count)
    elif path.suffix == ".nrrd":
        write_sparse(path, b"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 512 512 4097\nencoding: raw\n\n", count)
    else:
        write_sparse(path, b"", count)


@pytest.mark.parametrize("name", ["a.npy", "a.npy.gz", "a.h5", "a.nii", "a.nrrd", "a_512x512x4097_uint8.raw"])
def test_a_volume_past_the_limit_is_refused_before_it_is_read(sandbox, name):
    write_too_long(sandbox.folder / name)
    process = sandbox.app("render", name, "--backend", "cpu", "--size", "64x64")
    assert f"{name}: a volume cannot be 512x512x4097" in process.stderr.read()
    assert os.wait4(process.pid, 0)[2].ru_maxrss * 1024 < GIB


def test_an_array_that_is_too_long_for_a_volume_still_plays_as_a_film(sandbox):
    write_npy(sandbox.folder / "film.npy", (4097, 8, 8))
    assert sandbox.ask("render", "film.npy", "--scene", "image", "--size", "64x64")["stats"]["width"] == 8


def errors_under_cap(sandbox, name, limit, cap):
    capped = ("sh", "-c", f'ulimit {limit} {cap >> 10} && exec "$@"', "sh", BUILD / "warpglass")
    if subprocess.run([*capped, "--version"], capture_output=True, check=False).returncode != 0:
        pytest.skip("a build with sanitizers cannot start under a cap")
    process = sandbox.spawn(*capped, "render", name, "--backend", "cpu", "--size", "64x64")
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    return errors


@pytest.mark.parametrize("limit", ["-v", "-d"])
def test_a_file_that_a_memory_cap_has_no_room_for_is_named_with_the_amounts(sandbox, limit):
    write_npy(sandbox.folder / "large.npy", (120_000, 100_000))
    errors = errors_under_cap(sandbox, "large.npy", limit, 8 * GIB)
    assert "large.npy: not enough host memory: 11.2 GiB more is needed" in errors


@pytest.mark.parametrize("name", ["a.npy.gz", "a.png"])
def test_a_small_file_that_would_unpack_past_a_memory_cap_is_named_with_the_amounts(sandbox, name):
    path = sandbox.folder / name
    if path.suffix == ".png":
        Image.new("P", (16384, 16384)).save(path, transparency=0, bits=1)
    else:
        with gzip.open(path, "wb") as file:
            np.lib.format.write_array_header_1_0(file, {"descr": "|u1", "fortran_order": False, "shape": (1024,) * 3})
        path.write_bytes(path.read_bytes() + 1024 * gzip.compress(bytes(1 << 20)))
    assert f"{name}: not enough host memory: 1.0 GiB more is needed" in errors_under_cap(sandbox, name, "-d", GIB)
