"""The tables of docs/performance.md, each a list of rows under a row of headings."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, median

from . import workloads
from .model import CoarseSolve, Network, Stretch, poisson_seconds, replay
from .trace import Counts, Program, Run, Trace, busiest, count, entries, within

Table = list[list[str]]
NETWORKS = (Network(), Network(pipelined=True))


def counts(program: Program, rank_counts: Sequence[int]) -> Table:
    """With the same share on each rank."""
    columns: list[dict[str, str]] = []
    for ranks in rank_counts:
        flow = workloads.spectral(program, ranks, workloads.cube_for(ranks, 8), 2, 3, workloads.WATCHED)
        cells = workloads.cube_for(ranks, 16)
        grid = workloads.cartesian(program, ranks, cells, "x=product y=product z=thomas", 2, workloads.WATCHED)
        (system,) = workloads.solve(program, [ranks], cells)

        def row(run: Run, *phases: str) -> str:
            return traffic(busiest(within(trace, *phases) for trace in run.traces))

        def size(run: Run, iterations: float | None = None) -> str:
            heaps = [count(trace).heap / 1e6 for trace in run.traces]
            heap = f"{median(heaps):.1f}; {max(heaps):.1f}"
            return heap if iterations is None else f"{heap}; {iterations:.3g}"

        columns.append(
            {
                "Elements: most neighbours": str(busiest(within(t, "advection") for t in flow.traces).widest),
                "mesh and partition": row(flow, "mesh"),
                "set-up": row(flow, "set-up"),
                "a step": traffic(busiest(workloads.last_steps(trace, 1) for trace in flow.traces)),
                "monitors": row(flow, "monitors"),
                "fields and checkpoint": row(flow, "output", "checkpoints"),
                "MB: median; most; pressure iterations": size(flow, flow.report["iterations"]["pressure"]),
                "AMG: set-up": row(system, "AMG set-up"),
                "solve": row(system, "AMG with CG"),
                "MB: median; most; iterations": size(system, system.report["iterations"]),
                "Cartesian: ranks": re.findall(r"ranks=(\S+)", grid.report["poisson_plan"])[0],
                "their set-up": row(grid, "mesh", "set-up"),
                "two steps: Poisson solves": row(grid, "pressure"),
                "the rest": row(grid, "given values", "momentum", "correction"),
                "monitors and output": row(grid, "monitors", "output", "checkpoints"),
                "MB: median; most": size(grid),
            }
        )
    return [["Ranks", *map(str, rank_counts)]] + [[name, *(column[name] for column in columns)] for name in columns[0]]


def traffic(counted: Counts) -> str:
    return f"{counted.messages}; {counted.bytes / 1e3:.0f}; {counted.reductions}"


@dataclass(frozen=True)
class Load:
    """Steps at one number of elements a rank, without their coarse solves."""

    traces: list[Trace]
    stretch: Stretch
    steps: int
    cycles: int
    coarse: CoarseSolve

    def step(self, network: Network, ranks: int, elements: float) -> dict[str, float]:
        slowest = max((replay(trace, network, ranks, self.stretch) for trace in self.traces), key=total)
        slowest["coarse solves"] = self.cycles * self.coarse.seconds(network, ranks, elements)
        return {name: seconds / self.steps for name, seconds in slowest.items()}


def total(seconds: dict[str, float]) -> float:
    return sum(seconds.values())


def work_in(trace: Trace) -> float:
    return sum(event.work for event in trace)


def without_cycles(trace: Trace) -> Trace:
    return [event for event in trace if "AMG cycle" not in event.phases or event.kind == "enter"]


def flow_loads(program: Program, order: int, plan: str) -> tuple[Load, Load]:
    """One mesh on 8 and on 64 ranks, which then hold what 2,560 and 20,480 do of 621,610 elements of order 12.

    Among 64, a rank has all the neighbours that it will ever have; among 8, its work is least disturbed by the others.
    """
    shape, steps = (10, 14, 14), 2
    runs = []
    for ranks in (8, 64):
        runs.append(workloads.spectral(program, ranks, shape, order, 3 + steps, workloads.UNWATCHED, plan))
        plan = runs[0].report["poisson_plan"]
    whole = [[workloads.last_steps(trace, steps) for trace in run.traces] for run in runs]
    few, many = ([without_cycles(trace) for trace in traces] for traces in whole)
    cycles = [len(entries(traces[0], "AMG cycle")) for traces in whole]
    per_row = max(work_in(within(trace, "AMG cycle")) for trace in whole[0]) / cycles[0] / math.prod(shape)
    among_few, among_many = busiest(few), busiest(many)
    coarse = CoarseSolve(per_row, among_many.widest)
    # Work is taken to grow only as the nodes do, which understates it and so the efficiency.
    nodes, face_nodes = (13 / (order + 1)) ** 3, (12 / order) ** 2
    surface = 8 ** (2 / 3) * among_many.bytes / among_few.bytes
    widened = Stretch(nodes, among_many.widest / among_few.widest, surface * face_nodes)
    sped_up = Stretch(nodes * mean(map(work_in, few)) / 8 / mean(map(work_in, many)), 1, face_nodes)
    per_node = 8 * mean(map(work_in, few)) / steps / math.prod(shape) / (order + 1) ** 3
    print(f"In {steps} steps on 64 ranks: {among_many}; cycles on 8 and 64: {cycles}; plan: {plan}")
    print(f"Nanoseconds: {per_node * 1e9:.0f} a node and step, {per_row * 1e9:.0f} a coarse row and cycle\n")
    return Load(few, widened, steps, cycles[0], coarse), Load(many, sped_up, steps, cycles[1], coarse)


def flow(program: Program, order: int, plan: str) -> Table:
    heavy, light = flow_loads(program, order, plan)
    elements = 621_610
    runs = {
        "2,560 ranks": (heavy, 2560, elements),
        "20,480": (light, 20480, elements),
        "160 of 243 elements": (heavy, 160, elements / 16),
        "5,120 of 243": (heavy, 5120, elements * 2),
        "160 of 30": (light, 160, elements / 128),
        "5,120 of 30": (light, 5120, elements / 4),
    }
    table = [["Milliseconds a step", *runs]]
    for network in NETWORKS:
        steps = [load.step(network, ranks, size) for load, ranks, size in runs.values()]
        table += [[name, *(f"{step.get(name, 0) * 1e3:.2f}" for step in steps)] for name in steps[1]]
        times = [total(step) for step in steps]
        ratios = [times[0] / (8 * times[1]), times[2] / times[3], times[4] / times[5]]
        name = "efficiency, pipelined" if network.pipelined else "efficiency"
        table.append([name, *(cell for ratio in ratios for cell in ("", f"{ratio:.1%}"))])
    return table


def amg(program: Program, side: int) -> Table:
    one, ten = workloads.solve(program, [1, 10], [side] * 3)
    table = [["Efficiency on 10 ranks", "Seconds on 1", "With the work as traced", "With one rank's work shared"]]
    for phases in (["AMG set-up"], ["AMG with CG"], ["AMG set-up", "AMG with CG"]):
        alone = work_in(within(one.traces[0], *phases))
        traces = [within(trace, *phases) for trace in ten.traces]
        stretches = [Stretch(), Stretch(alone / sum(map(work_in, traces)))]
        times = [max(total(replay(trace, Network(), 10, stretch)) for trace in traces) for stretch in stretches]
        table.append([" and ".join(phases), f"{alone:.2f}", *(f"{alone / (10 * time):.0%}" for time in times)])
    return [*table, ["iterations", str(one.report["iterations"]), str(ten.report["iterations"]), ""]]


def poisson(program: Program, side: int = 128) -> Table:
    """Each rank's work is taken to stay that of one, though longer transforms cost more."""
    (trace,) = workloads.cartesian(program, 1, [side] * 3, "", 2, workloads.UNWATCHED).traces
    work = work_in(within(trace, "pressure")) / len(entries(trace, "pressure"))
    rank_counts = [2, 8, 64, 512, 4096]
    table = [[f"Communication, beside {work * 1e3:.1f} ms of work", *map(str, rank_counts)]]
    shapes = {
        "growing along z": [[side, side, side * ranks] for ranks in rank_counts],
        "growing along every axis": [list(workloads.cube_for(ranks, side)) for ranks in rank_counts],
    }
    for name, grids in shapes.items():
        times = [poisson_seconds(Network(), cells, ranks) for cells, ranks in zip(grids, rank_counts, strict=True)]
        table.append([name, *(f"{time / (time + work):.0%}" for time in times)])
        table.append(["if all work hid messages", *(f"{max(0, 1 - work / time):.0%}" for time in times)])
    return table
