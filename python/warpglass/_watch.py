"""Hooks that measure every layer of a PyTorch model, and name the first in which a bad value arises."""

import contextlib
import functools
import importlib
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from time import monotonic, thread_time
from typing import Any

from . import _start
from ._library import encoded, library
from ._meter import Meter, Reading
from ._torch import hide_from_compiler, never_compiled

OUTPUT, WEIGHTS, GRADIENTS = range(3)
# Showing the figures, and counting the histograms for them, may take this share of the program's time.
SHARE_FOR_TILES = 0.01
PASSES_BETWEEN_HISTOGRAMS = 20
# Their backward pass cannot make a bad value, so it is not worth a hook.
HARMLESS_BACKWARDS = ("ReLU", "LeakyReLU", "GELU", "SiLU", "Tanh", "Sigmoid", "Identity", "Flatten", "Dropout", "Pool")

_watchers: list["Watcher"] = []


def _tensors_in(value: Any) -> Iterator[Any]:
    if isinstance(value, sys.modules["torch"].Tensor):
        yield value
    elif isinstance(value, tuple | list | Mapping):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _tensors_in(each)


@functools.cache
def _hear_of_gradient_scales() -> None:
    """A scaler has no hook, and its overflows are no fault."""
    scaler = sys.modules["torch"].amp.GradScaler
    scale = scaler.scale

    @functools.wraps(scale)
    def scale_and_tell(self: Any, outputs: Any) -> Any:
        scaled = scale(self, outputs)
        for watcher in _watchers if self.is_enabled() else ():
            watcher._scale = self._scale
        return scaled

    scaler.scale = scale_and_tell


