"""The cookie jar: its file, its scope on every hop, and its secrecy."""

import random
from urllib.parse import quote

import pytest

from support.crawling import build, crawl, linking, page_requests
from support.server import Reply, page, redirect

SECRET = "s3cret_session/value+0123456789"


def write_jar(ketch, text):
    path = ketch.home / "cookies.txt"
    path.write_bytes(text.encode())
    path.chmod(0o600)
    ketch.configure(cookie_file="~/cookies.txt")
    return path


def row(name, domain="127.0.0.1", subdomains="FALSE", path="/", secure="FALSE", expiry=0, value=1):
    return f"{domain}\t{subdomains}\t{path}\t{secure}\t{expiry}\t{name}\t{value}\n"


def sent(server):
    return [request.headers["Cookie"] for request in server.requests]


def test_cookies_do_not_follow_a_redirect_out_of_their_scope(ketch, site, serve):
    other = serve("127.0.0.2")
    write_jar(ketch, row("root") + row("doc", path="/doc") + row("other", "127.0.0.2"))
    site.route("/doc/a", redirect("/docs"))
    site.route("/docs", redirect(other.route("/c", redirect(site.route("/doc", page())))))
    ketch("scrape", "--allow-private-hosts", site.url + "/doc/a")
    assert sent(site) == ["doc=1; root=1", "root=1", "doc=1; root=1"]
    assert sent(other) == ["other=1"]


@pytest.mark.parametrize("host, expected", [
    ("a.localhost", "exact=1; dotted=1; wide=1"), ("b.a.localhost", "wide=1"),
    ("ba.localhost", None), ("127.0.0.1", None)])
def test_domain_secure_and_expiry(ketch, site, host, expected):
    write_jar(ketch, "".join([
        row("exact", "a.localhost", expiry=1 << 40), row("dotted", ".a.localhost"),
        row("wide", "A.localhost", "TRUE"), row("secure", "a.localhost", secure="TRUE"),
        row("expired", "a.localhost", expiry=1), row("suffix", "0.1", "TRUE")]))
    site.route("/a", Reply(page(), headers={"Set-Cookie": "new=1"}))
    ketch("scrape", f"http://{host}:{site.port}/a")
    assert sent(site) == [expected]


@pytest.mark.parametrize("save", [
    lambda text: text, lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", " \n\n  "), lambda text: text.replace("\t", " \t"),
    lambda text: text.replace("FALSE", "false").rstrip("\n"),
    lambda text: text.replace("\t0\t", "\t\t"), lambda text: text.replace("\t0\t", "\t-1\t")])
def test_jars_as_people_save_them(ketch, site, save):
    rows = [row("a"), "# A comment\n", "#HttpOnly_" + row("b", value='"x y"'), row("c", value="")]
    write_jar(ketch, save("".join(rows)))
    assert ketch("scrape", site.route("/a", page())).err == ""
    assert sent(site) == ['a=1; b="x y"; c=']


def test_an_echoed_value_is_neither_printed_nor_cached(ketch, site):
    write_jar(ketch, row("session", value=SECRET) + row("language", value="en"))
    as_entities = "".join(f"&#{ord(c)};" for c in SECRET)
    echo = Reply(page(SECRET, f"seen {SECRET} and <code>{as_entities}</code>"),
                 headers={"ETag": SECRET})
    site.route("/b", echo)
    urls = site.route("/a", redirect(f"/b?{SECRET}")), site.route("/c", redirect(f"x:{SECRET}"))
    for flags in ([], ["--json"], ["--raw"]):
        result = ketch("scrape", *flags, *urls)
        assert "0123456789" not in result.out + result.err
        assert "seen " in result.out and "redacted" in result.out
    assert b"0123456789" not in ketch.cache_path.read_bytes()


def test_quotes_hide_no_value_and_the_sites_own_name_is_none(ketch, site):
    landing = quote(site.url + "/", safe="")
    write_jar(ketch, row("session", value=f'"{SECRET}"') + row("landing", value=landing))
    url = site.route("/a", page(SECRET, 'Go <a href="/b">on</a>.'))
    for cached in (False, True):
        result = ketch.json("scrape", url)
        assert (result["url"], result["title"], result["cached"]) == (url, "[redacted]", cached)
        assert result["markdown"] == f"Go [on]({site.url}/b)."


