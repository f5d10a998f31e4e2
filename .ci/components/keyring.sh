#!/usr/bin/env bash
# Installs GNOME Keyring and D-Bus from Debian, and prints the live test's setting.
# The test starts a bus and a keyring of its own. DIR is unused, since Debian chooses the place.
set -euo pipefail

if ! command -v gnome-keyring-daemon >/dev/null || ! command -v dbus-run-session >/dev/null; then
    sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends dbus gnome-keyring >&2
fi
printf 'export ZYRA_LIVE_KEYRING=%q\n' "$(command -v gnome-keyring-daemon)"
