"""What the calls draw, read back from screenshots, PDFs and films."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from conftest import ROOT, needs

BARE = "bare = dict(legend=False, title='')\n"


def pixels_after(sandbox, code, size=(60, 40)):
    _, errors = sandbox.run(f"{BARE}{code}\nassert wg.screenshot('shot.png', {size})")
    return np.asarray(Image.open(sandbox.folder / "shot.png").convert("RGB"), int), errors


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_pil_pictures_keep_their_colours_and_a_palette_can_be_labels(sandbox):
    pixels, _ = pixels_after(
        sandbox,
        """
from PIL import Image
palette = Image.new("P", (40, 40), 1)
palette.putpalette([255, 0, 0, 0, 0, 255])
wg.show(palette, "palette", **bare)
wg.show(Image.new("CMYK", (40, 40), (255, 0, 0, 0)), "ink", **bare)
wg.show(Image.new("LA", (40, 40), (90, 255)), "grey", **bare)
wg.show(palette, "labels", kind="labels", color="yellow", **bare)""",
        (166, 40),
    )
    assert pixels[20, 20::42].tolist() == [[0, 0, 255], [0, 255, 255], [90, 90, 90], [255, 255, 0]]


def test_a_masked_array_has_gaps_and_still_counts_its_own_nan(sandbox):
    arrays, _ = sandbox.arrays_after("""
        for kind in ("float16", "float32", ">f8", "int32", "complex64"):
            values = np.ma.array(np.ones((8, 8), kind), mask=np.eye(8))
            if kind != "int32":
                values[0, 1] = np.nan
            wg.show(values.T, kind)
    """)
    assert {name: (each["sum"], each["not_finite"]) for name, each in arrays.items()} == {
        name: (56, 0) if name == "int32" else (55, 1) for name in ("float16", "float32", ">f8", "int32", "complex64")
    }


def test_a_group_is_one_tile_and_a_point_map_is_all_of_its_points(sandbox):
    program = sandbox.start("""
        wg.show(np.zeros((20, 30)), "field")
        wg.show(np.eye(20, 30, dtype=bool), "wall", group="field", color="white")
        wg.boxes([[1, 2, 9, 9]], labels=["猫 0.9"], group="field")
        wg.boxes([], "none", labels=[], group="field")
        wg.points(np.ones((4, 5, 3)), "map", values=np.ones((4, 5)), vectors=np.ones((4, 5, 3)))
        wg.lines(np.ones((2, 6, 3)), "paths", values=[1, 2], group="map")
        wg.lines(np.eye(3), "edges", segments=[[0, 1]], group="map")
        wg.show(np.full((20, 30), 2), "other", compare="field")
        print("shown")
        input()
    """)
    result = sandbox.ask("render", "--attach", program.pid, "--size", "640x480")
    assert result["tiles"] == [["field", "wall", "boxes"], ["map", "paths", "edges"], ["other"]]
    assert (result["arrays"][-1]["max_error"], result["arrays"][-1]["rms_error"]) == (2, 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("wg.lines(np.ones((5, 3)), segments=np.ones((2, 3), int))", "are not pairs"),
        ("wg.points(np.ones((5, 3)), vectors=np.ones((5, 2)))", "do not fit"),
        ("wg.boxes(np.ones((5, 5)))", "is not that of boxes"),
        ("wg.boxes(np.ones((5, 4)), labels=['a'])", "do not fit 5 boxes"),
        ("wg.show(np.ones((5, 5)), extent=(0, 0, 0, 1))", "ends that differ"),
        ("wg.camera('u', position=(0, 0, 0))", "position and target that differ"),
        ("wg.screenshot('a.png', theme='pink')", "dark or light"),
        ("wg.record('a.gif').__enter__()", "must end in .mp4"),
    ],
)
def test_a_mistake_raises_with_its_cause(sandbox, call, cause):
    output, _ = sandbox.run(f"try:\n    {call}\nexcept ValueError as error:\n    print(error)")
    assert cause in output


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_a_pdf_is_one_tile_with_real_text_at_its_size_in_points(sandbox):
    sandbox.run("""
        wg.show(np.eye(9), "u", extent=(0, 250, 0, 250), xlabel="x (µm)", ylabel="depth", label="ω", title="(a) 50%")
        wg.show(np.eye(9), "elsewhere")
        assert wg.screenshot("u.pdf", (480, 384), name="u", theme="light")
        assert wg.screenshot("u.png", (480, 384), name="u", theme="light", scale=2)
        assert not wg.screenshot("v.png", name="v")
    """)
    pdf = sandbox.folder / "u.pdf"
    text = output_of("pdftotext", pdf, "-")
    assert all(each in text for each in ("x (µm)", "depth", "ω", "(a) 50%", "250"))
    assert "elsewhere" not in text
    assert re.search(r"Page size: +360 x 288 pts", output_of("pdfinfo", pdf))
    picture = Image.open(sandbox.folder / "u.png").convert("RGB")
    assert (picture.size, picture.getpixel((0, 0))) == ((960, 768), (255, 255, 255))


@needs("xarray")
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_an_xarray_brings_its_axes_with_north_up(sandbox):
    pixels, _ = pixels_after(
        sandbox,
        """
