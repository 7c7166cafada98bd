"""Describes PyTorch's tensors, and keeps this package's calls out of torch.compile."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from ._description import Description, layout_of, shard_note

Function = TypeVar("Function", bound=Callable[..., object])

_not_yet_hidden: list[Any] = []


def never_compiled(function: Function) -> Function:
    """Marks a function that calls hide_from_compiler() before anything else."""
    _not_yet_hidden.append(function)
    return function


def hide_from_compiler() -> None:
    """Makes each marked function one graph break, which runs as plain Python.

    torch.compiler.disable would do that too, but it needs PyTorch to be imported first, and slows every call.
    """
    if not _not_yet_hidden or "torch._dynamo" not in sys.modules:
        return
    frames = sys.modules["torch"]._C._dynamo.eval_frame
    while _not_yet_hidden:
        function = _not_yet_hidden.pop()
        function._torchdynamo_disable = True
        if hasattr(frames, "set_code_exec_strategy"):
            skip = frames._FrameAction.SKIP
            frames.set_code_exec_strategy(function.__code__, frames._FrameExecStrategy(skip, skip))


# The compiler runs such a function in place of tracing it, so this works even if the first call is a compiled one.
hide_from_compiler._dynamo_marked_constant = True  # type: ignore[attr-defined]


def describe_tensor(tensor: Any, stream: int | None) -> Description:
    """For a torch.Tensor or a Parameter that is of no subclass."""
    if tensor.is_conj() or tensor.is_neg():
        tensor = tensor.detach().resolve_conj().resolve_neg()
    try:
        address, storage = tensor.data_ptr(), tensor.untyped_storage()
        storage_address = storage.data_ptr()
        layout = layout_of(tensor.dtype, tensor.shape, tensor.stride(), True)
    except RuntimeError:
        return _describe_transformed(tensor, stream)
    description = Description(address, layout, storage)
    storage_bytes = storage.nbytes()
    if tensor.is_cuda:
        if stream is None:
            stream = sys.modules["torch"]._C._cuda_getCurrentRawStream(tensor.get_device())
        description.stream = stream
        if storage.resizable():
            description.pooled_bytes = storage_bytes
    elif not tensor.is_cpu:
        raise TypeError(f"it is on the device '{tensor.device}': move it to the CPU or to a CUDA device")
    if layout.count and address + layout.reach > storage_address + storage_bytes:
        description.obstacle = "its storage has been freed, as FSDP does between the uses of a layer"
    if hasattr(tensor, "_fsdp_flattened"):
        description.note = "a local shard, flattened"
    return description


def _describe_transformed(tensor: Any, stream: int | None) -> Description:
    """Inside grad and vmap a tensor wraps the real one. Each vmap adds an axis, and those are put in front."""
    torch = sys.modules["torch"]
    functorch = torch._C._functorch
    if not functorch.is_functorch_wrapped_tensor(tensor):
        raise TypeError("it has no elements in plain memory, as a sparse or a nested tensor: make it dense first")
    axes = list(range(tensor.dim()))
    while functorch.is_functorch_wrapped_tensor(tensor):
        if functorch.is_functionaltensor(tensor):
            torch._sync(tensor)
        if functorch.is_batchedtensor(tensor):
            batch = functorch.maybe_get_bdim(tensor)
            axes = [batch, *(axis + (axis >= batch) for axis in axes)]
        tensor = functorch.get_unwrapped(tensor)
    with torch._C._DisableFuncTorch():
        return describe_subclass(tensor.detach().permute(axes), stream)


def describe_subclass(tensor: Any, stream: int | None) -> Description:
    """One that wraps other tensors has no memory of its own, and its data_ptr() is only an offset."""
    if hasattr(tensor, "placements") and hasattr(tensor, "_local_tensor"):
        description = describe_subclass(tensor._local_tensor, stream)
        if any(placement.is_partial() for placement in tensor.placements):
            description.note = "this rank's term of a reduction"
        elif not all(placement.is_replicate() for placement in tensor.placements):
            description.note = shard_note(tensor.shape)
        return description
    if type(tensor).__name__ == "AsyncCollectiveTensor":
        return describe_subclass(tensor.trigger_wait(), stream)
    if type(tensor).__torch_dispatch__ is not sys.modules["torch"].Tensor.__torch_dispatch__:
        raise TypeError(
            f"a {type(tensor).__name__} has no elements of its own: show the plain tensor that it stands for"
        )
    return describe_tensor(tensor, stream)
