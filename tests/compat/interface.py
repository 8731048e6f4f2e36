"""Asks a ketch what it offers to programs. Each survey yields facts, one to a line.

A later build must yield every fact that a release did. So add cases, and reword none.
"""

import json
import re
import time

from compat.stand_in import GUIDE, SITE
from support.mcp import Session
from support.pdfs import drawn
from support.program import PATIENCE_S, all_commands
from support.server import Reply

TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number",
         float: "number", type(None): "null"}
VARYING = (".libraries",)  # objects whose keys depend on the build

COMMAND_LINES = """
scrape @/guide
scrape @/old-guide
scrape --offline @/guide
scrape @/paper.pdf
scrape --raw @/guide
scrape --select table @/guide
scrape --max-chars 40 --spill @/guide
scrape --outline @/guide
scrape --links @/guide
scrape --section Install @/guide
scrape --focus installer @/guide
scrape --pattern items @/guide
scrape --page 1 --page-tokens 50 @/guide
scrape --fence @/guide
scrape @/guide @/gone @/members
scrape --fail @/guide @/gone
scrape @/gone
scrape @/members
scrape --select nothing @/guide
scrape --offline @/unread
scrape --deny-domains site.test @/unread
scrape --timeout 50ms @/stalled
scrape ftp://site.test/
scrape --no-such-flag
open @/guide
extract guide.html
extract guide.html guide.html
crawl @/
crawl --max-pages 2 --tag crawled @/
crawl --fail @/
crawl --background @/
crawl wait ID
crawl status ID
crawl status
crawl stop ID
crawl remove ID
crawl status c_00000000
search -b searxng ring
search -b searxng --offline ring
search -b searxng --scrape ring
search --multi=searxng,ddg ring
search -b brave ring
search -b nobody ring
code ring
docs ring
docs --resolve ring
docs -b local items
arxiv ring
github ring
tag add kept @/guide @/unread
tag show kept
tag list
tag export
tag import tags.json
tag remove kept @/unread @/never
tag remove kept
cache
cache clear
config
config init
config init
config path
config set limit 7
config set brave_api_key not-a-real-key
config get limit
config unset limit
config set limit none
policy check @/guide
policy check --deny-domains site.test @/guide
proxy status
browser status
version
help scrape
skill
scrape --chunks 50 @/guide
crawl --out mirror --sync --report report.json @/
crawl --shard 1/1 --shard-by host @/
extract --out converted guide.html
map @/
map --links --query page @/
docs index --dry-run @/
docs index --name site @/
docs index --list
docs --library site page
cache export site
docs index --remove site
proxy locations
tor status
searxng status
extension status
"""
# How these end depends on the machine.
CHECKS = ["doctor --quick", "init"]

TOOL_CALLS = [
    ("scrape", {"url": f"{SITE}/guide", "max_chars": 40}),
    ("scrape", {"urls": [f"{SITE}/guide", f"{SITE}/members"]}),
    ("crawl", {"url": f"{SITE}/", "max_pages": 5}),
    ("search", {"query": "ring", "backend": "searxng"}),
    ("code", {"query": "ring"}),
    ("docs", {"query": "ring"}),
    ("docs", {"query": "ring", "resolve": True}),
    ("arxiv", {"query": "ring"}),
    ("github", {"query": "ring"}),
    ("tag", {"operation": "add", "tag": "kept", "urls": [f"{SITE}/guide", f"{SITE}/unread"]}),
    ("tag", {"operation": "show", "tag": "kept"}),
    ("tag", {"operation": "list"}),
    ("tag", {"operation": "remove", "tag": "kept"}),
    ("crawl", {"url": f"{SITE}/", "output": "urls"}),
    ("crawl", {"url": f"{SITE}/", "output": "index"}),
    ("docs", {"query": "page", "library": "site.test"}),
]


