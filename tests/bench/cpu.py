"""One CPU thread: the cpu target against Numba, NumPy and JAX. Arguments pick rows by name."""

import importlib
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from by_arrays import Eager, jax_library
from by_numba import OnCpu
from chart import draw
from race import (
    Run,
    Times,
    figure,
    hold_to_one_thread,
    mean_ratio,
    print_head,
    print_row,
    race,
    ratio,
)
from rows import ON_CPU, Row, ours

hold_to_one_thread()
jax: Any = importlib.import_module("jax")
special: Any = importlib.import_module("scipy.special")

SMALL = 1 << 14
PEERS = ["Numba", "Numba `fastmath`", "NumPy", "JAX"]


def contenders(row: Row, arrays: list[Any]) -> dict[str, Run]:
    libraries = {
        "ours": ours("precise"),
        "fma": ours("fused"),
        "Numba": OnCpu(row.dtype),
        "Numba `fastmath`": OnCpu(row.dtype, fastmath=True),
        "NumPy": Eager(np, special.erfc),
    }
    jitted, held = jax.jit(partial(row.call, jax_library(jax))), jax.device_put(arrays)
    runs: dict[str, Run] = {name: partial(row.call, f, *arrays) for name, f in libraries.items()}
    return runs | {"JAX": lambda: jitted(*held).block_until_ready()}


def measure(row: Row, size: int) -> Times:
    runs = contenders(row, row.arrays(np, size))
    expected = np.asarray(runs["ours"]())
    for name, run in runs.items():
        if not row.agrees(np, np.asarray(run()), expected):
            raise SystemExit(f"{row.title}: {name} gives other results than ours")
    return race(runs)


def table(rows: list[Row], small: bool) -> dict[str, Times]:
    print_head(
        f"{'16K' if small else '16M'} elements. Our time, then the others' as multiples of it.",
        ["Workload", "Ours (µs)" if small else "Ours (ms)", "`--fp=fma`", *PEERS],
    )
    scored = {}
    for row in rows:
        times = measure(row, SMALL if small else row.size)
        ratios = (ratio(times, name) for name in ["fma", *PEERS])
        mark = "" if row.scored else " †"
        print_row(row.title + mark, figure(times["ours"] * (1e6 if small else 1e3)), *ratios)
        if row.scored:
            scored[row.title] = times
    if scored:
        means = (f"**{mean_ratio(scored.values(), name):.2f}**" for name in ["fma", *PEERS])
        print_row("**Geometric mean, without †**", "", *means)
    return scored


if __name__ == "__main__":
    picked = [row for row in ON_CPU if any(word in row.title for word in sys.argv[1:] or [""])]
    table(picked, small=True)
    draw(Path("cpu.svg"), "One CPU thread, 16M elements", table(picked, small=False), PEERS)
