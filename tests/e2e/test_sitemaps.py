"""Crawling from sitemaps, and sharding."""

import gzip
import hashlib
import shlex
import subprocess

import pytest

from support.crawling import Crawled, build, crawl, local, page_requests, sitemap, text
from support.program import Result
from support.server import Reply, redirect


@pytest.fixture
def pages(site):
    build(site, {"/": [], "/a": ["/linked"], "/b": [], "/linked": []})
    return site.url + "/a", site.url + "/b?x=1&y=2"


FORMS = {
    "urlset": lambda a, b: sitemap(a, b.replace("&", "&amp;")).body,
    "prefixed": lambda a, b: (
        f'<s:urlset xmlns:s="x"><s:url><s:loc>{a}</s:loc><image:loc>{a}x</image:loc></s:url>'
        f"<s:url><s:loc><![CDATA[{b}]]></s:loc></s:url></s:urlset>"),
    "text": lambda a, b: f"\ufeff{a}\r\n\r\n  {b} \r\n",
    "rss": lambda a, b: "<rss><channel>" + "".join(
        f"<item><title>T</title><link>{url.replace('&', '&amp;')}</link></item>"
        for url in (a, b)) + "</channel></rss>",
    "atom": lambda a, b: '<feed xmlns="http://www.w3.org/2005/Atom">' + "".join(
        f'<entry><title>T</title><link href="{url.replace("&", "&amp;")}"/></entry>'
        for url in (a, b)) + "</feed>",
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_forms(ketch, site, pages, form, packed):
    body = FORMS[form](*pages).encode()
    reply = Reply(gzip.compress(body), type="application/gzip") if packed else Reply(body)
    assert crawl(ketch, "--sitemap", site.route("/map", reply)).each("source") == {
        "/a": "sitemap", "/b?x=1&y=2": "sitemap", "/linked": "link"}


def test_indexes_nest_and_a_bad_child_is_skipped(ketch, site, pages):
    top, inner = site.url + "/top", site.url + "/inner"
    site.route("/top", sitemap(inner, site.url + "/gone", site.url + "/", index=True))
    site.route("/inner", sitemap(top, site.route("/leaf", sitemap(pages[0])), index=True))
    found = crawl(ketch, "--sitemap", "--depth=0", top)
    assert found.paths == ["/a"] and len(found.warnings) == 2


def test_endless_indexes_end(ketch, site):
    site.otherwise = lambda request: sitemap(f"{site.url}{request.path}x", index=True)
    assert "nested" in crawl(ketch, "--sitemap", site.url + "/x").warnings[0]


def test_a_few_pages_need_few_sitemaps(ketch, site):
    maps = [site.route(f"/{n}.xml", sitemap(build(site, {f"/{n}": []}))) for n in range(50)]
    crawl(ketch, "--sitemap", "--max-pages=1", site.route("/top", sitemap(*maps, index=True)))
    assert page_requests(site) == ["/0", "/0.xml", "/top"]


@pytest.mark.parametrize("seed", ["/", "/linked"])
@pytest.mark.parametrize("place", ["/sitemap.xml", "/named.xml"])
def test_discovery(ketch, site, pages, seed, place):
    url = site.route(place, sitemap(site.url + "/", pages[0]))
    if place == "/named.xml":
        site.route("/robots.txt", text(f"sitemap: {url}"))
    found = crawl(ketch, "--sitemap", "--depth=0", site.url + seed)
    assert (found.paths, found.warnings) == (sorted({"/", "/a", seed}), [])


def test_discovery_follows_a_site_that_moved(ketch, site, serve):
    other = serve("127.0.0.2")
    site.route("/", redirect(build(other, {"/": [], "/a": []})))
    other.route("/sitemap.xml", sitemap(other.url + "/a"))
    assert crawl(ketch, "--sitemap", "--allow-private-hosts", site.url).paths == ["/", "/a"]


def test_entries_pass_the_same_rules_as_links(ketch, site, pages, serve):
    other = serve("127.0.0.2")
    site.route("/robots.txt", text("User-agent: *\nDisallow: /b"))
    url = site.route("/map", sitemap(pages[0], site.url + "/b", site.url + "/c", other.url))
    found = crawl(ketch, "--sitemap", "--deny=/c|linked", url)
    assert found.paths == ["/a"] and other.connections == 0
    assert "1 sitemap URL(s) on other hosts" in found.warnings[0]


@pytest.mark.parametrize("reply, cause", [
    (Reply(status=404), "HTTP 404"),
    (text("not a sitemap"), "neither a sitemap"),
    (Reply(gzip.compress(b"<urlset></urlset>")[:-9]), "gzip is damaged"),
    (Reply(gzip.compress(b" " * (60 << 20), 1)), "50 MiB"),
    (Reply("<html><p>A page</p></html>"), "found no sitemap"),
], ids=["missing", "junk", "cut", "bomb", "page"])
def test_without_a_sitemap_the_crawl_fails(ketch, site, reply, cause):
    assert cause in ketch("crawl", "--sitemap", site.route("/map", reply), code=4).err


def test_so_it_does_if_every_named_sitemap_fails(ketch, site, pages):
    site.route("/robots.txt", text(f"Sitemap: {site.url}/gone.xml"))
    ketch("crawl", "--sitemap", site.url, code=4)


def in_parallel(ketch, *args):
    """Runs three shards under GNU parallel, and returns what each printed."""
    command = shlex.join([*ketch.command, *args, "--json"]) + " --shard {}/3 > {}.out"
    subprocess.run(["parallel", "--will-cite", command, ":::", "1", "2", "3"], env=ketch.env,
                   cwd=ketch.home, check=True, capture_output=True)
    return [Result(0, (ketch.home / f"{k}.out").read_text(), "") for k in (1, 2, 3)]


def test_the_shards_of_a_crawl_are_disjoint_and_complete(ketch, site):
    paths = [f"/{n}" for n in range(40)]
    build(site, dict.fromkeys(paths, ["/unlisted"]))
    moved = [site.route(f"/old{path}", redirect(path)) for path in paths[:10]]
    url = site.route("/map", sitemap(*moved, *(site.url + path for path in paths)))
    shards = [Crawled(result).paths for result in in_parallel(ketch, "crawl", "--sitemap", url)]
    assert all(shards) and sorted(sum(shards, [])) == sorted(paths)
    assert "/unlisted" not in site.paths


def test_the_shards_of_a_list_are_disjoint_and_complete(ketch, site):
    paths = [f"/{n}" for n in range(40)]
    build(site, dict.fromkeys(paths, []))
    (ketch.home / "urls").write_text("".join(f"{site.url}{path}\n" for path in paths))
    shards = [[local(page["url"]) for page in result.json["results"]]
              for result in in_parallel(ketch, "scrape", "urls")]
    assert all(shards) and sorted(sum(shards, [])) == sorted(paths)


def test_a_share_is_fixed_by_the_url_alone(ketch):
    url = "http://localhost:1/a"
    owner = int(hashlib.sha256(url.encode()).hexdigest()[:16], 16) % 5 + 1
    assert [k for k in range(1, 6)
            if ketch.json("scrape", "--offline", f"--shard={k}/5", url)["results"]] == [owner]


@pytest.mark.parametrize("seed", ["/manual/", "/manual/guide/start.html"])
def test_a_sitemap_beside_the_seed_is_found_and_the_seed_is_read(ketch, site, seed):
    build(site, {seed: ["/manual/b"], "/manual/a": [], "/manual/b": []})
    site.route("/manual/sitemap.xml", sitemap(site.url + "/manual/a"))
    found = crawl(ketch, "--sitemap", site.url + seed)
    assert found.each("source") == {seed: "seed", "/manual/a": "sitemap", "/manual/b": "link"}
    assert found.summary["urls"] == 3


def test_trouble_with_the_usual_sitemap_is_not_taken_for_its_absence(ketch, site, pages):
    site.route("/robots.txt", text("sitemap: " + site.route("/named.xml", sitemap(pages[0]))))
    site.route("/sitemap.xml", Reply(status=500))
    found = crawl(ketch, "--sitemap", "--depth=0", site.url)
    assert found.summary["errors"] == 1 and "the sitemap: HTTP 500" in found.err


def test_a_sitemap_that_is_cut_off_gives_its_whole_urls_and_counts_as_failed(ketch, site, pages):
    url = site.route("/s.xml", Reply(sitemap(*pages[:2]).body[:-25]))
    found = crawl(ketch, "--sitemap", "--depth=0", url)
    assert (found.paths, found.summary["errors"]) == (["/a"], 1) and "cut off" in found.err
