"""The arguments and errors of reduce, accumulate, reduceat, outer and at."""

import kernels
import numpy as np
import pytest
from folds import larger, minus, times
from kernels import plus
from support import assert_same

AxisError = np.exceptions.AxisError


def test_threads_do_not_split_a_fold(place):
    ones = place.put(np.ones(200000))
    for _ in range(3):
        assert place.get(place.call(plus.reduce, ones)) == 200000
        assert place.get(place.call(plus.accumulate, ones))[-1] == 200000


def test_arguments_by_position_and_by_name():
    x, out = np.ones((2, 3)), np.zeros((2, 1), "f4")
    assert plus.reduce(x, 1, "f4", out, True, 10, [True, False, True]) is out
    assert_same(out, [[12], [12]])
    assert_same(plus.accumulate(array=x, axis=1, out=(None,))[0], [1, 2, 3])
    assert_same(plus.reduceat(x, [0, 2], 1, "i1"), np.int8([[2, 1], [2, 1]]))
    assert type(plus.reduce(x[0], out=...)) is np.ndarray


def test_the_start_value():
    assert not np.signbit(plus.reduce([-0.0]))
    assert not np.signbit(plus.reduce([-0.0], initial=...))
    assert np.signbit(plus.reduce([-0.0], initial=None))
    assert minus.reduce([1, 2, 3], initial=10) == 4
    assert times.reduce(np.float32([])) == 1
    assert plus.reduce([0.0], initial=2**70) == 2.0**70
    assert_same(plus.reduce(np.uint64([1]), initial=2**63), np.uint64(2**63 + 1))
    assert_same(plus.reduce(2**63), np.uint64(2**63))


def test_at_with_one_input(place):
    counts = place.put(np.zeros(3, "u1"))
    assert place.call(kernels.inc.at, counts, [0, 0, -1]) is None
    place.call(kernels.inc.at, counts, [], None)
    assert_same(place.get(counts), [2, 0, 1])


def test_at_agrees_with_numpys_own(place):
    rng = np.random.default_rng(4)
    rows, columns = rng.integers(-5, 5, (2, 3000))
    values, expected = rng.integers(0, 9, 3000), np.zeros((5, 5))
    np.add.at(expected, (rows, columns), values)
    totals = place.put(np.zeros((5, 5)))
    place.call(plus.at, totals, (place.put(rows), columns), place.put(values))
    assert_same(place.get(totals), expected)


def test_a_number_for_at_is_weak_only_where_no_loop_would_fit():
    small, single = np.int8([0]), np.float32([3])
    plus.at(small, 0, 257)
    times.at(single, [0, 0], 2.0)
    assert (small, single) == (1, 12)


