"""Whom `auto` asks, and in what order: filters, the cache, and config search_order."""

import json

import pytest

from support.contracts import KEY, SEARCH, tool_reply
from support.providers import hits
from support.server import Reply

A, B = "https://a.test/", "https://b.test/"
RANKING = [f"{A}{n}" for n in range(100)]


def urls(found):
    return [hit["url"] for hit in found["results"]]


@pytest.fixture
def answer(providers):
    def route(name, *found):
        providers.route(name, SEARCH[name].path, SEARCH[name].answer(*found))
    return route


@pytest.fixture
def keenable(providers):
    return lambda *found: providers.route("keenable", "/v1/search/public", hits(*found))


@pytest.mark.parametrize("flags, order", [
    ("--site=a.test --freshness=month", "exa keenable youcom firecrawl ddg parallel"),
    ("--language=de", "firecrawl ddg parallel exa keenable youcom"),
    ("--language=de --site=a.test", "firecrawl ddg exa keenable youcom parallel"),
    ("--offset=60 --language=de", "firecrawl exa youcom ddg parallel keenable"),
    ("--offset=3", "parallel exa keenable youcom firecrawl ddg"),
])
def test_those_that_can_apply_the_filters_go_first(ketch, providers, flags, order):
    ketch("search", *flags.split(), "x", code=4)
    assert providers.asked() == order.split()


def test_an_offset_gives_a_later_page(ketch, answer):
    answer("parallel", *RANKING[:10])
    answer("exa", *RANKING[:15])
    found = ketch.json("search", "--offset=10", "x")
    assert urls(found) == RANKING[10:15] and "warnings" not in found


@pytest.mark.parametrize("flags, env", [(["--site=a.test"], {}), (["--exclude-site=b.test"], {}),
                                        ([], {"KETCH_DENY_DOMAINS": "b.test"})])
def test_the_chain_goes_on_when_sifting_leaves_nothing(ketch, providers, keenable, flags, env):
    providers.route("searxng", "/search", hits(B))
    keenable(A)
    for is_cached in False, True:
        found = ketch.json("search", *flags, "x", env=env)
        assert (found["backend"], urls(found)) == ("keenable", [A])
        assert ("searxng" in providers.asked()) != is_cached


def test_if_nobody_does_better_the_empty_list_says_why(ketch, providers):
    providers.route("exa", "/mcp", tool_reply(json.dumps(hits(B, B + "2"))))
    found = ketch.json("search", "--site=a.test", "x")
    assert (found["backend"], found["results"], found["off_site"]) == ("exa", [], 2)
    assert "another site" in found["warnings"][0] and len(found["errors"]) == 5
    assert ketch("search", "-b", "exa", "--site=a.test", "x").frontmatter["off_site"] == 2


def test_a_new_key_is_used_at_once(ketch, answer):
    answer("parallel", A)
    answer("brave", B)
    assert "cached" not in ketch("search", "x").frontmatter
    assert ketch("search", "x").frontmatter["cached"] is True
    ketch.configure(brave_api_key=KEY)
    assert urls(ketch.json("search", "x")) == [B]


def test_a_resting_provider_still_answers_from_the_cache(ketch, providers, answer):
    answer("parallel", A)
    answer("exa", B)
    ketch("search", "one")
    providers.route("parallel", "/mcp", Reply(status=429))
    assert urls(ketch.json("search", "two")) == [B]
    assert urls(ketch.json("search", "one")) == [A]


def test_search_order_is_the_whole_chain(ketch, providers):
    ketch.configure(search_order=["ddg", "Tavily", "parallel", "exa"], brave_api_key=KEY)
    for flags, order in [([], "ddg tavily parallel exa"),
                         (["--freshness=day"], "ddg tavily parallel exa"),
                         (["--offset=15"], "tavily exa ddg parallel")]:
        ketch("search", *flags, "x", code=4)
        assert providers.asked() == order.split()


def test_one_that_cannot_run_is_skipped_with_a_warning(ketch, providers, keenable):
    keenable(A)
    ketch.configure(search_order=["brave", "degoog", "ddg", "keenable"],
                    allow_backends=["brave", "degoog", "keenable"])
    found = ketch.json("search", "x")
    assert urls(found) == [A] and providers.asked() == ["keenable"]
    for warning, cause in zip(found["warnings"], ["brave_api_key", "degoog_url", "allow_backends"],
                              strict=True):
        assert warning.startswith("[precondition] config search_order: ") and cause in warning

    ketch.configure(search_order=["brave"])
    error = ketch("search", "x", code=5).error
    assert "search_order" in error and "brave_api_key" in error and providers.asked() == []
    ketch("search", "-b", "keenable", "x")


def test_the_go_ketchs_browser_engines_are_skipped(ketch, keenable):
    keenable(A)
    ketch.configure(search_order=["google", "google_ai", "ddg_lite", "keenable"])
    found = ketch.json("search", "x")
    assert urls(found) == [A] and len(found["warnings"]) == 3


@pytest.mark.parametrize("order", [["auto"], ["brav"], ["ddg", "DDG"]])
def test_a_search_order_lists_providers_once_each(ketch, order):
    ketch("config", "set", "search_order", json.dumps(order), code=2)
