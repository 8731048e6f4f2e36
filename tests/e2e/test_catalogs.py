"""ketch arxiv and ketch github, against stand-ins."""

import random
import re

import pytest

from support.contracts import AWKWARD_QUERY, BEARER, ERROR_PAGE, KEY, cut_off, keys_in
from support.server import Reply

ENTRY = """<entry><id>http://arxiv.org/abs/2601.00001v2</id><title>On Rings
  &amp; $a&lt;b$</title><summary>  We study
 rings.</summary><updated>2026-02-03T04:05:06Z</updated><published>2026-01-02T03:04:05Z</published>
 <author><name>Ann
  Lee</name><arxiv:affiliation>MIT</arxiv:affiliation></author><author><name>李明</name></author>
 <link title="doi" href="https://doi.org/10.1/abs/pdf/1" rel="related"/>
 <link title="pdf" href="https://arxiv.org/pdf/2601.00001v2" rel="related" type="application/pdf"/>
 <link href="https://arxiv.org/abs/2601.00001v2" rel="alternate" type="text/html"/>
 <category term="cs.DS"/><category term="math.RA"/><arxiv:primary_category term="cs.DS"/></entry>"""
PAPER = {"id": "2601.00001v2", "title": "On Rings & $a<b$", "authors": ["Ann Lee", "李明"],
         "abstract": "We study rings.", "categories": ["cs.DS", "math.RA"],
         "published": "2026-01-02T03:04:05Z", "updated": "2026-02-03T04:05:06Z",
         "url": "https://arxiv.org/abs/2601.00001v2",
         "pdf_url": "https://arxiv.org/pdf/2601.00001v2"}
ERROR_ENTRY = ("<entry><id>https://arxiv.org/api/errors#start</id><title>Error</title>"
               "<summary>start is too large</summary></entry>")
ITEM = {"full_name": "acme/ring", "html_url": "https://github.com/acme/ring",
        "description": "Queues\tin C", "stargazers_count": 12, "forks_count": 3, "language": "C",
        "topics": ["queue", "c"], "updated_at": "2026-01-02T03:04:05Z"}


def feed(*entries, total=None, status=200):
    return Reply(
        '<?xml version="1.0" encoding="UTF-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" '
        'xmlns:arxiv="http://arxiv.org/schemas/atom"><id>https://arxiv.org/api/x</id>'
        f"<title>Query</title><opensearch:totalResults>{total or len(entries)}"
        f"</opensearch:totalResults>{''.join(entries)}</feed>\n", status, "application/atom+xml")


def items(*repositories, incomplete=False):
    return Reply({"total_count": len(repositories), "incomplete_results": incomplete,
                  "items": repositories})


def runner(ketch, providers, command, path, usual_reply):
    def run(*args, reply=usual_reply, code=0, env=None):
        providers.route(command, path, reply)
        providers.asked()
        result = ketch(command, *args, code=code, env={"PATH": "/nowhere"} | (env or {}))
        [run.request] = providers.requests(command)
        assert run.request.method == "GET"
        assert not code or result.error.startswith(f"{command}: ")
        return result
    return run


@pytest.fixture
def arxiv(ketch, providers):
    return runner(ketch, providers, "arxiv", "/api/query", feed(ENTRY))


@pytest.fixture
def github(ketch, providers):
    return runner(ketch, providers, "github", "/search/repositories", items(ITEM))


def test_arxiv_output(arxiv):
    assert arxiv("--json", "ring", "buffer").json == {
        "query": "ring buffer", "backend": "arxiv", "result_count": 1, "results": [PAPER]}
    assert arxiv("--minimal", "ring").out == "{url}\t{title}\t{abstract}\n".format(**PAPER)
    assert arxiv("ring").out == (
        "---\nquery: ring\nbackend: arxiv\nresult_count: 1\n---\n{title}\n  {url}\n"
        "  pdf: {pdf_url}\n  authors: Ann Lee, 李明\n  categories: cs.DS, math.RA\n"
        "  published: {published}\n  updated: {updated}\n  {abstract}\n\n").format(**PAPER)


