"""The same kinds of work on other shapes and dtypes, against the speed of a copy on the GPU."""

import importlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from by_arrays import Eager
from race import device_copy, print_head, print_row, race

cp: Any = importlib.import_module("cupy")
precise: Any = importlib.import_module("precise")
formulas = Eager(cp, None)

BYTES = 1 << 29  # in the largest array
Case = tuple[str, Callable[..., Any], Callable[..., Any], list[Any]]  # name, ours, CuPy's, operands


def data(dtype: str, *shape: int, widest: int = 0) -> Any:
    """Zeros and ones, whose sums are exact. A length of -1 fills the array up."""
    known = abs(int(cp.asarray(shape).prod()))
    rest = BYTES // (widest or cp.dtype(dtype).itemsize) // known
    lengths = [rest if length < 0 else length for length in shape]
    return cp.random.default_rng(known).integers(0, 2, lengths, "uint8").astype(dtype)


def sums() -> Iterator[Case]:
    def case(name: str, *operands: Any) -> Case:
        return name, precise.plus, cp.add, list(operands)

    yield case("float16", data("f2", -1), data("f2", -1))
    yield case("(n,1) + (n,)", data("f4", 11584, 1), data("f4", 11584))
    yield case("(n,1001) + (1001,)", data("f4", -1, 1001), data("f4", 1001))
    yield case("(n,3) + (n,1)", data("f4", 1 << 25, 3), data("f4", 1 << 25, 1))
    yield case("uint8 (n,3) + (3,)", data("u1", -1, 3), data("u1", 3))
    for dtype, name, side in [
        ("u1", "uint8", 23040),
        ("f2", "float16", 16384),
        ("f8", "float64", 8192),
    ]:
        yield case(f"{name} `a + b.T`", data(dtype, side, side), data(dtype, side, side).T)
    yield case("`a + b.T` of odd size", data("f4", 11001, 11001), data("f4", 11001, 11001).T)


def casts() -> Iterator[Case]:
    for a, b, widest in [
        ("uint8", "float32", 4),
        ("float16", "float32", 4),
        ("float32", "float64", 8),
        ("int32", "float32", 8),
    ]:
        operands = [data(dtype, -1, widest=widest) for dtype in (a, b)]
        yield f"{a} + {b}", precise.plus, cp.add, operands


def masked() -> Iterator[Case]:
    """A GPU reads what it writes only a part of, which the copy is not charged for."""

    def ours(out: Any, a: Any, b: Any, mask: Any) -> Any:
        return precise.plus(a, b, out=out, where=mask)

    for dtype in ("uint8", "float16", "float32"):
        a, b = data(dtype, -1), data(dtype, -1)
        mask = data("bool", -1, widest=a.itemsize)
        yield dtype, partial(ours, cp.zeros_like(a)), lambda a, b, m: (a + b) * m, [a, b, mask]


def outputs() -> Iterator[Case]:
    def case(name: str, a: Any, b: Any, out: Any, **options: Any) -> Case:
        ours = partial(precise.plus, out=out, casting="unsafe", **options)
        return name, ours, lambda a, b: (a + b).astype(out.dtype), [a, b]

    for dtype in ("uint8", "float16", "float32"):
        a, b, out = (data(dtype, -1)[1:] for _ in range(3))
        yield case(f"{dtype} to `out[1:]`", a, b, out)
    a, b = data("f4", -1), data("f4", -1)
    yield case("float32 to a float16 `out`", a, b, data("f2", -1, widest=4))
    yield case("float32 as float16", a, b, data("f2", -1, widest=4), dtype="f2")


def stencils() -> Iterator[Case]:
    def over_views(function: Callable[..., Any], u: Any) -> Any:
        return function(u[1:-1, 1:-1], u[:-2, 1:-1], u[2:, 1:-1], u[1:-1, :-2], u[1:-1, 2:])

    ours = partial(over_views, precise.laplacian)
    reference = partial(over_views, lambda c, n, s, w, e: n + s + w + e - 4 * c)
    for n in (4096, 11586):
        yield f"{n:,} square", ours, reference, [data("f4", n, n)]
    a, b = data("f4", -1), data("f4", -1)
    yield "`a[1:] + b[1:]`", precise.plus, cp.add, [a[1:], b[1:]]
    yield "`a[1:] + b[:-1]`", precise.plus, cp.add, [a[1:], b[:-1]]


def activations() -> Iterator[Case]:
    """CuPy has no bfloat16, so that goes through PyTorch."""
    torch: Any = importlib.import_module("torch")

    def in_bfloat16(function: Callable[..., Any], bits: Any) -> Any:
        result = function(torch.from_dlpack(bits).view(torch.bfloat16))
        return cp.from_dlpack(result.view(torch.int16))

    for dtype in ("float16", "float32"):
        yield dtype, precise.silu, lambda x: x / (1 + cp.exp(-x)), [data(dtype, -1)]
    ours, reference = (partial(in_bfloat16, f) for f in (precise.silu, torch.nn.functional.silu))
    yield "bfloat16", ours, reference, [data("i2", -1) * 0x3F80]


def fused_sums() -> Iterator[Case]:
    def case(name: str, a: Any, b: Any, axis: int | None) -> Case:
        ours = partial(precise.plus.map_reduce, precise.squared_gap, axis=axis)
        return name, ours, lambda a, b: ((a - b) ** 2).sum(axis), [a, b]

    yield case("all", data("f4", -1), 1 - data("f4", -1), None)
    yield case("all, in float64", data("f8", -1), 1 - data("f8", -1), None)
    for n in (3, 20, 100, 4096):
        yield case(f"rows of {n:,}", data("f4", -1, n), 1 - data("f4", -1, n), 1)
    for n in (3, 1000):
        yield case(f"columns, in rows of {n:,}", data("f4", -1, n), 1 - data("f4", -1, n), 0)
    yield case("rows of 1,000 against one", data("f4", -1, 1000), data("f4", 1000), 1)


