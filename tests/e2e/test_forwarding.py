"""Pages that only lead on to another: refreshes, frames, and redirects to http."""

import ssl

import pytest

from support.browsers import SHELL
from support.crawling import build, crawl
from support.server import FILLER, Reply, page, redirect


def refresh(content):
    return f'<title>Redirecting</title><meta http-equiv="Refresh" content="{content}">'


@pytest.mark.parametrize("reply", [
    refresh("0; url=/b"), refresh("5;URL='b'") + "<p>This page has moved.",
    Reply("<p>Moved", headers={"Refresh": "0; url=/b"}), Reply(headers={"Refresh": "0;/b"})])
@pytest.mark.parametrize("flags", [[], ["--select=p"]])
def test_a_refresh_is_a_hop(ketch, site, reply, flags):
    site.route("/b", page("B"))
    result = ketch.json("scrape", *flags, site.route("/a", reply))
    assert (result["markdown"], result["final_url"]) == (FILLER, site.url + "/b")


@pytest.mark.parametrize("delay, body, shown", [
    (1800, "<h1>Balance</h1><p>You have 42 credits.</p>", "42 credits"),
    (600, "<table><tr><th>Tea<th>Cake<tr><td>3<td>4</table>", "| 3 | 4 |"),
    (31, "<title>Gate 42</title><h1>Gate 42</h1>", "[Redirect after 31 s]"),
    (30, "<p>One moment", FILLER), (600, "", FILLER)])
def test_a_late_refresh_is_followed_only_from_an_empty_page(ketch, site, delay, body, shown):
    site.route("/b", page("B"))
    url = site.route("/a", f'<meta http-equiv=refresh content="{delay}; url=/b">{body}')
    assert shown in ketch.json("scrape", url)["markdown"]
    assert ("/b" in site.paths) == (shown == FILLER)


@pytest.mark.parametrize("beside, shown", [
    ("<h1>Contact</h1><p>Call 555-0100. Closed on Monday.</p>", "Call 555-0100"),
    ("<h1>Contact</h1><p>Picture frames, 9 to 5</p>", "Picture frames"),
    ("<h1>Map</h1>", FILLER), ("<p>Your browser must support frames.</p>", FILLER)])
def test_text_beside_an_iframe_stays(ketch, site, beside, shown):
    target = site.route("/map.html", page("Map"))
    markdown = ketch.json("scrape", site.route("/a", beside + "<iframe src=map.html></iframe>")
                          )["markdown"]
    assert shown in markdown and (target in markdown) == (shown != FILLER)


def test_a_signed_in_crawl_goes_on_from_a_page_marked_nofollow(ketch, site):
    site.route("/b", page("B"))
    site.route("/a", "<meta name=robots content=noindex,nofollow>" + page("A")
               + "<a href=/b>Syntax</a><a href=/c>Log out</a>")
    assert crawl(ketch, site.url + "/a", "--header", "X-Key: 1").paths == ["/a", "/b"]


def test_a_refresh_is_under_every_rule(ketch, site, serve):
    other = serve()
    ketch("scrape", site.route("/a", refresh(f"0; url={other.url}/b")), code=5)
    site.route("/d", refresh("0; url=/c"))
    assert "loop" in ketch("scrape", site.route("/c", refresh("0; url=/d")), code=4).error
    assert not other.requests


def test_a_cookie_set_with_a_refresh_goes_along(ketch, site):
    site.route("/a", Reply(refresh("0; url=/b"), headers={"Set-Cookie": "ok=1"}))
    site.route("/b", page())
    ketch("scrape", site.url + "/a")
    assert site.requests[1].headers["Cookie"] == "ok=1"


def test_a_crawl_counts_a_refresh_as_a_redirect(ketch, site):
    site.route("/old", refresh("0; url=/new"))
    found = crawl(ketch, build(site, {"/": ["/old", "/new"], "/new": []}))
    assert (found.paths, found.summary["skipped_by_reason"]) == (["/", "/new"], {"redirect": 1})


@pytest.fixture
def frameset(site):
    build(site, {"/toc": ["/b"], "/b": []})
    site.route("/main", f"<p>{FILLER}")
    return site.route("/a", "<title>Book</title><frameset cols=20%,*><frame src=/toc name=nav>"
                            "<frame src=/main name=main></frameset>")


