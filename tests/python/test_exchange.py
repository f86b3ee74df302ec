"""DLPack and __cuda_array_interface__, from producers of our own."""

import numpy as np
import pytest
from kernels import plus, uf
from producers import CUDA, DELETER, PINNED, ROCM, Interface, OldProducer, Producer, capsule_name
from support import assert_same


@pytest.fixture
def d(monkeypatch):
    """[0, 1, 2, 3] in what passes for CUDA memory."""
    monkeypatch.setenv("UF_CUDASIM", "1")
    return uf.to_device(np.arange(4.0))


@pytest.mark.parametrize("kind", [Producer, OldProducer])
def test_a_byte_offset(kind):
    t = kind(np.arange(4.0), (2,), byte_offset=16)
    assert_same(plus(t, 10), [12, 13])
    assert (t.streams, len(t.deletions)) == ([None], 1)
    assert capsule_name(t.capsule).startswith(b"used_dltensor")


@pytest.mark.parametrize("kind", [Producer, OldProducer])
def test_device_memory(kind, d):
    t = kind(d, (2,), (-2,), device=CUDA, byte_offset=24)
    result = plus(t, 10)
    uf.synchronize()
    assert_same(result.copy_to_host(), [13, 11])
    assert (t.streams, len(t.deletions)) == ([1], 1)


def test_the_producer_is_told_the_stream(d):
    t = Producer(d, (4,), device=CUDA)
    plus(t, 1, stream=0)
    plus(t, 1, stream=2)
    plus(t, Interface(d, stream=2))
    uf.synchronize()
    assert t.streams == [1, 2, 2]


def test_strides_count_elements():
    x = np.arange(4.0)
    assert_same(plus(Producer(x, (2, 2)), 0), [[0, 1], [2, 3]])
    assert_same(plus(Producer(x, (2, 2), (1, 2), device=PINNED), 0), [[0, 2], [1, 3]])
    assert plus(Producer(x, (), byte_offset=8), 0) == 1


def test_a_producer_as_an_output(d):
    x = np.zeros(2)
    out = Producer(x, (2,))
    out.managed.deleter = DELETER()
    assert plus(1, 2, out=out) is out
    assert_same(x, [3, 3])
    plus(1, 2, out=Producer(d, (2,), device=CUDA))
    assert_same(d.copy_to_host(), [3, 3, 2, 3])


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"flags": 1}, ValueError, "read-only"),
        ({"flags": 2}, ValueError, "read-only"),
        ({"major": 2}, BufferError, "DLPack version 2"),
        ({"lanes": 2}, TypeError, "2 lanes.*the loops are"),
        ({"code": 10, "bits": 8}, TypeError, "DLPack code 10, 8 bits"),
    ],
)
def test_a_refused_tensor_is_deleted_once(fields, error, message):
    t = Producer(np.zeros(4), (2,), **fields)
    with pytest.raises(error, match=message):
        plus(1, 2, out=t)
    assert len(t.deletions) == 1
    assert not t.array.any()


def test_other_devices_are_refused():
    t = Producer(np.zeros(1), (1,), device=ROCM)
    with pytest.raises(TypeError, match="neither the host nor CUDA"):
        plus(t, 1)
    assert t.streams == []


def test_a_capsule_is_used_once():
    t = Producer(np.zeros(1), (1,))
    plus(t, 1)
    t.export = lambda *_: t.capsule
    with pytest.raises(TypeError, match="not an unused DLPack capsule"):
        plus(t, 1)
    assert len(t.deletions) == 1


def test_the_cuda_array_interface(d):
    assert_same(plus(Interface(d[::-1]), 10).copy_to_host(), [13, 12, 11, 10])
    square = Interface(d, shape=(2, 2), strides=None, stream=1)
    assert_same(plus(square, Interface(d[:2], stream=2)).copy_to_host(), [[0, 2], [2, 4]])
    assert plus(Interface(d[:0], data=(0, False)), 1).shape == (0,)
    assert plus(square, 1, out=square) is square
    assert_same(d.copy_to_host(), [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("entries", "error", "message"),
    [
        ({"data": (1, True)}, ValueError, "read-only|not in CUDA memory"),
        ({"data": None}, TypeError, "without data, shape or typestr"),
        ({"mask": True}, TypeError, "with a mask"),
        ({"typestr": ">f8"}, ValueError, "byte-swapped"),
        ({"typestr": "|V8"}, TypeError, "the loops are"),
        ({"strides": (8, 8)}, ValueError, "1 axes, but 2 strides"),
        ({"shape": (-4,)}, ValueError, "negative length"),
        ({"shape": ("4",)}, TypeError, "integer"),
        ({"stream": "1"}, TypeError, "stream"),
    ],
)
def test_a_bad_interface(entries, error, message, d):
    with pytest.raises(error, match=message):
        plus(1, 2, out=Interface(d, **entries))
    assert_same(d.copy_to_host(), [0, 1, 2, 3])


def test_a_device_array_comes_before_its_own_override(d):
    class Overriding(Producer):
        def __array_ufunc__(self, *args, **keywords):
            return "overridden"

    on_device = Overriding(d, (2,), device=CUDA)
    assert_same(plus(on_device, 1).copy_to_host(), [1, 2])
    assert plus(Overriding(np.zeros(2), (2,)), 1) == "overridden"
    uf.synchronize()
