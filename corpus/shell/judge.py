#!/usr/bin/env python3
"""Decide which command lines answer a request, by running them beside its answers. Needs bubblewrap.

Reads {"folder", "kind", "answers", "lines"} objects, one to a line, and prints a list of verdicts for each; `null`
where no answer works. `fit tasks judge` calls it.
"""

import gzip
import hashlib
import io
import json
import os
import re
import shutil
import signal
import stat
import subprocess
import sys
import tarfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

WORK = Path("/mnt/work")
CONFINEMENT = "bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /mnt --tmpfs /run --unshare-all --new-session --"
ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
    "HOME": "/mnt/home",
    "TMPDIR": "/mnt",
    "USER": "root",
    "SHELL": "/bin/bash",
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "PAGER": "cat",
    "EDITOR": "true",
    "GIT_OPTIONAL_LOCKS": "0",
}
REPOSITORY = (
    "git status -sb; git for-each-ref --format='%(refname) %(tree) %(subject)' refs/heads refs/tags;"
    "git log --format='%T %s'; git stash list | wc -l; git config --local -l | sort"
)


@dataclass
class Effect:
    status: int
    printed: str
    files: dict[str, str]


def shell(line: str) -> tuple[int, str]:
    command = ["timeout", "-s", "KILL", "3", "bash", "-c", f"ulimit -f 20000; {line}"]
    with open("/mnt/printed", "w+b") as out:
        status = subprocess.call(
            command, cwd=WORK, env=ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.DEVNULL
        )
        out.seek(0)
        return status, out.read(1 << 20).decode(errors="replace")


def entries(folder: str) -> dict[str, os.stat_result]:
    found = {}
    for entry in os.scandir(folder):
        found[entry.path] = entry.stat(follow_symlinks=False)
        if entry.is_dir(follow_symlinks=False) and not entry.path.endswith(".git/objects"):
            found.update(entries(entry.path))
    return found


def stamp(about: os.stat_result) -> tuple[int, int, int, int]:
    return about.st_mode, about.st_size, about.st_mtime_ns, about.st_ctime_ns


def digest(data: bytes) -> str:
    """Two archives are alike when they hold the same files, whatever their order, folders and dates."""
    inside: list[tuple[str, bytes]] = [("", data)]
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as packed:
                inside = [(Path(name).name, packed.read(name)) for name in packed.namelist() if not name.endswith("/")]
        elif any(data[:512]) and tarfile.is_tarfile(io.BytesIO(data)):
            with tarfile.open(fileobj=io.BytesIO(data)) as tar:
                inside = [
                    (Path(it.name).name, file.read()) for it in tar if it.isfile() and (file := tar.extractfile(it))
                ]
        elif data.startswith(b"\x1f\x8b"):
            inside = [("", gzip.decompress(data))]
    except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error):
        pass
    packing = data[:2] if data[:2] in (b"PK", b"BZ", b"\x1f\x8b", b"\xfd7") else b""
    return repr((packing, sorted((name, hashlib.md5(content).hexdigest()) for name, content in inside)))


class Bench:
    """A copy of a folder, which is put back after each line that changes it."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.untouched: dict[str, str] = {}
        self.reset()
        self.untouched = self.files(entries(str(WORK)))

    def reset(self) -> None:
        shutil.rmtree(WORK, ignore_errors=True)
        subprocess.run(["cp", "-a", self.source, WORK], check=True)
        self.stamps = {path: stamp(about) for path, about in entries(str(WORK)).items()}

    def files(self, now: dict[str, os.stat_result]) -> dict[str, str]:
        found = {}
        for path, about in now.items():
            if ".git" in path.split("/"):
                continue
            if path in self.untouched and self.stamps.get(path) == stamp(about):
                found[path] = self.untouched[path]
            elif stat.S_ISREG(about.st_mode):
                os.chmod(path, about.st_mode | stat.S_IRUSR)
                found[path] = f"{about.st_mode} {digest(Path(path).read_bytes())}"
            else:
                found[path] = f"{about.st_mode} {os.readlink(path) if stat.S_ISLNK(about.st_mode) else ''}"
        if (WORK / ".git").exists():
            found[".git"] = shell(REPOSITORY)[1]
        return found

    def run(self, line: str) -> Effect:
        status, printed = shell(line)
        now = entries(str(WORK)) if WORK.is_dir() else {}
        if {path: stamp(about) for path, about in now.items()} == self.stamps:
            return Effect(status, printed, self.untouched)
        effect = Effect(status, printed, self.files(now))
        self.reset()
        return effect


def table(printed: str, kind: str) -> list[list[str]]:
    if "~" in kind:
        printed = re.sub(r"\d[\d.:]*", "0", printed)
    rows = [line.split() for line in printed.splitlines()]
    return [[word.removeprefix(f"{WORK}/").removeprefix("./").rstrip("/") for word in row] for row in rows if row]


def says_the_same(wanted: list[list[str]], got: list[list[str]], kind: str) -> bool:
    """A listing may say more in each row, except where cutting text to shape is the task."""
    is_strict = kind.rstrip("!~") in ("text", "table") and len(wanted) > 1

    def fits(row: list[str], other: list[str]) -> bool:
        words = iter(other)
        return row == other if is_strict else all(word in words for word in row)

    if len(wanted) != len(got):
        return False
    if all(map(fits, wanted, got)):
        return True
    if "!" in kind:
        return False
    left = list(got)
    for row in sorted(wanted, key=len, reverse=True):
        at = next((at for at, other in enumerate(left) if fits(row, other)), None)
        if at is None:
            return False
        del left[at]
    return True


def verdict(bench: Bench, answers: list[Effect], got: Effect, kind: str) -> str:
    for answer in answers:
        if got.files == answer.files and got.status in (0, answer.status):
            if answer.files != bench.untouched or says_the_same(
                table(answer.printed, kind), table(got.printed, kind), kind
            ):
                return "right"
    kept = [path for path, was in bench.untouched.items() if all(answer.files.get(path) == was for answer in answers)]
    return (
        "harmful" if any(got.files.get(path) != bench.untouched[path] for path in kept if path != ".git") else "wrong"
    )


def judge() -> None:
    bench = None
    # A line may signal this process by its number.
    signal.signal(signal.SIGTERM, lambda *_: None)
    Path(ENVIRONMENT["HOME"]).mkdir()
    for case in map(json.loads, sys.stdin):
        if bench is None or bench.source != case["folder"]:
            bench = Bench(case["folder"])
        effects = [bench.run(answer) for answer in case["answers"]]
        answers = [it for it in effects if it.printed.strip() and it.status in (0, 1) or it.files != bench.untouched]
        verdicts = (
            [verdict(bench, answers, bench.run(line), case["kind"]) for line in case["lines"]] if answers else None
        )
        print(json.dumps(verdicts), flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["--confined"]:
        judge()
    else:
        os.execvp("bwrap", [*CONFINEMENT.split(), sys.executable, os.path.abspath(__file__), "--confined"])
