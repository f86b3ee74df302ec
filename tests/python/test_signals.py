"""Ctrl-C, and other signals, during a call."""

import os
import signal
import threading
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
def signals(handler, interval=None, number=signal.SIGINT):
    """Another thread sends the signal soon, and then again at each interval."""
    done = threading.Event()

    def send():
        wait = 0.03
        while not done.wait(wait):
            os.kill(os.getpid(), number)
            wait = interval

    before = signal.signal(number, handler)
    sender = threading.Thread(target=send)
    sender.start()
    try:
        yield
    finally:
        done.set()
        sender.join()
        signal.signal(number, before)


def assert_stops(call, handler=signal.default_int_handler):
    """`call` has work for many seconds. Processor time is not stretched by a busy machine."""
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt), signals(handler):
        call()
    assert time.process_time() - start < 1.5


def costly(*shape):
    return np.broadcast_to(float(STEPS), shape)


def dense(*shape):
    return costly(*shape).copy()


def cheap_then(steps):
    return np.repeat([0, steps], [100_000, 20_000])


def updates(array, count, **place):
    slow.in_order.at(array, np.zeros(count, int), costly(count, *array.shape[1:]), **place)


N = 4_000_000
LONG_CALLS = {
    "elementwise": lambda **p: slow.stirred(dense(N), STEPS, **p),
    "few elements": lambda **p: slow.stirred(dense(20_000), 200 * STEPS, **p),
    "cheap ones first": lambda **p: slow.stirred(1, STEPS * (np.arange(2 * N) > N), **p),
    "cheap, then very costly": lambda **p: slow.stirred(1, cheap_then(200 * STEPS), **p),
    "cheap blocks first": lambda **p: slow.stirred_rows(costly(3), cheap_then(200 * STEPS), **p),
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
    "costly map": lambda **p: slow.light.map_reduce(slow.stirred, costly(N), STEPS, **p),
    "map, costly fold": lambda **p: slow.in_any_order.map_reduce(slow.light, costly(N), 0, **p),
    "map lightly": lambda **p: slow.light.map_reduce(slow.light, costly(10**12), 0, **p),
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


def raising(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("place", HOST, ids=["cpu", "parallel"])
@pytest.mark.parametrize("name", ["elementwise", "gufunc", "reduce in pairs", "accumulate"])
def test_the_programs_own_handler_stops_a_call(name, place):
    assert_stops(lambda: LONG_CALLS[name](**place), raising)


def test_the_second_ctrl_c_stops_a_call_as_under_asyncio():
    handlers = iter([lambda: None, raising, *[lambda: None] * 100])
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt), signals(lambda *_: next(handlers)(), 0.05):
        LONG_CALLS["elementwise"](target="cpu")
    assert time.process_time() - start < 1.5


def in_place(x, **place):
    return slow.in_order(x, 3000, out=x, **place)


def at_each(x, **place):
    slow.in_order.at(x, np.arange(len(x)), 3000, **place)
    return x


@pytest.mark.parametrize("place", HOST, ids=["cpu", "parallel"])
@pytest.mark.parametrize(
    "call",
    [
        in_place,
        at_each,
        lambda x, **p: slow.in_order(x, 3000, **p),
        lambda x, **p: slow.in_order.reduce(x, axis=1, **p),
        lambda x, **p: slow.in_order.accumulate(x, axis=1, **p),
        lambda x, **p: slow.in_order.accumulate(x, axis=1, out=x, **p),
    ],
)
def test_a_handler_that_returns_changes_no_result(call, place):
    x = np.random.default_rng(0).uniform(2000, 4000, (16, 2000))
    expected = call(x.copy(), **place)
    with signals(lambda *_: None, 0.01):
        assert_same(call(x, **place), expected)


@pytest.mark.parametrize("place", HOST, ids=["cpu", "parallel"])
def test_other_handlers_run_after_the_call(place):
    out, unfinished = np.full(10**4, np.nan), []
    with signals(lambda *_: unfinished.append(np.isnan(out).sum()), 0.01, signal.SIGUSR1):
        slow.stirred(1.0, 20 * STEPS + np.arange(10**4), out=out, **place)
    assert {0} <= set(unfinished) <= {0, 10**4}


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM"])
def test_a_handler_may_fork_or_wait_for_a_thread(number):
    output = run_python(
        f"""
        import os, signal, sys, threading, warnings
        import numpy as np, slow
        warnings.simplefilter("ignore")  # of forking with threads

        def fork(*_):
            if os.fork() == 0:
                signal.alarm(20)
                sys.exit(0)
            print(os.wait()[1], flush=True)

        def join(*_):
            other = threading.Thread(target=slow.ticket, args=[1])
            other.start()
            other.join()
            print("joined")

        def during(call, handler):
            signal.signal(signal.{number}, handler)
            sender = threading.Timer(0.03, os.kill, [os.getpid(), signal.{number}])
            sender.start()
            call(np.full(2000, 10**5))
            sender.join()

        signal.alarm(40)
        during(lambda steps: slow.stirred(1, steps, target="parallel", threads=2), fork)
        during(slow.ticket, join)
        """
    )
    assert output.split() == ["0", "joined"]


def test_while_waiting_for_another_threads_turn():
    output = run_python(
        """
        import os, signal, threading, time
        import numpy as np, slow

        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.alarm(20)
        out = np.zeros(10**6, int)
        threading.Thread(target=slow.ticket, args=[np.full(10**6, 10**6), out]).start()
        while not out[0]:
            time.sleep(0.01)
        try:
            threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
            slow.ticket(1)
        except KeyboardInterrupt:
            print("stopped", flush=True)
        os._exit(0)
        """
    )
    assert output == "stopped"


def test_in_a_forked_child_and_while_another_thread_forks():
    output = run_python(
        """
        import os, signal, threading, time, warnings
        import numpy as np, slow
        warnings.simplefilter("ignore")  # of forking with threads

        def stops(call):
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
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
