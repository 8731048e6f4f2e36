"""Config `extractors`: each vendor's contract, the chain, and what no third party may learn."""

import json
from dataclasses import dataclass

import pytest

from support.contracts import BEARER, ERROR_PAGE, KEY, keys_in, tool_arguments, tool_reply
from support.marks import needs_names
from support.network import PUBLIC
from support.server import Reply, page, redirect

URL = "http://thin.test/a?b=1&c"
TEXT = "Remote *text*.\n\n" * 5000 + "End."
HIT = {"url": URL, "title": "Remote"}
X_KEY = {"X-API-Key": KEY}


@dataclass
class Contract:
    """`failure` is how the vendor says that the page failed, and `reason` what ketch quotes."""
    name: str
    path: str
    auth: dict
    fields: dict
    success: object
    failure: object
    reason: str
    tool: str = None


JINA = {"code": 200, "data": HIT | {"content": TEXT}}
PARALLEL = {"results": [HIT | {"full_content": TEXT}], "errors": []}
PARALLEL_FAILURE = {"results": [], "errors": [{"url": URL, "error_type": "fetch_error"}]}
CONTRACTS = [
    *(contract for auth in ({}, BEARER) for contract in (
        Contract("jina", "/", auth, {"url": URL}, JINA,
                 {"data": JINA["data"] | {"warning": "Target URL returned error 404"}},
                 "error 404"),
        Contract("tavily", "/extract", auth, {"urls": [URL], "format": "markdown"},
                 {"results": [HIT | {"raw_content": TEXT}], "failed_results": []},
                 {"results": [], "failed_results": [{"url": URL, "error": "No way"}]}, "No way"),
        Contract("firecrawl", "/v2/scrape", auth,
                 {"url": URL, "formats": ["markdown"], "onlyMainContent": True},
                 {"success": True, "data": {"markdown": TEXT, "metadata": HIT}},
                 {"success": True, "data": {"markdown": TEXT, "metadata": {"statusCode": 403}}},
                 "the site answered it with HTTP 403"))),
    Contract("exa", "/contents", X_KEY, {"urls": [URL], "text": True},
             {"results": [HIT | {"text": TEXT}], "statuses": [{"status": "success"}]},
             {"results": [], "statuses": [{"status": "error", "error": {"tag": "CRAWL_TIMEOUT"}}]},
             "CRAWL_TIMEOUT"),
    Contract("exa", "/mcp", {}, {"urls": [URL], "maxCharacters": 1000000},
             tool_reply(f"# Remote\nURL: {URL}\nPublished: 2026\nAuthor: Ann\n\n{TEXT}"),
             tool_reply("No content found for it"), "No content found", "web_fetch_exa"),
    Contract("parallel", "/v1/extract", X_KEY,
             {"urls": [URL], "advanced_settings": {"full_content": True}},
             PARALLEL, PARALLEL_FAILURE, "fetch_error"),
    Contract("parallel", "/mcp", {}, {"urls": [URL], "full_content": True},
             tool_reply(json.dumps(PARALLEL)), tool_reply(json.dumps(PARALLEL_FAILURE)),
             "fetch_error", "web_fetch"),
    *(Contract("keenable", path, auth, {"url": URL}, HIT | {"content": TEXT, "truncated": False},
               Reply({"code": "target_blocked", "message": "Blocked"}, 403),
               "it failed (HTTP 403: Blocked)")
      for path, auth in (("/v1/fetch", X_KEY), ("/v1/fetch/public", {}))),
    Contract("deepseek", "/v1/tools/fetch", BEARER, {"url": URL}, HIT | {"content": TEXT},
             Reply({"error": {"message": "Not this"}}, 403), "it failed (HTTP 403: Not this)"),
]


@pytest.fixture(params=CONTRACTS, ids=lambda contract: contract.name + "-key" * bool(contract.auth))
def contract(request, ketch, web):
    web.otherwise = page("Thin")
    ketch.configure(extractors=[request.param.name, "html"], extractor_min_chars=20)
    if request.param.auth:
        ketch.configure(**{f"{request.param.name}_api_key": KEY})
    return request.param


@pytest.fixture
def jina(ketch, providers):
    ketch.configure(extractors=["html", "jina"])
    providers.route("jina", "/", JINA)


def test_each_extractor_keeps_its_contract(ketch, providers, contract):
    providers.route(contract.name, contract.path, contract.success)
    result = ketch.json("scrape", URL)
    assert (result["source"], result["title"]) == (contract.name, "Remote")
    assert result["markdown"] == TEXT and "warnings" not in result
    (request,) = providers.server.requests
    assert keys_in(request) == contract.auth
    assert contract.fields == (tool_arguments(request, contract.tool) if contract.tool else
                               request.query if request.method == "GET" else request.json)


def test_each_failure_is_skipped_with_its_reason(ketch, providers, contract):
    for reply, reason in [(contract.failure, contract.reason), (Reply(ERROR_PAGE), "its reply is"),
                          (Reply({"message": "Slow"}, 429), "rate limited"),
                          (Reply({"other": 1}), "not laid out as expected")]:
        providers.route(contract.name, contract.path, reply)
        result = ketch.json("scrape", "--no-cache", URL)
        (warning,) = result["warnings"]
        assert warning.startswith(f"skipped the extractor {contract.name}: ") and reason in warning
        assert (result["source"], result["title"]) == ("http", "Thin")


def test_by_default_ours_alone_is_used(ketch, providers, web):
    web.otherwise = page("Thin", "Little")
    assert "warnings" not in ketch.json("scrape", URL) and providers.asked() == []
    assert "must list only html, jina" in ketch("config", "set", "extractors", "x", code=2).error


