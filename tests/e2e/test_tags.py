"""Bookmarks: the tag commands, --tag, and carrying tags in and out."""

import json
import random

import pytest

from support.providers import hits
from support.server import FILLER, Reply, page, redirect
from test_catalogs import ENTRY, ITEM, feed, items
from test_code import LINE, PATHS, URL, found_in
from test_docs import CONTEXT, DIRECT, PROSE, snippets

A, B, C = (f"https://a.test/{name}" for name in "abc")
THEN = "2026-03-01T09:00:00Z"


def shown(ketch, tag="t"):
    pages = ketch.json("tag", "show", "--limit=0", tag)["pages"]
    return {p["url"]: (p.get("title"), p.get("description"), p["cached"]) for p in pages}


def load(ketch, *pages, tag="t"):
    return ketch("tag", "import", stdin=json.dumps({"tag": tag, "pages": pages}))


def test_add_show_list_and_remove(ketch, site):
    url = site.route("/a", page("Raft"))
    ketch("scrape", url)
    assert ketch("tag", "add", "t", url, A).err == f"tagged {url}\ntagged {A}\n"
    assert ketch.json("tag", "add", "B side/1", url, A, A) == {
        "tag": "B side/1", "tagged": [url, A], "not_cached": [A]}
    assert ketch("tag", "show", "t").out == (
        "---\ntag: t\nentries: 2\nshown: 2\ncached: 1\ncache_status: available\n---\n"
        f"- [Raft]({url}): {FILLER}\n- [{A}]({A}) (not cached)\n")
    assert ketch("tag", "remove", "t", url, B).err == (
        f"removed 1 entry from t\nnot in the tag: {B}\n")
    assert ketch("tag", "list").out == (
        "---\ntags: 2\n---\nB side/1\n  2 entries, 1 cached\nt\n  1 entry, 0 cached\n")
    assert ketch.json("tag", "remove", "t", A, A, B) == {"tag": "t", "removed": 1, "missing": [B]}
    assert ketch.json("tag", "list") == {"tags": [
        {"name": "B side/1", "entries": 2, "cached": 1, "cache_status": "available"}]}
    assert ketch("tag", "remove", "B side/1").err == "dropped tag B side/1 (2 entries)\n"
    assert ketch.json("tag", "list") == {"tags": []}
    assert len(site.requests) == 1
    assert ketch.tags_path.stat().st_mode & 0o777 == 0o600


def test_reading_creates_nothing(ketch, site):
    assert ketch.json("tag", "show", "t") == {
        "tag": "t", "entries": 0, "shown": 0, "cached": 0, "cache_status": "available", "pages": []}
    assert ketch.json("tag", "export") == ketch.json("tag", "list") == {"tags": []}
    assert "tag list" in ketch("tag", "remove", "t", code=3).error
    ketch("tag", "remove", "--json", "t", A, code=3)
    ketch("tag", "export", "t", code=3)
    ketch("scrape", "--no-cache", site.route("/a", page()))
    assert ketch.json("cache")["tags"] == {
        "path": str(ketch.tags_path), "count": 0, "entries": 0, "locked": False}
    assert list(ketch.home.glob("[!s]*")) == []
    assert ketch("tag").out == ketch("help", "tag").out


def test_order_and_limits(ketch):
    load(ketch, {"url": C, "tagged_at": THEN}, {"url": B, "tagged_at": THEN, "title": "Bee"},
         {"url": A, "tagged_at": "2026-03-01T10:59:59.5+02:00"})
    cut = ketch.json("tag", "show", "--limit=1", "t")
    assert (cut["entries"], cut["shown"], cut["pages"]) == (
        3, 1, [{"url": B, "title": "Bee", "tagged_at": THEN, "cached": False}])
    showing = "showing 2 of 3; use --limit 0 for all\n"
    assert ketch("tag", "show", "--limit=2", "t").body.startswith(showing)
    minimal = ketch("tag", "show", "--limit=2", "--minimal", "t")
    assert (minimal.out, minimal.err) == (f"{B}\tBee\t\n{C}\t\t\n", showing)
    assert list(shown(ketch)) == [B, C, A]
    ketch("tag", "add", "t", C)
    assert list(shown(ketch)) == [C, B, A]
    ketch("tag", "add", "t", "-", stdin="\ufeff" + "".join(f"{A}{i}\r\n" for i in range(60)))
    assert ketch.json("tag", "show", "t")["shown"] == 50
    ketch("tag", "show", "--limit=-1", "t", code=2)


