"""Seeded random calls, which must give what NumPy gives or raise what it raises."""

from types import SimpleNamespace

import kernels
import numpy as np
import pytest
from differential import HAS_WEAK_SCALARS, View, compare, count_successes, random_view, stretchable

DTYPES = "?bBhHiIlLefdFD"
TWINS = {
    "add": (kernels.plus, np.add),
    "copysign": (kernels.with_sign, np.copysign),
    "modf": (kernels.split, np.modf),
}
CALLS = 1500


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


@pytest.mark.parametrize("name", TWINS)
def test_random_calls(name, place):
    ours, theirs = TWINS[name]

    def try_one(rng):
        inputs, keywords = random_call(rng, ours, not place.memory)
        if is_beyond_numpy(theirs, inputs, keywords):
            return False
        return compare(ours, theirs, inputs, keywords, place)

    assert CALLS * 0.5 < count_successes(name, CALLS, try_one) < CALLS * 0.95


@pytest.mark.host
@pytest.mark.parametrize("name", ["add", "copysign"])
def test_random_calls_with_no_keyword(name):
    """These take a shorter way through the binding, unless they are refused."""
    ours, theirs = TWINS[name]
    unnamed = SimpleNamespace(
        memory=None, put=np.copy, get=np.asarray, call=lambda function, *args: function(*args)
    )

    def try_one(rng):
        inputs, _ = random_call(rng, ours, True)
        inputs = [x if isinstance(x, View) else random_view(rng, [3], "d", True) for x in inputs]
        if rng.random() < 0.2:
            inputs[0] = random_view(rng, [4], "f", True)  # which seldom broadcasts
        return compare(ours, theirs, inputs, {}, unnamed)

    assert CALLS * 0.4 < count_successes(name, CALLS, try_one) < CALLS * 0.95
