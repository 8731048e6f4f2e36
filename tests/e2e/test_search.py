"""search as a whole: choosing providers, keys, the cache, and output."""

import json
import threading

import pytest

from support.program import BUILD
from support.providers import hits
from support.server import Reply, page, redirect

A, B, C = "https://a.test/", "https://b.test/", "https://c.test/"
KEYLESS = ["parallel", "exa", "keenable", "youcom", "firecrawl", "ddg"]
KEY = "key-0123456789abcdef"


def urls(found):
    return [hit["url"] for hit in found["results"]]


@pytest.fixture
def keenable(providers):
    return lambda reply: providers.route("keenable", "/v1/search/public", reply)


@pytest.fixture
def searxng(providers):
    return lambda reply: providers.route("searxng", "/search", reply)


def test_answers_without_any_key(ketch, providers, keenable):
    keenable(hits(A))
    result = ketch("search", "raft", "consensus")
    assert result.out == ("---\nquery: raft consensus\nbackend: keenable\nresult_count: 1\n---\n"
                          f"Title of {A}\n  {A}\n  Text\n\n")
    assert [line.split(":")[1] for line in result.err.splitlines()] == [" parallel", " exa"]
    assert providers.asked() == KEYLESS[:3]


def test_the_chain_names_every_failure(ketch, providers):
    error = ketch("search", "x", code=4).error
    assert error.startswith("search failed: all 6 backends failed (parallel: ")
    assert providers.asked() == KEYLESS
    assert all(f"{name}: " in error for name in KEYLESS)


def test_what_is_set_up_goes_first_by_rank(ketch, providers, searxng):
    searxng(Reply(status=500))
    ketch.configure(**{f"{name}_api_key": KEY for name in
                       ("deepseek", "perplexity", "serply", "brave", "firecrawl")})
    ketch("search", "x", code=4)
    assert providers.asked() == ["searxng", "brave", "serply", "perplexity", "deepseek",
                                 "firecrawl", "parallel", "exa", "keenable", "youcom", "ddg"]


def test_no_results_is_an_answer(ketch, providers, searxng):
    searxng(hits())
    assert ketch.json("search", "x") == {"query": "x", "backend": "searxng", "result_count": 0,
                                         "results": []}
    assert providers.asked() == ["searxng"]


@pytest.mark.parametrize("headers, rests", [({}, True), ({"Retry-After": "600"}, True),
                                            ({"Retry-After": "0"}, False)])
def test_a_rate_limited_provider_is_tried_last(ketch, providers, headers, rests):
    providers.route("parallel", "/mcp", Reply(status=429, headers=headers))
    ketch("search", "one", code=4)
    providers.asked()
    ketch("search", "two", code=4)
    assert providers.asked() == (KEYLESS[1:] + KEYLESS[:1] if rests else KEYLESS)


def test_an_answer_ends_a_rest(ketch, providers, searxng):
    searxng(Reply(status=429))
    ketch("search", "one", code=4)
    searxng(hits(A))
    ketch("search", "two")
    assert providers.asked()[-2:] == ["ddg", "searxng"]
    ketch("search", "three")
    assert providers.asked() == ["searxng"]


def test_fusion_merges_spellings_of_one_page(ketch, searxng, keenable):
    searxng(hits(A, "https://b.test/p?b=2&a=1", A))
    keenable(hits("http://www.B.test:80/p/?a=1&utm_source=x&b=2#top", C))
    found = ketch.json("search", "--multi=searxng,keenable,ddg", "x")
    assert found["backends"] == ["searxng", "keenable"] and list(found["errors"]) == ["ddg"]
    assert urls(found)[1:] == [A, C] and "utm_source" in urls(found)[0]
    assert [hit["rank"] for hit in found["results"]] == [1, 2, 3]
    assert [hit["backends"] for hit in found["results"]] == [
        ["keenable", "searxng"], ["searxng"], ["keenable"]]
    assert [hit["score"] for hit in found["results"]] == pytest.approx(
        [1 / 61 + 1 / 62, 1 / 61, 1 / 62], abs=1e-6)

    text = ketch("search", "--multi=searxng,keenable,ddg", "-l1", "x")
    assert text.frontmatter["backends"] == "searxng, keenable"
    assert text.frontmatter["failed"].startswith("ddg (")
    assert text.body.endswith("  found in: keenable, searxng\n\n")
    minimal = ketch("search", "--multi=searxng,keenable", "--minimal", "x").out
    assert minimal.splitlines()[0].split("\t")[3] == "keenable,searxng"


