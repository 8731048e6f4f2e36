#!/bin/bash
# Usage: fresh-debian.sh FOLDER [CHECK...]
# Tries each way of installing the last commit, in new Debian systems under FOLDER. Needs root.
# Only apt and npm get the network. ketch runs where there is nothing but loopback.
set -euo pipefail

PAGE=http://127.0.0.1:8000/
WORDS='A page that was served on loopback.'

suite=${SUITE:-bookworm}
checkout=$(realpath "$(dirname "$0")/..")
folder=$(realpath -m "$1")/$suite
shift

die() {
	echo "fresh-debian.sh: $*" >&2
	exit 1
}

host_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# online SYSTEM COMMAND runs a shell command there. With chroot in place of pivot_root, the kernel
# would refuse the user namespaces that the browser needs.
online() {
	# shellcheck disable=SC2016
	unshare --mount --pid --fork --kill-child sh -ec '
		mount --bind "$1" "$1"
		cd "$1"
		mount -t proc proc proc
		mount --rbind /dev dev
		mount --rbind /sys sys
		pivot_root . mnt
		umount --lazy /mnt
		env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
			NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt sh -ec "$2"
	' sh "$folder/$1" "$2" < /dev/null
}

# The same, in a network that holds only PAGE.
offline() {
	# shellcheck disable=SC2016
	folder=$folder unshare --net --pid --fork --kill-child bash -ec "$(declare -f online)"'
		ip link set lo up
		python3 -m http.server --bind 127.0.0.1 --directory "$folder/site" 8000 &> /dev/null &
		for _ in {1..300}; do
			(: < /dev/tcp/127.0.0.1/8000) 2> /dev/null && break
			sleep 0.1
		done
		online "$@"
	' bash "$@"
}

scrapes() {
	local output

	output=$(offline "$@")
	echo "$output"
	[[ $output == *"$WORDS"* ]] || die "this did not print the page: $2"
}

# Makes `builder`, which has only git, make and a checkout, and `plain`, which has not even those.
prepare() {
	local mirror=${MIRROR:-$(host_mirror)}

	[ -n "$mirror" ] || die 'apt knows no mirror of Debian; set MIRROR'
	rm -rf --one-file-system "$folder"
	mkdir -p "$folder/site"
	echo "<title>Loopback</title><p>$WORDS" > "$folder/site/index.html"
	unshare --mount debootstrap --variant=minbase "$suite" "$folder/plain" "$mirror"
	echo force-unsafe-io > "$folder/plain/etc/dpkg/dpkg.cfg.d/throwaway"
	printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$folder/plain/usr/sbin/policy-rc.d"
	online plain 'useradd --create-home user'
	cp -a "$folder/plain" "$folder/builder"

	online builder 'apt-get -qq update; apt-get -qq install --no-install-recommends git make'
	git clone --quiet --no-hardlinks "$checkout" "$folder/builder/root/ketch"
	# npm may be behind a proxy whose authority only this host knows.
	if [ -d /usr/local/share/ca-certificates ]; then
		cp -R /usr/local/share/ca-certificates "$folder/builder/usr/local/share"
	fi
}

# Each of the README's commands has its packages fetched first, and then runs whole.
readme_run() {
	online builder 'cd ~/ketch; packaging/install-deps.sh run'
	scrapes builder "cd ~/ketch; make deps run ARGS='scrape $PAGE'"
}

readme_test() {
	online builder 'cd ~/ketch; packaging/install-deps.sh test'
	# Without their namespaces, many tests would be skipped.
	offline builder 'cd ~/ketch; tests/isolated printenv KETCH_ISOLATED; make deps test'
}

package() {
	online builder 'cd ~/ketch; make deps deb'
	cp "$folder"/builder/root/ketch/build/deb/ketch_*.deb "$folder/plain/tmp"
	online plain 'apt-get -qq update; apt-get -qq install --no-install-recommends /tmp/ketch_*.deb'
	scrapes plain "su - user -c 'ketch scrape $PAGE'"
	online plain 'dpkg --purge ketch; test ! -e /usr/libexec/ketch'
}

installer() {
	online builder 'git clone --quiet --no-hardlinks ~/ketch /home/user/ketch
		chown -R user: /home/user/ketch'
	offline builder "su - user -c 'ketch/packaging/install.sh file:///home/user/ketch'
		rm -rf /home/user/ketch"
	scrapes builder "su - user -c 'ketch scrape $PAGE'"
}

[ "$(id -u)" -eq 0 ] || die 'debootstrap needs root'
[ $# -gt 0 ] || set -- prepare readme_run readme_test package installer
for check; do
	echo "== $check"
	"$check"
done
echo "Passed on $suite: $*"
