"""Dask with worker processes, on loopback."""

import os
import re
import subprocess
import sys
from pathlib import Path

import gufuncs
import kernels
import numpy as np
import pytest
from support import assert_same

pytestmark = pytest.mark.host


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def foreign_threads():
    """Those that Python did not start."""
    return len(os.listdir("/proc/self/task")) - len(sys._current_frames())


def test_chunks_run_on_the_workers_with_no_more_threads(client):
    da = pytest.importorskip("dask.array")
    chunked = da.linspace(-3, 3, 4 * 10**6, chunks=10**6)
    x = chunked.compute()
    before = client.run(foreign_threads)

    for keywords in [{}, {"target": "cpu"}, {"target": "parallel"}]:
        assert_same(
            kernels.gaussian(chunked, 0, 1, **keywords).compute(), kernels.gaussian(x, 0, 1)
        )
    assert client.run(foreign_threads) == before
    assert os.getpid() not in client.run(os.getpid).values()

    # The count does see a team of threads.
    kernels.gaussian(chunked, 0, 1, threads=2).compute()
    assert sum(client.run(foreign_threads).values()) > sum(before.values())


def test_gufuncs_run_on_the_workers(client):
    da = pytest.importorskip("dask.array")
    x = np.random.default_rng(0).random((40000, 3))
    chunked = da.from_array(x, chunks=(10000, 3))
    for call in [gufuncs.norm, lambda a: gufuncs.legvander(a, n=4, target="cpu")]:
        result = client.compute(call(chunked))
        assert_same(result.result(), call(x))
        assert {*client.who_has(result)[result.key]} <= {*client.run(os.getpid)}


def test_a_status_failure_comes_back(client):
    with pytest.raises(ValueError, match="status") as caught:
        client.submit(kernels.root, [4.0, -1.0]).result()
    assert (caught.value.code, caught.value.index) == (1, (1,))


def test_the_example(tmp_path):
    pytest.importorskip("distributed")
    example = Path(__file__).parents[2] / "examples/dask"
    output = subprocess.check_output(
        ["make", "-sC", example, "run", "UFUNCC=ufuncc", f"BUILD={tmp_path}"], text=True
    )
    celsius, humidity = np.linspace(-10, 40, 4000)[:, None], np.linspace(0.1, 1, 2000)
    gamma = np.log(humidity) + 17.625 * celsius / (243.04 + celsius)
    dew = 243.04 * gamma / (17.625 - gamma)
    expected = [f"{dew.mean():.4f}", f"{np.ptp(dew, axis=1).max():.4f}"]
    assert re.findall(r"\d+\.\d+", output) == expected * 2
