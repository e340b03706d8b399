"""plenum poisson, against matrices that SciPy assembles and solves."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from program import failure, plenum, report

FACES = {"x": np.linspace(0, 2, 12), "y": np.tanh(np.linspace(-1.5, 1.5, 10)), "z": np.linspace(1, 2, 8) ** 3}
SOURCE = np.random.default_rng(1).uniform(-1, 1, (7, 9, 11))


def command(boundaries: str = "NN,PP,DN", **datasets: Any) -> list[str]:
    with h5py.File("in.h5", "w") as file:
        for name, values in (FACES | {"f": SOURCE} | datasets).items():
            if values is not None:
                file[name] = values
    return ["poisson", "in.h5", "--boundaries", boundaries, "--output", "out.h5"]


def solution() -> Any:
    with h5py.File("out.h5") as file:
        return file["phi"][:]


def second_difference(faces: Any, ends: str) -> Any:
    widths = np.diff(faces)
    n = len(widths)
    jumps = np.eye(n, k=1) + np.eye(n, k=1 - n) - np.eye(n)
    conductance = 2 / (widths + np.roll(widths, -1))
    conductance[-1] *= ends == "PP"
    stiffness = jumps.T @ np.diag(conductance) @ jumps
    for end, i in zip(ends, (0, -1), strict=True):
        stiffness[i, i] += 2 / widths[i] * (end == "D")
    return scipy.sparse.csr_array(-stiffness / widths[:, None])


def operator(boundaries: str) -> Any:
    x, y, z = map(second_difference, FACES.values(), boundaries.split(","))
    return scipy.sparse.kronsum(scipy.sparse.kronsum(x, y), z)


@pytest.mark.parametrize(("boundaries", "shift", "ranks"), [("NN,PP,DN", 0, 1), ("PP,ND,DD", 2.5, 3)])
def test_agrees_with_a_sparse_direct_solver(boundaries: str, shift: float, ranks: int) -> None:
    result = report(*command(boundaries), "--shift", str(shift), ranks=ranks)
    matrix = operator(boundaries) - shift * scipy.sparse.eye_array(SOURCE.size)
    expected = scipy.sparse.linalg.spsolve(matrix.tocsc(), SOURCE.ravel()).reshape(SOURCE.shape)
    np.testing.assert_allclose(solution(), expected, rtol=0, atol=1e-13)
    assert 0 < result["residual"] < 1e-13
    assert result["cells"] == [11, 9, 7]
    assert min(result["setup_seconds"], result["solve_seconds"]) > 0
    assert sorted(path.name for path in Path().iterdir()) == ["in.h5", "out.h5"]


def test_mixed_precision_reports_the_true_residual() -> None:
    result = report(*command(), "--mixed-precision", "--tolerance", "1e-3", "--plan", "y=thomas")
    residual = np.linalg.norm(operator("NN,PP,DN") @ solution().ravel() - SOURCE.ravel()) / np.linalg.norm(SOURCE)
    assert 1e-9 < result["residual"] == pytest.approx(residual, rel=1e-5)
    assert "y=thomas" in result["plan"]


@pytest.mark.parametrize("ranks", [1, 4])
def test_boundary_values_give_a_linear_field(ranks: int) -> None:
    x, y = ((FACES[axis][1:] + FACES[axis][:-1]) / 2 for axis in "xy")
    z = FACES["z"][1:]

    def exact(x: Any, y: Any, z: Any) -> Any:
        return np.squeeze(np.add.outer(np.add.outer(3 * z, -2 * y), x))

    sides = {"xmin": -1, "xmax": exact(2, y, z), "ymin": exact(x, FACES["y"][0], z), "ymax": [-2.0]}
    arguments = command("ND,DN,DN", f=np.zeros(SOURCE.shape, "f4"), zmin=exact(x, y, 1), zmax=3.0, **sides)
    report(*arguments, "--faces", "Z", "--plan", "ranks=2x2" if ranks == 4 else "", ranks=ranks)
    np.testing.assert_allclose(solution()[:-1], exact(x, y, z)[:-1], rtol=0, atol=1e-12)


def test_a_singular_problem_needs_a_source_that_sums_to_zero() -> None:
    volumes = np.einsum("k,j,i", *(np.diff(FACES[axis]) for axis in "zyx")).T
    source = SOURCE - np.average(SOURCE, weights=volumes)
    report(*command("NN,PP,NN", f=source))
    expected = solution()
    assert abs(np.average(expected, weights=volumes)) < 1e-15
    arguments = command("NN,PP,NN", f=source + 0.25)
    assert "must sum to zero" in failure(*arguments)
    np.testing.assert_array_equal(solution(), expected)
    assert "mean, 0.25, was removed" in plenum(*arguments, "--remove-mean").stdout
    np.testing.assert_allclose(solution(), expected, rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    ("changes", "options", "ranks", "cause"),
    [
        ({"y": FACES["y"][::-1]}, [], 1, "faces of y must increase"),
        ({"x": np.zeros((3, 4))}, [], 1, "x must be a list of faces, but is [3][4]"),
        ({"z": np.zeros(0)}, [], 1, "at least 2 faces"),
        ({"z": None}, [], 1, "no dataset 'z'"),
        ({"f": SOURCE.T}, [], 1, "f is [11][9][7], but the faces make [nz][ny][nx] = [7][9][11]"),
        ({"f": np.where(np.arange(7)[:, None, None] == 6, np.nan, SOURCE)}, [], 2, "NaN in cell i = 0, j = 0, k = 6"),
        ({"f": np.full(SOURCE.shape, b"a")}, [], 1, "cannot read in.h5"),
        ({"zmin": np.zeros((11, 9))}, [], 1, "zmin must be a single number or [9][11]"),
        ({"zmin": np.inf}, [], 1, "zmin is not finite"),
        ({"ymin": 1}, [], 1, "y is periodic"),
        ({"boundaries": "PN,NN,DD"}, [], 1, "x is periodic at one end only"),
        ({"y": [0, 1], "z": [0, 1], "f": SOURCE[:1, :1]}, [], 2, "cannot feed 2 ranks"),
        ({}, ["--shift", "-1"], 1, "shift must be zero or positive"),
        ({}, ["--plan", "z=fft"], 1, "method for z"),
    ],
)
def test_bad_input_is_refused(changes: dict[str, Any], options: list[str], ranks: int, cause: str) -> None:
    assert cause in failure(*command(**changes), *options, ranks=ranks)
    assert [path.name for path in Path().iterdir()] == ["in.h5"]


def test_failures_leave_the_files_alone() -> None:
    arguments = command()
    assert "would overwrite the input" in failure(*arguments[:-1], "in.h5")
    assert "round-off" in failure(*arguments, "--tolerance", "1e-20", status=1)
    Path("in.h5").write_text("x y z")
    assert "cannot read in.h5" in failure(*arguments)
    assert not Path("out.h5").exists()
