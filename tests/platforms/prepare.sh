#!/bin/bash
# Usage: prepare.sh PLACE...
# Unpacks the systems that the tests beside this script run ketch in.
set -euo pipefail
. "$(dirname "$0")/../../packaging/release/debian.sh"

# unpack SUITE ARCH NAME SECTION...
unpack() {
	local section wanted=''

	debian_select "$1" "$2"
	for section in "${@:4}"; do
		wanted+=" $(debian_section "$section")"
	done
	# shellcheck disable=SC2046,SC2086
	debian_unpack "$cache/$3" $(debian_closure $wanted | grep -vE '^(lib)?(perl|[a-z]*san[0-9])')
	mkdir -p "$cache/$3"/{dev,home,opt,proc,tmp}
}

# An emulated Python would spend minutes on compiling its modules.
precompile() {
	[ -e "$1/.compiled" ] || /usr/bin/python3 -m compileall -qq -s "$1" -p / "$1"/usr/lib/python3* || :
	touch "$1/.compiled"
}

for place; do
	case $place in
	debian-11) unpack bullseye "$(uname -m)" "$place" platform-debian build ;;
	debian-13) unpack trixie "$(uname -m)" "$place" platform-debian ;;
	arm64)
		unpack "$host_suite" aarch64 "$place" platform-arm64
		precompile "$cache/$place"
		# shellcheck disable=SC2046
		debian_unpack "$cache/arm64-kernel" $(debian_closure linux-image-cloud-arm64 | grep '^linux-image-[0-9]')
		;;
	*) die "there is no place called $place" ;;
	esac
done
