"""--archive: the Wayback Machine's copy of a page that is gone, and of no other."""

import pytest

from support.marks import needs_names
from support.server import Reply, page, redirect
from support.services import MEMENTO, STAMP, snapshot

URL = "http://gone.test/a/b?x=1"
OLD_PAGE = Reply(page("Old", 'It was <a href="c">here</a>, and it had more to say than this.'),
                 headers=MEMENTO)
NO_SNAPSHOT = {"url": URL, "archived_snapshots": {}}
PLAYBACK = f"/web/{STAMP}id_/http://gone.test/a/b"


@pytest.fixture
def archive(providers):
    def route(path, reply):
        providers.route("archive", path, reply)

    route("/wayback/available", snapshot())
    route(PLAYBACK, OLD_PAGE)
    return route


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_that_is_gone_is_read_from_its_capture(ketch, providers, web, archive, status):
    web.otherwise = Reply(status=status)
    result = ketch.json("scrape", "--archive", URL)
    capture = f"{providers.server.url}/archive{PLAYBACK}?x=1"
    assert (result["source"], result["title"], result["url"]) == ("archive", "Old", URL)
    assert (result["capture_url"], result["captured_at"]) == (capture, "2025-01-02T03:04:05Z")
    assert "[here](http://gone.test/a/c)" in result["markdown"]
    assert providers.requests("archive")[0].query == {"url": URL}

    text = ketch("scrape", "--archive", URL)
    assert text.frontmatter["capture_url"] == capture
    assert text.frontmatter["captured_at"] == "2025-01-02T03:04:05Z"
    assert "the page is gone" in text.err and len(providers.asked()) == 2


@needs_names
def test_so_is_one_whose_host_is_gone(ketch, archive, dns):
    dns.answers["gone.test"] = [None]
    assert "no such host" in ketch("scrape", URL, code=4).error
    assert ketch.json("scrape", "--archive", URL)["source"] == "archive"


def test_it_is_never_used_unasked(ketch, providers, web, archive):
    ketch("scrape", URL, code=4)
    assert providers.asked() == []
    ketch("scrape", "--archive", URL)
    ketch("scrape", URL, code=4)
    assert ketch.json("scrape", "--offline", URL)["source"] == "archive"
    assert ketch.json("docs", "-b", "local", "more")["results"][0]["url"] == URL
    ketch("scrape", "--offline", "--deny-domains", "gone.test", URL, code=5)


@pytest.mark.parametrize("reply", [
    *(Reply(status=status) for status in (401, 402, 403, 429, 451, 500)),
    Reply(status=404, headers={"cf-mitigated": "challenge"}), Reply(page("Alive")),
])
def test_it_gets_round_no_refusal(ketch, providers, web, archive, reply):
    web.otherwise = reply
    assert (ketch("scrape", "--archive", URL, code=None).code == 0) == (reply.status == 200)
    assert providers.asked() == []


def test_it_learns_of_no_private_or_forbidden_url(ketch, providers, web, site, archive):
    def error(*args, code=4, **options):
        return ketch("scrape", "--archive", *args, code=code, **options).error

    jar = ketch.home / "cookies.txt"
    jar.touch(0o600)
    jar.write_text("gone.test\tFALSE\t/\tFALSE\t0\tid\tx\n")
    for url in f"{site.url}/a", "http://wiki/a", "http://wiki.corp/a":
        assert "is a private host" in error(url)
    assert "cookies or credentials" in error("--cookie-file", jar, URL)
    assert "cookies or credentials" in error("http://me:pw@gone.test/a")
    assert "deny_domains" in error("--deny-domains", "gone.test", URL, code=5)
    assert "allow_backends" in error(URL, env={"KETCH_ALLOW_BACKENDS": "brave"})
    assert providers.asked() == []


@needs_names
def test_a_name_with_a_private_address_is_private(ketch, providers, site, archive):
    error = ketch("scrape", "--archive", f"http://site.test:{site.port}/a", code=4).error
    assert "site.test is a private host" in error and providers.asked() == []


@pytest.mark.parametrize("first", [NO_SNAPSHOT, snapshot("404", "20260101000000"),
                                   Reply(status=429), Reply(status=503), page("Offline")])
def test_the_index_gives_a_second_opinion(ketch, providers, web, archive, first):
    archive("/wayback/available", first)
    archive("/cdx/search/cdx", [["timestamp", "original"], [STAMP, URL]])
    assert ketch.json("scrape", "--archive", URL)["title"] == "Old"
    assert providers.requests("archive")[1].query == {
        "url": URL, "output": "json", "fl": "timestamp,original", "filter": "statuscode:200",
        "limit": "-1", "fastLatest": "true"}


@pytest.mark.parametrize("path, reply, reason", [
    ("/wayback/available", NO_SNAPSHOT, "it has no capture"),
    ("/wayback/available", snapshot(timestamp="../../x"), "it has no capture"),
    ("/wayback/available", Reply("slow down", 429), "rate limited"),
    ("/wayback/available", page(), "where JSON was expected"),
    (PLAYBACK, Reply(page("Sorry")), "not the capture"),
    (PLAYBACK, Reply(status=404, headers=MEMENTO), "HTTP 404"),
    (PLAYBACK, Reply(page(), headers=MEMENTO | {"cf-mitigated": "challenge"}), "bot check"),
    (PLAYBACK, Reply(status=403, headers={
        "X-Archive-Wayback-Runtime-Error": "RobotAccessControlException: no"}), "excluded"),
])
def test_without_a_good_capture_the_page_is_still_gone(ketch, web, archive, path, reply, reason):
    archive("/cdx/search/cdx", [])
    archive(path, reply)
    error = ketch.json("scrape", "--archive", URL, code=4)["error"]
    assert error["message"].startswith(f"scrape failed: HTTP 404 for {URL}; the archive")
    assert reason in error["message"] and error["diagnosis"]["kind"] == "gone"


def test_a_replayed_redirect_is_judged_and_dated(ketch, web, archive):
    moved = "/web/20240101000000id_/http://moved.test/new/"
    archive(PLAYBACK, redirect(f"/archive{moved}"))
    archive(moved, Reply(OLD_PAGE.body,
                         headers={"Memento-Datetime": "Mon, 01 Jan 2024 00:00:00 GMT"}))
    denied = ["scrape", "--archive", "--deny-domains", "moved.test", URL]
    assert "deny_domains" in ketch(*denied, code=4).error
    result = ketch.json("scrape", "--archive", URL)
    assert (result["final_url"], result["captured_at"]) == ("http://moved.test/new/",
                                                            "2024-01-01T00:00:00Z")
    assert "(http://moved.test/new/c)" in result["markdown"]
    ketch(*denied, "--offline", code=5)


def test_raw_and_select_work_on_a_capture(ketch, web, archive):
    ketch("scrape", "--archive", URL)
    assert ketch.json("scrape", "--archive", "--raw", URL)["raw_html"] == OLD_PAGE.body
    assert ketch.json("scrape", "--archive", "--select", "a", URL)["markdown"] == (
        "[here](http://gone.test/a/c)")


def test_drop_works_on_a_capture(ketch, web, archive):
    assert "here" in ketch.json("scrape", "--archive", URL)["markdown"]
    markdown = ketch.json("scrape", "--archive", "--drop", "a", URL)["markdown"]
    assert "here" not in markdown and "more to say than this" in markdown
