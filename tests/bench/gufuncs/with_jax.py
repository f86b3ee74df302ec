"""The workloads for JAX, to be run under jit."""

import importlib
from functools import partial
from typing import Any

from cases import Case
from race import Run
from with_formulas import Formulas

jax: Any = importlib.import_module("jax")
jnp = jax.numpy
jax.config.update("jax_default_matmul_precision", "highest")  # or a GPU rounds to 10 bits


class Plain(Formulas):
    def smooth_columns(self, x: Any, weight: float) -> Any:
        def step(level: Any, row: Any) -> tuple[Any, Any]:
            level = weight * row + (1 - weight) * level
            return level, level

        return jax.lax.scan(step, jnp.zeros_like(x[0]), x)[1]

    def smooth(self, x: Any, weight: float) -> Any:
        return self.smooth_columns(x.T, weight).T

    def tridiagonal(self, below: Any, diagonal: Any, above: Any, b: Any) -> Any:
        def forward(before: Any, row: Any) -> tuple[Any, Any]:
            pivot = row[1] - row[0] * before[0]
            now = row[2] / pivot, (row[3] - row[0] * before[1]) / pivot
            return now, now

        def back(after: Any, row: Any) -> tuple[Any, Any]:
            x = row[1] - row[0] * after
            return x, x

        zero = jnp.zeros_like(b[:, 0])
        rows = jax.lax.scan(forward, (zero, zero), (below.T, diagonal.T, above.T, b.T))[1]
        return jax.lax.scan(back, zero, rows, reverse=True)[1].T

    def scatter(self, indices: Any, values: Any, bins: int) -> Any:
        return jnp.zeros(bins, values.dtype).at[indices].add(values)

    def histogram(self, x: Any) -> Any:
        return jnp.zeros(256, "int64").at[x].add(1)

    def drawdown_of_columns(self, x: Any) -> Any:
        return (jax.lax.cummax(x) - x).max(0)

    def weigh(self, x: Any, weight: Any) -> Any:
        return self.scatter((x * 64).astype("int32"), weight, 64)


class Others:
    """Second ways, which are faster for some shapes or on some machines."""

    def dot(self, a: Any, b: Any) -> Any:
        return (a * b).sum()

    def all_pairs(self, a: Any, b: Any) -> Any:
        return jnp.sqrt(((a[:, None] - b) ** 2).sum(-1))

    def search(self, table: Any, x: Any) -> Any:
        return jnp.searchsorted(table, x, method="scan_unrolled").astype("int64")

    def potential(self, points: Any, bodies: Any, mass: Any) -> Any:
        return jax.lax.rsqrt(Formulas(jnp).squares(points, bodies) + 0.01) @ mass


def libraries() -> list[Any]:
    return [Plain(jnp), Others()]


def queued(case: Case, library: Any, arrays: list[Any]) -> Run:
    return partial(jax.jit(partial(case.call, library)), *arrays)


def jitted(case: Case, library: Any, arrays: list[Any]) -> Run:
    run = queued(case, library, jax.device_put(arrays))
    return lambda: run().block_until_ready()
