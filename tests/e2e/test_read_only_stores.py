"""A cache or a tag index that cannot be written, as in a CI image or on a full disk, is read."""

import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress

import pytest

from support.marks import needs_mounts
from support.mcp import Session
from support.server import FILLER, page

pytestmark = [needs_mounts, pytest.mark.usefixtures("bound_by_modes")]


@contextmanager
def mounted(folder, *how):
    subprocess.run(["mount", *how, folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def sealed(folder, how):
    """Workers have no capabilities, so modes bind them even under root."""
    inside = list(folder.rglob("*"))
    files, folders = [p for p in inside if p.is_file()], [p for p in inside if p.is_dir()]
    chosen = {"files": files, "folder": folders, "both": inside, "mount": []}[how]
    for path in chosen:
        path.chmod(path.stat().st_mode & ~0o222)
    if how == "mount":
        with mounted(folder, "--bind", "-o", "ro", folder):
            yield
    else:
        yield
    for path in chosen:
        path.chmod(path.stat().st_mode | 0o200)


@contextmanager
def held_open(ketch):
    with closing(sqlite3.connect(ketch.cache_path)) as db:
        db.execute("SELECT count(*) FROM pages").fetchall()
        yield


def fill(disk):
    with suppress(OSError):
        (disk / "filler").write_bytes(bytes(8 << 20))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def disk(ketch):
    folder = ketch.cache_path.parents[1]
    folder.mkdir(parents=True)
    with mounted(folder, "-t", "tmpfs", "-o", "size=2m", "tmpfs"):
        yield folder


@pytest.mark.parametrize("how", ["files", "folder", "both", "mount"])
@pytest.mark.parametrize("left_over", [[], ["-wal"], ["-wal", "-shm"]], ids=str)
def test_a_read_only_cache_serves_what_it_holds(ketch, site, how, left_over):
    first, new = site.route("/first", page("First")), site.route("/new", page("New"))
    url = site.route("/a", page("Wombats", f"Wombats dig burrows. {FILLER}"))
    image = ketch.home / "image 100%?#"
    ketch("scrape", first)
    with held_open(ketch):
        handle = ketch.json("scrape", url)["handle"]
        ketch("docs", "-b", "local", "burrows")
        if left_over:
            shutil.copytree(ketch.cache_path.parent, image / "pages")
    if not left_over:
        shutil.copytree(ketch.cache_path.parent, image / "pages")
    if "-shm" not in left_over:
        (image / "pages/pages.db-shm").unlink(missing_ok=True)
    ketch.env["KETCH_CACHE_DIR"] = str(image)

    with sealed(image, how):
        before = contents(image)
        for args in ("scrape", "--offline", url), ("open", handle), ("scrape", url), (
                "docs", "-b", "local", "burrows"):
            result = ketch(*args)
            assert "Wombats dig burrows." in result.out and result.err == ""
        assert ketch.json("cache")["entries"] == 2
        assert how == "folder" or contents(image) == before
        mixed = ketch("scrape", "--json", "--concurrency=1", new, url)
        assert mixed.json["results"][0]["title"] == "New" and mixed.json["results"][1]["cached"]
        if how != "folder":
            assert mixed.err.count("\n") == 1 and "read-only" in mixed.err
            assert "read-only" in ketch("cache", "clear", code=1).error
    assert site.paths == ["/first", "/a", "/new"]
    assert ketch("scrape", new).err == ""


def test_a_reader_of_a_read_only_cache_sees_what_its_owner_adds(ketch, providers, site):
    ketch.configure(private_allow=["127.0.0.1"])
    urls = [site.route(f"/{i}", page()) for i in range(2)]
    ketch("scrape", urls[0])
    view = ketch.home / "view"
    view.mkdir()
    with mounted(view, "--bind", "-o", "ro", ketch.cache_path.parents[1]):
        reader = Session(ketch, env={"KETCH_CACHE_DIR": str(view)})
        reader.call("scrape", url=urls[0])
        ketch("scrape", urls[1])
        reader.call("scrape", url=urls[1])
        assert reader.close().err == ""
    assert site.paths == ["/0", "/1"]


@pytest.mark.parametrize("how", ["files", "both", "mount"])
@pytest.mark.parametrize("has_journal", [True, False])
def test_a_read_only_tag_index_is_read(ketch, site, how, has_journal):
    url = site.route("/a", page())
    ketch("tag", "add", "t", url)
    if not has_journal:
        ketch.tags_path.with_name("tags.db-journal").unlink()
    with sealed(ketch.home / ".config", how):
        assert ketch("scrape", url).err == ""
        assert [p["url"] for p in ketch.json("tag", "show", "t")["pages"]] == [url]
        assert url in ketch("tag", "export").out
        assert "read-only" in ketch("tag", "add", "u", url, code=5).error


def test_a_cache_on_a_full_disk_is_read(ketch, site, disk):
    old, new = site.route("/old", page("Old")), site.route("/new", page())
    ketch("scrape", old)
    fill(disk)
    result = ketch("scrape", "--json", "--concurrency=1", new, old)
    assert result.json["results"][1]["cached"]
    assert result.err.count("\n") == 1 and "disk is full" in result.err


@pytest.mark.parametrize("is_shared", [False, True])
def test_clear_needs_no_room(ketch, providers, site, disk, is_shared):
    ketch.configure(private_allow=["127.0.0.1"])
    urls = [site.route(f"/{i}", page(text="word " * 40_000)) for i in range(4)]
    ketch("scrape", *urls[:2])
    server = Session(ketch)
    if is_shared:
        server.call("scrape", url=urls[2])
    fill(disk)
    ketch("cache", "clear")
    assert shutil.disk_usage(disk).free > 400_000
    assert ketch.json("cache")["entries"] == 0
    server.call("scrape", url=urls[3])
    assert server.close().err == ""
    assert ketch.json("cache")["entries"] == 1
    assert ketch.json("scrape", "--offline", urls[3])["cached"]


def test_a_server_goes_on_storing_after_the_folder_is_removed(ketch, mcp, site):
    mcp.call("scrape", url=site.route("/a", page()))
    shutil.rmtree(ketch.home / ".cache")
    mcp.call("scrape", url=site.route("/b", page("B")))
    assert ketch.json("scrape", "--offline", site.url + "/b")["title"] == "B"
