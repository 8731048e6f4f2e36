"""A frontier that lies on disk, and how hosts share a crawl's seats."""

import os
import random
import signal
from collections import Counter
from pathlib import Path

import pytest

from support.crawling import Crawled, build, crawl, linking, page_requests, text
from support.marks import needs_names
from support.program import children, wait_until
from support.server import Reply, redirect
from support.sharding import Sites

WIDE = {"/": [f"/{n}" for n in range(40)]} | {f"/{n}": [] for n in range(40)}


def crawls(ketch):
    return ketch.home / ".cache/ketch/crawls"


def status(ketch, crawl_id):
    return ketch.json("crawl", "status", crawl_id)


def frontier_worker(front):
    return next(pid for pid in children(front)
                if b"frontier=" in Path(f"/proc/{pid}/cmdline").read_bytes())


def tangle(site):
    """Pages that link at random, with redirects, duplicates, failures and links to skip."""
    pick = random.Random(7)
    for n in range(120):
        links = [pick.choice(["/p{}", "/p{}", "/p{}?utm_source=x", "/old{}", "/gone{}", "/{}.png",
                              "/p{}?sid=0123456789abcdef0"]).format(pick.randrange(120))
                 for _ in range(9)]
        site.route(f"/p{n}", linking(f"Page {n}", *links))
        site.route(f"/old{n}", redirect(f"/p{n}"))
    return site.url + "/p0"


@pytest.mark.parametrize("memory, concurrency", [("1", 1), ("16KiB", 8)])
def test_on_disk_it_reads_what_it_does_in_memory(ketch, site, memory, concurrency):
    args = "--no-cache", "--depth=all", f"--concurrency={concurrency}", tangle(site)
    expected = crawl(ketch, *args)
    assert not crawls(ketch).exists()
    ketch.configure(crawl_memory=memory)
    found = crawl(ketch, *args)
    assert sorted(found.each("title").values()) == sorted(expected.each("title").values())
    assert len(found.pages) > 100 and list(crawls(ketch).iterdir()) == []
    for key in ("urls", "errors", "skipped"):
        assert found.summary[key] == expected.summary[key] > 0
    if concurrency == 1:
        assert (found.pages[-1]["url"], found.warnings) == (
            expected.pages[-1]["url"], expected.warnings)


@pytest.fixture
def spilled(ketch, site):
    """A crawl in the foreground that waits for a page, with its frontier on disk."""
    ketch.configure(crawl_memory="1")
    url = build(site, WIDE)
    site.route("/5", site.held(linking("Held", "/", "/1")))
    process = ketch.start("crawl", "--json", "--concurrency=1", url)
    wait_until(lambda: "/5" in site.paths)
    yield process
    process.kill()


def test_the_frontiers_worker_is_replaced(ketch, site, spilled):
    os.kill(frontier_worker(spilled.pid), signal.SIGKILL)
    site.release()
    assert Crawled(ketch.finish(spilled)).paths == page_requests(site) == sorted(WIDE)


def test_a_frontier_that_is_damaged_ends_the_crawl(ketch, site, spilled):
    os.kill(frontier_worker(spilled.pid), signal.SIGKILL)
    for file in crawls(ketch).glob("*/*"):
        file.write_bytes(b"nonsense" * 1000)
    site.release()
    assert "frontier" in ketch.finish(spilled, code=1).err.splitlines()[-1]
    assert set(Counter(site.paths).values()) == {1}


def test_the_next_crawl_sweeps_up_after_one_that_was_killed(ketch, site, spilled):
    [left] = crawls(ketch).iterdir()
    os.utime(left, (0, 0))
    crawl(ketch, "--depth=0", site.url)
    assert left.exists()
    spilled.kill()
    ketch.finish(spilled, code=None)
    os.utime(left, (0, 0))
    crawl(ketch, "--depth=0", site.url)
    assert not left.exists()


def test_without_a_disk_it_stays_in_memory(ketch, site):
    ketch.configure(crawl_memory="1")
    (ketch.home / "file").touch()
    nowhere = dict.fromkeys(("KETCH_CACHE_DIR", "TMPDIR"), str(ketch.home / "file"))
    assert crawl(ketch, "--no-cache", build(site, WIDE), env=nowhere).paths == sorted(WIDE)


