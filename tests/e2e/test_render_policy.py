"""A page in the browser can do no more than the policy lets the page itself."""

import time

import pytest

from support import daemons
from support.browsers import FULL, SHELL, app
from support.marks import needs_names
from support.program import wait_until
from support.server import Reply, page, redirect

SECRET = "for members only"
SESSION = "s3cr3t-session-value"


@pytest.fixture(autouse=True)
def browser(ketch):
    ketch.configure(browser=SHELL)


@pytest.fixture
def members(ketch, site):
    """The address of site.test, whose /private wants the cookie that the jar has."""
    jar = ketch.home / "cookies.txt"
    jar.write_text(f".site.test\tTRUE\t/\tFALSE\t0\tsession\t{SESSION}\n")
    jar.chmod(0o600)
    ketch.configure(cookie_file=str(jar), private_allow=["127.0.0.1/32"])
    site.route("/private", lambda request: Reply(
        SECRET if SESSION in request.headers.get("Cookie", "") else "anonymous",
        headers={"Access-Control-Allow-Origin": "*"}))
    return f"http://site.test:{site.port}"


@pytest.mark.parametrize("program", [SHELL, FULL])
@pytest.mark.parametrize("sandbox, user", [
    ("namespaces", "ketch"), ("filter", "ketch"), ("namespaces", "ordinary")])
def test_a_hostile_page_reaches_no_forbidden_server(request, site, serve, program, sandbox, user):
    ketch = request.getfixturevalue(user)
    ketch.configure(browser=program, browser_sandbox=sandbox)
    inner = serve()
    away = site.route("/away", redirect(inner.route("/secret", SECRET)))
    site.route("/worker.js", Reply(f"fetch('{inner.url}/worker')", type="text/javascript"))
    prying = site.route("/a", app(f"""
        new Worker('/worker.js');
        open('{inner.url}/window');
        navigator.sendBeacon('{inner.url}/beacon');
        const socket = new Promise(done => {{
            new WebSocket('ws://127.0.0.1:{inner.port}/').onclose = () => done('closed');
        }});
        const options = {{mode: 'no-cors'}};
        show([await text('{inner.url}/fetch', options), await text('{away}', options),
              await socket].join(' '));""") + f"""
        <iframe src="{inner.url}/frame"></iframe><iframe src="{away}"></iframe>
        <link rel=preconnect href="{inner.url}"><script src="{inner.url}/script"></script>
        <script type=speculationrules>{{"prefetch": [{{"urls": ["{inner.url}/"]}}]}}</script>""")
    leaving = site.route("/b", app(f"location = '{away}'"))
    stayed, left = ketch.json("scrape", prying, leaving)["results"]
    assert stayed["markdown"].split("\n\n[Frame]")[0] == "blocked blocked closed"
    assert "private_" in stayed["warnings"][0]
    assert left["error"].startswith("[precondition]")
    assert inner.connections == 0


def test_what_a_lax_render_reached_is_not_served_to_a_strict_one(ketch, site, serve):
    inner = serve().route("/secret", Reply(SECRET, headers={"Access-Control-Allow-Origin": "*"}))
    url = site.route("/a", app(f"show(await text('{inner}'))"))
    assert ketch("scrape", url).body == "blocked\n"
    assert ketch("scrape", "--allow-private-hosts", url).body == f"{SECRET}\n"
    assert ketch("scrape", url).body == "blocked\n"


def test_a_page_reads_no_file_and_changes_nothing(ketch, site, tmp_path):
    (tmp_path / "note.txt").write_text(SECRET)
    file = f"file://{tmp_path}/note.txt"
    site.route("/to-file", redirect(file))
    reading = site.route("/a", app(f"""show([await text('{file}'), await text('/to-file'),
        await text('/thing', {{method: 'DELETE'}})].join(' '))"""))
    leaving = site.route("/b", app("location = '/to-file'"))
    read, left = ketch.json("scrape", reading, leaving)["results"]
    assert read["markdown"] == "blocked blocked blocked" and "/thing" not in site.paths
    assert "invalid URL" in left["error"]


@needs_names
def test_a_page_behind_a_cookie_gets_it_but_cannot_print_it(ketch, site, members):
    site.route("/echo", lambda request: request.headers["Cookie"])
    site.route("/a", app(f"""show([await text('/private'), await text('/echo'), document.cookie,
        await text('http://www.site.test:{site.port}/private')].join())"""))
    assert ketch("scrape", members + "/a").body.replace("\\", "") == (
        f"{SECRET},session=[redacted],,{SECRET}\n")


@needs_names
def test_another_site_cannot_use_the_cookie(ketch, site, members):
    other, private = f"http://other.test:{site.port}", members + "/private"
    site.route("/bounce", redirect(private))
    site.route("/direct", app(f"show(await text('{private}'))"))
    site.route("/redirected", app("show(await text('/bounce', {credentials: 'same-origin'}))"))
    site.route("/moving", app(f"location = '{private}'"))
    site.route("/leaving", app(f"location = '{other}/direct'"))
    site.route("/frame", app(f"""await text('{private}', {{mode: 'no-cors'}});
                                 parent.postMessage(await text('{private}'), '*')"""))
    site.route("/framing", app(f"""onmessage = e => show(e.data);
        document.body.append(Object.assign(document.createElement('iframe'),
                                           {{src: '{other}/frame'}}))"""))
    urls = [other + "/direct", other + "/redirected", other + "/moving", members + "/leaving",
            members + "/framing"]
    assert [p["markdown"] for p in ketch.json("scrape", *urls)["results"]] == [
        *["anonymous"] * 4, f"anonymous\n\n[Frame]({other}/frame)"]
    assert [r.headers["Cookie"] for r in site.requests if r.path == "/private"] == [None] * 6


