"""Time on a network that is only described: a latency for each message, and a bandwidth for each rank."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .trace import Post, Trace

FAN_IN = 8  # as in src/core/rank_groups.hpp


@dataclass(frozen=True)
class Network:
    latency: float = 2e-6
    bandwidth: float = 1e9
    pipelined: bool = False
    """Whether messages that are posted together pay one latency between them."""

    def transfer(self, messages: float, size: float) -> float:
        return self.latency * (min(messages, 1) if self.pipelined else messages) + size / self.bandwidth

    def reduction(self, ranks: int, size: float) -> float:
        """Recursive doubling, or a scatter and a gather if that is quicker."""
        stages = math.ceil(math.log2(ranks))
        return min(stages * self.transfer(1, size), 2 * (stages * self.latency + size / self.bandwidth))


@dataclass(frozen=True)
class Stretch:
    """Factors from the run that was traced to the one that is modelled."""

    work: float = 1
    messages: float = 1
    size: float = 1


def replay(trace: Trace, network: Network, ranks: int, stretch: Stretch) -> dict[str, float]:
    """One rank's seconds of work, and of waiting in each phase and for reductions, if its peers keep step with it.

    A rank sends and receives at once, and messages travel while it works.
    """
    seconds: dict[str, float] = defaultdict(float)
    now = sent = received = 0.0
    arrivals: deque[float] = deque()
    for event in trace:
        seconds["work"] += stretch.work * event.work
        now += stretch.work * event.work
        delay = 0.0
        if event.kind == "post":
            post = Post(*event.numbers)
            sent = max(sent, now) + network.transfer(
                stretch.messages * post.messages_out, stretch.size * post.bytes_out
            )
            received = max(received, now) + network.transfer(
                stretch.messages * post.messages_in, stretch.size * post.bytes_in
            )
            arrivals.extend([max(sent, received)] * post.requests)
        elif event.kind == "wait":
            delay = max([now] + [arrivals.popleft() for _ in range(event.numbers[0])]) - now
            seconds[event.phases[0] if event.phases else "other"] += delay
        elif event.kind == "reduce":
            delay = network.reduction(ranks, event.numbers[0])
            seconds["reductions"] += delay
        now += delay
    return seconds


@dataclass(frozen=True)
class CoarseSolve:
    """An AMG cycle on the elements' corners, by the rules of src/sparse/amg.cpp. No work hides its messages."""

    seconds_per_row: float
    """Of a whole cycle on one rank."""
    neighbours: int
    degree: int = 3
    coarsening: float = 20
    least_rows_per_rank: int = 1500
    rows_per_message: int = 200

    def seconds(self, network: Network, ranks: int, rows: float) -> float:
        total, stride, steps = 0.0, 1, [self.degree, self.degree]
        while True:
            planned = stride
            while planned < ranks and rows < self.least_rows_per_rank * math.ceil(ranks / planned):
                planned *= 2
            while stride < planned:
                senders = min(FAN_IN, planned // stride, math.ceil(ranks / stride))
                senders -= stride == 1  # only then is the new holder among them
                stride *= min(FAN_IN, planned // stride)
                total += 2 * network.transfer(senders, 4 * rows * min(1, stride / ranks))
            holders, own = math.ceil(ranks / stride), rows * min(1, stride / ranks)
            total += self.seconds_per_row * own
            if holders == 1:
                return total
            neighbours = min(holders - 1, self.neighbours)
            products = steps.pop() if steps else 2 * self.degree
            if neighbours >= FAN_IN and own < self.rows_per_message * neighbours:
                products = 1  # the others keep their ghosts
            # Those before and after the correction, a restriction and a prolongation. The halo is two floats deep.
            total += (2 * products + 2) * network.transfer(neighbours, 2 * 4 * 6 * own ** (2 / 3))
            rows /= self.coarsening


def merging_ranks(ranks: int) -> Iterator[int]:
    """At each stage of a tridiagonal solve over a power of two of ranks."""
    while ranks > 1:
        yield min(ranks, FAN_IN)
        ranks //= min(ranks, FAN_IN)


def poisson_traffic(cells: Sequence[int], along_y: int, along_z: int) -> tuple[int, float]:
    """A rank's messages and bytes in one solve with distributed lines along z, as in poisson/detail/direct.cpp.

    The shift is that of the solve before.
    """
    own = math.prod(cells) // (along_y * along_z)
    planes = cells[2] // along_z
    pieces = min(planes, own // max(1 << 17, 4096 * max(along_y, along_z)) + 2)
    messages, size = 2 * pieces * (along_y - 1), 2 * 8 * own * (1 - 1 / along_y)
    lines = own / planes
    for count in merging_ranks(along_z):
        messages += 2 * (count - 1)
        size += 8 * (2 + 2) * lines * (1 - 1 / count)
        lines /= count
    return messages, size


def poisson_seconds(network: Network, cells: Sequence[int], ranks: int) -> float:
    """Communication in a singular solve, on the best grid of a power of two of ranks, with none of it hidden."""
    grids = [(1 << k, ranks >> k) for k in range(ranks.bit_length())]
    fitting = [(y, z) for y, z in grids if y <= min(cells[:2]) and z <= cells[2]]
    # The singular line loses three means.
    return min(network.transfer(*poisson_traffic(cells, y, z)) + 3 * network.reduction(z, 8) for y, z in fitting)
