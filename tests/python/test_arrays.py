import numpy as np
import pytest

from conftest import needs_gpu_and

VALUES = np.arange(6 * 10).reshape(6, 10) % 23
TYPES = ["uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"]

FRAMEWORKS = [
    pytest.param("make = lambda a, t: a.astype(t)", id="numpy"),
    pytest.param(
        "class Foreign:\n"
        "    def __init__(self, a): self.__dlpack__, self.__dlpack_device__ = a.__dlpack__, a.__dlpack_device__\n"
        "    def __getitem__(self, key): return Foreign(self.__dlpack__.__self__[key])\n"
        "    T = property(lambda self: Foreign(self.__dlpack__.__self__.T))\n"
        "make = lambda a, t: Foreign(a.astype(t))",
        id="dlpack",
    ),
    pytest.param(
        "import torch\nmake = lambda a, t: torch.tensor(a.astype(t), device='cuda')",
        id="torch",
        marks=needs_gpu_and("torch"),
    ),
    pytest.param("import cupy\nmake = lambda a, t: cupy.asarray(a.astype(t))", id="cupy", marks=needs_gpu_and("cupy")),
    pytest.param(
        "import cupy\n"
        "class Foreign:\n"
        "    def __init__(self, a): self.a, self.__cuda_array_interface__ = a, a.__cuda_array_interface__\n"
        "    def __getitem__(self, key): return Foreign(self.a[key])\n"
        "    T = property(lambda self: Foreign(self.a.T))\n"
        "make = lambda a, t: Foreign(cupy.asarray(a.astype(t)))",
        id="cuda-array-interface",
        marks=needs_gpu_and("cupy"),
    ),
    pytest.param(
        "import jax\njax.config.update('jax_enable_x64', True)\nmake = lambda a, t: jax.numpy.asarray(a.astype(t))",
        id="jax",
        marks=needs_gpu_and("jax"),
    ),
]


def figures(array):
    return array["shape"], array["min"], array["max"], array["sum"]


def expected(values):
    return list(values.shape), values.min(), values.max(), values.sum()


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_types_and_strides_arrive_in_a_running_loop(sandbox, framework):
    program = sandbox.start(f"""{framework}
values = np.array({VALUES.tolist()})
arrays = {{name: make(values, name) for name in {TYPES}}}
whole = arrays["float32"]
arrays |= {{"transposed": whole.T, "sliced": whole[1::2, 2:9], "column": whole[:, 3]}}
while True:
    for name, array in arrays.items():
        wg.show(array, name)
    print(end="" if "started" in dir() else (started := "started\\n"))
    time.sleep(0.01)
""")
    arrays = sandbox.arrays_of(program)
    for name in TYPES:
        assert (arrays[name]["dtype"], arrays[name]["kind"]) == (name, "image")
        assert figures(arrays[name]) == expected(VALUES)
    assert figures(arrays["transposed"]) == expected(VALUES.T)
    assert figures(arrays["sliced"]) == expected(VALUES[1::2, 2:9])
    assert figures(arrays["column"]) == expected(VALUES[:, 3])


@needs_gpu_and("torch")
def test_gradients_bfloat16_conjugates_and_numbers_on_the_gpu(sandbox):
    program = sandbox.start(f"""
        import torch
        values = torch.tensor({VALUES.tolist()}, device="cuda", dtype=torch.float32, requires_grad=True)
        wg.show(values * 1, "gradient")
        wg.show(values.bfloat16(), "bfloat16")
        wg.show((values * 1j).conj(), "conjugate")
        wg.show((values * 1j).conj().imag, "negated")
        wg.show(values[:1].expand(7, 10), "expanded")
        wg.show(values.cpu(), "host")
        wg.show(values.sum(), "number")
        print("shown")
        input()
    """)
    arrays = sandbox.arrays_of(program)
    for name in ("gradient", "bfloat16", "host"):
        assert figures(arrays[name]) == expected(VALUES)
    assert (arrays["conjugate"]["dtype"], arrays["conjugate"]["sum"]) == ("complex64", VALUES.sum())
    assert arrays["negated"]["sum"] == -VALUES.sum()
    assert arrays["expanded"]["sum"] == 7 * VALUES[0].sum()
    assert (arrays["number"]["kind"], arrays["number"]["max"]) == ("plot", VALUES.sum())


def test_a_single_call_at_a_prompt_is_seen_as_it_was(sandbox):
    program = sandbox.start("""
        field = np.ones((5, 6))
        field[0, :2] = np.nan, np.inf
        wg.show(field, "field")
        field[:] = 7
        wg.show(np.ones((5, 6, 7), ">u2"), "big-endian")
        wg.show(np.ma.masked_equal([[1, 2, -9999]] * 2, -9999), "masked")
        wg.show([3, 1, 2], "list")
        wg.show(2.5, "number")
        wg.points(np.eye(3), "corners", values=np.arange(3))
        wg.mesh(np.eye(3), np.array([[0, 1, 2]]), "triangle")
        print("shown")
        input()
    """)
    arrays = sandbox.arrays_of(program)
    assert {name: (each["kind"], each["sum"], each["not_finite"]) for name, each in arrays.items()} == {
        "field": ("image", 28, 2),
        "big-endian": ("volume", 210, 0),
        "masked": ("image", 6, 2),
        "list": ("plot", 6, 0),
        "number": ("plot", 2.5, 0),
        "corners": ("points", 3, 0),
        "triangle": ("mesh", 3, 0),
    }


def test_the_last_call_before_a_wait_is_seen(sandbox):
    program = sandbox.start("""
        for step in range(1000):
            wg.show(np.full((5, 6), step), "u")
        wg.wait(0)
        print("shown")
        input()
    """)
    assert sandbox.arrays_of(program)["u"]["min"] == 999


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("wg.show(np.zeros((0, 3)))", "ValueError cannot show 'array': shape (0, 3) has no elements"),
        ("wg.show(np.array(['a']))", "TypeError cannot show 'array': its elements are str32: convert them"),
        ("wg.show({})", "TypeError cannot show 'array': a dict is not an array"),
        ("wg.show('u', np.zeros(3))", "TypeError the name, which follows the array, must be a str"),
        ("wg.show(np.zeros(3), kind='chart')", "ValueError cannot show 'array': there is no kind 'chart'"),
        ("wg.points(np.zeros((9, 9)))", "ValueError cannot show 'points': shape (9, 9) is not that of positions"),
        ("wg.points(np.zeros((9, 3)), values=np.zeros(8))", "ValueError cannot show 'points': values of shape (8,)"),
        ("wg.mesh(np.eye(3), np.eye(3))", "ValueError cannot show 'mesh': its faces are not integers"),
        ("wg.slider('rate', 2.0, 0, 1)", "ValueError slider 'rate' cannot start at 2"),
        ("wg.start('tv')", "ValueError there is no viewer 'tv'"),
        ("wg.screenshot('missing/a.png')", "ValueError cannot write a screenshot in"),
    ],
)
def test_bad_input_raises_at_once_even_if_nobody_watches(sandbox, call, message):
    output, _ = sandbox.run(f"try: {call}\nexcept Exception as error: print(type(error).__name__, error)")
    assert output.startswith(message)
