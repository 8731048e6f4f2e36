"""mdBook."""

from generators.source import PAGES
from generators.syntax import ColonTerms, Markdown, QuotedNotices
from generators.tool import CONDA_PROGRAMS, Tool, paths

SETTINGS = """
book.title = "Tides"
build.build-dir = "site"
output.html.mathjax-support = true
"""


class Book(ColonTerms, QuotedNotices, Markdown):
    def math(self, tex):
        return rf"\\( {tex} \\)"

    def formula(self, tex):
        return rf"\\[ {tex} \\]"


TOOL = Tool(
    "mdbook", CONDA_PROGRAMS / "mdbook",
    Book.files("src/{}.md") | {
        "book.toml": SETTINGS,
        "src/SUMMARY.md": "".join(f"- [{p.title}]({name}.md)\n" for name, p in PAGES.items())},
    "mdbook build", Book, paths("{}.html"))
