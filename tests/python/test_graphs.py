"""Calls are captured in CUDA graphs, and nothing that the module does spoils a capture."""

import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import other
import pytest
from gufuncs import rowsum
from kernels import plus, root, slowly, uf
from producers import Interface
from support import assert_same

pytestmark = pytest.mark.gpu

STEPS = 5 * 10**6  # some hundredths of a second
MODES = {"global": 0, "thread-local": 1, "relaxed": 2}


class Capture:
    """Captures a stream of its own, which does not become CuPy's current one."""

    def __init__(self, cp, *, blocking, mode):
        self.stream, self.mode = cp.cuda.Stream(non_blocking=not blocking), mode
        self.graph = None

    def __enter__(self):
        self.stream.begin_capture(self.mode)
        return self.stream

    def __exit__(self, *_):
        self.graph = self.stream.end_capture()

    def replay(self, times=1):
        for _ in range(times):
            self.graph.launch(self.stream)
        self.stream.synchronize()


@pytest.fixture(params=["blocking", "non-blocking"])
def blocking(request):
    return request.param == "blocking"


@pytest.fixture(params=MODES)
def capture(request, cp, blocking):
    gc.collect()
    return Capture(cp, blocking=blocking, mode=MODES[request.param])


def eventually(holds):
    deadline = time.monotonic() + 10
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.01)
    return holds()


class Exporter:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.fixture(params=["own", "module", "cupy", "numba", "torch", "interface", "dlpack"])
def operand(request, cp):
    """Four zeros, as an operand and as one of our arrays or CuPy's."""
    memory = cp.zeros(4) if request.param in {"cupy", "dlpack"} else uf.to_device(np.zeros(4))
    if request.param == "module":
        memory = other.uf.to_device(np.zeros(4))
    elif request.param == "numba":
        return request.getfixturevalue("numba_cuda").as_cuda_array(memory), memory
    elif request.param == "torch":
        return pytest.importorskip("torch").from_dlpack(memory), memory
    wrap = {"interface": Interface, "dlpack": Exporter}.get(request.param)
    return wrap(memory) if wrap else memory, memory


def test_any_operand_can_be_captured_on_a_given_stream(cp, capture, operand):
    x, memory = operand
    slowly(10, STEPS, out=x)
    with capture as stream:
        plus(x, 1, out=x, stream=stream)
        plus(x, x, out=x, stream=stream)
    capture.replay(2)
    assert cp.asarray(memory).tolist() == [46] * 4


def test_a_call_on_the_current_stream_is_captured(cp, capture):
    x, own, side = cp.zeros(4), uf.to_device(np.ones(4)), uf.Stream()
    slowly(x, STEPS)
    with capture as stream, stream:
        plus(x, own, out=x)
        plus(x, 1, out=x, stream=side)
        plus(Exporter(x), 1, out=x)
        time.sleep(0.05)
    capture.replay(2)
    assert x.tolist() == [6] * 4


def test_pytorch_captures_a_call():
    torch = pytest.importorskip("torch")
    x, own = torch.ones(4, device="cuda"), uf.to_device(np.float32([1, 2, 3, 4]))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = plus(plus(x, own), 1) * 2
        del own
    x += 1
    graph.replay()
    assert y.tolist() == [8, 10, 12, 14]


def test_our_arrays_are_ordered_across_the_streams_of_a_capture(capture):
    x, branch = slowly(uf.to_device([1.0]), STEPS, stream=uf.Stream()), uf.Stream()
    fork, join = uf.to_device([0.0]), uf.to_device([0.0])
    with capture as stream:
        on_stream = Interface(fork, stream=stream.ptr)
        plus(on_stream, 0, out=on_stream, stream=branch)
        y = slowly(plus(x, 1, stream=branch), STEPS, stream=branch)
        plus(y, 1, out=join, stream=stream)
    capture.replay()
    assert_same(join.copy_to_host(), [3])


def test_a_graph_keeps_our_arrays_for_as_long_as_it_lives(capture):
    x = uf.to_device(np.ones((4, 2**18)))
    watcher = weakref.ref(x)
    with capture as stream:
        doubled = plus(plus(x, 0, stream=stream), x, stream=stream)
        sums = rowsum(doubled, stream=stream)
        total = plus.reduce(doubled, axis=None, stream=stream)
        running = plus.accumulate(doubled[0], stream=stream)
        del x, doubled
    for _ in range(2):
        uf.release_memory()
        others = [uf.to_device(np.full((4, 2**18), 7.0)) for _ in range(3)]
        capture.replay(2)
        assert_same(sums.copy_to_host(), [2**19] * 4)
        assert total.copy_to_host() == 2**21
        assert_same(running.copy_to_host(), np.arange(2.0, 2**19 + 1, 2))
        assert all((array.copy_to_host() == 7).all() for array in others)
    assert watcher() is not None
    capture.graph = None
    assert eventually(lambda: watcher() is None)


