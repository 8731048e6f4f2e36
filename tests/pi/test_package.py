"""What a model and a person get from ketch's package in the real pi."""

import base64
import json
import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.mcp import unfenced
from support.program import ROOT
from support.providers import hits
from support.server import FILLER, page

SIX = {f"ketch_{name}" for name in ("search", "code", "docs", "scrape", "crawl", "tag")}

# Stands in for ketch where a test needs a server that asks a question, or dies.
FALSE_KETCH = """
import json, sys
def send(**message): print(json.dumps(message), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message.get("method") == "initialize":
        declared = message["params"]["capabilities"]
        send(id=message["id"], result={})
    elif message.get("method") == "tools/list":
        schema = {"type": "object", "properties": {"query": {"type": "string"}}}
        send(id=message["id"], result={"tools": [
            {"name": "search", "description": "Search", "inputSchema": schema}]})
    elif message.get("method") == "tools/call":
        if message["params"]["arguments"]["query"] == "die":
            sys.exit("first line\\nlast words")
        answer = declared
        if declared:
            send(id="form", method="elicitation/create", params={
                "message": "Go on?", "requestedSchema": {"properties": {
                    "who": {"type": "string"}, "how": {"enum": ["a", "b"]}}}})
            answer = json.loads(sys.stdin.readline())["result"]
        send(id=message["id"], result={"content": [{"type": "text", "text": json.dumps(answer)}]})
"""


@pytest.fixture
def false_ketch(pi):
    path = pi.folder / "false-ketch"
    path.write_text(f"#!{sys.executable}{FALSE_KETCH}")
    path.chmod(0o755)
    pi.configure(command=str(path))


@contextmanager
def rpc(pi):
    """Gives a function that sends a command, and returns the next event of some type."""
    with pi.start("--mode", "rpc", "--model", "scripted/model") as process:
        def ask(until, **command):
            if command:
                print(json.dumps(command), file=process.stdin, flush=True)
            while (event := json.loads(process.stdout.readline()))["type"] != until:
                pass
            return event
        try:
            yield ask
            process.communicate("", timeout=30)
        finally:
            process.kill()


def descendants_left(pi):
    """The children of this test's pi are known by the home that they inherit."""
    def has_our_home(process):
        try:
            return f"HOME={pi.ketch.home}\0".encode() in (process / "environ").read_bytes()
        except OSError:
            return False
    return [process.name for process in Path("/proc").glob("[0-9]*") if has_our_home(process)]


def test_calls_reach_the_model_and_a_private_url_is_refused(pi, providers, site, serve):
    private = serve("127.0.0.2")
    providers.route("searxng", "/search", hits("https://a.test/found"))
    found, read, refused = pi.call(
        ("ketch_search", {"query": "x", "backend": "searxng"}),
        ("ketch_scrape", {"url": site.route("/a", page("A"))}),
        ("ketch_scrape", {"url": private.route("/a", page())}))
    assert "url: https://a.test/found" in unfenced(found)
    assert unfenced(read) == f"# A\n\n{FILLER}"
    assert refused.startswith("[precondition] ") and private.connections == 0
    request = pi.model.requests[0].json
    assert SIX <= {tool["function"]["name"] for tool in request["tools"]}
    assert "learn through ketch_search" in json.dumps(request["messages"])
    assert descendants_left(pi) == []


def test_a_missing_ketch_does_not_stop_pi(pi):
    pi.configure(command=str(pi.folder / "absent"))
    result, = pi.call(("ketch_search", {"query": "x"}))
    assert result.startswith("[precondition] ") and "ENOENT" in result and "/reload" in result


def test_a_megabyte_of_japanese_comes_whole_within_the_limit(pi, site):
    text = "".join(f"東京の天気は晴れ、{n}番目の文です。" for n in range(21_000))
    url = site.route("/ja", page("Ja", text))

    def script(results):
        cursor = results and re.search(r"^next_cursor: (.*)", results[-1], re.M)
        more = {"cursor": cursor[1]} if cursor else {}
        return [("ketch_scrape", {"url": url, "max_chars": 999_999} | more)] * (
            bool(cursor) or not results)

    pi.configure(max_bytes=999_999)
    pi.script = script
    results = [m["content"] for m in pi.prompt()["messages"] if m["role"] == "tool"]
    assert len(text.encode()) > 1_000_000
    assert 50_000 < max(len(r.encode()) for r in results) <= 51_200
    assert "".join(unfenced(result).split("\n\n")[1] for result in results) == text
    spilled = Path(re.search(r"^spill_path: (.*)", results[0], re.M)[1])
    assert unfenced(spilled.read_text()) == text


