#!/usr/bin/env python3
"""Put one slip into each of many real command lines, and count how often `zyra fix` gives the line back."""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

KEYS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]


def slip(word: str, rng: random.Random) -> str:
    """`word` with two letters swapped, or one dropped, doubled or replaced by its neighbour on the keyboard."""
    at = rng.choice([at for at, letter in enumerate(word) if letter.islower()])
    row = next(row for row in KEYS if word[at] in row)
    beside = rng.choice([key for key in row if abs(row.index(key) - row.index(word[at])) == 1])
    start, letter, rest = word[:at], word[at], word[at + 1 :]
    return start + rng.choice([rest[:1] + letter + rest[1:], rest, letter * 2 + rest, beside + rest])


def filled(example: str) -> str:
    """A tldr example with the long spelling of each option, and the first choice of each placeholder."""
    line = re.sub(r"\{\{\[[^|\]]*\|([^\]]*)\]\}\}", r"\1", example)
    return re.sub(r"\{\{(.*?)\}\}", lambda found: found[1].split("|")[0].removesuffix(" ..."), line)


def steps(binary: str, words: list[str], folder: str) -> list[list[str]]:
    env = {"PATH": os.environ["PATH"], "HOME": folder}
    done = subprocess.run(
        [binary, *words], cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    return [step["argv"] for step in json.loads(done.stdout or "{}").get("steps", [])]


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("examples", type=Path, help="JSON lines with `program` and `command`, in tldr's notation")
    cli.add_argument("--bin", required=True, type=os.path.abspath)
    cli.add_argument("--programs", required=True, help="names, separated by spaces")
    cli.add_argument("--lines", type=int, default=300)
    cli.add_argument("--seed", type=int, default=1)
    cli.add_argument("--misses", action="store_true")
    options = cli.parse_args()
    rng = random.Random(options.seed)
    programs = [name for name in options.programs.split() if shutil.which(name)]
    rows = [json.loads(row) for row in options.examples.read_text().splitlines()]
    lines = [filled(row["command"]) for row in rows if row["program"] in programs]
    lines = [line for line in lines if line.split()[0] in programs and re.fullmatch(r"[\w ./=:,@+-]+", line, re.ASCII)]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for line in rng.sample(lines, min(options.lines, len(lines))):
            words = shlex.split(line)
            places = [0] + [at for at, word in enumerate(words) if re.fullmatch(r"--[a-z][a-z-]{2,}", word)]
            places += [1] * (words[0] == "git" and words[1:2] != [] and words[1].isalpha())
            at = rng.choice(places)
            typed = [*words[:at], slip(words[at], rng), *words[at + 1 :]]
            # Lines for add-ons that are not installed, or for newer versions, are not valid here.
            if not steps(options.bin, ["explain", "--json", line + " "], folder) and len(words) > 1:
                continue
            is_changed = steps(options.bin, ["fix", "--json", "--", line], folder) != []
            counts.update(valid=1, changed=is_changed)
            if is_changed and options.misses:
                print(f"changed: {line}")
            if typed == words or at == 0 and shutil.which(typed[0]):
                continue
            answer = steps(options.bin, ["fix", "--json", "--", shlex.join(typed)], folder)
            counts.update(slips=1, mended=answer == [words])
            if answer != [words] and options.misses:
                print(f"missed: {shlex.join(typed)} -> {answer}")
    print(
        f"mended {counts['mended']} of {counts['slips']}; changed {counts['changed']} of {counts['valid']} valid lines"
    )


if __name__ == "__main__":
    main()
