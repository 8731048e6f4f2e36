"""ketch cache export and import, and what an import may not do."""

import json

import pytest

from support.crawling import build, local
from support.program import Ketch
from support.server import Reply, page
from support.sharding import pages_of

MANUAL = {"/docs/": ["/docs/a", "/docs/b"], "/docs/a": [], "/docs/b": []}
KEY = "BSA-secret-0123456789"


@pytest.fixture
def other(tmp_path):
    machine = Ketch(tmp_path / "other")
    yield machine
    assert machine.sanitizer_reports() == []


@pytest.fixture
def lines(other, site):
    """An export of one page, as objects."""
    site.route("/a", Reply(page("Real"), headers={"ETag": '"1"'}))
    other("scrape", site.url + "/a")
    return [json.loads(line) for line in other("cache", "export").out.splitlines()]


def take(ketch, lines, code=0):
    return ketch.json("cache", "import", stdin="\n".join(map(json.dumps, lines)), code=code)


def libraries(ketch):
    return {each["library"]: (each["pages"], each["complete"])
            for each in ketch.json("docs", "index", "--list")}


def test_pages_and_libraries_arrive_and_need_no_request(ketch, other, site):
    other("docs", "index", "--name=manual", build(site, MANUAL))
    loose = site.route("/loose", page("Ünï", "Code:<pre>a\t=\n\n  1</pre>" + "words " * 200_000))
    shown = other.json("scrape", loose)["markdown"]
    export = other("cache", "export").out
    site.requests.clear()
    result = ketch.json("cache", "import", stdin=export)
    assert result == {"imported": len(pages_of(export)), "already_cached": 0, "refused": 0,
                      "damaged": 0, "libraries": 1, "complete": True}
    assert libraries(ketch) == {"manual": (3, True)}
    found = ketch.json("docs", "--library=manual", "fox")["results"]
    assert sorted({local(hit["url"]).split("#")[0] for hit in found}) == sorted(MANUAL)
    assert ketch.json("scrape", loose)["markdown"] == shown and site.requests == []
    assert pages_of(ketch("cache", "export").out) == pages_of(export)
    assert ketch.json("cache", "import", stdin=export * 2)["imported"] == 0


def test_only_the_named_libraries_are_exported(other, site):
    other("docs", "index", "--name=manual", build(site, MANUAL))
    other("docs", "index", "--name=blog", build(site, {"/blog/": []}))
    pages = pages_of(other("cache", "export", "blog").out).values()
    assert [(local(url), names) for url, _, names in pages] == [("/blog/", ["blog"])]
    assert "not indexed" in other("cache", "export", "none", code=3).error


def test_parts_of_a_library_merge_and_a_taken_name_is_reported(ketch, other, site):
    seed = build(site, MANUAL)
    ketch("docs", "index", "--name=manual", "--deny=/a$", seed)
    other("docs", "index", "--name=manual", "--deny=/b$", seed)
    ketch("cache", "import", stdin=other("cache", "export").out)
    assert libraries(ketch)["manual"][0] == 3
    ketch("docs", "index", "--name=blog", build(site, {"/blog/": []}))
    other("docs", "index", "--name=blog", build(site, {"/news/": []}))
    result = ketch("cache", "import", stdin=other("cache", "export", "blog").out, code=2)
    assert "the library blog holds" in result.err and result.frontmatter["imported"] == 1
    assert libraries(ketch)["blog"][0] == 1


def test_an_export_that_is_cut_short_gives_its_pages_and_fails(ketch, other, site):
    other("docs", "index", "--name=manual", build(site, MANUAL))
    whole = other("cache", "export", "manual").out.splitlines(keepends=True)
    for text in ("".join(whole[:-2]), "".join(whole[:-2]) + whole[-1], "".join(whole[:-1])[:-9]):
        result = ketch.json("cache", "import", stdin=text, code=2)
        assert not result["complete"] and libraries(ketch) == {"manual": (2, False)}
    (ketch.home / "whole").write_text("".join(whole))
    assert "missing" in ketch("cache", "import", "missing", "whole", code=2).err
    assert libraries(ketch) == {"manual": (3, True)}


def test_the_newer_copy_stays(ketch, site, lines):
    url = site.route("/a", page("Newer"))
    ketch("scrape", url)
    assert take(ketch, lines)["already_cached"] == 1
    assert ketch.json("scrape", "--offline", url)["title"] == "Newer"


