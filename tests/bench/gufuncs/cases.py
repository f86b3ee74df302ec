"""The gufunc and fold workloads: their data, and how each calls a library of functions.

To add one, put its C in blocks.c, a line in CASES, and a method in each with_*.py. A library that
lacks the method sits that row out. Nothing here depends on where the arrays are.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from race import Run
from rows import Row

Prepare = Callable[..., list[Any]]  # takes the array module, then the random arrays
Fetch = Callable[[Any], Any]  # makes any library's result an array of that module


@dataclass(frozen=True)
class Case:
    name: str
    function: str  # the method of a library
    dtype: str
    shapes: list[tuple[int, ...]]
    constants: tuple[Any, ...] = ()  # the arguments after the arrays
    ranges: tuple[tuple[float, float], ...] = ((-1, 1),)
    prepare: Prepare = lambda xp, *arrays: list(arrays)
    reorders: bool = False  # our sum may be taken in any order, so Numba's may too

    @property
    def row(self) -> Row:
        return Row(self.name, self.call, lambda _: self.shapes, self.dtype, self.ranges)

    def arrays(self, xp: Any) -> list[Any]:
        return self.prepare(xp, *self.row.arrays(xp, 0))

    def call(self, library: Any, *arrays: Any) -> Any:
        return getattr(library, self.function)(*arrays, *self.constants)

    def able(self, libraries: list[Any]) -> list[Any]:
        return [library for library in libraries if hasattr(library, self.function)]

    def check(self, xp: Any, runs: dict[Any, Run], fetch: Fetch | None = None) -> None:
        """Stops the program unless every run gives what the first does."""
        first, *others = runs
        expected = xp.array(runs[first]())
        for name in others:
            if not self.row.agrees(xp, (fetch or xp.asarray)(runs[name]()), expected):
                raise SystemExit(f"{self.row.title}: {name} gives other results than {first}")


def picked(cases: list[Case]) -> list[Case]:
    """Those that the program's arguments name, or else all."""
    words = [word for word in sys.argv[1:] if word != "--alone"] or [""]
    found = [case for case in cases if any(word in case.row.title for word in words)]
    if not found:
        raise SystemExit(f"no workload has any of these in its name: {' '.join(words)}")
    return found


def sorted_table(xp: Any, table: Any, x: Any) -> list[Any]:
    return [xp.sort(table), x]


def heavy_diagonal(xp: Any, a: Any, b: Any) -> list[Any]:
    return [a + 2 * b.shape[-1] * xp.eye(b.shape[-1]), b]


def whole_indices(xp: Any, indices: Any, values: Any) -> list[Any]:
    return [indices.astype("int64"), values]


def all_bytes(xp: Any, x: Any) -> list[Any]:
    return [xp.random.default_rng(0).integers(0, 256, x.shape, "uint8")]


K, M = 1 << 10, 1 << 20
SINGLE, DOUBLE = "float32", "float64"
POSITIVE = ((0, 1),)
WEIGHT = 0.125

