"""Describes JAX's arrays. It takes none of JAX's memory, and leaves each array free to be donated."""

import functools
import importlib
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ._description import Description, layout_of, shard_note
from ._dlpack import describe_dlpack


@functools.cache
def _compute_stream(device: Any) -> int | None:
    """JAX frees and reuses memory in the order of this stream. It tells only a callback, which old versions lack."""
    jax = sys.modules["jax"]
    try:
        buffer_callback = importlib.import_module("jax.experimental.buffer_callback").buffer_callback
    except ImportError:
        return None
    # The callback runs when it is launched, so waiting for it is no wait for the card.
    stream: Future[int] = Future()
    call = buffer_callback(lambda context, _out: stream.set_result(context.stream), (), has_side_effect=True)

    def run() -> None:
        with jax.default_device(device):
            jax.jit(call)()

    # Another thread is outside of any jit or mesh that the caller is in.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(run).result()
    return stream.result()


def describe_jax(array: Any, stream: int | None) -> Description:
    if isinstance(array, sys.modules["jax"].core.Tracer):
        raise TypeError("it is being traced: show it outside of jit, grad and vmap")
    layout = layout_of(array.dtype, array.shape)
    if array.is_deleted():
        return Description(0, layout, None, obstacle="it has been deleted or donated")
    local = array if len(array.sharding.device_set) == 1 else array.addressable_data(0)
    (device,) = local.devices()
    own_stream = _compute_stream(device) if device.platform == "gpu" else None
    description = describe_dlpack(local, stream if own_stream is None else own_stream)
    # A buffer that is still lent out could not be donated.
    description.needs_owner = False
    if local.shape != array.shape:
        description.note = shard_note(array.shape)
    return description
