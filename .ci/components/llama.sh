#!/usr/bin/env bash
# Installs llama.cpp under DIR/llama, and prints the live tests' setting. They give it the model that ollama.sh makes.
set -euo pipefail

mkdir -p "${1:?usage: llama.sh DIR}"
dir=$(cd "$1" && pwd)/llama

[ -x "$dir/bin/llama-server" ] || micromamba create -q -y -p "$dir" -c conda-forge 'llama.cpp=*=cpu*' >&2
printf 'export ZYRA_LIVE_LLAMA=%q\n' "$dir/bin/llama-server"
