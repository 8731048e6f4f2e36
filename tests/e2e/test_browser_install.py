"""`browser install`, against an nginx that stands in for Chrome for Testing."""

import json
import platform
import stat
import zipfile
from pathlib import Path

import pytest

from support.browsers import FULL, SHELL, showing
from support.marks import needs_names
from support.server import FILLER

PLATFORM = "linux-arm64" if platform.machine() == "aarch64" else "linux64"
FOLDER = f"chrome-headless-shell-{PLATFORM}"
PROGRAM = f"{FOLDER}/chrome-headless-shell"
RUNNABLE = stat.S_IFREG | 0o755


class Publisher:
    def __init__(self, ketch, nginx, name):
        self.root, self.url = nginx.root / name, f"{nginx.https}/{name}"
        self.archive = self.root / "shell.zip"
        self.home = ketch.home / ".cache/ketch/browser"
        (self.root / "chrome-for-testing").mkdir(parents=True)
        ketch.configure(chrome_for_testing_url=self.url, ca_bundle=str(nginx.certificate))
        self.announce(f"{self.url}/shell.zip")

    def announce(self, url, platform=PLATFORM):
        downloads = [{"platform": "win64", "url": f"{self.url}/other.zip"},
                     {"platform": platform, "url": url}]
        index = self.root / "chrome-for-testing/last-known-good-versions-with-downloads.json"
        index.write_text(json.dumps({"channels": {"Stable": {
            "version": "152.0.1", "downloads": {"chrome-headless-shell": downloads}}}}))

    def pack(self, *entries, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(self.archive, "w") as archive:
            for name, mode, data in entries:
                entry = zipfile.ZipInfo(name)
                entry.external_attr = mode << 16
                archive.writestr(entry, data, method, 1)


@pytest.fixture
def publisher(ketch, nginx, tmp_path):
    publisher = Publisher(ketch, nginx, tmp_path.name)
    yield publisher
    publisher.archive.unlink(missing_ok=True)


def test_an_installed_browser_renders(ketch, site, publisher):
    files = [path for path in Path("/usr/lib/chromium").iterdir()
             if path.is_file() and path.name != FULL
             and not path.name.startswith(("libV", "resources"))]
    publisher.pack(*((PROGRAM if path.name == SHELL else f"{FOLDER}/{path.name}",
                      path.stat().st_mode, path.read_bytes()) for path in files),
                   method=zipfile.ZIP_STORED)
    config = ketch.config_path.read_text()
    result = ketch("browser", "install", umask=0o077)
    program = publisher.home / PROGRAM
    assert result.out == "" and f"Installed to: {program}\n" in result.err
    assert ketch.config_path.read_text() == config
    ketch.configure(browser=str(program))
    assert ketch.json("scrape", site.route("/a", showing()))["markdown"] == FILLER
    program.unlink()


def test_installing_again_replaces_all(ketch, publisher):
    publisher.pack((PROGRAM, RUNNABLE, "old"), (f"{FOLDER}/deep/er/file", stat.S_IFREG, ""))
    ketch("browser", "install")
    publisher.pack((f"{FOLDER}/", stat.S_IFDIR, ""), (PROGRAM, stat.S_IFREG | 0o6777, "new"))
    program = Path(ketch.json("browser", "install")["path"])
    assert (program.read_text(), program.stat().st_mode) == ("new", RUNNABLE)
    assert sorted(publisher.home.rglob("*")) == [program.parent, program]


@pytest.mark.parametrize("fault", ["parent", "absolute", "link", "cut", "corrupt", "empty"])
def test_a_bad_archive_changes_nothing(ketch, publisher, fault):
    publisher.pack((PROGRAM, RUNNABLE, "old"))
    ketch("browser", "install")
    before = sorted(ketch.home.rglob("[!s]*"))
    extra = {"parent": [(f"{FOLDER}/../../../escaped", RUNNABLE, "")],
             "absolute": [(f"{ketch.home}/escaped", RUNNABLE, "")],
             "link": [("up", stat.S_IFLNK | 0o777, str(ketch.home)), ("up/out", RUNNABLE, "")]}
    publisher.pack(("other" if fault == "empty" else PROGRAM, RUNNABLE, "new text"),
                   *extra.get(fault, []), method=zipfile.ZIP_STORED)
    data = publisher.archive.read_bytes()
    publisher.archive.write_bytes(
        {"cut": data[:-40], "corrupt": data.replace(b"new text", b"bad text")}.get(fault, data))
    assert "archive" in ketch("browser", "install", code=1).err
    assert sorted(ketch.home.rglob("[!s]*")) == before
    assert (publisher.home / PROGRAM).read_text() == "old"


def test_nothing_comes_over_plain_http(ketch, site, publisher):
    ketch.configure(allow_downgrade=True, private_hosts="allow")
    publisher.announce(site.url + "/shell.zip")
    assert "not encrypted" in ketch("browser", "install", code=5).err
    ketch.configure(chrome_for_testing_url=site.url)
    assert "not encrypted" in ketch("browser", "install", code=5).err
    assert site.connections == 0


def test_a_platform_may_be_missing(ketch, publisher):
    publisher.announce(publisher.url, platform="mac-arm64")
    assert PLATFORM in ketch("browser", "install", code=1).error


@pytest.mark.parametrize("rule, value", [
    ("deny_domains", ["site.test"]), ("allow_domains", ["localhost"]), ("request_budget", 1),
    ("egress_lock", "on"), ("private_hosts", "named")])
@needs_names
def test_the_download_obeys_the_operator(ketch, publisher, rule, value):
    publisher.pack((PROGRAM, RUNNABLE, ""))
    publisher.announce(publisher.url.replace("localhost", "site.test") + "/shell.zip")
    ketch.configure(audit_log="log", **{rule: value})
    ketch("browser", "install", code=5)
    events = [json.loads(line) for line in (ketch.home / "log").read_text().splitlines()]
    assert [(event["purpose"], event["status"]) for event in events if "status" in event] == [
        ("download", 200), ("download", 0)]
    assert events[-1]["rule"] == rule and not (publisher.home / PROGRAM).exists()
