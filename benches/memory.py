#!/usr/bin/env python3
"""Time `zyra memory search` on 100,000 records beside the bare FTS5 query in the sqlite3 shell.

Usage: benches/memory.py ZYRA. Needs hyperfine and sqlite3. The words of the records follow Zipf's law.
"""

import itertools
import json
import os
import random
import shlex
import sqlite3
import subprocess
import sys
import tempfile
import time

RECORDS = 100_000
WORDS = [f"w{rank}x" for rank in range(30_000)]
# By each word's rank: the lower, the more records hold it.
QUERIES = {"common words": [3, 10, 25], "a mix": [20, 300, 2_000, 9_000], "rare words": [8_000, 20_000]}


def main() -> None:
    zyra = os.path.abspath(sys.argv[1])
    chance = random.Random(1)
    weights = list(itertools.accumulate(1 / (rank + 1) for rank in range(len(WORDS))))

    def text(length: int) -> str:
        return " ".join(chance.choices(WORDS, cum_weights=weights, k=length))

    rows = [{"title": text(4), "body": text(chance.randint(10, 50))} for _ in range(RECORDS)]
    with tempfile.TemporaryDirectory() as home:
        os.chdir(home)
        env = {"HOME": home, "PATH": os.environ["PATH"]}
        with open("records.jsonl", "w") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
        started = time.monotonic()
        subprocess.run([zyra, "memory", "import", "records.jsonl", "--approve"], env=env, check=True)
        print(f"import: {time.monotonic() - started:.1f} s, {os.path.getsize('.zyra/memory/memory.db') >> 20} MiB")
        with sqlite3.connect("bare.db") as bare:
            bare.execute("CREATE VIRTUAL TABLE f USING fts5(title, body, tokenize = 'porter unicode61')")
            bare.executemany("INSERT INTO f VALUES (:title, :body)", rows)
        for name, ranks in QUERIES.items():
            words = [WORDS[rank] for rank in ranks]
            sql = f"SELECT title, body FROM f WHERE f MATCH '{' OR '.join(words)}' ORDER BY bm25(f) LIMIT 10"
            commands = [
                shlex.join([zyra, "memory", "search", *words, "--json"]),
                shlex.join(["sqlite3", "bare.db", sql]),
            ]
            hyperfine = ["hyperfine", "-N", "--warmup", "3", "--runs", "30", "--export-json", "times.json"]
            subprocess.run(hyperfine + commands, env=env, check=True, capture_output=True)
            with open("times.json") as file:
                ours, theirs = (1000 * result["median"] for result in json.load(file)["results"])
            print(f"{name}: {ours:.1f} ms, against {theirs:.1f} ms: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