import xarray
for latitudes in (np.linspace(-40, 40, 9), np.linspace(40, -40, 9)):
    coordinates = {"lat": ("lat", latitudes, {"units": "degrees"}), "lon": np.linspace(100, 180, 9)}
    field = xarray.DataArray(latitudes[:, None] * np.ones(9), coordinates, name="T", attrs={"units": "K"})
    wg.show(field, "rising" if latitudes[0] < 0 else "falling", cmap="gray")
assert wg.screenshot("map.pdf", (500, 400), name="falling")""",
        (82, 40),
    )
    assert pixels[38, 20].sum() < pixels[20, 20].sum() and pixels[38, 62].sum() < pixels[20, 62].sum()
    text = output_of("pdftotext", sandbox.folder / "map.pdf", "-")
    assert all(each in text for each in ("lat (degrees)", "T (K)", "180"))


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_film_has_exactly_the_array_of_each_frame(sandbox):
    sandbox.run(
        BARE
        + """
with wg.record("frame.png", (16, 16)) as frames, wg.record("film.mp4", (32, 32), fps=12) as film:
    for level in range(0, 250, 25):
        for _ in range(20):
            wg.show(np.zeros((900, 900, 3), np.uint8), "u", **bare)
        wg.show(np.full((900, 900, 3), level, np.uint8), "u", **bare)
        assert frames.frame() and film.frame()""",
        WARPGLASS_SHARE="0.001",
    )
    levels = [Image.open(path).getpixel((8, 8))[0] for path in sorted(sandbox.folder.glob("frame-*.png"))]
    assert levels == list(range(0, 250, 25))
    found = output_of("ffprobe", "-v", "error", "-show_streams", "-of", "json", sandbox.folder / "film.mp4")
    assert [(each["nb_frames"], each["r_frame_rate"]) for each in json.loads(found)["streams"]] == [("10", "12/1")]


@needs("torch")
@pytest.mark.parametrize(
    "words",
    [
        ("segmentation.py", "--steps", "3", "--screenshot", "out.png"),
        ("cylinder_flow.py", "--time", "0.2", "--figure", "out.png"),
        ("path_tracer.py", "--samples", "2", "--screenshot", "out.png"),
        ("scan.py", "--screenshot", "out.png"),
    ],
)
def test_an_example_runs_without_a_complaint(sandbox, words):
    _, errors = sandbox.finish(sandbox.spawn(sys.executable, ROOT / "examples" / words[0], *words[1:]))
    assert errors == ""
    assert np.asarray(Image.open(sandbox.folder / "out.png")).std() > 10
