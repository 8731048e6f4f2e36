"""Rate limits in each form that providers give them, and how long ketch then stays away."""

import json
import time

import pytest

from support.contracts import KEY, SEARCH, tool_reply
from support.server import Reply, page

A = "https://a.test/"
EXA_LIMIT = tool_reply("Please come back later.", _meta={"ai.exa/rateLimited": True})


def windows(remaining, reset):
    return Reply(status=429, headers={"X-RateLimit-Remaining": remaining,
                                      "X-RateLimit-Reset": reset})


@pytest.mark.parametrize("name, reply, flags", [
    ("exa", EXA_LIMIT, []),
    ("exa", EXA_LIMIT, ["--site=a.test"]),
    ("exa", tool_reply("You've hit Exa's free MCP rate limit."), []),
    ("parallel", tool_reply("Free-tier rate limit reached"), []),
    ("youcom", tool_reply("Too Many Requests", isError=True), []),
    ("youcom", tool_reply(json.dumps({"error": "rate_limit_exceeded"})), []),
    ("firecrawl", Reply({"message": "Daily limit reached"}), []),
])
def test_a_limit_inside_a_200_sends_the_provider_to_the_end(ketch, providers, name, reply, flags):
    ketch.configure(search_order=[name, "ddg"])
    providers.route(name, SEARCH[name].path, reply)
    assert f"{name}: rate limited" in ketch("search", *flags, "one", code=4).error
    ketch("search", *flags, "two", code=4)
    assert providers.asked() == [name, "ddg", "ddg", name]


def test_hits_about_rate_limits_are_hits(ketch, providers):
    record = SEARCH["exa"].hit(A, "Rate limit", "free MCP rate limit (429)")
    providers.route("exa", "/mcp", tool_reply(record, _meta={"ai.exa/rateLimited": False}))
    assert ketch.json("search", "-b", "exa", "x")["result_count"] == 1


def test_exas_extractor_has_the_same_limit(ketch, providers, web):
    ketch.configure(extractors=["exa"])
    web.otherwise = page()
    providers.route("exa", "/mcp", EXA_LIMIT)
    assert "rate limited (HTTP 200: without a key it allows 50 calls a day)" in ketch(
        "scrape", "http://thin.test/a", code=None).err


@pytest.mark.parametrize("name, reply, wait", [
    ("brave", windows("0, 1500", "7, 1400000"), "7s"),
    ("brave", windows("1, 0", "1, 1400000"), "17d"),
    ("brave", windows("0,0", "1,1400000"), "17d"),
    ("brave", windows("1, 1500", "1, 1400000"), None),
    ("brave", windows("1, 0", "1"), None),
    ("firecrawl", Reply({"success": False, "retry_after_seconds": 41.2}, 429), "42s"),
    ("firecrawl", Reply({"error": "Rate limit exceeded. Retry after 32s, please."}, 429), "32s"),
    ("tavily", Reply({"error": {"message": "Cap", "retry_after_seconds": 50}}, 429), "50s"),
    ("tavily", Reply({"retry_after_seconds": 1e300}, 429), "365d"),
    ("keenable", Reply(status=429, headers={
        "X-RateLimit-Remaining": 0, "X-RateLimit-Reset": "2999-01-02T12:00:45.000Z"}), "365d"),
    ("serply", Reply(status=429, headers={"RateLimit-Remaining": 0, "RateLimit-Reset": 9}), "9s"),
])
def test_the_wait_is_that_of_the_window_that_is_spent(ketch, providers, name, reply, wait):
    ketch.configure(**{f"{name}_api_key": KEY})
    providers.route(name, SEARCH[name].path, reply)
    error = ketch("search", "-b", name, "x", code=4).error
    assert error.partition("; try again in ")[2] == (wait or "")
    assert providers.asked() == [name]


def test_a_limit_by_the_second_is_waited_out_once(ketch, providers):
    ketch.configure(search_order=["brave", "ddg"], brave_api_key=KEY)
    replies = [windows("0, 1500", "1, 1400000")] * 3 + [SEARCH["brave"].answer(A)]
    providers.route("brave", SEARCH["brave"].path, lambda request: replies.pop(0))
    ketch("search", "one", code=4)
    first, second = providers.requests("brave")
    assert second.time - first.time >= 1 and providers.asked() == ["brave", "brave", "ddg"]
    time.sleep(1)
    assert ketch.json("search", "two")["backend"] == "brave" and "ddg" not in providers.asked()


def test_a_spent_month_ends_with_a_new_key(ketch, providers):
    ketch.configure(search_order=["brave", "ddg"], brave_api_key=KEY)
    providers.route("brave", SEARCH["brave"].path, windows("1, 0", "1, 1400000"))
    for env in {}, {}, {"KETCH_BRAVE_API_KEY": "another"}:
        ketch("search", "x", env=env, code=4)
    assert providers.asked() == ["brave", "ddg", "ddg", "brave", "brave", "ddg"]
