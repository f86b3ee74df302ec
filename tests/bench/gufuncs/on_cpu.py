"""Gufuncs and folds on one CPU thread, against Numba, NumPy and JAX.

Arguments pick rows by name, and --alone leaves the peers out.
"""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from cases import CASES, Case, picked
from chart import draw
from race import Run, hold_to_one_thread
from standings import standings

hold_to_one_thread()
np: Any = import_module("numpy")  # only now, or its BLAS would start threads

PEERS = [] if "--alone" in sys.argv else ["Numba", "Numba `fastmath`", "NumPy", "JAX"]


def contenders(case: Case) -> dict[str, list[Run]]:
    arrays = case.arrays(np)

    def eager(case: Case, library: Any, arrays: list[Any]) -> Run:
        return partial(case.call, library, *arrays)

    def ways(*libraries: Any, make: Any = eager) -> list[Run]:
        return [make(case, f, arrays) for f in case.able(list(libraries))]

    ours = {"ours": [eager(case, import_module("with_ufuncc").Ours(np, target="cpu"), arrays)]}
    if not PEERS:
        return ours
    numba, numpy, jax = (import_module(f"with_{name}") for name in ("numba", "numpy", "jax"))
    return ours | {
        "Numba": ways(numba.Loops()),
        "Numba `fastmath`": ways(numba.Loops(fastmath=True)) if case.reorders else [],
        "NumPy": ways(*numpy.libraries()),
        "JAX": ways(*jax.libraries(), make=jax.jitted),
    }


if __name__ == "__main__":
    rows = standings(picked(CASES), contenders, PEERS, np)
    draw(Path("gufuncs.svg"), "Gufuncs and folds on one CPU thread", rows, PEERS, left=310)