@pytest.mark.parametrize("library", ["cupy", "numba"])
def test_a_graph_keeps_results_whose_library_knows_nothing_of_it(request, cp, capture, library):
    put = cp.asarray if library == "cupy" else request.getfixturevalue("numba_cuda").to_device
    x = put(np.ones(4))
    with capture as stream:
        y = plus(plus(x, 1, stream=stream), 1, stream=stream)
    others = [put(np.full(4, 7.0)) for _ in range(12)]
    capture.replay(2)
    assert cp.asarray(y).tolist() == [3] * 4
    assert all(cp.asarray(array).tolist() == [7] * 4 for array in others)


def test_what_cannot_be_captured_leaves_the_capture_intact(capture, blocking):
    x, indices = uf.to_device(np.ones(4)), uf.to_device([0, 2])
    with capture as stream:
        refused = [
            lambda: root(x, stream=stream),
            lambda: plus(x, np.ones(4), stream=stream),
            lambda: plus.reduceat(x, indices, stream=stream),
            lambda: plus.at(x, indices, 1, stream=stream),
            lambda: uf.to_device(np.ones(4), stream=stream),
        ]
        if blocking:
            refused += [lambda: plus(x, x), lambda: plus(x, x, out=x), x.copy_to_host]
        for action in refused:
            with pytest.raises(ValueError, match="being captured in a CUDA graph"):
                action()
        plus(x, 1, out=x, stream=stream)
    capture.replay()
    assert_same(x.copy_to_host(), [2] * 4)


@pytest.mark.parametrize("by", ["the user", "another thread", "the module's thread"])
def test_arrays_can_be_dropped_during_a_capture(cp, numba_cuda, capture, by):
    x, side = cp.zeros(4), uf.Stream()
    arrays = [
        uf.to_device([1.0]),
        plus(uf.to_device([1.0]), 1, stream=side),
        uf.empty_managed(1),
        uf.empty_pinned(1),
        uf.Stream(),
        side.record(),
        cp.from_dlpack(uf.to_device([1.0])),
    ]
    holder = Interface(uf.to_device([1.0]), stream=side.__cuda_stream__()[1])
    holder.arrays, watchers = arrays, [weakref.ref(array) for array in arrays[:4]]
    if by == "the module's thread":
        holder.more = [numba_cuda.device_array(1) for _ in range(12)]  # Numba frees in tens
        slowly(holder, 4 * STEPS)
    holders = [holder]
    del arrays, holder
    with capture as stream:
        if by == "another thread":
            with ThreadPoolExecutor() as threads:
                threads.submit(holders.clear).result()
        holders.clear()
        assert eventually(lambda: not any(watcher() is not None for watcher in watchers))
        time.sleep(0.02)
        plus(x, 1, out=x, stream=stream)
    capture.replay()
    assert x.tolist() == [1] * 4


def test_an_export_that_is_dropped_during_a_capture_outlives_its_consumers_work(cp, capture):
    theirs, result = cp.cuda.Stream(non_blocking=True), cp.zeros(4)
    shared = cp.from_dlpack(uf.to_device(np.ones(4)))
    cp.copyto(result, shared)
    with theirs:
        slowly(result, 4 * STEPS, out=result)
        cp.copyto(result, shared)
    with capture:
        del shared
    assert theirs.done
    assert result.tolist() == [1] * 4


def test_other_work_goes_on_during_a_capture(capture):
    def work():
        side, host = uf.Stream(), np.arange(2e6)
        start = side.record()
        assert_same(plus(host, 1, target="cuda", stream=side), host + 1)
        roots = root(uf.to_device([4.0], stream=side), stream=side)
        out = uf.empty_pinned(1)
        plus(roots, 0, out=out, stream=side)
        assert out[0] == 2
        assert side.record().seconds_since(start) > 0
        uf.empty_managed(1).host_view()[:] = 1
        for _ in range(3):
            assert slowly(np.ones(4096), 2000, target="auto", threads=1)[0] == 1
        uf.synchronize()
        uf.release_memory()
        assert uf.memory_info()["free"] > 0

    with capture, ThreadPoolExecutor() as threads:
        work()
        threads.submit(work).result()
    capture.replay()


# This starts JAX, so it comes last.
@pytest.mark.parametrize("mode", ["thread-local", "relaxed"])
def test_jax_arrays_can_be_captured(cp, blocking, mode):
    x, out = pytest.importorskip("jax.numpy").ones(4) * 2, cp.zeros(4, "f4")
    capture = Capture(cp, blocking=blocking, mode=MODES[mode])
    gc.collect()
    with capture as stream:
        plus(x, out, out=out, stream=stream)
    capture.replay(2)
    assert out.tolist() == [4] * 4
