"""Calls leak neither memory nor references, whether they succeed or fail."""

import contextlib
import ctypes
import gc
import sys

import gufuncs
import kernels
import numpy as np
import pytest
from kernels import plus, uf
from producers import Interface


class MallocInfo(ctypes.Structure):
    _fields_ = [(f"field{i}", ctypes.c_size_t) for i in range(10)]


def bytes_from_malloc():
    ask = ctypes.CFUNCTYPE(MallocInfo)(("mallinfo2", ctypes.CDLL(None)))
    mapped, in_heap = (getattr(ask(), name) for name in ["field4", "field7"])
    return mapped + in_heap


def assert_no_leak(call, times, *watched):
    """A leak of one object, one reference or 8 bytes in each call is ten times the allowance."""
    watched += (plus, np.dtype("f8"), np.dtype("f4"), None, NotImplemented, ..., True, False)

    def measure(count):
        for _ in range(count):
            with contextlib.suppress(IndexError, TypeError, ValueError, OverflowError):
                call()
        uf.synchronize()
        gc.collect()
        counts = [sys.getallocatedblocks(), bytes_from_malloc() // 8]
        return np.array(counts + [sys.getrefcount(item) for item in watched])

    # A pool, such as the CUDA driver's of events, may grow once. A leak grows in every round.
    before = measure(1000)
    for _ in range(3):
        growth = measure(times) - before
        if (abs(growth) < times / 10).all():
            return
        before += growth
    raise AssertionError(f"blocks, words and references grow by {growth}")


def test_the_measure_sees_a_leak():
    hoard, x = [], np.ones(1)
    for leak in [lambda: hoard.append(plus(x, x)), lambda: ctypes.CDLL(None).malloc(8)]:
        with pytest.raises(AssertionError):
            assert_no_leak(leak, 2000)


def test_a_million_calls():
    x, number = np.ones(16), 2.5
    assert_no_leak(lambda: plus(x, number), 10**6, x, number)


class Echo:
    __dask_graph__ = None

    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        return ufunc.__reduce__() if inputs[1] else NotImplemented


class Lazy:
    """It looks like a Dask array."""

    __dask_graph__ = rechunk = None

    def __init__(self, array):
        self.shape, self.dtype = array.shape, array.dtype

    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        return ufunc.__reduce__()


class Wrapped(np.ndarray):
    def __array_wrap__(self, result, context):
        return result


class Exporter:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


MASKED = np.ma.zeros(4)
CALLS = {
    "keywords": lambda x, d: plus(x, b=1, out=(x,), where=[True], dtype="f8", order="C", stream=0),
    "scalars": lambda x, d: plus(np.float32(1), 2**70),
    "lists": lambda x, d: kernels.split([1.5, 2.5]),
    "inout": lambda x, d: kernels.deposit(x, 0),
    "subclass": lambda x, d: plus(x.view(Wrapped), x, out=x.view(Wrapped)),
    "override": lambda x, d: plus(Echo(), 1, out=x, target=x),
    "declined": lambda x, d: plus(x, 0, out=Echo()),
    "dlpack": lambda x, d: plus(Exporter(x), x),
    "interface": lambda x, d: plus(Interface(d), 1),
    "device": lambda x, d: plus(d[::-1], x).T.copy_to_host(),
    "upload": lambda x, d: uf.to_device(x, d.target).__setitem__(0, 1),
    "attributes": lambda x, d: (plus.types, plus.identity, plus.__doc__, d.dtype, uf.targets()),
    "bad shape": lambda x, d: plus(d, [1, 2]),
    "bad dtype": lambda x, d: plus(x, ["a"]),
    "bad keyword": lambda x, d: plus(x, x, target=x.dtype),
    "bad index": lambda x, d: d[::0],
    "status": lambda x, d: kernels.root([-1.0]),
    "masked": lambda x, d: kernels.deposit(x, MASKED, where=[True]),
    "gufunc": lambda x, d: gufuncs.legvander(x, n=300, axes=[(), (0,)]),
    "lazy gufunc": lambda x, d: gufuncs.convolve(Lazy(x), [1.0], dtype=x.dtype),
    "lazy size": lambda x, d: gufuncs.legvander(Lazy(x), n=x.size),
    "bad axes": lambda x, d: gufuncs.rowsum(x, axes=[(x,)]),
    "reduce": lambda x, d: plus.reduce(d, (0,), initial=np.float32(1), where=[True]),
    "map_reduce": lambda x, d: plus.map_reduce(plus, x, [1.0], initial=2**70, where=[True]),
    "bad map": lambda x, d: plus.map_reduce(kernels.root, -x),
    "plain with out": lambda x, d: plus(x, np.float32(0), out=x),
    "plain scalars": lambda x, d: plus(1.0, np.float64(2)),
    "accumulate": lambda x, d: plus.accumulate([1.0], out=x[:1]),
    "reduceat": lambda x, d: plus.reduceat(x, [0, 2]),
    "outer": lambda x, d: plus.outer(x, 1000),
    "at": lambda x, d: plus.at(x[None], (True, [0], ..., x > 0), 0),
    "at on a device": lambda x, d: plus.at(d, plus(d, d, dtype="?", casting="unsafe"), 0),
    "method override": lambda x, d: plus.reduceat(Echo(), 1, out=x),
    "bad axis": lambda x, d: plus.reduce(x, 1),
    "bad indices": lambda x, d: plus.at(x, ([], x), 1),
    "bad mask": lambda x, d: plus.at(x, [True], 1),
}


@pytest.mark.parametrize("kind", CALLS)
def test_every_kind_of_call(kind, monkeypatch):
    monkeypatch.setenv("UF_CUDASIM", "1")
    x, d = np.ones(4), uf.to_device(np.ones(4))
    assert_no_leak(lambda: CALLS[kind](x, d), 10000, x, d)


@pytest.mark.parametrize("on_gpu", [False, pytest.param(True, marks=pytest.mark.gpu)])
def test_calls_on_torch_tensors(on_gpu):
    x = pytest.importorskip("torch").ones(2, 2, device="cuda" if on_gpu else "cpu")
    assert_no_leak(lambda: (plus(x.T, x.T), plus(x, 0, out=x)), 10000, x)


@pytest.mark.gpu
def test_calls_on_cupy_arrays(cp):
    x, side, pool = cp.ones((2, 2)), cp.cuda.Stream(), cp.get_default_memory_pool()
    uf.synchronize()
    gc.collect()
    before = pool.used_bytes()
    assert_no_leak(lambda: plus(x[0], 1), 10**6, x)
    assert_no_leak(lambda: plus(x.T, x.T, stream=side), 10000, x, side)
    assert pool.used_bytes() == before
