"""The workloads as whole-array formulas, for NumPy, JAX and PyTorch."""

import math
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Formulas:
    xp: Any
    erfc: Any

    def axpy(self, a: float, x: Any, y: Any) -> Any:
        return a * x + y

    def plus(self, a: Any, b: Any) -> Any:
        return a + b

    def total(self, x: Any, axis: int) -> Any:
        return x.sum(axis)

    def gaussian(self, x: Any, mu: float, sigma: float) -> Any:
        z = (x - mu) / sigma
        return self.xp.exp(z * z / -2) / (sigma * math.sqrt(2 * math.pi))

    def black_scholes(self, spot: Any, strike: Any, years: Any, rate: float, vol: float) -> Any:
        def cdf(x: Any) -> Any:
            return self.erfc(x * -math.sqrt(0.5)) / 2

        spread = vol * self.xp.sqrt(years)
        d = (self.xp.log(spot / strike) + (rate + vol * vol / 2) * years) / spread
        return spot * cdf(d) - strike * self.xp.exp(-rate * years) * cdf(d - spread)

    def haversine(self, lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> Any:
        xp = self.xp
        north, east = xp.sin((lat2 - lat1) / 2), xp.sin((lon2 - lon1) / 2)
        return 12742 * xp.arcsin(xp.sqrt(north**2 + xp.cos(lat1) * xp.cos(lat2) * east**2))

    def piecewise(self, x: Any) -> Any:
        low = self.xp.clip(x, 0, 1)
        return low * low * (3 - 2 * low) + self.xp.log(self.xp.maximum(x, 1))

    def legendre(self, n: int, x: Any) -> Any:
        before, p = 1, x
        for k in range(1, n):
            before, p = p, ((2 * k + 1) * x * p - k * before) / (k + 1)
        return p

    def student(self, t: Any, freedom: float) -> Any:
        half = (freedom + 1) / 2
        scale = math.lgamma(half) - math.lgamma(freedom / 2) - math.log(freedom * math.pi) / 2
        return self.xp.exp(scale - half * self.xp.log1p(t * t / freedom))

    def product(self, a: Any, b: Any) -> Any:
        """Once it is fused, this beats a batched matrix product on blocks so small."""
        return (a[..., None] * b[..., None, :, :]).sum(-2)

    def dot(self, a: Any, b: Any) -> Any:
        return (a * b).sum(-1)

    def softmax(self, x: Any) -> Any:
        y = self.xp.exp(x - x.max(-1, keepdims=True))
        return y / y.sum(-1, keepdims=True)


class Eager(Formulas):
    """For NumPy and CuPy, which run an operation at a time."""

    def product(self, a: Any, b: Any) -> Any:
        return a @ b

    def mandelbrot(self, re: Any, im: Any) -> Any:
        """Points that have escaped are dropped."""
        c = re + 1j * im
        steps, left = self.xp.full(c.shape, 256, "int32"), self.xp.arange(c.size)
        z = c = c.ravel()
        for step in range(1, 256):
            stays = z.real**2 + z.imag**2 <= 4
            steps.flat[left[~stays]] = step
            z, c, left = z[stays], c[stays], left[stays]
            z = z * z + c
        return steps


def jax_library(jax: Any) -> Any:
    jnp = jax.numpy

    class Traced(Formulas):
        def mandelbrot(self, re: Any, im: Any) -> Any:
            def advance(_: Any, state: tuple[Any, Any]) -> tuple[Any, Any]:
                z, steps = state
                return z * z + (re + 1j * im), steps + (z.real**2 + z.imag**2 <= 4)

            start = jnp.zeros_like(re + 1j * im), jnp.zeros_like(re + im, "int32")
            return jax.lax.fori_loop(0, 256, advance, start, unroll=8)[1]

    return Traced(jnp, jax.scipy.special.erfc)


def torch_library(torch: Any) -> Any:
    class Compiled(Formulas):
        def softmax(self, x: Any) -> Any:
            return torch.softmax(x, -1)

    return Compiled(torch, torch.erfc)
