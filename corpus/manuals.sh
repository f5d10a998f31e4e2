#!/usr/bin/env bash
# Usage: corpus/manuals.sh ZYRA PAIRS FOLDER
# Writes a manifest for each program of the public PAIRS that has a man page in Debian, for `fit options --strangers`.
# Only the pages are unpacked, and no program is run. It needs apt-file and jq, and downloads about 1 GB.
set -euo pipefail
zyra=$(realpath "$1") pairs=$(realpath "$2") folder=$(realpath -m "$3")
largest_package=25000000
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$folder" "$scratch/usr/bin"
cd "$scratch"

jq -r '.command | ltrimstr("sudo ") | split(" ")[0] // empty' "$pairs" | sort -u >programs
apt-cache dumpavail | awk '/^Package:/ { package = $2 } /^Size:/ { print package, $2 }' >sizes
# Of several packages with one page, the smallest will do.
apt-file search -x '^/usr/share/man/man[18]/' | sed -E 's|: .*/| |; s|\.[18][a-z]*(\.gz)?$||' |
  awk -v most="$largest_package" 'FILENAME == "programs" { wanted[$1]; next } FILENAME == "sizes" { size[$1] = $2; next }
    $2 in wanted && size[$1] < most { print $2, size[$1], $1 }' programs sizes - |
  sort -k1,1 -k2,2n | awk '!seen[$1]++ { print $1, $3 }' >chosen

cut -d ' ' -f 2 chosen | sort -u | xargs -n 40 apt-get download -qq
for package in ./*.deb; do
  dpkg-deb --fsys-tarfile "$package" | tar -x --wildcards './usr/share/man/man[18]/*' || true
done
while read -r program _; do
  # A stand-in that prints no help leaves the page as the only source.
  printf '#!/bin/sh\nexit 1\n' >"usr/bin/$program"
  chmod +x "usr/bin/$program"
  PATH=$scratch/usr/bin ZYRA_HOME=$scratch/state ZYRA_SHIPPED_OVERLAYS=0 \
    "$zyra" generate-manifest --quiet --tool "$program" --output "$folder/$program.json" </dev/null ||
    echo "$program is left out" >&2
done <chosen
