"""Crawling by links: which pages are found, and how they are printed."""

import os
import pty
import random
import re
import signal
import time

import pytest
import yaml

from support.crawling import Crawled, build, crawl, linking, local, page_requests
from support.program import wait_until
from support.server import FILLER, Reply, redirect

CHAIN = {"/": ["/1"], "/1": ["/2"], "/2": ["/3"], "/3": ["/4"], "/4": []}


def test_text_is_page_blocks_and_then_a_summary(ketch, site):
    result = ketch("crawl", build(site, {"/": ["/a", "/gone"], "/a": []}), "--concurrency=1")
    assert result.out == "\n".join(
        f"---\nurl: {site.url}{path}\ntitle: Page {path}\nwords: 21\nstatus: new\n"
        f"source: {source}\n---\nThis is Page {path}. {FILLER}\n"
        for path, source in [("/", "seed"), ("/a", "link")])
    warning, summary = result.err.split("\n\n")
    assert warning == f"warn: {site.url}/gone: HTTP 404"
    assert re.fullmatch(f"---\nseed: {site.url}/\npages: 2\nnew: 2\nchanged: 0\nunchanged: 0\n"
                        "errors: 1\nskipped: 0\nunvisited: 0\npages_read: 2\nurls: 3\n"
                        r"duration: \d+\.\ds\n---\n", summary)


def test_json_is_a_line_for_each_page(ketch, site):
    page, = crawl(ketch, build(site, {"/": []}), "--max-chars=4").pages
    assert list(page.items())[:7] == [
        ("url", site.url + "/"), ("title", "Page /"), ("words", 2), ("status", "new"),
        ("source", "seed"), ("body", "This\n\n[truncated]"), ("via", "http")]
    assert "markdown" not in page


def test_trim(ketch, site):
    url = site.route("/", f"<main><p>Some <b>bold</b> words. {FILLER}</p></main>")
    assert crawl(ketch, url, "--trim").pages[0]["body"].startswith("Some bold words.")


@pytest.mark.parametrize("flags, count", [([], 4), (["--depth=0"], 1), (["--depth=9"], 5)])
def test_depth(ketch, site, flags, count):
    assert crawl(ketch, build(site, CHAIN), *flags).paths == list(CHAIN)[:count]
    assert page_requests(site) == list(CHAIN)[:count]


@pytest.mark.parametrize("seed", range(4))
def test_random_sites_give_what_a_breadth_first_search_does(ketch, site, seed):
    rng = random.Random(seed)
    paths = [f"/p{n}" for n in range(80)]
    graph = {path: rng.sample(paths, rng.randint(2, 3)) for path in paths}
    for path, links in graph.items():
        pause = rng.choice([0, 0, 0, 0.05])
        site.route(path, lambda _, p=pause, html=linking(path, *links): time.sleep(p) or html)
    expected = {"/p0"}
    for _ in range(4):
        expected |= {link for path in expected for link in graph[path]}
    assert crawl(ketch, site.url + "/p0", "--depth=4").paths == sorted(expected)
    assert page_requests(site) == sorted(expected)


def test_a_slow_page_does_not_push_its_links_deeper(ketch, site):
    build(site, {"/": ["/slow", "/a"], "/a": ["/b"], "/b": ["/c"], "/c": ["/d"], "/d": []})
    site.route("/slow", site.held(linking("Slow", "/c")))
    process = ketch.start("crawl", "--json", site.url)
    wait_until(lambda: "/b" in site.paths)
    site.release()
    assert "/d" in Crawled(ketch.finish(process)).paths


def test_max_pages_is_exact_and_counts_no_failure(ketch, site):
    good = {f"/{n}": [] for n in range(40)}
    url = build(site, {"/": ["/x", "/y", *good]} | good)
    assert len(crawl(ketch, url, "--max-pages=7").pages) == 7
    assert len(page_requests(site)) == 9


def test_one_page_has_one_spelling(ketch, site):
    links = ["/a?y=2&x=1#top", "/a?utm_source=n&x=1&y=2", "/a?", "/a#b", "/./b/../a", "/a/",
             "/a?k=2&k=1", "mailto:a@example.com", "http://other.invalid/"]
    found = crawl(ketch, build(site, {"/": links, "/a": [], "/a/": []}))
    assert found.paths == ["/", "/a", "/a/", "/a?k=2&k=1", "/a?y=2&x=1"]
    assert found.warnings == []


