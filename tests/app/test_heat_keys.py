"""The case file's keys for heat and scalars: what they mean, and what is refused."""

import pytest
from program import failure, report, settings, write_case

# A fluid at rest on a solid. Heat enters from below, and a dye diffuses down from the top.
LAYERS = """\
[mesh]
order = 3
[mesh.box]
lower = [0, -1]
upper = [1, 1]
elements = [2, 2]
periodic = ["x"]
solid = "y < 0"
[fluid]
viscosity = 1
conductivity = [[0, 2], [100, 2]]
[solid]
conductivity = 0.5
[scalar.dye]
diffusivity = 3
source = 6
[boundary.solid_ymin]
heat_flux = 1
[boundary.interface]
type = "wall"
dye_flux = 3
[boundary.ymax]
type = "wall"
heat_transfer_coefficient = 4
ambient_temperature = 10
dye = 1
[time]
steps = 0
steady_temperature = true
[exact]
temperature = "10.75 - if(y < 0, 2*y, y/2)"
dye = "3 - y - y^2"
"""


@pytest.mark.parametrize("ranks", [1, 3])
def test_layers_reach_their_exact_steady_state(ranks):
    errors = report("run", write_case(LAYERS), ranks=ranks)["errors"]
    assert max(errors["temperature"], errors["dye"]) < 1e-7


def test_a_named_solid_overrules_the_general_table():
    changes = settings("solid.conductivity=7", "solid.solid.conductivity=0.5")
    assert report("run", write_case(LAYERS), *changes)["errors"]["temperature"] < 1e-7


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("fluid.density=1 - T/300", "density must be constant"),
        ("fluid.conductivity=[[2, 1], [1, 2]]", "temperatures must rise"),
        ("fluid.conductivity=[[1, 1]]", "at least two rows"),
        ("solid.conductivity=1 + 2*y", "is not positive at"),
        ("solid.steel.conductivity=1", "no solid 'steel'"),
        ("fluid.gravity=[0, -1]", "'expansion' is missing"),
        ("fluid.bulk_velocity=[1, 0, 0]", "needs 2 entries"),
        ("boundary.ymax.temperature=1", "not both"),
        ("boundary.ymax.heat_transfer_coefficient=-1", "must not be negative"),
        ("boundary.ymax.heat_transfer_coefficient=x - 0.5", "is negative on part"),
        ("boundary.ymax.ambient_temperature=T", "only a property"),
        ("boundary.ymax={type='inflow', velocity=[0, 0], dye=0}", "'temperature' is missing"),
        ("boundary.ymax={temperature=0}", "'type' is missing"),
        ("boundary.interface.temperature=1", "between fluid and solid"),
        ("boundary.solid_ymin.dye=1", "touches only solid"),
        ("scalar.heat.diffusivity=1", "'heat_flux' already has a meaning"),
        ("les={model='wale'}", "needs a 3-D mesh"),
        ("les={wale_constant=0.5}", 'for the model "wale"'),
    ],
)
def test_a_fault_is_named(change, words):
    assert words in failure("run", write_case(LAYERS), *settings(change))
