"""The workloads for Numba's @vectorize and @guvectorize."""

import importlib
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

numba: Any = importlib.import_module("numba")


def functions(t: Any) -> dict[str, tuple[str, str, Callable[..., Any]]]:
    """Types with T for the dtype, a signature, and code. `t` keeps float32 from widening."""

    def axpy(a: float, x: float, y: float) -> Any:
        return a * x + y

    def plus(a: float, b: float) -> Any:
        return a + b

    def gaussian(x: float, mu: float, sigma: float) -> Any:
        z = (x - mu) / sigma
        return math.exp(z * z / t(-2)) / (sigma * t(2.5066282746310002))

    def black_scholes(spot: float, strike: float, years: float, rate: float, vol: float) -> Any:
        spread, half, slope = vol * math.sqrt(years), t(0.5), t(-0.7071067811865476)
        d = (math.log(spot / strike) + (rate + vol * vol * half) * years) / spread
        discounted = strike * math.exp(-rate * years)
        return half * (spot * math.erfc(d * slope) - discounted * math.erfc((d - spread) * slope))

    def haversine(lat1: float, lon1: float, lat2: float, lon2: float) -> Any:
        north, east = math.sin((lat2 - lat1) / 2), math.sin((lon2 - lon1) / 2)
        across = math.cos(lat1) * math.cos(lat2) * east * east
        return 12742 * math.asin(math.sqrt(north * north + across))

    def piecewise(x: float) -> Any:
        if x < 0:
            return 0.0
        return x * x * (3 - 2 * x) if x < 1 else 1 + math.log(x)

    def mandelbrot(re: float, im: float) -> Any:
        x, y, steps = t(0), t(0), 0
        while steps < 256 and x * x + y * y <= t(4):
            x, y, steps = x * x - y * y + re, t(2) * x * y + im, steps + 1
        return steps

    def legendre(n: int, x: float) -> Any:
        before, p = 0.0, 1.0
        for k in range(n):
            before, p = p, ((2 * k + 1) * x * p - k * before) / (k + 1)
        return p

    def student(x: float, freedom: float) -> Any:
        half = (freedom + 1) / 2
        scale = math.lgamma(half) - math.lgamma(freedom / 2) - math.log(freedom * math.pi) / 2
        return math.exp(scale - half * math.log1p(x * x / freedom))

    def product(a: Any, b: Any, c: Any) -> None:
        for i in range(a.shape[0]):
            for j in range(b.shape[1]):
                total = t(0)
                for k in range(a.shape[1]):
                    total += a[i, k] * b[k, j]
                c[i, j] = total

    def softmax(x: Any, y: Any) -> None:
        top, total = x[0], t(0)
        for i in range(x.shape[0]):
            top = max(top, x[i])
        for i in range(x.shape[0]):
            y[i] = math.exp(x[i] - top)
            total += y[i]
        for i in range(x.shape[0]):
            y[i] /= total

    return {
        "axpy": ("T(T,T,T)", "", axpy),
        "plus": ("T(T,T)", "", plus),
        "gaussian": ("T(T,T,T)", "", gaussian),
        "black_scholes": ("T(T,T,T,T,T)", "", black_scholes),
        "haversine": ("T(T,T,T,T)", "", haversine),
        "piecewise": ("T(T)", "", piecewise),
        "mandelbrot": ("int32(T,T)", "", mandelbrot),
        "legendre": ("T(int64,T)", "", legendre),
        "student": ("T(T,T)", "", student),
        "product": ("void(T[:,:],T[:,:],T[:,:])", "(m,n),(n,p)->(m,p)", product),
        "softmax": ("void(T[:],T[:])", "(n)->(n)", softmax),
    }


@cache
def compiled(name: str, dtype: str, **options: Any) -> Any:
    types, signature, function = functions(getattr(numba, dtype))[name]
    loops = [types.replace("T", dtype)]
    if signature:
        return numba.guvectorize(loops, signature, **options)(function)
    return numba.vectorize(loops, identity=0 if name == "plus" else None, **options)(function)


class OnCpu:
    """A function is compiled when it is first asked for."""

    def __init__(self, dtype: str, **options: Any) -> None:
        self.dtype, self.options = dtype, options

    def __getattr__(self, name: str) -> Any:
        function = compiled(name.replace("total", "plus"), self.dtype, **self.options)
        function = getattr(function, "ufunc", function)  # without its Python wrapper
        setattr(self, name, function.reduce if name == "total" else function)
        return getattr(self, name)


def with_all_axes(args: list[Any]) -> Callable[[Any], Any]:
    """numba-cuda 0.30 gets wrong results from an array that has fewer axes than another."""
    most = max(a.ndim for a in args)
    return lambda a: a.reshape((1,) * (most - a.ndim) + a.shape) if 0 < a.ndim < most else a


class OnGpu:
    """Serves one row. Numba has no memory pool, so its first result is the `out` of the rest."""

    def __init__(self, dtype: str) -> None:
        np.__dict__.setdefault("row_stack", np.vstack)  # for some releases of numba-cuda
        self.dtype = dtype
        self.out: Any = None
        self.cuda = importlib.import_module("numba.cuda")
        self.adder = self.cuda.reduce(lambda a, b: a + b)

    def total(self, x: Any, axis: int) -> Any:
        if x.ndim > 1:
            raise AttributeError("Numba reduces only vectors on a GPU")
        return self.adder(x)

    def __getattr__(self, name: str) -> Any:
        kernel = compiled(name, self.dtype, target="cuda")

        def call(*args: Any) -> Any:
            typed = [np.dtype(self.dtype).type(a) if isinstance(a, float) else a for a in args]
            self.out = kernel(*map(with_all_axes(typed), typed), out=self.out)
            return self.out

        return call
