"""watch() on the GPU where there is one, and otherwise on the CPU."""

from conftest import needs

pytestmark = needs("torch")

MODEL = """
import copy, torch
from torch import nn
torch.manual_seed(0)
torch.backends.cudnn.deterministic = True
device = "cuda" if torch.cuda.is_available() else "cpu"
class Root(nn.Module):
    floor = 1e-3
    def forward(self, x):
        return (x + self.floor).sqrt()
relu = nn.ReLU(inplace=True)
model = nn.Sequential(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), relu, nn.Conv2d(8, 4, 3), relu, Root(),
                      nn.Flatten(), nn.Linear(256, 5)).to(device)
images, labels = torch.rand(6, 3, 12, 12, device=device), torch.randint(5, (6,), device=device)
def train(model, steps, scaler=torch.amp.GradScaler(device, enabled=False)):
    optimiser = torch.optim.SGD(model.parameters(), 0.01)
    for _ in range(steps):
        with torch.autocast(device, torch.float16, enabled=scaler.is_enabled()):
            loss = nn.functional.cross_entropy(model(images), labels)
        optimiser.zero_grad()
        scaler.scale(loss).backward()
        scaler.unscale_(optimiser)
        nn.utils.clip_grad_norm_(model.parameters(), 100)
        scaler.step(optimiser)
        scaler.update()
def first():
    found = wg.first_not_finite(wait=True)
    wg.clear()
    return found and (found.name, found.within, found.step)
"""


def test_the_figures_are_those_of_torch_and_the_results_do_not_change(sandbox):
    arrays, errors = sandbox.arrays_after(
        MODEL
        + """
watcher = wg.watch(model)
twin = copy.deepcopy(model)
train(model, 2), train(twin, 2)
output, weights = twin[0](images).double(), torch.cat([each.flatten() for each in twin[0].parameters()]).double()
train(model, 1), train(twin, 1)
assert all(torch.equal(*pair) for pair in zip(model.state_dict().values(), twin.state_dict().values()))
figures, row = watcher.figures(), watcher.layers.index("0")
assert figures["steps"] == [0, 1, 2]
gradients = torch.cat([each.grad.flatten() for each in twin[0].parameters()]).double()
for quantity, tensor in {"output": output, "weights": weights, "gradients": gradients}.items():
    expected = [tensor.min().item(), tensor.max().item(), tensor.square().mean().sqrt().item(), tensor.numel(), 0]
    got = [figures[quantity][key][row, 2] for key in ("min", "max", "rms", "count", "bad")]
    np.testing.assert_allclose(got, expected, 1e-6)
watcher.remove()
train(model, 1)
assert watcher.figures()["steps"] == [0, 1, 2]
assert not any(each._forward_hooks or each._forward_pre_hooks for each in model.modules())
"""
    )
    assert errors == ""
    assert [arrays[f"model/{name}"]["shape"] for name in ("output", "weights", "gradients", "histograms/weights")] == [
        [9, 3],
        [4, 3],
        [5, 3],
        [4, 64],
    ]


def test_it_names_the_first_layer_and_pass_with_a_bad_value(sandbox):
    _, errors = sandbox.run(
        MODEL
        + """
def spoilt(spoil):
    global images
    own, images = copy.deepcopy(model), torch.rand_like(images)
    with wg.watch(own):
        train(own, 3)
        with torch.no_grad():
            spoil(own)
        train(own, 3)
    return first()
assert spoilt(lambda own: None) is None
assert spoilt(lambda own: setattr(own[5], "floor", -1)) == ("5", "output", 3)
assert spoilt(lambda own: setattr(own[5], "floor", 0)) == ("5", "gradients", 3)
assert spoilt(lambda own: own[3].bias.fill_(torch.inf)) == ("3", "weights", 3)
assert spoilt(lambda own: own[3].weight.fill_(3e38)) == ("3", "output", 3)
assert spoilt(lambda own: images[2, 1].fill_(torch.nan)) == ("input", "output", 3)
"""
    )
    assert "warpglass: '5' has a value that is not finite in its gradients at step 3\n" in errors


def test_the_steps_that_a_scaler_skips_are_no_alarm_and_its_scale_is_taken_out(sandbox):
    sandbox.run(
        MODEL
        + """
watcher = wg.watch(model)
train(model, 24, torch.amp.GradScaler(device, init_scale=2.0**28))
gradients = watcher.figures()["gradients"]
assert first() is None and gradients["bad"][:, 0].sum() > 0 == gradients["bad"][:, -1].sum()
greatest = max(each.grad.max().item() for each in model[7].parameters())
np.testing.assert_allclose(gradients["max"][watcher.layers.index("7"), -1], greatest, 1e-5)
"""
    )


def test_a_long_run_has_bounded_columns_that_keep_its_extremes(sandbox):
    sandbox.run("""
        import torch
        watcher = wg.watch(model := torch.nn.Identity())
        for step in range(1000):
            wg.step(50 + 10 * step)
            model(torch.tensor([1.0, -9.0 if step == 501 else 1.0]))
        figures = watcher.figures()
        assert figures["steps"] == list(range(50, 10050, 64))
        assert np.argwhere(figures["output"]["min"][1] == -9).tolist() == [[78]]
    """)


def test_whatever_a_program_does_with_its_model_still_works_and_raises_no_alarm(sandbox):
    _, errors = sandbox.run(
        MODEL
        + """
import gc, io, weakref
class Masked(nn.Module):
    def __init__(self):
        super().__init__()
        self.lazy = nn.LazyLinear(3)
    def forward(self, x):
        return self.lazy(x.nan_to_num()).masked_fill(torch.tensor([True, False, False]), -torch.inf)
model, x = Masked(), torch.tensor([[1.0, torch.nan]])
watcher = wg.watch(model)
for call in (model, model, model.forward, lambda x: model.lazy(x.nan_to_num())):
    call(x)[0, 1].backward()
torch.func.jacrev(model)(x), torch.jit.trace(model, x, check_trace=False)
torch.save(model, saved := io.BytesIO())
assert b"warpglass._" not in saved.getvalue()
torch.load(io.BytesIO(saved.getvalue()), weights_only=False)(x)
figures = watcher.figures()
assert first() is None and figures["gradients"]["count"][1].tolist() == [0, 9, 9, 9]
alive = weakref.ref(model)
del model, watcher, call
gc.collect()
assert alive() is None
"""
    )
    assert "warpglass" not in errors
