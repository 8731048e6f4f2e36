# shellcheck shell=bash
# Gets Debian's packages, for any suite and architecture, without root and without installing them.
# What is downloaded stays in $cache, which `make clean` leaves alone.

NEWER_SUITE=trixie

cache=${KETCH_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ketch-build}
# shellcheck disable=SC1091
host_suite=$(. /etc/os-release && echo "${VERSION_CODENAME:-}")

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

debian_arch() {
	case $1 in
	x86_64) echo amd64 ;;
	aarch64) echo arm64 ;;
	*) die "there is no release for $1" ;;
	esac
}

host_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p
}

# debian_select SUITE ARCH chooses what the functions below work on. The lists are kept for a day.
debian_select() {
	local suite=$1 mirror security

	mirror=${MIRROR:-$(host_mirror Debian)}
	security=$(host_mirror Debian-Security)
	[ -n "$mirror" ] || die 'apt knows no mirror of Debian; run apt-get update, or set MIRROR'
	apt_arch=$(debian_arch "$2")
	apt_state=$cache/apt/$suite-$apt_arch
	mkdir -p "$apt_state/lists/partial" "$apt_state/archives/partial"
	[ -z "$(find "$apt_state" -maxdepth 1 -name updated -mtime -1)" ] || return 0
	{
		echo "deb $mirror $suite main"
		# The release is made from the host's suite. The others only serve as places to test.
		if [ "$suite" = "$host_suite" ]; then
			printf "deb-src $mirror %s main\n" "$suite" "$NEWER_SUITE"
			printf "%s ${security:?apt knows no security updates} $suite-security main\n" deb deb-src
		fi
	} > "$apt_state/sources.list"
	: > "$apt_state/status"
	debian_apt update --error-on=any
	touch "$apt_state/updated"
}

debian_apt() {
	apt-get -qq -o "APT::Architecture=$apt_arch" -o "APT::Architectures=$apt_arch" \
		-o "Dir::Etc::SourceList=$apt_state/sources.list" -o Dir::Etc::SourceParts=- \
		-o "Dir::State::Lists=$apt_state/lists" -o "Dir::State::Status=$apt_state/status" \
		-o "Dir::Cache=$apt_state" -o Dir::Cache::pkgcache=packages.bin \
		-o Dir::Cache::srcpkgcache=sources.bin -o Acquire::Languages=none \
		-o Acquire::GzipIndexes=false -o APT::Install-Recommends=false -o Debug::NoLocking=true \
		-o "APT::Sandbox::User=$(id -un)" "$@"
}

# Prints NAME=VERSION for the packages, and for all that they depend on.
debian_closure() {
	debian_apt --simulate install "$@" | sed -n 's/^Inst \([^ ]*\) (\([^ ]*\) .*/\1=\2/p' | sort
}

# debian_unpack ROOT NAME=VERSION... makes ROOT anew, unless it holds just these. ROOT/.packages
# gets a line for each (name, source, source's version), and ROOT/.files one for each of its files.
debian_unpack() {
	local root=$1 package deb
	shift

	[ "$(cat "$root/.unpacked" 2> /dev/null)" != "$*" ] || return 0
	echo "  UNPACK $root"
	rm -rf --one-file-system "$root"
	mkdir -p "$root"/usr/{bin,sbin,lib,lib64}
	ln -s usr/{bin,sbin,lib,lib64} "$root"
	(cd "$apt_state/archives" && debian_apt download "$@")
	for package; do
		deb=${package/=/_}
		deb=$(echo "$apt_state/archives/${deb/:/%3a}"_*.deb)
		# shellcheck disable=SC2016
		dpkg-deb --show --showformat '${Package} ${source:Package} ${source:Version}\n' "$deb" \
			>> "$root/.packages"
		dpkg-deb --fsys-tarfile "$deb" | tar -xv -C "$root" --keep-directory-symlink --no-same-owner |
			sed -n "s,^\./\(usr/\)\?\(.*[^/]\)$,\2 ${package%=*},p" >> "$root/.files"
	done
	# An absolute link would lead to the host's file.
	find "$root" -type l -lname '/*' -printf '%p %l\n' | while read -r link target; do
		ln -sfrT "$root$target" "$link"
	done
	echo "$*" > "$root/.unpacked"
}

# Prints the packages of a section of dependencies.txt.
debian_section() {
	sed -n "/^\[$1\]$/,/^$/{/^[^[#]/p}" "${BASH_SOURCE[0]%/*}/../dependencies.txt" | xargs -n 1
}
