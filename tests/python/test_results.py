"""What `render` writes during a run."""

import csv
import json

import numpy as np
import pytest
from PIL import Image

from conftest import BUILD, eventually

SMALL = ("--size", "96x64", "--mode", "copy")
PAIR = "1,1,0,0,0,0.5,0\n1,-1,0,0,0,-0.5,0\n"


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_saves_and_figures_agree_with_numpy(sandbox):
    bodies = np.random.default_rng(3).uniform(0.5, 1.5, (40, 7))
    np.save(sandbox.folder / "start.npy", bodies)
    run = ("render", "start.npy", *SMALL, "--set", "softening=0.1", "--set", "precision=double", "--set", "G=2")
    sandbox.ask(*run, "--steps", 35, "--save-every", 10, "--save", "run.npy", "--stats", "run.csv")
    rows = rows_of(sandbox.folder / "run.csv")
    assert [row["step"] for row in rows] == ["10", "20", "30"]
    for number, row in enumerate(rows, 1):
        mass, place, speed = np.split(np.load(sandbox.folder / f"run-{number:05}.npy"), [1, 4], axis=1)
        pulls = mass * mass.T / np.sqrt(((place[:, None] - place) ** 2).sum(-1) + 0.1**2)
        assert float(row["potential_energy"]) == pytest.approx(-2 * np.triu(pulls, 1).sum())
        assert float(row["kinetic_energy"]) == pytest.approx((mass * speed**2).sum() / 2)
        assert float(row["angular_momentum"]) == pytest.approx(np.linalg.norm((mass * np.cross(place, speed)).sum(0)))

    sandbox.ask(*run, "--steps", 30, "--save", "straight.npy")
    np.testing.assert_array_equal(np.load(sandbox.folder / "straight.npy"), np.load(sandbox.folder / "run-00003.npy"))
    again = sandbox.app(*run, "--steps", 10, "--save-every", 10, "--save", "run.npy")
    assert "belongs to an earlier run" in again.communicate(timeout=60)[1]
    assert sandbox.ask("render", "run.csv", *SMALL)["scene"] == "plot"

    sandbox.ask("render", "run-00001.npy", *SMALL, "--set", "play=true", "--set", "rate=60", "--stats", "played.csv")
    played = [float(row["kinetic_energy"]) for row in rows_of(sandbox.folder / "played.csv")]
    assert played == pytest.approx([float(row["kinetic_energy"]) for row in rows], rel=1e-5)


def test_figures_come_in_each_frame_without_saves(sandbox):
    scene = ("--scene", "nbody", "--set", "preset=figure-eight", "--set", "steps_per_frame=7")
    sandbox.ask("render", *scene, *SMALL, "--frames", 3, "--stats", "run.csv")
    assert [row["step"] for row in rows_of(sandbox.folder / "run.csv")] == ["7", "14", "21"]


def test_a_video_follows_a_camera_path(sandbox):
    np.save(sandbox.folder / "points.npy", np.random.default_rng(3).normal(size=(200, 3)))
    run = ("render", "points.npy", *SMALL, "--set", "legend=false")
    sandbox.ask(*run, "--frames", 3, "--camera-path", "0,20;90,40", "--record", "take.png")
    for number, view in enumerate(("0,20", "45,30", "90,40"), 1):
        sandbox.ask(*run, "--set", f"camera={view}", "--screenshot", "still.png")
        taken, still = (Image.open(sandbox.folder / name) for name in (f"take-{number:05}.png", "still.png"))
        np.testing.assert_allclose(np.asarray(taken, float), np.asarray(still, float), atol=2)


def saved_field(sandbox, name, *options):
    sandbox.ask("render", name, "--scene", "image", *SMALL, *options, "--save", "saved.npy")
    return np.load(sandbox.folder / "saved.npy")


@pytest.mark.parametrize(
    ("dtype", "corner"),
    [
        ("f8", [1e300, 1 + 2**-52, 5e-324, np.nan, -np.inf]),
        ("i8", [2**63 - 1, -(2**63), 2**53 + 1]),
        ("u8", [2**64 - 1]),
        ("i4", [2**24 + 1]),
        ("u2", [65535]),
        ("i1", [-128]),
        ("f2", [65504]),
        ("c16", [1e300 - 1j / 3]),
        ("?", [False]),
    ],
)
def test_an_unfiltered_field_is_saved_bit_for_bit(sandbox, dtype, corner):
    field = np.arange(60).reshape(6, 10).astype(dtype)
    field[1, : len(corner)] = corner
    np.save(sandbox.folder / "field.npy", field)
    saved = saved_field(sandbox, "field.npy")
    assert (saved.dtype, saved.shape, saved.tobytes()) == (field.dtype, field.shape, field.tobytes())


def test_a_saved_field_is_the_chosen_one_with_its_channels_last(sandbox):
    film = np.random.default_rng(3).normal(size=(5, 2, 6, 10))
    np.save(sandbox.folder / "film.npy", film)
    saved = saved_field(sandbox, "film.npy", "--set", "index0=3")
    np.testing.assert_array_equal(saved, np.moveaxis(film[3], 0, -1), strict=True)


