"""Runs a ufunc and a gufunc over chunks, on workers that have never seen their module."""

import os
import sys
from importlib import import_module

import dask.array as da
import numpy as np
from dask.distributed import Client, LocalCluster


def main(folder: str) -> None:
    # One thread for each core. Each task then runs on one thread, with target="cpu".
    workers = min(4, max(2, len(os.sched_getaffinity(0))))
    with (
        LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        # Tasks name the ufunc, so the scheduler and the workers must be able to import it.
        client.upload_file(os.path.join(folder, "physics.so"), load=False)
        sys.path.insert(0, folder)
        physics = import_module("physics")

        celsius = da.linspace(-10, 40, 4000, chunks=500)[:, None]
        humidity = da.linspace(0.1, 1, 2000, chunks=1000)
        lazy = physics.dew_point(celsius, humidity, target="cpu")

        # A gufunc needs each of its core dimensions in one chunk.
        spreads = physics.spread(lazy.rechunk({1: -1}), target="cpu")
        mean, widest = client.gather(client.compute([lazy.mean(), spreads.max()]))

    t = celsius.compute()
    gamma = np.log(humidity.compute()) + 17.625 * t / (243.04 + t)
    dew = 243.04 * gamma / (17.625 - gamma)
    expected = dew.mean(), np.ptp(dew, axis=1).max()
    print(f"{lazy.npartitions} chunks on {workers} workers: the mean dew point is {mean:.4f}")
    print(f"at one temperature it varies by up to {widest:.4f}")
    print(f"with NumPy alone: {expected[0]:.4f} and {expected[1]:.4f}")
    if not np.allclose((mean, widest), expected, rtol=1e-10):
        sys.exit("WRONG: that is not what NumPy gives")


if __name__ == "__main__":
    main(sys.argv[1])
