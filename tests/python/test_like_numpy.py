"""The rarer arguments and methods of a ufunc, compared with numpy.add."""

import inspect
import itertools

import gufuncs
import kernels
import numpy as np
import pytest
import slow
from kernels import plus
from support import assert_same

X = np.arange(3.0)
F, D, L = map(np.dtype, "fdl")


def outcome(call, ufunc):
    try:
        return repr(call(ufunc))
    except (TypeError, ValueError, OverflowError) as error:
        return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")


CALLS = [
    lambda f: f(X, X, None, out=X.copy()),
    lambda f: f(X, X, X.copy(), out=None),
    lambda f: f(X, X, None, out=None),
    lambda f: f(X, X, casting=b"safe", order=b"C"),
    lambda f: f(X, X, signature="ff->f"),
    lambda f: f(X, X, signature=b"ff->f"),
    lambda f: f(X, X, sig="ff->f"),
    lambda f: f(X, X, sig="ff->f", signature="ff->f"),
    lambda f: f(X, X, signature="ff->f", dtype="f"),
    lambda f: f(X, X, signature="ff->f", casting="safe"),
    lambda f: f(X, X, signature="ff->f", out=np.zeros(3)),
    lambda f: f(X, X, signature="ll->l"),
    lambda f: f(X, X, signature="ll->l", casting="unsafe"),
    lambda f: f(X, X, signature="fd->f"),
    lambda f: f(X, X, signature="ff->"),
    lambda f: f(X, X, signature="fy->f"),
    lambda f: f(X, X, signature=("f", "f")),
    lambda f: f(X, X, signature=["f"] * 3),
    lambda f: f(X, X, signature=(None, None, None)),
    lambda f: f(X, X, signature=(None, None, np.float32)),
    lambda f: f(X, X, signature=(np.dtypes.Float32DType,) * 3),
    lambda f: f(X.astype("f"), 1, signature=(D, None, None)),
    lambda f: f(X, X, signature=(F, None, None)),
    lambda f: f(1, 300, signature="bb->b"),
    lambda f: f.outer(X, X, signature="ff->f"),
    lambda f: f.reduce(X, signature="ff->f"),
    lambda f: f.reduce(X, initial=np._NoValue),
    lambda f: f.reduce(X[:0], 0, None, None, False, np._NoValue, True),
    lambda f: f.reduce(X, keepdims=np._NoValue),
    lambda f: f.reduce(X, initial=1j),
    lambda f: f.resolve_dtypes((F, F)),
    lambda f: f.resolve_dtypes([F, F, None]),
    lambda f: f.resolve_dtypes(("f", "f", None)),
    lambda f: f.resolve_dtypes((F, np.dtype("O"), L)),
    lambda f: f.resolve_dtypes((F.newbyteorder(), F, None)),
    lambda f: f.resolve_dtypes((F.newbyteorder(), F, None), casting="no"),
    lambda f: f.resolve_dtypes((F, F, None), signature="dd->d"),
    lambda f: f.resolve_dtypes((None, F, None), reduction=True),
    lambda f: f.resolve_dtypes((D, F, None), reduction=True),
    lambda f: f.resolve_dtypes((None, D, D), reduction=True),
    lambda f: f.resolve_dtypes((None, D, None), reduction=True, signature=(F, None, None)),
]


@pytest.mark.parametrize("call", CALLS)
def test_a_call_does_what_numpys_does(call):
    assert outcome(call, plus) == outcome(call, np.add)


def test_resolve_dtypes_agrees_with_numpy_and_with_a_call():
    samples = {np.dtype(code): np.ones(1, code) for code in "?bBhlLefdFD"}
    samples |= {int: 1, float: 1.0, complex: 1j}
    for (a, x), (b, y) in itertools.product(samples.items(), repeat=2):
        resolved = plus.resolve_dtypes((a, b, None))
        assert resolved == np.add.resolve_dtypes((a, b, None))
        assert resolved[2] == plus(x, y).dtype
    assert gufuncs.peak.resolve_dtypes((F, D, L)) == (F, F, np.dtype("i"))
    assert kernels.deposit.resolve_dtypes((D, int)) == (D, D)


def test_each_of_types_is_a_signature(place):
    for codes in kernels.with_sign.types:
        result = place.call(kernels.with_sign, place.put(X), -1, signature=codes)
        assert_same(place.get(result), -X.astype(codes[-1]))
    assert gufuncs.rowsum(X, signature="f->f").dtype == F


def test_dask_gets_the_signature():
    lazy = pytest.importorskip("dask.array").from_array(X)
    assert_same(plus(lazy, 1, signature="ff->f").compute(), np.float32([1, 2, 3]))
    assert_same(gufuncs.rowsum(lazy, signature="f->f").compute(), np.float32(3))


def test_an_operand_keeps_a_name_of_the_signature():
    assert slow.clash(sig=1, signature=2) == 12
    assert list(inspect.signature(slow.clash).parameters).count("signature") == 1


def test_an_override_is_not_given_no_value():
    class Spy:
        def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
            return keywords

    assert plus.reduce(Spy(), initial=np._NoValue) == {}
    assert plus(Spy(), 1, sig="ff->f") == {"signature": "ff->f"}


def test_curve_fit_takes_only_the_inputs_for_parameters():
    optimize = pytest.importorskip("scipy.optimize")
    x = np.linspace(-3, 4, 50)
    fitted, _ = optimize.curve_fit(kernels.gaussian, x, kernels.gaussian(x, 0.5, 1.5))
    np.testing.assert_allclose(fitted, [0.5, 1.5], rtol=1e-6)


def test_outputs_are_keywords_to_inspect():
    assert inspect.getfullargspec(kernels.split).args == ["x"]
    assert inspect.getfullargspec(gufuncs.legvander).args == ["x"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ((X, 3), "n=3"),
        ((X, np.int64(3)), "n=3"),
        ((X, 3, np.zeros((3, 3))), "n=3"),
        ((3, 0.5), r"n=\.\.\."),
    ],
)
def test_a_size_by_position(arguments, advice):
    with pytest.raises(TypeError, match=f"a size goes by name: pass {advice}$"):
        gufuncs.legvander(*arguments)