@pytest.mark.parametrize("name", ["", " a", "a\u00a0", "a\nb", "a\x1b", b"\xff", "x" * 32752],
                         ids=range(7))
def test_a_bad_name_exits_2_before_any_request(ketch, providers, site, name):
    url = site.route("/a", page())
    for command in "scrape", "crawl", "search", "code", "docs", "arxiv", "github":
        assert "tag" in ketch(command, "--tag", name, url, code=2).error
    for args in ("add", name, url), ("show", name), ("remove", name), ("export", name):
        ketch("tag", *args, code=2)
    assert site.requests == [] and providers.asked() == []


def test_names_are_exact_and_only_text(ketch):
    names = ["a", "A", "x" * 32751, "'; DROP TABLE tags; --", "%", "標籤", "true"]
    for name in names:
        ketch("tag", "add", "--", name, A)
    listed = [tag["name"] for tag in ketch.json("tag", "list")["tags"]]
    assert listed == sorted(names, key=str.encode)
    assert all(ketch("tag", "show", "--", name).frontmatter["tag"] == name for name in names)


def test_one_bad_url_and_nothing_is_written(ketch):
    assert "invalid URL" in ketch("tag", "add", "t", A, "ftp://a.test/", code=2).error
    assert not ketch.tags_path.exists()


def test_a_page_is_cached_while_it_is_fresh_under_its_last_key(ketch, site):
    url = site.route("/a", redirect(site.route("/b", page("Raft"))))
    ketch("scrape", "--tag=t", "--no-cache", url, site.url + "/absent")
    assert shown(ketch) == {url: ("Raft", FILLER, False)}
    ketch("scrape", "--user-agent=other", url)
    assert shown(ketch)[url][2] is True
    assert ketch.json("tag", "show", "t", env={"KETCH_CACHE_TTL": "0"})["cached"] == 0
    ketch("cache", "clear")
    assert shown(ketch) == {url: ("Raft", FILLER, False)}
    assert list(ketch("cache").frontmatter.items())[4:] == [
        ("tags_path", str(ketch.tags_path)), ("tags", 1), ("tag_entries", 1)]


def test_a_fetch_fills_gaps_and_only_tagging_replaces(ketch, site):
    url = site.route("/a", page("First"))
    load(ketch, {"url": url, "tagged_at": THEN})
    load(ketch, {"url": url, "title": "Mine"}, tag="u")
    ketch("scrape", url)
    assert (shown(ketch), shown(ketch, "u")) == (
        {url: ("First", FILLER, True)}, {url: ("Mine", FILLER, True)})
    assert ketch.json("tag", "show", "t")["pages"][0]["tagged_at"] == THEN
    site.route("/a", page("Second", "Short."))
    ketch("scrape", "--no-cache", "--tag=t", url)
    assert (shown(ketch)[url], shown(ketch, "u")[url][0]) == (("Second", FILLER, True), "Mine")


@pytest.mark.parametrize("text, description", [
    ("# Short\n\n1234567890 1234567890 1234567890\n\n![an image](x.png)\n\n"
     "**Bold** and [linked](https://a.test/)\nwords on two lines\n\nLater",
     "Bold and linked words on two lines"),
    ("é" * 180, "é" * 180), ("é" * 181, "é" * 180 + "…"),
    ("a" * 100 + ", - " + "b" * 100, "a" * 100 + "…"),
    ("a" * 50 + " " + "b" * 200, "a" * 50 + " " + "b" * 129 + "…")], ids=range(5))
