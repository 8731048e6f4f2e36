"""Site readers: which URLs they take, what they give, and the rules that they share."""

import gzip
import json

import pytest

from support.contracts import ERROR_PAGE, KEY
from support.server import FILLER, Reply, page
from support.services import (DATE, PAPER, REPOSITORY, answer, atom, manifest, package, posts,
                              project, question, sections)

CLAIMED = {
    "github": """github.com/acme/ring www.github.com/acme/ring/ GitHub.com/a/b.js?tab=readme
        github.com/a/.github github.com/a/b/blob/main/c github.com/a/b/tree/main
        github.com/a/b/tree/v1/c/d github.com/a/b/issues/7 github.com/a/b/pull/7
        github.com/a/b/pull/7/files github.com/a/b/releases github.com/a/b/releases/latest
        github.com/a/b/releases/tag/v1""",
    "stackexchange": """stackoverflow.com/questions/5/slug stackoverflow.com/q/5/99
        stackoverflow.com/a/6 www.superuser.com/questions/5 serverfault.com/q/5 askubuntu.com/q/5
        unix.stackexchange.com/questions/5/slug/6""",
    "arxiv": "arxiv.org/abs/2601.00001v2",
    "pypi": "pypi.org/project/ring pypi.org/project/ring/1!2.0+x/",
    "npm": "www.npmjs.com/package/ring npmjs.com/package/@a/b npmjs.com/package/@a%2Fb/v/1.0.0",
    None: """github.com/acme github.com/orgs/acme github.com/Topics/c github.com/a/b/issues
        github.com/a/b/issues/new github.com/a/b/pull/7/commits github.com/a/b/pull/7.diff
        github.com/a/b/blob/main github.com/a/b/blob/main/c?raw=true github.com/a/b/wiki
        github.com/a/b/releases?page=2 github.com/a/b/releases/download/v1/c github.com:8080/a/b
        me:pw@github.com/a/b gist.github.com/a/b github.com.evil.test/a/b notgithub.com/a/b
        github.com/a/b/blob/main/..%2F..%2F..%2Fuser github.com/a/b/blob/main/%2e%2e/c
        github.com/a/b/blob/main//c github.com/a/b/blob/main/c%00 github.com/a/b/blob/main/%ff
        github.com/a/b%3Fc github.com/a/... stackoverflow.com/questions/tagged/c
        stackoverflow.com/users/5 stackoverflow.com/q/5;6 stackoverflow.co/q/5
        stackexchange.com/q/5 arxiv.org/pdf/2601.00001 arxiv.org/list/cs.DS/new arxiv.org/abs
        arxiv.org/abs/1,2 pypi.org/simple/ring pypi.org/project/ring/1/2 npmjs.com/search
        npmjs.com/package/@a npmjs.com/package/ring/access npmjs.com/package/-
        www.reddit.com/r/c/comments/abc""",
}

# A page of each reader, the path of its first request, and a good reply to that.
PAGES = {
    "github": ("http://github.com/acme/ring", "/repos/acme/ring", REPOSITORY),
    "stackexchange": ("http://stackoverflow.com/q/5", "/2.3/questions/5", posts(question())),
    "arxiv": ("http://arxiv.org/abs/2601.00001", "/api/query", atom(PAPER)),
    "pypi": ("http://pypi.org/project/ring/", "/pypi/ring/json", project()),
    "npm": ("http://npmjs.com/package/ring", "/ring/latest", manifest(readme="Fast.")),
}
PYPI = PAGES["pypi"][0]
QUESTION = "https://stackoverflow.com/questions/5/slug"


@pytest.fixture(autouse=True)
def sites(web):
    web.otherwise = page("The site's own")


@pytest.fixture
def pypi(providers):
    providers.route("pypi", *PAGES["pypi"][1:])


def source(ketch, *args, **options):
    return ketch.json("scrape", *args, **options)["source"]


@pytest.mark.parametrize("reader, url", [(reader, url) for reader, urls in CLAIMED.items()
                                         for url in urls.split()])
def test_which_urls_are_claimed(ketch, providers, reader, url):
    assert source(ketch, f"http://{url}") == "http"
    assert providers.asked() == ([reader] if reader else [])


