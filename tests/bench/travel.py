"""Host arrays to the GPU and back: against other libraries, and under a limit on device memory."""

import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

ours: Any = importlib.import_module("travel_workloads")

ROUNDS = 7
Contenders = dict[str, Callable[[], Any]]


def twice_plus(x: float, y: float) -> float:
    return x + x + y  # 2 * x would be a float64


def peers(x: Any, y: Any) -> Contenders:
    """Each takes pageable NumPy arrays, and gives a new one."""
    np.__dict__.setdefault("row_stack", np.vstack)  # for some releases of numba-cuda
    cp: Any = importlib.import_module("cupy")
    torch: Any = importlib.import_module("torch")
    numba: Any = importlib.import_module("numba")
    by_cupy = cp.ElementwiseKernel("float32 x, float32 y", "float32 z", "z = 2 * x + y")
    by_numba = numba.vectorize(["f4(f4, f4)"], target="cuda")(twice_plus)

    def by_torch() -> Any:
        here = torch.from_numpy
        return torch.add(here(y).cuda(), here(x).cuda(), alpha=2).cpu().numpy()

    return {
        "CuPy": lambda: by_cupy(cp.asarray(x), cp.asarray(y)).get(),
        "PyTorch": by_torch,
        "Numba": lambda: by_numba(x, y),
    }


def milliseconds(run: Callable[[], Any]) -> float:
    """Releasing the result is left out."""
    start = time.perf_counter()
    result = run()
    elapsed = time.perf_counter() - start
    del result
    return elapsed * 1e3


def race_round_trips() -> None:
    x, y = np.random.default_rng(0).random((2, 1 << 26), np.float32)
    out, expected = np.empty_like(x), 2 * x + y
    pinned = [ours.uf.empty_pinned(x.shape, x.dtype) for _ in range(3)]
    pinned[0][:], pinned[1][:] = x, y
    others = peers(x, y)
    contenders: Contenders = {
        **others,
        "ours": lambda: ours.cheap(x, y, target="cuda"),
        "ours, with out": lambda: ours.cheap(x, y, out, target="cuda"),
        "ours, 8 threads": lambda: ours.cheap(x, y, target="cuda", threads=8),
        "ours, 1 thread": lambda: ours.cheap(x, y, target="cuda", threads=1),
        "ours, all pinned": lambda: ours.cheap(*pinned, target="cuda"),
    }
    for name, run in contenders.items():
        assert np.array_equal(run(), expected), name
    rounds = [{name: milliseconds(run) for name, run in contenders.items()} for _ in range(ROUNDS)]
    medians = {name: statistics.median(times[name] for times in rounds) for name in contenders}
    best = min(medians[name] for name in others)
    print(f"2x+y on 2^26 floats, {ours.uf.devices()[0]['name']}")
    for name, median in medians.items():
        print(f"{name:18} {median:8.1f} ms {best / median:6.2f} times as fast as the best peer")


def run_under_limit() -> None:
    x = np.tile(np.arange(1024, dtype=np.float32), 1 << 20)
    ours.uf.release_memory()
    ours.uf.set_memory_limit(256 << 20)
    summing = milliseconds(lambda: ours.total.reduce(x, target="cuda"))
    assert abs(ours.total.reduce(x, target="cuda") / (511.5 * x.size) - 1) < 1e-6
    updating = milliseconds(lambda: ours.cheap(x, 1, out=x, target="cuda"))
    assert (x.reshape(-1, 1024) == 2 * np.arange(1024, dtype=np.float32) + 1).all()
    info = ours.uf.memory_info()
    print(f"4 GiB under a limit of 256 MiB: sum {summing:.0f} ms, in place {updating:.0f} ms")
    print(f"at most {info['peak'] >> 20} MiB were in use, and the pool holds {info['held'] >> 20}")


if __name__ == "__main__":
    race_round_trips()
    run_under_limit()
