"""The pool, pinned and managed arrays, the module's own streams, auto, and tracing."""

import gc

import kernels
import numpy as np
import pytest
from kernels import uf
from support import assert_same, run_python


@pytest.fixture
def limit(device):
    """Room for 256 KB beside what other tests have left."""
    gc.collect()
    uf.release_memory(device)
    nbytes = uf.memory_info(device)["peak"] + (256 << 10)
    uf.set_memory_limit(nbytes, device)
    yield nbytes
    uf.set_memory_limit(0, device)


def test_host_arrays_may_be_larger_than_the_limit(device, limit):
    x = np.arange(600_000.0).reshape(1000, 600)
    assert_same(kernels.plus(x, x[0], target=device), x + x[0])
    assert_same(kernels.plus.reduce(x, axis=0, target=device), x.sum(axis=0))
    info = uf.memory_info(device)
    assert 0 < info["peak"] <= info["limit"] == limit
    with pytest.raises(MemoryError, match=f"the limit is {limit}"):
        uf.to_device(x, device)


def test_a_pinned_array_is_a_numpy_array(device):
    x = uf.empty_pinned((300, 100), np.float64, device)[::-1]
    gc.collect()
    x[:] = np.arange(100)
    assert kernels.plus(x, 1, out=x, target=device) is x
    assert_same(x, np.tile(np.arange(1.0, 101), (300, 1)))
    assert uf.empty_pinned((0, 3), "int8", device).shape == (0, 3)


def test_a_managed_array_is_on_both_sides(device):
    shared = uf.empty_managed(4, np.float64, device)
    shared.host_view()[:] = [1, 2, 3, 4]
    kernels.plus(shared, shared, out=shared)
    view = shared[::-2].host_view()
    del shared
    assert_same(view, [8, 4])


def test_streams_and_events(device):
    first, second = uf.Stream(device), uf.Stream(device)
    start = first.record()
    x = kernels.plus(uf.to_device([1.0, 2.0], device), 1, stream=first)
    end = first.record()
    second.wait(end)
    y = kernels.plus(x, x, stream=second)
    second.synchronize()
    end.synchronize()
    assert end.seconds_since(start) > 0
    del first, second
    assert_same(y.copy_to_host(), [4, 6])


@pytest.mark.parametrize("size", [0, 1, 1000, 1_000_000])
def test_auto_gives_host_arrays_for_host_arrays(size):
    x = np.arange(float(size))
    for _ in range(8):
        assert_same(kernels.plus(x, 1, target="auto"), x + 1)


@pytest.mark.parametrize(
    ("action", "kind", "words"),
    [
        (lambda d: uf.set_memory_limit(-1, d), ValueError, "must not be negative"),
        (lambda d: uf.release_memory("auto"), ValueError, "must be 'cuda' or 'cudasim'"),
        (lambda d: uf.Stream(d, device=99), RuntimeError, "^Stream: there is no .* device 99"),
        (lambda d: uf.Stream(d).wait(1), TypeError, "not an Event"),
        (lambda d: uf.Event(), TypeError, "cannot create"),
        (lambda d: uf.Range(1), TypeError, "must be str"),
        (lambda d: uf.empty_pinned(-1, "f4", d), ValueError, "negative length"),
        (lambda d: uf.empty(1, "f4", d).host_view(), TypeError, "not from uf.empty_managed"),
    ],
)
def test_misuse(device, action, kind, words):
    with pytest.raises(kind, match=words):
        action(device)


def test_calls_are_traced_and_profiled(device):
    code = f"""
        import os
        os.dup2(1, 2)
        import kernels, numpy as np
        with kernels.uf.Range("mine"):
            kernels.plus(np.ones(10), 1, target="{device}")
            kernels.plus.reduce(np.ones(10), target="cpu")
    """
    lines = run_python(code, UF_TRACE="1", UF_PROFILE="1").splitlines()
    assert f"target={device}:0 shape=(10,) layout=contiguous,scalar,contiguous up=80" in lines[0]
    assert lines[1].startswith("ufunc: plus.reduce loop=float64,float64->float64 target=cpu")
    assert sorted(line.split()[:3] for line in lines[3:]) == [
        ["plus", device, "1"],
        ["plus.reduce", "cpu", "1"],
    ]
    assert run_python(code) == ""
