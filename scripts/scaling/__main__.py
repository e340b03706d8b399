"""Counts what each rank sends and holds, or models a large run from such counts, and prints a table.

For example: python -m scripts.scaling counts --ranks 2 8 64
"""

import argparse
import shlex
from pathlib import Path

from . import studies
from .trace import Program


def power_of_two(text: str) -> int:
    if int(text) < 1 or int(text).bit_count() != 1:
        raise argparse.ArgumentTypeError(f"{text} is not a power of two")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.scaling", description=__doc__)
    parser.add_argument("study", choices=["counts", "flow", "amg", "poisson"])
    parser.add_argument("--program", type=Path, default=Path("build/bin/plenum"))
    parser.add_argument("--launcher", default="mpirun -n", help="the words before the number of ranks")
    parser.add_argument("--ranks", type=power_of_two, nargs="+", default=[2, 16, 64], help="for counts")
    parser.add_argument("--order", type=int, default=12, help="that flow runs at, to model order 12")
    parser.add_argument("--plan", default="", help="for flow, as solver.poisson; by default the one chosen on 8 ranks")
    parser.add_argument("--side", type=int, default=100, help="of the cube of rows, for amg")
    options = parser.parse_args()
    program = Program(options.program, shlex.split(options.launcher))
    if not program.counter.exists():
        parser.error(f"{program.counter} is missing: build the target plenum_counter, with MPI")
    run = {
        "counts": lambda: studies.counts(program, options.ranks),
        "flow": lambda: studies.flow(program, options.order, options.plan),
        "amg": lambda: studies.amg(program, options.side),
        "poisson": lambda: studies.poisson(program),
    }
    try:
        headings, *rows = run[options.study]()
    except (RuntimeError, OSError) as error:
        raise SystemExit(error) from None
    for row in [headings, ["---"] * len(headings), *rows]:
        print("|", " | ".join(row), "|")


main()