def test_multi_asks_all_at_once(ketch, providers, searxng, keenable):
    both = threading.Barrier(2, timeout=8)
    for route in searxng, keenable:
        route(lambda request: both.wait() < 2 and hits(A))
    assert ketch.json("search", "--multi", "x")["backends"] == ["searxng", "keenable"]
    assert providers.requests("keenable")[0].json["max_results"] == 10
    assert sorted(providers.asked()) == sorted(KEYLESS + ["searxng"])


def test_random_varies_and_goes_on_after_a_failure(ketch, searxng, keenable):
    searxng(hits(A))
    keenable(hits(B))
    served = {ketch.json("search", "--random=ddg,searxng,keenable", "--no-cache", "x")["backend"]
              for _ in range(30)}
    assert served == {"searxng", "keenable"}


@pytest.mark.parametrize("args, code, words", [
    (["-b", "brav"], 2, "brave"),
    (["-b", "Brave"], 2, "searxng"),
    (["-b", "brave"], 5, "ketch config set brave_api_key"),
    (["-b", "degoog"], 5, "ketch config set degoog_url"),
    (["--multi=ddg,brave"], 5, "brave_api_key"),
    (["--multi=all,ddg"], 2, "all"),
    (["--random=auto"], 2, "auto"),
    (["--multi", "--random"], 2, "one of them"),
    (["--multi", "-b", "ddg"], 2, "one of them"),
    (["--multi", "ddg,exa"], 2, "--multi=ddg,exa"),
    (["--limit=0"], 2, "limit"),
    (["--offset=-1"], 2, "offset"),
    (["--freshness=hour"], 2, "day"),
    (["--site=a.test/path"], 2, "host name"),
    (["--language=german"], 2, "pt-BR"),
    (["--country=DEU"], 2, "two letters"),
    (["--searxng-url=nowhere"], 2, "--searxng-url"),
    (["y" * 9000], 2, "8 KiB"),
    ([b"\xff"], 2, "UTF-8"),
], ids=lambda value: str(value)[:30])
def test_bad_requests_are_refused_before_any_is_sent(ketch, providers, args, code, words):
    assert words in ketch("search", *args, "x", code=code).error
    assert providers.asked() == []


@pytest.mark.parametrize("status, tries", [(401, 2), (429, 2), (500, 1)])
def test_one_retry_on_another_key(ketch, providers, status, tries):
    ketch.configure(tavily_api_key=KEY, tavily_api_keys=[KEY, " second-key ", "", "third-key"])
    providers.route("tavily", "/search", lambda request: Reply(
        {"error": f"bad {request.headers['Authorization']}"}, status))
    error = ketch("search", "-b", "tavily", "x", code=4).error
    sent = [request.headers["Authorization"] for request in providers.requests("tavily")]
    assert len(sent) == len(set(sent)) == tries
    assert set(sent) <= {f"Bearer {key}" for key in (KEY, "second-key", "third-key")}
    assert "bad Bearer [redacted]" in error and ("of 3" in error) == (tries == 2)


def test_a_conventional_variable_counts_only_for_a_named_provider(ketch, providers, searxng):
    env = {"TAVILY_API_KEY": KEY}
    providers.route("tavily", "/search", hits(A))
    ketch("search", "x", env=env, code=4)
    searxng(hits(B))
    ketch("search", "--multi", "x", env=env)
    assert "tavily" not in providers.asked()

    ketch("search", "-b", "tavily", "flag", env=env)
    ketch("search", "--multi=tavily", "list", env=env)
    ketch("search", "config", env=env | {"KETCH_BACKEND": "tavily"})
    ketch("search", "-b", "tavily", "own key", env=env | {"KETCH_TAVILY_API_KEY": "own"})
    assert [request.headers["Authorization"] for request in providers.requests("tavily")] == [
        f"Bearer {KEY}"] * 3 + ["Bearer own"]


