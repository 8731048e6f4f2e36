"""pandoc's standalone HTML, with MathML."""

from pathlib import Path

from generators.syntax import ColonTerms, DollarMath, Markdown, fence
from generators.tool import Tool, paths


class Pandoc(ColonTerms, DollarMath, Markdown):
    def page(self, name, page):
        return f"% {page.title}\n\n{self.body(page)}"

    def raised(self, text):
        return f"^{text}^"

    def lowered(self, text):
        return f"~{text}~"

    def link(self, text, page):
        return f"[{text}]({page}.html)"

    def numbered_code(self, language, text):
        return fence(f"{{.{language} .numberLines}}", text)

    def notice(self, level, text):
        return f"::: {level}\n{text}\n:::"


TOOL = Tool(
    "pandoc", Path("/usr/bin/pandoc"), Pandoc.files("{}.md"),
    """mkdir site
    for page in *.md; do pandoc --standalone --mathml "$page" -o "site/${page%.md}.html"; done""",
    Pandoc, paths("{}.html"))