@pytest.mark.parametrize("reader", PAGES)
@pytest.mark.parametrize("reply, reason", [
    (Reply({"message": "Not Found"}, 404), "HTTP 404"),
    (Reply("slow down", 429, headers={"Retry-After": 30}), "rate limited (HTTP 429); try again in"),
    (Reply(ERROR_PAGE, 503), "HTTP 503"),
    (Reply('{"items": [{"name": "ri', type="application/json"), "cut off"),
    (Reply(b"\x1f\x8b\x08\x00\xff\x00"), "its reply is"),
    (Reply({"other": [1]}), "its reply is"),
])
def test_a_reader_that_fails_gives_way_to_the_site(ketch, providers, reader, reply, reason):
    url, path, good = PAGES[reader]
    providers.route(reader, path, reply)
    result = ketch.json("scrape", url)
    assert (result["source"], result["title"]) == ("http", "The site's own")
    (warning,) = result["warnings"]
    assert f"the {reader} reader failed" in warning and reason in warning

    providers.route(reader, path, good)
    result = ketch.json("scrape", url)
    assert result["source"] == reader and "warnings" not in result


def test_a_question_and_its_answers_with_the_accepted_one_first(ketch, providers):
    code = "if (a &lt; b)\n\tputs(&quot;```&quot;);\n\n  *p = 0;"
    body = f'<h1>Try</h1><pre class="lang-c"><code>{code}\n</code></pre>'
    first = posts(answer(6, body, score=9), has_more=True)
    second = posts(answer(8, '<a href="/q/1">See</a>', is_accepted=True, score=-2, owner={}))
    providers.route("stackexchange", "/2.3/questions/5", posts(question(answer_count=2)))
    providers.route("stackexchange", "/2.3/questions/5/answers",
                    lambda request: first if request.query["page"] == "1" else second)
    result = ketch.json("scrape", QUESTION)
    assert (result["title"], result["author"]) == ('Is "x" <b> safe?', "Ann O'Lee")
    assert result["markdown"] == (
        f"## Question by Ann O'Lee (score 4)\n\n- Posted: {DATE}\n- Tags: c, ub\n"
        "- CC BY-SA 4.0: <https://stackoverflow.com/q/5>\n\nWhy?\n\n"
        "## Accepted answer by unknown (score -2)\n\n- Posted: 2026-01-02T03:19:59Z\n"
        "- Link: <https://stackoverflow.com/a/8>\n\n[See](https://stackoverflow.com/q/1)\n\n"
        "## Answer by Bo (score 9)\n\n- Posted: 2026-01-02T03:19:59Z\n"
        "- Link: <https://stackoverflow.com/a/6>\n\n### Try\n\n"
        '````c\nif (a < b)\n\tputs("```");\n\n  *p = 0;\n````')
    asked, answers, _ = providers.requests("stackexchange")
    assert asked.query == {"site": "stackoverflow", "filter": "withbody"}
    assert answers.query == asked.query | {"sort": "votes", "order": "desc", "pagesize": "100",
                                           "page": "1"}
    assert "gzip" in asked.headers["Accept-Encoding"]


def test_answers_count_against_the_size_of_a_page(ketch, providers):
    ketch.configure(max_bytes=10000)
    providers.route("stackexchange", "/2.3/questions/5", posts(question(answer_count=99)))
    providers.route("stackexchange", "/2.3/questions/5/answers",
                    posts(answer(6, "word " * 1200), has_more=True))
    assert "max_bytes" in ketch("scrape", QUESTION, code=None).err
    assert len(providers.requests("stackexchange")) == 3


def test_an_answers_link_a_key_and_undeclared_gzip(ketch, providers):
    ketch.configure(stackexchange_api_key=KEY)
    providers.route("stackexchange", "/2.3/answers/6", posts(answer(6)))
    providers.route("stackexchange", "/2.3/questions/5",
                    gzip.compress(json.dumps(posts(question("<pre><h2>Open"))).encode()))
    markdown = ketch.json("scrape", "https://unix.stackexchange.com/a/6")["markdown"]
    assert sections(markdown) == ["Question by Ann O'Lee (score 4)"]
    assert [(request.query["site"], request.query["key"])
            for request in providers.requests("stackexchange")] == [("unix", KEY)] * 2


@pytest.mark.parametrize("reader, reply, reason", [
    ("stackexchange", posts(), "it has no such post"),
    ("stackexchange", Reply({"error_id": 502, "error_name": "throttle_violation",
                             "error_message": "too many"}, 400),
     "rate limited (HTTP 400: too many)"),
    ("arxiv", atom(), "it has no such paper"),
    ("arxiv", atom("<entry><id>https://arxiv.org/api/errors#x</id>"
                   "<summary>bad id</summary></entry>"), "bad id"),
])
def test_failures_that_look_like_something_else(ketch, providers, reader, reply, reason):
    url, path, _ = PAGES[reader]
    providers.route(reader, path, reply)
    assert reason in ketch.json("scrape", url)["warnings"][0]


def test_a_backoff_is_waited_for(ketch, providers):
    providers.route("stackexchange", "/2.3/questions/5", posts(question(answer_count=1), backoff=1))
    providers.route("stackexchange", "/2.3/questions/5/answers", posts(answer(6)))
    assert source(ketch, QUESTION) == "stackexchange"
    first, second = providers.requests("stackexchange")
    assert second.time - first.time >= 1