def test_searches_are_cached(ketch, providers, searxng):
    searxng(hits(A))
    assert "not in the cache" in ketch("search", "--offline", "x", code=3).error
    first = ketch.json("search", "x")
    assert ketch.json("search", "x") == first | {"cached": True}
    stale = {"KETCH_SEARCH_CACHE_TTL": "0"}
    assert ketch.json("search", "--offline", "x", env=stale)["results"] == first["results"]
    assert providers.asked() == ["searxng"]

    ketch("search", "x", env=stale)
    for args in ["--no-cache"], ["y"], ["-l2"], ["--site=a.test"], ["--freshness=day"]:
        ketch("search", "x", *args)
    ketch("cache", "clear")
    ketch("search", "x")
    assert providers.asked() == ["searxng"] * 7


def test_a_failure_is_not_cached(ketch, searxng):
    searxng(Reply("<html>", 200))
    ketch("search", "-b", "searxng", "x", code=4)
    searxng(hits(A))
    assert urls(ketch.json("search", "-b", "searxng", "x")) == [A]


def test_site_filters_are_enforced_on_the_results(ketch, searxng):
    searxng(hits(A, "https://x.a.test/", "https://nota.test/", "https://no.a.test/", B, C))
    found = ketch.json("search", "--site", "https://A.test/", "--site=b.test",
                       "--exclude-site=no.a.test", "x")
    assert urls(found) == [A, "https://x.a.test/", B]


def test_a_filter_that_is_not_applied_warns_even_from_the_cache(ketch, keenable):
    keenable(hits(A))
    for _ in range(2):
        result = ketch("search", "--json", "-b", "keenable", "--safesearch=strict", "x")
        assert "--safesearch" in result.err and "--safesearch" in result.json["warnings"][0]


def test_headers_go_to_their_own_origin_and_keys_stay_behind(ketch, providers, site):
    gate = "gate-secret-0123456789"
    ketch.configure(tavily_api_key=KEY, private_hosts="allow",
                    http_headers={providers.server.url: {"X-Gate": gate, "Authorization": "no"}})
    providers.route("tavily", "/search", redirect(site.route("/moved", hits(A + gate)), 307))
    assert urls(ketch.json("search", "x")) == [A + "[redacted]"]
    home, away = providers.requests("tavily")[0].headers, site.requests[0].headers
    assert (home["X-Gate"], home.get_all("Authorization")) == (gate, [f"Bearer {KEY}"])
    assert "X-Gate" not in away and "Authorization" not in away
    assert gate.encode() not in b"".join(f.read_bytes() for f in ketch.cache_path.parent.iterdir())


def test_a_stranger_cannot_send_the_headers_where_it_likes(ketch, providers, site):
    ketch.configure(private_hosts="allow", http_headers={providers.server.url: {"X-Gate": "1"}})
    back = providers.server.route("/tavily/admin", hits(A))
    providers.route("searxng", "/search", redirect(site.route("/away", redirect(back))))
    ketch("search", "-b", "searxng", "x")
    assert [request.headers["X-Gate"] for request in providers.server.requests] == ["1", None]


def test_a_provider_cannot_send_ketch_to_a_private_host(ketch, searxng, serve):
    inner = serve("127.0.0.2")
    searxng(redirect(inner.route("/", hits(A))))
    assert "private" in ketch("search", "-b", "searxng", "x", code=5).error
    searxng(hits(inner.url + "/page"))
    assert "private" in ketch("search", "--scrape", "x").err
    assert inner.connections == 0


