"""What a file says of its values, axes and order is applied, as each format's own Python library applies it."""

import gzip
import json

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from test_formats import assert_image, assert_volume, h5py, nibabel, noise, refusal, render, tifffile

netCDF4 = pytest.importorskip("netCDF4")
rasterio = pytest.importorskip("rasterio")
xarray = pytest.importorskip("xarray")

FIELD = noise((6, 9), "f4")
LATITUDE = ("lat", np.linspace(-50, 50, 6), {"units": "degrees_north"})
LONGITUDE = ("lon", np.linspace(0, 160, 9), {"units": "degrees_east"})


def opened(sandbox, name, *settings):
    """Its figures and its notices."""
    options = [word for setting in settings for word in ("--set", setting)]
    output, notices = sandbox.finish(sandbox.app("render", name, "--size", "96x64", "--steps", 0, "--json", *options))
    return json.loads(output)["stats"], notices


def assert_axes(sandbox, name, expected, *settings):
    """It looks as the bare array does with these settings."""
    np.save(sandbox.folder / "expected.npy", expected)
    words = [word for setting in settings for word in ("--set", setting)]
    for file, options in ((name, ()), ("expected.npy", words)):
        sandbox.ask("render", file, "--size", "400x300", "--steps", 0, "--screenshot", file + ".png", *options)
    shown, plain = (np.asarray(Image.open(sandbox.folder / f"{file}.png")) for file in (name, "expected.npy"))
    np.testing.assert_array_equal(shown, plain)


