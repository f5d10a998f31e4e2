#!/usr/bin/env bash
# Installs the official Python MCP client under DIR/mcp-client, and prints the live tests' settings.
set -euo pipefail

mkdir -p "${1:?usage: mcp-client.sh DIR}/mcp-client"
dir=$(cd "$1/mcp-client" && pwd)

if ! "$dir/bin/python" -c 'import mcp' 2>/dev/null; then
    python3 -m venv "$dir" >&2
    "$dir/bin/pip" install -q 'mcp>=2,<3' >&2
fi
printf 'export ZYRA_LIVE_MCP_PYTHON=%q\n' "$dir/bin/python"
