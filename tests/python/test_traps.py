"""Inputs that other ufunc tools have got wrong."""

import os
import pickle
import platform
import shutil
import subprocess
import sys
import threading

import kernels
import numpy as np
import pytest
from kernels import plus
from support import assert_same, run_python


def test_strided_calls_give_the_bits_of_contiguous_ones(place):
    x = np.random.default_rng(0).normal(size=140).astype(np.float32)
    for length in range(1, 71):
        strided = place.call(kernels.gaussian, place.put(x)[: 2 * length : 2], 0, 1)
        dense = place.call(kernels.gaussian, place.put(x[: 2 * length : 2]), 0, 1)
        assert_same(place.get(strided), place.get(dense))


def test_a_stride_that_is_not_a_multiple_of_the_item_size(place):
    records = np.array([(7, 1), (8, 2), (9, 3)], "u1,f8")
    assert_same(place.call(plus, records["f1"], 1), [2, 3, 4])
    place.call(plus, place.put([4.0, 5, 6]), 1, out=records["f1"])
    assert records.tolist() == [(7, 5), (8, 6), (9, 7)]


def test_negative_strides(place):
    v, out = place.put([1, 2, 3]), place.put([0, 0, 0])
    assert_same(place.get(place.call(plus, v[::-1], 10)), [13, 12, 11])
    place.call(plus, v, 10, out=out[::-1])
    assert_same(place.get(out), [13, 12, 11])


def test_empty_arrays(place):
    result = place.call(plus, place.put(np.empty((0, 3))), place.put(np.ones(3)))
    assert_same(place.get(result), np.empty((0, 3)))


def test_scalars_are_the_same_on_every_target(place):
    assert repr(place.call(plus, 1.0, 2.0)) == repr(np.float64(3))


def test_overlap(place):
    x = place.put([[0, 1], [2, 3]])
    place.call(plus, x, x.T, out=x)
    assert_same(place.get(x), [[0, 3], [3, 6]])


def test_a_strided_host_out(place):
    big = np.zeros((4, 4))
    place.call(plus, place.put(np.ones((2, 2))), 1, out=big[::2, ::2])
    assert_same(big, [[2, 0, 2, 0], [0] * 4] * 2)


def test_more_than_2_to_the_31_elements(device):
    zeros = np.broadcast_to(np.uint8(0), 2**31 + 5)
    ones = kernels.inc(zeros, target="cuda" if device == "cuda" else "parallel")
    assert (ones.size, ones.min(), ones.max()) == (2**31 + 5, 1, 1)


def test_nothing_is_fused(place):
    a = place.put([1 + 2.0**-30] * 40)
    assert not place.get(place.call(kernels.multiply_add, a, 1 - 2.0**-30, -1)).any()


def test_an_error_on_a_worker(place):
    x = np.full(10**6, 4.0)
    x[-1] = -1
    with pytest.raises(ValueError, match="status") as caught:
        place.call(kernels.root, place.put(x))
    assert (caught.value.code, caught.value.index) == (1, (999999,))


def test_fork_after_threads():
    status = run_python("""
        import os, signal, kernels, numpy as np
        def is_right():
            return (kernels.plus(np.ones(10**5), 1, target="parallel", threads=2) == 2).all()
        assert is_right()
        if os.fork() == 0:
            signal.alarm(30)
            os._exit(7 if is_right() else 1)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """)
    assert status == "7"


def test_import_after_a_fork_after_someone_elses_threads():
    status = run_python("""
        import ctypes, os, signal, numpy as np
        nothing = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)
        ctypes.CDLL("libgomp.so.1").GOMP_parallel(nothing, None, 2, 0)
        if os.fork() == 0:
            signal.alarm(30)
            import kernels
            os._exit(int(kernels.plus(np.ones(10**5), 6, threads=2).min()))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """)
    assert status == "7"


