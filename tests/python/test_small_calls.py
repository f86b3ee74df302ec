"""Small calls take short cuts, and must give what any other does."""

import itertools

import numpy as np
import pytest
from kernels import multiply_add, plus
from support import assert_same

SCALARS = [2, 2.5, 1j, True, 2**63, *(np.dtype(code).type(3) for code in "?bBqQefdFD")]


def outcome(call, *args, **keywords):
    try:
        result = call(*args, **keywords)
    except (OverflowError, TypeError, ValueError) as error:
        return type(error), str(error)
    return type(result), result.dtype, result.tolist()


@pytest.mark.parametrize("length", [1, 5, 70])
def test_scalars_give_what_they_do_with_a_keyword(length):
    arrays = [np.arange(length).astype(code) for code in "?bQefdD"]
    for a, b in itertools.product(arrays + SCALARS, SCALARS):
        assert outcome(plus, a, b) == outcome(plus, a, b, target="parallel", threads=2)
        assert outcome(plus, b, a) == outcome(plus, b, a, target="parallel", threads=2)


def test_several_scalars():
    x = np.arange(70.0)
    assert_same(multiply_add(2, x, np.float32(0.5)), 2 * x + 0.5)
    assert_same(multiply_add(2, 3, 4, np.empty(70)), np.full(70, 10.0))


@pytest.mark.parametrize("shift", [-70, -69, -1, 0, 1, 69, 70])
def test_an_output_that_overlaps_an_input(shift):
    ours, theirs = np.arange(210.0), np.arange(210.0)
    for add, x in (plus, ours), (np.add, theirs):
        out = x[70 + shift : 140 + shift]
        assert add(x[70:140], x[70:140], out) is out
        assert add(x[70:140], x[100, ...], out=out) is out
    assert_same(ours, theirs)


def test_outputs_that_need_the_long_way():
    x, frozen = np.arange(4.0), np.zeros(4)
    frozen.flags.writeable = False
    for out in np.zeros(4, ">f8"), np.zeros(4, "f4"), np.zeros(8)[::2], np.zeros((2, 4)):
        assert plus(x, x, out) is out
        assert (out == 2 * x).all()
    assert_same(plus(x, x, None), 2 * x)
    assert type(plus(1.0, 2.0, out=np.zeros(()))) is np.ndarray
    with pytest.raises(ValueError, match="read-only"):
        plus(x, x, frozen)
    with pytest.raises(TypeError, match="must be an array"):
        plus(1.0, 2.0, np.float64(0))
    with pytest.raises(TypeError, match="no loop takes"):
        plus(x, np.timedelta64(1, "s"))