def test_relative_links_follow_the_slash_and_the_base(ketch, site):
    build(site, {"/docs/": ["intro"], "/other/next": []})
    site.route("/docs", redirect("/docs/"))
    site.route("/docs/intro", linking("Intro", "next", head='<base href="/other/">'))
    assert crawl(ketch, site.url + "/docs").paths == ["/docs/", "/docs/intro", "/other/next"]


def test_a_seed_that_moves_is_crawled_there(ketch, site, serve):
    other = serve("127.0.0.2")
    site.route("/", redirect(build(other, {"/": ["/a", site.url + "/old"], "/a": []})))
    found = crawl(ketch, site.url, "--allow-private-hosts")
    assert sorted(page["url"] for page in found.pages) == [other.url + "/", other.url + "/a"]
    assert page_requests(site) == ["/"]


def test_another_redirect_does_not_leave_the_crawl(ketch, site, serve):
    other = serve("127.0.0.2")
    site.route("/away", redirect(other.url))
    site.route("/in", redirect("/private"))
    url = build(site, {"/": ["/away", "/in"], "/private": []})
    found = crawl(ketch, url, "--allow-private-hosts", "--deny=private")
    assert (found.paths, found.warnings, other.requests) == (["/"], [], [])
    assert "/private" not in site.paths


def test_a_link_cannot_reach_another_private_port(ketch, site, serve):
    other = serve()
    found = crawl(ketch, build(site, {"/": [other.url + "/admin"]}))
    assert other.connections == 0 and "private_hosts" in found.warnings[0]


@pytest.mark.parametrize("concurrency", [1, 8])
def test_redirects_and_canonical_copies_give_one_page(ketch, site, concurrency):
    canonical = '<link rel="canonical" href="/a">'
    build(site, {"/": ["/print", "/old", "/older", "/a?ref=x", "/a", "/b"], "/b": [], "/c": []})
    site.route("/a", linking("A", head=canonical))
    site.route("/print", linking("A", "/c", head=canonical))
    site.route("/old", redirect("/b"))
    site.route("/older", redirect("/old"))
    assert crawl(ketch, site.url, "--concurrency", concurrency).paths == ["/", "/a", "/b", "/c"]


def test_a_wrong_canonical_loses_no_page(ketch, site):
    build(site, {"/": ["/a", "/b", "/c", "/d"]})
    for name, canonical in dict(a="/", b="/", c="/d", d="/c").items():
        site.route(f"/{name}", linking(name, head=f'<link rel="canonical" href="{canonical}">'))
    assert crawl(ketch, site.url).paths == ["/", "/a", "/b", "/c", "/d"]


def test_allow_finds_its_pages_from_the_root(ketch, site):
    url = build(site, {"/": ["/docs", "/blog", "/café"], "/docs": ["/docs/a"], "/docs/a": [],
                       "/blog": [], "/caf%C3%A9": []})
    assert crawl(ketch, url, "--allow=/docs,/café").paths == ["/caf%C3%A9", "/docs", "/docs/a"]
    assert "/blog" not in site.paths
    assert "no page passed" in crawl(ketch, url, "--allow=/nothing").warnings[0]


def test_filters_are_csv_and_accumulate(ketch, site):
    pages = {"/aa": [], "/b": [], "/c": [], "/d": []}
    url = build(site, {"/": pages} | pages)
    assert crawl(ketch, url, '--deny="/a{1,2}$",/b', "--deny", '"/c|"""').paths == ["/", "/d"]
    assert crawl(ketch, url, "--deny=/$").paths == []


def test_media_is_not_downloaded(ketch, site):
    site.route("/picture", Reply(b"\x89PNG\r\n", type="image/png"))
    found = crawl(ketch, build(site, {"/": ["/a.PNG", "/b.tar.gz?v=1", "/picture"]}))
    assert (found.paths, found.warnings, found.summary["skipped"]) == (["/"], [], 3)
    assert page_requests(site) == ["/", "/picture"]


def next_month(request):
    year, month = map(int, re.findall(r"\d+", request.path) or (2024, 1))
    return linking(request.path, f"/events/{year + month // 12}/{month % 12 + 1}")