def test_a_filtered_field_is_saved_in_the_type_that_the_filter_works_in(sandbox):
    step = np.zeros((6, 10), bool)
    step[:3, :5] = True
    np.save(sandbox.folder / "step.npy", step)
    padded = np.pad(step.astype(float), 1, "edge")
    across, down = padded[:, 2:] - padded[:, :-2], padded[2:] - padded[:-2]
    gradient = np.hypot(across[:-2] + 2 * across[1:-1] + across[2:], down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:])
    np.testing.assert_allclose(saved_field(sandbox, "step.npy", "--set", "filter=sobel"), gradient / 4, atol=1e-6)

    grey_and_alpha = np.stack([np.full((6, 10), 200), np.arange(60).reshape(6, 10)], -1).astype(np.uint8)
    Image.fromarray(grey_and_alpha).save(sandbox.folder / "flat.png")
    saved = saved_field(sandbox, "flat.png", "--set", "filter=bilateral")
    np.testing.assert_array_equal(saved, grey_and_alpha, strict=True)


@pytest.mark.parametrize("kind", ["sobel", "bilateral", "nlm"])
@pytest.mark.parametrize(("offset", "unit"), [(1e9, 1), (0, 1e-60), (-1e300, 1e299)])
def test_a_filter_gives_the_same_at_any_offset_and_scale(sandbox, kind, offset, unit):
    field = np.random.default_rng(3).uniform(0, 0.05, (20, 30))
    field[:, 15:] += 1
    np.save(sandbox.folder / "plain.npy", field)
    np.save(sandbox.folder / "moved.npy", offset + unit * field)
    plain, moved = (saved_field(sandbox, name, "--set", f"filter={kind}") for name in ("plain.npy", "moved.npy"))
    np.testing.assert_allclose((moved - (0 if kind == "sobel" else offset)) / unit, plain, atol=1e-4)


@pytest.mark.parametrize("kind", ["sobel", "bilateral"])
def test_filtered_values_that_floats_cannot_hold_are_not_saved(sandbox, kind):
    field = np.random.default_rng(3).uniform(size=(20, 30))
    field[5, 5] = 1e300
    np.save(sandbox.folder / "spike.npy", field)
    process = sandbox.app("render", "spike.npy", *SMALL, "--set", f"filter={kind}", "--save", "saved.npy")
    assert "cannot hold 1e+300" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert not (sandbox.folder / "saved.npy").exists()


@pytest.mark.parametrize(("background", "sign", "height"), [(0, 1, 1e-2), (0, 1, 1e-7), (5, 1, 1e-7), (0, -1, 1e-7)])
def test_a_surface_in_a_faint_tail_lies_at_its_value(sandbox, background, sign, height):
    radii = np.linalg.norm(np.indices((48, 48, 48)) - 23.5, axis=0)
    np.save(sandbox.folder / "tail.npy", background + sign * np.exp(-radii))
    surface = ("--set", "view=surface", "--set", f"surface_value={background + sign * height}")
    sandbox.ask("render", "tail.npy", *SMALL, *surface, "--save", "tail.ply")
    header, body = (sandbox.folder / "tail.ply").read_bytes().split(b"end_header\n")
    count = int(header.split(b"element vertex ")[1].split()[0])
    found = np.linalg.norm(np.frombuffer(body, "<f4", 3 * count).reshape(-1, 3) - 23.5, axis=1)
    # A surface around a hollow also closes along the box.
    np.testing.assert_allclose(found[found < 22], -np.log(height), atol=0.2)
    assert (found < 22).any()


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("pair.csv --stats ./pair.csv", "would replace the input"),
        ("pair.csv --stats link.csv", "would replace the input"),
        ("in/a1.png --screenshot in/../in/a1.png", "would replace the input"),
        ("in/a1.png --set mask=a2.png --screenshot in/a2.png", "would replace the input"),
        ("in/a1.png --set play=true --screenshot in/a2.png", "would replace the input"),
        ("in/a1.png --set frame=1 --screenshot in/a2.png", "would replace the input"),
        ("in --screenshot in/a2.png", "would replace the input"),
        ("pair.nhdr --stats pair.csv", "would replace the input"),
        ("pair.csv --save link.csv", "would replace the input"),
        ("in/a1.png --save in/a1.png", "would replace the input"),
        ("in/a1.png --set mask=a2.png --save in/a2.png", "would replace the input"),
        ("pair.csv --stats out.csv --save in/../out.csv", "name the same file"),
        ("pair.csv --stats dangling.csv --save out.csv", "name the same file"),
        ("in/a1.png --screenshot out.png --save ./out.png", "name the same file"),
        ("in/a1.png --screenshot out-00002.png --record out.png", "name the same file"),
        ("in/a1.png --record out.png --save out.png --save-every 1", "name the same file"),
        ("pair.csv --stats out-00003.csv --save out.csv --save-every 1", "name the same file"),
        ("pair.csv --save old.csv --save-every 1", "old-00002.csv belongs to an earlier run"),
        ("pair.csv --record old.png", "old-00002.png belongs to an earlier take"),
    ],
)
def test_no_output_replaces_an_input_or_another_output(sandbox, words, cause):
    folder = sandbox.folder
    (folder / "in").mkdir()
    for name in ("in/a1.png", "in/a2.png", "old-00002.png"):
        Image.new("L", (8, 8), 7).save(folder / name)
    for name in ("pair.csv", "old-00002.csv"):
        (folder / name).write_text(PAIR)
    (folder / "pair.nhdr").write_text(
        "NRRD0004\ntype: float\ndimension: 2\nsizes: 7 2\nencoding: ascii\ndata file: pair.csv\n"
    )
    (folder / "link.csv").symlink_to("pair.csv")
    (folder / "dangling.csv").symlink_to("out.csv")
    before = contents_of(folder)
    process = sandbox.app("render", *words.split(), *SMALL, "--frames", 3)
    assert cause in process.communicate(timeout=60)[1]
    assert process.returncode == 2
    assert contents_of(folder) == before


