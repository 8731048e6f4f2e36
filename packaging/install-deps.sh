#!/bin/sh
# Usage: install-deps.sh [GOAL...]
# Installs the packages that building, and each goal, needs and that are still missing.
set -eu

here=$(dirname "$0")

# Prints the sections that are named as a goal with the suffix $1.
listed() {
	awk -v goals=" build $goals " -v suffix="$1]" '
		/^\[/ { goal = substr($0, 2, length($0) - 1 - length(suffix))
			active = $0 == "[" goal suffix && index(goals, " " goal " "); next }
		active && !/^#/' "$here/dependencies.txt" | xargs
}

goals=$(echo "$*" | sed s/soak/test/)
wanted=$(listed '')
from_npm=$(listed -npm)
[ -z "$from_npm" ] || command -v npm >/dev/null || wanted="$wanted npm"

if ! command -v apt-get >/dev/null; then
	echo "This is not Debian. Install your system's equivalents, then run make without deps:"
	echo "  $wanted"
	[ -z "$from_npm" ] || echo "  and: npm install --prefix build/npm $from_npm"
	exit 1
fi

missing=
for package in $wanted; do
	if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
		missing="$missing $package"
	fi
done

as_root() {
	if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi </dev/null
}

if [ -n "$missing" ]; then
	echo "Installing:$missing"
	as_root apt-get -qq update
	# shellcheck disable=SC2086
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $missing
fi

folder=$here/../build/npm
if [ -n "$from_npm" ] && [ "$(cat "$folder/installed" 2>/dev/null)" != "$from_npm" ]; then
	echo "Installing: $from_npm"
	mkdir -p "$folder"
	# shellcheck disable=SC2086
	npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund $from_npm
	echo "$from_npm" > "$folder/installed"
fi
