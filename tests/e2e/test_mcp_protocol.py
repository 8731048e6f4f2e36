"""The server itself: both eras, bad lines, concurrency, and its life."""

import itertools
import json
import signal
import socket
import time

import pytest

from support.crawling import build
from support.mcp import Session
from support.program import children, is_alive, status_of, wait_until
from support.server import page

VERSION = "io.modelcontextprotocol/protocolVersion"
STATELESS = {VERSION: "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
PING = {"jsonrpc": "2.0", "method": "ping"}


@pytest.mark.parametrize("asked, agreed", [
    *((v, v) for v in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")),
    ("1999-01-01", "2025-11-25")])
def test_the_handshake(mcp, asked, agreed):
    result = mcp.ask("initialize", protocolVersion=asked, capabilities={})["result"]
    assert (result["protocolVersion"], result["capabilities"]) == (agreed, {"tools": {}})
    assert result["serverInfo"]["name"] == "ketch" and "[precondition]" in result["instructions"]
    mcp.write({"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert mcp.ask("ping")["result"] == {}
    assert children(mcp.process.pid) == []


def test_the_stateless_era(mcp):
    for method in ("server/discover", "tools/list"):
        result = mcp.ask(method, _meta=STATELESS)["result"]
        assert (result["resultType"], result["ttlMs"], result["cacheScope"]) == (
            "complete", 0, "private")
    assert mcp.ask("tools/list", _meta=STATELESS | {VERSION: "2030"})["error"]["data"] == {
        "supported": ["2026-07-28"], "requested": "2030"}
    assert mcp.ask("tools/list", _meta={VERSION: "2026-07-28"})["error"]["code"] == -32602
    assert mcp.ask("server/discover")["error"]["code"] == -32602
    assert "resultType" not in mcp.ask("tools/list")["result"]


@pytest.mark.parametrize("line, code, id_", [
    (b"{", -32700, None), (b"\xff\x00", -32700, None), (b"[" * 100_000, -32700, None),
    (b"7", -32600, None), (b"[]", -32600, None), (b'"' + b"x" * (100 << 20) + b'"', -32600, None),
    (PING | {"id": None}, -32600, None), ({"id": "a", "method": "ping"}, -32600, "a"),
    (PING | {"id": 0, "method": "nope"}, -32601, 0), (PING | {"id": 1, "params": []}, -32602, 1),
    (PING | {"id": 1, "method": "tools/call", "params": {"name": "nope"}}, -32602, 1),
    (PING | {"id": 1, "method": "tools/call", "params": {"name": "tag", "arguments": 1}},
     -32602, 1),
], ids=itertools.count())
def test_a_bad_line_gets_an_error_and_the_server_goes_on(mcp, line, code, id_):
    mcp.write(line)
    response = mcp.read()
    assert (response["error"]["code"], response["id"]) == (code, id_)
    assert mcp.ask("ping")["result"] == {}


def test_what_gets_no_answer(mcp):
    for line in (b"", b" \r", PING, {"jsonrpc": "2.0", "id": 9, "result": {}}, [PING],
                 PING | {"method": "notifications/cancelled", "params": {"requestId": 77}}):
        mcp.write(line)
    mcp.write(b"\xef\xbb\xbf" + json.dumps(PING | {"id": "7"}).encode() + b"\r")
    assert mcp.read()["id"] == "7"


def test_a_batch_gets_one_array(mcp):
    call = {"method": "tools/call", "params": {"name": "tag", "arguments": {"operation": "list"}}}
    mcp.write([PING | {"id": 1} | call, PING, PING | {"id": 2}])
    assert sorted(response["id"] for response in mcp.read()) == [1, 2]


def scrape(mcp, url):
    return mcp.send("tools/call", name="scrape", arguments={"url": url})


def test_calls_run_side_by_side_and_queue_past_the_limit(mcp, site):
    site.otherwise = site.held(page())
    slow = {scrape(mcp, f"{site.url}/{n}") for n in range(100)}
    wait_until(lambda: len(site.requests) > 1)
    assert mcp.ask("ping")["result"] == {}
    site.release()
    responses = [mcp.read() for _ in slow]
    assert {response["id"] for response in responses} == slow
    assert not any(response["result"].get("isError") for response in responses)


def test_cancelling_closes_the_connection_and_sends_nothing(mcp):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        number = scrape(mcp, f"http://127.0.0.1:{listener.getsockname()[1]}/a")
        with listener.accept()[0] as connection:
            connection.settimeout(20)
            assert connection.recv(9999).startswith(b"GET /a")
            mcp.write(PING | {"method": "notifications/cancelled", "params": {"requestId": number}})
            assert connection.recv(9999) == b""
    assert mcp.ask("ping")["result"] == {}


@pytest.mark.parametrize("tool", ["scrape", "crawl"])
def test_progress(mcp, site, tool):
    url = build(site, {"/a": ["/b", "/c"], "/b": [], "/c": []})
    arguments = {"url": url} if tool == "crawl" else {"urls": [url] * 3}
    mcp.ask("tools/call", name=tool, arguments=arguments)
    mcp.ask("tools/call", name=tool, arguments=arguments, _meta={"progressToken": "p"})
    assert [(n["params"]["progressToken"], n["params"]["progress"])
            for n in mcp.notifications] == [("p", 1), ("p", 2), ("p", 3)]


def test_the_list_of_tools_is_small(mcp):
    tools = mcp.tools()
    assert list(tools) == ["search", "code", "docs", "scrape", "crawl", "tag"]
    assert all(tool.pop("outputSchema")["type"] == "object" for tool in tools.values())
    assert len(json.dumps(list(tools.values()))) < 12_000
    assert tools["scrape"]["annotations"] == {"readOnlyHint": True, "openWorldHint": True}
    assert tools["tag"]["annotations"] == {"readOnlyHint": False, "openWorldHint": False}


def test_the_config_chooses_names_and_describes_the_tools(ketch, mcp):
    mcp.tools()
    ketch.configure(mcp_tools=["tag", "arxiv"], mcp_tool_names={"Tag": "bookmarks"},
                    mcp_tool_descriptions={"tag": "Ours."})
    tools = mcp.tools()
    assert list(tools) == ["bookmarks", "arxiv"] and tools["bookmarks"]["description"] == "Ours."
    assert mcp.call("bookmarks", operation="list") == {"tags": []}
    assert all("error" in mcp.ask("tools/call", name=name) for name in ("tag", "scrape"))
    instructions = mcp.ask("initialize")["result"]["instructions"]
    assert "bookmarks:" in instructions and "scrape" not in instructions
    for names in ('{"tag": "scrape"}', '{"tag": "a b"}', '{"nope": "a"}', '{"tag": 1}'):
        ketch("config", "set", "mcp_tool_names", names, code=2)


@pytest.mark.parametrize("broken", ["{", '{"cookie_file": "missing"}'])
def test_a_broken_config_keeps_the_last_good_one(ketch, mcp, site, broken):
    url = site.route("/a", page())
    mcp.call("scrape", url=url)
    ketch.config_path.write_text(broken)
    mcp.call("scrape", url=url)
    mcp.call("scrape", url=url)
    ketch.config_path.write_text("{}")
    assert mcp.refusal("scrape", url=url).startswith("[precondition] ")
    assert mcp.close().err.count("last good settings") == 1


def test_a_broken_policy_stops_the_calls(ketch, providers):
    policy = ketch.home / "policy"
    ketch.config_path.write_text("{}")
    policy.write_text('{"mcp_max_chars": 500, "egress_lock": "on"}')
    mcp = Session(ketch, env={"KETCH_POLICY": str(policy)})
    assert str(policy) in mcp.refusal("scrape", url="http://localhost:1/", max_chars=501)
    assert str(policy) in mcp.refusal("search", query="x", searxng_url="http://localhost:1")
    policy.write_text("{")
    assert str(policy) in mcp.refusal("tag", operation="list")
    mcp.close()


@pytest.mark.parametrize("broken", ["{", '{"cookie_file": "missing"}'])
def test_a_broken_config_does_not_keep_an_old_policy(ketch, providers, site, broken):
    policy, url = ketch.home / "policy", site.route("/a", page())
    policy.write_text('{"private_allow": ["127.0.0.1"]}')
    good = ketch.config_path.read_text()
    mcp = Session(ketch, env={"KETCH_POLICY": str(policy)})
    mcp.call("scrape", url=url)
    ketch.config_path.write_text(broken)
    policy.write_text('{"private_allow": ["127.0.0.1"], "deny_domains": ["127.0.0.1"]}')
    assert "policy has changed" in mcp.refusal("scrape", url=url)
    ketch.config_path.write_text(good)
    assert "deny_domains" in mcp.refusal("scrape", url=url)
    mcp.close()


@pytest.mark.parametrize("text, code", [("{", 2), ('{"cookie_file": "missing"}', 5)])
def test_it_does_not_start_on_a_bad_config(ketch, text, code):
    ketch.configure()
    ketch.config_path.write_text(text)
    assert ketch("mcp", "serve", "--json", code=code).out == ""


def test_an_idle_server_sleeps_and_holds_no_lock(ketch, mcp, site):
    url = site.route("/a", page())
    mcp.call("scrape", url=url, tag="t")
    family = [mcp.process.pid, *children(mcp.process.pid)]

    def sleeps():
        def wakings():
            return [status_of(pid)["voluntary_ctxt_switches"] for pid in family]
        before = wakings()
        time.sleep(1.2)
        return wakings() == before

    wait_until(sleeps)
    ketch("cache", "clear")
    ketch("tag", "remove", "t")
    assert not mcp.call("scrape", url=url)["results"][0]["cached"]


def test_piped_requests_are_answered(ketch):
    call = {"method": "tools/call", "params": {"name": "tag", "arguments": {"operation": "list"}}}
    assert "result" in ketch("mcp", "serve", stdin=json.dumps(PING | {"id": 1} | call)).json


@pytest.mark.parametrize("how, code", [(None, 0), (signal.SIGTERM, 6)])
def test_it_ends_with_its_workers(mcp, site, how, code):
    scrape(mcp, site.route("/a", site.held()))
    wait_until(lambda: site.requests)
    workers = children(mcp.process.pid)
    if how:
        mcp.process.send_signal(how)
    assert mcp.close(code).out == "" and workers and not any(map(is_alive, workers))
