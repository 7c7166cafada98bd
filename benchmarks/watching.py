"""What watching costs a PyTorch program that keeps the GPU full, and shows an array at every step."""

import argparse
import statistics
import time
from collections.abc import Callable

import torch

import warpglass as wg

SHAPES = {"field": (2160, 3840), "points": (10_000_000, 3)}


def steps_per_second(step: Callable[[], object], seconds: float) -> float:
    """The host stays two batches ahead of the GPU, which so is never idle."""
    torch.cuda.synchronize()
    start, steps, queued = time.perf_counter(), 0, []
    while time.perf_counter() - start < seconds:
        for _ in range(4):
            step()
        steps += 4
        queued.append(torch.cuda.current_stream().record_event())
        if len(queued) > 2:
            queued.pop(0).synchronize()
    torch.cuda.synchronize()
    return steps / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=SHAPES)
    parser.add_argument("--viewer", choices=["window", "browser"], default="window")
    parser.add_argument("--seconds", type=float, default=4)
    options = parser.parse_args()
    array = torch.rand(SHAPES[options.case], device="cuda")
    ballast = torch.rand(1 << 27, device="cuda")

    def compute() -> None:
        ballast.mul_(1)
        array.add_(0.001).frac_()

    def compute_and_show() -> None:
        compute()
        wg.show(array, options.case)

    wg.start("none")
    steps_per_second(compute_and_show, 1)
    alone = steps_per_second(compute, options.seconds)
    calls, start = 1_000_000, time.perf_counter()
    for _ in range(calls):
        wg.show(array, options.case)
    microseconds = 1e6 * (time.perf_counter() - start) / calls
    print(
        f"unwatched: {1000 / alone:.3f} ms a step, {microseconds:.2f} us a call, {wg.figures().device_bytes} bytes held"
    )

    wg.start(options.viewer)
    while wg.figures().frames_per_second == 0:
        steps_per_second(compute_and_show, 0.5)
    for label, fps in (("default pace", None), ("60 FPS", 60)):
        wg.start(fps=fps)
        steps_per_second(compute_and_show, 2)
        rounds = [(steps_per_second(compute_and_show, options.seconds / 4), wg.figures()) for _ in range(4)]
        print(
            f"{label}: keeps {statistics.mean(rate for rate, _ in rounds) / alone:.1%} of its speed,",
            f"{statistics.mean(each.frames_per_second for _, each in rounds):.1f} FPS,",
            f"{1000 * statistics.mean(each.latency for _, each in rounds):.1f} ms from call to pixels,",
            f"estimated cost {rounds[-1][1].cost:.1%}",
        )


if __name__ == "__main__":
    main()
