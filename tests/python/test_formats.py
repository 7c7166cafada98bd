"""Files are written by each format's own Python library, and must open as the array that it reads back."""

import zipfile

import numpy as np
import pytest
from PIL import Image

h5py = pytest.importorskip("h5py")
nibabel = pytest.importorskip("nibabel")
tifffile = pytest.importorskip("tifffile")


def noise(shape, dtype):
    values = np.random.default_rng(7).uniform(0, 120, shape)
    return (values - (0 if np.dtype(dtype).kind == "u" else 50)).astype(dtype)


def render(sandbox, name, *settings, save=()):
    options = [word for setting in settings for word in ("--set", setting)]
    return sandbox.ask("render", name, "--size", "96x64", "--mode", "copy", "--steps", 0, *options, *save)


def refusal(sandbox, *words):
    process = sandbox.app("render", *words)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 2, errors
    return errors


def assert_image(sandbox, name, expected, *settings):
    render(sandbox, name, *settings, save=("--save", "shown.npy"))
    np.testing.assert_allclose(np.load(sandbox.folder / "shown.npy"), expected, rtol=1e-5, atol=1e-4)


def assert_volume(sandbox, name, expected, *settings, spacing=(1, 1, 1)):
    """The picture tells whether each voxel is in its place."""
    np.save(sandbox.folder / "expected.npy", expected)
    look = ("view=mip", "legend=false", "transfer=grey", "window=full", "camera=30,20,2.5")
    opened = render(sandbox, name, *look, *settings)
    plain = render(sandbox, "expected.npy", *look, "spacing=" + ",".join(map(str, spacing)))
    assert opened["stats"]["size"] == list(expected.shape[::-1])
    assert opened["stats"]["sum"] == pytest.approx(expected.sum(dtype=float))
    assert opened["output_hash"] == plain["output_hash"]


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        ("u1", {"rowsperstrip": 5}),
        ("u2", {"byteorder": ">", "compression": "zlib", "predictor": True}),
        ("i2", {"tile": (16, 32), "compression": "lzma"}),
        ("f2", {}),
        ("f4", {"tile": (32, 16), "bigtiff": True, "compression": "zlib"}),
        ("f8", {"byteorder": ">"}),
    ],
)
def test_tiff_images(sandbox, dtype, options):
    tifffile.imwrite(sandbox.folder / "a.tif", noise((37, 53), dtype), **options)
    assert_image(sandbox, "a.tif", tifffile.imread(sandbox.folder / "a.tif"))


def test_tiff_colours(sandbox):
    rgb = noise((37, 53, 3), "u1")
    tifffile.imwrite(sandbox.folder / "planes.tif", rgb.transpose(2, 0, 1), photometric="rgb", planarconfig="separate")
    Image.fromarray(rgb).save(sandbox.folder / "lzw.tif", compression="tiff_lzw")
    for name in ("planes.tif", "lzw.tif"):
        assert_image(sandbox, name, rgb)
    indexed = Image.fromarray(rgb).quantize(16)
    indexed.save(sandbox.folder / "palette.tif")
    assert_image(sandbox, "palette.tif", np.asarray(indexed.convert("RGB")))


