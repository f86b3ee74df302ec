"""CuPy and Numba, our own exports, and two modules on one GPU."""

import gc

import kernels
import numpy as np
import other
import pytest
from kernels import plus, uf
from support import assert_same, run_python

pytestmark = pytest.mark.gpu


def test_cupy_in_and_out(cp):
    x = cp.arange(24, dtype="f4").reshape(2, 3, 4)
    views = [x, x.T, x.transpose(1, 2, 0), x[::-1, :, ::-3], x[1, 1, 1], x[:0], cp.empty((0, 3))]
    for operand in [*views, cp.broadcast_to(x[0, 0], (5, 4))]:
        result = plus(operand, 1)
        assert type(result) is cp.ndarray
        assert_same(result.get(), np.asarray(operand.get() + 1))
    assert plus(x.transpose(1, 2, 0), 1).strides == x.transpose(1, 2, 0).strides
    assert_same(plus(np.float32([1, 2, 3, 4]), x[0, 0]).get(), [1, 3, 5, 7])


def test_cupy_dtypes(cp):
    for code in "?bBhHiIlLefdFD":
        x = np.arange(3).astype(code)
        assert_same(plus(cp.asarray(x), cp.asarray(x)).get(), x + x)


def test_cupy_is_written_in_place(cp):
    out = cp.zeros(4)
    view = out[::-2]
    assert plus(1, 2, out=view, where=cp.array([True, False])) is view
    kernels.deposit(out, 10)
    assert_same(out.get(), [10, 10, 10, 13])


def test_cupy_does_not_take_a_name_for_its_own(cp):
    assert_same(kernels.add(cp.array([1.0, 2.0]), 3).get(), [13, 23])
    xr = pytest.importorskip("xarray")
    assert_same(kernels.add(xr.DataArray(cp.array([1.0, 2.0])), 3).data.get(), [13, 23])


def test_cupy_errors(cp):
    with pytest.raises(RuntimeError, match="which target cpu cannot reach"):
        plus(cp.ones(1), 1, target="cpu")
    with pytest.raises(ValueError, match=r"status 1 at index \(1,\)"):
        kernels.root(cp.array([1.0, -1.0]))
    with pytest.raises(MemoryError):
        plus(cp.broadcast_to(cp.ones(1), (2**40,)), 1)


def test_cupy_managed_memory(cp):
    x = cp.ndarray(2, "f8", cp.cuda.malloc_managed(16))
    x[:] = 1

    class Exporter:
        __dlpack__, __dlpack_device__ = x.__dlpack__, x.__dlpack_device__

    assert_same(plus(x, 1).get(), [2, 2])
    assert_same(plus(Exporter(), 1).copy_to_host(), [2, 2])


def test_numba_in_and_out(numba_cuda):
    values = np.arange(6.0).reshape(2, 3)
    for host in [values, np.asfortranarray(values), values[:0]]:
        result = plus(numba_cuda.to_device(host), 1)
        assert isinstance(result, numba_cuda.devicearray.DeviceNDArray)
        assert_same(result.copy_to_host(), host + 1)
    assert plus(numba_cuda.to_device(np.array(1.0)), 1).copy_to_host() == 2
    stream = numba_cuda.stream()
    x = numba_cuda.to_device(values, stream=stream)
    assert plus(x, x).stream is stream
    assert plus(x, x, out=x, stream=stream) is x
    assert_same(x.copy_to_host(), 2 * values)


def test_the_first_device_operand_sets_the_kind(cp):
    torch, jnp = pytest.importorskip("torch"), pytest.importorskip("jax.numpy")
    operands = [cp.ones(2, "f4"), torch.ones(2, device="cuda"), jnp.ones(2)]
    for first in operands:
        for second in [*operands, uf.to_device(np.float32([1, 1]))]:
            result = plus(first, second)
            assert (type(result), result.tolist()) == (type(first), [2, 2])
    assert type(plus(torch.ones(2), operands[0])) is cp.ndarray