class Watcher:
    """What watch() gives. As a context manager, it ends with remove()."""

    def __init__(self, model: Any, name: str) -> None:
        modules = [
            (own or name, each)
            for own, each in model.named_modules()
            if not [*each.children()] or [*each.parameters(recurse=False)]
        ]
        if all(module is not model for _, module in modules) or len(modules) > 1:
            modules = [*(each for each in modules if each[1] is not model), (name, model)]
        self._modules = [None, *(module for _, module in modules)]
        self.layers: Sequence[str] = ("input", *(own for own, _ in modules))
        self._table = importlib.import_module("._layer_table", __package__).LayerTable(len(self.layers))
        self._tiles = importlib.import_module("._model_tiles", __package__).ModelTiles(name, self.layers, self._table)
        self._meter = Meter(3 * len(self.layers))
        self._tensor_type = sys.modules["torch"].Tensor
        self._lock = threading.RLock()  # Any thread may ask for the figures.
        self._passes, self._step, self._is_active = 0, 0, False
        self._calls, self._last_calls = 0, [0] * len(self.layers)  # to put the layers of a pass in their order
        self._scale: Any = None
        self._awaits_backward_end = self._has_news = False
        self._tiles_due, self._bins_due = 0.0, 0
        self._hooks: list[Any] = []

    def _attach(self, model: Any) -> None:
        def hook(method: Callable[..., None], *first: object) -> Callable[..., None]:
            return _Hook(functools.partial(method, *first))

        self._hooks.append(model.register_forward_pre_hook(hook(self._begin_pass)))
        for row, module in enumerate(self._modules):
            if module is None:
                continue
            self._hooks.append(module.register_forward_hook(hook(self._measure_output, row)))
            kind = type(module)
            is_harmless = kind.__module__.startswith("torch.nn.") and any(
                part in kind.__name__ for part in HARMLESS_BACKWARDS
            )
            if not is_harmless and not any(each.requires_grad for each in module.parameters()):
                self._hooks.append(module.register_forward_pre_hook(hook(self._hook_input, row)))
        for weight in model.parameters():
            if weight.requires_grad:
                self._hooks.append(weight.register_post_accumulate_grad_hook(self._note_backward))

    def remove(self) -> None:
        """Leaves the model as it was. The tiles and the figures stay."""
        if self in _watchers:
            self._catch_up(wait=True)
            _watchers.remove(self)
            with contextlib.suppress(ValueError):  # A forked child has no such call.
                _start.catch_up_calls.remove(self._catch_up)
        self._is_active = False
        while self._hooks:
            self._hooks.pop().remove()

    def __enter__(self) -> "Watcher":
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    def figures(self) -> dict[str, Any]:
        """Waits for the GPU, and gives the figures so far.

        "output", "weights" and "gradients" each have "count" and "bad", and "min", "max" and "rms" of the finite
        values. Those are NumPy arrays with a row for each of `layers`, and a column for each of "steps". Past 256
        steps, a column is a run of steps from that one.
        """
        self._catch_up(wait=True)
        table = self._table
        steps = [table.first_step + column * table.steps_in_a_column for column in range(table.columns)]
        return {
            "steps": steps,
            "output": table.figures(OUTPUT),
            "weights": table.figures(WEIGHTS),
            "gradients": table.figures(GRADIENTS),
        }

    def _weights(self) -> Iterator[tuple[Any, int]]:
        for row, module in enumerate(self._modules):
            for weight in () if module is None else module._parameters.values():
                if weight is not None:
                    yield weight, row

    def _begin_pass(self, _model: Any, inputs: tuple[Any, ...]) -> None:
        torch = sys.modules["torch"]
        # A checkpointed model runs forward again within its backward pass.
        if torch._C._current_graph_task_id() != -1:
            return
        is_capturing = torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing()
        self._is_active = not is_capturing and self._catch_up in _start.catch_up_calls and not self._meter.has_failed
        if not self._is_active:
            return
        self._end_pass()
        self._catch_up(wait=False)
        if monotonic() >= self._tiles_due and self._has_news:
            self._show_tiles()
        self._tiles.follow_clicks()
        self._step = self._passes if _start.step is None else _start.step
        self._meter.counts_bins = self._passes >= self._bins_due
        if self._meter.counts_bins:
            self._bins_due = sys.maxsize
        self._passes += 1
        self._calls, self._awaits_backward_end = 1, False
        # Later inputs are often masks, in which an infinity is no fault.
        first_input = [(tensor, 0) for tensor in [*_tensors_in(inputs)][:1]]
        self._meter.measure(first_input, 1)
        self._meter.measure([(weight, WEIGHTS * len(self.layers) + row) for weight, row in self._weights()], 0)

    def _measure_output(self, row: int, _module: Any, _inputs: Any, output: Any) -> None:
        if not self._is_active:
            return
        self._calls = self._last_calls[row] = self._calls + 1
        is_one = type(output) is self._tensor_type
        tensors = [(output, row)] if is_one else [(tensor, row) for tensor in _tensors_in(output)]
        self._meter.measure(tensors, self._calls)
        if row == self._tiles.chosen and tensors:
            self._tiles.show_output(tensors[0][0], self._step)

    def _hook_input(self, row: int, _module: Any, inputs: tuple[Any, ...]) -> None:
        """A layer with no weights has the gradients that it passes back."""
        for tensor in _tensors_in(inputs) if self._is_active else ():
            if tensor.grad_fn is not None:
                tensor.register_hook(functools.partial(self._measure_gradient, row))

    def _measure_gradient(self, row: int, gradient: Any) -> None:
        if self._is_active and gradient is not None:
            self._meter.measure([(gradient, GRADIENTS * len(self.layers) + row)], 0)

    def _note_backward(self, _weight: Any) -> None:
        if self._is_active and not self._awaits_backward_end:
            self._awaits_backward_end = True
            sys.modules["torch"].autograd.Variable._execution_engine.queue_callback(self._end_backward)

    def _end_backward(self) -> None:
        """It comes before any clipping, which would spread a NaN to every gradient."""
        self._awaits_backward_end = False
        first = GRADIENTS * len(self.layers)
        self._meter.measure(((weight.grad, first + row) for weight, row in self._weights() if weight.is_leaf), 0)
        self._end_pass()

    def _end_pass(self) -> None:
        with self._lock:
            self._meter.end_pass(self._step, self._scale)

    def _catch_up(self, wait: bool) -> None:
        if wait:
            self._end_pass()
        with self._lock:
            for reading in self._meter.readings(wait):
                self._table.add(reading)
                self._report_any_bad_value(reading)
                self._has_news = True
        if wait and self._has_news:
            self._show_tiles()

    def _show_tiles(self) -> None:
        start = thread_time()
        self._tiles.show_figures()
        self._has_news = False
        self._tiles_due = monotonic() + min((thread_time() - start) / SHARE_FOR_TILES, 2)
        self._bins_due = min(self._bins_due, self._passes + PASSES_BETWEEN_HISTOGRAMS)

    def _report_any_bad_value(self, reading: Reading) -> None:
        figures = reading.figures.reshape(3, -1)
        outputs, weights, gradients = (each.nonzero()[0].tolist() for each in figures["bad"])
        if weights:
            row, within = weights[0], "weights"
        elif outputs:
            row, within = max(outputs, key=lambda each: figures["inverted_first_bad"][OUTPUT, each]), "output"
        elif gradients and reading.scale is None:
            # A bad gradient spreads to the layers before its own.
            row, within = max(gradients, key=lambda each: self._last_calls[each]), "gradients"
        else:
            return
        library.warpglass_python_report(self.layers[row].encode(), within.encode(), reading.step)


class _Hook:
    """A module's hook that a copy or a pickle of the module turns into one that does nothing."""

    def __init__(self, call: Callable[..., None] | None = None) -> None:
        self._call = call

    @never_compiled
    def __call__(self, *arguments: object) -> None:
        hide_from_compiler()
        if self._call is not None:
            self._call(*arguments)

    def __reduce__(self) -> tuple[type["_Hook"], tuple[()]]:
        return _Hook, ()


def watch(model: Any, name: str = "model") -> Watcher:
    """Measures the output, the weights and the gradients of each layer of a torch.nn.Module, at every step.

    It changes no result, and never waits for the GPU. first_not_finite() names the first layer with a bad value. A step
    is one call of the model, unless the program gives it with step(). The name starts those of its tiles.
    """
    if not isinstance(model, getattr(getattr(sys.modules.get("torch"), "nn", None), "Module", ())):
        raise TypeError(f"watch takes a torch.nn.Module, and not a {type(model).__name__}")
    if not 1 <= len(encoded(name, "the name")) <= 90:
        raise ValueError("the name of a model must have from 1 to 90 bytes")
    _start.ensure_started()
    watcher = Watcher(model, name)
    if not _start.is_off:
        _hear_of_gradient_scales()
        watcher._attach(model)
        _watchers.append(watcher)
        _start.catch_up_calls.append(watcher._catch_up)
        _start.finish_first_at_exit()
    return watcher
