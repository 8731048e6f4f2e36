#!/bin/sh
# Checks which folder includes which, and that the front includes no parser of outside data.
set -eu
status=0

# Usage: forbid FOLDER PATTERN REASON
forbid() {
	if grep -rnE --include='*.[ch]' --include='*.cpp' "^#include $2" "$1"; then
		echo "$1: $3" >&2
		status=1
	fi
}

forbid base '"(extract|ipc|ketch|sandbox|workers)/' 'may use no other folder'
forbid extract '"(ipc|ketch|sandbox|workers)/' 'may use only base'
forbid extract '<(fcntl|poll|sys/socket|sys/stat)\.h>' 'does no I/O'
forbid ipc '"(extract|ketch|sandbox|workers)/' 'may use only base'
forbid sandbox '"(extract|ipc|ketch|workers)/' 'may use only base'
forbid workers '"ketch/' 'may not use the front'
forbid ketch '"(extract|sandbox|workers)/' 'may use only ipc and base'
for folder in base ipc ketch; do
	forbid "$folder" '<(archive|curl|poppler|sqlite3|unicode|zlib)' 'is part of the front'
done

# Within the front, commands and tools lie over operations, and those over the rest.
for folder in crawl doctor ops; do
	forbid "ketch/$folder" '"ketch/(cli|mcp)/' 'may not know who calls it'
done
forbid ketch/ops '"ketch/(crawl|doctor)/' 'may not use what is built from it'
for folder in config loop policy providers supervisor; do
	forbid "ketch/$folder" '"ketch/(cli|crawl|doctor|mcp|ops)/' 'may not use an operation'
done
forbid ketch/providers '"ketch/(loop|supervisor)/' 'does no I/O'
exit $status
