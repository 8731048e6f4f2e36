"""The scrape command: its inputs, its shapes and its flags."""

import hashlib
import json
import random
import threading

import pytest

from support.server import FILLER, Reply, page, redirect


def test_one_page_as_text(ketch, site):
    url = site.route("/a", page("Hello"))
    result = ketch("scrape", url)
    assert result.out == f"---\nurl: {url}\ntitle: Hello\nwords: 17\n---\n{FILLER}\n"
    assert result.err == ""
    assert ketch("scrape", "--quiet", url).out == FILLER + "\n"


def test_one_page_as_json(ketch, site):
    url = site.route("/a", Reply(page("Hello"), headers={"ETag": 'W/"1"'}))
    result = ketch.json("scrape", url)
    assert result.pop("fetched_at").endswith("Z")
    assert list(result.items()) == [
        ("url", url), ("title", "Hello"), ("markdown", FILLER), ("etag", 'W/"1"'),
        ("content_hash", hashlib.sha256(FILLER.encode()).hexdigest()[:16]),
        ("source", "http"), ("cached", False), ("words", 17),
        ("handle", "127.0.0.1~" + hashlib.sha256(url.encode()).hexdigest()[:12])]


@pytest.mark.parametrize("form", ["arguments", "array", "file", "stdin"])
def test_each_form_of_list(ketch, site, form):
    urls = [site.route(f"/{name}", page(name)) for name in "aba"]
    (ketch.home / "urls.txt").write_text("\n".join(urls))
    args = {"arguments": urls, "array": [" " + json.dumps(urls)], "file": ["urls.txt"], "stdin": []}
    results = ketch.json("scrape", *args[form], stdin="\n".join(urls))["results"]
    assert [(r["url"], r["title"]) for r in results] == list(zip(urls, "aba"))


@pytest.mark.parametrize("layout", [
    "\ufeff{}\r\n{}\r\n", "{}\r{}", "\n\n# sources\n  {} \t\n\n\u00a0{}\u00a0\n \n",
    "{}\n\ufeff{}"])
def test_lists_as_people_save_them(ketch, site, layout):
    urls = site.route("/a", page("a")), site.route("/b", page("b"))
    results = ketch.json("scrape", stdin=layout.format(*urls))["results"]
    assert [(r["url"], r["title"]) for r in results] == list(zip(urls, "ab"))


def test_a_list_of_one_is_a_batch_unless_json_is_bare(ketch, site):
    urls = [site.route("/a", page("a")), site.url + "/gone"]
    assert len(ketch.json("scrape", json.dumps(urls[:1]))["results"]) == 1
    ketch.configure(json_style="bare")
    assert ketch.json("scrape", json.dumps(urls[:1]))["title"] == "a"
    assert [r["title"] for r in ketch.json("scrape", *urls)] == ["a"]
    assert ketch.json("scrape", urls[1], urls[1]) == []
    assert ketch("scrape", "--json", urls[1], code=4).out == ""


@pytest.mark.parametrize("args, stdin, words", [
    (["example.com/a"], None, "try https://example.com/a"),
    (["file:///etc/passwd"], None, "only http:// and https://"),
    (["data:text/html,x"], None, "invalid URL"),
    (["http://"], None, "host"),
    (["http://a b/"], None, "host"),
    (["http://localhost:99999/"], None, "port"),
    (["http://localhost/" + "x" * 9000], None, "8 KiB"),
    (["nonsense", "more nonsense"], None, "invalid URL"),
    (["[]"], None, "empty"),
    (["[1]"], None, "must be a string"),
    (['["http://localhost/'], None, "not valid JSON"),
    (["."], None, "Is a directory"),
    (["/dev/zero"], None, "64 MiB"),
    ([], None, "no URL"),
    ([], "# nothing\n", "holds no URLs"),
    ([], "http://localhost/".encode("utf-16-le"), "not UTF-8"),
])
def test_bad_input_exits_2(ketch, args, stdin, words):
    result = ketch("scrape", "--json", *args, stdin=stdin, code=2)
    assert words in result.error
    assert result.json == {"error": {"kind": "validation", "message": result.error}}


@pytest.mark.parametrize("flags", [
    ["--raw", "--trim"], ["--raw", "--select=p"], ["--offline", "--no-cache"],
    ["--offline", "--select=p"], ["--concurrency=0"], ["--select=p["], ["--timeout=5"],
    ["--max-chars=many"], ["--extract-mode=best"]])
def test_bad_flags_exit_2_before_any_request(ketch, site, flags):
    assert ketch("scrape", *flags, site.route("/a", page()), code=2).error
    assert site.requests == []


