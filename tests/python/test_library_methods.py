"""Gufuncs and methods on the arrays of CuPy, PyTorch and JAX."""

from dataclasses import dataclass
from typing import Any

import gufuncs
import numpy as np
import pytest
from folds import larger, minus
from kernels import plus
from support import assert_same


@dataclass
class Library:
    put: Any
    get: Any
    is_writable: bool = True


def on_gpu(name):
    return pytest.param(f"{name} cuda", marks=pytest.mark.gpu)


@pytest.fixture(params=["torch cpu", "jax cpu", on_gpu("cupy"), on_gpu("torch"), on_gpu("jax")])
def library(request):
    name, where = request.param.split()
    package = pytest.importorskip(name)
    if name == "cupy":
        return Library(package.array, package.asnumpy)
    if name == "torch":
        return Library(lambda a: package.tensor(a, device=where), lambda a: a.cpu().numpy())
    return Library(lambda a: package.device_put(a, package.devices(where)[0]), np.asarray, False)


# JAX has no 64-bit types by default.
X = np.arange(24, dtype="f4").reshape(2, 3, 4)
M = np.arange(8, dtype="f4").reshape(4, 2)
STARTS = np.int32([0, 2, 1])
MASK = np.array([True, False, True, True])


def test_results_are_of_the_same_kind(library):
    x, m, starts, mask = map(library.put, [X, M, STARTS, MASK])
    for result, expected in [
        (gufuncs.rowsum(x), X.sum(-1)),
        (gufuncs.rowsum(x, axis=1, keepdims=True), X.sum(1, keepdims=True)),
        (gufuncs.product(x, m), X @ M),
        (gufuncs.product(x, M[:, 0]), X @ M[:, 0]),
        (gufuncs.product(x, m, axes=[(1, 2), (0, 1), (1, 0)]), (X @ M).transpose(2, 1, 0)),
        (gufuncs.peak(x)[1], X.argmax(-1).astype("i4")),
        (plus.reduce(x), X.sum(0)),
        (plus.reduce(x, None), X.sum()),
        (plus.reduce(x, (0, 2), initial=5, where=mask), X.sum((0, 2), initial=5, where=MASK)),
        (minus.reduce(x, 1), np.subtract.reduce(X, 1)),
        (larger.accumulate(x, 2), np.maximum.accumulate(X, 2)),
        (plus.reduceat(x, starts, 1), np.add.reduceat(X, STARTS, 1)),
        (minus.outer(m, x), np.subtract.outer(M, X)),
    ]:
        assert type(result) is type(x)
        assert_same(library.get(result), np.asarray(expected))


def test_updates_in_place(library):
    x, expected = library.put(X), X.copy()
    if not library.is_writable:
        with pytest.raises(ValueError, match="read-only"):
            plus.at(x, 0, 1)
        return
    plus.at(x, (1, library.put(np.int32([2, 2, 0]))), library.put(X[0]))
    plus.at(x, (..., library.put(MASK)), 100)
    expected[1, 2] += X[0, 0] + X[0, 1]
    expected[1, 0] += X[0, 2]
    expected[..., MASK] += 100
    assert_same(library.get(x), expected)

    out = library.put(np.zeros((2, 3), "f4"))
    for fold in [gufuncs.rowsum, plus.reduce]:
        out += 1
        assert fold(x, axis=2, out=out) is out
        assert_same(library.get(out), expected.sum(2))


def test_errors(library):
    x = library.put(X)
    with pytest.raises(ValueError, match="core dimension n is 4 in a, but 3 in b"):
        gufuncs.product(x, x)
    with pytest.raises(IndexError, match="index 2 is out of bounds"):
        plus.reduceat(x, library.put(STARTS))
    with pytest.raises(np.exceptions.AxisError):
        plus.reduce(x, 3)