def test_a_long_backoff_fails_only_the_next_request(ketch, providers):
    url, path, _ = PAGES["stackexchange"]
    providers.route("stackexchange", path, posts(question(), backoff=900))
    assert source(ketch, "--no-cache", url) == "stackexchange"
    providers.route("stackexchange", path, posts(question(answer_count=1), backoff=900))
    assert "asked for a pause" in ketch.json("scrape", url)["warnings"][0]


def test_papers_are_asked_for_three_seconds_apart(ketch, providers):
    providers.route("arxiv", "/api/query", atom(PAPER))
    result, _ = ketch.json("scrape", "https://arxiv.org/abs/2601.00001",
                           "https://arxiv.org/abs/hep-th/9901001v1")["results"]
    assert (result["title"], result["author"]) == ("On Rings", "Ann Lee, Bo Li")
    assert result["markdown"] == (
        f"- arXiv: 2601.00001v2\n- Authors: Ann Lee, Bo Li\n- Submitted: {DATE}\n"
        "- This version: 2026-02-03T04:05:06Z\n- Categories: cs.DS, cs.OS\n- DOI: 10.1/x\n"
        "- PDF: <https://arxiv.org/pdf/2601.00001>\n\n## Abstract\n\n"
        "We study rings with $n_1 * n_2$ slots.")
    first, second = providers.requests("arxiv")
    assert {first.query["id_list"], second.query["id_list"]} == {"2601.00001", "hep-th/9901001v1"}
    assert second.time - first.time >= 2.5


def test_a_project_on_pypi(ketch, providers, pypi):
    result = ketch.json("scrape", PYPI)
    assert (result["title"], result["published"]) == ("ring 2.1.0", DATE)
    assert result["markdown"] == (
        f"Queues\n\n- Version: 2.1.0\n- Released: {DATE}\n- Licence: MIT\n- Python: >=3.9\n"
        "- Source: <https://ring.test/src>\n\n## Dependencies\n\n- attrs>=23\n\n"
        "## README\n\n### Ring\n\nFast.")

    readme = "Ring\n====\n" * 20000 + "End"
    providers.route("pypi", "/pypi/my-ring/1.0/json", project(
        description=readme, description_content_type=None, requires_dist=None, project_urls=None,
        yanked=True))
    markdown = ketch.json("scrape", "https://pypi.org/project/My_.Ring/1.0/")["markdown"]
    assert "- Yanked: yes" in markdown and "Dependencies" not in markdown
    assert markdown.endswith(f"```rst\n{readme}\n```")


def test_a_package_on_npm(ketch, providers):
    providers.route("npm", "/ring/latest", manifest())
    providers.route("npm", "/ring", package())
    result = ketch.json("scrape", "https://www.npmjs.com/package/ring")
    assert result["title"] == "ring 2.1.0"
    assert result["markdown"] == (
        "Queues\n\n- Version: 2.1.0\n- Licence: MIT\n- Node: >=20\n"
        "- Source: <https://ring.test/ring.git>\n\n## Dependencies\n\n- tiny ^1.0.0\n\n"
        "## README\n\n### Ring\n\nFast.")
    assert {request.headers["Accept"] for request in providers.requests("npm")} == {
        "application/json"}


def test_an_old_version_on_npm_says_whose_readme_it_has(ketch, providers):
    def read(whole):
        providers.route("npm", "/@acme%2fring", whole)
        return ketch.json("scrape", "--no-cache", "https://npmjs.com/package/@acme/ring/v/1.0.0")

    providers.route("npm", "/@acme%2fring/1.0.0", manifest(
        version="1.0.0", license={"type": "ISC"}, repository="acme/ring", deprecated="Use 2"))
    markdown = read(package())["markdown"]
    assert "- Deprecated: Use 2\n- Licence: ISC\n- Node: >=20\n- Source: acme/ring\n" in markdown
    assert sections(markdown) == ["Dependencies", "README of the newest version"]
    assert "README" not in read(package("ERROR: No README data found!"))["markdown"]
    assert read(Reply(status=500))["warnings"] == ["the README is left out: it failed (HTTP 500)"]


def test_reddit_goes_to_the_instance_that_is_set(ketch, providers, web):
    ketch.configure(private_hosts="deny")
    providers.route("reddit", "/r/c/comments/abc/slug", page("Thread"))
    providers.route("reddit", "/comments/abc", page("Thread"))
    for url in "https://old.reddit.com/r/c/comments/abc/slug/?sort=top", "https://redd.it/abc":
        result = ketch.json("scrape", url)
        assert (result["source"], result["markdown"]) == ("reddit", FILLER)
    assert providers.requests("reddit")[0].query == {"sort": "top"}
    assert source(ketch, "http://www.reddit.com/settings/restore") == "http"
    ketch("scrape", "--deny-domains", "reddit.com", "https://reddit.com/r/c", code=5)
    assert len(providers.asked()) == 2


