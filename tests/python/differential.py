"""Random operands, and the comparison of a call on them with NumPy's."""

import random
import warnings
from dataclasses import dataclass

import numpy as np
from support import assert_same

ERRORS = (np.exceptions.AxisError, IndexError, TypeError, ValueError, OverflowError)

# NumPy 1 chose a loop by the values of scalars and 0-d arrays, so there it is no guide to them.
HAS_WEAK_SCALARS = np.lib.NumpyVersion(np.__version__) >= "2.0.0"


@dataclass
class View:
    """A view that can be made again of any copy of its base."""

    base: np.ndarray
    index: tuple
    is_transposed: bool

    def of(self, base):
        view = base[self.index]
        return view.T if self.is_transposed else view


def random_view(rng, shape, dtype, on_host):
    is_transposed = rng.random() < 0.3
    stored = shape[::-1] if is_transposed else shape
    steps = [rng.choice([1, 1, 1, 2, -1, -3]) for _ in stored]
    lengths = [length * abs(step) for length, step in zip(stored, steps, strict=True)]

    # Small and not negative, so that every cast of an input or a result is defined.
    values = np.random.default_rng(rng.getrandbits(32)).integers(0, 200, lengths) / 4
    base = np.asarray(values * (1 + 2j) if dtype in "FD" else values).astype(dtype)
    if on_host and rng.random() < 0.1:
        base = base.astype(base.dtype.newbyteorder())
    return View(base, (*(slice(None, None, step) for step in steps), ...), is_transposed)


def stretchable(rng, shape):
    """A shape that broadcasts to `shape`, all but rarely."""
    fewest = 0 if HAS_WEAK_SCALARS else 1
    kept = shape[rng.randint(0, len(shape) - fewest) :] if rng.random() < 0.3 else shape
    return [rng.choices([length, 1, length + 2], [80, 19, 1])[0] for length in kept]


def attempt(function, inputs, keywords, put):
    """The results or the type of error, and the bases of the outputs that were given."""

    def made(operand):
        if isinstance(operand, tuple):
            return tuple(map(made, operand))
        return operand.of(put(operand.base)) if isinstance(operand, View) else operand

    given = {name: made(value) for name, value in keywords.items() if name != "out"}
    bases = [put(view.base) for view in keywords.get("out", ())]
    if bases:
        given["out"] = tuple(v.of(b) for v, b in zip(keywords["out"], bases, strict=True))
    try:
        results = function(*map(made, inputs), **given)
    except ERRORS as error:
        return next(kind for kind in ERRORS if isinstance(error, kind)), bases
    results = results if isinstance(results, tuple) else (results,)
    assert all(a is b for a, b in zip(results, given.get("out", ()), strict=False))
    return results, bases


def layout(array):
    """The strides that matter."""
    pairs = zip(array.shape, array.strides, strict=True)
    return [stride for length, stride in pairs if length > 1 and array.size > 0]


def compare(ours, theirs, inputs, keywords, place, same_layout=True):
    """Whether the call succeeded."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected, expected_bases = attempt(theirs, inputs, keywords, np.copy)
    actual, bases = attempt(lambda *a, **k: place.call(ours, *a, **k), inputs, keywords, place.put)

    if isinstance(expected, type) or isinstance(actual, type):
        assert actual is expected
    elif "out" not in keywords:
        for result, wanted in zip(actual, expected, strict=True):
            assert place.memory or type(result) is type(wanted)
            assert_same(place.get(result), np.asarray(wanted))
            assert not same_layout or layout(result) == layout(wanted)
    for base, wanted in zip(bases, expected_bases, strict=True):
        assert_same(place.get(base), wanted)
    return not isinstance(expected, type)


def with_dense_out(function):
    """The same, but NumPy writes to a copy. Its matmul in 2.5 writes outside a reversed `out`, and
    its reduce in 1.26 skips the wrong element of a reversed input when it is given one."""

    def call(*inputs, **keywords):
        if "out" not in keywords:
            return function(*inputs, **keywords)
        (out,) = keywords["out"]
        dense = [x.copy() if isinstance(x, np.ndarray) else x for x in inputs]
        out[...] = function(*dense, **keywords | {"out": (out.copy(),)})
        return out

    return call


def count_successes(name, calls, try_one):
    """Runs `try_one` with a generator for each seed."""
    successes = 0
    for seed in range(calls):
        try:
            successes += try_one(random.Random(f"{name} {seed}"))
        except AssertionError as error:
            raise AssertionError(f"seed '{name} {seed}'") from error
    return successes