def gzip_file(path):
    path.with_name(path.name + ".gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()


@pytest.mark.parametrize("version", ["NETCDF3_CLASSIC", "NETCDF3_64BIT_DATA", "NETCDF4"])
def test_netcdf_values_are_unpacked_and_masked(sandbox, version):
    stored = np.linspace(-32000, 32000, 54).reshape(6, 9).astype("i2")
    stored[0, :2] = -1, -32767
    cases = {
        "unsigned": {"_Unsigned": "true", "scale_factor": 0.5, "_FillValue": np.int16(-1)},
        "ranged": {"valid_range": np.int16([-9000, 9000]), "add_offset": 1e9, "missing_value": np.int16(-1)},
        "unwritten": {},
    }
    with netCDF4.Dataset(sandbox.folder / "a.nc", "w", format=version) as file:
        dimensions = file.createDimension("row", None), file.createDimension("column", 9)
        for name, attributes in cases.items():
            variable = file.createVariable(name, "i2", dimensions, fill_value=attributes.pop("_FillValue", None))
            variable[:] = stored
            variable.setncatts(attributes)
    with netCDF4.Dataset(sandbox.folder / "a.nc") as file:
        expected = {name: file[name][:].astype("f8").filled(np.nan) for name in cases}
    whole = (sandbox.folder / "a.nc").read_bytes()
    (sandbox.folder / "cut.nc").write_bytes(whole[:-40])
    assert ("truncated" if version == "NETCDF4" else "ends early") in refusal(sandbox, "cut.nc")
    gzip_file(sandbox.folder / "a.nc")
    for name, values in expected.items():
        stats = render(sandbox, "a.nc.gz", f"array={name}", save=("--save", "shown.npy"))["stats"]
        np.testing.assert_array_equal(np.load(sandbox.folder / "shown.npy"), values)
        assert stats["not_finite"] == np.isnan(values).sum() > 0


def test_netcdf_axes_follow_their_coordinates(sandbox):
    days = ("day", [0, 1, 2], {"units": "days since 2001-01-01"})
    heat = xarray.DataArray(noise((9, 6, 3), "f4"), [LONGITUDE, LATITUDE, days], name="heat", attrs={"units": "K"})
    heat.to_netcdf(sandbox.folder / "map.nc")
    north_up = heat.transpose("day", "lat", "lon").sortby("lat", ascending=False)
    assert_image(sandbox, "map.nc", north_up[2], "index0=2")
    heat[:, :, 0].to_netcdf(sandbox.folder / "day.nc")
    labels = "xlabel=lon (degrees_east)", "ylabel=lat (degrees_north)", "label=heat (K)"
    assert_axes(sandbox, "day.nc", north_up[0], "extent=-10,170,-60,60", *labels)

    depth = ("depth", [900, 400, 100, 50, 10, 0], {"units": "m", "positive": "down"})
    xarray.DataArray(FIELD, [depth, LONGITUDE], name="salt").to_netcdf(sandbox.folder / "section.nc")
    assert_image(sandbox, "section.nc", FIELD[::-1])
    assert "not evenly spaced" in opened(sandbox, "section.nc")[1]

    colours = xarray.DataArray(noise((3, 6, 9), "u1"), dims=("rgb", "lat", "lon"), coords={"lat": LATITUDE})
    colours.to_netcdf(sandbox.folder / "colours.nc")
    assert_image(sandbox, "colours.nc", colours.data[:, ::-1].transpose(1, 2, 0))

    box = xarray.DataArray(
        noise((5, 6, 7), "f4"), [("z", np.arange(5) * -3.0), ("y", np.arange(6.0)), ("x", np.arange(7) * 2.0)]
    )
    box.to_netcdf(sandbox.folder / "box.nc")
    assert_volume(sandbox, "box.nc", box.data[::-1], spacing=(2, 1, 3))


def test_netcdf_data_open_before_their_coordinates(sandbox):
    north, east = np.meshgrid(LATITUDE[1], LONGITUDE[1], indexing="ij")
    places = {"a": (("j", "i"), north, LATITUDE[2]), "b": (("j", "i"), east, LONGITUDE[2])}
    file = xarray.Dataset({"corners": (("j", "i", "n"), np.zeros((6, 9, 4))), "heat": (("j", "i"), FIELD)}, places)
    file["a"].attrs["bounds"] = "corners"
    file.to_netcdf(sandbox.folder / "a.nc")
    assert_image(sandbox, "a.nc", FIELD[::-1])


def test_hdf5_filters_links_and_scales(sandbox):
    with h5py.File(sandbox.folder / "data.h5", "w") as file:
        field = file.create_dataset("run/field", data=np.tile(FIELD, 9), compression="lzf")
        file["run/y"] = np.arange(6.0)
        file["run/y"].make_scale()
        field.dims[0].attach_scale(file["run/y"])
    with h5py.File(sandbox.folder / "master.h5", "w") as file:
        file["entry"], file["lost"] = h5py.ExternalLink("data.h5", "run"), h5py.ExternalLink("gone.h5", "a")
        packed = file.create_dataset("packed", (4,), "u1", compression=32017, allow_unknown_filter=True)
        packed.id.write_direct_chunk((0,), b"1234")
    assert_image(sandbox, "master.h5", np.tile(FIELD, 9)[::-1])
    assert "'lost' is left out: its link to 'gone.h5'" in opened(sandbox, "master.h5")[1]
    assert "the filter SZ" in refusal(sandbox, "master.h5", "--set", "array=packed")


def test_hdf5_and_netcdf_open_while_they_are_written(sandbox):
    with h5py.File(sandbox.folder / "a.h5", "w", libver=("v110", "v110")) as file:
        file.create_dataset("field", data=FIELD, maxshape=(None, 9))
        file.swmr_mode = True
        assert_image(sandbox, "a.h5", FIELD)
    with netCDF4.Dataset(sandbox.folder / "a.nc", "w") as file:
        file.createVariable("field", "f4", (file.createDimension("a", 6), file.createDimension("b", 9)))[:] = FIELD
        file.sync()
        assert_image(sandbox, "a.nc", FIELD)


def test_matlab_rows_are_rows(sandbox):
    with h5py.File(sandbox.folder / "a.mat", "w", userblock_size=512) as file:
        file["matrix"], file["text"] = FIELD.T, np.zeros((99, 1), "u2")
        file["matrix"].attrs["MATLAB_class"], file["text"].attrs["MATLAB_class"] = (
            np.bytes_("single"),
            np.bytes_("char"),
        )
    assert_image(sandbox, "a.mat", FIELD)


def test_the_parts_of_a_snapshot_are_one_frame(sandbox):
    for time, part in np.ndindex(2, 3):
        with h5py.File(sandbox.folder / f"snap_00{time}.{part}.hdf5", "w") as file:
            file.create_group("Header").attrs.update(MassTable=[0, 1 + part], Time=time, NumFilesPerSnapshot=3)
            file["PartType1/Coordinates"] = noise((5, 3), "f4") + part
    stats, notices = opened(sandbox, "snap_000.1.hdf5", "frame=1")
    assert (stats["bodies"], stats["total_mass"], stats["time"]) == (15, 30, 1)
    assert "left out" not in notices
    (sandbox.folder / "snap_000.2.hdf5").unlink()
    assert "only 2 of the snapshot's 3 files" in opened(sandbox, "snap_000.1.hdf5")[1]


def geotiff(sandbox, shape, step_y, **options):
    bands, height, width = shape
    transform = rasterio.Affine(2, 0, 100, 0, step_y, 500)
    path = sandbox.folder / "a.tif"
    return rasterio.open(path, "w", "GTiff", width, height, bands, "EPSG:32633", transform, **options)


def test_geotiff_bands_are_scaled_masked_and_placed(sandbox):
    sparse = {"tiled": True, "blockxsize": 16, "blockysize": 16, "sparse_ok": True}
    with geotiff(sandbox, (2, 20, 40), 2, dtype="int16", nodata=-999, **sparse) as file:
        file.write(noise((2, 10, 12), "i2"), window=((0, 10), (0, 12)))
        file.scales, file.offsets = (0.5, 2), (-10, 7)
    with rasterio.open(sandbox.folder / "a.tif") as file:
        assert_image(sandbox, "a.tif", (file.read(2, masked=True) * 2.0 + 7).filled(np.nan)[::-1], "index0=1")
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), geotiff(sandbox, (1, 6, 9), -2, dtype="float32") as file:
        file.write(FIELD, 1)
        file.write_mask(FIELD > 0)
    assert_image(sandbox, "a.tif", np.where(FIELD > 0, FIELD, np.nan))
    with geotiff(sandbox, (1, 6, 9), -2, dtype="uint8") as file:
        file.write(noise((6, 9), "u1"), 1)
        file.units = ["K"]
    assert_axes(
        sandbox, "a.tif", noise((6, 9), "u1"), "extent=100,118,488,500", "xlabel=x (m)", "ylabel=y (m)", "label=K"
    )


