"""The speed at each core size, with the total size held constant.

Arguments pick functions by name. It times one CPU thread, or with --gpu the GPU.
"""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from by_arrays import Formulas
from cases import WEIGHT
from race import Run, figure, hold_to_one_thread, print_head, print_row, race
from sweep_chart import Speeds, draw_speeds
from with_numpy import Routines
from with_ufuncc import Ours

ON_GPU = "--gpu" in sys.argv
xp: Any = import_module("cupy") if ON_GPU else np

TOTAL = 1 << 24
BETWEEN = [3, 5, 6, 7, 12, 17, 24, 48, 100, 1000, 10_000, 100_000, 1_000_000]
SIZES = sorted([1 << power for power in range(1, 25)] + BETWEEN)

Call = Callable[..., Any]  # takes a library, two arrays of blocks, and options
FUNCTIONS: dict[str, tuple[Call, Any]] = {  # each with a library that gives the right results
    "Dot product": (lambda f, a, b, **options: f.dot(a, b, **options), Formulas(np, None)),
    "Softmax": (lambda f, a, b, **options: f.softmax(a, **options), Formulas(np, None)),
    "Recurrence": (lambda f, a, b, **options: f.smooth(a, WEIGHT, **options), Routines()),
}


def on_host(array: Any) -> Any:
    return (array.get() if ON_GPU else array).astype("float64")


def wait(result: Any) -> None:
    if ON_GPU:
        xp.cuda.Device().synchronize()


def checked(name: str, size: int, data: Any, room: Any) -> Run:
    """The call for one size, once its first and last blocks have proved right."""
    call, reference = FUNCTIONS[name]
    count = TOTAL // size
    a, b = (values[: count * size].reshape(count, size) for values in data)
    ends = sorted({0, count - 1})
    expected = call(reference, on_host(a[ends]), on_host(b[ends]))
    out = room[: count * expected[0].size].reshape(count, *expected.shape[1:])
    run = partial(call, Ours(xp, target="cuda" if ON_GPU else "cpu"), a, b, out=out)
    # The error of a float32 sum grows with its length.
    if not np.allclose(on_host(run()[ends]), expected, rtol=1e-4 + size * 1e-9, atol=0):
        raise SystemExit(f"{name}: the results are wrong at size {size}")
    return run


def measure(name: str, data: Any, room: Any) -> Speeds:
    """The sizes take turns, so that a slow spell of the machine does not look like a cliff."""
    runs = {str(size): checked(name, size, data, room) for size in SIZES}
    times = race(runs, wait, batch=0.001, rounds=3)
    return {size: TOTAL // size * size / times[str(size)] / 1e9 for size in SIZES}


def cliffs(speeds: Speeds) -> list[str]:
    neighbours = (sorted(pair, key=speeds.__getitem__) for pair in pairwise(speeds))
    return [
        f"size {slow:,} has {speeds[slow] / speeds[fast]:.2f} of the speed of {fast:,}"
        for slow, fast in neighbours
        if speeds[slow] < speeds[fast] / 2
    ]


if __name__ == "__main__":
    hold_to_one_thread()
    words = [word for word in sys.argv[1:] if word != "--gpu"] or [""]
    names = [name for name in FUNCTIONS if any(word in name for word in words)]
    if not names:
        raise SystemExit(f"the functions are: {', '.join(FUNCTIONS)}")
    data, room = xp.random.default_rng(0).random((2, TOTAL), "float32"), xp.empty(TOTAL, "float32")
    curves = {name: measure(name, data, room) for name in names}
    title = "Billions of float32 elements a second, of 16M in all"
    print_head(f"{title}, with `out` given.", ["Core size", *names])
    for size in SIZES:
        print_row(f"{size:,}", *(figure(speeds[size]) for speeds in curves.values()))
    print()
    for name, speeds in curves.items():
        found = "; ".join(cliffs(speeds)) or "no size is under half as fast as a neighbour"
        print(f"- {name}: {found}.")
    draw_speeds(Path("gpu_sweep.svg" if ON_GPU else "sweep.svg"), title, curves)
