"""A chart of the peers' times as multiples of ours: a line to a workload, a dot to a peer."""

import math
from html import escape
from pathlib import Path

from race import Times

WIDTH, LEFT, RIGHT, TOP, LINE = 760, 220, 730, 84, 22
COLOURS = ["#0072b2", "#56b4e9", "#009e73", "#d55e00"]


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return (
        f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(words.replace("`", ""))}</text>'
    )


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.0f} {y1}L{x2:.0f} {y2}" stroke="{colour}"/>'


def dot(x: float, y: float, peer: int) -> str:
    return f'<circle cx="{x:.0f}" cy="{y}" r="5" fill="{COLOURS[peer]}" opacity=".85"/>'


def save(path: Path, height: int, parts: list[str]) -> None:
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="#fff"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )
    print(f"\nThe chart is {path.resolve()}")


def draw(
    path: Path, title: str, rows: dict[str, Times], peers: list[str], left: int = LEFT
) -> None:
    """The names end at `left`."""
    ratios = [times[p] / times["ours"] for times in rows.values() for p in peers if p in times]
    if not ratios:
        return
    low, high = math.floor(math.log2(min(*ratios, 0.9))), math.ceil(math.log2(max(*ratios, 2)))
    bottom = TOP + LINE * len(rows)

    def across(value: float) -> float:
        return left + (RIGHT - left) * (math.log2(value) - low) / (high - low)

    parts = [text(WIDTH / 2, 24, f"{title}: each peer's time as a multiple of ours")]
    for k, peer in enumerate(peers):
        parts += [dot(LEFT + 135 * k, 48, k), text(LEFT + 135 * k + 10, 52, peer, "start")]
    for tick in (2.0**power for power in range(low, high + 1) if high - low < 10 or power % 2 == 0):
        parts.append(
            line(across(tick), TOP - 14, across(tick), bottom, "#ddd" if tick != 1 else "#000")
        )
        parts.append(text(across(tick), bottom + 16, f"{tick:g}x"))
    for i, (name, times) in enumerate(rows.items()):
        y = TOP + LINE * i
        parts += [text(left - 12, y + 4, name, "end"), line(left, y, RIGHT, y, "#eee")]
        parts += [
            dot(across(times[p] / times["ours"]), y, k) for k, p in enumerate(peers) if p in times
        ]
    save(path, bottom + 28, parts)
