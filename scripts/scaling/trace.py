"""Runs the program under bench/counter.cpp, and reads what that wrote."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple


class Event(NamedTuple):
    kind: str
    work: float
    """CPU seconds since the event before."""
    phases: tuple[str, ...]
    """Those that are open, outermost first. The entry to a phase and the exit from it are inside."""
    numbers: tuple[int, ...]


class Post(NamedTuple):
    requests: int
    messages_out: int
    bytes_out: int
    messages_in: int
    bytes_in: int
    peers: int = 0
    """With those of the posts just before it."""


Trace = list[Event]


def read_trace(path: Path) -> Trace:
    events = []
    phases: tuple[str, ...] = ()
    for line in path.read_text().splitlines():
        kind, work, rest = line.split(" ", 2)
        if kind == "enter":
            phases += (rest,)
        events.append(Event(kind, float(work), phases, () if kind == "enter" else tuple(map(int, rest.split()))))
        if kind == "leave":
            phases = phases[:-1]
    return events


@dataclass(frozen=True)
class Run:
    report: Any
    """What --json printed."""
    traces: list[Trace]


@dataclass(frozen=True)
class Program:
    path: Path
    launcher: Sequence[str]
    """The words before the number of ranks."""

    @property
    def counter(self) -> Path:
        return self.path.resolve().parents[1] / "lib" / "libplenum_counter.so"

    def traced(self, ranks: int, *arguments: str | Path) -> Run:
        tools = [f"{name}={self.counter}" for name in ("LD_PRELOAD", "KOKKOS_PROFILE_LIBRARY", "KOKKOS_TOOLS_LIBS")]
        with tempfile.TemporaryDirectory() as folder:
            start = [*self.launcher, str(ranks), "env", "OMP_NUM_THREADS=1", f"PLENUM_TRACE={folder}", *tools]
            # Open MPI's names for more ranks than cores, of which those that wait give way.
            crowded = {"OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_mpi_yield_when_idle": "1"}
            words = [*start, str(self.path), *map(str, arguments), "--json"]
            done = subprocess.run(words, capture_output=True, text=True, env=crowded | os.environ, check=False)
            if done.returncode != 0:
                raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr}")
            return Run(json.loads(done.stdout), [read_trace(Path(folder, str(rank))) for rank in range(ranks)])


def within(trace: Trace, *names: str) -> Trace:
    """The events of these phases. The work before a phase is entered is not its own."""
    return [
        event._replace(work=0) if event.kind == "enter" and not set(names) & set(event.phases[:-1]) else event
        for event in trace
        if any(name in event.phases for name in names)
    ]


def entries(trace: Trace, name: str) -> list[int]:
    return [k for k, event in enumerate(trace) if event.kind == "enter" and event.phases[-1] == name]


def posts(trace: Trace) -> list[Post]:
    return [Post(*event.numbers) for event in trace if event.kind == "post"]


class Counts(NamedTuple):
    """Messages and bytes are those sent or those received, whichever are more."""

    messages: int
    bytes: int
    widest: int
    """The most ranks that messages are under way with."""
    reductions: int
    longest: int
    """The bytes of the longest reduction."""
    heap: int
    """The peak so far."""


def count(trace: Trace) -> Counts:
    total = Post(*map(sum, zip(Post(0, 0, 0, 0, 0), *posts(trace), strict=True)))
    reductions = [event.numbers[0] for event in trace if event.kind == "reduce"]
    return Counts(
        max(total.messages_out, total.messages_in),
        max(total.bytes_out, total.bytes_in),
        max((post.peers for post in posts(trace)), default=0),
        len(reductions),
        max(reductions, default=0),
        max((event.numbers[0] for event in trace if event.kind == "leave"), default=0),
    )


def busiest(traces: Iterable[Trace]) -> Counts:
    """Each count from the rank where it is largest."""
    return Counts(*map(max, zip(*map(count, traces), strict=True)))
