"""What watching costs a PyTorch program, timed by the program itself. It needs a GPU, and torchvision for `resnet`."""

import argparse
import contextlib
import functools
import importlib.util
import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

import warpglass as wg

Arrays = dict[str, torch.Tensor]


def show_all(arrays: Arrays) -> None:
    for name, array in arrays.items():
        wg.show(array, name)


@dataclass
class Program:
    compute: Callable[[], object]
    arrays: Arrays  # Each step may put new ones in.
    batch: int = 4  # The host stays two batches of this many steps ahead of the GPU, at most.
    settling_seconds: float = 1.5  # of a round before it is timed, and of the timed part
    show: Callable[[Arrays], None] = show_all

    def steps_per_second(self, seconds: float, shows: bool = True) -> float:
        torch.cuda.synchronize()
        start, steps, queued = time.perf_counter(), 0, []
        while time.perf_counter() - start < seconds:
            for _ in range(self.batch):
                self.compute()
                if shows:
                    self.show(self.arrays)
            steps += self.batch
            queued.append(torch.cuda.current_stream().record_event())
            if len(queued) > 2:
                queued.pop(0).synchronize()
        torch.cuda.synchronize()
        return steps / (time.perf_counter() - start)


def full_card(count: int, *shape: int) -> Program:
    arrays, ballast = torch.rand(count, *shape, device="cuda"), torch.rand(1 << 27, device="cuda")
    named = {f"array {index}": array for index, array in enumerate(arrays)}
    return Program(lambda: (ballast.mul_(1), arrays.add_(0.001).frac_()), named)


