#!/usr/bin/env python3
"""Time whole wizard runs side by side with their peers. Needs git, GNU time, the toolkit and aichat.

The runs take turns, so that each meets the same load. CPU time is the figure to compare on a busy machine.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

REQUEST = "Convert hrrr.grib2 to NetCDF."
COMMAND = "zyra process convert-format hrrr.grib2 netcdf --output hrrr.nc"
# What is asked, and a word of the right plan.
EVERYDAY = {
    "count the lines of notes.txt": "wc",
    "the 3 biggest files in this folder": "find",
    "show the last 5 commits": "git",
    "delete the log files older than 30 days, but not those under keep": "find",
}
PROGRAMS = 1000
SOURCE = Path(__file__).resolve().parent.parent
MANUAL = ".TH {0} 1\n.SH NAME\n{0} \\- polish the widgets of kind {0}\n.SH OPTIONS\n.TP\n\\-q\nSay less.\n"


class Model(BaseHTTPRequestHandler):
    """Answers every chat request at once, as a stream or not."""

    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        message = {"role": "assistant", "content": COMMAND}
        choice = {"index": 0, "finish_reason": "stop", "delta" if request.get("stream") else "message": message}
        body = json.dumps({"choices": [choice]})
        body = f"data: {body}\n\ndata: [DONE]\n\n" if request.get("stream") else body
        self.send_response(200)
        self.send_header("content-type", "text/event-stream" if request.get("stream") else "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


@dataclass
class Job:
    """A command, and its times so far in milliseconds."""

    command: list[str]
    wanted: str
    settings: dict[str, str] = field(default_factory=dict)
    # A slow one sits most rounds out.
    every: int = 1
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)

    def run(self) -> None:
        silent = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
        environment = self.environment()
        start = time.perf_counter()
        _, _, usage = os.wait4(os.posix_spawn(self.command[0], self.command, environment, file_actions=silent), 0)
        self.wall.append((time.perf_counter() - start) * 1000)
        self.cpu.append((usage.ru_utime + usage.ru_stime) * 1000)

    def environment(self) -> dict[str, str]:
        return {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"], **self.settings}

    def peak(self) -> float:
        """Its peak memory in MiB. A run that does not do its job is not worth timing."""
        command = ["/usr/bin/time", "-f", "%M", *self.command]
        done = subprocess.run(command, env=self.environment(), stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if self.wanted not in done.stdout:
            raise SystemExit(f"{self.command} did not print {self.wanted}:\n{done.stdout}{done.stderr}")
        return int(done.stderr.split()[-1]) / 1024


def furnish(root: Path, url: str) -> None:
    """Makes a home, a repository to work in, and a thousand programs with man pages beside the system's."""
    for folder in ["home", "work/keep", "bin", "man/man1"]:
        (root / folder).mkdir(parents=True)
    for name in (f"widget{number}" for number in range(PROGRAMS)):
        (root / "bin" / name).write_text("#!/bin/sh\n")
        (root / "bin" / name).chmod(0o755)
        (root / "man/man1" / f"{name}.1").write_text(MANUAL.format(name))
    os.environ.update(HOME=str(root / "home"), PATH=f"{root}/bin:/usr/local/bin:/usr/bin:/bin")
    os.chdir(root / "work")
    for name in ["notes.txt", "old.log", "keep/first.log"]:
        Path(name).write_text("one\ntwo\n")
    git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    for words in [["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]]:
        subprocess.run([*git, *words], check=True)
    client = {"type": "openai-compatible", "name": "local", "api_base": url, "models": [{"name": "m"}]}
    (root / "config.yaml").write_text(json.dumps({"model": "local:m", "clients": [client]}))


def multiply(root: Path) -> None:
    """Writes manifests with the toolkit's commands once and ten times, and nine more sets of the recipes."""
    entries = json.loads((SOURCE / "manifests/zyra.json").read_text())
    head = {**entries.pop(""), "program": "kit"}
    entries = {path: {**entry, "aliases": []} for path, entry in entries.items() if "alias_of" not in entry}
    for count in (1, 10):
        copies = {f"{prefix}{path}": entry for prefix in ["", *"abcdefghi"][:count] for path, entry in entries.items()}
        (root / f"kit{count}.json").write_text(json.dumps({"": head, **copies}))
    text = "\n".join(path.read_text() for path in sorted(SOURCE.glob("recipes/*.recipes")))
    recipes = "\n".join(re.findall(r"^recipe .*\n(?: .*\n)+", text, re.M)).replace(", implicit", "")
    (root / "recipes").mkdir()
    for letter in "abcdefghi":
        # Each copy needs a word of its own, since more recipes would serve other requests.
        copy = re.sub(r"^(  says .*)", rf"\1, widget{letter}", recipes, flags=re.M)
        copy = re.sub(r"^recipe ", f"recipe {letter}-", copy, flags=re.M)
        (root / "recipes" / f"{letter}.recipes").write_text(copy)
    # A file that has just been written is not yet kept packed.
    time.sleep(3)


def jobs(zyra: str, url: str) -> dict[str, Job]:
    dry_run = [zyra, "wizard", "--dry-run", "--prompt"]
    vendor = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "unused", "ZYRA_LLM_PROVIDER": "openai"}
    return {
        "--version": Job([zyra, "--version"], "zyra"),
        "offline dry run": Job([*dry_run, REQUEST], COMMAND),
        "the same with --tool git": Job([*dry_run, "list all remote branches", "--tool", "git"], "git branch"),
        **{f"ask: {text[:30]}": Job([zyra, "ask", "--dry-run", text], word) for text, word in EVERYDAY.items()},
        "round trip to a model": Job([*dry_run, REQUEST], COMMAND, vendor),
    }


def scaled_jobs(zyra: str) -> dict[str, Job]:
    dry_run = [zyra, "wizard", "--dry-run", "--prompt", REQUEST, "--manifest"]
    request, word = next(iter(EVERYDAY.items()))
    return {
        "a manifest file": Job([*dry_run, "../kit1.json"], "convert-format"),
        "ten times its commands": Job([*dry_run, "../kit10.json"], "convert-format"),
        "ten times the recipes": Job([zyra, "ask", "--dry-run", request], word, {"ZYRA_HOME": ".."}),
    }


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--bin", required=True, type=os.path.abspath, nargs="+", help="release builds of zyra")
    cli.add_argument("--toolkit", required=True, type=os.path.abspath, help="the Python toolkit's zyra")
    cli.add_argument("--aichat", required=True, type=os.path.abspath)
    cli.add_argument("--rounds", type=int, default=100)
    options = cli.parse_args()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    with tempfile.TemporaryDirectory() as folder:
        furnish(Path(folder), url)
        multiply(Path(folder))
        mock = [options.toolkit, "wizard", "--dry-run", "--prompt", REQUEST, "--provider", "mock"]
        table = {
            "Python wizard, mock": Job(mock, "convert-format", every=10),
            "aichat -e": Job([options.aichat, "-e", REQUEST], COMMAND, {"AICHAT_CONFIG_DIR": folder}),
        }
        for number, zyra in enumerate(options.bin, 1):
            state = Path(folder, f"state{number}")
            for name, job in (jobs(zyra, url) | scaled_jobs(zyra)).items():
                job.settings.setdefault("ZYRA_HOME", str(state))
                table[f"{number}: {name}"] = job
                if name.startswith("ask"):
                    shutil.rmtree(state, ignore_errors=True)
                    job.run()
                    print(f"{number}: the very first {name:<36}{job.cpu.pop():8.0f} ms CPU{job.wall.pop():8.0f} ms")
        peaks = {name: [job.peak() for _ in range(2)][-1] for name, job in table.items()}
        for turn in range(options.rounds):
            for job in table.values():
                if turn % job.every == 0:
                    job.run()
    print(f"{'medians':<40}{'CPU':>11}{'wall':>11}{'peak':>12}")
    for name, job in table.items():
        cpu, wall = statistics.median(job.cpu), statistics.median(job.wall)
        print(f"{name:<40}{cpu:8.1f} ms{wall:8.1f} ms{peaks[name]:8.1f} MiB")


if __name__ == "__main__":
    main()
