"""ketch code, against stand-ins for grep.app, Sourcegraph and GitHub."""

import json

import pytest

from support.contracts import (AWKWARD_QUERY, BEARER, ERROR_PAGE, KEY, cut_off, events, keys_in,
                               rpc_error, tool_arguments, tool_message, tool_reply)
from support.server import Reply

PATHS = {"grepapp": "/", "sourcegraph": "/.api/search/stream", "github": "/search/code"}
LINE = "int ring_push(ring *r)"
URL = "https://github.com/acme/ring/blob/main/src/ring.c"
DONE = ("done", {})


def grepapp_file(repo="acme/ring", lines=f"/* append */\n  {LINE}\n{{\n", url=URL):
    return (f"Repository: {repo}\nPath: src/ring.c\nURL: {url}\nLicense: MIT\n\nSnippets:\n"
            f"--- Snippet 1 (Line 40) ---\n{lines}\n--- Snippet 2 (Line 90) ---\nring_push(r);\n")


def sourcegraph_file(repo="acme/ring", **members):
    return {"type": "content", "repository": f"github.com/{repo}", "repoStars": 12,
            "path": "src/ring.c", "language": "C",
            "lineMatches": [{"line": f"\t{LINE}", "lineNumber": 40}]} | members


def github_file(repo="acme/ring", fragment=f"}}\n{LINE}\n{{", start=6, url=URL):
    matches = [{"text": "ring_push", "indices": [start, start + 9]}]
    return {"path": "src/ring.c", "html_url": url,
            "repository": {"full_name": repo, "node_id": f"R_{repo}"},
            "text_matches": [{"property": "content", "fragment": fragment, "matches": matches}]}


def github_items(*items, incomplete=False):
    return Reply({"total_count": len(items), "incomplete_results": incomplete, "items": items})


def found_in(backend, *repos):
    if backend == "grepapp":
        return tool_reply(*map(grepapp_file, repos) if repos
                          else ["No results found for your query."])
    if backend == "github":
        return github_items(*map(github_file, repos))
    return events(("filters", []), *[("matches", [sourcegraph_file(repo)]) for repo in repos],
                  ("progress", {"done": True, "skipped": [{"reason": "excluded-archive"}]}), DONE)


every_backend = pytest.mark.parametrize("backend", PATHS)


@pytest.fixture
def code(ketch, providers):
    def run(backend, reply, *flags, query="ring_push", code=0):
        providers.route(backend, PATHS[backend], reply)
        providers.asked()
        result = ketch("code", "-b", backend, *flags, "--", query, code=code,
                       env={"KETCH_GITHUB_TOKEN": KEY})
        assert KEY not in result.out + result.err
        assert not code or result.error.startswith(f"{backend}: ")
        run.request = providers.requests(backend)[0]
        return result
    return run


def only(result):
    [match] = result.json["results"]
    return match


def test_grepapp_request_and_match(code):
    output = code("grepapp", found_in("grepapp", "acme/ring"), "--json", query="RING_push(").json
    assert tool_arguments(code.request, "searchGitHub") == {"query": "RING_push("}
    assert keys_in(code.request) == {}
    assert output == {"query": "RING_push(", "backend": "grepapp", "result_count": 1, "results": [
        {"repo": "acme/ring", "path": "src/ring.c", "line": 41, "snippet": LINE, "url": URL,
         "source": "grepapp"}]}


def test_sourcegraph_request_and_match(code, providers):
    others = [{"type": "repo", "repository": "github.com/acme/other"},
              {"type": "path", "repository": "github.com/acme/ring", "path": "ring_push"}]
    reply = events(("matches", [*others, sourcegraph_file(path="src/a #1.c")]), DONE)
    match = only(code("sourcegraph", reply, "--json", query=AWKWARD_QUERY))
    assert (code.request.method, code.request.headers["Accept"]) == ("GET", "text/event-stream")
    assert code.request.query["q"] == f"{AWKWARD_QUERY} archived:no fork:no"
    assert int(code.request.query["display"]) > 5 and keys_in(code.request) == {}
    assert match == {
        "repo": "github.com/acme/ring", "path": "src/a #1.c", "line": 41, "snippet": LINE,
        "language": "C", "stars": 12, "source": "sourcegraph",
        "url": f"{providers.server.url}/sourcegraph/github.com/acme/ring/-/blob/src/a%20%231.c#L41"}


