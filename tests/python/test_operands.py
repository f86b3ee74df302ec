"""Host operands as users really have them."""

import array
import enum

import kernels
import numpy as np
import pytest
from kernels import plus
from support import assert_same


def test_numbers_give_a_numpy_scalar():
    assert repr(plus(1, 2)) == repr(np.int64(3))
    assert repr(plus(1, 2.5)) == repr(np.float64(3.5))
    assert repr(plus(1j, True)) == repr(np.complex128(1 + 1j))
    assert repr(kernels.scale(1.5, 2)) == repr(np.float32(6))


def test_an_ellipsis_keeps_a_0d_array():
    result = plus(1, 2, out=...)
    assert type(result) is np.ndarray
    assert_same(result, np.array(3))


def test_only_exact_python_numbers_are_weak():
    x = np.ones(2, np.float32)
    assert plus(x, 2.0).dtype == plus(x, 2).dtype == np.float32
    assert plus(x, np.float64(2)).dtype == plus(x, np.array(2.0)).dtype == np.float64
    assert plus(x, enum.IntEnum("Count", "ONE").ONE).dtype == np.float64


def test_the_ways_to_name_a_dtype():
    for dtype in ["f", "float32", np.float32, np.dtype("f4"), np.dtypes.Float32DType]:
        assert plus(1, 2, dtype=dtype).dtype == np.float32


def test_ints_beyond_int64():
    assert_same(plus(np.uint64([1]), 2**64 - 2), [2**64 - 1])
    assert_same(plus(np.float64([0]), -(2**80)), [-(2.0**80)])
    for x, number in [("int64", 2**63), ("uint64", 2**64), ("uint64", -(2**64)), ("f8", 10**400)]:
        with pytest.raises(OverflowError, match="plus: b is an int that does not fit"):
            plus(np.ones(1, x), number)


def test_integers_are_narrowed_under_a_range_check(place):
    x = place.put(np.float32([1, 1]))
    assert_same(place.get(place.call(kernels.scale, x, place.put([1, 3]))), [2, 8])
    with pytest.raises(OverflowError, match="exponent"):
        place.call(kernels.scale, x, place.put([1, 2**32]))


def test_sequences_and_buffers():
    assert_same(plus([[1], [2]], (10, 20)), np.array([[11, 21], [12, 22]]))
    assert_same(plus(range(3), array.array("d", [1, 1, 1])), np.array([1.0, 2, 3]))
    assert_same(plus([], 1), np.empty(0))
    with pytest.raises(ValueError, match="inhomogeneous"):
        plus([[1], [2, 3]], 1)


def test_long_long_is_int64():
    assert_same(plus(np.ones(1, "q"), np.ones(1, "q")), np.int64([2]))
    assert_same(plus(np.ones(1, "Q"), np.ones(1, "Q")), np.uint64([2]))


def test_a_read_only_array_is_an_input_only():
    x = np.frombuffer(np.float64([1, 2]).tobytes())
    assert_same(plus(x, 1), [2, 3])
    with pytest.raises(ValueError, match="read-only"):
        plus(1, 1, out=x)
    with pytest.raises(ValueError, match="total is read-only"):
        kernels.deposit(x, 1)


@pytest.mark.parametrize("dtype", ["<f8", ">f8", ">i2", ">c8"])
def test_unaligned_and_big_endian(dtype, device):
    size = np.dtype(dtype).itemsize
    x, out = (np.zeros(100 * size + 1, np.uint8)[1:].view(dtype) for _ in range(2))
    x[:] = range(100)
    assert not x.flags.aligned
    for target in ["cpu", device]:
        assert_same(plus(x, x, target=target), x + x)
        out[:] = 0
        assert plus(x, 1, out=out, target=target).tolist() == list(range(1, 101))


def test_memory_maps(tmp_path):
    np.arange(4.0).tofile(tmp_path / "x")
    x = np.memmap(tmp_path / "x", np.float64, "r")
    out = np.memmap(tmp_path / "y", np.float64, "w+", shape=4)
    assert type(plus(x, 1)) is np.ndarray
    assert plus(x, x, out=out) is out
    out.flush()
    assert_same(np.fromfile(tmp_path / "y"), [0, 2, 4, 6])


class Tagged(np.ndarray):
    pass


class Senior(np.ndarray):
    __array_priority__ = 5


class Dated(np.ndarray):
    def __array_wrap__(self, result):
        return "wrapped", result.tolist()


