"""Prints runtime/include/ufunc/support/math/coefficients.h, before clang-format. Needs mpmath.

Each table is a minimax fit, found by the Remez exchange on a grid, with a weight that turns its
error into the relative error of the function that uses it. The error reached goes to stderr.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mpmath import mp  # type: ignore

Real = Any
Function = Callable[[Real], Real]

mp.prec = 200
GRID = 600
PRECISIONS = {"float": 24, "double": 53}


@dataclass
class Fit:
    name: str
    comment: str
    target: Function
    weight: Function
    start: Real
    end: Real
    terms: int
    denominator_terms: int = 0  # after its leading 1


def horner(coefficients: list[Real], x: Real) -> Real:
    return mp.polyval(coefficients[::-1], x) if coefficients else 0


def alternating_peaks(errors: list[Real], count: int) -> list[int]:
    peaks = [0]
    for i, error in enumerate(errors):
        if (error > 0) != (errors[peaks[-1]] > 0):
            peaks.append(i)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = i
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def remez(fit: Fit, known: list[Real]) -> tuple[list[Real], list[Real], Real]:
    """The numerator, which starts with `known`, the denominator, and the greatest error."""
    nodes = [(1 - mp.cospi((i + 0.5) / GRID)) / 2 for i in range(GRID)]
    xs = [fit.start + (fit.end - fit.start) * node for node in nodes]
    targets, weights = [fit.target(x) for x in xs], [abs(fit.weight(x)) for x in xs]
    free = fit.terms - len(known)
    count = free + fit.denominator_terms + 1
    peaks = [(2 * k + 1) * GRID // (2 * count) for k in range(count)]
    below = [mp.mpf(1)]
    for _ in range(14):
        rows = [
            [xs[i] ** k for k in range(len(known), fit.terms)]
            + [-targets[i] * xs[i] ** (k + 1) for k in range(fit.denominator_terms)]
            + [(-1) ** j * horner(below, xs[i]) / weights[i]]
            for j, i in enumerate(peaks)
        ]
        *solved, level = mp.lu_solve(rows, [targets[i] - horner(known, xs[i]) for i in peaks])
        above, below = known + solved[:free], [mp.mpf(1), *solved[free:]]
        errors = [
            (horner(above, x) / horner(below, x) - target) * weight
            for x, target, weight in zip(xs, targets, weights, strict=True)
        ]
        worst = max(map(abs, errors))
        if worst < 1.02 * abs(level):
            break
        found = alternating_peaks(errors, count)
        peaks = found if len(found) == count else peaks
    return above, below, worst


def rounded(x: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +x


def print_table(name: str, kind: str, values: list[Real]) -> None:
    suffix = "f" if kind == "float" else ""
    digits = [float(rounded(value, PRECISIONS[kind])).hex().split("p") for value in values]
    items = ", ".join(f"{m.rstrip('0').rstrip('.')}p{e}{suffix}" for m, e in digits)
    storage = "UF_TABLE const" if kind == "float" else "UF_TERMS"
    print(f"{storage} {kind} uf_{name}{suffix}[] = {{{items}}};")


def print_fit(fit: Fit, kind: str) -> None:
    """The first terms are rounded one by one, and the rest fitted again to make up for it."""
    known: list[Real] = []
    above, below, worst = remez(fit, known)
    while not fit.denominator_terms and len(known) < min(3, fit.terms - 1):
        known.append(rounded(above[len(known)], PRECISIONS[kind]))
        above, below, worst = remez(fit, known)
    print(f"{fit.name} {kind}: {float(worst * 2 ** PRECISIONS[kind]):.2f} ULP", file=sys.stderr)
    print_table(f"{fit.name}_terms", kind, above)
    if fit.denominator_terms:
        print_table(f"{fit.name}_divisor_terms", kind, below)


def odd(name: str, f: Function, end: Real, terms: int) -> Fit:
    return Fit(
        name,
        f"{name}(x) = x + x^3 P(x^2), for |x| <= {mp.nstr(end, 3)}",
        lambda z: (f(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / f(mp.sqrt(z)),
        0,
        end**2,
        terms,
    )


def erfcx(x: Real) -> Real:
    return mp.erfc(x) * mp.exp(x * x)


def lifted_sin(x: Real) -> Real:
    """Half a unit high at the peak, so that in double it does not round to less than 1 there."""
    return mp.sin(x) + (2 * x / mp.pi) ** 17 / 2**54


def fits(single: bool) -> list[Fit]:
    half_ln2, root2 = mp.ln2 / 2 * 1.001, mp.sqrt(2)
    exp = Fit(
        "exp",
        "e^x - 1 = x + x^2 P(x), for |x| <= ln(2) / 2",
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x**2 / mp.expm1(x),
        -half_ln2,
        half_ln2,
        5 if single else 10,
    )
    log = Fit(
        "log",
        "log(1 + x) = x + x^2 P(x), for 1 + x within a factor of sqrt(2) from 1",
        lambda x: (mp.log1p(x) - x) / x**2,
        lambda x: x**2 / mp.log1p(x),
        1 / root2 - 1,
        root2 - 1,
        8,
    )
    atanh = Fit(
        "log",
        "2 atanh(x) = 2 x + x^3 P(x^2), for |x| <= 3 - 2 sqrt(2)",
        lambda z: 2 * (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z / 2,
        0,
        (3 - 2 * root2) ** 2,
        7,
    )
    erfc = Fit(
        "erfc",
        "erfc(x) = e^(-x^2) / (1 + x (1.75 - P(x) / Q(x))), from 0 until it underflows",
        lambda x: 1.75 - (1 / erfcx(x) - 1) / x,
        lambda x: x * erfcx(x),
        0,
        10.1 if single else 27.3,
        5 if single else 11,
        4 if single else 10,
    )
    erf = Fit(
        "erf",
        "erf(x) = 1 - e^-(x + x P(x) / Q(x)), from 0 until it rounds to 1",
        lambda x: -mp.log(mp.erfc(x)) / x - 1,
        lambda x: x * mp.erfc(x) / mp.erf(x),
        0,
        4 if single else 6,
        4 if single else 9,
        3 if single else 7,
    )
    cbrt = Fit(
        "cbrt",
        "cbrt(x) to three digits, for x within a factor of sqrt(8) from 1",
        mp.cbrt,
        lambda x: 1 / mp.cbrt(x),
        1 / root2**3,
        root2**3,
        6,
    )
    return [
        exp,
        log if single else atanh,
        erfc,
        erf,
        cbrt,
        odd("sin", mp.sin if single else lifted_sin, mp.pi / 2 + 0.004, 4 if single else 8),
        odd("tan", mp.tan, mp.pi / 4 + 0.002, 6 if single else 14),
        odd("asin", mp.asin, mp.mpf(0.5), 5 if single else 12),
        odd("atan", mp.atan, mp.mpf(1), 8 if single else 20),
    ]


def main() -> None:
    print("/* Minimax fits, lowest power first. Made by tests/language/math/coefficients.py. */")
    print("#ifndef UFUNC_SUPPORT_MATH_COEFFICIENTS_H\n#define UFUNC_SUPPORT_MATH_COEFFICIENTS_H")
    print('\n#include "../base.h"')
    for single, double in zip(fits(True), fits(False), strict=True):
        print(f"\n/* {single.comment} */")
        print_fit(single, "float")
        if double.comment != single.comment:
            print(f"\n/* {double.comment} */")
        print_fit(double, "double")
    print("\n#endif")


if __name__ == "__main__":
    main()
