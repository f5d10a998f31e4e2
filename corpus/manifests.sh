#!/usr/bin/env bash
# Usage: corpus/manifests.sh ZYRA FOLDER [PROGRAM...]
# Writes the manifests that `fit options` needs: zyra's, and those of the corpus's programs and of any others named.
# Overlays are left out, since fitting also plans for each program as if it had none.
set -euo pipefail
zyra=$1 folder=$2
shift 2
mkdir -p "$folder"
mapfile -t programs < <(grep -oh '"tool": "[^"]*"' "$(dirname "$0")"/tools/*.jsonl | cut -d '"' -f 4 | sort -u)
for program in zyra "${programs[@]}" "$@"; do
  ZYRA_SHIPPED_OVERLAYS=0 "$zyra" generate-manifest --quiet --tool "$program" --output "$folder/$program.json" ||
    echo "$program is left out" >&2
done
