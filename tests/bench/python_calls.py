"""The cost of one small call, and of an import, beside their peers.

Run by make bench-python and make bench-python-gpu.
"""

import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

kernels = import_module("kernels")

ROUNDS, CALLS = 61, 1000
IMPORT = """
import time, numpy
start = time.perf_counter()
import kernels
print(time.perf_counter() - start)
"""


def seconds_per_call(
    function: Callable[..., Any], args: tuple[Any, ...], wait: Callable[[], Any]
) -> float:
    """Less the cost of the loop itself, which would flatter the slower of the two."""
    names = ", ".join("abc"[: len(args)])
    scope = {"function": function, "args": args}
    call, idle = (
        timeit.Timer(statement, f"f = function; {names} = args", globals=scope)
        for statement in (f"f({names})", "pass")
    )
    wait()
    return (call.timeit(CALLS) + timeit.timeit(wait, number=1) - idle.timeit(CALLS)) / CALLS


def compare(
    label: str, peer: Callable[..., Any], args: tuple[Any, ...], wait: Callable[[], Any]
) -> None:
    """The two take turns, and each figure is the median of the rounds."""
    if kernels.plus(*args).tolist() != peer(*args).tolist():
        sys.exit(f"{label}: the results differ")
    rounds = [
        [seconds_per_call(function, args, wait) for function in (kernels.plus, peer)]
        for _ in range(ROUNDS)
    ]
    ours, theirs = (statistics.median(times) * 1e6 for times in zip(*rounds, strict=True))
    ratio = statistics.median(a / b for a, b in rounds)
    print(f"{label:44} {ours:7.2f} {theirs:7.2f} {ratio:6.2f}")


def on_host() -> None:
    x = np.arange(16.0)
    compare("NumPy arrays; np.add", np.add, (x, x), lambda: None)
    compare("the same, with out", np.add, (x, x, np.empty(16)), lambda: None)
    compare("the same, with a Python float", np.add, (x, 2.0), lambda: None)
    times = [float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(9)]
    print(f"import after NumPy's: {statistics.median(times) * 1e3:.1f} ms")


def on_gpu() -> None:
    cp, torch, jnp = (import_module(name) for name in ("cupy", "torch", "jax.numpy"))
    kernel = cp.ElementwiseKernel("float64 a, float64 b", "float64 c", "c = a + b", "plus")
    wait = cp.cuda.Device().synchronize
    x, t, j = cp.arange(16.0), torch.arange(16.0, device="cuda"), jnp.arange(16.0)
    compare("CuPy arrays; ElementwiseKernel", kernel, (x, x), wait)
    compare("the same, with out", kernel, (x, x, cp.empty(16)), wait)
    with cp.cuda.Stream():
        compare("the same, on a side stream", kernel, (x, x), wait)
    compare("PyTorch tensors; torch.add", torch.add, (t, t), wait)
    compare("JAX arrays; jnp.add", jnp.add, (j, j), wait)


if __name__ == "__main__":
    print(f"{'microseconds for 16 elements':44} {'ours':>7} {'peer':>7} {'ratio':>6}")
    on_host()
    if "--gpu" in sys.argv:
        on_gpu()
