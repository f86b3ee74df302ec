"""The module's own device arrays."""

import random

import kernels
import numpy as np
import pytest
from kernels import plus, uf
from support import assert_same


def test_attributes(device):
    d = uf.to_device(np.zeros((2, 3), np.float32, order="F"), device)
    assert isinstance(d, uf.DeviceArray)
    assert (d.shape, d.strides, d.dtype) == ((2, 3), (12, 4), np.float32)
    assert (d.ndim, d.size, d.nbytes, len(d), d.target, d.device) == (2, 6, 24, 2, device, 0)
    assert (d.T.shape, d.T.strides, d[1, 1].address - d.address) == ((3, 2), (4, 12), 16)
    assert repr(d) == f"<float32 array of shape (2,3) on {device} device 0>"
    assert hasattr(d, "__dlpack__") == hasattr(d, "__cuda_array_interface__") == (device == "cuda")


@pytest.mark.parametrize(
    "values",
    [2.5, [], [[True], [False]], np.arange(6, dtype=">i4")[::-2], np.broadcast_to(1j, (2, 2))],
    ids=repr,
)
def test_there_and_back(values, device):
    d = uf.to_device(values, device)
    for copy in [d, uf.to_device(d, device)]:
        assert copy.copy_to_host().shape == np.shape(values)
        assert copy.copy_to_host().tolist() == np.asarray(values).tolist()


def test_empty(device):
    assert (uf.empty(3, target=device).shape, uf.empty((), "i2", device).dtype) == ((3,), np.int16)
    out = uf.empty([2, 2], np.float64, device)
    assert plus(1, 2, out=out) is out
    assert_same(out.copy_to_host(), [[3, 3], [3, 3]])


def test_copy_into_a_host_array(device):
    big = np.zeros(5)
    view = big[::2]
    assert uf.to_device(np.float32([1, 2, 3]), device).copy_to_host(out=view) is view
    assert_same(big, [1, 0, 2, 0, 3])


def random_index(rng):
    def bound():
        return rng.choice([None, *range(-7, 8)])

    choices = [
        lambda: rng.randint(-5, 4),
        lambda: np.int8(rng.randint(-2, 1)),
        lambda: slice(bound(), bound(), rng.choice([None, 1, 2, -1, -3, 2**70])),
        lambda: slice(None, None, rng.choice([1, -1])),
        lambda: rng.choice([None, ...]),
    ]
    return tuple(rng.choice(choices)() for _ in range(rng.randint(0, 4)))


def test_slicing_and_assignment_are_numpys(device):
    host = np.arange(60).reshape(3, 4, 5)
    d, rng = uf.to_device(host, device), random.Random(1)
    for step in range(500):
        index = random_index(rng)
        try:
            expected = np.asarray(host[index])
        except IndexError:
            with pytest.raises(IndexError):
                d[index]
            continue
        assert_same(d[index].T.copy_to_host(), expected.T)
        host[index] = d[index] = expected + step
        assert_same(d.copy_to_host(), host)


def test_memory_lives_as_long_as_its_views(device):
    before = uf.memory_info(device)["allocated"]
    view = plus(uf.to_device(np.arange(100.0), device), 1)[::-1][:2]
    info = uf.memory_info(device)
    assert info["allocated"] == before + 800
    assert 0 < info["free"] < info["total"]
    assert_same(view.copy_to_host(), [100, 99])
    del view
    assert uf.memory_info(device)["allocated"] == before


def test_host_and_device_operands_mix(device):
    d = uf.to_device([1.0, 2.0], device)
    assert_same(plus(d, np.array([[10], [20]])).copy_to_host(), [[11, 12], [21, 22]])
    assert_same(plus(d, d, out=np.zeros(2)), [2, 4])


BAD_USES = [
    (lambda d: plus(d, 1, target="cpu"), RuntimeError, "which target cpu cannot reach"),
    (lambda d: plus(d, 1, device=1), RuntimeError, "is on device 0, but the call asks for device"),
    (np.asarray, TypeError, "copy_to_host"),
    (bool, TypeError, "copy_to_host"),
    (lambda d: float(d[0]), TypeError, "copy_to_host"),
    (lambda d: int(d[0]), TypeError, "copy_to_host"),
    (lambda d: len(d[0]), TypeError, "0-d"),
    (lambda d: d[[0]], IndexError, "only integers, slices"),
    (lambda d: d[True], IndexError, "only integers, slices"),
    (lambda d: d[(None,) * 64], IndexError, "more than 64 axes"),
    (lambda d: d[::0], ValueError, "zero"),
    (lambda d: d.__setitem__(0, 1j), TypeError, "casting"),
    (lambda d: d.__setitem__(..., [1, 2]), ValueError, "does not broadcast"),
    (lambda d: d.__delitem__(0), ValueError, "cannot be deleted"),
    (lambda d: d.copy_to_host(np.zeros((1, 3))), ValueError, r"shape \(1,3\), but the array has"),
    (lambda d: d.copy_to_host(np.zeros(3, int)), TypeError, "casting"),
    (lambda d: d.copy_to_host(np.broadcast_to(0.0, 3)), ValueError, "read-only"),
    (lambda d: d.copy_to_host(d), TypeError, "not on the host"),
    (lambda d: uf.to_device(d, "cpu"), ValueError, "must be 'cuda' or 'cudasim'"),
    (lambda d: uf.to_device(["a"], d.target), TypeError, "dtype <U1, which is not supported"),
    (lambda d: uf.to_device(2**70, d.target), OverflowError, "does not fit int64"),
    (lambda d: uf.to_device(1, d.target, device=99), RuntimeError, "device 99"),
    (lambda d: uf.empty(-1, "f4", d.target), ValueError, "negative length"),
    (lambda d: uf.empty(1.5, "f4", d.target), TypeError, "integer"),
    (lambda d: uf.empty([1] * 65, "f4", d.target), ValueError, "65 axes"),
    (lambda d: uf.empty(2**55, "f4", d.target), MemoryError, "no device memory"),
    (lambda d: uf.memory_info("cpu"), ValueError, "must be 'cuda' or 'cudasim'"),
    (lambda d: type(d)(), TypeError, "cannot create"),
]


@pytest.mark.parametrize(("use", "error", "message"), BAD_USES)
def test_bad_uses_change_nothing(use, error, message, device):
    d = uf.to_device([1.0, 2, 3], device)
    with pytest.raises(error, match=message):
        use(d)
    assert_same(d.copy_to_host(), [1, 2, 3])


@pytest.mark.host
def test_cuda_can_mean_cudasim(monkeypatch):
    with pytest.raises(RuntimeError, match="not built; this module has .*UF_CUDASIM=1"):
        uf.to_device([1.0])
    monkeypatch.setenv("UF_CUDASIM", "1")
    assert uf.targets() == ["cpu", "parallel", "cuda", "cudasim"]
    assert kernels.inc(uf.to_device(np.uint8([1])), target="cuda").target == "cudasim"
