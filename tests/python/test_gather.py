"""Several ranks must give the picture and the figures of one process."""

import shutil
import socket
import sys

import numpy as np
import pytest
from PIL import Image

from conftest import PRELUDE, needs

# Each engine defines rank, size and own(), which makes one of its arrays. Its group() has ranks 1 and 2.
JOB = """
random = np.random.default_rng(28)
field, volume = random.normal(size=(203, 301)).astype(np.float32), random.random((40, 33, 50))
points, small = random.normal(size=(5000, 3)), random.integers(9, size=(10, 12))
field[77, 200], field[5, 6], field[100, 100], field[101, 100] = 50, -40, np.nan, np.inf
def part(array, cuts, axis=0):
    start, end = ([0, *cuts, array.shape[axis]] if size > 1 else [0, array.shape[axis]])[rank : rank + 2]
    return own(array.take(range(start, end), axis)), [start * (each == axis) for each in range(array.ndim)]
shard, offset = part(field, [100, 100, 251], axis=1)
wg.gather(shard, "field", offset=offset, shape=field.shape, budget=20_000)
shard, offset = part(volume, [7, 8, 30], axis=1)
wg.gather(shard, "volume", offset=offset, budget=40_000, view="mip", detail=1)
wg.gather(part(points, [0, 1001, 4000])[0], "points", budget=10_000)
assert wg.gather(own(small), "replicated", shape=small.shape) == (rank == 0)
wg.gather(part(field, [1, 2, 99])[0], "histogram", kind="histogram", budget=20_000)
wg.gather(part(random.random((9, 3, 40, 40)), [2, 4, 6])[0], "batch", budget=30_000)
wg.gather(part(random.random((900, 6)), [2, 4, 6])[0], "curves", kind="plot", budget=2000)
wg.gather(part(-1j * volume[0], [2, 4, 6])[0], "phase", vector="phase", budget=2000)
wg.gather(own(small if rank == size - 1 else np.empty(0)), "gone", always=True)
wg.gather(own(small[:0]), "gone")
for step in range(12):
    u = np.full((8, 9), 1.0)
    u[6, 2], u[1, 1] = np.nan if step >= 6 else 0, np.nan if step >= 7 else 0
    wg.gather(part(u, [2, 4, 6])[0], "u", every=5, keep=2)
    assert (wg.first_not_finite(wait=True) is None) == (step < 10)
found = wg.first_not_finite()
assert (found.name, found.step, found.index, found.rank) == ("u", 6, (6, 2), size - 1), found
rank > 0 or (wg.remove("u/rank 0"), wg.save(f"{size}.wgs"))
wg.remove("u")
for _ in range(5):
    wg.gather(part(np.ones((8, 9)), [2, 4, 6])[0], "u", every=5, keep=2)
assert wg.first_not_finite(wait=True) is None
for cause, wrong in {
    f"of rank {size - 1}: its offset must have": {"offset": (0,) if rank == size - 1 else (0, 0)},
    f"of rank {size - 1}: every and budget": {"every": int(rank < size - 1)},
    "no parameter 'colourmap'": {"colourmap": "grey"},
    "extent must have 4": {"extent": (0, 1)},
    **({"and rank 1 (": {"budget": 100 + rank}} if size > 1 else {}),
}.items():
    try:
        wg.gather(own(small), "wrong", **wrong)
    except ValueError as error:
        assert cause in str(error), error
    else:
        sys.exit("no rank may go on")
assert size == 1 or not wg.gather(own(small), "of a group", ranks=group()) or rank == 1
"""
ALONE = "rank, size, own = 0, 1, np.asarray"
MPI = """
from mpi4py import MPI
rank, size, own = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size, np.asarray
group = lambda: MPI.COMM_WORLD.Split(0 if rank in (1, 2) else MPI.UNDEFINED)
"""
TORCH = """
import atexit, torch, torch.distributed as dist
dist.init_process_group("gloo")
atexit.register(dist.destroy_process_group)
rank, size = dist.get_rank(), dist.get_world_size()
group = lambda: dist.new_group([1, 2])
own = lambda array: torch.tensor(array, device="cuda" if torch.cuda.is_available() else "cpu")
"""
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader", "-n", "4", sys.executable]
TORCHRUN = [
    sys.executable,
    "-m",
    "torch.distributed.run",
    "--standalone",
    "--local-addr=127.0.0.1",
    "--nproc-per-node=4",
]


def run_ranks(sandbox, launcher, code):
    (sandbox.folder / "job.py").write_text(PRELUDE + code)
    return sandbox.finish(sandbox.spawn(*launcher, "job.py"))[1]


