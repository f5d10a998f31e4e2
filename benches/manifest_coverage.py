#!/usr/bin/env python3
"""How many of a file's tool cases the generated manifests can express: the subcommand, and every flag."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def learn(binary: str, tool: str) -> tuple[Json, float]:
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        done = subprocess.run(
            [binary, "generate-manifest", "--tool", tool, "-o", "-"],
            env={**os.environ, "ZYRA_HOME": home, "ZYRA_SHIPPED_OVERLAYS": "0"},
            capture_output=True,
            check=True,
        )
        return json.loads(done.stdout), time.perf_counter() - started


def spellings(manifest: Json, path: list[str]) -> set[str]:
    """The options of a command, and those that it inherits."""
    found: set[str] = set()
    for length in range(len(path) + 1):
        for name, option in manifest.get(" ".join(path[:length]), {}).get("options", {}).items():
            if length == len(path) or option.get("inherited"):
                found.update([name, *option.get("aliases", [])])
    return found


def is_covered(manifest: Json, case: Json) -> bool:
    paths = [path for path in case["paths"] if " ".join(path) in manifest]
    return any(all(spellings(manifest, path) & set(flag) for flag in case["flags"]) for path in paths)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("cases", type=Path, help="JSONL rows with tool, paths and flags")
    cli.add_argument("--bin", required=True, help="the built zyra binary")
    cli.add_argument("--misses", action="store_true", help="print each case that is not covered")
    options = cli.parse_args()
    cases = [json.loads(line) for line in options.cases.read_text().splitlines()]
    total = 0
    for tool, count in Counter(case["tool"] for case in cases).items():
        manifest, seconds = learn(options.bin, tool)
        misses = [case for case in cases if case["tool"] == tool and not is_covered(manifest, case)]
        total += count - len(misses)
        print(f"{tool}: {count - len(misses)} of {count}, {len(manifest)} entries, learned in {seconds:.2f} s")
        for case in misses if options.misses else []:
            print("   ", case["paths"], case["flags"])
    print(f"all: {total} of {len(cases)}, {100 * total / len(cases):.1f}%")


if __name__ == "__main__":
    main()
