"""Times the index of subscriptions and a store's observers."""

import json
import subprocess
from pathlib import Path

from measuring import ROOT, row

LIVE = ROOT / "Benchmarks/.build/release/LiveBenchmark"


def figures(*arguments: str | int | Path) -> dict[str, float]:
    """Each case has a process to itself, so that it starts on a fresh heap."""
    printed: dict[str, float] = json.loads(subprocess.run([LIVE, *map(str, arguments)], stdout=subprocess.PIPE, check=True).stdout)
    return printed


def index(work: Path) -> list[bool]:
    subscriptions, scores = work / "subscriptions.jsonl", work / "scores.jsonl"
    few, many, most = (figures("match", subscriptions, count, scores) for count in (1000, 100_000, 1_000_000))
    plain, viewers = (figures(case, subscriptions, 1_000_000, scores) for case in ("memory", "memory-viewers"))
    each_of_most, each_of_many = (1000 * run["index"] / run["matches"] for run in (most, many))
    loop = "A loop over matchers"
    return [
        row("One object, 100,000 subscriptions", many["index"], loop, many["loop"], "µs", 30),
        row("One object, 1,000 subscriptions", few["index"] * 1000, loop, few["loop"] * 1000, "ns", 3),
        row("Each match among 1,000,000", each_of_most, "Among 100,000", each_of_many, "ns", 1 / 3),
        row(f"Each subscription (read and inserted in {plain['insert']:.0f} µs)", plain["bytes"], "The limit", 1000, "bytes", 1),
        row("The same, each with a user", viewers["bytes"], "The limit", 1000, "bytes", 1),
    ]


def observers(work: Path) -> list[bool]:
    listed, beside = (figures(case, work / "scores.jsonl") for case in ("list", "unrelated"))
    again, alone = "Running the query again", "The same edit with none"
    return [
        row("One edit under 40,000 models", listed["models"], again, listed["models again"], "µs", 50),
        row("One edit under 40,000 untyped objects", listed["objects"], again, listed["objects again"], "µs", 50),
        row("One edit with 1,000 unrelated observers", beside["observed"], alone, beside["alone"], "µs", 1 / 2),
        row("The same, in CPU time of all threads", beside["observed cpu"], alone, beside["alone cpu"], "µs", 1 / 2),
    ]


def live(work: Path) -> list[bool]:
    return index(work) + observers(work)