@pytest.mark.parametrize("trap, most", [
    (next_month, 53),
    (lambda request: linking(request.path, "a/b/"), 4),
    (lambda request: linking(request.target, (request.target + "&x=1").replace("/&", "/?")), 4),
])
def test_traps_end(ketch, site, trap, most):
    site.otherwise = trap
    site.route("/robots.txt", Reply(status=404))
    found = crawl(ketch, site.url, "--depth=100000")
    assert 3 < len(found.pages) <= most and "endless" in found.warnings[0]


def test_a_long_list_of_numbered_pages_is_no_trap(ketch, site):
    url = build(site, {f"/list/{n}": [f"/list/{min(n + 1, 119)}"] for n in range(120)})
    assert len(crawl(ketch, url, "--depth=1000").pages) == 120


def test_a_warm_crawl_and_a_later_scrape_ask_for_nothing(ketch, site):
    site.route("/old", redirect("/b"))
    url = build(site, {"/": ["/a", "/old"], "/a": [], "/b": []})
    crawl(ketch, url, "--depth=1")
    site.requests.clear()
    assert crawl(ketch, url).each("status") == dict.fromkeys(["/", "/a", "/b"], "unchanged")
    assert all(ketch.json("scrape", site.url + path)["cached"] for path in ["/", "/a", "/b"])
    assert site.requests == []


@pytest.mark.parametrize("flags, ttl", [(["--refresh"], "72h"), ([], "0")])
def test_a_second_crawl_tells_what_changed(ketch, site, flags, ttl):
    ketch.configure(cache_ttl=ttl)
    site.route("/etag", lambda request: Reply(status=304) if request.headers["If-None-Match"]
               else Reply(linking("Tagged"), headers={"ETag": '"1"'}))
    url = build(site, {"/": ["/etag", "/same", "/edit"], "/same": [], "/edit": [], "/add": []})
    crawl(ketch, url)
    site.route("/edit", linking("Edited", "/add"))
    again = crawl(ketch, url, *flags)
    assert again.each("status") == {"/": "unchanged", "/etag": "unchanged", "/same": "unchanged",
                                    "/edit": "changed", "/add": "new"}
    assert again.each("cached")["/etag"]
    assert [again.summary[key] for key in ("new", "changed", "unchanged")] == [1, 1, 3]


def test_a_scraped_page_is_fetched_again_for_its_links(ketch, site):
    url = build(site, {"/a": ["/b"], "/b": [], "/c": []})
    ketch("scrape", url, site.url + "/c")
    assert crawl(ketch, url).each("status") == {"/a": "unchanged", "/b": "new"}
    found = crawl(ketch, site.route("/c", Reply(status=500)))
    assert found.paths == ["/c"] and "link discovery incomplete" in found.warnings[0]


def test_no_cache_leaves_none(ketch, site):
    crawl(ketch, build(site, CHAIN), "--no-cache")
    assert not ketch.cache_path.exists()


def test_a_crawl_that_outgrows_the_cache_says_so(ketch, site):
    ketch.configure(cache_max_size="200KiB")
    for n in range(20):
        site.route(f"/{n}", f"<p>{os.urandom(20_000).hex()}</p>")
    found = crawl(ketch, build(site, {"/": [f"/{n}" for n in range(20)]}))
    assert len(found.pages) == 21 and "cache_max_size" in found.warnings[0]


def test_cookies_and_the_password_go_with_every_page(ketch, site):
    jar = ketch.home / "jar"
    jar.write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tabc\n")
    build(site, {"/": ["/a"], "/a": []})
    result = ketch("crawl", site.url.replace("//", "//me:hunter2@"), "--cookie-file", jar)
    assert {(r.headers["Cookie"], r.headers["Authorization"]) for r in site.requests} == {
        ("session=abc", "Basic bWU6aHVudGVyMg==")}
    assert len(site.requests) == 3 and "hunter2" not in result.out + result.err


def test_rewrites_apply_to_the_seed_and_its_links(ketch, site):
    ketch.configure(url_rewrites=[{"match": "^https://old.invalid", "replace": site.url}])
    build(site, {"/": ["https://old.invalid/a"], "/a": []})
    assert crawl(ketch, "https://old.invalid/").paths == ["/", "/a"]


