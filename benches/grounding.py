#!/usr/bin/env python3
"""How often the prompt holds every command and flag that a case needs, and how long it is."""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def run(binary: str, arguments: list[str], files: list[str]) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        for name in files:
            path = Path(folder, name)
            if path.is_relative_to(folder) and ".." not in path.parts:
                (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
                path.touch()
        home = {**os.environ, "ZYRA_HOME": f"{folder}/.home"}
        done = subprocess.run([binary, *arguments], cwd=folder, env=home, capture_output=True, check=True)
    answer: Json = json.loads(done.stdout)
    return answer


def lacking(step: list[str], prompt: str, manifest: Json) -> list[str]:
    """A flag counts only inside the entry of its own command, under any of its spellings."""
    path = next(path for path in (" ".join(step[:2]), step[0]) if path in manifest)
    path = manifest[path].get("alias_of", path)
    entry = re.search(rf"^## zyra {re.escape(path)}(?: [<\[{{].*)?\n(?:.+\n)*", prompt, re.MULTILINE)
    if entry is None:
        return [path]
    words = set(re.findall(r"--?[\w-]+", entry.group()))
    options = [{name, *option.get("aliases", [])} for name, option in manifest[path]["options"].items()]
    return [word for word in step if any(word in names and not names & words for names in options)]


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("cases", type=Path, help="JSONL rows with prompt, files and expect")
    cli.add_argument("--bin", required=True, type=os.path.abspath, help="the built zyra binary")
    cli.add_argument("--misses", action="store_true", help="print what each incomplete prompt lacks")
    options = cli.parse_args()
    manifest = run(options.bin, ["generate-manifest", "-o", "-"], [])
    sizes, complete = [], 0
    for case in map(json.loads, options.cases.read_text().splitlines()):
        if not case["expect"]:
            continue
        arguments = ["wizard", "--show-prompt", "--json", f"--prompt={case['prompt']}"]
        contents = [message["content"] for message in run(options.bin, arguments, case["files"])["messages"]]
        sizes.append(sum(map(len, contents)))
        missing = [word for step in case["expect"] for word in lacking(step, "\n".join(contents), manifest)]
        complete += not missing
        if missing and options.misses:
            print(case["id"], missing)
    print(f"complete: {complete} of {len(sizes)}, {100 * complete / len(sizes):.1f}%")
    print(f"characters: median {statistics.median(sizes):.0f}, most {max(sizes)}")


if __name__ == "__main__":
    main()
