#!/usr/bin/env python3
"""Time Wherefore beside its peers, after checking that they agree. `make bench` builds what this runs.

    run.py WORK_DIRECTORY [filter] [library] [store] [sql]

Exits 1 if answers differ or a ratio falls short of its floor.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parent.parent
TOOL = ROOT / ".build/release/wherefore"
LIBRARY = ROOT / "Benchmarks/.build/release/LibraryBenchmark"
STORE = ROOT / "Benchmarks/.build/release/StoreBenchmark"
SQL = ROOT / "Benchmarks/.build/release/SQLBenchmark"
ROUNDS = 9


@dataclass
class Query:
    format: str
    columns: str
    sql: str
    jq: str


QUERIES = {
    "Q1": Query(
        "score > 1000 AND cheatMode == NO AND playerName BEGINSWITH 'Se'",
        "{score:'BIGINT',cheatMode:'BOOLEAN',playerName:'VARCHAR'}",
        "score > 1000 AND NOT cheatMode AND starts_with(playerName,'Se')",
        '.score > 1000 and .cheatMode == false and (.playerName // "" | startswith("Se"))',
    ),
    "Q2": Query(
        "skills CONTAINS 'flying' AND (level IN {3, 5, 8} OR wins < 5)",
        "{skills:'VARCHAR[]',level:'BIGINT',wins:'BIGINT'}",
        "list_contains(skills,'flying') AND (level IN (3,5,8) OR wins < 5)",
        'any((.skills // [])[]; . == "flying") and (.level == 3 or .level == 5 or .level == 8 or (.wins != null and .wins < 5))',
    ),
    "Q3": Query("bio CONTAINS[c] 'dragon'", "{bio:'VARCHAR'}", "contains(lower(bio),'dragon')", '.bio // "" | test("dragon"; "i")'),
    "Q4": Query(
        "distance(location, geo(37.77, -122.42)) <= km(500)",
        "{location:'STRUCT(latitude DOUBLE,longitude DOUBLE)'}",
        "12742*asin(sqrt(pow(sin(radians(location.latitude-37.77)/2),2)"
        "+cos(radians(location.latitude))*cos(radians(37.77))*pow(sin(radians(location.longitude+122.42)/2),2))) <= 500",
        ".location != null and (.location | 0.017453292519943295 as $r | ((.latitude - 37.77) * $r / 2 | sin) as $a"
        " | ((.longitude + 122.42) * $r / 2 | sin) as $b"
        " | ($a * $a + (.latitude * $r | cos) * (37.77 * $r | cos) * $b * $b | sqrt | asin) * 12742 <= 500)",
    ),
}


@dataclass
class Run:
    answer: int
    cpu: float
    wall: float


def command(*arguments: str | Path) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.PIPE)
    assert process.stdout
    output = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    return Run(int(output), usage.ru_utime + usage.ru_stime, time.perf_counter() - start)


def duck(query: Query, data: Path) -> Run:
    """The query alone, without DuckDB's start-up."""
    with duckdb.connect(config={"threads": 1}) as database:
        cpu, wall = time.process_time(), time.perf_counter()
        rows = database.execute(f"SELECT count(*) FROM read_ndjson(?, columns={query.columns}) WHERE {query.sql}", [str(data)]).fetchall()
        return Run(rows[0][0], time.process_time() - cpu, time.perf_counter() - wall)


def agree(name: str, *answers: int) -> None:
    if len(set(answers)) != 1:
        sys.exit(f"{name}: the answers differ: {answers}")


def medians(name: str, *ways: Callable[[], Run]) -> list[Run]:
    """The ways take turns, so that a busy moment on the machine is shared between them."""
    runs = list(zip(*([way() for way in ways] for _ in range(ROUNDS))))
    agree(name, *(run.answer for column in runs for run in column))
    return [Run(column[0].answer, statistics.median(r.cpu for r in column), statistics.median(r.wall for r in column)) for column in runs]


def row(work: str, ours: float, peer: str, theirs: float, unit: str, floor: float = 0) -> bool:
    holds = theirs / ours >= floor
    digits, mark = 3 if unit == "s" else 0, "" if holds else " SHORT"
    print(f"| {work} | {ours:,.{digits}f} {unit} | {peer} | {theirs:,.{digits}f} {unit} | {theirs / ours:.2f}{mark} |", flush=True)
    return holds


def filtering(work: Path) -> list[bool]:
    data, held = work / "scores.jsonl", []
    for name, query in QUERIES.items():
        count = partial(command, TOOL, "filter", "--count", query.format, data, "--threads")
        one, two, peer = medians(name, partial(count, "1"), partial(count, "2"), partial(duck, query, data))
        jq = command("jq", "-n", f"reduce (inputs | select({query.jq})) as $_ (0; . + 1)", data)
        agree(name, one.answer, jq.answer)
        held += [
            row(f"`filter --count`, {name}", one.cpu, f"DuckDB {duckdb.__version__}", peer.cpu, "s", 1.3),
            row(f"`filter --count`, {name}", one.cpu, "jq", jq.cpu, "s", 10),
            row(f"The same on two threads, {name}, wall time", two.wall, "One thread", one.wall, "s", 1.3),
        ]
    return held


def library(work: Path) -> list[bool]:
    data, answers = work / "scores.jsonl", {}
    times: dict[str, list[float]] = {}
    # Each group starts on a fresh heap, as the peer does. Those that are compared with its process take turns with it.
    once: list[list[Path | str]] = [[LIBRARY, data, group] for group in ("structs", "subquery", "dynamic numbers", "dynamic strings")]
    in_turns: list[list[Path | str]] = [[LIBRARY, data, "dynamic Q1"], [work / "gnustep", data, QUERIES["Q1"].format], [LIBRARY, data, "parse"]]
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
            pair(f"Structs, `matches` on each, {name}", f"structs {name} matches", "`#Predicate`", f"structs {name} predicate"),
        ]
    return held + [
        pair("Dynamic values, `filter(matcher)`, Q1", "dynamic Q1 filter", "GNUstep", "gnustep dynamic Q1", 8),
        pair("Dynamic values, `matches` on each, Q1", "dynamic Q1", "GNUstep", "gnustep dynamic Q1", 8),
        pair("Parsing Q1 and writing its `where`", "parse Q1", "GNUstep parsing it", "gnustep parse Q1", 5, same_answer=False),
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
    parts = {"filter": filtering, "library": library, "store": store, "sql": sql}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= parts.keys():
        sys.exit(__doc__)
    print("| Work | Wherefore | Peer | Its time | Peer ÷ Wherefore |\n|---|---|---|---|---|")
    return 0 if all([held for name in sys.argv[2:] or parts for held in parts[name](Path(sys.argv[1]))]) else 1


if __name__ == "__main__":
    sys.exit(main())
