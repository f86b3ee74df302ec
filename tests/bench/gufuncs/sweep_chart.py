"""A chart of speed against core size: a curve to a function, with both axes logarithmic."""

import math
from pathlib import Path

from chart import COLOURS, RIGHT, WIDTH, dot, line, save, text

Speeds = dict[int, float]  # by core size, in rising order

LEFT, TOP, BOTTOM = 70, 72, 380
HUES = [0, 2, 3]  # the colours that are easiest to tell apart


def draw_speeds(path: Path, title: str, curves: dict[str, Speeds]) -> None:
    points = [point for speeds in curves.values() for point in speeds.items()]
    last = math.ceil(math.log2(max(size for size, _ in points)))
    low = math.floor(math.log2(min(speed for _, speed in points)))
    high = math.floor(math.log2(max(speed for _, speed in points))) + 1

    def across(size: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(size) - 1) / (last - 1)

    def up(speed: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (math.log2(speed) - low) / (high - low))

    parts = [text(WIDTH / 2, 24, title), text(WIDTH / 2, BOTTOM + 40, "Core size")]
    for power in range(2, last + 1, 2):
        x, label = across(2**power), f"{2 ** (power % 10)}{['', 'K', 'M'][power // 10]}"
        parts += [line(x, TOP, x, BOTTOM, "#eee"), text(x, BOTTOM + 18, label)]
    for tick in (2.0**power for power in range(low, high + 1)):
        y = up(tick)
        parts += [line(LEFT, y, RIGHT, y, "#ddd"), text(LEFT - 12, y + 4, f"{tick:g}", "end")]
    for k, (name, speeds) in enumerate(curves.items()):
        parts += [dot(220 + 135 * k, 48, HUES[k]), text(230 + 135 * k, 52, name, "start")]
        corners = " ".join(f"{across(size):.0f},{up(speed)}" for size, speed in speeds.items())
        colour = COLOURS[HUES[k]]
        parts.append(f'<polyline points="{corners}" fill="none" stroke="{colour}"/>')
        parts += [dot(across(size), up(speed), HUES[k]) for size, speed in speeds.items()]
    save(path, BOTTOM + 52, parts)