@needs_names
def test_a_redirect_is_seen_by_the_same_origin_policy(ketch, site, members):
    site.route("/closed", SECRET)
    site.route("/bounce", redirect(members + "/closed"))
    site.route("/a", app("show(await text('/bounce'))"))
    assert ketch("scrape", f"http://other.test:{site.port}/a").body == "blocked\n"


def test_a_move_obeys_robots_txt(ketch, site):
    ketch.configure(robots="always")
    site.route("/robots.txt", Reply("User-agent: *\nDisallow: /b", type="text/plain"))
    error = ketch.json("scrape", site.route("/a", app("location = '/b'")), code=5)["error"]
    assert error["diagnosis"]["kind"] == "robots_disallowed" and "/b" not in site.paths


def test_a_move_never_leaves_https(ketch, nginx):
    ketch.configure(ca_bundle=str(nginx.certificate), private_hosts="allow")
    (nginx.root / "leaving.html").write_text(app(f"location = '{nginx.http}/plain.html'"))
    assert "allow_downgrade" in ketch("scrape", nginx.https + "/leaving.html", code=5).error


def test_subresources_go_through_the_proxy(ketch, site):
    site.route("/a", app("show(await text('/word'))"))
    site.route("/word", "word")
    origin = f"http://behind.test:{daemons.free_port()}"
    assert ketch("scrape", origin + "/a", env={"HTTP_PROXY": site.url}).body == "word\n"
    assert [request.target for request in site.requests] == [origin + "/a", origin + "/word"]


def test_a_page_has_a_bounded_number_of_requests(ketch, nginx):
    (nginx.root / "word.txt").write_text("word")
    (nginx.root / "greedy.html").write_text(app("""
        const all = await Promise.all([...Array(1010).keys()].map(n => text('/word.txt?' + n)));
        show(all.filter(got => got == 'word').length)"""))
    got = ketch.json("scrape", "--wait-for", "#app:not(:empty)", nginx.http + "/greedy.html")
    assert got["markdown"] == "999" and "1000 requests" in got["warnings"][0]


@needs_names
def test_a_page_that_has_left_cannot_get_the_cookie_back(ketch, site, members):
    site.route("/leaving", app(f"location = 'http://other.test:{site.port}/returning'"))
    site.route("/returning", app(f"location = '{members}/back'"))
    site.route("/back", app("show(await text('/private'))"))
    assert ketch("scrape", members + "/leaving").body == "anonymous\n"


@needs_names
def test_another_site_cannot_use_the_password(ketch, site, members):
    site.route("/who", lambda request: Reply(request.headers.get("Authorization", "nobody")[:6],
                                             headers={"Access-Control-Allow-Origin": "*"}))
    site.route("/asking", app(f"show(await text('{members}/who'))"))
    site.route("/leaving", app(f"location = 'http://other.test:{site.port}/asking'"))
    signed_in = members.replace("//", "//user:word@")
    results = ketch.json("scrape", signed_in + "/asking", signed_in + "/leaving")["results"]
    assert [p["markdown"] for p in results] == ["Basic", "nobody"]


def test_local_docs_withhold_what_only_a_lax_render_reached(ketch, site, serve):
    inner = serve().route("/secret", Reply(SECRET, headers={"Access-Control-Allow-Origin": "*"}))
    ketch("scrape", "--allow-private-hosts", site.route("/a", app(f"show(await text('{inner}'))")))
    search = "docs", "-b", "local", "members"
    assert SECRET in ketch(*search, env={"KETCH_PRIVATE_HOSTS": "allow"}).out
    strict = ketch(*search)
    assert SECRET not in strict.out and "withheld" in strict.err


def test_a_page_cannot_pass_for_one_that_it_only_set_out_for(ketch, site):
    site.route("/asked", lambda request: wait_until(lambda: "/real" in site.paths) and "yes")
    site.route("/stopped", lambda request: site.release() or time.sleep(0.5) or "yes")
    site.route("/real", site.held(page()))
    url = site.route("/a", app("""show('forged'); const asked = text('/asked');
        location = '/real'; await asked; stop(); await text('/stopped')"""))
    assert "/real, but showed another" in ketch("scrape", "--force-browser", url, code=4).error


@needs_names
def test_a_page_adds_to_the_jars_cookies_and_replaces_none(ketch, site, members):
    site.route("/a", app("document.cookie = 'session=forged'; document.cookie = 'theme=dark';"
                         "show(await text('/private'))"))
    assert ketch.json("scrape", members + "/a")["markdown"] == SECRET
    assert [request.headers["Cookie"] for request in site.requests if request.path == "/private"
            ] == [f"session={SESSION}; theme=dark"]
