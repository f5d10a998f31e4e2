#!/usr/bin/env python3
"""Write build/layout.ld, which has the linker put the functions of a short run side by side. Needs valgrind.

Give it a release build with symbols: `cargo rustc --release --bin zyra -- -C strip=none`.
"""

import argparse
import os
import re
import subprocess
import tempfile
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import wizard

HEAD = """\
/* Written by benches/layout.py. The system maps a program in large pieces, so a run that calls functions from all over
   it pays for most of the file. Exact names come first, and then looser ones for other compilers.
   A line that no longer matches anything does no harm. */
SECTIONS { .text.hot : {
*crt*.o(.text .text.startup)
*(.text.main .text.__* .text._R* .text.unlikely._R*)
*(.text.unlikely._ZN3std* .text.unlikely._ZN4core* .text.unlikely._ZN5alloc* .text.unlikely._ZN9hashbrown*)
"""
TAIL = "} } INSERT AFTER .text;\n"
NAME_LIMIT = 100
# The linker makes a pass over all functions for each group of names.
GROUP = 300
# Beside the timed ones, so that the layout suits more than those.
REQUESTS = [
    "download https://example.com/gfs.grib2 and plot t2m over 2 days in viridis, without a colorbar",
    "replace 'one' with 'two' in notes.txt and then sort it into sorted.txt",
    "pack the .log files into logs.tar.gz",
    "order a pizza",
]
OWN_MODULE = re.compile(r"_ZN11zyra_wizard(8manifest|7planner|4plan|6syntax|4text|7session|3sys)")


def pattern(symbol: str) -> str:
    """Another compiler gives a symbol another hash. The planner's functions change too, so it is taken whole."""
    module = OWN_MODULE.match(symbol)
    return (module[0] if module else re.sub(r"(17h)[0-9a-f]{16}E.*", r"\1", symbol)[:NAME_LIMIT]) + "*"


def exact_pattern(symbol: str) -> str:
    """For one instance of a generic function, where `pattern` stands for all of them."""
    return re.sub(r"^(.{0,24}).*(17h[0-9a-f]{16}E).*", r"\1*\2*", symbol)


def called(job: wizard.Job) -> list[str]:
    job.run()
    trace = ["valgrind", "--tool=callgrind", "--demangle=no", "--callgrind-out-file=../calls", *job.command]
    subprocess.run(trace, env=job.environment(), stdin=subprocess.DEVNULL, capture_output=True)
    return re.findall(r"^c?fn=\(\d+\) (_ZN[\w$.]+)", Path("../calls").read_text(), re.M)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("program", type=os.path.abspath)
    zyra = cli.parse_args().program
    server = ThreadingHTTPServer(("127.0.0.1", 0), wizard.Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    exact: dict[str, None] = {}
    patterns: dict[str, None] = {}
    with tempfile.TemporaryDirectory() as folder:
        wizard.furnish(Path(folder), url)
        others = [wizard.Job([zyra, "ask", "--dry-run", request], "") for request in REQUESTS]
        # What the earlier ones need comes first.
        for job in [*wizard.jobs(zyra, url).values(), *others]:
            symbols = sorted(called(job))
            exact.update(dict.fromkeys(map(exact_pattern, symbols)))
            patterns.update(dict.fromkeys(map(pattern, symbols)))
    names = [f".text.{name}" for name in exact | patterns]
    lines = ["*(" + "\n".join(names[at : at + GROUP]) + ")\n" for at in range(0, len(names), GROUP)]
    (wizard.SOURCE / "build/layout.ld").write_text(HEAD + "".join(lines) + TAIL)


if __name__ == "__main__":
    main()
