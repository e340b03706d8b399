"""plenum partition on meshes, and the maps that it writes for Nek5000."""

import os
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from program import failure, plenum, report, two_squares_re2, write_case

Integers = NDArray[np.int64]


def box(elements: list[int]) -> str:
    """Periodic in x."""
    case = f"[mesh.box]\nlower = {[0] * len(elements)}\nupper = {elements}\nelements = {elements}\nperiodic = ['x']\n"
    plenum("mesh", "make", write_case(case + "[fluid]\nviscosity = 1\n[time]\nsteps = 1\nstep = 1\n"), "box.re2")
    return "box.re2"


def public(name: str) -> Path:
    if "PLENUM_TEST_DATA" not in os.environ:
        pytest.skip("PLENUM_TEST_DATA is not set")
    return Path(os.environ["PLENUM_TEST_DATA"], "nek", name)


def read_map(path: str | Path) -> tuple[list[int], Integers, Integers]:
    """The header's counts, the leaves and the corners."""
    data = Path(path).read_bytes()
    assert (data[:5], data[132:136]) == (b"#v001", struct.pack("<f", 6.54321))
    counts = [int(word) for word in data[5:132].split()]
    records = np.frombuffer(data, "<i4", offset=136).reshape(counts[0], -1).astype(np.int64)
    return counts, records[:, 0], records[:, 1:]


def nek_ranks(leaves: Integers, ranks: int) -> Integers:
    """How Nek5000 deals the elements of one region."""
    if ranks & (ranks - 1) == 0:
        return leaves // (max(ranks, int(leaves.max()) + 1) // ranks)
    share, more = divmod(len(leaves), ranks)
    dealt = np.empty_like(leaves)
    dealt[np.argsort(leaves)] = np.repeat(np.arange(ranks), [share] * (ranks - more) + [share + 1] * more)
    return dealt


def shared_nodes(corners: Integers, part_of: Integers) -> int:
    pairs = np.unique(np.stack([corners.ravel(), np.repeat(part_of, corners.shape[1])]), axis=1)
    return int((np.bincount(pairs[0]) > 1).sum())


@pytest.mark.parametrize(("elements", "parts", "ranks"), [([9, 7], 8, 1), ([5, 4, 7], 6, 3), ([100, 91], 3, 2)])
def test_nek_takes_the_parts_from_the_map(elements: list[int], parts: int, ranks: int) -> None:
    command = ["partition", box(elements), "--parts", str(parts), "--output"]
    result = report(*command, "box.parts", ranks=ranks)
    plenum(*command, "box.ma2", ranks=ranks)
    counts, leaves, corners = read_map("box.ma2")
    size = int(np.prod(elements))
    nodes = elements[0] * int(np.prod([count + 1 for count in elements[1:]]))
    depth = size.bit_length() - 1
    assert counts == [size, nodes, depth, 2**depth, corners.size, nodes, 0]
    assert np.array_equal(np.unique(corners), 1 + np.arange(nodes))
    part_of = np.loadtxt("box.parts", dtype=np.int64)
    assert np.array_equal(nek_ranks(leaves, parts), part_of)
    assert (result["shared_nodes"], result["disconnected_parts"]) == (shared_nodes(corners, part_of), 0)
    for others in (2, 4, 5, 16):
        sizes = np.bincount(nek_ranks(leaves, others))
        assert len(sizes) == others
        assert np.ptp(sizes) <= 3


@pytest.mark.parametrize(("name", "parts"), [("turb_pipe_periodic/turbPipe", 4), ("tgv/tgv_8", 8)])
def test_has_the_nodes_of_genmap_and_shares_no_more(name: str, parts: int) -> None:
    result = report("partition", public(name + ".re2"), "--parts", str(parts), "--output", "out.ma2")
    counts, leaves, corners = read_map(public(name + ".ma2"))
    own_counts, _, own_corners = read_map("out.ma2")
    assert own_counts == counts
    assert len(set(zip(corners.ravel(), own_corners.ravel(), strict=True))) == counts[1]
    assert result["shared_nodes"] <= shared_nodes(corners, nek_ranks(leaves, parts))


def test_nek_gets_fluid_and_solid_each_balanced() -> None:
    mesh = public("conj_ht_2d/conj_ht.re2")
    fluid = int(mesh.read_bytes()[17:26])
    assert report("partition", mesh, "--parts", "4", "--output", "out.ma2")["disconnected_parts"] == 0
    leaves = read_map("out.ma2")[1]
    for region in (leaves[:fluid], leaves[fluid:]):
        assert list(np.bincount(nek_ranks(region, 4))) == [len(region) // 4] * 4
    assert "power of two" in failure("partition", mesh, "--parts", "3", "--output", "out.ma2")


@pytest.mark.parametrize(
    ("elements", "options", "expected"),
    [
        ([2, 4], "--parts 2 --output out.ma2", "3 elements or more along a periodic direction"),
        ([3, 4], "--parts 3 --imbalance 0.1 --output out.ma2", "an imbalance needs a power of two"),
        ([3, 4], "--parts 3 --output out.map", "name the output .ma2"),
        ([3, 4], "--parts 13 --output out.ma2", "13 parts of 12"),
    ],
)
def test_refuses_a_map_that_nek_could_not_use(elements: list[int], options: str, expected: str) -> None:
    assert expected in failure("partition", box(elements), *options.split())
    assert list(Path().glob("out*")) == []


def test_refuses_a_collapsed_element() -> None:
    Path("bad.re2").write_bytes(two_squares_re2(0))
    assert "element 1 has an edge of no length" in failure("partition", "bad.re2", "--parts", "2", "--output", "out")
