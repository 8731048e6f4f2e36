#!/bin/sh
# Usage: install-deps.sh [GOAL...]
# Installs the Debian packages that building, and each goal, needs and that are still missing.
set -eu

wanted=$(awk -v goals=" build $* " '
	/^\[/ { active = index(goals, " " substr($0, 2, length($0) - 2) " "); next }
	active && !/^#/' "$(dirname "$0")/dependencies.txt" | xargs)

if ! command -v apt-get >/dev/null; then
	echo "This is not Debian. Install your system's equivalents, then run make without deps:"
	echo "  $wanted"
	exit 1
fi

missing=
for package in $wanted; do
	if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
		missing="$missing $package"
	fi
done
[ -n "$missing" ] || exit 0

as_root() {
	if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi </dev/null
}

echo "Installing:$missing"
as_root apt-get -qq update
# shellcheck disable=SC2086
as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $missing
