"""The workloads for PyTorch: formulas for torch.compile, and its own routines."""

import importlib
from functools import partial
from typing import Any

from cases import Case
from race import Run
from with_formulas import Formulas

torch: Any = importlib.import_module("torch")
formulas = Formulas(torch)


class Compiled:
    jacobi = formulas.jacobi
    quaternion = formulas.quaternion
    change_of_columns = formulas.change_of_columns
    total_error = formulas.total_error
    row_losses = formulas.row_losses
    shifted_laplacian = formulas.shifted_laplacian
    rms_norm = formulas.rms_norm
    heat = formulas.heat
    standardise_columns = formulas.standardise_columns
    nearest = formulas.nearest
    facing = formulas.facing
    interpolate = formulas.interpolate
    column_deviations = formulas.column_deviations

    def dot(self, a: Any, b: Any) -> Any:
        return (a * b).sum()

    def all_pairs(self, a: Any, b: Any) -> Any:
        return ((a[:, None] - b) ** 2).sum(-1).sqrt()

    def polynomial(self, coefficients: Any, x: Any) -> Any:
        total = coefficients[0]
        for k in range(1, len(coefficients)):
            total = total * x + coefficients[k]
        return total

    def potential(self, points: Any, bodies: Any, mass: Any) -> Any:
        return (mass / (((points[:, None] - bodies) ** 2).sum(-1) + 0.01).sqrt()).sum(1)


class Routines:
    def dot(self, a: Any, b: Any) -> Any:
        return a @ b

    def search(self, table: Any, x: Any) -> Any:
        return torch.searchsorted(table, x)

    def solve(self, a: Any, b: Any) -> Any:
        return torch.linalg.solve_ex(a, b)[0]

    def scatter(self, indices: Any, values: Any, bins: int) -> Any:
        return values.new_zeros(bins).index_add_(0, indices, values)

    def running_sum(self, x: Any) -> Any:
        return x.cumsum(0)

    def rms_norm(self, x: Any, gain: Any) -> Any:
        return torch.nn.functional.rms_norm(x, gain.shape, gain, 1e-6)

    def histogram(self, x: Any) -> Any:
        return torch.bincount(x, minlength=256)

    def matvec(self, a: Any, x: Any) -> Any:
        return a @ x

    def drawdown_of_columns(self, x: Any) -> Any:
        return (x.cummax(0).values - x).amax(0)

    def weigh(self, x: Any, weight: Any) -> Any:
        return torch.bincount((x * 64).int(), weight, 64)


def runs(case: Case, arrays: list[Any]) -> list[Run]:
    tensors, found = [torch.from_dlpack(array) for array in arrays], []
    if hasattr(Compiled, case.function):
        torch.compiler.reset()
        found.append(torch.compile(partial(case.call, Compiled()), dynamic=False))
    if hasattr(Routines, case.function):
        found.append(partial(case.call, Routines()))
    return [partial(function, *tensors) for function in found]
