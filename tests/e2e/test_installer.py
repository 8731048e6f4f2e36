"""packaging/install.sh, on a source whose `make install` is ours but has nothing to compile."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import tarfile

import pytest

from support.marks import needs_sandbox
from support.mcp import Session
from support.program import BUILD, PATIENCE_S, ROOT, Ketch, worker
from support.server import Reply, page

pytestmark = needs_sandbox


class Installer:
    def __init__(self, folder):
        self.source = folder / "ketch-1"
        self.source.mkdir()
        self.url = self.source.as_uri()
        self.prefix = folder / "a home/.local"
        self.builds = self.prefix / "lib/ketch"
        self.ketch = Ketch(self.prefix.parent, self.prefix)
        self.git("init", "-q")
        self.release("first")

    def git(self, *args):
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *args],
                       cwd=self.source, env=self.ketch.env, check=True)

    def release(self, name, last_step="true"):
        """Commits and tags a source, which installs share/NAME besides ketch."""
        (self.source / "GNUmakefile").write_text(
            f"install:\n\t$(MAKE) -C '{ROOT}' -o all install BUILD='{BUILD}'\n"
            f"\tcd '$(PREFIX)' && touch share/{name} && {last_step}\n")
        self.git("add", ".")
        self.git("commit", "-qm", name)
        self.git("tag", name)

    def tarball(self):
        path = self.source.with_suffix(".tar.gz")
        self.git("archive", "--prefix=ketch-1/", "-o", path, "HEAD")
        return path, hashlib.sha256(path.read_bytes()).hexdigest()

    def __call__(self, *args, code=0):
        run = subprocess.run([ROOT / "packaging/install.sh", *args], env=self.ketch.env, text=True,
                             cwd=self.source.parent, capture_output=True, timeout=PATIENCE_S)
        assert run.returncode == code, run.stderr
        return run.stderr

    def files(self):
        return {path: path.resolve() for path in self.prefix.rglob("*")
                if path.is_symlink() or path.is_file()}


@pytest.fixture
def install(tmp_path):
    return Installer(tmp_path)


def test_from_git_into_the_home_and_out_again(install, site):
    install(install.url)
    shutil.rmtree(install.source)
    assert install.ketch.json("scrape", site.route("/", page("Hi")))["title"] == "Hi"
    assert ".Dt KETCH 1" in (install.prefix / "share/man/man1/ketch.1").read_text()
    install("--uninstall")
    assert install.files() == {}
    assert "installed nothing" in install("--uninstall", code=1)


def test_a_chosen_ref_and_a_relative_prefix(install, tmp_path):
    install.release("second")
    install("--ref", "first", "--prefix", "opt", install.url)
    assert (tmp_path / "opt/share/first").exists() and not install.prefix.exists()
    assert "no branch, tag or commit third" in install("--ref", "third", install.url, code=1)


def test_a_tarball_must_have_the_given_sum(install, site):
    path, digest = install.tarball()
    url = site.route("/ketch.tar.gz", Reply(path.read_bytes()))
    for source in path, url:
        assert f"is {digest}, not" in install("--sha256", "0" * 64, source, code=1)
        assert "needs --sha256" in install(source, code=2)
    assert install.files() == {}
    for source in path, url:
        install("--sha256", digest.upper(), source)
    assert install.ketch.json("extract", stdin=page("Hi"))["title"] == "Hi"


def publish(folder):
    """A release in that folder, of the programs under test."""
    name = f"ketch-1-linux-{os.uname().machine}.tar.gz"
    folder.mkdir()
    with tarfile.open(folder / name, "w:gz", compresslevel=0) as tarball:
        for part in "bin/ketch", "libexec/ketch/ketch-extract":
            tarball.add(BUILD / part, f"ketch-1/{part}")
    digest = hashlib.sha256((folder / name).read_bytes()).hexdigest()
    (folder / "SHA256SUMS").write_text(f"{'0' * 64}  ketch-1-linux-vax.tar.gz\n{digest}  {name}\n")
    return folder / name


def test_a_release_in_a_folder_must_match_its_sums(install, tmp_path):
    tarball = publish(tmp_path / "release")
    install("release")
    assert install.ketch.json("extract", stdin=page("Hi"))["title"] == "Hi"
    before = install.files()
    tarball.write_bytes(tarball.read_bytes() + b"\0")
    assert "the SHA-256 of" in install("release", code=1)
    assert install.files() == before


@pytest.mark.parametrize("args, place", [([], "latest/download"), (["--ref", "v1"], "download/v1")])
def test_a_repositorys_release_is_preferred_to_a_build(install, site, tmp_path, args, place):
    for path in publish(tmp_path / "release").parent.iterdir():
        site.route(f"/ketch/releases/{place}/{path.name}", Reply(path.read_bytes()))
    install(*args, f"{site.url}/ketch.git")
    assert install.ketch.json("extract", stdin=page("Hi"))["title"] == "Hi"
    assert "cannot clone" in install("--build", *args, f"{site.url}/ketch.git", code=1)


def test_a_folder_of_source_needs_no_git(install):
    shutil.rmtree(install.source / ".git")
    install(install.source)
    assert (install.prefix / "share/first").exists()


@pytest.mark.parametrize("last_step, words", [
    ("false", "the build failed"), ("rm libexec/ketch/ketch-extract", "does not work here")])
def test_a_failure_changes_nothing(install, last_step, words):
    install(install.url)
    before = install.files()
    install.release("second", last_step)
    assert words in install(install.url, code=1)
    assert install.files() == before


def test_a_running_ketch_keeps_its_own_workers(install, site):
    install(install.url)
    first = (install.builds / "current").resolve()
    install.ketch.configure(private_allow=["127.0.0.1"])
    session = Session(install.ketch)
    install.release("second", "rm libexec/ketch/ketch-fetch")
    for _ in range(3):
        install(install.url)
    assert (install.prefix / "share/second").exists()
    assert not (install.prefix / "share/first").is_symlink()
    assert len(list(install.builds.glob("build.*"))) == 3

    assert session.call("scrape", url=site.route("/", page("Hi")))["results"][0]["title"] == "Hi"
    assert worker(session.process.pid, "ketch-fetch")
    session.close()
    install(install.url)
    assert not first.exists()


def test_one_install_at_a_time(install):
    install.builds.mkdir(parents=True)
    folder = os.open(install.builds, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert "under way" in install(install.url, code=1)
    os.close(folder)


@pytest.mark.parametrize("args, code, words", [
    ([], 2, "name a git URL"), (["--prefix"], 2, "needs a value"), (["--zzz"], 2, "unknown"),
    (["a", "b"], 2, "only one"), (["--ref", "a", "--sha256", "0", "b"], 2, "--ref is for git"),
    (["absent"], 1, "cannot clone"), (["--sha256", "0", "absent.tgz"], 1, "cannot get")])
def test_mistakes(install, args, code, words):
    assert words in install(*args, code=code)
