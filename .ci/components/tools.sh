#!/usr/bin/env bash
# Installs programs with argparse, click and cobra help under DIR/tools, and prints the live tests' setting.
# git, cargo, curl and the GNU tools are taken from the system.
set -euo pipefail

mkdir -p "${1:?usage: tools.sh DIR}/tools/bin"
dir=$(cd "$1/tools" && pwd)

if [ ! -x "$dir/python/bin/pre-commit" ]; then
    python3 -m venv "$dir/python"
    "$dir/python/bin/pip" install -q black flask pygments pre-commit >&2
fi
[ -x "$dir/conda/bin/rclone" ] || micromamba create -q -y -p "$dir/conda" -c conda-forge rclone >&2
ln -sf "$dir"/python/bin/{black,flask,pip,pre-commit,pygmentize} "$dir/conda/bin/rclone" "$dir/bin"
printf 'export ZYRA_LIVE_TOOLS=%q\n' "$dir/bin"