def fields(value, path=""):
    yield f"{path or '.'} {TYPES[type(value)]}"
    if isinstance(value, dict) and path not in VARYING:
        for key, member in value.items():
            yield from fields(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from fields(item, f"{path}[]")


def offered(ketch, *words):
    lines = ketch("completion", "words", "--", *words).out.splitlines()
    return [line.split("\t")[0] for line in lines if not line.startswith(":")]


def commands(ketch, site):
    row = r"^  (?:(-\w), |    )(--[a-z-]+)(\[=| (?=\S))?(.*(?:\n {20}.*)?)"
    for path, _ in all_commands(ketch.json("help")):
        name = " ".join(("ketch", *path))
        yield name
        for letter, flag, value, rest in re.findall(row, ketch("help", *path).out, re.M):
            yield f"{name} {flag}" + {"": "", " ": " VALUE", "[=": "[=VALUE]"}[value]
            if value == "[=":
                yield f"{name} {flag}"
            if letter:
                yield f"{name} {flag} is also {letter}"
            for default in re.findall(r"\(default (\d+)\)", rest):
                yield f"{name} {flag} is {default} by default"
            if value == " " and re.search(r"\w(,| or) \w+$", rest):
                yield from (f"{name} {flag} may be {v}" for v in offered(ketch, *path, flag, ""))
    for name in ("search", "code", "docs"):
        yield from (f"ketch {name} --backend may be {v}" for v in offered(ketch, name, "-b", ""))


def config(ketch, site):
    version = ketch.json("version")["version"]
    unset = {name: None for name in ketch.env if name.startswith("KETCH_")}
    for key in offered(ketch, "config", "set", ""):
        result = ketch("--json", "config", "get", key, env=unset, code=None)
        default = json.dumps(result.json["value"]) if result.code == 0 else "secret"
        yield f"{key} is {default}".replace(f"ketch/{version}", "ketch/VERSION")
        if result.code == 0 and not key.endswith("_url"):
            yield from (f"{key} may be {v}" for v in offered(ketch, "config", "set", key, ""))


def documents(text):
    """The JSON of a stream: all of it, or else those of its lines that are JSON."""
    try:
        return [json.loads(text)]
    except ValueError:
        return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def printed(result):
    for stream, text in (("stdout", result.out), ("stderr", result.err)):
        for document in documents(text):
            yield from (f"{stream} {field}" for field in fields(document))
        # A crawl's summary is frontmatter, even with --json.
        for block in re.findall(r"^---\n(.*?)^---$", text, re.M | re.S)[:1]:
            yield from (f"{stream} frontmatter {key}" for key in re.findall(r"^\w+", block, re.M))


def output(ketch, site):
    site.release()
    site.route("/paper.pdf", Reply(drawn(["A paper on rings."], title="Rings"),
                                   type="application/pdf"))
    site.route("/stalled", lambda request: time.sleep(PATIENCE_S))
    (ketch.home / "guide.html").write_text(GUIDE)
    (ketch.home / "tags.json").write_text(json.dumps({"tag": "old", "pages": [{"url": SITE}]}))
    crawl_id = None
    for line in COMMAND_LINES.strip().splitlines() + CHECKS:
        words = [crawl_id if word == "ID" else word for word in line.replace("@", SITE).split()]
        result = ketch("--json", *words, code=None)
        if "--background" in words:
            crawl_id = re.search(r"c_[0-9a-f]{8}", result.out)[0]
        if line not in CHECKS:
            yield f"{line}: exit {result.code}"
        yield from (f"{line}: {fact}" for fact in printed(result))


def schema_fields(schema, path=""):
    yield f"{path or '.'} {schema['type']}"
    for key, member in schema.get("properties", {}).items():
        yield from schema_fields(member, f"{path}.{key}")
    if "items" in schema:
        yield from schema_fields(schema["items"], f"{path}[]")


def tools(ketch, site):
    site.release()
    ketch.env["KETCH_MCP_TOOLS"] = "search,code,docs,scrape,crawl,tag,arxiv,github"
    session = Session(ketch)
    for name, tool in session.tools().items():
        yield f"{name} requires {' '.join(tool['inputSchema'].get('required', ['nothing']))}"
        yield from (f"{name} takes {field}" for field in schema_fields(tool["inputSchema"]))
        yield from (f"{name} declares {field}" for field in schema_fields(tool["outputSchema"]))
    for name, arguments in TOOL_CALLS:
        yield from (f"{name} gives {field}" for field in fields(session.call(name, **arguments)))
    session.close()


SURVEYS = {survey.__name__: survey for survey in (commands, config, output, tools)}
