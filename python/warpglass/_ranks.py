"""The collectives of the engine that a program already has. None is imported unless the program has done so."""

import importlib
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Ranks:
    rank: int
    all_gather: Callable[[Any], list[Any]]
    gather: Callable[[Any], list[Any] | None]  # to rank 0


def _of_torch(group: Any) -> Ranks:
    distributed = sys.modules["torch.distributed"]
    rank, size = distributed.get_rank(group), distributed.get_world_size(group)

    def all_gather(own: Any) -> list[Any]:
        distributed.all_gather_object(everything := [None] * size, own, group)
        return everything

    def gather(own: Any) -> list[Any] | None:
        everything = [None] * size if rank == 0 else None
        distributed.gather_object(own, everything, 0 if group is None else distributed.get_global_rank(group, 0), group)
        return everything

    return Ranks(rank, all_gather, gather)


def _of_mpi(communicator: Any) -> Ranks:
    return Ranks(communicator.Get_rank(), communicator.allgather, communicator.gather)


def _all_gather_with_jax(own: Any) -> list[Any]:
    numpy = importlib.import_module("numpy")
    all_gather = importlib.import_module("jax.experimental.multihost_utils").process_allgather
    message = numpy.frombuffer(pickle.dumps(own), numpy.uint8)
    longest = int(all_gather(numpy.int32(message.size)).max())
    # Each new length is compiled, so lengths are rounded up.
    padded = numpy.pad(message, (0, (1 << longest.bit_length()) - message.size))
    return [pickle.loads(each.tobytes()) for each in all_gather(padded)]


def ranks_for(given: Any, is_jax_array: bool) -> Ranks | None:
    """`given` is a process group, a communicator or None. A process that is outside it gets None."""
    if hasattr(given, "Get_rank"):
        return _of_mpi(given) if given else None
    distributed, mpi, jax = (sys.modules.get(name) for name in ("torch.distributed", "mpi4py.MPI", "jax"))
    has_torch = distributed is not None and distributed.is_available() and distributed.is_initialized()
    if distributed is not None and has_torch and (given is None or isinstance(given, distributed.ProcessGroup)):
        return _of_torch(given)
    if distributed is not None and has_torch and given == distributed.GroupMember.NON_GROUP_MEMBER:
        return None
    if given is not None:
        raise TypeError(f"ranks must be a process group of torch.distributed or an mpi4py communicator, not {given!r}")
    if jax is not None and (is_jax_array or jax.distributed.is_initialized()) and jax.process_count() > 1:
        return Ranks(jax.process_index(), _all_gather_with_jax, _all_gather_with_jax)
    if mpi is not None and mpi.Is_initialized():
        return _of_mpi(mpi.COMM_WORLD)
    return Ranks(0, lambda own: [own], lambda own: [own])