def row_sums() -> Iterator[Case]:
    for n in (3, 8, 20, 100, 500, 3000):
        yield (
            str(n),
            partial(precise.plus.reduce, axis=1),
            partial(cp.sum, axis=1),
            [data("f4", -1, n)],
        )


def column_sums() -> Iterator[Case]:
    for n in (3, 100, 1 << 24):
        yield f"{n:,}", precise.plus.reduce, partial(cp.sum, axis=0), [data("f4", -1, n)]


def image_sums() -> Iterator[Case]:
    for axis in [1, (2, 3), (0, 2, 3)]:
        ours = partial(precise.plus.reduce, axis=axis)
        yield str(axis), ours, partial(cp.sum, axis=axis), [data("f4", -1, 32, 56, 56)]


def narrow_sums() -> Iterator[Case]:
    for dtype, into in [
        ("uint8", "uint8"),
        ("float16", "float16"),
        ("float16", "float32"),
        ("float32", "float64"),
    ]:
        options = {"axis": 1, "dtype": into}
        yield (
            dtype if into == dtype else f"{dtype} as {into}",
            partial(precise.plus.reduce, **options),
            partial(cp.sum, **options),
            [data(dtype, -1, 1 << 14)],
        )


def running_sums() -> Iterator[Case]:
    for n in (8, 100, 1001, 4096, 10000, 1 << 27):
        ours = partial(precise.plus.accumulate, axis=1)
        yield f"{n:,}", ours, partial(cp.cumsum, axis=1), [data("f4", -1, n)]
    yield "all, in float64", precise.plus.accumulate, cp.cumsum, [data("f8", -1)]


def softmaxes() -> Iterator[Case]:
    for n in (10, 32, 64, 100, 256, 512, 1001, 1024, 4096, 8192, 16384, 65536):
        yield f"{n:,}", precise.softmax, formulas.softmax, [data("f4", -1, n)]
    yield "1,024 in float16", precise.softmax, formulas.softmax, [data("f2", -1, 1024)]


def dots() -> Iterator[Case]:
    for n in (3, 16, 100, 1024, 8192, 65536):
        yield f"{n:,}", precise.dot, formulas.dot, [data("f4", -1, n), data("f4", -1, n)]


def products() -> Iterator[Case]:
    for n in (2, 4, 5, 8, 16):
        yield f"{n}x{n}", precise.product, cp.matmul, [data("f4", -1, n, n), data("f4", -1, n, n)]


FAMILIES = {
    "`a+b`": sums,
    "Casts": casts,
    "`a+b` with `where`": masked,
    "`a+b` into": outputs,
    "Stencils over shifted views": stencils,
    "SiLU in": activations,
    "Fused sums of squared errors": fused_sums,
    "Sums of rows of": row_sums,
    "Column sums, in rows of": column_sums,
    "Sums of (n,32,56,56) over": image_sums,
    "Sums of long rows of": narrow_sums,
    "`accumulate` along rows of": running_sums,
    "Softmax of": softmaxes,
    "Marked dot product of": dots,
    "Matmul": products,
}


def share_of_copy(case: Case) -> float:
    name, ours, reference, operands = case
    result, expected = ours(*operands), reference(*operands)
    if result.dtype != expected.dtype or not cp.allclose(result, expected, 4e-3):
        raise SystemExit(f"{name}: CuPy gives other results than ours")
    times = race(
        {
            "ours": partial(ours, *operands),
            "copy": device_copy(cp, [*operands, result]),
        },
        lambda _: cp.cuda.Device().synchronize(),
        batch=0.005,
        rounds=5,
    )
    return times["copy"] / times["ours"]


def share_of_index_add(count: int, *shape: int) -> float:
    """PyTorch makes its updates in any order."""
    torch: Any = importlib.import_module("torch")
    indices = torch.randint(shape[0], (count,), device="cuda")
    values = torch.randint(2, (count, *shape[1:]), device="cuda").float()
    ours, theirs = (torch.zeros(shape, device="cuda") for _ in range(2))
    runs: dict[str, Callable[[], Any]] = {
        "ours": partial(precise.plus.at, ours, indices, values),
        "theirs": partial(theirs.index_add_, 0, indices, values),
    }
    for run in runs.values():
        run()
    if not torch.equal(ours, theirs):
        raise SystemExit(f"at, {count} into {shape}: PyTorch gives other results than ours")
    times = race(runs, lambda _: cp.cuda.Device().synchronize(), batch=0.005, rounds=5)
    return times["theirs"] / times["ours"]


UPDATES = {
    "2M into 1,000": (1 << 21, 1000),
    "16M into 1,000": (1 << 24, 1000),
    "2M into 10": (1 << 21, 10),
    "16M into 16M": (1 << 24, 1 << 24),
    "2M rows of 3 into 100,000": (1 << 21, 100000, 3),
    "256K rows of 128 into 1,000": (1 << 18, 1000, 128),
}

if __name__ == "__main__":
    print_head("Other shapes, in float32 unless it says so.", ["Workload", "Of a copy's speed"])
    for title, cases in FAMILIES.items():
        print_row(title, "; ".join(f"{case[0]}: {share_of_copy(case):.0%}" for case in cases()))
    shares = (f"{name}: {share_of_index_add(*sizes):.0%}" for name, sizes in UPDATES.items())
    print_row("`at`, of the speed of `index_add_`", "; ".join(shares))
