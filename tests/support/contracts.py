"""What each search provider accepts and answers, as its published contract says."""

import json
from dataclasses import dataclass, field
from html import escape
from typing import Callable
from urllib.parse import quote

from support.server import Reply

KEY = "key-0123456789/abcdef"
AWKWARD_QUERY = 'a "b c" & d=e+f 100% #g\\\n日本語 \'h\''
BEARER = {"Authorization": f"Bearer {KEY}"}
KEY_HEADERS = ("Authorization", "X-API-Key", "X-Subscription-Token")
ERROR_PAGE = "<!DOCTYPE html><html><body><h1>Something went wrong</h1></body></html>"


def events(*pairs):
    """Server-sent events, from (name, data) pairs."""
    body = "".join(f"event: {name}\ndata: {json.dumps(data)}\n\n" for name, data in pairs)
    return Reply(body, type="text/event-stream")


def tool_message(*texts, **members):
    content = [{"type": "text", "text": text} for text in texts]
    return {"jsonrpc": "2.0", "id": 1, "result": {"content": content} | members}


def tool_reply(*texts, **members):
    return events(("message", tool_message(*texts, **members)))


def rpc_error(message, status=200):
    error = {"code": -32000, "message": message}
    return Reply({"jsonrpc": "2.0", "id": None, "error": error}, status)