def test_descriptions(ketch, site, text, description):
    url = site.route("/a", Reply(text, type="text/markdown; charset=utf-8"))
    ketch("scrape", "--tag=t", "--max-chars=3", url)
    assert shown(ketch)[url][1] == description


def test_a_title_stays_text_and_a_password_is_not_kept(ketch, site):
    load(ketch, {"url": A, "title": "x](https://b.test/) \x1b[2J\n[y"})
    assert ketch("tag", "show", "t").body == (
        f"- [x\\](https://b.test/) \\[2J \\[y]({A}) (not cached)\n")
    url = site.route("/a", page()).replace("//", "//user:hunter2@")
    ketch("scrape", "--tag=u", url)
    assert list(shown(ketch, "u")) == [url.replace("hunter2", "xxxxx")]
    assert b"hunter2" not in ketch.tags_path.read_bytes()
    assert ketch.json("tag", "remove", "u", url)["removed"] == 1


def test_search_hits_are_kept_even_if_their_fetch_fails(ketch, providers, site):
    good, bad = site.route("/a", page("Fetched")), site.url + "/absent"
    providers.route("searxng", "/search", hits(good, bad))
    ketch("search", "--tag=t", "x")
    assert shown(ketch) == {url: (f"Title of {url}", "Text", False) for url in (good, bad)}
    ketch("search", "--tag=u", "--scrape", "--allow-private-hosts", "x")
    assert shown(ketch, "u") == {good: ("Fetched", FILLER, True), bad: shown(ketch)[bad]}
    ketch("search", "--tag=v", "x")
    assert shown(ketch, "v")[good] == (f"Title of {good}", "Text", True)


def test_every_other_kind_of_hit(ketch, providers):
    providers.route("grepapp", PATHS["grepapp"], found_in("grepapp", "acme/ring"))
    providers.route("context7", CONTEXT, snippets(prose=[PROSE, PROSE | {"content": "Worse"}]))
    providers.route("arxiv", "/api/query", feed(ENTRY))
    providers.route("github", "/search/repositories", items(ITEM))
    match, _, paper, repository = (
        ketch.json(*command, "--tag=t", "ring_push")["results"][0]
        for command in (["code"], ["docs", *DIRECT], ["arxiv"], ["github"]))
    assert shown(ketch) == {
        URL: (f"acme/ring src/ring.c:{match['line']}", LINE, False),
        PROSE["pageId"]: ("/acme/ring Guide > Intro", "A ring has a fixed size.", False),
        paper["url"]: (paper["title"], paper["abstract"], False),
        repository["url"]: ("acme/ring", repository["description"], False)}
    assert "--resolve" in ketch("docs", "--resolve", "--tag=t", "ring", code=2).error


def test_a_crawl_tags_what_it_prints_even_in_the_background(ketch, site):
    links = "".join(f"<a href=/{name}>{FILLER}</a>" for name in ("a", "old", "absent"))
    pages = {site.route("/", page("Home", links)): "Home", site.route("/a", page("A")): "A",
             site.route("/b", page("B")): "B"}
    site.route("/old", redirect("/b"))
    ketch("tag", "add", "older", site.url + "/a")
    ketch("crawl", "wait", ketch.json("crawl", "--background", "--tag=t", site.url)["crawl_id"])
    assert {url: title for url, (title, _, cached) in shown(ketch).items() if cached} == pages
    assert shown(ketch, "older") == {site.url + "/a": ("A", FILLER, True)}
    printed = ketch("crawl", "--json", "--max-pages=2", "--tag=u", site.url).out.splitlines()
    assert set(shown(ketch, "u")) == {json.loads(line)["url"] for line in printed}