def test_a_saved_state_may_be_brought_up_to_date(sandbox):
    (sandbox.folder / "pair.csv").write_text(PAIR)
    sandbox.ask("render", "pair.csv", *SMALL, "--steps", 0, "--save", "pair.wgs")
    later = sandbox.ask("render", "pair.wgs", *SMALL, "--steps", 5, "--save", "pair.wgs", "--save", "pair.wgs")
    assert sandbox.ask("render", "pair.wgs", *SMALL, "--steps", 0)["stats"]["time"] == later["stats"]["time"] > 0


@pytest.mark.parametrize(("options", "last"), [((), "run.npy"), (("--save-every", 1), "run-00003.npy")])
def test_one_failed_save_loses_no_other_result(sandbox, options, last):
    (sandbox.folder / "far.csv").write_text("mass,x,y,vx,vy\n1,1e50,0,0,0\n1,-1e50,0,0,0\n")
    outputs = ("--save", "run.tipsy", "--save", "run.npy", "--stats", "run.csv", "--screenshot", "run.png")
    process = sandbox.app("render", "far.csv", *SMALL, "--steps", 3, "--json", *outputs, *options)
    output, errors = process.communicate(timeout=60)
    assert process.returncode == 1
    assert errors.count("Tipsy's floats cannot hold") == 1
    assert json.loads(output)["steps"] == 3
    assert np.load(sandbox.folder / last).shape == (2, 7)
    assert rows_of(sandbox.folder / "run.csv")[-1]["step"] == "3"
    assert Image.open(sandbox.folder / "run.png").size == (96, 64)
    assert not list(sandbox.folder.glob("*.tipsy*"))


@pytest.mark.parametrize("name", ["run.wgs", "run.npy"])
def test_an_interrupted_run_saves_its_state_under_another_name(sandbox, name):
    (sandbox.folder / "pair.csv").write_text(PAIR)
    process = sandbox.app("render", "pair.csv", *SMALL, "--steps", 10**9, "--save", name, "--stats", "run.csv")
    eventually(lambda: any(part.stat().st_size for part in sandbox.folder.glob("run.csv*")))
    process.terminate()
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    (saved,) = sandbox.folder.glob("run-interrupted-*.wgs")
    assert str(saved) in errors
    assert not (sandbox.folder / name).exists()
    last = rows_of(sandbox.folder / "run.csv")[-1]
    assert sandbox.ask("render", saved, *SMALL, "--steps", 0)["stats"]["time"] == float(last["time"]) > 0


def test_a_failed_recording_loses_no_save(sandbox):
    (sandbox.folder / "ffmpeg").symlink_to("/bin/false")
    (sandbox.folder / "pair.csv").write_text(PAIR)
    words = ("render", "pair.csv", *SMALL, "--frames", 9, "--record", "run.mp4", "--save", "run.npy")
    process = sandbox.spawn(BUILD / "warpglass", *words, PATH=str(sandbox.folder))
    assert "not written: run.mp4" in process.communicate(timeout=60)[1]
    assert np.load(sandbox.folder / "run.npy").shape == (2, 7)


def test_a_saved_state_names_no_folder(sandbox):
    (sandbox.folder / "private").mkdir()
    for name in ("image.png", "labels.png"):
        Image.new("L", (8, 8), 7).save(sandbox.folder / "private" / name)
    mask = f"mask={sandbox.folder}/private/labels.png"
    first = sandbox.ask("render", "private/image.png", *SMALL, "--set", mask, "--save", "state.wgs")
    saved = (sandbox.folder / "state.wgs").read_bytes()
    assert b"mask=labels.png" in saved
    assert b"private" not in saved
    assert sandbox.ask("render", "state.wgs", *SMALL)["output_hash"] == first["output_hash"]
