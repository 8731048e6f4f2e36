"""docs -b local: what is found, in what order, and how the index follows the cache."""

import math
import random
import sqlite3
import subprocess
from contextlib import closing
from xml.etree import ElementTree

import pytest

from support import false_worker
from support.manuals import API
from support.server import FILLER, Reply, page, redirect

GUIDE = """Ring keeps items in order.

## Install

Run the [installer](https://a.test/zebra).

```sh
# Not a heading
make install
```

### On `Debian` systems

Use the apt package.

## Usage

### Empty
"""


def text(markdown):
    return Reply(markdown, type="text/markdown; charset=utf-8")


@pytest.fixture
def store(ketch, site):
    """Serves and scrapes pages, given as name=Markdown, and returns their URLs."""
    def scrape(*flags, **pages):
        urls = [site.route(f"/{name}", text(body)) for name, body in pages.items()]
        ketch("scrape", "--fail", *flags, *urls, env={"KETCH_CACHE_TTL": "0"})
        return urls
    return scrape


def search(ketch, *args, **options):
    return ketch.json("docs", "-b", "local", *args, **options)["results"]


def names(ketch, *args, **options):
    return [result["url"].split("/", 3)[3] for result in search(ketch, *args, **options)]


def query(ketch, sql):
    with closing(sqlite3.connect(ketch.cache_path)) as db:
        return db.execute(sql).fetchall()


def bulky(word):
    rng = random.Random(word)
    return "\n\n".join(f"{word} " + " ".join(f"{rng.getrandbits(32):x}" for _ in range(100))
                       for _ in range(100))


def test_a_crawl_can_be_searched_offline(ketch, site):
    site.route("/", page("Home", f"{FILLER} <a href=/old>Guide</a>"))
    site.route("/old", redirect("/guide"))
    url = site.route("/guide", page("Guide", f"{FILLER}<h2>Queues</h2><p>Push <b>items</b> here."))
    ketch("crawl", site.url)
    assert ketch.json("cache")["entries"] == 3
    assert query(ketch, "SELECT count(*) FROM passages") == [(0,)]
    site.requests.clear()
    assert ketch.json("docs", "-b", "local", "pushing", env={"KETCH_CACHE_TTL": "0"}) == {
        "query": "pushing", "backend": "local", "result_count": 1, "results": [{
            "library": "127.0.0.1", "title": "Guide", "breadcrumb": "Guide > Queues",
            "snippet": "Push **items** here.", "url": url, "anchor": "queues", "source": "local",
            "tokens": 5}]}
    ketch.configure(docs_backend="local")
    assert ketch("docs", "--trim", "--tag=t", "push").body == (
        f"[Guide > Queues]\n  Push items here.\n  source: {url}\n  anchor: queues\n\n")
    assert ketch("tag", "show", "--minimal", "t").out == (
        f"{url}\t127.0.0.1 Guide\tPush items here.\n")
    assert site.requests == []


@pytest.mark.parametrize("words, path, snippet", [
    ("order", None, "Ring keeps items in order."),
    ("heading", "Install", GUIDE[GUIDE.index("Run"):GUIDE.index("\n\n### On")]),
    ("APT", "Install > On Debian systems", "Use the apt package."),
    ("débian", "Install > On Debian systems", "Use the apt package."),
    ("usage", "Usage > Empty", "### Empty")])
def test_a_result_is_a_section(ketch, store, words, path, snippet):
    store(a=GUIDE)
    assert [(r.get("breadcrumb"), r["snippet"]) for r in search(ketch, words)] == [(path, snippet)]
    assert search(ketch, "zebra") == []


def test_sections_start_where_cmark_sees_headings(ketch, store):
    rng = random.Random(1)
    blocks = ["# h{0}", "###   h{0} ##", "###### h{0}#", "####### h{0}", "#h{0}", "   ## h{0}",
              "text\n\n    # h{0}", "h{0}\n===", "h{0}\n--  ", "text\n\n---", "> # h{0}",
              "- item\n\n  # h{0}\n\ntext", "- h{0}\n---", "```\n# h{0}\n\nh{0}\n==\n```",
              "````\n```\n# h{0}\n````", "~~~\n```\n~~~\n# h{0}", "``` a`b\n# h{0}",
              "1. item\n\n   ```\n   # h{0}\n   ```\n\ntext", "\\# h{0}", "text\n## h{0}"]
    markdown = "Start\n\n" + "".join(
        f"{rng.choice(blocks).format(i)}\n\nneedle\n\n" for i in range(300))
    tree = ElementTree.fromstring(subprocess.run(
        ["cmark-gfm", "--to", "xml"], input=markdown, text=True, capture_output=True).stdout)
    path, expected = {}, set()
    for node in (node for node in tree if node.tag.endswith("heading")):
        level = int(node.get("level"))
        path = {above: name for above, name in path.items() if above < level}
        path[level] = "".join(node.itertext()).strip()
        expected.add(" > ".join(path.values()))
    store(lf=markdown, crlf=markdown.replace("\n", "\r\n"))
    results = search(ketch, "--limit=1000", "--tokens=100000", "needle")
    for name in "/lf", "/crlf":
        found = {r.get("breadcrumb") for r in results if r["url"].endswith(name)}
        assert found - {None} == expected and len(expected) > 100


