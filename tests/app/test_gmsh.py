"""Meshes that Gmsh itself writes."""

import math
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from program import failure, plenum, report, settings, write_case

pytestmark = pytest.mark.skipif(shutil.which("gmsh") is None, reason="Gmsh is not installed")

# A quarter of a ring, of radii 1 and 2. Its outline goes round clockwise.
RING = """
Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {0, 1, 0}; Point(4) = {0, 2, 0}; Point(5) = {2, 0, 0};
Circle(1) = {2, 1, 3}; Line(2) = {3, 4}; Circle(3) = {4, 1, 5}; Line(4) = {5, 2};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1};
Transfinite Curve{1, 3} = 5; Transfinite Curve{2, 4} = 3;
"""
QUADS = "Transfinite Surface{1}; Recombine Surface{1};"
FLAT = 'Physical Surface("water") = {1}; Physical Curve("wall", 7) = {1, 3}; Physical Curve("cuts", 4) = {2, 4};'


def extruded(how: str) -> str:
    return f"""
e[] = Extrude{{0, 0, 1}}{{Surface{{1}}; {how}}};
Physical Volume("water") = {{e[1]}};
Physical Surface("wall", 7) = {{e[2], e[4]}}; Physical Surface("cuts", 4) = {{e[3], e[5]}};
Physical Surface("bottom", 1) = {{1}}; Physical Surface("top", 2) = {{e[0]}};
"""


SHAPES = {
    "quads": RING + QUADS + FLAT,
    "triangles": RING + FLAT,
    "hexes": RING + QUADS + extruded("Layers{2}; Recombine;"),
    "prisms": RING + extruded("Layers{2}; Recombine;"),
    "tetrahedra": RING + "Transfinite Surface{1};" + extruded("Layers{2};"),
}
FORMATS = ["-format msh22", "-format msh22 -bin", "-format msh41", "-format msh41 -bin"]
ORDERS = ["-order 1", "-order 2", "-order 2 -setnumber incomplete 1"]

BOX = """
SetFactory("OpenCASCADE");
Box(1) = {0, -1, 0, 1, 2, 1}; MeshSize{:} = 2;
Periodic Surface{2} = {1} Translate{1, 0, 0}; Periodic Surface{6} = {5} Translate{0, 0, 1};
Physical Volume("water") = {1}; Physical Surface("wall") = {3, 4};
"""
NAMED_ENDS = 'Physical Surface("left") = {1}; Physical Surface("right") = {2}; Physical Surface("sides") = {5, 6};'
STRUCTURED = "Transfinite Curve{:} = 3; Transfinite Surface{:}; Recombine Surface{:}; Transfinite Volume{1};"
POISEUILLE = """
[mesh]
file = "m.msh"
order = 4
[fluid]
viscosity = 0.5
force = [1, 0, 0]
[initial]
velocity = ["1 - y^2", 0, 0]
[exact]
velocity = ["1 - y^2", 0, 0]
[boundary.default]
type = "wall"
[time]
steps = 2
step = 0.001
"""


def gmsh(geometry: str, options: str = "") -> Path:
    Path("m.geo").write_text(f"If (Exists(incomplete)) Mesh.SecondOrderIncomplete = 1; EndIf\n{geometry}\n")
    subprocess.run(["gmsh", "-3", "m.geo", "-o", "m.msh", *options.split()], check=True, capture_output=True)
    return Path("m.msh")


def ring_area(second_order: bool) -> float:
    """With four chords or parabolas to each arc. A parabola cuts off two thirds of chord times height."""
    angle = math.pi / 8
    segment = 2 / 3 * 2 * math.sin(angle / 2) * (1 - math.cos(angle / 2))
    return 4 * (2**2 - 1) * (math.sin(angle) / 2 + (segment if second_order else 0))


# Every element type once, and every format with three or more of them.
@pytest.mark.parametrize(
    ("shape", "order", "form"),
    [
        (shape, order, FORMATS[(i + j) % 4])
        for i, shape in enumerate(SHAPES)
        for j, order in enumerate(ORDERS)
        if j < 2 or shape not in ("triangles", "tetrahedra")
    ],
)
def test_every_element_type_has_its_shape_and_names(shape: str, order: str, form: str) -> None:
    info = report("mesh", "info", gmsh(SHAPES[shape], f"{order} {form}"), "--order", "5")
    area = ring_area(order != "-order 1")
    areas = {boundary["name"]: boundary["area"] for boundary in info["boundaries"]}
    # Gmsh finds the points of an arc by iteration.
    assert info["volume"] == pytest.approx(area, rel=1e-7)
    assert areas.pop("wall") == pytest.approx(3 * math.pi / 2, rel=1e-2 if order == "-order 1" else 1e-4)
    assert areas == pytest.approx({"cuts": 2} | ({"bottom": area, "top": area} if info["dimension"] == 3 else {}))
    assert ([zone["name"] for zone in info["zones"]], info["flaws"]) == (["water"], [])


