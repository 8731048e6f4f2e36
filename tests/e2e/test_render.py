"""What a page yields once a real browser has run its scripts."""

import itertools
import time

import pytest

from support.browsers import ARTICLE, FULL, SHELL, app, from_npm, script, showing
from support.program import wait_until
from support.server import FILLER, Reply, page, redirect

REACT = """<div id="root"></div><script src="/react.js"></script><script src="/dom.js"></script>
<script>
function Post() {
    const [post, setPost] = React.useState();
    React.useEffect(() => {
        setTimeout(() => fetch("/post").then(r => r.json()).then(setPost), 400);
    }, []);
    const e = React.createElement;
    return post ? e("main", null, e("h1", null, post.title), e("p", null, post.text)) : "Loading";
}
ReactDOM.createRoot(document.getElementById("root")).render(React.createElement(Post));
</script>"""

VUE = """<div id="app"></div><script src="/vue.js"></script><script>
Vue.createApp({
    data: () => ({post: null}),
    template: `<main v-if="post"><h1>{{post.title}}</h1><p>{{post.text}}</p></main>
               <p v-else>Loading</p>`,
    async mounted() { this.post = await (await fetch("/post")).json(); },
}).mount("#app");
</script>"""

CHALLENGE = ("<title>Just a moment...</title>"
             "<script>document.cookie = 'passed=1'; %s</script>Checking")


@pytest.fixture(autouse=True)
def browser(ketch):
    ketch.configure(browser=SHELL)


def bodies(ketch, *args):
    return [entry.get("error") or entry["markdown"]
            for entry in ketch.json("scrape", *args)["results"]]


@pytest.mark.parametrize("program", [SHELL, FULL])
@pytest.mark.parametrize("user", ["ketch", "ordinary"])
def test_react_and_vue_yield_what_their_html_would(request, site, program, user):
    ketch = request.getfixturevalue(user)
    ketch.configure(browser=program)
    site.route("/react.js", from_npm("react/umd/react.production.min.js"))
    site.route("/dom.js", from_npm("react-dom/umd/react-dom.production.min.js"))
    site.route("/vue.js", from_npm("vue/dist/vue.global.prod.js"))
    site.route("/post", lambda request: time.sleep(0.5) or {"title": "Built", "text": FILLER})
    urls = site.route("/plain", ARTICLE), site.route("/react", REACT), site.route("/vue", VUE)
    result = ketch("--json", "scrape", *urls)
    assert [(p["title"], p["markdown"], p["source"]) for p in result.json["results"]] == [
        ("Built", FILLER, source) for source in ("http", "browser", "browser")]
    assert result.err == ""
    assert site.paths.count("/react") == 1 and "/favicon.ico" not in site.paths


def test_scripts_have_the_web_that_they_expect(ketch, site):
    site.route("/echo", lambda r: f"{r.method} {r.body.decode()} {r.headers['X-Token']}")
    site.route("/set", Reply(headers={"Set-Cookie": "seen=yes; HttpOnly"}))
    site.route("/cookie", lambda request: request.headers.get("Cookie", "none"))
    site.route("/moved", redirect("/word"))
    site.route("/word", "word")
    site.route("/agent", lambda request: request.headers["User-Agent"])
    site.route("/worker.js", script("fetch('/word').then(r => r.text()).then(postMessage)"))
    site.route("/shared.js", script(
        "onconnect = e => fetch('/word').then(r => r.text()).then(t => e.ports[0].postMessage(t))"))
    cases = {
        "show(await text('/echo', {method: 'POST', body: 'é', headers: {'X-Token': 't'}}))":
            "POST é t",
        "await text('/set'); show(await text('/cookie'))": "seen=yes",
        "await sleep(300); show(await text('/cookie'))": "none",
        "show(await text('/moved'))": "word",
        "show(await text('/agent') + ' ' + navigator.userAgent)": "mine/1 mine/1",
        "new Worker('/worker.js').onmessage = e => show(e.data)": "word",
        "new SharedWorker('/shared.js').port.onmessage = e => show(e.data)": "word",
        "show(await navigator.serviceWorker.register('/worker.js').catch(() => 'no'))": "no",
        "alert(1); show(confirm('?') + ' ' + prompt('?'))": "false null",
        "show('a\\ud800b')": "a\ufffdb",
    }
    urls = [site.route(f"/{n}", app(source)) for n, source in enumerate(cases)]
    assert bodies(ketch, "--user-agent", "mine/1", *urls) == list(cases.values())


def test_a_page_that_names_no_charset_reads_as_it_does_unrendered(ketch, site):
    urls = [site.route(f"/{charset}", Reply(f"<p>Crème brûlée{label}".encode(charset),
                                            type="text/html"))
            for charset, label in (("utf-8", ""), ("cp1252", "<meta charset=latin1>"))]
    assert bodies(ketch, "--force-browser", *urls) == ["Crème brûlée"] * 2