def test_a_cache_that_cannot_be_asked_costs_a_warning(ketch, site):
    ketch("scrape", "--tag=t", site.route("/a", page()))
    ketch.cache_path.write_text("not a database" * 999)
    result = ketch("tag", "show", "t")
    assert (result.frontmatter["cached"], result.frontmatter["cache_status"]) == (0, "unavailable")
    assert "ketch cache clear" in result.err
    assert ketch.json("tag", "list")["tags"][0]["cache_status"] == "unavailable"
    added = ketch("tag", "add", "--json", "t", A, env={"KETCH_COOKIE_FILE": "/missing"})
    assert json.loads(added.err)["warning"]["code"] == "cache_unavailable"
    assert A in shown(ketch)


def test_an_export_comes_back_the_same(ketch):
    rng = random.Random(1)

    def text():
        return "".join(rng.choices('ab é語"\\\t,.[😀', k=rng.choice([0, 5, 179, 180, 181, 400])))

    for tag in "t", "ü v":
        load(ketch, *({"url": f"{A}?{rng.random()}#é", "title": text(), "description": text(),
                       "tagged_at": f"20{rng.randint(10, 25)}-01-01T00:00:00Z"}
                      for _ in range(300)), tag=tag)
    exported = ketch("tag", "export")
    assert [len(tag["pages"]) for tag in exported.json["tags"]] == [300, 300]
    elsewhere = {"KETCH_TAGS_PATH": "new/folder/tags.db"}
    for _ in range(2):
        assert ketch.json("tag", "import", stdin=exported.out, env=elsewhere) == {"imported": 600}
        assert ketch("tag", "export", env=elsewhere).out == exported.out
    assert ketch.json("tag", "export", "ü v")["tags"] == exported.json["tags"][1:]


def test_import_reads_what_the_go_ketch_shows_and_keeps_what_is_newer(ketch):
    def go_shows(tag, entries, *urls, indent=None):
        pages = [{"url": url, "title": "Old", "tagged_at": THEN, "cached": True} for url in urls]
        return json.dumps({"tag": tag, "entries": entries, "shown": len(urls), "cached": 0,
                           "cache_status": "available", "pages": pages}, indent=indent) + "\n"

    load(ketch, {"url": A, "title": "New"})
    both = "\ufeff" + go_shows("t", 2, A, B, indent=2) + "\n" + go_shows("u", 61, C)
    (ketch.home / "one.json").write_text(both, newline="\r\n")
    result = ketch("tag", "import", "one.json", "-", stdin=go_shows("empty", 0))
    assert "only 1 of the 61" in result.err and result.err.endswith("imported 3 entries\n")
    assert {url: entry[0] for url, entry in shown(ketch).items()} == {A: "New", B: "Old"}
    assert [tag["name"] for tag in ketch.json("tag", "list")["tags"]] == ["t", "u"]


@pytest.mark.parametrize("text, words", [
    ("{", "line 2, column 2"), ("[1]", "tag export"), ("null", "tag export"),
    ('{"tags": [{"name": "t", "entries": 1}]}', "tag export"),
    ('{"tag": "t", "pages": 5}', "tag export"), ('{"tag": " ", "pages": []}', "white space"),
    ('{"tag": "t", "pages": [{"url": "x y"}]}', 'entry 1 of the tag "t": invalid URL'),
    ('{"tag": "t", "pages": [{"url": "https://a.test", "tagged_at": "May"}]}', "tagged_at")])
def test_a_bad_import_stores_nothing(ketch, text, words):
    good = json.dumps({"tag": "t", "pages": [{"url": A}]})
    assert words in ketch("tag", "import", stdin=f"{good}\n{text}", code=2).error
    assert not ketch.tags_path.exists()


def test_import_needs_input(ketch):
    assert "nothing to import" in ketch("tag", "import", code=2).error
    assert "empty" in ketch("tag", "import", stdin="\n", code=2).error
    assert "No such file" in ketch("tag", "import", "absent.json", code=2).error
