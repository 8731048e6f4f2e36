"""Run by guest_init.sh, on an arm64 kernel with cgroups."""

import json
import subprocess

from places import released
from samples import PAGE, WORDS, check_every_format


def test_every_format(ketch, site):
    assert ketch.json("version")["arch"] == "arm64"
    ketch.configure(sandbox="strict")
    assert "warn" not in check_every_format(ketch, site)


def podman(*args, stdin=""):
    """A runtime changes the owner of its stdio, so that must be nothing but pipes."""
    return subprocess.run(["podman", "--storage-driver=vfs", "--cgroup-manager=cgroupfs",
                           "--events-backend=none", *args],
                          input=stdin, capture_output=True, text=True)


def test_the_image(site):
    loaded = podman("load", "-i", released("ketch-*-image-aarch64.tar"))
    assert loaded.returncode == 0, loaded.stderr
    image = loaded.stdout.split()[-1]
    run = "run", "--rm", "-i", "--pull=never", "--network=host"
    scraped = podman(*run, image, "scrape", site.route("/", PAGE))
    assert (WORDS in scraped.stdout, scraped.stderr) == (True, "")
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}) + "\n"
    assert "result" in json.loads(podman(*run, image, stdin=ping).stdout)
