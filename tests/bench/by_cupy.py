"""The workloads for CuPy: an ElementwiseKernel, or its own routine where it has one."""

from types import SimpleNamespace
from typing import Any

from by_arrays import Eager

KERNELS = {
    "axpy": ("T a, T x, T y", "T z", "z = a * x + y"),
    "plus": ("T a, T b", "T z", "z = a + b"),
    "gaussian": (
        "T x, T mu, T sigma",
        "T y",
        "T z = (x - mu) / sigma; y = exp(z * z / -2) / (sigma * (T)2.5066282746310002)",
    ),
    "black_scholes": (
        "T spot, T strike, T years, T rate, T vol",
        "T price",
        """T spread = vol * sqrt(years), slope = -0.7071067811865476;
        T d = (log(spot / strike) + (rate + vol * vol / 2) * years) / spread;
        T discounted = strike * exp(-rate * years);
        price = (spot * erfc(d * slope) - discounted * erfc((d - spread) * slope)) / 2""",
    ),
    "mandelbrot": (
        "T re, T im",
        "int32 result",
        """T x = 0, y = 0;
        int steps = 0;
        for (; steps < 256 && x * x + y * y <= 4; steps++) {
            T next = x * x - y * y + re;
            y = 2 * x * y + im;
            x = next;
        }
        result = steps""",
    ),
}


def cupy_library(cp: Any) -> Any:
    own = Eager(cp, None)
    kernels = {name: cp.ElementwiseKernel(*code, name) for name, code in KERNELS.items()}
    return SimpleNamespace(**kernels, total=own.total, product=own.product, softmax=own.softmax)
