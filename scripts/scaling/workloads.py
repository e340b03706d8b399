"""The runs that are counted. Their inputs and results go in a temporary folder."""

import math
import tempfile
from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

from .trace import Program, Run, Trace, entries

Shape = Sequence[int]

# Eddies of a few elements each, whatever the size of the box, so that a rank's work does not depend on it.
FLOW = """
[parameters]
k = "2*pi/{period}"
[fluid]
viscosity = 1e-3
[initial]
velocity = ["sin(k*x)*cos(k*y)*cos(k*z) + 0.3*sin(k*z)", "-cos(k*x)*sin(k*y)*cos(k*z)", "0.3*sin(k*x)"]
[time]
steps = {steps}
"""
WATCHED = """
[monitor.probe]
point = [0.3, 0.4, 0.5]
[output]
monitors_every_steps = 1
"""
# For counts, which must not depend on the clock.
PINNED = "{ smoother = 'schwarz', degree = 6, coarse = 'orders' }"
UNWATCHED = """
[output]
fields = false
[checkpoint]
enabled = false
"""


def cube_for(ranks: int, side: int) -> Shape:
    """Grows one axis after another. The ranks are a power of two."""
    doublings = ranks.bit_length() - 1
    return [side << (doublings + axis) // 3 for axis in range(3)]


def box(table: str, key: str, shape: Shape, upper: Shape) -> str:
    return (
        f'[mesh.{table}]\nlower = [0, 0, 0]\nupper = {list(upper)}\n{key} = {list(shape)}\nperiodic = ["x", "y", "z"]\n'
    )


def run_case(program: Program, ranks: int, text: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "case.toml").write_text(text)
        return program.traced(ranks, "run", Path(folder, "case.toml"), "--output", Path(folder, "out"))


def spectral(program: Program, ranks: int, shape: Shape, order: int, steps: int, rest: str, plan: str = PINNED) -> Run:
    """With an empty plan, the pressure solver chooses its own."""
    upper = [4 * math.ceil(count / 4) for count in shape]
    mesh = f"[mesh]\norder = {order}\n" + box("box", "elements", shape, upper)
    solver = f"[solver]\npoisson = {plan}\n" if plan else ""
    return run_case(program, ranks, mesh + FLOW.format(period=4, steps=steps) + solver + rest)


def cartesian(program: Program, ranks: int, shape: Shape, plan: str, steps: int, rest: str) -> Run:
    text = box("cartesian", "cells", shape, shape) + FLOW.format(period=16, steps=steps)
    return run_case(program, ranks, f'{text}[solver]\npoisson = "{plan}"\n{rest}')


def solve(program: Program, rank_counts: Sequence[int], shape: Shape) -> list[Run]:
    """Seven points, with fixed values round the box."""
    x, y, z = (scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n)) for n in shape)
    matrix = scipy.sparse.kronsum(scipy.sparse.kronsum(x, y), z, format="coo")
    with tempfile.TemporaryDirectory() as folder:
        a, b = Path(folder, "A.mtx"), Path(folder, "b.mtx")
        scipy.io.mmwrite(a, matrix, symmetry="symmetric")
        scipy.io.mmwrite(b, np.random.default_rng(0).uniform(-1, 1, (matrix.shape[0], 1)))
        arguments = ("solve", a, "--rhs", b, "--preconditioner", "amg")
        return [program.traced(ranks, *arguments) for ranks in rank_counts]


def bisect(program: Program, ranks: int, shape: Shape) -> Run:
    """A lattice of any dimension."""
    graph = reduce(
        scipy.sparse.kronsum, (scipy.sparse.diags_array([1, 1], offsets=[-1, 1], shape=(n, n)) for n in shape)
    )
    rows = graph.tolil().rows
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lattice.graph")
        lines = (" ".join(str(vertex + 1) for vertex in row) for row in rows)
        path.write_text(f"{len(rows)} {sum(map(len, rows)) // 2}\n" + "\n".join(lines))
        return program.traced(ranks, "partition", path, "--parts", "2", "--output", Path(folder, "parts"))


def last_steps(trace: Trace, steps: int) -> Trace:
    """Of the spectral-element solver, whose first step is three."""
    return trace[entries(trace, "advection")[-steps] : entries(trace, "CFL number")[-1] + 1]
