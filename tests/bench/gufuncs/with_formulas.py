"""The workloads as whole-array formulas, for any library that is like NumPy."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Formulas:
    xp: Any

    def jacobi(self, u: Any) -> Any:
        return (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4

    def dot(self, a: Any, b: Any) -> Any:
        return a @ b

    def squares(self, a: Any, b: Any) -> Any:
        """A coordinate at a time, which keeps the long axis innermost."""
        return sum((p[:, None] - q) ** 2 for p, q in zip(a.T, b.T.copy(), strict=True))

    def all_pairs(self, a: Any, b: Any) -> Any:
        return self.xp.sqrt(self.squares(a, b))

    def search(self, table: Any, x: Any) -> Any:
        return self.xp.searchsorted(table, x).astype("int64", copy=False)

    def polynomial(self, coefficients: Any, x: Any) -> Any:
        total = coefficients[0] * x + coefficients[1]
        for coefficient in coefficients[2:]:
            total *= x
            total += coefficient
        return total

    def tridiagonal(self, below: Any, diagonal: Any, above: Any, b: Any) -> Any:
        below, diagonal, above, b = (array.T.copy() for array in (below, diagonal, above, b))
        ratio, x = [above[0] / diagonal[0]], [b[0] / diagonal[0]]
        for i in range(1, len(b)):
            pivot = diagonal[i] - below[i] * ratio[-1]
            ratio.append(above[i] / pivot)
            x.append((b[i] - below[i] * x[-1]) / pivot)
        for i in reversed(range(len(b) - 1)):
            x[i] -= ratio[i] * x[i + 1]
        return self.xp.stack(x).T

    def solve(self, a: Any, b: Any) -> Any:
        """All the systems are eliminated together."""
        work, x = list(a.transpose(1, 2, 0).copy()), list(b.T.copy())
        for k in range(len(x)):
            for i in range(k + 1, len(x)):
                factor = work[i][k] / work[k][k]
                work[i] -= factor * work[k]
                x[i] -= factor * x[k]
        for i in reversed(range(len(x))):
            for j in range(i + 1, len(x)):
                x[i] -= work[i][j] * x[j]
            x[i] /= work[i][i]
        return self.xp.stack(x, 1)

    def quaternion(self, v: Any) -> Any:
        xp, (x, y, z) = self.xp, v.T
        angle = xp.sqrt(x * x + y * y + z * z)
        scale = xp.sin(angle / 2) / xp.where(angle > 0, angle, 1)
        return xp.stack([scale * x, scale * y, scale * z, xp.cos(angle / 2)], 1)

    def change_of_columns(self, x: Any) -> Any:
        return x[-1] - x[0]

    def total_error(self, a: Any, b: Any) -> Any:
        return ((a - b) ** 2).sum()

    def row_losses(self, scores: Any, labels: Any) -> Any:
        return (self.xp.log1p(self.xp.exp(scores)) - labels * scores).sum(1)

    def shifted_laplacian(self, u: Any) -> Any:
        return u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]

    def running_sum(self, x: Any) -> Any:
        return self.xp.cumsum(x)

    def rms_norm(self, x: Any, gain: Any) -> Any:
        return x * (1 / self.xp.sqrt((x * x).mean(1, keepdims=True) + 1e-6)) * gain

    def potential(self, points: Any, bodies: Any, mass: Any) -> Any:
        return (mass / self.xp.sqrt(self.squares(points, bodies) + 0.01)).sum(1)

    def heat(self, u: Any) -> Any:
        a, b, c = slice(None, -2), slice(1, -1), slice(2, None)
        around = u[a, b, b] + u[c, b, b] + u[b, a, b] + u[b, c, b] + u[b, b, a] + u[b, b, c]
        return 0.25 * u[b, b, b] + 0.125 * around

    def matvec(self, a: Any, x: Any) -> Any:
        return a @ x

    def standardise_columns(self, x: Any) -> Any:
        centred = x - x.mean(0)
        return centred * (1 / self.xp.sqrt((centred * centred).mean(0)))

    def nearest(self, points: Any, centres: Any) -> Any:
        return ((points[:, None] - centres) ** 2).sum(-1).argmin(1)

    def facing(self, corners: Any) -> Any:
        a, b = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        parts = [a[:, i] * b[:, j] - a[:, j] * b[:, i] for i, j in ((1, 2), (2, 0), (0, 1))]
        length = self.xp.sqrt(sum(part * part for part in parts))
        return self.xp.stack([part / length for part in parts], 1)

    def interpolate(self, table: Any, x: Any) -> Any:
        position = x * (len(table) - 1)
        whole = self.xp.floor(position).clip(0, len(table) - 2)
        i = self.xp.asarray(whole, dtype=self.xp.int32)
        return table[i] + (position - whole) * (table[i + 1] - table[i])

    def column_deviations(self, x: Any, centres: Any) -> Any:
        return abs(x - centres).sum(0)