def test_a_long_section_is_found_in_parts_that_lose_nothing(ketch, store):
    code = "```\n" + "needle()\n\n" * 300 + "```"
    parts = ["needle " * 40] * 30 + [code, "needle\n" * 2000, "needle " * 2000, "needle、" * 2000]
    store(a="Start\n\n## Long\n\n" + "\n\n".join(parts))
    results = search(ketch, "--limit=100", "--tokens=100000", "long")
    snippets = [result["snippet"] for result in results]
    assert {result["breadcrumb"] for result in results} == {"Long"}
    assert max(len(snippet.encode()) for snippet in snippets) <= 6000
    assert sorted("".join("".join(snippets).split())) == sorted("".join("".join(parts).split()))
    assert any(code in snippet for snippet in snippets)


def test_the_order_is_bm25s_weighted_by_coverage(ketch, store):
    """Each word takes 32 bytes, which is the step in which the index measures sizes."""
    rng = random.Random(2)
    words = [f"w{i:030}" for i in range(30)]
    pages = {f"p{i}": rng.choices(words, range(30, 0, -1), k=rng.randint(6, 50)) for i in range(60)}
    store(**{name: " ".join(body) for name, body in pages.items()})
    pages = {name: body + body[:5] for name, body in pages.items()}  # the first words count twice
    mean = 1 + sum(map(len, pages.values())) / len(pages)

    def rarity(word):
        found = sum(word in other for other in pages.values())
        return math.log(1 + (len(pages) - found + 0.5) / (found + 0.5))

    def score(body, terms):
        bm25 = sum(rarity(term) * body.count(term) * 1.9 /
                   (body.count(term) + 0.9 * (0.5 + 0.5 * (1 + len(body)) / mean))
                   for term in terms)
        return bm25 * (1 + sum(rarity(t) for t in terms if t in body) / sum(map(rarity, terms)))

    for _ in range(10):
        terms = rng.sample(words, rng.randint(1, 4))
        scores = {name: score(body, terms) for name, body in pages.items()}
        order = names(ketch, "--limit=60", "--tokens=100000", " or ".join(terms))
        assert [scores[name] for name in order] == pytest.approx(
            sorted(filter(None, scores.values()), reverse=True), rel=1e-4)


def test_words_count_for_more_side_by_side(ketch, store):
    store(a="A lock for a file here.", b="Here a file lock for a.")
    assert names(ketch, "file lock") == ["b", "a"]


def test_an_api_entry_is_a_result_with_its_anchor(ketch, site):
    ketch("scrape", site.route("/api", API))
    best = search(ketch, "Ferry.board")[0]
    assert (best["breadcrumb"], best["anchor"]) == ("Tides > Boats > class Ferry > board",
                                                    "tides.Ferry.board")
    assert best["snippet"] == "`board(adults)`\n\nLets them walk on."
    after, = search(ketch, "-l1", "afterwards")
    assert (after["breadcrumb"], after["anchor"]) == ("Tides > Boats", "boats")


@pytest.mark.parametrize("name, body", [
    ("print.html", "Start\n\n## Needle\n\nA needle sews."),
    ("genindex-N.html", "Start\n\n## Needle\n\nneedle"),
    ("all", "Start\n\n## Needle\n\n" + "- [needle](https://a.test/)\n" * 3),
    ("changelog", "Start\n\n## Needle\n\nA needle sews.")])
def test_pages_that_repeat_or_list_others_come_after_them(ketch, store, name, body):
    store(**{name: body, "tools": "Start\n\n## Needle\n\nA needle sews cloth, and leather too."})
    assert names(ketch, "needle") == ["tools", name]


def test_a_query_indexes_only_its_library(ketch, store, site):
    store(**{"a/1": "needle", "b/1": "needle", "b/2": "needle"})
    assert names(ketch, "--library", site.url + "/a/", "needle") == ["a/1"]
    assert query(ketch, "SELECT count(*) FROM outlines") == [(1,)]
    assert len(names(ketch, "needle")) == 3


