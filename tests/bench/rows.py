"""The workloads: their data, and how each calls a library of functions.

A library is any object with the functions of workloads.c, and `total` for a sum.
"""

import importlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

Shapes = Callable[[int], list[tuple[int, ...]]]


@dataclass(frozen=True)
class Row:
    name: str
    call: Callable[..., Any]  # takes a library, then the arrays
    shapes: Shapes  # of the arrays, when the largest has so many elements
    dtype: str = "float32"
    ranges: tuple[tuple[float, float], ...] = ((-4, 4),)  # of each array's values, in rotation
    size: int = 1 << 24
    ordered: bool = False  # the values are coordinates, so they come sorted
    scored: bool = True  # it counts in the geometric means

    @property
    def title(self) -> str:
        return f"{self.name}, {self.dtype}"

    def arrays(self, xp: Any, size: int) -> list[Any]:
        random, arrays = xp.random.default_rng(size), []
        for k, shape in enumerate(self.shapes(size)):
            low, high = self.ranges[k % len(self.ranges)]
            if self.dtype == "uint8":
                values = random.integers(0, 128, shape, self.dtype)
            else:
                values = random.random(shape, self.dtype) * (high - low) + low
            arrays.append(xp.sort(values, None).reshape(shape) if self.ordered else values)
        return arrays

    def agrees(self, xp: Any, result: Any, ours: Any) -> bool:
        """Fusing sends a few points at the edge of the Mandelbrot set another way."""
        if result.shape != ours.shape or result.dtype != ours.dtype:
            return False
        tolerance = {"float32": 1e-4, "float64": 1e-10}.get(ours.dtype.name, 0)
        bound = tolerance * float(abs(ours).max())
        wrong = ours.size - int(xp.count_nonzero(abs(result - ours) <= bound))
        return bool(wrong <= (ours.size // 100 if self.ordered else 0))


def flat(count: int) -> Shapes:
    return lambda n: [(n,)] * count


def square(n: int) -> tuple[int, int]:
    return math.isqrt(n), math.isqrt(n)


def ours(name: str, **options: Any) -> Any:
    """A module that was built from workloads.c, as a library."""
    module = importlib.import_module(name)

    def bound(function: Any) -> Any:
        return (lambda *args: function(*args, **options)) if options else function

    ufuncs = {key: bound(value) for key, value in vars(module).items() if hasattr(value, "nin")}
    return SimpleNamespace(**ufuncs, total=bound(module.plus.reduce), uf=module.uf)


def plus(f: Any, a: Any, b: Any) -> Any:
    return f.plus(a, b)


AXPY = Row("`ax+y`", lambda f, x, y: f.axpy(2.0, x, y), flat(2))
BYTES = Row("`a+b`", plus, flat(2), "uint8")
GAUSSIAN = Row("Gaussian", lambda f, x: f.gaussian(x, 0.3, 1.7), flat(1))
BLACK_SCHOLES = Row(
    "Black-Scholes",
    lambda f, *arrays: f.black_scholes(*arrays, 0.02, 0.3),
    flat(3),
    ranges=((5, 30), (1, 100), (0.25, 10)),
)
HAVERSINE = Row(
    "Haversine", lambda f, *arrays: f.haversine(*arrays), flat(4), "float64", ((-1.5, 1.5), (-3, 3))
)
PIECEWISE = Row("Piecewise with `log`", lambda f, x: f.piecewise(x), flat(1), "float64", ((-1, 3),))
MANDELBROT = Row(
    "Mandelbrot",
    lambda f, re, im: f.mandelbrot(re, im),
    lambda n: [(math.isqrt(n),), (math.isqrt(n), 1)],
    ranges=((-2, 1), (-1.5, 1.5)),
    ordered=True,
)
LEGENDRE = Row(
    "Legendre of degree 20", lambda f, x: f.legendre(20, x), flat(1), "float64", ((-1, 1),), 1 << 22
)
STUDENT = Row("Student's t", lambda f, t: f.student(t, 7.5), flat(1), "float64", size=1 << 22)
MATRIX_AND_ROW = Row("Matrix + row", plus, lambda n: [square(n), square(n)[:1]])
SHORT_ROWS = Row("(n,3) + (3,)", plus, lambda n: [(n // 4, 3), (3,)])
TRANSPOSED = Row("`a + b.T`", lambda f, a, b: f.plus(a, b.T), lambda n: [square(n)] * 2)
SUM = Row("Sum", lambda f, x: f.total(x, 0), flat(1), ranges=((0, 1),))
COLUMN_SUMS = Row("Column sums", lambda f, x: f.total(x, 0), lambda n: [square(n)])
ROW_SUMS = Row("Row sums", lambda f, x: f.total(x, 1), lambda n: [square(n)])
MATMUL = Row("3x3 matmul", lambda f, a, b: f.product(a, b), lambda n: [(n // 16, 3, 3)] * 2)
SOFTMAX = Row("Softmax of 1,024", lambda f, x: f.softmax(x), lambda n: [(n // 1024, 1024)])


def double(row: Row) -> Row:
    return replace(row, dtype="float64")


def unscored(*rows: Row) -> list[Row]:
    return [replace(row, scored=False) for row in rows]


COMPUTE_BOUND_ON_CPU = [
    BLACK_SCHOLES,
    double(BLACK_SCHOLES),
    HAVERSINE,
    replace(double(MANDELBROT), size=1 << 20),
    LEGENDRE,
]
ON_CPU = [
    AXPY,
    GAUSSIAN,
    double(GAUSSIAN),
    PIECEWISE,
    *COMPUTE_BOUND_ON_CPU,
    double(SHORT_ROWS),
    double(TRANSPOSED),
    SUM,
    double(MATMUL),
    SOFTMAX,
    *unscored(STUDENT, BYTES, MATRIX_AND_ROW, COLUMN_SUMS, ROW_SUMS),
]
ON_GPU = [
    *(replace(row, size=1 << 28) for row in (AXPY, MATRIX_AND_ROW, SHORT_ROWS, TRANSPOSED)),
    replace(BYTES, size=1 << 30),
    *(replace(row, size=1 << 28) for row in (SUM, MATMUL, SOFTMAX)),
    *(replace(row, size=1 << 26) for row in (BLACK_SCHOLES, double(BLACK_SCHOLES), MANDELBROT)),
    *(replace(row, size=1 << 28) for row in unscored(GAUSSIAN, COLUMN_SUMS, ROW_SUMS)),
]