def test_another_library_shrinks_the_pool_while_memory_is_capped():
    output = run_python("""
        import ctypes, resource, kernels, numpy as np
        gomp, x, out = ctypes.CDLL("libgomp.so.1"), np.ones(400_000), np.empty(400_000)
        with open("/proc/self/statm") as sizes:
            used = int(sizes.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (100 << 20), resource.RLIM_INFINITY))
        gomp.GOMP_parallel(gomp.omp_get_thread_num, None, 2, 0)
        for _ in range(300):
            kernels.plus(x, x, out=out, target="parallel", threads=8)
            gomp.GOMP_parallel(gomp.omp_get_thread_num, None, 2, 0)
        print(out.min())
    """)
    assert output == "2.0"


def test_many_threads_from_a_small_stack():
    output = run_python("""
        import threading, kernels, numpy as np
        def work():
            print(kernels.plus(np.ones(400_000), 1, target="parallel", threads=100_000).min())
        threading.stack_size(128 << 10)
        threading.Thread(target=work).start()
    """)
    assert output == "2.0"


def test_concurrent_callers():
    x, wrong, counts = np.arange(10**5), [], []

    def work(number):
        for _ in range(40):
            if (plus(x, number, target="parallel", threads=4) != x + number).any():
                wrong.append(number)
            counts.append(len(os.listdir("/proc/self/task")))

    before = len(os.listdir("/proc/self/task"))
    callers = [threading.Thread(target=work, args=(number,)) for number in range(8)]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    assert (wrong, len(counts)) == ([], 320)
    assert max(counts) <= before + 8 + 2 * 4


def test_the_gil_is_released():
    """The call ends only when another thread has run."""
    output = run_python("""
        import os, signal, threading, kernels
        signal.alarm(30)
        source, sink = os.pipe()
        threading.Timer(0.05, os.write, (sink, b"A")).start()
        print(kernels.receive(source))
    """)
    assert output == "65"


def test_the_gil_is_released_for_long_arrays():
    """No other thread runs unless the GIL is given up."""
    output = run_python("""
        import sys, threading, kernels, numpy as np
        x, gate, seen = np.ones(10**6), threading.Event(), []
        sys.setswitchinterval(100)
        threading.Thread(target=lambda: (gate.wait(), seen.append(True))).start()
        gate.set()
        for _ in range(1000):
            if not seen:
                kernels.plus(x, x, target="cpu")
        print(seen)
    """)
    assert output == "[True]"


def test_a_pickle_in_a_fresh_process():
    assert run_python(f"import pickle; print(pickle.loads({pickle.dumps(plus)})(1, 5))") == "6"


def test_importing_changes_no_floating_point_mode():
    assert run_python("import kernels; tiny = 1e-308; print(tiny / 4)") == "2.499999999999997e-309"


@pytest.mark.host
def test_a_cpu_without_avx():
    if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
        pytest.skip("needs qemu-x86_64")
    emulator = ["qemu-x86_64", "-cpu", "Nehalem"]
    alone = subprocess.run(
        [*emulator, sys.executable, "-c", "import numpy"], capture_output=True, check=False
    )
    if alone.returncode != 0:
        pytest.skip("NumPy itself needs AVX here, as when OPENBLAS_CORETYPE names a newer CPU")
    code = "import kernels; print(kernels.plus([1e-308 / 4] * 99, 1e-308 / 4)[50])"
    assert run_python(code, before=emulator) == "4.999999999999995e-309"


def test_a_module_exports_only_its_init_function_and_needs_no_runtime():
    def output(*command):
        return subprocess.check_output([*command, kernels.__file__], text=True)

    assert output("nm", "-D", "--defined-only").split()[2::3] == ["PyInit_kernels"]
    assert "libufunc" not in output("readelf", "-d")
    assert "libcuda" not in output("readelf", "-d")


def test_importing_loads_nothing_but_numpy():
    loaded = run_python("""
        import sys, numpy
        before = {*sys.modules}
        import kernels
        kernels.plus([1], 2)
        print(*(name for name in {*sys.modules} - before if not name.startswith("numpy")))
    """)
    assert loaded == "kernels"
