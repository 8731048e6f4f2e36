#!/bin/sh
# Usage: enter.sh ROOT PREFIX HOME COMMAND...
# Runs a command in ROOT, with PREFIX as /opt and HOME as /home. Its /dev is its own.
set -eu

[ -n "${ENTERED:-}" ] || ENTERED=1 exec unshare --mount "$0" "$@"
root=$1
mount --bind "$2" "$root/opt"
mount --bind "$3" "$root/home"
mount -t proc proc "$root/proc"
mount -t tmpfs dev "$root/dev"
mknod -m 666 "$root/dev/null" c 1 3
shift 3
exec /usr/sbin/chroot "$root" "$@"
