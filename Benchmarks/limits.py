#!/usr/bin/env python3
"""Run hostile input through `wherefore` under a 512 MB cap on its address space, and print the time and memory taken.

    limits.py PATH/TO/wherefore

Input past a limit must draw a `limit` diagnostic within a second. Input below the limits is run at a quarter of its size
and at the whole, and must not take more than eight times as long at the whole, where a square would take sixteen.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CAP = 512 << 20
ROW = '{"objectId":"1","a":[1,2,3,4]}\n'
COMMANDS = [
    ["filter", "--count", "--threads=1", "--data=.", "A.jsonl"],
    ["convert", "--to=predicate"],
    ["convert", "--to=sqlite", "--layout=document"],
    ["convert", "--to=postgres", "--layout=document"],
    ["convert", "--to=mongodb"],
    ["explain", "--to=parse"],
    *(["convert", "--to=parse", f"--profile={profile}"] for profile in ("server", "ios-sdk", "las")),
]


def nest(count: int, opening: str, core: str, closing: str) -> str:
    return opening * count + core + closing * count


def text_row(text: str) -> str:
    return f'{{"s":"{text}"}}\n'


PAST_A_LIMIT = {
    "100 MB of query": ("a == '" + "x" * 100_000_000 + "'", ROW),
    "500,000 parentheses": (nest(500_000, "(", "a == 1", ")"), ROW),
    "80,000 levels of $or": (nest(80_000, '{"$or":[', "{}", "]}"), ROW),
    "140,000 clauses": ("||".join(["a==1", "b>2"] * 70_000), ROW),
    "400,000 list items": ("a IN {" + ",".join(["1"] * 400_000) + "}", ROW),
    "400,000 list items in JSON": ('{"a":{"$in":[' + ",".join(["1"] * 400_000) + "]}}", ROW),
    "A row of 100 MB": ("s == 1", text_row("x" * 100_000_000)),
    "A row 1,000,000 deep": ("s == 1", '{"s":' + nest(1_000_000, "[", "", "]") + "}\n"),
    "19 nested BETWEENs": (nest(19, "SUBQUERY(a, $x, ", "b == 1", ").@count BETWEEN {1, 2}"), ROW),
    "20 nested SUBQUERYs": (nest(20, "SUBQUERY(a, $x, ", "$x == 0", ").@count > 0"), ROW),
    "A catastrophic regular expression": ("s MATCHES '(a+)+b?c'", text_row("a" * 60 + "!c")),
    "The same, under the limit at each place": ("regex(s, '(a+)+$')", text_row(("a" * 16 + "!") * 500_000)),
}

BELOW_THE_LIMITS: dict[str, tuple[int, Callable[[int], tuple[str, str]]]] = {
    "100,000 items in an IN list": (100_000, lambda n: ("a IN {" + ",".join(map(str, range(n))) + "}", ROW)),
    "10,000 ORed clauses": (10_000, lambda n: (" OR ".join(f"k{i % 500} > {i}" for i in range(n)), ROW)),
    "10,000 ANDed clauses": (10_000, lambda n: (" AND ".join(f"k{i} != {i}" for i in range(n)), ROW)),
    "30 ANDed pairs of ORs": (30, lambda n: (" AND ".join(f"(a{i} == 1 OR b{i} == 2)" for i in range(n)), ROW)),
    "32 nested sub-queries": (32, lambda n: (nest(n, "p IN query('A', ", "a == 1", ")"), ROW)),
    "LIKE '*a*a*a*a*a*b' on 16,000,000 bytes": (16_000_000, lambda n: ("s LIKE '*a*a*a*a*a*b'", text_row("a" * n))),
}


@dataclass
class Outcome:
    seconds: float
    megabytes: int
    status: int
    diagnostics: str


def run(tool: Path, directory: Path, command: list[str]) -> Outcome:
    # GNU time is what forks the tool, so the peak is the tool's own and not this script's.
    capped = ["prlimit", f"--as={CAP}", "--cpu=20", "/usr/bin/time", "--format=%M", "--output=peak", str(tool)]
    with (directory / "errors").open("w") as errors:
        arguments = [*capped, *command, "--class=A", "--query-file=query", "--diagnostics=json"]
        process = subprocess.Popen(arguments, cwd=directory, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
    peak = int((directory / "peak").read_text().split()[-1])
    return Outcome(usage.ru_utime + usage.ru_stime, peak >> 10, os.waitstatus_to_exitcode(status), (directory / "errors").read_text())


def run_all(tool: Path, query: str, rows: str, commands: list[list[str]]) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "query").write_text(query)
        (Path(name) / "A.jsonl").write_text(rows)
        return [run(tool, Path(name), command) for command in commands]


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    tool, failures = Path(sys.argv[1]).resolve(), 0

    def report(name: str, outcomes: list[Outcome], faults: list[str]) -> None:
        nonlocal failures
        failures += len(faults)
        print(f"| {name} | {max(o.seconds for o in outcomes):.2f} s | {max(o.megabytes for o in outcomes)} MB |", *faults, flush=True)

    print("| Input | CPU time | Peak memory |\n|---|---|---|")
    for name, (query, rows) in PAST_A_LIMIT.items():
        outcomes = run_all(tool, query, rows, COMMANDS[:1])
        report(name, outcomes, [f"FAILS: {o}"[:400] for o in outcomes if o.status != 1 or '"kind":"limit"' not in o.diagnostics or o.seconds > 1])
    for name, (size, make) in BELOW_THE_LIMITS.items():
        quarter, whole = (run_all(tool, *make(count), COMMANDS) for count in (size // 4, size))
        faults = [
            f"FAILS: {command} {small.seconds:.2f} s, then {large}"[:400]
            for command, small, large in zip(COMMANDS, quarter, whole)
            if large.status not in ((0,) if command[0] == "filter" else (0, 1)) or large.seconds > 8 * small.seconds + 0.05
        ]
        report(name, whole, faults)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
