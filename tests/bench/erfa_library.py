"""Every elementwise function of ERFA, on one thread, against a plain loop of calls to the library.

erfa_library.py write ERFA_H FOLDER PARTS [NAME...]  writes partN.c, for ufuncc, and plain.c
erfa_library.py time ERFA_H FOLDER PARTS [NAME...]   times what Make has built from them
"""

import ctypes
import random
import re
import sys
from array import array
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from race import Run, Times, figure, mean_ratio, print_head, print_row, race, ratio, time_batch

TOLERANCE = 1e-9  # of 1 + the size of a result
FEWEST, MOST = 128, 16384  # elements: a costly function gets fewer
CALL_SECONDS = 0.002

# The first call sets up the table of leap seconds.
WARM_UP = "UF_INIT() static void warm_up(void) { eraDat(2000, 1, 1, 0, &(double){0}); }\n"

# The first pattern that matches the whole of a parameter's name gives its range.
DATE = "date|date0|date1|dj|tai|tcb|tcg|tdb|tt|ut1|utc|ut|ep1|ep2"
RANGES = {
    f"({DATE})[1a]": (2400000.5, 2400000.5),
    f"({DATE})[2b]": (45000, 60000),
    "epb|epj|bepoch": (1900, 2100),
    "iy": (1975, 2020),
    "im": (1, 12),
    "id": (1, 28),
    "n": (1, 3),
    "fd|ut": (0, 1),
    "t": (-1, 1),
    "dut1": (-0.9, 0.9),
    "dt": (50, 70),
    "dta": (-37, -20),
    "dtr": (-0.002, 0.002),
    "pr|pd|pm[rd]1|d[rd](1950|2000|5|h)": (-1e-6, 1e-6),  # proper motions
    "px[15h]?|p1950|p2000": (0.01, 0.5),
    "rv[15h]?|v1950|v2000": (-50, 50),
    "r(c|i|a1|1950|2000|5|h)|d[lr]|az|a0?|[ab]l": (0, 6.28),
    "d(c|i|ec1?|1950|2000|5|h|b|d)|b0?|[ab]p|el|phi": (-1.5, 1.5),
    "ha|elong": (-3.14, 3.14),
    "[xy]p": (-2e-6, 2e-6),
    "x|y|psi": (-0.005, 0.005),
    "gamb|dpsi": (-1e-4, 1e-4),
    "phib|epsa?": (0.408, 0.41),
    "xi|eta": (-0.05, 0.05),
    "hm|u|v": (0, 4000),
    "phpa": (600, 1050),
    "tc": (-20, 35),
    "wl": (0.4, 2.2),
}
HUMIDITY = (0, 1)  # "rh" where there is a "phpa"; elsewhere it is a right ascension


@dataclass(frozen=True)
class Operand:
    type: str
    name: str


@dataclass(frozen=True)
class Function:
    name: str
    prototype: str
    inputs: list[Operand]
    outputs: list[Operand]
    pointers: list[str]
    statement: str  # the body of the plain loop


def read_function(result: str, name: str, parameters: list[re.Match[str]]) -> Function:
    inputs = [Operand(p[1], p[3]) for p in parameters if not p[2]]
    pointers = [Operand(p[1], p[3]) for p in parameters if p[2]]
    returned = [] if result == "void" else [Operand(result, "out")]
    arguments = ", ".join(f"{'&' if p[2] else ''}{p[3]}[i]" for p in parameters)
    return Function(
        name,
        f"{result} {name}({', '.join(p[0] for p in parameters)});",
        inputs,
        returned + pointers,
        [pointer.name for pointer in pointers],
        f"{'out[i] = ' if returned else ''}{name}({arguments});",
    )


def elementwise_functions(header: Path) -> list[Function]:
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S)
    functions = []
    for result, name, listed in re.findall(r"\b(void|int|double)\s+(era\w+)\s*\(([^)]*)\);", text):
        matches = [re.fullmatch(r"(int|double) (\*?)(\w+)", p.strip()) for p in listed.split(",")]
        parameters = [match for match in matches if match]
        if len(parameters) == len(matches) and any(not p[2] for p in parameters):
            functions.append(read_function(result, name, parameters))
    return functions


def declaration(function: Function) -> str:
    out = f"out = ({', '.join(function.pointers)})" if function.pointers else ""
    return f"UF_VECTORIZE({out})\n{function.prototype}\n"


def plain_loop(function: Function) -> str:
    operands = enumerate(function.inputs + function.outputs)
    return (
        f"void plain_{function.name}(int count, void *operands[])\n{{\n"
        + "".join(f"    {o.type} *{o.name} = operands[{k}];\n" for k, o in operands)
        + f"    for (int i = 0; i < count; i++)\n        {function.statement}\n}}\n"
    )


