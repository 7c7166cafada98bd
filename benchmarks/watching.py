"""What watching costs a PyTorch program, timed by the program itself. It needs a GPU, and torchvision for `resnet`."""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import torch

import warpglass as wg


@dataclass
class Program:
    compute: Callable[[], object]
    show: Callable[[], object]
    batch: int = 4  # The host stays two batches of this many steps ahead of the GPU, at most.
    settling_seconds: float = 1.5  # of a round before it is timed, and of the timed part

    def steps_per_second(self, seconds: float, shows: bool = True) -> float:
        torch.cuda.synchronize()
        start, steps, queued = time.perf_counter(), 0, []
        while time.perf_counter() - start < seconds:
            for _ in range(self.batch):
                self.compute()
                if shows:
                    self.show()
            steps += self.batch
            queued.append(torch.cuda.current_stream().record_event())
            if len(queued) > 2:
                queued.pop(0).synchronize()
        torch.cuda.synchronize()
        return steps / (time.perf_counter() - start)


def full_card(count: int, *shape: int) -> Program:
    arrays, ballast = torch.rand(count, *shape, device="cuda"), torch.rand(1 << 27, device="cuda")
    named = [(array, f"array {index}") for index, array in enumerate(arrays)]
    return Program(
        lambda: (ballast.mul_(1), arrays.add_(0.001).frac_()), lambda: [wg.show(array, name) for array, name in named]
    )


def resnet(reads_loss: bool = False) -> Program:
    import torchvision

    model = torchvision.models.resnet18().cuda()
    optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
    images, labels = torch.rand(64, 3, 224, 224, device="cuda"), torch.randint(1000, (64,), device="cuda")
    seen: dict[str, torch.Tensor] = {"input": images[0]}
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

    return Program(compute, lambda: [wg.show(array, name) for name, array in seen.items()], batch=1)


def diffusion() -> Program:
    """Its steps are bound by launches, so it loses whatever a call takes on the host."""
    state = [torch.rand(512, 512, device="cuda"), torch.zeros((), device="cuda")]

    def compute() -> None:
        u = state[0]
        u = u + 0.2 * (u.roll(1, 0) + u.roll(-1, 0) + u.roll(1, 1) + u.roll(-1, 1) - 4 * u)
        state[:] = u, u.mean()

    return Program(compute, lambda: (wg.show(state[0], "field"), wg.show(state[1], "mean")), 64, 0.6)


PROGRAMS: dict[str, Callable[[], Program]] = {
    "field": lambda: full_card(1, 2160, 3840),
    "points": lambda: full_card(1, 10_000_000, 3),
    "resnet": resnet,
    "resnet-waiting": lambda: resnet(reads_loss=True),
    "fields-16": lambda: full_card(16, 256, 256),
    "fields-64": lambda: full_card(64, 256, 256),
    "diffusion": diffusion,
}


def speed_kept(program: Program, rounds: int) -> tuple[str, list[wg.Figures]]:
    """Each round is set against the time without calls on both sides of it, so that a drift of the machine cancels."""

    def alone() -> float:
        wg.clear()
        program.steps_per_second(0.2, shows=False)
        return program.steps_per_second(0.5, shows=False)

    program.steps_per_second(4)  # This uses up the allowance.
    rates, kept, figures = [alone()], [], []
    for _ in range(rounds):
        program.steps_per_second(program.settling_seconds)
        rate = program.steps_per_second(program.settling_seconds)
        figures.append(wg.figures())
        rates.append(alone())
        kept.append(rate / statistics.mean(rates[-2:]))
    step = f"{1000 / statistics.median(rates):.3f} ms a step"
    return f"{step}, keeps {statistics.median(kept):.1%} ({min(kept):.1%} to {max(kept):.1%})", figures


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
    times = {name: microseconds_of(lambda array=array: wg.show(array, "call")) for name, array in arrays.items()}
    pinned, number = torch.ones((), pin_memory=True), arrays["GPU number"]
    times["PyTorch's own copy of a number"] = microseconds_of(lambda: pinned.copy_(number, non_blocking=True))
    print(f"{viewer}:", ", ".join(f"{name} {each:.2f} us" for name, each in times.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", choices=PROGRAMS)
    parser.add_argument("--viewer", choices=["window", "browser"], default="window")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--unwatched", action="store_true", help="Also measures each program with no viewer.")
    parser.add_argument("--fps", type=float, help="Also measures this fixed rate.")
    options = parser.parse_args()
    programs = {name: PROGRAMS[name]() for name in options.programs}
    wg.start("off")
    print_calls("off")

    wg.start("none")
    print_calls("none")
    for name, program in programs.items() if options.unwatched else ():
        print(f"{name}, with no viewer: {speed_kept(program, options.rounds)[0]}")

    wg.start(options.viewer)
    while wg.figures().frames_per_second == 0:
        next(iter(programs.values())).steps_per_second(0.5)
    wg.clear()
    print_calls(options.viewer)
    for fps in dict.fromkeys([None, options.fps]):
        for name, program in programs.items():
            wg.start(fps=fps)
            kept, figures = speed_kept(program, options.rounds)
            print(
                f"{name}, {'default pace' if fps is None else f'asked for {fps:g} FPS'}:",
                f"{kept},",
                f"the panel's cost is {statistics.median(each.cost for each in figures):.1%},",
                f"{statistics.median(each.frames_per_second for each in figures):.1f} FPS,",
                f"{1000 * statistics.median(each.latency for each in figures):.0f} ms from call to pixels",
            )


if __name__ == "__main__":
    main()