def test_an_aborted_crawl_stops_its_requests(pi, site):
    def slow(number):
        return lambda request: time.sleep(0.3) or page(
            f"Page {number}", f"{FILLER} {number} <a href=/{number + 1}>Next</a>")

    for number in range(100):
        site.route(f"/{number or ''}", slow(number))
    pi.script = lambda results: [("ketch_crawl", {"url": site.url, "depth": 99})] * (not results)
    with rpc(pi) as ask:
        update = ask("tool_execution_update", type="prompt", message="Go")
        assert update["partialResult"]["details"]["progress"] == 1
        end = ask("tool_execution_end", type="abort")
        assert end["isError"] and end["result"]["content"][0]["text"].startswith("[cancelled]")
        time.sleep(1)
        before = len(site.requests)
        time.sleep(2)
        assert len(site.requests) == before < 25 and len(descendants_left(pi)) > 1
    assert descendants_left(pi) == []


@pytest.mark.parametrize("source", ["installed", "repository"])
def test_the_command_and_the_skill_load(pi, source):
    if source == "repository":
        pi.run("remove", pi.package)
        pi.run("install", ROOT)
    with rpc(pi) as ask:
        commands = ask("response", type="get_commands")["data"]["commands"]
        assert {"ketch-doctor", "skill:ketch"} <= {command["name"] for command in commands}
        assert "sandbox" in ask("extension_ui_request", type="prompt",
                                message="/ketch-doctor")["message"]


def test_lite_and_other_names(pi):
    pi.configure(preset="lite", tools={"search": {"name": "find_online"}})
    tools = pi.tools()
    assert not SIX & set(tools) and set(tools["find_online"]["parameters"]["properties"]) == {
        "query", "limit"}
    assert set(tools["web_fetch"]["parameters"]["properties"]) == {"url", "focus", "cursor"}
    pi.ketch.configure(mcp_tool_names={"scrape": "browse", "code": "grep_world"})
    pi.configure(tools={"code": {"enabled": False}})
    assert {"browse", "grep_world", "ketch_scrape"} & set(pi.tools()) == {"browse"}


def test_deferred_tools_are_found_by_a_search(pi):
    pi.configure(activation="deferred")
    pi.call(("tool_search", {"query": "read web pages as Markdown"}))
    before, after = ({tool["function"]["name"] for tool in request.json["tools"]}
                     for request in pi.model.requests)
    assert "tool_search" in before and not SIX & before and "ketch_scrape" in after


@pytest.mark.parametrize("settings, field", [
    ({"max_byte": 1}, "max_byte"), ({"preset": "small"}, "preset"),
    ({"tools": {"scrape": {"name": "read"}}}, "tools.scrape.name"),
    ({"tools": {"code": {"name": "ketch_search"}}}, "tools.code.name")])
def test_bad_settings_are_named(pi, settings, field):
    pi.configure(**settings)
    assert f"ketch.json: {field}" in pi.run("-p", "--model", "scripted/model", "Go")


def test_a_server_that_dies_is_replaced_and_nobody_answers_for_the_person(pi, false_ketch):
    pi.script = lambda results: [("ketch_search", {"query": query})
                                 for query in ["die", "ask"][len(results):][:1]]
    assert [m["content"] for m in pi.prompt()["messages"] if m["role"] == "tool"] == [
        "[upstream] last words", "{}"]


@pytest.mark.parametrize("replies, answer", [
    ([{"value": "me"}, {"value": "b"}, {"confirmed": True}],
     {"action": "accept", "content": {"who": "me", "how": "b"}}),
    ([{"cancelled": True}], {"action": "cancel"})])
def test_a_form_is_shown_as_dialogs(pi, false_ketch, replies, answer):
    pi.script = lambda results: [("ketch_search", {"query": "ask"})] * (not results)
    with rpc(pi) as ask:
        event = ask("extension_ui_request", type="prompt", message="Go")
        for reply in replies:
            event = ask("tool_execution_end" if reply is replies[-1] else "extension_ui_request",
                        type="extension_ui_response", id=event["id"], **reply)
        assert json.loads(event["result"]["content"][0]["text"]) == answer


def test_a_call_and_its_result_show_as_one_line_each(pi, site):
    """An export draws them with the package's own functions."""
    url = site.route("/a", page("Tides", "One two three"))
    pi.script = lambda results: [("ketch_scrape", {"url": url})] * (not results)
    with rpc(pi) as ask:
        ask("agent_end", type="prompt", message="Go")
        path = ask("response", type="export_html")["data"]["path"]
    data = re.search(r'id="session-data"[^>]*>([^<]*)', (pi.ketch.home / path).read_text())[1]
    drawn, = json.loads(base64.b64decode(data))["renderedTools"].values()
    assert f"ketch_scrape {url}" in drawn["callHtml"]
    assert "Tides, 3 words" in drawn["resultHtmlCollapsed"]
    assert "One two three" in drawn["resultHtmlExpanded"]
