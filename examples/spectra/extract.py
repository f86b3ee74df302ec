"""Usage: extract.py [--mpi] PICTURE.svg

Recovers the spectrum of each fibre from a detector's pixels. The pixels are a sum of known spots
with unknown fluxes, so this is least squares: gufuncs make the matrix, and CuPy or NumPy solves.
Bundles of fibres are independent, so they are dealt out to the MPI ranks.
"""

import sys
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np
import optics
import telescope
from numpy.polynomial import legendre
from telescope import BUNDLES, COLUMNS, FIBRES, HERMITE_TERMS, LEGENDRE_TERMS, ROWS, Array

TARGET: Literal["cuda", "cudasim"] = "cuda" if "cuda" in optics.uf.targets() else "cudasim"

# The ufuncs give back the kind of array that they get. CuPy's stay on the GPU; NumPy's travel.
xp = import_module("cupy" if TARGET == "cuda" and find_spec("cupy") else "numpy")


@dataclass
class Result:
    exposure: telescope.Exposure
    flux: Array  # (FIBRES, wavelengths)
    legendre_error: float
    spot_error: float
    chi_squared: float  # of the flux against the truth


def to_numpy(array: Any) -> Array:
    return np.asarray(array if xp is np else array.get())


def extract(bundle: int, device: int) -> Result:
    # A profiler shows each range, with the ufuncs' own ranges inside it.
    with optics.uf.Range("observe"):
        exposure = telescope.observe(bundle)

    with optics.uf.Range("spots"):
        wavelengths = xp.asarray(telescope.WAVELENGTHS)
        basis = optics.legvander(wavelengths, n=LEGENDRE_TERMS, target=TARGET, device=device)
        parameters = basis @ xp.asarray(exposure.calibration)  # (FIBRES, wavelengths, parameters)
        x, y, sigma_x, sigma_y = (parameters[..., i] for i in range(4))
        terms = parameters[..., 4:].reshape(*x.shape, HERMITE_TERMS, HERMITE_TERMS)
        spots = optics.spot(
            x, y, sigma_x, sigma_y, terms, rows=ROWS, columns=COLUMNS, target=TARGET, device=device
        )

    with optics.uf.Range("solve"):
        design = spots.reshape(-1, ROWS * COLUMNS)
        weighted = design / xp.asarray(exposure.variance.ravel())
        precision = weighted @ design.T  # the inverse of the flux's covariance
        flux = to_numpy(xp.linalg.solve(precision, weighted @ xp.asarray(exposure.pixels.ravel())))

    with optics.uf.Range("check"):
        true_basis = legendre.legvander(telescope.WAVELENGTHS, LEGENDRE_TERMS - 1)
        miss = flux - exposure.true_flux.ravel()
        return Result(
            exposure,
            flux.reshape(FIBRES, -1),
            legendre_error=abs(to_numpy(basis) - true_basis).max(),
            spot_error=abs(to_numpy(spots) - exposure.true_spots).max(),
            chi_squared=float(miss @ to_numpy(precision) @ miss),
        )


def check(results: list[Result]) -> None:
    legendre_error = np.max([result.legendre_error for result in results])
    spot_error = np.max([result.spot_error for result in results])
    count = BUNDLES * FIBRES * len(telescope.WAVELENGTHS)
    chi_squared = sum(result.chi_squared for result in results)

    print(f"From numpy.polynomial: {legendre_error:.1e} in Legendre, {spot_error:.1e} in spots")
    print(f"Against the true spectra, chi-squared is {chi_squared:.0f} for {count} fluxes")
    if not (legendre_error < 1e-13 and spot_error < 1e-11):
        sys.exit("WRONG: that is not what numpy.polynomial gives")
    if len(results) != BUNDLES or not abs(chi_squared - count) < 4 * np.sqrt(2 * count):
        sys.exit("WRONG: the noise does not explain how far the spectra are from the truth")


def save(path: str, results: list[Result]) -> None:
    """The detector on the left. On the right, the first bundle's true and extracted spectra."""
    pixels = np.hstack([result.exposure.pixels for result in results])
    greys = (255 * np.sqrt(np.clip(pixels / pixels.max(), 0, 1))).astype(int)
    left = pixels.shape[1] + 6
    svg = [
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {left + 106} {ROWS}' width='1024'>",
        "<rect width='100%' height='100%' fill='#111'/><g shape-rendering='crispEdges'>",
    ]
    for (y, x), grey in np.ndenumerate(greys):
        if grey > 32:
            svg.append(f"<path d='M{x} {y}h1v1h-1' fill='rgb({grey},{grey},{grey})'/>")
    svg.append("</g>")
    xs = left + 50 * (telescope.WAVELENGTHS + 1)
    for fibre in range(FIBRES):
        bottom = (fibre + 1) * ROWS / FIBRES - 2
        true, found = results[0].exposure.true_flux[fibre], results[0].flux[fibre]
        line = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, bottom - true / 200, strict=True))
        svg.append(f"<polyline points='{line}' fill='none' stroke='skyblue' stroke-width='.3'/>")
        for x, y in zip(xs, bottom - found / 200, strict=True):
            svg.append(f"<circle cx='{x:.1f}' cy='{y:.1f}' r='.5' fill='orange'/>")
    Path(path).write_text("\n".join([*svg, "</svg>\n"]))
    print(f"Wrote {path}")


def main(path: str, use_mpi: bool) -> None:
    rank, ranks = 0, 1
    if use_mpi:
        from mpi4py.MPI import COMM_WORLD

        rank, ranks = COMM_WORLD.rank, COMM_WORLD.size

    # The ranks take the GPUs in turn, and share them if there are too few.
    device = rank % len(optics.uf.devices()) if TARGET == "cuda" else 0
    if xp is not np:
        xp.cuda.Device(device).use()

    # Each rank has a run of bundles, so gathering them keeps their order.
    mine = range(rank * BUNDLES // ranks, (rank + 1) * BUNDLES // ranks)
    results = [extract(bundle, device) for bundle in mine]
    if use_mpi:
        with optics.uf.Range("gather"):
            results = [result for part in COMM_WORLD.gather(results) or [] for result in part]

    if rank == 0:
        where = f"{ranks} MPI ranks" if use_mpi else "one rank, without MPI"
        print(f"{BUNDLES} bundles on {where}: spots on {TARGET}, algebra in {xp.__name__}")
        check(results)
        save(path, results)


if __name__ == "__main__":
    main(sys.argv[-1], use_mpi="--mpi" in sys.argv)