@pytest.mark.parametrize("planar", ["contig", "separate"])
def test_a_further_band_is_no_alpha(sandbox, planar):
    bands = noise((6, 9, 5), "u1")
    stored = bands if planar == "contig" else bands.transpose(2, 0, 1)
    tifffile.imwrite(sandbox.folder / "a.tif", stored, photometric="rgb", planarconfig=planar, extrasamples=[0, 0])
    assert_image(sandbox, "a.tif", bands[..., :3])
    assert_image(sandbox, "a.tif", bands[..., 3], "array=bands", "index0=3")


def test_tiff_alpha_palettes_and_calibration(sandbox):
    path, indices = sandbox.folder / "a.tif", noise((5, 6, 9), "u1")
    tifffile.imwrite(path, np.full((6, 9, 4), (10, 20, 30, 51), "u1"), extrasamples=["assocalpha"])
    assert_image(sandbox, "a.tif", np.full((6, 9, 4), (50, 100, 150, 51)))
    tifffile.imwrite(path, indices, colormap=np.tile(np.arange(255, -1, -1, "u2") * 257, (3, 1)), metadata=None)
    assert_volume(sandbox, "a.tif", 255 - indices)
    tifffile.imwrite(path, indices.astype(">u2"), truncate=True, byteorder=">")
    assert_volume(sandbox, "a.tif", indices.astype("u2"))
    facts = {"unit": "um", "cf": 0, "c0": -100, "c1": 2, "vunit": "HU"}
    tifffile.imwrite(path, indices[0], imagej=True, resolution=(2, 2), metadata=facts)
    labels = "xlabel=x (µm)", "ylabel=y (µm)", "label=HU"
    assert_axes(sandbox, "a.tif", indices[0].astype("f4") * 2 - 100, "extent=-0.25,4.25,2.75,-0.25", *labels)


