"""What a rank sends and holds must not grow with the number of ranks, if its share stays the same."""

import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from scaling import model, workloads
from scaling.trace import Event, Program, busiest, count, entries, within


@pytest.fixture
def program():
    return Program(Path(os.environ["PLENUM_PROGRAM"]), os.environ["PLENUM_LAUNCHER"].split())


# A row of shares, so that every rank has two neighbours, and the flow is the same in each share. Eight shares
# fill a rank that holds the coarse level.
def test_a_flow_on_three_times_the_ranks(program):
    text = workloads.UNWATCHED + "[monitor.probe]\npoint = [0.3, 0.4, 9.5]\n"
    few, many = (workloads.spectral(program, ranks, (8, 8, 4 * ranks), 2, 2, text) for ranks in (8, 24))
    assert many.report["monitors"] == pytest.approx(few.report["monitors"], rel=1e-3, abs=1e-4)
    assert many.report["iterations"]["pressure"] <= few.report["iterations"]["pressure"] + 1
    # Rank 0 also takes whole whatever graph or level is small enough, and those are still growing here.
    assert count(many.traces[1]).heap <= 1.02 * count(few.traces[1]).heap
    assert busiest(many.traces).heap <= 1.5 * busiest(few.traces).heap
    before, after = (busiest(within(trace, "mesh", "set-up") for trace in run.traces) for run in (few, many))
    assert after.longest == before.longest
    assert after.messages <= 2 * before.messages  # as the square of the logarithm at most
    steps = [[workloads.last_steps(trace, 1) for trace in run.traces] for run in (few, many)]
    before, after = map(busiest, steps)
    assert after.widest < model.FAN_IN
    assert after.reductions <= before.reductions + 4
    assert after.bytes <= 1.3 * before.bytes


# In four dimensions a cut is so large that the band about it, which one rank takes, is full at both sizes.
def test_the_band_about_a_cut_stops_growing(program):
    few, many = (workloads.bisect(program, ranks, [side] * 4) for ranks, side in ((8, 16), (20, 20)))
    assert busiest(many.traces).heap <= 1.25 * busiest(few.traces).heap


def test_ghost_layers_stay_the_same_while_a_pencil_does(program):
    def traffic(side):
        plan = f"ranks={side}x{side} x=product y=product z=thomas"
        run = workloads.cartesian(program, side**2, (8, 8 * side, 8 * side), plan, 1, workloads.UNWATCHED)
        return busiest(within(trace, "given values", "momentum", "correction") for trace in run.traces).bytes

    assert traffic(3) == traffic(2) > 0


def test_the_poisson_model_has_the_solvers_traffic(program):
    cells = (8, 16, 32)
    run = workloads.cartesian(program, 16, cells, "ranks=1x16 z=thomas lines=distributed", 1, workloads.UNWATCHED)
    # The first solve also sends what depends on the shift alone.
    later = [within(trace[entries(trace, "pressure")[1] :], "pressure") for trace in run.traces]
    counted, solves = busiest(later), len(entries(later[0], "pressure"))
    assert counted.longest == 8
    assert (counted.messages / solves, counted.bytes / solves) == model.poisson_traffic(cells, 1, 16)


def test_work_hides_messages_but_not_reductions():
    trace = [
        Event("post", 1e-6, ("solve",), (6, 3, 4000, 3, 1000)),
        Event("wait", 7e-6, ("solve",), (6,)),
        Event("reduce", 0, ("solve",), (0,)),
    ]
    seconds = model.replay(trace, model.Network(), 1000, model.Stretch())
    assert seconds == pytest.approx({"work": 8e-6, "solve": 3 * 2e-6 + 4e-6 - 7e-6, "reductions": 10 * 2e-6})
