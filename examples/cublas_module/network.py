"""Runs a small neural network on the GPU, with no GPU package for Python: the module has the device
arrays and the ufunc for the activation, and passes those arrays to cuBLAS for the products."""

import sys
from itertools import pairwise

import layers
import numpy as np
from layers import uf

BATCH, WIDTHS = 1000, (96, 256, 128, 10)


def matmul(a: uf.DeviceArray, b: uf.DeviceArray, stream: uf.Stream) -> uf.DeviceArray:
    """Queues a @ b.

    The module sees only addresses here, so it neither orders the work nor keeps the arrays alive.
    The caller must fill a and b on this stream, and keep all three until the stream is done.
    """
    (m, k), (rows, n) = a.shape, b.shape
    is_dense = a.strides == (4 * k, 4) and b.strides == (4 * n, 4)
    if rows != k or not is_dense or not a.dtype == b.dtype == np.float32:
        raise ValueError("matmul needs float32 matrices in C order, of shapes (m,k) and (k,n)")
    c = uf.empty((m, n), np.float32, stream=stream)
    _, handle = stream.__cuda_stream__()
    layers.sgemm(a.address, b.address, c.address, m, k, n, handle)
    return c


def main() -> None:
    if "cuda" not in uf.targets():
        sys.exit("This example needs a GPU")
    random = np.random.default_rng(1)
    inputs = random.standard_normal((BATCH, WIDTHS[0]), np.float32)
    network = [
        (random.standard_normal((k, n), np.float32) / k**0.5, random.random(n, np.float32) - 0.5)
        for k, n in pairwise(WIDTHS)
    ]

    stream = uf.Stream()
    on_gpu = [[uf.to_device(array, stream=stream) for array in layer] for layer in network]
    signals = [uf.to_device(inputs, stream=stream)]
    for weights, bias in on_gpu:
        product = matmul(signals[-1], weights, stream)
        layers.activate(product, bias, out=product, stream=stream)
        signals.append(product)
    stream.synchronize()

    expected = inputs.astype(np.float64)
    for host_weights, host_bias in network:
        expected = np.tanh(expected @ host_weights + host_bias)
    error = abs(signals[-1].copy_to_host() - expected).max()
    print(f"On cuda, {len(network)} layers on {BATCH} inputs are {error:.1e} from NumPy's float64")
    if not error < 1e-4:
        sys.exit("WRONG: that is not what NumPy gives")


if __name__ == "__main__":
    main()