@pytest.mark.parametrize("flags, changes", [
    ("", {}),
    ("--field title", {"search_query": "ti:ring"}),
    ("--field author", {"search_query": "au:ring"}),
    ("--field abstract", {"search_query": "abs:ring"}),
    ("--sort-by submittedDate --sort-order ascending",
     {"sortBy": "submittedDate", "sortOrder": "ascending"}),
    ("--sort-by lastUpdatedDate", {"sortBy": "lastUpdatedDate"}),
    ("--start 20 --limit 5000", {"start": "20", "max_results": "2000"}),
])
def test_arxiv_flags(arxiv, flags, changes):
    arxiv(*flags.split(), "ring")
    assert arxiv.request.query == {"search_query": "all:ring", "max_results": "5",
                                   "sortBy": "relevance", "sortOrder": "descending"} | changes


@pytest.mark.parametrize("query, sent", [
    ('R&D "ring buffer"\n日本語', 'all:R&D AND all:"ring buffer" AND all:日本語'),
    ("(a OR b) ANDNOT cat:cs.DS", "(all:a OR all:b) ANDNOT cat:cs.DS"),
    ("x ( a OR b ) y", "all:x AND (all:a OR all:b) AND all:y"),
    ("f() O(n", "all:f AND all:O AND (all:n)"),
    ('1) "(a)" au: ann b', 'all:1 AND all:"(a)" AND au:ann AND all:b'),
    ("AND gate", 'all:"AND" AND all:gate'),
    ("(exclusive OR) OR AND", '(all:exclusive AND all:"OR") OR all:"AND"'),
    ("a (OR b) OR ()", 'all:a AND (all:"OR" AND all:b) AND all:"OR"'),
    ("()", 'all:"()"'),
    ("au:(ann OR bo) x", "(au:ann OR au:bo) AND all:x"),
    ("a submittedDate:[202601010000 TO 202602010000]",
     "all:a AND submittedDate:[202601010000 TO 202602010000]"),
])
def test_arxiv_is_asked_for_every_word(arxiv, query, sent):
    arxiv(query)
    assert arxiv.request.query["search_query"] == sent


def test_any_mix_of_arxiv_syntax_makes_a_well_formed_query(arxiv, tmp_path):
    choose = random.Random(1)
    for number in range(60):
        query = " ".join(choose.choices(["a", "(", ")", "AND", "OR", "ANDNOT", "ti:"], k=6))
        arxiv(query, env={"XDG_CACHE_HOME": str(tmp_path / str(number))})  # and so no pause
        sent = re.sub(r'(all|ti):(a|"[^"]+")', "T", arxiv.request.query["search_query"])
        while (simpler := re.sub(r"\(T\)|T (AND|OR|ANDNOT) T", "T", sent)) != sent:
            sent = simpler
        assert sent == "T", query


def test_arxiv_with_nothing_more_to_give(arxiv):
    assert arxiv("--json", "ring", reply=feed()).json["results"] == []
    assert arxiv("--json", "--start", 7, "ring", reply=feed(total=7)).json["results"] == []


def test_arxiv_is_asked_three_seconds_apart_even_by_separate_runs(arxiv):
    assert "rate limited" in arxiv("ring", reply=Reply(status=406), code=4).error
    first = arxiv.request.time
    arxiv("ring")
    assert arxiv.request.time - first > 2.99


def test_an_old_paper_with_only_an_id(arxiv):
    reply = feed("<entry><id>javascript:alert(1)</id></entry>",
                 "<entry><id>http://arxiv.org/abs/hep-th/9901001v1</id></entry>")
    [paper] = arxiv("--json", "ring", reply=reply).json["results"]
    assert (paper["id"], paper["url"], paper["authors"]) \
        == ("hep-th/9901001v1", "http://arxiv.org/abs/hep-th/9901001v1", [])


def test_arxiv_gives_as_many_papers_as_asked_for(arxiv):
    output = arxiv("--json", "--limit", 2000, "ring", reply=feed(*[ENTRY] * 2000)).json
    assert output["results"] == [PAPER] * 2000


