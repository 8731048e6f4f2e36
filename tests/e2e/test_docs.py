"""ketch docs, against a stand-in for Context7."""

import pytest

from support.contracts import AWKWARD_QUERY, BEARER, ERROR_PAGE, KEY, cut_off, keys_in
from support.server import Reply

LIBRARIES, CONTEXT = "/api/v2/libs/search", "/api/v2/context"
RING = {"id": "/acme/ring", "title": "Ring", "description": "Queues", "totalSnippets": 80,
        "trustScore": 8.5, "versions": ["v2.1.0"]}
CODE = {"codeTitle": "Push", "codeDescription": "Adds an item.", "codeTokens": 20, "rank": 2,
        "codeId": "https://example.com/api#_snippet_0",
        "codeList": [{"language": "c", "code": "ring_push(r);"}, {"code": "```\nmake\n```"}]}
PROSE = {"pageId": "https://example.com/intro", "breadcrumb": "Guide > Intro", "rank": 1,
         "content": "A ring has\na fixed size.", "contentTokens": 7}
DIRECT = ("--library", "/acme/ring")


def snippets(code=(), prose=()):
    return Reply({"codeSnippets": code, "infoSnippets": prose})


def error(status, code, headers=None, **members):
    return Reply({"error": code, "message": f"Because {code}"} | members, status,
                 headers=headers or {})


@pytest.fixture
def docs(ketch, providers):
    def run(*args, context=snippets([CODE], [PROSE]), code=0, env=None,
            libraries=Reply({"results": [RING | {"stars": 12}, {"id": "/acme/other"}]})):
        providers.route("context7", LIBRARIES, libraries)
        providers.route("context7", CONTEXT, context)
        providers.asked()
        result = ketch("docs", *args, code=code, env=env)
        assert KEY not in result.out + result.err
        run.requests = providers.requests("context7")
        return result
    return run


def texts(result):
    return [snippet["snippet"] for snippet in result.json["results"]]


@pytest.mark.parametrize("env, keys", [({}, {}), ({"KETCH_CONTEXT7_API_KEY": KEY}, BEARER),
                                       ({"CONTEXT7_API_KEY": KEY}, BEARER)])
def test_a_bare_query_reads_the_best_library(docs, env, keys):
    output = docs("--json", AWKWARD_QUERY, "push", env=env).json
    query = f"{AWKWARD_QUERY} push"
    assert [(request.method, request.path, request.query, keys_in(request))
            for request in docs.requests] == [
        ("GET", f"/context7{LIBRARIES}", {"libraryName": query, "query": query}, keys),
        ("GET", f"/context7{CONTEXT}",
         {"libraryId": "/acme/ring", "query": query, "type": "json", "tokens": "4000"}, keys)]
    assert output == {"query": query, "backend": "context7", "result_count": 2, "results": [
        {"library": "/acme/ring", "title": "Guide > Intro", "breadcrumb": "Guide > Intro",
         "snippet": PROSE["content"], "url": PROSE["pageId"], "source": "context7", "tokens": 7},
        {"library": "/acme/ring", "title": "Push", "url": CODE["codeId"], "source": "context7",
         "snippet": "Adds an item.\n\nring_push(r);\n```\nmake\n```", "tokens": 20}]}


def test_text_and_minimal_output(docs):
    assert docs("push").out == (
        "---\nquery: push\nbackend: context7\nlibrary: /acme/ring\nresult_count: 2\n---\n"
        "[Guide > Intro]\n  A ring has\na fixed size.\n  source: https://example.com/intro\n\n"
        "[Push]\n  Adds an item.\n\nring_push(r);\n```\nmake\n```\n"
        "  source: https://example.com/api#_snippet_0\n\n")
    assert docs("--minimal", "push").out == (
        "https://example.com/intro\t/acme/ring\tA ring has\n"
        "https://example.com/api#_snippet_0\t/acme/ring\tAdds an item.\n")


def test_resolve_wins_over_library_and_minimal(docs):
    assert docs("--resolve", "--minimal", *DIRECT, "-l1", "ring").out \
        == "/acme/ring  Ring  (snippets: 80, trust: 8.5)\n"
    assert docs("--resolve", "--json", "ring").json == {"query": "ring", "matches": [
        RING, {"id": "/acme/other", "title": "", "description": "", "totalSnippets": 0,
               "trustScore": 0, "versions": []}]}
    assert len(docs.requests) == 1


def test_bare_json(ketch, docs):
    ketch.configure(json_style="bare")
    assert docs("--json", "--resolve", "ring").json[0] == RING
    assert docs("--json", "push").json[1]["title"] == "Push"


@pytest.mark.parametrize("library, version", [("/acme/ring", None), ("/acme/ring/v2.1", "v2.1"),
                                              ("/acme/ring@v2.1", "v2.1")])
def test_a_named_library_is_read_directly(docs, library, version):
    first = docs("--json", "--library", library, "--tokens", 900, "push").json["results"][0]
    [request] = docs.requests
    assert (request.query["libraryId"], request.query["tokens"]) == (library, "900")
    assert (first["library"], first.get("version")) == (library, version)


def test_the_default_limit_spares_a_named_library(docs):
    many = snippets(prose=[{"content": str(n)} for n in range(8)])
    assert [len(texts(docs("--json", *flags, "x", context=many)))
            for flags in ([], DIRECT, [*DIRECT, "--limit", 2])] == [5, 8, 2]


