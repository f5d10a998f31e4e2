#!/usr/bin/env python3
"""Score the offline planner on requests for the toolkit. Run it with the Python that has the toolkit installed.

A case is {"prompt", "files", "kind", "expect", "also"}. A plan is exact when the toolkit's own parser reads each step
as it reads one of the answers; <a> in an answer stands for any one path.
"""

import argparse
import contextlib
import io
import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from zyra.wizard import manifest

Steps = list[list[str]]


def read(parser: argparse.ArgumentParser, argv: list[str]) -> dict[str, Any] | None:
    words = ["scan-frames" if word == "metadata" and index == 1 else word for index, word in enumerate(argv)]
    with contextlib.suppress(SystemExit), contextlib.redirect_stderr(io.StringIO()):
        return {key: value for key, value in vars(parser.parse_args(words)).items() if not callable(value)}
    return None


def agree(parser: argparse.ArgumentParser, answer: Steps, steps: Steps) -> bool:
    names: dict[str, Any] = {}
    for wanted, given in ((read(parser, a), read(parser, b)) for a, b in zip(answer, steps, strict=True)):
        if wanted is None or given is None or wanted.keys() != given.keys():
            return False
        for key, value in wanted.items():
            is_open = isinstance(value, str) and value.startswith("<") and given[key] not in (None, "-")
            expected = names.setdefault(value, given[key]) if is_open else value
            if str(expected).rstrip("/") != str(given[key]).rstrip("/"):
                return False
    return True


def plan(program: str, case: dict[str, Any]) -> Any:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        for name in case["files"]:
            os.makedirs(Path(folder, os.path.dirname(name)), exist_ok=True)
            Path(folder, name).touch()
        command = [program, "wizard", "--provider", "offline", "--json", "--prompt", case["prompt"]]
        return json.loads(subprocess.run(command, cwd=folder, env={"HOME": home}, capture_output=True).stdout)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("cases", type=Path)
    cli.add_argument("--bin", required=True, type=os.path.abspath)
    options = cli.parse_args()
    parser = argparse.ArgumentParser()
    manifest._safe_register_all(parser.add_subparsers(dest="group"))

    def heads(steps: Steps) -> Steps:
        return [step[:1] if step[0] in ("run", "search") else step[:2] for step in steps]

    cases = [json.loads(line) for line in options.cases.read_text().splitlines()]
    tally: Counter[str] = Counter()
    for case in cases:
        result = plan(options.bin, case)
        steps = [step["argv"][1:] for step in result["steps"]]
        asks = result["status"] == "needs_input"
        fitting = [answer for answer in (case["expect"], *case.get("also", [])) if heads(answer) == heads(steps)]
        is_missing = case["kind"] == "missing"
        is_exact = asks == is_missing and any(is_missing or agree(parser, answer, steps) for answer in fitting)
        tally["right commands"] += bool(fitting)
        tally["exact"] += is_exact
        tally["sure but wrong"] += result["status"] == "ready" and not result["unused"] and not is_exact
        tally["refused by the parser"] += not asks and any(read(parser, step) is None for step in steps)
    print(", ".join(f"{name} {100 * count / len(cases):.1f}%" for name, count in tally.items()))


if __name__ == "__main__":
    main()
