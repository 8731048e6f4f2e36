# shellcheck shell=bash
# Archives whose bytes depend only on what is in them, and on the date of the source.

export LC_ALL=C
umask 022
if [ -e .git ]; then source_time=$(git log -1 --format=%ct); else source_time=$(stat -c %Y GNUmakefile); fi
# shellcheck disable=SC2034
source_date=$(date -ud "@$source_time" +%FT%TZ)

# Writes to stdout. The arguments are tar's.
pack() {
	tar --create --format=gnu --sort=name --mtime="@$source_time" --owner=0 --group=0 \
		--numeric-owner --mode=u+w,go=rX "$@"
}

sum_of() {
	sha256sum < "$1" | cut -d ' ' -f 1
}
