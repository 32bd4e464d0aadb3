"""A throwaway MongoDB for the Swift tests, which have no driver: `driver.py [sharded]`.

Each line of input is a request, and gets one line of output. The servers end when the input does.

    {"load": {"Player": [REST objects]}, "layout": "parse", "database": "d1"}
    {"command": "Extended JSON", "database": "d1"}  gives  {"documents": ["Extended JSON"]} or {"error": "..."}
"""

import json
import sys
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "Conformance"))

import mongodb  # noqa: E402
from bson import json_util  # noqa: E402
from pymongo.errors import PyMongoError  # noqa: E402

CANONICAL = json_util.CANONICAL_JSON_OPTIONS.with_options(datetime_conversion=mongodb.EXTENDED_JSON.datetime_conversion)


def stored(name, rest, layout):
    if layout == "plain" or name.startswith("_Join"):
        return mongodb.nested(rest)
    stamps = {key: "2024-01-01T00:00:00Z" for key in mongodb.STAMPS if key not in rest}
    absent = [mongodb.STAMPS[key] for key in stamps]
    return {key: value for key, value in mongodb.document(rest | stamps).items() if key not in absent}


def load(database, request, is_sharded):
    for name in database.list_collection_names():
        database[name].delete_many({})
    for name, objects in request["load"].items():
        if is_sharded and not database.list_collection_names(filter={"name": name}):
            database.client.admin.command("shardCollection", database[name].full_name, key={"_id": "hashed"})
        if objects:
            database[name].insert_many([stored(name, rest, request["layout"]) for rest in objects])
    return []


def run(database, text):
    command = json_util.loads(text, json_options=mongodb.EXTENDED_JSON)
    if next(iter(command)) in ("find", "aggregate"):
        return list(database.cursor_command({**command, "maxTimeMS": 60_000}))
    return [database.command(command)]


def main():
    is_sharded = sys.argv[1:] == ["sharded"]
    with ExitStack() as stack:
        servers = mongodb.Servers(stack)
        client = servers.cluster() if is_sharded else servers.start("mongod")[0]
        options = client.codec_options.with_options(datetime_conversion=mongodb.EXTENDED_JSON.datetime_conversion)
        for line in sys.stdin:
            request = json.loads(line)
            database = client.get_database(request["database"], codec_options=options)
            try:
                documents = load(database, request, is_sharded) if "load" in request else run(database, request["command"])
                answer = {"documents": [json_util.dumps(document, json_options=CANONICAL) for document in documents]}
            except PyMongoError as error:
                answer = {"error": str(error).partition(", full error")[0]}
            print(json.dumps(answer), flush=True)


main()
