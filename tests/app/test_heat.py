"""The shipped heat-transfer cases against exact and published values."""

import json
import os
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from program import CASES, report, settings

QUIET = settings("output.fields=false")


def monitors_of(case, *changes, ranks=1):
    return report("run", CASES / case, "--overwrite", *QUIET, *settings(*changes), ranks=ranks)["monitors"]


def on_public_mesh(case, mesh):
    """The changes that run a conjugate case on the mesh file that it is modelled on."""
    folder = os.environ.get("PLENUM_TEST_DATA") or pytest.skip("PLENUM_TEST_DATA is not set")
    velocity = "['4*y*(1 - y)', 0, 0]" if case.endswith("3d") else "['4*y*(1 - y)', 0]"
    inflow = f"{{type='inflow', velocity={velocity}, temperature=0}}"
    return [
        f"mesh.file={Path(folder, 'nek', mesh)}",
        f"boundary={{v={inflow}, O={{type='outflow'}}, W={{type='wall'}}}}",
    ]


@pytest.mark.parametrize("public", [False, True])
def test_conjugate_2d_peaks_as_nek5000_does(public):
    changes = on_public_mesh("conjugate_2d", "conj_ht_2d/conj_ht.re2") if public else []
    assert monitors_of("conjugate_2d", *changes)["peak_temperature"] == pytest.approx(13.1090, rel=0.01)


@pytest.mark.parametrize(("public", "ranks"), [(False, 1), (True, 2)])
def test_conjugate_3d_has_the_temperatures_of_nekrs(public, ranks):
    changes = on_public_mesh("conjugate_3d", "conj_ht_3d/conj_ht.re2") if public else []
    monitors = monitors_of("conjugate_3d", *changes, ranks=ranks)
    assert monitors["probe_T_1"] == pytest.approx(13.921, rel=0.01)
    assert monitors["probe_T_2"] == pytest.approx(0.00133, abs=1e-4)  # the published band
    assert monitors["probe_T_3"] == pytest.approx(9.62969, rel=0.01)


def test_convection_sets_in_at_the_critical_rayleigh_number():
    high, low = (monitors_of("rayleigh_benard", f"parameters.Ra={ra}")["kinetic_energy"] for ra in (1760, 1740))
    assert 1740 - 20 * low / (high - low) == pytest.approx(1707.762, rel=1e-3)


@pytest.mark.parametrize(("rayleigh", "nusselt"), [(1e3, 1.118), (1e4, 2.24475), (1e5, 4.52164), (1e6, 8.8252)])
def test_heated_cavity_has_the_published_nusselt_number(rayleigh, nusselt):
    summary = report("run", CASES / "heated_cavity", *QUIET, *settings(f"parameters.Ra={rayleigh}"))
    assert summary["steady"]
    assert summary["monitors"]["nusselt"] == pytest.approx(nusselt, rel=0.005)


def test_cavity_is_stable_when_the_viscosity_varies_a_thousandfold():
    changes = ["parameters.Ra=1e5", "mesh.box.elements=[6, 6]", "fluid.viscosity=sqrt(Pr/Ra)*exp(3.5 - 7*T)"]
    monitors = monitors_of("heated_cavity", *changes, "time.end=50")
    assert monitors["max_speed"] < 1  # the speed of free fall
    assert abs(monitors["heat_balance_relative"]) < 0.01


def test_a_steady_run_need_not_wait_for_its_solids():
    changes = settings("time.steady=1e-6", "time.steady_temperature=true", "time.end=1000")
    summary = report("run", CASES / "conjugate_2d", *QUIET, *changes)
    assert summary["steady"]
    assert summary["time"] < 5
    marched = monitors_of("conjugate_2d", "time.end=300")["peak_temperature"]
    assert summary["monitors"]["peak_temperature"] == pytest.approx(marched, rel=1e-3)


def test_pipe_with_uniform_flux_has_a_nusselt_number_of_48_11():
    monitors = monitors_of("heated_pipe")
    assert monitors["nusselt"] == pytest.approx(48 / 11, rel=1e-6)
    assert monitors["friction_factor_from_force"] * monitors["friction_factor_reynolds"] == pytest.approx(64, rel=1e-5)
    assert abs(monitors["heat_balance_relative"]) < 1e-6


@pytest.mark.parametrize("ranks", [1, 3])
def test_pipe_with_uniform_wall_temperature_has_a_nusselt_number_of_3_657(ranks):
    assert monitors_of("graetz_pipe", ranks=ranks)["nusselt"] == pytest.approx(3.657, abs=1e-3)


def test_manufactured_solution_converges_exponentially_and_its_heat_balance_closes():
    runs = [
        report("run", CASES / "manufactured_heat", "--overwrite", *QUIET, *settings(f"mesh.order={order}"))
        for order in (3, 5, 7, 9)
    ]
    for coarse, fine in pairwise(runs):
        for field in ("velocity", "pressure", "temperature"):
            assert fine["errors"][field] < coarse["errors"][field] / 50
    assert abs(runs[-1]["monitors"]["heat_balance_relative"]) < 1e-9


def test_example_program_adds_its_drag_and_stops_itself():
    program = Path(os.environ["PLENUM_PROGRAM"]).with_name("own_physics")
    subprocess.run([program, CASES.parent / "examples/own_physics", "out"], check=True, timeout=120)
    summary = json.loads(Path("out/summary.json").read_text())
    assert summary["time"] < 10
    assert summary["errors"]["velocity"] < 1e-6
