#!/bin/sh
# Usage: dist.sh NAME FOLDER
# Packs the source as FOLDER/NAME.tar.gz, with its SHA-256 beside it. The same source gives the
# same bytes, whether it is a checkout or was unpacked from such a tarball.
set -eu

name=$1 folder=$2
list=$(mktemp)
trap 'rm -f "$list"' EXIT

if [ -e .git ]; then
	git ls-files > "$list"
	time=$(git log -1 --format=%ct)
else
	find . \( -path ./build -o -name __pycache__ \) -prune -o ! -type d -printf '%P\n' > "$list"
	time=$(stat -c %Y GNUmakefile)
fi

LC_ALL=C sort -o "$list" "$list"
tar --create --file "$folder/$name.tar.gz" --use-compress-program 'gzip -9n' --format=gnu \
	--transform "s,^,$name/,S" --mtime="@$time" --owner=0 --group=0 --numeric-owner \
	--mode=u+w,go=rX --verbatim-files-from --files-from "$list"
cd "$folder"
sha256sum "$name.tar.gz" > "$name.tar.gz.sha256"