def test_fail_exits_as_the_first_failure(ketch, site):
    assert crawl(ketch, site.url + "/gone").summary["errors"] == 1
    result = ketch("crawl", "--fail", build(site, {"/": ["/gone", "/a"], "/a": []}), code=4)
    assert result.out.count("status: new") == 2


@pytest.mark.parametrize("how, code", [(signal.SIGINT, 0), (signal.SIGTERM, 6), (None, 6)])
def test_an_interrupted_crawl_keeps_what_it_printed(ketch, site, how, code):
    site.route("/held", site.held())
    process = ketch.start("crawl", build(site, {"/": ["/held"]}), "--timeout", "0" if how else "3s")
    first = os.read(process.stdout.fileno(), 4096).decode()
    if how:
        process.send_signal(how)
    result = ketch.finish(process, code)
    assert "source: seed" in first
    assert yaml.safe_load(result.err.split("---\n")[1])["errors"] == 0


def test_long_pages_do_not_mix_in_a_slow_pipe(ketch, site):
    for n in range(8):
        site.route(f"/{n}", f"<p>{f'word{n} ' * 40_000}</p>")
    found = crawl(ketch, build(site, {"/": [f"/{n}" for n in range(8)]}))
    assert all(set(page["body"].split()) == {"word" + local(page["url"])[1:]}
               for page in found.pages[1:]) and len(found.pages) == 9


def test_a_closed_stdout_ends_the_crawl_quietly(ketch, site):
    reading, writing = os.pipe()
    os.close(reading)
    assert ketch("crawl", build(site, CHAIN), stdout=writing).err == ""
    os.close(writing)
    assert "/3" not in site.paths


def test_a_terminal_shows_progress(ketch, site):
    ours, its = pty.openpty()
    ketch("crawl", build(site, CHAIN), stderr=its)
    assert "4 pages, 0 queued, 0 failed" in os.read(ours, 65536).decode()
    os.close(ours)
    os.close(its)


@pytest.mark.parametrize("args, cause", [
    (["example.com"], "invalid URL"),
    (["--", "status"], "invalid URL"),
    ([], "too few arguments"),
    (["URL", "--deny=("], "deny pattern"),
    (["URL", '--allow="a'], "double quote"),
    (["URL", "--depth=-1"], "--depth"),
    (["URL", "--concurrency=0"], "--concurrency"),
    (["URL", "--shard=1/2"], "--sitemap"),
    (["URL", "--sitemap", "--shard=0/2"], "K from 1 to N"),
    (["URL", "--out=/dev/null"], "--out"),
])
def test_bad_input(ketch, site, args, cause):
    args = [site.url if arg == "URL" else arg for arg in args]
    assert cause in ketch("crawl", *args, code=2).error
    assert site.requests == []


def test_spellings_of_one_url_give_one_request(ketch, site):
    links = ["/~a", "/%7ea", "/%7E%61", "/x/%2e%2E/~a", "/%c3%a9", "/%C3%A9", "/a%2fb"]
    crawl(ketch, build(site, {"/": links}))
    assert page_requests(site) == ["/", "/%c3%a9", "/a%2fb", "/~a"]


@pytest.mark.parametrize("concurrency", [1, 8])
def test_status_is_that_of_the_page_at_which_redirects_end(ketch, site, concurrency):
    def status_through(*links):
        url = build(site, {"/": links})
        return crawl(ketch, url, "--refresh", "--concurrency", concurrency).each("status")["/page"]

    for n in range(4):
        site.route(f"/{n}", redirect("/page"))
    build(site, {"/page": []})
    assert status_through("/0", "/1", "/page") == "new"
    assert status_through("/2") == "unchanged"
    site.route("/page", linking("Other"))
    assert status_through("/3", "/0", "/page") == "changed"


def test_a_warning_names_its_url_once(ketch, site):
    seed = build(site, {"/": ["/loop", "/closed"]})
    site.route("/loop", redirect("/loop"))
    site.route("/closed", Reply(status=403))
    for args in ["crawl"], ["map", "--links"], ["docs", "index"]:
        lines = sorted(line for line in ketch(*args, seed).err.splitlines() if "warn: " in line)
        assert [line.count(seed) for line in lines] == [1, 1]
        assert lines[0].startswith(f"warn: {seed}closed: HTTP 403")
        assert lines[1].startswith(f"warn: {seed}loop: it passed the limit of 10 redirects")
