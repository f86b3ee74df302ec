"""The workloads of cases.py at sizes that suit a GPU, and a few that are small for one."""

from dataclasses import replace

from cases import CASES, Case, K, M


def resized(name: str, like: str, *shapes: tuple[int, ...]) -> Case:
    """The case whose name starts with `like`. One shape stands for all of its arrays."""
    case = next(case for case in CASES if case.name.startswith(like))
    return replace(case, name=name, shapes=list(shapes) * (len(case.shapes) // len(shapes)))


GPU_CASES = [
    resized("Jacobi step, 8000x8000", "Jacobi step, 2000", (8000, 8000)),
    resized("Jacobi step, 1000x1000", "Jacobi step, 250", (1000, 1000)),
    resized("Dot product of 64M", "Dot", (64 * M,)),
    resized("All pairs of 10,000 3-vectors", "All pairs of 3,000", (10000, 3)),
    resized("All pairs of 4,000 16-vectors", "All pairs of 300", (4000, 16)),
    resized("Recurrence along axis 0, 1000x100000", "Recurrence along axis 0, 2", (1000, 100000)),
    resized("Recurrence along axis 0, 4000x2000", "Recurrence along axis 0, 1", (4000, 2000)),
    resized("Recurrence along rows, 50000x1000", "Recurrence along rows", (50000, 1000)),
    resized("Search of 100,000 for 16M", "Search", (100000,), (16 * M,)),
    resized("Polynomial of 8 terms at 64M", "Polynomial of 8", (8,), (64 * M,)),
    resized("Polynomial of 20 terms at 1M", "Polynomial of 20", (20,), (M,)),
    resized("Tridiagonal systems, 500,000 of 32", "Tridiagonal", (500000, 32)),
    resized("Dense systems, 500,000 of 6x6", "Dense", (500000, 6, 6), (500000, 6)),
    resized("Quaternions of 16M 3-vectors", "Quaternions", (16 * M, 3)),
    resized("Ends of the columns, 100x1M", "Ends", (100, M)),
    resized("`at`, 16M into 1,000", "`at`", (16 * M,)),
    resized("Sum of 64M squared errors", "Sum of", (64 * M,)),
    resized("Sums of logistic losses, 8000x8000", "Sums of logistic", (8000, 8000)),
    resized("Laplacian over views, 8000x8000", "Laplacian", (8000, 8000)),
    resized("`accumulate` of 64M", "`accumulate`", (64 * M,)),
    resized("RMS norms, 65536x768", "RMS", (64 * K, 768), (768,)),
    resized("Potential of 20,000 bodies at 20,000", "Potential", (20000, 3), (20000, 3), (20000,)),
    resized("Histogram of 64M", "Histogram", (64 * M,)),
    resized("Heat step, 400x400x400", "Heat", (400, 400, 400)),
    resized("Matrix times vector, 10000x10000", "Matrix", (10000, 10000), (10000,)),
    resized("Standard scores along axis 0, 2000x20000", "Standard", (2000, 20000)),
    resized("Nearest of 16 centres to 4M 8-vectors", "Nearest", (4 * M, 8), (16, 8)),
    resized("Drawdowns along axis 0, 2500x20000", "Drawdowns", (2500, 20000)),
    resized("Interpolation in 256 at 64M", "Interpolation", (256,), (64 * M,)),
    resized("Normals of 4M triangles", "Normals", (4 * M, 3, 3)),
    resized("Weighted histogram of 32M", "Weighted", (32 * M,)),
    resized("Time warping, 500,000 pairs of 24", "Time", (500000, 24)),
    resized("Column sums of deviations, 16000x4000", "Column sums", (16000, 4000), (4000,)),
]
