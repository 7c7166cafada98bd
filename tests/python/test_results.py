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
