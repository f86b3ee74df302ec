"""The workloads for NumPy, with SciPy's routines where it has them."""

import importlib
from typing import Any

import numpy as np
from with_formulas import Formulas

signal: Any = importlib.import_module("scipy.signal")
distance: Any = importlib.import_module("scipy.spatial.distance")


class Plain(Formulas):
    def smooth_columns(self, x: Any, weight: float) -> Any:
        y = weight * x
        for before, row in zip(y, y[1:], strict=False):
            row += (1 - weight) * before
        return y

    def scatter(self, indices: Any, values: Any, bins: int) -> Any:
        totals = np.zeros(bins, values.dtype)
        np.add.at(totals, indices, values)
        return totals

    def drawdown_of_columns(self, x: Any) -> Any:
        return (np.maximum.accumulate(x) - x).max(0)

    def weigh(self, x: Any, weight: Any) -> Any:
        return np.bincount((x * 64).astype("int64"), weight, 64)


class Routines:
    """Other ways, through a routine that was made for the job."""

    def all_pairs(self, a: Any, b: Any) -> Any:
        return distance.cdist(a, b).astype(a.dtype, copy=False)

    def smooth(self, x: Any, weight: float, axis: int = -1) -> Any:
        above, below = np.array([weight], x.dtype), np.array([1, weight - 1], x.dtype)
        return signal.lfilter(above, below, x, axis)

    def smooth_columns(self, x: Any, weight: float) -> Any:
        return self.smooth(x, weight, 0)

    def solve(self, a: Any, b: Any) -> Any:
        return np.linalg.solve(a, b[..., None])[..., 0]

    def scatter(self, indices: Any, values: Any, bins: int) -> Any:
        return np.bincount(indices, values, bins)

    def rms_norm(self, x: Any, gain: Any) -> Any:
        y = x * (1 / np.sqrt(np.einsum("ij,ij->i", x, x) / len(gain) + 1e-6))[:, None]
        y *= gain
        return y

    def histogram(self, x: Any) -> Any:
        return np.bincount(x, minlength=256)


def libraries() -> list[Any]:
    return [Plain(np), Routines()]
