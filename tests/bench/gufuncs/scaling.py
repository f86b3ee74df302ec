"""How the parallel target scales on one large block, and on many small ones of that total size."""

import os
from functools import partial

import numpy as np
from cases import DOUBLE, POSITIVE, SINGLE, Case, K, M
from race import Run, Times, figure, print_head, print_row, race, ratio
from with_ufuncc import Ours

# A function, its dtype, and the shapes of its operands: as one block, then as many.
SHAPES: dict[str, tuple[str, str, list[tuple[int, ...]], list[tuple[int, ...]]]] = {
    "Jacobi step": ("jacobi", SINGLE, [(2000, 2000)], [(400, 100, 100)]),
    "Dot product": ("dot", DOUBLE, [(2 * M,)] * 2, [(512, 4 * K)] * 2),
    "Convolution with 32 taps": ("convolve", SINGLE, [(M,), (32,)], [(256, 4 * K), (32,)]),
}


def measure(case: Case) -> Times:
    arrays = case.arrays(np)
    result = np.asarray(case.call(Ours(np, target="cpu"), *arrays))
    runs: dict[str, Run] = {
        target: partial(case.call, Ours(np, target=target, out=np.zeros_like(result)), *arrays)
        for target in ("cpu", "parallel")
    }
    case.check(np, runs)
    return race(runs)


if __name__ == "__main__":
    cpus = len(os.sched_getaffinity(0))
    print_head(
        f"The time on `cpu`, and the speed-up on `parallel` with {cpus} CPUs.",
        ["Workload", "One block (ms)", "Speed-up", "Many blocks (ms)", "Speed-up"],
    )
    for name, (function, dtype, *layouts) in SHAPES.items():
        cells = []
        for shapes in layouts:
            times = measure(Case(name, function, dtype, shapes, ranges=POSITIVE))
            cells += [figure(times["cpu"] * 1e3), ratio(times, "cpu", "parallel")]
        print_row(f"{name}, {dtype}", *cells)
