"""Each way to install the release, from its local file and outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import tarfile

import yaml

from places import MACHINE, RELEASE, Rooted, empty_root, released
from samples import PAGE, WORDS, check_every_format
from support.mcp import Session
from support.program import ROOT, Ketch


def test_the_sums_hold():
    subprocess.run(["sha256sum", "--check", "--strict", "SHA256SUMS"], cwd=RELEASE, check=True)


def test_what_is_bundled_is_listed_and_has_its_licence(tmp_path, prefix):
    bundled = Ketch(tmp_path, prefix).json("version")["bundled"]
    assert {"curl", "glibc", "icu", "openssl", "poppler", "poppler-data", "sqlite3"} <= set(bundled)
    listed = re.findall(r"PackageName: (.*)\n.*\nPackageVersion: (.*)",
                        released(f"*-{MACHINE}.spdx").read_text())
    assert dict(listed[1:]) == bundled
    assert all((prefix / "share/doc/ketch/licences" / name).stat().st_size for name in bundled)


def test_the_installer_needs_only_busybox(tmp_path, site):
    tools = tmp_path / "tools"
    tools.mkdir()
    subprocess.run(["busybox", "--install", "-s", tools], check=True)
    # Debian's BusyBox is built without it.
    if not (tools / "flock").exists():
        (tools / "flock").symlink_to(shutil.which("flock"))
    subprocess.run([tools / "sh", RELEASE / "install.sh", RELEASE], cwd=tmp_path, check=True,
                   env={"PATH": tools, "HOME": tmp_path})
    check_every_format(Ketch(tmp_path / "home", tmp_path / ".local"), site)


def test_the_action(tmp_path, site):
    [step] = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    subprocess.run(["bash", "-ec", step["run"]], cwd=tmp_path, check=True, env={
        "PATH": "/usr/bin", "REF": "", "SOURCE": RELEASE, "RUNNER_TEMP": tmp_path,
        "GITHUB_ACTION_PATH": ROOT, "GITHUB_PATH": tmp_path / "path"})
    ketch = Ketch(tmp_path / "home")
    ketch.command, ketch.env["PATH"] = ["ketch"], (tmp_path / "path").read_text().strip()
    assert WORDS in ketch("scrape", site.route("/", PAGE)).out


def test_npx_starts_the_server(ketch, site):
    [picker] = (path for path in RELEASE.glob("*.tgz") if "-linux-" not in path.name)
    programs = released(f"*-linux-{'x64' if MACHINE == 'x86_64' else 'arm64'}-*.tgz")
    ketch.env |= {"PATH": os.environ["PATH"], "npm_config_offline": "true"}
    ketch.command = ["npx", "--yes", f"--package={programs}", f"--package={picker}", "ketch"]
    check_every_format(ketch, site)
    ketch("scrape", "--no-such-flag", code=2)
    ketch.configure(private_allow=["127.0.0.1"])
    session = Session(ketch)
    assert WORDS in session.call("scrape", url=site.route("/", PAGE))["results"][0]["markdown"]
    session.close()


def test_the_image_has_no_shell_and_is_not_root(tmp_path, site):
    root = empty_root(tmp_path / "root")
    with tarfile.open(released(f"ketch-*-image-{MACHINE}.tar")) as image:
        def blob(descriptor):
            return image.extractfile("blobs/" + descriptor["digest"].replace(":", "/"))

        manifest = json.load(blob(json.load(image.extractfile("index.json"))["manifests"][0]))
        config = json.load(blob(manifest["config"]))["config"]
        subprocess.run(["tar", "-xzC", root], input=blob(manifest["layers"][0]).read(), check=True)
    assert list(root.glob("**/*bin/*")) == [root / "usr/local/bin/ketch"]
    assert config["User"] == "1000:1000" and (root / "home/ketch").stat().st_uid == 1000
    assert len(list(root.glob("etc/ssl/certs/*.0"))) > 100
    assert WORDS in Rooted(tmp_path / "home", root / "usr/local", root)(
        "scrape", site.route("/", PAGE)).out
