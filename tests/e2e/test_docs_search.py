"""The docs backend search, with stand-ins for the search provider and for every site."""

import pytest

from support.providers import hits
from support.server import FILLER, Reply, page

FORUM = [f"http://forum.test/thread{n}" for n in range(2)]
MANUAL = [f"http://ring.test/docs/{n}" for n in range(5)]


def chapter(name):
    return (f"<title>{name}</title><main><h2>History</h2><p>{FILLER}</p>"
            f"<h2>Pushing</h2><p>To push an item in {name}, call ring_push. {FILLER}</p></main>")


@pytest.fixture
def docs(ketch, providers, web):
    def run(*args, found=(FORUM[0], MANUAL[0], MANUAL[0] + "#top", FORUM[1], *MANUAL[1:]), code=0):
        for server in (providers.server, web):
            server.route("/searxng/search", hits(*found))
        return ketch("docs", "--json", *args, code=code)

    ketch.configure(backend="searxng", searxng_url=providers.server.url + "/searxng",
                    docs_backend="search")
    web.otherwise = lambda request: chapter(request.path)
    run.queries = lambda: [request.query["q"]
                           for request in providers.server.requests + web.requests
                           if request.path == "/searxng/search"]
    run.pages = lambda: sorted(request.target for request in web.requests
                               if ".test/" in request.target)
    return run


def test_the_best_sections_of_three_pages_of_the_best_site(ketch, docs, web):
    web.route("/earlier", page("Push", "Push an item, push an item, push an item."))
    ketch("scrape", "http://ring.test/earlier")
    web.requests.clear()
    found = docs("push an item").json
    assert (docs.queries(), docs.pages()) == (["push an item documentation"], MANUAL[:3])
    assert found["backend"] == "search" and "warnings" not in found
    assert [hit["url"].split("#")[0] for hit in found["results"]] == MANUAL[:3]
    for hit in found["results"]:
        assert (hit["source"], hit["library"]) == ("search", "ring.test")
        assert "ring_push" in hit["snippet"] and "History" not in hit["snippet"]


def test_the_text_names_only_this_backend(ketch, docs):
    docs("push")
    assert "\nbackend: search\n" in ketch("docs", "push").out


def test_the_budget_holds(docs):
    results = docs("--tokens", "50", "push").json["results"]
    assert len(results) == 1 and len(results[0]["snippet"]) <= 200


@pytest.mark.parametrize("library, query", [("next.js", "next.js push documentation"),
                                            ("http://forum.test", "push site:forum.test")])
def test_a_library_is_words_or_a_host(docs, library, query):
    docs("--library", library, "push")
    assert docs.queries() == [query]


def test_a_site_that_gives_no_page_yields_to_the_next(docs, web):
    for n in range(3):
        web.route(f"/docs/{n}", Reply(status=403))
    found = docs("push").json
    assert {hit["library"] for hit in found["results"]} == {"forum.test"}
    assert len(found["warnings"]) == 3 and MANUAL[0] in found["warnings"][0]


def test_failures(docs, web):
    web.otherwise = Reply(status=403)
    assert "HTTP 403" in docs("push", code=4).error
    docs("nothing", found=[], code=3)
    docs("--resolve", "ring", code=2)


def test_a_hit_on_a_private_host_is_not_fetched(ketch, providers, site):
    providers.route("searxng", "/search", hits(site.route("/docs/a", chapter("a"))))
    ketch("docs", "-b", "search", "push", env={"KETCH_BACKEND": "searxng"}, code=5)
    assert site.requests == []


def test_the_default_backend_suggests_it(ketch, mcp, providers):
    providers.route("context7", "/api/v2/libs/search", Reply(status=429))
    assert "try --backend search" in ketch("docs", "push", code=4).error
    assert "try backend search" in mcp.refusal("docs", query="push")
