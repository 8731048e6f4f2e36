#!/bin/sh
# Writes the header behind `ketch version`. The date is the commit's, so a build is reproducible.
set -eu

from_git() {
	[ -e .git ] && TZ=UTC0 git log -1 --date=format-local:%Y-%m-%dT%H:%M:%SZ --format="$1" 2>/dev/null
}

printf '#define COMMIT "%s"\n' "$(from_git %h)"
printf '#define COMMIT_DATE "%s"\n' "$(from_git %cd)"
printf '#define LIBRARIES'
for package; do
	printf ' { "%s", "%s" },' "$package" "$(${PKG_CONFIG:-pkg-config} --modversion "$package")"
done
echo
