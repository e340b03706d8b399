"""Runs the plenum program as a user does, and writes small inputs for it."""

import csv
import json
import os
import struct
import subprocess
from pathlib import Path
from typing import Any

import pytest

CASES = Path(__file__).resolve().parents[2] / "cases"

# Plane Poiseuille flow, which the elements represent exactly.
CHANNEL = """\
[parameters]
nu = 0.5
[mesh]
order = 4
[mesh.box]
lower = [0, -1]
upper = [2, 1]
elements = [2, 3]
periodic = ["x"]
[fluid]
viscosity = "nu"
force = ["2*nu", 0]
[initial]
velocity = ["1 - y^2", 0]
[boundary.ymin]
type = "wall"
[boundary.ymax]
type = "wall"
[time]
steps = 3
step = 0.01
"""


def command(*arguments: str | Path, ranks: int = 1) -> list[str | Path]:
    launcher = os.environ.get("PLENUM_LAUNCHER", "").split()
    if ranks > 1 and not launcher:
        pytest.skip("built without MPI")
    return [*([*launcher, str(ranks)] if ranks > 1 else []), os.environ["PLENUM_PROGRAM"], *arguments]


def plenum(
    *arguments: str | Path, ranks: int = 1, threads: int = 1, status: int = 0
) -> subprocess.CompletedProcess[str]:
    words = command(*arguments, ranks=ranks)
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    result = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=300, env=environment)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def report(*arguments: str | Path, ranks: int = 1, threads: int = 1) -> Any:
    return json.loads(plenum(*arguments, "--json", ranks=ranks, threads=threads).stdout)


def failure(*arguments: str | Path, ranks: int = 1, status: int = 2) -> str:
    """The message of a command that fails, which must appear once on standard error and once as JSON."""
    result = plenum(*arguments, "--json", ranks=ranks, status=status)
    message: str = json.loads(result.stdout)["error"]
    assert result.stderr.count(f"plenum: {message}") == 1
    return message


def settings(*assignments: str) -> list[str]:
    return [word for assignment in assignments for word in ("--set", assignment)]


def write_case(text: str = CHANNEL, name: str = "channel.toml") -> Path:
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def monitors(folder: str = "channel.out") -> list[dict[str, float]]:
    with Path(folder, "monitors.csv").open() as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


def two_squares_re2(middle_top_x: float = 1) -> bytes:
    """[0, 2] x [0, 1] with walls all round. The top of the shared edge can be moved."""
    data = f"#v002{2:9}{2:3}{2:9}".ljust(80).encode() + struct.pack("<f", 6.54321)
    for x in ([0, 1, middle_top_x, 0], [1, 2, 2, middle_top_x]):
        data += struct.pack("<9d", 0, *x, 0, 0, 1, 1)
    walls = [(1, 1), (1, 3), (1, 4), (2, 1), (2, 2), (2, 3)]
    data += struct.pack("<2d", 0, len(walls))
    return data + b"".join(struct.pack("<7d8s", *wall, 0, 0, 0, 0, 0, b"W".ljust(8)) for wall in walls)
