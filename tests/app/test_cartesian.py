"""Cases on Cartesian grids, as users run them."""

import csv
import os
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import CASES, failure, monitors, report, settings, write_case

# Something of everything that a checkpoint must hold.
OPEN_BOX = """\
[mesh.cartesian]
lower = [0, 0, 0]
upper = [1, 2, 1]
cells = [6, 9, 8]
stretch = [0, 1, 2]
periodic = ["x"]
[fluid]
density = 2
viscosity = 0.02
conductivity = 0.05
bulk_velocity = [0.5, 0, 0]
gravity = [0, 0, -1]
expansion = 0.3
reference_temperature = 0
[initial]
velocity = [0, -1, 0]
perturbation = { amplitude = 0.2 }
[boundary.ymax]
type = "inflow"
velocity = [0, "-1 - sin(t)*z", 0]
temperature = "z"
[boundary.ymin]
type = "outflow"
[boundary.zmin]
type = "wall"
heat_flux = 0.1
[boundary.zmax]
type = "symmetry"
[time]
steps = 6
[monitor.heat_balance]
[statistics]
start = 0
every_steps = 2
profile = "z"
[output]
monitors_every_steps = 2
"""

POISEUILLE = """\
[mesh.cartesian]
lower = [0, -1]
upper = [1, 1]
cells = [2, 40]
stretch = [0, 2]
periodic = ["x"]
[fluid]
viscosity = 0.5
bulk_velocity = [1, 0]
conductivity = 0.5
periodic_heating = "x"
[boundary.default]
type = "wall"
heat_flux = 1
[time]
end = 100
steady = 1e-6
[exact]
velocity = ["1.5*(1 - y^2)", 0]
[monitor.friction_factor]
[monitor.nusselt]
"""

HEATED_CAVITY = """\
[mesh.cartesian]
lower = [0, 0]
upper = [1, 1]
cells = [32, 32]
stretch = [2, 2]
[fluid]
viscosity = 0.71
conductivity = 1
gravity = [0, -1]
expansion = 7100
reference_temperature = 0.5
[initial]
temperature = "1 - x"
[boundary.xmin]
type = "wall"
temperature = 1
[boundary.xmax]
type = "wall"
temperature = 0
[boundary.default]
type = "wall"
[time]
end = 0.3
[monitor.nusselt]
boundary = "xmin"
temperature_difference = 1
length = 1
"""


def last_fields(folder: str) -> dict[str, np.ndarray]:
    with h5py.File(max(Path(folder).glob("fields_*.h5"))) as file:
        return {name: values[:] for name, values in file["fields"].items()}


def test_a_laminar_channel_has_its_friction_and_nusselt_number() -> None:
    summary = report("run", write_case(POISEUILLE))
    assert summary["steady"]
    assert summary["cells"] == 80
    assert summary["errors"]["velocity"] < 2e-3
    found = summary["monitors"]
    assert found["friction_factor"] * found["friction_factor_reynolds"] == pytest.approx(96, rel=2e-3)
    assert found["friction_factor_from_force"] == pytest.approx(found["friction_factor"], rel=1e-6)
    assert found["nusselt"] == pytest.approx(140 / 17, rel=2e-3)


def test_a_heated_cavity_has_the_nusselt_number_of_hortmann_at_ra_1e4() -> None:
    assert report("run", write_case(HEATED_CAVITY))["monitors"]["nusselt"] == pytest.approx(2.24475, rel=5e-3)


def test_fields_lie_at_the_centres_of_cells_stretched_by_tanh() -> None:
    shear = ['initial.velocity=["z", 0, 0]', "time.steps=0", "parameters.n=7", "parameters.alpha=3"]
    shear += ['mesh.cartesian.periodic=["x", "y"]']
    report("run", CASES / "lid_driven_cube", *settings(*shear), ranks=2)
    faces = (1 + np.tanh(3 * (np.arange(8) / 7 - 0.5)) / np.tanh(1.5)) / 2
    expected = np.zeros((7, 7, 7, 3))
    expected[..., 0] = ((faces[1:] + faces[:-1]) / 2)[:, None, None]
    np.testing.assert_allclose(last_fields("lid_driven_cube.out")["velocity"], expected, atol=1e-14)


@pytest.mark.parametrize("ranks", ["1x2", "2x1"])
def test_fields_that_are_written_a_few_planes_at_a_time_are_whole(ranks: str) -> None:
    size = [70, 64, 61]
    box = f"mesh.cartesian = {{ lower = [0, 0, 0], upper = {size}, cells = {size}, periodic = ['x', 'y', 'z'] }}"
    flow = "fluid = { viscosity = 1, density = 2 }\ninitial = { velocity = ['z', 'x', 'y'], pressure = 'x + 3*y - z' }"
    report("run", write_case(f"{box}\n{flow}\ntime.steps = 0\nsolver.poisson = 'ranks={ranks}'\n"), ranks=2)
    z, y, x = np.mgrid[:61, :64, :70] + 0.5
    fields = last_fields("channel.out")
    np.testing.assert_allclose(fields["velocity"], np.stack([z, x, y], axis=-1), atol=1e-9)
    np.testing.assert_allclose(fields["pressure"], x + 3 * y - z - np.mean(x + 3 * y - z), atol=1e-9)