def test_github_request_and_matches_with_their_stars(code, providers):
    nodes = [None, {"id": "R_acme/ring", "stargazerCount": 12}]
    providers.route("github", "/graphql", {"data": {"nodes": nodes}})
    reply = found_in("github", "acme/ring", "acme/gone", "acme/ring")
    matches = code("github", reply, "--json", query=AWKWARD_QUERY).json["results"]
    search, stars = providers.requests("github")
    assert (search.method, search.query) == ("GET", {"q": AWKWARD_QUERY, "per_page": "5"})
    assert search.headers["Accept"] == "application/vnd.github.text-match+json"
    assert search.headers["X-GitHub-Api-Version"] == "2022-11-28"
    assert keys_in(search) == keys_in(stars) == BEARER
    assert stars.json["variables"] == {"ids": ["R_acme/ring", "R_acme/gone"]}
    assert all(word in stars.json["query"] for word in ("[ID!]!", "nodes(ids:", "stargazerCount"))
    assert matches[0] == {"repo": "acme/ring", "path": "src/ring.c", "snippet": LINE, "stars": 12,
                          "url": URL, "source": "github"}
    assert [match.get("stars") for match in matches] == [12, None, 12]


@pytest.mark.parametrize("reply", [Reply({"errors": [{"type": "ARGUMENT_LIMIT"}]}),
                                   Reply(ERROR_PAGE, 502), Reply("{")])
def test_github_matches_stand_without_stars(code, providers, reply):
    providers.route("github", "/graphql", reply)
    assert "stars" not in only(code("github", found_in("github", "acme/ring"), "--json"))


def test_a_timeout_while_stars_are_awaited_still_ends_the_command(ketch, providers):
    providers.route("github", "/search/code", found_in("github", "acme/ring"))
    providers.route("github", "/graphql", providers.server.held())
    ketch("code", "-b", "github", "--timeout", "500ms", "x", env={"GH_TOKEN": KEY}, code=6)


@pytest.mark.parametrize("given, sent", [("yaml", "YAML"), ("yml", "YAML"), ("Json", "JSON"),
                                         ("powershell", "PowerShell"), ("cmake", "CMake"),
                                         ("common lisp", "Common Lisp"), ("jq", "jq"),
                                         ("golang", "Go"), ("javascript", "JavaScript"),
                                         ("cpp", "C++"), ("php", "PHP"), ("zig", "Zig")])
def test_grepapp_flags(code, given, sent):
    code("grepapp", found_in("grepapp", "acme/ring"), "--lang", given, "--repo", "acme/ring",
         "--regex", query=AWKWARD_QUERY)
    assert tool_arguments(code.request, "searchGitHub") == {
        "query": AWKWARD_QUERY, "language": [sent], "repo": "acme/ring", "useRegexp": True}


@pytest.mark.parametrize("backend, query, flags, sent", [
    ("sourcegraph", "x", ["--lang", "c", "--repo", "acme/ring.js", "--regex"],
     r"x lang:c repo:(^|/)acme/ring\.js$ archived:yes fork:yes patterntype:regexp"),
    ("sourcegraph", "x fork:only", ["--lang", "Common Lisp"],
     'x fork:only lang:"Common Lisp" archived:no'),
    ("github", "x", ["--lang", "c", "--repo", "acme/ring"], "x language:c repo:acme/ring"),
    ("github", "x language:go", ["--lang", "c"], "x language:go"),
])
def test_flags_become_qualifiers(code, backend, query, flags, sent):
    code(backend, found_in(backend), *flags, query=query)
    assert code.request.query["q"] == sent


@pytest.mark.parametrize("query, flags, lines, line, snippet", [
    ("absent", [], "\n  first\nsecond\n", 41, "first"),
    ("URL:", [], "Path: other\nURL: https://example.com/\n", 41, "URL: https://example.com/"),
    ("a\\Eb.", [], "abc\na\\Eb.\n", 41, "a\\Eb."),
    (r"ring_(push|pop)\(", ["--regex"], "ring_push\n\nring_pop(r)\n", 42, "ring_pop(r)"),
    ("(?P", ["--regex"], "first\n", 40, "first"),
])
def test_grepapp_reports_the_line_that_matched(code, query, flags, lines, line, snippet):
    reply = Reply(tool_message(grepapp_file(lines=lines), "Path: a.c\n"))
    match = only(code("grepapp", reply, "--json", *flags, query=query))
    assert (match["path"], match["url"], match["line"], match["snippet"]) \
        == ("src/ring.c", URL, line, snippet)


@pytest.mark.parametrize("start", [17, 41, -1, 10**6], ids=["characters", "bytes", "low", "high"])
def test_github_finds_the_line_however_its_index_counts(code, start):
    reply = github_items(github_file(fragment=f"{'語' * 12}\n{LINE}\n{{", start=start))
    assert only(code("github", reply, "--json"))["snippet"] == LINE


