"""What checking every step costs a PyTorch program that nobody watches, beside the other ways. It needs a GPU."""

import argparse
import contextlib
import statistics
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import torch
import torchvision

import warpglass as wg
from watching import Program

Way = Callable[[], AbstractContextManager[Program]]


def diffusion_ways() -> dict[str, Way]:
    state = {"field": torch.rand(2160, 3840, device="cuda")}

    def compute() -> None:
        u = state["field"]
        state["field"] = u + 0.2 * (u.roll(1, 0) + u.roll(-1, 0) + u.roll(1, 1) + u.roll(-1, 1) - 4 * u)

    def checked_by(check: Callable[[torch.Tensor], object]) -> Way:
        def show(arrays: dict[str, torch.Tensor]) -> None:
            check(arrays["field"])

        return lambda: contextlib.nullcontext(Program(compute, state, 16, show=show))

    return {
        "keep=32": checked_by(lambda u: wg.show(u, "field", keep=32)),
        "isfinite, read on the host": checked_by(lambda u: bool(torch.isfinite(u).all())),
    }


def resnet_ways(autocasts: bool) -> dict[str, Way]:
    model = torchvision.models.resnet18().cuda()
    optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
    images, labels = torch.rand(64, 3, 224, 224, device="cuda"), torch.randint(1000, (64,), device="cuda")

    def compute() -> None:
        with torch.autocast("cuda", torch.bfloat16, enabled=autocasts):
            loss = torch.nn.functional.cross_entropy(model(images), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

    def within(scope: Callable[[], AbstractContextManager[Any]]) -> Way:
        @contextlib.contextmanager
        def way() -> Iterator[Program]:
            with scope():
                yield Program(compute, {}, 1)

        return way

    return {
        "watch": within(lambda: wg.watch(model)),
        "detect_anomaly": within(lambda: torch.autograd.set_detect_anomaly(True)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1.5, help="Of the timed part of each round.")
    options = parser.parse_args()
    wg.start("none")
    programs = {"diffusion": diffusion_ways(), "resnet": resnet_ways(False), "resnet in bfloat16": resnet_ways(True)}
    for name, ways in programs.items():
        for way_name, way in ways.items():
            with way() as program:
                program.steps_per_second(options.seconds)
            alone = replace(program, show=lambda _: None)
            # Each round is set against the time alone on both sides of it, so that a drift of the machine cancels.
            rates, kept = [alone.steps_per_second(0.4)], []
            for _ in range(options.rounds):
                with way() as program:
                    program.steps_per_second(0.1)
                    rate = program.steps_per_second(options.seconds)
                rates.append(alone.steps_per_second(0.4))
                kept.append(rate / statistics.mean(rates[-2:]))
            speed = f"{statistics.median(kept):.1%} ({min(kept):.1%} to {max(kept):.1%})"
            print(f"{name}, {1000 / statistics.median(rates):.3f} ms a step, {way_name}: keeps {speed}", flush=True)


if __name__ == "__main__":
    main()
