"""What it costs to get going: building a ufunc, and with --gpu, a fresh process's first result."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from race import figure, print_head, print_row

SOURCE = """
#include <tgmath.h>
#include <ufunc.h>
UF_VECTORIZE(types = (float32, float64))
uf_t gaussian(uf_t x, uf_t mu, uf_t sigma)
{
    uf_t z = (x - mu) / sigma;
    return exp(z * z / -2) / (sigma * (uf_t)2.5066282746310002);
}
"""
FIRST_RESULTS = {
    "Ours": "import precise; y = precise.axpy(2, x, x, target='cuda')",
    "CuPy": """import cupy as cp
y = cp.ElementwiseKernel('T x', 'T y', 'y = 2 * x + x')(cp.asarray(x)).get()""",
    "Numba": """import numba; np.row_stack = np.vstack
def thrice(x): return x + x + x
y = numba.vectorize(['f4(f4)'], target='cuda')(thrice)(x)""",
    "JAX": "import jax; y = np.asarray(jax.jit(lambda x: 2 * x + x)(x))",
    "PyTorch": """import torch
y = torch.compile(lambda x: 2 * x + x)(torch.from_numpy(x).cuda()).cpu().numpy()""",
}
CACHES = ["CUPY_CACHE_DIR", "CUDA_CACHE_PATH", "TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR"]


def seconds(command: list[str], folder: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, cwd=folder, env=os.environ | dict.fromkeys(CACHES, folder))
    return time.perf_counter() - start


def building(targets: str, folder: str) -> None:
    Path(folder, "one.c").write_text(SOURCE)
    command = ["ufuncc", f"--targets={targets}", "one.c", "-o", "libone.so"]
    print_row(f"`{targets}`", figure(statistics.median(seconds(command, folder) for _ in range(3))))


def first_result(name: str, folder: str) -> None:
    script = "import numpy as np; x = np.arange(16, dtype='f4')\n{}\nassert (y == 3 * x).all()"
    command = [sys.executable, "-Wignore", "-c", script.format(FIRST_RESULTS[name])]
    print_row(name, figure(seconds(command, folder)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_head("Building the two loops of the Gaussian.", ["Targets", "Seconds"])
        building("cpu,parallel,cuda" if "--gpu" in sys.argv else "cpu,parallel", scratch)
        if "--gpu" in sys.argv:
            print_head("From a fresh process, with empty caches, to a result.", ["", "Seconds"])
            for library in FIRST_RESULTS:
                first_result(library, scratch)