def test_pages_are_cached_for_one_jar(ketch, site):
    url = site.route("/a", lambda request: page(request.headers["Cookie"] or "Nobody"))
    for value in (1, 2, 1):
        write_jar(ketch, row("user", value=value))
        assert ketch.json("scrape", url)["title"] == f"user={value}"
    assert ketch.json("scrape", "--cookie-file=", url)["title"] == "Nobody"
    assert len(site.requests) == 3


def test_trouble_with_the_jar(ketch, site):
    url = site.route("/a", page())
    assert "No such file" in ketch("scrape", "--cookie-file", "absent", url, code=5).error
    write_jar(ketch, row("a", value="x" * (1 << 20)))
    assert "line 1 is longer" in ketch("scrape", url, code=5).error
    write_jar(ketch, row("a", value="x" * (1 << 18)))
    assert "128 KiB" in ketch("scrape", url, code=5).error
    assert site.requests == []
    write_jar(ketch, '[{"name": "a"}]')
    assert "Netscape format" in ketch("scrape", url).err
    write_jar(ketch, row("a")).chmod(0o644)
    assert ketch("scrape", url, url).err.count("chmod 600") == 1


def test_an_echo_is_found_however_it_is_escaped(ketch, site):
    rng = random.Random(1)
    spellings = ["%{0:02x}", "%{0:02X}", "&#{0};", "&#X{0:x};", "\\u{0:04x}", "{0:c}", "{0:c}"]
    values = [SECRET, SECRET + "-longer", *(f"shared-prefix-{n}x" for n in range(300))]
    write_jar(ketch, "".join(row(f"c{n}", value=v) for n, v in enumerate(values)))
    echoes = ["".join(rng.choice(spellings).format(ord(c)) for c in value) for value in values]
    echoes.append(SECRET.replace("/", "\\/"))
    innocent = "100% &amp %41 \\ shared-prefix-300x &#65"
    url = site.route("/", Reply("".join(f"{innocent}|{e}|" for e in echoes), type="text/plain"))
    raw = ketch("scrape", "--raw", "--no-llms-txt", url).out
    assert raw.rstrip() == f"{innocent}|[redacted]|" * len(echoes)


def test_a_long_invalid_url_is_not_cut_through_a_secret(ketch):
    write_jar(ketch, row("session", value=SECRET))
    error = ketch("scrape", f"http://localhost:0/{'a' * 160}{SECRET}", code=2).error
    assert error.startswith('invalid URL "http://localhost:0/...": the port')


def test_a_name_without_a_password_is_a_secret(ketch, site):
    token = "token-0123456789"
    site.route("/a", page(text=f"You are {token}."))
    for credentials in (token, token + ":"):
        result = ketch("scrape", site.url.replace("//", f"//{credentials}@") + "/a")
        assert token not in result.out and "//xxxxx@" in result.out and "redacted" in result.out


def test_a_crawl_does_not_follow_a_link_that_redaction_spoilt(ketch, site):
    write_jar(ketch, row("last", value="installation-guide"))
    found = crawl(ketch, build(site, {"/": ["/installation-guide", "/a"], "/a": []}))
    assert page_requests(site) == ["/", "/a"] and "left out 1 link" in found.warnings[0]


@pytest.mark.parametrize("text, warning", [
    (row("a") + "b 2\n", "left out 1 line(s), the first being line 2"),
    (row("a", expiry=1) + row("b", expiry=2), "all 2 cookie(s) in ~/cookies.txt have expired")])
def test_cookies_that_cannot_be_sent_cost_a_warning(ketch, site, text, warning):
    write_jar(ketch, text)
    assert warning in ketch("scrape", site.route("/a", page())).err


def setting(target, *cookies):
    """A redirect with a Set-Cookie line for each cookie."""
    names = ["Set-Cookie", "set-cookie", "SET-COOKIE"]
    return Reply(status=302, headers={"Location": target, **dict(zip(names, cookies))})


