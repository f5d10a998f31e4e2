#!/usr/bin/env python3
"""Time what keeping a step for undo adds to it, by the size of its folder.

Each figure is the median of whole runs of `zyra ask`, less those of a plan that only reads and of the step by itself.
"""

import argparse
import json
import shlex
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


def milliseconds(command: list[str], reset: str, work: Path, runs: int) -> float:
    environment = {
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "HOME": f"{work.parent}/home",
        "ZYRA_MOCK_SCRIPT": f"{work.parent}/reply.jsonl",
    }
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        subprocess.run(command, cwd=work, env=environment, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
        subprocess.run(["sh", "-c", reset], cwd=work, check=True)
    # The first run learns the program.
    return statistics.median(times[1:]) * 1000


def planned(program: Path, line: str, reset: str, work: Path, runs: int) -> float:
    (work.parent / "reply.jsonl").write_text(json.dumps({"text": f"```\n{line}\n```"}))
    ask = [str(program), "ask", "--provider", "mock", "--prompt", "run", "-y", "--allow-destructive"]
    return milliseconds(ask, reset, work, runs)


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
            base = planned(program, "cat z.txt", "", work, runs)
            print(f"{label}: a plan that only reads takes {base:.0f} ms")
            for line, reset in (TOLD | GUESSED).items():
                count = runs if line in TOLD else 3
                alone = milliseconds(["sh", "-c", line], reset, work, count)
                whole = planned(program, line, reset, work, count)
                print(f"  {shlex.quote(line):28} {whole:6.0f} ms, of which undo adds {max(whole - base - alone, 0):.0f}")
            shutil.rmtree(work)


if __name__ == "__main__":
    main()
