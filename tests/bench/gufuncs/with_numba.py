"""The workloads as loops for Numba's njit, each in the order that suits the memory.

Unlike guvectorize, njit knows that an array is contiguous, and can vectorise across blocks. NumPy
allocates the results, because it asks for huge pages and Numba does not.
"""

import importlib
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

numba: Any = importlib.import_module("numba")

Loop = Callable[..., Any]
f32 = np.float32


@cache
def compiled(loop: Loop, fastmath: bool) -> Any:
    return numba.njit(loop, fastmath=fastmath, error_model="numpy")


def returning(loop: Loop) -> Any:
    """Makes a method of a loop that returns a number."""
    return lambda self, *args: compiled(loop, self.fastmath)(*args)


def filling(shape: Callable[..., Any], dtype: str | None = None) -> Callable[[Loop], Any]:
    """Makes a method of a loop whose last argument is the result. `shape` gets the others."""

    def decorate(loop: Loop) -> Any:
        def method(self: Any, *args: Any) -> Any:
            out = np.empty(shape(*args), dtype or args[0].dtype)
            compiled(loop, self.fastmath)(*args, out)
            return out

        return method

    return decorate


def like_first(x: Any, *_: Any) -> Any:
    return x.shape


def like_last(*arrays: Any) -> Any:
    return arrays[-1].shape


def each_row(x: Any, *_: Any) -> Any:
    return len(x)


def inner(u: Any) -> Any:
    return u.shape[0] - 2, u.shape[1] - 2


def pairs(a: Any, b: Any) -> Any:
    return len(a), len(b)


@filling(inner)
def jacobi(u: Any, out: Any) -> None:
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = (u[i, j + 1] + u[i + 2, j + 1] + u[i + 1, j] + u[i + 1, j + 2]) / f32(4)


@returning
def dot(a: Any, b: Any) -> Any:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@filling(pairs)
def all_pairs(a: Any, b: Any, out: Any) -> None:
    columns = b.T.copy()
    for i in range(len(a)):
        row = out[i]
        row[:] = 0
        for k in range(a.shape[1]):
            coordinate = a[i, k]
            for j in range(len(row)):
                difference = coordinate - columns[k, j]
                row[j] += difference * difference
        for j in range(len(row)):
            row[j] = math.sqrt(row[j])


@filling(like_first)
def smooth(x: Any, weight: float, out: Any) -> None:
    new, old = x.dtype.type(weight), x.dtype.type(1 - weight)
    for i in range(x.shape[0]):
        level = x.dtype.type(0)
        for j in range(x.shape[1]):
            level = new * x[i, j] + old * level
            out[i, j] = level


@filling(like_first)
def smooth_columns(x: Any, weight: float, out: Any) -> None:
    new, old = x.dtype.type(weight), x.dtype.type(1 - weight)
    level = np.zeros(x.shape[1], x.dtype)
    for i in range(x.shape[0]):
        for j in range(x.shape[1]):
            level[j] = out[i, j] = new * x[i, j] + old * level[j]


@filling(like_last, "int64")
def search(table: Any, x: Any, out: Any) -> None:
    one = np.uint64(1)  # an unsigned index is not tested for being negative
    for i in range(len(x)):
        low, high = np.uint64(0), np.uint64(len(table))
        while low < high:
            middle = (low + high) >> one
            if table[middle] < x[i]:
                low = middle + one
            else:
                high = middle
        out[i] = low


@cache
def evaluator(n: int) -> Any:
    """The number of terms is a constant, so their loop is unrolled and the outer one vectorised."""

    @filling(like_last)
    def horner(coefficients: Any, x: Any, out: Any) -> None:
        for i in range(len(x)):
            total = coefficients[0]
            for k in range(1, n):
                total = total * x[i] + coefficients[k]
            out[i] = total

    return horner


def polynomial(self: Any, coefficients: Any, x: Any) -> Any:
    return evaluator(len(coefficients))(self, coefficients, x)


@filling(like_first)
def tridiagonal(below: Any, diagonal: Any, above: Any, b: Any, x: Any) -> None:
    n = b.shape[1]
    ratio = np.empty(n)
    for s in range(len(b)):
        last_ratio, last = 0.0, 0.0
        for i in range(n):
            pivot = diagonal[s, i] - below[s, i] * last_ratio
            ratio[i] = last_ratio = above[s, i] / pivot
            x[s, i] = last = (b[s, i] - below[s, i] * last) / pivot
        for i in range(n - 2, -1, -1):
            x[s, i] = last = x[s, i] - ratio[i] * last


