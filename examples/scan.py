"""A camera circles a terrain and samples it. The cloud, a surface fitted to it and the cameras share a world."""

import argparse

import numpy as np
from numpy.typing import NDArray

import warpglass as wg

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--screenshot", metavar="F.png", help="save the last picture and end")
options = parser.parse_args()

Floats = NDArray[np.float64]
random = np.random.default_rng(1)
cells, views = 40, 120


def height(x: Floats, y: Floats) -> Floats:
    return np.asarray(1.6 * np.exp(-(x**2 + y**2) / 2) + 0.3 * np.sin(1.7 * x + 1) * np.cos(1.3 * y))


def frustum(eye: Floats) -> Floats:
    """Its tip and four corners. It looks at the origin."""
    forward = -eye / np.linalg.norm(eye)
    right = np.cross(forward, (0, 0, 1))
    right /= np.linalg.norm(right)
    corners = [
        forward + 0.6 * u * right + 0.4 * v * np.cross(right, forward) for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]
    return np.asarray(eye + 0.55 * np.array([np.zeros(3), *corners]))


edges = np.array([(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (2, 3), (3, 4), (4, 1)])
grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, cells)] * 2), -1).reshape(-1, 2)
first_corners = np.arange(cells * cells).reshape(cells, cells)[:-1, :-1].reshape(-1, 1)
quads = first_corners + np.array([0, 1, cells + 1, cells])
angles = np.linspace(0, 5.6, views)
path = np.stack([4.4 * np.cos(angles), 4.4 * np.sin(angles), 2.2 + 0.15 * angles + 0.3 * np.sin(3 * angles)], -1)
cloud = np.empty((0, 3))

for view in range(views):
    ground = 0.4 * path[view, :2] + 0.7 * random.normal(size=(70, 2))
    ground = ground[np.abs(ground).max(1) < 3]
    cloud = np.vstack([cloud, np.column_stack([ground, height(*ground.T) + 0.04 * random.normal(size=len(ground))])])
    nearness = np.exp(-((grid[:, None] - cloud[None, ::4, :2]) ** 2).sum(-1) / 0.08) + 1e-30
    fitted = nearness @ cloud[::4, 2] / nearness.sum(1)
    frusta = np.concatenate([frustum(eye) for eye in path[: view + 1 : 10]])
    segments = np.concatenate([edges + first for first in range(0, len(frusta), 5)])

    is_last = view == views - 1
    errors = np.abs(fitted - height(*grid.T))
    wg.mesh(np.column_stack([grid, fitted]), quads, "surface", values=errors, group="scan", always=is_last,
            cmap="coolwarm", vmin=0, vmax=0.3,
            label="error (m)", wireframe=True, camera=(25, 28, 15, 0, 0, 1.1))  # fmt: skip
    wg.points(cloud, "samples", group="scan", always=is_last, label="height (m)", size=0.4)
    wg.lines(path[: view + 1], "path", group="scan", always=is_last, color="orange")
    wg.lines(frusta, "cameras", segments=segments, group="scan", always=is_last, color="white", lw=0.8)
    wg.boxes([[-1, -1, 0.6, 1, 1, 2]], "found", labels=["peak"], group="scan", always=is_last)

if options.screenshot:
    wg.screenshot(options.screenshot, (1280, 720))
else:
    wg.wait()