def resnet(reads_loss: bool = False) -> Program:
    import torchvision

    model = torchvision.models.resnet18().cuda()
    optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
    images, labels = torch.rand(64, 3, 224, 224, device="cuda"), torch.randint(1000, (64,), device="cuda")
    seen = {"input": images[0]}
    for name in ("conv1", "layer1", "layer2", "layer3", "layer4"):
        getattr(model, name).register_forward_hook(lambda _, __, out, name=name: seen.update({name: out[0, 0]}))
    seen["weights"] = model.fc.weight

    def compute() -> None:
        seen["loss"] = loss = torch.nn.functional.cross_entropy(model(images), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        if reads_loss:
            loss.item()

    return Program(compute, seen, batch=1)


def diffusion() -> Program:
    """Its steps are bound by launches, so it loses whatever a call takes on the host."""
    state = {"field": torch.rand(512, 512, device="cuda")}

    def compute() -> None:
        u = state["field"]
        u = u + 0.2 * (u.roll(1, 0) + u.roll(-1, 0) + u.roll(1, 1) + u.roll(-1, 1) - 4 * u)
        state.update(field=u, mean=u.mean())

    return Program(compute, state, 64, 0.6)


PROGRAMS: dict[str, Callable[[], Program]] = {
    "field": lambda: full_card(1, 2160, 3840),
    "points": lambda: full_card(1, 10_000_000, 3),
    "resnet": resnet,
    "resnet-waiting": lambda: resnet(reads_loss=True),
    "fields-16": lambda: full_card(16, 256, 256),
    "fields-64": lambda: full_card(64, 256, 256),
    "diffusion": diffusion,
}


def speed_kept(
    program: Program, rounds: int, count_pictures: Callable[[], int] = lambda: 0
) -> tuple[str, float, list[wg.Figures]]:
    """Also returns the pictures a second, and each round's figures.

    Each round is set against the time without calls on both sides of it, so that a drift of the machine cancels.
    """

    def alone() -> float:
        wg.clear()
        program.steps_per_second(0.2, shows=False)
        return program.steps_per_second(0.5, shows=False)

    program.steps_per_second(0.5)
    rates, kept, picture_rates, figures = [alone()], [], [], []
    for _ in range(rounds):
        program.steps_per_second(program.settling_seconds)
        pictures, start = count_pictures(), time.perf_counter()
        rate = program.steps_per_second(program.settling_seconds)
        picture_rates.append((count_pictures() - pictures) / (time.perf_counter() - start))
        figures.append(wg.figures())
        rates.append(alone())
        kept.append(rate / statistics.mean(rates[-2:]))
    step = f"{1000 / statistics.median(rates):.3f} ms a step"
    speed = f"{step}, keeps {statistics.median(kept):.1%} ({min(kept):.1%} to {max(kept):.1%})"
    return speed, statistics.median(picture_rates), figures


def use_up_allowance(programs: dict[str, Program]) -> None:
    next(iter(programs.values())).steps_per_second(4)
    wg.clear()


@contextlib.contextmanager
def attached(viewer: str, program: Program) -> Iterator[Callable[[], int]]:
    """Runs a viewer, and yields a function that counts the pictures which have reached the browser's stand-in."""
    with contextlib.ExitStack() as stack:

        def run(*words: object, **pipes: Any) -> subprocess.Popen[str]:
            process = stack.enter_context(subprocess.Popen([sys.executable, *map(str, words)], text=True, **pipes))
            stack.callback(process.terminate)
            return process

        pictures = stack.enter_context(tempfile.TemporaryFile())
        if viewer == "window":
            app = run("-m", "warpglass", "attach", os.getpid())
        else:
            app = run("-m", "warpglass", "serve", "--attach", os.getpid(), "--json", stdout=subprocess.PIPE)
            page = run(Path(__file__).with_name("page_client.py"), stdin=subprocess.PIPE, stdout=pictures)
            assert app.stdout is not None
            print(json.loads(app.stdout.readline())["url"], file=page.stdin, flush=True)
        program.steps_per_second(0.5)  # By then the figures are no longer those of an earlier viewer.
        while wg.figures().frames_per_second == 0:
            if app.poll() is not None:
                sys.exit(f"the {viewer} did not start")
            program.steps_per_second(0.5)
        wg.clear()
        yield lambda: os.fstat(pictures.fileno()).st_size


def print_tensorboard(program: Program, rounds: int, most_per_second: float) -> None:
    """Logs the program's arrays in place of showing them. No TensorBoard server runs, and nothing is drawn."""
    from torch.utils.tensorboard import SummaryWriter

    times = [0.0]

    def log(arrays: Arrays) -> None:
        if (now := time.perf_counter()) - times[-1] < 1 / most_per_second:
            return
        times.append(now)
        for name, array in arrays.items():
            if array.ndim == 0:
                writer.add_scalar(name, array.item(), len(times))
            else:
                writer.add_image(name, array.detach(), len(times), dataformats="CHW"[-array.ndim :])

    with tempfile.TemporaryDirectory() as folder, SummaryWriter(folder) as writer:
        speed, rate, _ = speed_kept(replace(program, show=log), rounds, lambda: len(times))
    pace = "at every step" if most_per_second == math.inf else f"at most {most_per_second:g} times a second"
    print(f"resnet, TensorBoard {pace}: {speed}, logged {rate:.1f} times a second")


def microseconds_of(call: Callable[[], object]) -> float:
    """The median of short bursts, since a long one would wait for room in the GPU's queue."""
    bursts = []
    for _ in range(100):
        torch.cuda.synchronize()
        time.sleep(0.002)
        start = time.perf_counter()
        for _ in range(100):
            call()
        bursts.append(1e4 * (time.perf_counter() - start))
    wg.clear()
    return statistics.median(bursts)


def print_calls(viewer: str) -> None:
    arrays = {"GPU number": torch.ones((), device="cuda"), "float": 1.0, "field": torch.ones(2160, 3840, device="cuda")}
    times = {name: microseconds_of(functools.partial(wg.show, array, "call")) for name, array in arrays.items()}
    pinned, number = torch.ones((), pin_memory=True), arrays["GPU number"]
    times["PyTorch's own copy of a number"] = microseconds_of(lambda: pinned.copy_(number, non_blocking=True))
    print(f"{viewer}:", ", ".join(f"{name} {each:.2f} us" for name, each in times.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", choices=PROGRAMS)
    parser.add_argument("--viewer", nargs="+", choices=["window", "browser"], default=["window"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, help="Of the timed part of each round.")
    parser.add_argument("--tensorboard", action="store_true", help="Also measures resnet with TensorBoard's writer.")
    parser.add_argument("--unwatched", action="store_true", help="Also measures each program with no viewer.")
    parser.add_argument("--fps", type=float, help="Also measures this fixed rate.")
    options = parser.parse_args()
    programs = {name: PROGRAMS[name]() for name in options.programs}
    for program in programs.values():
        program.settling_seconds = options.seconds or program.settling_seconds
    wg.start("off")
    print_calls("off")
    if options.tensorboard and importlib.util.find_spec("tensorboard") is None:
        print("TensorBoard is not installed, so it is not measured")
    elif options.tensorboard:
        for most_per_second in (math.inf, 20):
            print_tensorboard(programs.get("resnet") or resnet(), options.rounds, most_per_second)

    wg.start("none")
    print_calls("none")
    if options.unwatched:
        use_up_allowance(programs)
        for name, program in programs.items():
            print(f"{name}, with no viewer: {speed_kept(program, options.rounds)[0]}")

    for fps, viewer in itertools.product(dict.fromkeys([None, options.fps]), options.viewer):
        wg.start("none", fps=fps)
        with attached(viewer, next(iter(programs.values()))) as count_pictures:
            if fps is None:
                print_calls(viewer)
            use_up_allowance(programs)
            for name, program in programs.items():
                speed, picture_rate, figures = speed_kept(program, options.rounds, count_pictures)
                print(
                    f"{name}, {viewer}, {'default pace' if fps is None else f'asked for {fps:g} FPS'}: {speed},",
                    f"the panel's cost is {statistics.median(each.cost for each in figures):.1%},",
                    f"{statistics.median(each.frames_per_second for each in figures):.1f} FPS,",
                    f"{1000 * statistics.median(each.latency for each in figures):.0f} ms from call to pixels"
                    + (f", {picture_rate:.1f} pictures a second received" if viewer == "browser" else ""),
                    flush=True,
                )


if __name__ == "__main__":
    main()
