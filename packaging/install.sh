#!/bin/sh
# Installs a release of ketch, or failing that builds it, without disturbing one that is running.
# It keeps to what BusyBox has too.
#
# Each build gets a folder of its own in PREFIX/lib/ketch. The files in PREFIX/bin and PREFIX/share
# are links through PREFIX/lib/ketch/current, so one rename changes them all. A running ketch finds
# its workers by its real path, and so keeps those that it was built with.
set -eu

usage() {
	cat <<'END'
Usage: install.sh [--prefix DIR] [--deps] [--build] [--ref REF] SOURCE
       install.sh [--prefix DIR] [--deps] --sha256 SUM TARBALL
       install.sh [--prefix DIR] --uninstall

SOURCE is a folder or URL that holds a release and its SHA256SUMS, a git URL, or a folder of
source. A repository's published release is preferred to a build.

  --prefix DIR  Where to install (default ~/.local)
  --deps        Before a build, install the Debian packages that it needs, with sudo
  --build       Build, even if there is a release
  --ref REF     The branch, tag or commit to install
  --sha256 SUM  What the tarball, a path or a URL, must hash to
END
}

die() {
	echo "install.sh: $*" >&2
	exit 1
}

misuse() {
	echo "install.sh: $*; see --help" >&2
	exit 2
}

get_checkout() {
	if [ -f "$source/GNUmakefile" ] && [ ! -e "$source/.git" ] && [ -z "$ref" ]; then
		cp -R -- "$source/." "$work/source"
		rm -rf "$work/source/build"
		return
	fi
	git clone --quiet -- "$source" "$work/source" || die "cannot clone $source"
	[ -z "$ref" ] || git -C "$work/source" checkout --quiet "$ref" -- ||
		die "$source has no branch, tag or commit $ref"
}

# Copies the path or URL $1 to the file $2.
download() {
	if [ "${1#*://}" = "$1" ]; then
		cp -- "$1" "$2"
	elif command -v curl >/dev/null; then
		curl --fail --silent --show-error --location --output "$2" -- "$1"
	elif command -v wget >/dev/null; then
		wget -q -O "$2" -- "$1"
	else
		die 'install curl or wget, or download the tarball yourself'
	fi
}

# If the place $1 has a release for this processor, makes that the source, with its listed sum.
find_release_in() {
	download "$1/SHA256SUMS" "$work/sums" 2>/dev/null || return
	line=$(grep -E "^[0-9a-f]{64}  ketch-[^/ ]*-linux-$(uname -m)\.tar\.gz$" "$work/sums" | tail -n 1)
	[ -n "$line" ] && sum=${line%% *} source=$1/${line##* }
}

find_release() {
	[ -z "$ref" ] && find_release_in "${source%/}" && return
	case $source in
	http://* | https://*)
		releases=${source%/} && releases=${releases%.git}/releases
		if [ -n "$ref" ]; then
			find_release_in "$releases/download/$ref"
		else
			find_release_in "$releases/latest/download"
		fi
		;;
	*) false ;;
	esac
}

get_tarball() {
	download "$source" "$work/tarball" || die "cannot get $source"
	found=$(sha256sum < "$work/tarball" | cut -d ' ' -f 1)
	[ "$found" = "$sum" ] || die "the SHA-256 of $source is $found, not $sum"
	mkdir "$work/source"
	# Not every BusyBox tells a packed file by its content.
	case $source in *.gz | *.tgz) how=-xzf ;; *) how=-xf ;; esac
	tar "$how" "$work/tarball" -C "$work/source" --strip-components=1 --no-same-owner ||
		die "cannot unpack $source"
}

build() {
	if [ -f "$work/source/bin/ketch" ]; then
		mv "$work/source" "$work/built"
		return
	fi
	echo 'Building ketch from its source.'
	[ -z "$deps" ] || make -C "$work/source" deps
	make -s -C "$work/source" -j "$(nproc)" install DESTDIR= PREFIX="$work/built" ||
		die 'the build failed, and nothing was changed; if libraries are missing, add --deps'
}

