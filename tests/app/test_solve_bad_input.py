"""plenum solve, on what it must refuse."""

import os
from pathlib import Path

import numpy as np
import pytest
from program import failure
from systems import laplacian, noise, write_system


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--method lu", "not one of automatic, cg"),
        ("--preconditioner 3", "not one of automatic, none"),
        ("--tolerance -1", "tolerance"),
        ("--tolerance nan", "tolerance"),
        ("--max-iterations -1", "iteration"),
        ("--degree -1", "degree"),
        ("--tolerence 1", "did you mean '--tolerance'?"),
        ("--rhs absent.mtx", "absent.mtx: No such file"),
        ("--rhs A.mtx", "line 3: expected a vector"),
        ("--output absent/x.mtx", "No such file"),
        ("--output .", "not a regular file"),
    ],
)
def test_bad_options(options: str, cause: str) -> None:
    write_system(laplacian(3), noise(9))
    assert cause in failure("solve", "A.mtx", *options.split())


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    ("last_line", "cause"),
    [
        ("2 2 nan\n", "line 4: expected a finite number"),
        ("2 3 1\n", "line 4: the index (2, 3) is out of range"),
        ("2 2 1.5e", "may be truncated"),
        ("", "line 3: the file is truncated"),
    ],
)
def test_bad_files(last_line: str, cause: str, ranks: int) -> None:
    Path("A.mtx").write_text("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n" + last_line)
    assert cause in failure("solve", "A.mtx", ranks=ranks)


def test_bad_right_hand_sides() -> None:
    assert "has 8 values, but the matrix has 9 rows" in failure(*write_system(laplacian(3), noise(8)), ranks=2)
    assert "finite" in failure(*write_system(laplacian(3), np.full(9, np.nan)), ranks=2)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("side", [8, 80])
def test_inconsistent_singular_system(side: int, ranks: int) -> None:
    assert "singular" in failure(*write_system(laplacian(side, closed=True), noise(side**2) + 1), ranks=ranks)
    assert not Path("x.mtx").exists()


@pytest.mark.parametrize("ranks", [1, 2])
def test_breakdown(ranks: int) -> None:
    arguments = write_system(np.diag([1.0, -1.0]), np.ones(2))
    assert "broke down" in failure(*arguments, "--method", "cg", "--preconditioner", "none", ranks=ranks, status=1)


@pytest.mark.parametrize("ranks", [1, 2])
def test_no_convergence_keeps_an_earlier_solution(ranks: int) -> None:
    arguments = write_system(laplacian(20), noise(400))
    Path("x.mtx").write_text("earlier")
    message = failure(*arguments, "--preconditioner", "jacobi", "--max-iterations", "2", ranks=ranks, status=1)
    assert "2 iterations" in message
    assert Path("x.mtx").read_text() == "earlier"
    assert not Path("x.mtx.partial").exists()


@pytest.mark.parametrize("output", ["A.mtx", "./b.mtx", "soft.mtx", "hard.mtx", "other.mtx"])
def test_inputs_are_never_overwritten(output: str) -> None:
    write_system(laplacian(3), noise(9))
    Path("soft.mtx").symlink_to("A.mtx")
    os.link("b.mtx", "hard.mtx")
    os.link("A.mtx", "other.mtx.partial")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "overwrite the input" in failure("solve", "A.mtx", "--rhs", "b.mtx", "--output", output)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
