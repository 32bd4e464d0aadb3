"""`wherefore filter` beside DuckDB, simdjson and jq, and its memory."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb
from measuring import TOOL, Run, agree, command, medians, row

DUCKDB = f"DuckDB {duckdb.__version__}"


@dataclass
class Query:
    """`file` is the data's name. DuckDB is told of `columns` alone, and must take at least `floor` times as long."""

    name: str
    file: str
    format: str
    columns: str
    sql: str
    floor: float = 2.3
    has_simdjson: bool = False


Q1 = "score > 1000 AND cheatMode == NO AND playerName BEGINSWITH 'Se'"
Q1_COLUMNS = "score:'BIGINT',cheatMode:'BOOLEAN',playerName:'VARCHAR'"
Q1_SQL = "score > 1000 AND NOT cheatMode AND starts_with(playerName,'Se')"
Q1_JQ = '.score > 1000 and .cheatMode == false and (.playerName // "" | startswith("Se"))'
HAVERSINE = (
    "12742*asin(sqrt(pow(sin(radians(location.latitude-37.77)/2),2)"
    "+cos(radians(location.latitude))*cos(radians(37.77))*pow(sin(radians(location.longitude+122.42)/2),2)))"
)

COUNTS = [
    Query("Q1", "scores", Q1, Q1_COLUMNS, Q1_SQL, has_simdjson=True),
    Query("Q2", "scores", "skills CONTAINS 'flying' AND (level IN {3, 5, 8} OR wins < 5)", "skills:'VARCHAR[]',level:'BIGINT',wins:'BIGINT'",
          "list_contains(skills,'flying') AND (level IN (3,5,8) OR wins < 5)", has_simdjson=True),
    Query("Q3", "scores", "bio CONTAINS[c] 'dragon'", "bio:'VARCHAR'", "contains(lower(bio),'dragon')", has_simdjson=True),
    Query("Q4", "scores", "distance(location, geo(37.77, -122.42)) <= km(500)", "location:'STRUCT(latitude DOUBLE,longitude DOUBLE)'",
          f"{HAVERSINE} <= 500", has_simdjson=True),
    Query("E1", "events", "actor.login == 'user-4242'", "actor:'STRUCT(login VARCHAR)'", "actor.login = 'user-4242'", has_simdjson=True),
    Query("E2", "events", "type == 'PullRequestEvent' AND payload.pull_request.additions > 500",
          "type:'VARCHAR',payload:'STRUCT(pull_request STRUCT(additions BIGINT))'",
          "type = 'PullRequestEvent' AND payload.pull_request.additions > 500", has_simdjson=True),
    Query("E3", "events", '{"payload.comment.body":{"$regex":"#[0-9]{5}"}}', "payload:'STRUCT(comment STRUCT(body VARCHAR))'",
          "regexp_matches(payload.comment.body,'#[0-9]{5}')", has_simdjson=True),
    Query("N1", "scores", "stats.hp > 90", "stats:'STRUCT(hp BIGINT)'", "stats.hp > 90"),
    Query("N2", "events", "ANY payload.commits.author.name == 'user-4242'", "payload:'STRUCT(commits STRUCT(author STRUCT(name VARCHAR))[])'",
          "list_contains([c.author.name for c in payload.commits],'user-4242')"),
    Query("N3", "events", '{"payload.issue.labels.name":"bug"}', "payload:'STRUCT(issue STRUCT(labels STRUCT(name VARCHAR)[]))'",
          "list_contains([l.name for l in payload.issue.labels],'bug')"),
    Query("S1", "small", "level == 'error' AND ms > 900", "level:'VARCHAR',ms:'BIGINT'", "level = 'error' AND ms > 900", has_simdjson=True),
    Query("S2", "small", "ms > 100", "ms:'BIGINT'", "ms > 100", has_simdjson=True),
    Query("T1", "prose", "views > 9000", "views:'BIGINT'", "views > 9000", 1.2),
    Query("T2", "prose", "text CONTAINS 'дракон'", "text:'VARCHAR'", "contains(text,'дракон')", 1.2),
    Query("T3", "prose", "text CONTAINS[c] 'дракон'", "text:'VARCHAR'", "contains(lower(text),'дракон')", 1.2),
    Query("T4", "prose", "text CONTAINS[cd] 'елка'", "text:'VARCHAR'", "contains(strip_accents(lower(text)),'елка')", 1.2),
    Query("T3, escaped", "escaped", "text CONTAINS[c] 'дракон'", "text:'VARCHAR'", "contains(lower(text),'дракон')", 1.2),
    Query("Q1, shuffled keys", "shuffled", Q1, Q1_COLUMNS, Q1_SQL, 1.3),
]

# Parse returns these with any selection, so DuckDB writes them too.
ALWAYS = "objectId:'VARCHAR',createdAt:'VARCHAR',updatedAt:'VARCHAR'"
SELECTIONS = [
    ("playerName,score", Query("K1", "scores", "score > 100", f"{ALWAYS},playerName:'VARCHAR',score:'BIGINT'", "score > 100", 1.2)),
    ("skills,stats,location", Query(
        "K2", "scores", "score > 1000", f"{ALWAYS},score:'BIGINT',skills:'VARCHAR[]',stats:'STRUCT(hp BIGINT,ratio DOUBLE)',"
        "location:'STRUCT(__type VARCHAR,latitude DOUBLE,longitude DOUBLE)'", "score > 1000", 1.2)),
    ("id,type,actor.login", Query("K3", "events", "public == YES", "id:'VARCHAR',type:'VARCHAR',actor:'STRUCT(login VARCHAR)',public:'BOOLEAN'",
                                  "public", 1.2)),
]


