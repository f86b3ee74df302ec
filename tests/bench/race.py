"""Timing several ways to do one job against each other, and printing the outcome."""

import math
import os
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

Run = Callable[[], Any]
Times = dict[str, float]

PATIENCE = 0.5  # seconds, after which a contender that has had three rounds gets no more


def hold_to_one_thread() -> None:
    """Every library sizes its threads, when it is imported, by the cores that it may use."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ.update(JAX_PLATFORMS="cpu", JAX_ENABLE_X64="1", OMP_NUM_THREADS="1")


def time_batch(run: Run, calls: int, wait: Callable[[Any], Any]) -> float:
    start = time.perf_counter()
    for _ in range(calls - 1):
        run()
    wait(run())
    return (time.perf_counter() - start) / calls


def race(
    runs: dict[str, Run],
    wait: Callable[[Any], Any] = lambda result: None,
    batch: float = 0.02,
    rounds: int = 9,
) -> Times:
    """Median seconds for a call. Each has run before, and they take turns for `batch` seconds each.

    `wait` ends a batch, and is given its last result.
    """
    calls: dict[str, int] = {}
    times: dict[str, list[float]] = {name: [] for name in runs}
    for name, run in runs.items():
        calls[name] = 1
        if (once := time_batch(run, 1, wait)) > PATIENCE / 5:
            times[name].append(once)
        else:
            calls[name] = math.ceil(batch / min(time_batch(run, 2, wait) for _ in range(2)))
    for turn in range(rounds):
        for name, run in runs.items():
            spent = sum(times[name]) * calls[name]
            if len(times[name]) >= 3 and spent > PATIENCE:
                continue
            if spent <= turn * PATIENCE / 5:
                wait(run())  # or it would pay for the caches and pages that the one before left
            times[name].append(time_batch(run, calls[name], wait))
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def device_copy(cp: Any, arrays: Iterable[Any]) -> Run:
    """The least that a workload can move is each of its inputs and outputs, once."""
    half = sum(array.nbytes for array in arrays) // 1024 * 512
    source, target = cp.cuda.alloc(half), cp.cuda.alloc(half)
    return lambda: target.copy_from_device_async(source, half)


def figure(value: float) -> str:
    """Three digits."""
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3}f}"


def ratio(times: Times, name: str, base: str = "ours") -> str:
    if name not in times:
        return ""
    value = times[name] / times[base]
    return f"{value:.2f}" if value >= 0.01 else f"{value:.4f}"


def mean_ratio(rows: Iterable[Times], name: str, base: str = "ours") -> float:
    return statistics.geometric_mean(times[name] / times[base] for times in rows if name in times)


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(title: str, columns: Sequence[str]) -> None:
    """Tables are Markdown, as the docs have them."""
    print(f"\n{title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns))