def test_text_and_minimal_output(code, providers):
    reply = found_in("sourcegraph", "acme/ring")
    url = f"{providers.server.url}/sourcegraph/github.com/acme/ring/-/blob/src/ring.c#L41"
    assert code("sourcegraph", reply, "--lang", "c", "--repo", "acme/ring").out == (
        "---\nquery: ring_push\nlang: c\nrepo: acme/ring\nbackend: sourcegraph\nresult_count: 1\n"
        f"---\ngithub.com/acme/ring  src/ring.c  (line 41)  ★ 12\n  {LINE}\n  {url}\n\n")
    assert code("sourcegraph", reply, "--minimal").out == f"{url}\tgithub.com/acme/ring\t{LINE}\n"
    assert code("github", github_items(github_file(fragment=None))).out == (
        "---\nquery: ring_push\nbackend: github\nresult_count: 1\n---\n"
        f"acme/ring  src/ring.c\n  {URL}\n\n")


def test_config_chooses_the_backend_limit_and_json_style(ketch, providers):
    for backend in ("grepapp", "sourcegraph"):
        providers.route(backend, PATHS[backend], found_in(backend, "a/a", "b/b", "c/c"))
    output = ketch.json("code", "int", "ring_push")
    assert (output["query"], output["backend"]) == ("int ring_push", "grepapp")
    ketch.configure(code_backend="sourcegraph", limit=2, json_style="bare")
    assert [match["source"] for match in ketch.json("code", "x")] == ["sourcegraph"] * 2
    assert len(ketch.json("code", "-l1", "x")) == 1


@every_backend
def test_no_results(code, backend):
    result = code(backend, found_in(backend), "--json")
    assert (result.json["results"], result.err) == ([], "")


@every_backend
def test_the_repository_is_matched_exactly(code, backend):
    reply = found_in(backend, "golang/gofrontend", "xgolang/go", "GoLang/Go")
    match = only(code(backend, reply, "--json", "--limit", 1, "--repo", "golang/go"))
    assert match["repo"].endswith("GoLang/Go")


@pytest.mark.parametrize("given", [" acme/ring ", "HTTPS://www.GitHub.com/acme/ring.git/"])
def test_a_repository_may_be_given_as_a_url(code, given):
    assert code("grepapp", found_in("grepapp"), "--repo", given).frontmatter["repo"] == "acme/ring"


def test_only_web_urls_are_matches(code):
    urls = ["javascript:alert(1)", URL]
    for backend, reply in [("grepapp", tool_reply(*[grepapp_file(url=url) for url in urls])),
                           ("github", github_items(*[github_file(url=url) for url in urls]))]:
        assert only(code(backend, reply, "--json"))["url"] == URL


@pytest.mark.parametrize("args, status, words", [
    *[(["--repo", repo, "x"], 2, "owner/name")
      for repo in ("ring", "a/b/c", "../ring", "a/b c", "gitlab.com/a/b", "a/")],
    (["-b", "github", "--regex", "x"], 2, "grepapp or sourcegraph"),
    (["-b", "brave", "x"], 2, "sourcegraph"),
    (["--limit", "0", "x"], 2, "limit"),
    ([" "], 2, "empty"),
    (["-b", "github", "x"], 5, "ketch config set github_token"),
])
def test_refused_before_any_request(ketch, providers, args, status, words):
    assert words in ketch("code", *args, code=status, env={"PATH": "/nowhere"}).error
    assert providers.asked() == []


@pytest.mark.parametrize("query, warns", [
    ("x Repo:acme/ring", True), ("lang:go", True), ("x\nextension:c", True),
    ("file:///etc", False), ('path:"a"', False), ("user:$name", False), ("lang: go", False),
    ("myrepo:x", False)])
def test_a_qualifier_is_literal_text_to_grepapp(code, query, warns):
    err = code("grepapp", found_in("grepapp"), query=query).err
    assert (err.startswith("warn: ") and "--repo and --lang" in err) if warns else err == ""


def test_both_warnings_under_json(code):
    result = code("grepapp", found_in("grepapp", "acme/rings"), "--json", "--repo", "acme/ring",
                  query="lang:c")
    first, second = [json.loads(line)["warning"] for line in result.err.splitlines()]
    assert (first["backend"], first["code"]) == ("grepapp", "literal_qualifier")
    assert (second["backend"], second["code"]) == ("grepapp", "repo_may_be_unindexed")
    assert result.json["warnings"] == [f"[validation] {first['message']}",
                                       f"[not_found] {second['message']}"]


def invalid(message):
    return Reply({"message": "Validation Failed", "errors": [{"message": message}]}, 422)


