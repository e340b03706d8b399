"""VTK's XDMF reader, which ParaView uses, checks the HDF5 field files."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from program import CASES, plenum, settings, write_case
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader


def read(path: str | Path) -> dict[float, Any]:
    """The data set at each time."""
    reader = vtkXdmfReader()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    series = {}
    for time in reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()) or [0]:
        reader.UpdateTimeStep(time)
        series[time] = reader.GetOutputDataObject(0).NewInstance()
        series[time].DeepCopy(reader.GetOutputDataObject(0))
    return series


def on_points(data: Any, name: str) -> np.ndarray:
    return np.asarray(vtk_to_numpy(data.GetPoints().GetData() if name == "xyz" else data.GetPointData().GetArray(name)))


def sizes(data: Any, measure: str) -> np.ndarray:
    cells = vtkCellSizeFilter()
    cells.SetInputData(data)
    cells.Update()
    return np.asarray(vtk_to_numpy(cells.GetOutput().GetCellData().GetArray(measure)))


def test_a_series_through_a_change_of_order_ranks_and_precision() -> None:
    growing = settings("fluid.conductivity=1", "fluid.heat_source=2", "output.fields_every_steps=2")
    plenum("run", write_case(), *growing, *settings("time.steps=2"), ranks=3)
    plenum("run", "channel.toml", *growing, *settings("mesh.order=2", "output.precision=float32"), "--resume")
    Path("channel.out").rename("moved & <renamed>")
    series = read("moved & <renamed>/fields.xdmf")
    assert list(series) == pytest.approx([0, 0.02, 0.03])
    assert [data.GetNumberOfCells() for data in series.values()] == [96, 96, 24]
    for time, data in series.items():
        y = on_points(data, "xyz")[:, 1]
        np.testing.assert_allclose(on_points(data, "velocity").T, [1 - y**2, 0 * y, 0 * y], atol=1e-6)
        np.testing.assert_allclose(on_points(data, "temperature"), 2 * time, atol=1e-5)
        assert sizes(data, "Area").sum() == pytest.approx(4)
    (wall,) = read("moved & <renamed>/wall_ymin.xdmf").values()
    assert sizes(wall, "Length").sum() == pytest.approx(2)
    np.testing.assert_allclose(on_points(wall, "shear")[:, 0], 1, atol=1e-5)


def test_curved_cells_walls_and_means() -> None:
    changes = settings("time.steps=2", "statistics={start=0, every_steps=1}", "mesh.order=5")
    plenum("run", CASES / "laminar_pipe", *changes, *settings("initial.velocity=[0, 0, 2 - 8*(x^2 + y^2)]"), ranks=2)
    (data,), (wall,), (mean,) = (
        read(f"laminar_pipe.out/{name}.xdmf").values() for name in ("fields", "wall_wall", "mean")
    )
    z = on_points(data, "xyz")[:, 2]
    volumes = sizes(data, "Volume")
    assert volumes.min() > 0
    # The cells are straight, so the wall is the polygon through its points.
    on_wall = on_points(wall, "xyz")
    angles = np.sort(np.arctan2(on_wall[:, 1], on_wall[:, 0]))
    arcs = np.diff(angles, append=angles[0] + 2 * np.pi)
    assert volumes.sum() == pytest.approx(np.sin(arcs).sum() / 8 * np.ptp(z), rel=1e-6)
    assert sizes(wall, "Area").sum() == pytest.approx(np.sin(arcs / 2).sum() * np.ptp(z), rel=1e-6)
    for volume in (data, mean):
        x, y, _ = on_points(volume, "xyz").T
        np.testing.assert_allclose(on_points(volume, "velocity")[:, 2], 2 - 8 * (x**2 + y**2), atol=1e-4)


def test_a_stretched_cartesian_grid_and_its_flat_walls() -> None:
    text = """
        mesh.cartesian = { lower = [0, 0, 0], upper = [1, 2, 3], cells = [4, 6, 8], stretch = [0, 2, 0] }
        fluid = { viscosity = 1, conductivity = 1 }
        initial.temperature = "x + 10*y + 100*z"
        boundary.default.type = "wall"
        time = { steps = 0, step = 0.1 }
    """
    plenum("run", write_case(text), ranks=2)
    for name, shape in [
        ("fields", (4, 6, 8)),
        ("wall_xmin", (1, 6, 8)),
        ("wall_ymax", (4, 1, 8)),
        ("wall_zmin", (4, 6, 1)),
    ]:
        (data,) = read(f"channel.out/{name}.xdmf").values()
        assert data.GetNumberOfCells() == np.prod(shape)
        centres = vtkCellCenters()
        centres.SetInputData(data)
        centres.Update()
        # An insulated wall has the temperature of the cell beside it.
        along = [weight * (count > 1) for weight, count in zip([1, 10, 100], shape, strict=True)]
        rest = on_points(centres.GetOutput(), "temperature") - on_points(centres.GetOutput(), "xyz") @ along
        np.testing.assert_allclose(rest, 0 if name == "fields" else rest[0], atol=1e-4)
        assert on_points(centres.GetOutput(), "velocity" if name == "fields" else "shear").shape == (np.prod(shape), 3)


def test_a_cartesian_grid_in_two_dimensions() -> None:
    text = """
        mesh.cartesian = { lower = [0, 0], upper = [2, 3], cells = [4, 6] }
        fluid.viscosity = 1
        boundary.default.type = "wall"
        time.steps = 0
    """
    plenum("run", write_case(text))
    for name, measure, count, size in [("fields", "Area", 24, 0.25), ("wall_xmax", "Length", 6, 0.5)]:
        (data,) = read(f"channel.out/{name}.xdmf").values()
        assert sizes(data, measure) == pytest.approx([size] * count)
        assert data.GetCellData().GetArray("pressure").GetNumberOfTuples() == count
