"""What gufuncs have beyond NumPy's, their errors, and the inputs that other tools got wrong."""

import inspect
import os
import pickle
from pathlib import Path

import gufuncs
import numpy as np
import pytest
from gufuncs import dot, lead, legvander, reverse, rowsum
from support import assert_same, run_python

AxisError = np.exceptions.AxisError


@pytest.fixture
def place(place):
    return place.of(gufuncs)


def test_the_signature_and_the_sizes_are_shown():
    assert gufuncs.product.signature == "(m?,n),(n,p?)->(m?,p?)"
    assert "The sum of each row.\n\nSignature: (n)->()\n" in rowsum.__doc__
    shown = str(inspect.signature(legvander))
    assert shown.startswith(
        "(x, *, p=None, out=None, n=None, axes=None, axis=None, keepdims=False, dtype"
    )
    assert "n" not in inspect.signature(rowsum).parameters


def test_sizes_by_name_or_from_out(place):
    x = np.array([-1, 0.25, 0.5])
    expected = np.polynomial.legendre.legvander(x, 5)
    np.testing.assert_allclose(place.get(place.call(legvander, place.put(x), n=6)), expected)
    out = place.put(np.zeros((6, 3)))
    assert place.call(legvander, place.put(x), out=out, axis=0, n=None) is out
    np.testing.assert_allclose(place.get(out), expected.T)
    assert place.call(legvander, place.put(x), n=np.int8(0)).shape == (3, 0)


def test_names_that_clash_and_an_int_beyond_int64():
    assert_same(lead(initial=2**70, order_=2, order="C"), [2.0**70, 0])


def test_several_outputs(place):
    height, position = place.call(
        gufuncs.peak, place.put(np.float32([[1, 5], [7, 2], [3, 3]])), axis=0, keepdims=True
    )
    assert_same(place.get(height), np.float32([[7, 5]]))
    assert_same(place.get(position), np.int32([[1, 0]]))


def test_an_inout(place):
    rows = place.put(np.zeros((2, 3)))
    assert place.call(gufuncs.shift, rows, [1, 2, 3], axis=0) is None
    assert_same(place.get(rows), [[1, 2, 3], [1, 2, 3]])


def test_a_status(place):
    a = np.array([[[2.0, 0], [1, 1]], [[1, 0], [1, 0]]])
    assert_same(place.get(place.call(gufuncs.substitute, place.put(a[0]), [4, 5])), [2, 3])
    with pytest.raises(ValueError, match="status 2") as caught:
        place.call(gufuncs.substitute, place.put(a), [4, 5])
    assert (caught.value.code, caught.value.index) == (2, (1,))


def test_an_output_follows_the_layout_of_blocks_that_lie_side_by_side():
    x = np.arange(60.0).reshape(3, 4, 5)
    for axis in range(3):
        result = gufuncs.convolve(x, [1.0, 1.0], axes=[axis, 0, axis])
        assert result.flags.c_contiguous
        assert_same(result, np.apply_along_axis(np.convolve, axis, x, [1.0, 1.0]))
    assert reverse(x.T).strides[-1] == x.itemsize  # as in NumPy, since no axis has been moved
    assert reverse(x.T, order="C").flags.c_contiguous


def test_any_strides(place):
    b = place.put(np.arange(1.0, 9))
    repeated = b[:1][:, None] if place.memory else np.broadcast_to(b[0], 4)
    matrix = place.put(np.arange(1.0, 7).reshape(2, 3)).T
    sums = [place.get(place.call(rowsum, x)).tolist() for x in [b[::2], repeated, b[3::-1], matrix]]
    assert sums == [16, [1] if place.memory else 4, 10, [5, 7, 9]]


def test_loop_dimensions_broadcast_and_core_dimensions_do_not(place):
    a, b = place.put([[1.0, 0], [0, 2]]), place.put([[1.0, 1], [2, 3], [4, 5]])
    assert_same(place.get(place.call(dot, a[:, None], b[None])), [[1, 2, 4], [2, 6, 10]])
    with pytest.raises(ValueError, match="^dot: core dimension n is 3 in a, but 1 in b"):
        place.call(dot, place.put(np.ones(3)), place.put(np.ones(1)))