def test_ome_images_units_and_the_order_of_planes(sandbox):
    path, stacks = sandbox.folder / "a.ome.tif", noise((2, 5, 6, 9), "u2")
    sizes = {"PhysicalSizeX": 250, "PhysicalSizeXUnit": "nm", "PhysicalSizeY": 0.25, "PhysicalSizeZ": 0.5}
    with tifffile.TiffWriter(path) as file:
        for stack in stacks:
            file.write(stack, metadata={"axes": "ZYX", **sizes})
    assert_volume(sandbox, "a.ome.tif", stacks[1], "array=1", spacing=(250, 250, 500))
    planes = "".join(f'<TiffData FirstZ="{z}" IFD="{page}"/>' for z, page in enumerate((2, 0, 1, 4, 3)))
    tifffile.tiffcomment(
        path, tifffile.tiffcomment(path).replace('<TiffData IFD="0" PlaneCount="5"/>', planes).encode()
    )
    assert_volume(sandbox, "a.ome.tif", tifffile.imread(path), spacing=(250, 250, 500))


def test_an_oblique_scan_lies_where_its_affine_puts_it(sandbox):
    affine = nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(0.4, 0.2, -0.3) * (-1, 2, 1.5), (30, -20, 10))
    offsets = nibabel.affines.apply_affine(affine, np.moveaxis(np.indices((24, 14, 16)), 0, -1))
    centre = nibabel.affines.apply_affine(affine, (6, 4, 9))
    ball = -np.linalg.norm(offsets - centre, axis=-1).astype("f4")
    nibabel.save(nibabel.Nifti1Pair(ball, affine), sandbox.folder / "a.img.gz")
    assert "oblique" in opened(sandbox, "a.hdr.gz")[1]
    render(sandbox, "a.img.gz", "view=surface", "surface_value=-5", save=("--save", "ball.ply"))
    np.testing.assert_allclose(
        np.linalg.norm(saved_mesh(sandbox, "ball.ply")[0] - centre * (-1, -1, 1), axis=1), 5, atol=0.3
    )

    # Rays must meet the ball where the surface's triangles are drawn.
    middles = []
    for look in (("view=mip", "low=-5", "high=-4.9"), ("view=surface", "surface_value=-5")):
        render(sandbox, "a.hdr.gz", *look, "legend=false", "camera=30,20", save=("--screenshot", "ball.png"))
        picture = np.asarray(Image.open(sandbox.folder / "ball.png").convert("L"), int)
        middles.append(np.argwhere(picture > 70).mean(axis=0))
    np.testing.assert_allclose(*middles, atol=1.5)

    nibabel.save(nibabel.AnalyzeImage(ball, np.eye(4)), sandbox.folder / "old.img")
    assert "Analyze" in refusal(sandbox, "old.img")


def saved_mesh(sandbox, name):
    """Its vertices, their colours and its triangles."""
    header, data = (sandbox.folder / name).read_bytes().split(b"end_header\n")
    layout = np.dtype([("place", "<f4", 3), ("colour", "u1", 3 if b"red" in header else 0)])
    count = int(header.split(b"element vertex ")[1].split()[0])
    vertices = np.frombuffer(data, layout, count)
    faces = np.frombuffer(data[count * layout.itemsize :], [("count", "u1"), ("corners", "<u4", 3)])
    return vertices["place"], vertices["colour"], faces["corners"]


def write_ply(sandbox, vertex_properties, vertices, face_properties="", faces=(), comment=""):
    lines = ["ply", "format ascii 1.0", f"comment {comment}", f"element vertex {len(vertices)}"]
    lines += [f"property float {name}" for name in vertex_properties.split()]
    lines += [f"element face {len(faces)}", "property list uchar int vertex_indices"]
    lines += [f"property {each}" for each in face_properties.split(",") if each] + ["end_header"]
    (sandbox.folder / "a.ply").write_text("\n".join(lines + [" ".join(map(str, row)) for row in (*vertices, *faces)]))