def test_a_failed_page_keeps_its_place_in_a_batch(ketch, site):
    urls = site.url + "/gone", site.route("/a", page("a")), "oops", site.route("/b", page("b"))
    result = ketch("scrape", "--json", *urls)
    message = f"scrape failed: HTTP 404 for {urls[0]}"
    entry = result.json["results"][0]
    assert entry.pop("diagnosis")["kind"] == "gone"
    assert entry == {
        "url": urls[0], "title": "", "markdown": "", "error": f"[upstream] {message}"}
    assert result.json["results"][2]["error"].startswith("[validation] invalid URL")
    assert result.err.splitlines()[0] == f"warn: {message}"

    singles = [ketch("scrape", url).out for url in urls[1::2]]
    assert ketch("scrape", *urls).out == "\n".join(singles)
    assert ketch("scrape", "--fail", *urls, code=4).out == "\n".join(singles)
    assert len(ketch.json("scrape", "--fail", *urls[1:], code=2)["results"]) == 3
    assert ketch("scrape", urls[0], code=4).error == message


def test_a_batch_runs_as_many_at_once_as_asked_and_keeps_its_order(ketch, site):
    together, active, peaks = threading.Barrier(3), [], []

    def reply(request):
        active.append(request.path)
        peaks.append(len(active))
        together.wait(30)
        active.remove(request.path)
        return page(request.path)

    urls = [site.route(f"/{i}", reply) for i in range(12)]
    results = ketch.json("scrape", "--concurrency", 3, *urls)["results"]
    assert [r["title"] for r in results] == [f"/{i}" for i in range(12)]
    assert max(peaks) == 3


def test_raw(ketch, site):
    html = page("Café")
    url = site.route("/a", Reply(html.encode("cp1252"), type="text/html; charset=latin1"))
    assert ketch("scrape", "--raw", url).out == html + "\n"
    assert "text/markdown" not in site.requests[0].headers["Accept"]
    result = ketch.json("scrape", "--raw", "--max-chars=9", url)
    assert list(result.items())[:4] == [
        ("url", url), ("title", "Café"), ("source", "http"),
        ("raw_html", "<!DOCTYPE\n\n[truncated]")]


def test_select_skips_the_cache_and_exits_3_without_a_match(ketch, site):
    url = site.route("/a", "<title>T</title><nav><p class=x>one</p></nav><p>two<p class=x>three")
    assert ketch.json("scrape", "--select", "p.x", url)["markdown"] == "one\n\nthree"
    assert ketch("scrape", "--select", "table", url, code=3).error
    assert len(site.requests) == 2 and not ketch.cache_path.exists()


def test_trim_then_max_chars_by_code_points(ketch, site):
    url = site.route("/a", page(text="<b>né</b> <a href=/x>日本語</a> max_idle_conns"))
    assert ketch.json("scrape", "--trim", url)["markdown"] == "né 日本語 max_idle_conns"
    cut = ketch.json("scrape", "--trim", "--max-chars", 5, url)
    assert (cut["markdown"], cut["words"]) == ("né 日本\n\n[truncated]", 3)
    assert "[truncated]" not in ketch("scrape", "--trim", "--max-chars", 21, url).out
    assert ketch.json("scrape", "--max-chars=-1", url)["markdown"].startswith("**né**")


def test_llms_txt_stands_for_the_root_only(ketch, site):
    site.route("/", page("Home"))
    site.route("/llms.txt", Reply("# Site\n\n> All about it\n", type="text/plain"))
    result = ketch.json("scrape", site.url + "/#top")
    assert (result["url"], result["title"], result["markdown"], result["source"]) == (
        site.url + "/#top", "llms.txt", "# Site\n\n> All about it", "llms_txt")
    assert ketch.json("scrape", "--offline", site.url)["title"] == "llms.txt"
    for flag in ("--no-llms-txt", "--raw", "--select=p"):
        assert ketch.json("scrape", flag, site.url)["title"] == "Home"
    for own_page in ("/?p=12", "/#/about"):
        assert ketch.json("scrape", site.url + own_page)["title"] == "Home"
    ketch("scrape", site.route("/a", page()))
    assert site.paths.count("/llms.txt") == 1


@pytest.mark.parametrize("reply, probes", [
    (Reply(status=404), 1), (Reply(page()), 1), (Reply(page(), type="text/plain"), 1),
    *((Reply(body, type="text/plain"), 1)
      for body in (" \n", "Not found", "# 404\n\nNo such page",
                   "# Rules\nUser-agent: *\nAllow: /")),
    (Reply(status=503), 2)])
def test_only_a_lasting_absence_of_llms_txt_is_cached(ketch, site, reply, probes):
    site.route("/", page("Home"))
    site.route("/llms.txt", reply)
    for _ in range(2):
        result = ketch("scrape", site.url)
        assert (result.frontmatter["title"], result.err) == ("Home", "")
    assert site.paths.count("/llms.txt") == probes