def test_subclasses():
    plain = np.ones(2)
    assert type(plus(plain, plain.view(Tagged))) is Tagged
    assert type(plus(plain.view(Tagged), plain.view(Senior))) is Senior
    assert type(plus(plain.view(Tagged), 1, subok=False)) is np.ndarray
    assert type(plus(plain.view(Tagged), 1, out=np.empty(2))) is np.ndarray
    assert [type(part) for part in kernels.split(plain.view(Tagged))] == [Tagged, Tagged]
    assert plus(plain.view(Dated), 1) == ("wrapped", [2, 2])


def test_a_masked_array_keeps_its_mask(device):
    a = np.ma.array([1.0, 2, 3], mask=[1, 0, 0])
    b = np.ma.array([[10.0, 20, 30]], mask=[[0, 0, 1]])
    assert plus(a, 1).tolist() == [None, 3, 4]
    assert plus(a, b, target=device).tolist() == [[None, 22, None]]
    assert plus(a, 1, out=np.ma.zeros(3)).tolist() == [None, 3, 4]
    assert kernels.split(a)[1].tolist() == [None, 2, 3]
    assert plus(a[0], 1) is np.ma.masked


def test_masked_elements_neither_fail_nor_update(device):
    x = np.ma.array([4.0, -1, 9], mask=[0, 1, 0])
    for target in ["cpu", device]:
        roots = kernels.root(x, target=target)
        assert (roots.tolist(), roots.data.tolist()) == ([2, None, 3], [2, 0, 3])
    assert kernels.root(np.ma.array([4.0])).tolist() == [2]
    total = np.zeros(3)
    kernels.deposit(total, x, where=[True, True, False])
    assert_same(total, [4, 0, 0])
    with pytest.raises(ValueError, match=r"index \(0,\)"):
        kernels.root(-x)


def test_a_mask_is_never_dropped(device):
    masked = np.ma.array([1.0], mask=[1])
    with pytest.raises(TypeError, match="could not keep its mask"):
        plus(masked, kernels.uf.to_device([1.0], device))
    with pytest.raises(TypeError, match="could not keep its mask"):
        kernels.uf.to_device(masked, device)


@pytest.mark.parametrize(
    "operand",
    [
        np.array([1.0], object),
        np.array(["1"]),
        np.array([b"1"]),
        np.ones(1, np.longdouble),
        np.ones(1, "m8[s]"),
        np.ones(1, "f4,f4"),
        "1",
        None,
    ],
    ids=repr,
)
def test_other_dtypes_get_the_list_of_loops(operand):
    with pytest.raises(TypeError, match="^gaussian: mu has dtype ") as caught:
        kernels.gaussian(0.0, operand, 1.0)
    assert str(caught.value).endswith(
        "the loops are (float32,float32,float32)->(float32), (float64,float64,float64)->(float64)"
    )


def test_bfloat16(place):
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    x = place.put(np.array([1, 3], bfloat16))
    assert_same(place.get(place.call(kernels.halve, x)), np.array([0.5, 1.5], bfloat16))
    assert place.call(kernels.halve, place.put([1.0]), dtype="bfloat16").dtype == bfloat16


def test_an_inout_is_updated_and_not_returned(place):
    total = place.put([1.0, 2.0])
    assert place.call(kernels.deposit, total, 10) is None
    assert_same(place.get(total), [11, 12])
    with pytest.raises(TypeError, match="inout, so exactly"):
        place.call(kernels.deposit, place.put(np.float32([1])), 1)


@pytest.mark.parametrize("written", [[0.0], 0.0, np.float64(0)], ids=repr)
def test_what_is_written_must_be_an_array(written):
    with pytest.raises(TypeError, match="total is written, so it must be an array"):
        kernels.deposit(written, 1)
    with pytest.raises(TypeError, match="out is written, so it must be an array"):
        plus(1, 1, out=written)


def test_masks_that_are_not_arrays():
    assert_same(plus([1, 2], 1, out=np.zeros(2), where=[0, 7]), [0, 3])
    assert_same(plus([1, 2], 1, out=np.zeros(2), where=False), [0, 0])
    assert_same(plus([1, 2], 1, out=np.zeros(2), where=np.True_), [2, 3])


@pytest.mark.filterwarnings("error")
def test_where_without_out_warns():
    with pytest.warns(UserWarning, match="uninitialised"):
        plus([1, 2], 1, where=[True, False])
    assert plus([1, 2], 1, where=[True, False], out=None)[0] == 2
