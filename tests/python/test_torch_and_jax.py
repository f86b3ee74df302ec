"""PyTorch and JAX: on the host, and under make check-gpu on the GPU too."""

import kernels
import numpy as np
import pytest
from kernels import plus
from support import assert_same


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def where(request):
    return request.param


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def jax():
    return pytest.importorskip("jax")


def test_torch_in_and_out(torch, where):
    x = torch.arange(6.0, device=where).reshape(2, 3)
    for operand in [x, x.T, x[:, 1::2], x[1, 1], x[:0], x[0].expand(2, 3)]:
        result = plus(operand, 1)
        assert (type(result), result.device, result.dtype) == (torch.Tensor, x.device, x.dtype)
        assert torch.equal(result, operand + 1)
    assert plus(x.T, 1).stride() == (1, 3)
    assert plus(np.float32([1, 2, 3]), x).tolist() == [[1, 3, 5], [4, 6, 8]]
    assert plus(x, 1, dtype=torch.float64).dtype == torch.float64
    assert [part.tolist() for part in kernels.split(x[0] / 2)] == [[0, 0.5, 0], [0, 0, 1]]


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_torch_dtypes(torch, where):
    for name in ["bool", "uint8", "int16", "int64", "float16", "float64", "complex64"]:
        x = torch.tensor([0, 1], device=where).to(getattr(torch, name))
        assert (plus(x, x).dtype, plus(x, x).tolist()) == (x.dtype, (x + x).tolist())
    halves = kernels.halve(torch.tensor([1, 3], dtype=torch.bfloat16, device=where))
    assert (halves.dtype, halves.tolist()) == (torch.bfloat16, [0.5, 1.5])
    with pytest.raises(TypeError, match="the loops are"):
        plus(torch.empty(1, dtype=torch.complex32, device=where), 1)


def test_torch_is_written_in_place(torch, where):
    out = torch.zeros(4, dtype=torch.float64, device=where)
    view = out[::2]
    assert plus(1, 2, out=view, where=torch.tensor([True, False], device=where)) is view
    kernels.deposit(out, 10)
    assert out.tolist() == [13, 10, 10, 10]


def test_torch_without_the_exchange_table(torch, where):
    class Older(torch.Tensor):
        __dlpack_c_exchange_api__ = None

    result = plus(torch.ones(2, device=where).as_subclass(Older), 1)
    assert (type(result), result.device.type, result.tolist()) == (Older, where, [2, 2])


def test_lazy_torch_views(torch, where):
    z = torch.tensor([1 + 2j], device=where)
    assert plus(z.conj(), 0).tolist() == [1 - 2j]
    assert plus(z.conj().imag, 0).tolist() == [-2]
    with pytest.raises(ValueError, match="read-only"):
        plus(z, 0, out=z.conj())


def test_torch_gradients_are_never_silently_wrong(torch, where):
    weight = torch.ones(1, dtype=torch.float64, device=where, requires_grad=True)
    with pytest.raises(TypeError, match="a requires grad"):
        plus(weight, 1)
    for overwrite in [lambda x: plus(x, 1, out=x), lambda x: kernels.deposit(x, 1)]:
        saved = torch.ones_like(weight)
        product = weight * saved
        overwrite(saved)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            product.backward()
    with torch.inference_mode():
        assert plus(1, 2, out=torch.zeros(1, device=where)).tolist() == [3]


def test_host_tensors_travel_to_a_device(torch, device):
    result = plus(torch.ones(2), 1, target=device)
    assert (result.device.type, result.tolist()) == ("cpu", [2, 2])


def test_jax_in_and_out(jax, where):
    home = jax.devices(where)[0]
    values = np.arange(6, dtype=np.float32).reshape(2, 3)
    for host in [values, values[1, 1], values[:0], values > 2, values.astype(np.complex64)]:
        result = plus(jax.device_put(host, home), host.dtype.type(1))
        assert isinstance(result, jax.Array)
        assert result.devices() == {home}
        assert_same(np.asarray(result), np.asarray(host + host.dtype.type(1)))
    x = jax.device_put(values, home)
    assert_same(np.asarray(plus(x, 1, order="F") * 2), 2 * values + 2)
    halves = kernels.halve(x[0].astype("bfloat16"))
    assert (halves.dtype.name, halves.tolist()) == ("bfloat16", [0, 0.5, 1])


def test_jax_arrays_are_never_written(jax, where):
    x = jax.device_put(np.float32([1]), jax.devices(where)[0])
    with pytest.raises(ValueError, match="out is a JAX array, so it is read-only"):
        plus(x, 1, out=x)
    assert_same(plus(x, 1, out=np.zeros(1)), [2])
    assert x.tolist() == [1]


def test_jax_does_not_narrow_a_result(jax, where):
    x = jax.device_put(np.int32([1]), jax.devices(where)[0])
    with pytest.raises(TypeError, match="would be float64, which JAX narrows to float32"):
        plus(x, 0.5)
    assert plus(x, 0.5, dtype="float32").tolist() == [1.5]
    jax.config.update("jax_enable_x64", True)
    try:
        assert plus(x, 0.5).dtype == np.float64
    finally:
        jax.config.update("jax_enable_x64", False)


def test_jax_tracers(jax):
    x = jax.numpy.ones(2)
    for transform in [jax.jit, jax.vmap, jax.jacfwd]:
        with pytest.raises(TypeError, match="is a JAX tracer"):
            transform(plus)(x, x)
    assert jax.jit(lambda y: jax.pure_callback(plus, y, y, y))(x).tolist() == [2, 2]
