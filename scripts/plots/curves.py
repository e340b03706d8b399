"""Profiles and lines."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .results import Run, Table
from .style import Panel, draw_references, panel_grid

VELOCITIES = ("u", "v", "w", "u_axial", "u_r", "u_theta")

# A panel's title, its abscissa and its columns.
Group = tuple[str, str, list[str]]


def interval_of(column: str) -> str:
    return (
        column.removesuffix("_plus") + "_ci_plus" if column.endswith("_plus") else column.removesuffix("_mean") + "_ci"
    )


def curve_panel(run: Run, table: Table, group: Group, axes: Axes) -> None:
    title, x, columns = group
    is_logarithmic = x == "y_plus" and "mean" in title and np.nanmax(table[x]) > 30
    rows = table[x] > 0.05 if is_logarithmic else np.full(len(table[x]), True)
    for column in columns:
        at, values = table[x][rows], table[column][rows]
        (line,) = axes.plot(at, values, label=column)
        is_present_value = f"{column}_mean" in table
        if interval_of(column) in table and not is_present_value:
            interval = table[interval_of(column)][rows]
            # Between two walls, y+ rises and falls again.
            turn = int(np.argmax(at))
            for half in (slice(turn + 1), slice(turn, None)):
                low, high = (values - interval)[half], (values + interval)[half]
                axes.fill_between(at[half], low, high, color=line.get_color(), alpha=0.25, linewidth=0)
    if is_logarithmic:
        axes.set_xscale("log")
        axes.tick_params(which="minor", labelbottom=False)
    draw_references(axes, run, x, columns)
    axes.set(title=title, xlabel="y+" if x == "y_plus" else x)


def figure_of(run: Run, title: str, table: Table, groups: list[Group]) -> Figure:
    """Each reference to this table gets a panel, if it has none."""
    groups = [(name, x, [y for y in ys if y in table and np.isfinite(table[y]).any()]) for name, x, ys in groups]
    groups = [group for group in groups if group[2]]
    for x, y in dict.fromkeys((reference["x"], reference["y"]) for reference in run.references):
        if x in table and y in table and not any(x == group[1] and y in group[2] for group in groups):
            groups.append((y, x, [y]))
    panels: list[Panel] = [partial(curve_panel, run, table, group) for group in groups]
    return panel_grid(run, title, panels or [lambda axes: None])


def profile_figure(run: Run, table: Table) -> Figure:
    level = next(iter(table), "")
    variables = [name.removesuffix("_rms") for name in table if name.endswith("_rms")]
    velocities = [name for name in VELOCITIES if name in variables]
    groups: list[Group] = []
    for title, names in [("velocity", velocities)] + [(n, [n]) for n in variables if n not in (*VELOCITIES, "p")]:
        main = sorted(names, key=lambda name: -np.abs(table[name]).max())[:1]
        covariances = [c for v in velocities for m in main for c in (f"{v}_{m}", f"{m}_{v}") if c in table]
        largest = sorted(covariances, key=lambda name: -np.abs(table[name]).max())[:1]
        spread = [f"{name}_rms" for name in names]
        groups.append((f"mean {title}", level, names))
        if "y_plus" in table:
            groups.append((f"mean {title}, in wall units", "y_plus", [f"{name}_plus" for name in main]))
            shown = spread + largest if title == "velocity" else spread
            groups.append((f"{title} fluctuations, in wall units", "y_plus", [f"{name}_plus" for name in shown]))
        else:
            groups.append((f"{title} fluctuations", level, spread))
    return figure_of(run, f"profile in {level}", table, groups)


def line_figure(run: Run, name: str, table: Table) -> Figure:
    varying = [axis for axis in "xyz" if axis in table and len(set(table[axis])) > 1]
    x = varying[0] if len(varying) == 1 else "distance"
    variables = [column for column in table if column not in ("distance", "x", "y", "z")]
    if "u_mean" in table:
        variables = variables[: variables.index("u_mean")]
    groups = [(variable, x, [variable, f"{variable}_mean"]) for variable in variables]
    return figure_of(run, f"line {name}", table, groups)
