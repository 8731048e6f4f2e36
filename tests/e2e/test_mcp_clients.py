"""Every tool, called by the official TypeScript clients."""

import json
import subprocess

import pytest

from support.contracts import serve_every_kind
from support.crawling import build
from support.program import PATIENCE_S, ROOT
from support.server import Reply

TOOLS = ["search", "code", "docs", "scrape", "crawl", "tag", "arxiv", "github"]


@pytest.mark.parametrize("kind", ["sdk", "client", "stateless"])
def test_every_tool(ketch, providers, site, kind):
    url = build(site, {"/a": ["/b", "/gone"], "/b": []})
    serve_every_kind(providers, url)
    ketch.configure(private_allow=["127.0.0.1"], mcp_tools=TOOLS)
    calls = [
        ("search", {"query": "x", "scrape": True, "max_chars": 9, "tag": "t"}, "results"),
        ("search", {"query": "x", "multi": ["searxng", "ddg"]}, "errors"),
        ("code", {"query": "repo:x"}, "warnings"),
        ("docs", {"query": "x"}, "results"),
        ("docs", {"query": "x", "resolve": True}, "matches"),
        ("docs", {"query": "fox", "backend": "local"}, "results"),
        ("arxiv", {"query": "x", "sort_by": "submitteddate"}, "results"),
        ("github", {"query": "x", "sort": "stars"}, "results"),
        ("scrape", {"urls": [url, site.url + "/gone"], "page": 1}, "results"),
        ("scrape", {"url": url, "raw": True}, "results"),
        ("scrape", {"url": url, "focus": "fox", "spill": True}, "results"),
        ("crawl", {"url": url}, "errors"),
        ("crawl", {"url": url, "output": "urls", "query": "page"}, "urls"),
        ("crawl", {"url": url, "output": "index"}, "library"),
        ("docs", {"query": "fox", "library": f"127.0.0.1:{site.port}"}, "results"),
        ("tag", {"operation": "add", "tag": "t", "urls": [site.url]}, "tagged"),
        ("tag", {"operation": "show", "tag": "t"}, "pages"),
        ("tag", {"operation": "list"}, "tags"),
        ("tag", {"operation": "remove", "tag": "t"}, "removed"),
        ("scrape", {"url": site.route("/shut", Reply(status=403))}, "error"),
    ]
    run = subprocess.run(
        ["node", ROOT / "tests/support/mcp_client.cjs", kind, *ketch.command, "mcp", "serve"],
        input=json.dumps([{"name": name, "arguments": arguments} for name, arguments, _ in calls]),
        env=ketch.env | {"NODE_PATH": str(ROOT / "build/npm/node_modules")},
        text=True, capture_output=True, timeout=PATIENCE_S)
    assert run.returncode == 0, run.stderr
    report = json.loads(run.stdout)
    assert [tool["name"] for tool in report["tools"]] == TOOLS and report["progress"] > 0
    for (_, _, member), result in zip(calls, report["results"], strict=True):
        assert result.get("isError", False) == (member == "error"), result
        assert result["structuredContent"][member]
