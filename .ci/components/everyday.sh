#!/usr/bin/env bash
# Installs the programs that shipped recipes use and a bare Debian lacks.
set -euo pipefail

packages=(bsdextrautils bubblewrap file iproute2 jq lsof procps rsync tree unzip zip)
if [ "$(dpkg-query -W -f '${Status}\n' "${packages[@]}" 2>/dev/null | grep -c 'ok installed')" != ${#packages[@]} ]; then
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}" >&2
fi
