"""The parallel target against cpu, and the memory that a call takes beside its arrays."""

import os
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from race import Run, Times, print_head, print_row, race, ratio
from rows import AXPY, COMPUTE_BOUND_ON_CPU, ON_CPU, Row, ours

SIZES = [1 << power for power in range(10, 23, 2)]
IN_CACHE = 1 << 21  # or many threads would be bound by memory


def physical_cores() -> int:
    folder = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    return len({Path(folder.format(cpu)).read_text() for cpu in os.sched_getaffinity(0)})


def against_one_thread(row: Row, size: int, **options: int) -> Times:
    arrays = row.arrays(np, size)
    expected = np.asarray(row.call(ours("precise", target="cpu"), *arrays))
    out = np.zeros_like(expected)
    one = partial(row.call, ours("precise", target="cpu", out=out), *arrays)
    many = partial(row.call, ours("precise", target="parallel", out=out, **options), *arrays)
    if not np.array_equal(many(), expected):
        raise SystemExit(f"{row.title}: the targets differ")
    return race({"cpu": one, "parallel": many}, batch=0.001, rounds=25)


def calls_each_second(call: Run) -> float:
    start, calls = time.perf_counter(), 0
    while (seconds := time.perf_counter() - start) < 0.1:
        call()
        calls += 1
    return calls / seconds


def ceiling(row: Row, size: int, threads: int) -> float:
    """What the machine gives: the mean speed of threads that each keep making `cpu` calls."""
    arrays = row.arrays(np, size)
    outs = [row.call(ours("precise"), *arrays) for _ in range(threads)]
    calls = [partial(row.call, ours("precise", target="cpu", out=out), *arrays) for out in outs]
    with ThreadPoolExecutor(threads) as pool:
        return statistics.median(
            statistics.mean(pool.map(calls_each_second, calls)) / calls_each_second(calls[0])
            for _ in range(5)
        )


def efficiency() -> None:
    cores = physical_cores()
    counts = sorted({min(2, cores), max(cores // 2, min(2, cores)), cores})
    print_head(
        "Speed-up for each thread, and in brackets that of threads that never wait for each other.",
        ["Workload", *(f"{n} threads" for n in counts)],
    )
    for row in COMPUTE_BOUND_ON_CPU:
        size, cells = min(row.size, IN_CACHE), []
        for n in counts:
            times = against_one_thread(row, size, threads=n)
            cells.append(
                f"{times['cpu'] / times['parallel'] / n:.0%} ({ceiling(row, size, n):.0%})"
            )
        print_row(row.title, *cells)


def never_slower() -> None:
    columns = ["Workload", *(f"2^{size.bit_length() - 1}" for size in SIZES)]
    print_head("The time of `parallel` as a multiple of that of `cpu`, by elements.", columns)
    for row in ON_CPU:
        races = (against_one_thread(row, size) if size <= row.size else {} for size in SIZES)
        print_row(row.title, *(ratio(times, "parallel", "cpu") for times in races))


def resident(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def extra_bytes(row: Row) -> int:
    arrays = row.arrays(np, row.size)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = resident("VmRSS")
    result = row.call(ours("precise", target="parallel"), *arrays)
    return int(resident("VmHWM") - before - result.nbytes)


if __name__ == "__main__":
    extra_bytes(AXPY)  # starts the threads
    most = max(map(extra_bytes, ON_CPU))
    print(f"\nBeside its operands and result, a call takes at most {most / 2**20:.1f} MiB.")
    efficiency()
    never_slower()
