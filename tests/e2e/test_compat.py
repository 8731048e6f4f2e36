"""Holds this build to each release in tests/compat: its names all stay, and its files all open."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from compat import stand_in
from compat.interface import SURVEYS
from compat.stand_in import FAILED, FINISHED, QUEUED, SITE, SYNC, UNSEEN
from support.crawling import page_requests
from support.program import ROOT
from support.server import Reply

RELEASES = sorted(path.parent for path in (ROOT / "tests/compat").glob("*/expected.json"))

# These say how old a stored page is, or how it was come by.
PASSING = ("cached", "source")


def releases_with(name):
    folders = [folder for folder in RELEASES if (folder / name).exists()]
    assert folders
    return pytest.mark.parametrize("release", folders, ids=lambda path: path.name, indirect=True)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, ketch, site, serve, no_local_searxng):
    stand_in.serve(ketch, site, serve())
    return request.param


@pytest.fixture(params=["1ms", "36500d"], ids=["stale", "fresh"])
def at_any_date(request, ketch):
    ketch.env["KETCH_CACHE_TTL"] = request.param


@pytest.fixture
def expected(ketch, release):
    """Moves into the home that the release left, and returns what that release read from it."""
    for path in filter(Path.is_file, (release / "home").rglob("*")):
        copy = ketch.home / f".{path.relative_to(release / 'home')}".removesuffix(".gz")
        copy.parent.mkdir(parents=True, exist_ok=True)
        data = path.read_bytes()
        copy.write_bytes(gzip.decompress(data) if path.suffix == ".gz" else data)
    return json.loads((release / "expected.json").read_text())


def assert_holds(new, old):
    """Objects may have gained members, and nothing else may differ."""
    if isinstance(old, dict):
        for key in old.keys() - PASSING:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for new_item, old_item in zip(new, old, strict=True):
            assert_holds(new_item, old_item)
    else:
        assert new == old


def bookmarks(ketch):
    return {tag["name"]: ketch.json("tag", "show", tag["name"])["pages"]
            for tag in ketch.json("tag", "list")["tags"]}


def test_there_is_a_release():
    assert RELEASES


@pytest.mark.parametrize("survey", SURVEYS)
def test_every_name_stays_with_its_type(ketch, site, release, survey):
    facts = set(SURVEYS[survey](ketch, site))
    promised = (release / f"{survey}.txt").read_text().splitlines()
    assert [fact for fact in promised if fact not in facts] == []


def test_its_config_is_in_force(ketch, site, expected):
    for key, value in expected["config"].items():
        result = ketch("--json", "config", "get", key)
        assert (result.json["value"], result.err) == (value, "")
    assert ketch.json("config")["brave_api_keys_count"] == 2
    assert "deny_domains" in ketch("scrape", "http://ads.test/", code=5).error
    assert ketch.json("scrape", "--no-cache", "http://alias.test/guide")["title"] == "Guide"


def test_its_pages_open_whole(ketch, site, expected, at_any_date):
    for page in expected["pages"]:
        assert_holds(ketch.json("open", page["url"]), page)
        assert_holds(ketch.json("open", page["handle"]), page)
        assert_holds(ketch.json("scrape", "--offline", page["url"]), page)
    assert site.requests == []


def test_its_local_docs_are_searched(ketch, site, expected, at_any_date):
    assert_holds(ketch.json("docs", "-b", "local", "pushing")["results"], expected["passages"])
    ketch("scrape", f"{SITE}/list?added")
    assert [hit["url"] for hit in ketch.json("docs", "-b", "local", "added")["results"]] == [
        f"{SITE}/list?added"]


def test_its_cache_takes_a_library(ketch, site, expected, at_any_date):
    assert_holds(ketch.json("docs", "index", "--list"), expected.get("libraries", []))
    assert ketch.json("docs", "index", "--name", "new", "--depth=0", f"{SITE}/list?added")["pages"]
    assert [hit["url"] for hit in ketch.json("docs", "--library", "new", "added")["results"]] == [
        f"{SITE}/list?added"]
    for page in expected["pages"]:
        assert_holds(ketch.json("open", page["url"]), page)


def test_its_index_is_built_again_with_anchors(ketch, expected):
    assert ketch.json("docs", "-b", "local", "pushing")["results"][0]["anchor"] == "queues"


def test_its_index_is_searched_where_it_cannot_be_rebuilt(ketch, expected, bound_by_modes):
    ketch.cache_path.chmod(0o400)
    assert ketch.json("docs", "-b", "local", "pushing")["results"] == expected["passages"]


def test_its_bookmarks_are_all_there(ketch, expected):
    assert_holds(bookmarks(ketch), expected["tags"])
    ketch("tag", "add", "guides", f"{SITE}/new")
    assert len(bookmarks(ketch)["guides"]) == len(expected["tags"]["guides"]) + 1


def test_its_export_imports(ketch, release):
    ketch("tag", "import", release / "export.json")
    assert_holds(bookmarks(ketch), json.loads((release / "expected.json").read_text())["tags"])


@releases_with("pages.jsonl")
def test_its_pages_import(ketch, release, expected, at_any_date):
    shutil.rmtree(ketch.cache_path.parent)
    ketch("cache", "import", release / "pages.jsonl")
    for page in expected["pages"]:
        page.pop("etag", None)  # an import drops it
        assert_holds(ketch.json("open", page["url"]), page)
    [hit] = ketch.json("docs", "--library", "handbook", "pushing")["results"]
    assert hit["anchor"] == "queues"


@releases_with("home/mirror")
def test_its_mirror_follows_the_site(ketch, site, expected):
    """Only a file that the manifest knows is ever removed."""
    def mirrored():
        return sorted(path.name for path in (ketch.home / ".mirror").rglob("*.md"))

    assert mirrored() == ["guide.md", "notes.txt.md"]
    site.route("/notes.txt", Reply("Gone", 410))
    ketch(*SYNC)
    assert mirrored() == ["guide.md"]


def test_its_stopped_crawl_resumes(ketch, site, expected, at_any_date):
    before = expected["crawl"]
    assert_holds(ketch.json("crawl", "status"), [before])
    site.release()
    ketch("crawl", "resume", before["id"])
    end = ketch.json("crawl", "wait", before["id"])

    left = [*QUEUED, UNSEEN]
    asked = [target.removeprefix(SITE) for target in page_requests(site)]
    assert [path for path in asked if path != FAILED] == sorted(left)
    assert (end["status"], end["queued"], end["errors"]) == ("completed", 0, 1)
    assert end["skipped_by_reason"] == ({"redirect": 1, "robots": 1}
                                        if "skipped_by_reason" in before else {"unrecorded": 2})
    assert end["new"] == before["new"] + len(left)
    assert len(bookmarks(ketch)["crawled"]) == end["new"]
    ketch("open", "--fail", *(SITE + path for path in FINISHED + left))
