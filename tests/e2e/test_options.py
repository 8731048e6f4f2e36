"""What follows from an operation's table of options."""

from support.mcp import Session
from support.program import BUILD, man_page_of
from support.server import FILLER, page

EXTENDED = BUILD / "tests/ketch-extended"


def test_one_row_makes_an_option(ketch, site):
    """The row is tests/extension/option.row."""
    url = site.route("/a", page())
    ketch("scrape", "--acme-agent", "one", url, code=2)
    ketch.command = [str(EXTENDED)]
    assert "--acme-agent NAME" in ketch("help", "scrape").out
    assert ketch("completion", "words", "--", "scrape", "--acme").out.startswith("--acme-agent\t")
    assert '.It Fl -acme-agent Ar "NAME"\nAsk as this agent.\n' in man_page_of(EXTENDED)

    ketch("scrape", "--acme-agent", "one", url)
    ketch.configure(private_allow=["127.0.0.1"])
    mcp = Session(ketch)
    schema = mcp.tools()["scrape"]["inputSchema"]
    assert schema["properties"]["acme_agent"] == {"type": "string", "description": "Who asks"}
    assert "type string" in mcp.refusal("scrape", url=url, acme_agent=1)
    mcp.call("scrape", url=url, acme_agent="two")
    mcp.close()
    assert [each.headers["User-Agent"] for each in site.requests] == ["one", "two"]


def test_a_pages_words_are_not_taken_for_an_option(ketch, mcp, site):
    url = site.route("/a", f"<title>T</title><h2>Using --select</h2><p>{FILLER}</p>")
    assert "Using --select" in ketch("scrape", "--section", "Nowhere", url, code=3).error
    assert "Using --select" in mcp.refusal("scrape", url=url, section="Nowhere")


def test_each_adapter_reads_its_own_spelling(ketch, mcp):
    url = "http://127.0.0.1:1/"
    assert "--select gives" in ketch("scrape", "--raw", "--select", "p", url, code=2).error
    refusal = mcp.refusal("scrape", url=url, raw=True, selector="p")
    assert "selector gives" in refusal and "--" not in refusal
