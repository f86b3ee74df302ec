"""Seeded random calls, which must give what NumPy gives or raise what it raises."""

import random
import warnings
from dataclasses import dataclass

import kernels
import numpy as np
import pytest
from support import assert_same

DTYPES = "?bBhHiIlLefdFD"
TWINS = {
    "add": (kernels.plus, np.add),
    "copysign": (kernels.with_sign, np.copysign),
    "modf": (kernels.split, np.modf),
}
CALLS = 1500
ERRORS = (TypeError, ValueError, OverflowError)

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


def random_call(rng, ufunc, on_host):
    ndim = rng.randint(0 if HAS_WEAK_SCALARS else 1, 4)
    shape = [rng.choices([0, 1, 2, 3, 5, 19], [1, 8, 10, 10, 8, 3])[0] for _ in range(ndim)]
    dtypes = rng.choice([DTYPES, "fd", "ilfd", rng.choice(DTYPES)])
    inputs = [
        random_view(rng, stretchable(rng, shape), rng.choice(dtypes), on_host)
        for _ in range(ufunc.nin)
    ]
    keywords = {}
    if rng.random() < 0.2:
        keywords["dtype"] = rng.choice(dtypes)
    if rng.random() < 0.3:
        keywords["casting"] = rng.choice(["no", "equiv", "safe", "same_kind", "unsafe", "unsafe"])
    if rng.random() < 0.3:
        keywords["order"] = rng.choice("KCFA")
    if rng.random() < 0.4:
        keywords["out"] = tuple(
            random_view(rng, shape, rng.choice(dtypes + "dD"), on_host) for _ in range(ufunc.nout)
        )
        if rng.random() < 0.5:
            mask = random_view(rng, stretchable(rng, shape), "b", on_host)
            mask.base = np.asarray(mask.base % 3 > 0) if rng.random() < 0.95 else mask.base
            keywords["where"] = mask
    if HAS_WEAK_SCALARS and ufunc.nin == 2 and rng.random() < 0.3:
        numbers = [True, 3, 2.5, np.float32(1.5), np.int16(7), np.float64(0.25)]
        if "dtype" not in keywords:
            numbers += [1 + 2j] if "out" in keywords else [1 + 2j, -1, 300, 2**40, 2**63, 2**70]
        inputs[rng.randrange(2)] = rng.choice(numbers)
    return inputs, keywords


def is_beyond_numpy(twin, inputs, keywords):
    """Whether it is a call that NumPy's function refuses, and that ours is meant to take."""
    casting = keywords.get("casting", "same_kind")
    kinds = [np.asarray(x.base if isinstance(x, View) else x).dtype.kind for x in inputs]
    has_number = any(type(x) in (int, float, complex) for x in inputs)
    return (
        # We convert signed integers to unsigned ones under a range check.
        (casting == "same_kind" and keywords.get("dtype", "f") in "BHIL" and "i" in kinds)
        # NumPy converts a Python number under every rule but this, even under "no".
        or (casting == "equiv" and has_number)
        # Unlike other ufuncs, np.add does not try a later loop that `out` can safely take.
        or (casting == "safe" and twin is np.add and "out" in keywords and {*kinds} == {"i", "u"})
    )


def attempt(function, inputs, keywords, put):
    """The results or the type of error, and the bases of the outputs that were given."""

    def made(operand):
        return operand.of(put(operand.base)) if isinstance(operand, View) else operand

    given = {name: made(value) for name, value in keywords.items()}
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


def compare(ours, theirs, inputs, keywords, place):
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
            assert layout(result) == layout(wanted)
    for base, wanted in zip(bases, expected_bases, strict=True):
        assert_same(place.get(base), wanted)
    return not isinstance(expected, type)


@pytest.mark.parametrize("name", TWINS)
def test_random_calls(name, place):
    ours, theirs = TWINS[name]
    successes = 0
    for seed in range(CALLS):
        inputs, keywords = random_call(random.Random(f"{name} {seed}"), ours, not place.memory)
        if is_beyond_numpy(theirs, inputs, keywords):
            continue
        try:
            successes += compare(ours, theirs, inputs, keywords, place)
        except AssertionError as error:
            raise AssertionError(f"seed {seed}: {inputs} {keywords}") from error
    assert CALLS * 0.5 < successes < CALLS * 0.95
