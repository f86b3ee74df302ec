"""map_reduce, against a call and then a reduce."""

import inspect
import re

import folds
import gufuncs
import kernels
import numpy as np
import pytest
import slow
from kernels import multiply_add, plus, root
from support import assert_same, run_python

KEYWORDS = [
    {},
    {"axis": None},
    {"axis": -1, "keepdims": True},
    {"axis": (0, 2), "dtype": "f4", "initial": 7},
    {"axis": ()},
    {"axis": 1, "initial": None},
    {"axis": 1, "where": np.arange(50) % 3 > 0},
]


@pytest.mark.parametrize("keywords", KEYWORDS, ids=str)
def test_it_is_a_reduce_of_the_call(place, keywords):
    random = np.random.default_rng(0)
    a, b = random.integers(0, 9, (50, 40, 60)).astype("f8").T, random.integers(0, 9, (40, 1))
    got = place.call(plus.map_reduce, multiply_add, place.put(a), place.put(b), 2, **keywords)
    assert_same(place.get(got), np.add.reduce(a * b + 2, **keywords))


@pytest.mark.parametrize("keywords", KEYWORDS[:-1], ids=str)
def test_a_fused_pair_gives_the_same(place, keywords):
    random = np.random.default_rng(0)
    a, b = random.integers(0, 999, (6, 40, 210)).astype("f8"), random.random((40, 1))
    on_device = map(place.of(folds).put, (a, b))
    got = place.call(folds.larger.map_reduce, folds.excess, *on_device, **keywords)
    assert_same(place.get(got), np.maximum.reduce(a - 2 * b, **keywords))


def test_the_trace_says_whether_a_call_was_fused(device):
    code = f"""
        import os, numpy as np
        from folds import excess, larger, minus, uf
        os.dup2(1, 2)
        for x in np.ones(999), uf.to_device(np.ones(999), target="{device}"):
            larger.map_reduce(excess, x, 1)
            larger.map_reduce(minus, x, 1)
    """
    ways = re.findall(r"map_reduce .* way=(\w+)", run_python(code, UF_TRACE="1"))
    assert ways == ["fused", "pieces"] * 2


def test_out_and_results():
    x, out = np.arange(6.0).reshape(2, 3), np.zeros(3, ">i4")
    assert plus.map_reduce(plus, x, 1, out=out) is out
    assert out.tolist() == [5, 7, 9]
    assert plus.map_reduce(plus, x, 1, out=(out,), target="auto") is out
    assert type(plus.map_reduce(plus, x, 1, axis=None)) is np.float64
    assert type(plus.map_reduce(plus, x, 1, axis=None, out=...)) is np.ndarray
    assert plus.map_reduce(plus, np.ones((4, 3, 2)).T, 1).flags.f_contiguous


def test_numbers_are_weak_as_in_a_call():
    assert_same(plus.map_reduce(plus, np.ones(3, "f4"), 0.5), np.float32(4.5))
    assert_same(plus.map_reduce(plus, [0.0], 2**70, initial=2**70), np.float64(2**71))
    with pytest.raises(OverflowError, match="b = 300 does not fit int8"):
        plus.map_reduce(plus, np.ones(3, "i1"), 300)


def test_a_fold_that_is_not_reorderable_has_the_bits_of_reduce(place):
    x = place.of(slow).put(np.random.default_rng(1).random((40000, 3)) * 3)
    got = place.call(slow.in_order.map_reduce, slow.light, x, 0.25)
    assert_same(place.get(got), place.get(place.call(slow.in_order.reduce, slow.light(x, 0.25))))


def test_a_status_names_the_first_index(place):
    x = np.ones((3, 50000))
    x[2, 5] = x[1, 49000] = -1
    with pytest.raises(ValueError, match=r"plus.map_reduce: root: failed with status 1") as caught:
        place.call(plus.map_reduce, root, place.put(x))
    assert (caught.value.code, caught.value.index) == (1, (1, 49000))
    total = place.call(plus.map_reduce, root, place.put(x), axis=None, where=place.put(x > 0))
    assert place.get(total) == x.size - 2


def test_an_inout_operand_is_updated_once(place):
    counts, chosen = place.of(folds).put(np.zeros(90000, "i8")), np.arange(90000) % 3 > 0
    assert place.get(place.call(folds.larger.map_reduce, folds.counted, counts, 2)) == 2
    place.call(folds.larger.map_reduce, folds.counted, counts, 1, where=chosen, initial=0)
    assert_same(place.get(counts), 2 + chosen)
    with pytest.raises(ValueError, match="count is updated, so it cannot share memory with step"):
        place.call(folds.larger.map_reduce, folds.counted, counts, counts[::-1])


class Labelled:
    def __array_ufunc__(self, *_, **__):
        return NotImplemented


X = np.ones(2)
REFUSALS = [
    (lambda: plus.map_reduce(), TypeError, "is missing the ufunc to map"),
    (lambda: plus.map_reduce(np.sqrt, X), TypeError, "same module, not <ufunc 'sqrt'>"),
    (lambda: plus.map_reduce(folds.minus, X, X), TypeError, "same module"),
    (lambda: plus.map_reduce(plus, X, X, 0), TypeError, "plus takes 2 inputs, not 3"),
    (lambda: plus.map_reduce(root, *[X] * 99), TypeError, "root takes 1 input, not 99"),
    (lambda: plus.map_reduce(kernels.split, X), ValueError, "one output, and split has 2"),
    (lambda: gufuncs.rowsum.map_reduce(gufuncs.rowsum, X), TypeError, "rowsum is a gufunc"),
    (lambda: root.map_reduce(root, X), TypeError, "no method but outer"),
    (lambda: plus.map_reduce(root, X, order="C"), TypeError, "unexpected keyword argument 'order'"),
    (lambda: plus.map_reduce(root, X, axis=1), np.exceptions.AxisError, "axis 1 is out of bounds"),
    (lambda: plus.map_reduce(root, ["a"]), TypeError, "x has dtype <U1, which no loop takes"),
    (lambda: plus.map_reduce(root, X, out=X), ValueError, "must have the result's shape"),
    (lambda: plus.map_reduce(root, np.ma.ones(2)), TypeError, "x is a masked array"),
    (lambda: plus.map_reduce(root, Labelled()), TypeError, "pass a plain array, not Labelled"),
]


@pytest.mark.parametrize(("call", "kind", "words"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_refusals(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_its_signature():
    assert list(inspect.signature(plus.map_reduce).parameters)[:3] == ["f", "operands", "axis"]


@pytest.mark.host
def test_the_mapped_array_is_never_stored():
    """It would take 800 MB."""
    grown = run_python("""
        import resource, numpy as np
        from kernels import plus
        x = np.ones(10000)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        for axis in 0, 1, None:
            assert plus.map_reduce(plus, x[:, None], x, axis=axis, threads=4).sum() == 2e8
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
    """)
    assert int(grown) < 64 << 10
