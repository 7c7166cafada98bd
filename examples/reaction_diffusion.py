"""Gray-Scott reaction-diffusion in PyTorch. Move the sliders to go from coral to spots, worms and waves."""

import argparse

import torch

import warpglass as wg

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--frames", type=int, default=100_000)
parser.add_argument("--screenshot", metavar="F.png", help="save the last picture and end")
options = parser.parse_args()

device = "cuda" if torch.cuda.is_available() else "cpu"
side = 768 if device == "cuda" else 192
laplacian = torch.tensor([[0.05, 0.2, 0.05], [0.2, -1.0, 0.2], [0.05, 0.2, 0.05]], device=device)[None, None]


def seeded() -> tuple[torch.Tensor, torch.Tensor]:
    spots = (torch.rand(side // 8, side // 8, device=device) < 0.01).float()
    v = spots.repeat_interleave(8, 0).repeat_interleave(8, 1) * torch.rand(side, side, device=device)
    return 1 - v, v


def diffusion(field: torch.Tensor) -> torch.Tensor:
    wrapped = torch.nn.functional.pad(field[None, None], (1, 1, 1, 1), mode="circular")
    return torch.nn.functional.conv2d(wrapped, laplacian)[0, 0]


u, v = seeded()
for frame in range(options.frames):
    feed = wg.slider("feed", 0.0545, 0.01, 0.08)
    kill = wg.slider("kill", 0.062, 0.04, 0.07)
    if wg.button("Seed again"):
        u, v = seeded()
    for _ in range(20):
        reaction = u * v * v
        # Faster diffusion would make this explicit step unstable where v is high.
        u = u + 0.6 * diffusion(u) - reaction + feed * (1 - u)
        v = v + 0.3 * diffusion(v) + reaction - (feed + kill) * v
    wg.show(v, "concentration", always=frame == options.frames - 1, cmap="magma")
    wg.show(v.mean(), "mean")
    wg.sync()

if options.screenshot:
    wg.screenshot(options.screenshot)
else:
    wg.wait()
