#!/bin/bash
# Usage: sources.sh KETCH-TARBALL FOLDER ARCH...
# Packs ketch's source, and that of all that the release in FOLDER holds, as FOLDER/ketch-sources.tar.
set -euo pipefail
here=$(dirname "$0")
. "$here/debian.sh"
. "$here/pack.sh"

own=$1 folder=$2
shift 2

rm -rf "$folder/ketch-sources"
install -D -m 644 -t "$folder/ketch-sources" "$own"
for arch; do
	debian_select "$host_suite" "$arch"
	cat "$folder/$arch"/ketch-*/libexec/ketch/bundled.txt "$folder/$arch"/*.sources | tr ' ' = | sort -u |
		{ mapfile -t wanted; cd "$folder/ketch-sources"; debian_apt source --download-only --only-source "${wanted[@]}"; }
done
pack -C "$folder" ketch-sources > "$folder/ketch-sources.tar"
cd "$folder"
sha256sum ketch-sources.tar | sort -u -k2 -o SHA256SUMS - SHA256SUMS
