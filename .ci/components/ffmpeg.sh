#!/usr/bin/env bash
# Installs FFmpeg, with which the toolkit makes videos, under DIR/ffmpeg, and prints the live tests' setting.
set -euo pipefail

dir=$(cd "${1:?usage: ffmpeg.sh DIR}" && pwd)/ffmpeg

# Only the GPL build has H.264.
[ -x "$dir/bin/ffmpeg" ] || micromamba create -q -y -p "$dir" -c conda-forge 'ffmpeg=*=gpl*' >&2
printf 'export ZYRA_LIVE_FFMPEG=%q\n' "$dir/bin"
