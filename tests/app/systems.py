"""Linear systems for plenum solve. SciPy writes them, and checks what comes back."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import NDArray
from program import plenum

Vector = NDArray[np.float64]


def laplacian(side: int, closed: bool = False) -> scipy.sparse.csr_array:
    """Five points on a square, with fixed values round it, or with no flux if it is closed."""
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side)).tolil()
    if closed:
        line[0, 0] = line[-1, -1] = 1
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line))


def noise(rows: int) -> Vector:
    return np.random.default_rng(0).uniform(-1, 1, rows)


def write_system(matrix: Any, b: Vector) -> list[str]:
    """The arguments that solve it."""
    scipy.io.mmwrite("A.mtx", matrix)
    scipy.io.mmwrite("b.mtx", b.reshape(-1, 1))
    return ["solve", "A.mtx", "--rhs", "b.mtx", "--output", "x.mtx"]


def read_vector(path: str | Path = "x.mtx") -> Vector:
    return np.asarray(scipy.io.mmread(path), dtype=float).ravel()


def check_solution(arguments: list[str], matrix: Any, b: Vector, ranks: int, tolerance: float = 1e-8) -> Any:
    result = json.loads(plenum(*arguments, "--json", ranks=ranks).stdout)
    residual = np.linalg.norm(b - matrix @ read_vector()) / np.linalg.norm(b)
    assert residual <= tolerance
    assert abs(result["residual"] - residual) <= 0.01 * tolerance
    return result


def solve(matrix: Any, b: Vector, *options: str, ranks: int = 1) -> Any:
    return check_solution([*write_system(matrix, b), *options], matrix, b, ranks)
