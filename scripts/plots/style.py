"""What all pictures share."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from .results import Array, Run

STYLE: dict[Any, Any] = {
    "figure.dpi": 110,
    "savefig.bbox": "tight",
    "figure.constrained_layout.w_pad": 0.08,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-3, 5),
    "axes.formatter.offset_threshold": 6,
    "grid.alpha": 0.25,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.9,
    "legend.fontsize": 8,
    "lines.linewidth": 1.4,
}

Panel = Callable[[Axes], None]


def literal(text: str) -> str:
    """Users' text must not be taken for mathematics."""
    return text.replace("$", r"\$")


def new_figure(run: Run, title: str, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height + 0.35), layout="constrained")
    figure.suptitle(literal(f"{run.name}: {title}"), fontsize=11)
    return figure


def panel_grid(run: Run, title: str, panels: Sequence[Panel], columns: int = 0) -> Figure:
    columns = columns or (len(panels) if len(panels) <= 3 else 2 if len(panels) == 4 else 3)
    rows = math.ceil(len(panels) / columns)
    figure = new_figure(run, title, max(6.0, 4.1 * columns), 2.9 * rows)
    for number, panel in enumerate(panels):
        axes = figure.add_subplot(rows, columns, number + 1)
        axes.grid()
        panel(axes)
        if axes.get_legend_handles_labels()[0]:
            axes.legend()
    return figure


def draw_references(axes: Axes, run: Run, x: str, ys: Sequence[str]) -> list[float]:
    """Returns the values that it drew."""
    drawn: list[float] = []
    labels = set()
    for reference in run.references:
        if reference["x"] != x or reference["y"] not in ys:
            continue
        label = None if reference["label"] in labels else literal(reference["label"])
        labels.add(reference["label"])
        if "bounds" in reference:
            low, high = reference["bounds"]
            axes.axhspan(low, high, color="black", alpha=0.15, linewidth=0)
            axes.axhline(low, color="black", linewidth=0.8, linestyle="--", label=label)
            axes.axhline(high, color="black", linewidth=0.8, linestyle="--" if high != low else "")
            drawn += [low, high]
            continue
        points = np.array(reference.get("curve", reference.get("points")), dtype=float).reshape(-1, 2)
        form = "k--" if "curve" in reference else "ko"
        axes.plot(*points.T, form, linewidth=1, markersize=4, fillstyle="none", markeredgewidth=0.8, label=label)
        drawn += list(points[:, 1])
    return drawn


def colour_scale(name: str, values: Array) -> dict[str, Any]:
    """Singular corners must not use up the colours, and a uniform field must not show its round-off."""
    finite = values[np.isfinite(values)]
    if finite.size == 0:
        finite = np.zeros(1)
    low, high = float(finite.min()), float(finite.max())
    usual_low, usual_high = np.percentile(finite, [8, 92] if name == "vorticity" else [0.5, 99.5])
    if usual_high - usual_low < 0.6 * (high - low) and usual_low < usual_high:
        low, high = usual_low, usual_high
    least = max(1e-4 * abs(high), 1e-9)
    if high - low < least:
        low, high = (low + high) / 2 - least, (low + high) / 2 + least
    colours = "inferno" if "temperature" in name or "heat" in name else "viridis"
    if name == "vorticity" or ("pressure" in name and low < -0.2 * high < 0 and high > -0.2 * low):
        colours, high = "RdBu_r", max(high, -low)
        low = -high
    elif "pressure" in name:
        colours = "cividis"
    return {"cmap": colours, "norm": Normalize(low, high)}
