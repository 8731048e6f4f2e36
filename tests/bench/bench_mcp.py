"""The MCP server: its worst ping under load, its start, a cached scrape, and 10,000 mixed calls."""

import json
import os
import select
import subprocess
import time
from statistics import median

from bench_scrape import sample_page
from measure import family, family_mib, stage
from support.contracts import tool_reply
from support.mcp import Session
from support.providers import Providers, hits
from support.server import Server, page

CALLS, AT_ONCE = 10_000, 32


def timed_ms(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def start_up(ketch):
    session = None

    def start():
        nonlocal session
        session = Session(ketch)
        session.ask("initialize", protocolVersion="2025-11-25")

    elapsed = timed_ms(start)
    session.close()
    return elapsed


def mixed_call(base, n):
    url = f"{base}/page.html?{n % 500}"
    return [
        ("scrape", {"url": url}),
        ("scrape", {"url": url, "no_cache": True, "max_chars": 2000}),
        ("scrape", {"url": url, "outline": True, "tag": "read"}),
        ("scrape", {"url": f"{base}/gone"}),
        ("search", {"query": f"query {n}", "backend": "searxng"}),
        ("crawl", {"url": url, "max_pages": 1}),
        ("tag", {"operation": "show", "tag": "read"}),
    ][n % 7]


def run_mixed(session, base):
    sent = failed = 0
    for done in range(1, CALLS + 1):
        while sent < min(done - 1 + AT_ONCE, CALLS):
            name, arguments = mixed_call(base, sent)
            session.send("tools/call", name=name, arguments=arguments)
            sent += 1
        failed += session.read()["result"].get("isError", False)
        if done % 2000 == 0:
            pid = session.process.pid
            print(f"{done:6} calls: {family_mib(pid):4.0f} MiB in {len(family(pid))} processes, "
                  f"{len(os.listdir(f'/proc/{pid}/fd'))} descriptors in the front")
    assert failed == len(range(3, CALLS, 7)), failed


def clocks_ms(pid):
    """The time, and how long a process has run, which other programs cannot inflate."""
    with open(f"/proc/{pid}/schedstat") as stat:
        return time.perf_counter() * 1000, int(stat.read().split()[0]) / 1e6


def worst_ping_ms(ketch, name, arguments):
    """Pings until the call's reply begins. One that is on its way must be read before any other."""
    session = Session(ketch)
    session.ask("ping")
    number, worst = session.send("tools/call", name=name, arguments=arguments), (0, 0)
    while True:
        start = clocks_ms(session.process.pid)
        session.send("ping")
        select.select([session.process.stdout], [], [])
        end = clocks_ms(session.process.pid)
        worst = [max(worst[i], end[i] - start[i]) for i in range(2)]
        if (response := session.read())["id"] == number:
            break
        time.sleep(0.002)
    session.close()
    return worst, response["result"]


def heavy_calls(ketch, nginx):
    """Each with what its reply must hold, so that a quick refusal cannot pass for speed."""
    base, root = nginx.http, nginx.root

    def links(paths):
        return page(text="".join(f"<a href={path}>x</a> " for path in paths))

    (root / "links.html").write_text(links(f"/links.html?{n}" for n in range(100_000)))
    crawl = {"url": base + "/links.html", "max_pages": 4, "max_chars": 100}
    yield "pages of 100,000 links", "crawl", crawl, "max_pages"
    yield "the same with deny", "crawl", crawl | {"deny": ["7$"]}, "filtered"
    (root / "slow.html").write_text(links(f"/{'a' * 16}-{n}" for n in range(1000)))
    yield "a slow deny pattern", "crawl", {
        "url": base + "/slow.html", "deny": ["(a+)+$|-"], "max_chars": 100}, "filtered"
    snippet = ("Repository: a/b\nPath: c\nURL: https://github.com/a/b\n"
               "--- Snippet 1 (Line 1) ---\n" + f"{'a' * 16}-\n" * 200)
    stand_in = Server("127.0.0.1")
    Providers(ketch, stand_in).route("grepapp", "/", tool_reply(*[snippet] * 10))
    yield "a slow code regex", "code", {
        "query": "(a+)+$", "regexp": True, "backend": "grepapp"}, "github.com/a/b"
    stand_in.stop()
    (root / "map.xml").write_text("<urlset>%s</urlset>" % "".join(
        f"<url><loc>{base}/page.html?{n}</loc></url>" for n in range(100_000)))
    yield "a sitemap of 100,000", "crawl", {
        "url": base + "/map.xml", "sitemap": True, "max_pages": 4}, "max_pages"
    (root / "big.html").write_text(page(text="Some words &amp; more of them.</p><p>" * 560_000))
    big = {"url": base + "/big.html"}
    yield "a page of 20 MiB", "scrape", big, "Some"
    urls = [f"{base}/page.html?{n}" for n in range(1000)]
    yield "1,000 urls", "scrape", {"urls": urls, "concurrency": 16}, "markdown"
    subprocess.run([*ketch.command, "scrape", "--tag=big", "--concurrency=16"], env=ketch.env,
                   input="\n".join(f"{base}/small.html?{n}" for n in range(2000)), text=True,
                   stdout=subprocess.DEVNULL, check=True)
    yield "a tag of 2,000", "tag", {"operation": "show", "tag": "big", "limit": 2000}, "small.html"
    (root / "robots.txt").write_text("User-agent: *\nDisallow: /a\n" + "".join(
        f"Disallow: /*a*a*a*b{n}\n" for n in range(20_000)))
    yield "80,000 wildcards in robots.txt", "crawl", {
        "url": base + "/slow.html", "no_cache": True, "max_chars": 100}, "robots"


def pings():
    with stage() as (ketch, nginx):
        (nginx.root / "page.html").write_text(sample_page())
        (nginx.root / "small.html").write_text(page())
        ketch.configure(brave_api_key="a-key-that-pages-are-searched-for", datamark=True,
                        private_allow=["localhost"])
        for title, name, arguments, proof in heavy_calls(ketch, nginx):
            worst, result = worst_ping_ms(ketch, name, arguments)
            assert proof in json.dumps(result), json.dumps(result)[:500]
            print(f"worst ping beside {title}: {worst[0]:.0f} ms, {worst[1]:.0f} of CPU")


def main():
    pings()
    with stage() as (ketch, nginx):
        (nginx.root / "page.html").write_text(sample_page())
        (nginx.root / "search").write_text(json.dumps(hits("https://example.com/")))
        ketch.configure(searxng_url=nginx.http, private_allow=["localhost"])
        print(f"exec to initialize: {median(start_up(ketch) for _ in range(100)):.1f} ms")
        session = Session(ketch)

        def scrape():
            session.send("tools/call", name="scrape", arguments={"url": nginx.http + "/page.html"})
            assert b'"markdown"' in session.process.stdout.readline()

        print(f"a cached scrape: {median(timed_ms(scrape) for _ in range(500)):.2f} ms")
        print(f"all in {timed_ms(lambda: run_mixed(session, nginx.http)) / 1000:.0f} s")
        session.close()
