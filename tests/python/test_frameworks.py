"""Frameworks as people run them. Each test uses the GPU where there is one."""

import pytest

from conftest import needs, needs_gpu_and

TORCH = "import torch\ntorch.set_default_device('cuda' if torch.cuda.is_available() else 'cpu')\n"
HOLD = """
import cupy
kernel = cupy.RawKernel('extern "C" __global__ void hold(int n) { while (n-- > 0) __nanosleep(1000000); }', "hold")
hold = lambda milliseconds: kernel((1,), (1,), (np.int32(milliseconds),))
hold(0)
"""


def sums(arrays):
    return {name: each["sum"] for name, each in arrays.items()}


@needs("torch")
def test_a_hook_shows_what_it_saw_and_freed_storage_costs_one_line(sandbox):
    arrays, errors = sandbox.arrays_after(
        TORCH
        + """
network = torch.nn.Sequential(torch.nn.Identity(), torch.nn.ReLU(inplace=True))
network[0].register_forward_hook(lambda _module, _inputs, output: wg.show(output, "hooked") and None)
flat = torch.ones(100, 10)
rows = flat[10:20]
for _ in range(50):
    network(-torch.ones(5, 6))
    wg.show(rows, "rows", vmax=flat.max())
    wg.show(flat.sum(), "sum")
    wg.show(flat[3, 3], "element")
element = flat[3, 3]
flat.untyped_storage().resize_(0)
assert not wg.show(element, "element")
assert not wg.show(rows, "rows") and not wg.show(rows, "rows")
"""
    )
    assert sums(arrays) == {"hooked": -30, "rows": 100, "sum": 50_000, "element": 50}
    assert (arrays["rows"]["step"], arrays["rows"]["later_step"]) == (49, 51)
    assert errors.count("\n") == errors.count("its storage has been freed") == 1


@needs("torch")
def test_grad_and_vmap_show_the_real_tensor_with_batches_in_front(sandbox):
    arrays, _ = sandbox.arrays_after(
        TORCH
        + """
def loss(x, name):
    wg.show(x * 2, name)
    return x.sum()
torch.func.grad(loss)(torch.ones(5, 6), "grad")
inner = torch.func.vmap(torch.func.grad(loss), in_dims=(2, None))
torch.func.vmap(inner, in_dims=(1, None))(torch.ones(5, 8, 6, 7), "vmap")
torch.func.functionalize(loss)(torch.ones(5, 6), "functional")
"""
    )
    assert sums(arrays) == {"grad": 60, "vmap": 3360, "functional": 60}
    assert arrays["vmap"]["shape"] == [8, 7, 5, 6]


@needs("torch")
@pytest.mark.parametrize("before", ["", "wg.show(1.0, 'number')"])
def test_a_call_is_one_graph_break(sandbox, before):
    _, errors = sandbox.run(f"""{before}
{TORCH}
@torch.compile(backend="eager")
def advance(u):
    u = u.sin()
    wg.show(u, "u", cmap="magma")
    u = u.cos()
    wg.show(u.mean(), "mean")
    return u.tan() * wg.slider("rate", 0.5, 0, 1)
for _ in range(20):
    advance(torch.ones(5, 6))
counters = torch._dynamo.utils.counters
assert sum(counters["graph_break"].values()) <= 3 and counters["frames"]["total"] <= 4, counters
""")
    assert "Dynamo" not in errors


@needs("torch")
def test_a_sharded_tensor_shows_its_local_shard_and_says_so(sandbox):
    arrays, errors = sandbox.arrays_after(
        TORCH
        + """
from torch.distributed.fsdp import fully_shard
from torch.distributed.tensor import Replicate, distribute_tensor
from torch.testing._internal.distributed.fake_pg import FakeStore
torch.distributed.init_process_group("fake", store=FakeStore(), rank=0, world_size=2)
mesh = torch.distributed.init_device_mesh(torch.get_default_device().type, (2,))
wg.show(distribute_tensor(torch.ones(9, 5, 6), mesh, [Replicate()], src_data_rank=None)[3], "row")
wg.show(fully_shard(torch.nn.Linear(20, 16), mesh=mesh).weight, "weight")
fake = torch._subclasses.FakeTensorMode().from_tensor(torch.eye(5))
for wrong in (torch.eye(5).to_sparse(), torch.empty(5, 5, device="meta"), fake):
    try:
        wg.show(wrong)
    except TypeError as error:
        assert str(error).startswith("cannot show 'array'")
"""
    )
    assert list(arrays) == ["row", "weight"]
    assert arrays["row"]["sum"] == 30 and "note" not in arrays["row"]
    assert (arrays["weight"]["shape"], arrays["weight"]["note"]) == ([8, 20], "the local shard of (16, 20)")
    assert "'weight' shows the local shard" in errors