@pytest.mark.parametrize("form", FORMATS)
def test_mixed_elements_in_several_groups_convert_alike_on_any_number_of_ranks(form: str) -> None:
    mixed = "Transfinite Curve{1} = 4; Mesh.RecombinationAlgorithm = 0; Recombine Surface{1};"
    groups = 'Physical Volume("all") = {e[1]}; Physical Surface("lid", 9) = {e[0]};'
    path = gmsh(RING + mixed + extruded("Layers{2}; Recombine;") + groups, f"-order 2 {form}")
    info = report("mesh", "convert", path, "three.re2", "--order", "3", ranks=3)
    plenum("mesh", "convert", path, "one.re2", "--order", "3")
    assert Path("one.re2").read_bytes() == Path("three.re2").read_bytes()
    numbers = {boundary["name"]: boundary["number"] for boundary in info["boundaries"]}
    assert numbers == {"bottom": 1, "top:lid": 2, "cuts": 4, "wall": 7}
    assert info["volume"] == pytest.approx(3 * math.pi / 4, rel=1e-3)


@pytest.mark.parametrize(
    ("geometry", "options"),
    [(BOX, "-bin"), (BOX + NAMED_ENDS, "-format msh22"), (BOX + NAMED_ENDS + STRUCTURED, "-part 2")],
    ids=["unnamed", "named", "structured"],
)
def test_linked_surfaces_are_periodic_and_the_mesh_runs(geometry: str, options: str) -> None:
    gmsh(geometry, options)
    assert report("run", write_case(POISEUILLE))["errors"]["velocity"] < 1e-7


def test_an_unmatched_periodic_face_is_refused_with_its_position() -> None:
    path = gmsh(BOX + NAMED_ENDS + STRUCTURED)
    assert "\n1 1 1\n" in path.read_text()
    path.write_text(path.read_text().replace("\n1 1 1\n", "\n1 1.2 1\n", 1))
    case = write_case(POISEUILLE)
    for arguments in (("mesh", "info", path), ("run", case)):
        assert "unmatched periodic face: the file links the face of element" in failure(*arguments)
    info = report("mesh", "info", case, *settings("mesh.periodic_links=false"))
    assert [boundary["name"] for boundary in info["boundaries"]] == ["wall", "left", "right", "sides"]


def test_a_forgotten_surface_is_not_taken_for_a_wall() -> None:
    path = gmsh(BOX.replace("{3, 4}", "{3}") + STRUCTURED)
    (flaw,) = report("mesh", "info", path)["flaws"]
    assert (flaw["kind"], flaw["faces"], flaw["position"][1]) == ("unnamed_faces", 4, 1)
    assert flaw["message"] in failure("run", write_case(POISEUILLE))
    plenum("check", "channel.toml", *settings("boundary.ymax.type=wall"))


def test_volumes_meshed_apart_have_hanging_nodes() -> None:
    path = gmsh("""SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1}; Box(2) = {1, 0, 0, 1, 0.7, 1};
        MeshSize{1:8} = 1; MeshSize{9:16} = 0.4; Physical Volume(1) = {1, 2}; Physical Surface("wall") = {1:12};""")
    (flaw,) = report("mesh", "info", path, "--order", "1")["flaws"]
    assert (flaw["kind"], flaw["position"][0]) == ("hanging_node", 1)
    assert failure("run", write_case(POISEUILLE), ranks=2) == flaw["message"]


def test_solids_go_last_in_a_re2() -> None:
    path = gmsh("""SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 1}; Rectangle(2) = {0, 1, 0, 1, 2};
        Coherence; Physical Surface("steel") = {1}; Physical Surface("water") = {2}; MeshSize{:} = 1;
        Physical Curve("outside") = Abs(CombinedBoundary{Surface{:};});""")
    assert "did you mean 'steel'" in failure("mesh", "info", path, "--solid", "stel")
    before = report("mesh", "convert", path, "m.re2", "--solid", "steel")
    after = report("mesh", "info", "m.re2")
    assert after["solid_elements"] == before["solid_elements"] > 0
    assert (after["volume"], after["fluid_volume"]) == pytest.approx((3, 2))
    assert [boundary["area"] for boundary in after["boundaries"]] == pytest.approx([1, 8])


def test_a_binary_file_that_claims_too_much_or_is_cut_short_is_refused() -> None:
    path = gmsh(SHAPES["hexes"], "-bin")
    whole = path.read_bytes()
    count = whole.index(b"$Nodes\n") + len(b"$Nodes\n") + 8
    for damaged in (whole[:count] + struct.pack("<q", 2**60) + whole[count + 8 :], whole[:-100]):
        path.write_bytes(damaged)
        assert "truncated" in failure("mesh", "info", path)
