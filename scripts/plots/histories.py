"""Monitors over time, and what the steps cost."""

import re
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .results import Run
from .style import Panel, draw_references, literal, panel_grid

Group = tuple[str, list[str]]


def groups_of(monitor: dict[str, Any]) -> list[Group]:
    """The title and the columns of each panel that a monitor gets."""
    name, columns = monitor["name"], monitor["columns"]
    match monitor["type"]:
        case "line":
            return []
        case "force":
            return [(f"{name}: {part} coefficient", [f"{name}_{part}"]) for part in ("drag", "lift")]
        case "probe":
            variables: dict[str, list[str]] = {}
            for column in columns:
                title = re.sub(r"_\d+$", "", re.sub(r"_[uvw]$", ": velocity", column))
                variables.setdefault(title, []).append(column)
            return list(variables.items())
        case "heat_balance":
            return [(name, [column for column in columns if column != f"{name}_relative"])]
        case _:
            return [(name, [column for column in columns if column in (name, f"{name}_from_force", f"{name}_max")])]


def monitor_groups(run: Run) -> list[Group]:
    groups = [group for monitor in run.notes.get("monitors", []) for group in groups_of(monitor)]
    usual = ["kinetic_energy"] if groups else ["kinetic_energy", "dissipation", "max_speed"]
    for column in [reference["y"] for reference in run.references if reference["x"] == "time"] + usual:
        if not any(column in columns for _, columns in groups):
            groups.append((column, [column]))
    present = [(title, [column for column in columns if column in run.monitors]) for title, columns in groups]
    return [(title, columns) for title, columns in present if columns]


def draw_mean(axes: Axes, run: Run, column: str) -> None:
    statistics = run.summary.get("statistics", {})
    series = statistics.get("monitors", {}).get(column, {})
    if "statistics_start" not in run.notes or series.get("confidence") is None:
        return
    window, mean, interval = [statistics["start"], statistics["end"]], series["mean"], series["confidence"]
    axes.errorbar(np.mean(window), mean, interval, color="C3", linewidth=1, capsize=3)
    axes.plot(window, [mean, mean], color="C3", linewidth=1, label=f"mean {mean:.5g} ± {interval:.2g}")


def history_panel(run: Run, title: str, columns: list[str], axes: Axes) -> None:
    time = run.monitors["time"]
    for column in columns:
        axes.plot(time, run.monitors[column], "o" if len(time) == 1 else "-", label=column if columns[1:] else None)
    if len(columns) == 1 or title == columns[0]:
        draw_mean(axes, run, columns[0])
    known = draw_references(axes, run, "time", columns)
    axes.set(title=literal(title), xlabel="time")
    # A spike at the start must not flatten the rest.
    later = np.array([*known, *(v for column in columns for v in run.monitors[column][time >= 0.1 * time[-1]])])
    later = later[np.isfinite(later)]
    if later.size > 0:
        margin = max(0.5 * np.ptp(later), 1e-3 * np.abs(later).max(), 1e-12)
        low, high = axes.get_ylim()
        if high - low > 4 * margin or high - low < 0.5 * margin:
            axes.set_ylim(later.min() - margin, later.max() + margin)
    if time[-1] > time[0]:
        axes.set_xlim(time[0], time[-1])


def monitors_figure(run: Run) -> Figure:
    groups = monitor_groups(run) or [("time", ["time"])]
    return panel_grid(run, "monitors", [partial(history_panel, run, *group) for group in groups])


def step_panel(run: Run, title: str, columns: list[str], axes: Axes) -> None:
    # The first row comes before any step.
    for column in columns:
        label = column.removesuffix("_iterations") if columns[1:] else None
        axes.plot(run.monitors["time"][1:], run.monitors[column][1:], label=label, linewidth=1)
    axes.set(title=title, xlabel="time")
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])


def phases_panel(run: Run, axes: Axes) -> None:
    total = run.summary["total_seconds"]
    phases = sorted(
        (seconds, name) for name, seconds in run.summary["phase_seconds"].items() if seconds > 0.002 * total
    )
    bars = axes.barh([name for _, name in phases], [seconds for seconds, _ in phases])
    axes.bar_label(bars, [f"{100 * seconds / total:.1f}%" for seconds, _ in phases], padding=2, fontsize=8)
    axes.set(title=f"wall time: {run.summary['seconds_per_step']:.3g} s a step", xlabel="seconds")
    axes.margins(x=0.15)
    axes.grid(False)


def cost_figure(run: Run) -> Figure:
    iterations = [name for name, values in run.monitors.items() if name.endswith("_iterations") and values.any()]
    groups = [("iterations per step", iterations), ("time step", ["step_size"]), ("CFL number", ["cfl"])]
    panels: list[Panel] = [
        partial(step_panel, run, title, columns) for title, columns in groups if columns and columns[0] in run.monitors
    ]
    if "phase_seconds" in run.summary:
        panels.append(partial(phases_panel, run))
    return panel_grid(run, "solver cost", panels or [partial(step_panel, run, "time", ["time"])])
