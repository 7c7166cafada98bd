"""The bytes and the time of one gather of an 8192x8192 field. Run it as `torchrun --nproc-per-node N gathering.py`."""

import pickle
import statistics
import time

import torch
import torch.distributed as dist

import warpglass as wg

dist.init_process_group("gloo")
rank, size, side = dist.get_rank(), dist.get_world_size(), 8192
device = "cuda" if torch.cuda.is_available() else "cpu"
shard = torch.rand(side // size, side, device=device)
wg.start("none")

sent: list[object] = []
gather_object = dist.gather_object
dist.gather_object = lambda own, *rest: (sent.append(own), gather_object(own, *rest))[1]
seconds = []
for _ in range(12):
    dist.barrier()
    start = time.perf_counter()
    wg.gather(shard, "field")
    seconds.append(time.perf_counter() - start)
if rank == 0:
    megabytes, milliseconds = len(pickle.dumps(sent[-1])) / 1e6, 1000 * statistics.median(seconds[2:])
    print(f"{size} ranks on {device}: {megabytes:.2f} MB from each, {milliseconds:.0f} ms")
dist.destroy_process_group()
