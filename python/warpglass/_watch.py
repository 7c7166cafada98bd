"""Hooks that measure every layer of a PyTorch model, and name the first in which a bad value arises."""

import functools
import gc
import importlib
import logging
import math
import sys
import threading
import weakref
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
MOST_CALLS_IN_A_PASS = 10_000
# Their backward pass cannot make a bad value, so it is not worth a hook.
HARMLESS_BACKWARDS = ("ReLU", "LeakyReLU", "GELU", "SiLU", "Tanh", "Sigmoid", "Identity", "Flatten", "Dropout", "Pool")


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
        for watcher in [*_start.watchers] if self.is_enabled() else ():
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
        self._hooked_weights: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._name, self._model = name, model
        # The garbage collector cannot see a cycle through a weight's hook, which would keep the model for ever.
        note = weakref.WeakMethod(self._note_backward)
        self._weak_note_backward = lambda weight: method(weight) if (method := note()) else None
        self._is_in_model = self._has_ended_backward = False
        self._masked_rows: set[int] | None = None  # whose first output had minus infinity, and nothing else that is bad

    def _attach(self, model: Any) -> None:
        hook = functools.partial(_Hook, self._fail)
        self._hooks.append(model.register_forward_pre_hook(hook(self._enter_model)))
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
        self._hooks.append(model.register_forward_hook(hook(self._leave_model), always_call=True))

    def _fail(self, error: Exception) -> None:
        print(f"warpglass: '{self._name}' is no longer watched, and the program goes on: {error}", file=sys.stderr)
        _start.watchers.discard(self)
        self._is_active = False

    def remove(self) -> None:
        """Leaves the model as it was. The tiles and the figures stay."""
        if self in _start.watchers:
            self._catch_up(wait=True)
            _start.watchers.discard(self)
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

    def _may_measure(self) -> bool:
        """A checkpointed model runs forward again within its backward pass, and the others are no real calls."""
        torch = sys.modules["torch"]
        return (
            self in _start.watchers
            and not self._meter.has_failed
            and torch._C._current_graph_task_id() == -1
            and not torch._C._are_functorch_transforms_active()
            and not torch.jit.is_tracing()
            and not (torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing())
        )

    def _enter_model(self, _model: Any, inputs: tuple[Any, ...]) -> None:
        self._is_in_model = self._may_measure()
        if self._is_in_model:
            self._begin_pass(inputs)

    def _leave_model(self, *_: object) -> None:
        self._is_in_model = False

    def _joins_a_pass(self) -> bool:
        """For a layer that the program calls without the model, as in model.forward() or model.encoder()."""
        if not self._may_measure():
            return False
        is_over = (
            self._has_ended_backward or _start.step not in (None, self._step) or self._calls > MOST_CALLS_IN_A_PASS
        )
        if is_over or not self._is_active:
            self._begin_pass(())
        return True

    def _begin_pass(self, inputs: tuple[Any, ...]) -> None:
        self._end_pass()
        self._is_active, self._has_ended_backward, self._scale = True, False, None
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
        weights = [(weight, WEIGHTS * len(self.layers) + row) for weight, row in self._weights()]
        self._meter.measure(weights, 0)
        # Weights may be made, replaced or unfrozen at any time.
        for weight, _ in weights:
            if (
                id(weight) not in self._hooked_weights
                and weight.requires_grad
                and weight.is_leaf
                and not hasattr(weight, "materialize")
            ):
                self._hooked_weights[id(weight)] = weight
                self._hooks.append(weight.register_post_accumulate_grad_hook(self._weak_note_backward))

    def _measure_output(self, row: int, _module: Any, _inputs: Any, output: Any) -> None:
        if not self._is_in_model and not self._joins_a_pass():
            return
        self._calls = self._last_calls[row] = self._calls + 1
        is_one = type(output) is self._tensor_type
        tensors = [(output, row)] if is_one else [(tensor, row) for tensor in _tensors_in(output)]
        self._meter.measure(tensors, self._calls)
        if row == self._tiles.chosen and tensors:
            self._tiles.show_output(tensors[0][0], self._step)

    def _hook_input(self, row: int, _module: Any, inputs: tuple[Any, ...]) -> None:
        """A layer with no weights has the gradients that it passes back."""
        for tensor in _tensors_in(inputs) if self._is_in_model or self._joins_a_pass() else ():
            if tensor.grad_fn is not None:
                tensor.register_hook(_Hook(self._fail, self._measure_gradient, row))

    def _measure_gradient(self, row: int, gradient: Any) -> None:
        if self._is_active and gradient is not None:
            self._meter.measure([(gradient, GRADIENTS * len(self.layers) + row)], 0)

    def _note_backward(self, _weight: Any) -> None:
        if self._is_active and not self._awaits_backward_end:
            self._awaits_backward_end = True
            sys.modules["torch"].autograd.Variable._execution_engine.queue_callback(
                _Hook(self._fail, self._end_backward)
            )

    def _end_backward(self) -> None:
        """It comes before any clipping, which would spread a NaN to every gradient."""
        self._awaits_backward_end, self._has_ended_backward = False, True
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
                self._excuse_masks(reading.figures[: len(self.layers)])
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

    def _excuse_masks(self, outputs: Any) -> None:
        if self._masked_rows is None:
            self._masked_rows = set(((outputs["bad"] > 0) & (outputs["has_other_bad"] == 0)).nonzero()[0].tolist())
        for row in self._masked_rows:
            if not outputs["has_other_bad"][row]:
                outputs["count"][row] -= outputs["bad"][row]
                outputs["bad"][row] = 0

    def _report_any_bad_value(self, reading: Reading) -> None:
        figures = reading.figures.reshape(3, -1)
        outputs, weights, gradients = (each.nonzero()[0].tolist() for each in figures["bad"])
        if weights:
            row, within = weights[0], "weights"
        elif outputs not in ([], [0]):  # An input may have NaN for what is missing, if the model deals with that.
            row, within = max(outputs, key=lambda each: figures["inverted_first_bad"][OUTPUT, each]), "output"
        elif gradients and reading.scale is None:
            # A bad gradient spreads to the layers before its own.
            row, within = max(gradients, key=lambda each: self._last_calls[each]), "gradients"
        else:
            return
        is_plain = self._name in ("model", self.layers[row])
        name = self.layers[row] if is_plain else f"{self._name}.{self.layers[row]}"
        library.warpglass_python_report(name.encode(), within.encode(), reading.step, math.nan, None, 0)


class _Hook:
    """A hook that never raises into the program."""

    def __init__(self, fail: Callable[[Exception], None], method: Callable[..., None], *first: object) -> None:
        self._fail, self._call = fail, functools.partial(method, *first)

    @never_compiled
    def __call__(self, *arguments: object) -> None:
        hide_from_compiler()
        try:
            self._call(*arguments)
        except Exception as error:
            self._fail(error)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle of the model gets one that does nothing, and that loads without this package."""
        return functools.partial, (logging.getLogger("warpglass").log, logging.NOTSET)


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
    for earlier in [each for each in _start.watchers if each._model is model]:
        earlier.remove()
    gc.collect()  # A model that has gone must give up its name.
    taken = {each._name for each in _start.watchers}
    watcher = Watcher(
        model, next(each for each in (name, *(f"{name} {n}" for n in range(2, len(taken) + 2))) if each not in taken)
    )
    if not _start.is_off:
        _hear_of_gradient_scales()
        watcher._attach(model)
        _start.watchers.add(watcher)
        _start.finish_first_at_exit()
    return watcher
