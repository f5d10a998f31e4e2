"""Times `zyra agent`: start to first request, each turn of a long session, and resuming it.

Usage: python3 benches/agent.py ZYRA
"""

import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

RUNS = 21
TURNS = 2000
STRETCH = 500
arrivals: list[float] = []


class Model(BaseHTTPRequestHandler):
    """Notes when a request arrives, and answers as OpenAI does."""

    def do_POST(self) -> None:
        arrivals.append(time.perf_counter())
        self.rfile.read(int(self.headers["content-length"]))
        reply = {"choices": [{"delta": {"content": "ok"}, "finish_reason": "stop"}]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> None:
    zyra = str(Path(sys.argv[1]).resolve())
    server = HTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as home:
        work, script = Path(home, "work"), Path(home, "script.jsonl")
        work.mkdir()
        env = {
            "HOME": home,
            "PATH": "/usr/bin:/bin",
            "OPENAI_API_KEY": "unused-key",
            "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1",
            "ZYRA_MOCK_SCRIPT": str(script),
        }

        def run(*words: str) -> bytes:
            return subprocess.run([zyra, *words], cwd=work, env=env, capture_output=True, check=False).stdout

        def to_first_request(label: str, *flags: str) -> None:
            times = []
            for _ in range(RUNS):
                arrivals.clear()
                started = time.perf_counter()
                run("agent", "run", "hello", *flags)
                times.append((arrivals[0] - started) * 1000)
            print(f"{label}: median {statistics.median(times):.1f} ms, least {min(times):.1f} ms")

        to_first_request("start to first request, empty folder")
        subprocess.run(["git", "init", "-q"], cwd=work, check=True)
        (work / "AGENTS.md").write_text("Run the tests before you finish.\n" * 50)
        for number in range(200):
            (work / f"m{number}.py").write_text("".join(f"def f{n}():\n    return f{n // 2}()\n" for n in range(60)))
        run("graph", "learn")
        to_first_request("start to first request, with git, AGENTS.md and a graph of 200 files")

        script.write_text(json.dumps({"tool_calls": [{"name": "read_file", "arguments": {"path": "m0.py"}}]}))
        result = json.loads(run("agent", "run", "go", "--provider", "mock", "--max-turns", str(TURNS), "--json"))
        session = work / ".zyra/sessions" / f"{result['session_id']}.jsonl"
        rows = [json.loads(line) for line in session.read_text().splitlines()]
        stamps = [
            datetime.fromisoformat(row["ts"]).timestamp()
            for row in rows
            if row.get("message", {}).get("role") == "assistant"
        ]
        for first in range(0, TURNS, STRETCH):
            each = (stamps[first + STRETCH - 1] - stamps[first]) * 1000 / (STRETCH - 1)
            print(f"turns {first + 1} to {first + STRETCH}: {each:.2f} ms each")
        to_first_request(f"resume {len(stamps)} turns ({session.stat().st_size / 1e6:.1f} MB)", "--continue")


if __name__ == "__main__":
    main()
