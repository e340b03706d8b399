"""A build whose element operators run on an emulated Sunway."""

import json
import os
import sys
from pathlib import Path

import pytest
from program import CASES, failure, plenum, report, settings

sys.path.insert(0, str(CASES.parent / "scripts"))
import sunway_model

BUILD = Path(os.environ["PLENUM_PROGRAM"]).parents[1]
ETHIER_STEINMAN = [
    CASES / "ethier_steinman",
    *settings("mesh.box.elements=[2, 2, 2]", "time.end=0.003"),
    *settings("solver.pressure_tolerance=1e-6", "solver.velocity_tolerance=1e-6"),
]


def errors(folder, ranks=1):
    return report("run", *ETHIER_STEINMAN, "--output", folder, ranks=ranks)["errors"]


def test_ethier_steinman_agrees_across_back_ends(monkeypatch):
    others = os.environ.get("PLENUM_OTHER_PROGRAMS", "").split(os.pathsep)
    if not all(others):
        pytest.skip("PLENUM_OTHER_PROGRAMS does not name the programs of other back ends")
    emulated = errors("emulated", ranks=2 if "PLENUM_LAUNCHER" in os.environ else 1)
    assert 0 < emulated["velocity"] < 1e-4
    for number, program in enumerate(others):
        monkeypatch.setenv("PLENUM_PROGRAM", program)
        assert errors(f"other{number}") == pytest.approx(emulated, rel=1e-3)


@pytest.mark.parametrize("path", ["fused", "split", "management"])
def test_the_path_decides_where_the_work_is_done(monkeypatch, path):
    monkeypatch.setenv("PLENUM_ATHREAD_PATH", path)
    monkeypatch.setenv("KOKKOS_PROFILE_LIBRARY", str(BUILD / "lib/libathread_meter.so"))
    # Order 10 is the lowest at which a product is large enough to split, on the fine grid of advection.
    small = settings("mesh.order=10", "mesh.box.elements=[1, 1, 2]", "time.end=0.001")
    run = plenum("run", CASES / "ethier_steinman", *small)
    counts = json.loads(run.stderr.splitlines()[-1])["emulator"]
    assert (counts["spawns"] > 0) == (path != "management")
    assert (counts["management_vector_flops"] > 0) == (path != "fused")


def test_an_unknown_path_is_refused(monkeypatch):
    monkeypatch.setenv("PLENUM_ATHREAD_PATH", "fast")
    assert "fused, split or management" in failure("run", *ETHIER_STEINMAN)


def test_the_model_gives_back_the_published_runs():
    idle = dict.fromkeys(["spawns", "management_bytes", "core_vector_flops", "core_scalar_flops"], 0)
    idle |= {"management_vector_flops": 0, "management_scalar_flops": 0, "dma": []}
    machine = sunway_model.Machine()
    # swCandle's triad on 8,192,000 doubles in blocks of 512 bytes took 16.794 ms.
    triad = {"strided": 0, "bytes": 24 * 8_192_000, "blocks": 24 * 8_192_000 // 512}
    assert sunway_model.cost(machine, idle | {"dma": [triad]}).total == pytest.approx(16.794e-3, rel=1e-3)
    # In the same run, the management core doubled one array in 78.737 ms.
    assert sunway_model.cost(machine, idle, 16 * 8_192_000).total == pytest.approx(78.737e-3, rel=0.02)