def test_an_instance_may_be_private_under_deny_but_a_flag_may_not(ketch, searxng, site):
    ketch.configure(private_hosts="deny")
    searxng(hits(A))
    site.route("/search", hits(B))
    assert urls(ketch.json("search", "x")) == [A]
    flag = "search", "-b", "searxng", "--searxng-url", site.url, "x"
    ketch(*flag, code=5)
    assert urls(ketch.json(*flag, env={"KETCH_PRIVATE_HOSTS": "named"})) == [B]


def test_scrape_fetches_hits_side_by_side_and_keeps_their_order(ketch, searxng, site):
    ketch.configure(private_hosts="allow")
    both = threading.Barrier(2, timeout=8)
    one, two = (site.route(f"/{name}", lambda request: both.wait() < 2 and page(
        request.path[1:], "Some **text** of this page, long enough to keep.")) for name in "ab")
    searxng(hits(one, site.url + "/gone", two))
    result = ketch("search", "--scrape", "--json", "--max-chars=4", "x")
    assert [hit.get("content") for hit in result.json["results"]] == [
        "Some\n\n[truncated]", None, "Some\n\n[truncated]"]
    assert result.err.startswith(f"warn: failed to scrape {site.url}/gone: ")
    assert ketch("search", "--scrape", "x").out == ketch("scrape", one, two).out
    assert [line.split("\t")[:2] for line in ketch(
        "search", "--scrape", "--minimal", "x").out.splitlines()] == [[one, "a"], [two, "b"]]


def test_scrape_top_fetches_only_the_first(ketch, searxng, site):
    ketch.configure(private_hosts="allow")
    searxng(hits(*(site.route(f"/{i}", page()) for i in range(3))))
    found = ketch.json("search", "--scrape-top=1", "x")
    assert ["content" in hit for hit in found["results"]] == [True, False, False]
    assert site.paths == ["/0"]


def test_no_cache_holds_for_the_robots_txt_of_a_hit(ketch, searxng, site):
    ketch.configure(private_hosts="allow", robots="always")
    site.route("/robots.txt", "User-agent: *\nAllow: /")
    searxng(hits(site.route("/a", page("A"))))
    ketch("search", "--scrape", "x")
    site.route("/robots.txt", "User-agent: *\nDisallow: /")
    assert "robots.txt disallows" in ketch("search", "--scrape", "--no-cache", "x", code=None).err
    assert site.paths == ["/robots.txt", "/a", "/robots.txt"]


def test_outside_text_stays_text(ketch, searxng):
    searxng({"results": [{"url": A, "title": "one\ttwo\n---\x1b[31m", "content": "a\r\nb"}]})
    assert ketch("search", "--minimal", "x").out == f"{A}\tone two ---[31m\ta b\n"
    query = 'a: "b"\n---\n日本'
    assert ketch("search", query).frontmatter["query"] == query


def test_bare_json_is_the_array(ketch, searxng):
    searxng(hits(A))
    ketch.configure(json_style="bare")
    assert [hit["url"] for hit in ketch.json("search", "x")] == [A]


def test_one_file_and_one_row_make_a_provider(ketch, providers):
    assert "acme" not in ketch("help", "search").out
    ketch.command = [str(BUILD / "tests/ketch-extended")]
    providers.route("acme", "/find", {"found": [{"href": A, "name": "Name", "blurb": "Blurb"}]})
    assert "acme" in ketch("help", "search").out
    assert "acme_api_keys" in ketch("help", "config", "set").out
    assert "acme_api_key" in ketch("search", "-b", "acme", "x", code=5).error
    ketch("search", "-b", "acme", "x", env={"ACME_API_KEY": KEY})

    env = {"KETCH_ACME_API_KEY": KEY}
    config = json.loads(ketch("config", env=env).out)
    assert config["acme_api_keys_count"] == 1 and "acme" in config["available_backends"]
    assert ketch.json("search", "y", env=env)["backend"] == "acme"
    assert providers.requests("acme")[-1].query == {"words": "y"}
    rows = ketch.json("doctor", env=env)
    assert [row["status"] for row in rows if row["backend"] == "acme"] == ["ok"]
