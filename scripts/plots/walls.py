"""Shear and heat flux over a wall."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import patches
from .maps import Sheet, magnitude, sheets_figure
from .results import Array, Fields, Run
from .style import Panel, literal, panel_grid

ANGLE = "angle (degrees)"


def shown_fields(fields: Fields) -> dict[str, str]:
    """The label of each field that is drawn, by its name in the file."""
    names = ["shear", "heat_flux", "temperature"] if "heat_flux" in fields.values else ["shear", "pressure"]
    shown = {}
    for name in names:
        shown[name] = name.replace("_", " ")
        if f"{name}_mean" in fields.values:
            shown[f"{name}_mean"] = f"mean {shown[name]}"
    return shown


def angles(points: Array, first: int, second: int) -> Array | None:
    """About the middle, and without a jump inside a patch; None unless the wall is one ring round that middle."""
    x, y = (points[..., axis] - (points[..., axis].min() + points[..., axis].max()) / 2 for axis in (first, second))
    position = (x + 1j * y).reshape(len(points), -1)
    centre = position.mean(axis=1, keepdims=True)
    angle = np.degrees(np.angle(centre) % (2 * np.pi) + np.angle(position * centre.conj()))
    widest_gap = np.diff(np.sort(angle % 360, axis=None), prepend=0, append=360).max()
    return angle.reshape(x.shape) if np.abs(position).min() > 0.6 * np.abs(position).max() and widest_gap < 30 else None


def curve_panel(x: Array, label: str, curves: dict[str, Array], axes: Axes) -> None:
    """Each row of the arrays is drawn as a piece of its own."""
    for name, values in curves.items():
        apart = [np.pad(array, ((0, 0), (0, 1)), constant_values=np.nan).ravel() for array in (x, values)]
        axes.plot(*apart, label=literal(name) if len(curves) > 1 else None)
    axes.set(title=literal(next(iter(curves))), xlabel=label)
    low, high = axes.get_ylim()
    least = max(1e-3 * abs(high), 1e-9)
    if high - low < least:
        axes.set_ylim(low - least, high + least)


def curves_figure(run: Run, title: str, x: Array, label: str, values: dict[str, Array]) -> Figure:
    panels: list[Panel] = [
        partial(curve_panel, x, label, {key: values[key] for key in (name, f"mean {name}") if key in values})
        for name in values
        if not name.startswith("mean ")
    ]
    return panel_grid(run, title, panels)


def edge_figure(run: Run, title: str, points: Array, values: dict[str, Array]) -> Figure:
    """Of a wall in 2-D. The shear is signed along the abscissa, so that separation shows."""
    axis = int(np.argmax(np.ptp(points.reshape(-1, 3), axis=0)))
    angle = angles(points, 0, 1)
    x = points[..., axis] if angle is None else angle
    tangent = np.gradient(points, axis=1) * np.sign(x[:, -1] - x[:, 0] + 1e-300)[:, None, None]
    tangent /= np.linalg.norm(tangent, axis=-1, keepdims=True)
    signed = {name: (v * tangent).sum(axis=-1) if v.shape[-1] > 1 else v[..., 0] for name, v in values.items()}
    return curves_figure(run, title, x, "xyz"[axis] if angle is None else ANGLE, signed)


def surface_sheet(points: Array, values: dict[str, Array]) -> Sheet:
    """A plane as it is, a duct unrolled, and anything else seen from an angle."""
    extent = np.ptp(points.reshape(-1, 3), axis=0)
    shortest, middle, longest = (int(axis) for axis in np.argsort(np.round(extent / extent.max(), 3), kind="stable"))

    def triangles(array: Array) -> Array:
        return patches.triangles_of_quads(array[..., None])[..., 0]

    shown = {name: triangles(magnitude(array)) for name, array in values.items()}
    if extent[shortest] < 1e-6 * extent[longest]:
        return Sheet(
            "", ("xyz"[longest], "xyz"[middle]), triangles(points[..., longest]), triangles(points[..., middle]), shown
        )
    for axis in (longest, middle, shortest):
        angle = angles(points, (axis + 1) % 3, (axis + 2) % 3)
        if angle is not None:
            return Sheet(
                "", ("xyz"[axis], ANGLE), triangles(points[..., axis]), triangles(angle), shown, to_scale=False
            )
    along, deep, up = (triangles(points[..., axis]) for axis in (longest, middle, shortest))
    order = np.argsort(-(0.87 * deep + 0.3 * along - 0.4 * up).mean(axis=1))
    x, y = 0.95 * along - 0.33 * deep, 0.92 * up + 0.38 * deep + 0.13 * along
    return Sheet("", ("", ""), x[order], y[order], {name: array[order] for name, array in shown.items()})


def rectilinear_figure(run: Run, title: str, fields: Fields) -> Figure:
    faces = fields.faces()
    flat = next(axis for axis in range(3) if len(faces[axis]) == 1)
    first, second = (axis for axis in range(3) if axis != flat)
    layers = {
        label: np.atleast_3d(np.take(fields.values[name][()], 0, axis=2 - flat))
        for name, label in shown_fields(fields).items()
    }
    if min(len(faces[first]), len(faces[second])) > 3:
        values = {name: magnitude(layer) for name, layer in layers.items()}
        return sheets_figure(
            run, title, [Sheet("", ("xyz"[first], "xyz"[second]), faces[first], faces[second], values)]
        )
    axis = first if len(faces[first]) > len(faces[second]) else second
    curves = {
        name: layer[..., axis % layer.shape[-1]].mean(axis=int(axis != first))[None] for name, layer in layers.items()
    }
    return curves_figure(run, title, (faces[axis][None, 1:] + faces[axis][None, :-1]) / 2, "xyz"[axis], curves)


def figure(run: Run, wall: str, fields: Fields) -> Figure:
    title = f"boundary {wall} at t = {fields.time:.5g}"
    if fields.is_rectilinear:
        return rectilinear_figure(run, title, fields)
    count = patches.points_for(len(fields.grid["numbers"]), fields.nodes_per_axis)
    points = patches.resampled(fields.patches(fields.grid["points"]), count)
    values = {
        label: patches.resampled(fields.patches(fields.values[name]), count)
        for name, label in shown_fields(fields).items()
    }
    if fields.patch_dimension == 1:
        return edge_figure(run, title, points, values)
    return sheets_figure(run, title, [surface_sheet(points, values)])