def test_open_shadow_roots_are_read_as_they_are_shown(ketch, site):
    url = site.route("/a", app("""
        show('<x-card><p>two</p><p slot=nowhere>lost</p></x-card><p class=quiet>four</p>');
        document.querySelector('x-card').attachShadow({mode: 'open'}).innerHTML =
            `<style>.quiet { display: none }</style><p>one</p><slot></slot><p>three</p>
             <p class=quiet>unseen</p>`;"""))
    assert ketch.json("scrape", "--extract-mode", "full", url)["markdown"].split() == [
        "one", "two", "three", "four"]


def test_a_plea_for_scripts_does_not_replace_a_short_page(ketch, site):
    plea = "<noscript>You need to enable JavaScript to run this app.</noscript>"
    assert ketch("scrape", site.route("/a", app("show('Sold out')", plea))).body == "Sold out\n"


def test_images_media_and_fonts_are_not_fetched(ketch, site):
    site.route("/a.css", Reply("@font-face { font-family: f; src: url(/font) } "
                               "* { font-family: f; background: url(/back) }", type="text/css"))
    url = site.route("/a", showing() + '<link rel=stylesheet href=/a.css><img src=/image>'
                                       '<video autoplay src=/film></video>')
    assert ketch.json("scrape", url)["markdown"] == FILLER
    assert site.paths == ["/a", "/a.css"]


def test_force_browser_goes_with_raw_and_select(ketch, site):
    url = site.route("/a", page(text=FILLER * 4) + "<script>document.body.append("
                     "Object.assign(document.createElement('aside'), {innerText: 6 * 7}))</script>")
    assert ketch.json("scrape", url)["source"] == "http"
    raw = ketch.json("scrape", "--force-browser", "--raw", url)
    assert "<aside>42</aside>" in raw["raw_html"] and raw["source"] == "browser"
    assert ketch("scrape", "--force-browser", "--select", "aside", url).body == "42\n"


def test_select_renders_a_shell_first(ketch, site):
    assert ketch("scrape", "--select", "h1", site.route("/a", showing())).body == "# Built\n"


def test_what_is_not_html_is_never_rendered(ketch, site):
    url = site.route("/a.txt", Reply("<b>text", type="text/plain"))
    assert ketch.json("scrape", "--force-browser", url)["source"] == "http"


def test_wait_for_outlasts_a_page_that_seems_done(ketch, site):
    url = site.route("/a", app(f"show('<p>{FILLER * 9}'); await sleep(1500); show('<p id=x>late')"))
    assert ketch("scrape", "--wait-for", "#x", url).body == "late\n"
    ketch("scrape", "--wait-for", "p[", url, code=2)
    ketch.configure(browser_timeout="2s")
    assert "--wait-for" in ketch("scrape", "--wait-for", "#never", url, code=3).error


def test_a_script_may_move_to_another_page(ketch, site):
    target = site.route("/dir/b", page(text=f'{FILLER} <a href="c">c</a>'))
    text = site.route("/c.txt", Reply("plain", type="text/plain"))
    urls = [site.route(f"/{n}", app(f"location = '{to}'"))
            for n, to in enumerate((target, text, "/missing"))]
    urls.append(site.route("/loop", app("location.reload()")))
    html, plain, missing, loop = ketch.json("scrape", *urls)["results"]
    assert html["final_url"] == target and f"({site.url}/dir/c)" in html["markdown"]
    assert (plain["final_url"], plain["markdown"]) == (text, "plain")
    assert missing["diagnosis"]["kind"] == "gone"
    assert "10 redirects" in loop["error"] and site.paths.count("/loop") == 11


def test_a_route_in_the_fragment_is_a_page_of_its_own(ketch, site):
    url = site.route("/a", app("show(location.hash.slice(2))"))
    assert [ketch("scrape", f"{url}#/{name}").body for name in ("x", "y")] == ["x\n", "y\n"]
    handles = [ketch.json("scrape", f"{url}#/{name}")["handle"] for name in ("x", "y")]
    assert [ketch("open", handle).body for handle in handles] == ["x\n", "y\n"]


def test_no_page_can_hang_a_batch(ketch, site):
    ketch.configure(browser_timeout="15s")
    site.route("/held", site.held())
    sources = ("for (;;);", "setInterval(() => { for (;;); }); await sleep(0)", "fetch('/held')",
               "for (;;) alert(1);")
    urls = [site.route(f"/{n}", app(f"show('text'); {source}")) for n, source in enumerate(sources)]
    *stuck, dialogs = ketch.json("scrape", *urls)["results"]
    for entry in stuck:
        assert entry["markdown"] == "text" and "not settled" in entry["warnings"][0]
    assert dialogs["warnings"]


