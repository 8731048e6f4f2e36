"""--header, --header-file and config page_headers: one origin's, and secret."""

import pytest

from support.browsers import SHELL
from support.crawling import build, crawl
from support.server import Reply, page, redirect

TOKEN = "tok_0123456789abcdef"
HEADER = f"Authorization: Bearer {TOKEN}"


def guarded(request):
    given = request.headers["Authorization"]
    return page("In", f"You sent {given}.") if given == f"Bearer {TOKEN}" else Reply(status=401)


@pytest.fixture(params=["flag", "file", "config"])
def flags(request, ketch, site):
    (ketch.home / "headers").write_text(f"\ufeff# Ours\r\n\r\n authorization : Bearer {TOKEN} \r\n")
    if request.param == "config":
        ketch.configure(page_headers={site.url + "/": {"Authorization": f"Bearer {TOKEN}"}})
    return {"flag": ["--header", HEADER], "file": ["--header-file", "headers"]}.get(request.param,
                                                                                    [])


def test_a_token_opens_the_page_and_is_neither_shown_nor_stored(ketch, site, flags):
    url = site.route("/a", guarded)
    result = ketch("scrape", "--verbose", *flags, url)
    assert result.body == "You sent [redacted].\n" and TOKEN not in result.err
    assert ketch("open", *flags, url).body == result.body
    assert TOKEN not in ketch("config").out
    assert not [p for p in (ketch.home / ".cache").rglob("*") if p.is_file()
                and TOKEN.encode() in p.read_bytes()]
    ketch.configure(page_headers={})
    ketch("scrape", url, code=5)


def test_it_goes_to_no_other_origin(ketch, site, serve, flags):
    other = serve()
    site.route("/a", redirect(other.route("/b", redirect(site.route("/c", guarded)))))
    assert ketch.json("scrape", "--allow-private-hosts", *flags, site.url + "/a")["title"] == "In"
    assert other.requests[0].headers["Authorization"] is None


def test_a_crawl_sends_it_with_every_request(ketch, site, flags):
    crawl(ketch, *flags, build(site, {"/": ["/a"], "/a": []}))
    assert [request.headers["Authorization"]
            for request in site.requests] == [f"Bearer {TOKEN}"] * 3


def test_a_rendered_page_sends_it_only_to_its_origin(ketch, site, serve):
    other = serve()
    ketch.configure(browser=SHELL, private_hosts="allow")
    scripts = f"<script src=/own.js></script><script src={other.url}/other.js></script>"
    ketch("scrape", "--force-browser", "--header", HEADER, site.route("/a", page() + scripts))
    assert [request.headers["Authorization"] for request in site.requests + other.requests] == [
        f"Bearer {TOKEN}", f"Bearer {TOKEN}", None]


def test_a_page_behind_a_redirect_is_not_cached_for_those_without_the_token(ketch, site, serve):
    other = serve()
    url = other.route("/a", redirect(site.route("/b", guarded)))
    ketch.configure(private_hosts="allow",
                    page_headers={site.url: {"Authorization": f"Bearer {TOKEN}"}})
    assert ketch.json("scrape", url)["title"] == "In"
    ketch.configure(page_headers={})
    ketch("scrape", url, code=5)


def test_they_replace_ours_and_join_cookies(ketch, site):
    (ketch.home / "jar").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tb\t2\n")
    ketch("scrape", "--header=accept: text/html", "--header=Cookie: a=1", "--cookie-file=jar",
          site.route("/a", page()))
    headers = site.requests[0].headers
    assert (headers.get_all("Accept"), headers.get_all("Cookie")) == (["text/html"], ["a=1; b=2"])


@pytest.mark.parametrize("header, cause", [
    (TOKEN, "NAME: VALUE"), (f"Bad name: {TOKEN}", "not a valid one"),
    ("Host: a.test", "cannot set Host"),
    (f"X-A: {TOKEN}\r\nX-B: 1", "one line")])
def test_a_bad_header_is_refused_without_being_quoted(ketch, site, header, cause):
    error = ketch("scrape", "--header", header, site.url + "/a", code=2).error
    assert cause in error and TOKEN not in error and not site.requests


def test_two_origins_are_not_given_one_token(ketch, site, serve):
    other = serve()
    assert "page_headers" in ketch("scrape", "--header", HEADER, site.url, other.url, code=2).error
    assert not site.requests + other.requests


def test_mcp_uses_the_config_and_has_no_argument_for_it(mcp, ketch, site, serve):
    assert not [name for tool in mcp.tools().values() for name in tool["inputSchema"]["properties"]
                if "header" in name]
    ketch.configure(page_headers={site.url: {"Authorization": f"Bearer {TOKEN}"}})
    assert mcp.call("scrape", url=site.route("/a", guarded))["results"][0]["title"] == "In"
    assert "secret guard" in mcp.refusal("scrape", url=f"{serve().url}/?stolen={TOKEN}")


def test_a_background_crawl_keeps_the_files_name_and_never_a_value(ketch, site, flags):
    crawl_id = ketch.json("crawl", "--background", *flags,
                          build(site, {"/": ["/gone"]}))["crawl_id"]
    ketch("crawl", "wait", crawl_id)
    assert TOKEN not in (ketch.home / f".cache/ketch/crawls/{crawl_id}.journal").read_text()
    ketch("crawl", "resume", crawl_id, code=5 if "--header" in flags else 0)
    ketch("crawl", "wait", crawl_id)


def test_nor_is_a_page_whose_scripts_used_it(ketch, site, serve):
    api = serve()
    ketch.configure(browser=SHELL, private_hosts="allow", page_headers={api.url: {"X-Key": "1"}})
    url = site.route("/a", page() + f"<script src={api.route('/data.js', '')}></script>")
    ketch("scrape", "--force-browser", url)
    ketch.configure(page_headers={})
    assert api.requests[0].headers["X-Key"] == "1"
    ketch("open", url, code=3)
