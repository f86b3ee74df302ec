"""Calls are queued, ordered with the work around them, and keep their operands alive."""

import time
import weakref

import pytest
from gufuncs import rowsum
from kernels import plus, slowly, uf
from producers import Interface
from support import assert_same

pytestmark = pytest.mark.gpu

STEPS = 2 * 10**7  # a tenth of a second or more on any GPU


class CuPy:
    def __init__(self):
        self.cp = pytest.importorskip("cupy")
        self.current = self.cp.cuda.get_current_stream

    def stream(self):
        return self.cp.cuda.Stream(non_blocking=True)

    def using(self, stream):
        return stream

    def full(self, value, size=256):
        return self.cp.full(size, value, "f8")

    def is_idle(self, stream):
        return stream.done


class Torch:
    def __init__(self):
        self.torch = pytest.importorskip("torch")
        self.stream, self.using = self.torch.cuda.Stream, self.torch.cuda.stream
        self.current = self.torch.cuda.current_stream

    def full(self, value, size=256):
        return self.torch.full((size,), value, dtype=self.torch.float64, device="cuda")

    def is_idle(self, stream):
        return stream.query()


@pytest.fixture(params=[CuPy, Torch])
def library(request):
    """Loading a kernel for the first time waits for the device, so that is done here."""
    library = request.param()
    x = library.full(0)
    x += 1
    (slowly(plus(x, x), 1) * 2).tolist()
    uf.synchronize()
    return library


def stall(stream):
    slowly(uf.empty(1, stream=stream), STEPS, stream=stream)


def values(array):
    return {*array.tolist()}


def test_a_call_follows_the_current_stream(library):
    side = library.stream()
    with library.using(side):
        x = library.full(0)
        slowly(x, STEPS, out=x)
        x += 1
        y = plus(x, x)
        del x
        again = library.full(7)
        assert not library.is_idle(side)
        assert library.is_idle(library.stream())
        assert (values(y), values(again)) == ({2}, {7})


@pytest.mark.parametrize(
    "total",
    [rowsum, plus.reduce, lambda x: plus.accumulate(x)[-1], lambda x: plus.at(x, 0, 255) or x[0]],
    ids=["gufunc", "reduce", "accumulate", "at"],
)
def test_gufuncs_and_methods_follow_the_current_stream(library, total):
    total(library.full(0)).tolist()
    with library.using(library.stream()):
        x = library.full(0)
        slowly(x, STEPS, out=x)
        x[:] = 1
        assert total(x).tolist() == 256


def test_a_call_does_not_wait_for_other_streams(library):
    slow, x = library.stream(), library.full(1)
    busy = library.full(1)
    uf.synchronize()
    with library.using(slow):
        slowly(busy, 5 * STEPS, out=busy)
    assert values(plus(x, x)) == {2}
    assert not library.is_idle(slow)


@pytest.mark.parametrize("is_default", [True, False])
def test_a_given_stream_is_ordered_both_ways(library, is_default):
    given = library.stream()
    with library.using(library.current() if is_default else library.stream()):
        x = library.full(0)
        slowly(x, STEPS, out=x)
        x += 3
        y = slowly(x, STEPS, stream=given)
        x += 100
        assert not library.is_idle(given)
        assert values(y * 2) == {6}


def test_an_operand_from_another_stream_is_kept(library):
    x, busy, side = library.full(1), library.full(0), library.stream()
    uf.synchronize()
    with library.using(side):
        slowly(busy, STEPS, out=busy)
        y = plus(x, x)
    del x
    reused = [library.full(7) for _ in range(8)]
    assert not library.is_idle(side)
    side.synchronize()
    assert (values(y), values(reused[0])) == ({2}, {7})


@pytest.mark.parametrize("stream", [None, 2])
def test_operands_are_let_go_with_no_further_call(stream):
    x = Interface(uf.to_device([1.0]))
    watcher = weakref.ref(x)
    y = slowly(x, STEPS, stream=stream)
    del x
    time.sleep(0.03)
    assert watcher() is not None
    assert_same(y.copy_to_host(), [1])
    deadline = time.monotonic() + 10
    while watcher() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert watcher() is None


def test_a_loop_that_drops_its_operands_stays_in_bounds(cp):
    pool = cp.get_default_memory_pool()
    x, start, most = cp.zeros(2**25), pool.used_bytes(), 0
    slowly(x[:1], STEPS)
    for _ in range(100):
        x = plus(x, 1)
        most = max(most, pool.used_bytes() - start)
    assert float(x[-1]) == 100
    assert most <= 2**30 + 2 * x.nbytes


def test_our_arrays_are_ordered_across_streams(cp):
    first, second, third = (cp.cuda.Stream(non_blocking=True) for _ in range(3))
    d = slowly(uf.to_device([1.0]), STEPS, stream=first)
    e = plus(d, 1, stream=second)
    del d
    assert not second.done
    assert_same(e.copy_to_host(), [2])
    for export in [cp.from_dlpack, cp.asarray]:
        f = slowly(plus(e, 1), STEPS, stream=first)
        with third:
            assert export(f).tolist() == [3]


def test_a_dlpack_output_is_complete_on_return(cp):
    x, side = cp.zeros(4), cp.cuda.Stream(non_blocking=True)

    class Exporter:
        __dlpack__, __dlpack_device__ = x.__dlpack__, x.__dlpack_device__

    slowly(5, STEPS, out=Exporter(), stream=side)
    assert values(x) == {5}


def test_jax_on_a_side_stream(cp):
    jax = pytest.importorskip("jax")
    side = cp.cuda.Stream(non_blocking=True)
    matrix = jax.numpy.full((8192, 8192), 1 / 8192)
    pending = jax.jit(lambda m: jax.lax.fori_loop(0, 30, lambda _, p: p @ m, m)[0, :4] * 8192)
    for stream in [None, side]:
        y = slowly(pending(matrix), STEPS, out=cp.zeros(4), stream=stream)
        assert values(y) == {1}
        stall(stream)
        assert values(plus(pending(matrix), 1, stream=stream) * 2) == {4}
