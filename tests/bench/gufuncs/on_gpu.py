"""Gufuncs and folds on the GPU, against CuPy, PyTorch and JAX.

Arguments pick rows by name, and --alone leaves the peers out.
"""

import os
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from cases import Case, picked
from chart import draw
from gpu_cases import GPU_CASES
from race import Run
from standings import standings
from with_ufuncc import Ours

os.environ.update(XLA_PYTHON_CLIENT_PREALLOCATE="false", JAX_ENABLE_X64="1")
cp: Any = import_module("cupy")

PEERS = [] if "--alone" in sys.argv else ["CuPy", "PyTorch", "JAX"]


def wait(result: Any) -> None:
    getattr(result, "block_until_ready", lambda: None)()
    cp.cuda.Device().synchronize()


def fetch(result: Any) -> Any:
    wait(result)
    return cp.from_dlpack(result)


def contenders(case: Case) -> dict[str, list[Run]]:
    cp.get_default_memory_pool().free_all_blocks()
    arrays = case.arrays(cp)
    ours: dict[str, list[Run]] = {"ours": [partial(case.call, Ours(cp), *arrays)]}
    if not PEERS:
        return ours
    cupy, torch, jax = (import_module(f"with_{name}") for name in ("kernels", "torch", "jax"))
    copies = [jax.jnp.from_dlpack(array).copy() for array in arrays]
    return ours | {
        "CuPy": [partial(case.call, f, *arrays) for f in case.able(cupy.libraries())],
        "PyTorch": torch.runs(case, arrays),
        "JAX": [jax.queued(case, f, copies) for f in case.able(jax.libraries())],
    }


if __name__ == "__main__":
    rows = standings(picked(GPU_CASES), contenders, PEERS, cp, wait, fetch)
    draw(Path("gpu_gufuncs.svg"), "Gufuncs and folds on the GPU", rows, PEERS, left=330)
