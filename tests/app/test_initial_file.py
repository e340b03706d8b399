"""A checkpoint or a Nek field file as the initial condition. pymech, an independent reader, says what those hold."""

import os
from pathlib import Path

import numpy as np
import pytest
from program import failure, plenum, report, settings, write_case
from pymech.neksuite import readnek, writenek
from results import last_fields

# What the first run leaves differs from every formula of the second, and is exact from order 3.
SCALARS = settings("fluid.conductivity=1", "scalar.dye.diffusivity=1", "time.steps=0", "fluid.density=2")
GIVEN = {"velocity": "['y*(1 - y^2)', 0]", "pressure": "y", "temperature": "y^3", "dye": "1 + y"}
FIRST = settings(*(f"initial.{name}={formula}" for name, formula in GIVEN.items()))
EXACT = settings(*(f"exact.{name}={formula}" for name, formula in GIVEN.items()))
NEK_FILE = "first/fields0.f00001"
CHECKPOINT = "first/checkpoint_00000000.h5"


def write_first(*changes: str) -> None:
    plenum("run", write_case(), *SCALARS, *FIRST, *settings("output.format=nek", *changes), "--output", "first")


def errors_from(file: str, *changes: str, ranks: int = 1) -> dict[str, float]:
    arguments = [*SCALARS, *EXACT, *settings(f"initial.file={file}", *changes), "--overwrite"]
    errors: dict[str, float] = report("run", "channel.toml", *arguments, ranks=ranks)["errors"]
    return errors


def public(name: str) -> Path:
    if "PLENUM_TEST_DATA" not in os.environ:
        pytest.skip("PLENUM_TEST_DATA is not set")
    return Path(os.environ["PLENUM_TEST_DATA"], "nek", name)


def test_either_kind_of_file_at_any_order() -> None:
    write_first()
    assert max(errors_from(NEK_FILE, "mesh.order=3").values()) < 1e-12
    errors = errors_from(CHECKPOINT, "mesh.order=7", "initial.from_file=['velocity', 'pressure', 'dye']", ranks=3)
    assert errors["temperature"] == pytest.approx(1)
    assert max(errors[name] for name in ("velocity", "pressure", "dye")) < 1e-12


def test_single_precision_in_the_other_byte_order() -> None:
    write_first("output.precision=float32")
    data = Path(NEK_FILE).read_bytes()
    Path("swapped.fld").write_bytes(data[:132] + np.frombuffer(data[132:], np.int32).byteswap().tobytes())
    assert max(errors_from("swapped.fld").values()) < 1e-6


def test_a_file_by_another_writer_with_scalars() -> None:
    write_first()
    field = readnek(NEK_FILE)
    for element in field.elem:
        y = element.pos[1]
        np.testing.assert_allclose([element.temp[0], element.scal[0]], [y**3, 1 + y], atol=1e-14)
    field.elmap = np.array([4, 6, 1, 3, 2, 5], np.int32)
    writenek("shuffled.fld", field)
    assert max(errors_from("shuffled.fld", ranks=2).values()) < 1e-12


def test_files_that_do_not_suit() -> None:
    write_first()
    Path("short.fld").write_bytes(Path(NEK_FILE).read_bytes()[:-1])
    for changes, reason in [
        (["initial.file=absent"], "absent: No such file"),
        (["initial.file=short.fld"], "cut short"),
        (["initial.file=channel.toml"], "takes a checkpoint or a Nek field file"),
        ([f"initial.file={NEK_FILE}", "mesh.box.elements=[3, 2]"], "from another mesh"),
        ([f"initial.file={CHECKPOINT}", "scalar.ink.diffusivity=1", "initial.from_file=['ink']"], "has no ink"),
    ]:
        assert reason in failure("check", "channel.toml", *settings(*changes))
    start = settings(f"initial.file={CHECKPOINT}")
    assert "would remove" in failure("run", "channel.toml", *start, "--output", "first", "--overwrite")


@pytest.mark.parametrize("name", ["conj_ht0.f00001", "conj_ht_single0.f00001"])
def test_a_conjugate_field_from_nek5000(name: str) -> None:
    file = public("conj_ht_2d") / name
    text = f"""
        mesh = {{ file = "{file.parent / "conj_ht.re2"}", order = 3 }}
        fluid = {{ viscosity = 1, conductivity = 1 }}
        solid.conductivity = 1
        initial.file = "{file}"
        boundary.W.type = "wall"
        boundary.v.type = "outflow"
        boundary.O.type = "outflow"
        time.steps = 0
    """
    plenum("run", write_case(text), ranks=2)
    expected = np.array([element.temp[0].ravel() for element in readnek(str(file)).elem])
    np.testing.assert_allclose(last_fields("channel.out")["temperature"], expected, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize(
    ("mesh", "given", "read", "change"),
    [
        ("eddy/eddy_uv.rea", "eddy_uv0.f00002", "eddy_uv0.f00002", "mesh.transform=[2*pi*x, 2*pi*y]"),
        # Two big-endian files with shuffled elements, against the same fields in one.
        ("io_test/io_test.re2", "m22io_test1.f00003", "m12io_test0.f00001", "boundary.W.type=outflow"),
    ],
)
def test_other_fields_from_nek5000(mesh: str, given: str, read: str, change: str) -> None:
    folder = public(mesh).parent
    field = readnek(str(folder / read))
    text = f'mesh = {{ file = "{public(mesh)}", order = {field.lr1[0] - 1} }}\nfluid.viscosity = 1\n'
    plenum("run", write_case(text), *SCALARS, *settings(change, f"initial.file={folder / given}"), ranks=3)
    found = last_fields("channel.out")
    if field.ndim == 2:
        expected = np.array([element.vel.reshape(3, -1).T for element in field.elem])
        np.testing.assert_allclose(found["velocity"], expected, atol=1e-3)
    else:
        np.testing.assert_allclose(found["dye"], [element.scal[0].ravel() for element in field.elem], atol=1e-5)