X, OUT = np.ones(3), np.zeros(3)
MASKED = np.ma.array(X, mask=[0, 1, 0])
BAD_CALLS = [
    (
        lambda: larger.reduce(np.ones((0, 3)), out=OUT),
        ValueError,
        r"axis 0 of array \(0,3\) is empty",
    ),
    (lambda: larger.reduce(X, where=[True] * 3), ValueError, "where needs a start value"),
    (lambda: minus.reduce(np.ones((2, 2)), None), ValueError, "one axis at a time"),
    (lambda: plus.reduce(X, 1), AxisError, "^plus.reduce: .*axis 1"),
    (lambda: plus.reduce(X, [0]), TypeError, "an axis must be an integer"),
    (lambda: plus.reduce(X, out=OUT), ValueError, r"must have the result's shape \(\)"),
    (lambda: plus.reduce(X, initial=X), ValueError, "must be a scalar"),
    (lambda: plus.reduce(np.int8([1]), initial=300), OverflowError, "initial = 300 does not fit"),
    (lambda: plus.reduce([1], initial=2**70), OverflowError, "initial is an int that does not fit"),
    (lambda: plus.reduce(X, casting="no"), TypeError, "casting"),
    (lambda: plus.reduce(["a"]), TypeError, "the loops are"),
    (lambda: plus.reduce(X, target="gpu"), ValueError, "target must be one of"),
    (lambda: kernels.inc.reduce(X), ValueError, "two inputs and one output"),
    (lambda: kernels.root.at(OUT, 0), TypeError, "no method but outer"),
    (lambda: plus.accumulate(1), TypeError, "array is a scalar"),
    (lambda: plus.accumulate(X, (), out=OUT), ValueError, "along one axis, not 0"),
    (lambda: plus.accumulate(X, keepdims=True), TypeError, "keepdims"),
    (lambda: plus.reduceat(X, [0, 1, 3], out=OUT), IndexError, "index 3 is out of bounds"),
    (lambda: plus.reduceat(X, [0.5]), TypeError, "must hold integers"),
    (lambda: plus.outer(X), TypeError, "takes 2 operands by position, but 1"),
    (lambda: kernels.inc.outer(X, X), ValueError, "two inputs"),
    (lambda: plus.at(OUT, [0, 3], 1), IndexError, "index 3 is out of bounds"),
    (lambda: plus.at(OUT, 2**70, 1), IndexError, None),
    (lambda: plus.at(OUT, (0, 0), 1), IndexError, "too many indices"),
    (lambda: plus.at(OUT, (..., ...), 1), IndexError, "only one"),
    (lambda: plus.at(OUT, (True,) * 40, 1), IndexError, "more than 30 axes"),
    (lambda: plus.at(OUT, [0.5], 1), IndexError, "indices must be integers"),
    (lambda: plus.at(OUT, "a", 1), IndexError, "indices must be integers"),
    (
        lambda: plus.at(OUT, [True, True], 1),
        IndexError,
        "a mask has length 2 along an axis of length 3",
    ),
    (lambda: plus.at(OUT, [0, 1], X), ValueError, r"values \(3,\) does not broadcast"),
    (lambda: plus.at(OUT, 0), ValueError, "it needs values"),
    (lambda: plus.at([0], 0, 1), TypeError, "must be an array, not list"),
    (lambda: plus.at(np.broadcast_to(OUT, 3), 0, 1), ValueError, "read-only"),
    (lambda: plus(X, X, OUT, axis=0), TypeError, "unexpected keyword argument 'axis'"),
    (lambda: plus(X, X, OUT, keepdims=False), TypeError, "unexpected keyword argument 'keepdims'"),
    (lambda: plus.reduce(MASKED), TypeError, "array is a masked array"),
    (lambda: plus.accumulate(MASKED, out=OUT), TypeError, "array is a masked array"),
    (lambda: plus.outer(X, MASKED), TypeError, "b is a masked array"),
    (lambda: plus.at(OUT, ..., MASKED), TypeError, "values is a masked array"),
    (lambda: plus.at(OUT, MASKED > 0, 1), TypeError, "indices is a masked array"),
]


@pytest.mark.parametrize(("call", "error", "message"), BAD_CALLS)
def test_bad_calls_write_nothing(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert not OUT.any()


def test_a_subclass_is_kept():
    class Tagged(np.ndarray):
        pass

    x = np.ones((2, 2)).view(Tagged)
    results = [plus.reduce(x), plus.accumulate(x), plus.reduceat(x, [0]), plus.outer(x, 1)]
    assert {*map(type, results)} == {Tagged}


def test_a_hook_gets_what_numpy_would_give_it():
    class Echo:
        def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
            return method, inputs, keywords

    e, out = Echo(), object()
    for call in [
        lambda f: f.reduce(e),
        lambda f: f.reduce(e, 1, "f4", out, True, None, False),
        lambda f: f.reduce(1, where=e),
        lambda f: f.accumulate(1, 2, out=e),
        lambda f: f.reduceat(1, e, 2),
        lambda f: f.outer(1, e, order="C"),
        lambda f: f.at(1, e, 2),
        lambda f: f.at(1, (2, 3), e),
    ]:
        assert call(plus) == call(np.add)
    assert plus.at(e, 0, 1, target="cpu")[2] == {"target": "cpu"}