CASES = [
    Case("Jacobi step, 2000x2000", "jacobi", DOUBLE, [(2000, 2000)]),
    Case("Jacobi step, 250x250", "jacobi", SINGLE, [(250, 250)]),
    Case("Dot product of 4M", "dot", DOUBLE, [(4 * M,)] * 2, ranges=POSITIVE, reorders=True),
    Case("All pairs of 3,000 3-vectors", "all_pairs", SINGLE, [(3000, 3)] * 2),
    Case("All pairs of 300 16-vectors", "all_pairs", DOUBLE, [(300, 16)] * 2),
    Case("Recurrence along axis 0, 2000x2000", "smooth_columns", DOUBLE, [(2000, 2000)], (WEIGHT,)),
    Case("Recurrence along axis 0, 1000x64", "smooth_columns", SINGLE, [(1000, 64)], (WEIGHT,)),
    Case("Recurrence along rows, 2000x2000", "smooth", DOUBLE, [(2000, 2000)], (WEIGHT,)),
    Case("Search of 4,000 for 128K", "search", DOUBLE, [(4000,), (128 * K,)], prepare=sorted_table),
    Case("Polynomial of 8 terms at 4M", "polynomial", SINGLE, [(8,), (4 * M,)]),
    Case("Polynomial of 20 terms at 32K", "polynomial", DOUBLE, [(20,), (32 * K,)]),
    Case(
        "Tridiagonal systems, 25,000 of 32",
        "tridiagonal",
        DOUBLE,
        [(25000, 32)] * 4,
        ranges=((-1, 1), (3, 4), (-1, 1), (-1, 1)),
    ),
    Case(
        "Dense systems, 2,000 of 6x6",
        "solve",
        DOUBLE,
        [(2000, 6, 6), (2000, 6)],
        prepare=heavy_diagonal,
    ),
    Case("Quaternions of 32K 3-vectors", "quaternion", SINGLE, [(32 * K, 3)]),
    Case("Ends of the columns, 500x10000", "change_of_columns", DOUBLE, [(500, 10000)]),
    Case(
        "`at`, 2M into 1,000",
        "scatter",
        DOUBLE,
        [(2 * M,)] * 2,
        (1000,),
        ranges=((0, 1000), (0, 1)),
        prepare=whole_indices,
    ),
    Case("Sum of 4M squared errors", "total_error", DOUBLE, [(4 * M,)] * 2, reorders=True),
    Case(
        "Sums of logistic losses, 250x250",
        "row_losses",
        SINGLE,
        [(250, 250)] * 2,
        ranges=((-4, 4), (0, 1)),
        reorders=True,
    ),
    Case("Laplacian over views, 2000x2000", "shifted_laplacian", SINGLE, [(2000, 2000)]),
    Case("`accumulate` of 4M", "running_sum", DOUBLE, [(4 * M,)], ranges=POSITIVE),
    Case("RMS norms, 8192x768", "rms_norm", SINGLE, [(8192, 768), (768,)], reorders=True),
    Case(
        "Potential of 2,000 bodies at 2,000",
        "potential",
        SINGLE,
        [(2000, 3), (2000, 3), (2000,)],
        ranges=POSITIVE,
        reorders=True,
    ),
    Case("Histogram of 4M", "histogram", "uint8", [(4 * M,)], prepare=all_bytes),
    Case("Heat step, 160x160x160", "heat", SINGLE, [(160, 160, 160)]),
    Case(
        "Matrix times vector, 3000x3000", "matvec", SINGLE, [(3000, 3000), (3000,)], reorders=True
    ),
    Case(
        "Standard scores along axis 0, 500x4000",
        "standardise_columns",
        SINGLE,
        [(500, 4000)],
        reorders=True,
    ),
    Case("Nearest of 16 centres to 100,000 8-vectors", "nearest", DOUBLE, [(100000, 8), (16, 8)]),
    Case(
        "Drawdowns along axis 0, 1000x2000",
        "drawdown_of_columns",
        DOUBLE,
        [(1000, 2000)],
        ranges=POSITIVE,
    ),
    Case("Interpolation in 256 at 1M", "interpolate", SINGLE, [(256,), (M,)], ranges=POSITIVE),
    Case("Normals of 100,000 triangles", "facing", DOUBLE, [(100000, 3, 3)]),
    Case(
        "Weighted histogram of 2M", "weigh", DOUBLE, [(2 * M,)] * 2, ranges=POSITIVE, reorders=True
    ),
    Case("Time warping, 4,000 pairs of 24", "warping", SINGLE, [(4000, 24)] * 2),
    Case(
        "Column sums of deviations, 2000x1000",
        "column_deviations",
        SINGLE,
        [(2000, 1000), (1000,)],
        reorders=True,
    ),
]