@pytest.mark.parametrize("memory", ["1", "32MiB"])
def test_a_journal_of_release_1_0_is_converted_and_resumed_twice(ketch, site, memory):
    ketch.configure(crawl_memory=memory)
    url, crawl_id = build(site, WIDE), "c_0123abcd"
    site.route("/39", site.held(linking("Held", "/1")))
    crawls(ketch).mkdir(parents=True)
    (crawls(ketch) / f"{crawl_id}.json").write_text('{"status": "stopped"}')
    (crawls(ketch) / f"{crawl_id}.journal").write_text(
        f"ketch crawl journal 1\n--background%3Dtrue --no-cache%3Dtrue -- {url}\n"
        f"found {url} seed 0 0\nseeded\nhome {site.url}\n"
        + "".join(f"found {url}{n} link 1 0\n" for n in range(41)) + f"done {url} new 00\n"
        + "".join(f"done {url}{n} new 1{n}\n" for n in range(20))
        + f"done {url}40 errors\ndone {url}20 ne")

    def failures():
        listed = ketch.json("crawl", "status", crawl_id, "--failures")["failures"]
        return [failure["url"] for failure in listed]

    assert failures() == [url + "40"]
    ketch("crawl", "resume", crawl_id)
    wait_until(lambda: status(ketch, crawl_id).get("pages") == 41)
    assert failures() == [url + "40"]
    os.kill(status(ketch, crawl_id)["pid"], signal.SIGKILL)
    ketch("crawl", "wait", crawl_id, code=1)
    site.release()
    ketch("crawl", "resume", crawl_id)
    end = ketch.json("crawl", "wait", crawl_id)
    assert (end["new"], end["errors"], end["urls"]) == (41, 1, 42)
    assert page_requests(site) == sorted(f"/{n}" for n in [*range(20, 41), 39, 40])


def test_a_damaged_frontier_is_reported_at_resume(ketch, site):
    crawl_id = ketch.json("crawl", "--background", build(site, {"/": ["/gone"]}))["crawl_id"]
    ketch("crawl", "wait", crawl_id)
    for file in crawls(ketch).glob("*.frontier/*"):
        file.write_bytes(b"nonsense" * 1000)
    assert "damaged" in ketch("crawl", "resume", crawl_id, code=1).error


def hangs(site):
    for path in WIDE["/"]:
        site.route(path, site.held())


def asks_for_a_delay(site):
    site.route("/robots.txt", text("User-agent: *\nCrawl-delay: 100"))


def asks_for_a_pause(site):
    for path in WIDE["/"]:
        site.route(path, Reply(status=429, headers={"Retry-After": "200"}))


@pytest.mark.parametrize("trouble", [hangs, asks_for_a_delay, asks_for_a_pause])
def test_a_slow_host_idles_no_other(ketch, serve, trouble):
    slow, fast = serve("127.0.0.2"), serve("127.0.0.3")
    seed = build(slow, WIDE)
    trouble(slow)
    # Deeper than any page of the slow host, and only once that has had its chance at the seats.
    chain = {f"/c{n}": [f"/c{n + 1}"] for n in range(6)} | {"/c6": ["/"]}
    build(fast, WIDE | chain)
    fast.route("/c0", lambda request: wait_until(lambda: slow.requests) and linking("C", "/c1"))
    process = ketch.start("crawl", "--quiet", "--depth=20", seed, fast.url + "/c0")
    try:
        wait_until(lambda: page_requests(fast) == sorted(WIDE | chain))
    finally:
        process.kill()
        ketch.finish(process, code=None)


def test_hosts_that_must_wait_hold_no_seat(ketch, serve):
    """With one seat, the pause after each of a host's pages is spent on the other host."""
    paced, fast = serve("127.0.0.2"), serve("127.0.0.3")
    paced.route("/robots.txt", text("User-agent: *\nCrawl-delay: 2"))
    process = ketch.start("crawl", "--quiet", "--concurrency=1", build(paced, WIDE),
                          build(fast, WIDE))
    try:
        wait_until(lambda: page_requests(fast) == sorted(WIDE))
    finally:
        process.kill()
        ketch.finish(process, code=None)
    assert len(paced.requests) < 20


@needs_names
def test_each_of_many_hosts_keeps_its_connection_and_its_robots_txt(ketch, serve):
    sites = Sites(serve("0.0.0.0"), [f"127.0.1.{n}" for n in range(1, 81)], 2)
    assert len(crawl(ketch, "--no-cache", "--concurrency=1", *sites.seeds).pages) == 160
    assert sites.server.paths.count("/robots.txt") == sites.server.connections == 80
