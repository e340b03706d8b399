"""mesh make and mesh convert, whose files are read back by other programs."""

import math
import struct
from collections import Counter
from pathlib import Path

import pytest
from program import CASES, CHANNEL, failure, plenum, report, settings, two_squares_re2, write_case
from pymech.neksuite import readre2


def test_a_case_gives_its_conditions_as_nek_codes() -> None:
    moving = settings("boundary.ymax.velocity=[1, 0]")
    info = report("mesh", "make", write_case(), "m.re2", "--refine", "1", *moving, ranks=2)
    assert [(b["name"], b["number"], b["code"]) for b in info["boundaries"]] == [("ymin", 1, "W"), ("ymax", 2, "v")]
    elements = readre2("m.re2").elem
    faces = [face for element in elements for face in element.bcs[0] if face[0]]
    assert (len(elements), Counter(face[0] for face in faces)) == (24, {"W": 4, "v": 4, "P": 12})
    for code, element, side, partner, partner_side, *_ in faces:
        if code == "P":
            here, there = elements[element - 1], elements[int(partner) - 1]
            assert tuple(there.bcs[0][int(partner_side) - 1])[3:5] == (element, side)
            assert abs(there.centroid - here.centroid) == pytest.approx([1.5, 0, 0])


def test_a_case_with_heat_gives_a_second_block() -> None:
    heat = settings("fluid.conductivity=1", "boundary.ymin.temperature=1", "boundary.ymax.heat_flux=2")
    plenum("mesh", "make", write_case(), "m.re2", *heat)
    codes = Counter(face[0] for element in readre2("m.re2").elem for face in element.bcs[1] if face[0])
    assert codes == {"t": 2, "f": 2, "P": 6}


def test_a_pipe_wall_is_written_as_arcs() -> None:
    info = report("mesh", "make", CASES / "laminar_pipe", "m.re2")
    assert (info["volume"], info["boundary_shift"]) == pytest.approx((math.pi / 4, 0))
    elements = readre2("m.re2").elem
    radii = [e.curv[edge, 0] for e in elements for edge in (1, 5) if e.bcs[0][1][0] == "W" and e.ccurv[edge] == "C"]
    assert radii == pytest.approx([0.5] * 2 * info["boundaries"][0]["faces"])


def test_converting_keeps_the_thermal_conditions() -> None:
    heated = struct.pack("<8d8s", 1, 2, 2, 350, 0, 0, 0, 0, b"T".ljust(8))
    Path("in.re2").write_bytes(two_squares_re2() + heated)
    plenum("mesh", "convert", "in.re2", "out.re2", "--refine", "1")
    thermal = [(e.centroid[0], f[0], f[3]) for e in readre2("out.re2").elem for f in e.bcs[1] if f[0]]
    assert thermal == [(1.75, "T", 350)] * 2


def test_a_case_needs_no_more_than_its_mesh() -> None:
    info = report("mesh", "make", write_case(CHANNEL[: CHANNEL.index("[fluid]")]), "m.re2")
    assert [boundary["code"] for boundary in info["boundaries"]] == ["MSH", "MSH"]


def test_a_mesh_too_curved_for_the_format_is_refined_unless_told_not_to_be() -> None:
    # At order 2 its nodes all have positive Jacobians, but Nek5000 would find others that do not.
    bundle = "[mesh.bundle]\npins = 7\nrod_diameter = 6.3\npitch = 7.35\nwire_diameter = 1\nwire_lead = 130\n"
    command = ("mesh", "make", write_case(bundle), "m.re2", "--order", "2")
    assert "with the curves that a .re2 can hold, element" in failure(*command, "--refine", "0")
    assert not Path("m.re2").exists()
    assert report(*command)["refine"] == 1


def test_a_rea_does_not_overwrite_the_re2_that_holds_its_mesh() -> None:
    Path("m.rea").write_text(" **MESH DATA**\n -2 2 2\n")
    Path("m.re2").write_bytes(two_squares_re2())
    assert "overwrite the input" in failure("mesh", "convert", "m.rea", "m.re2", "--refine", "1")


@pytest.mark.parametrize(
    ("output", "cause"), [("m.re2", "overwrite the input"), ("m.exo", "must end in"), ("absent/n.re2", "absent/n.re2")]
)
def test_a_bad_output_changes_nothing(output: str, cause: str) -> None:
    Path("m.re2").write_bytes(two_squares_re2())
    assert cause in failure("mesh", "convert", "m.re2", output, "--refine", "1")
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("m.re2", two_squares_re2())]
