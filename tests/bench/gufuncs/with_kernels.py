"""The workloads for CuPy: as plain hand-written kernels, and through its own routines."""

import importlib
import math
from functools import cache
from pathlib import Path
from typing import Any

from with_formulas import Formulas

cp: Any = importlib.import_module("cupy")
cupyx: Any = importlib.import_module("cupyx")

SOURCE = Path(__file__).with_name("by_hand.cu").read_text()
THREADS = 256
STRIDING = 1024 * THREADS  # the threads of a kernel whose loop strides over the grid


@cache
def kernel(name: str, dtype: str, size: int) -> Any:
    real = {"float64": "double"}.get(dtype, "float")
    return cp.RawKernel(SOURCE, name, (f"-DREAL={real}", f"-DSIZE={size}"))


def launch(name: str, threads: int | tuple[int, int], *arguments: Any, size: int = 1) -> Any:
    """`threads` is a count, or rows and columns. The last argument is the result."""
    rows, columns = threads if isinstance(threads, tuple) else (1, threads)
    function = kernel(name, arguments[-1].dtype.name, size)
    function((math.ceil(columns / THREADS), rows), (THREADS,), arguments)
    return arguments[-1]


class ByHand:
    """A thread for each result. The size of a local array is a constant."""

    def jacobi(self, u: Any) -> Any:
        out = cp.empty((len(u) - 2, u.shape[1] - 2), u.dtype)
        return launch("jacobi", out.shape, u.shape[1], u, out)

    def shifted_laplacian(self, u: Any) -> Any:
        out = cp.empty((len(u) - 2, u.shape[1] - 2), u.dtype)
        return launch("laplacian", out.shape, u.shape[1], u, out)

    def all_pairs(self, a: Any, b: Any) -> Any:
        out = cp.empty((len(a), len(b)), a.dtype)
        return launch("all_pairs", out.shape, *b.shape, a, b, out)

    def smooth(self, x: Any, weight: float) -> Any:
        (m, n), weight = x.shape, x.dtype.type(weight)
        return launch("smooth", m, m, n, n, 1, x, weight, cp.empty_like(x))

    def smooth_columns(self, x: Any, weight: float) -> Any:
        (m, n), weight = x.shape, x.dtype.type(weight)
        return launch("smooth", n, n, m, 1, n, x, weight, cp.empty_like(x))

    def search(self, table: Any, x: Any) -> Any:
        return launch("search", len(x), len(x), len(table), table, x, cp.empty(len(x), "int64"))

    def polynomial(self, coefficients: Any, x: Any) -> Any:
        sizes = len(x), len(coefficients)
        return launch("polynomial", len(x), *sizes, coefficients, x, cp.empty_like(x))

    def tridiagonal(self, *arrays: Any) -> Any:
        count, n = arrays[0].shape
        return launch("tridiagonal", count, count, *arrays, cp.empty_like(arrays[0]), size=n)

    def solve(self, a: Any, b: Any) -> Any:
        return launch("solve", len(b), len(b), a, b, cp.empty_like(b), size=b.shape[1])

    def quaternion(self, v: Any) -> Any:
        return launch("quaternion", len(v), len(v), v, cp.empty((len(v), 4), v.dtype))

    def potential(self, points: Any, bodies: Any, mass: Any) -> Any:
        out = cp.empty(len(points), points.dtype)
        return launch("potential", len(out), len(out), len(mass), points, bodies, mass, out)

    def histogram(self, x: Any) -> Any:
        return launch("histogram", STRIDING, len(x), x, cp.zeros(256, "int64"))

    def heat(self, u: Any) -> Any:
        out = cp.empty([length - 2 for length in u.shape], u.dtype)
        return launch("heat", (len(out), out[0].size), *u.shape[1:], u, out)

    def standardise_columns(self, x: Any) -> Any:
        return launch("standardise", x.shape[1], *x.shape, x, cp.empty_like(x))

    def nearest(self, points: Any, centres: Any) -> Any:
        out = cp.empty(len(points), "int64")
        return launch("nearest", len(out), len(out), *centres.shape, points, centres, out)

    def drawdown_of_columns(self, x: Any) -> Any:
        return launch("drawdown", x.shape[1], *x.shape, x, cp.empty_like(x[0]))

    def interpolate(self, table: Any, x: Any) -> Any:
        return launch("interpolate", len(x), len(x), len(table), table, x, cp.empty_like(x))

    def facing(self, corners: Any) -> Any:
        out = cp.empty((len(corners), 3), corners.dtype)
        return launch("facing", len(out), len(out), corners, out)

    def weigh(self, x: Any, weight: Any) -> Any:
        return launch("weigh", STRIDING, len(x), x, weight, cp.zeros(64, x.dtype))

    def warping(self, a: Any, b: Any) -> Any:
        return launch("warping", len(a), len(a), a, b, cp.empty(len(a), a.dtype), size=a.shape[1])


class Routines:
    def matvec(self, a: Any, x: Any) -> Any:
        return a @ x

    def dot(self, a: Any, b: Any) -> Any:
        return a @ b

    def search(self, table: Any, x: Any) -> Any:
        return cp.searchsorted(table, x)

    def change_of_columns(self, x: Any) -> Any:
        return Formulas(cp).change_of_columns(x)

    def running_sum(self, x: Any) -> Any:
        return cp.cumsum(x)

    def scatter(self, indices: Any, values: Any, bins: int) -> Any:
        totals = cp.zeros(bins, values.dtype)
        cupyx.scatter_add(totals, indices, values)
        return totals


def libraries() -> list[Any]:
    return [ByHand(), Routines()]