def test_the_best_is_found_among_thousands(ketch, store):
    store(a="Start\n\n" + "".join(f"## s{i}\n\nneedle {'needle' * (i == 4321)}\n\n"
                                  for i in range(5000)))
    assert [r["breadcrumb"] for r in search(ketch, "-l3", "needle")] == ["s4321", "s0", "s1"]


def test_headings_and_whole_names_count_for_more(ketch, store):
    store(a="Start\n\n## Other\n\nA statement with a join, a path and an os.",
          b="Start\n\n## The with statement\n\nIt wraps a block of code in a context.",
          c="Call os.path.join to put the parts of a name together.", d="It is what it is.",
          e="Start\n\n## How do I sit?\n\nOn a chair.",
          another="Start\n\n## The case statement\n\nIt picks a block of code by a value.")
    assert names(ketch, "with statement") == ["b", "another", "a"]
    assert names(ketch, "os.path.join()") == ["c", "a"]
    assert names(ketch, "how do I wrap")[0] == "b"
    assert names(ketch, "what is it")[0] == "d"


def test_limit_and_tokens(ketch, store, site):
    store(**{f"p{i}": "needle " * 57 + "." for i in range(8)})
    assert len(names(ketch, "needle")) == 5
    assert len(names(ketch, "--library", site.url, "needle")) == 8
    assert len(names(ketch, "--library", site.url, "-l2", "needle")) == 2
    assert [r["tokens"] for r in search(ketch, "--tokens=399", "needle")] == [100] * 3
    cut, = search(ketch, "--tokens=20", "needle")
    assert cut["snippet"].endswith("[truncated]") and len(cut["snippet"]) <= 80


@pytest.mark.parametrize("words, found", [
    ("天気", "ja"), ("晴", "ja"), ("東京の天気はどうですか", "ja"), ("データ", "ja"), ("SQLite", "zh"),
    ("数据库", "zh"), ("검색", "ko"), ("ภาษา", "th"), ("ПОИСК", "ru"), ("किताब", "hi")])
def test_any_script_is_found(ketch, store, words, found):
    store(ja="今日の東京の天気は晴れです。データベース", zh="使用SQLite数据库进行查询。气天", ko="문서를 검색합니다",
          th="ฉันเรียนภาษาไทย", ru="Быстрый поиск", hi="यह किताब है", other="कतब कुतुब")
    assert names(ketch, words) == [found]


def test_any_query_is_only_text(ketch, store):
    store(a="The needle is here.", b="Only hay, OR NEAR it.")
    for words in ('"needle', "needle*", "NOT needle", "heading:needle", "-needle", "(needle AND",
                  "needle'; DROP TABLE pages; --", "^needle", "{text}: needle", "“needle”"):
        assert names(ketch, "--", words) == ["a"], words
    assert names(ketch, "NEAR") == ["b"]
    rng = random.Random(3)
    for size in [1, 2, 3, 5, 20] * 8 + [1500]:
        noise = "".join(rng.choices([*'"\'*:^(){}+-,.%\\\x01\u0301\u200b©́😀語 x', " OR "], k=size))
        assert "a" in names(ketch, "--", f"{noise} needle")
        assert "a" not in names(ketch, "--", noise + "?")
    ketch("docs", "-b", "local", " ", code=2)


def test_a_library_is_a_tag_a_host_or_a_prefix(ketch, store, site, serve):
    other = serve("127.0.0.2")
    store(**{"docs/a": "needle", "blog/b": "needle"})
    ketch("scrape", "--tag=mine", other.route("/docs/c", text("needle")))
    for library, found in {
        "mine": ["docs/c"], "127.0.0.2": ["docs/c"], site.url: ["blog/b", "docs/a"],
        f"{site.url.upper()}/docs/": ["docs/a"], f"127.0.0.1:{site.port}/blog": ["blog/b"],
    }.items():
        assert names(ketch, "--library", library, "needle") == found
    assert names(ketch, "--library=mine", "absent") == []
    for library in "127.0.0.3", "http://127.0.0.1", site.url + "/none", "no such tag", "%", b"\xff":
        assert "no cached page" in ketch("docs", "-blocal", "--library", library, "x", code=3).error
    ketch("docs", "-blocal", "--library=ftp://a.test", "x", code=2)


def test_a_host_includes_its_subdomains_whatever_the_state_of_the_tags(ketch, site):
    ketch.configure(private_hosts="allow")
    site.route("/a", text("needle"))
    ketch("scrape", f"http://docs.localhost:{site.port}/a")
    ketch.tags_path.write_text("not a database")
    assert names(ketch, "--library=LOCALHOST", "needle") == ["a"]
    assert "tag index" in ketch("docs", "-blocal", "--library=host", "needle", code=5).error


