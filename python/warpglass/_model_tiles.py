"""The tiles of a watched model. It needs NumPy."""

import contextlib
import ctypes
import math
from collections.abc import Sequence
from time import monotonic
from typing import Any

import numpy as np

from ._call import Call
from ._frameworks import describe
from ._input import click
from ._layer_table import QUANTITIES, LayerTable
from ._library import OK, holding_gil
from ._meter import BIN_COUNT, LEAST_BIN_EXPONENT
from ._parameters import Parameters

MOST_LABEL_BYTES = 6000
SECONDS_BETWEEN_CLICKS = 0.1


def _labels(names: Sequence[str]) -> str:
    """A large model has room for the names of only some of its layers."""
    names = [name.replace(",", " ") for name in names]
    every = math.ceil(sum(len(name.encode()) for name in names) / max(MOST_LABEL_BYTES - len(names), 1))
    return ",".join(name if row % every == 0 else "" for row, name in enumerate(names))[:MOST_LABEL_BYTES]


class ModelTiles:
    """For each quantity, its RMS by layer and step, and hidden at first, its histograms. Then one layer's output."""

    def __init__(self, name: str, layers: Sequence[str], table: LayerTable) -> None:
        self._name, self._layers, self._table = name, layers, table
        self._rows: dict[str, Sequence[int]] = {}  # the layers that each tile has
        self._clicks_due = 0.0
        self.chosen: int | None = None  # the layer whose output is shown

    def _show(self, tile: str, array: Any, step: int, kind: str | None, always: bool, **parameters: object) -> None:
        encoded_kind = None if kind is None else kind.encode()
        call = Call(
            f"{self._name}/{tile}".encode(), encoded_kind, Parameters(parameters, None), step=ctypes.c_int64(step)
        )
        call.copy(describe(array, None), (), always, monotonic())

    def show_figures(self) -> None:
        table = self._table
        start = table.first_step - 0.5
        end = start + table.columns * table.steps_in_a_column
        for index, quantity in enumerate(QUANTITIES):
            figures = table.figures(index)
            rows = np.flatnonzero(figures["count"].any(axis=1)).tolist()
            if not rows:
                continue
            self._rows[quantity] = self._rows[f"histograms/{quantity}"] = rows
            rms = np.where(figures["bad"] > 0, np.nan, np.minimum(figures["rms"], 3e38)).astype(np.float32)
            # A step holds until the next, however far that is.
            held = np.maximum.accumulate(np.where(figures["count"].any(axis=0), np.arange(table.columns), 0))
            rms = np.ma.masked_where(figures["count"] == 0, rms)[:, held]
            self._show_rows(quantity, rms[rows], (start, end), window="full", xlabel="step", label="RMS")
            bins = table.bins[index, rows]
            shares = np.ma.masked_equal(bins / np.maximum(bins.sum(axis=1, keepdims=True), 1), 0)
            exponents = (LEAST_BIN_EXPONENT, LEAST_BIN_EXPONENT + BIN_COUNT)
            look = {"hidden": True, "cmap": "magma", "xlabel": "log2 of the magnitude", "label": "share"}
            self._show_rows(f"histograms/{quantity}", shares, exponents, **look)

    def _show_rows(self, tile: str, array: Any, across: tuple[float, float], **own: object) -> None:
        labels = _labels([self._layers[row] for row in self._rows[tile]])
        look = {"extent": (*across, len(array) - 0.5, -0.5), "aspect": "auto", "sampling": "nearest", "log": True}
        self._show(tile, array, self._table.last_step, "image", True, row_labels=labels, **look, **own)

    def follow_clicks(self) -> None:
        if monotonic() < self._clicks_due:
            return
        self._clicks_due = monotonic() + SECONDS_BETWEEN_CLICKS
        for tile, rows in self._rows.items():
            while (clicked := click(f"{self._name}/{tile}")) is not None:
                if clicked.index and clicked.index[0] < len(rows):
                    self.chosen = rows[clicked.index[0]]

    def show_output(self, output: Any, step: int) -> None:
        # A click must not end the program, whatever the layer gives.
        with contextlib.suppress(TypeError, ValueError, RuntimeError):
            self._show_output(output, step)

    def _show_output(self, output: Any, step: int) -> None:
        """Of the chosen layer: the channels of its first sample, or else all of it."""
        if (
            self.chosen is None
            or output.numel() < 2
            or holding_gil.warpglass_wants(f"{self._name}/layer".encode()) != OK
        ):
            return
        figures = (
            {key: each[self.chosen, -1] for key, each in self._table.figures(0).items()} if self._table.columns else {}
        )
        title = self._layers[self.chosen]
        if figures.get("count"):
            title += ": {min:.3g} to {max:.3g}, RMS {rms:.3g}".format(**figures) + (
                f", {figures['bad']:.0f} bad" if figures["bad"] else ""
            )
        output = output.detach()
        if output.dim() == 4:
            self._show("layer", output[0, :256, None], step, "grid", False, title=title)
        else:
            kind = "plot" if output.dim() == 1 else "volume" if output.dim() == 5 else "image"
            self._show("layer", output[0] if output.dim() > 2 else output, step, kind, False, title=title)