@needs("jax")
def test_jax_on_a_mesh_and_with_donation(sandbox):
    arrays, _ = sandbox.arrays_after("""
        import jax
        jax.config.update("jax_num_cpu_devices", 4)
        from jax.sharding import NamedSharding, PartitionSpec
        advance = jax.jit(lambda u: u + 1, donate_argnums=0)
        u = jax.numpy.zeros((50, 60))
        for _ in range(100):
            wg.show(u, "donated", always=True)
            last, u = u, advance(u)
            assert last.is_deleted()
        assert not wg.show(last, "donated")
        jax.jit(lambda x: wg.show(u, "inside jit") * x)(1.0)
        for name, devices in (("mesh", jax.devices("cpu")), ("own mesh", jax.devices()[:1])):
            mesh = jax.make_mesh((len(devices),), ("x",), devices=devices)
            with jax.set_mesh(mesh):
                for suffix, axes in ((" sharded", ("x",)), (" replicated", ())):
                    wg.show(jax.device_put(np.ones((20, 6)), NamedSharding(mesh, PartitionSpec(*axes))), name + suffix)
    """)
    assert sums(arrays) == {
        "donated": 99 * 3000,
        "inside jit": 100 * 3000,
        "mesh sharded": 30,
        "mesh replicated": 120,
        "own mesh sharded": 120,
        "own mesh replicated": 120,
    }
    assert arrays["mesh sharded"]["note"] == "the local shard of (20, 6)"


@needs_gpu_and("jax")
def test_jax_is_copied_in_order_without_waiting(sandbox):
    arrays, _ = sandbox.arrays_after("""
        import jax
        slow = jax.jit(lambda m: jax.numpy.linalg.matrix_power(m, 2**60) * 0 + 1)
        spoil = jax.jit(lambda u: u - 2, donate_argnums=0)
        matrix = jax.numpy.eye(12288)
        spoil(slow(matrix)).block_until_ready()
        u = slow(matrix)
        wg.show(u, "u", always=True)
        assert not u.is_ready()
        spoil(u).block_until_ready()
    """)
    assert (arrays["u"]["min"], arrays["u"]["max"]) == (1, 1)


@needs("warp")
def test_warp_with_gradients_and_under_capture(sandbox):
    arrays, _ = sandbox.arrays_after("""
        import warp as wp
        wp.config.quiet = True
        array = wp.ones((8, 9), dtype=float, requires_grad=True)
        for _ in range(3):
            wg.show(array, "u")
        wg.points(wp.ones(10, dtype=wp.vec3), "vectors")
        if array.device.is_cuda:
            with wp.ScopedCapture() as capture:
                array.fill_(2.0)
                assert not wg.show(array, "u")
            wp.capture_launch(capture.graph)
            assert array.numpy().min() == 2
    """)
    assert sums(arrays) == {"u": 72, "vectors": 30}


@needs_gpu_and("numba")
def test_numbas_mapped_and_managed_arrays_are_read_in_the_order_of_their_stream(sandbox):
    arrays, _ = sandbox.arrays_after(
        HOLD
        + """
from numba import cuda
stream = cuda.stream()
for name, make in (("mapped", cuda.mapped_array), ("managed", cuda.managed_array), ("device", cuda.device_array)):
    array = make((50, 60), np.float32, stream=stream)
    with cupy.cuda.ExternalStream(array.__cuda_array_interface__["stream"]):
        memory = cupy.cuda.UnownedMemory(array.__cuda_array_interface__["data"][0], array.nbytes, array, 0)
        on_gpu = cupy.ndarray(array.shape, array.dtype, cupy.cuda.MemoryPointer(memory, 0))
        on_gpu.fill(0)
        hold(50)
        on_gpu.fill(1)
        wg.show(array, name)
        wg.show(array[10:20], name + " rows")
        on_gpu.fill(-1)
    stream.synchronize()
"""
    )
    assert sums(arrays) == {
        name + part: total for name in ("mapped", "managed", "device") for part, total in (("", 3000), (" rows", 600))
    }


@needs_gpu_and("cupy")
def test_an_unknown_producer_of_dlpack_may_overwrite_its_array_and_capture(sandbox):
    arrays, _ = sandbox.arrays_after(
        HOLD
        + """
class Foreign:
    def __dlpack__(self, **options): return array.__dlpack__(**options)
    def __dlpack_device__(self): return array.__dlpack_device__()
with cupy.cuda.Stream(non_blocking=True) as stream:
    array = cupy.zeros((500, 600), cupy.float32)
    array += 0
    hold(50)
    array.fill(1)
    wg.show(Foreign(), "u")
    array.fill(-1)
    stream.begin_capture()
    array += 1
    assert not wg.show(Foreign(), "u")
    array += 2
    stream.end_capture().launch()
    assert float(array.min()) == 2
"""
    )
    assert arrays["u"]["min"] == 1
