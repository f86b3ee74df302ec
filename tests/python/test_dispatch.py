"""Operands with their own __array_ufunc__."""

import pickle

import kernels
import numpy as np
import pytest
from kernels import plus
from support import assert_same


class Echo:
    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        return self, ufunc, method, inputs, keywords


class Child(Echo):
    pass


class Stranger:
    __array_ufunc__ = Echo.__array_ufunc__


class Decliner:
    def __array_ufunc__(self, *args, **keywords):
        return NotImplemented


class Refuser:
    __array_ufunc__ = None


def test_the_hook_gets_inputs_by_position_and_outputs_as_a_tuple():
    echo, out = Echo(), object()
    assert plus(b=echo, a=1) == (echo, plus, "__call__", (1, echo), {})
    assert plus(echo, 1, out, target="any")[4] == {"out": (out,), "target": "any"}
    assert plus(echo, 1, out=None)[4] == {}
    assert kernels.split(1, whole=echo)[3:] == ((1,), {"out": (None, echo)})
    assert plus(1, 2, where=echo)[4] == {"where": echo}


def test_the_order_of_hooks():
    echo, child, stranger = Echo(), Child(), Stranger()
    assert plus(echo, stranger)[0] is echo
    assert plus(stranger, 1, out=echo)[0] is stranger
    assert plus(echo, child)[0] is child
    assert plus(Decliner(), echo)[0] is echo


def test_operands_that_decline():
    with pytest.raises(TypeError, match="Decliner.__array_ufunc__ returned NotImplemented"):
        plus(Decliner(), Decliner())
    with pytest.raises(TypeError, match="Refuser does not support ufuncs"):
        plus(Echo(), Refuser())


def test_a_hook_that_never_ends():
    class Circle:
        def __array_ufunc__(self, ufunc, method, *inputs):
            return ufunc(*inputs)

    with pytest.raises(RecursionError):
        plus(Circle(), 1)


def test_a_subclass_can_defer_to_ndarray():
    class Doubling(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
            return 2 * super().__array_ufunc__(ufunc, method, *map(np.asarray, inputs), **keywords)

    assert_same(plus(np.ones(1).view(Doubling), 2), [6])


def test_pandas():
    pd = pytest.importorskip("pandas")
    a, b = pd.Series([1.0, 2], index=["x", "y"]), pd.Series([10.0, 20], index=["y", "x"])
    assert plus(a, b, target="cpu").to_dict() == {"x": 21, "y": 12}
    assert plus(a.to_frame("v"), 1).to_dict() == {"v": {"x": 2, "y": 3}}
    assert kernels.split(a / 2)[0].to_dict() == {"x": 0.5, "y": 0}
    assert plus(pd.Series([1, None], dtype="Int64"), 1).tolist() == [2, pd.NA]


def test_pandas_does_not_take_a_name_for_its_own():
    pd = pytest.importorskip("pandas")
    for kind in [pd.Series, pd.Index, pd.array, pd.DataFrame]:
        assert_same(np.asarray(kernels.add(kind([1.0, 2.0]), 3), float).ravel(), [13, 23])


def test_xarray():
    xr = pytest.importorskip("xarray")
    a, b = xr.DataArray([1, 2], dims="x"), xr.DataArray([10, 20, 30], dims="y")
    xr.testing.assert_identical(plus(a, b, target="cpu"), a + b)
    xr.testing.assert_identical(kernels.split(a / 2)[1], np.modf(a / 2)[1])
    xr.testing.assert_identical(plus(xr.Dataset({"v": a}), 1), xr.Dataset({"v": a + 1}))


def test_dask_is_lazy():
    da = pytest.importorskip("dask.array")
    lazy = plus(da.arange(6, chunks=2, dtype="f4"), 1)
    assert (type(lazy), lazy.dtype, lazy.chunks) == (da.Array, np.float32, ((2, 2, 2),))
    assert_same(lazy.compute(), [1, 2, 3, 4, 5, 6])

    failing = kernels.root(da.from_array([4.0, -1.0], chunks=1))
    with pytest.raises(ValueError, match="status 1"):
        failing.compute()


def test_dask_carries_our_keywords(device):
    da = pytest.importorskip("dask.array")
    x = da.ones(4, chunks=2)
    lazy = plus(x, 1, target=device)
    assert lazy.name == plus(x, 1, target=device).name != plus(x, 1, target="cpu").name
    assert_same(pickle.loads(pickle.dumps(lazy)).compute(), [2, 2, 2, 2])

    # With a dtype Dask makes no trial call, so only the tasks can see the device that is not there.
    doomed = pickle.loads(pickle.dumps(plus(x, 1, dtype="f8", target=device, device=99)))
    with pytest.raises(RuntimeError, match="device 99"):
        doomed.compute()


def test_dask_with_several_outputs():
    da, xr = pytest.importorskip("dask.array"), pytest.importorskip("xarray")
    x = da.from_array([1.5, 2.25], chunks=1)
    fraction, whole = kernels.split(x, target="cpu")
    assert_same(da.stack([fraction, whole]).compute(), [[0.5, 0.25], [1, 2]])
    assert_same(kernels.split(xr.DataArray(x))[1].data.compute(), [1, 2])


@pytest.mark.parametrize("kind", ["pandas.Series", "xarray.DataArray", "dask.array.from_array"])
def test_an_update_is_never_lost(kind):
    package, _, name = kind.rpartition(".")
    wrap, total = getattr(pytest.importorskip(package), name), np.zeros(2)
    for operands in [(wrap(total), 1), (total, wrap(np.ones(2)))]:
        with pytest.raises(TypeError, match="total is updated in place, so pass plain arrays"):
            kernels.deposit(*operands)
    assert not total.any()


def test_pandas_methods(device):
    pd = pytest.importorskip("pandas")
    series = pd.Series([1.0, 2, 3], index=[*"xyz"])
    assert kernels.add.reduce(series) == 123
    assert plus.accumulate(series, target="cpu").to_dict() == {"x": 1, "y": 3, "z": 6}
    with pytest.raises(RuntimeError, match="device 99"):
        plus.reduce(series, target=device, device=99)
    with pytest.raises(TypeError, match="array is updated in place, so pass plain arrays"):
        plus.at(series, [0], 1)


def test_dask_and_xarray_have_no_methods():
    da, xr = pytest.importorskip("dask.array"), pytest.importorskip("xarray")
    with pytest.raises(TypeError, match="returned NotImplemented"):
        plus.reduce(da.ones(2))
    with pytest.raises(NotImplementedError):
        plus.reduce(xr.DataArray([1.0]))
