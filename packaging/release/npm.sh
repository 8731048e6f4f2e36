#!/bin/bash
# Usage: npm.sh FOLDER VERSION NAME ARCH...
# Writes an npm package for each architecture's release in FOLDER, and one that picks among them.
set -euo pipefail
here=$(dirname "$0")
. "$here/pack.sh"

folder=$1 version=$2 name=$3
shift 3
package=$folder/package

# finish NAME MEMBERS packs $package. npm leaves links out when it unpacks.
finish() {
	cat > "$package/package.json" <<END
{
  "name": "$1",
  "version": "$version",
  "description": "Search the web, turn pages into Markdown and crawl sites: a command and an MCP server",
  "os": ["linux"],
  $2
}
END
	pack --hard-dereference -C "$folder" package | libdeflate-gzip > "$folder/$(echo "${1#@}" | tr / -)-$version.tgz"
	rm -rf "$package"
}

rm -rf "$package" "$folder"/*.tgz
for arch; do
	cpu=$(echo "$arch" | sed 's/x86_64/x64/; s/aarch64/arm64/')
	cp -Rl "$folder/$arch/ketch-$version-linux-$arch" "$package"
	finish "$name-linux-$cpu" "\"cpu\": [\"$cpu\"],
  \"license\": \"SEE LICENSE IN share/doc/ketch/NOTICE\",
  \"preferUnplugged\": true"
done

install -D -m 755 -t "$package" "$here/ketch.js"
cp LICENSE README.md "$package"
finish "$name" "\"license\": \"MIT\",
  \"bin\": { \"ketch\": \"ketch.js\" },
  \"optionalDependencies\": { \"$name-linux-x64\": \"$version\", \"$name-linux-arm64\": \"$version\" }"