@cache
def solver(n: int) -> Any:
    """The size is a constant, so the loops are unrolled."""

    @filling(like_last)
    def eliminate(a: Any, b: Any, x: Any) -> None:
        work = np.empty((n, n))
        for s in range(len(b)):
            for i in range(n):
                x[s, i] = b[s, i]
                for j in range(n):
                    work[i, j] = a[s, i, j]
            for k in range(n):
                for i in range(k + 1, n):
                    factor = work[i, k] / work[k, k]
                    for j in range(k + 1, n):
                        work[i, j] -= factor * work[k, j]
                    x[s, i] -= factor * x[s, k]
            for i in range(n - 1, -1, -1):
                total = x[s, i]
                for j in range(i + 1, n):
                    total -= work[i, j] * x[s, j]
                x[s, i] = total / work[i, i]

    return eliminate


def solve(self: Any, a: Any, b: Any) -> Any:
    return solver(b.shape[1])(self, a, b)


@filling(lambda v: (len(v), 4))
def quaternion(v: Any, q: Any) -> None:
    for i in range(len(v)):
        x, y, z = v[i, 0], v[i, 1], v[i, 2]
        angle = math.sqrt(x * x + y * y + z * z)
        scale = math.sin(angle / f32(2)) / angle if angle > 0 else f32(0)
        q[i, 0], q[i, 1], q[i, 2] = scale * x, scale * y, scale * z
        q[i, 3] = math.cos(angle / f32(2))


@filling(lambda x: x.shape[1])
def change_of_columns(x: Any, out: Any) -> None:
    for j in range(len(out)):
        out[j] = x[-1, j] - x[0, j]


@filling(lambda indices, values, bins: bins, "float64")
def scatter(indices: Any, values: Any, bins: int, totals: Any) -> None:
    totals[:] = 0
    for i in range(len(indices)):
        totals[indices[i]] += values[i]


@returning
def total_error(a: Any, b: Any) -> Any:
    total = 0.0
    for i in range(len(a)):
        total += (a[i] - b[i]) ** 2
    return total


@filling(each_row)
def row_losses(scores: Any, labels: Any, out: Any) -> None:
    for i in range(len(scores)):
        total = f32(0)
        for j in range(scores.shape[1]):
            total += math.log1p(math.exp(scores[i, j])) - labels[i, j] * scores[i, j]
        out[i] = total


@filling(inner)
def shifted_laplacian(u: Any, out: Any) -> None:
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            around = u[i, j + 1] + u[i + 2, j + 1] + u[i + 1, j] + u[i + 1, j + 2]
            out[i, j] = around - f32(4) * u[i + 1, j + 1]


@filling(like_first)
def running_sum(x: Any, out: Any) -> None:
    total = 0.0
    for i in range(len(x)):
        total += x[i]
        out[i] = total


@filling(like_first)
def rms_norm(x: Any, gain: Any, out: Any) -> None:
    for i in range(len(x)):
        total = f32(0)
        for j in range(len(gain)):
            total += x[i, j] * x[i, j]
        scale = f32(1) / math.sqrt(total / f32(len(gain)) + f32(1e-6))
        for j in range(len(gain)):
            out[i, j] = x[i, j] * scale * gain[j]


@filling(each_row)
def potential(points: Any, bodies: Any, mass: Any, out: Any) -> None:
    columns = bodies.T.copy()
    for i in range(len(points)):
        total, a, b, c = f32(0), points[i, 0], points[i, 1], points[i, 2]
        for j in range(len(mass)):
            x, y, z = columns[0, j] - a, columns[1, j] - b, columns[2, j] - c
            total += mass[j] / math.sqrt(x * x + y * y + z * z + f32(0.01))
        out[i] = total


@filling(lambda x: 256, "int64")
def histogram(x: Any, counts: Any) -> None:
    counts[:] = 0
    for i in range(len(x)):
        counts[x[i]] += 1


@filling(lambda u: [length - 2 for length in u.shape])
def heat(u: Any, out: Any) -> None:
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            row = u[i + 1, j + 1]
            for k in range(out.shape[2]):
                layers = u[i, j + 1, k + 1] + u[i + 2, j + 1, k + 1]
                around = layers + u[i + 1, j, k + 1] + u[i + 1, j + 2, k + 1] + row[k] + row[k + 2]
                out[i, j, k] = f32(0.25) * row[k + 1] + f32(0.125) * around


