"""Wherefore's MongoDB commands beside hand-written ones, on 1,000,000 objects over two shards."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from bson import CodecOptions, json_util
from bson.raw_bson import RawBSONDocument
from filtering import COUNTS
from measuring import ROOT, TOOL, Run, medians, row
from pymongo import MongoClient

sys.path.append(str(ROOT / "Tests/Conformance"))

from mongodb import Client, Servers, document  # noqa: E402

Document = dict[str, Any]

TEAMS = 10_000
SCHEMA = {
    "Score": {
        "playerName": "String", "score": "Number", "wins": "Number", "cheatMode": "Boolean", "level": "Number",
        "skills": "Array", "location": "GeoPoint", "team": "Pointer",
    },
    "Team": {"rank": "Number"},
}
INDEXES: dict[str, dict[str, int | str]] = {"Score": {"playerName": 1, "skills": 1, "location": "2d", "_p_team": 1}, "Team": {"rank": 1}}
READABLE = {"_rperm": {"$in": [None, "*", "u1"]}}
BY_HAND: dict[str, Document] = {
    "Q1": {"score": {"$gt": 1000}, "cheatMode": False, "playerName": {"$regex": "^Se"}},
    "Q2": {"skills": "flying", "$or": [{"level": {"$in": [3, 5, 8]}}, {"wins": {"$lt": 5}}]},
    "Q4": {"location": {"$geoWithin": {"$centerSphere": [[-122.42, 37.77], 500 / 6371]}}},
}


def scores(work: Path) -> Iterator[Document]:
    """The scores as Parse Server stores them, each with an id of its own and a team."""
    with (work / "scores.jsonl").open(encoding="utf-8") as lines:
        for position, line in enumerate(lines):
            score = json.loads(line)
            score["objectId"] += str(position)
            score["team"] = {"__type": "Pointer", "className": "Team", "objectId": f"t{position % TEAMS}"}
            yield document(score)


class Cluster:
    """A router and two shards, with the scores and their teams spread by a hash of the id."""

    def __init__(self, stack: ExitStack, work: Path) -> None:
        router = Servers(stack).cluster()
        addresses = [shard["host"].partition("/")[2] for shard in router.admin.command("listShards")["shards"]]
        self.shards: list[Client] = [stack.enter_context(MongoClient(address, directConnection=True)) for address in addresses]
        for shard in self.shards:
            # Room for all the data, so that no run waits for the disk.
            shard.admin.command("setParameter", wiredTigerEngineRuntimeConfig="cache_size=2G")
        teams = ({"_id": f"t{number}", "rank": number} for number in range(TEAMS))
        for name, documents in (("Score", scores(work)), ("Team", teams)):
            collection = router["bench"][name]
            router.admin.command("shardCollection", collection.full_name, key={"_id": "hashed"})
            while batch := list(islice(documents, 10_000)):
                collection.insert_many(batch)
            for index in INDEXES[name].items():
                collection.create_index([index])
        # Undecoded, so that Python's share of the time does not hide a difference.
        self.database = router["bench"].with_options(CodecOptions(RawBSONDocument))

    def results(self, command: Document) -> int:
        return sum(1 for _ in self.database.cursor_command(command, codec_options=self.database.codec_options))

    def examined(self, way: Callable[[], int]) -> int:
        """The documents that the shards read, by their own counters, which also see into a `$lookup`."""

        def so_far() -> int:
            return sum(shard.admin.command("serverStatus")["metrics"]["queryExecutor"]["scannedObjects"] for shard in self.shards)

        before = so_far()
        way()
        return so_far() - before

    def in_two_steps(self, ranks: int) -> int:
        ids = self.database["Team"].distinct("_id", {"rank": {"$lt": ranks}, **READABLE})
        return self.results({"find": "Score", "filter": {"_p_team": {"$in": [f"Team${team}" for team in ids]}, **READABLE}})


def written(query: str, work: Path) -> Document:
    def field(kind: str) -> Document:
        return {"type": kind, "targetClass": "Team"} if kind == "Pointer" else {"type": kind}

    classes = [{"className": name, "fields": {key: field(kind) for key, kind in keys.items()}} for name, keys in SCHEMA.items()]
    schema = work / "cluster-schema.json"
    schema.write_text(json.dumps({"results": classes}), encoding="utf-8")
    arguments: list[str | Path] = [TOOL, "convert", query, "--to", "mongodb", "--class", "Score", "--schema", schema, "--user", "u1"]
    command: Document = json_util.loads(subprocess.run(arguments, stdout=subprocess.PIPE, check=True).stdout)
    return command


def timed(way: Callable[[], int]) -> Run:
    start = time.perf_counter()
    return Run(way(), cpu=0, wall=time.perf_counter() - start)


def compare(cluster: Cluster, name: str, command: Document, by_hand: Callable[[], int]) -> list[bool]:
    ours = partial(cluster.results, command)
    read, read_by_hand = cluster.examined(ours), cluster.examined(by_hand)
    run, run_by_hand = medians(name, partial(timed, ours), partial(timed, by_hand), rounds=15)
    return [
        row(f"{name}, {run.answer:,} results", run.wall * 1000, "By hand", run_by_hand.wall * 1000, "ms", 1 / 1.5),
        row(f"{name}, examined", read, "By hand", read_by_hand, "documents", 1 / 1.2),
    ]


def mongodb(work: Path) -> list[bool]:
    formats = {query.name: query.format for query in COUNTS}
    held = []
    with ExitStack() as stack:
        cluster = Cluster(stack, work)
        for name, tests in BY_HAND.items():
            by_hand = partial(cluster.results, {"find": "Score", "filter": {**tests, **READABLE}})
            held += compare(cluster, name, written(formats[name], work), by_hand)
        for ranks in (10, 500):
            command = written(f"team IN query('Team', rank < {ranks})", work)
            held += compare(cluster, f"A sub-query of {ranks} teams", command, partial(cluster.in_two_steps, ranks))
    return held