def duck(select: str, query: Query, data: Path, rest: str = "", output: Path | None = None) -> Run:
    """The query alone, without DuckDB's start-up. Told less, DuckDB would first sample the file."""
    source = f"read_ndjson('{data}', records=true, auto_detect=false, columns={{{query.columns}}})"
    statement = f"SELECT {select} FROM {source} WHERE {query.sql} {rest}"
    with duckdb.connect(config={"threads": 1}) as database:
        cpu, wall = time.process_time(), time.perf_counter()
        rows = database.execute(f"COPY ({statement}) TO '{output}' (FORMAT json)" if output else statement).fetchall()
        return Run(sum(found[0] for found in rows), time.process_time() - cpu, time.perf_counter() - wall)


def filtered(query: Query, data: Path, *options: str) -> list[str | Path]:
    return [TOOL, "filter", query.format, data, "--threads", "1", *options]


def counts(work: Path) -> list[bool]:
    held = []
    for query in COUNTS:
        data = work / f"{query.file}.jsonl"
        ways = [partial(command, *filtered(query, data, "--count")), partial(duck, "count(*)", query, data)]
        if query.has_simdjson:
            ways.append(partial(command, work / "simdjson", query.name, data))
        ours, peer, *by_hand = medians(query.name, *ways)
        held.append(row(f"`--count`, {query.name}", ours.cpu, DUCKDB, peer.cpu, "s", query.floor))
        held += [row(f"`--count`, {query.name}", ours.cpu, "simdjson by hand", run.cpu, "s") for run in by_hand]
    return held


def threads_and_jq(work: Path) -> list[bool]:
    data = work / "scores.jsonl"
    count = partial(command, TOOL, "filter", "--count", Q1, data, "--threads")
    one, two = medians("Q1", partial(count, "1"), partial(count, "2"))
    jq = command(work / "peers/bin/jq", "-n", f"reduce (inputs | select({Q1_JQ})) as $_ (0; . + 1)", data)
    agree("Q1", one.answer, jq.answer)
    return [
        row("`--count`, Q1", one.cpu, "jq", jq.cpu, "s", 10),
        row("The same on two threads, wall time", two.wall, "One thread", one.wall, "s", 1.3),
    ]


def selections(work: Path) -> list[bool]:
    held = []
    for keys, query in SELECTIONS:
        data = work / f"{query.file}.jsonl"
        columns = [key.split(".")[0] for key in keys.split(",")] + (["objectId", "createdAt", "updatedAt"] if ALWAYS in query.columns else [])
        with tempfile.TemporaryDirectory(dir=work) as directory:
            ours, peer = medians(
                query.name,
                partial(command, *filtered(query, data, "--keys", keys), answer=lambda text: text.count(b"\n"), output=Path(directory) / "ours"),
                partial(duck, ",".join(columns), query, data, output=Path(directory) / "theirs"),
            )
        held.append(row(f"`--keys`, {query.name}", ours.cpu, "DuckDB's `COPY`", peer.cpu, "s", query.floor))
    return held


def best_ten(work: Path) -> list[bool]:
    data = work / "scores.jsonl"
    query = Query("O1", "scores", "score > 1000", "objectId:'VARCHAR',score:'BIGINT'", "score > 1000", 1.5)

    def total(text: bytes) -> int:
        return sum(json.loads(line)["score"] for line in text.splitlines())

    ours, peer = medians(
        query.name,
        partial(command, *filtered(query, data, "--order", "-score", "--limit", "10"), answer=total),
        partial(duck, "score, objectId", query, data, "ORDER BY score DESC LIMIT 10"),
    )
    return [row("`--order` and `--limit`, O1", ours.cpu, DUCKDB, peer.cpu, "s", query.floor)]


def includes(work: Path) -> list[bool]:
    """Time for each result, with a team for every two players. Linear reading gives equal figures."""
    times = []
    for count in (400_000, 100_000):
        with tempfile.TemporaryDirectory(dir=work) as directory:
            with open(f"{directory}/Team.jsonl", "w") as teams, open(f"{directory}/Player.jsonl", "w") as players:
                teams.writelines(f'{{"objectId":"t{n}","motto":"{"onward " * 40}"}}\n' for n in range(count // 2))
                pointer = '"__type":"Pointer","className":"Team"'
                players.writelines(f'{{"objectId":"p{n}","team":{{{pointer},"objectId":"t{n * 7919 % (count // 2)}"}}}}\n' for n in range(count))
            options = ["--class", "Player", "--data", directory, "--include", "team", "--threads", "1"]
            run = command(TOOL, "filter", "{}", *options, answer=lambda text: text.count(b"motto"))
        agree("--include", run.answer, count)
        times.append(run.cpu / count * 1e9)
    return [row("`--include`, each of 400,000 results", times[0], "Each of 100,000", times[1], "ns", 2 / 3)]


def memory(work: Path) -> list[bool]:
    held = []
    for name, options in [("printing every row", []), ("the same with `--order`", ["--order", "playerName"])]:
        # A child of this process would be charged with this one's memory.
        arguments = ["/usr/bin/time", "-f", "%M", str(TOOL), "filter", "{}", str(work / "scores.jsonl"), *options]
        kilobytes = subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True).stderr
        held.append(row(f"Peak memory, {name}", int(kilobytes) / 1000, "The limit", 100, "MB", 1))
    return held


def filtering(work: Path) -> list[bool]:
    return [held for part in (counts, threads_and_jq, selections, best_ten, includes, memory) for held in part(work)]