def test_a_frameset_gives_its_main_frame_and_names_the_others(ketch, site, frameset):
    result = ketch.json("scrape", frameset)
    assert (result["title"], result["markdown"]) == ("Book", FILLER)
    assert site.url + "/toc" in result["warnings"][0]


def test_a_crawl_follows_every_frame(ketch, site, frameset):
    assert crawl(ketch, frameset).paths == ["/b", "/main", "/toc"]
    site.route("/c", page("C", FILLER * 9) + "<iframe src=/toc></iframe>")
    assert crawl(ketch, site.url + "/c").paths == ["/b", "/c", "/toc"]


def test_another_sites_frame_stays_a_link(ketch, site):
    url = site.route("/a", "<title>A</title><iframe src=http://other.invalid/b></iframe>")
    assert "http://other.invalid/b" in ketch("scrape", url).body


def test_a_resolver_that_negotiates_sends_us_to_the_page(ketch, site):
    def resolver(request):
        best = [kind.strip() for kind in request.headers["Accept"].split(",") if "q=" not in kind]
        return redirect("/paper") if best == ["text/markdown", "text/html"] else "A citation."
    site.route("/paper", page("Paper"))
    assert ketch.json("scrape", site.route("/10.1000/x", resolver))["title"] == "Paper"


@pytest.mark.parametrize("status, headers, code", [
    (201, {}, 0), (203, {}, 0),
    (206, {"Content-Range": f"bytes 0-{len(page()) - 1}/{len(page())}"}, 0),
    (206, {"Content-Range": f"bytes 0-{len(page()) - 1}/9999"}, 4)])
def test_any_success_status_with_the_whole_page_is_read(ketch, site, status, headers, code):
    result = ketch("scrape", site.route("/a", Reply(page(), status, headers=headers)), code=code)
    assert (FILLER in result.out) == (code == 0)


def test_a_page_without_text_says_so(ketch, site):
    assert ketch.json("scrape",
                      site.route("/a", "<title>A</title>"))["warnings"] == ["the page has no text"]


def test_a_plain_403_gets_one_try_in_the_browser(ketch, site):
    ketch.configure(browser=SHELL)
    site.route("/a", lambda request: page("In") if site.requests[1:] else Reply("No", 403))
    result = ketch.json("scrape", site.url + "/a")
    assert (result["title"], result["source"]) == ("In", "browser")
    error = ketch.json("scrape", site.route("/b", Reply("No", 403)), code=4)["error"]
    assert (error["diagnosis"]["kind"], error["diagnosis"]["attempts"]) == ("forbidden", 2)


@pytest.fixture
def secure(ketch, serve, nginx):
    """A scriptable server that speaks TLS, and its address under both schemes."""
    server, context = serve(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(nginx.certificate, nginx.certificate.with_name("key.pem"))
    accept = server.get_request
    server.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0))
    ketch.configure(ca_bundle=str(nginx.certificate))
    server.url, server.plain = f"https://localhost:{server.port}", f"http://localhost:{server.port}"
    return server


def test_a_redirect_to_http_is_tried_over_https(ketch, secure):
    target = secure.route("/b", page("B"))
    result = ketch.json("scrape", secure.route("/a", redirect(secure.plain + "/b")))
    assert (result["title"], result["final_url"]) == ("B", target)


@pytest.mark.parametrize("target", ["/a", "/missing"])
def test_it_is_refused_if_https_does_not_have_the_page(ketch, secure, target):
    error = ketch("scrape", secure.route("/a", redirect(secure.plain + target)), code=5).error
    assert "allow_downgrade" in error and len(secure.requests) == len({"/a", target})


def test_a_main_frame_that_fails_does_not_take_the_others_with_it(ketch, site, frameset):
    del site.routes["/main"]
    found = crawl(ketch, frameset)
    assert found.paths == ["/b", "/toc"] and f"main frame, {site.url}/main" in found.warnings[0]


def test_a_redirect_with_a_password_does_not_write_the_plain_urls_entry(ketch, site, serve):
    other = serve("127.0.0.2")
    url = other.route("/me",
                      lambda request: page("In" if request.headers["Authorization"] else "Out"))
    site.route("/", redirect(url.replace("//", "//mallory:pw@")))
    assert crawl(ketch, "--allow-private-hosts", site.url).pages[0]["title"] == "In"
    assert ketch.json("scrape", url)["title"] == "Out"
