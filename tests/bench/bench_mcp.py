"""The MCP server: its start, a cached scrape, and 10,000 mixed calls, 32 at a time."""

import json
import os
import time
from statistics import median

from bench_scrape import sample_page
from measure import family, family_mib, stage
from support.mcp import Session
from support.providers import hits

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


def main():
    with stage() as (ketch, nginx):
        (nginx.root / "page.html").write_text(sample_page())
        (nginx.root / "search").write_text(json.dumps(hits("https://example.com/")))
        ketch.configure(searxng_url=nginx.http)
        print(f"exec to initialize: {median(start_up(ketch) for _ in range(100)):.1f} ms")
        session = Session(ketch)

        def scrape():
            session.send("tools/call", name="scrape", arguments={"url": nginx.http + "/page.html"})
            assert b'"markdown"' in session.process.stdout.readline()

        print(f"a cached scrape: {median(timed_ms(scrape) for _ in range(500)):.2f} ms")
        print(f"all in {timed_ms(lambda: run_mixed(session, nginx.http)) / 1000:.0f} s")
        session.close()
