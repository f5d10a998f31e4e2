#!/usr/bin/env bash
# Times `zyra graph` on Django beside ctags, and on ten copies of it.
# Usage: benches/graph.sh ZYRA [DIR]    DIR holds an unpacked Django 5.2.7; without it, pip fetches one.
# Needs hyperfine, Universal Ctags and Python.
set -euo pipefail

zyra=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/one"
if [ $# -gt 1 ]; then
    cp -r "$2/django" "$work/one"
else
    python3 -m pip install --quiet --no-deps --no-compile --target "$work/one" django==5.2.7
fi
cd "$work/one"

measure() { hyperfine --shell none --warmup 1 --runs "${RUNS:-10}" --style basic "$@" | grep -E '^Benchmark|Time'; }

measure -n ctags "ctags -R --languages=Python -f '$work/tags'" \
    -n 'ctags, with JavaScript' "ctags -R --languages=Python,JavaScript --exclude=*.min.js -f '$work/tags'" \
    -n learn "'$zyra' graph learn --full ." \
    -n 'learn, unchanged' "'$zyra' graph learn ."
measure -n 'learn, one file changed' --prepare "sh -c 'echo >> django/shortcuts.py'" "'$zyra' graph learn ."
for query in 'search queryset' 'explain QuerySet' 'refs ValidationError' 'trace Model.save' 'impact QuerySet' map; do
    measure -n "$query" "'$zyra' graph $query"
done
python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print("peak memory:", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024, "MiB")' "$zyra" graph learn --full .

for copy in {0..9}; do
    mkdir -p "$work/ten/$copy"
    cp -rl django "$work/ten/$copy"
done
cd "$work/ten"
RUNS=2 measure -n 'learn, ten copies' "'$zyra' graph learn --full ."
