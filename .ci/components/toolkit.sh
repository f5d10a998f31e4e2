#!/usr/bin/env bash
# Installs the Python Zyra toolkit under DIR/toolkit, and prints the live tests' setting.
set -euo pipefail

mkdir -p "${1:?usage: toolkit.sh DIR}/toolkit"
dir=$(cd "$1/toolkit" && pwd)

if ! "$dir/bin/python" -c 'import cartopy, cfgrib, pydantic, zyra' 2>/dev/null; then
    python3 -m venv "$dir"
    # The toolkit needs pydantic and does not say so.
    "$dir/bin/pip" install -q 'zyra[wizard,processing,visualization]==0.1.56' pydantic >&2
fi
printf 'export ZYRA_LIVE_TOOLKIT=%q\n' "$dir/bin"
