"""A small network learns the colour of each pixel from its position. Watch the picture sharpen as the loss falls."""

import argparse

import torch
from torch import nn

import warpglass as wg

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=20_000)
parser.add_argument("--screenshot", metavar="F.png", help="save the last picture and end")
options = parser.parse_args()

device = "cuda" if torch.cuda.is_available() else "cpu"
height, width = (384, 640) if device == "cuda" else (72, 120)
y, x = torch.meshgrid(torch.linspace(-0.96, 0.96, height), torch.linspace(-1.6, 1.6, width), indexing="ij")
positions = torch.stack([x, y], dim=-1).to(device)


def julia_set() -> torch.Tensor:
    z = torch.view_as_complex(positions)
    orbit = torch.zeros(height, width, device=device)
    for _ in range(80):
        orbit += torch.exp(-z.abs())
        z = torch.where(z.abs() < 100, z * z + complex(-0.8, 0.156), z)
    depth = orbit.log1p()[..., None] / orbit.log1p().max()
    return depth.sqrt() * (0.5 - 0.5 * torch.cos(5 * depth + torch.tensor([-0.4, 0.5, 1.4], device=device)))


target = julia_set()
# A network learns fine detail only from waves of many lengths, and not from the bare position.
phases = positions @ (torch.randn(2, 128, device=device) * torch.logspace(0, 1.8, 128, device=device))
features = torch.cat([phases.sin(), phases.cos()], dim=-1)
layers = [layer for _ in range(3) for layer in (nn.Linear(256, 256), nn.GELU())]
network = nn.Sequential(*layers, nn.Linear(256, 3), nn.Sigmoid()).to(device)
optimiser = torch.optim.Adam(network.parameters())

for step in range(options.steps):
    optimiser.param_groups[0]["lr"] = wg.slider("learning rate", 2e-3, 1e-5, 1e-1)
    guess = network(features)
    error = (guess - target).square().mean(dim=-1)
    loss = error.mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()

    is_last = step == options.steps - 1
    wg.show(target, "target", always=is_last, legend=False)
    wg.show(guess, "network", always=is_last, legend=False)
    wg.show(error.sqrt(), "error", always=is_last, cmap="magma")
    wg.show(loss, "loss", log=True)
    wg.sync()

if options.screenshot:
    wg.screenshot(options.screenshot)
else:
    wg.wait()
