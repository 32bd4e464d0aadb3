"""Times several ways of doing one job, and prints a row of the table for each pair."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOL = ROOT / ".build/dist/wherefore/bin/wherefore"


@dataclass
class Run:
    """`answer` is what every way must agree on, such as a count."""

    answer: int
    cpu: float
    wall: float


def command(*arguments: str | Path, answer: Callable[[bytes], int] = int, output: Path | None = None) -> Run:
    """A whole process, which prints to a pipe or to `output`."""
    start = time.perf_counter()
    if output:
        with output.open("wb") as file:
            process = subprocess.Popen(list(map(str, arguments)), stdout=file)
        printed = b""
    else:
        process = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.PIPE)
        assert process.stdout
        printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status != 0:
        sys.exit(f"This failed: {arguments}")
    return Run(answer(output.read_bytes() if output else printed), usage.ru_utime + usage.ru_stime, wall)


def agree(name: str, *answers: int) -> None:
    if len(set(answers)) != 1:
        sys.exit(f"{name}: the answers differ: {answers}")


def medians(name: str, *ways: Callable[[], Run], rounds: int = 7) -> list[Run]:
    """The ways take turns, so that a busy moment on the machine is shared between them."""
    runs = list(zip(*([way() for way in ways] for _ in range(rounds))))
    agree(name, *(run.answer for column in runs for run in column))
    return [Run(column[0].answer, statistics.median(r.cpu for r in column), statistics.median(r.wall for r in column)) for column in runs]


def row(work: str, ours: float, peer: str, theirs: float, unit: str, floor: float = 0) -> bool:
    """Prints one comparison, and tells whether it meets its floor."""
    holds = theirs / ours >= floor
    digits, mark = {"s": 3, "ms": 1}.get(unit, 0), "" if holds else " SHORT"
    print(f"| {work} | {ours:,.{digits}f} {unit} | {peer} | {theirs:,.{digits}f} {unit} | {theirs / ours:.2f}{mark} |", flush=True)
    return holds