@pytest.mark.parametrize("match, replace, target", [
    ("old", "new", "/new/new?q=1"),
    (r"/(old)/(?P<rest>\w+)", "/${rest}x/$1/$$", "/oldx/old/$?q=1"),
    (r"/(old)/old", "/a$1x$9$", "/a$?q=1"),
    ("$", "&z", "/old/old?q=1&z"),
    (r"\d*$", "2", "/old/old?q=2"),
])
def test_the_first_matching_rewrite_applies(ketch, site, match, replace, target):
    site.otherwise = page()
    ketch.configure(url_rewrites=[{"match": "absent", "replace": ""},
                                  {"match": match, "replace": replace},
                                  {"match": "q=", "replace": "never="}])
    frontmatter = ketch("scrape", site.url + "/old/old?q=1").frontmatter
    assert (frontmatter["url"], frontmatter["fetched_url"]) == (
        site.url + "/old/old?q=1", site.url + target)
    assert site.requests[0].target == target


def test_a_rewrite_can_make_a_url_and_a_broken_one_exits_5(ketch, site):
    site.route("/wiki/home", page("Wiki"))
    ketch.configure(url_rewrites=[{"match": "^wiki:", "replace": site.url + "/wiki/"}])
    assert ketch.json("scrape", "wiki:home")["title"] == "Wiki"
    ketch.configure(url_rewrites=[{"match": "(", "replace": ""}])
    assert "url_rewrites: rule 1" in ketch("scrape", site.url, code=5).error
    ketch.configure(url_rewrites=[{"match": "(a+)+$", "replace": ""}])
    assert "match limit" in ketch("scrape", f"{site.url}/{'a' * 50}!", code=5).error


def test_links_resolve_against_where_a_redirect_ended(ketch, site):
    final = site.route("/docs/new/", page(text=f"{FILLER} <a href=next>Next</a>"))
    url = site.route("/old", redirect("docs/new/#top", 301))
    for cached in (False, True):
        result = ketch.json("scrape", url)
        assert (result["url"], result["final_url"], result["cached"]) == (url, final, cached)
        assert f"[Next]({final}next)" in result["markdown"] and "fetched_url" not in result


def test_user_agent(ketch, site):
    url = site.route("/a", page())
    ketch.configure(user_agent="from-file")
    ketch("scrape", url)
    ketch("scrape", url, env={"KETCH_USER_AGENT": "from-variable"})
    ketch("scrape", "--user-agent", "from-flag", url, env={"KETCH_USER_AGENT": "from-variable"})
    ketch("scrape", "--user-agent=", url)
    default = ketch("--version").out.strip().replace(" ", "/")
    assert [r.headers["User-Agent"] for r in site.requests] == [
        "from-file", "from-variable", "from-flag", default]
    assert "one line" in ketch("scrape", "--user-agent", "a\r\nX: y", url, code=5).error


def test_terminal_controls_from_outside_are_never_printed(ketch, site):
    nasty = "a\x1b[2J\x07\x9b\x7fb\rc"
    urls = (site.route("/html", page(nasty, nasty + "&#27;")), site.url + "/\x1b[2J",
            site.route("/text", Reply(nasty, type="text/plain")),
            site.route("/type", Reply("\0", type="image/\x1b[2J")))
    for flags in ([], ["--raw"], ["--json"]):
        result = ketch("scrape", *flags, *urls)
        assert not set(result.out + result.err) & set("\x1b\x07\x9b\x7f\r")
        assert "\\u001b" not in result.out


def test_frontmatter_reads_back_as_the_same_strings(ketch):
    rng = random.Random(2)
    pieces = [*"-?:,[]{}#&*!|>'\"%@`\\~=._+", " ", ": ", " #", "a", "0", "1", "e", "x", "é", "30"]
    names = {"null", "No", "1e3", "0x1F", "1_000", "12:30", "2026-01-02", ".inf", "<<", "---"}
    names |= {"".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(300)}
    names = sorted(names - {".", "..", "-"})
    for name in names:
        (ketch.home / name).write_text("<p>text")
    blocks = ketch("extract", "--", *names).out.split("text\n")[:-1]
    result = ketch("extract", stdin=page("C# in 10 minutes, 3.5 (a:b)"))
    assert "\ntitle: C# in 10 minutes, 3.5 (a:b)\n" in result.out
    assert len(blocks) == len(names)
    for name, block in zip(names, blocks):
        result.out = block.lstrip("\n")
        assert result.frontmatter == {"path": name, "title": "", "words": 1}


def test_a_missing_list_is_not_taken_for_a_host(ketch):
    assert "no such file" in ketch("scrape", "urls.txt", code=2).error
