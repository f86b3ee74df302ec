"""Seeded random calls of the methods, which must give or raise what NumPy's do."""

import folds
import kernels
import numpy as np
import pytest
from differential import (
    ERRORS,
    HAS_WEAK_SCALARS,
    View,
    compare,
    count_successes,
    random_view,
    stretchable,
    with_dense_out,
)
from support import assert_same

# The values are small quarters, so that a sum is exact in any order.
TWINS = {
    "add": (kernels, kernels.plus, np.add, "lLfdFD"),
    "maximum": (folds, folds.larger, np.maximum, "ilfd"),
    "subtract": (folds, folds.minus, np.subtract, "ilfd"),
}
CALLS = 300


def random_shape(rng, fewest=0):
    ndim = rng.randint(fewest, 4)
    return [rng.choices([0, 1, 2, 3, 5, 13], [1, 6, 10, 10, 8, 3])[0] for _ in range(ndim)]


def random_axis(rng, ndim):
    return rng.randrange(-ndim, ndim) if ndim and rng.random() < 0.95 else ndim + 1


def integers(rng, shape, low, high):
    values = np.random.default_rng(rng.getrandbits(32)).integers(low, max(high, low + 1), shape)
    return View(np.asarray(values).astype(rng.choice("hill")), (...,), False)


def bools(rng, shape):
    return View(np.asarray(integers(rng, shape, 0, 3).base > 0), (...,), False)


def reduce_call(rng, shape, _dtype, _on_host):
    keywords, kind = {}, rng.random()
    if kind < 0.5:
        keywords["axis"] = random_axis(rng, len(shape))
    elif kind < 0.75:
        keywords["axis"] = tuple(random_axis(rng, len(shape)) for _ in range(rng.randint(0, 2)))
    elif kind < 0.85:
        keywords["axis"] = None
    if rng.random() < 0.3:
        keywords["keepdims"] = rng.choice([True, False, 1])
    if rng.random() < 0.4:
        keywords["initial"] = rng.choice([None, 7, 30, 2.5, np.int16(9)])
    if rng.random() < 0.25:
        keywords["where"] = bools(rng, stretchable(rng, shape) if shape else [])
    return [], keywords


def accumulate_call(rng, shape, _dtype, _on_host):
    axis = rng.choices(
        [random_axis(rng, len(shape)), None, (0,), (0, 1)[: len(shape)]], [30, 1, 1, 1]
    )[0]
    return [], {"axis": axis} if rng.random() < 0.8 else {}


def reduceat_call(rng, shape, _dtype, _on_host):
    axis = random_axis(rng, len(shape))
    length = shape[axis] if axis < len(shape) else 1
    low, high = rng.choices([(0, length), (-1, length), (0, length + 1)], [20, 1, 1])[0]
    indices = integers(rng, [rng.randint(0, 6)], low, high)
    if axis >= len(shape):
        indices = integers(rng, [1], 0, 1)
    return [indices if rng.random() < 0.6 else indices.base.tolist()], {"axis": axis}


METHODS = {"reduce": reduce_call, "accumulate": accumulate_call, "reduceat": reduceat_call}


def add_out(rng, theirs, inputs, keywords, dtype, on_host):
    """One of the right shape, if NumPy has a result."""

    def plain(operand):
        return operand.of(operand.base) if isinstance(operand, View) else operand

    try:
        result = theirs(*map(plain, inputs), **{name: plain(v) for name, v in keywords.items()})
    except ERRORS:
        return
    keywords["out"] = (random_view(rng, list(np.shape(result)), dtype, on_host),)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", TWINS)
def test_random_folds(name, method, place):
    module, ours, theirs, dtypes = TWINS[name]
    ours, theirs = getattr(ours, method), with_dense_out(getattr(theirs, method))
    on_host = not place.memory

    def try_one(rng):
        shape, dtype = random_shape(rng, method != "reduce"), rng.choice(dtypes)
        extra, keywords = METHODS[method](rng, shape, dtype, on_host)
        inputs = [random_view(rng, shape, dtype, on_host), *extra]
        if dtype not in "FD" and rng.random() < 0.2:
            dtype = keywords["dtype"] = rng.choice("ilfd")
        if rng.random() < 0.3:
            add_out(
                rng,
                theirs,
                inputs,
                keywords,
                rng.choice([dtype, "D" if dtype in "FD" else "d"]),
                on_host,
            )
        # Our reduceat follows the layout of the array, as the other folds do. NumPy's does not.
        return compare(ours, theirs, inputs, keywords, place.of(module), method != "reduceat")

    assert CALLS * 0.5 < count_successes(f"{name} {method}", CALLS, try_one) < CALLS


