"""Arrays on the GPU: the cuda target against CuPy, PyTorch, JAX, Numba and a plain copy.

Arguments pick rows by name, and --alone leaves the peers out.
"""

import importlib
import os
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

from by_arrays import jax_library, torch_library
from by_cupy import cupy_library
from chart import draw
from race import (
    Run,
    Times,
    device_copy,
    figure,
    mean_ratio,
    print_head,
    print_row,
    race,
    ratio,
    time_batch,
)
from rows import MANDELBROT, ON_GPU, SUM, Row, ours

os.environ.update(XLA_PYTHON_CLIENT_PREALLOCATE="false", JAX_ENABLE_X64="1")
warnings.simplefilter("ignore")  # Numba's advice on occupancy
cp: Any = importlib.import_module("cupy")

PEERS = [] if "--alone" in sys.argv else ["PyTorch", "JAX", "CuPy", "Numba"]
PROBE, HOPELESS = 256, 5  # Numba first gets a 256th of the work, and the whole if that is under 5 s


notes: list[str] = []


def wait(result: Any) -> None:
    getattr(result, "block_until_ready", lambda: None)()
    cp.cuda.Device().synchronize()


def by_numba(row: Row, arrays: list[Any]) -> Run:
    library = importlib.import_module("by_numba").OnGpu(row.dtype)
    return partial(row.call, library, *map(library.cuda.as_cuda_array, arrays))


def suits_numba(row: Row) -> bool:
    probe = by_numba(row, row.arrays(cp, row.size // PROBE))
    try:
        probe()
    except AttributeError:
        return False
    if (seconds := time_batch(probe, 1, wait)) * PROBE > HOPELESS:
        notes.append(f"{row.title}: Numba takes {seconds * 1e3:.0f} ms for 1/{PROBE} of it.")
    return seconds * PROBE <= HOPELESS


def peers(row: Row, arrays: list[Any]) -> dict[str, Run]:
    """Array formulas cannot leave a loop early, so they are no way to draw the Mandelbrot set."""
    torch, jax = (importlib.import_module(name) for name in ("torch", "jax"))
    runs: dict[str, Run] = {"CuPy": partial(row.call, cupy_library(cp), *arrays)}
    if suits_numba(row):
        runs["Numba"] = by_numba(row, arrays)
    if row.call is not MANDELBROT.call:
        torch.compiler.reset()
        eager = partial(row.call, torch_library(torch))
        best = eager if row.call is SUM.call else torch.compile(eager, dynamic=False)
        runs["PyTorch"] = partial(best, *map(torch.from_dlpack, arrays))
        jitted = jax.jit(partial(row.call, jax_library(jax)))
        runs["JAX"] = partial(jitted, *(jax.numpy.from_dlpack(array).copy() for array in arrays))
    return runs


def measure(row: Row) -> Times:
    arrays = row.arrays(cp, row.size)
    runs: dict[str, Run] = {
        "ours": partial(row.call, ours("precise"), *arrays),
        "fma": partial(row.call, ours("fused"), *arrays),
        **(peers(row, arrays) if PEERS else {}),
    }
    expected = runs["ours"]()
    for name, run in list(runs.items()):
        wait(result := run())
        same = cp.from_dlpack(result) if name in ("PyTorch", "JAX") else cp.asarray(result)
        if row.agrees(cp, same.astype(expected.dtype) if same.ndim == 0 else same, expected):
            continue
        if name != "Numba":  # which gets some broadcasts wrong
            raise SystemExit(f"{row.title}: {name} gives other results than ours")
        notes.append(f"{row.title}: Numba's results are wrong.")
        del runs[name]

    return race(runs | {"copy": device_copy(cp, [*arrays, expected])}, wait)


def table(rows: list[Row]) -> dict[str, Times]:
    gpu = ours("precise").uf.devices()[0]["name"]
    print_head(
        f"{gpu}. Our time, then the others' as multiples of it.",
        ["Workload", "Ours (ms)", "Of a copy's speed", "`--fp=fma`", *PEERS],
    )
    scored = {}
    for row in rows:
        times = measure(row)
        cp.get_default_memory_pool().free_all_blocks()
        print_row(
            row.title + ("" if row.scored else " †"),
            figure(times["ours"] * 1e3),
            f"{times['copy'] / times['ours']:.0%}",
            *(ratio(times, name) for name in ["fma", *PEERS]),
        )
        if row.scored:
            scored[row.title] = times
    if scored:
        means = (f"**{mean_ratio(scored.values(), name):.2f}**" for name in ["fma", *PEERS])
        print_row("**Geometric mean, without †**", "", "", *means)
    print("", *notes, sep="\n")
    return scored


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word != "--alone"] or [""]
    picked = [row for row in ON_GPU if any(word in row.title for word in words)]
    draw(Path("gpu.svg"), "Arrays on the GPU", table(picked), PEERS)