def test_ply_faces_keep_their_outline_and_their_colours(sandbox):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    vertices = [(x, 5, z) for x, z in outline]
    faces = [(8, *range(8), 255, 0, 0), (4, 4, 3, 6, 5, 0, 0, 255)]
    write_ply(sandbox, "x y z", vertices, "uchar red,uchar green,uchar blue", faces)
    render(sandbox, "a.ply", save=("--save", "b.ply"))
    places, colours, triangles = saved_mesh(sandbox, "b.ply")
    areas = np.cross(*(places[triangles[:, i]] - places[triangles[:, 0]] for i in (1, 2)))[:, 1] / -2
    assert (areas >= 0).all()
    assert [areas[(colours[triangles] == each).all((1, 2))].sum() for each in ((255, 0, 0), (0, 0, 255))] == [7, 2]

    texels = noise((2, 2, 3), "u1")
    Image.fromarray(texels).save(sandbox.folder / "Skin.png")
    faces = [(3, 0, 1, 2, 6, 0.1, 0.1, 0.9, 0.1, 0.9, 0.9)]
    write_ply(sandbox, "x y z", vertices[:3], "list uchar float texcoord", faces, "TextureFile Skin.png")
    render(sandbox, "a.ply", save=("--save", "b.ply"))
    np.testing.assert_array_equal(saved_mesh(sandbox, "b.ply")[1], texels[[1, 1, 0], [0, 1, 1]])
    (sandbox.folder / "Skin.png").unlink()
    assert "texture is left out" in opened(sandbox, "a.ply")[1]


def test_splats_have_their_base_colours(sandbox):
    write_ply(sandbox, "x y z f_dc_0 f_dc_1 f_dc_2", [(0, 0, 0, 1, 0, -9), (1, 1, 1, 9, -1, 0)])
    render(sandbox, "a.ply", save=("--save", "b.ply"))
    rows = np.frombuffer((sandbox.folder / "b.ply").read_bytes().split(b"end_header\n")[1], "<f4").reshape(2, 6)
    np.testing.assert_allclose(rows[:, 3:], [(0.7821, 0.5, 0), (1, 0.2179, 0.5)], atol=1e-4)


def test_a_saved_state_may_be_gzipped_and_keeps_an_oblique_scan(sandbox):
    affine = nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(0.4))
    nibabel.save(nibabel.Nifti1Image(noise((8, 9, 10), "f4"), affine), sandbox.folder / "a.nii")
    first = render(sandbox, "a.nii", save=("--save", "a.wgs"))
    gzip_file(sandbox.folder / "a.wgs")
    assert render(sandbox, "a.wgs.gz")["output_hash"] == first["output_hash"]


def test_what_a_picture_or_a_nrrd_says_that_is_not_applied_gets_a_notice(sandbox):
    picture, gamma = Image.new("RGB", (9, 6)), PngImagePlugin.PngInfo()
    gamma.add(b"gAMA", (100_000).to_bytes(4, "big"))
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    other = srgb.replace("sRGB".encode("utf-16-be"), "Wide".encode("utf-16-be"))
    for name, options, expected in [
        ("a.png", {"pnginfo": gamma, "dpi": (100, 200)}, ["gamma of 1 ", "pixel aspect of 2 "]),
        ("b.png", {"icc_profile": other}, ["colour profile"]),
        ("c.jpg", {"icc_profile": other, "dpi": (100, 200)}, ["colour profile", "pixel aspect of 2 "]),
        ("d.jpg", {"icc_profile": srgb, "dpi": (72, 72)}, []),
    ]:
        picture.save(sandbox.folder / name, **options)
        notices = opened(sandbox, name)[1]
        assert notices.count("is not applied") == len(expected) and all(each in notices for each in expected), name
    header = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\naxis mins: 1 1 1\nencoding: raw\n\n"
    (sandbox.folder / "e.nrrd").write_text(header + "abcdefgh")
    assert "'axis mins' is not applied" in opened(sandbox, "e.nrrd")[1]
