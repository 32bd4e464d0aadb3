#!/usr/bin/env python3
"""Print N JSON Lines of one shape.

Usage: gen_shapes.py small|prose|escaped|shuffled N

    small     flat rows of about 85 bytes
    prose     articles in Russian, Greek, French, Vietnamese and Japanese, as UTF-8
    escaped   the same articles, with all but ASCII as \\u escapes
    shuffled  the rows of gen_scores.py, each with its keys in a new order

The output depends only on the shape and N.
"""
import json
import random
import sys
from collections.abc import Iterator, Sequence

import gen_scores

Object = dict[str, object]

RUSSIAN = ("и в не на что он с как это по город время человек работа вопрос дорога история Москва Россия Пётр сказал "
           "большой новый который только после ещё через между вечером решение страна книга").split()
GREEK = "και το να του με για από πόλη χρόνος άνθρωπος εργασία ερώτηση δρόμος ιστορία Αθήνα Ελλάδα μεγάλος νέος μόνο μετά".split()
FRENCH = "le la de et à un où ville été homme travail question forêt histoire Paris École déjà très nouveau après cœur français".split()
VIETNAMESE = "và của là không người thành phố thời gian công việc câu hỏi đường lịch sử Việt Nam Hà Nội lớn mới chỉ".split()
JAPANESE = "これは 東京の 歴史が 時間を 人々と 仕事で 質問です 道路 新しい 大きな データ ゲーム について ありがとう、 ですが。".split()
LANGUAGES = [RUSSIAN] * 6 + [GREEK, FRENCH, VIETNAMESE, JAPANESE]
RARE_WORDS = ["дракон", "Дракон", "ДРАКОНЫ", "ёлка", "Ёлка", "елка"]

rand = random.Random(1).random


def pick(items: Sequence[str]) -> str:
    return items[int(rand() * len(items))]


def small(count: int) -> Iterator[Object]:
    for number in range(count):
        yield {"id": number, "level": pick(["info"] * 17 + ["warn"] * 2 + ["error"]), "ms": int(rand() * 1000),
               "path": f"/api/{pick(['items', 'users', 'orders'])}/{int(rand() * 100000)}", "ok": rand() < 0.9, "size": int(rand() * 9000)}


def prose(count: int) -> Iterator[Object]:
    for number in range(count):
        language = LANGUAGES[int(rand() * len(LANGUAGES))]
        words = [pick(RARE_WORDS if rand() < 0.002 else language) for _ in range(20 + int(rand() * 120))]
        yield {"id": number, "title": " ".join(words[:4]), "text": " ".join(words), "views": int(rand() * 10000)}


def shuffled(count: int) -> Iterator[Object]:
    for line in gen_scores.rows(count, 1):
        yield dict(sorted(json.loads(line).items(), key=lambda _: rand()))


def main() -> None:
    shapes = {"small": small, "prose": prose, "escaped": prose, "shuffled": shuffled}
    if len(sys.argv) != 3 or sys.argv[1] not in shapes or not sys.argv[2].isdecimal():
        sys.exit(__doc__)
    encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=sys.argv[1] == "escaped").encode
    sys.stdout.buffer.writelines((encode(row) + "\n").encode() for row in shapes[sys.argv[1]](int(sys.argv[2])))


if __name__ == "__main__":
    main()
