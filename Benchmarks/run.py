#!/usr/bin/env python3
"""Time Wherefore beside its peers, after checking that they agree. `make bench` builds what this runs.

    run.py WORK_DIRECTORY [filter] [convert] [library] [store] [sql] [live] [mongodb]

Exits 1 if answers differ or a ratio falls short of its floor.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from cluster import mongodb
from filtering import Q1, filtering
from live import live
from measuring import ROOT, TOOL, agree, command, medians, row

LIBRARY = ROOT / "Benchmarks/.build/release/LibraryBenchmark"
STORE = ROOT / "Benchmarks/.build/release/StoreBenchmark"
SQL = ROOT / "Benchmarks/.build/release/SQLBenchmark"


def start_up(work: Path) -> list[bool]:
    def lines(text: bytes) -> int:
        return text.count(b"\n")

    converting = partial(command, TOOL, "convert", Q1, "--to", "parse", answer=lines)
    ours, jq = medians("convert", converting, partial(command, work / "peers/bin/jq", "-n", "1", answer=lines), rounds=101)
    return [row("`convert`, the whole process", ours.cpu * 1000, "`jq -n 1`", jq.cpu * 1000, "ms")]


def library(work: Path) -> list[bool]:
    data, answers = work / "scores.jsonl", {}
    times: dict[str, list[float]] = {}
    # Each group starts on a fresh heap, as the peer does. Those that are compared with its process take turns with it.
    once: list[list[Path | str]] = [[LIBRARY, data, group] for group in ("structs", "subquery", "dynamic numbers", "dynamic strings")]
    in_turns: list[list[Path | str]] = [[LIBRARY, data, "dynamic Q1"], [work / "gnustep", data, Q1], [LIBRARY, data, "parse"]]
    for arguments in once + in_turns * 5:
        for line in subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, check=True).stdout.splitlines():
            result = json.loads(line)
            times.setdefault(result["name"], []).append(result["ns"])
            answers[result["name"]] = result["answer"]
    ns = {name: statistics.median(runs) for name, runs in times.items()}

    def pair(title: str, ours: str, peer: str, theirs: str, floor: float = 0, same_answer: bool = True) -> bool:
        if same_answer:
            agree(title, answers[ours], answers[theirs])
        return row(title, ns[ours], peer, ns[theirs], "ns", floor)

    held = []
    for name in ("Q1", "Q2"):
        held += [
            pair(f"Structs, `filter(matcher)`, {name}", f"structs {name} filter", "`#Predicate`", f"structs {name} predicate", 15),
            pair(f"Structs, `filter(matcher)`, {name}", f"structs {name} filter", "A hand-written loop", f"structs {name} hand"),
            pair(f"Structs, `matches` on each, {name}", f"structs {name} matches", "`#Predicate`", f"structs {name} predicate", 20),
        ]
    return held + [
        pair("Dynamic values, `filter(matcher)`, Q1", "dynamic Q1 filter", "GNUstep", "gnustep dynamic Q1", 8),
        pair("Dynamic values, `matches` on each, Q1", "dynamic Q1", "GNUstep", "gnustep dynamic Q1", 8),
        pair("Parsing Q1 and writing its `where`", "parse Q1", "GNUstep parsing it", "gnustep parse Q1", 12, same_answer=False),
        pair("IN, 10,000 numbers", "dynamic numbers 10000", "10 numbers", "dynamic numbers 10", 1 / 3),
        pair("IN, 10,000 strings", "dynamic strings 10000", "10 strings", "dynamic strings 10", 1 / 3),
        pair("Sub-query of 100,000 on 1,000,000", "subquery whole", "25,000 on 250,000", "subquery quarter", 1 / 2, same_answer=False),
    ]


def seconds(*arguments: str | Path) -> float:
    """Wall time, since a store also waits for its disk."""
    start = time.perf_counter()
    subprocess.run(list(map(str, arguments)), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def lines(*arguments: str | Path) -> int:
    return subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, check=True).stdout.count(b"\n")


def store_commands(work: Path) -> list[bool]:
    data, by_hand = work / "scores.jsonl", work / "by_hand"
    rounds = []
    for _ in range(3):
        with tempfile.TemporaryDirectory(dir=work) as directory:
            ours, theirs = Path(directory) / "ours", Path(directory) / "theirs"
            importing: list[str | Path] = [TOOL, "store", "import", ours, data, "--class", "Score", "--label", "all"]
            printing: list[str | Path] = [TOOL, "store", "query", ours, "{}", "--class", "Score"]
            rounds.append([
                seconds(*importing), seconds(by_hand, "import", theirs, data),
                seconds(*importing), seconds(*importing, "--replace"),
                seconds(*printing), seconds(by_hand, "print", theirs),
            ])
            agree("store query", lines(*printing), lines(by_hand, "print", theirs))
    first, peer, again, replacing, printed, peer_printed = map(statistics.median, zip(*rounds))
    return [
        row("`store import`", first, "SQLite by hand", peer, "s", 1 / 2),
        row("The same objects again", again, "The first import", first, "s", 1),
        row("The same objects again, with `--replace`", replacing, "The first import", first, "s", 1),
        row("`store query`, printing every row", printed, "SQLite by hand", peer_printed, "s", 1 / 4),
    ]


def store(work: Path) -> list[bool]:
    held = store_commands(work)
    output = subprocess.run([STORE], stdout=subprocess.PIPE, check=True).stdout
    us = {result["name"]: result["ns"] / 1000 for result in map(json.loads, output.splitlines())}
    # A scan takes thousands of times as long as the peer, so a floor of a quarter shows that an index serves.
    return held + [
        row("Store, an indexed value", us["value"], "SQLite by hand", us["value by hand"], "µs", 1 / 2),
        row("The same as a viewer", us["value as a viewer"], "With no viewer", us["value"], "µs", 1 / 2),
        row("Store, one id as a viewer", us["id as a viewer"], "With no viewer", us["id"], "µs", 1 / 2),
        row("Store, an element of an array", us["element"], "SQLite by hand", us["element by hand"], "µs", 1 / 4),
        row("Store, `BEGINSWITH[cd]`", us["prefix"], "SQLite by hand", us["prefix by hand"], "µs", 1 / 4),
    ]


def sql(work: Path) -> list[bool]:
    with tempfile.TemporaryDirectory(dir=work) as directory:
        arguments = [ROOT / "Scripts/with-postgres.sh", SQL, Path(directory) / "books.sqlite"]
        output = subprocess.run(arguments, stdout=subprocess.PIPE, check=True).stdout
    return [
        row(f"{r['name']} (written in {r['writing'] / 1000:,.0f} µs)", r["ns"] / 1000, "SQL by hand", r["by hand"] / 1000, "µs", 1 / 1.5)
        for r in map(json.loads, output.splitlines())
    ]


def main() -> int:
    parts = {"filter": filtering, "convert": start_up, "library": library, "store": store, "sql": sql, "live": live, "mongodb": mongodb}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= parts.keys():
        sys.exit(__doc__)
    print("| Work | Wherefore | Peer | Its time | Peer ÷ Wherefore |\n|---|---|---|---|---|")
    return 0 if all([held for name in sys.argv[2:] or parts for held in parts[name](Path(sys.argv[1]))]) else 1


if __name__ == "__main__":
    sys.exit(main())
