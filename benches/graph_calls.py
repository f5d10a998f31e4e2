#!/usr/bin/env python3
"""Scores the code graph's calls against a compiler's. docs/benchmarks.md gives the method.

Each language needs its own tool: `rust-analyzer`; `node` and `npm`; `go`; a JDK; PyPI's `libclang`.
"""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from graph_references import c_family, rust

REFERENCES = Path(__file__).resolve().parent / "graph_references"


class Call(NamedTuple):
    """`def_file` is empty where the target is not one of the project's functions or methods."""

    file: str
    line: int
    name: str
    def_file: str
    def_line: int


Rows = Iterator[tuple[str, int, str, str, int]]


def run(*command: str | Path, cwd: str | Path) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def rows(text: str) -> Rows:
    for file, line, name, def_file, def_line in (row.split("\t") for row in text.splitlines()):
        yield file, int(line), name, def_file, int(def_line)


def typescript(root: Path, _flags: list[str]) -> Rows:
    with tempfile.TemporaryDirectory() as work:
        script = shutil.copy(REFERENCES / "calls.mjs", work)
        run("npm", "install", "--silent", "--prefix", work, "typescript@5", "@types/node@20", cwd=work)
        checks = ["--noEmit", "--allowJs", "--checkJs", "--strict", "--skipLibCheck", "--module", "nodenext"]
        run("npx", "tsc", *checks, script, cwd=work)
        return rows(run("node", script, root, cwd=work))


def go(root: Path, _flags: list[str]) -> Rows:
    run("go", "vet", "calls.go", cwd=REFERENCES)
    return rows(run("go", "run", REFERENCES / "calls.go", cwd=root))


def java(root: Path, flags: list[str]) -> Rows:
    with tempfile.TemporaryDirectory() as work:
        run("javac", "-Xlint:all", "-Werror", "-d", work, REFERENCES / "Calls.java", cwd=work)
        return rows(run("java", "-cp", work, "Calls", *flags, cwd=root))


LANGUAGES: dict[str, Callable[[Path, list[str]], Rows]] = {
    "rust": rust.calls,
    "typescript": typescript,
    "go": go,
    "java": java,
    "c": c_family.calls,
}


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("language", choices=LANGUAGES, help="`typescript` reads JavaScript too, and `c` C++")
    cli.add_argument("root", type=Path, help="the unpacked package")
    cli.add_argument("--bin", required=True, type=os.path.abspath, help="the built zyra")
    cli.add_argument("--flag", action="append", default=[], help="an argument for javac or clang, as --flag=-Iinclude")
    cli.add_argument("--keep", type=Path, help="keep the reference's calls in this file, and read them from it")
    cli.add_argument("--misses", action="store_true", help="print each missed and each extra call")
    options = cli.parse_args()
    root = options.root.resolve()

    if options.keep and options.keep.exists():
        reference = {Call(*row) for row in json.loads(options.keep.read_text())}
    else:
        reference = {Call(*row) for row in LANGUAGES[options.language](root, options.flag)}
        if options.keep:
            options.keep.write_text(json.dumps(sorted(reference)))
    compiled = {(call.file, call.line) for call in reference}
    wanted = {call for call in reference if call.def_file}

    run(options.bin, "graph", "learn", "--full", ".", cwd=root)
    graph = sqlite3.connect(root / ".zyra/graph/graph.db")
    files = "JOIN nodes f ON f.id = n.file"
    is_macro = "n.signature LIKE '#%define %'"
    macros = set(graph.execute(f"SELECT f.qualified, n.line FROM nodes n {files} WHERE {is_macro}"))
    noted = set(graph.execute(f"SELECT f.qualified, n.line, n.name FROM unresolved n {files}"))
    found, mentioned = set(), set()
    for edge in map(json.loads, run(options.bin, "graph", "export", "--format", "jsonl", cwd=root).splitlines()):
        target = edge["target_file"], edge["target_line"]
        call = Call(edge["file"], edge["line"], edge["target"].rsplit(".", 1)[-1], *target)
        mentioned.add(call)
        is_call = edge["kind"] == "calls" and edge["target_kind"] in ("function", "method") and target not in macros
        is_constructor = call.name == "constructor" or edge["target"].split(".")[-2:] == [call.name, call.name]
        if is_call and not is_constructor and not edge["guess"] and (call.file, call.line) in compiled:
            found.add(call)

    silent = {call for call in wanted - mentioned if (call.file, call.line, call.name) not in noted}
    if options.misses:
        for call in sorted(wanted ^ found):
            source = (root / call.file).read_text(errors="replace").split("\n")[call.line - 1].strip()
            verdict = "silent" if call in silent else "missed" if call in wanted else "extra"
            print(f"{verdict} {call.file}:{call.line} {call.name} ({call.def_file}:{call.def_line}): {source}")
    right = len(wanted & found)
    print(
        f"{root.name}: {len(wanted)} calls, precision {right / max(len(found), 1):.1%}, "
        f"recall {right / len(wanted):.1%}, shown {1 - len(silent) / len(wanted):.1%}"
    )


if __name__ == "__main__":
    main()