@pytest.mark.parametrize("diffusion", ["explicit", "implicit"])
def test_a_resumed_run_repeats_bit_for_bit(diffusion: str) -> None:
    case = [str(write_case(OPEN_BOX)), *settings(f"time.diffusion={diffusion}", "checkpoint.enabled=true")]
    assert report("run", *case, "--output", "whole")["divergence_max"] < 1e-13
    report("run", *case, "--output", "parts", *settings("time.steps=2"))
    report("run", *case, "--output", "parts", "--resume")
    assert monitors("parts")[-1] == monitors("whole")[-1]
    for name, values in last_fields("whole").items():
        assert np.array_equal(values, last_fields("parts")[name])


def test_a_run_resumes_on_other_ranks_and_can_start_another() -> None:
    case = [str(write_case(OPEN_BOX)), *settings("checkpoint.enabled=true")]
    whole = report("run", *case, "--output", "whole")
    report("run", *case, "--output", "parts", *settings("time.steps=2", "solver.poisson=ranks=2x1"), ranks=2)
    assert report("run", *case, "--output", "parts", "--resume", ranks=3)["poisson_plan"].startswith("ranks=")
    for name, values in last_fields("whole").items():
        np.testing.assert_allclose(last_fields("parts")[name], values, atol=1e-11)

    start = OPEN_BOX.replace(
        "velocity = [0, -1, 0]\nperturbation = { amplitude = 0.2 }", f"file = '{whole['checkpoint']}'"
    )
    report("run", write_case(start), *settings("time.steps=0"))
    assert np.array_equal(last_fields("channel.out")["temperature"], last_fields("whole")["temperature"])


@pytest.mark.parametrize(
    ("assignment", "reason"),
    [
        ("mesh.cartesian.edges.x=[0, 0.2, 0.4, 0.3, 0.6, 0.8, 1]", "must increase, but 0.4 is followed by 0.3"),
        ("mesh.cartesian.cells=[6, 9]", "expected 3 entries"),
        ("mesh.cartesian.elements=[6, 9, 8]", "cells"),
        ("mesh.cartesian.upper=[1, nan, 1]", "upper"),
        ("mesh.cartesian.cells=[100000, 100000, 1000]", "of memory on a machine that has"),
        ("mesh.order=3", "is the whole mesh"),
        ("boundary.xmin.type=wall", "no boundary 'xmin'"),
        ("boundary.ymin.type=wall", "no outflow boundary"),
        ("time.cfl=2", "only up to a CFL number of 1.73"),
        ("time.order=2", "one scheme"),
        ("solver.pressure_tolerance=1e-3", "direct"),
        ("solver.poisson=y=fft", "an FFT needs equal cells"),
        ("les.model=wale", "LES"),
    ],
)
def test_bad_input_is_refused_with_the_reason(assignment: str, reason: str) -> None:
    assert reason in failure("run", write_case(OPEN_BOX), *settings(assignment))
    assert not Path("channel.out").exists()


def test_more_ranks_than_the_grid_can_feed_are_refused() -> None:
    arguments = [str(write_case(OPEN_BOX)), *settings("mesh.cartesian.cells=[6, 3, 3]")]
    assert "cannot feed 2 ranks" in failure("check", *arguments, ranks=2)


def test_the_cube_is_near_albensoeder_and_kuhlmann_on_a_coarse_grid() -> None:
    if "PLENUM_TEST_DATA" not in os.environ:
        pytest.skip("PLENUM_TEST_DATA is not set")
    table = np.loadtxt(Path(os.environ["PLENUM_TEST_DATA"], "benchmarks", "cavity3d_re1000.txt"))
    report("run", CASES / "lid_driven_cube", *settings("parameters.n=32", "parameters.alpha=2", "time.end=30"))
    for column, (line, along, component) in enumerate([("vertical", "z", "u"), ("horizontal", "x", "w")]):
        with Path(f"lid_driven_cube.out/line_{line}.csv").open() as file:
            positions, values = np.array([(row[along], row[component]) for row in csv.DictReader(file)], float).T
        # Ten times the bound at 100 cells, as second order has it.
        assert np.interp(table[:, 2 * column], positions, values) == pytest.approx(table[:, 2 * column + 1], abs=0.05)
