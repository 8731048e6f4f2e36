"""The release, and a build of the source, on systems other than the one that made them."""

import json
import os
import re
import shutil
import subprocess

import pytest

from places import CACHE, HERE, RELEASE, Rooted, UnderGvisor, empty_root, needs, released, unpack
from samples import PAGE, WORDS, check_every_format
from support.program import ROOT
from support.providers import Providers
from support.server import Reply

GUEST_PATIENCE_S = 1500


@pytest.fixture
def alone(tmp_path, prefix):
    return Rooted(tmp_path / "home", prefix, empty_root(tmp_path / "root"))


@pytest.fixture
def gvisor(tmp_path, prefix):
    return UnderGvisor(tmp_path / "home", prefix, empty_root(tmp_path / "root"))


def test_an_empty_root(alone, site):
    assert "warn" not in check_every_format(alone, site)


def test_an_empty_root_knows_the_months_of_other_languages(alone):
    page = f'<html lang=pl><meta name=date content="3 października 2021">{PAGE}'
    assert "2021-10-03" in alone("extract", "--json", stdin=page).out


def test_an_empty_root_has_every_character_set(alone, site):
    names = re.findall(r'^\t\{ "([\w-]+)",\s+"([\w-]+)',
                       (ROOT / "extract/html/charset.c").read_text(), re.M)
    urls = [site.route(f"/{label}", Reply(b"<p>Plain words \xe0\xe1 here.",
                                          type=f"text/html; charset={label}"))
            for name, label in names if not name.startswith("UTF-16")]
    results = alone.json("scrape", *urls)["results"]
    assert len(results) > 30 and all("Plain words" in result["markdown"] for result in results)


@pytest.mark.parametrize("bundle", [
    "ssl/certs/ca-certificates.crt", "pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "pki/tls/certs/ca-bundle.crt", "ssl/ca-bundle.pem", "ssl/cert.pem"])
def test_certificates_are_found_where_distributions_keep_them(alone, nginx, bundle):
    (nginx.root / "a.html").write_text(PAGE)
    url = f"{nginx.https}/a.html"
    assert "certificate" in alone("scrape", url, code=4).error
    # Behind a link, as on NixOS.
    shutil.copy(nginx.certificate, alone.root / "stored")
    (alone.root / "etc" / bundle).parent.mkdir(parents=True)
    (alone.root / "etc" / bundle).symlink_to("/stored")
    assert WORDS in alone("scrape", url).out
    assert ["HTTP/2.0"] == [row[0] for row in nginx.log(1, "/a.html")][-1:]


def test_gvisor(gvisor, site):
    assert "no Landlock" in check_every_format(gvisor, site)


def test_gvisor_stops_a_forbidden_call(gvisor, serve, no_local_searxng):
    Providers(gvisor, serve())
    gvisor("doctor", "--quick", code=None, env={"KETCH_AUDIT_LOG": "log"})
    events = map(json.loads, (gvisor.home / "log").read_text().splitlines())
    kills = [event["error"] for event in events if event["event"] == "sandbox_kill"]
    assert {"ketch-extract", "ketch-fetch", "ketch-pdf"} <= {kill.split()[0] for kill in kills}
    assert all("forbidden system call, execve" in kill for kill in kills)


@pytest.mark.parametrize("place", [pytest.param(place, marks=needs(place))
                                   for place in ("debian-11", "debian-13")])
def test_another_debian(tmp_path, prefix, site, place):
    assert "warn" not in check_every_format(Rooted(tmp_path / "home", prefix, CACHE / place), site)


@needs("debian-11")
def test_the_source_builds_on_debian_11(tmp_path, site):
    build = RELEASE / "debian-11"
    build.mkdir(exist_ok=True)
    subprocess.run([HERE / "enter.sh", CACHE / "debian-11", build, ROOT, "make", "-s", "-C",
                    "/home", f"-j{os.cpu_count()}", "BUILD=/opt", "CC=gcc", "CFLAGS=-O0 -w"],
                   env={"PATH": "/usr/bin"}, check=True)
    ketch = Rooted(tmp_path / "home", build, CACHE / "debian-11")
    assert "warn" not in check_every_format(ketch, site)
    ketch("tag", "add", "kept", f"{site.url}/a.html")
    assert "kept" in ketch("tag", "list").out


def pack_guest(folder):
    """The guest's only file system: Debian's packages, and then the release and the tests."""
    own = folder / "own"
    shutil.copytree(ROOT / "tests", own / "source/tests")
    for name in "setup.cfg", "base/formats.def":
        (own / "source" / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, own / "source" / name)
    shutil.copy(HERE / "guest_init.sh", own / "init")
    unpack("aarch64", own / "opt")
    shutil.copytree(RELEASE / "aarch64/build/tests", own / "opt/tests")
    (own / "release").mkdir()
    shutil.copy(released("ketch-*-image-aarch64.tar"), own / "release")
    with (folder / "initrd").open("wb") as initrd:
        for tree in CACHE / "arm64", own:
            subprocess.run("find . -path ./usr/share/doc -prune -o -path ./usr/share/locale -prune "
                           "-o -print | cpio -o -H newc --quiet",
                           shell=True, cwd=tree, stdout=initrd, check=True)
    return folder / "initrd"


@needs("arm64")
def test_an_arm64_machine(tmp_path):
    [kernel] = CACHE.glob("arm64-kernel/boot/vmlinuz-*")
    console = subprocess.run(
        ["qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a72", "-smp", "2", "-m", "3G",
         "-display", "none", "-serial", "stdio", "-nic", "none", "-no-reboot", "-kernel", kernel,
         "-initrd", pack_guest(tmp_path), "-append", "console=ttyAMA0 quiet panic=-1"],
        input="", stdout=subprocess.PIPE, text=True, timeout=GUEST_PATIENCE_S).stdout
    print(console)
    assert "The tests ended with status 0." in console
