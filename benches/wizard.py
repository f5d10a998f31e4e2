#!/usr/bin/env python3
"""Time whole wizard runs side by side with their peers. Needs hyperfine, GNU time, git, the toolkit and aichat."""

import argparse
import json
import os
import shlex
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

REQUEST = "Convert hrrr.grib2 to NetCDF."
COMMAND = "zyra process convert-format hrrr.grib2 netcdf --output hrrr.nc"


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


def measure(name: str, command: list[str], home: Path, settings: dict[str, str], runs: int) -> float:
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), **settings}
    report = home / "report.json"
    timing = ["hyperfine", "-N", "--warmup", "2", "--runs", str(runs), "--export-json", str(report)]
    subprocess.run([*timing, shlex.join(command)], cwd=home, env=environment, check=True, capture_output=True)
    median: float = json.loads(report.read_text())["results"][0]["median"]
    sizing = ["/usr/bin/time", "-f", "%M", *command]
    peak = subprocess.run(sizing, cwd=home, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    print(f"{name:<34}{median * 1000:8.1f} ms{int(peak.stderr.split()[-1]) / 1024:8.1f} MiB")
    return median


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--bin", required=True, type=os.path.abspath, help="a release build of zyra")
    cli.add_argument("--toolkit", required=True, help="the Python toolkit's zyra")
    cli.add_argument("--aichat", required=True)
    options = cli.parse_args()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        client = {"type": "openai-compatible", "name": "local", "api_base": url, "models": [{"name": "m"}]}
        (home / "config.yaml").write_text(json.dumps({"model": "local:m", "clients": [client]}))
        dry_run = ["wizard", "--dry-run", "--prompt", REQUEST]

        python = measure("Python wizard, mock", [options.toolkit, *dry_run, "--provider", "mock"], home, {}, 10)
        offline = measure("offline dry run", [options.bin, *dry_run], home, {}, 100)
        for_git = [options.bin, "wizard", "--dry-run", "--tool", "git", "--prompt", "list all remote branches"]
        git = measure("offline dry run, git", for_git, home, {}, 100)
        aichat = measure("aichat -e", [options.aichat, "-e", REQUEST], home, {"AICHAT_CONFIG_DIR": folder}, 50)
        vendor = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "unused"}
        model = measure("round trip to a model", [options.bin, *dry_run], home, vendor, 100)
    print(f"{python / offline:.0f} times faster than Python, {aichat / model:.1f} times faster than aichat;")
    print(f"git costs {git / offline:.1f} times zyra")


if __name__ == "__main__":
    main()
