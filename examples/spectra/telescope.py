"""A made-up spectrograph and sky. It uses numpy.polynomial and no ufunc of ours, so it is also the
reference that they are checked against.

The fibres come in bundles. Each bundle lights its own patch of the detector, on which a fibre's
spectrum runs downwards. The spots of neighbouring fibres and wavelengths overlap.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import hermite_e, legendre
from numpy.typing import NDArray

Array = NDArray[np.float64]

BUNDLES, FIBRES, ROWS, COLUMNS = 6, 4, 112, 24  # the last three are those of one bundle
WAVELENGTHS = np.linspace(-1, 1, 50)  # scaled to the domain of the Legendre polynomials
LEGENDRE_TERMS, HERMITE_TERMS = 5, 4
READ_NOISE = 3.0


@dataclass
class Exposure:
    # (FIBRES, LEGENDRE_TERMS, parameters): a series in the wavelength for each parameter of a spot.
    # They are x, y, sigma_x, sigma_y, and then HERMITE_TERMS ** 2 weights.
    calibration: Array
    pixels: Array  # (ROWS, COLUMNS)
    variance: Array  # (ROWS, COLUMNS)
    true_spots: Array  # (FIBRES, wavelengths, ROWS, COLUMNS)
    true_flux: Array  # (FIBRES, wavelengths)


def profiles(centre: Array, sigma: Array, pixels: int) -> Array:
    """Integrates each Gauss-Hermite term over each pixel, by quadrature."""
    nodes, weights = legendre.leggauss(10)
    u = (np.arange(pixels)[:, None] + nodes / 2 - centre[..., None, None]) / sigma[..., None, None]
    density = np.exp(-(u**2) / 2) / (np.sqrt(2 * np.pi) * sigma[..., None, None])
    terms = hermite_e.hermevander(u, HERMITE_TERMS - 1)
    return np.asarray(np.einsum("...nk,...n,n->...k", terms, density, weights / 2))


def spots(calibration: Array) -> Array:
    parameters = legendre.legval(WAVELENGTHS, calibration.transpose(1, 2, 0))
    x, y, sigma_x, sigma_y = parameters[:4]
    terms = np.moveaxis(parameters[4:], 0, -1).reshape(*x.shape, HERMITE_TERMS, HERMITE_TERMS)
    return np.asarray(
        profiles(y, sigma_y, ROWS) @ terms @ profiles(x, sigma_x, COLUMNS).swapaxes(2, 3)
    )


def observe(bundle: int) -> Exposure:
    """One bundle's part of an exposure. Any process makes the same one."""
    random = np.random.default_rng(bundle)

    calibration = random.normal(0, 0.003, (FIBRES, LEGENDRE_TERMS, 4 + HERMITE_TERMS**2))
    calibration[:, 0, 0] += (np.arange(FIBRES) + 1) * COLUMNS / (FIBRES + 1) - 0.5
    calibration[:, 2, 0] += 0.6  # the traces bend
    calibration[:, :2, 1] += ROWS / 2, ROWS / 2 - 7
    calibration[:, 0, 2:5] += 1.1, 1.0, 1.0

    # Each fibre sees a galaxy with two emission lines, at its own redshift.
    offset = WAVELENGTHS - random.uniform(-0.8, 0.4, (FIBRES, 1))
    flux = 300 + 4000 * np.exp(-((offset / 0.05) ** 2)) + 1500 / (1 + ((offset - 0.4) / 0.04) ** 2)

    images = spots(calibration)
    light = np.tensordot(flux, images)
    variance = np.maximum(light, 0) + READ_NOISE**2
    return Exposure(calibration, random.normal(light, np.sqrt(variance)), variance, images, flux)