def test_tiff_stacks(sandbox):
    stack = noise((2, 6, 3, 10, 12), "u2")
    facts = {"axes": "TZCYX", "spacing": 2.0, "unit": "um"}
    for name, truncate in (("imagej.tif", False), ("one_page.tif", True)):
        tifffile.imwrite(
            sandbox.folder / name, stack, imagej=True, resolution=(2, 4), metadata=facts, truncate=truncate
        )
        assert_volume(sandbox, name, stack[1, :, 2], "index0=1", "index1=2", spacing=(0.5, 0.25, 2))
    facts = {"axes": "TZCYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 3}
    tifffile.imwrite(sandbox.folder / "a.ome.tif", stack, photometric="minisblack", metadata=facts)
    assert_volume(sandbox, "a.ome.tif", stack[1, :, 2], "index0=1", "index1=2", spacing=(0.5, 0.5, 3))
    tifffile.imwrite(sandbox.folder / "pages.tif", stack[0, :, 0], metadata=None)
    assert_volume(sandbox, "pages.tif", stack[0, :, 0])


@pytest.mark.parametrize(
    ("name", "kind", "order"),
    [("a.nii", "Nifti1Image", "<"), ("a.nii.gz", "Nifti2Image", ">"), ("a.hdr", "Nifti1Pair", "<")],
)
def test_nifti_is_scaled_and_turned(sandbox, name, kind, order):
    sagittal = np.array([[0, 0, 3, 5], [-1, 0, 0, 6], [0, 2, 0, 7], [0, 0, 0, 1]])
    image_class = getattr(nibabel, kind)
    image = image_class(noise((12, 10, 6), "i2"), sagittal, image_class.header_class(endianness=order))
    image.set_data_dtype("i2")
    image.header.set_slope_inter(0.5, -8)
    nibabel.save(image, sandbox.folder / name)
    towards_ras = nibabel.as_closest_canonical(nibabel.load(sandbox.folder / name)).get_fdata(dtype="f4")
    assert_volume(sandbox, name, towards_ras[::-1, ::-1].T.copy(), spacing=(3, 1, 2))


@pytest.mark.parametrize(
    ("kind", "steps"),
    [
        ("Nifti1Image", [[0, 0, 3], [-1, 0, 0], [0, 2, 0]]),
        ("Nifti2Image", [[0, 0, 3], [1, 0, 0], [0, 2, 0]]),
        ("Nifti1Image", [[-1, 0, 0], [0, -2, 0], [0, 0, 3]]),
        ("Nifti2Image", [[0.8, -1.2, 0], [0.6, 1.6, 0], [0, 0, -3]]),
    ],
    ids=["mirrored", "turned", "half a turn", "oblique"],
)
def test_a_nifti_qform_places_voxels_as_the_same_sform_does(sandbox, kind, steps):
    affine = nibabel.affines.from_matvec(np.array(steps, float), [5, 6, 7])
    pictures = []
    for form in ("set_sform", "set_qform"):
        image = getattr(nibabel, kind)(noise((12, 10, 6), "f4"), None)
        image.header.set_zooms((1, 2, 3))
        getattr(image, form)(affine, code=1)
        nibabel.save(image, sandbox.folder / "a.nii")
        render(sandbox, "a.nii", "view=mip", save=("--screenshot", "a.png"))
        pictures.append(np.asarray(Image.open(sandbox.folder / "a.png"), float))
    assert pictures[0].std() > 10
    assert np.abs(pictures[0] - pictures[1]).mean() < 0.1


def test_npz_arrays_by_name(sandbox):
    small, large = noise((8, 9), "f4"), np.asfortranarray(noise((6, 10, 12), ">i4"))
    for save in (np.savez, np.savez_compressed):
        save(sandbox.folder / "a.npz", small=small, large=large, note="text")
        assert_volume(sandbox, "a.npz", large)
        assert_image(sandbox, "a.npz", small, "array=small")
    assert "small" in refusal(sandbox, "a.npz", "--set", "array=smal")
    with zipfile.ZipFile(sandbox.folder / "a.zip", "w") as archive:
        archive.writestr("a.txt", "text")
    assert "unzip" in refusal(sandbox, "a.zip")


def test_hdf5_datasets_by_name(sandbox):
    volume, packed = noise((6, 10, 12), ">f4"), noise((8, 9), "i2")
    packed[2, 3] = -999
    with h5py.File(sandbox.folder / "a.h5", "w", userblock_size=512) as file:
        file.create_dataset("run/density", data=volume, chunks=(2, 5, 5), compression="gzip", shuffle=True)
        file["sea"] = packed
        file["sea"].attrs.update({"scale_factor": 0.5, "add_offset": 273.0, "_FillValue": np.int16(-999)})
        file["half"] = noise((8, 9), "f2")
        file["mask"] = packed > 0
        file["wave"] = (packed * (3 + 4j)).astype("c8")
        file["title"] = "text"
    assert_volume(sandbox, "a.h5", volume)
    assert_image(sandbox, "a.h5", noise((8, 9), "f2"), "array=half")
    assert render(sandbox, "a.h5", "array=mask")["stats"]["sum"] == (packed > 0).sum()
    assert render(sandbox, "a.h5", "array=wave")["scene"] == "image"
    sea = render(sandbox, "a.h5", "array=sea")["stats"]
    assert (sea["not_finite"], sea["sum"]) == (1, (packed[packed != -999] * 0.5 + 273).sum())


def test_a_gadget_snapshot_opens_as_bodies(sandbox):
    rows = noise((30, 7), "f8")
    rows[:, 0] = np.r_[np.arange(1, 11), np.full(20, 0.25)]
    with h5py.File(sandbox.folder / "snapshot.hdf5", "w") as file:
        file.create_group("Header").attrs.update({"MassTable": [0, 0.25, 0, 0, 0, 0], "Time": 1.5})
        units = {"UnitLength_in_cm": 3.085678e21, "UnitMass_in_g": 1.989e43, "UnitVelocity_in_cm_per_s": 1e5}
        file["Header"].attrs.update(units)
        for group, part in (("PartType0", rows[:10]), ("PartType1", rows[10:])):
            file[group + "/Coordinates"], file[group + "/Velocities"] = part[:, 1:4], part[:, 4:]
        file["PartType0/Masses"] = rows[:10, 0]
    stats = render(sandbox, "snapshot.hdf5", "colour_by=family", save=("--save", "bodies.npy"))["stats"]
    assert (stats["time"], stats["G"]) == (1.5, pytest.approx(43007.1, rel=1e-3))
    np.testing.assert_array_equal(np.load(sandbox.folder / "bodies.npy"), rows)


def test_a_structured_array_opens_as_bodies_and_keeps_its_other_fields(sandbox):
    records = np.zeros(3, [("name", "U5"), ("pos", ">f4", 3), ("vel", "f8", 3), ("mass", "f4")])
    records["name"], records["mass"] = ["Sun", "Terra", "Märs"], [4, 2, 1]
    records["pos"], records["vel"] = np.eye(3), -np.eye(3)
    np.save(sandbox.folder / "a.npy", records)
    render(sandbox, "a.npy", save=("--save", "a.csv"))
    table = np.genfromtxt(sandbox.folder / "a.csv", delimiter=",", skip_header=1, dtype=None, encoding="utf-8")
    assert list(table[2]) == [1, 0, 0, 1, 0, 0, -1, "Märs"]


def test_binary_ply_points_with_colours(sandbox):
    layout = [("x", ">f8"), ("y", ">f8"), ("z", ">f8"), ("red", "u1"), ("green", "u1"), ("blue", "u1")]
    vertices = np.array([tuple(row) for row in noise((50, 6), "u1")], layout)
    properties = "".join(f"property {'uchar' if kind == 'u1' else 'double'} {name}\n" for name, kind in layout)
    header = f"ply\nformat binary_big_endian 1.0\nelement vertex 50\n{properties}end_header\n"
    (sandbox.folder / "a.ply").write_bytes(header.encode() + vertices.tobytes())
    assert render(sandbox, "a.ply", save=("--save", "b.ply"))["stats"]["points"] == 50
    saved = (sandbox.folder / "b.ply").read_bytes().split(b"end_header\n")[1]
    np.testing.assert_array_equal(np.frombuffer(saved, vertices.dtype.newbyteorder("<")), vertices)
