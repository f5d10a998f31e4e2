#!/usr/bin/env python3
"""Time what keeping a step for undo adds to it, by the size of its folder.

Each round times a whole run of `zyra ask`, one whose plan only reads, and the step by itself. A figure is the median of
the first less the other two, so it also holds what planning that step costs.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

# Each step, and what puts the folder back for the next run.
TOLD = {
    "cp z.txt copy.txt": "rm -f copy.txt",
    "cp z.txt out": "rm -f out/z.txt",
    "mv z.txt out": "mv out/z.txt .",
    "rm z.txt": "echo a line > z.txt",
    "sed -i s/a/b/ z.txt": "echo a line > z.txt",
    "gzip z.txt": "gunzip z.txt.gz",
    "sort z.txt > sorted.txt": "rm -f sorted.txt",
}
GUESSED = {"csplit -s z.txt 1": "rm -f xx00 xx01"}


def milliseconds(command: list[str], reset: str, work: Path) -> float:
    environment = {
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "HOME": f"{work.parent}/home",
        "ZYRA_MOCK_SCRIPT": f"{work.parent}/reply.jsonl",
    }
    start = time.perf_counter()
    subprocess.run(command, cwd=work, env=environment, check=True, capture_output=True)
    taken = time.perf_counter() - start
    subprocess.run(["sh", "-c", reset], cwd=work, check=True)
    return taken * 1000


def added(program: Path, line: str, reset: str, work: Path) -> float:
    def planned(plan: str, after: str) -> float:
        (work.parent / "reply.jsonl").write_text(json.dumps({"text": f"```\n{plan}\n```"}))
        ask = [str(program), "ask", "--provider", "mock", "--prompt", "run", "-y", "--allow-destructive"]
        return milliseconds(ask, after, work)

    return planned(line, reset) - planned("cat z.txt", "") - milliseconds(["sh", "-c", line], reset, work)


def folder(root: Path, files: int, size: int) -> Path:
    """Half of the files lie beside the step's own, and half in the folder that it copies to."""
    work = root / f"work{files}"
    (work / "out").mkdir(parents=True)
    for number in range(files):
        (work / ("out" if number % 2 else ".") / f"{number}.dat").write_bytes(b"x" * size)
    (work / "z.txt").write_text("a line\n")
    return work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the zyra program")
    parser.add_argument("--runs", type=int, default=11)
    arguments = parser.parse_args()
    program, runs = arguments.program.resolve(), arguments.runs
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (root / "home").mkdir()
        for label, files, size in [("10 files", 10, 100), ("100,000 files", 100_000, 100), ("1 GB", 20, 50 << 20)]:
            work = folder(root, files, size)
            print(label)
            for line, reset in (TOLD | GUESSED).items():
                # The first round learns the program.
                rounds = [added(program, line, reset, work) for _ in range(1 + (runs if line in TOLD else 3))]
                print(f"  {line:26} {statistics.median(rounds[1:]):6.0f} ms")
            shutil.rmtree(work)


if __name__ == "__main__":
    main()