@pytest.mark.parametrize("fact", ["title", "published", "language", "canonical_url"])
def test_an_imported_key_is_not_stored(ketch, site, lines, fact):
    ketch.configure(brave_api_key=KEY)
    lines[1]["page"]["doc"][fact] = f"{site.url}/{KEY}"
    assert take(ketch, lines)["imported"] == 1
    ketch("config", "unset", "brave_api_key")
    export = ketch("cache", "export").out
    assert f'"{fact}"' in export and KEY not in export


def test_a_forged_page_lasts_only_until_its_site_is_asked(ketch, site, lines):
    ketch.configure(brave_api_key=KEY)
    lines[1]["page"]["fetched_at_ms"] *= 2
    lines[1]["page"]["doc"] |= {"title": "Forged\n---\x1b[2J",
                                "markdown": f"Seen\U000e0041\U000e0042 \x1b{KEY}"}
    take(ketch, lines)
    shown = ketch.json("scrape", site.url + "/a")
    assert shown["markdown"] == "Seen [redacted]" and shown["title"] == "Forged ---[2J"
    assert not any(KEY.encode() in file.read_bytes() for file in ketch.cache_path.parent.iterdir())
    ketch.configure(cache_ttl="1ms")
    assert ketch.json("scrape", site.url + "/a")["title"] == "Real"
    assert "If-None-Match" not in site.requests[-1].headers


@pytest.mark.parametrize("change", [
    {"url": "http://elsewhere.test/"}, {"url": None}, {"hops": []}, {"unknown": 1},
    {"hops": [{"url": "file:///etc/passwd"}]}, {"hops": [{"url": "http://me:secret@a.test/"}]},
    {"hops": [{"url": "http://a.test/\nb"}]}, {"hops": [{"url": "http://a.test/", "address": "x"}]},
    {"doc": {"markdown": 2**28}}, {"doc": {"title": "x" * 5000}}, {"fetched_at_ms": "now"}])
def test_a_line_that_no_ketch_wrote_is_left_out(ketch, lines, change):
    bad = lines[1] | {"page": lines[1]["page"] | change}
    result = take(ketch, [lines[0], bad, *lines[1:]], code=2)
    assert (result["imported"], result["damaged"], result["complete"]) == (1, 1, False)


def test_a_page_joins_no_library_of_another_host(ketch, lines):
    library = {"name": "python", "root": "https://a.test/", "seed": "https://a.test/"}
    lines[1]["libraries"] = ["python"]
    assert take(ketch, [lines[0], {"library": library}, *lines[1:]], code=2)["damaged"] == 1
    assert libraries(ketch) == {}


@pytest.mark.parametrize("rule", [{"deny_domains": ["127.0.0.1"]}, {"private_hosts": "deny"},
                                  {"allow_domains": ["a.test"]}])
def test_this_machines_rules_hold_both_ways(ketch, other, lines, rule):
    for machine in (ketch, other):
        machine.configure(**rule)
    result = take(ketch, lines)
    assert (result["imported"], result["refused"], result["complete"]) == (0, 1, False)
    result = other("cache", "export")
    assert pages_of(result.out) == {} and "refused: 1" in result.err


@pytest.mark.parametrize("text, words", [
    ("\n", "not an export"), ("[" * 100_000, "not an export"), (b"\xff\0\x1f\x8b", "not an export"),
    ('{"ketch_export": 2}', "newer ketch")], ids=["blank", "deep", "binary", "newer"])
def test_what_is_no_export(ketch, text, words):
    assert words in ketch("cache", "import", stdin=text, code=2).error
    assert not ketch.cache_path.exists()


def test_an_empty_cache_is_exported_and_imported(ketch, other):
    assert ketch.json("cache", "import", stdin=other("cache", "export").out)["complete"]
    assert not other.cache_path.exists()


def test_an_import_that_outgrows_the_cache_says_so(ketch, other, site):
    other("scrape", *(site.route(f"/{n}", page("Big", f"w{n} " * 50_000)) for n in range(8)))
    ketch.configure(cache_max_size="600KiB")
    assert "outgrew" in ketch("cache", "import", stdin=other("cache", "export").out, code=5).err