@filling(each_row)
def matvec(a: Any, x: Any, out: Any) -> None:
    for i in range(len(a)):
        total = f32(0)
        for j in range(len(x)):
            total += a[i, j] * x[j]
        out[i] = total


@filling(like_first)
def standardise_columns(x: Any, out: Any) -> None:
    m, n = x.shape
    mean, spread = np.zeros(n, f32), np.zeros(n, f32)
    for i in range(m):
        for j in range(n):
            mean[j] += x[i, j]
    mean /= f32(m)
    for i in range(m):
        for j in range(n):
            spread[j] += (x[i, j] - mean[j]) * (x[i, j] - mean[j])
    scale = f32(1) / np.sqrt(spread / f32(m))
    for i in range(m):
        for j in range(n):
            out[i, j] = (x[i, j] - mean[j]) * scale[j]


@cache
def finder(n: int) -> Any:
    """The length of a point is a constant, so its loop is unrolled."""

    @filling(each_row, "int64")
    def find(points: Any, centres: Any, out: Any) -> None:
        for p in range(len(points)):
            least, which = math.inf, 0
            for c in range(len(centres)):
                total = 0.0
                for i in range(n):
                    total += (points[p, i] - centres[c, i]) ** 2
                if total < least:
                    least, which = total, c
            out[p] = which

    return find


def nearest(self: Any, points: Any, centres: Any) -> Any:
    return finder(points.shape[1])(self, points, centres)


@filling(lambda x: x.shape[1])
def drawdown_of_columns(x: Any, worst: Any) -> None:
    peak = np.zeros(len(worst))
    worst[:] = 0
    for i in range(len(x)):
        for j in range(len(worst)):
            peak[j] = x[i, j] if x[i, j] > peak[j] else peak[j]
            fall = peak[j] - x[i, j]
            worst[j] = fall if fall > worst[j] else worst[j]


@filling(like_last)
def interpolate(table: Any, x: Any, out: Any) -> None:
    for k in range(len(x)):
        position = x[k] * f32(len(table) - 1)
        i = np.uint32(min(int(position), len(table) - 2))
        out[k] = table[i] + (position - f32(i)) * (table[i + np.uint32(1)] - table[i])


@filling(lambda corners: (len(corners), 3))
def facing(c: Any, out: Any) -> None:
    for t in range(len(c)):
        ax, ay, az = c[t, 1, 0] - c[t, 0, 0], c[t, 1, 1] - c[t, 0, 1], c[t, 1, 2] - c[t, 0, 2]
        bx, by, bz = c[t, 2, 0] - c[t, 0, 0], c[t, 2, 1] - c[t, 0, 1], c[t, 2, 2] - c[t, 0, 2]
        x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        length = math.sqrt(x * x + y * y + z * z)
        out[t, 0], out[t, 1], out[t, 2] = x / length, y / length, z / length


@filling(lambda x, weight: 64)
def weigh(x: Any, weight: Any, totals: Any) -> None:
    totals[:] = 0
    for i in range(len(x)):
        totals[np.uint32(x[i] * 64)] += weight[i]


@filling(each_row)
def warping(a: Any, b: Any, out: Any) -> None:
    n = a.shape[1]
    cost = np.empty(n + 1, f32)
    for s in range(len(a)):
        cost[:] = 1e30
        cost[0] = 0
        for i in range(n):
            diagonal, left = cost[0], f32(1e30)
            cost[0] = left
            for j in range(n):
                least = min(diagonal, cost[j + 1], left)
                diagonal = cost[j + 1]
                cost[j + 1] = left = abs(a[s, i] - b[s, j]) + least
        out[s] = cost[n]


@filling(like_last)
def column_deviations(x: Any, centres: Any, out: Any) -> None:
    out[:] = 0
    for i in range(len(x)):
        for j in range(len(out)):
            out[j] += abs(x[i, j] - centres[j])


class Loops:
    """The functions of this file, as the methods of a library."""

    def __init__(self, fastmath: bool = False) -> None:
        self.fastmath = fastmath

    def __getattr__(self, name: str) -> Any:
        if name not in globals():
            raise AttributeError(name)
        setattr(self, name, globals()[name].__get__(self))
        return getattr(self, name)
