#!/usr/bin/env bash
# Gathers bash, zsh and fish under DIR/shells, and prints the live tests' setting.
# A shell that the system lacks comes from conda-forge.
set -euo pipefail

mkdir -p "${1:?usage: shells.sh DIR}/shells/bin"
dir=$(cd "$1/shells" && pwd)

for shell in bash zsh fish; do
    [ ! -x "$dir/bin/$shell" ] || continue
    if ! program=$(command -v "$shell"); then
        micromamba create -q -y -p "$dir/$shell" -c conda-forge "$shell" >&2
        program=$dir/$shell/bin/$shell
    fi
    ln -sf "$program" "$dir/bin/$shell"
done
printf 'export ZYRA_LIVE_SHELLS=%q\n' "$dir/bin"
