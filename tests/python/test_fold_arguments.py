"""How reduce, accumulate and reduceat sort their arguments."""

import numpy as np
import pytest
from kernels import plus

X = np.arange(4.0)


def test_the_inputs_have_names():
    assert plus.reduce(array=X) == 6
    assert list(plus.reduceat(indices=[0, 2], array=X)) == [1, 5]


def test_a_name_that_is_made_at_run_time():
    assert plus.reduce(X, **{"".join(["init", "ial"]): 4, "".join(["tar", "get"]): "cpu"}) == 10


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plus.reduce(axis=0), r"reduce\(\) is missing the input 'array'"),
        (lambda: plus.reduceat(X), "is missing the input 'indices'"),
        (lambda: plus.reduce(X, array=X), "multiple values for argument 'array'"),
        (lambda: plus.accumulate(X, 0, axis=0), "multiple values for argument 'axis'"),
        (lambda: plus.reduce(X, indices=[0]), "unexpected keyword argument 'indices'"),
        (lambda: plus.reduceat(X, [0], where=True), "unexpected keyword argument 'where'"),
        (lambda: plus.accumulate(X, 0, None, None, "cpu"), "at most 4 positional arguments"),
        (lambda: plus.reduce(X, 0, None, None, False, 0, True, "cpu"), "at most 7 positional"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(TypeError, match=message):
        call()
