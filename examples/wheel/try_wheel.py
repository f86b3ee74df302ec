"""Checks the installed package against NumPy, on the targets named, or on all that are usable."""

import importlib
import sys

import numpy as np

kernels = importlib.import_module("lineshapes.kernels")

x = np.linspace(-20, 20, 4001)
centres = np.linspace(-5, 5, 101)
expected = np.exp(-0.5 * ((x - centres[:, None]) / 1.5) ** 2)

for target in sys.argv[1:] or kernels.uf.targets():
    flux = kernels.gaussian(x, centres[:, None], 1.5, target=target)
    np.testing.assert_allclose(flux, expected, rtol=1e-13)
    np.testing.assert_allclose(kernels.centroid(x, flux, target=target), centres, atol=1e-12)
    print(target, "ok")
