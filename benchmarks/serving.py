"""The rate, bandwidth and delay of a running `warpglass serve`, for a client that decodes every frame."""

import argparse
import io
import json
import queue
import random
import statistics
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from PIL import Image
from websockets.sync.client import ClientConnection, connect

from slow_link import SlowLink, in_background


@dataclass
class Arrival:
    time: float
    bytes: int
    has_dialog: bool


class Client:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.arrivals: list[Arrival] = []
        self.picture = Image.new("RGB", (1920, 1080))
        self.figures: dict[str, Any] = {}
        self.keeps_picture = False
        self._decoding: queue.SimpleQueue[tuple[dict[str, Any], float, list[Future[Image.Image]]]] = queue.SimpleQueue()
        self.send(type="size", width=1920, height=1080)
        in_background(self._receive)
        in_background(self._confirm)

    def send(self, **message: object) -> None:
        self.socket.send(json.dumps(message))

    @staticmethod
    def _decode(data: bytes) -> Image.Image:
        image = Image.open(io.BytesIO(data))
        image.load()
        return image

    def _receive(self) -> None:
        decoders = ThreadPoolExecutor(4)
        for data in self.socket:
            if isinstance(data, str):
                header, header_time = json.loads(data), time.monotonic()
                if header["type"] == "figures":
                    self.figures = header
                    self.send(type="alive")
                continue
            transfer, images = time.monotonic() - header_time, io.BytesIO(data)
            patches = [decoders.submit(self._decode, images.read(patch["bytes"])) for patch in header["patches"]]
            self._decoding.put((header, transfer, patches))

    def _confirm(self) -> None:
        while True:
            header, transfer, patches = self._decoding.get()
            for patch, decoded in zip(header["patches"], patches, strict=True):
                image = decoded.result()
                if self.keeps_picture:
                    self.picture.paste(image.resize(patch["area"][2:], Image.Resampling.BILINEAR), patch["area"][:2])
            size = sum(patch["bytes"] for patch in header["patches"])
            self.arrivals.append(Arrival(time.monotonic(), size, any(card[3] > 300 for card in header["cards"])))
            self.send(type="confirm", id=header["id"], transfer_ms=1000 * transfer)

    def rates(self, seconds: float) -> str:
        first = len(self.arrivals)
        time.sleep(seconds)
        frames = self.arrivals[first:]
        return f"{len(frames) / seconds:.1f} FPS, {sum(each.bytes for each in frames) / seconds / 1000:.1f} KB/s"

    def delay(self) -> float:
        """From the key that opens or closes the help to the decoded frame that shows it."""
        time.sleep(random.uniform(0.1, 0.2))
        had_dialog, start = self.arrivals[-1].has_dialog, time.monotonic()
        self.send(type="key", key="F1")
        while self.arrivals[-1].has_dialog == had_dialog:
            time.sleep(0.0005)
        return self.arrivals[-1].time - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("link", help="that the server printed")
    parser.add_argument("--mbit", type=float, help="go through a proxy of this many Mbit/s")
    parser.add_argument("--round-trip-ms", type=float, default=50)
    parser.add_argument("--picture", metavar="F.png", help="save what the client sees while the scene moves")
    options = parser.parse_args()
    link = urlsplit(options.link)
    port = SlowLink(link.port, options.mbit * 1e6, options.round_trip_ms / 1000).port if options.mbit else link.port
    with connect(f"ws://127.0.0.1:{port}/?{link.query}", max_size=None, compression=None, proxy=None) as socket:
        client = Client(socket)
        client.keeps_picture = bool(options.picture)
        time.sleep(2)
        client.keeps_picture = False
        if options.picture:
            client.picture.save(options.picture)
        time.sleep(0.5)
        print(f"moving: {client.rates(4)}, encoded by {client.figures['encoder']}")
        delays = [1000 * client.delay() for _ in range(20)]
        print(f"from input to picture: median {statistics.median(delays):.0f} ms, longest {max(delays):.0f} ms")
        client.send(type="key", key=" ")
        time.sleep(4)
        print(f"at rest: {client.rates(2)}")
        client.send(type="key", key=" ")


if __name__ == "__main__":
    main()
