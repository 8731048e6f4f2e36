"""robots.txt by RFC 9309, and hosts that ask a crawl to slow down."""

import time

import pytest

from support.crawling import build, crawl, linking, page_requests, text
from support.server import Reply, redirect

ALL = "User-agent: *\n"


@pytest.mark.parametrize("rules, path, allowed", [
    (ALL + "Disallow: /a", "/about", False),
    (ALL + "Disallow: /A", "/about", True),
    (ALL + "Disallow:", "/a", True),
    ("Disallow: /a\n" + ALL, "/a", True),
    (ALL + "Disallow: /\nAllow: /$", "/", True),
    (ALL + "Disallow: /\nAllow: /$", "/x", False),
    (ALL + "Allow: /docs\nDisallow: /*.html", "/docs/a.html", False),
    (ALL + "Disallow: /a\nAllow: /a", "/a", True),
    (ALL + "Disallow: /*.pdf$", "/a.pdf?v=1", True),
    (ALL + "Disallow: /*?sort=", "/a?sort=up", False),
    (ALL + "Disallow: /café", "/caf%c3%a9/menu", False),
    (ALL + "Disallow: /%7Eme", "/~me", False),
    (ALL + "Disallow: /a/b", "/a%2Fb", True),
    (ALL + "Disallow: /a%2A", "/ab", True),
    (ALL + "Disallow: /" + "*a" * 200 + "b", "/" + "a" * 4000, True),
    (ALL + "Disallow: /\n\nUser-agent: Ketch/1.0\nDisallow: /x", "/a", True),
    ("User-agent: ketchup\nDisallow: /", "/a", True),
    ("User-agent: ketch\n\nSitemap: http://a.invalid/\nUser-agent: b\nDisallow: /", "/a", False),
    (ALL + "Disallow: /x\nUser-agent: b\nAllow: /\n" + ALL + "Disallow: /a", "/a", False),
    ("\ufeffUSER-AGENT : * # all\r\n\r\n disallow:/a \r", "/a", False),
    (ALL + "# filler\n" * 50_000 + "Disallow: /a\n", "/a", False),
    ("User-agent: GPTBot\nUser-agent: Claude-User\nDisallow: /", "/a", True),
], ids=lambda value: str(value)[-30:])
def test_rules(ketch, site, rules, path, allowed):
    site.route("/robots.txt", text(rules))
    site.otherwise = linking("Page")
    result = ketch("crawl", site.url + path, code=0 if allowed else 5)
    assert len(page_requests(site)) == allowed
    assert allowed or "robots.txt disallows" in result.err


def test_skipped_urls_are_counted_and_never_asked_for(ketch, site):
    site.route("/robots.txt", text(ALL + "Disallow: /no"))
    site.route("/old", redirect("/no/2"))
    found = crawl(ketch, build(site, {"/": ["/no/1", "/old", "/yes"], "/yes": []}))
    assert (found.paths, found.summary["skipped"], found.warnings) == (["/", "/yes"], 2, [])
    assert sorted(site.paths) == ["/", "/old", "/robots.txt", "/yes"]


@pytest.mark.parametrize("status, code", [(404, 0), (401, 0), (403, 0), (500, 5)])
def test_a_file_that_cannot_be_had(ketch, site, status, code):
    site.route("/robots.txt", text(ALL + "Disallow: /", status))
    ketch("crawl", build(site, {"/": []}), code=code)


def test_a_redirected_file_rules_the_first_site(ketch, site):
    site.route("/robots.txt", redirect(site.route("/rules", text(ALL + "Disallow: /"))))
    ketch("crawl", build(site, {"/": []}), code=5)


@pytest.mark.parametrize("mode, crawling, scraping", [
    ("off", 0, 0), ("crawl", 5, 0), ("always", 5, 5)])
def test_modes(ketch, site, mode, crawling, scraping):
    ketch.configure(robots=mode)
    site.route("/robots.txt", text(ALL + "Disallow: /"))
    url = build(site, {"/a": []})
    ketch("scrape", url, code=scraping)
    ketch("crawl", url, code=crawling)
    assert ("/robots.txt" in site.paths) == (mode != "off")


def note_arrivals(site, times, answer):
    site.otherwise = lambda request: times.append(time.monotonic()) or answer(request)


def gaps(times):
    return [later - earlier for earlier, later in zip(times, times[1:])]


def test_crawl_delay_parts_the_requests(ketch, site):
    site.route("/robots.txt", text(ALL + "Crawl-delay: 0.3"))
    times = []
    note_arrivals(site, times, lambda request: linking(request.path, "/a", "/b", "/c"))
    assert len(crawl(ketch, site.url).pages) == 4
    assert times[-1] - times[0] >= 0.9


def test_a_huge_crawl_delay_is_reported(ketch, site):
    site.route("/robots.txt", text(ALL + "Crawl-delay: 86400"))
    assert "Crawl-delay" in ketch("crawl", build(site, {"/": []}), code=5).err


@pytest.mark.parametrize("status", [429, 503])
def test_an_overloaded_host_is_waited_for_and_asked_again(ketch, site, status):
    site.route("/robots.txt", Reply(status=404))
    times = []
    note_arrivals(site, times, lambda request: linking(request.path, "/a") if len(times) > 1
                  else Reply(status=status, headers={"Retry-After": "1"}))
    assert crawl(ketch, site.url).paths == ["/", "/a"]
    assert gaps(times)[0] >= 0.99 and gaps(times)[1] >= 0.05


def test_retries_are_bounded(ketch, site):
    site.route("/busy", Reply(status=429, headers={"Retry-After": "0"}))
    site.route("/closed", Reply(status=429, headers={"Retry-After": "86400"}))
    assert crawl(ketch, site.url + "/busy").summary["errors"] == 1
    assert crawl(ketch, site.url + "/closed").summary["errors"] == 1
    assert page_requests(site) == ["/busy"] * 3 + ["/closed"]