def test_an_output_may_be_the_input(place):
    x = place.put([1.0, 2, 3, 4])
    place.call(reverse, x, out=x)
    assert_same(place.get(x), [4, 3, 2, 1])


def test_what_is_not_written_is_zero(place):
    out = place.put(np.full(3, 9.0))
    assert_same(place.get(place.call(lead, 5, out=out)), [5, 0, 0])


def test_results_are_scalars_and_subclasses_as_in_numpy():
    class Tagged(np.ndarray):
        pass

    assert type(rowsum([1, 2])) is np.int64
    assert type(rowsum([1, 2], out=...)) is np.ndarray
    assert type(reverse(np.ones(2).view(Tagged))) is Tagged
    assert type(reverse(np.ones(2).view(Tagged), subok=False)) is np.ndarray


def test_pickling_to_a_fresh_process():
    assert (
        run_python(f"import pickle; print(pickle.loads({pickle.dumps(rowsum)})([1, 2, 3]))") == "6"
    )


X, OUT = np.ones(3), np.zeros(3)
BAD_CALLS = [
    (lambda: reverse(X[:2], OUT), ValueError, "core dimension n is 2 in x, but 3 in y"),
    (lambda: gufuncs.norm(X[:2]), ValueError, "core dimension 3 is 3 in the signature, but 2 in v"),
    (lambda: gufuncs.convolve([], [], OUT), ValueError, r"m\+n-1 is negative for m = 0, n = 0"),
    (lambda: rowsum(1.0), ValueError, r"x \(\) has too few axes"),
    (lambda: legvander(1), ValueError, "core dimension n is in no input, so pass it by name"),
    (lambda: legvander(1, OUT, n=4), ValueError, "n is 3 in p, but 4 in the call"),
    (lambda: legvander(1, n=-1), ValueError, "n is given as -1, which is negative"),
    (lambda: legvander(1, n=2**31), ValueError, "its parameter holds at most 2147483647"),
    (lambda: legvander(1, n=3.0), TypeError, "n must be an integer, not 3.0"),
    (lambda: rowsum(X, n=3), TypeError, "unexpected keyword argument 'n'"),
    (lambda: reverse(X, OUT, where=True), TypeError, "unexpected keyword argument 'where'"),
    (lambda: rowsum(X, initial=0), TypeError, "unexpected keyword argument 'initial'"),
    (lambda: reverse(X, OUT, axis=1), AxisError, "axis 1"),
    (lambda: reverse(X, OUT, axis=2**70), AxisError, "out of bounds"),
    (lambda: reverse(X, OUT, axis=(0,)), TypeError, "an axis must be an integer"),
    (lambda: reverse(X, OUT, axes=(0, 0)), TypeError, "axes must be a list"),
    (lambda: reverse(X, OUT, axes=[0] * 99), ValueError, "axes has 99 entries"),
    (lambda: reverse(X, OUT, axes=[(0,) * 99, 0]), ValueError, "more than 64 axes"),
    (lambda: reverse(X, OUT, axes=[0, 0], axis=0), TypeError, "cannot both be given"),
    (lambda: reverse(X, OUT, keepdims=True), TypeError, "keepdims needs"),
    (lambda: rowsum(X, keepdims=1), TypeError, "keepdims must be a bool"),
    (lambda: reverse(np.ma.array(X), OUT), TypeError, "x is a masked array"),
    (lambda: dot.reduce(X), RuntimeError, "^dot.reduce: a gufunc has no such method"),
    (lambda: dot.outer(X, X), TypeError, "^dot.outer: a gufunc has no such method"),
    (lambda: dot.at(OUT, 0, 1), TypeError, "^dot.at: a gufunc has no such method"),
]