def result_of(sandbox, size):
    run = sandbox.ask("render", f"{size}.wgs", "--set", "step=last", "--screenshot", f"{size}.png", "--size", "600x400")
    return {each["name"]: each for each in run["arrays"]}, np.asarray(Image.open(sandbox.folder / f"{size}.png"))


@pytest.mark.parametrize(
    ("launcher", "engine"),
    [
        pytest.param(
            MPIRUN,
            MPI,
            id="mpi",
            marks=[needs("mpi4py"), pytest.mark.skipif(not shutil.which("mpirun"), reason="needs mpirun")],
        ),
        pytest.param(TORCHRUN, TORCH, id="gloo", marks=needs("torch")),
    ],
)
def test_four_ranks_give_the_picture_and_the_figures_of_one_process(sandbox, launcher, engine):
    run_ranks(sandbox, [sys.executable], ALONE + JOB)
    errors = run_ranks(sandbox, launcher, engine + JOB)
    (expected, expected_picture), (arrays, picture) = result_of(sandbox, 1), result_of(sandbox, 4)
    assert list(arrays) == [
        "field",
        "volume",
        "points",
        "replicated",
        "histogram",
        "batch",
        "curves",
        "phase",
        "gone",
        "u",
    ]
    assert (arrays["batch"]["shape"], arrays["phase"]["dtype"]) == ([9, 3, 10, 10], "complex128")
    assert arrays["gone"]["shape"] == [0, 12]
    for name, array in arrays.items():
        assert array == expected[name] | {
            key: pytest.approx(expected[name][key], rel=1e-12) for key in ["sum"] if key in array
        }
    assert np.argwhere(picture != expected_picture).tolist() == []
    assert "'u/rank 3' has a value that is not finite at step 6" in errors


def test_a_reduced_field_has_the_figures_and_the_extremes_of_the_whole(sandbox):
    sandbox.run(ALONE + JOB + "np.save('field.npy', field)")
    whole, field = np.load(sandbox.folder / "field.npy"), result_of(sandbox, 1)[0]["field"]
    assert (field["shape"], field["note"]) == ([51, 76], "reduced from (203, 301)")
    assert (field["min"], field["max"], field["not_finite"]) == (-40, 50, 2)
    assert field["sum"] == pytest.approx(whole[np.isfinite(whole)].sum(dtype=float))
    sandbox.ask("render", "1.wgs", "--set", "step=last", "--set", "enlarge=field", "--save", "small.npy")
    small = np.load(sandbox.folder / "small.npy")
    assert (small[19, 50], small[1, 1], np.argwhere(np.isnan(small)).tolist()) == (50, -40, [[25, 25]])


@needs("torch")
def test_a_dtensor_knows_its_place(sandbox):
    run_ranks(
        sandbox,
        TORCHRUN,
        TORCH
        + """
from torch.distributed.tensor import Replicate, Shard, distribute_tensor, init_device_mesh
whole, mesh = torch.arange(7.0 * 9).reshape(7, 9), init_device_mesh("cpu", (2, 2))
wg.gather(distribute_tensor(whole, mesh, [Shard(0), Shard(1)]), "both", borders=True)
wg.gather(distribute_tensor(whole, mesh, [Replicate(), Shard(1)]), "replicas")
assert rank > 0 or wg.save("4.wgs")
""",
    )
    arrays = result_of(sandbox, 4)[0]
    assert [(arrays[name]["shape"], arrays[name]["sum"]) for name in ("both", "replicas")] == [([7, 9], 1953)] * 2
    assert arrays["both/shards"]["shape"] == [4, 4]


@needs("jax")
def test_a_jax_array_knows_its_place_on_two_processes_of_two_devices(sandbox):
    code = """
import jax
from jax.sharding import NamedSharding, PartitionSpec
jax.distributed.initialize("127.0.0.1:" + sys.argv[1], 2, rank := int(sys.argv[2]))
whole = np.arange(64 * 80, dtype=np.float32).reshape(64, 80)
sharding = NamedSharding(jax.make_mesh((2, 2), ("y", "x")), PartitionSpec("y", "x"))
wg.gather(jax.make_array_from_callback(whole.shape, sharding, whole.__getitem__), "u", budget=2000)
assert rank > 0 or wg.save("2.wgs")
"""
    (sandbox.folder / "job.py").write_text(PRELUDE + code)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    on_cpu = {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "2"}
    for process in [sandbox.spawn(sys.executable, "job.py", port, rank, **on_cpu) for rank in range(2)]:
        sandbox.finish(process)
    array = result_of(sandbox, 2)[0]["u"]
    assert (array["shape"], array["max"], array["sum"]) == ([16, 20], 5119, 5119 * 2560)
