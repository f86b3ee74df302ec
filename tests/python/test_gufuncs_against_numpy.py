"""Seeded random calls of gufuncs, which must give or raise what NumPy does."""

import gufuncs
import numpy as np
import pytest
from differential import compare, count_successes, random_view, stretchable, with_dense_out
from support import assert_same

CALLS = 400


@pytest.fixture
def place(place):
    return place.of(gufuncs)


def random_length(rng):
    return rng.choices([0, 1, 2, 3, 4, 7, 33], [2, 6, 10, 10, 8, 4, 1])[0]


def loop_shape(rng):
    return [rng.choices([0, 1, 2, 3, 5], [1, 6, 10, 10, 4])[0] for _ in range(rng.randint(0, 2))]


def with_cores(rng, outer, cores, moves):
    """A shape that has the core dimensions anywhere if `moves`, else last; and where they are."""
    ndim = len(outer) + len(cores)
    axes = rng.sample(range(ndim), len(cores)) if moves else [*range(len(outer), ndim)]
    rest = iter(outer)
    shape = [cores[axes.index(axis)] if axis in axes else next(rest) for axis in range(ndim)]
    if axes and rng.random() < 0.02:
        axes[0] = ndim
    return shape, tuple(
        axis - ndim if axis < ndim and rng.random() < 0.5 else axis for axis in axes
    )


def random_call(rng, cores, rank, dtypes, moves, on_host):
    """`cores` has two inputs and the output. An input with fewer than `rank` has no loop axes."""
    outer = loop_shape(rng) if rank in map(len, cores[:2]) else []
    outers = [stretchable(rng, outer) if outer else [] for _ in range(2)]
    outers = [[] if len(core) < rank else o for o, core in zip(outers, cores, strict=False)]
    outers.append(outer)
    shapes, axes = zip(
        *(with_cores(rng, o, c, moves) for o, c in zip(outers, cores, strict=True)), strict=True
    )
    inputs = [random_view(rng, shape, rng.choice(dtypes), on_host) for shape in shapes[:2]]
    keywords = {"axes": [*axes]} if moves else {}
    if rng.random() < 0.3:
        keywords["out"] = (random_view(rng, shapes[2], rng.choice("fddl"), on_host),)
    if rng.random() < 0.2:
        keywords["order"] = rng.choice("CF")
    return inputs, keywords


def test_random_matrix_products(place):
    def try_one(rng):
        m, n, p = ([random_length(rng)] for _ in range(3))
        m, p = rng.choices([(m, p), ([], p), (m, []), ([], [])], [6, 1, 1, 1])[0]
        moves = rng.random() < 0.4
        other_n = [n[0] + 1] if not moves and rng.random() < 0.1 else n
        inputs, keywords = random_call(
            rng, [m + n, other_n + p, m + p], 2, "fd", moves, not place.memory
        )
        # NumPy applies `order` before it moves the axes, so that its result has neither order.
        # And its empty arrays have no strides to follow, unlike our device arrays.
        same_layout = not (moves and "order" in keywords) and not (n == [0] and place.memory)
        return compare(
            gufuncs.product, with_dense_out(np.matmul), inputs, keywords, place, same_layout
        )

    assert CALLS * 0.5 < count_successes("matmul", CALLS, try_one) < CALLS * 0.95


@pytest.mark.skipif(not hasattr(np, "vecdot"), reason="NumPy 1 has no vecdot")
def test_random_dots_with_axis_and_keepdims(place):
    def try_one(rng):
        n, moves, keeps = [random_length(rng)], rng.random() < 0.5, rng.random() < 0.4
        cores = [n, n, [1] if keeps else []]
        inputs, keywords = random_call(rng, cores, 1, "d", moves, not place.memory)
        if moves and not keeps and rng.random() < 0.5:
            keywords["axes"] = [axes[0] for axes in keywords["axes"][: rng.choice([1, 2, 2, 2])]]
        if rng.random() < (0.05 if moves else 0.5):
            keywords["axis"] = -1 if "out" in keywords else rng.choice([0, -1, 1])
        same_layout = not ("order" in keywords and {"axes", "axis"} & {*keywords})
        return compare(
            gufuncs.dot, np.vecdot, inputs, keywords | {"keepdims": keeps}, place, same_layout
        )

    assert CALLS * 0.3 < count_successes("vecdot", CALLS, try_one) < CALLS * 0.95


def test_random_convolutions(place):
    convolve = np.vectorize(np.convolve, "d", signature="(m),(n)->(k)")

    def try_one(rng):
        outer = [length or 1 for length in loop_shape(rng)]
        shapes = [
            [*(stretchable(rng, outer) if outer else []), random_length(rng) + 1] for _ in range(2)
        ]
        inputs = [random_view(rng, shape, rng.choice("fd"), not place.memory) for shape in shapes]
        return compare(gufuncs.convolve, convolve, inputs, {}, place, same_layout=False)

    assert count_successes("convolve", CALLS // 4, try_one) > CALLS // 4 * 0.9


@pytest.mark.parametrize("size", [0, 1, 2, 31, 32, 33, 1000, 1025, 2**16 + 1, 2**22])
def test_core_sizes(size, place):
    rows = 1 if size > 2**20 else 3
    a, b = np.random.default_rng(size).integers(-9, 9, (2, rows, size)).astype("f8")
    x, y = place.put(a), place.put(b)
    assert_same(place.get(place.call(gufuncs.dot, x, y)), np.einsum("ij,ij->i", a, b))
    assert_same(place.get(place.call(gufuncs.rowsum, x.T, axis=0)), np.einsum("ij->i", a))
    assert_same(place.get(place.call(gufuncs.reverse, x)), a[:, ::-1])
    assert_same(place.get(place.call(gufuncs.reverse, x[:0])), a[:0])
