#!/bin/bash
# Usage: sysroot.sh ARCH FOLDER
# Fills FOLDER with the headers and libraries that a release is built from: Debian's packages in
# root/, and in local/ what Debian has only in another form.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
. "$here/debian.sh"

arch=$1 root=$2/root local=$2/local
triplet=$arch-linux-gnu

# Programs are of no use here, and they are most of what the libraries' packages depend on.
unpack_libraries() {
	local wanted

	wanted=$({ debian_section build; debian_section release-sysroot; } |
		grep -vxE 'gcc|g\+\+|pkg-config|ca-certificates|libcurl4-.*')
	# shellcheck disable=SC2086,SC2046
	debian_unpack "$root" $(debian_closure $wanted |
		grep -E '^(lib|zlib|base-files=|[^=]*-(base|data|dev)=)' |
		grep -vE '^lib(perl|python|[a-z]*san[0-9]|glib2.0-(dev-)?bin|db5|gdbm)')
}

# Debian's last patches to curl turn it into its GnuTLS and NSS flavours.
unpack_source() {
	(cd "$work" && debian_apt source --download-only "$1" > "$work/log")
	dpkg-source --no-check --skip-patches -x "$work"/*.dsc "$work/source" > "$work/log"
	[ -e "$work/source/debian/patches/series" ] || return 0
	sed -E '/^#|^$|(^|[_/])(gnutls|nss|gnutls-build)\.patch$/d' "$work/source/debian/patches/series" |
		while read -r patch; do
			patch --silent -p1 -d "$work/source" -i "debian/patches/$patch"
		done
}

# build_library SOURCE VERSION CMAKE-OPTION... builds it once for each version and set of options.
build_library() {
	local name=$1 version=$2 stamp=$local/$1.built
	shift 2

	[ "$(cat "$stamp" 2> /dev/null)" != "$version $*" ] || return 0
	echo "  BUILD $name $version for $arch"
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	unpack_source "$name=$version"
	{
		CFLAGS="-O2 -fPIE -fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=2 \
			-ffunction-sections -fdata-sections -ffile-prefix-map=$work=." \
			PKG_CONFIG_LIBDIR=$work cmake -S "$work/source" -B "$work/build" \
			-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSROOT="$root" \
			-DCMAKE_C_COMPILER="$triplet-gcc" -DCMAKE_INSTALL_PREFIX="$local" \
			-DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF "$@" &&
			MAKEFLAGS='' cmake --build "$work/build" --parallel "$(nproc)" --target install
	} > "$work/log" 2>&1 || { cat "$work/log"; die "cannot build $name"; }
	rm -rf "$work"
	echo "$version $*" > "$stamp"
}

source_version() {
	awk -v name="$1" '$2 == name { print $3; exit }' "$root/.packages"
}

newest_source_version() {
	debian_apt source --print-uris "$1" | sed -n "s/.* $1_\([^ ]*\)\.dsc .*/\1/p"
}

debian_select "$host_suite" "$arch"
unpack_libraries
mkdir -p "$local"

# ketch itself keeps cookies, unpacks bodies and encodes names. A cross build cannot try poll().
build_library curl "$(source_version curl)" -DHTTP_ONLY=ON -DBUILD_CURL_EXE=OFF -DBUILD_TESTING=OFF \
	-DCURL_USE_OPENSSL=ON -DUSE_NGHTTP2=ON -DCURL_ZLIB=OFF -DUSE_LIBIDN2=OFF -DCURL_USE_LIBPSL=OFF \
	-DCURL_USE_LIBSSH2=OFF -DENABLE_UNIX_SOCKETS=OFF -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=none \
	-DCURL_DISABLE_{ALTSVC,COOKIES,DOH,HSTS,NETRC}=ON -DPICKY_COMPILER=OFF -DHAVE_POLL_FINE=1
# CMake names the shared libraries that it found, by their paths.
sed -i '/^Libs.private:/d; s/^Libs:.*/Libs: -lcurl -lnghttp2 -lssl -lcrypto/' "$local/lib/pkgconfig/libcurl.pc"

# Debian has no static uriparser. Since it must be built, it is the newest that apt knows.
build_library uriparser "$(newest_source_version uriparser)" -DURIPARSER_BUILD_{DOCS,TESTS,TOOLS,WCHAR_T}=OFF
