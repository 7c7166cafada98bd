"""Flow past a cylinder at a Reynolds number of 150, by the lattice Boltzmann method. It ends in a figure for print."""

import argparse

import torch

import warpglass as wg

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--time", type=float, default=70, help="in diameters travelled by the stream")
parser.add_argument("--figure", metavar="F.pdf", default="cylinder.pdf")
options = parser.parse_args()

device = "cuda" if torch.cuda.is_available() else "cpu"
diameter, speed = (40 if device == "cuda" else 16), 0.1  # in cells, and in cells a step
tank, extent = (-3, 16, -4, 4), (-2, 14, -3, 3)  # in diameters: all of it, and the part that is shown
relaxation = 1 / (3 * speed * diameter / 150 + 0.5)
y, x = torch.meshgrid(
    *[
        (torch.arange((high - low) * diameter, device=device) + 0.5) / diameter + low
        for low, high in (tank[2:], tank[:2])
    ],
    indexing="ij",
)
solid = x.hypot(y) < 0.5
shown = (..., slice(diameter, -diameter), slice(diameter, -2 * diameter))

moves = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
opposite = torch.tensor([moves.index((-dx, -dy)) for dx, dy in moves], device=device)
directions = torch.tensor(moves, dtype=torch.float32, device=device)
weights = torch.tensor([4 / 9] + [1 / 9] * 4 + [1 / 36] * 4, device=device)[:, None, None]


def equilibrium(density: torch.Tensor | float, velocity: torch.Tensor) -> torch.Tensor:
    along = 3 * torch.tensordot(directions, velocity, 1)
    return weights * density * (1 + along + along**2 / 2 - 1.5 * velocity.square().sum(0))


def advance(populations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    density = populations.sum(0)
    velocity = torch.tensordot(directions.T, populations, 1) / density
    collided = torch.where(solid, populations[opposite], populations.lerp(equilibrium(density, velocity), relaxation))
    collided = collided.lerp(free_stream, sponge)
    streamed = torch.stack([each.roll((dy, dx), (0, 1)) for each, (dx, dy) in zip(collided, moves, strict=True)])
    return streamed, velocity * ~solid / speed


# The edges return to the free stream, and a push behind the cylinder starts the shedding.
free_stream = equilibrium(1, torch.stack([speed + 0 * x, 0 * x]))
sponge = torch.stack([(-2.6 - x) / 0.4, (x - 15) / 4, (y.abs() - 3.7) / 3]).amax(0).clamp(0, 1)
populations = equilibrium(1, speed * torch.stack([1 + 0 * x, 0.5 * torch.exp(-((x - 1.5) ** 2) - y**2)]) * ~solid)
sources = torch.tensor([[-1.5, -0.25], [-1.5, 0.25]], device=device)
tracers = sources.repeat(1500, 1)
low_corner, sides = torch.tensor([[-3, -4], [19, 8]], device=device)

steps = int(options.time * diameter / speed)
for step in range(0, steps, 4):
    for _ in range(4):
        populations, velocity = advance(populations)
    places = (2 * (tracers - low_corner) / sides - 1)[None, None]
    carried = torch.nn.functional.grid_sample(velocity[None], places, align_corners=False)[0, :, 0].T
    tracers = tracers + carried * (4 * speed / diameter)
    if step % (diameter // 4) < 4:
        tracers = torch.cat([sources + 0.03 * torch.randn_like(sources), tracers[:-2]])
    vorticity = diameter * (torch.gradient(velocity[1], dim=1)[0] - torch.gradient(velocity[0], dim=0)[0])

    is_last = step + 4 >= steps
    wg.step(step)
    wg.show(vorticity[shown], "vorticity", group="wake", always=is_last, extent=extent, origin="lower",
            sampling="bicubic", cmap="RdBu_r", vmin=-3, vmax=3,
            xlabel="x / D", ylabel="y / D", label="ω D / U", title="")  # fmt: skip
    wg.show(velocity[shown], "velocity", group="wake", always=is_last, vector="streamlines", density=1.3, alpha=0.8)
    wg.points(tracers, "tracers", group="wake", always=is_last, color="#e09b12", size=1.2)
    wg.show(solid[shown], "cylinder", group="wake", always=is_last, color="#3a3f4b")
    wg.sync()

wg.screenshot(options.figure, (720, 300), name="wake", theme="light", scale=3)
