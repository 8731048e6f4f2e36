"""The one retry policy, in single scrapes, batches, crawls and MCP."""

import itertools
import json
import threading
import time
from collections import Counter

import pytest

from support.crawling import build, crawl, linking
from support.daemons import free_port
from support.server import Reply, page

PATHS = [f"/{n}" for n in range(60)]


def hang_up(request):
    raise ConnectionResetError


def cut_short(request):
    return Reply(iter([b"<p>Half"]), headers={"Content-Length": 999})


def failing(times, failure, then):
    """Each path fails that many times."""
    tries = Counter()

    def answer(request):
        tries[request.path] += 1
        reply = failure if tries[request.path] <= times else then
        return reply(request) if callable(reply) else reply
    return answer


class Outage:
    """From its nth request on, the site fails for that long, or until end()."""

    def __init__(self, site, failure, nth, seconds=float("inf")):
        self.failure, self.seconds, self.began = failure, seconds, None
        self.left = itertools.count(nth, -1)
        site.route("/robots.txt", Reply(status=404))
        site.otherwise = self

    def end(self):
        self.seconds = 0

    def __call__(self, request):
        if next(self.left) == 0:
            self.began = time.monotonic()
        if self.began and time.monotonic() - self.began < self.seconds:
            return self.failure(request) if callable(self.failure) else self.failure
        return linking(request.path, *PATHS)


@pytest.mark.parametrize("failure", [hang_up, cut_short, *(
    Reply(status=status, headers={"Retry-After": "0"}) for status in (408, 429, 502, 503, 504))])
def test_passing_trouble_is_retried_audited_and_counted(ketch, site, failure):
    site.otherwise = failing(2, failure, page("Whole"))
    ketch.configure(audit_log="~/log")
    assert ketch.json("scrape", site.url + "/a")["title"] == "Whole"
    events = map(json.loads, (ketch.home / "log").read_text().splitlines())
    attempts = [event.get("attempt", 1) for event in events if event["event"] == "request"]
    assert attempts == [1, 2, 3]
    assert "request_budget" in ketch("scrape", site.url + "/b", code=5,
                                     env={"KETCH_REQUEST_BUDGET": "2"}).error


@pytest.mark.parametrize("retries, status, tries",
                         [(0, 503, 1), (2, 503, 3), (2, 500, 1), (2, 404, 1)])
def test_config_bounds_the_tries(ketch, site, retries, status, tries):
    ketch.configure(retries=retries)
    assert f"HTTP {status}" in ketch("scrape", site.route("/a", Reply(status=status)), code=4).error
    assert len(site.requests) == tries


def test_pauses_grow_and_heed_retry_after(ketch, site):
    site.route("/a", failing(3, Reply(status=502), page()))
    site.route("/b", failing(1, Reply(status=503, headers={"Retry-After": "1"}), page()))
    for path, least in [("/a", [0.19, 0.39, 0.79]), ("/b", [0.99])]:
        site.requests.clear()
        ketch("scrape", site.url + path)
        gaps = [b.time - a.time for a, b in zip(site.requests, site.requests[1:])]
        assert len(gaps) == len(least) and all(gap >= floor for gap, floor in zip(gaps, least))


def test_one_page_is_not_waited_for_where_that_cannot_help(ketch, site):
    refused = ketch("scrape", "--verbose", f"http://127.0.0.1:{free_port()}/a", code=4)
    assert refused.err.count("page http://") == 1
    site.route("/a", Reply(status=429, headers={"Retry-After": "120"}))
    assert "a pause of 120s" in ketch("scrape", site.url + "/a", code=4).error
    assert len(site.requests) == 1


@pytest.mark.parametrize("refusal", [
    Reply(status=429, headers={"Retry-After": "1"}), Reply(status=429), Reply(status=503)])
def test_a_batch_waits_out_a_rate_limit(ketch, site, refusal):
    served, lock = [], threading.Lock()

    def limited(request):
        with lock:
            if sum(request.time - moment < 1 for moment in served) >= 20:
                return refusal
            served.append(request.time)
        return page(request.path)
    site.otherwise = limited
    results = ketch.json("scrape", "--fail", *(site.url + path for path in PATHS))["results"]
    assert [result["title"] for result in results] == PATHS


def test_mcp_and_search_retry_too(mcp, ketch, site, providers):
    site.otherwise = failing(1, Reply(status=502), lambda request: page(request.path, "Text."))
    results = mcp.call("scrape", urls=[site.url + "/a", site.url + "/b"])["results"]
    assert [result["title"] for result in results] == ["/a", "/b"]
    providers.route("tavily", "/search", {"results": [{"title": "C", "url": site.url + "/c"}]})
    found = ketch.json("search", "-b", "tavily", "--scrape", "q", env={"TAVILY_API_KEY": "k"})
    assert found["results"][0]["content"] == "Text."


@pytest.mark.parametrize("failure", [hang_up, Reply(status=502), Reply(status=503)])
def test_an_outage_that_outlasts_the_retries_costs_no_page(ketch, site, failure):
    ketch.configure(retries=1)
    Outage(site, failure, nth=20, seconds=1.5)
    found = crawl(ketch, site.url)
    assert (found.paths, found.warnings) == (sorted(["/", *PATHS]), [])


def test_a_host_that_keeps_failing_ends_the_crawl_resumably(ketch, site):
    ketch.configure(retries=1, outage_timeout="1s")
    outage = Outage(site, hang_up, nth=20)
    crawl_id = ketch.json("crawl", "--background", site.url)["crawl_id"]
    end = ketch.json("crawl", "wait", crawl_id, code=4)
    assert (end["status"], end["stopped"], end["errors"]) == ("failed", "error", 0)
    assert "kept failing for 1s" in end["error"] and end["pages_read"] + end["unvisited"] == 61
    outage.end()
    ketch("crawl", "resume", crawl_id)
    end = ketch.json("crawl", "wait", crawl_id)
    assert (end["pages_read"], end["urls"], "stopped" in end) == (61, 61, False)


def test_a_batch_gives_each_page_of_a_dead_host_one_try(ketch, site):
    ketch.configure(retries=1)
    site.otherwise = Reply(status=502)
    paths = [f"/{n}" for n in range(200)]
    results = ketch.json("scrape", *(site.url + path for path in paths))["results"]
    assert all("HTTP 502" in result["error"] for result in results)
    assert set(site.paths) == set(paths) and site.paths.count(paths[-1]) == 1


def test_bad_pages_hold_neither_their_host_nor_a_seat(ketch, site):
    ketch.configure(retries=3)
    bad = [f"/bad{n}" for n in range(6)]
    chain = {path: [following] for path, following in zip(PATHS[:9], PATHS[1:])} | {PATHS[9]: []}
    url = build(site, {"/": [*bad, PATHS[0]]} | chain)
    for path in bad:
        site.route(path, Reply(status=503, headers={"Retry-After": "0"}))
    found = crawl(ketch, "--concurrency=1", "--depth=20", url)
    assert (len(found.pages), found.summary["errors"]) == (11, 6)
    last_tries = [len(site.paths) - site.paths[::-1].index(path) for path in bad]
    assert site.paths.index(PATHS[2]) < min(last_tries)