def test_a_slow_script_still_gets_its_time(ketch, site):
    late = script("setTimeout(() => { document.body.innerText = 'late'; }, 600)")
    site.route("/slow.js", lambda request: time.sleep(5) or late)
    url = site.route("/a", app("show('Wait'); import('/slow.js')"))
    assert ketch("scrape", url).body == "late\n"


def test_time_in_which_a_page_could_not_run_is_not_held_against_it(ketch, site):
    url = site.route("/a", app("""show('Wait');
        for (const end = Date.now() + 5500; Date.now() < end;);
        await sleep(400); show('late')"""))
    assert ketch("scrape", url).body == "late\n"


def test_a_page_that_polls_for_ever_is_whole(ketch, site):
    site.route("/tick", "tick")
    url = site.route("/a", app("show('text'); setInterval(() => text('/tick?' + Date.now()), 40)"))
    result = ketch("scrape", url)
    assert (result.body, result.err) == ("text\n", "")


def test_limits_hold_for_what_a_page_fetches_and_builds(ketch, site):
    ketch.configure(max_bytes=10000)
    site.route("/big", "x" * 10001)
    urls = site.route("/a", app("show(await text('/big'))")), site.route(
        "/b", app("show('x'.repeat(10000))"))
    fetched, built = ketch.json("scrape", "--force-browser", *urls)["results"]
    assert fetched["markdown"] == "blocked" and "max_bytes" in fetched["warnings"][0]
    assert "max_bytes" in built["error"]


def test_a_rendered_page_is_cached_and_an_old_shell_is_not_served(ketch, site):
    url = site.route("/a", Reply(showing(), headers={"ETag": '"same"'}))
    ketch.configure(browser="")
    assert f"ketch config set browser {SHELL}" in ketch("scrape", url).err
    ketch.configure(browser=SHELL)
    for flags, cached in (([], False), ([], True), (["--force-browser"], True)):
        got = ketch.json("scrape", *flags, url)
        assert (got["markdown"], got["source"], got["cached"]) == (FILLER, "browser", cached)
        assert "etag" not in got
    assert [request.headers["If-None-Match"] for request in site.requests] == [None, None]


def test_a_page_whose_api_failed_is_rendered_again(ketch, site):
    answers = iter([Reply("sorry", 503), "fine"])
    site.route("/api", lambda request: next(answers))
    url = site.route("/a", app("show(await text('/api'))"))
    assert [ketch("scrape", url).body for _ in range(3)] == ["sorry\n", "fine\n", "fine\n"]


def test_a_challenge_gets_one_try_under_the_same_name(ketch, site):
    def gate(request):
        passed = "passed=1" in request.headers.get("Cookie", "")
        return page() if passed else Reply(CHALLENGE % "location.reload()", 403)

    urls = site.route("/open", gate), site.route("/shut", Reply(CHALLENGE % "", 403))
    opened, shut = ketch.json("scrape", *urls)["results"]
    assert (opened["markdown"], opened["source"]) == (FILLER, "browser")
    assert (shut["diagnosis"]["kind"], shut["diagnosis"]["attempts"]) == ("captcha_or_challenge", 2)
    assert site.paths.count("/shut") == 2
    assert len({request.headers["User-Agent"] for request in site.requests}) == 1


def test_only_the_flag_sends_a_plain_refusal_to_the_browser(ketch, site):
    answers = itertools.chain([Reply("no", 402)] * 2, [page()])
    url = site.route("/a", lambda request: next(answers))
    assert ketch.json("scrape", url, code=4)["error"]["diagnosis"]["attempts"] == 1
    assert ketch.json("scrape", "--force-browser", url)["markdown"] == FILLER


def test_a_wall_that_scripts_build_is_a_refusal(ketch, site):
    url = site.route("/a", showing("<h1>Members</h1><input type=password>"))
    assert ketch.json("scrape", url, code=5)["error"]["diagnosis"]["kind"] == "login_required"


def test_a_crawl_follows_rendered_links_and_learns_that_a_host_needs_rendering(ketch, site):
    links = "".join(f"<a href=/{n}>page {n}</a> " for n in range(9))
    for n in range(9):
        site.route(f"/{n}", showing(f"{ARTICLE}<a href=/last>last</a>"))
    site.route("/last", page(text=FILLER * 4))
    out = ketch("--json", "crawl", "--concurrency", 1, site.route("/", showing(links))).out
    assert out.count('"via":"browser"') == len(out.splitlines()) == 11


def test_a_move_that_was_overtaken_does_not_name_the_page(ketch, site):
    site.route("/asked", lambda request: wait_until(lambda: "/first" in site.paths) and "yes")
    site.route("/first", site.held(page()))
    site.route("/word", lambda request: site.release() or time.sleep(0.5) or "second")
    second = site.route("/second", app("show(await text('/word'))"))
    got = ketch.json("scrape", site.route("/a", app("""const asked = text('/asked');
        location = '/first'; await asked; location = '/second'""")))
    assert (got["final_url"], got["markdown"]) == (second, "second")
