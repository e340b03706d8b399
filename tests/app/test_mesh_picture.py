"""The quality of a mesh's elements, as a viewer finds it."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from program import plenum, report, settings, two_squares_re2, write_case
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader


def viewed(path: str) -> dict[str, np.ndarray]:
    """The points and fields, through the reader that ParaView uses."""
    reader = vtkXdmfReader()
    reader.SetFileName(path)
    reader.Update()
    grid = reader.GetOutputDataObject(0)
    data = grid.GetPointData()
    fields = {data.GetArrayName(i): vtk_to_numpy(data.GetArray(i)) for i in range(data.GetNumberOfArrays())}
    return fields | {"points": vtk_to_numpy(grid.GetPoints().GetData())}


def test_a_viewer_finds_the_quality_of_a_sheared_box() -> None:
    plenum("mesh", "make", write_case(), "m.xdmf", *settings('mesh.transform=["x + y", "y"]'), ranks=2)
    fields = viewed("m.xdmf")
    y = fields["points"][:, 1]
    assert fields["scaled_jacobian"] == pytest.approx(math.sqrt(0.5))
    assert fields["aspect_ratio"] == pytest.approx(1 / (2 / 3 * math.sqrt(2)))
    assert list(fields["boundary"]) == list((y == -1) + 2 * (y == 1))
    assert Counter(fields["element"]) == dict.fromkeys(range(1, 7), 25)


def test_a_viewer_shows_the_inverted_element_that_a_run_refuses() -> None:
    Path("m.re2").write_bytes(two_squares_re2(middle_top_x=2.5))
    assert "element 2 is inverted" in report("mesh", "convert", "m.re2", "m.xdmf")["refusal"]
    fields = viewed("m.xdmf")
    assert set(fields["element"][fields["least_scaled_jacobian"] < 0]) == {2}