@pytest.mark.parametrize(("call", "error", "message"), BAD_CALLS)
def test_bad_calls_write_nothing(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert not OUT.any()


def test_pandas_rows_are_rows():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame([[1.0, 2], [3, 4]], columns=["a", "b"])
    assert reverse(frame).to_dict("list") == {"a": [2, 4], "b": [1, 3]}
    assert_same(rowsum(frame, target="cpu"), [3, 7])
    assert_same(legvander(frame["a"], n=2), [[1, 1], [1, 3]])


def test_xarray_through_apply_ufunc():
    xr, _ = pytest.importorskip("xarray"), pytest.importorskip("dask.array")
    v = xr.DataArray([[1.0, 0], [2, 3], [2, 4]], dims=["xyz", "point"])
    for operand in [v, v.chunk(point=1)]:
        lengths = xr.apply_ufunc(gufuncs.norm, operand, input_core_dims=[["xyz"]], dask="allowed")
        xr.testing.assert_identical(lengths.compute(), xr.DataArray([3.0, 5], dims="point"))
    with pytest.raises(NotImplementedError, match="apply_ufunc"):
        gufuncs.norm(v)


def test_dask_makes_no_dummy_call():
    da = pytest.importorskip("dask.array")
    lazy = gufuncs.norm(da.from_array(np.tile([1.0, 2, 2], (4, 1)), chunks=(2, 3)))
    assert (type(lazy), lazy.chunks, lazy.dtype) == (da.Array, ((2, 2),), np.float64)
    assert_same(lazy.compute(), [3, 3, 3, 3])


def test_dask_takes_every_kind_of_dimension(device):
    da = pytest.importorskip("dask.array")
    x = np.arange(24, dtype="f4").reshape(4, 2, 3)
    for call in [
        lambda a: gufuncs.product(a, x[0].T),
        lambda a: gufuncs.product(a, x[0, 0]),
        lambda a: gufuncs.convolve(a, [1, 2], target=device),
        lambda a: legvander(a, n=4),
        lambda a: rowsum(a, axis=1, keepdims=True, dtype="f8"),
        lambda a: reverse(a, axes=[(1,), (0,)]),
        lambda a: gufuncs.peak(a)[1],
    ]:
        lazy, expected = pickle.loads(pickle.dumps(call(da.from_array(x, (2, 2, 3))))), call(x)
        assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
        assert_same(lazy.compute(), expected)
    assert legvander(da.from_array(x), n=4).name != legvander(da.from_array(x), n=5).name


def test_dask_errors_come_before_any_task():
    da = pytest.importorskip("dask.array")
    x = da.ones((4, 2), chunks=2)
    with pytest.raises(ValueError, match="3 in the signature, but 2 in v"):
        gufuncs.norm(x)
    with pytest.raises(ValueError, match="multiple chunks"):
        rowsum(x.T)
    with pytest.raises(ValueError, match="x has an unknown shape"):
        rowsum(x[x[:, 0] > 0])
    with pytest.raises(TypeError, match="out cannot be given"):
        rowsum(x, out=np.zeros(4))
    with pytest.raises(TypeError, match="row is updated in place"):
        gufuncs.shift(x, 1)


def has_avx2():
    return " avx2 " in Path("/proc/cpuinfo").read_text() and os.environ.get("UF_ISA") != "sse2"


@pytest.mark.parametrize(
    ("call", "way"),
    [
        ("norm(np.ones(3))", "dense"),
        ("rowsum(np.ones((50, 5000)))", "dense"),
        ("rowsum(np.ones((50, 64)), axis=0)", "across"),
        ("rowsum(np.ones((500, 640)), axis=0)", "across,banded"),
        ("running(np.ones((50, 5000)))", "abreast"),
        ("dot(np.ones((9, 1, 4)), np.ones((6400, 4)))", "across,tiled"),
        ("dot(np.ones((9, 1, 5000)), np.ones((64, 5000)))", "dense,tiled"),
        ("rowsum(np.broadcast_to(1.0, 2**23))", "spaced"),
        ("rowsum(np.ones(2**22), target='parallel', threads=2)", "dense,spread"),
    ],
)
def test_a_trace_says_which_way_a_call_got(call, way):
    if way.startswith(("across", "abreast")) and not has_avx2():
        pytest.skip("these shapes get that way only with AVX2")
    code = f"""
        import os
        os.dup2(1, 2)
        import numpy as np
        from gufuncs import *
        {call}
    """
    assert f" way={way} " in run_python(code, UF_TRACE="1")
