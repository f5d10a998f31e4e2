#!/usr/bin/env bash
# Usage: corpus/manifests.sh ZYRA CASES FOLDER [PROGRAM...]
# Writes the manifests that `fit options` needs: those of the programs in the folder CASES, and of any others named.
# Overlays are left out, since fitting also plans for each program as if it had none.
set -euo pipefail
zyra=$1 cases=$2 folder=$3
shift 3
mkdir -p "$folder"
mapfile -t programs < <(grep -oh '"tool": "[^"]*"' "$cases"/*.jsonl | cut -d '"' -f 4 | sort -u)
for program in "${programs[@]}" "$@"; do
  ZYRA_SHIPPED_OVERLAYS=0 "$zyra" generate-manifest --quiet --tool "$program" --output "$folder/$program.json" ||
    echo "$program is left out" >&2
done
