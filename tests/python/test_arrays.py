import re

import numpy as np
import pytest

from conftest import needs_gpu_and

VALUES = np.arange(6 * 10).reshape(6, 10) % 23
TYPES = ["uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"]

FRAMEWORKS = [
    pytest.param("make = lambda a, t: a.astype(t)", id="numpy"),
    pytest.param(
        "class Foreign:\n"
        "    def __init__(self, a): self.a, self.__dlpack_device__ = a, a.__dlpack_device__\n"
        "    def __dlpack__(self, **options): return self.a.__dlpack__(**options)\n"
        "    def __getitem__(self, key): return Foreign(self.a[key])\n"
        "    T = property(lambda self: Foreign(self.a.T))\n"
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
        "masked": ("image", 6, 0),
        "list": ("plot", 6, 0),
        "number": ("plot", 2.5, 0),
        "corners": ("points", 3, 0),
        "triangle": ("mesh", 3, 0),
    }


def test_a_short_script_skips_nothing_and_a_reused_buffer_is_not_read_later(sandbox):
    arrays, errors = sandbox.arrays_after("""
        buffer = np.empty((50, 60))
        for step in range(1000):
            for name, sign in (("up", 1), ("down", -1)):
                buffer[:] = sign * step
                assert wg.show(buffer, name)
        buffer[:] = 5
    """)
    assert {name: (each["step"], each["min"]) for name, each in arrays.items()} == {
        "up": (999, 999),
        "down": (999, -999),
    }
    assert errors == ""


def test_a_skipped_call_keeps_no_reference_and_a_screenshot_warns_of_it(sandbox):
    _, errors = sandbox.run("""
        import weakref
        while wg.show(array := np.ones((2000, 2000)), "u"):
            pass
        reference = weakref.ref(array)
        del array
        assert reference() is None
        assert wg.screenshot("behind.png")
        print("then", file=sys.stderr)
        assert wg.show(np.ones((2000, 2000)), "u", always=True) and wg.screenshot("last.png")
    """)
    assert re.fullmatch(r"warpglass: the screenshot shows 'u' at step \d+ of \d+, .*always=True.*\nthen\n", errors)


def test_steps_curves_empty_arrays_and_removal(sandbox):
    arrays, errors = sandbox.arrays_after("""
        wg.show(np.eye(5), "cleared")
        wg.clear()
        for step in [*range(0, 3000, 10), *range(1000, 2001, 10)]:
            wg.step(np.int64(step))
            wg.show(np.float32(step), "loss", color="C1", linewidth=np.float32(2))
            wg.points(np.ones((step % 20, 3)), "cloud")
            wg.show(np.eye(5), "removed", cmap="RdBu_r", vmin=np.eye(2).min(), vmax=None, alpha=float("nan"))
        wg.remove("removed")
        wg.remove("never shown")
    """)
    assert list(arrays) == ["loss", "cloud"]
    assert [arrays["loss"][key] for key in ("samples", "step", "sum")] == [201, 2000, sum(range(0, 2001, 10))]
    assert (arrays["cloud"]["shape"], arrays["cloud"]["step"]) == ([0, 3], 2000)
    assert errors == ""


@pytest.mark.parametrize(
    "body",
    [
        "wg.clear(); copied += wg.show(big, 'u')",
        "copied += wg.show(big, f'u{step}'); wg.remove(f'u{step - 1}')",
        "wg.step(step); wg.show(big[0], 'often'); copied += step % 2 and wg.show(big, 'seldom')",
    ],
)
def test_no_shape_of_loop_escapes_the_share(sandbox, body):
    output, _ = sandbox.run(f"big, copied = np.ones((2000, 4000)), 0\nfor step in range(2000): {body}\nprint(copied)")
    assert 0 < int(output) < 500


def test_a_skipped_call_is_checked_but_not_converted_and_a_new_cell_skips_nothing(sandbox):
    sandbox.run("""
        class Dear:
            shape, conversions = (2000, 2000), 0
            def __array__(self, **_):
                Dear.conversions += 1
                return np.ones(self.shape)
        wg.show(np.eye(5), "seldom")
        copied = sum(wg.show(Dear(), "u", title=step) for step in range(2000))
        assert Dear.conversions == copied < 500
        try:
            wg.show(Dear(), "u", cmap="virdis")
        except ValueError:
            wg._library.library.warpglass_renew_allowance()
            assert wg.show(np.eye(5), "seldom") and wg.show(Dear(), "u")
        else:
            assert False
    """)


def test_what_depends_on_the_data_does_not_raise(sandbox):
    arrays, errors = sandbox.arrays_after("""
        for values in ([1], [2], [], [3]):
            wg.show(np.array(values), "loss")
        wg.show(np.array([]), "rows", cmap="magma", interpolation="none")
        masked = np.ma.masked_all((5, 6))
        wg.show(masked, "masked", vmax=masked.max(), vmin=np.longdouble(0))
        assert wg.slider("index", 0, 0, 0) == 0
    """)
    assert [arrays["loss"][key] for key in ("samples", "sum", "step")] == [3, 6, 3]
    assert errors == ""


@pytest.mark.parametrize("viewer", ["none", "off"])
def test_a_slider_outlasts_a_range_that_follows_bad_data(sandbox, viewer):
    sandbox.run(
        "for top in (9.0, np.inf, np.nan, -1.0): assert wg.slider('level', 2.0, 0, top) == 2", WARPGLASS_VIEWER=viewer
    )


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("for i in range(300): wg.show(1.0, f'n{i}')", "a program can have 256"),
        ("assert [wg.slider(f's{i}', 3, 0, 9) for i in range(200)] == [3] * 200", "a program can have 128"),
        ("wg.show(np.broadcast_to(np.ones(3), (2**40, 3)))", "more than 64 GiB"),
        (
            "import resource; big = np.empty((2**14, 2**14)); wg.start()\n"
            "used = int(open('/proc/self/statm').read().split()[0]) * 4096\n"
            "resource.setrlimit(resource.RLIMIT_AS, (used + 2**28, -1))\n"
            "for _ in range(3): assert not wg.show(big, always=True)",
            "no host memory",
        ),
        (
            "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (3, 3))\n"
            "for _ in range(3): wg.show(np.eye(5))",
            "Too many open files",
        ),
        ("wg.start('off'); wg.show(np.eye(5)); assert not wg.screenshot('a.png')", "the viewer is off"),
        ("assert not wg.screenshot('a.png')", "has shown no array"),
    ],
)
def test_a_limit_or_a_shortage_costs_one_line(sandbox, code, cause):
    (line,) = sandbox.run(code)[1].splitlines()
    assert cause in line


