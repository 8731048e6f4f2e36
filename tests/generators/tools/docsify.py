"""docsify, which turns Markdown into a page in the browser."""

from generators.source import PAGES
from generators.syntax import Markdown, QuotedNotices
from generators.tool import NODE_MODULES, Tool, paths

SHELL = """<!DOCTYPE html>
<meta charset="utf-8"><title>Tides</title><link rel="stylesheet" href="core.css">
<div id="app"></div>
<script>window.$docsify = {name: "Tides", homepage: "index.md", loadSidebar: true}</script>
<script src="docsify.min.js"></script><script src="docsify-tabs.min.js"></script>
"""


class Docsify(QuotedNotices, Markdown):
    footnote = None

    def icon(self, is_tick):
        return ":white_check_mark:" if is_tick else ":x:"

    def tabs(self, panels):
        items = [f"#### **{name}**\n\n{self.write(panel)}" for name, panel in panels]
        return "\n\n".join(["<!-- tabs:start -->", *items, "<!-- tabs:end -->"])


TOOL = Tool(
    "docsify", NODE_MODULES / "docsify/dist/docsify.min.js",
    Docsify.files("site/{}.md") | {
        "site/index.html": SHELL,
        "site/_sidebar.md": "".join(f"- [{p.title}]({name}.md)\n" for name, p in PAGES.items())},
    """cp "$NODE_MODULES"/docsify/dist/docsify.min.js "$NODE_MODULES"/docsify/dist/themes/core.css \
        "$NODE_MODULES"/docsify-tabs/dist/docsify-tabs.min.js site""",
    Docsify, paths("#/{}", ""), needs_browser=True)
