"""Monitors and statistics in their files, through a restart, and as pictures."""

import csv
import math
from pathlib import Path

import matplotlib.image
import pytest
from program import CASES, CHANNEL, failure, monitors, report, settings, write_case

# The force makes u = (1 + sin(2 pi f t) / 2) (1 - y^2), and the temperature follows it.
PULSING = CHANNEL.replace(
    'force = ["2*nu", 0]', 'force = ["pi*f*cos(2*pi*f*t)*(1 - y^2) + nu*(2 + sin(2*pi*f*t))", 0]'
).replace("nu = 0.5", "nu = 0.5\nf = 2.5") + (
    """
[monitor.centre]
type = "probe"
point = [1, 0]
[monitor.across]
type = "line"
from = [1, -1]
to = [1, 1]
points = 9
[monitor.friction_factor]
[statistics]
start = 0.04
every_steps = 2
profile = "y"
[reference.exact]
label = "$parabola_{ <b>"
x = "y"
y = "u"
formula = "1 - x^2"
over = [-1, 1]
"""
)
HEATED = settings("fluid.conductivity=0.1", "boundary.ymin.temperature=1", "monitor.heat_balance={}")
TABLES = ("monitors.csv", "profile_y.csv", "line_across.csv")


def table(file: Path | str) -> dict[str, list[float]]:
    with Path(file).open() as opened:
        rows = list(csv.DictReader(opened))
    return {name: [float(row[name]) for row in rows] for name in rows[0]}


def arrays(file: str) -> dict:
    """In an order that does not depend on the ranks."""
    import h5py

    with h5py.File(file) as opened:
        order = opened["grid/numbers"][()].argsort()
        return {name: array[()].reshape(len(order), -1)[order] for name, array in opened["fields"].items()}


def test_summary_gives_the_statistics_of_each_column() -> None:
    summary = report("run", write_case(PULSING), *settings("time.steps=164", "output.monitors_every_steps=2"))
    centre = summary["statistics"]["monitors"]["centre_u"]
    assert centre["last"] == summary["monitors"]["centre_u"] == monitors()[-1]["centre_u"]
    assert summary["statistics"]["start"] == pytest.approx(0.04)
    expected = {"mean": 1, "min": 0.5, "max": 1.5, "rms": math.sqrt(1 / 8), "frequency": 2.5}
    assert {key: centre[key] for key in expected} == pytest.approx(expected, abs=4e-3)
    assert 0 < centre["confidence"] < 0.5
    profile = table("channel.out/profile_y.csv")
    assert profile["u_rms"] == pytest.approx([(1 - y**2) * math.sqrt(1 / 8) for y in profile["y"]], abs=4e-3)


def test_statistics_resume_bit_for_bit_and_on_other_ranks() -> None:
    case = write_case(PULSING)
    report("run", case, *HEATED, *settings("time.steps=30"), "--output", "whole")
    for folder, ranks in (("same", 1), ("other", 2)):
        report("run", case, *HEATED, *settings("time.steps=10"), "--output", folder)
        report("run", case, *HEATED, *settings("time.steps=30"), "--output", folder, "--resume", ranks=ranks)
        tolerance = {"rel": 0, "abs": 0} if ranks == 1 else {"rel": 1e-4, "abs": 1e-5}
        for name in TABLES:
            whole, resumed = table(f"whole/{name}"), table(f"{folder}/{name}")
            for column in (column for column in whole if ranks == 1 or "iterations" not in column):
                assert resumed[column] == pytest.approx(whole[column], nan_ok=True, **tolerance), column
        for name in ("mean.h5", "wall_ymin.h5"):
            resumed = arrays(f"{folder}/{name}")
            for field, values in arrays(f"whole/{name}").items():
                assert resumed[field] == pytest.approx(values, **tolerance), field


def test_a_later_start_begins_the_averages_again() -> None:
    case = write_case(PULSING)
    later = settings("time.steps=20", "statistics.start=0.12")
    report("run", case, *later, "--output", "whole")
    report("run", case, *settings("time.steps=10"))
    report("run", case, *later, "--resume")
    assert Path("channel.out/profile_y.csv").read_text() == Path("whole/profile_y.csv").read_text()


def test_a_bad_monitor_is_refused_before_anything_is_written() -> None:
    case = write_case(PULSING)
    assert "no boundary 'top'" in failure("check", case, *settings("monitor.force.boundary='top'"))
    assert "(3, 0) lies outside" in failure("run", case, *settings("monitor.centre.point=[3, 0]"))
    assert "column 'time' already" in failure("run", case, *settings("monitor.time.type='y_plus'"))
    assert not Path("channel.out").exists()


def pictures(*arguments: str) -> set[str]:
    files = report("plot", *arguments)["files"]
    for file in files:
        assert matplotlib.image.imread(file)[..., :3].std() > 0.02
    return {Path(file).stem for file in files}


def test_plot_draws_a_finished_and_a_running_case() -> None:
    report("run", write_case(PULSING), *HEATED, *settings("time.steps=20"))
    curves = {"monitors", "cost"}
    assert pictures("channel.out") == curves | {"fields", "mean", "profile_y", "line_across", "wall_ymin", "wall_ymax"}
    # All that a run has soon after its start, with a row half written.
    folder = Path("channel.out")
    for file in folder.glob("*.*"):
        if file.name not in ("monitors.csv", "plots.json"):
            file.unlink()
    (folder / "monitors.csv").write_text((folder / "monitors.csv").read_text() + "30,0.3,0.0")
    assert pictures("channel.out") == curves == {file.stem for file in (folder / "plots").iterdir()}


def test_plot_slices_a_pipe() -> None:
    report("run", CASES / "pipe", *settings("time.steps=1", "mesh.order=2", "mesh.pipe.elements_along=3"))
    assert {"fields", "wall_wall"} <= pictures("pipe.out", "--slice", "z=3", "--slice", "X = 0.2")
    assert "does not cut the mesh" in failure("plot", "pipe.out", "--slice", "z=4")


def test_plot_refuses_what_is_no_run() -> None:
    assert "no monitors.csv" in failure("plot", ".")
    assert "such as z=0.5" in failure("plot", ".", "--slice", "top")


@pytest.mark.parametrize("ranks", [1, 2])
def test_mean_fields_are_averaged_along_a_homogeneous_axis(ranks: int) -> None:
    # With next to no diffusion or flow, the temperature stays y + sin(pi x).
    still = ["fluid={viscosity=1, conductivity=1e-12}", "initial={temperature='y + sin(pi*x)'}", "mesh.order=9"]
    averaged = settings(*still, "statistics={start=0, every_steps=1, homogeneous='x'}")
    report("run", write_case(), *averaged, ranks=ranks)
    fields = arrays("channel.out/mean.h5")
    assert fields["temperature_rms"] == pytest.approx(math.sqrt(0.5), abs=1e-7)
    assert (fields["temperature"].min(), fields["temperature"].max()) == pytest.approx((-1, 1), abs=1e-7)
    wavy = settings("mesh.transform=[x, y*(1 + 0.2*sin(pi*x))]")
    assert "not the same all along x" in failure("run", "channel.toml", "--overwrite", *averaged, *wavy, ranks=ranks)
