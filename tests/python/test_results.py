"""What `render` writes during a run."""

import csv

import numpy as np
import pytest
from PIL import Image

SMALL = ("--size", "96x64", "--mode", "copy")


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
