"""Ctrl-C, and other signals, during a call."""

import signal
import time
from contextlib import contextmanager

import numpy as np
import pytest
import slow
from support import assert_same, run_python

pytestmark = pytest.mark.host

HOST = [{"target": "cpu"}, {"target": "parallel", "threads": 2}]
STEPS = 10_000  # make an element take some tens of microseconds


@contextmanager
def alarms(handler, interval=0.0):
    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.03, interval)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def assert_stops(call):
    """`call` has work for many seconds. Processor time is not stretched by a busy machine."""
    start = time.process_time()
    with alarms(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        call()
    assert time.process_time() - start < 1.5


def costly(*shape):
    return np.broadcast_to(float(STEPS), shape)


def dense(*shape):
    return costly(*shape).copy()


def updates(array, count, **place):
    slow.in_order.at(array, np.zeros(count, int), costly(count, *array.shape[1:]), **place)


N = 4_000_000
LONG_CALLS = {
    "elementwise": lambda **p: slow.stirred(dense(N), STEPS, **p),
    "few elements": lambda **p: slow.stirred(dense(20_000), 200 * STEPS, **p),
    "cheap ones first": lambda **p: slow.stirred(1, STEPS * (np.arange(2 * N) > N), **p),
    "cast and masked": lambda **p: slow.stirred(
        np.ones(N, "f"), STEPS, where=np.ones(N, bool), out=None, **p
    ),
    "transposed": lambda **p: slow.stirred(dense(2000, 2000).T, STEPS, order="C", **p),
    "outer": lambda **p: slow.in_order.outer(dense(2000), dense(2000), **p),
    "gufunc": lambda **p: slow.stirred_rows(costly(N, 3), STEPS, **p),
    "few blocks": lambda **p: slow.stirred_rows(costly(5000, 3), 200 * STEPS, **p),
    "reduce in order": lambda **p: slow.in_order.reduce(costly(N), **p),
    "reduce in pairs": lambda **p: slow.in_any_order.reduce(costly(N), **p),
    "reduce columns": lambda **p: slow.in_order.reduce(costly(N // 100, 100), **p),
    "reduce masked": lambda **p: slow.in_any_order.reduce(costly(N), where=np.ones(N, bool), **p),
    "reduce lightly": lambda **p: slow.light.reduce(costly(10**12), **p),
    "reduce nothing": lambda **p: slow.light.reduce(costly(10**11), where=False, **p),
    "accumulate": lambda **p: slow.in_order.accumulate(costly(N), **p),
    "one long segment": lambda **p: slow.in_order.reduceat(costly(N), [0, 10**4 // 8], **p),
    "at": lambda **p: updates(np.zeros(1), N // 4, **p),
    "at, on cast rows": lambda **p: updates(np.zeros((1, 40), "f"), N // 40, **p),
}


@pytest.mark.parametrize("place", HOST, ids=["cpu", "parallel"])
@pytest.mark.parametrize("name", LONG_CALLS)
def test_a_long_call_is_interrupted(name, place):
    assert_stops(lambda: LONG_CALLS[name](**place))
    assert slow.light.reduce(np.ones(10**5), **place) == 10**5


def test_between_the_chunks_of_host_arrays(device):
    size = 20 * N
    out = np.empty(size)
    assert_stops(lambda: slow.stirred(costly(size), 100, out=out, target=device))
    windows = np.lib.stride_tricks.as_strided(out, (size // 8, 2), (64, 8))
    assert_stops(lambda: slow.stirred_rows(windows, 400, target=device))
    assert slow.light(np.ones(10**6), 1, target=device).sum() == 2 * 10**6


def test_an_interrupted_update_leaves_only_values_that_it_computed():
    array = np.zeros((1, 40), "f")
    assert_stops(lambda: updates(array, N // 40))
    assert array.min() > 0
    assert array.max() == array.min()


@pytest.mark.parametrize("place", HOST, ids=["cpu", "parallel"])
def test_a_handler_that_returns_changes_no_result(place):
    """The folds are compared with the same steps taken one at a time."""
    x = np.random.default_rng(0).uniform(0, 3000, (16, 1500))
    by_steps = x[:, 0]
    for column in x.T[1:]:
        by_steps = slow.in_order(by_steps, column)
    inside = []

    def handler(*_):
        inside.append(np.isnan(out[-1]) and not np.isnan(out).all())
        assert slow.stirred(np.ones(10**4), 100, **place).min() > 0.99

    out = np.full(1, np.nan)
    with alarms(handler, 0.01):
        assert_same(slow.in_order.reduce(x, axis=1, **place), by_steps)
        assert_same(slow.in_order.accumulate(x, axis=1, **place)[:, -1], by_steps)
        steps = STEPS
        while not any(inside):  # until the call is long enough for this machine
            steps *= 2
            assert steps < 1000 * STEPS
            out = np.full(10**4, np.nan)
            slow.stirred(1.0, np.full(10**4, steps), out=out, **place)
    assert_same(out, np.full(10**4, slow.stirred(1.0, steps)))


def test_in_a_forked_child_and_while_another_thread_forks():
    output = run_python(
        """
        import os, signal, threading, time, warnings
        import numpy as np, slow
        warnings.simplefilter("ignore")  # of forking with threads

        def stops(call):
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            try:
                call()
            except KeyboardInterrupt:
                print("stopped", flush=True)

        def fork():
            time.sleep(0.05)
            if os.fork() == 0:
                assert slow.ticket(1) > 0
                os._exit(0)
            assert os.wait()[1] == 0
            print("forked", flush=True)

        steps = np.full(10**6, 10**6)
        forker = threading.Thread(target=fork)
        forker.start()
        stops(lambda: slow.ticket(steps))
        forker.join()
        if os.fork() == 0:
            stops(lambda: slow.stirred(1, steps, target="parallel", threads=2))
            os._exit(0)
        os.wait()
        """
    )
    assert sorted(output.split()) == ["forked", "stopped", "stopped"]
