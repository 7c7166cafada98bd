"""The figures of a model's layers against the steps, in bounded memory. It needs NumPy."""

from typing import Any

import numpy as np

from ._meter import BIN_COUNT, Reading

QUANTITIES = ("output", "weights", "gradients")
MOST_COLUMNS = 256


def _unordered(keys: Any) -> Any:
    """The inverse of Figures::ordered()."""
    return np.where(keys >> 31 != 0, keys & 0x7FFFFFFF, ~keys).astype(np.uint32).view(np.float32)


class LayerTable:
    """A column is one step, or later an equal run of steps. It has their range, their RMS and their bad values."""

    def __init__(self, layers: int) -> None:
        self._shape = (len(QUANTITIES), layers)
        self._sums = np.zeros((MOST_COLUMNS, 3, *self._shape))  # the count, the bad and the sum of squares
        self._reaches = np.full(
            (MOST_COLUMNS, 2, *self._shape), np.nan, np.float32
        )  # the greatest, and minus the least
        self.bins = np.zeros((*self._shape, BIN_COUNT), np.float32)  # the last that were counted
        self.first_step = self.last_step = 0
        self.steps_in_a_column = 1
        self.columns = 0

    def add(self, reading: Reading) -> None:
        figures = reading.figures.reshape(self._shape)
        column = self._column_for(reading.step)
        scales = np.array([[1], [1], [reading.scale or 1]])
        with np.errstate(all="ignore"):
            self._sums[column] += (figures["count"], figures["bad"], figures["sum_of_squares"] / scales**2)
            reaches = np.array([_unordered(figures["greatest"]), -_unordered(~figures["inverted_least"])]) / scales
            np.fmax(self._reaches[column], reaches, out=self._reaches[column], casting="unsafe")
        if figures["bins"].any():
            counted = figures["bins"].any(axis=2)
            self.bins[counted] = figures["bins"][counted]
            shift = max(0, min(round(np.log2(reading.scale or 1)), BIN_COUNT - 1))
            gradients = np.pad(figures["bins"][2, :, shift:], ((0, 0), (0, shift)))
            gradients[:, 0] += figures["bins"][2, :, :shift].sum(axis=1, dtype=np.uint32)
            self.bins[2, counted[2]] = gradients[counted[2]]

    def _column_for(self, step: int) -> int:
        if self.columns == 0 or step < self.first_step:
            self._forget_from(0)
            self.first_step, self.steps_in_a_column = step, 1
        elif step < self.last_step:
            # As a curve does, it starts again from there.
            self._forget_from((step - self.first_step) // self.steps_in_a_column)
        while (column := (step - self.first_step) // self.steps_in_a_column) >= MOST_COLUMNS:
            half = MOST_COLUMNS // 2
            self._sums[:half] = self._sums[::2] + self._sums[1::2]
            self._reaches[:half] = np.fmax(self._reaches[::2], self._reaches[1::2])
            self._forget_from(half)
            self.steps_in_a_column *= 2
        self.last_step, self.columns = step, column + 1
        return column

    def _forget_from(self, column: int) -> None:
        self._sums[column:], self._reaches[column:] = 0, np.nan

    def figures(self, quantity: int) -> dict[str, Any]:
        """Each is (layers, columns). Those of finite values are NaN where there were none."""
        count, bad, squares = self._sums[: self.columns, :, quantity].transpose(1, 2, 0)
        greatest, minus_least = self._reaches[: self.columns, :, quantity].transpose(1, 2, 0)
        with np.errstate(all="ignore"):
            rms = np.sqrt(squares / (count - bad))
        return {"count": count.copy(), "bad": bad.copy(), "rms": rms, "min": -minus_least, "max": greatest.copy()}