def test_random_outers(place):
    def try_one(rng):
        shapes = [random_shape(rng, not HAS_WEAK_SCALARS)[:2] for _ in range(2)]
        inputs = [random_view(rng, s, rng.choice("ilfd"), not place.memory) for s in shapes]
        keywords = {"order": rng.choice("KKCF")}
        if HAS_WEAK_SCALARS and rng.random() < 0.2:
            inputs[rng.randrange(2)] = rng.choice([3, 2.5])
        if rng.random() < 0.3:
            add_out(rng, np.subtract.outer, inputs, keywords, rng.choice("ldd"), not place.memory)
            if rng.random() < 0.5:
                keywords["where"] = bools(rng, keywords["out"][0].of(keywords["out"][0].base).shape)
        return compare(folds.minus.outer, np.subtract.outer, inputs, keywords, place.of(folds))

    assert CALLS * 0.5 < count_successes("outer", CALLS, try_one) < CALLS


def random_index(rng, shape):
    """Of every kind that NumPy takes. Its arrays broadcast, and stay in bounds, all but rarely."""
    items, axis, common = [], 0, rng.choice([[4], [2, 3], [1], []])
    while axis < len(shape) and rng.random() < 0.85:
        length, skipped = shape[axis] + (rng.random() < 0.03), 1
        kind = rng.choices(range(8), [8, 2, 3, 5, 2, 1, 2, 1])[0]
        if kind < 2:
            item = integers(rng, stretchable(rng, common) if common else [], -length, length)
            item = item.base.tolist() if kind else item
        elif kind == 2:
            item = rng.randrange(-length, length)
        elif kind == 3:
            item = slice(rng.choice([None, 1]), None, rng.choice([None, 2, -1]))
        elif kind == 4:
            skipped = rng.randint(1, len(shape) - axis)
            item = bools(rng, [length, *shape[axis + 1 : axis + skipped]])
            common = [int(item.base.sum())]
        elif kind == 5:
            item, skipped = rng.choice([True, True, False]), 0
        elif kind == 6 or any(item is ... for item in items):
            item, skipped = None, 0
        else:
            item, skipped = ..., rng.randint(0, len(shape) - axis)
        items.append(item)
        axis += skipped
    return items[0] if len(items) == 1 and rng.random() < 0.5 else tuple(items)


def one_by_one(array, index, values):
    """subtract.at, from NumPy's indexing. Its own `at` misplaces values that broadcast."""
    numbers = np.arange(array.size).reshape(array.shape)[index]
    values = np.broadcast_to(values, np.shape(numbers))
    flat = array.flatten()
    np.subtract.at(flat, np.ravel(numbers), values.flatten())
    array[...] = flat.reshape(array.shape)


def test_random_ats(place):
    place = place.of(folds)

    def updating(function):
        return lambda *inputs, out, **keywords: function(out[0], *inputs, **keywords) or out[0]

    def try_one(rng):
        shape = [length or 4 for length in random_shape(rng, 1)]
        array, index = (
            random_view(rng, shape, rng.choice("ilfd"), not place.memory),
            random_index(rng, shape),
        )
        plain = [getattr(i, "base", i) for i in (index if isinstance(index, tuple) else [index])]
        try:
            selected = list(np.shape(np.empty(shape)[tuple(plain)]))
        except IndexError:
            selected = []
        values = rng.choice([3, 2.5])
        if selected and rng.random() < 0.8:
            values = random_view(
                rng, stretchable(rng, selected), rng.choice("ilfd"), not place.memory
            )
        ours, theirs = updating(folds.minus.at), updating(one_by_one)
        return compare(ours, theirs, [index, values], {"out": (array,)}, place)

    assert CALLS < count_successes("at", 2 * CALLS, try_one) < 2 * CALLS * 0.98


@pytest.mark.parametrize("size", [1, 33, 4097, 2**18 + 1, 2**22])
def test_long_folds(size, place):
    if size == 2**22 and place.keywords == {"target": "cudasim"}:
        pytest.skip("slow to simulate, and device arrays run the same kernels")
    values = np.random.default_rng(size).integers(-1000, 1000, size)
    x = place.put(values)
    assert_same(place.get(place.call(kernels.plus.reduce, x)), np.asarray(values.sum()))
    place = place.of(folds)
    x = place.put(values)
    assert_same(
        place.get(place.call(folds.minus.reduce, x)), np.asarray(np.subtract.reduce(values))
    )
    assert_same(place.get(place.call(folds.larger.accumulate, x)), np.maximum.accumulate(values))