def test_the_first_with_enough_text_wins(ketch, providers, web, jina):
    ketch.configure(extractors=["html", "deepseek", "Tavily", "jina", "exa"])
    providers.route("tavily", "/extract", {"results": [{"raw_content": "é" * 199}]})
    providers.route("jina", "/", {"data": {"content": "é" * 200}})
    web.route("/full", page("Full", "é" * 200))
    assert ketch.json("scrape", "http://thin.test/full")["source"] == "http"
    assert providers.asked() == []

    web.otherwise = page("Thin")
    result = ketch.json("scrape", URL)
    assert (result["source"], result["title"]) == ("jina", "Thin")
    too_few = "it gave fewer than 200 characters (config extractor_min_chars)"
    assert result["warnings"] == [
        f"skipped the extractor html: {too_few}",
        "skipped the extractor deepseek: deepseek needs a key; run: ketch config set "
        "deepseek_api_key KEY", f"skipped the extractor tavily: {too_few}"]
    assert providers.asked() == ["tavily", "jina"]


def test_the_text_is_cached_under_its_chain(ketch, providers, web, jina):
    web.otherwise = page("Thin")
    assert ketch.json("scrape", "--raw", URL)["source"] == "http"
    first = ketch.json("scrape", URL)
    assert first["source"] == "jina"
    for args in [], ["--offline"]:
        assert ketch.json("scrape", URL, *args) == first | {"cached": True}
    assert providers.asked() == ["jina"]
    ketch("scrape", "--offline", "--deny-domains", "thin.test", URL, code=5)
    ketch("scrape", "--offline", URL, env={"KETCH_ALLOW_BACKENDS": "brave"}, code=5)
    assert ketch.json("scrape", URL, env={"KETCH_EXTRACTORS": "html"})["source"] == "http"


def test_a_servers_fault_is_left_to_the_next(ketch, providers, web, jina):
    web.otherwise = Reply(status=500)
    result = ketch.json("scrape", "--no-cache", URL)
    assert result["warnings"] == [f"skipped the extractor html: HTTP 500 for {URL}"]
    providers.route("jina", "/", Reply(status=502))
    assert ketch("scrape", URL, code=4).error == (
        f"scrape failed: HTTP 500 for {URL}; skipped the extractor jina: it failed (HTTP 502)")


@pytest.mark.parametrize("reply", [
    *(Reply(page(), status) for status in (401, 402, 403, 404, 406, 429, 451, 503)),
    Reply(page(), headers={"cf-mitigated": "challenge"}),
    Reply(page(), 500, headers={"cf-mitigated": "challenge"}), redirect("http://denied.test/"),
])
def test_what_was_refused_is_never_sent(ketch, providers, web, jina, reply):
    ketch.configure(extractors=["jina"], deny_domains=["denied.test"])
    web.otherwise = reply
    assert ketch("scrape", URL, code=None).code in (4, 5)
    assert providers.asked() == []


def test_what_is_private_or_forbidden_is_never_sent(ketch, providers, web, site, jina):
    def reason(*args, **options):
        result = ketch.json("scrape", *args, **options)
        assert result["source"] == "http"
        return result["warnings"][0]

    ketch.configure(extractors=["jina"])
    web.otherwise = site.otherwise = page()
    web.route("/hop", redirect("http://member.test/a"))
    web.route("/robots.txt", Reply("User-agent: *\nDisallow: /", type="text/plain"))
    jar = ketch.home / "cookies.txt"
    jar.touch(0o600)
    jar.write_text("member.test\tFALSE\t/\tFALSE\t0\tid\tx\n")
    for url in f"{site.url}/a", "http://wiki/a", "http://wiki.internal/a":
        assert "is a private host" in reason(url)
    for url in "http://member.test/a", "http://thin.test/hop", "http://me:pw@thin.test/a":
        assert "cookies or credentials" in reason("--cookie-file", jar, url)
    assert "allow_backends" in reason("--no-cache", URL, env={"KETCH_ALLOW_BACKENDS": "brave"})
    ketch("scrape", "--deny-domains", "thin.test", URL, code=5)
    ketch("scrape", URL, env={"KETCH_ROBOTS": "always"}, code=5)
    assert providers.asked() == []


@needs_names
def test_a_host_is_judged_by_its_address(ketch, providers, dns, serve, jina):
    public, private = serve(PUBLIC), serve()
    public.otherwise = private.otherwise = page()
    dns.answers["inside.test"] = ["127.0.0.1"]
    assert ketch.json("scrape", f"http://inside.test:{private.port}/a")["source"] == "http"
    assert providers.asked() == []
    assert ketch.json("scrape", f"http://outside.test:{public.port}/a")["source"] == "jina"


def test_other_formats_and_crawls_keep_our_text(ketch, providers, web, jina):
    web.otherwise = page()
    web.route("/data", {"a": 1})
    ketch("scrape", "http://thin.test/data")
    ketch("crawl", "--depth", "0", URL)
    assert providers.asked() == []


def test_invisible_characters_are_dropped(ketch, providers, web, jina):
    web.otherwise = page("Thin")
    providers.route("jina", "/", {"data": {"content": "Seen\U000e0041\r\n" + TEXT}})
    assert ketch.json("scrape", URL)["markdown"] == "Seen\n" + TEXT


def test_a_page_that_bypassed_the_chain_can_be_opened(ketch, web, jina):
    web.otherwise = page("Thin")
    handle = ketch.json("scrape", "--raw", URL)["handle"]
    assert ketch.json("open", handle)["title"] == "Thin"
