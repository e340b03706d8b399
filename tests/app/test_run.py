"""What a run reports, against a flow that is known exactly."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from program import CHANNEL, monitors, plenum, report, settings, two_squares_re2, write_case


@pytest.mark.parametrize("ranks", [1, 2])
def test_summary_of_poiseuille_flow(ranks: int) -> None:
    exact = settings("exact.velocity=[1 - y^2, 0.25]", "exact.pressure=0", "fluid.density=4")
    summary = report("run", write_case(), *exact, ranks=ranks)
    assert summary == json.loads(Path("channel.out/summary.json").read_text())
    assert (summary["format_version"], summary["steps"], summary["ranks"]) == (1, 3, ranks)
    assert summary["time"] == pytest.approx(0.03)
    assert summary["seconds_per_step"] == pytest.approx(summary["stepping_seconds"] / 3)
    assert min(summary["phase_seconds"].values()) >= 0
    assert summary["divergence_max"] < 1e-6
    errors = {"velocity": 0.25, "velocity_rms": 0.25, "pressure": 0, "pressure_rms": 0}
    assert summary["errors"] == pytest.approx(errors, abs=1e-6)
    means = {"mean_velocity_x": 2 / 3, "kinetic_energy": 4 / 15, "enstrophy": 2 / 3, "dissipation": 1 / 6}
    assert {name: summary["monitors"][name] for name in means} == pytest.approx(means)


def test_monitors_are_sampled_and_summed_up() -> None:
    summary = report("run", write_case(), *settings("time.steps=23", "fluid.force=[0, 0]"))
    rows = monitors()
    assert [row["step"] for row in rows] == [0, 10, 20, 23]
    assert [row["step_size"] for row in rows] == [0, 0.01, 0.01, 0.01]
    assert summary["monitors"]["kinetic_energy"] == rows[-1]["kinetic_energy"] < rows[0]["kinetic_energy"]
    assert summary["monitors"]["peak_dissipation"] == rows[0]["dissipation"]
    assert summary["monitors"]["peak_dissipation_time"] == 0
    assert "errors" not in summary
    decays = {
        (before["time"] + after["time"]) / 2: (before["kinetic_energy"] - after["kinetic_energy"])
        / (after["time"] - before["time"])
        for before, after in pairwise(rows)
    }
    peak = (summary["monitors"]["peak_energy_decay_time"], summary["monitors"]["peak_energy_decay"])
    assert peak == pytest.approx(max(decays.items(), key=lambda item: item[1]))


def test_iterations_are_means_per_solve() -> None:
    disturbed = settings("initial.velocity=[1 - y^2, sin(pi*x)*(1 - y^2)]", "output.monitors_every_steps=1")
    iterations = report("run", write_case(), *disturbed, *settings("time.order=1"))["iterations"]
    for name, mean in iterations.items():
        assert 0 < mean <= max(row[f"{name}_iterations"] for row in monitors())


def test_a_start_from_rest_follows_the_cfl_number_and_lands_on_the_end() -> None:
    start = settings("initial.velocity=[0, 0]", "time.cfl=0.5", "time.end=5", "output.monitors_every_steps=1")
    assert report("run", write_case(), *start)["time"] == 5
    rows = monitors()[1:]
    assert max(row["cfl"] for row in rows) <= 0.5 * 1.0501
    assert rows[-1]["cfl"] > 0.35
    assert len({row["step_size"] for row in rows}) < len(rows) / 2


def test_progress_and_the_closing_table() -> None:
    text = plenum("run", write_case()).stdout
    for phrase in ["CFL", "time left", "Where the time went", "mesh", "set-up", "output", "channel.out"]:
        assert phrase in text
    assert "time left" in plenum("run", "channel.toml", "--json", "--output", "other").stderr


def test_a_case_in_a_folder_finds_its_mesh_and_names_its_output() -> None:
    case = write_case(CHANNEL, "my box/case.toml")
    Path("my box/m.re2").write_bytes(two_squares_re2())
    changes = settings("mesh.file=m.re2", "boundary={}", "boundary.W.type=wall", "initial={}")
    assert report("run", *changes, case.parent)["elements"] == 2
    assert Path("my box.out/summary.json").exists()
