"""Every shipped case is valid and starts well."""

from pathlib import Path

import pytest
from program import CASES, monitors, report, settings


@pytest.mark.parametrize("case", sorted(CASES.iterdir()), ids=lambda case: case.name)
def test_case_is_valid_and_starts(case: Path) -> None:
    assert f"plenum run cases/{case.name}" in (case / "README.md").read_text()
    if case.name == "wire_wrap_61":
        return  # It needs a cluster, so test_bundle.py checks a coarser mesh.
    is_grid = "[mesh.cartesian]" in (case / "case.toml").read_text()
    size, coarser = ("cells", ["mesh.cartesian.cells=[12, 10, 10]"]) if is_grid else ("elements", [])
    count = report("check", case / "case.toml", *settings(*coarser))[size]
    summary = report("run", case / "case.toml", *settings("time.steps=3", *coarser))
    assert (summary[size], summary["steps"]) == (count, 3)
    assert 0 < summary["monitors"]["max_speed"] < 6
    if monitors(f"{case.name}.out")[0]["max_speed"] > 0:
        # A slip in a formula of [initial], [boundary] or [exact] would be far larger.
        assert max(summary.get("errors", {}).values(), default=0) < 1e-2