@pytest.mark.parametrize("cookies, target, expected", [
    (["a=1; Path=/", "b=2"], "www.a.localhost/gate/in", "b=2; a=1"),
    (["a=1; Path=/", "b=2"], "www.a.localhost/in", "a=1"),
    (["a=1; Path=/; Domain=.A.localhost", "b=2; Path=/"], "a.localhost/in", "a=1"),
    (["a=1; Path=/; Domain=localhost", "b=2; Path=/; Domain=b.localhost"], "b.localhost/in", None),
    (["a=1; Secure", "b", "c=3; Max-Age=0"], "www.a.localhost/gate/in", None),
    (["a=1", "a=2; expires=Thu, 01-Jan-1970 00:00:01 GMT"], "www.a.localhost/gate/in", None),
    (["a=1; Max-Age=9; Expires=Thu, 01 Jan 1970 00:00:01 GMT"], "www.a.localhost/gate/in", "a=1"),
])
def test_a_redirect_sets_cookies_by_rfc_6265(ketch, site, cookies, target, expected):
    site.route("/gate/a", setting("http://" + target.replace("/", f":{site.port}/", 1), *cookies))
    site.otherwise = page()
    ketch("scrape", "--allow-private-hosts", f"http://www.a.localhost:{site.port}/gate/a")
    assert sent(site) == [None, expected]


def gated(request):
    if request.headers["Cookie"] == "pass=" + SECRET:
        return linking(request.path, "/a", "/b")
    return setting(request.target, f"pass={SECRET}; Path=/")


def test_such_a_cookie_lasts_for_one_page_or_one_crawl_and_is_never_stored(ketch, site):
    site.route("/robots.txt", Reply(status=404))
    site.otherwise = gated
    ketch("scrape", "--fail", "--concurrency=1", site.url + "/x", site.url + "/y")
    assert site.paths == ["/x", "/x", "/y", "/y"]
    site.requests.clear()
    assert crawl(ketch, site.url).paths == ["/", "/a", "/b"]
    assert page_requests(site) == ["/", "/", "/a", "/b"]
    assert not [p for p in ketch.home.rglob("*") if p.is_file()
                and SECRET.encode() in p.read_bytes()]


def test_a_renewed_session_replaces_the_jars_and_is_as_secret(ketch, site):
    write_jar(ketch, row("sid", value="old") + row("other"))
    site.route("/a", setting("/b", f"sid={SECRET}; Path=/"))
    site.route("/b", lambda request: page(text="You are " + request.headers["Cookie"]))
    assert "You are other=1; sid=[redacted]" in ketch("scrape", site.url + "/a").out


@pytest.mark.parametrize("how", ["name", "password", "cookie", "header"])
def test_one_sites_secret_does_not_change_another_sites_page(ketch, site, serve, how):
    word, other = "authentication", serve("127.0.0.2")
    site.otherwise = other.otherwise = page(text=f"The {word} chapter.")
    own = site.url.replace("//", {"name": f"//{word}@", "password": f"//u:{word}@"}.get(how, "//"))
    if how == "cookie":
        write_jar(ketch, row("a", value=word))
    if how == "header":
        ketch.configure(page_headers={site.url: {"Authorization": "Bearer " + word}})
    first, second = ketch.json("scrape", "--concurrency=1", own + "/a", other.url + "/a")["results"]
    assert (first["markdown"], second["markdown"]) == (
        "The [redacted] chapter.", f"The {word} chapter.")
    assert word in ketch("open", other.url + "/a").out


def test_one_calls_password_does_not_change_the_next_calls_page(mcp, site):
    site.otherwise = page(text="The authentication chapter.")
    mcp.call("scrape", url=site.url.replace("//", "//u:authentication@") + "/a")
    assert "authentication" in mcp.call("scrape", url=site.url + "/b")["results"][0]["markdown"]


def test_a_seeds_cookie_does_not_change_the_site_that_it_leads_to(ketch, site, serve):
    other = serve("127.0.0.2")
    write_jar(ketch, row("sid"))
    site.route("/",
               setting(build(other, {"/": ["/a"], "/a": []}), "sid=The quick brown fox; Path=/"))
    crawl(ketch, "--allow-private-hosts", site.url)
    assert "[redacted]" not in ketch("scrape", "--no-llms-txt", other.url, other.url + "/a").out


def test_a_session_that_a_signed_in_crawl_is_given_stays_secret(ketch, site):
    site.route("/", setting("/in", f"session={SECRET}; Path=/; HttpOnly"))
    site.route("/a", lambda request: linking(request.headers["Cookie"], "/x?k=" + SECRET))
    build(site, {"/in": ["/a"]})
    found = crawl(ketch, "--header", "X-Key: 1", site.url)
    assert found.each("title")["/a"] == "session=[redacted]" and "/x" not in site.paths
    assert found.summary["skipped_by_reason"]["secret"] == 1
