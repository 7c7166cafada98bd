"""A small network learns to find shapes. Its batch is a grid, with the truth and its guesses on top."""

import argparse

import torch
from torch import nn

import warpglass as wg

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=2000)
parser.add_argument("--screenshot", metavar="F.png", help="save the last picture and end")
options = parser.parse_args()

device = "cuda" if torch.cuda.is_available() else "cpu"
side = 96 if device == "cuda" else 40
classes = ["background", "disc", "square", "ring"]
y, x = torch.meshgrid(*[torch.linspace(-1, 1, side, device=device)] * 2, indexing="ij")


def make_batch(count: int = 12) -> tuple[torch.Tensor, torch.Tensor]:
    def uniform(low: float, high: float, *shape: int) -> torch.Tensor:
        return low + (high - low) * torch.rand(count, *shape, 1, 1, device=device)

    pictures = uniform(0.05, 0.3, 3) + 0.1 * (uniform(-1, 1, 3) * x + uniform(-1, 1, 3) * y)
    labels = torch.zeros(count, side, side, dtype=torch.long, device=device)
    for label in (1, 2, 3):
        u, v, size = x - uniform(-0.65, 0.65), y - uniform(-0.65, 0.65), uniform(0.22, 0.36)
        distance = torch.maximum(u.abs(), v.abs()) if label == 2 else u.hypot(v)
        inside = (distance < size) & (distance > (0.6 * size if label == 3 else -1))
        pictures = torch.where(inside[:, None], uniform(0.4, 0.9, 3), pictures)
        labels[inside] = label
    return (pictures + 0.04 * torch.randn_like(pictures)).clamp(0, 1), labels


def block(inputs: int, dilation: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, 24, 3, padding=dilation, dilation=dilation), nn.BatchNorm2d(24), nn.ReLU())


dilations = (2, 4, 8, 16, 4, 1) if device == "cuda" else (2, 4, 6, 1)
first, last = block(3, 1), nn.Conv2d(24, len(classes), 1)
network = nn.Sequential(first, *(block(24, each) for each in dilations), last).to(device)
optimiser = torch.optim.Adam(network.parameters(), 5e-3)

for step in range(options.steps):
    wg.step(step)
    pictures, truth = make_batch()
    scores = network(pictures)
    loss = nn.functional.cross_entropy(scores, truth)
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()

    is_last = step == options.steps - 1
    wg.show(pictures, "truth", always=is_last)
    wg.show(truth, "true classes", group="truth", always=is_last, classes=classes, style="outlines")
    wg.show(pictures, "guess", always=is_last)
    wg.show(scores.argmax(1), "guessed classes", group="guess", always=is_last, classes=classes)
    wg.show(loss, "train", group="loss", log=True, smoothing=0.9, xlabel="step")
    with torch.no_grad():
        if step % 20 == 0 or is_last:
            network.eval()
            new_pictures, new_truth = make_batch()
            wg.show(nn.functional.cross_entropy(network(new_pictures), new_truth), "validation", group="loss")
            wg.show(first(pictures[:1]), "first features", kind="grid", always=is_last, cmap="magma")
            network.train()
    wg.show(scores.softmax(1).amax(1), "confidence", kind="histogram", always=is_last, log=True)
    wg.show(next(first.parameters()), "first filters", always=is_last)
    wg.sync()

if options.screenshot:
    wg.screenshot(options.screenshot, (1600, 900))
else:
    wg.wait()
