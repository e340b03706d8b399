"""pymech, an independent reader, checks the field files."""

from pathlib import Path

import numpy as np
import pytest
from program import CASES, plenum, report, settings, write_case
from pymech.neksuite import readnek

FIRST = "out/fields0.f00001"
NEK = "output.format=nek"


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-6), ("float64", 1e-12)])
def test_two_dimensions(ranks: int, precision: str, tolerance: float) -> None:
    changes = settings("time.steps=0", "initial.pressure=y", f"output.precision={precision}", NEK)
    plenum("run", write_case(), *changes, "--output", "out", ranks=ranks)
    field = readnek(FIRST)
    assert (field.ndim, field.nel, list(field.lr1), field.wdsz) == (2, 6, [5, 5, 1], int(precision[5:]) // 8)
    for number, element in enumerate(field.elem):
        x, y = element.pos[:2]
        assert (x.min(), y.min()) == pytest.approx((number % 2, -1 + number // 2 * 2 / 3), abs=tolerance)
        np.testing.assert_allclose(element.vel[:2], [1 - y**2, 0 * y], atol=tolerance)
        np.testing.assert_allclose(element.pres[0], y, atol=tolerance)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_three_dimensions_with_ranges(ranks: int, precision: str) -> None:
    changes = settings("parameters.n=2", "time.steps=2", "time.step=0.01", f"output.precision={precision}", NEK)
    changes += settings("exact.velocity=[sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]")
    summary = report("run", CASES / "taylor_green", *changes, "--output", "out", ranks=ranks)
    field = readnek(FIRST)
    assert (field.ndim, field.nel, field.istep, field.time) == (3, 8, 2, pytest.approx(0.02))
    position, velocity, pressure = (np.array([getattr(e, name) for e in field.elem]) for name in ("pos", "vel", "pres"))
    x, y, z = position.swapaxes(0, 1)
    start = np.stack([np.sin(x) * np.cos(y) * np.cos(z), -np.cos(x) * np.sin(y) * np.cos(z), 0 * z], axis=1)
    assert np.linalg.norm(velocity - start, axis=1).max() == pytest.approx(summary["errors"]["velocity"], abs=1e-6)

    stored = np.asarray(field.elmap) - 1
    nodes = (2, 3, 4)
    ranges = [
        np.stack([f[stored].min(nodes), f[stored].max(nodes)], -1).ravel() for f in (position, velocity, pressure)
    ]
    trailer = np.frombuffer(Path(FIRST).read_bytes()[-8 * 7 * 8 :], np.float32)
    np.testing.assert_array_equal(trailer, np.concatenate(ranges).astype(np.float32))


def test_the_metafile_leads_to_every_field() -> None:
    plenum("run", write_case(), *settings("time.end=0.07", "output.fields_every_time=0.03", NEK), "--output", "out")
    meta = dict(line.split(": ") for line in Path("out/fields.nek5000").read_text().splitlines())
    numbers = np.arange(int(meta["numtimesteps"])) + int(meta["firsttimestep"])
    fields = [readnek("out/" + meta["filetemplate"] % (0, number)) for number in numbers]
    assert [field.time for field in fields] == pytest.approx([0, 0.03, 0.06, 0.07])
    assert fields[-1].elem[-1].pos[0].max() == 2
