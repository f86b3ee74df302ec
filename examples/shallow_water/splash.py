"""Usage: splash.py PICTURE.png

Lets a mound of water fall in a walled basin. NumPy owns all the memory: the ufuncs read and write
views of its arrays, on any target, and NumPy itself looks after the walls between their calls.
"""

import struct
import sys
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
import water
from numpy.typing import NDArray

Array = NDArray[np.float64]

ROWS, COLUMNS = 160, 120
DT = 0.3  # a cell's side is 1, and a wave's speed is about 1
FRAMES, STEPS_PER_FRAME = 4, 70


def initial_state() -> Array:
    """Depth, eastward momentum and southward momentum, with a border of ghost cells."""
    y, x = np.ogrid[: ROWS + 2, : COLUMNS + 2]
    state = np.zeros((3, ROWS + 2, COLUMNS + 2))
    state[0] = 1 + 0.5 * np.exp(-((x - 40) ** 2 + (y - 60) ** 2) / 60)
    return state


def reflect(state: Array) -> None:
    """Makes each ghost cell the mirror image of its neighbour, so that no water passes a wall."""
    state[:, :, [0, -1]] = state[:, :, [1, -2]]
    state[1][:, [0, -1]] *= -1
    state[:, [0, -1], :] = state[:, [1, -2], :]
    state[2][[0, -1], :] *= -1


def step_with_ufuncs(state: Array, target: Literal["parallel", "cuda", "cudasim"]) -> None:
    east, south = np.empty((3, ROWS, COLUMNS + 1)), np.empty((3, ROWS + 1, COLUMNS))

    # Neighbours are shifted views. One function serves both directions, with its momenta swapped.
    h, p, q = state[:, 1:-1, :]
    left, right = (h[:, :-1], p[:, :-1], q[:, :-1]), (h[:, 1:], p[:, 1:], q[:, 1:])
    water.flux(*left, *right, out=(east[0], east[1], east[2]), target=target)
    h, q, p = state[:, :, 1:-1]
    above, below = (h[:-1], p[:-1], q[:-1]), (h[1:], p[1:], q[1:])
    water.flux(*above, *below, out=(south[0], south[2], south[1]), target=target)

    # One call updates all three quantities, in place.
    faces = east[:, :, :-1], east[:, :, 1:], south[:, :-1], south[:, 1:]
    water.advance(state[:, 1:-1, 1:-1], *faces, DT, target=target)


def step_with_numpy(state: Array) -> None:
    """The same scheme, for comparison."""
    change = np.zeros((3, ROWS, COLUMNS))
    for momentum, turn in (1, (0, 1, 2)), (2, (0, 2, 1)):
        cells = state.transpose(turn)[:, 1:-1]  # the flow is along the last axis
        velocity = cells[momentum] / cells[0]
        carried = cells * velocity
        carried[momentum] += cells[0] ** 2 / 2
        speed = abs(velocity) + np.sqrt(cells[0])
        damping = np.maximum(speed[:, :-1], speed[:, 1:]) * np.diff(cells)
        change -= np.diff(carried[..., :-1] + carried[..., 1:] - damping).transpose(turn) / 2
    state[:, 1:-1, 1:-1] += DT * change


def simulate(step: Callable[[Array], None]) -> Array:
    """The depth in each frame."""
    state = initial_state()
    frames = [state[0, 1:-1, 1:-1].copy()]
    for _ in range(FRAMES - 1):
        for _ in range(STEPS_PER_FRAME):
            reflect(state)
            step(state)
        frames.append(state[0, 1:-1, 1:-1].copy())
    return np.array(frames)


def save(path: str, frames: Array) -> None:
    """Writes the frames side by side as a PNG, with crests light and troughs dark."""
    height = np.hstack(list(np.pad(frames, ((0, 0), (1, 1), (1, 1)), constant_values=2))) - 1
    light = (1 + np.tanh(25 * height.repeat(2, 0).repeat(2, 1))) / 2
    pixels = (255 * light[..., None] ** [2.5, 1.2, 0.5]).astype(np.uint8)
    header = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    png = b"\x89PNG\r\n\x1a\n"
    for chunk in b"IHDR" + header, b"IDAT" + rows, b"IEND":
        png += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    Path(path).write_bytes(png)
    print(f"Wrote {path}")


def main(path: str) -> None:
    expected = simulate(step_with_numpy)
    for target in "parallel", "cuda" if "cuda" in water.uf.targets() else "cudasim":
        frames = simulate(partial(step_with_ufuncs, target=target))
        mass = frames.sum(axis=(1, 2))
        drift, error = abs(mass / mass[0] - 1).max(), abs(frames - expected).max()
        print(f"{target:9} mass changes by {drift:.1e}; depths are {error:.1e} from NumPy's")
        if not drift < 1e-13:
            sys.exit("WRONG: mass is not conserved")
        if not error < 1e-12:
            sys.exit("WRONG: that is not what NumPy gives")
    save(path, frames)


if __name__ == "__main__":
    main(sys.argv[1])