@pytest.mark.parametrize("backend, reply, others", [
    ("sourcegraph", events(("alert", {"title": "No repositories found"}), DONE),
     "grepapp or github"),
    ("github", invalid("The listed repositories cannot be searched"), "grepapp or sourcegraph")])
def test_an_unknown_repository(code, backend, reply, others):
    assert others in code(backend, reply, "--repo", "acme/ring", code=3).error
    code(backend, reply, query="x repo:acme/ring", code=4)


def skipped(reason):
    return "progress", {"done": True, "skipped": [{"reason": "excluded-fork"}, {"reason": reason}]}


TROUBLES = [(("error", {"message": "Index offline"}), "Index offline"),
            (("alert", {"title": "Unable To Process Query", "description": "Bad ("}), "Bad ("),
            (skipped("shard-timeout"), "shard-timeout"),
            (skipped("repository-cloning"), "repository-cloning")]


@pytest.mark.parametrize("event, cause", TROUBLES)
def test_sourcegraph_trouble_is_a_warning_with_matches_and_a_failure_without(code, event, cause):
    assert cause in code("sourcegraph", events(event, DONE), "--repo", "acme/ring", code=4).error
    reply = events(("matches", [sourcegraph_file()]), event, DONE)
    [warning] = code("sourcegraph", reply, "--json", "--repo", "acme/ring").json["warnings"]
    assert warning.startswith("[upstream] sourcegraph") and cause in warning


def test_other_repositories_being_cloned_are_no_failure(code):
    assert code("sourcegraph", events(skipped("repository-cloning"), DONE)).err == ""


def test_an_incomplete_github_search(code):
    assert "ran out of time" in code("github", github_items(incomplete=True), code=4).error
    assert "ran out of time" in code("github", github_items(github_file(), incomplete=True)).err


@every_backend
def test_garbage(code, backend):
    assert "HTTP 502" in code(backend, Reply(ERROR_PAGE, 502), code=4).error
    assert "rate limited" in code(backend, Reply(ERROR_PAGE, 429), code=4).error
    assert "HTML page" in code(backend, Reply(ERROR_PAGE), code=4).error
    assert "cut off" in code(backend, cut_off(found_in(backend, "a/a", "b/b")), code=4).error


USED_UP = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 4102444800}


@pytest.mark.parametrize("backend, reply, cause", [
    ("grepapp", rpc_error("Index offline"), "Index offline"),
    ("grepapp", tool_reply("Index offline", isError=True), "Index offline"),
    ("grepapp", tool_reply("## acme/ring"), "not laid out as expected"),
    ("sourcegraph", events(("matches", [sourcegraph_file()])), "cut off"),
    ("sourcegraph", events(("matches", [{"repo": "a/a"}]), DONE), "not laid out as expected"),
    ("sourcegraph", events(("matches", {"files": []}), DONE), "not laid out as expected"),
    ("sourcegraph", events(("matches", [sourcegraph_file(lineMatches=None, chunkMatches=[{}])]),
                           DONE), "not laid out as expected"),
    ("sourcegraph", Reply("Private mode requires authentication.", 401), "refused access"),
    ("github", Reply({"message": f"Bad credentials {KEY}"}, 401), "credentials [redacted]"),
    ("github", Reply({"message": "Slow down"}, 403, headers=USED_UP), "rate limited"),
    ("github", Reply({"message": "A secondary rate limit"}, 403), "rate limited"),
    ("github", Reply({"message": "Resource not accessible"}, 403), "rejected the key"),
    ("github", invalid("ERROR_TYPE_QUERY_PARSING_FATAL"), "QUERY_PARSING"),
    ("github", github_items({"link": URL}), "not laid out as expected"),
    ("github", github_items({"html_url": URL, "repo": "a/a"}), "not laid out as expected"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_failures(code, backend, reply, cause):
    assert cause in code(backend, reply, code=4).error


@pytest.mark.parametrize("backend, reply, flags, words", [
    ("grepapp", tool_reply(grepapp_file(), "Repo: a/b\nLink: c"), [], "left out 1 result"),
    ("grepapp", found_in("grepapp", "acme/ring", *["acme/rings"] * 9), ["--repo=acme/ring"],
     "only 1 of the 5 results"),
    ("sourcegraph", events(("matches", [sourcegraph_file()]),
                           ("progress", {"skipped": [{"reason": "display"}]}), DONE), [],
     "only 1 of the 5 results"),
    ("github", found_in("github", *["acme/ring"] * 100), ["--limit=150"], "only 100 of the 150"),
    ("github", found_in("github", "acme/ring"), [], "the stars are left out"),
])
def test_a_list_that_is_not_whole_says_so(code, backend, reply, flags, words):
    assert words in code(backend, reply, "--json", *flags).json["warnings"][-1]
