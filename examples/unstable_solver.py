"""Two shear layers roll up, by the lattice Boltzmann method, with too little viscosity for the grid. It blows up.

The viewer goes to the step where that began. Walk back with the Left key, and point at a cell to see its history.
"""

import argparse
import itertools
import math

import torch

import warpglass as wg

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--save", metavar="F.wgs", help="save the run and end")
options = parser.parse_args()

torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
side, reynolds, speed = 256, 3e5, 0.1  # the last in cells a step
relaxation = 1 / (3 * speed * side / reynolds + 0.5)

moves = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
directions = torch.tensor(moves, dtype=torch.float32)
weights = (4 / 9 / 4 ** directions.abs().sum(1))[:, None, None]


def equilibrium(density: torch.Tensor, velocity: torch.Tensor) -> torch.Tensor:
    along = torch.einsum("ic,cyx->iyx", directions, velocity)
    return weights * density * (1 + 3 * along + 4.5 * along**2 - 1.5 * (velocity**2).sum(0))


y, x = torch.meshgrid(*[(torch.arange(side) + 0.5) / side] * 2, indexing="ij")
velocity = speed * torch.stack([torch.tanh(50 * (0.25 - (y - 0.5).abs())), 0.05 * torch.sin(2 * math.pi * (x + 0.25))])
populations = equilibrium(torch.ones(side, side), velocity)

for step in itertools.count():
    density = populations.sum(0)
    velocity = torch.einsum("ic,iyx->cyx", directions, populations) / density
    populations += relaxation * (equilibrium(density, velocity) - populations)
    populations = torch.stack([each.roll((dy, dx), (0, 1)) for each, (dx, dy) in zip(populations, moves, strict=True)])
    u, v = velocity * (side / speed / 2)
    vorticity = v.roll(-1, 1) - v.roll(1, 1) - u.roll(-1, 0) + u.roll(1, 0)
    speeds = (velocity**2).sum(0).sqrt() / speed

    wg.step(step)
    wg.show(vorticity, "vorticity", keep=100, origin="lower", cmap="coolwarm", vmin=-60, vmax=60)
    wg.show(speeds, "speed", keep=100, limit=2.5, origin="lower", cmap="magma", vmin=0, vmax=2.5)
    wg.show(speeds.max(), "greatest speed")
    wg.show((vorticity**2).mean(), "enstrophy")
    if wg.first_not_finite():
        break

if options.save:
    wg.save(options.save)
else:
    wg.wait()
