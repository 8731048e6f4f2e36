"""What doctor asks each provider, and what it makes of the answer."""

from dataclasses import dataclass

import pytest

from support.contracts import BEARER, ERROR_PAGE, KEY, SEARCH, events, keys_in
from support.server import Reply

TOOLS = events(("message", {"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "search"}]}}))
LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
FEED = ("<feed><opensearch:totalResults>1</opensearch:totalResults>"
        "<entry><id>http://arxiv.org/abs/1605.08386v1</id></entry></feed>")


@dataclass
class Probe:
    """A probe with a body is a POST. The target includes the query string."""
    target: str
    healthy: Reply
    keys: dict = None
    body: dict = None


FREE = {
    "exa": Probe("/mcp", TOOLS, body=LIST_TOOLS),
    "exa keyed": Probe("/mcp", TOOLS, {"X-API-Key": KEY}, LIST_TOOLS),
    "parallel": Probe("/mcp", TOOLS, body=LIST_TOOLS),
    "parallel keyed": Probe("/mcp", TOOLS, BEARER, LIST_TOOLS),
    "youcom": Probe("/mcp?profile=free", TOOLS, body=LIST_TOOLS),
    "youcom keyed": Probe("/v1/billing/account_balance", Reply({"data": {}}), {"X-API-Key": KEY}),
    "firecrawl": Probe("/v2/search", Reply({"success": False, "error": "No query"}, 400), body={}),
    "firecrawl keyed": Probe("/v2/team/credit-usage", Reply({"success": True, "data": {}}), BEARER),
    "tavily keyed": Probe("/usage", Reply({"key": {"usage": 1}}), BEARER),
    "deepseek keyed": Probe("/user/balance", Reply({"is_available": True}), BEARER),
    "grepapp": Probe("/", TOOLS, body=LIST_TOOLS),
    "sourcegraph": Probe("/", Reply("<html>Home</html>")),
    "github keyed": Probe("/rate_limit", Reply({"resources": {}}), BEARER),
    "arxiv": Probe("/api/query?id_list=1605.08386&max_results=1", Reply(FEED)),
}
BY_SEARCH = ["brave", "ddg", "searxng", "keenable", "tinyfish", "serpbase", "degoog", "serply",
             "perplexity"]


@pytest.fixture
def doctor(ketch, providers):
    """Gives a provider's first row."""
    def run(name, target, reply, keyed=False):
        providers.route(name, target.split("?")[0], reply)
        providers.asked()
        variable = "KETCH_GITHUB_TOKEN" if name == "github" else f"KETCH_{name.upper()}_API_KEY"
        result = ketch("doctor", "--json", code=None,
                       env={variable: KEY if keyed else None, "PATH": "/nowhere"})
        assert KEY not in result.out + result.err
        run.rows = [row for row in result.json if row["backend"] == name]
        return run.rows[0]
    return run


@pytest.mark.parametrize("case", FREE)
def test_a_probe_that_spends_nothing(doctor, providers, case):
    name, probe = case.split()[0], FREE[case]
    assert doctor(name, probe.target, probe.healthy, probe.keys)["status"] == "ok"
    assert len(providers.requests(name)) == len(doctor.rows)
    for request in providers.requests(name):
        assert (request.target, keys_in(request)) == (f"/{name}{probe.target}", probe.keys or {})
        assert (request.json if request.method == "POST" else None) == probe.body
    for reply, status in [(Reply(ERROR_PAGE, 503), "unreachable"), (Reply("", 429), "ok")]:
        assert doctor(name, probe.target, reply, probe.keys)["status"] == status


@pytest.mark.parametrize("case", [case for case in FREE if FREE[case].keys])
def test_a_free_probe_finds_a_bad_key(doctor, case):
    row = doctor(case.split()[0], FREE[case].target, Reply({"message": KEY}, 401), keyed=True)
    assert row["status"] == "misconfigured" and "rejected the key" in row["detail"]


@pytest.mark.parametrize("case", [case for case in FREE if case != "sourcegraph"])
def test_some_other_page_is_no_sign_of_health(doctor, case):
    row = doctor(case.split()[0], FREE[case].target, Reply(ERROR_PAGE), FREE[case].keys)
    assert row["status"] == "misconfigured"


@pytest.mark.parametrize("name", BY_SEARCH)
def test_a_probe_by_the_smallest_search(doctor, providers, name):
    contract = SEARCH[name]

    def status(reply):
        return doctor(name, contract.path, reply, keyed=contract.auth)["status"]

    assert status(contract.answer("https://example.com/")) == "ok"
    [request] = providers.requests(name)
    sent = contract.sent(request)
    assert keys_in(request) == contract.auth and "ketch" in sent.values()
    assert all(int(sent.get(member, 1)) == 1 for member in ("count", "num", "max_results"))
    self_hosted = name in ("searxng", "degoog")
    assert status(contract.rate_limit("Wait")) == ("misconfigured" if self_hosted else "ok")
    if contract.bad_key:
        assert status(contract.bad_key(KEY)) == "misconfigured"


def test_nothing_is_sent_where_a_key_is_missing_or_the_quota_is_tiny(ketch, providers):
    rows = ketch.json("doctor", code=None, env={"PATH": "/nowhere"})
    status = {row["backend"]: row["status"] for row in rows if row["surface"] != "github"}
    keyed = ["brave", "tavily", "tinyfish", "serpbase", "serply", "perplexity", "deepseek"]
    assert {status[name] for name in [*keyed, "github"]} == {"no_key"}
    assert status["context7"] == "skipped"
    assert [(row["status"], row["detail"]) for row in rows if row["backend"] == "degoog"] \
        == [("misconfigured", "degoog_url is not set")]
    assert not {*keyed, "context7"} & set(providers.asked())


@pytest.mark.parametrize("reply, status", [
    (Reply({"results": [{"id": "/golang/go"}]}), "ok"),
    (Reply({"error": "no_libraries_found"}, 404), "ok"),
    (Reply({"error": "rate_limit_exceeded"}, 429), "ok"),
    (Reply({"error": "invalid_api_key"}, 401), "misconfigured")])
def test_context7_with_a_key(doctor, providers, reply, status):
    assert doctor("context7", "/api/v2/libs/search", reply, keyed=True)["status"] == status
    assert [keys_in(request) for request in providers.requests("context7")] == [BEARER]


def test_exa_says_that_its_key_went_unchecked(doctor):
    assert "only a search" in doctor("exa", "/mcp", TOOLS, keyed=True)["detail"]


def test_searxng_without_json_says_how_to_enable_it(doctor):
    row = doctor("searxng", "/search", Reply(ERROR_PAGE, 403))
    assert row["status"] == "misconfigured" and "search.formats" in row["detail"]


def test_firecrawl_under_a_wrong_base(doctor):
    assert doctor("firecrawl", "/v2/search", Reply(ERROR_PAGE, 404))["status"] == "misconfigured"
