#!/bin/bash
# Usage: image.sh ARCH RELEASE-FOLDER IMAGE [browser]
# Writes an OCI image, as an archive. It has no shell, and runs ketch as a user who is not root.
set -euo pipefail
here=$(dirname "$0")
. "$here/debian.sh"
. "$here/pack.sh"

USER_ID=1000

arch=$1 release=$2 image=$3 variant=${4:-}
version=${release##*/ketch-} version=${version%-linux-*}
work=$(mktemp -d "$release/../image.XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/root
variables='"PATH=/usr/local/bin", "HOME=/home/ketch"'

# add_packages NAME PACKAGE=VERSION... copies their files, but for those that only a shell could use.
add_packages() {
	local unpacked=$cache/$arch/$1

	debian_unpack "$unpacked" "${@:2}"
	cut -d ' ' -f 2- "$unpacked/.packages" > "$release/../${unpacked##*/}.sources"
	tar -c -C "$unpacked" --exclude './.*' --exclude './usr/bin/*' --exclude './usr/sbin/*' . |
		tar -x -C "$root" --keep-directory-symlink
}

add_certificates() {
	# shellcheck disable=SC2046
	add_packages certificates $(debian_closure ca-certificates | grep ^ca-certificates=)
	cp "$root"/usr/share/ca-certificates/mozilla/*.crt "$root/etc/ssl/certs"
	openssl rehash "$root/etc/ssl/certs"
	cat "$root"/usr/share/ca-certificates/mozilla/*.crt > "$root/etc/ssl/certs/ca-certificates.crt"
}

add_browser() {
	# shellcheck disable=SC2046
	add_packages browser $(debian_closure base-files chromium-headless-shell fonts-dejavu-core |
		grep -E '^(lib|zlib|base-files|chromium|font)' | grep -vE '^lib(perl|llvm|z3|gl1-mesa-dri)')
	variables+=', "KETCH_BROWSER=/usr/lib/chromium/chromium-headless-shell"'
}

# Stores the file $2 under its sum, and prints its descriptor, with the further members $3.
store() {
	local sum

	sum=$(sum_of "$2")
	printf '{"mediaType": "application/vnd.oci.image.%s", "digest": "sha256:%s", "size": %s%s}' \
		"$1" "$sum" "$(stat -c %s "$2")" "${3:-}"
	install -D -m 644 "$2" "$work/layout/blobs/sha256/$sum"
}

write_layer() {
	pack -C "$root" --exclude ./tmp --exclude ./home/ketch . > "$work/layer"
	tar --append -f "$work/layer" -C "$root" --format=gnu --mtime="@$source_time" --numeric-owner \
		--owner=0 --group=0 --mode=1777 ./tmp
	tar --append -f "$work/layer" -C "$root" --format=gnu --mtime="@$source_time" --numeric-owner \
		--owner=$USER_ID --group=$USER_ID ./home/ketch
	libdeflate-gzip < "$work/layer" > "$work/layer.gz"
}

echo "  PACK  ${image##*/}"
debian_select "$host_suite" "$arch"
mkdir -p "$root"/{etc,home/ketch,tmp,usr/local}
add_certificates
[ -z "$variant" ] || add_browser
cp -Rl "$release/." "$root/usr/local"
echo "ketch:x:$USER_ID:$USER_ID::/home/ketch:/nonexistent" > "$root/etc/passwd"
echo "ketch:x:$USER_ID:" > "$root/etc/group"
write_layer

cat > "$work/config" <<END
{"architecture": "$apt_arch", "os": "linux", "created": "$source_date",
 "config": {"User": "$USER_ID:$USER_ID", "Env": [$variables], "WorkingDir": "/home/ketch",
  "Entrypoint": ["/usr/local/bin/ketch"], "Cmd": ["mcp", "serve"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sum_of "$work/layer")"]}}
END
cat > "$work/manifest" <<END
{"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json",
 "config": $(store config.v1+json "$work/config"), "layers": [$(store layer.v1.tar+gzip "$work/layer.gz")]}
END
tag=localhost/ketch:$version${variant:+-$variant}
cat > "$work/layout/index.json" <<END
{"schemaVersion": 2, "manifests": [$(store manifest.v1+json "$work/manifest" \
	", \"annotations\": {\"org.opencontainers.image.ref.name\": \"$tag\", \"io.containerd.image.name\": \"$tag\"}")]}
END
echo '{"imageLayoutVersion": "1.0.0"}' > "$work/layout/oci-layout"
pack -C "$work/layout" blobs index.json oci-layout > "$image"
