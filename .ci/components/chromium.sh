#!/usr/bin/env bash
# Installs Debian's Chromium, and Playwright under DIR/chromium to drive it, and prints the live tests' settings.
set -euo pipefail

mkdir -p "${1:?usage: chromium.sh DIR}/chromium"
dir=$(cd "$1/chromium" && pwd)

if ! command -v chromium >/dev/null; then
    as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y chromium >&2
fi
if ! "$dir/bin/python" -c 'import playwright' 2>/dev/null; then
    python3 -m venv "$dir" >&2
    "$dir/bin/pip" install -q playwright >&2
fi
printf 'export ZYRA_LIVE_CHROMIUM=%q\n' "$(command -v chromium)"
printf 'export ZYRA_LIVE_CHROMIUM_PYTHON=%q\n' "$dir/bin/python"