def test_our_arrays_are_exported_with_no_copy(cp, numba_cuda):
    torch, jax = pytest.importorskip("torch"), pytest.importorskip("jax")
    d = uf.to_device(np.arange(6, dtype="f4").reshape(2, 3))
    assert cp.asarray(d).data.ptr == cp.from_dlpack(d).data.ptr == d.address
    assert torch.from_dlpack(d).data_ptr() == jax.dlpack.from_dlpack(d).unsafe_buffer_pointer()
    assert torch.from_dlpack(d.T[1:]).tolist() == [[1, 4], [2, 5]]
    assert torch.utils.dlpack.from_dlpack(d.__dlpack__(stream=-1)).data_ptr() == d.address
    assert cp.asarray(d[::-1, ::-2]).tolist() == [[5, 3], [2, 0]]
    assert numba_cuda.as_cuda_array(d).copy_to_host().tolist() == [[0, 1, 2], [3, 4, 5]]
    for code in "?bHlefD":
        typed = uf.to_device(np.ones(1, code))
        assert cp.asarray(typed).dtype == cp.from_dlpack(typed).dtype == code
    assert torch.from_dlpack(uf.empty(1, "bfloat16")).dtype == torch.bfloat16


def test_our_arrays_are_copied_where_dlpack_asks_for_that(cp):
    values = np.arange(6, dtype="f4").reshape(2, 3)
    d = kernels.slowly(uf.to_device(values), 10**6, stream=uf.Stream())
    for index in [..., np.s_[::-1, ::2], np.s_[:0], np.s_[1, 1, ...]]:
        assert_same(np.from_dlpack(d[index], device="cpu"), values[index].astype("f8"))
    np.from_dlpack(d, device="cpu", copy=True)[:] = 7
    cp.from_dlpack(d, copy=True)[:] = 8
    assert cp.from_dlpack(d.T, copy=True).tolist() == values.T.tolist()
    assert d.copy_to_host().tolist() == values.tolist()
    with pytest.raises(BufferError, match="with no copy"):
        np.from_dlpack(d, device="cpu", copy=False)
    with pytest.raises(BufferError, match="only to its own GPU or to the host"):
        d.__dlpack__(dl_device=(2, 1))


def test_an_export_keeps_its_memory_and_no_longer(cp):
    gc.collect()
    before = uf.memory_info()["allocated"]
    shared = cp.from_dlpack(uf.to_device([1.0, 2.0]))
    uf.to_device([3.0, 4.0]).__dlpack__(max_version=(1, 0))
    assert (shared.tolist(), uf.memory_info()["allocated"]) == ([1, 2], before + 16)
    del shared
    assert uf.memory_info()["allocated"] == before


def test_two_modules(cp):
    assert_same(other.plus(plus(cp.ones(2), 1), 1).get(), [103, 103])
    theirs = other.plus(kernels.slowly(uf.to_device([1.0]), 10**6), 1)
    assert isinstance(theirs, other.uf.DeviceArray)
    assert_same(plus(theirs, 1).copy_to_host(), [103])
    assert kernels.halve(other.uf.empty(1, "bfloat16")).dtype.name == "bfloat16"


def test_devices(cp):
    first, facts = uf.devices()[0], cp.cuda.runtime.getDeviceProperties(0)
    assert first == {
        "device": 0,
        "name": facts["name"].decode(),
        "memory": facts["totalGlobalMem"],
        "compute_capability": (facts["major"], facts["minor"]),
    }


def test_host_calls_create_no_context():
    output = run_python("""
        import ctypes, kernels
        def is_active():
            flags, active = ctypes.c_uint(), ctypes.c_int()
            driver = ctypes.CDLL("libcuda.so.1")
            assert driver.cuDevicePrimaryCtxGetState(0, *map(ctypes.byref, [flags, active])) == 0
            return active.value
        kernels.plus([1], 2), kernels.uf.targets(), kernels.uf.devices(), kernels.uf.synchronize()
        print(is_active(), kernels.plus(1, 2, target="cuda"), is_active())
    """)
    assert output == "0 3 1"


def test_python_can_exit_with_calls_queued():
    output = run_python("""
        import cupy, kernels
        x = cupy.from_dlpack(kernels.uf.to_device([1.0]))
        with cupy.cuda.Stream():
            print(kernels.slowly(x, 10**7).shape)
    """)
    assert output == "(1,)"
