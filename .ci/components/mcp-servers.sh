#!/usr/bin/env bash
# Installs the reference MCP servers and Playwright's, which the agent's live tests talk to.
set -euo pipefail
dir="${1:?usage: mcp-servers.sh DIR}/mcp-servers"
mkdir -p "$dir"
if [ ! -x "$dir/python/bin/mcp-server-git" ]; then
    python3 -m venv "$dir/python" >&2
    "$dir/python/bin/pip" install --quiet --no-compile mcp-server-time mcp-server-git >&2
fi
if [ ! -x "$dir/node_modules/.bin/playwright-mcp" ]; then
    npm install --prefix "$dir" --silent --no-audit --no-fund \
        @modelcontextprotocol/server-everything @playwright/mcp >&2
fi
echo "export ZYRA_LIVE_MCP_SERVERS=$dir"