@pytest.mark.parametrize("args, settings", [
    (["--no-readers"], {}), (["--raw"], {}), (["--select", "main"], {}),
    ([], {"readers": ["github", "NPM"]}), ([], {"readers": []}), ([], {"readers": ["none"]}),
    ([], {"allow_backends": ["brave"]}),
])
def test_what_bypasses_a_reader_bypasses_its_cached_page(ketch, providers, pypi, args, settings):
    assert source(ketch, PYPI) == "pypi"
    ketch.configure(**settings)
    result = ketch.json("scrape", PYPI, *args)
    assert result["source"] == "http" and "warnings" not in result
    assert providers.asked() == ["pypi"]


def test_forcing_the_browser_bypasses_a_readers_page(ketch, pypi):
    ketch("scrape", PYPI)
    ketch("scrape", "--offline", "--force-browser", PYPI, code=3)


def test_the_list_of_readers_can_be_set_emptied_and_locked(ketch, pypi, tmp_path):
    assert ketch.json("config")["readers"] == [*PAGES, "reddit"]
    assert "must list only github," in ketch("config", "set", "readers", "gitlab", code=2).error
    policy, chain = {"KETCH_POLICY": str(tmp_path / "policy.json")}, ["html", "jina"]
    (tmp_path / "policy.json").write_text(json.dumps({"readers": [], "extractors": chain}))
    for name, value in ("READERS", "pypi"), ("EXTRACTORS", "jina"), ("EXTRACTORS", "jina,html"):
        assert "would loosen" in ketch("config", env=policy | {f"KETCH_{name}": value}, code=5).err
    ketch("config", "set", "readers", "none")
    assert ketch.json("config")["readers"] == [] and source(ketch, PYPI) == "http"


def test_the_domain_lists_judge_the_url_that_was_asked_for(ketch, providers, pypi):
    def refused(*args):
        assert "_domains" in ketch("scrape", PYPI, *args, code=5).error

    refused("--deny-domains", "pypi.org")
    refused("--allow-domains", "other.test")
    assert providers.asked() == []
    assert source(ketch, "--allow-domains", "pypi.org", PYPI) == "pypi"
    refused("--deny-domains", "pypi.org")
    refused("--deny-domains", "pypi.org", "--offline")


def test_the_guard_robots_and_the_audit_log_apply(ketch, providers, pypi, web):
    ketch.configure(brave_api_key="key-0123456789", audit_log="stderr")
    assert "secret guard" in ketch("scrape", "http://pypi.org/project/key-0123456789", code=5).err
    web.route("/robots.txt", Reply("User-agent: *\nDisallow: /project", type="text/plain"))
    assert "robots.txt" in ketch("scrape", PYPI, env={"KETCH_ROBOTS": "always"}, code=5).err
    assert providers.asked() == []
    line = json.loads(ketch("scrape", PYPI).err.splitlines()[-1])
    assert line["purpose"] == "provider" and line["url"].endswith("/pypi/ring/json")


def test_a_readers_page_is_cached_tagged_and_searched_like_any(ketch, providers, pypi, web):
    fresh = ketch.json("scrape", PYPI)
    for args in [], ["--offline"]:
        assert ketch.json("scrape", PYPI, *args) == fresh | {"cached": True}
    assert "https://ring.test/src" in ketch("scrape", "--trim", PYPI).body
    ketch("tag", "add", "queues", PYPI)
    (bookmark,) = ketch.json("tag", "show", "queues")["pages"]
    assert (bookmark["title"], bookmark["cached"]) == ("ring 2.1.0", True)
    assert ketch.json("docs", "-b", "local", "attrs")["results"][0]["url"] == PYPI
    assert providers.asked() == ["pypi"] and not web.requests

    assert not ketch.json("scrape", PYPI, env={"KETCH_CACHE_TTL": "0"})["cached"]
    assert providers.asked() == ["pypi"]


def test_a_crawl_reads_the_site_itself(ketch, providers, pypi):
    ketch("scrape", PYPI)
    assert "The site's own" in ketch("crawl", "--depth", "0", PYPI).out
    assert ketch.json("scrape", PYPI)["cached"] and providers.asked() == ["pypi"]


def test_a_deadline_cancels_without_falling_back(ketch, providers, web):
    providers.route("pypi", "/pypi/ring/json", providers.server.held())
    ketch("scrape", "--timeout", "300ms", PYPI, code=6)
    assert not web.requests
