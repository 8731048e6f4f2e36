"""The searxng provider against Debian's searx, whose only engine is a server on loopback.

`make deps test-searx` runs it. The file's name keeps it out of `make test`.
"""

import os
from pathlib import Path

import pytest
import yaml

from support.daemons import daemon, free_port
from support.marks import needs_names
from support.server import Reply

EXAMPLE_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")
pytestmark = needs_names


@pytest.fixture
def searx(tmp_path, site):
    settings, port = yaml.safe_load(EXAMPLE_SETTINGS.read_text()), free_port()
    settings["server"] |= {"port": port, "secret_key": os.urandom(16).hex()}
    settings["engines"] = [{
        "name": "loopback", "shortcut": "lo", "engine": "json_engine", "enable_http": True,
        "search_url": site.url + "/find?q={query}&page={pageno}", "paging": True, "timeout": 30,
        "results_query": "hits", "url_query": "url", "title_query": "title",
        "content_query": "text"}]
    path = tmp_path / "settings.yml"
    path.write_text(yaml.safe_dump(settings))
    with daemon(["searx-run"], port, env={"SEARX_SETTINGS_PATH": str(path), "HOME": str(tmp_path)}):
        yield f"http://127.0.0.1:{port}"


def test_hits_paging_no_hits_and_an_outage(ketch, providers, site, searx):
    def search(reply, *args, code=0):
        site.route("/find", reply)
        return ketch("search", "--json", "--no-cache", "-b", "searxng", *args, code=code)

    ketch.configure(searxng_url=searx)
    query = '"a b" & 日本語'
    found = {"hits": [{"url": "https://example.com/a", "title": "A & B", "text": "About 日本語"}]}
    assert search(found, query, "--language", "de", "--safesearch", "strict").json["results"] == [
        {"url": "https://example.com/a", "title": "A & B", "description": "About 日本語", "rank": 1,
         "handle": "example.com~2dce0a4c5044"}]
    assert site.requests[-1].query == {"q": query, "page": "1"}
    assert search(found, "raft", "--offset", 10).json["results"][0]["rank"] == 11
    assert site.requests[-1].query["page"] == "2"
    assert search({"hits": []}, "raft").json["results"] == []
    assert "engines failed (loopback: " in search(Reply("", 500), "raft", code=4).error
