"""A progressive path tracer whose camera is the viewer's mouse. Drag to orbit; a click changes a material."""

import argparse
import itertools

import torch
from torch import Tensor
from torch.nn.functional import normalize

import warpglass as wg

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--samples", type=int, help="end after this many for each pixel")
parser.add_argument("--screenshot", metavar="F.png", help="save the last picture")
options = parser.parse_args()

torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
most_rows = 720 if torch.cuda.is_available() else 135

# The first ball is the floor, and the last is a lamp.
centres = torch.tensor([[0, 0, -300], [0, 0, 1], [-2.1, 0.6, 0.8], [1.9, -0.2, 0.7], [0.4, -1.8, 0.45], [-6, -5, 11]])
radii = torch.tensor([300, 1, 0.8, 0.7, 0.45, 3.5])
colours = torch.tensor(
    [[0.6, 0.6, 0.6], [0.9, 0.9, 0.9], [0.8, 0.15, 0.1], [0.95, 0.7, 0.25], [0.1, 0.35, 0.8], [0, 0, 0]]
)
emission = torch.tensor([0, 0, 0, 0, 0, 9.0])
is_mirror = torch.tensor([False, True, False, True, False, False])


def camera_rays(camera: wg.Camera, width: int, height: int) -> tuple[Tensor, Tensor]:
    """One through a random place in each pixel."""
    pixels = torch.stack(torch.meshgrid(torch.arange(width), torch.arange(height), indexing="xy"), -1)
    from_middle = (pixels + torch.rand(height, width, 2) - torch.tensor([width, height]) / 2) * torch.tensor([1, -1])
    focal_length = height / 2 / torch.tensor(camera.fov / 2).deg2rad().tan()
    in_view = torch.cat([from_middle / focal_length, -torch.ones(height, width, 1)], -1)
    world_from_view = torch.tensor(camera.world_from_view)
    return world_from_view[:3, 3].expand(height, width, 3), normalize(in_view @ world_from_view[:3, :3].T, dim=-1)


def nearest_hit(origins: Tensor, directions: Tensor) -> tuple[Tensor, Tensor]:
    """The distance, which is infinite for a miss, and the ball."""
    to_centres = centres - origins[..., None, :]
    along = (to_centres * directions[..., None, :]).sum(-1)
    distances = along - (along**2 - to_centres.square().sum(-1) + radii**2).sqrt()
    distance, ball = torch.where(distances > 0.01, distances, torch.inf).min(-1)
    return distance, ball


def trace(origins: Tensor, directions: Tensor) -> Tensor:
    light, throughput = torch.zeros_like(directions), torch.ones_like(directions)
    for _ in range(5):
        distance, ball = nearest_hit(origins, directions)
        hits = distance.isfinite()[..., None]
        sky = torch.tensor([0.5, 0.5, 0.5]).lerp(
            torch.tensor([0.15, 0.28, 0.55]), directions[..., 2:].clamp(0, 1).sqrt()
        )
        light += throughput * torch.where(hits, emission[ball, None], sky)
        origins = origins + directions * distance.nan_to_num(posinf=0)[..., None]
        normals = normalize(origins - centres[ball], dim=-1)
        is_dark_square = ((origins[..., :2].floor().sum(-1) % 2 == 0) & (ball == 0))[..., None]
        throughput = throughput * colours[ball] * hits * (1 - 0.45 * is_dark_square)
        mirrored = directions - 2 * normals * (directions * normals).sum(-1, keepdim=True)
        scattered = normalize(normals + normalize(torch.randn_like(normals), dim=-1), dim=-1)
        directions = torch.where(is_mirror[ball, None], mirrored, scattered)
    return light


total, samples = torch.zeros(1, 1, 3), 0
for frame in itertools.count(1):
    camera = wg.camera("render", position=(1.5, -8, 2.8), target=(0, 0, 0.7), fov=30)
    height = min(camera.size[1], most_rows)
    width = max(camera.size[0] * height // camera.size[1], 8)
    origins, directions = camera_rays(camera, width, height)
    click = wg.click("render")
    if click and click.index and click.index[0] < height and click.index[1] < width:
        distance, ball = nearest_hit(origins[click.index], directions[click.index])
        is_mirror[ball] ^= distance.isfinite()
    if camera.moved or click or total.shape != directions.shape:
        total, samples = torch.zeros_like(directions), 0

    total += trace(origins, directions)
    samples += 1
    is_last = frame == options.samples
    wg.show(
        (total / samples).clamp(0, 1) ** (1 / 2.2),
        "render",
        kind="image",
        always=is_last,
        legend=False,
        sampling="bilinear",
    )
    wg.sync()
    if is_last:
        break

if options.screenshot:
    wg.screenshot(options.screenshot, (1280, 720))