def cut_off(reply):
    """The first two thirds of a reply, under a length that agrees with them."""
    if isinstance(reply.body, str):
        return Reply(reply.body[:len(reply.body) * 2 // 3], type=reply.type)
    return cut_off(Reply(json.dumps(reply.body), type="application/json"))


def tool_arguments(request, tool):
    message = request.json
    assert (request.method, request.headers["Content-Type"]) == ("POST", "application/json")
    assert request.headers["Accept"] == "application/json, text/event-stream"
    assert (message["jsonrpc"], message["method"]) == ("2.0", "tools/call") and "id" in message
    assert message["params"]["name"] == tool
    return message["params"]["arguments"]


def keys_in(request):
    return {name: request.headers[name] for name in KEY_HEADERS if name in request.headers}


@dataclass
class Contract:
    """In `fields`, "{}" stands for the query. A refusal is a function of its message."""
    method: str
    path: str
    auth: dict
    fields: dict
    hit: Callable
    listing: Callable
    bad_key: Callable = None
    no_credit: Callable = None
    rate_limit: Callable = None
    tool: str = None
    headers: dict = field(default_factory=dict)

    def answer(self, *urls):
        return self.listing([self.hit(url, f"Title {n}", f"Text {n}.")
                             for n, url in enumerate(urls, 1)])

    def expected(self, query, changes=None):
        def fill(value):
            if isinstance(value, list):
                return [fill(item) for item in value]
            return value.replace("{}", query) if isinstance(value, str) else value
        return {name: fill(value) for name, value in (self.fields | (changes or {})).items()
                if value is not None}

    def sent(self, request):
        assert request.method == self.method
        if self.tool:
            return tool_arguments(request, request.query.get("tools", self.tool))
        if self.method == "GET":
            return request.query
        assert request.headers["Content-Type"] == "application/json"
        return request.json


def named(url, title, text):
    return lambda *values: dict(zip((url, title, text), values))


def results(hits):
    return Reply({"results": hits})


def refusals(shape, bad_key=401, no_credit=402):
    """For a provider whose errors differ only in their status."""
    def refusal(status):
        return status and (lambda message: Reply(shape(message), status))
    return dict(bad_key=refusal(bad_key), no_credit=refusal(no_credit), rate_limit=refusal(429))


def brave_error(status, code):
    return lambda message: Reply({"type": "ErrorResponse", "error": {
        "status": status, "code": code, "detail": message}}, status)


def ddg_hit(url, title, text, classes="web-result"):
    link = f"//duckduckgo.com/l/?uddg={quote(url, safe='').replace('-', '%2D')}&amp;rut=00"
    return (f'<div class="result results_links results_links_deep {classes} ">'
            f'<h2 class="result__title"><a class="result__a" href="{link}">{escape(title)}</a></h2>'
            f'<a class="result__snippet" href="#"><b>{escape(text)}</b></a></div>')


def ddg_page(hits):
    nothing = '<div class="result result--no-result"><div class="no-results">None.</div></div>'
    return Reply(f'<html><body><div id="links" class="results">{"".join(hits) or nothing}</div>')


def ddg_bot_check(status):
    return Reply('<form id="challenge-form" action="//duckduckgo.com/anomaly.js?sv=html">'
                 '<div class="anomaly-modal__title">Select the ducks</div></form>', status)


def exa_record(url, title, text):
    return f"Title: {title}\nURL: {url}\nPublished: N/A\nAuthor: N/A\nHighlights:\n{text}"


def exa_error(status):
    return lambda message: tool_reply(f"web_search_exa error ({status}): {message}", isError=True)


def perplexity_error(status, kind):
    return lambda message: Reply({"error": {"message": message, "type": kind, "code": status}},
                                 status)


def serpbase_error(code):
    return lambda message: Reply({"status": code, "error": message})


SEARCH = {
    "brave": Contract(
        "GET", "/res/v1/web/search", {"X-Subscription-Token": KEY},
        {"q": "{}", "count": "5", "result_filter": "web", "text_decorations": "false"},
        named("url", "title", "description"),
        lambda hits: Reply({"type": "search", "query": {"original": "q"}}
                           | ({"web": {"type": "search", "results": hits}} if hits else {})),
        brave_error(422, "SUBSCRIPTION_TOKEN_INVALID"), brave_error(402, "NO_CREDIT"),
        brave_error(429, "RATE_LIMITED"), headers={"Accept": "application/json"}),
    "ddg": Contract(
        "GET", "/html/", {}, {"q": "{}"}, ddg_hit, ddg_page,
        rate_limit=lambda message: ddg_bot_check(202)),
    "searxng": Contract(
        "GET", "/search", {}, {"q": "{}", "format": "json", "pageno": "1"},
        named("url", "title", "content"),
        lambda hits: Reply({"query": "q", "results": hits, "unresponsive_engines": []}),
        rate_limit=lambda message: Reply("Too Many Requests", 429)),
    "exa": Contract(
        "POST", "/mcp", {"X-API-Key": KEY}, {"query": "{}", "objective": "{}", "numResults": 5},
        exa_record,
        lambda hits: tool_reply("\n\n---\n\n".join(hits) or "No search results found. Try again."),
        exa_error(401), exa_error(402), lambda message: rpc_error(message, 429),
        tool="web_search_exa"),
    "firecrawl": Contract(
        "POST", "/v2/search", BEARER, {"query": "{}", "limit": 5},
        named("url", "title", "description"),
        lambda hits: Reply({"success": True, "data": {"web": hits} if hits else {}}),
        **refusals(lambda message: {"success": False, "error": message})),
    "keenable": Contract(
        "POST", "/v1/search", {"X-API-Key": KEY}, {"query": "{}", "mode": "pro", "max_results": 5},
        named("url", "title", "snippet"), results,
        **refusals(lambda message: {"error": "Error", "message": message, "retryable": False})),
    "tavily": Contract(
        "POST", "/search", BEARER, {"query": "{}", "max_results": 5, "search_depth": "basic"},
        named("url", "title", "content"), results,
        **refusals(lambda message: {"detail": {"error": message}}, no_credit=432)),
    "tinyfish": Contract(
        "GET", "/", {"X-API-Key": KEY}, {"query": "{}"}, named("url", "title", "snippet"), results,
        **refusals(lambda message: {"error": {"code": "CODE", "message": message}})),
    "parallel": Contract(
        "POST", "/mcp", BEARER, {"objective": "{}", "search_queries": ["{}"]},
        lambda url, title, text: {"url": url, "title": title, "excerpts": [text]},
        lambda hits: Reply(tool_message(json.dumps({"results": hits}), isError=False)),
        lambda message: rpc_error(message, 401), lambda message: rpc_error(message, 402),
        lambda message: rpc_error(f"free-tier rate limit: {message}"), tool="web_search"),
    "serpbase": Contract(
        "POST", "/google/search", {"X-API-Key": KEY},
        {"q": "{}", "hl": "en", "gl": "us", "page": 1}, named("link", "title", "snippet"),
        lambda hits: Reply({"status": 0} | ({"organic": hits} if hits else {})),
        serpbase_error(1001), serpbase_error(1020), serpbase_error(1029)),
    "degoog": Contract(
        "GET", "/api/search", BEARER, {"q": "{}"}, named("url", "title", "snippet"),
        lambda hits: Reply({"results": hits, "engineTimings": [
            {"name": "Brave", "time": 4, "resultCount": len(hits), "status": "ok"}]}),
        **refusals(lambda message: {"error": message}, no_credit=None)),
    "serply": Contract(
        "GET", "/v1/search", {"X-API-Key": KEY}, {"q": "{}", "num": "5"},
        named("link", "title", "description"), results,
        **refusals(lambda message: {"detail": message})),
    "youcom": Contract(
        "POST", "/mcp", BEARER, {"query": "{}", "count": 5, "extraction": "none"},
        named("url", "title", "description"),
        lambda hits: tool_reply(json.dumps({"results": {"web": hits} if hits else {}})),
        lambda message: tool_reply(f"Error code: 401 {message}", isError=True),
        lambda message: rpc_error(message, 402), lambda message: rpc_error(message, 429),
        tool="you-search"),
    "perplexity": Contract(
        "POST", "/search", BEARER, {"query": "{}", "max_results": 5},
        named("url", "title", "snippet"), results,
        perplexity_error(401, "invalid_api_key"), perplexity_error(401, "insufficient_quota"),
        perplexity_error(429, "request_rate_limit_exceeded")),
    "deepseek": Contract(
        "POST", "/v1/tools/search", BEARER, {"query": "{}", "count": 5},
        named("url", "title", "snippet"), results,
        **refusals(lambda message: {"error": {"message": message, "param": None}})),
}


def serve_every_kind(providers, url):
    """Gives a provider of each kind one result, at that URL."""
    providers.route("searxng", "/search", {"results": [{"url": url, "title": "T", "content": "C"}]})
    providers.route("grepapp", "/", tool_reply(
        f"Repository: a/b\nPath: c.go\nURL: {url}\n\nSnippets:\n--- Snippet 1 (Line 4) ---\nx()\n"))
    providers.route("context7", "/api/v2/libs/search", {"results": [
        {"id": "/a/b", "title": "B", "description": "D", "totalSnippets": 1, "trustScore": 9}]})
    providers.route("context7", "/api/v2/context", {"codeSnippets": [], "infoSnippets": [
        {"pageId": url, "breadcrumb": "Guide", "content": "Text", "contentTokens": 1}]})
    providers.route("arxiv", "/api/query", Reply(
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="x"><opensearch:totalResults>1'
        "</opensearch:totalResults><entry><id>http://arxiv.org/abs/2601.00001v1</id><title>T"
        "</title><summary>S</summary></entry></feed>", type="application/atom+xml"))
    providers.route("github", "/search/repositories", {"total_count": 1, "items": [
        {"full_name": "a/b", "html_url": url, "stargazers_count": 1, "forks_count": 2}]})