@pytest.mark.parametrize("viewer", ["none", "off"])
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            "wg.show(np.eye(5), camp='magma')",
            "ValueError cannot show 'array': there is no parameter 'camp'; did you mean 'cmap'",
        ),
        ("wg.show(np.eye(5), cmap='virdis')", "ValueError cannot show 'array': cmap cannot be 'virdis'"),
        ("wg.show(1.0, cmap='magma')", "ValueError cannot show 'array': parameter 'cmap' is only for the kind"),
        ("wg.show(np.eye(5), low={})", "TypeError cannot show 'array': parameter 'low' is a dict"),
        ("wg.step(0.5)", "TypeError a step must be a whole number"),
        ("wg.show(np.array(['a']))", "TypeError cannot show 'array': its elements are str32: convert them"),
        ("wg.show({})", "TypeError cannot show 'array': a dict is not an array"),
        ("wg.show('u', np.zeros(3))", "TypeError the name, which follows the array, must be a str"),
        ("wg.show(np.zeros(3), kind='chart')", "ValueError cannot show 'array': there is no kind 'chart'"),
        ("wg.points(np.zeros((9, 9)))", "ValueError cannot show 'points': shape (9, 9) is not that of positions"),
        ("wg.points(np.zeros((9, 3)), values=np.zeros(8))", "ValueError cannot show 'points': values of shape (8,)"),
        ("wg.mesh(np.eye(3), np.eye(3))", "ValueError cannot show 'mesh': its faces are not integers"),
        ("wg.slider('rate', 0.5, 1, 0)", "ValueError slider 'rate' cannot start at"),
        ("wg.start('tv')", "ValueError there is no viewer 'tv'"),
    ],
)
def test_bad_input_raises_at_once_even_if_nobody_watches(sandbox, call, message, viewer):
    output, _ = sandbox.run(
        f"try: {call}\nexcept Exception as error: print(type(error).__name__, error)", WARPGLASS_VIEWER=viewer
    )
    assert output.startswith(message)
