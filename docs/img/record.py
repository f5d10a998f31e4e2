#!/usr/bin/env python3
"""Records a real session in tmux, and draws its screen as session.svg.

Run it with the Python of an environment that has the Zyra toolkit; its eccodes makes the sample GRIB2 file.
"""

import argparse
import html
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COLUMNS, ROWS = 124, 50
CELL, LINE, MARGIN = 8.4, 19, 18
INK, DIM = "#d7dae0", "#868e9c"
COLOURS = {31: "#ef7a85", 32: "#98c379", 33: "#e5c07b", 36: "#61c4d2", 90: DIM}
PROMPT, QUESTION = "~/work $", "[c]ancel?"
PS1 = r"\[\e[1;36m\]\w $\[\e[0m\] "
# What the last row must end with, and the keys to type then.
SCRIPT = [
    (PROMPT, "zyra wizard plot t2m from gfs.grib2 without coastlines or borders\r"),
    (QUESTION, "r\r"),
    (PROMPT, "zyra ask delete the logs older than 30 days except jan.log\r"),
    (QUESTION, "r\r"),
    (PROMPT, "zyra undo\r"),
    ("[y/N]:", "y\r"),
    (PROMPT, "ls logs\r"),
    (PROMPT, ""),
]
LOG_AGES_IN_DAYS = {"jan.log": 100, "feb.log": 70, "mar.log": 40, "apr.log": 10}
SAMPLE = """
import eccodes
message = eccodes.codes_grib_new_from_samples("regular_ll_sfc_grib2")
eccodes.codes_set(message, "shortName", "2t")
with open("gfs.grib2", "wb") as file:
    eccodes.codes_write(message, file)
"""


def furnish(work: Path) -> None:
    (work / "logs").mkdir(parents=True)
    subprocess.run([sys.executable, "-c", SAMPLE], cwd=work, check=True)
    for name, days in LOG_AGES_IN_DAYS.items():
        log, written = work / "logs" / name, time.time() - days * 24 * 60 * 60
        log.write_text("started\n", encoding="utf-8")
        os.utime(log, (written, written))


def record(program: Path, root: Path) -> str:
    def tmux(*words: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(root / "socket"), *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    work = root / "work"
    furnish(work)
    (root / "bin").mkdir()
    (root / "bin/zyra").symlink_to(program)
    toolkit = Path(sys.executable).with_name("zyra")
    settings = [f"HOME={root}", f"ZYRA_TOOLKIT={toolkit}", f"PATH={root}/bin:/usr/bin:/bin", f"PS1={PS1}"]
    shell = ["env", "-i", *settings, "TERM=xterm-256color", "LANG=C.UTF-8", "PYTHONWARNINGS=ignore", "bash", "--norc"]
    tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), "-c", str(work), *shell)
    try:
        for awaited, keys in SCRIPT:
            deadline = time.monotonic() + 120
            while not (screen := tmux("capture-pane", "-p")).rstrip().endswith(awaited):
                if time.monotonic() > deadline:
                    raise SystemExit(f"waited for {awaited} on:\n{screen.rstrip()}")
                time.sleep(0.1)
            tmux("send-keys", "-l", keys)
            time.sleep(1)
        return tmux("capture-pane", "-p", "-e")
    finally:
        tmux("kill-session")


def draw(screen: str) -> str:
    rows = screen.rstrip().split("\n")
    width, height = round(COLUMNS * CELL + 2 * MARGIN), len(rows) * LINE + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-size="14" '
        'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace">',
        "<title>A map is drawn, old logs are deleted, and the deletion is undone</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="#1e222a"/>',
    ]
    colour, is_bold, is_dim = INK, False, False
    for number, row in enumerate(rows):
        column, spans = 0, ""
        for index, piece in enumerate(re.split(r"\x1b\[([\d;]*)m", row)):
            if index % 2:
                for code in (int(code or 0) for code in piece.split(";")):
                    colour = INK if code in (0, 39) else COLOURS.get(code, colour)
                    is_bold = code == 1 or (is_bold and code not in (0, 22))
                    is_dim = code == 2 or (is_dim and code not in (0, 22))
            elif piece:
                style = f'fill="{DIM if is_dim else colour}"' + (' font-weight="bold"' if is_bold else "")
                spans += f'<tspan x="{MARGIN + column * CELL:.1f}" {style}>{html.escape(piece)}</tspan>'
                column += len(piece)
        parts.append(f'<text y="{MARGIN + number * LINE + 14}" xml:space="preserve">{spans}</text>')
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("target/release/zyra"))
    with tempfile.TemporaryDirectory() as root:
        screen = record(parser.parse_args().bin.resolve(), Path(root))
    Path(__file__).with_name("session.svg").write_text(draw(screen), encoding="utf-8")


if __name__ == "__main__":
    main()