def test_unranked_snippets_come_last_in_the_order_given(docs):
    reply = snippets([{"codeList": [{"code": "c"}]}, {"codeList": [{"code": "b"}], "rank": 10}],
                     [{"content": "d"}, {"content": "a", "rank": 9}])
    assert texts(docs("--json", "x", context=reply)) == list("abcd")


def test_a_source_that_is_no_web_url_is_left_out(docs):
    reply = snippets(prose=[PROSE | {"pageId": "javascript:alert(1)"}])
    assert docs("--json", "x", context=reply).json["results"][0]["url"] == ""
    assert "source:" not in docs("x", context=reply).out


@pytest.mark.parametrize("flags", [(), DIRECT])
@pytest.mark.parametrize("counted, kept", [(100, 2), (125, 2), (126, 1), (1, 2), (None, 2)])
def test_the_budget_holds_whatever_the_server_sends_or_counts(docs, flags, counted, kept):
    reply = snippets(prose=[{"content": char * 400, "contentTokens": counted} for char in "abc"])
    assert texts(docs("--json", *flags, "--tokens", 250, "x", context=reply)) \
        == ["a" * 400, "b" * 400][:kept]


@pytest.mark.parametrize("tokens", [1, 3, 50])
def test_a_first_snippet_over_the_budget_is_cut_and_says_so(docs, tokens):
    reply = snippets(prose=[{"content": "語" * 400}, {"content": "a"}])
    result = docs("--json", "--tokens", tokens, "x", context=reply)
    [text] = texts(result)
    assert text.startswith("語") and len(text.encode()) <= 4 * tokens
    assert text.endswith("語\n[truncated]") == (tokens == 50)
    assert "--tokens" in result.json["warnings"][0]


@pytest.mark.parametrize("reply", [snippets(), error(404, "no_snippets_found"),
                                   error(404, "no_relevant_snippets")])
def test_a_known_library_without_a_match(docs, reply):
    assert docs("--json", *DIRECT, "x", context=reply).json["results"] == []
    assert docs(*DIRECT, "x", context=reply).frontmatter == {
        "query": "x", "backend": "context7", "library": "/acme/ring", "result_count": 0}
    assert docs("x", context=reply).frontmatter["result_count"] == 0


@pytest.mark.parametrize("reply", [Reply({"results": []}), error(404, "no_libraries_found")])
def test_no_library_matches(docs, reply):
    assert docs("--json", "--resolve", "x", libraries=reply).json["matches"] == []
    assert "--library" in docs("x", libraries=reply, code=3).error


@pytest.mark.parametrize("code", ["library_not_found", "tag_not_found"])
def test_an_unknown_library(docs, code):
    assert "--resolve" in docs(*DIRECT, "x", context=error(404, code), code=3).error


def test_a_renamed_library_is_followed_once(docs):
    moved = error(301, "library_redirected", redirectUrl="/acme/loop")
    result = docs("--json", *DIRECT, "x", context=lambda request: (
        snippets([CODE]) if request.query["libraryId"] == "/acme/loop" else moved))
    assert result.json["results"][0]["library"] == "/acme/loop"
    assert "more than once" in docs(*DIRECT, "x", context=moved, code=4).error
    assert len(docs.requests) == 2


@pytest.mark.parametrize("route", ["libraries", "context"])
@pytest.mark.parametrize("reply, cause", [
    (error(202, "library_not_finalized"), "Because library_not_finalized"),
    (error(401, "invalid_api_key", message=KEY), "rejected the key (HTTP 401: [redacted])"),
    (error(402, "spending_limit_exceeded"), "credit is used up"),
    (error(429, "rate_limit_exceeded", {"Retry-After": 3 * 86400}), "try again in 3d"),
    (error(200, "search_failed"), "Because search_failed"),
    (Reply(ERROR_PAGE, 404), "HTTP 404"),
    (Reply(ERROR_PAGE), "HTML page"),
    (cut_off(snippets([CODE])), "cut off"),
    (Reply({"snippets": [CODE]}), "not laid out as expected"),
    (snippets(prose=[{"text": "A ring."}]), "not laid out as expected"),
    (snippets([{"source": "ring_push(r);"}]), "not laid out as expected"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_failures(docs, route, reply, cause):
    message = docs("x", code=4, env={"CONTEXT7_API_KEY": KEY}, **{route: reply}).error
    assert message.startswith("context7: ") and cause in message


def test_the_keyless_quota_suggests_a_key(docs):
    reply = error(429, "rate_limit_exceeded")
    assert "ketch config set context7_api_key" in docs("x", libraries=reply, code=4).error


@pytest.mark.parametrize("args, status", [
    (["-b", "local", "--resolve", "x"], 2), (["-b", "local", *DIRECT, "x"], 3),
    (["-b", "brave", "x"], 2),
    (["--tokens", "0", "x"], 2), (["--limit", "0", "x"], 2), ([""], 2), ([], 2)])
def test_refused_before_any_request(docs, args, status):
    docs(*args, code=status)
    assert docs.requests == []


def test_a_budget_that_ends_the_list_before_the_limit_is_named(docs):
    found = docs("--json", "--tokens=10", "ring").json
    assert found["result_count"] == 1 and "raise --tokens" in found["warnings"][0]