@pytest.mark.parametrize("reply, cause", [
    (feed(ERROR_ENTRY, status=400), "start is too large"),
    (feed(ERROR_ENTRY), "start is too large"),
    (feed(total=7), "empty page"),
    (Reply("Rate exceeded.", 429), "rate limited"),
    (Reply(ERROR_PAGE, 503), "HTTP 503"),
    (Reply(ERROR_PAGE), "not laid out as expected"),
    (Reply(""), "not XML"),
    (cut_off(feed(ENTRY, ENTRY)), "cut off"),
    (feed("<entry><uri>http://arxiv.org/abs/1</uri></entry>"), "not laid out as expected"),
    (Reply("<feed><paper>On Rings</paper></feed>"), "not laid out as expected"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_arxiv_failures(arxiv, reply, cause):
    assert cause in arxiv("ring", reply=reply, code=4).error


def test_github_output(github):
    assert github("--json", "ring", "buffer").json == {
        "query": "ring buffer", "backend": "github", "result_count": 1, "results": [
            {"full_name": "acme/ring", "url": ITEM["html_url"], "description": "Queues in C",
             "stars": 12, "forks": 3, "language": "C", "topics": ["queue", "c"],
             "updated_at": ITEM["updated_at"]}]}
    assert github("--minimal", "ring").out == f"{ITEM['html_url']}\tacme/ring\tQueues in C\n"
    assert github("--language", "c", "ring").out == (
        "---\nquery: ring\nlanguage: c\nbackend: github\nresult_count: 1\n---\n"
        "acme/ring  ★ 12  (forks: 3)\n  https://github.com/acme/ring\n  Queues in C\n"
        "  language: C\n  topics: queue, c\n  updated: 2026-01-02T03:04:05Z\n\n")


@pytest.mark.parametrize("env, keys", [({}, {}), ({"GITHUB_TOKEN": KEY}, BEARER)])
def test_github_request(github, env, keys):
    github(AWKWARD_QUERY, env=env)
    headers = github.request.headers
    assert github.request.query == {"q": AWKWARD_QUERY, "per_page": "5"}
    assert (headers["Accept"], headers["X-GitHub-Api-Version"], keys_in(github.request)) \
        == ("application/vnd.github+json", "2022-11-28", keys)
    assert headers["User-Agent"].startswith("ketch/")


@pytest.mark.parametrize("flags, changes", [
    ("--language c --limit 500", {"q": "ring language:c", "per_page": "100"}),
    ("--sort stars", {"sort": "stars", "order": "desc"}),
    ("--sort updated --order asc", {"sort": "updated", "order": "asc"}),
    ("--sort best-match", {}),
])
def test_github_flags(github, flags, changes):
    assert github(*flags.split(), "ring").err == ""
    assert github.request.query == {"q": "ring", "per_page": "5"} | changes


def test_github_warnings(github):
    result = github("--json", "--order", "asc", "ring", reply=items(ITEM, incomplete=True))
    incomplete, unordered = result.json["warnings"]
    assert incomplete.startswith("[upstream] github ran out of time")
    assert unordered.startswith("[validation] --order") and "warn: --order" in result.err


def test_github_with_little_or_nothing(github):
    assert github("--json", "ring", reply=items()).json["results"] == []
    bare = ITEM | dict.fromkeys(["description", "language", "topics", "updated_at"])
    assert github("ring", reply=items(ITEM | {"html_url": "file:///"}, bare)).body \
        == "acme/ring  ★ 12  (forks: 3)\n  https://github.com/acme/ring\n\n"


@pytest.mark.parametrize("reply, cause", [
    (Reply({"message": f"Bad {KEY}"}, 401), "rejected the key (HTTP 401: Bad [redacted])"),
    (Reply({"message": "Wait"}, 403, headers={"Retry-After": 45}),
     "rate limited (HTTP 403: Wait); try again in 45s"),
    (Reply({"message": "Validation Failed", "errors": [{"message": "Too long"}]}, 422), "Too long"),
    (items(incomplete=True), "ran out of time"),
    (Reply(ERROR_PAGE), "HTML page"),
    (cut_off(items(ITEM)), "cut off"),
    (Reply({"total_count": 1, "repositories": [ITEM]}), "not laid out as expected"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_github_failures(github, reply, cause):
    assert cause in github("ring", reply=reply, code=4, env={"GH_TOKEN": KEY}).error


def test_bare_json(ketch, arxiv, github):
    ketch.configure(json_style="bare")
    assert arxiv("--json", "ring").json == [PAPER]
    assert github("--json", "ring", reply=items()).json == []


@pytest.mark.parametrize("args", [
    "arxiv", "arxiv --field doi x", "arxiv --sort-by date x", "arxiv --sort-order up x",
    "arxiv --start=-1 x", "arxiv --limit 0 x",
    "github", "github --sort size x", "github --order up x", "github --limit 0 x"])
def test_refused_before_any_request(ketch, providers, args):
    ketch(*args.split(), code=2)
    assert providers.asked() == []