def test_a_result_passes_the_policy_of_a_cached_page(ketch, store, site, serve):
    store(a="needle")
    hidden = serve("127.0.0.2").route("/secret", text("needle, hidden"))
    ketch("scrape", "--allow-private-hosts", site.route("/b", redirect(hidden)))
    result = ketch("docs", "-blocal", "--json", "needle")
    assert [r["snippet"] for r in result.json["results"]] == ["needle"]
    assert "withheld" in result.err and "private_allow" in result.json["warnings"][0]
    assert names(ketch, "needle", env={"KETCH_PRIVATE_HOSTS": "deny"}) == []
    assert names(ketch, "needle", env={"KETCH_PRIVATE_HOSTS": "allow"}) == ["a", "secret"]
    ketch.configure(private_hosts="allow", deny_domains=["127.0.0.2"])
    assert names(ketch, "needle") == ["a"]


def test_an_empty_cache_says_what_to_do(ketch):
    result = ketch("docs", "-blocal", "needle")
    assert result.frontmatter["result_count"] == 0 and "ketch crawl" in result.err
    assert not ketch.cache_path.parent.exists()


def test_the_index_follows_replacement_and_clearing(ketch, store):
    store(a="apple", b="banana", c="cherry")
    assert names(ketch, "apple") == ["a"]
    store(a="apple")
    assert query(ketch, "SELECT count(*) FROM pages WHERE needs_index") == [(0,)]
    store(a="apricot")
    assert (names(ketch, "apple"), names(ketch, "apricot")) == ([], ["a"])
    store("--user-agent=other", a="avocado")
    assert [r["snippet"] for r in search(ketch, "apricot avocado")] == ["avocado"]
    ketch("cache", "clear")
    store(d="date")
    assert names(ketch, "apricot banana date") == ["d"]


def test_dead_words_do_not_pile_up(ketch, store):
    store(kept="needle")
    for round in range(12):
        store(a=bulky(f"word{round}"))
        assert set(names(ketch, f"word{round}")) == {"a"} and names(ketch, "needle") == ["kept"]
        assert names(ketch, f"word{round - 1}") == []
    assert ketch.json("cache")["size_bytes"] < 700_000


def test_the_index_counts_toward_the_size_and_follows_eviction(ketch, store):
    ketch.configure(cache_max_size="1MB")
    for i in range(8):
        store(**{f"p{i}": bulky(f"word{i}")})
    assert ketch.json("cache")["entries"] == 8
    assert "cache_max_size" in ketch("docs", "-blocal", "word7").err
    assert ketch.json("cache")["size_bytes"] <= 1 << 20
    assert (names(ketch, "word0"), set(names(ketch, "word7"))) == ([], {"p7"})
    ketch.configure(cache_max_size="200KB")
    store(last="needle")
    assert names(ketch, "needle") == ["last"]
    assert ketch.json("cache")["size_bytes"] <= 200 << 10


def test_several_processes_index_at_once(ketch, store):
    store(**{f"p{i}": f"needle {i}" for i in range(150)})
    for front in [ketch.start("docs", "-blocal", "--json", "-l500", "needle") for _ in range(4)]:
        assert ketch.finish(front).json["result_count"] == 150
    assert query(ketch, "SELECT used, dead FROM word_rows") == [(150, 0)]


def test_a_busy_cache_is_searched_as_far_as_it_is_indexed(ketch, store):
    store(a="needle")
    search(ketch, "needle")
    store(b="needle")
    with closing(sqlite3.connect(ketch.cache_path, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        result = ketch("docs", "-blocal", "--minimal", "needle")
        assert result.out.count("\n") == 1 and "not indexed yet" in result.err
    assert names(ketch, "needle") == ["a", "b"]


def test_a_page_that_defeats_the_parser_costs_only_itself(installed, site):
    installed("scrape", site.route("/a", text("needle")))
    assert names(installed, "needle") == ["a"]
    installed("scrape", site.route("/b", text("needle")))
    false_worker.install(installed.prefix, "ketch-extract", "garbage")
    result = installed("docs", "-blocal", "--minimal", "needle")
    assert result.out.count("\n") == 1 and f"{site.url}/b: ketch-extract" in result.err
    assert installed("docs", "-blocal", "needle").err == ""


def test_a_page_of_nothing_but_headings_is_cut_by_size(ketch, store):
    store(a="Start\n\n" + "".join(f"## h{i}\n" for i in range(200_000)))
    assert "## h199999" in search(ketch, "h199999")[0]["snippet"]
    assert query(ketch, "SELECT count(*) < 1000 FROM passages") == [(1,)]


def test_a_cache_of_an_older_format_starts_afresh(ketch, store):
    store(a="needle")
    query(ketch, "PRAGMA user_version = 1")
    store(b="needle")
    assert names(ketch, "needle") == ["b"]