def share(functions: list[Function], part: int, parts: int) -> list[Function]:
    """Neighbours in the header call the same helpers, so they stay together."""
    return functions[len(functions) * part // parts : len(functions) * (part + 1) // parts]


def write(functions: list[Function], folder: Path, parts: int) -> None:
    head = '#include "erfa.h"\n#include <ufunc.h>\n'
    for part in range(parts):
        declarations = map(declaration, share(functions, part, parts))
        (folder / f"part{part + 1}.c").write_text("\n".join([head, WARM_UP, *declarations]))
    (folder / "plain.c").write_text("\n".join([head, *map(plain_loop, functions)]))


def range_of(function: Function, name: str) -> tuple[float, float]:
    if name == "rh" and Operand("double", "phpa") in function.inputs:
        return HUMIDITY
    for pattern, bounds in RANGES.items():
        if re.fullmatch(pattern, name):
            return bounds
    sys.exit(f"{function.name}: there is no range for '{name}'")


def draw(function: Function, operand: Operand, source: random.Random) -> "array[Any]":
    low, high = range_of(function, operand.name)
    if operand.type == "int":
        return array("i", source.choices(range(int(low), int(high) + 1), k=MOST))
    return array("d", [source.uniform(low, high) for _ in range(MOST)])


def zeros(operands: list[Operand]) -> "list[array[Any]]":
    return [array(operand.type[0], [0]) * MOST for operand in operands]


def addresses(arrays: "list[array[Any]]") -> "ctypes.Array[ctypes.c_void_p]":
    return (ctypes.c_void_p * len(arrays))(*(each.buffer_info()[0] for each in arrays))


def time_function(function: Function, ours: ctypes.CDLL, plain: ctypes.CDLL) -> Times:
    """Seconds for an element."""
    source = random.Random(1)
    inputs = [draw(function, operand, source) for operand in function.inputs]
    got, wanted = zeros(function.outputs), zeros(function.outputs)
    our_operands, plain_operands = addresses(inputs + got), addresses(inputs + wanted)
    ufunc, loop = ours[f"{function.name}_ufunc_info"], plain[f"plain_{function.name}"]
    count = FEWEST
    runs: dict[str, Run] = {
        "ours": lambda: plain.call_ours(ufunc, count, our_operands),
        "plain": lambda: loop(count, plain_operands),
    }

    while time_batch(runs["plain"], 1, id) < CALL_SECONDS and count < MOST:
        count *= 2
    runs["ours"]()
    for operand, xs, ys in zip(function.outputs, got, wanted, strict=True):
        for x, y in zip(xs, ys, strict=True):
            if x != y and not abs(x - y) <= TOLERANCE * (1 + abs(y)):
                sys.exit(f"{function.name}: {operand.name} is {x}, and the library's is {y}")
    return {name: time / count for name, time in race(runs, batch=0.002, rounds=5).items()}


def verdict(function: Function, explained: str) -> str:
    """The first words of what --explain says."""
    said = re.search(rf"^{function.name}\(.*?cpu: ([^:;,\n]*)", explained, flags=re.S | re.M)
    if not said:
        sys.exit(f"{function.name}: --explain does not mention it")
    return said[1]


def time_all(functions: list[Function], folder: Path, parts: int) -> None:
    plain = ctypes.CDLL(str(folder / "plain.so"))
    rows: list[Times] = []
    vectorised = 0
    print_head(
        "ERFA: our time for an element, and the plain loop's over ours",
        ["Function", "Ours, ns", "Plain", "`--explain` says"],
    )
    for part in range(parts):
        ours = ctypes.CDLL(str(folder / f"libpart{part + 1}.so"))
        explained = (folder / f"part{part + 1}.txt").read_text()
        for function in share(functions, part, parts):
            rows.append(times := time_function(function, ours, plain))
            said = verdict(function, explained)
            vectorised += said.startswith("vectorised")
            print_row(function.name, figure(times["ours"] * 1e9), ratio(times, "plain"), said)
    mean, least = mean_ratio(rows, "plain"), min(row["plain"] / row["ours"] for row in rows)
    print_row("Geometric mean", "", f"{mean:.2f}", f"{vectorised} of {len(rows)} vectorised")
    print_row("Minimum", "", f"{least:.2f}", "")


def main(action: str, header: str, folder: str, parts: str, *names: str) -> None:
    functions = elementwise_functions(Path(header))
    if unknown := set(names) - {function.name for function in functions}:
        sys.exit(f"not among ERFA's elementwise functions: {', '.join(sorted(unknown))}")
    functions = [function for function in functions if not names or function.name in names]
    if action == "write":
        write(functions, Path(folder), int(parts))
    else:
        time_all(functions, Path(folder).resolve(), int(parts))


if __name__ == "__main__":
    main(*sys.argv[1:])
