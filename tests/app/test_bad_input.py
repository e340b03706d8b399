"""Bad input stops every rank with one message and status 2, before any step; a blow-up gives status 1."""

import re
from pathlib import Path

import pytest
from program import CHANNEL, failure, monitors, plenum, settings, two_squares_re2, write_case

pytestmark = pytest.mark.parametrize("ranks", [1, 2])

FROM_FILE = '[mesh]\nfile = "m.re2"\n[fluid]\nviscosity = 1\n[boundary.W]\ntype = "wall"\n[time]\nsteps = 1\n'


def refusal(text: str, ranks: int) -> str:
    message = failure("run", write_case(text), ranks=ranks)
    assert not Path("channel.out").exists()
    return message


def test_unknown_key(ranks: int) -> None:
    message = refusal(CHANNEL.replace("viscosity", "viscocity"), ranks)
    assert message == "channel.toml:11: fluid.viscocity: unknown key; did you mean 'viscosity'?"


def test_bad_expression(ranks: int) -> None:
    message = refusal(CHANNEL.replace("1 - y^2", "1 - 2y"), ranks)
    assert message.startswith("channel.toml:14: initial.velocity: ")
    assert message.endswith("\n    1 - 2y\n         ^")


def test_expression_that_is_not_finite_in_one_corner(ranks: int) -> None:
    message = refusal(CHANNEL.replace("1 - y^2", "sqrt(2.99 - x - y)"), ranks)
    assert "not finite at x = 2, y = 1" in message


def test_boundary_with_no_condition(ranks: int) -> None:
    message = refusal(CHANNEL.replace('periodic = ["x"]', ""), ranks)
    assert "no condition for boundary 'xmin', 'xmax'" in message
    assert "xmin, xmax, ymin, ymax" in message


def test_condition_for_no_boundary(ranks: int) -> None:
    message = refusal(CHANNEL + '[boundary.inlet]\ntype = "wall"', ranks)
    assert "channel.toml:22: boundary.inlet: the mesh has no boundary 'inlet'" in message
    assert "ymin, ymax" in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [(two_squares_re2()[:170], "truncated"), (two_squares_re2()[:-20], "truncated"), (b"$MeshFormat\n" * 20, "not a")],
    ids=["cut in elements", "cut in boundaries", "foreign"],
)
def test_damaged_mesh(ranks: int, content: bytes, cause: str) -> None:
    Path("m.re2").write_bytes(content)
    message = refusal(FROM_FILE, ranks)
    assert "m.re2" in message
    assert cause in message


def test_inverted_element(ranks: int) -> None:
    Path("m.re2").write_bytes(two_squares_re2(middle_top_x=2.5))
    assert re.search(r"element 2\b.*\(2\.\d+, 1\)", refusal(FROM_FILE, ranks))


def test_closed_domain_with_a_net_inflow(ranks: int) -> None:
    text = CHANNEL.replace('type = "wall"', 'type = "inflow"\nvelocity = [0, 1]', 1)
    assert "outflow" in refusal(text, ranks)


def test_blow_up_keeps_the_monitors(ranks: int) -> None:
    unstable = settings(
        "parameters.nu=1e-4",
        "initial.velocity=[1 - y^2, sin(pi*x)*(1 - y^2)]",
        "time.advection=extrapolated",
        "time.step=2",
        "time.steps=500",
        "output.monitors_every_steps=1",
    )
    message = failure("run", write_case(), *unstable, ranks=ranks, status=1)
    assert re.search(r"step \d+", message)
    assert "try" in message.lower()
    assert monitors()[0]["kinetic_energy"] > 0
    assert not Path("channel.out/summary.json").exists()


def test_results_are_replaced_only_when_asked_and_by_a_valid_case(ranks: int) -> None:
    def contents() -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in Path("channel.out").iterdir()}

    case = write_case()
    plenum("run", case, *settings("output.fields_every_steps=1"), ranks=ranks)
    Path("channel.out/notes.txt").write_text("mine")
    before = contents()
    assert "--overwrite" in failure("run", case, ranks=ranks)
    failure("run", case, "--overwrite", *settings("boundary.top.type=wall"), ranks=ranks)
    assert contents() == before
    plenum("run", case, "--overwrite", ranks=ranks)
    plenum("run", case, "--output", "fresh", ranks=ranks)
    assert set(contents()) == {"notes.txt", *(path.name for path in Path("fresh").iterdir())}


def test_output_folder_that_cannot_be_made(ranks: int) -> None:
    assert "Not a directory" in failure("run", write_case(), "--output", "channel.toml/out", ranks=ranks)


def test_misspelt_option(ranks: int) -> None:
    assert "did you mean '--output'?" in failure("run", write_case(), "--ouptut", "a", ranks=ranks)
