"""plenum solve, on systems that it must solve."""

import os
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from program import plenum, report
from systems import check_solution, laplacian, noise, read_vector, solve, write_system

PUBLIC_MATRICES = "ani4 cavity05 full_symmetric gr_30_30 olm1000 orsirr_1 recirc_flow sherman1 sherman5 unit_square"


def test_report_has_the_documented_keys() -> None:
    result = solve(laplacian(30), noise(900), "--method", "cg", "--preconditioner", "amg", ranks=2)
    assert (result["rows"], result["method"], result["preconditioner"]) == (900, "cg", "amg")
    assert result["singular"] is False
    for key in ("iterations", "levels", "read_seconds", "setup_seconds", "solve_seconds", "peak_memory_bytes"):
        assert result[key] > 0
    assert sorted(path.name for path in Path().iterdir()) == ["A.mtx", "b.mtx", "x.mtx"]


@pytest.mark.parametrize(("side", "ranks"), [(20, 3), (100, 2)])
def test_a_shuffled_matrix_is_partitioned_and_solved_in_its_own_order(side: int, ranks: int) -> None:
    rows = side * side
    one_way = scipy.sparse.diags_array([0.5, -0.5], offsets=[0, 2], shape=(rows, rows))
    order = np.random.default_rng(1).permutation(rows)
    matrix = scipy.sparse.csr_array(laplacian(side) + one_way)[order][:, order]
    assert solve(matrix, noise(rows), ranks=ranks)["partitioned"] is True


def test_a_well_ordered_matrix_stays_where_it_is() -> None:
    assert solve(laplacian(60), noise(3600), ranks=2)["partitioned"] is False


def test_text_is_printed_once() -> None:
    assert plenum(*write_system(laplacian(5), noise(25)), ranks=2).stdout.count("Solved 25 rows") == 1


@pytest.mark.parametrize(
    ("method", "preconditioner"),
    [
        ("cg", "none"),
        ("CG", "Jacobi"),
        ("cg", "chebyshev"),
        ("cg", "dilu"),
        ("bicgstab", "ilu0"),
        ("gmres", "gauss_seidel"),
        ("gmres", "direct"),
    ],
)
def test_choices_can_be_pinned(method: str, preconditioner: str) -> None:
    result = solve(laplacian(20), noise(400), "--method", method, "--preconditioner", preconditioner)
    assert (result["method"], result["preconditioner"]) == (method.lower(), preconditioner.lower())


def test_degree_and_tolerance_are_honoured() -> None:
    matrix, b = laplacian(40), noise(1600)
    arguments = [*write_system(matrix, b), "--preconditioner", "chebyshev", "--degree", "3", "--tolerance"]
    loose = check_solution([*arguments, "1e-3"], matrix, b, 1, 1e-3)
    tight = check_solution([*arguments, "1e-11"], matrix, b, 1, 1e-11)
    assert loose["degree"] == 3
    assert loose["iterations"] < tight["iterations"]


def test_default_right_hand_side_is_the_same_on_any_rank_count() -> None:
    scipy.io.mmwrite("A.mtx", laplacian(20))
    for ranks in (1, 3):
        report("solve", "A.mtx", "--tolerance", "1e-12", "--output", f"x{ranks}.mtx", ranks=ranks)
    x = read_vector("x1.mtx")
    assert np.abs(x - read_vector("x3.mtx")).max() < 1e-8
    assert np.abs(x).max() < 1
    assert x.std() == pytest.approx(3**-0.5, rel=0.1)


@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
@pytest.mark.parametrize("dense", [False, True])
def test_variants_that_scipy_writes(symmetry: str, dense: bool) -> None:
    whole = np.random.default_rng(1).integers(-9, 10, (6, 6))
    matrix = {"general": whole, "symmetric": whole + whole.T, "skew-symmetric": whole - whole.T}[symmetry]
    arguments = write_system(matrix, noise(6))
    scipy.io.mmwrite("A.mtx", matrix if dense else scipy.sparse.coo_array(matrix), symmetry=symmetry)
    check_solution(arguments, matrix, noise(6), ranks=2)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("side", [8, 80])
class TestAwkwardSystems:
    """One size is small enough for a direct solve, and the other is not."""

    def test_singular_neumann(self, side: int, ranks: int) -> None:
        b = noise(side**2)
        assert solve(laplacian(side, closed=True), b - b.mean(), ranks=ranks)["singular"] is True
        assert abs(read_vector().mean()) < 1e-10

    def test_negative_diagonal(self, side: int, ranks: int) -> None:
        solve(-laplacian(side), noise(side**2), ranks=ranks)

    def test_zero_right_hand_side(self, side: int, ranks: int) -> None:
        assert report(*write_system(laplacian(side), np.zeros(side**2)), ranks=ranks)["residual"] == 0
        assert not read_vector().any()

    def test_identity_rows(self, side: int, ranks: int) -> None:
        fixed = scipy.sparse.diags_array((np.arange(side**2) % side == 0).astype(float))
        matrix = laplacian(side, closed=True)
        solve(matrix - fixed @ matrix + fixed, noise(side**2), ranks=ranks)

    def test_badly_scaled_rows(self, side: int, ranks: int) -> None:
        matrix = scipy.sparse.diags_array(10 ** (6 * noise(side**2)[::-1])) @ laplacian(side)
        solve(matrix, matrix @ noise(side**2), ranks=ranks)


def test_ranks_with_no_rows() -> None:
    solve(np.array([[2.0, -1.0], [-1.0, 3.0]]), noise(2), ranks=3)


@pytest.mark.skipif(not os.environ.get("PLENUM_TEST_DATA"), reason="PLENUM_TEST_DATA is not set")
@pytest.mark.parametrize("ranks", [1, 2, 3])
@pytest.mark.parametrize("name", PUBLIC_MATRICES.split())
def test_public_matrices_solve_under_the_defaults(name: str, ranks: int) -> None:
    path = Path(os.environ["PLENUM_TEST_DATA"], "matrices", f"{name}.mtx")
    matrix = scipy.io.mmread(path)
    rhs = path.with_stem(f"{name}_b")
    if not rhs.exists():
        rhs = Path("b.mtx")
        scipy.io.mmwrite(rhs, (matrix @ noise(matrix.shape[0])).reshape(-1, 1))
    result = check_solution(
        ["solve", str(path), "--rhs", str(rhs), "--output", "x.mtx"], matrix, read_vector(rhs), ranks
    )
    assert result["singular"] == (name == "unit_square")