# Renaming a new link over the old one leaves no moment without either.
point() {
	mkdir -p "${1%/*}"
	ln -sfT "$2" "$1.new"
	mv -fT "$1.new" "$1"
}

# Lists the files of a build that are linked from the prefix.
public_files() {
	[ ! -d "$1" ] || (cd "$1" && find . -type f ! -path './libexec/*' | cut -c 3-)
}

# Removes the links of the build $1 that lead nowhere.
remove_dead_links() {
	public_files "$1" | while read -r file; do
		[ -e "$prefix/$file" ] || rm -f "$prefix/$file"
	done
}

# Linux refuses to open a running program for writing. /proc would not tell, as ketch is not
# dumpable.
is_running() {
	[ -e "$1/bin/ketch" ] && ! (: >> "$1/bin/ketch") 2>/dev/null
}

switch_to_new_build() {
	previous=$builds/$(readlink "$builds/current" || echo none)
	new=$(mktemp -d "$builds/build.XXXXXX")
	cp -R "$work/built/." "$new"
	chmod 755 "$new"
	# This starts a worker in its sandbox. It is tried here because /tmp may forbid programs.
	echo '<p>It works.' | env -i "$new/bin/ketch" extract > /dev/null ||
		die 'the new ketch does not work here, and nothing was changed'
	find "$new" -exec sync {} +

	kept=$new new=
	point "$builds/current" "${kept##*/}"
	public_files "$kept" | while read -r file; do
		point "$prefix/$file" "$builds/current/$file"
	done
	remove_dead_links "$previous"
	# The previous build stays, since a ketch may be starting from it just now.
	for old in "$builds"/build.*; do
		[ "$old" = "$kept" ] || [ "$old" = "$previous" ] || is_running "$old" || rm -rf "$old"
	done
}

uninstall() {
	[ -L "$builds/current" ] || die "this script has installed nothing in $prefix"
	last=$builds/$(readlink "$builds/current")
	rm "$builds/current"
	remove_dead_links "$last"
	rm -rf "$builds"
}

prefix=${HOME:+$HOME/.local} source='' ref='' sum='' deps='' building='' removing='' new=''
while [ $# -gt 0 ]; do
	case $1 in
	--prefix | --ref | --sha256) [ -n "${2:-}" ] || misuse "$1 needs a value" ;;
	esac
	case $1 in
	--prefix) prefix=$2 && shift ;;
	--ref) ref=$2 && shift ;;
	--sha256) sum=$(echo "$2" | tr A-F a-f) && shift ;;
	--deps) deps=yes ;;
	--build) building=yes ;;
	--uninstall) removing=yes ;;
	-h | --help) usage && exit ;;
	-*) misuse "unknown option $1" ;;
	*) [ -z "$source" ] || misuse 'name only one source'; source=$1 ;;
	esac
	shift
done

[ -n "$prefix" ] || misuse 'HOME is not set, so give --prefix'
[ "${prefix#/}" != "$prefix" ] || prefix=$PWD/$prefix
prefix=${prefix%/}
builds=$prefix/lib/ketch
if [ -n "$removing" ]; then
	uninstall
	exit
fi

case $source in
'') misuse 'name a git URL, a folder or a tarball' ;;
*.tar | *.tar.* | *.tgz) [ -n "$sum" ] || misuse 'a tarball needs --sha256' ;;
esac
[ -z "$sum" ] || [ -z "$ref" ] || misuse '--ref is for git, and --sha256 for a tarball'

umask 022
mkdir -p "$builds" || die "cannot write to $prefix; choose another --prefix"
exec 9< "$builds"
flock -n 9 || die "another install into $prefix is under way"
work=$(mktemp -d)
trap 'rm -rf "$work" ${new:+"$new"}' EXIT
trap 'exit 1' HUP INT TERM

[ -n "$sum$building" ] || find_release 9<&- || :
if [ -n "$sum" ]; then get_tarball; else get_checkout; fi 9<&-
build 9<&-
switch_to_new_build
echo "Installed $("$prefix/bin/ketch" --version) as $prefix/bin/ketch"
case :$PATH: in
*":$prefix/bin:"*) ;;
*) echo "Add $prefix/bin to PATH." ;;
esac
